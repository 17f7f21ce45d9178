//! What each API is sent, and how its stream is read.

use serde_json::{Value, json};
use tabreel_model::{
    Config, Echo, Error, Image, Message, Model, Reply, Request, Stop, Tool, ToolCall, Usage,
};

use crate::server::*;

fn call(id: &str) -> ToolCall {
    ToolCall {
        id: id.into(),
        name: "look".into(),
        arguments: json!({ "at": "é" }),
        echo: Echo::default(),
    }
}

/// Sends a history with every kind of message, checks the one expected reply, and gives what was sent.
async fn exchange(model: &str, response: Response, call_id: &str) -> Seen {
    let image = || vec![Image { media_type: "image/png".into(), base64: "AAAA".into() }];
    let request = Request {
        cache: false,
        system: Some("Be brief.".into()),
        messages: vec![
            Message::User { text: "What is this?".into(), images: image() },
            Message::Assistant { text: String::new(), tool_calls: vec![call("a"), call("b")] },
            Message::ToolResult {
                call: call("a"),
                text: "A cat".into(),
                images: image(),
                is_error: false,
            },
            Message::ToolResult {
                call: call("b"),
                text: "Too dark".into(),
                images: vec![],
                is_error: true,
            },
        ],
        tools: vec![Tool {
            name: "look".into(),
            description: "Looks".into(),
            parameters: json!({ "type": "object" }),
        }],
        max_tokens: Some(99),
        schema: None,
    };
    let server = Server::script([response]).await;
    let (reply, streamed) = send(&server.model(model).await, &request).await;
    let reply = reply.unwrap();
    assert_eq!((reply.text.as_str(), streamed.as_str()), ("猫 it is", "猫 it is"));
    let bare = |call| ToolCall { echo: Default::default(), ..call };
    let calls: Vec<_> = reply.tool_calls.into_iter().map(bare).collect();
    assert_eq!((calls, reply.stop), (vec![call(call_id)], Stop::ToolCalls));
    assert_eq!(reply.usage, Usage { input_tokens: 12, output_tokens: 5, ..Usage::default() });
    server.requests().pop().unwrap()
}

fn function_tools() -> Value {
    let function =
        json!({ "name": "look", "description": "Looks", "parameters": { "type": "object" } });
    json!([{ "type": "function", "function": function }])
}

#[tokio::test]
async fn ollama_streams_text_and_tool_calls() {
    let function = json!({ "name": "look", "arguments": { "at": "é" } });
    let response = json_lines(&[
        json!({ "message": { "role": "assistant", "content": "", "thinking": "Hmm" }, "done": false }),
        json!({ "message": { "role": "assistant", "content": "猫 it" }, "done": false }),
        json!({ "message": { "content": " is", "tool_calls": [{ "function": function }] }, "done": false }),
        json!({ "done": true, "done_reason": "stop", "prompt_eval_count": 12, "eval_count": 5 }),
    ]);
    let seen = exchange("ollama/hf.co/small:q4", response, "call_0").await;
    assert_eq!(seen.path, "/api/chat");
    assert!(!seen.head.contains(KEY));
    let calls = json!([{ "id": "a", "function": function }, { "id": "b", "function": function }]);
    let expected = json!({
        "model": "hf.co/small:q4", "stream": true, "truncate": false, "tools": function_tools(),
        "options": { "num_ctx": 4096, "num_predict": 99 },
        "messages": [
            { "role": "system", "content": "Be brief." },
            { "role": "user", "content": "What is this?", "images": ["AAAA"] },
            { "role": "assistant", "content": "", "tool_calls": calls },
            { "role": "tool", "content": "A cat", "images": ["AAAA"], "tool_name": "look" },
            { "role": "tool", "content": "Too dark", "tool_name": "look" },
        ],
    });
    assert_eq!(seen.body, expected);
}

