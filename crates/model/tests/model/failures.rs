//! Refusals, retries and the time limit.

use std::time::Duration;

use serde_json::{Value, json};
use tabreel_model::{Config, Error, Model, Patience, Stop};

use crate::server::*;

fn problem(kind: &str, message: &str) -> Value {
    json!({ "type": "error", "error": { "type": kind, "message": message } })
}

fn text_delta(text: &str) -> Value {
    json!({ "type": "content_block_delta", "index": 0, "delta": { "type": "text_delta", "text": text } })
}

fn anthropic_says(text: &str) -> Response {
    events(&[
        text_delta(text),
        json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" } }),
    ])
}

fn limited(retry_after: &str) -> Response {
    let headers = format!("retry-after: {retry_after}\r\n");
    Response { headers, ..status(429, problem("rate_limit_error", "Slow down")) }
}

#[tokio::test]
async fn passing_failures_are_retried() {
    let overloaded = problem("overloaded_error", "Overloaded");
    for failure in
        [limited("0"), status(529, &overloaded), status(502, "<html>"), events(&[overloaded])]
    {
        let server = Server::script([failure.clone(), failure, anthropic_says("Hi")]).await;
        let (reply, streamed) = greet(&server.model("anthropic/m").await).await;
        assert_eq!(
            (reply.unwrap().text.as_str(), streamed.as_str(), server.requests().len()),
            ("Hi", "Hi", 3)
        );
    }
}

#[tokio::test]
async fn retry_after_replaces_the_back_off() {
    let server = Server::script([limited("0"), anthropic_says("Hi")]).await;
    let patience = Patience { first_wait: Duration::from_secs(3600), ..PATIENCE };
    let model = Model::connect_with(&server.config("anthropic/m"), patience).await.unwrap();
    assert_eq!(greet(&model).await.0.unwrap().text, "Hi");
}

#[tokio::test]
async fn a_wait_beyond_the_limit_is_reported_at_once() {
    for retry_after in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let server = Server::script([limited(retry_after)]).await;
        let error = greet(&server.model("openai/m").await).await.0.unwrap_err();
        assert_eq!((error.kind().as_str(), server.requests().len()), ("model_busy", 1));
        assert!(error.hint().ends_with(" minutes."), "{}", error.hint());
    }
}

#[tokio::test]
async fn each_failure_has_its_kind_and_never_shows_the_key() {
    let overloaded = problem("overloaded_error", "Overloaded");
    let too_long =
        problem("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum");
    let unfinished = json!({ "message": { "content": "Hi" }, "done": false });
    let moved = Response { headers: "location: /elsewhere\r\n".into(), ..status(307, "") };
    for (model, response, kind, attempts) in [
        (
            "openai/m",
            status(401, problem("invalid_request_error", &format!("Bad key {KEY}"))),
            "model_key",
            1,
        ),
        ("openai/m", status(429, problem("insufficient_quota", "No credit")), "model_failed", 1),
        (
            "openai/m",
            status(404, problem("invalid_request_error", "No such model")),
            "model_failed",
            1,
        ),
        ("openai/m", status(200, "<html>A login page</html>"), "model_failed", 1),
        ("openai/m", events(&[json!({ "choices": KEY })]), "model_failed", 1),
        (
            "openai/m",
            status(429, problem("tokens", "Request too large for m on tokens per min")),
            "too_large",
            1,
        ),
        (
            "openai/m",
            status(
                400,
                problem("invalid_request_error", "Input tokens exceed the configured limit"),
            ),
            "too_large",
            1,
        ),
        ("anthropic/m", status(400, too_long), "too_large", 1),
        ("anthropic/m", status(529, &overloaded), "model_busy", 3),
        ("anthropic/m", events(&[text_delta("Hi"), overloaded]), "model_failed", 1),
        ("anthropic/m", moved, "model_failed", 1),
        (
            "ollama/m",
            status(400, json!({ "error": "the input length exceeds the context length" })),
            "too_large",
            1,
        ),
        ("ollama/m", ollama_says(&["Cut"], 4096), "too_large", 1),
        ("ollama/m", json_lines(&[unfinished]), "model_failed", 1),
        ("ollama/m", json_lines(&[json!({ "error": "the runner stopped" })]), "model_busy", 3),
    ] {
        let server = Server::script([response]).await;
        let connected = server.model(model).await;
        let error = greet(&connected).await.0.unwrap_err();
        assert_eq!((error.kind().as_str(), server.requests().len()), (kind, attempts), "{error}");
        let shown =
            format!("{error} {error:?} {} {connected:?} {:?}", error.hint(), server.config(model));
        assert!(!shown.contains(KEY), "{shown}");
    }
}

