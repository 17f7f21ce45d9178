//! What an element's class names say about the message in it.

/// Each is true if a word of some class says so.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub is_error: bool,
    /// A colour that errors have, and so do prices, states and buttons that delete.
    pub is_red: bool,
    pub is_success: bool,
    pub is_green: bool,
    pub is_info: bool,
    /// It may be the box of a message.
    pub is_box: bool,
    /// It is such a box even without a colour, which `message` alone is not.
    pub is_announcement: bool,
    pub is_badge: bool,
    /// It speaks to screen readers about navigation.
    pub is_announcer: bool,
}

impl Style {
    pub fn of<'a>(lists: impl Iterator<Item = &'a str>) -> Self {
        let (mut style, mut lower) = (Self::default(), String::new());
        // `invalid:border-red` holds only in some state, and `ng-invalid` is on fields that nobody has touched.
        let holds = |class: &&str| {
            !class.contains([':', '['])
                && !["ng-", "no-", "without-"].iter().any(|start| class.starts_with(start))
        };
        for word in lists.flat_map(str::split_whitespace).filter(holds).flat_map(words) {
            lower.clear();
            lower.extend(word.chars().map(|letter| letter.to_ascii_lowercase()));
            match lower.as_str() {
                "error" | "errors" | "errorlist" | "errornote" | "errorbox" | "errormsg"
                | "errormessage" | "invalid" => style.is_error = true,
                "danger" | "negative" | "destructive" | "critical" | "red" | "failure"
                | "failed" => style.is_red = true,
                "success" | "successbox" => style.is_success = true,
                "positive" | "green" => style.is_green = true,
                "info" | "information" => style.is_info = true,
                "alert" | "flash" | "toast" | "snackbar" | "messagelist" => {
                    (style.is_box, style.is_announcement) = (true, true)
                }
                "message" | "messages" | "msg" | "notice" | "notification" | "banner"
                | "callout" => style.is_box = true,
                "badge" | "chip" | "pill" | "tag" | "btn" | "icon" | "header" => {
                    style.is_badge = true
                }
                "announcer" => style.is_announcer = true,
                _ => {}
            }
        }
        style
    }
}

/// The words of `MuiAlert-standardError` or `field__error`.
fn words(class: &str) -> impl Iterator<Item = &str> {
    class.split(|letter: char| !letter.is_ascii_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let mut pairs = rest.as_bytes().windows(2);
            let turn = pairs.position(
                |pair| matches!(pair, [a, b] if a.is_ascii_lowercase() && b.is_ascii_uppercase()),
            );
            let (word, after) = rest.split_at_checked(turn.map_or(rest.len(), |at| at + 1))?;
            rest = after;
            Some(word).filter(|word| !word.is_empty())
        })
    })
}
