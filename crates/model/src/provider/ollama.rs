//! Ollama's own API, the only one of its three that can set the size of the context.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Draft, DraftCall, FunctionTool, function_tools};
use crate::problem::Problem;
use crate::transport::Server;
use crate::{Error, Image, Message, Model, Request, Stop, ToolCall, Usage, estimate_tokens};

/// Ollama reserves memory for the whole context, so a model's own maximum is too much for a laptop.
const CONTEXT_TOKENS: usize = 16_384;

/// The model to use. With no name, that is the chat model installed last.
pub(crate) async fn resolve(
    server: &Server,
    name: Option<String>,
) -> Result<(String, Details), Error> {
    if let Some(name) = name {
        let details = details(server, &name).await?;
        return Ok((name, details));
    }
    // A cloud model would send the page off this machine, which only the user may choose.
    for Listed { name, .. } in installed(server).await?.into_iter().filter(|it| !it.is_cloud()) {
        let details = details(server, &name).await?;
        let chats = match &details.capabilities {
            Some(capabilities) => capabilities.iter().any(|capability| capability == "completion"),
            None => !name.contains("embed"),
        };
        if chats && !details.origin.is_remote() {
            return Ok((name, details));
        }
    }
    Err(Error::NoneInstalled)
}

/// Whether Ollama runs the model itself. A cloud model can be copied to any name, so its name is
/// only one of the signs.
pub(crate) async fn is_local(server: &Server, name: &str) -> Result<bool, Error> {
    if has_cloud_tag(name) || details(server, name).await?.origin.is_remote() {
        return Ok(false);
    }
    let listed = match installed(server).await {
        Err(Error::Refused { status: 404, .. }) => Vec::new(),
        listed => listed?,
    };
    let plain = |name: &str| name.to_lowercase().trim_end_matches(":latest").to_owned();
    Ok(!listed.iter().any(|model| model.is_cloud() && plain(&model.name) == plain(name)))
}

pub(crate) async fn chat(
    model: &Model,
    request: &Request,
    draft: &mut Draft<'_>,
) -> Result<(), Error> {
    let server = &model.server;
    let num_ctx = model.context_tokens;
    let system = request.system.iter().map(|text| WireMessage::new("system", text, &[]));
    let messages: Vec<_> = system.chain(request.messages.iter().map(WireMessage::from)).collect();
    // A reply that outgrows the context pushes the prompt out of it.
    let prompt_tokens: usize =
        messages.iter().map(|message| estimate_tokens(message.content)).sum();
    let room = num_ctx.saturating_sub(prompt_tokens).max(model.reply_tokens());
    let body = Chat {
        model: &model.id,
        messages,
        tools: function_tools(&request.tools),
        format: request.schema.as_ref(),
        stream: true,
        truncate: false,
        options: Options {
            num_ctx,
            num_predict: request.max_tokens.map_or(room, |tokens| model.with_thinking(tokens)),
        },
    };
    let response = server.post("api/chat", &body).await?;
    let mut thinking = String::new();
    server.lines(response, |line| take(server.parse(line)?, server, draft, &mut thinking)).await?;
    if let Some(first) = draft.calls.values_mut().next() {
        first.echo.reasoning = Some(thinking).filter(|text| !text.is_empty());
    }

    // Older servers ignore `truncate`, cut the prompt to fit, and show it only in this count.
    if draft.usage.input_tokens.saturating_add(1) >= num_ctx {
        return Err(Error::TooLong {
            message: format!("Ollama cut the prompt to {num_ctx} tokens"),
        });
    }
    Ok(())
}

pub(crate) async fn embed(model: &Model, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
    #[derive(Deserialize)]
    struct Embedded {
        embeddings: Vec<Vec<f32>>,
    }
    let response =
        model.server.post("api/embed", &json!({ "model": model.id, "input": texts })).await?;
    Ok(model.server.json::<Embedded>(response).await?.embeddings)
}

async fn installed(server: &Server) -> Result<Vec<Listed>, Error> {
    let installed: Installed =
        server.persist(|| async { server.json(server.get("api/tags").await?).await }).await?;
    Ok(installed.models)
}

fn has_cloud_tag(name: &str) -> bool {
    let name = name.to_lowercase();
    name.rsplit_once(':').is_some_and(|(_, tag)| tag == "cloud" || tag.ends_with("-cloud"))
}

async fn details(server: &Server, name: &str) -> Result<Details, Error> {
    let body = json!({ "model": name });
    match server
        .persist(|| async { server.json(server.post("api/show", &body).await?).await })
        .await
    {
        Err(Error::Refused { status: 404, .. }) => {
            Err(Error::NotInstalled { name: name.to_owned() })
        }
        outcome => outcome,
    }
}

