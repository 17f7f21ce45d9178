//! The names of tabs and frames.

use std::fmt;

/// `BROWSER-TAB`, in which the browser's part is new each time that it starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TabId {
    pub browser: String,
    pub tab: String,
}

impl TabId {
    pub fn parse(text: &str) -> Option<Self> {
        let (browser, tab) = text.trim().split_once('-')?;
        Some(Self { browser: browser.to_owned(), tab: tab.to_owned() })
    }
}

impl fmt::Display for TabId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.browser, self.tab)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameId(pub String);
