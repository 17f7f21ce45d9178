use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabreel_script::text;

use crate::scripts::{Recorded, ScriptFile};
use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Effect, Error, Group, Operation};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveActions {
    pub tab: String,
    /// A new name.
    pub script: String,
    /// {name: the value that was entered}. Default: every entered value is an input.
    pub inputs: Option<Map<String, Value>>,
}

impl Operation for SaveActions {
    const NAME: &str = "save_actions";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str =
        "Save what act has done in a tab as a script, which run_script replays with no model.";
    const EFFECT: Effect = Effect::Adds;
    type Output = Recorded;

    async fn run(self, context: &Context) -> Result<Recorded, Error> {
        let home = &context.app.home;
        let file = ScriptFile::named(home, &self.script)?;
        let (_held, info, _) =
            context.within(Deadline::after(None)?, context.take_tab(Some(&self.tab))).await?;
        let mut notes = TabNotes::load(home, &info.id);
        if notes.memory.draft.steps.is_empty() {
            return Err(Error::usage(
                "nothing has been done in this tab since it was opened or last saved",
                "Use act first.",
            ));
        }
        let entered =
            |value: &Value| text(value.get("default").or(value.get("value")).unwrap_or(value));
        let chosen: Vec<_> = self
            .inputs
            .iter()
            .flatten()
            .map(|(name, value)| (name.clone(), entered(value)))
            .collect();
        let _editing = home.lock()?;
        file.must_be_new()?;
        let saved = file.write_draft(
            home,
            &std::mem::take(&mut notes.memory.draft),
            (!chosen.is_empty()).then_some(&chosen),
        )?;
        notes.save(home, &info.id).map(|()| saved)
    }
}
