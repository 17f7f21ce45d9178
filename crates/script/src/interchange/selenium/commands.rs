//! Selenium IDE's plain commands, as steps.

use serde_json::{Value, json};

use super::{Command, Reader};
use crate::interchange::{aimed, ranked, with};

pub type Converted = Result<Vec<Value>, &'static str>;

const NO_SUCH_STEP: &str = "scripts have no such step";

impl Reader<'_> {
    pub(super) fn convert(&mut self, command: &Command, next: Option<&Command>) -> Converted {
        let Command { command: verb, target, value, .. } = command;
        if let Some(handle) = &command.window_handle_name {
            self.tabs += 1;
            self.windows.insert(handle.clone(), self.tabs);
        }
        let is_only_focus = next.is_some_and(|next| {
            next.target == *target && matches!(next.command.as_str(), "type" | "select")
        });
        let is_check = ["assert", "verify"].iter().any(|start| verb.starts_with(start));
        if is_check && self.has_secret(command) {
            return Err("it would keep a secret in the script");
        }
        if is_only_focus && matches!(verb.as_str(), "click" | "clickAt") {
            return Ok(Vec::new());
        } else if let Some(steps) = self.point(command) {
            return steps;
        }
        let code = target.trim().trim_end_matches(';').trim_start_matches("window.");
        let verb = match (verb.trim_end_matches("AndWait"), code) {
            ("executeScript" | "runScript", "history.back()" | "history.go(-1)") => "goBack",
            ("executeScript" | "runScript", "history.forward()" | "history.go(1)") => "goForward",
            ("executeScript" | "runScript", "location.reload()") => "refresh",
            (verb, _) => verb,
        };
        Ok(vec![match verb {
            "goBack" => json!({ "back": true }),
            "goForward" => json!({ "forward": true }),
            "refresh" => json!({ "reload": true }),
            "removeAllSelections" => with(self.aim("select", command)?, "value", json!([])),
            "removeSelection" => return Err("give `select` a list of all that are to stay chosen"),
            "open" => {
                self.filled.clear();
                json!({ "navigate": self.address(target) })
            }
            "check" | "uncheck" => self.aim(verb, command)?,
            "type" | "editContent" => self.fill("fill", command, value)?,
            "sendKeys" => return self.keys(command),
            "select" | "addSelection" => {
                let option = match value.split_once('=') {
                    Some(("value", option)) => {
                        let step = with(self.aim("fill", command)?, "value", self.text(option));
                        return Ok(vec![with(step, "by_value", true)]);
                    }
                    Some(("label", option)) => option,
                    Some(("index" | "id", _)) => {
                        return Err("an option is chosen by its text or its value");
                    }
                    _ => value,
                };
                with(self.aim("select", command)?, "value", self.text(option))
            }
            "pause" => {
                let time =
                    [target, value].into_iter().find_map(|text| text.trim().parse::<u64>().ok());
                json!({ "wait": time.ok_or("its time is not a number")? })
            }
            "store" => return self.know(value, target.as_str().into()),
            "storeJson" => {
                return self
                    .know(value, serde_json::from_str(target).map_err(|_| "it is not JSON")?);
            }
            "executeScript" | "runScript" | "executeAsyncScript" => {
                self.constants.remove(value);
                let returned = target.trim().trim_end_matches(';').strip_prefix("return ");
                let constant = returned
                    .and_then(|code| serde_json::from_str(code).ok())
                    .filter(|_| !value.is_empty());
                return self
                    .know(value, constant.ok_or("scripts run JavaScript only as a condition")?);
            }
            "storeText" | "storeValue" | "storeAttribute" => self.extract(command)?,
            "storeWindowHandle" => {
                self.windows.insert(target.clone(), self.tab);
                return Ok(Vec::new());
            }
            "selectWindow" => {
                let handle = target.trim_start_matches("handle=${").trim_end_matches('}');
                self.tab = *self.windows.get(handle).ok_or("no command has named that window")?;
                self.frame.clear();
                json!({ "switch_tab": self.tab.to_string() })
            }
            "selectFrame" => {
                match target.split_once('=') {
                    Some(("relative", "top")) => self.frame.clear(),
                    Some(("relative", _)) => drop(self.frame.pop()),
                    Some(("index", at)) => {
                        self.frame.push(at.parse().map_err(|_| "its index is not a number")?)
                    }
                    _ => self.frame.push(usize::MAX),
                }
                return Ok(Vec::new());
            }
            "assertAlert"
            | "acceptAlert"
            | "acceptConfirmation"
            | "webdriverChooseOkOnVisibleConfirmation" => {
                if verb == "assertAlert" {
                    self.import.leave_out("the alert's text", "a dialog is answered, but not read");
                }
                json!({ "dialog": "accept" })
            }
            "dismissConfirmation"
            | "dismissPrompt"
            | "webdriverChooseCancelOnVisibleConfirmation"
            | "webdriverChooseCancelOnVisiblePrompt" => {
                json!({ "dialog": "dismiss" })
            }
            "answerPrompt" | "webdriverAnswerOnVisiblePrompt" => {
                json!({ "dialog": "accept", "value": self.text(target) })
            }
            "setWindowSize" => return Err("a run keeps its own window size"),
            "close" => return Err("a run closes its tabs when it ends"),
            _ => self.check(command)?,
        }])
    }

    /// Whether a check names a text that became a secret input, or a variable that holds one.
    fn has_secret(&self, Command { command: verb, target, value, .. }: &Command) -> bool {
        let dropped = &self.import.dropped;
        let is_named = |name: &str| {
            value.contains(&format!("${{{name}}}"))
                || matches!(verb.as_str(), "assert" | "verify") && target == name
        };
        let mut constants = self.constants.iter();
        dropped.contains(value)
            || constants
                .any(|(name, known)| is_named(name) && dropped.contains(&crate::text(known)))
    }

    /// The `assert`, `verify` and `waitFor` commands.
    fn check(&mut self, command: &Command) -> Result<Value, &'static str> {
        let Command { command: verb, target, value, .. } = command;
        let what = ["assert", "verify", "waitFor"]
            .into_iter()
            .find_map(|word| verb.strip_prefix(word))
            .ok_or(NO_SUCH_STEP)?;
        let positive = what.replace("Not", "");
        let quoted = |text: String| Value::from(text).to_string();
        let condition = match positive.as_str() {
            "" => {
                let actual = self.filled(&format!("${{{target}}}"), Value::to_string);
                json!({ "js_eval": format!("String({actual}) === {}", quoted(self.text(value))) })
            }
            _ if !self.frame.is_empty() => match what {
                "ElementPresent" | "ElementVisible" => return self.aim("wait", command),
                _ => return Err("a condition cannot look into a frame"),
            },
            "Title" => {
                json!({ "js_eval": format!("document.title === {}", quoted(self.text(target))) })
            }
            "ElementPresent" => json!({ "exists": self.locator(target)? }),
            "ElementVisible" => json!({ "visible": self.locator(target)? }),
            "Text" => {
                let text = tabreel_locate::tidy(&self.text(value), usize::MAX / 8);
                match self.locator(target)?.get("xpath").and_then(Value::as_str) {
                    Some(path) if !text.contains('"') => {
                        let holder = format!("({path})[contains(normalize-space(.), \"{text}\")]");
                        json!({ "visible": { "xpath": holder } })
                    }
                    _ => {
                        json!({ "text_contains": { "selector": self.css(target)?, "text": text } })
                    }
                }
            }
            "Checked" => json!({ "exists": format!(":is({}):checked", self.css(target)?) }),
            "Editable" | "ElementEditable" => {
                json!({ "exists": format!(":is({}):enabled:not([readonly])", self.css(target)?) })
            }
            "Value" | "SelectedValue" | "SelectedLabel" => {
                let part =
                    if positive == "SelectedLabel" { "selectedOptions[0]?.label" } else { "value" };
                let (css, wanted) = (quoted(self.css(target)?), quoted(self.text(value)));
                json!({ "js_eval": format!("document.querySelector({css})?.{part} === {wanted}") })
            }
            _ => return Err(NO_SUCH_STEP),
        };
        let condition = if positive == what { condition } else { json!({ "not": condition }) };
        Ok(match value.parse::<u64>() {
            Ok(timeout) if verb.starts_with("waitForElement") => {
                json!({ "wait": condition, "timeout": timeout })
            }
            _ => json!({ "assert": condition }),
        })
    }

    fn know(&mut self, name: &str, value: Value) -> Converted {
        if self.blocks > 0 {
            self.constants.remove(name);
            return Err(
                "a variable cannot be set in a branch or a loop, so it is an input where it is used",
            );
        }
        self.constants.insert(name.to_owned(), value);
        Ok(Vec::new())
    }

    fn extract(&mut self, command: &Command) -> Result<Value, &'static str> {
        let (target, attribute) = match command.command.as_str() {
            "storeAttribute" => command.target.rsplit_once('@').ok_or("it names no attribute")?,
            "storeValue" => (command.target.as_str(), "value"),
            _ => (command.target.as_str(), ""),
        };
        let own = Command {
            target: target.to_owned(),
            targets: command.targets.clone(),
            ..Command::default()
        };
        let mut step = self.aim("extract", &own)?;
        if !attribute.is_empty() {
            step = with(with(step, "method", "attribute"), "attribute", attribute);
        }
        self.constants.remove(&command.value);
        self.stored.insert(command.value.clone());
        Ok(with(step, "store_as", command.value.as_str()))
    }

    fn fill(&mut self, verb: &str, command: &Command, text: &str) -> Result<Value, &'static str> {
        let (mut step, locators) = (self.aim(verb, command)?, self.locators(command));
        if !self.filled.insert(command.target.clone())
            && command.command == "sendKeys"
            && verb == "fill"
        {
            step["append"] = true.into();
        }
        let is_variable = text.split("${").skip(1).any(|part| {
            part.split('}').next().is_some_and(|name| !self.constants.contains_key(name))
        });
        let text = self.text(text);
        Ok(with(
            step,
            "value",
            if is_variable { text } else { self.import.typed(&text, &locators) },
        ))
    }

    /// Text, and keys such as `${KEY_ENTER}`. One such as `${KEY_CTRL}` is held for all that follows.
    fn keys(&mut self, command: &Command) -> Converted {
        let mut parts = command.value.split("${KEY_");
        let text = parts.next().filter(|text| !text.is_empty());
        let mut steps: Vec<_> =
            text.map(|text| self.fill("fill", command, text)).transpose()?.into_iter().collect();
        let mut held = String::new();
        for part in parts {
            let (name, text) = part.split_once('}').ok_or("a key's name is not closed")?;
            let mut keys = Vec::new();
            match key(name).ok_or("it has a key that is not known")? {
                key @ ("Alt" | "Control" | "Meta" | "Shift") => held += &format!("{key}+"),
                key => keys.push(format!("{held}{key}")),
            }
            keys.extend(
                text.chars().filter(|_| !held.is_empty()).map(|key| format!("{held}{key}")),
            );
            // After a key such as Tab the focus may be elsewhere, so only the first step names the element.
            let is_first = steps.iter().all(|step| step.get("press").is_none());
            if !keys.is_empty() {
                let step = if is_first { self.aim("press", command)? } else { json!({}) };
                steps.push(with(step, "press", keys));
            }
            if held.is_empty() && !text.is_empty() {
                let mut step = self.fill("type", command, text)?;
                steps.push(json!({ "type": "", "value": step["value"].take() }));
            }
        }
        Ok(steps)
    }

    pub(super) fn aim(&mut self, verb: &str, command: &Command) -> Result<Value, &'static str> {
        self.locator(&command.target)?;
        // A frame that was chosen by a locator has no known place.
        let frame = if self.frame.contains(&usize::MAX) { vec![0, 0] } else { self.frame.clone() };
        Ok(aimed(verb, &self.locators(command), &frame))
    }

    /// The recorded alternatives are for another element once someone has rewritten the target.
    pub(super) fn locators(&mut self, Command { target, targets, .. }: &Command) -> Vec<Value> {
        let others: Vec<_> = targets.iter().filter_map(|pair| pair.first()).collect();
        let all =
            [target].into_iter().chain(others.iter().copied().filter(|_| others.contains(&target)));
        ranked(all.filter_map(|written| self.locator(written).ok()).collect())
    }

    pub(super) fn locator(&mut self, written: &str) -> Result<Value, &'static str> {
        let written = self.text(written);
        Ok(match written.split_once('=') {
            _ if written.starts_with(['/', '(']) => json!({ "xpath": written }),
            Some((key @ ("id" | "name" | "xpath"), value)) if !value.is_empty() => {
                json!({ key: value })
            }
            Some(("css", css)) => json!({ "selector": css }),
            Some(("link" | "linkText", text)) => json!({ "role": "link", "named": text }),
            Some(("partialLinkText", text)) if !text.contains('"') => {
                json!({ "xpath": format!("//a[contains(., \"{text}\")]") })
            }
            _ => return Err("its locator is of a kind that is not known"),
        })
    }

    fn css(&mut self, written: &str) -> Result<String, &'static str> {
        match self.text(written).split_once('=') {
            Some(("css", css)) => Ok(css.to_owned()),
            Some((key @ ("id" | "name"), value)) => Ok(format!("[{key}={}]", Value::from(value))),
            _ => Err("this check needs an id, a name or CSS"),
        }
    }

    /// As Selenium IDE resolves it, against the project's address.
    fn address(&mut self, target: &str) -> String {
        let target = self.text(target);
        let joined = url::Url::parse(&self.project.url).and_then(|base| base.join(&target));
        match joined {
            Ok(url) if !target.starts_with("{{") => {
                url.as_str().replace("%7B%7B", "{{").replace("%7D%7D", "}}")
            }
            _ => target,
        }
    }
}

fn key(name: &str) -> Option<&'static str> {
    Some(match name {
        "ENTER" => "Enter",
        "TAB" => "Tab",
        "ESC" | "ESCAPE" => "Escape",
        "BKSP" | "BACKSPACE" => "Backspace",
        "DEL" | "DELETE" => "Delete",
        "SPACE" => "Space",
        "UP" => "ArrowUp",
        "DOWN" => "ArrowDown",
        "LEFT" => "ArrowLeft",
        "RIGHT" => "ArrowRight",
        "PGUP" | "PAGE_UP" => "PageUp",
        "PGDN" | "PAGE_DOWN" => "PageDown",
        "HOME" => "Home",
        "END" => "End",
        "ALT" => "Alt",
        "CTRL" | "CONTROL" => "Control",
        "META" | "COMMAND" => "Meta",
        "SHIFT" => "Shift",
        _ => return None,
    })
}
