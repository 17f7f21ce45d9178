//! Why a read can fail.

use tabreel_error::ErrorKind;
use tabreel_page::MAX_PAGE_BYTES;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the page is larger than the limit of {} MB", MAX_PAGE_BYTES >> 20)]
    TooLarge,
    #[error("a part of the PDF unpacks to more than 256 MB, or all of it to more than 4 GB")]
    SwollenPdf,
    #[error("this is {0}, not a page")]
    NotAPage(&'static str),
    #[error("the PDF cannot be read: {0}")]
    BrokenPdf(String),
    #[error("the PDF is protected by a password")]
    LockedPdf,
    #[error("the document unpacks to more than 256 MB")]
    SwollenDocument,
    #[error("the document cannot be read: {0}")]
    BrokenDocument(String),
    #[error("the document is protected by a password or by DRM")]
    LockedDocument,
    #[error("the start marker {0:?} is not in the content")]
    StartNotFound(String),
    #[error("the end marker {0:?} is not in the content, after the start")]
    EndNotFound(String),
    #[error("the query is not a valid regular expression: {0}")]
    InvalidRegex(String),
    #[error("nothing in the content matches the query {0:?}")]
    NoMatch(String),
}

tabreel_error::convert_from!(Error);

impl Error {
    /// A stable word for programs.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge | Self::SwollenPdf | Self::SwollenDocument => ErrorKind::TooLarge,
            Self::BrokenDocument(_) | Self::LockedDocument => ErrorKind::InvalidInput,
            Self::NotAPage(_) | Self::BrokenPdf(_) | Self::LockedPdf => ErrorKind::InvalidInput,
            Self::StartNotFound(_) | Self::EndNotFound(_) => ErrorKind::MarkerNotFound,
            Self::InvalidRegex(_) => ErrorKind::InvalidQuery,
            Self::NoMatch(_) => ErrorKind::NoMatch,
        }
    }

    /// The next thing to do.
    pub fn hint(&self) -> &'static str {
        match self {
            Self::TooLarge => "Save a part of the page, or save it without embedded media.",
            Self::NotAPage(_) => "Give an HTML, MHTML, PDF, Word (.docx), EPUB or text file.",
            Self::SwollenDocument => "Split it, or save it without embedded media.",
            Self::BrokenDocument(_) => {
                "Download it again, or open it in its own program and save a copy."
            }
            Self::LockedDocument => "Give a copy that has no protection.",
            Self::BrokenPdf(_) | Self::SwollenPdf => "Download it again, or print it to a new PDF.",
            Self::LockedPdf => "Open it with its password and save a copy without one.",
            Self::StartNotFound(_) | Self::EndNotFound(_) => {
                "Copy the marker from a read without markers, or try the mode `full`."
            }
            Self::InvalidRegex(_) => "Fix the pattern, or drop the slashes to search for words.",
            Self::NoMatch(_) => "Try other words, or the mode `outline` to see the sections.",
        }
    }
}
