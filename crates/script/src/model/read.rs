//! From data that fits the grammar to a [`Script`].

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};
use tabreel_locate::Kind;

use super::*;
use crate::grammar::form_of;
use crate::value::{given, items, number, switch, text, texts};

const DEFAULTS: Escalation = Escalation {
    timeout: Duration::from_secs(10),
    enable_vision: false,
    vision_confidence: 0.8,
    max_attempts: 1,
};
const PAUSE: Duration = Duration::from_secs(300);
const LONGEST: f64 = 24.0 * 3600.0;

struct Reader {
    defaults: Escalation,
    /// How many targets have had each key.
    seen: HashMap<String, usize>,
}

impl Script {
    pub(crate) fn read(data: &Value) -> Self {
        let (settings, session) = (&data["settings"], &data["session"]);
        let defaults = escalation(&settings["escalation"], DEFAULTS);
        let inputs = data["inputs"].as_object().into_iter().flatten();
        Self {
            name: text(&data["name"]),
            description: text(&data["description"]),
            start_url: text(&data["start_url"]),
            inputs: inputs.map(|(name, fields)| input(name, fields)).collect(),
            profile: given(&session["profile"]),
            persist_cookies: switch(&session["persist_cookies"]).unwrap_or(true),
            time_limit: number(&session["timeout_minutes"]).map(|minutes| seconds(minutes * 60.0)),
            max_jumps: number(&settings["max_jumps"]).map_or(100, |count| count as usize),
            steps: Reader { defaults, seen: HashMap::new() }
                .steps(&data["steps"], &Path::default()),
        }
    }
}

impl Reader {
    fn steps(&mut self, list: &Value, at: &Path) -> Vec<Step> {
        let jump = list.as_str().and_then(|text| text.strip_prefix("goto "));
        let jump = jump.map(|name| json!({ "goto": name.trim() }));
        let items = list.as_array().into_iter().flatten().chain(&jump);
        (0..).zip(items).filter_map(|(index, step)| self.step(step, at.join(index))).collect()
    }

    fn step(&mut self, step: &Value, path: Path) -> Option<Step> {
        let verb = form_of(step.as_object()?)?.action.name;
        let own = &step[verb];
        let defaults = match verb {
            "pause" => Escalation { timeout: PAUSE, ..self.defaults },
            _ => self.defaults,
        };
        let escalation = [&step["escalation"], step, own]
            .into_iter()
            .fold(defaults, |so_far, overrides| escalation(overrides, so_far));
        let said = match (own, given(&step["description"])) {
            (Value::Object(_) | Value::Array(_), Some(description)) => description,
            _ if matches!(verb, "switch" | "try" | "back" | "forward" | "reload")
                && !own.is_string() =>
            {
                String::new()
            }
            (Value::Object(_) | Value::Array(_), _) => crate::document::emit::inline(own, false),
            _ => text(own),
        };
        let title =
            format!("{verb}: {said}").trim_end_matches([':', ' ']).chars().take(120).collect();
        Some(Step { kind: self.kind(verb, step, &path), path, verb, title, escalation })
    }

    fn kind(&mut self, verb: &str, step: &Value, path: &Path) -> StepKind {
        let (own, said) = (&step[verb], text(&step[verb]));
        let (store_as, file) = (given(&step["store_as"]), given(&step["path"]));
        let is_aimed = ["locators", "locator", "within", "frame"]
            .iter()
            .any(|key| !items(&step[key]).is_empty());
        let mut target = || self.target(verb, step);
        if let Some(action) = Action::read(verb, step) {
            // A `type` step that has a value is named after its element, and any other after its text.
            let is_named = verb == "type" && !step["value"].is_null() && !said.is_empty();
            return StepKind::Act {
                target: (is_aimed || is_named || action.needs_element()).then(target),
                action,
            };
        }
        match verb {
            "download" => StepKind::Download { target: target(), path: file, store_as },
            "switch_tab" => StepKind::SwitchTab(said),
            "wait" => StepKind::Wait(match said.to_lowercase().as_str() {
                _ if own.is_object() => Wait::Until(condition(own)),
                _ if is_aimed => Wait::Element(target()),
                word @ ("load" | "domcontentloaded" | "networkidle") => {
                    Wait::Page { idle: word == "networkidle" }
                }
                _ if number(own).is_some() || crate::template::sole_name(&said).is_some() => {
                    Wait::Time(said)
                }
                _ => Wait::Element(target()),
            }),
            "assert" => StepKind::Assert(condition(own)),
            "pause" => StepKind::Pause {
                message: said,
                until: step["until"].is_object().then(|| condition(&step["until"])),
            },
            "screenshot" => StepKind::Screenshot { name: said, path: file, store_as },
            "extract" => StepKind::Extract {
                target: is_aimed.then(target),
                method: method(step),
                all: switch(&step["all"]) == Some(true),
                store_as,
            },
            "goto" => StepKind::Goto(said),
            _ => self.holder(verb, step, path, is_aimed),
        }
    }

    /// A step that has steps inside it.
    fn holder(&mut self, verb: &str, step: &Value, path: &Path, is_aimed: bool) -> StepKind {
        let own = &step[verb];
        let over = match is_aimed {
            true => Over::Elements(self.target(verb, step)),
            false => Over::Values(own.clone()),
        };
        let mut inner = |keys: &str| {
            let list = step.pointer(&format!("/{}", keys.replace('.', "/")));
            self.steps(list.unwrap_or(&Value::Null), &path.join(keys))
        };
        match verb {
            "sequence" => StepKind::Sequence { name: text(own), steps: inner("steps") },
            "if" => StepKind::Choose {
                cases: vec![(condition(own), inner("then"))],
                otherwise: inner("else"),
            },
            "switch" => {
                let case = |(at, case): (usize, &Value)| {
                    (condition(&case["when"]), inner(&format!("switch.cases.{at}.then")))
                };
                let cases = items(&own["cases"]).iter().enumerate().map(case).collect();
                StepKind::Choose { cases, otherwise: inner("switch.default") }
            }
            "for_each" => StepKind::ForEach {
                over,
                name: given(&step["as"]).unwrap_or("item".into()),
                steps: inner("steps"),
            },
            _ => StepKind::Try {
                steps: [inner("try"), inner("steps")].concat(),
                catch: inner("catch"),
            },
        }
    }

