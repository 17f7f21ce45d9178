//! Acting for an agent, which names elements by refs.

mod changes;
mod field_content;
mod listing;
mod refs;
mod request;
mod steps;

use serde::{Deserialize, Serialize};
use tabreel_browser::{Error, Tab};
use tabreel_script::Draft;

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
    /// The page before the input that opened a dialog, behind which it cannot be looked at.
    before_dialog: Option<changes::PageDigest>,
    /// Those of the call that is under way.
    #[serde(skip)]
    idle_clicks: Vec<String>,
}

impl Memory {
    fn add_secret(&mut self, tab: &dyn Tab, value: &str) -> Result<(), Error> {
        tab.add_secret(value)?;
        self.refs.redact(&tab.redactor());
        Ok(())
    }
}
