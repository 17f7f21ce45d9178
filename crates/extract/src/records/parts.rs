//! A copy of each record as a small tree, which outlives its page.

use std::sync::Arc;

use foldhash::HashMap;
use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Page};

use super::lists::{List, heading_before};
use super::outline::{Outline, is_icon, mark};
use super::repeats::Span;
use super::sorts::{CURRENCIES, Sort, sort_of};
use super::{Body, Record, Rows, hash, naming};
use crate::fields::{self, Value};
use crate::kind::Kind;
use crate::markdown::{self, address, spacing};
use crate::product;
use crate::{Warning, visible};

const MAX_PRICE_LETTERS: u32 = 24;

#[derive(Default)]
pub(super) struct Part {
    pub role: Role,
    /// None unless it is an element.
    pub markup: Option<Arc<Markup>>,
    pub value: Box<str>,
    /// What the page calls it.
    pub label: Option<Arc<str>>,
    /// What its first text looks like.
    pub sort: Sort,
    /// What parts it from the text before.
    pub gap: Gap,
    pub children: Vec<Part>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Element,
    Text,
    Link,
    Picture,
    /// The moment that a `time` element stands for.
    Moment,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Markup {
    pub tag: String,
    /// As a sorted set.
    pub classes: Vec<u32>,
    pub shape: u32,
    pub name: Option<String>,
    pub is_block: bool,
    pub is_struck: bool,
    /// A button, a box or an icon.
    pub is_control: bool,
}

struct Copier<'a> {
    outline: &'a Outline<'a>,
    fields: HashMap<NodeId, Value>,
    markups: HashMap<u64, Arc<Markup>>,
    gap: Gap,
}

pub(super) fn read(outline: &Outline<'_>, list: &List, most: usize) -> Rows {
    let (page, extent) = (outline.page, list.extent());
    let holder = visible::common_ancestor(page, extent.first, extent.last);
    let fields = fields::find(page, holder).into_iter().map(|field| (field.node, field.value));
    let mut copier =
        Copier { outline, fields: fields.collect(), markups: HashMap::default(), gap: Gap::None };
    let (header, spans) = header(outline, &list.records);
    let (mut records, mut group, mut earlier) = (Vec::new(), None, None);
    for span in spans.iter().take(most) {
        let siblings = std::iter::successors(Some(span.first), |&it| page.next_sibling(it));
        let mut root = Part::default();
        siblings
            .take_while(|&it| it <= span.last)
            .for_each(|it| copier.copy(it, &mut root.children));
        // A record's own classes tell of its state, and do not name its fields.
        if let [only] = &mut root.children[..] {
            root.children = std::mem::take(&mut only.children);
        }
        label_siblings(&mut root.children, false);
        name_by_header(&mut root, &header);
        let text = hash(root.text());
        let heading = list.template.group.and_then(|shape| {
            heading_before(page, earlier.replace(span), span)
                .filter(|&it| outline.shape(it) == shape)
        });
        group = heading.map(|it| visible::one_line(&visible::text(page, it))).or(group);
        root.children.extend(group.as_deref().map(|group| Part {
            label: Some("group".into()),
            gap: Gap::Line,
            ..Part::leaf(Role::Text, group)
        }));
        records.push(Record {
            body: Body::Parts(root),
            text,
            mark: mark(page, span.first, span.last),
        });
    }
    Rows { records, warnings: strays(outline, list).into_iter().collect(), ..Rows::default() }
}

