use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabreel_browser::REDACTED;
use tabreel_runner::Session;
use tabreel_script::text;

use crate::scripts::{Recorded, Saving, ScriptFile, absent};
use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Effect, Error, Group, Operation};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveActions {
    pub tab: String,
    /// A new name.
    pub script: String,
    /// {name: the value that was entered or chosen}. Default: all.
    pub inputs: Option<Map<String, Value>>,
    /// Write nothing.
    pub preview: Option<bool>,
    /// Step numbers, from 1.
    #[schemars(with = "Option<Vec<f64>>")]
    pub leave_out: Option<Vec<usize>>,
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
        let (tab, info, via) =
            context.within(Deadline::after(None)?, context.take_tab(Some(&self.tab))).await?;
        let mut notes = TabNotes::load(home, &info.id);
        if notes.memory.draft.steps.is_empty() {
            return Err(Error::usage("nothing has been done in this tab", "Use act first."));
        }
        // A second try has to number its steps as the first did.
        if !std::mem::replace(&mut notes.is_shown, true) {
            notes.memory.catch_up(tab.as_ref()).await;
        }
        let entered =
            |value: &Value| text(value.get("default").or(value.get("value")).unwrap_or(value));
        let chosen = self.inputs.iter().flatten();
        let chosen: Vec<_> = chosen.map(|(name, value)| (name.clone(), entered(value))).collect();
        let mut draft = notes.memory.draft.joined(&notes.popup_drafts(home));
        if let Some((name, _)) =
            chosen.iter().find(|(_, value)| tab.redactor().text(value) == REDACTED)
        {
            draft.name_secret(name);
        }
        let chosen = (!chosen.is_empty()).then_some(chosen.as_slice());
        if notes.has_used_earlier_popup(home) {
            let missed =
                "Steps in a tab that was opened before the last save are not in the script.";
            draft.missed.push(missed.to_owned());
        }
        if let Some(numbers) = self.leave_out.filter(|numbers| !numbers.is_empty()) {
            draft = draft.without(&numbers, chosen).map_err(absent)?;
        }
        let session = Some((Session::of(tab.as_ref()).await, via));
        let saving = Saving { file: &file, home, chosen, session };
        context.app.free_name(&file).await?;
        let _editing = home.lock()?;
        let recorded = if self.preview == Some(true) {
            saving.preview(&draft)?
        } else {
            // Only what this tab has just written, and nobody has edited, is replaced.
            if notes
                .saved
                .get(&file.path)
                .is_none_or(|text| file.text().ok().as_ref() != Some(text))
            {
                file.must_be_new()?;
            }
            let recorded = saving.write(&draft)?;
            notes.saved.insert(file.path.clone(), file.text()?);
            recorded
        };
        notes.save(home, &info.id).map(|()| recorded)
    }
}