    fn target(&mut self, verb: &str, step: &Value) -> Target {
        let written = items(&step["locators"]).iter().chain(items(&step["locator"]));
        let locators: Vec<_> = written.filter_map(locator).collect();
        let places = |key| -> Vec<_> {
            let place =
                |value| locator(value).map_or_else(|| Place::Text(text(value)), Place::Locator);
            items(&step[key]).iter().map(place).collect()
        };
        let description = text(&step[verb]);
        // Lock files hold these keys, so what goes into one must not change.
        let named: Vec<_> =
            locators.iter().map(|one| json!([one.kind.key(), one.value, one.named])).collect();
        let meant = if locators.is_empty() { json!(description) } else { json!(named) };
        let hash = fnv(&json!([verb, meant, step["within"], step["frame"]]).to_string());
        let count = self.seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        let key = format!("{hash}-{count}");
        Target { description, locators, within: places("within"), frame: places("frame"), key }
    }
}

fn input(name: &str, fields: &Value) -> Input {
    let default = Some(fields["default"].clone()).filter(|value| !value.is_null());
    Input {
        name: name.to_owned(),
        kind: serde_json::from_value(fields["type"].clone()).unwrap_or_default(),
        description: text(&fields["description"]),
        required: switch(&fields["required"]).unwrap_or(default.is_none()),
        default,
        options: texts(&fields["options"]),
    }
}

fn escalation(fields: &Value, base: Escalation) -> Escalation {
    Escalation {
        timeout: number(&fields["timeout"]).map_or(base.timeout, |ms| seconds(ms / 1000.0)),
        enable_vision: switch(&fields["enable_vision"]).unwrap_or(base.enable_vision),
        vision_confidence: number(&fields["vision_confidence"]).unwrap_or(base.vision_confidence),
        max_attempts: number(&fields["max_attempts"])
            .map_or(base.max_attempts, |count| count as usize),
    }
}

fn method(step: &Value) -> Method {
    let model = |vision| Method::Model {
        prompt: given(&step["prompt"]).unwrap_or_else(|| text(&step["extract"])),
        schema: Some(step["schema"].clone()).filter(Value::is_object),
        vision,
    };
    match (step["method"].as_str(), given(&step["attribute"])) {
        (Some("attribute"), name) | (None, name @ Some(_)) => {
            Method::Attribute(name.unwrap_or_default())
        }
        (Some("table"), _) => Method::Table,
        (Some("records"), _) => {
            let columns = &step["columns"];
            let renamed = columns
                .as_object()
                .into_iter()
                .flatten()
                .map(|(old, new)| (old.clone(), text(new)));
            let kept =
                columns.as_array().into_iter().flatten().map(|name| (text(name), text(name)));
            Method::Records(Records {
                list: given(&step["list"]),
                pages: number(&step["pages"]).map(|count| (count as usize).max(1)),
                columns: renamed.chain(kept).collect(),
                path: given(&step["path"]),
            })
        }
        (Some("markdown"), _) => Method::Markdown,
        (Some("model"), _) => model(false),
        (Some("vision"), _) => model(true),
        (None, _) if !step["prompt"].is_null() => model(true),
        _ => Method::Text,
    }
}

/// Several keys in one condition all have to hold.
fn condition(fields: &Value) -> Condition {
    let thing = |value| locator(value).unwrap_or_else(|| Locator::new(Kind::Selector, text(value)));
    let not = |condition| Condition::Not(Box::new(condition));
    let parts = fields.as_object().into_iter().flatten().filter_map(|(key, value)| {
        Some(match key.as_str() {
            "visible" => Condition::Visible(thing(value)),
            "not_visible" => not(Condition::Visible(thing(value))),
            "exists" => Condition::Exists(thing(value)),
            "not_exists" => not(Condition::Exists(thing(value))),
            "url_contains" => Condition::UrlContains(text(value)),
            "url_matches" => Condition::UrlMatches(text(value)),
            "text_contains" => Condition::TextContains {
                within: value.get("selector").map(thing),
                text: text(value.get("text").unwrap_or(value)),
            },
            "js_eval" => Condition::JavaScript(text(value)),
            "any" => Condition::Any(items(value).iter().map(condition).collect()),
            "all" => Condition::All(items(value).iter().map(condition).collect()),
            "not" => not(condition(value)),
            _ => return None,
        })
    });
    match <[_; 1]>::try_from(parts.collect::<Vec<_>>()) {
        Ok([only]) => only,
        Err(parts) => Condition::All(parts),
    }
}

pub fn locator(fields: &Value) -> Option<Locator> {
    let (kind, value) =
        Kind::ALL.into_iter().find_map(|kind| Some((kind, fields.get(kind.key())?)))?;
    Some(Locator { kind, value: text(value), named: given(&fields["named"]) })
}

fn seconds(count: f64) -> Duration {
    Duration::from_secs_f64(count.clamp(0.0, LONGEST))
}

/// FNV-1a, since the standard library's hashes may change between releases.
fn fnv(text: &str) -> String {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:012x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, mix) >> 16)
}
