//! The record that an element sits in.

use tabreel_page::NodeId;

use crate::excerpt::Length;
use crate::words::{has_phrase, plain, tidy};
use crate::{Dom, Purpose};

const RECORD_ROLES: [&str; 3] = ["row", "listitem", "article"];

const LONGEST_RECORD: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The row, item or card, or a dialog that only asks for a yes or a no.
    pub record: Option<NodeId>,
    /// What the record says, less its buttons.
    pub record_text: String,
    /// The name of the dialog, group or part of the page.
    pub section: String,
}

impl Setting {
    /// One line that tells an element from its look-alikes.
    pub fn summary(&self) -> String {
        if self.record.is_some() { tidy(&self.record_text, 120) } else { self.section.clone() }
    }
}

impl Dom<'_> {
    pub fn setting(&self, node: NodeId) -> Setting {
        let record = self
            .records_of(node)
            .map(|record| (record, self.record_text(record, node)))
            .find(|(_, text)| !text.is_empty());
        let (record, record_text) = record.unzip();
        Setting {
            record,
            record_text: record_text.unwrap_or_default(),
            section: self.section_at(node, Length::Stored),
        }
    }

    /// The ancestors that stand for one thing among others, nearest first.
    pub(crate) fn records_of(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let is_limit = |above: NodeId| {
            matches!(self.page.tag(above), "body" | "main" | "nav")
                || matches!(self.role(above), "menu" | "listbox" | "tablist")
        };
        let within = self.page.ancestors(node).take_while(move |above| !is_limit(*above));
        within.filter(move |above| match self.role(*above) {
            "dialog" | "alertdialog" => {
                !self.page.descendants(*above).any(|inner| self.is_field(inner))
            }
            // A table or a list that lays a form out has a label where a record would have its data.
            _ if self.is_field(node) && !self.has_twin_beside(*above, node) => false,
            role if RECORD_ROLES.contains(&role) => true,
            _ => self.has_twin_beside(*above, node),
        })
    }

    /// Whether a sibling of `holder`, made from the same template, has a control like `node`.
    fn has_twin_beside(&self, holder: NodeId, node: NodeId) -> bool {
        let kind = |node| (self.page.tag(node), self.page.classes(node).next());
        let siblings = self
            .page
            .parent(holder)
            .into_iter()
            .flat_map(|parent| self.page.child_elements(parent));
        let mut alike = siblings
            .take(200)
            .filter(|other| *other != holder && kind(*other) == kind(holder))
            .filter(|other| !self.are_page_parts(holder, *other))
            .take(4)
            .peekable();
        alike.peek().is_some() && {
            let name = self.name(node);
            let is_twin =
                |inner| self.page.tag(inner) == self.page.tag(node) && self.name(inner) == name;
            alike.any(|other| self.page.descendants(other).take(300).any(is_twin))
        }
    }

    /// Such as `#content` and `#menu`, which may well have a link in common.
    fn are_page_parts(&self, one: NodeId, other: NodeId) -> bool {
        let page = self.page;
        let is_part = |node| {
            let id = self.attr(node, "id");
            !id.is_empty() && !id.contains(char::is_numeric) && page.classes(node).next().is_none()
        };
        let tags = |node| page.child_elements(node).map(|child| page.tag(child));
        page.parent(one) == Some(page.body())
            && is_part(one)
            && is_part(other)
            && !tags(one).eq(tags(other))
    }

    /// What in a record does not say whose it is. A button that it begins with is its name.
    fn asides(&self, record: NodeId, node: NodeId) -> impl Fn(NodeId) -> bool {
        let is_word = |piece: &NodeId| {
            self.page.as_text(*piece).is_some_and(|text| text.contains(char::is_alphanumeric))
        };
        let first =
            self.legible(record, |_| false).find(is_word).filter(|_| self.role(record) == "row");
        move |inner| {
            let is_name = first.is_some_and(|first| self.page.contains(inner, first));
            inner == node || matches!(self.role(inner), "button" | "menu" | "tooltip") && !is_name
        }
    }

    /// Each piece of a record's text, with the heading of its column.
    pub(crate) fn cells(&self, record: NodeId, node: NodeId) -> Vec<(String, String)> {
        let page = self.page;
        let table = page.ancestors(record).take(2).find(|above| page.tag(*above) == "table");
        let head = table
            .and_then(|table| page.find(table, "tr"))
            .filter(|head| *head != record && page.find(*head, "td").is_none());
        let cell = |piece: NodeId| {
            let text = tidy(page.as_text(piece)?, 120);
            let at = page.child_elements(record).position(|cell| page.contains(cell, piece));
            let column = head
                .zip(at)
                .and_then(|(head, at)| page.child_elements(head).nth(at))
                .map(|cell| plain(&self.text(cell, 40)));
            (!text.is_empty()).then(|| (column.unwrap_or_default(), text))
        };
        self.legible(record, self.asides(record, node)).filter_map(cell).take(40).collect()
    }

    /// Whether `text` is all, or a whole piece, of what an element's record says.
    pub fn record_says(&self, node: NodeId, text: &str) -> bool {
        let Setting { record, record_text, .. } = self.setting(node);
        record_text == text
            || record
                .is_some_and(|record| self.cells(record, node).iter().any(|(_, cell)| cell == text))
    }

    /// What a record's other fields hold.
    pub(crate) fn entries(&self, record: NodeId, node: NodeId) -> impl Iterator<Item = String> {
        let fields = self
            .page
            .descendants(record)
            .filter(move |inner| *inner != node && self.page.tag(*inner) == "input");
        fields.take(20).filter_map(|field| self.value(field))
    }

    /// The key of an element's record. For what is read, only a label among others, such as "Total", is one.
    pub fn key_for(&self, node: NodeId, purpose: Purpose) -> Option<String> {
        let record = self.setting(node).record?;
        let is_labelled = |key: &String| {
            !key.contains(char::is_numeric)
                && self
                    .page
                    .parent(record)
                    .is_some_and(|rows| self.page.child_elements(rows).count() > 1)
        };
        self.key_of(record, node).filter(|key| purpose != Purpose::Read || is_labelled(key))
    }

    fn record_text(&self, record: NodeId, node: NodeId) -> String {
        self.record_text_at(record, node, Length::Stored)
    }

    pub(crate) fn record_text_at(&self, record: NodeId, node: NodeId, length: Length) -> String {
        let text = self.text_without(record, length.or(LONGEST_RECORD), self.asides(record, node));
        // "Edit | Delete" beside a link says nothing about whose it is, but the row around them does.
        let is_all_actions = self.role(record) != "row" && self.role(record) != "article" && {
            let prose = self.text_without(record, 40, |inner| self.is_control(inner));
            !prose.chars().any(char::is_alphanumeric)
                && self.page.ancestors(record).any(|above| RECORD_ROLES.contains(&self.role(above)))
        };
        match text.chars().any(char::is_alphanumeric) {
            true if is_all_actions => String::new(),
            true => text,
            // A row of an editable table has its data in its fields.
            false => self.entries(record, node).next().unwrap_or_default(),
        }
    }

    /// The piece of a record's text that best tells it from its siblings.
    pub fn key_of(&self, record: NodeId, node: NodeId) -> Option<String> {
        let siblings = self
            .page
            .parent(record)
            .into_iter()
            .flat_map(|parent| self.page.child_elements(parent));
        let others: Vec<_> = siblings
            .filter(|other| *other != record)
            .take(500)
            .map(|other| self.pieces(other))
            .collect();
        let pieces = self.legible(record, self.asides(record, node)).take(40).filter_map(|piece| {
            let text = tidy(self.page.as_text(piece)?, 81);
            let is_fit = text.chars().any(char::is_alphanumeric)
                && text.chars().count() <= 80
                && crate::words::timeless(&text) == text;
            let is_shared = others.iter().any(|pieces| pieces.contains(&plain(&text)));
            let is_title =
                self.page.ancestors(piece).take_while(|above| *above != record).any(|above| {
                    matches!(self.page.tag(above), "th" | "a" | "strong" | "b" | "label")
                        || self.role(above) == "heading"
                });
            // A bare small number is more likely the row's position than its name.
            let is_number = text.len() < 4 && !text.chars().any(char::is_alphabetic);
            (is_fit && !is_shared).then_some(((is_number, !is_title), text))
        });
        pieces.min_by_key(|(rank, _)| *rank).map(|(_, text)| text)
    }

    /// Those of `nodes` that sit in the record, dialog or section that has `text` in it.
    pub fn within_text(&self, nodes: &[NodeId], text: &str) -> Vec<NodeId> {
        let wanted = plain(text);
        // The less of the page that has to be taken in to meet the text, the better; a whole cell beats part of one.
        let rank = |node: &NodeId| {
            let Setting { record, section, .. } = self.setting(*node);
            let outer = self.records_of(*node).skip_while(|holder| Some(*holder) != record).take(2);
            let by_record = outer.enumerate().find_map(|(depth, holder)| {
                let is_foreign = |inner| {
                    depth > 0
                        && record.is_some_and(|record| {
                            self.page.parent(inner) == self.page.parent(record)
                        })
                };
                let whole = self.legible(holder, is_foreign).any(|piece| {
                    self.page.as_text(piece).is_some_and(|piece| plain(piece) == wanted)
                });
                (whole || has_phrase(&self.text_without(holder, LONGEST_RECORD, is_foreign), text))
                    .then_some(depth * 2 + usize::from(!whole))
            });
            let by_dialog = || {
                let dialog = self
                    .page
                    .ancestors(*node)
                    .find(|above| self.role(*above).ends_with("dialog"))?;
                has_phrase(&self.text(dialog, LONGEST_RECORD), text).then_some(6)
            };
            // A card that is the last of its list has no twin to show that it is one.
            let by_surroundings = || {
                let mut around =
                    self.page.ancestors(*node).map(|above| self.record_text(above, *node));
                (record.is_none() && has_phrase(&around.find(|text| !text.is_empty())?, text))
                    .then_some(7)
            };
            let by_section =
                || has_phrase(&section, text).then(|| 4 + usize::from(plain(&section) != wanted));
            by_record.or_else(by_section).or_else(by_dialog).or_else(by_surroundings)
        };
        let ranked: Vec<_> = nodes.iter().filter_map(|node| Some((rank(node)?, *node))).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, node)| node).collect()
    }

    fn pieces(&self, record: NodeId) -> Vec<String> {
        self.legible(record, |_| false)
            .take(80)
            .filter_map(|piece| self.page.as_text(piece))
            .map(plain)
            .collect()
    }
}
