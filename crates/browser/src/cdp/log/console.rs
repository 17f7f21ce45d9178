//! Console messages and exceptions, from the events of the `Runtime` and `Log` domains.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use super::{cut, is_favicon, origin_of, push};
use crate::inspector::{ConsoleMessage, Level};

const MOST_CONTEXTS: usize = 500;
/// The browser cuts the middle out of a longer text inside an object.
const ABBREVIATED: usize = 100;

#[derive(Default)]
pub struct Console {
    pub messages: VecDeque<ConsoleMessage>,
    pub dropped: u64,
    contexts: VecDeque<Context>,
}

/// One world of one document.
struct Context {
    session: String,
    created: Created,
    latest: f64,
    /// A page repeats its console to each new session. Up to this time we have heard it.
    known_until: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Created {
    id: i64,
    unique_id: String,
    origin: String,
    aux_data: World,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct World {
    is_default: bool,
}

/// The fields of a call, an exception's details and the browser's own entry.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Said {
    #[serde(alias = "level")]
    r#type: String,
    text: String,
    args: Vec<Object>,
    exception: Option<Object>,
    url: String,
    line_number: Option<u64>,
    stack_trace: Stack,
    execution_context_id: i64,
    timestamp: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    context: Created,
    exception_details: Said,
    entry: Said,
    timestamp: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stack {
    call_frames: Vec<Call>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    url: String,
    line_number: i64,
}

/// A value in the page, or a property of one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    name: String,
    r#type: String,
    subtype: String,
    value: Option<Value>,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Preview {
    overflow: bool,
    properties: Vec<Object>,
}

impl Console {
    pub fn note(&mut self, session: &str, name: &str, params: &str) -> Option<()> {
        let event = || serde_json::from_str::<Event>(params).ok();
        match name {
            "executionContextCreated" => self.meet(session, event()?.context),
            "consoleAPICalled" => {
                let said: Said = serde_json::from_str(params).ok()?;
                if !matches!(&*said.r#type, "clear" | "endGroup") {
                    self.add(session, formatted(&said.args), said);
                }
            }
            "exceptionThrown" => {
                let Event { exception_details: said, timestamp, .. } = event()?;
                let thrown = said.exception.as_ref().map(Object::text).unwrap_or_default();
                // One that is repeated has its message in its text already.
                let first_line = thrown.lines().next().unwrap_or_default();
                let text = format!("{} {thrown}", said.text.trim_end_matches(first_line).trim());
                self.add(session, text, Said { r#type: "error".into(), timestamp, ..said });
            }
            "entryAdded" => {
                let said = event()?.entry;
                let is_it = |known: &ConsoleMessage| {
                    known.time == said.timestamp && known.text == cut(&said.text)
                };
                if !is_favicon(&said.url) && !self.messages.iter().any(is_it) {
                    self.add(session, said.text.clone(), said);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn meet(&mut self, session: &str, created: Created) {
        let known = self.contexts.iter().position(|it| it.created.unique_id == created.unique_id);
        let latest = known.and_then(|at| self.contexts.remove(at)).map_or(0.0, |it| it.latest);
        if self.contexts.len() == MOST_CONTEXTS {
            self.contexts.pop_front();
        }
        let session = session.to_owned();
        self.contexts.push_back(Context { session, created, latest, known_until: latest });
    }

    fn add(&mut self, session: &str, text: String, said: Said) {
        let is_its =
            |it: &&mut Context| it.created.id == said.execution_context_id && it.session == session;
        let mut page = None;
        if let Some(context) = self.contexts.iter_mut().rfind(is_its) {
            // Another world is an extension's, or ours.
            if !context.created.aux_data.is_default || said.timestamp <= context.known_until {
                return;
            }
            context.latest = said.timestamp;
            page = origin_of(&context.created.origin);
        }
        let (url, line) = match said.stack_trace.call_frames.into_iter().next() {
            Some(call) if said.url.is_empty() => (call.url, call.line_number.try_into().ok()),
            _ => (said.url, said.line_number),
        };
        let level = match &*said.r#type {
            "error" | "assert" => Level::Error,
            "warning" => Level::Warning,
            "info" => Level::Info,
            "debug" | "verbose" => Level::Debug,
            _ => Level::Log,
        };
        let message = ConsoleMessage {
            level,
            text: cut(text.trim()),
            line: line.filter(|_| !url.is_empty()).map(|line| line + 1),
            url: (!url.is_empty()).then(|| cut(&url)),
            page,
            time: said.timestamp,
        };
        push(&mut self.messages, message, |it| it.level == Level::Error, &mut self.dropped);
    }
}

/// As a console shows them, with each `%s` and its like in the first filled from the rest.
fn formatted(arguments: &[Object]) -> String {
    let mut rest = arguments.iter().map(Object::text);
    let (first, mut text) = (rest.next().unwrap_or_default(), String::new());
    let mut letters = first.chars().peekable();
    while let Some(letter) = letters.next() {
        match letters.next_if(|next| letter == '%' && rest.len() > 0 && "sdifoOc".contains(*next)) {
            Some('c') => drop(rest.next()),
            Some(_) => text.extend(rest.next()),
            None => text.push(letter),
        }
    }
    [text].into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

impl Object {
    fn text(&self) -> String {
        match (&self.value, &self.preview, &*self.subtype) {
            (Some(Value::String(text)), ..) => text.clone(),
            (Some(value), ..) => value.to_string(),
            (_, Some(preview), "array") => format!("[{}]", preview.list(Self::property)),
            (_, Some(preview), "") => {
                format!("{{{}}}", preview.list(|it| format!("{}: {}", it.name, it.property())))
            }
            (.., "null") => "null".to_owned(),
            _ => self.description.clone().unwrap_or_else(|| self.r#type.clone()),
        }
    }

    fn property(&self) -> String {
        let text = self.text();
        match &*self.r#type {
            // A secret that has been cut through would not be recognised.
            "string" if text.chars().count() >= ABBREVIATED && text.contains('…') => {
                let start = text.split('…').next().unwrap_or_default();
                format!("'{}…'", start.rsplit_once([' ', '/']).unwrap_or_default().0)
            }
            "string" => format!("'{text}'"),
            _ => text,
        }
    }
}

impl Preview {
    fn list(&self, each: impl Fn(&Object) -> String) -> String {
        let more = self.overflow.then(|| "…".to_owned());
        self.properties.iter().map(each).chain(more).collect::<Vec<_>>().join(", ")
    }
}
