//! OpenAI's Chat Completions API, as the many compatible servers speak it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Draft, FunctionTool, event_data, function_tools, responses};
use crate::problem::Problem;
use crate::transport::Server;
use crate::{Error, Image, Message, Model, Request, Stop, ToolCall, Usage};

/// The API does not tell a model's context, and other people's servers often run small ones.
pub(crate) fn context_tokens(server: &Server) -> usize {
    if is_openai(server) { 128_000 } else { 16_384 }
}

/// OpenAI's own models are asked by its Responses API. Behind another address, they are known by what they refuse.
pub(crate) async fn chat(
    model: &Model,
    request: &Request,
    draft: &mut Draft<'_>,
) -> Result<(), Error> {
    if !is_openai(&model.server) {
        match complete(model, request, draft).await {
            Err(Error::Refused { status: 400 | 404, message, .. })
                if ["v1/responses", "max_completion_tokens"]
                    .iter()
                    .any(|it| message.contains(it)) => {}
            outcome => return outcome,
        }
    }
    responses::chat(model, request, draft).await
}

async fn complete(model: &Model, request: &Request, draft: &mut Draft<'_>) -> Result<(), Error> {
    let server = &model.server;
    let body = Completion {
        model: &model.id,
        messages: messages(request, model.id.to_lowercase().contains("deepseek")),
        tools: function_tools(&request.tools),
        max_tokens: request.max_tokens.map(|tokens| model.with_thinking(tokens)),
        stream: true,
        stream_options: StreamOptions { include_usage: true },
    };
    let (response, mut stream) = (server.post("chat/completions", &body).await?, Stream::default());
    server
        .lines(response, |line| {
            event_data(line).map_or(Ok(false), |data| stream.take(data, server, draft))
        })
        .await?;
    if let Some(first) = draft.calls.values_mut().next() {
        first.echo.reasoning = Some(stream.reasoning).filter(|text| !text.is_empty());
    }
    Ok(())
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

/// DeepSeek wants reasoning with each of its messages, and takes a space where that has not been kept.
/// Some other servers refuse the key.
fn messages(request: &Request, needs_reasoning: bool) -> Vec<WireMessage<'_>> {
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
                reasoning_content: tool_calls
                    .iter()
                    .find_map(|call| call.echo.reasoning.as_deref())
                    .or(needs_reasoning.then_some(" ")),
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
    let images = images
        .into_iter()
        .map(|image| Part::ImageUrl { image_url: ImageUrl { url: image.data_url() } });
    WireMessage::User {
        content: Content::Parts([Part::Text { text }].into_iter().chain(images).collect()),
    }
}

#[derive(Default)]
struct Stream {
    reasoning: String,
    /// For each index that the server gives, the call that it stands for now.
    places: HashMap<usize, usize>,
}

impl Stream {
    fn take(&mut self, data: &str, server: &Server, draft: &mut Draft<'_>) -> Result<bool, Error> {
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
            self.reasoning.extend(delta.reasoning_content);
            delta.tool_calls.into_iter().flatten().for_each(|piece| self.add(piece, draft));
            draft.stop = match finish_reason.as_deref() {
                None | Some("") => draft.stop,
                Some("length") => Some(Stop::Length),
                Some("content_filter") => Some(Stop::Filtered),
                Some(_) => Some(Stop::Finished),
            };
        }
        Ok(false)
    }

    /// Gemini gives every call the index 0, or none. So a name after whole arguments begins another call.
    fn add(&mut self, piece: CallPiece, draft: &mut Draft<'_>) {
        let CallPiece { index, id, function: WireFunction { name, arguments }, extra_content } =
            piece;
        let (id, name) = (id.unwrap_or_default(), name.unwrap_or_default());
        let place = self.places.entry(index.unwrap_or(0)).or_insert(draft.calls.len());
        let is_another = draft.calls.get(place).is_some_and(|call| {
            let is_whole = || serde_json::from_str::<Value>(&call.arguments).is_ok();
            let has_more = arguments.as_ref().is_some_and(|text| !text.is_empty());
            !name.is_empty()
                && !call.name.is_empty()
                && (!id.is_empty() && id != call.id || has_more && is_whole())
        });
        if is_another {
            *place = draft.calls.len();
        }
        let call = draft.calls.entry(*place).or_default();
        if call.name.is_empty() {
            (call.id, call.name) = (id, name);
        }
        call.arguments.extend(arguments);
        call.echo.extra = extra_content.or(call.echo.extra.take());
    }
}

#[derive(Serialize)]
struct Completion<'a> {
    model: &'a str,
    messages: Vec<WireMessage<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<FunctionTool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<usize>,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        reasoning_content: Option<&'a str>,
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
    reasoning_content: Option<String>,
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
