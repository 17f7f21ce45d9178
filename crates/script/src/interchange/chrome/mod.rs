//! The JSON that Chrome DevTools' Recorder exports.

mod targets;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Import, Imported, aimed, is_surface, ranked, with};
use targets::{Target, lasting_part};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Meta", "Shift"];

#[derive(Deserialize)]
pub struct Recording {
    #[serde(default)]
    title: String,
    timeout: Option<f64>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    r#type: String,
    #[serde(default)]
    selectors: Vec<Selector>,
    #[serde(default)]
    frame: Vec<usize>,
    #[serde(default)]
    asserted_events: Vec<Value>,
    url: Option<String>,
    value: Option<String>,
    key: Option<String>,
    button: Option<String>,
    expression: Option<String>,
    target: Option<String>,
    timeout: Option<f64>,
    y: Option<f64>,
    offset_x: Option<f64>,
    offset_y: Option<f64>,
    visible: Option<bool>,
    count: Option<usize>,
    operator: Option<String>,
    properties: Option<Value>,
    attributes: Option<Value>,
}

#[derive(Deserialize, PartialEq)]
#[serde(untagged)]
enum Selector {
    One(String),
    /// From the outside in, through shadow roots.
    Path(Vec<String>),
}

struct Reader<'a> {
    import: Import,
    /// The modifier keys that are down.
    held: Vec<&'a str>,
    /// The addresses by which the tabs were first known.
    tabs: Vec<&'a str>,
    tab: &'a str,
    targets: HashMap<&'a str, Target>,
}

pub fn import(recording: &Recording) -> Imported {
    let mut reader = Reader {
        import: Import::default(),
        held: Vec::new(),
        tabs: vec!["main"],
        tab: "main",
        targets: HashMap::new(),
    };
    let mut steps = Vec::new();
    for (at, step) in recording.steps.iter().enumerate() {
        reader.import.place = format!("step {}", at + 1);
        let next = recording.steps.get(at + 1);
        reader
            .targets
            .entry(step.target())
            .or_insert_with(|| targets::kind_of(&recording.steps, at));
        match reader.convert(step, next) {
            Err(why) => reader.import.leave_out(&step.r#type, why),
            Ok(None) => {}
            Ok(Some(mut converted)) => {
                step.timeout.into_iter().for_each(|ms| converted["timeout"] = (ms as u64).into());
                reader.place(step, converted, &mut steps);
                if step.r#type != "navigate" && !step.asserted_events.is_empty() {
                    steps.push(json!({ "wait": "load" }));
                }
            }
        }
    }
    reader.import.finish(&recording.title, steps, recording.timeout)
}

impl Step {
    fn target(&self) -> &str {
        self.target.as_deref().unwrap_or("main")
    }

    fn led_to(&self) -> Option<&str> {
        self.asserted_events.iter().find_map(|event| event["url"].as_str())
    }
}

impl<'a> Reader<'a> {
    /// Adds a step in its tab or its frame.
    fn place(&mut self, step: &'a Step, converted: Value, steps: &mut Vec<Value>) {
        let address = lasting_part(step.target());
        let in_frame = || {
            let by_place = crate::value::items(&converted["frame"]).iter().cloned();
            let frames: Vec<_> = [json!(address)].into_iter().chain(by_place).collect();
            let is_aimed = converted.get("locators").is_some();
            if is_aimed { with(converted.clone(), "frame", frames) } else { converted.clone() }
        };
        match self.targets.get(step.target()).copied().unwrap_or(Target::Tab) {
            Target::Frame => steps.push(in_frame()),
            Target::Either => {
                let origin: Vec<_> = address.split('/').take(3).collect();
                let framed = json!({ "exists": format!("iframe[src*={}]", json!(origin.last())) });
                let tab = json!({ "switch_tab": origin.last() });
                if steps.last().is_none_or(|last| last["if"] != framed) {
                    let back = json!({ "switch_tab": "previous" });
                    steps.push(json!({ "if": framed, "then": [], "else": [tab, back] }));
                }
                let Some(branches) = steps.last_mut() else { return };
                branches["then"].as_array_mut().into_iter().for_each(|all| all.push(in_frame()));
                let in_tab = branches["else"].as_array_mut().into_iter();
                in_tab.for_each(|all| all.insert(all.len() - 1, converted.clone()));
            }
            target => {
                steps.extend(self.switch_to(if target == Target::Main {
                    "main"
                } else {
                    step.target()
                }));
                steps.push(converted);
            }
        }
    }

    fn click(&self, step: &Step, locators: &[Value], mut click: Value) -> Value {
        if let Some((x, y)) = step.offset_x.zip(step.offset_y).filter(|_| is_surface(locators)) {
            click["at"] = json!([x.round() as i64, y.round() as i64]);
        }
        if self.held.is_empty() { click } else { with(click, "modifiers", self.held.clone()) }
    }