#[tokio::test]
async fn anthropic_streams_text_and_tool_calls() {
    let delta = |index: u8, delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
    let tool_use = |id: &str, input: Value| json!({ "type": "tool_use", "id": id, "name": "look", "input": input });
    let response = events(&[
        json!({ "type": "message_start", "message": { "usage": { "input_tokens": 12, "output_tokens": 1 } } }),
        json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }),
        json!({ "type": "ping" }),
        delta(0, json!({ "type": "thinking_delta", "thinking": "Hmm" })),
        delta(0, json!({ "type": "text_delta", "text": "猫 it is" })),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "content_block_start", "index": 1, "content_block": tool_use("toolu_1", json!({})) }),
        delta(1, json!({ "type": "input_json_delta", "partial_json": "{\"at\":" })),
        delta(1, json!({ "type": "input_json_delta", "partial_json": "\"é\"}" })),
        json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" }, "usage": { "output_tokens": 5 } }),
        json!({ "type": "message_stop" }),
    ]);
    let seen = exchange("anthropic/claude", response, "toolu_1").await;
    assert_eq!(seen.path, "/v1/messages");
    assert!(
        seen.head.contains(&format!("x-api-key: {KEY}"))
            && seen.head.contains("anthropic-version: 2023-06-01")
    );
    let image = json!({ "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": "AAAA" } });
    let text = |text: &str| json!({ "type": "text", "text": text });
    let expected = json!({
        "model": "claude", "max_tokens": 8192, "system": "Be brief.", "stream": true,
        "tools": [{ "name": "look", "description": "Looks", "input_schema": { "type": "object" } }],
        "messages": [
            { "role": "user", "content": [image, text("What is this?")] },
            { "role": "assistant", "content": [tool_use("a", call("a").arguments), tool_use("b", call("b").arguments)] },
            { "role": "user", "content": [
                { "type": "tool_result", "tool_use_id": "a", "content": [image, text("A cat")], "is_error": false },
                { "type": "tool_result", "tool_use_id": "b", "content": [text("Too dark")], "is_error": true },
            ] },
        ],
    });
    assert_eq!(seen.body, expected);
}

#[tokio::test]
async fn openai_streams_text_and_tool_calls() {
    let delta = |delta: Value| json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] });
    let response = events(&[
        delta(json!({ "role": "assistant", "content": "猫 it is", "refusal": null })),
        delta(
            json!({ "tool_calls": [{ "index": 0, "id": "c1", "function": { "name": "look", "arguments": "" } }] }),
        ),
        delta(
            json!({ "content": null, "tool_calls": [{ "index": 0, "function": { "arguments": "{\"at\":\"é\"}" } }] }),
        ),
        json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": "tool_calls" }], "usage": null }),
        json!({ "choices": [], "usage": { "prompt_tokens": 12, "completion_tokens": 5 } }),
        json!("[DONE]"),
    ]);
    let seen = exchange("openai/gpt", response, "c1").await;
    assert_eq!(seen.path, "/v1/chat/completions");
    assert!(seen.head.contains(&format!("authorization: Bearer {KEY}")));
    let with_image = |text: &str| {
        let image =
            json!({ "type": "image_url", "image_url": { "url": "data:image/png;base64,AAAA" } });
        json!({ "role": "user", "content": [{ "type": "text", "text": text }, image] })
    };
    let function = json!({ "name": "look", "arguments": "{\"at\":\"é\"}" });
    let wire_call = |id: &str| json!({ "type": "function", "id": id, "function": function });
    let expected = json!({
        "model": "gpt", "max_tokens": 4096, "stream": true, "stream_options": { "include_usage": true },
        "tools": function_tools(),
        "messages": [
            { "role": "system", "content": "Be brief." },
            with_image("What is this?"),
            { "role": "assistant", "content": "", "tool_calls": [wire_call("a"), wire_call("b")] },
            { "role": "tool", "tool_call_id": "a", "content": "A cat" },
            { "role": "tool", "tool_call_id": "b", "content": "Too dark" },
            with_image("These images belong to the tool results above."),
        ],
    });
    assert_eq!(seen.body, expected);
}

