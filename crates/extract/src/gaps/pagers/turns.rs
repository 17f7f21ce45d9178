//! The pager of one list: where it says that the list stands, and the controls that turn it.

use std::cmp::Reverse;

use tabreel_page::{NodeId, Page};
use url::Url;

use super::addresses::Addresses;
use super::controls::{self, Direction};
use super::{Candidates, Coverage, Says, Sign, numbers, position_of, steps, totals};
use crate::blocks::zone;
use crate::{PagePosition, visible};

/// How many nodes on either side of a list may hold a total, or a control that has no role.
const REACH: usize = 1200;
/// A bare "Next" with more words than this between it and the list is about something else.
const MAX_WORDS_BETWEEN: f32 = 30.0;
const LEAPS: [&str; 8] = ["last", "first", "letzte", "erste", "derni", "premi", "últim", "jump"];

#[derive(Debug, Clone, Default)]
pub struct Pager {
    pub position: PagePosition,
    /// This page's number.
    pub page: Option<usize>,
    /// How many rows all pages have, where a range says so.
    pub total: Option<usize>,
    /// Numbers beside the list that may be its total, as in "245 results".
    pub counts: Vec<usize>,
    /// The pager's own numbers say that nothing follows.
    pub is_last: bool,
    pub next: Option<Turn>,
    pub previous: Option<Turn>,
    pub numbered: Vec<(usize, Turn)>,
    /// There is a control that leads back, even if it is disabled on this page.
    pub has_way_back: bool,
}

/// A way to another page.
#[derive(Debug, Clone)]
pub struct Turn {
    pub url: Option<Url>,
    pub control: Option<Control>,
    /// Otherwise it may lead to another article, which is then no fault.
    pub is_sure: bool,
}

/// An element of a live page.
#[derive(Debug, Clone)]
pub struct Control {
    pub handle: u32,
    pub tag: String,
    pub is_framed: bool,
}

/// From a list's first record to its last.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub first: NodeId,
    pub last: NodeId,
}

struct Surroundings<'a> {
    coverage: &'a Coverage<'a>,
    addresses: Addresses<'a>,
    list: Extent,
    rivals: &'a [Extent],
}

impl Extent {
    pub fn holds(self, page: &Page, node: NodeId) -> bool {
        (self.first..=page.last(self.last)).contains(&node)
    }
}

impl Pager {
    pub fn to_page(&self, number: usize) -> Option<&Turn> {
        self.numbered.iter().find(|(found, _)| *found == number).map(|(_, turn)| turn)
    }
}

pub(in crate::gaps) fn of_list(
    coverage: &Coverage<'_>,
    candidates: &Candidates,
    list: Extent,
    rivals: &[Extent],
) -> Pager {
    let page = coverage.page;
    let around = Surroundings { coverage, addresses: Addresses::of(page), list, rivals };
    let outside = |nodes: &[NodeId]| -> Vec<_> {
        nodes.iter().copied().filter(|&node| !list.holds(page, node)).collect()
    };
    let (texts, buttons) = (outside(&candidates.texts), outside(&candidates.controls));
    let mut signs = numbers::find(page, &around.addresses, &texts, true);
    signs.extend(steps::find(coverage, &around.addresses, &buttons));
    signs.extend(totals::find(coverage, &outside(&candidates.inputs)));
    signs.retain(|sign| around.is_its(sign.node));
    signs.sort_by_key(|sign| Reverse(around.closeness(sign.node)));

    let mut pager = Pager { position: position_of(&signs), ..Pager::default() };
    for sign in &signs {
        around.note(&mut pager, sign);
    }
    let near: Vec<_> = texts.into_iter().filter(|&text| around.is_near(text)).collect();
    pager.counts = around.counts(&near);

    let mut all = buttons;
    all.extend(candidates.inputs.iter().filter(|&&input| {
        matches!(page.attr(input, "type"), Some("submit" | "button")) && around.is_near(input)
    }));
    let roleless = near.iter().filter(|&&text| controls::control_around(page, text).is_none());
    all.extend(roleless.filter_map(|&text| page.parent(text)).filter(|&node| {
        page.attr(node, "class").is_some() && controls::says_only_direction(page, node)
    }));
    all.sort_unstable();
    all.dedup();
    let [back, on] = around.steps(&all, &signs);
    pager.has_way_back = back.is_some() || !pager.numbered.is_empty();
    // In a pager that is made of links, plain text is how a site disables one.
    let has_links = [back, on]
        .iter()
        .flatten()
        .any(|&it| around.turn(it, &signs).is_some_and(|it| it.url.is_some()));
    let is_off = |it: NodeId| {
        controls::is_disabled(page, it) || has_links && !controls::is_control(page, it)
    };
    let is_stopped = on.is_some_and(is_off);
    let usable = |control: Option<NodeId>| around.turn(control.filter(|&it| !is_off(it))?, &signs);
    let by_number = |step: isize| pager.to_page(pager.page?.checked_add_signed(step)?).cloned();
    let linked = || {
        let declared = || around.addresses.declared_next().filter(|_| rivals.is_empty());
        let url = signs.iter().find_map(|sign| sign.next.clone()).or_else(declared)?;
        Some(Turn { url: Some(url), control: None, is_sure: true })
    };
    let next = by_number(1).or_else(|| usable(on)).or_else(|| around.more_numbers(&signs));
    let (next, previous) = (next.or_else(linked), by_number(-1).or_else(|| usable(back)));
    pager.next = next.filter(|_| !pager.is_last && (!is_stopped || pager.position.has_later));
    pager.previous = previous.filter(|_| pager.page != Some(1));
    if pager.next.is_none() && !pager.is_last && !is_stopped {
        around.note_drop_down(&mut pager);
    }
    pager
}

