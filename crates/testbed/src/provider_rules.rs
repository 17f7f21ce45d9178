//! What the providers' documentation says that they refuse. Every stand-in holds each request to it, also that of the `model` crate.

use serde_json::Value;

/// `head` has the headers, one on a line.
pub fn broken(path: &str, head: &str, body: &Value) -> Option<&'static str> {
    let rules = match path {
        "/v1/messages" => anthropic(head, body),
        "/v1/chat/completions" => completions(body),
        "/v1/responses" => responses(body),
        "/api/chat" => ollama(body),
        _ => Vec::new(),
    };
    rules.into_iter().find_map(|(is_broken, message)| is_broken.then_some(message))
}

type Rules = Vec<(bool, &'static str)>;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn of_kind<'a>(items: &'a [Value], key: &str, kind: &str) -> Vec<&'a Value> {
    items.iter().filter(|item| item[key] == kind).collect()
}

fn values<'a>(items: &[&'a Value], key: &str) -> Vec<&'a Value> {
    items.iter().map(|item| &item[key]).collect()
}

fn anthropic(head: &str, body: &Value) -> Rules {
    let messages = list(&body["messages"]);
    let blocks = |at: usize, kind| {
        of_kind(messages.get(at).map_or(&[], |it| list(&it["content"])), "type", kind)
    };
    let any = |holds: &dyn Fn(usize) -> bool| (0..messages.len()).any(holds);
    vec![
        (!head.contains("anthropic-version: "), "anthropic-version is required"),
        (!body["max_tokens"].is_u64(), "max_tokens is required"),
        (any(&|at| messages[at]["role"] == "system"), "a message cannot have the role system"),
        (any(&|at| blocks(at, "text").iter().any(|it| it["text"] == "")), "a text block is empty"),
        (
            any(&|at| blocks(at, "thinking").iter().any(|it| it["signature"] == "")),
            "thinking has no signature",
        ),
        (
            any(&|at| {
                values(&blocks(at, "tool_use"), "id")
                    != values(&blocks(at + 1, "tool_result"), "tool_use_id")
            }),
            "each tool_use needs a tool_result in the next message",
        ),
    ]
}

fn completions(body: &Value) -> Rules {
    let (messages, has_tools) = (list(&body["messages"]), !list(&body["tools"]).is_empty());
    let is = |family| body["model"].as_str().unwrap().starts_with(family);
    let answers = of_kind(messages, "role", "assistant");
    let is_unanswered = |at: usize| {
        let results = messages[at + 1..].iter().take_while(|it| it["role"] == "tool");
        messages[at]["role"] == "assistant"
            && !list(&messages[at]["tool_calls"])
                .iter()
                .map(|call| &call["id"])
                .eq(results.map(|it| &it["tool_call_id"]))
    };
    let this_turn = messages.rsplit(|it| it["role"] == "user").next().unwrap();
    let is_unsigned = |it: &Value| {
        list(&it["tool_calls"]).first().is_some_and(|call| call["extra_content"].is_null())
    };
    vec![
        (
            (0..messages.len()).any(is_unanswered),
            "tool_calls must be followed by a tool message for each",
        ),
        (
            is("gpt-5") && has_tools && body["reasoning_effort"] != "none",
            "Function tools with reasoning_effort are not supported. Please use /v1/responses instead.",
        ),
        (is("gpt-5") && !body["max_tokens"].is_null(), "Use 'max_completion_tokens' instead."),
        (
            is("deepseek")
                && answers
                    .iter()
                    .any(|it| it["reasoning_content"].as_str().is_none_or(str::is_empty)),
            "reasoning_content must be passed back",
        ),
        (
            is("mistral") && answers.iter().any(|it| it.get("reasoning_content").is_some()),
            "extra inputs are not permitted",
        ),
        (
            is("gemini") && this_turn.iter().any(is_unsigned),
            "a function call is missing a thought_signature",
        ),
    ]
}

fn responses(body: &Value) -> Rules {
    let input = list(&body["input"]);
    let ids = |kind| values(&of_kind(input, "type", kind), "call_id");
    vec![
        (
            ["messages", "max_tokens", "max_completion_tokens"]
                .iter()
                .any(|it| body.get(it).is_some()),
            "unknown parameter",
        ),
        (list(&body["tools"]).iter().any(|tool| tool["name"].is_null()), "a tool has no name"),
        (
            body["store"] == false && input.iter().any(|it| it.get("id").is_some()),
            "items are not persisted",
        ),
        (
            ids("function_call") != ids("function_call_output"),
            "no tool output was found for a function call",
        ),
    ]
}

fn ollama(body: &Value) -> Rules {
    let mut calls = list(&body["messages"]).iter().flat_map(|it| list(&it["tool_calls"]));
    vec![(
        calls.any(|call| !call["function"]["arguments"].is_object()),
        "arguments must be an object",
    )]
}
