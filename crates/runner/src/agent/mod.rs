//! Acting for an agent, which names elements by refs.

mod changes;
mod field_content;
mod listing;
mod noting;
mod refs;
mod request;
mod steps;

use serde::{Deserialize, Serialize};
use tabreel_browser::act::look_at_top;
use tabreel_browser::wait::PROMPTLY;
use tabreel_browser::{Error, Tab, TabId};
use tabreel_script::Draft;
use tokio::time::timeout;

pub use changes::{Changes, OpenDialog};
pub use field_content::FieldContent;
pub use listing::Listed;
pub use request::Step;
pub use steps::{act, open};

/// What is remembered about a tab from one call to the next, in any process.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub refs: refs::Refs,
    /// What has been done since the tab was opened, or since it was last saved as a script.
    pub draft: Draft,
    noting: noting::Noting,
    /// The ids of the tabs that its pages have opened.
    pub popups: Vec<String>,
    /// The page before the input that opened a dialog, behind which it cannot be looked at.
    before_dialog: Option<changes::PageDigest>,
    unconfirmed: Option<crate::execute::Unconfirmed>,
    /// Those of the call that is under way.
    #[serde(skip)]
    idle_clicks: Vec<String>,
}

impl Memory {
    /// Notes what the last step has led to since its call ended.
    pub async fn catch_up(&mut self, tab: &dyn Tab) {
        if let Ok(Ok(top)) = timeout(PROMPTLY, look_at_top(tab)).await {
            self.noting.see_late(&mut self.draft, &top);
        }
        self.note_popups(&tab.opened().await.unwrap_or_default());
    }

    /// The next step begins a new script.
    pub fn start_over(&mut self) {
        (self.draft, self.noting) = Default::default();
    }

    fn note_popups(&mut self, opened: &[TabId]) {
        let new: Vec<_> =
            opened.iter().map(TabId::to_string).filter(|id| !self.popups.contains(id)).collect();
        self.popups.extend(new);
    }

    fn add_secret(&mut self, tab: &dyn Tab, value: &str) -> Result<(), Error> {
        tab.add_secret(value)?;
        self.refs.redact(&tab.redactor());
        Ok(())
    }
}