/// A list that is laid out as a table has a row of headings, which may look like one of its records.
fn header<'a>(outline: &Outline<'_>, records: &'a [Span]) -> (Vec<Arc<str>>, &'a [Span]) {
    let page = outline.page;
    let Some(([first, second], _)) = records.split_first_chunk() else {
        return (Vec::new(), records);
    };
    let is_head = |node| {
        let mut near = std::iter::once(node).chain(page.child_elements(node).take(1));
        near.any(|it| visible::is_named(page, it, &["head", "columns", "labels"]))
    };
    let before = |node: NodeId| {
        let earlier = page.child_elements(page.parent(node)?).take_while(|&it| it < node);
        earlier.filter(|&it| outline.shows_anything(it)).last()
    };
    let is_first = is_head(first.first) && !is_head(second.first);
    let above = before(first.first).or_else(|| before(page.parent(first.first)?));
    let row = if is_first { Some(first.first) } else { above };
    let headings = row.map(|row| cells_of(outline, row)).unwrap_or_default();
    let headings: Vec<_> =
        headings.into_iter().map(|it| visible::one_line(&visible::text(page, it))).collect();
    let are_names =
        headings.iter().all(|it| visible::is_name(it) && !it.contains(char::is_numeric));
    let fits = headings.len() > 1 && headings.len() == cells_of(outline, second.first).len();
    let is_told = row.is_some_and(|row| {
        is_head(row)
            || headings.len() > 2
                && outline.amount(row).controls == 0
                && outline.amount(row).links == 0
    });
    if !(fits && are_names && is_told) {
        return (Vec::new(), records);
    }
    (headings.into_iter().map(Arc::from).collect(), &records[usize::from(is_first)..])
}

/// Where an element first has several children.
fn cells_of(outline: &Outline<'_>, mut row: NodeId) -> Vec<NodeId> {
    loop {
        let cells: Vec<_> =
            outline.page.child_elements(row).filter(|&it| outline.shape(it) != 0).collect();
        match cells[..] {
            [only] => row = only,
            _ => return cells,
        }
    }
}

fn name_by_header(mut row: &mut Part, header: &[Arc<str>]) {
    let elements = |part: &Part| part.children.iter().filter(|it| it.role == Role::Element).count();
    while !header.is_empty() && elements(row) == 1 && row.children[0].role == Role::Element {
        row = &mut row.children[0];
    }
    if elements(row) == header.len() {
        let cells = row.children.iter_mut().filter(|it| it.role == Role::Element);
        cells
            .zip(header)
            .filter(|(_, name)| !name.is_empty())
            .for_each(|(cell, name)| cell.label = Some(name.clone()));
    }
}

/// "Colour:" names what follows it, and is then no value.
/// A term that begins a whole record is its title.
fn label_siblings(parts: &mut [Part], is_in_record: bool) {
    let mut label: Option<Arc<str>> = None;
    let last = parts.iter().rposition(|part| part.sort != Sort::Nothing).unwrap_or(0);
    for (at, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.sort != Sort::Nothing) {
        let (text, tag) = (part.only_text().unwrap_or_default(), part.tag());
        let is_term =
            matches!(tag, "dt" | "th") && (at > 0 || is_in_record) || text.ends_with([':', '：']);
        if is_term
            && at < last
            && part.link().is_none()
            && visible::is_name(text)
            && !text.is_empty()
        {
            label = Some(text.trim_end_matches([':', '：', ' ']).into());
            part.label = Some("".into());
        } else if part.label.is_none() {
            part.label = label.take();
        }
    }
}

/// What stands between the records, says as much as one, and is not like them.
fn strays(outline: &Outline<'_>, list: &List) -> Option<Warning> {
    let page = outline.page;
    let is_stray = |[one, next]: &&[Span; 2]| {
        let mut between =
            std::iter::successors(page.next_sibling(one.last), |&it| page.next_sibling(it));
        let usual = outline.amount_from(next.first, next.last).letters;
        list.template.group.is_none()
            && page.parent(one.last) == page.parent(next.first)
            && between
                .by_ref()
                .take_while(|&it| it < next.first)
                .any(|it| outline.amount(it).letters * 2 > usual)
    };
    let count = list.records.array_windows().filter(is_stray).count();
    let message =
        format!("Items between the records that are not like them, and were left out: {count}.");
    (count > 0).then_some(Warning { kind: WarningKind::Rows, message, incomplete: false })
}

