//! What a script's variables are, and what they decide.

use serde_json::Value;

use super::{InputKind, Script, Step, StepKind};
use crate::template::{Variables, names_in};

impl Script {
    /// Whether variables may have chosen the page that `step` is on. What comes up to a secret is only a login.
    pub fn is_led_by_inputs(&self, data: &Value, step: &Step) -> bool {
        let is_secret = |name: &str| {
            self.inputs.iter().any(|input| input.name == name && input.kind == InputKind::Secret)
        };
        let leads = |earlier: &Step| match earlier.kind {
            StepKind::ForEach { .. } => Some(true),
            _ if !earlier.branches().is_empty() => None,
            _ => {
                let written = data.pointer(&earlier.path.pointer())?.to_string();
                names_in(&written).next().map(|name| !is_secret(name))
            }
        };
        let earlier =
            self.all_steps().into_iter().rev().skip_while(|other| other.path != step.path);
        names_in(&self.start_url).next().is_some() || earlier.skip(1).find_map(leads) == Some(true)
    }
}

impl Variables {
    /// What a script's inputs are when none is given.
    pub fn defaults_of(script: &Script) -> Self {
        let defaults = script
            .inputs
            .iter()
            .filter_map(|input| Some((input.name.clone(), input.default.clone()?)));
        Self(defaults.collect())
    }
}
