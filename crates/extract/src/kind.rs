//! The part that a node plays in the flow of text.

use tabreel_page::{NodeId, Page};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    /// Holds nothing that is read: the head, scripts, drawings, form fields.
    Mute,
    Inline,
    Link,
    Bold,
    Italic,
    Struck,
    Code,
    Superscript,
    Subscript,
    Image,
    Break,
    /// A button or a label: inline, but set apart from its neighbours.
    Control,
    Block,
    Heading(u8),
    List,
    Item,
    Quote,
    Pre,
    Table,
    Row,
    Cell,
    Rule,
}

impl Kind {
    pub fn of(page: &Page, node: NodeId) -> Self {
        match Self::of_tag(page, node) {
            kind @ (Self::Block | Self::Inline | Self::List | Self::Item) => {
                match page.attr(node, "role") {
                    Some("grid" | "table" | "treegrid") => Self::Table,
                    Some("row") => Self::Row,
                    Some("cell" | "gridcell" | "columnheader" | "rowheader") => Self::Cell,
                    _ => kind,
                }
            }
            kind => kind,
        }
    }

    fn of_tag(page: &Page, node: NodeId) -> Self {
        match page.tag(node).as_bytes() {
            b"" if page.as_text(node).is_some() => Self::Text,
            b"canvas" if has_fallback(page, node) => Self::Block,
            b"div" | b"p" | b"section" | b"article" | b"main" | b"header" | b"footer" | b"nav"
            | b"aside" | b"form" | b"figure" | b"figcaption" | b"dl" | b"dt" | b"dd" | b"body"
            | b"html" | b"details" | b"summary" | b"address" | b"center" | b"fieldset"
            | b"legend" | b"caption" | b"hgroup" | b"dialog" | b"iframe" | b"frame" | b"tbody"
            | b"thead" | b"tfoot" | b"search" | b"#document" => Self::Block,
            b"a" => Self::Link,
            b"li" => Self::Item,
            b"ul" | b"ol" | b"menu" | b"dir" => Self::List,
            b"img" | b"amp-img" => Self::Image,
            b"br" => Self::Break,
            b"b" | b"strong" => Self::Bold,
            b"i" | b"em" => Self::Italic,
            b"s" | b"del" | b"strike" => Self::Struck,
            b"code" | b"kbd" | b"samp" | b"tt" => Self::Code,
            b"sup" => Self::Superscript,
            b"sub" => Self::Subscript,
            b"button" | b"label" => Self::Control,
            [b'h', level @ b'1'..=b'6'] => Self::Heading(level - b'0'),
            b"blockquote" => Self::Quote,
            b"pre" | b"xmp" | b"listing" | b"plaintext" => Self::Pre,
            b"table" => Self::Table,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
            b"hr" => Self::Rule,
            b"head" | b"title" | b"script" | b"style" | b"link" | b"meta" | b"svg"
            | b"template" | b"select" | b"datalist" | b"textarea" | b"input" | b"canvas"
            | b"audio" | b"video" | b"object" | b"noframes" | b"noembed" | b"map" | b"rp"
            | b"rt" => Self::Mute,
            // Only a custom element needs its box: others are cut alike in live and saved pages.
            tag if tag.contains(&b'-') && page.layout(node).is_some_and(|layout| layout.block) => {
                Self::Block
            }
            _ => Self::Inline,
        }
    }

    pub fn is_block(self) -> bool {
        matches!(
            self,
            Self::Block
                | Self::Heading(_)
                | Self::List
                | Self::Item
                | Self::Quote
                | Self::Pre
                | Self::Table
                | Self::Row
                | Self::Cell
                | Self::Rule
        )
    }
}

/// Whether a large canvas holds what it draws as text too, and not just a word on old browsers.
fn has_fallback(page: &Page, canvas: NodeId) -> bool {
    const REACH: usize = 400;
    const MAX_NOTICE_BYTES: usize = 200;
    // One that states no size has 300 by 150 pixels.
    if !crate::size::canvas_size(page, canvas).is_none_or(crate::size::is_large) {
        return false;
    }
    let texts = page.descendants(canvas).take(REACH).filter_map(|node| page.as_text(node));
    let mut texts = texts.map(str::trim).filter(|text| !text.is_empty());
    texts.next().is_some_and(|first| {
        let is_notice = first.len() <= MAX_NOTICE_BYTES && {
            let first = first.to_lowercase();
            ["canvas", "browser", "html5", "webgl"].iter().any(|word| first.contains(word))
        };
        !is_notice || texts.nth(2).is_some()
    })
}
