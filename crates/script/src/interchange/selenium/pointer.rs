//! Selenium IDE's clicks and drags.

use serde_json::{Value, json};

use super::commands::Converted;
use super::{Command, Reader};
use crate::interchange::{is_surface, with};

/// What is held down.
#[derive(Default)]
pub struct Held {
    keys: Vec<&'static str>,
    /// The `drag` step that a `mouseDown` has begun, and that command's target.
    button: Option<(Value, String)>,
}

impl Reader<'_> {
    /// None for any other command.
    pub(super) fn point(&mut self, command: &Command) -> Option<Converted> {
        let verb = command.command.as_str();
        let keys = [("shift", "Shift"), ("control", "Control"), ("alt", "Alt"), ("meta", "Meta")];
        if let Some((key, way)) =
            keys.iter().find_map(|(word, key)| Some((*key, verb.strip_prefix(word)?)))
        {
            self.held.keys.retain(|held| *held != key);
            self.held.keys.extend((way == "KeyDown").then_some(key));
            return matches!(way, "KeyDown" | "KeyUp").then(|| Ok(Vec::new()));
        }
        Some(match verb.trim_end_matches("At") {
            "click" => self.click("click", command).map(|step| vec![step]),
            "doubleClick" => {
                self.click("click", command).map(|step| vec![with(step, "double", true)])
            }
            "contextMenu" => self.click("right_click", command).map(|step| vec![step]),
            "dragAndDropToObject" => self.drag_to(command),
            "dragAndDrop" => self.aim("drag", command).and_then(|step| {
                Ok(vec![with(
                    step,
                    "by",
                    pair(&command.value).ok_or("its distance is not two numbers")?,
                )])
            }),
            "mouseDown" => self.aim("drag", command).map(|step| {
                self.held.button = Some((at(step, "at", command), command.target.clone()));
                Vec::new()
            }),
            "mouseMove" if self.held.button.is_some() => Ok(Vec::new()),
            "mouseMove" | "mouseOver" => self.aim("hover", command).map(|step| vec![step]),
            "mouseUp" => self.release(command),
            _ => return None,
        })
    }

    pub(super) fn end_press(&mut self) {
        if self.held.button.take().is_some() {
            self.import.leave_out("mouseDown", "no `mouseUp` ends it");
        }
    }

    fn click(&mut self, verb: &str, command: &Command) -> Result<Value, &'static str> {
        let step = at(self.aim(verb, command)?, "at", command);
        Ok(if self.held.keys.is_empty() {
            step
        } else {
            with(step, "modifiers", self.held.keys.clone())
        })
    }

    fn drag_to(&mut self, command: &Command) -> Converted {
        let to = self.locator(&command.value)?;
        Ok(vec![with(self.aim("drag", command)?, "to", vec![to])])
    }

    fn release(&mut self, command: &Command) -> Converted {
        let (step, from) = self.held.button.take().ok_or("no `mouseDown` comes before it")?;
        if from != command.target {
            self.locator(&command.target)?;
            return Ok(vec![at(with(step, "to", self.locators(command)), "to_at", command)]);
        }
        let start = serde_json::from_value::<[i64; 2]>(step["at"].clone()).ok();
        let by = start.zip(pair(&command.value)).map(|([x, y], end)| {
            end.iter().zip([x, y]).map(|(end, start)| end.saturating_sub(start)).collect::<Vec<_>>()
        });
        match by.filter(|by| by.iter().any(|length| *length != 0)) {
            Some(by) => Ok(vec![with(step, "by", by)]),
            // The IDE measures from the element, so one that went along with the pointer seems not to have moved.
            None if start.is_some() && !is_surface(&self.locators(command)) => {
                Err("the recording does not say how far the element was dragged")
            }
            None => self.click("click", command).map(|step| vec![step]),
        }
    }
}

fn at(step: Value, key: &str, command: &Command) -> Value {
    pair(&command.value).into_iter().fold(step, |step, point| with(step, key, json!(point)))
}

/// Such as `10,20` or `+70,-300`.
fn pair(text: &str) -> Option<Vec<i64>> {
    let (x, y) = text.split_once(',')?;
    [x, y].iter().map(|part| crate::number(&(*part).into()).map(|it| it.round() as i64)).collect()
}