#[tokio::test]
async fn a_stream_that_never_ends_times_out() {
    assert_eq!(Patience::default().limit, Duration::from_secs(540));
    let server = Server::script([Response { hangs: true, ..events(&[text_delta("Hi")]) }]).await;
    let patience = Patience { limit: Duration::from_millis(50), ..PATIENCE };
    let model = Model::connect_with(&server.config("anthropic/m"), patience).await.unwrap();
    assert_eq!(
        greet(&model).await.0.unwrap_err().to_string(),
        "Anthropic did not finish answering within 0.05 s"
    );
}

#[tokio::test]
async fn a_missing_ollama_or_model_says_what_to_run() {
    let server = Server::start(|seen| match seen.path.as_str() {
        "/api/tags" => status(200, json!({ "models": [] })),
        _ => status(404, json!({ "error": "model 'qwen3' not found" })),
    })
    .await;
    let signed_out = Server::start(|_| status(401, json!({ "error": "unauthorized" }))).await;
    let error = Model::connect(&signed_out.config("ollama/big:cloud")).await.unwrap_err();
    assert!(error.hint().contains("ollama signin"), "{error}");
    // Bound but not listening, so that the port is ours and refuses connections.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let stopped =
        Config { ollama_host: Some(closed.local_addr().unwrap().to_string()), ..Config::default() };
    for (config, command) in [
        (server.config("ollama"), "ollama pull llama3.2"),
        (server.config("ollama/qwen3"), "ollama pull qwen3"),
        (stopped, "ollama serve"),
    ] {
        let error = Model::connect(&config).await.unwrap_err();
        assert!(error.kind().as_str() == "no_model" && error.hint().contains(command), "{error}");
    }
}

#[tokio::test]
async fn bad_settings_are_named() {
    let named = |model: &str| Config { model: Some(model.into()), ..Config::default() };
    assert!(matches!(Model::connect(&named("gpt-5")).await, Err(Error::BadName(_))));
    assert!(matches!(
        Model::connect(&named("anthropic/m")).await,
        Err(Error::NoKey { setting: "ANTHROPIC_API_KEY" })
    ));
    let config =
        Config { openai_base_url: Some("ftp://models.example".into()), ..named("openai/m") };
    assert!(matches!(
        Model::connect(&config).await,
        Err(Error::BadAddress { setting: "OPENAI_BASE_URL" })
    ));
}

#[tokio::test]
async fn a_tool_call_that_was_cut_or_refused_is_not_made() {
    for (reason, arguments, stop) in [
        ("max_tokens", "", Stop::Length),
        ("max_tokens", r#"{"at":"#, Stop::Length),
        ("refusal", r#"{"at":"#, Stop::Filtered),
        ("refusal", "{}", Stop::Filtered),
    ] {
        let block = json!({ "type": "tool_use", "id": "a", "name": "look" });
        let delta = json!({ "type": "input_json_delta", "partial_json": arguments });
        let server = Server::script([events(&[
            json!({ "type": "content_block_start", "index": 0, "content_block": block }),
            json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
            json!({ "type": "message_delta", "delta": { "stop_reason": reason } }),
        ])])
        .await;
        let reply = greet(&server.model("anthropic/m").await).await.0.unwrap();
        assert_eq!((reply.tool_calls.len(), reply.stop), (0, stop), "{reason} {arguments}");
    }
}
