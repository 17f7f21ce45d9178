use std::fmt;

use tabreel_error::WarningKind;

use super::gaps::Gap;
use super::patience::Awaited;

/// Something that a reader should know about a capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    Unsettled(Awaited),
    NotGathered,
    EndlessFeed,
    OutOfTime,
    StalledFeed,
    Gap(Gap),
    UnsafeButton,
    Strayed,
    ButtonNotAllowed { hint: String },
    HiddenTab(String),
    BlockedFrame,
    UnreadFrame,
    Dialog(String),
}

impl Warning {
    pub fn kind(&self) -> WarningKind {
        match self {
            Self::Unsettled(_) => WarningKind::NotSettled,
            Self::NotGathered => WarningKind::NotGathered,
            Self::EndlessFeed => WarningKind::EndlessFeed,
            Self::OutOfTime => WarningKind::Timeout,
            Self::StalledFeed => WarningKind::FeedStalled,
            Self::Gap(_) => WarningKind::MissingRows,
            Self::UnsafeButton | Self::Strayed | Self::ButtonNotAllowed { .. } => {
                WarningKind::MoreNotLoaded
            }
            Self::HiddenTab(_) => WarningKind::HiddenTab,
            Self::BlockedFrame => WarningKind::FrameBlocked,
            Self::UnreadFrame => WarningKind::FrameUnread,
            Self::Dialog(_) => WarningKind::Dialog,
        }
    }

    /// Whether it says that rows were lost which scrolling should have given. A list's other pages are not among those.
    pub fn means_lost_rows(&self) -> bool {
        match self {
            Self::Gap(gap) => !matches!(gap, Gap::Paged { .. }),
            other => matches!(other, Self::OutOfTime | Self::StalledFeed | Self::HiddenTab(_)),
        }
    }

    /// How many rows a list says that it has on all its pages.
    pub fn paged_total(&self) -> Option<usize> {
        if let Self::Gap(Gap::Paged { total, .. }) = self { Some(*total) } else { None }
    }

    pub fn means_incomplete(&self) -> bool {
        !matches!(self, Self::Dialog(_))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsettled(awaited) => {
                let sign = match awaited {
                    Awaited::Document => "had not finished loading",
                    Awaited::Request => "was still waiting for its server",
                    Awaited::Indicator => "still said that it was loading",
                    Awaited::MainContent => "still had no main content",
                    Awaited::Recovery => "had failed to get an answer from its server",
                    Awaited::Growth | Awaited::Quiet => "was still growing",
                };
                write!(out, "The page {sign} when it was read.")
            }
            Self::NotGathered => out.write_str(
                "Only one snapshot was taken, and the page looks as if it holds more. Read it with the strategy three-phase.",
            ),
            Self::EndlessFeed => out.write_str(
                "The page was still loading more when gathering stopped. Give a longer timeout to get more.",
            ),
            Self::OutOfTime => {
                out.write_str("Time ran out before the whole page was gathered. Give a longer timeout.")
            }
            Self::StalledFeed => out.write_str("The page tried to load more, but nothing came."),
            Self::Gap(gap) => gap.fmt(out),
            Self::UnsafeButton => out.write_str(
                "The page offers more behind a button that has no effect, or that might submit a form, cost money or replace the page.",
            ),
            Self::Strayed => out.write_str(
                "A button that offered more replaced the page instead. This is the page as it was before.",
            ),
            Self::ButtonNotAllowed { hint } => {
                write!(out, "The page offers more behind a button, which was not pressed. {hint}")
            }
            Self::HiddenTab(reason) => write!(
                out,
                "The tab is hidden, and could not be scrolled for more ({reason}). Bring it to the front and read it again."
            ),
            Self::BlockedFrame => out.write_str("A frame from a site that is not allowed was left out."),
            Self::UnreadFrame => out.write_str("A frame on the page could not be read."),
            Self::Dialog(message) => write!(out, "The page opened a dialog, which was dismissed: {message:?}"),
        }
    }
}
