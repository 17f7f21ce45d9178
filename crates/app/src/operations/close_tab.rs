use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::Guard;

use crate::browsers::FoundTab;
use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Error, Group, Operation, Progress, Success, Via};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseTab {
    pub tab: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Closed {
    pub status: Success,
}

impl Operation for CloseTab {
    const NAME: &str = "close_tab";
    const GROUP: Group = Group::Act;
    const DESCRIPTION: &str = "Close a tab.";
    const MEETS_PAGES: bool = false;
    type Output = Closed;

    async fn run(self, context: &Context) -> Result<Closed, Error> {
        let closing = async {
            let FoundTab { browser, info, via, policy } = context.find_tab(Some(&self.tab)).await?;
            let home = &context.app.home;
            if via == Via::User && !TabNotes::load(home, &info.id).is_ours {
                policy.may_act(&tabreel_home::parse_address(&info.url)?)?;
            }
            context.report(Progress::Queued);
            browser.take(&info.id, policy).await?.close().await?;
            TabNotes::forget(home, &info.id);
            crate::TabSecrets(home).forget(&info.id);
            Ok(Closed { status: Success::Success })
        };
        context.within(Deadline::after(None)?, closing).await
    }
}
