//! What can be used although it is no control: bare icons, rows, things to drag and canvases.
//!
//! None of it changes a role or a name, since fingerprints hold those, and a run may not know who listens.

use tabreel_page::NodeId;

use crate::Dom;
use crate::noise::{is_generated, is_state};

/// What says more holds several things, and is not one of them.
const LONGEST_TEXT: usize = 200;
const MOST_LINES: usize = 3;
/// Anything smaller is a decoration.
const LEAST_CANVAS: (f32, f32) = (150.0, 80.0);
const WIDEST_ICON: f32 = 64.0;
/// The words of a class that say whose icon it is or how it is drawn, and not what it shows.
const NOT_PICTURES: &str = "icon icons ico fa fas far fab solid regular light bi mdi glyph glyphicon material symbols svg btn \
    button ui el ant anticon lucide octicon feather codicon ti pi ri bx ph js xs sm md lg xl fw outline outlined fill \
    filled line small large root action";
const CARETS: [&str; 7] = ["caret", "switcher", "toggle", "expand", "twist", "chevron", "ocl"];

impl Dom<'_> {
    /// The controls, and all else that a person could use now, in document order.
    pub fn usable(&self) -> Vec<NodeId> {
        // Components keep such fields for their own purposes.
        let is_inner = |node: NodeId| {
            self.is_field(node)
                && self.attr(node, "aria-hidden") == "true"
                && self.attr(node, "tabindex") == "-1"
        };
        let mut nodes: Vec<_> = self.controls().filter(|node| !is_inner(*node)).collect();
        let bare: Vec<_> = self.elements().filter(|node| self.bare_role(*node).is_some()).collect();
        // Something that listens around others only does so on their behalf.
        let is_wrapper = |at: usize, node: NodeId| {
            let holds = |inner: &NodeId| self.page.contains(node, *inner);
            let is_item = matches!(self.role(node), "row" | "listitem") || self.is_roving(node);
            self.bare_role(node) == Some("clickable")
                && !is_item
                && (bare.get(at + 1).is_some_and(holds)
                    || self.page.descendants(node).any(|inner| self.is_control(inner)))
        };
        nodes.extend((0..).zip(&bare).filter(|(at, node)| !is_wrapper(*at, **node)).map(|it| it.1));
        nodes.sort_by_key(|node| node.index());
        nodes
    }

    /// `canvas`, `draggable` or `clickable`, for what is no control and no part of one.
    pub fn bare_role(&self, node: NodeId) -> Option<&'static str> {
        let (page, has) = (self.page, |name| self.page.attr(node, name).is_some());
        let role = if page.tag(node) == "canvas" || self.role(node) == "application" {
            let rect = page.layout(node)?.rect;
            (rect.width >= LEAST_CANVAS.0 && rect.height >= LEAST_CANVAS.1).then_some("canvas")?
        } else if has(":grab") || self.attr(node, "draggable") == "true" {
            "draggable"
        } else if has(":listens") || self.is_roving(node) || self.is_listened_for(node) {
            let is_brief = self.text(node, LONGEST_TEXT + 1).chars().count() <= LONGEST_TEXT;
            let is_one = || self.role(node) == "row" || self.lines(node).len() <= MOST_LINES;
            let is_holder = matches!(page.tag(node), "label" | "form" | "ul" | "ol" | "table");
            (is_brief && !is_holder && is_one()).then_some("clickable")?
        } else {
            return None;
        };
        let is_own = self.is_visible(node) && !self.is_control(self.control_at(node));
        is_own.then_some(role)
    }

    /// An item with no control of its own, in a list that listens for all of them.
    fn is_listened_for(&self, node: NodeId) -> bool {
        let listens = |list| self.page.attr(list, ":listens").is_some();
        self.role(node) == "listitem"
            && self.page.parent(node).is_some_and(listens)
            && !self.page.descendants(node).any(|inner| self.is_control(inner))
    }

    /// One of several items among which the arrow keys move the focus.
    fn is_roving(&self, node: NodeId) -> bool {
        let (page, takes_focus) = (self.page, |node| self.page.attr(node, "tabindex").is_some());
        let is_item =
            matches!(self.role(node), "" | "listitem" | "row") && page.tag(node) != "section";
        let mut siblings =
            page.parent(node).into_iter().flat_map(|above| page.child_elements(above));
        takes_focus(node)
            && is_item
            && siblings.any(|other| {
                other != node && page.tag(other) == page.tag(node) && takes_focus(other)
            })
    }

    /// The part of a tree's item that opens it, which a click on the item itself may not.
    pub fn is_caret(&self, node: NodeId) -> bool {
        let page = self.page;
        let says_so = |node| {
            let class = self.attr(node, "class");
            CARETS.iter().any(|word| class.contains(word)) || class.ends_with("iconContainer")
        };
        let is_small =
            || page.layout(node).is_some_and(|it| (1.0..WIDEST_ICON).contains(&it.rect.width));
        let mut above = page.ancestors(node).take(4).take_while(|above| {
            !says_so(*above) || self.role(*above) == "treeitem" || !self.text(*above, 1).is_empty()
        });
        matches!(page.tag(node), "span" | "i" | "div" | "svg")
            && is_small()
            && says_so(node)
            && self.text(node, 2).chars().all(|sign| !sign.is_alphanumeric())
            && above.any(|above| {
                self.role(above) == "treeitem" && page.attr(above, "aria-expanded").is_some()
            })
    }

    /// A word for what an element with no name shows, such as "trash".
    pub fn icon(&self, node: NodeId) -> Option<String> {
        if self.is_caret(node) {
            return Some("expand or collapse".into());
        }
        let parts: Vec<_> = self.page.subtree(node).take(6).collect();
        let marks = parts.iter().flat_map(|part| {
            let file =
                self.attr(*part, "src").rsplit('/').next().and_then(|file| file.split('.').next());
            let named = ["data-icon", "data-testid", "icon"].map(|name| self.attr(*part, name));
            named
                .into_iter()
                .chain(file)
                .map(|mark| (true, mark))
                .chain(self.page.classes(*part).map(|class| (false, class)))
        });
        let pictures = marks.filter_map(|(is_name, mark)| {
            let is_plain =
                mark.chars().all(|sign| sign.is_ascii_alphabetic() || "-_".contains(sign));
            let words: Vec<_> = mark
                .trim_end_matches("Icon")
                .split(['-', '_'])
                .filter(|word| !word.is_empty())
                .collect();
            let is_picture =
                |word: &&&str| NOT_PICTURES.split_whitespace().all(|other| other != **word);
            let own: Vec<_> = words.iter().filter(is_picture).copied().collect();
            (is_plain
                && !own.is_empty()
                && !is_generated(mark)
                && !is_state(mark)
                && !mark.starts_with("Mui"))
            .then(|| ((is_name, own.len() < words.len()), own.join(" ").to_lowercase()))
        });
        pictures
            .max_by_key(|(rank, _)| *rank)
            .map(|(_, word)| word)
            .filter(|_| !self.is_field(node))
    }
}