#[tokio::test]
async fn a_reasoning_model_of_openai_is_asked_by_the_responses_api() {
    let done = |item: Value| json!({ "type": "response.output_item.done", "item": item });
    let called = |id: &str| json!({ "type": "function_call", "call_id": id, "name": "look", "arguments": "{\"at\":\"é\"}" });
    let usage = json!({ "input_tokens": 12, "output_tokens": 5 });
    let stream = |thought: Value| {
        events(&[
            json!({ "type": "response.created", "response": {} }),
            done(thought),
            json!({ "type": "response.output_text.delta", "delta": "猫 it is" }),
            done(json!({ "type": "message", "phase": "commentary" })),
            done(called("c1")),
            json!({ "type": "response.completed", "response": { "error": null, "usage": usage } }),
        ])
    };
    let seen =
        exchange("openai/gpt-5.4", stream(json!({ "type": "reasoning", "id": "rs_1" })), "c1")
            .await;
    let with_image = |text: &str| {
        let image = json!({ "type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "auto" });
        json!([{ "type": "input_text", "text": text }, image])
    };
    let output = |id: &str, output: Value| json!({ "type": "function_call_output", "call_id": id, "output": output });
    let expected = json!({
        "model": "gpt-5.4", "instructions": "Be brief.", "max_output_tokens": 25_000, "stream": true, "store": false,
        "tools": [{ "type": "function", "name": "look", "description": "Looks", "parameters": { "type": "object" }, "strict": false }],
        "input": [
            { "role": "user", "content": with_image("What is this?") },
            called("a"), called("b"), output("a", with_image("A cat")), output("b", "Too dark".into()),
        ],
    });
    assert_eq!((seen.path.as_str(), seen.body), ("/v1/responses", expected));

    let sealed =
        json!({ "type": "reasoning", "id": "rs_1", "encrypted_content": "sealed", "summary": [] });
    let input = &second_request("openai/gpt-5.4", stream(sealed)).await["input"];
    assert_eq!(
        input[3],
        json!({ "type": "reasoning", "encrypted_content": "sealed", "summary": [] })
    );
    assert_eq!(
        input[4],
        json!({ "role": "assistant", "content": "猫 it is", "phase": "commentary" })
    );
}

/// After an earlier answer, the model calls tools, and is sent their results.
async fn second_request(model: &str, response: Response) -> Value {
    let server = Server::script([response]).await;
    let model = server.model(model).await;
    let earlier = Message::Assistant { text: "Hello".into(), tool_calls: Vec::new() };
    let messages = vec![Message::user("Hello"), earlier, Message::user("Look")];
    let mut request = Request { messages, max_tokens: Some(99), ..Request::default() };
    let Reply { text, tool_calls, .. } = send(&model, &request).await.0.unwrap();
    request.messages.push(Message::Assistant { text, tool_calls: tool_calls.clone() });
    request.messages.extend(tool_calls.into_iter().map(|call| Message::ToolResult {
        call,
        text: "Seen".into(),
        images: Vec::new(),
        is_error: false,
    }));
    send(&model, &request).await.0.unwrap();
    server.requests().pop().unwrap().body
}

/// The model's own message, as it is sent back to it.
async fn sent_back(model: &str, response: Response) -> Value {
    second_request(model, response).await["messages"][3].take()
}

#[tokio::test]
async fn anthropic_gets_its_thinking_back_in_order() {
    let start = |index: u8, block: &Value| json!({ "type": "content_block_start", "index": index, "content_block": block });
    let delta = |index: u8, delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
    let tool_use = |id: &str| json!({ "type": "tool_use", "id": id, "name": "look", "input": {} });
    let redacted = json!({ "type": "redacted_thinking", "data": "opaque" });
    let response = events(&[
        start(0, &json!({ "type": "thinking", "thinking": "", "signature": "" })),
        delta(0, json!({ "type": "thinking_delta", "thinking": "Hmm" })),
        delta(0, json!({ "type": "signature_delta", "signature": "signed" })),
        start(1, &json!({ "type": "text", "text": "" })),
        delta(1, json!({ "type": "text_delta", "text": "Looking." })),
        start(2, &tool_use("a")),
        start(3, &redacted),
        start(4, &json!({ "type": "text", "text": "" })),
        start(5, &tool_use("b")),
        json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }),
    ]);
    let expected = json!([
        { "type": "thinking", "thinking": "Hmm", "signature": "signed" },
        { "type": "text", "text": "Looking." },
        tool_use("a"), redacted, tool_use("b"),
    ]);
    assert_eq!(sent_back("anthropic/m", response).await["content"], expected);
}

