//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Draft, DraftCall, event_data};
use crate::problem::Problem;
use crate::transport::Server;
use crate::{Error, Image, Message, Model, Request, Stop, Tool, ToolCall};

pub(crate) const CONTEXT_TOKENS: usize = 200_000;

pub(crate) async fn chat(
    model: &Model,
    request: &Request,
    draft: &mut Draft<'_>,
) -> Result<(), Error> {
    let server = &model.server;
    let tools = request.tools.iter();
    let body = Messages {
        model: &model.id,
        max_tokens: model.with_thinking(request.max_tokens.unwrap_or(0)),
        system: request.system.as_deref(),
        messages: turns(&request.messages),
        tools: tools
            .map(|Tool { name, description, parameters }| WireTool {
                name,
                description,
                input_schema: parameters,
            })
            .collect(),
        stream: true,
    };
    let mut body = json!(body);
    if request.cache {
        mark_for_cache(&mut body);
    }
    let response = server.post("v1/messages", &body).await?;
    let mut said = BTreeMap::new();
    server
        .lines(response, |line| {
            event_data(line).map_or(Ok(false), |data| take(data, server, draft, &mut said))
        })
        .await?;
    keep_thinking(said, draft);
    Ok(())
}

/// A reply that thought has to go back in its own order, so each call takes the blocks before it.
fn keep_thinking(mut said: BTreeMap<usize, Value>, draft: &mut Draft<'_>) {
    said.retain(|_, block| block["text"].as_str().is_none_or(|text| !text.trim().is_empty()));
    if said.values().all(|block| block["type"] == "text") {
        return;
    }
    for (index, call) in &mut draft.calls {
        let later = said.split_off(index);
        call.echo.blocks = std::mem::replace(&mut said, later).into_values().collect();
    }
}

/// A mark caches all that comes before it: the tools and the system prompt, and then the whole conversation.
fn mark_for_cache(body: &mut Value) {
    let mark = json!({ "type": "ephemeral" });
    if let Some(system) = body.get_mut("system") {
        *system = json!([{ "type": "text", "text": system, "cache_control": mark }]);
    }
    let turn = body["messages"].as_array_mut().and_then(|turns| turns.last_mut());
    if let Some(block) = turn.and_then(|turn| turn["content"].as_array_mut()?.last_mut()) {
        block["cache_control"] = mark;
    }
}

/// The results of parallel tool calls must share one turn, so neighbours of one role are joined.
fn turns(messages: &[Message]) -> Vec<Turn<'_>> {
    let mut turns: Vec<Turn<'_>> = Vec::new();
    for message in messages {
        let (role, content) = match message {
            Message::User { text, images } => ("user", blocks(text, images)),
            Message::Assistant { text, tool_calls } => {
                let calls =
                    tool_calls.iter().flat_map(|ToolCall { id, name, arguments: input, echo }| {
                        echo.blocks.iter().map(Block::Echoed).chain([Block::ToolUse {
                            id,
                            name,
                            input,
                        }])
                    });
                let is_echoed = tool_calls.iter().any(|call| !call.echo.blocks.is_empty());
                let text = if is_echoed { "" } else { text.as_str() };
                ("assistant", blocks(text, &[]).into_iter().chain(calls).collect())
            }
            Message::ToolResult { call, text, images, is_error } => {
                let content = blocks(text, images);
                (
                    "user",
                    vec![Block::ToolResult { tool_use_id: &call.id, content, is_error: *is_error }],
                )
            }
        };
        match turns.last_mut() {
            Some(last) if last.role == role => last.content.extend(content),
            _ if content.is_empty() => {}
            _ => turns.push(Turn { role, content }),
        }
    }
    turns
}

/// The API refuses a blank text block.
fn blocks<'a>(text: &'a str, images: &'a [Image]) -> Vec<Block<'a>> {
    let images = images.iter().map(|Image { media_type, base64: data }| Block::Image {
        source: Base64 { media_type, data },
    });
    images.chain((!text.trim().is_empty()).then_some(Block::Text { text })).collect()
}

