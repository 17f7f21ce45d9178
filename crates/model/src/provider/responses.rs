//! OpenAI's Responses API, the only one by which its reasoning models take tools.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Draft, DraftCall, event_data};
use crate::problem::Problem;
use crate::transport::Server;
use crate::{Echo, Error, Image, Message, Model, Request, Stop, Tool, ToolCall, Usage};

/// What OpenAI advises to leave for reasoning and the answer together.
const LEAST_OUTPUT_TOKENS: usize = 25_000;

pub(crate) async fn chat(
    model: &Model,
    request: &Request,
    draft: &mut Draft<'_>,
) -> Result<(), Error> {
    let server = &model.server;
    // A tool is strict unless it says otherwise, and a strict one can have no optional argument.
    let tool = |Tool { name, description, parameters }: &Tool| json!({ "type": "function", "name": name, "description": description, "parameters": parameters, "strict": false });
    let body = json!({
        "model": model.id,
        "instructions": request.system,
        "input": request.messages.iter().flat_map(items).collect::<Vec<_>>(),
        "tools": request.tools.iter().map(tool).collect::<Vec<_>>(),
        "max_output_tokens": request.max_tokens.map(|tokens| tokens.max(LEAST_OUTPUT_TOKENS)),
        "stream": true,
        // Otherwise OpenAI keeps the pages that it is sent.
        "store": false,
    });
    let (response, mut echo) = (server.post("responses", &body).await?, Echo::default());
    server
        .lines(response, |line| match event_data(line) {
            Some(data) => take(server.parse(data)?, server, draft, &mut echo),
            None => Ok(false),
        })
        .await
}

/// No item has an `id`, since that would be looked up among the stored ones.
fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::User { text, images } => {
            vec![json!({ "role": "user", "content": content(text, images) })]
        }
        Message::Assistant { text, tool_calls } => {
            let thoughts = tool_calls.iter().flat_map(|call| call.echo.blocks.clone());
            let said = match tool_calls.iter().find_map(|call| call.echo.extra.as_ref()) {
                _ if text.is_empty() => None,
                Some(phase) => {
                    Some(json!({ "role": "assistant", "content": text, "phase": phase }))
                }
                None => Some(json!({ "role": "assistant", "content": text })),
            };
            let call = |ToolCall { id, name, arguments, .. }: &ToolCall| json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
            thoughts.chain(said).chain(tool_calls.iter().map(call)).collect()
        }
        Message::ToolResult { call, text, images, .. } => {
            vec![
                json!({ "type": "function_call_output", "call_id": call.id, "output": content(text, images) }),
            ]
        }
    }
}

fn content(text: &str, images: &[Image]) -> Value {
    if images.is_empty() {
        return text.into();
    }
    let image = |image: &Image| json!({ "type": "input_image", "image_url": image.data_url(), "detail": "auto" });
    [json!({ "type": "input_text", "text": text })]
        .into_iter()
        .chain(images.iter().map(image))
        .collect()
}

fn take(
    event: Event,
    server: &Server,
    draft: &mut Draft<'_>,
    echo: &mut Echo,
) -> Result<bool, Error> {
    match event {
        Event::Text { delta } => draft.push_text(&delta),
        Event::Item { item: Item::Reasoning { encrypted_content: Some(sealed), summary } } => {
            echo.blocks.push(
                json!({ "type": "reasoning", "encrypted_content": sealed, "summary": summary }),
            );
        }
        Event::Item { item: Item::Message { phase } } => echo.extra = phase,
        Event::Item { item: Item::FunctionCall { call_id: id, name, arguments } } => {
            let echo = std::mem::take(echo);
            draft.calls.insert(draft.calls.len(), DraftCall { id, name, arguments, echo });
        }
        Event::End { response: Response { error: Some(problem), .. } }
        | Event::Error { error: Some(problem), .. } => {
            return Err(server.refusal(problem.status(), &problem, None));
        }
        Event::Error { message, .. } => {
            return Err(server.refusal(500, &Problem::Text(message), None));
        }
        Event::End { response: Response { incomplete_details, usage, .. } } => {
            draft.stop = Some(match incomplete_details {
                None => Stop::Finished,
                Some(details) if details["reason"] == "content_filter" => Stop::Filtered,
                Some(_) => Stop::Length,
            });
            let Counts { input_tokens, output_tokens } = usage.unwrap_or_default();
            draft.usage = Usage { input_tokens, output_tokens, ..Usage::default() };
            return Ok(true);
        }
        Event::Item { .. } | Event::Other => {}
    }
    Ok(false)
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    #[serde(rename = "response.output_text.delta", alias = "response.refusal.delta")]
    Text { delta: String },
    #[serde(rename = "response.output_item.done")]
    Item { item: Item },
    #[serde(
        rename = "response.completed",
        alias = "response.incomplete",
        alias = "response.failed"
    )]
    End { response: Response },
    #[serde(rename = "error")]
    Error {
        #[serde(default)]
        message: String,
        error: Option<Problem>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    FunctionCall {
        call_id: String,
        name: String,
        arguments: String,
    },
    Message {
        phase: Option<Box<Value>>,
    },
    Reasoning {
        encrypted_content: Option<String>,
        #[serde(default)]
        summary: Vec<Value>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Response {
    error: Option<Problem>,
    incomplete_details: Option<Value>,
    usage: Option<Counts>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counts {
    input_tokens: usize,
    output_tokens: usize,
}