#[tokio::test]
async fn gemini_gets_its_signature_back_and_its_parallel_calls_stay_apart() {
    let call = |id: &str, at: &str| json!({ "type": "function", "id": id, "function": { "name": "look", "arguments": json!({ "at": at }).to_string() } });
    let mut calls = [call("a", "north"), call("b", "south"), call("call_2", "east")];
    calls[0]["extra_content"] = json!({ "google": { "thought_signature": "signed" } });
    for index in [json!(0), Value::Null] {
        let mut pieces = calls.clone();
        pieces[2]["id"] = "".into();
        let chunks = pieces.map(|mut piece| {
            piece["index"] = index.clone();
            json!({ "choices": [{ "delta": { "tool_calls": [piece] }, "finish_reason": "stop" }] })
        });
        assert_eq!(sent_back("openai/gemini", events(&chunks)).await["tool_calls"], json!(calls));
    }
}

#[tokio::test]
async fn deepseek_gets_its_reasoning_back_and_no_other_server_gets_the_key() {
    let delta =
        |delta: Value| json!({ "choices": [{ "delta": delta, "finish_reason": "tool_calls" }] });
    let called =
        delta(json!({ "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "look" } }] }));
    let thought = |text: &str| delta(json!({ "reasoning_content": text }));
    let response = events(&[thought("Let me "), thought("look."), called.clone()]);
    assert_eq!(
        sent_back("openai/deepseek-v4", response).await["reasoning_content"],
        "Let me look."
    );
    assert_eq!(sent_back("openai/mistral", events(&[called])).await["tool_calls"][0]["id"], "a");
}

#[tokio::test]
async fn ollama_gets_its_thinking_back() {
    let called = json!([{ "function": { "name": "look", "arguments": {} } }]);
    let response = json_lines(&[
        json!({ "message": { "thinking": "Let me " } }),
        json!({ "message": { "thinking": "look.", "tool_calls": called }, "done": true }),
    ]);
    assert_eq!(sent_back("ollama/m", response).await["thinking"], "Let me look.");
}

#[tokio::test]
async fn geminis_refusals_are_known_for_what_they_are() {
    let refusal = async |message: &str| {
        let listed =
            json!([{ "error": { "code": 400, "message": message, "status": "INVALID_ARGUMENT" } }]);
        let server = Server::script([crate::server::status(400, listed)]).await;
        let request = Request { messages: vec![Message::user("Hello")], ..Request::default() };
        send(&server.model("openai/gemini-3").await, &request).await.0.unwrap_err()
    };
    let key = refusal("API key not valid.").await;
    assert!(
        matches!(&key, Error::Unauthorized { message, .. } if message == "API key not valid."),
        "{key}"
    );
    let long =
        refusal("The input token count (9) exceeds the maximum number of tokens allowed (8).");
    assert!(matches!(long.await, Error::TooLong { .. }));
}

#[tokio::test]
async fn a_thinking_model_in_ollama_has_room_to_think() {
    let server = Server::start(|seen| match seen.body["options"]["num_predict"].as_u64() {
        None => shown(16_384, "thinking"),
        Some(..1000) => json_lines(&[json!({ "done": true, "done_reason": "length" })]),
        Some(_) => ollama_says(&["Four."], 9),
    })
    .await;
    let request = Request {
        messages: vec![Message::user("2 + 2?")],
        max_tokens: Some(400),
        ..Request::default()
    };
    assert_eq!(send(&server.model("ollama/m").await, &request).await.0.unwrap().text, "Four.");
}

#[tokio::test]
async fn the_default_is_an_installed_local_chat_model() {
    let server = Server::start(|seen| match seen.body["model"].as_str() {
        None => {
            let cloud = json!({ "name": "big:cloud", "remote_host": "https://cloud.example" });
            status(200, json!({ "models": [cloud, { "name": "minilm" }, { "name": "llama3.2" }] }))
        }
        Some("minilm") => shown(512, "embedding"),
        Some(_) => shown(131_072, "completion"),
    })
    .await;
    for address in ["{}", "http://{}/", "http://{}/v1", " {}/v1/ ", "\"{}\""] {
        let config = Config {
            ollama_host: Some(address.replace("{}", &server.address)),
            ..Config::default()
        };
        let model = Model::connect(&config).await.unwrap();
        assert_eq!((model.name(), model.context_tokens()), ("ollama/llama3.2", 16_384));
    }
    assert!(server.requests().iter().all(|seen| seen.path == "/api/tags"));
}

#[tokio::test]
async fn embeddings_come_back_in_order() {
    let texts = ["one".to_owned(), "two".to_owned()];
    let openai =
        json!({ "data": [{ "index": 1, "embedding": [2.0] }, { "index": 0, "embedding": [1.0] }] });
    for (model, path, body) in [
        ("ollama/e", "/api/embed", json!({ "embeddings": [[1.0], [2.0]] })),
        ("openai/e", "/v1/embeddings", openai),
    ] {
        let server = Server::script([status(200, body)]).await;
        let model = server.model(model).await;
        assert_eq!(model.embed(&texts).await.unwrap(), [[1.0], [2.0]]);
        let seen = server.requests().remove(0);
        assert_eq!(
            (seen.path.as_str(), seen.body),
            (path, json!({ "model": "e", "input": texts }))
        );
        assert_eq!(model.embed(&texts[..1]).await.unwrap_err().kind().as_str(), "model_failed");
    }
}

#[tokio::test]
async fn thoughts_are_stripped_wherever_the_stream_is_cut() {
    for (raw, text, stop) in [
        ("<think>a <b> `c</think>\n\nYes, 1 < 2 <", "Yes, 1 < 2 <", Stop::Finished),
        ("One<think>x</think> two<<think>y</think>", "One two<", Stop::Finished),
        ("Use the `<think>` tag", "Use the `<think>` tag", Stop::Finished),
        ("So far<think>never closed", "So far", Stop::Length),
    ] {
        let cuts = || (0..raw.len()).map(|at| raw.split_at(at));
        let server = Server::script(cuts().map(|(head, tail)| ollama_says(&[head, tail], 9))).await;
        let model = server.model("ollama/m").await;
        for _ in cuts() {
            let (reply, streamed) = greet(&model).await;
            let reply = reply.unwrap();
            assert_eq!((reply.text.as_str(), streamed.as_str(), reply.stop), (text, text, stop));
        }
    }
}

#[tokio::test]
async fn a_thought_that_the_template_opened_is_left_out_of_the_reply() {
    let server = Server::script([ollama_says(&["Let me see.", "</think>\nFour."], 9)]).await;
    assert_eq!(greet(&server.model("ollama/m").await).await.0.unwrap().text, "Four.");
}

#[test]
fn only_an_ollama_on_loopback_may_be_local() {
    for (model, host, expected) in [
        (None, None, true),
        (Some("ollama/small"), Some("localhost:11434"), true),
        (Some("ollama/small"), Some("http://[::1]:11434"), true),
        (Some("ollama/small"), Some("0.0.0.0"), true),
        (Some("ollama/small"), Some("192.168.1.20"), false),
        (None, Some("https://models.example"), false),
        (Some("ollama/small"), Some("localhost.example"), false),
        (Some("openai/small"), None, false),
        (Some("anthropic/big"), None, false),
    ] {
        let config = tabreel_model::Config {
            model: model.map(str::to_owned),
            ollama_host: host.map(str::to_owned),
            ..Default::default()
        };
        assert_eq!(config.may_be_local(), expected, "{model:?} {host:?}");
    }
}