impl Copier<'_> {
    fn copy(&mut self, node: NodeId, into: &mut Vec<Part>) {
        let page = self.outline.page;
        if let Some(text) = page.as_text(node) {
            return self.text(text, into);
        }
        let kind = Kind::of(page, node);
        if self.outline.shape(node) == 0 {
            return;
        } else if matches!(kind, Kind::Break | Kind::Rule) {
            return self.gap = Gap::Line;
        }
        let markup = self.markup(node, kind);
        let edge = if markup.is_block {
            Gap::Line
        } else if kind == Kind::Control {
            Gap::Space
        } else {
            Gap::None
        };
        self.gap = self.gap.max(edge);
        let mut children = Vec::new();
        if let Some(text) = self.whole_text(node, kind) {
            self.text(&text, &mut children);
        } else if kind != Kind::Mute {
            let mut previous = None;
            for child in page.children(node) {
                if previous.replace(child).is_some_and(|it| spacing::stand_apart(page, it, child)) {
                    self.gap = self.gap.max(Gap::Space);
                }
                self.copy(child, &mut children);
            }
            label_siblings(&mut children, true);
        }
        self.gap = self.gap.max(edge);
        let address =
            |address: Option<&str>| address::resolved(address?, self.outline.base.as_ref());
        let own = match kind {
            Kind::Link => address(page.attr(node, "href")).map(|it| Part::leaf(Role::Link, &it)),
            Kind::Image if !is_icon(page, node) => {
                address(address::image_source(page, node)).map(|it| Part::leaf(Role::Picture, &it))
            }
            _ if markup.tag.ends_with("time") => {
                page.attr(node, "datetime").map(|it| Part::leaf(Role::Moment, it))
            }
            _ => None,
        };
        let sort = children.iter().map(|child| child.sort).find(|sort| *sort != Sort::Nothing);
        children.extend(own);
        children.shrink_to_fit();
        let named = ["data-label", "data-th"].iter().find_map(|name| page.attr(node, name));
        let inner = children.iter().filter(|it| it.label.as_deref() != Some(""));
        let inner = Some(inner.collect::<Vec<_>>())
            .filter(|it| it.len() == 1)
            .and_then(|it| it[0].label.clone());
        let label = named
            .filter(|name| visible::is_name(name) && !name.is_empty())
            .map(Arc::from)
            .or(inner);
        let part = Part {
            markup: Some(markup),
            label,
            sort: sort.unwrap_or_default(),
            children,
            ..Part::default()
        };
        into.push(part);
    }

    /// For an element that is read as one value: a field, an icon that has a name, or an amount that is set in pieces.
    fn whole_text(&self, node: NodeId, kind: Kind) -> Option<String> {
        let (page, amount) = (self.outline.page, self.outline.amount(node));
        match self.fields.get(&node) {
            Some(Value::Text(text) | Value::Choice(text)) => return Some(text.clone()),
            Some(Value::Tick(state)) => {
                return Some(if *state == Some(true) { "[x]" } else { "[ ]" }.into());
            }
            None => {}
        }
        let is_icon = amount.letters == 0
            && kind != Kind::Link
            && (amount.pictures == 0 || kind == Kind::Image && is_icon(page, node));
        if is_icon {
            let name = ["aria-label", "title", "alt"].iter().find_map(|name| page.attr(node, name));
            return name.filter(|name| visible::is_name(name)).map(str::to_owned);
        }
        (amount.letters <= MAX_PRICE_LETTERS && amount.links + amount.pictures == 0)
            .then(|| amount_in(page, node))?
    }

    fn text(&mut self, text: &str, into: &mut Vec<Part>) {
        let edge = |is_space: bool| if is_space { Gap::Space } else { Gap::None };
        let mut shown = visible::one_line(text);
        shown.retain(|c| !markdown::is_invisible(c));
        self.gap = self.gap.max(edge(text.starts_with(char::is_whitespace)));
        if shown.trim().is_empty() {
            return;
        }
        let gap = std::mem::replace(&mut self.gap, edge(text.ends_with(char::is_whitespace)));
        // A framework writes "12" and " points" as two runs.
        match into.last_mut().filter(|last| last.role == Role::Text && gap != Gap::Line) {
            Some(last) => {
                let joined =
                    [&*last.value, if gap == Gap::Space { " " } else { "" }, &shown].concat();
                *last = Part { gap: last.gap, ..Part::leaf(Role::Text, &joined) };
            }
            None => into.push(Part { gap, ..Part::leaf(Role::Text, shown.trim()) }),
        }
    }

    fn markup(&mut self, node: NodeId, kind: Kind) -> Arc<Markup> {
        let (outline, page) = (self.outline, self.outline.page);
        let is_block = kind.is_block() || page.layout(node).is_some_and(|layout| layout.block);
        let is_struck = kind == Kind::Struck
            || page.is_struck(node)
            || outline.amount(node).letters <= MAX_PRICE_LETTERS
                && product::is_former_price(page, node);
        let classes = outline.classes(node);
        let is_control = matches!(page.tag(node), "button" | "input" | "svg" | "img" | "label")
            || page.attr(node, "role") == Some("button")
            || outline.amount(node).letters + outline.amount(node).pictures == 0;
        let names = naming::ATTRIBUTES.map(|name| page.attr(node, name));
        let key = hash((outline.shape(node), &classes, names, [is_block, is_struck, is_control]));
        let new = || {
            let (tag, shape, name) =
                (page.tag(node).to_owned(), outline.shape(node), naming::of_markup(page, node));
            Arc::new(Markup { tag, classes, shape, name, is_block, is_struck, is_control })
        };
        self.markups.entry(key).or_insert_with(new).clone()
    }
}

