use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::Guard;
use tabreel_page::without_password;
use url::Url;

use crate::browsers::FoundTab;
use crate::browsers::not_connected;
use crate::context::Deadline;
use crate::policy::Policy;
use crate::{Context, Effect, Error, Group, Operation, Success, Via};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListTabs {}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Tabs {
    pub status: Success,
    pub tabs: Vec<ListedTab>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ListedTab {
    pub id: String,
    pub title: String,
    pub url: String,
    /// It is the one that is meant when no tab is named.
    pub active: bool,
    pub loading: bool,
    /// The browser has unloaded it to save memory.
    pub discarded: bool,
    pub via: Via,
    /// The browser's own number for it.
    #[serde(skip)]
    pub number: u32,
}

impl Operation for ListTabs {
    const NAME: &str = "list_tabs";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "List the user's open tabs, and those from open_tab.";
    const EFFECT: Effect = Effect::None;
    type Output = Tabs;

    async fn run(self, context: &Context) -> Result<Tabs, Error> {
        let policy = Policy::logged_in(&context.app.home, context.caller);
        // A list that a broken policy had emptied would look like no tabs at all.
        tabreel_home::Sites::load(&context.app.home)?;
        let listing = async {
            let browsers = context.app.user_browsers().await?;
            let mut own = context.app.own_tabs().await?;
            own.retain(|tab| policy.may_list(&tab.url).is_ok());
            if browsers.is_empty() && own.is_empty() && context.app.running_own_browser().is_none()
            {
                return Err(not_connected());
            }
            let mut tabs = Vec::new();
            let mut has_active = false;
            for browser in browsers {
                for mut tab in browser.tabs().await? {
                    tab.active &= !has_active;
                    has_active |= tab.active;
                    if policy.may_list(&tab.url).is_ok() {
                        tabs.push(ListedTab::new(tab, Via::User, &policy));
                    }
                }
            }
            tabs.extend(own.into_iter().map(|tab| ListedTab::new(tab, Via::Own, &policy)));
            Ok(Tabs { status: Success::Success, tabs })
        };
        context.within(Deadline::after(None)?, listing).await
    }
}

impl ListedTab {
    fn new(tab: tabreel_browser::TabInfo, via: Via, policy: &Policy) -> Self {
        let tabreel_browser::TabInfo { id, number, url, title, active, loading, discarded } = tab;
        let url = Url::parse(&url).map_or(url, |url| without_password(url).into());
        let redactor = policy.redactor(&id);
        let (url, title) = (redactor.address(&url), redactor.text(&title));
        Self { id: id.to_string(), title, url, active, loading, discarded, via, number }
    }

    /// The active tab, unless its site is off limits.
    pub async fn active(context: &Context) -> Result<Self, Error> {
        let FoundTab { info: tab, via, policy, .. } =
            context.within(Deadline::after(None)?, context.find_tab(None)).await?;
        policy.may_list(&tab.url)?;
        Ok(Self::new(tab, via, &policy))
    }
}
