//! OpenAI's Chat Completions API, as OpenAI and the many compatible servers speak it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Draft, FunctionTool, event_data, function_tools};
use crate::problem::Problem;
use crate::transport::Server;
use crate::{Error, Image, Message, Model, Request, Stop, ToolCall, Usage};

/// The API does not tell a model's context, and other people's servers often run small ones.
pub(crate) fn context_tokens(server: &Server) -> usize {
    if is_openai(server) { 128_000 } else { 16_384 }
}

pub(crate) async fn chat(
    model: &Model,
    request: &Request,
    draft: &mut Draft<'_>,
) -> Result<(), Error> {
    let server = &model.server;
    let body = Completion {
        model: &model.id,
        messages: messages(request),
        tools: function_tools(&request.tools),
        // OpenAI's newer models refuse the old name, and most other servers ignore the new one.
        max_tokens: request.max_tokens.filter(|_| !is_openai(server)),
        max_completion_tokens: request
            .max_tokens
            .filter(|_| is_openai(server))
            .map(|tokens| model.with_thinking(tokens)),
        stream: true,
        stream_options: StreamOptions { include_usage: true },
    };
    let response = server.post("chat/completions", &body).await?;
    server
        .lines(response, |line| {
            event_data(line).map_or(Ok(false), |data| take(data, server, draft))
        })
        .await
}

pub(crate) async fn embed(model: &Model, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
    #[derive(Deserialize)]
    struct Embedded {
        data: Vec<Embedding>,
    }
    #[derive(Deserialize)]
    struct Embedding {
        #[serde(default)]
        index: usize,
        embedding: Vec<f32>,
    }
    let response =
        model.server.post("embeddings", &json!({ "model": model.id, "input": texts })).await?;
    let Embedded { mut data } = model.server.json(response).await?;
    data.sort_by_key(|item| item.index);
    Ok(data.into_iter().map(|item| item.embedding).collect())
}

fn is_openai(server: &Server) -> bool {
    server.base.host_str() == Some("api.openai.com")
}

fn messages(request: &Request) -> Vec<WireMessage<'_>> {
    let mut wire: Vec<_> =
        request.system.iter().map(|content| WireMessage::System { content }).collect();
    // A tool message cannot hold an image, and nothing may come between the results of one turn.
    let mut tool_images = Vec::new();
    let mut messages = request.messages.iter().peekable();
    while let Some(message) = messages.next() {
        wire.push(match message {
            Message::User { text, images } => user(text, images.iter().collect()),
            Message::Assistant { text, tool_calls } => WireMessage::Assistant {
                content: text,
                tool_calls: tool_calls.iter().map(WireCall::from).collect(),
            },
            Message::ToolResult { call, text, images, .. } => {
                tool_images.extend(images);
                WireMessage::Tool { tool_call_id: &call.id, content: text }
            }
        });
        if !tool_images.is_empty() && !matches!(messages.peek(), Some(Message::ToolResult { .. })) {
            wire.push(user(
                "These images belong to the tool results above.",
                std::mem::take(&mut tool_images),
            ));
        }
    }
    wire
}

fn user<'a>(text: &'a str, images: Vec<&Image>) -> WireMessage<'a> {
    if images.is_empty() {
        return WireMessage::User { content: Content::Text(text) };
    }
    let images = images.into_iter().map(|Image { media_type, base64 }| Part::ImageUrl {
        image_url: ImageUrl { url: format!("data:{media_type};base64,{base64}") },
    });
    WireMessage::User {
        content: Content::Parts([Part::Text { text }].into_iter().chain(images).collect()),
    }
}

fn take(data: &str, server: &Server, draft: &mut Draft<'_>) -> Result<bool, Error> {
    if data == "[DONE]" {
        draft.stop.get_or_insert(Stop::Finished);
        return Ok(true);
    }
    let chunk: Chunk = server.parse(data)?;
    if let Some(problem) = chunk.error {
        return Err(server.refusal(problem.status(), &problem, None));
    }
    if let Some(counts) = chunk.usage {
        draft.usage = Usage {
            input_tokens: counts.prompt_tokens,
            output_tokens: counts.completion_tokens,
            ..Usage::default()
        };
    }
    for Choice { delta, finish_reason } in chunk.choices.into_iter().flatten() {
        draft.push_text(&delta.content.or(delta.refusal).unwrap_or_default());
        for piece in delta.tool_calls.into_iter().flatten() {
            // Servers that give no index send each call whole.
            let index = piece.index.unwrap_or(draft.calls.len());
            let call = draft.calls.entry(index).or_default();
            if call.name.is_empty() {
                call.id = piece.id.unwrap_or_default();
                call.name = piece.function.name.unwrap_or_default();
            }
            call.arguments.extend(piece.function.arguments);
            call.echo.extra = piece.extra_content.or(call.echo.extra.take());
        }
        draft.stop = match finish_reason.as_deref() {
            None | Some("") => draft.stop,
            Some("length") => Some(Stop::Length),
            Some("content_filter") => Some(Stop::Filtered),
            Some(_) => Some(Stop::Finished),
        };
    }
    Ok(false)
}

#[derive(Serialize)]
struct Completion<'a> {
    model: &'a str,
    messages: Vec<WireMessage<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<FunctionTool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<usize>,
    stream: bool,
    stream_options: StreamOptions,
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum WireMessage<'a> {
    System {
        content: &'a str,
    },
    User {
        content: Content<'a>,
    },
    Assistant {
        content: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<WireCall<'a>>,
    },
    Tool {
        tool_call_id: &'a str,
        content: &'a str,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(&'a str),
    Parts(Vec<Part<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    Text { text: &'a str },
    ImageUrl { image_url: ImageUrl },
}

#[derive(Serialize)]
struct ImageUrl {
    url: String,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct WireCall<'a> {
    id: &'a str,
    function: WireFunction,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<&'a Value>,
}

impl<'a> From<&'a ToolCall> for WireCall<'a> {
    fn from(ToolCall { id, name, arguments, echo }: &'a ToolCall) -> Self {
        Self {
            id,
            extra_content: echo.extra.as_deref(),
            function: WireFunction {
                name: Some(name.clone()),
                arguments: Some(arguments.to_string()),
            },
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct WireFunction {
    name: Option<String>,
    arguments: Option<String>,
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Counts>,
    error: Option<Problem>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    delta: Delta,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallPiece>>,
}

#[derive(Deserialize)]
struct CallPiece {
    index: Option<usize>,
    id: Option<String>,
    #[serde(default)]
    function: WireFunction,
    extra_content: Option<Box<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counts {
    prompt_tokens: usize,
    completion_tokens: usize,
}