impl Surroundings<'_> {
    fn page(&self) -> &Page {
        self.coverage.page
    }

    fn note(&self, pager: &mut Pager, sign: &Sign) {
        match sign.says {
            Says::Items { shown, total, first } if pager.total.is_none() => {
                pager.total = Some(total);
                pager.is_last |= first.is_some_and(|first| first + shown > total);
                pager.page = pager.page.or((first == Some(1)).then_some(1));
            }
            Says::Page { page, .. } => pager.page = pager.page.or(Some(page)),
            Says::Numbers { page: current, .. } if pager.numbered.is_empty() => {
                pager.page = current.or(pager.page);
                let turn = |(text, said): (NodeId, &str)| {
                    let number = said.trim_matches(|c: char| !c.is_alphanumeric()).parse().ok()?;
                    let control = controls::control_around(self.page(), text);
                    let control =
                        control.or(self.page().parent(text)).filter(|&it| it != sign.node)?;
                    Some((number, self.turn_by(control, true)?))
                };
                pager.numbered = visible::texts(self.page(), sign.node).filter_map(turn).collect();
            }
            _ => {}
        }
    }

    /// A list of the numbers from 1 on, under the name "page". In a form, it says what each page's address is.
    fn note_drop_down(&self, pager: &mut Pager) -> Option<()> {
        let page = self.page();
        let options = |select| {
            page.descendants(select).filter(|&it| page.tag(it) == "option").collect::<Vec<_>>()
        };
        let is_pager = |&select: &NodeId| {
            let named = ["name", "id", "class", "aria-label"]
                .iter()
                .filter_map(|name| page.attr(select, name));
            let counts = options(select)
                .into_iter()
                .zip(1..)
                .all(|(it, number): (_, usize)| page.text(it).trim().parse() == Ok(number));
            counts
                && named
                    .flat_map(crate::links::words)
                    .any(|word| matches!(word.as_str(), "page" | "seite"))
                && self.is_its(select)
        };
        let select = visible::nodes(page, page.root())
            .filter(|&it| page.tag(it) == "select" && self.is_near(it))
            .find(is_pager)?;
        let all = options(select);
        let at = all.iter().position(|&it| page.attr(it, "selected").is_some()).unwrap_or(0);
        (pager.position.has_earlier, pager.position.has_later) = (at > 0, at + 1 < all.len());
        let form = page.ancestors(select).find(|&up| page.tag(up) == "form")?;
        let is_plain = page.attr(form, "method").is_none_or(|it| it.eq_ignore_ascii_case("get"));
        let (name, next) = (page.attr(select, "name").filter(|_| is_plain)?, *all.get(at + 1)?);
        let own = self.addresses.resolve(page.attr(form, "action").unwrap_or_default())?;
        let (mut url, number) = (own.clone(), (at + 2).to_string());
        let others = own.query_pairs().filter(|(other, _)| other != name);
        url.query_pairs_mut()
            .clear()
            .extend_pairs(others)
            .append_pair(name, page.attr(next, "value").unwrap_or(&number));
        pager.next = Some(Turn { url: Some(url), control: None, is_sure: true });
        Some(())
    }

    /// Whether a node is about this list, and not another on the page.
    fn is_its(&self, node: NodeId) -> bool {
        const APART: zone::Zones = zone::ASIDE | zone::DIALOG | zone::REVIEWS | zone::COMMENTS;
        let (page, cut, own) = (self.page(), self.coverage.cut, self.closeness(node));
        let is_rivals = |rival: &Extent| {
            let theirs = visible::common_ancestor(page, node, rival.first);
            let is_between = |one: NodeId, other: NodeId| one < rival.first && rival.first < other;
            rival.holds(page, node)
                || theirs > own
                || theirs == own
                    && (is_between(self.list.last, node)
                        || node < self.list.first
                            && (rival.last < node || is_between(node, self.list.first)))
        };
        !self.list.holds(page, node)
            && cut.zones_at(page, node) & APART & !cut.zones_at(page, self.list.first) == 0
            && !controls::is_in_widget(page, node)
            && !self.rivals.iter().any(is_rivals)
    }

    /// Of two nodes, the nearer to the list has the greater.
    fn closeness(&self, node: NodeId) -> NodeId {
        visible::common_ancestor(self.page(), node, self.list.first)
    }

    fn is_near(&self, node: NodeId) -> bool {
        let (first, last) = (self.list.first.index(), self.page().last(self.list.last).index());
        (first.saturating_sub(REACH)..=last + REACH).contains(&node.index())
    }

    fn words_between(&self, node: NodeId) -> f32 {
        let blocks = |node| self.coverage.cut.within(self.page(), node);
        let (own, first, last) = (blocks(node), blocks(self.list.first), blocks(self.list.last));
        let (start, end) =
            if node < self.list.first { (own.end, first.start) } else { (last.end, own.start) };
        self.coverage.survey.words.over(&(start..end.max(start)))
    }

    fn counts(&self, texts: &[NodeId]) -> Vec<usize> {
        const MAX_BYTES: usize = 80;
        let page = self.page();
        let count = |&text: &NodeId| {
            let own = visible::text_of(page, text).filter(|own| own.contains(char::is_numeric))?;
            let is_offered = page.ancestors(text).take(4).any(|up| {
                controls::is_control(page, up)
                    || page.tag(up) == "li" && page.find(up, "a").is_some()
            });
            if is_offered
                || own.len() > MAX_BYTES
                || !self.is_its(text)
                || self.words_between(text) > MAX_WORDS_BETWEEN * 3.0
            {
                return None;
            }
            let is_in_pager = controls::pager_around(page, text).is_some();
            let small =
                page.ancestors(text).take(2).filter(|&up| page.descendants(up).nth(12).is_none());
            let lines = small.map(|up| visible::text(page, up)).filter(|it| it.len() <= MAX_BYTES);
            lines.chain([own.to_owned()]).find_map(|line| totals::count_in(&line, is_in_pager))
        };
        texts.iter().filter_map(count).collect()
    }

    /// The controls that lead back and on, disabled or not.
    fn steps(&self, all: &[NodeId], signs: &[Sign]) -> [Option<NodeId>; 2] {
        let page = self.page();
        let is_leap = |node| {
            visible::is_named(page, node, &LEAPS) || {
                let said = controls::label(page, node).to_lowercase();
                LEAPS.iter().any(|word| said.contains(word))
            }
        };
        let found: Vec<_> = all
            .iter()
            .filter_map(|&node| Some((node, controls::direction(page, node)?)))
            .filter(|&(node, _)| {
                let is_plain = controls::says_only_direction(page, node)
                    || self.is_in_pager(node, signs)
                    || page.attr(node, "rel") == Some("next");
                is_plain && page.attr(node, "aria-haspopup").is_none() && self.is_its(node)
            })
            .collect();
        let best = |wanted| {
            let rank = |&node: &NodeId| {
                let said = controls::label(page, node);
                let is_double =
                    said.contains(['»', '«']) || said.contains(">>") || said.contains("<<");
                let is_bare_double = is_double && !said.contains(char::is_alphabetic);
                (
                    !is_leap(node),
                    self.is_in_pager(node, signs),
                    !is_bare_double,
                    self.closeness(node),
                )
            };
            let all = found.iter().filter(|(_, direction)| *direction == wanted);
            all.map(|&(node, _)| node).max_by_key(rank)
        };
        match [Direction::Previous, Direction::Next].map(best) {
            [None, None] => self.arrows(all, signs),
            named => named,
        }
    }

    /// Buttons with no name are told by their order: back and on, or those between first and last.
    fn arrows(&self, all: &[NodeId], signs: &[Sign]) -> [Option<NodeId>; 2] {
        let page = self.page();
        let is_arrow = |&node: &NodeId| {
            self.is_near(node)
                && !visible::has_text(page, node)
                && ["aria-label", "title", "aria-haspopup"]
                    .iter()
                    .all(|name| page.attr(node, name).is_none())
                && self.is_in_pager(node, signs)
                && self.is_its(node)
        };
        match all.iter().copied().filter(is_arrow).collect::<Vec<_>>()[..] {
            [back, on] | [_, back, on, _] => [Some(back), Some(on)],
            _ => [None, None],
        }
    }

    /// In something that is called a pager, or beside numbers or a range.
    fn is_in_pager(&self, node: NodeId, signs: &[Sign]) -> bool {
        let page = self.page();
        let holders =
            page.ancestors(node).take(3).take_while(|&up| !page.contains(up, self.list.first));
        let is_beside = |up| {
            let has_numbers = |sign: &&Sign| !matches!(sign.says, Says::Earlier | Says::Later);
            signs.iter().filter(has_numbers).any(|sign| page.contains(up, sign.node))
        };
        controls::pager_around(page, node).is_some() || holders.last().is_some_and(is_beside)
    }

    fn turn(&self, control: NodeId, signs: &[Sign]) -> Option<Turn> {
        let page = self.page();
        let address = controls::address(page, control);
        let is_sure = self.is_in_pager(control, signs)
            || address.is_some_and(|address| self.addresses.turn(address).is_some());
        let continues = address.is_some_and(|it| self.addresses.continuation(it).is_some());
        // The "Next" of a form that has a table in it places an order.
        let may_act =
            address.is_none() && (is_posted(page, control) || is_in_wizard(page, control));
        let is_beside = self.words_between(control) <= MAX_WORDS_BETWEEN;
        (is_sure || !may_act && (continues || is_beside)).then(|| self.turn_by(control, is_sure))?
    }

    /// The "…" after the last of a row of numbers.
    fn more_numbers(&self, signs: &[Sign]) -> Option<Turn> {
        let page = self.page();
        let row = signs.iter().find(|sign| {
            matches!(sign.says, Says::Numbers { page: Some(page), highest } if page == highest)
        })?;
        let (text, _) =
            visible::texts(page, row.node).last().filter(|(_, it)| matches!(*it, "..." | "…"))?;
        self.turn_by(controls::control_around(page, text)?, true)
    }

    fn turn_by(&self, node: NodeId, is_sure: bool) -> Option<Turn> {
        let page = self.page();
        let address =
            controls::address(page, node).filter(|it| !it.starts_with('#') || it.contains('/'));
        let handle = page.mark(node, ":id").and_then(|handle| handle.parse().ok());
        let control = handle.map(|handle| Control {
            handle,
            tag: page.tag(node).to_owned(),
            is_framed: page.ancestors(node).any(|up| matches!(page.tag(up), "iframe" | "frame")),
        });
        let url = address.and_then(|address| self.addresses.resolve(address));
        // On a saved page, plain text where a link would be is how a site disables one.
        let is_inert = !controls::is_control(page, node) && !page.is_rendered();
        (!is_inert && !controls::is_disabled(page, node)).then_some(Turn { url, control, is_sure })
    }
}

fn is_posted(page: &Page, control: NodeId) -> bool {
    let submits = matches!(page.tag(control), "button" | "input")
        && page.attr(control, "type") != Some("button");
    let mut forms = page.ancestors(control).filter(|&up| page.tag(up) == "form");
    submits
        && forms
            .any(|form| page.attr(form, "method").is_some_and(|it| it.eq_ignore_ascii_case("post")))
}

fn is_in_wizard(page: &Page, control: NodeId) -> bool {
    let mut holders = std::iter::once(control).chain(page.ancestors(control)).take(6);
    holders.any(|up| visible::is_named(page, up, &["wizard", "step", "checkout", "survey", "quiz"]))
}
