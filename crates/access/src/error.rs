use tabreel_error::ErrorKind;

pub(crate) const MAX_NODES: usize = 500_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("Accessibility permission required. {PERMISSION_FIX}")]
    NoPermission,
    #[error("Chrome is not running")]
    NotRunning,
    #[error("Failed to read Chrome accessibility tree. Try again in a moment.")]
    Unreadable { cause: String },
    #[error("Chrome did not hand over its accessibility tree in time")]
    Timeout,
    #[error("The accessibility tree has more than {MAX_NODES} nodes")]
    TooLarge,
}

const PERMISSION_FIX: &str = if cfg!(target_os = "macos") {
    "Go to System Settings > Privacy & Security > Accessibility and add Tabreel."
} else if cfg!(windows) {
    "Run Tabreel on the desktop that Chrome is on, as the same user."
} else {
    "Chrome is not on this desktop's accessibility bus."
};

const PERMISSION_HINT: &str = if cfg!(target_os = "macos") {
    "macOS grants it to the app that started Tabreel: add your terminal, your MCP client or Chrome there as well."
} else if cfg!(windows) {
    "If Chrome runs as administrator, Tabreel has to as well."
} else {
    "Install at-spi2-core, run `gsettings set org.gnome.desktop.interface toolkit-accessibility true` or set \
     ACCESSIBILITY_ENABLED=1 for Chrome, and restart Chrome. Or use --cdp."
};

tabreel_error::convert_from!(Error);

impl Error {
    /// A stable word for programs.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::NoPermission => ErrorKind::NoPermission,
            Self::NotRunning => ErrorKind::NoBrowser,
            Self::Unreadable { .. } => ErrorKind::UnreadableTree,
            Self::Timeout => ErrorKind::Timeout,
            Self::TooLarge => ErrorKind::TooLarge,
        }
    }

    /// The next thing to do.
    pub fn hint(&self) -> String {
        match self {
            Self::NoPermission => PERMISSION_HINT.into(),
            Self::NotRunning => "Start Chrome and open the Claude side panel.".into(),
            Self::Unreadable { cause } => {
                format!(
                    "If it fails again, start Chrome with --force-renderer-accessibility ({cause})."
                )
            }
            Self::Timeout => "Close any dialog that Chrome is showing, and try again.".into(),
            Self::TooLarge => "Capture it with --cdp.".into(),
        }
    }

    pub(crate) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable { cause: cause.to_string() }
    }
}
