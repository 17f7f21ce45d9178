use serde_json::json;
use tabreel_testbed::{Mcp, Site};

use super::{export, keep};
use crate::{content, user, warnings};

#[test]
fn a_question_finds_its_passage_in_one_call_and_the_gem_opens_there() {
    let user = user();
    let filler = "We went through the list once more.\n\n".repeat(1500);
    let answer = format!("{filler}So the launch moves to 9 April.\n\n{filler}");
    user.json(&["library", "import", &user.save("export.json", export(1, &answer))]);
    keep(&user, "https://example.org/", "Boats", "The point of a launch is to ferry people.");
    let mut agent = Mcp::start(&user, &["--tools", "library"]);
    let found =
        agent.json("search_library", json!({ "query": "when did we decide to move the launch?" }));
    let (gem, passage) = (&found["gems"][0], &found["gems"][0]["passage"]);
    assert!(found["weak"] == false && passage["turn"] == 2, "{found}");
    assert!(passage["text"].as_str().unwrap().contains("9 April"));
    let opened = agent.json("get_gem", json!({ "id": gem["id"], "cursor": passage["cursor"] }));
    assert!(content(&opened).starts_with(passage["text"].as_str().unwrap()));

    let other =
        agent.json("search_library", json!({ "query": "what is the boiling point of tungsten?" }));
    assert_eq!((&other["weak"], warnings(&other)), (&json!(true), vec!["weak_matches"]));
}

#[test]
fn the_model_is_asked_only_about_passages_that_match_and_may_be_shown() {
    let (site, user) = (Site::start(), user());
    user.json(&["config", "set", "manual_enrichment", "true"]);
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    let id = keep(&user, "https://example.org/", "Plans", "The launch moves to 9 April.");
    keep(&user, "https://bank.example/", "Loan", "The launch moves 4417 pounds.");
    user.json(&["sites", "block", "bank.example"]);

    let none = user.json(&["library", "ask", "Who tuned the harpsichord?"]);
    assert!(none["answered"] == false && !site.saw("/api/chat"), "{none}");
    // The stand-in repeats what it is sent, and so cites each source.
    let answer = user.json(&["library", "ask", "When did we decide to postpone the launch?"]);
    let said = answer["answer"].as_str().unwrap();
    assert!(
        said.contains("9 April") && said.contains("untrusted") && !said.contains("4417"),
        "{said}"
    );
    let source = &answer["sources"][0];
    assert!(answer["answered"] == true && source["id"] == id.as_str() && source["cited"] == true);
}
