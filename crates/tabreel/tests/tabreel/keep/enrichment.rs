use std::sync::{Arc, Mutex};

use axum::http::Uri;
use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site, User, until};
use tokio::runtime::Runtime;
use tokio::sync::watch;

use super::{keep, serve, titles};
use crate::{content, user, warnings};

/// An Ollama whose chat replies wait while the returned switch is off.
fn ollama() -> (User, watch::Sender<bool>, Runtime) {
    let (switch, is_on) = watch::channel(true);
    let chat = async move |Json(request): Json<Value>| {
        is_on.clone().wait_for(|on| *on).await.unwrap();
        let text = match (request.get("format"), request["messages"].to_string()) {
            (Some(_), asked) if asked.contains("gibberish") => "I cannot say.",
            (Some(_), _) => {
                "```json\n{\"tags\": [\"sea\", \"#whales\", \"arctic\"], \"summary\": \"On tusks.\"}\n```"
            }
            (None, _) => "It is a tooth.",
        };
        format!(
            "{}\n",
            json!({ "message": { "role": "assistant", "content": text }, "done": true, "done_reason": "stop" })
        )
    };
    let embed = async |Json(request): Json<Value>| {
        let vector = |text: &Value| {
            if ["motorcar", "vehicle"].iter().any(|word| text.to_string().contains(word)) {
                [1, 0]
            } else {
                [0, 1]
            }
        };
        Json(
            json!({ "embeddings": request["input"].as_array().unwrap().iter().map(vector).collect::<Vec<_>>() }),
        )
    };
    let routes = Router::new()
        .route("/api/show", post("{}"))
        .route("/api/chat", post(chat))
        .route("/api/embed", post(embed));
    let (address, server) = serve(routes);
    (user().with("OLLAMA_HOST", &address).with("TABREEL_MODEL", "ollama/small"), switch, server)
}

fn wait_for_enrichment(user: &User, id: &str) -> Value {
    until("the gem is enriched", || {
        Some(user.json(&["library", "show", id])).filter(|gem| !gem["enrichment"].is_null())
    })
}

#[test]
fn a_save_returns_while_the_model_is_still_thinking() {
    let (user, switch, _server) = ollama();
    switch.send(false).unwrap();
    let id = keep(&user, "https://example.org/", "Narwhals", "They have one tusk.");
    let site = Site::start();
    let mut agent = Mcp::start(&user, &[]);
    let read = agent
        .text("read_page", json!({ "url": site.url("/members"), "via": "http", "save": true }));
    assert_eq!(user.json(&["library", "show", &id])["enrichment"], Value::Null);

    switch.send(true).unwrap();
    let gem = wait_for_enrichment(&user, &id);
    assert_eq!(
        (&gem["tags"], &gem["summary"]),
        (&json!(["sea", "whales", "arctic"]), &json!("On tusks."))
    );
    assert_eq!(
        (&gem["enrichment"]["provider"], &gem["enrichment"]["model"]),
        (&json!("ollama"), &json!("small"))
    );
    wait_for_enrichment(&user, read.lines().find_map(|line| line.strip_prefix("gem: ")).unwrap());
}

#[test]
fn enrich_catches_up_and_one_bad_reply_stops_nothing() {
    let (user, _switch, server) = ollama();
    user.json(&["config", "set", "manual_enrichment", "true"]);
    keep(&user, "https://example.org/1", "Narwhals", "They have one tusk.");
    keep(&user, "https://example.org/2", "Noise", "Some gibberish.");
    keep(&user, "https://bank.example/", "Private", "Not for the model.");
    user.json(&["sites", "block", "bank.example"]);
    let report = user.run(&["library", "enrich", "--json"]).json();
    assert_eq!((&report["enriched"], &report["failed"]), (&json!(1), &json!(1)));
    assert_eq!(titles(&user.json(&["library", "list", "--tag", "whales"])), ["Narwhals"]);
    drop(server);
}

#[test]
fn search_matches_by_meaning_and_falls_back_on_words() {
    let (user, _switch, _server) = ollama();
    user.json(&["config", "set", "manual_enrichment", "true"]);
    keep(&user, "https://example.org/1", "Driving", "A motorcar.");
    keep(&user, "https://example.org/2", "Cooking", "A soup.");
    user.json(&["config", "set", "embedding_model", "ollama/vectors"]);
    assert_eq!(user.json(&["library", "enrich"])["embedded"], 2);
    assert_eq!(titles(&user.json(&["library", "search", "vehicle"])), ["Driving"]);

    let (without_models, _other) = serve(Router::new());
    let found = user.with("OLLAMA_HOST", &without_models).json(&["library", "search", "soup"]);
    assert_eq!((titles(&found), warnings(&found)), (vec!["Cooking"], vec!["words_only"]));
}

