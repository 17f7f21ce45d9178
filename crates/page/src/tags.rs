//! Groups of HTML tags that more than one crate asks about.

/// In the order of their levels.
pub const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

pub fn is_field(tag: &str) -> bool {
    matches!(tag, "input" | "select" | "textarea")
}

/// Whether an element only styles or links its text, and so may stand inside a word.
pub fn styles_text(tag: &str) -> bool {
    matches!(tag, "a" | "b" | "code" | "em" | "i" | "mark" | "small" | "span" | "strong" | "u")
}

/// Whether an element flows with the text around it, for a tree that has no layout to ask.
pub fn is_inline(tag: &str) -> bool {
    styles_text(tag)
        || matches!(tag, "abbr" | "cite" | "del" | "kbd" | "q" | "s" | "sub" | "sup" | "time")
        || matches!(tag, "br" | "img" | "math")
}
