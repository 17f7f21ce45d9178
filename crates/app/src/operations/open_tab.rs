use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::Tab;
use tabreel_home::parse_address;

use crate::browsers::{Opened, TabLifetime};
use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Effect, Error, Group, Operation, Progress, Success, Via, Warning};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenTab {
    pub url: String,
    /// user: with their logins. own: a private browser.
    pub via: Option<BrowserChoice>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BrowserChoice {
    User,
    Own,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct OpenedTab {
    pub status: Success,
    pub tab: String,
    pub url: String,
    pub title: String,
    pub via: Via,
    pub warnings: Vec<Warning>,
}

impl From<BrowserChoice> for Via {
    fn from(choice: BrowserChoice) -> Self {
        match choice {
            BrowserChoice::User => Self::User,
            BrowserChoice::Own => Self::Own,
        }
    }
}

impl Operation for OpenTab {
    const NAME: &str = "open_tab";
    const GROUP: Group = Group::Act;
    const DESCRIPTION: &str = "Open a URL in a background tab, to act in.";
    const EFFECT: Effect = Effect::Adds;
    type Output = OpenedTab;

    async fn run(self, context: &Context) -> Result<OpenedTab, Error> {
        let (url, home) = (&parse_address(&self.url)?, &context.app.home);
        let visit = |tab: Box<dyn Tab>| async move {
            context.report(Progress::Loading);
            let top = tabreel_runner::agent::open(tab.as_ref(), url).await?;
            tab.keep().await.map(|()| (tab.id(), top))
        };
        let opening = context.visit(url, self.via.map(Via::from), TabLifetime::Lasting, visit);
        let Opened { result: (id, top), via, mut warnings } =
            context.within(Deadline::after(None)?, opening).await?;
        warnings.extend(Warning::for_status(top.status));
        let mut notes = TabNotes { is_ours: true, ..TabNotes::default() };
        notes.memory.draft.start_url = tabreel_page::without_password(url.clone()).into();
        notes.save(home, &id)?;
        Ok(OpenedTab {
            status: Success::Success,
            tab: id.to_string(),
            url: top.url,
            title: top.title,
            via,
            warnings,
        })
    }
}