fn take(
    chunk: Chunk,
    server: &Server,
    draft: &mut Draft<'_>,
    thinking: &mut String,
) -> Result<bool, Error> {
    if let Some(problem) = chunk.error {
        return Err(server.refusal(problem.status(), &problem, None));
    }
    thinking.push_str(&chunk.message.thinking);
    draft.push_text(&chunk.message.content);
    for WireCall { id, function } in chunk.message.tool_calls {
        let arguments = function.arguments.to_string();
        let call = DraftCall { id, name: function.name, arguments, ..DraftCall::default() };
        draft.calls.insert(draft.calls.len(), call);
    }
    if chunk.done {
        draft.stop =
            Some(if chunk.done_reason == "length" { Stop::Length } else { Stop::Finished });
        draft.usage = Usage {
            input_tokens: chunk.prompt_eval_count,
            output_tokens: chunk.eval_count,
            ..Usage::default()
        };
    }
    Ok(chunk.done)
}

#[derive(Deserialize)]
struct Installed {
    models: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    #[serde(flatten)]
    origin: Origin,
}

/// Where Ollama passes a cloud model's requests on to.
#[derive(Deserialize)]
struct Origin {
    remote_host: Option<String>,
    remote_model: Option<String>,
}

impl Listed {
    fn is_cloud(&self) -> bool {
        self.origin.is_remote() || has_cloud_tag(&self.name)
    }
}

impl Origin {
    fn is_remote(&self) -> bool {
        self.remote_host.iter().chain(&self.remote_model).any(|name| !name.is_empty())
    }
}

#[derive(Deserialize)]
pub(crate) struct Details {
    capabilities: Option<Vec<String>>,
    /// Keyed by architecture, as in `llama.context_length`.
    model_info: Option<HashMap<String, Value>>,
    #[serde(flatten)]
    origin: Origin,
}

impl Details {
    pub(crate) fn thinks(&self) -> bool {
        self.capabilities.iter().flatten().any(|capability| capability == "thinking")
    }

    pub(crate) fn context_tokens(&self, wanted: Option<usize>) -> usize {
        let trained =
            self.model_info.iter().flatten().find(|(key, _)| key.ends_with(".context_length"));
        let trained = trained.and_then(|(_, value)| usize::try_from(value.as_u64()?).ok());
        wanted.unwrap_or(CONTEXT_TOKENS).min(trained.unwrap_or(usize::MAX))
    }
}

#[derive(Serialize)]
struct Chat<'a> {
    model: &'a str,
    messages: Vec<WireMessage<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<FunctionTool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'a Value>,
    stream: bool,
    truncate: bool,
    options: Options,
}

#[derive(Serialize)]
struct Options {
    num_ctx: usize,
    num_predict: usize,
}

#[derive(Serialize)]
struct WireMessage<'a> {
    role: &'static str,
    content: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<WireCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking: Option<&'a str>,
}

impl<'a> WireMessage<'a> {
    fn new(role: &'static str, content: &'a str, images: &'a [Image]) -> Self {
        let images = images.iter().map(|image| image.base64.as_str()).collect();
        Self { role, content, images, tool_calls: Vec::new(), tool_name: None, thinking: None }
    }
}

impl<'a> From<&'a Message> for WireMessage<'a> {
    fn from(message: &'a Message) -> Self {
        let wire_call = |ToolCall { id, name, arguments, .. }| WireCall {
            id,
            function: WireFunction { name, arguments },
        };
        match message {
            Message::User { text, images } => Self::new("user", text, images),
            Message::Assistant { text, tool_calls } => Self {
                tool_calls: tool_calls.iter().cloned().map(wire_call).collect(),
                thinking: tool_calls.iter().find_map(|call| call.echo.reasoning.as_deref()),
                ..Self::new("assistant", text, &[])
            },
            Message::ToolResult { call, text, images, .. } => {
                Self { tool_name: Some(&call.name), ..Self::new("tool", text, images) }
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct WireCall {
    #[serde(default)]
    id: String,
    function: WireFunction,
}

#[derive(Serialize, Deserialize)]
struct WireFunction {
    name: String,
    arguments: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    message: Delta,
    done: bool,
    done_reason: String,
    prompt_eval_count: usize,
    eval_count: usize,
    error: Option<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    content: String,
    thinking: String,
    tool_calls: Vec<WireCall>,
}