/// `said` gathers the blocks of text and of thinking, by their index.
fn take(
    data: &str,
    server: &Server,
    draft: &mut Draft<'_>,
    said: &mut BTreeMap<usize, Value>,
) -> Result<bool, Error> {
    match server.parse(data)? {
        Event::MessageStart { message } => {
            draft.usage.input_tokens = message.usage.input_tokens.unwrap_or(0);
            draft.usage.cache_read_tokens = message.usage.cache_read_input_tokens.unwrap_or(0);
            draft.usage.cache_write_tokens = message.usage.cache_creation_input_tokens.unwrap_or(0);
        }
        Event::ContentBlockStart { index, content_block } => match content_block {
            Opened::ToolUse { id, name } => {
                draft.calls.insert(index, DraftCall { id, name, ..DraftCall::default() });
            }
            Opened::Text => {
                said.insert(index, json!({ "type": "text", "text": "" }));
            }
            Opened::Thinking { thinking, signature } => {
                let block =
                    json!({ "type": "thinking", "thinking": thinking, "signature": signature });
                said.insert(index, block);
            }
            Opened::RedactedThinking { data } => {
                said.insert(index, json!({ "type": "redacted_thinking", "data": data }));
            }
            Opened::Other => {}
        },
        Event::ContentBlockDelta { index, delta: Delta::Text { text } } => {
            append(said.get_mut(&index), "text", &text);
            draft.push_text(&text);
        }
        Event::ContentBlockDelta { index, delta: Delta::Thinking { thinking } } => {
            append(said.get_mut(&index), "thinking", &thinking);
        }
        Event::ContentBlockDelta { index, delta: Delta::Signature { signature } } => {
            append(said.get_mut(&index), "signature", &signature);
        }
        Event::ContentBlockDelta { index, delta: Delta::InputJson { partial_json } } => {
            draft.calls.entry(index).and_modify(|call| call.arguments.push_str(&partial_json));
        }
        Event::MessageDelta { delta, usage } => {
            draft.usage.input_tokens = usage.input_tokens.unwrap_or(draft.usage.input_tokens);
            draft.usage.output_tokens = usage.output_tokens.unwrap_or(0);
            draft.stop = delta.stop_reason.map(|reason| match reason.as_str() {
                "max_tokens" | "model_context_window_exceeded" => Stop::Length,
                "refusal" => Stop::Filtered,
                _ => Stop::Finished,
            });
        }
        Event::MessageStop => return Ok(true),
        Event::Error { error } => return Err(server.refusal(error.status(), &error, None)),
        Event::ContentBlockDelta { .. } | Event::Other => {}
    }
    Ok(false)
}

fn append(block: Option<&mut Value>, field: &str, piece: &str) {
    if let Some(Value::String(text)) = block.and_then(|block| block.get_mut(field)) {
        text.push_str(piece);
    }
}

#[derive(Serialize)]
struct Messages<'a> {
    model: &'a str,
    max_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<&'a str>,
    messages: Vec<Turn<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<WireTool<'a>>,
    stream: bool,
}

#[derive(Serialize)]
struct WireTool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a Value,
}

#[derive(Serialize)]
struct Turn<'a> {
    role: &'static str,
    content: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
    },
    Image {
        source: Base64<'a>,
    },
    ToolUse {
        id: &'a str,
        name: &'a str,
        input: &'a Value,
    },
    ToolResult {
        tool_use_id: &'a str,
        content: Vec<Block<'a>>,
        is_error: bool,
    },
    #[serde(untagged)]
    Echoed(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct Base64<'a> {
    media_type: &'a str,
    data: &'a str,
}

/// The API adds kinds of events, blocks and deltas without notice, hence each `Other`.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Started,
    },
    ContentBlockStart {
        index: usize,
        content_block: Opened,
    },
    ContentBlockDelta {
        index: usize,
        delta: Delta,
    },
    MessageDelta {
        delta: Ending,
        #[serde(default)]
        usage: Counts,
    },
    MessageStop,
    Error {
        error: Problem,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Opened {
    ToolUse {
        id: String,
        name: String,
    },
    Text,
    Thinking {
        #[serde(default)]
        thinking: String,
        #[serde(default)]
        signature: String,
    },
    RedactedThinking {
        data: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Delta {
    #[serde(rename = "text_delta")]
    Text { text: String },
    #[serde(rename = "input_json_delta")]
    InputJson { partial_json: String },
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: String },
    #[serde(rename = "signature_delta")]
    Signature { signature: String },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Started {
    #[serde(default)]
    usage: Counts,
}

#[derive(Deserialize)]
struct Ending {
    stop_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Counts {
    input_tokens: Option<usize>,
    output_tokens: Option<usize>,
    cache_read_input_tokens: Option<usize>,
    cache_creation_input_tokens: Option<usize>,
}
