//! Having a row, a name or an address that speaks of an input's value follow that input.

use serde_json::{Value, json};
use tabreel_locate::{has_phrase, plain, replace_phrase};

use super::Inputs;
use crate::Pointer;

/// A button that says one of these is not about the answer that was given to some question before.
const ANSWERS: [&str; 8] = ["yes", "no", "ok", "none", "all", "other", "ja", "nein"];

impl Inputs<'_> {
    /// `choice` is the variable for its whole name, if that is what the step chooses.
    pub(super) fn follow(&mut self, on: &mut Pointer, choice: Option<String>, by_name: bool) {
        let cells = on.fingerprint.iter().flat_map(|recorded| &recorded.element.cells);
        let cells: Vec<_> = cells.map(|(_, text)| plain(text)).collect();
        self.follow_row(on, &cells);
        if let Some(fingerprint) = &mut on.fingerprint {
            let made = self.made.iter();
            let entered = made.filter_map(|(name, value, _)| Some((name.as_str(), value.clone()?)));
            fingerprint.follow(entered, on.within.is_none());
        }
        let name = on.name.clone();
        let is_meant = self.sought.contains(&name.as_str())
            || by_name && !ANSWERS.contains(&plain(&name).as_str());
        if let Some(variable) = choice.or_else(|| is_meant.then(|| self.variable_for(&name))?) {
            return rename(on, &[(name, variable)], &cells);
        }
        let values = self.chosen.unwrap_or_default().iter().map(|(_, value)| value.as_str());
        let is_in_name = |value: &&str| {
            let is_its_row = value.chars().count() > 2 && cells.contains(&plain(value));
            has_phrase(&name, value) && (is_its_row || self.sought.contains(value))
        };
        let parts: Vec<_> = values.filter(is_in_name).collect();
        let parts =
            parts.into_iter().filter_map(|part| Some((part.into(), self.variable_for(part)?)));
        let parts: Vec<_> = parts.collect();
        if !parts.is_empty() {
            rename(on, &parts, &cells);
        }
    }

    fn follow_row(&mut self, on: &mut Pointer, cells: &[String]) {
        let mut values = self.chosen.unwrap_or_default().iter().map(|(_, value)| value.clone());
        let in_key = on.within.as_ref().and_then(|within| {
            let part = values.find(|value| has_phrase(within, value));
            self.variable_for(part.as_ref().unwrap_or(within))
        });
        // Its row is known by one of its cells, and may be asked for by another.
        let is_general = on.within.is_some() || !cells.iter().any(|it| has_phrase(&on.name, it));
        let cell = self.sought.iter().copied().find(|value| cells.contains(&plain(value)));
        let by_cell = || self.variable_for(cell.filter(|_| is_general)?);
        if let Some(variable) = in_key.or_else(by_cell) {
            let is_numbered = |locator: &Value| {
                locator.get("named").is_none() && locator.to_string().contains(char::is_numeric)
            };
            if on.within.is_none() && !on.locators.iter().all(is_numbered) {
                on.locators.retain(|locator| !is_numbered(locator));
            }
            on.within = Some(variable);
        }
    }

    /// An input that was asked for goes into an address as a whole segment or parameter, and typed text wherever it is.
    pub fn in_address(&mut self, address: &str) -> String {
        let parts =
            address.split_inclusive(['/', '?', '=', '&', '#']).enumerate().map(|(at, part)| {
                let word = part.trim_end_matches(['/', '?', '&', '#']);
                let spaced = word.replace('+', " ");
                let value = percent_encoding::percent_decode_str(&spaced).decode_utf8_lossy();
                if at <= 2 || value.is_empty() || part.ends_with('=') {
                    return part.to_owned();
                }
                let general = Some(self.typed.generalised(&value)).filter(|words| *words != value);
                let chosen = self.chosen.and_then(|_| self.variable_for(&value));
                chosen.or(general).map_or(part.to_owned(), |words| part.replacen(word, &words, 1))
            });
        parts.collect()
    }
}

/// `parts` are the values in its name, each with its variable. `cells` are what its row says.
fn rename(on: &mut Pointer, parts: &[(String, String)], cells: &[String]) {
    let general = |words: &str| {
        parts.iter().fold(words.to_owned(), |words, (value, variable)| match words == *value {
            true => variable.clone(),
            false => replace_phrase(&words, value, variable),
        })
    };
    let name = general(&on.name);
    let by_wording = on.locators.iter().filter_map(|locator| {
        let keys = ["named", "text", "label", "aria_label"];
        let (key, words) = match keys.into_iter().find(|key| locator[key] == on.name) {
            Some(key) => (key, name.clone()),
            None => {
                let [old, new] = [&on.name, &name].map(|words| format!("=\"{words}\"]"));
                let path = locator["xpath"].as_str().filter(|path| path.contains(&old))?;
                ("xpath", path.replace(&old, &new))
            }
        };
        let mut locator = locator.clone();
        locator[key] = words.into();
        Some(locator)
    });
    let mut locators: Vec<_> = by_wording.collect();
    if locators.is_empty() {
        locators.push(json!({ "text": name }));
    }
    // These tell it from a namesake, and a run holds what they match to the variable too.
    let is_general = |locator: &&Value| {
        locator["selector"].as_str().is_some_and(|css| {
            let css = css.to_lowercase();
            !css.contains(":nth") && parts.iter().all(|(value, _)| !css.contains(&plain(value)))
        })
    };
    locators.extend(on.locators.iter().filter(is_general).cloned());
    // The name now says which row is meant, and another cell of this row would say otherwise.
    if parts.iter().any(|(value, _)| cells.contains(&plain(value))) {
        on.within.take_if(|within| !within.contains("{{") && cells.contains(&plain(within)));
    }
    for (value, _) in parts.iter().filter(|(value, _)| *value != on.name) {
        on.field = replace_phrase(&on.field, value, "");
    }
    (on.name, on.locators, on.fingerprint) = (name, locators, None);
}
