//! What is special inside a table's cell: icons stand for words, and boxes lie side by side.

use std::cell::OnceCell;

use tabreel_page::{NodeId, Page, Rect, tags};

use crate::visible;

const MAX_ICON_NODES: usize = 24;
const MIN_ICON_PIXELS: f32 = 4.0;
const MAX_ICON_PIXELS: f32 = 64.0;
const MAX_NAME_BYTES: usize = 120;

/// The cell that is being written.
pub(super) struct Cell {
    node: NodeId,
    has_icons: bool,
    pub has_ticks: bool,
    /// In lower case.
    text: OnceCell<String>,
    /// The box of the latest text.
    latest: Option<Rect>,
}

impl Cell {
    pub fn new(node: NodeId, has_icons: bool, has_ticks: bool) -> Self {
        Self { node, has_icons, has_ticks, text: OnceCell::new(), latest: None }
    }

    /// The name of an element that shows no text, unless the cell says the same in words.
    pub fn icon_name<'a>(&self, page: &'a Page, node: NodeId) -> Option<&'a str> {
        let drawn_title = || {
            let title = page.child_elements(node).take(2).find(|&part| page.tag(part) == "title");
            page.as_text(page.children(title?).next()?)
        };
        // A tooltip can be seen, so it may be longer.
        let spoken = page.attr(node, "aria-label").filter(|name| visible::is_name(name));
        let names = ["alt", "title"].into_iter().filter_map(|name| page.attr(node, name));
        let names = spoken.into_iter().chain(names);
        let name = names.chain(drawn_title()).map(str::trim).find(|name| !name.is_empty())?;
        let is_wordless = |part: NodeId| {
            // The glyphs of icon fonts are no text.
            let is_glyph = |text: &str| text.chars().all(super::line::is_invisible);
            visible::text_of(page, part).is_none_or(is_glyph)
                && !tags::is_field(page.tag(part))
                && page.attr(part, "aria-checked").is_none()
                && (part == node || page.attr(part, "alt").is_none_or(str::is_empty))
        };
        let width = page.layout(node).map(|layout| layout.rect.width);
        let width = width.or_else(|| page.attr(node, "width")?.parse().ok());
        let is_picture =
            page.tag(node) == "img" && width.is_some_and(|width| width > MAX_ICON_PIXELS);
        // The button of a row's menu says nothing about the row.
        let is_menu =
            ["aria-haspopup", "aria-expanded"].iter().any(|name| page.attr(node, name).is_some());
        let is_icon = self.has_icons
            && !is_menu
            && !is_picture
            && name.len() <= MAX_NAME_BYTES
            && page.descendants(node).nth(MAX_ICON_NODES).is_none()
            && is_drawn(page, node)
            && visible::nodes(page, node).all(is_wordless);
        let is_said = || {
            let text = self.text.get_or_init(|| {
                let text = visible::text(page, self.node).to_lowercase();
                text.chars().take(MAX_NAME_BYTES * 4).collect()
            });
            tabreel_locate::has_phrase(text, name)
        };
        (is_icon && !is_said()).then_some(name)
    }

    /// Notes a text, and says whether the browser set it to the right of the one before.
    pub fn continues_line(&mut self, page: &Page, text: NodeId) -> bool {
        let rect = page.ancestors(text).take(3).find_map(|up| page.layout(up)).map(|it| it.rect);
        std::mem::replace(&mut self.latest, rect).zip(rect).is_some_and(|(left, right)| {
            left.width > 0.0
                && right.x >= left.x + left.width - 1.0
                && right.y < left.y + left.height
                && left.y < right.y + right.height
        })
    }
}

/// A live page's source gives a screen reader's word for an icon as a `span` with no layout.
fn is_drawn(page: &Page, icon: NodeId) -> bool {
    let mut boxes = page.subtree(icon).filter_map(|part| page.layout(part));
    // Nothing has a size in a row that is folded away.
    let row = page.ancestors(icon).find(|&above| page.tag(above) == "tr");
    let has_no_size =
        |cell| page.layout(cell).is_some_and(|it| it.rect.width + it.rect.height == 0.0);
    let is_folded = row
        .is_some_and(|row| page.layout(row).is_none() && page.child_elements(row).all(has_no_size));
    !page.is_rendered()
        || (page.tag(icon) == "span" && page.layout(icon).is_none())
        || is_folded
        || boxes.any(|it| it.rect.width.min(it.rect.height) >= MIN_ICON_PIXELS)
}
