//! The kinds of error, each with its word, its HTTP status, its exit status and its meaning.

/// The command line's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Interrupted = 130,
}

macro_rules! error_kinds {
    ($($(#[$mark:meta])? $name:ident = $word:literal, $http:literal, $exit:ident: $about:literal;)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum ErrorKind {
            $(#[doc = $about] $(#[$mark])? $name,)*
        }

        impl ErrorKind {
            /// Each kind, with what it means.
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $about)),*];

            /// A stable word for programs.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => $word,)* }
            }

            pub fn http_status(self) -> u16 {
                match self { $(Self::$name => $http,)* }
            }

            pub fn exit(self) -> Exit {
                match self { $(Self::$name => Exit::$exit,)* }
            }
        }
    };
}

impl ErrorKind {
    pub(crate) fn named(word: &str) -> Self {
        let mut kinds = Self::ALL.iter().map(|(kind, _)| *kind);
        kinds.find(|kind| kind.as_str() == word).unwrap_or_default()
    }
}

error_kinds! {
    InvalidArgument = "invalid_argument", 400, Usage: "An argument is missing, out of range or at odds with another.";
    InvalidInput = "invalid_input", 400, Usage: "A file or a value that was given cannot be read as what it should be.";
    InvalidScript = "invalid_script", 400, Usage: "The script has an error.";
    InvalidLocator = "invalid_locator", 400, Usage: "A CSS selector or an XPath is not valid.";
    InvalidQuery = "invalid_query", 400, Usage: "The query is not a valid regular expression.";
    InvalidSettings = "invalid_settings", 500, Usage: "A setting, or another file of the home that people edit, is not valid.";
    UnknownOperation = "unknown_operation", 404, Usage: "There is no operation of that name.";
    Unauthorized = "unauthorized", 401, Failed: "The token, or the Studio's link or key, is missing or wrong. Or a watched page asks for a login.";
    MethodNotAllowed = "method_not_allowed", 405, Failed: "The route takes another HTTP method.";
    NotAllowed = "not_allowed", 403, Failed: "The site policy or another guard refuses it.";
    NotFound = "not_found", 404, Failed: "There is no such script, gem, watch, schedule, secret, file or route.";
    Exists = "exists", 409, Failed: "A file of that name is in the way, or another command is writing it.";
    ChangedOnDisk = "changed_on_disk", 409, Failed: "The script was changed elsewhere, so the edit no longer fits.";
    CursorExpired = "cursor_expired", 410, Failed: "The cursor is unknown or too old.";
    TooLarge = "too_large", 413, Failed: "A page, a file or a request is past a limit.";
    Timeout = "timeout", 504, Failed: "Time ran out, and the message says what was awaited.";
    Cancelled = "cancelled", 500, Interrupted: "The caller ended the operation.";
    NoBrowser = "no_browser", 503, Failed: "No browser is connected, or none could be started or reached.";
    VersionMismatch = "version_mismatch", 409, Failed: "The extension or its host is from another version of Tabreel.";
    Busy = "busy", 409, Failed: "The watch, the schedule or the crawl is already running.";
    ProfileInUse = "profile_in_use", 409, Failed: "Another run or window has the named profile open.";
    Disconnected = "disconnected", 502, Failed: "The connection to the browser was lost.";
    Browser = "browser", 502, Failed: "The browser refused a command, or Tabreel's code in the page failed.";
    NoDebugger = "no_debugger", 409, Failed: "The browser refused the debugger for this tab.";
    Stopped = "stopped", 409, Failed: "The user pressed Stop.";
    NoTab = "no_tab", 404, Failed: "The tab does not exist, or has been closed.";
    TabCrashed = "tab_crashed", 502, Failed: "The tab crashed.";
    TabDiscarded = "tab_discarded", 409, Failed: "The browser has put the tab to sleep, so it holds no page.";
    RestrictedPage = "restricted_page", 403, Failed: "The browser does not let an extension read this page.";
    Network = "network", 502, Failed: "The address could not be opened.";
    Navigated = "navigated", 409, Failed: "The page kept navigating while it was being used.";
    Dialog = "dialog", 409, Failed: "The page is waiting on a dialog, or keeps opening them.";
    MarkerNotFound = "marker_not_found", 422, Failed: "The text given as `start` or `end` is not on the page.";
    NoMatch = "no_match", 422, Failed: "Nothing matches the query, or the page has no list, or no text to save.";
    NoPermission = "no_permission", 403, Failed: "The system does not let Tabreel read the accessibility tree.";
    UnreadableTree = "unreadable_tree", 502, Failed: "The browser's accessibility tree could not be read.";
    NoPanel = "no_panel", 404, Failed: "The Claude side panel is not open.";
    EmptyConversation = "empty_conversation", 404, Failed: "The side panel holds no conversation.";
    StaleRef = "stale_ref", 409, Failed: "The ref no longer names an element of the page.";
    ElementNotFound = "element_not_found", 422, Failed: "No element matches.";
    Ambiguous = "ambiguous", 422, Failed: "Several elements or options match.";
    Hidden = "hidden", 409, Failed: "The element is not visible.";
    Covered = "covered", 409, Failed: "Something else lies over the element.";
    Disabled = "disabled", 409, Failed: "The element is disabled or read-only.";
    Unstable = "unstable", 409, Failed: "The element keeps moving or changing, or does not take the focus.";
    Unfit = "unfit", 422, Failed: "The element does not suit the action or the value.";
    Incomplete = "incomplete", 409, Failed: "A list did not give all of its rows as it was scrolled or paged.";
    NoEffect = "no_effect", 409, Failed: "The element was used, and does not hold what was asked for. As a warning: nothing at all happened after a click.";
    NoOption = "no_option", 422, Failed: "The list has no such option.";
    NoDialog = "no_dialog", 409, Failed: "There is no dialog to answer.";
    ConditionFailed = "condition_failed", 422, Failed: "A step's condition did not come true in time.";
    Refused = "refused", 422, Failed: "The page or its server refused what a run had entered, and the message has its words.";
    Exception = "exception", 422, Failed: "The JavaScript that was given threw an exception.";
    MissingVariable = "missing_variable", 500, Failed: "A step uses a variable that has no value.";
    TooManyJumps = "too_many_jumps", 500, Failed: "The script jumped back to a step more often than `max_jumps` allows.";
    NoSecret = "no_secret", 500, Failed: "A stored secret cannot be read from the keychain.";
    NothingRecorded = "nothing_recorded", 500, Failed: "The recording ended with no step, so no script was written.";
    Reported = "reported", 500, Failed: "The caller reported this failure for diagnosis, and Tabreel did not see it.";
    #[default]
    Unknown = "unknown", 500, Failed: "A diagnosis found no cause, or a stored result has a kind that this version lacks.";
    NoModel = "no_model", 503, Failed: "The model's server cannot be reached, or does not have the model.";
    ModelConfig = "model_config", 500, Failed: "The model's name or address is not valid, or it cannot do what is needed.";
    ModelKey = "model_key", 502, Failed: "The API key is missing or was refused.";
    ModelBusy = "model_busy", 503, Failed: "The model's server is overloaded, or its rate limit was reached.";
    ModelFailed = "model_failed", 502, Failed: "The model refused the request, broke off or gave an answer of no use.";
    LibraryDamaged = "library_damaged", 500, Failed: "The library's file is damaged.";
    LibraryNewer = "library_newer", 500, Failed: "The library was written by a newer Tabreel.";
    Storage = "storage", 500, Failed: "The library or its notes could not be read or written.";
    DiskFull = "disk_full", 507, Failed: "The disk has no room for the library.";
    Io = "io", 500, Failed: "A file, a folder or a port could not be used.";
    PortInUse = "port_in_use", 500, Failed: "Another program is listening on the port.";
    ClosedPipe = "closed_pipe", 500, Done: "Whatever was reading the output has stopped, which is not reported.";
    Setup = "setup", 500, Failed: "A check of the installation failed.";
    Internal = "internal", 500, Failed: "Something went wrong in Tabreel itself.";
}
