//! A step's result as an output and a variable, when loops and jumps may reach the step again.

use serde_json::Value;
use tabreel_error::WarningKind;
use tabreel_extract::Warning;
use tabreel_script::{Step, text};

use super::Run;

impl Run<'_> {
    /// In a `for_each` the output has an item for each round. After a jump, a list goes on from the earlier ones.
    pub(super) fn store(&mut self, step: &Step, value: Value) {
        let Some(name) = step.store_as() else { return };
        let is_again =
            self.stored_by.insert(name.to_owned(), step.path.clone()).as_ref() == Some(&step.path);
        match (self.outputs.get_mut(name), &value) {
            (Some(Value::Array(rounds)), _) if self.loops > 0 => rounds.push(value.clone()),
            (Some(Value::Array(earlier)), Value::Array(more)) if is_again => {
                earlier.extend_from_slice(more);
                self.joined.insert(name.to_owned());
            }
            _ => {
                self.joined.remove(name);
                let earlier = self.outputs.insert(name.to_owned(), value.clone());
                if let Some(earlier) = earlier.filter(|earlier| is_again && *earlier != value) {
                    let message = format!(
                        "`{name}` was stored again after a jump, and no longer holds {:?}. To keep every value, give the step `all: true`.",
                        tabreel_page::excerpt(&text(&earlier), 200)
                    );
                    self.warn(Warning {
                        kind: WarningKind::Overwritten,
                        message,
                        incomplete: false,
                    });
                }
            }
        }
        self.job.variables.0.insert(name.to_owned(), value);
    }

    /// A step that has not run before is past the jumps, so to it a list that they joined is whole.
    pub(super) fn leave_jumps(&mut self, step: &Step) {
        if self.begun.insert(step.path.clone()) {
            let whole = self
                .joined
                .iter()
                .filter_map(|name| Some((name.clone(), self.outputs.get(name)?.clone())));
            self.job.variables.0.extend(whole);
            self.joined.clear();
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        const MOST: usize = 100;
        if self.warnings.len() < MOST && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
