//! Requests and replies, the same for every provider.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub system: Option<String>,
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
    /// A JSON schema for the reply. Ollama enforces it; ask for the shape in the prompt as well.
    pub schema: Option<Value>,
    /// Raised for a model that may spend it on thinking first.
    pub max_tokens: Option<usize>,
    /// The next request will begin as this one does, so the provider should keep it.
    pub cache: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    User { text: String, images: Vec<Image> },
    Assistant { text: String, tool_calls: Vec<ToolCall> },
    ToolResult { call: ToolCall, text: String, images: Vec<Image>, is_error: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub arguments: Value,
    /// Not stored: it is of use only until the model has finished its answer.
    #[serde(skip)]
    pub echo: Echo,
}

/// The reasoning behind a tool call, which its provider wants back unchanged with the result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Echo {
    /// Anthropic's blocks or OpenAI's items before the call. They are refused if anything earlier in the request has changed.
    pub blocks: Vec<Value>,
    /// Gemini's `extra_content`, or the `phase` of what OpenAI said before the call.
    pub extra: Option<Box<Value>>,
    /// DeepSeek's `reasoning_content`, or Ollama's `thinking`.
    pub reasoning: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    pub stop: Stop,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Finished,
    ToolCalls,
    /// The reply was cut at the limit on its length, or inside a `<think>` block.
    Length,
    /// The provider's filter ended the reply.
    Filtered,
}

/// Zero where the server does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// Input beyond `input_tokens` that was read from the provider's cache, and that was written to it.
    pub cache_read_tokens: usize,
    pub cache_write_tokens: usize,
}

impl Image {
    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64)
    }
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), images: Vec::new() }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::User { text, .. }
            | Self::Assistant { text, .. }
            | Self::ToolResult { text, .. } => text,
        }
    }
}