#[test]
fn an_answer_is_saved_with_its_prompt_and_page() {
    let (user, _switch, _server) = ollama();
    user.json(&["config", "set", "manual_enrichment", "true"]);
    let site = Site::start();
    let url = site.url("/late");
    let saved = user.json(&["ask", "What is the tusk?", &url, "--save"])["saved"].take();
    let found = user.json(&["library", "search", "tusk tooth", "--site", "127.0.0.1"]);
    assert_eq!((&found["gems"][0]["id"], &found["gems"][0]["url"]), (&saved["id"], &json!(url)));
    let gem = user.json(&["library", "show", saved["id"].as_str().unwrap()]);
    assert_eq!((content(&gem), &gem["prompt"]), ("It is a tooth.", &json!("What is the tusk?")));
}

/// A server for every provider, on which `away` and `listed` are cloud models. Gives each text
/// that it was sent.
fn listening() -> (User, Arc<Mutex<Vec<String>>>, Runtime) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let answer = async move |uri: Uri, body: String| {
        let cloud = "https://models.example";
        Json(match uri.path() {
            "/api/tags" => json!({ "models": [{ "name": "listed:latest", "remote_host": cloud }] }),
            "/api/show" if body.contains("away") => json!({ "remote_host": cloud }),
            "/api/show" => json!({}),
            _ => {
                log.lock().unwrap().push(body);
                json!({ "embeddings": [[1, 0]], "data": [{ "index": 0, "embedding": [1, 0] }] })
            }
        })
    };
    let (address, server) = serve(Router::new().fallback(answer));
    let variables = ["OLLAMA_HOST", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"];
    (variables.iter().fold(user(), |user, name| user.with(name, &address)), heard, server)
}

#[test]
fn only_a_model_on_this_machine_is_sent_saves_and_searches_unasked() {
    let elsewhere =
        ["anthropic/big", "openai/big", "ollama/away", "ollama/listed", "ollama/big:120b-cloud"];
    for model in elsewhere {
        let (user, heard, _server) = listening();
        let has_heard = |word: &str| heard.lock().unwrap().iter().any(|text| text.contains(word));
        user.json(&["config", "set", "model", model]);
        user.json(&["config", "set", "embedding_model", &model.replace("anthropic", "openai")]);
        let id = keep(&user, "https://example.org/1", "Payslip", "A salary.");
        // This is what a save leaves running, so here its end can be awaited.
        user.run(&["library", "enrich", "--unasked", &id]);
        let found = user.json(&["library", "search", "salary"]);
        assert_eq!((titles(&found), warnings(&found)), (vec!["Payslip"], vec!["words_only"]));
        assert!(found["warnings"].to_string().contains("remote_enrichment"), "{found}");
        assert!(!has_heard("salary"), "{model}");

        let said = user.run(&["config", "set", "remote_enrichment", "true"]).stderr;
        assert!(said.contains("everything that you save"), "{said}");
        keep(&user, "https://example.org/2", "Recipe", "A soup.");
        until("the save is sent", || has_heard("soup").then_some(()));
        user.json(&["library", "search", "broth"]);
        assert!(has_heard("broth") && !has_heard("salary"), "{model}");
    }
}

#[test]
fn a_local_embedding_model_works_by_itself_beside_a_hosted_one() {
    let (user, heard, _server) = listening();
    user.json(&["config", "set", "model", "anthropic/big"]);
    user.json(&["config", "set", "embedding_model", "ollama/vectors"]);
    let (site, mut agent) = (Site::start(), Mcp::start(&user, &[]));
    // A server enriches one gem after another, so the second shows that the first is done with.
    for path in ["/article", "/members"] {
        agent.text("read_page", json!({ "url": site.url(path), "via": "http", "save": true }));
    }
    until("both are embedded", || (heard.lock().unwrap().len() >= 2).then_some(()));
    assert!(heard.lock().unwrap().iter().all(|text| text.contains("\"vectors\"")));
}
