//! The kinds of warning, each with its word and its meaning.

use crate::ErrorKind;

macro_rules! warning_kinds {
    ($($name:ident = $word:literal: $about:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum WarningKind {
            $(#[doc = $about] $name,)*
            /// An error that did not end the operation.
            Error(ErrorKind),
        }

        impl WarningKind {
            /// Each kind that is not an error's, with what it means.
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $about)),*];

            /// A stable word for programs.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $word,)*
                    Self::Error(kind) => kind.as_str(),
                }
            }
        }
    };
}

impl WarningKind {
    pub(crate) fn named(word: &str) -> Self {
        let mut kinds = Self::ALL.iter().map(|(kind, _)| *kind);
        kinds.find(|kind| kind.as_str() == word).unwrap_or_else(|| ErrorKind::named(word).into())
    }
}

impl From<ErrorKind> for WarningKind {
    fn from(kind: ErrorKind) -> Self {
        Self::Error(kind)
    }
}

warning_kinds! {
    NotSettled = "not_settled": "The page or a part of it was still loading, or its main area stayed empty.";
    NotGathered = "not_gathered": "Only one snapshot was taken of a page that seems to hold more.";
    EndlessFeed = "endless_feed": "The page was still loading more when gathering stopped.";
    Timeout = "timeout": "Time ran out before the whole page was gathered.";
    FeedStalled = "feed_stalled": "The page asked for more, and nothing came.";
    MissingRows = "missing_rows": "A list or a grid had gaps, or fewer rows or columns than it claims.";
    MorePages = "more_pages": "A pager or a total shows that this is one page of several.";
    CanvasUnread = "canvas_unread": "A large canvas has no text in its place, so what it draws was not read.";
    ContentDropped = "content_dropped": "Much text that is not navigation was left out of the main content.";
    MoreNotLoaded = "more_not_loaded": "A button that might have shown more was not pressed, or did not work.";
    HiddenTab = "hidden_tab": "A hidden tab could not be woken.";
    FrameBlocked = "frame_blocked": "A frame from a site that is off limits was left out.";
    FrameUnread = "frame_unread": "A frame could not be read.";
    Dialog = "dialog": "A dialog was dismissed during the read.";
    TabDiscarded = "tab_discarded": "The tab had crashed or been put to sleep, so its address was opened afresh.";
    NoCookies = "no_cookies": "The address was opened without the user's cookies.";
    NoScripts = "no_scripts": "The page was fetched without a browser, so its scripts did not run.";
    NeedsScripts = "needs_scripts": "The page holds little until its scripts have run.";
    HttpError = "http_error": "The site answered with an error page.";
    LoginWall = "login_wall": "The page asks for a login or a subscription.";
    BotCheck = "bot_check": "The page is a check for robots.";
    NoContent = "no_content": "The page shows no text.";
    FullText = "full_text": "Too little main content was found, so the full text is given.";
    PdfWithoutText = "pdf_without_text": "Pages of the PDF hold no text, as scanned ones do.";
    MissingTurns = "missing_turns": "Some of the conversation's messages are missing.";
    Streaming = "streaming": "The last answer was still being written.";
    UnknownMarkup = "unknown_markup": "The chat site's markup has changed, so turns were told apart by layout.";
    GuessedAuthors = "guessed_authors": "A message may be under the wrong author.";
    SeveralPanels = "several_panels": "Several windows have a side panel, so the wrong one may have been read.";
    Stale = "stale": "The window is minimised, so the capture may be out of date.";
    PageReopened = "page_reopened": "The page beside the panel was opened afresh, logged out.";
    PageUnread = "page_unread": "The page beside the panel could not be read.";
    Damaged = "damaged": "A part of an import or of a document could not be read, and was skipped.";
    PicturesNotKept = "pictures_not_kept": "Some of a saved page's pictures are not in the library, and the message says why.";
    WeakMatches = "weak_matches": "No gem has much of what was searched for.";
    WordsOnly = "words_only": "The library was searched by words alone, and not by meaning.";
    Model = "model": "A part of the model's work went amiss, and the message says which.";
    MoreElements = "more_elements": "The page has more elements than are listed.";
    ScriptedInput = "scripted_input": "Input was made by script, which some sites ignore.";
    NotRecorded = "not_recorded": "Something was done that is not in the script.";
    NeedsLogin = "needs_login": "The script was made in a tab that was logged in, and does not log in itself.";
    UndeclaredVariable = "undeclared_variable": "The script uses a variable that it does not declare.";
    Overwritten = "overwritten": "A jump led to an `extract` again, whose earlier value is no longer the output.";
    Rows = "rows": "Something in the rows of a list or a batch, or in how their file was read, is worth checking.";
    PagesUnread = "pages_unread": "A crawl left out pages that it was meant to read.";
    Unsteady = "unsteady": "Some lines of a watched page differ at every read, and were not compared.";
    NotTold = "not_told": "A notification or a webhook could not be sent.";
    OneAtATime = "one_at_a_time": "Rows that share a login run one at a time, whatever number of jobs was given.";
    GridLost = "grid_lost": "A grid stopped answering, so its rows go to the others.";
    ResultsEdited = "results_edited": "The results file had been edited, so a copy of it was kept.";
    ConfinedBrowser = "confined_browser": "A browser is installed in a sandbox, and cannot start Tabreel's host.";
}
