//! One adapter for each API, and the reply that they all fill in.

pub(crate) mod anthropic;
pub(crate) mod ollama;
pub(crate) mod openai;
mod responses;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::think::ThinkFilter;
use crate::transport::Server;
use crate::{Echo, Error, OnText, Reply, Stop, Tool, ToolCall, Usage};

/// A reply while it streams in.
pub(crate) struct Draft<'a> {
    on_text: OnText<'a>,
    filter: ThinkFilter,
    shown_text: bool,
    /// By the index that the stream gives each call.
    calls: BTreeMap<usize, DraftCall>,
    /// Absent until the server has said that the reply is over.
    stop: Option<Stop>,
    usage: Usage,
}

#[derive(Default)]
struct DraftCall {
    id: String,
    name: String,
    arguments: String,
    echo: Echo,
}

/// A tool in OpenAI's shape, which Ollama shares.
#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct FunctionTool<'a> {
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Value,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(on_text: OnText<'a>) -> Self {
        let (filter, calls, usage) = Default::default();
        Self { on_text, filter, shown_text: false, calls, stop: None, usage }
    }

    pub(crate) fn has_shown_text(&self) -> bool {
        self.shown_text
    }

    pub(crate) fn finish(mut self, server: &Server) -> Result<Reply, Error> {
        let stop =
            self.stop.ok_or_else(|| server.broke_off("the stream ended before the reply did"))?;
        let held = self.filter.flush();
        self.show(&held);

        let mut tool_calls = Vec::new();
        for (index, DraftCall { id, name, arguments, echo }) in self.calls {
            // A call that was cut before its arguments would pass for one that has none.
            if stop == Stop::Filtered || (stop == Stop::Length && arguments.trim().is_empty()) {
                continue;
            }
            let arguments =
                match server.parse(if arguments.trim().is_empty() { "{}" } else { &arguments }) {
                    Ok(arguments) => arguments,
                    Err(_) if stop == Stop::Length => continue,
                    Err(error) => return Err(error),
                };
            let id = if id.is_empty() { format!("call_{index}") } else { id };
            tool_calls.push(ToolCall { id, name, arguments, echo });
        }
        let stop = match stop {
            Stop::Finished if !tool_calls.is_empty() => Stop::ToolCalls,
            Stop::Finished if self.filter.is_thinking() => Stop::Length,
            stop => stop,
        };
        Ok(Reply { text: self.filter.text().to_owned(), tool_calls, stop, usage: self.usage })
    }

    fn push_text(&mut self, piece: &str) {
        let shown = self.filter.push(piece);
        self.show(&shown);
    }

    fn show(&mut self, text: &str) {
        if !text.is_empty() {
            self.shown_text = true;
            (self.on_text)(text);
        }
    }
}

fn function_tools(tools: &[Tool]) -> Vec<FunctionTool<'_>> {
    tools
        .iter()
        .map(|Tool { name, description, parameters }| FunctionTool {
            function: Function { name, description, parameters },
        })
        .collect()
}

/// The payload of a server-sent event's line. These APIs put each payload on one line.
fn event_data(line: &str) -> Option<&str> {
    line.strip_prefix("data:").map(str::trim_start).filter(|data| !data.is_empty())
}
