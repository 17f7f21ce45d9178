//! A stand-in for Anthropic's API, which says its lines in turn and bills as the real one does.

use std::collections::VecDeque;
use std::convert::Infallible;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

/// On the dear side: English prose takes about four.
const BYTES_IN_A_TOKEN: usize = 3;
const LEAST_CACHED: usize = 1024;

#[derive(Default)]
pub struct Anthropic {
    pub lines: VecDeque<Line>,
    pub requests: Vec<Value>,
    /// At Claude Sonnet's list prices.
    pub dollars: f64,
    cached: Vec<String>,
}

pub enum Line {
    Say(String),
    Call(&'static str, Value),
    /// Begins to say this, and never ends.
    Stall(&'static str),
    /// Says this, and reaches its limit.
    Cut(&'static str),
    Refuse(StatusCode),
}

impl Line {
    pub fn overloaded() -> Self {
        Self::Refuse(StatusCode::from_u16(529).unwrap())
    }
}

impl Anthropic {
    pub(crate) fn answer(&mut self, body: &str) -> Response {
        self.requests.push(serde_json::from_str(body).unwrap());
        let line = self.lines.pop_front().unwrap_or(Line::Refuse(StatusCode::BAD_REQUEST));
        let text = |text: &str| {
            (
                json!({ "type": "text", "text": "" }),
                json!({ "type": "text_delta", "text": text }),
                "end_turn",
            )
        };
        let (block, delta, stop) = match &line {
            Line::Refuse(status) => {
                return (
                    *status,
                    [("retry-after", "0")],
                    r#"{"error": {"type": "api_error", "message": "Not now"}}"#,
                )
                    .into_response();
            }
            Line::Say(said) => text(said),
            Line::Stall(said) => text(said),
            Line::Cut(said) => (text(said).0, text(said).1, "max_tokens"),
            Line::Call(name, input) => {
                let block = json!({ "type": "tool_use", "id": format!("call{}", self.requests.len()), "name": name });
                (
                    block,
                    json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
                    "tool_use",
                )
            }
        };
        let output = delta.to_string().len() / BYTES_IN_A_TOKEN + 30;
        let events = [
            json!({ "type": "message_start", "message": { "usage": self.bill(output) } }),
            json!({ "type": "content_block_start", "index": 0, "content_block": block }),
            json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
            json!({ "type": "message_delta", "delta": { "stop_reason": stop }, "usage": { "output_tokens": output } }),
            json!({ "type": "message_stop" }),
        ];
        let events =
            stream::iter(events.map(|event| Ok::<_, Infallible>(format!("data: {event}\n\n"))));
        match line {
            Line::Stall(_) => {
                Body::from_stream(events.take(3).chain(stream::pending())).into_response()
            }
            _ => Body::from_stream(events).into_response(),
        }
    }

    /// A marked block caches all up to itself. A later request reads the longest such start that it has.
    fn bill(&mut self, output: usize) -> Value {
        let request = self.requests.last().unwrap();
        let list = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        let turns = list(&request["messages"]).into_iter().flat_map(|turn| list(&turn["content"]));
        let (mut prompt, mut marked) = (String::new(), Vec::new());
        for mut block in
            list(&request["tools"]).into_iter().chain(list(&request["system"])).chain(turns)
        {
            let mark =
                block.as_object_mut().and_then(|fields| fields.shift_remove("cache_control"));
            prompt += &block.to_string();
            marked.extend(
                mark.filter(|_| prompt.len() / BYTES_IN_A_TOKEN >= LEAST_CACHED)
                    .map(|_| prompt.clone()),
            );
        }
        let longest = |starts: &[String]| {
            starts
                .iter()
                .filter(|start| prompt.starts_with(*start))
                .map(|start| start.len() / BYTES_IN_A_TOKEN)
                .max()
                .unwrap_or(0)
        };
        let read = longest(&self.cached);
        let written = longest(&marked).saturating_sub(read);
        let input = prompt.len() / BYTES_IN_A_TOKEN - read - written;
        self.cached.extend(marked);
        self.dollars +=
            (input as f64 * 3.0 + written as f64 * 3.75 + read as f64 * 0.3 + output as f64 * 15.0)
                / 1e6;
        json!({ "input_tokens": input, "cache_read_input_tokens": read, "cache_creation_input_tokens": written })
    }
}
