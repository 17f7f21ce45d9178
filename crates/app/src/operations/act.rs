use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::TabId;
use tabreel_runner::Secrets;
use tabreel_runner::agent::{Changes, Step, act};
use tabreel_script::Action;

use super::for_models::given;
use crate::files::Files;
use crate::scripts::stored_secret;
use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Error, Group, Operation, Progress, Success, Warning};

const MOST_STEPS: usize = 100;
const SECONDS: f64 = 120.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    pub tab: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Acted {
    pub status: Success,
    #[serde(flatten)]
    pub changes: Changes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

impl Operation for Act {
    const NAME: &str = "act";
    const GROUP: Group = Group::Act;
    const DESCRIPTION: &str = "Do steps in a tab, in order, waiting for each element. Returns what changed. A ref whose element or row has changed fails as stale_ref.";
    type Output = Acted;

    async fn run(self, context: &Context) -> Result<Acted, Error> {
        if !(1..=MOST_STEPS).contains(&self.steps.len()) {
            return Err(Error::usage(
                format!("{} steps were given", self.steps.len()),
                format!("Give from 1 to {MOST_STEPS}."),
            ));
        }
        let (home, files) = (&context.app.home, Files::new(context, None));
        let (mut steps, mut secrets) = (Vec::new(), Secrets::default());
        for mut step in self.steps {
            step.r#ref = given(&step.r#ref).map(str::to_owned);
            step.secret = given(&step.secret).map(str::to_owned);
            if step.secret.is_some() && step.value == "" {
                step.value = serde_json::Value::Null;
            }
            let action = step.action()?;
            if let Some(name) = &step.secret {
                secrets.0.insert(name.clone(), stored_secret(home, name)?);
            }
            let names = if let Some(Action::Upload(names)) = action { names } else { Vec::new() };
            steps
                .push((step, names.iter().map(|name| files.read(name)).collect::<Result<_, _>>()?));
        }
        let acting = async {
            let (tab, info, _) = context.take_tab(Some(&self.tab)).await?;
            context.report(Progress::Settling);
            let mut notes = TabNotes::load(home, &info.id);
            notes.begin_steps();
            let acted = act(tab.as_ref(), &mut notes.memory, &steps, &secrets).await;
            notes.save(home, &info.id)?;
            let (changes, scripted) = acted?;
            for id in changes.new_tabs.iter().filter_map(|id| TabId::parse(id)) {
                TabNotes { is_ours: true, is_popup: true, ..TabNotes::default() }
                    .save(home, &id)?;
            }
            let idle = changes.idle_clicks.iter().map(Warning::idle_click);
            let warnings = idle.chain(scripted.map(Warning::scripted_input)).collect();
            Ok(Acted { status: Success::Success, changes, warnings })
        };
        context.within(Deadline::after(Some(SECONDS))?, acting).await
    }
}