    /// None for a step that another one stands for.
    fn convert(
        &mut self,
        step: &'a Step,
        next: Option<&Step>,
    ) -> Result<Option<Value>, &'static str> {
        let locators = ranked(step.selectors.iter().flat_map(Selector::locators).collect());
        let aim = |verb| match locators.is_empty() {
            true => Err("it has no selector that can be used"),
            false => Ok(aimed(verb, &locators, &step.frame)),
        };
        let is_followed_by =
            |kind| next.is_some_and(|next| next.r#type == kind && next.selectors == step.selectors);
        let key = step.key.as_deref().unwrap_or_default();
        Ok(Some(match step.r#type.as_str() {
            "navigate" => json!({ "navigate": step.url.as_ref().ok_or("it has no address")? }),
            "click" if step.button.as_deref() == Some("secondary") => {
                self.click(step, &locators, aim("right_click")?)
            }
            "click" | "doubleClick" if step.button.as_ref().is_some_and(|it| it != "primary") => {
                return Err("scripts have no such click");
            }
            "click" | "change" if is_followed_by("change") => return Ok(None),
            // The Recorder notes the clicks of a double click too.
            "click" if is_followed_by("doubleClick") => return Ok(None),
            "click" => self.click(step, &locators, aim("click")?),
            "doubleClick" => self.click(step, &locators, with(aim("click")?, "double", true)),
            "hover" => aim("hover")?,
            "change" => {
                let fill = aim("fill")?;
                let given = step.value.as_deref().unwrap_or_default();
                let value = self.import.typed(given, &locators);
                let is_field = |locator: &Value| {
                    let last = locator["xpath"].as_str().or(locator["selector"].as_str());
                    let last = last.and_then(|query| query.rsplit(['/', ' ']).next());
                    matches!(locator["role"].as_str(), Some("textbox" | "searchbox"))
                        || last
                            .is_some_and(|it| it.starts_with("input") || it.starts_with("textarea"))
                };
                // For a list it notes the option's value, and does not say that it is a list.
                let may_be_list = value == given && !locators.iter().any(is_field);
                let fill = with(fill, "value", value);
                if may_be_list { with(fill, "by_value", true) } else { fill }
            }
            "keyDown" if MODIFIERS.contains(&key) => {
                self.held.extend((!self.held.contains(&key)).then_some(key));
                return Ok(None);
            }
            "keyDown" if key.is_empty() => return Err("it has no key"),
            // It only changes the letters, which `change` has.
            "keyDown" if matches!(key, "CapsLock" | "Dead" | "AltGraph" | "Process") => {
                return Ok(None);
            }
            "keyDown" => {
                let key = if key == " " { "Space" } else { key };
                json!({ "press": ([self.held.as_slice(), &[key]].concat().join("+")) })
            }
            "keyUp" => {
                self.held.retain(|held| *held != key);
                return Ok(None);
            }
            "scroll" if !locators.is_empty() => aim("scroll")?,
            "scroll" => {
                json!({ "scroll": if step.y.unwrap_or(0.0) > 0.0 { "down" } else { "top" } })
            }
            "waitForElement" => self.wait(step, &locators, aim("wait")?)?,
            "waitForExpression" if !step.frame.is_empty() => {
                return Err("a condition cannot look into a frame");
            }
            "waitForExpression" => {
                json!({ "wait": { "js_eval": step.expression.as_ref().ok_or("it has no expression")? } })
            }
            "setViewport" => return Err("a run keeps its own window size"),
            "close" => return Err("a run closes its tabs when it ends"),
            _ => return Err("scripts have no such step"),
        }))
    }

    fn wait(
        &mut self,
        step: &Step,
        locators: &[Value],
        for_it: Value,
    ) -> Result<Value, &'static str> {
        if step.properties.is_some() || step.attributes.is_some() {
            self.import.leave_out(
                "the properties and attributes to wait for",
                "only the element is awaited",
            );
        }
        let (count, operator) = (step.count.unwrap_or(1), step.operator.as_deref().unwrap_or(">="));
        let css = locators.iter().find_map(|locator| locator.get("selector"));
        let any =
            |key: &str| locators.iter().map(|locator| json!({ key: locator })).collect::<Vec<_>>();
        let condition = match (count, operator, step.visible.unwrap_or(true), css) {
            (1, ">=", true, _) => return Ok(for_it),
            _ if !step.frame.is_empty() => return Err("a condition cannot look into a frame"),
            (1, ">=", false, _) | (0, "==" | "<=", true, _) => json!({ "all": any("not_visible") }),
            (_, "==" | "<=" | ">=", visible, Some(css)) => {
                let not = if visible { "" } else { "!" };
                json!({ "js_eval": format!("{not}(document.querySelectorAll({css}).length {operator} {count})") })
            }
            _ => return Err("elements can only be counted by CSS"),
        };
        Ok(json!({ "wait": condition }))
    }

    fn switch_to(&mut self, tab: &'a str) -> Option<Value> {
        if std::mem::replace(&mut self.tab, tab) == tab {
            return None;
        }
        let known = self.tabs.iter().position(|known| *known == tab);
        self.tabs.extend(known.is_none().then_some(tab));
        Some(json!({ "switch_tab": known.map_or("new".to_owned(), |at| (at + 1).to_string()) }))
    }
}

impl Selector {
    /// Locators see into shadow roots, so the last part of a path is enough.
    fn locators(&self) -> Vec<Value> {
        let last = match self {
            Self::One(selector) => Some(selector),
            Self::Path(parts) => parts.iter().rfind(|part| !part.starts_with("aria/[role=")),
        };
        let Some(selector) = last.filter(|selector| !selector.trim().is_empty()) else {
            return Vec::new();
        };
        match selector.split_once('/') {
            Some((_, "")) => Vec::new(),
            Some(("aria", name)) => match name.rsplit_once("[role=") {
                Some(("", _)) => Vec::new(),
                Some((name, role)) => {
                    let role = role.trim_matches(['"', '\'', ']']);
                    vec![
                        json!({ "role": if role == "image" { "img" } else { role }, "named": name }),
                    ]
                }
                None => ["aria_label", "label", "text"].map(|key| json!({ key: name })).into(),
            },
            Some(("text", text)) => vec![json!({ "text": text })],
            Some(("xpath", path)) => vec![json!({ "xpath": path })],
            Some(("pierce", css)) => vec![json!({ "selector": css })],
            _ => vec![json!({ "selector": selector })],
        }
    }
}
