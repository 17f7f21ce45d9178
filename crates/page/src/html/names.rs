//! Small questions about tags, attributes and line endings.

use std::borrow::Cow;

use super::entities::decode;

pub(super) fn attribute<'a>(attrs: &[(&str, &'a str)], name: &str) -> Option<Cow<'a, str>> {
    attrs
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| decode(value, true))
}

/// Whether a script of this type holds data or a formula.
pub(super) fn is_data(kind: Option<Cow<'_, str>>) -> bool {
    kind.is_some_and(|kind| lower(&kind).contains("json") || kind.starts_with("math/"))
}

pub(super) fn is_frame(tag: &str) -> bool {
    matches!(tag, "iframe" | "frame" | "noscript")
}

pub(super) fn is_table_part(tag: &str) -> bool {
    matches!(tag, "table" | "caption" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th")
}

pub(super) fn is_void(tag: &str) -> bool {
    matches!(
        tag,
        "area"
            | "base"
            | "br"
            | "col"
            | "embed"
            | "hr"
            | "img"
            | "input"
            | "meta"
            | "source"
            | "track"
            | "wbr"
    )
}

pub(super) fn lower(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

pub(super) fn normalise(source: &str) -> Cow<'_, str> {
    let source = source.trim_start_matches('\u{feff}');
    if memchr::memchr2(b'\r', 0, source.as_bytes()).is_none() {
        return source.into();
    }
    let mut out = String::with_capacity(source.len());
    let mut from = 0;
    for at in memchr::memchr2_iter(b'\r', 0, source.as_bytes()) {
        out.push_str(source.get(from..at).unwrap_or_default());
        from = at + 1;
        if source.as_bytes().get(at) == Some(&b'\r') && source.as_bytes().get(from) != Some(&b'\n')
        {
            out.push('\n');
        }
    }
    out.push_str(source.get(from..).unwrap_or_default());
    out.into()
}