/// "$", "12" and "99" as "$12.99".
fn amount_in(page: &Page, node: NodeId) -> Option<String> {
    let pieces: Vec<_> = visible::texts(page, node).collect();
    let is_sign = |text: &str| {
        text.chars().count() <= 3 && text.contains(CURRENCIES) && !text.contains(char::is_numeric)
    };
    let all: String = pieces.iter().map(|(_, text)| *text).collect();
    let is_cents = |(at, (node, text)): (usize, &(NodeId, &str))| {
        let is_small =
            |up| page.tag(up) == "sup" || visible::is_named(page, up, &["cent", "frac", "decimal"]);
        at > 0
            && text.len() == 2
            && text.parse::<u8>().is_ok()
            && page.parent(*node).is_some_and(is_small)
    };
    let cents = pieces.iter().enumerate().position(is_cents);
    let numbers = pieces.iter().filter(|(_, text)| {
        text.starts_with(char::is_numeric) || text.starts_with(CURRENCIES) && !is_sign(text)
    });
    let is_amount = pieces.len() > 1
        && all.matches(CURRENCIES).count() == 1
        && all.matches(char::is_alphabetic).count() <= 2
        && (cents.is_some() || pieces.iter().any(|(_, text)| is_sign(text)))
        && numbers.count() == 1 + usize::from(cents.is_some());
    is_amount.then(|| {
        let mut amount = String::new();
        for (at, (node, text)) in pieces.iter().enumerate() {
            let is_apart = at > 0 && page.as_text(*node).is_some_and(|it| it.starts_with('\u{a0}'));
            let lacks_point = cents == Some(at) && amount.ends_with(char::is_numeric);
            amount.extend([
                if lacks_point {
                    "."
                } else if is_apart {
                    " "
                } else {
                    ""
                },
                text,
            ]);
        }
        amount
    })
}

impl Part {
    pub fn leaf(role: Role, value: &str) -> Self {
        let sort = if role == Role::Text { sort_of(value) } else { Sort::Nothing };
        Self { role, value: value.into(), sort, ..Self::default() }
    }

    pub fn tag(&self) -> &str {
        self.markup.as_ref().map_or("", |markup| &markup.tag)
    }

    /// It and all that it holds, in order.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|part| waiting.extend(part.children.iter().rev()))
        })
    }

    /// With its lines, and without the label that it begins with.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let unlabelled = self
            .children
            .iter()
            .skip_while(|it| self.label.is_some() && it.label.as_deref() == Some(""));
        let own = std::iter::once(self).chain(unlabelled.flat_map(Self::all));
        for part in own.filter(|part| part.role == Role::Text) {
            let gap = ["", " ", "\n"][if text.is_empty() { 0 } else { part.gap as usize }];
            text.extend([gap, &part.value]);
        }
        text
    }

    pub fn only_text(&self) -> Option<&str> {
        match (self.role, &self.children[..]) {
            (Role::Text, _) => Some(&self.value),
            (_, [only] | [only, Self { role: Role::Link | Role::Moment, .. }]) => only.only_text(),
            _ => None,
        }
    }

    fn link(&self) -> Option<&Self> {
        self.all().find(|part| part.role == Role::Link)
    }
}
