//! A page's lists, the likeliest to be its main one first.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tabreel_page::{NodeId, Page};

use super::outline::{Amount, Outline, SEED, name_hash};
use super::repeats::{self, Member, Pattern, Span};
use super::tables;
use crate::blocks::zone;
use crate::gaps::Extent;
use crate::kind::Kind;
use crate::visible;

/// Of a page's lists, only so many are held against each other.
const MAX_LISTS: usize = 200;
/// In place of the order of one.
const EVERY_TABLE: usize = 0xffff;
const PRODUCT: &str = "product";

/// What a list is known by, on any of its pages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Template {
    place: u32,
    tag: String,
    /// Which of the tables in that place it is, by its headings and then by its order.
    table: Option<(u32, usize)>,
    pattern: Pattern,
    /// The shapes of the siblings that go on with a record.
    followers: Vec<u32>,
    /// The shape of the headings under which its records stand.
    pub(super) group: Option<u32>,
}

#[derive(Clone)]
pub(super) struct List {
    pub template: Template,
    pub table: Option<NodeId>,
    /// Where it is made of several tables: each, with its heading.
    pub sections: Vec<(NodeId, String)>,
    pub records: Vec<Span>,
    /// It is a menu, a footer or the like.
    pub is_furniture: bool,
    /// What its middling record holds.
    usual: Amount,
    score: f32,
}

impl Template {
    /// Of the one row that a product's page gives.
    pub(super) fn of_product() -> Self {
        let (place, table, pattern, followers, group) = Default::default();
        Self { place, tag: PRODUCT.to_owned(), table, pattern, followers, group }
    }

    /// Short, and the same whatever rows the list has.
    pub fn name(&self) -> String {
        if *self == Self::of_product() {
            return PRODUCT.to_owned();
        }
        let (headings, order) = self.table.unwrap_or((self.pattern.kind(), 0));
        let kind = if self.table.is_some() { "table" } else { "list" };
        let hash =
            (self.place ^ headings).wrapping_add(order as u32 + self.followers.len().min(1) as u32);
        format!("{kind}-{:04x}", (hash ^ hash >> 16) & 0xffff)
    }
}

impl List {
    pub fn extent(&self) -> Extent {
        let empty = self.table.unwrap_or_default();
        Extent {
            first: self.records.first().map_or(empty, |span| span.first),
            last: self.records.last().map_or(empty, |span| span.last),
        }
    }

    pub fn overlaps(&self, page: &Page, other: &Self) -> bool {
        let (own, theirs) = (self.extent(), other.extent());
        own.holds(page, theirs.first) || theirs.holds(page, own.first)
    }

    /// It could as well be the links under a login form.
    pub fn is_slight(&self) -> bool {
        self.is_furniture
            || self.usual.texts <= 2 && self.records.len() < 8
            || self.usual.controls > 0 && self.records.len() < 4
    }

    /// It is a menu or a pager, which nobody wants as rows.
    pub fn is_bare(&self) -> bool {
        self.table.is_none()
            && self.usual.texts <= 1
            && self.usual.pictures == 0
            && (self.is_furniture || self.usual.letters <= 8)
    }

    /// It may have a pager of its own.
    pub fn is_rival_of(&self, main: &Self) -> bool {
        !self.is_furniture
            && self.usual.texts >= 2
            && self.score >= main.score * 0.15
            && self.records.len() >= 3
    }
}

pub(super) fn find(outline: &Outline<'_>) -> Vec<List> {
    let page = outline.page;
    let mut lists = in_tables(outline);
    let tables: Vec<_> = lists.iter().filter_map(|list| list.table).collect();
    lists.extend(in_sections(outline, &lists));
    let mut places = HashMap::<u32, Vec<NodeId>>::default();
    for &node in &outline.elements {
        let outer = tables.partition_point(|&table| table < node).checked_sub(1);
        let is_in_table = outer.is_some_and(|at| page.contains(tables[at], node));
        if !is_in_table
            && !matches!(page.tag(node), "b" | "i" | "em" | "strong" | "code" | "sup" | "img")
        {
            places.entry(outline.place(node)).or_default().push(node);
        }
    }
    let has_siblings = |nodes: &Vec<NodeId>| {
        nodes.array_windows().any(|[a, b]| page.parent(*a) == page.parent(*b))
    };
    for nodes in places.into_values().filter(has_siblings) {
        let members: Vec<_> = nodes.into_iter().map(|node| Member::of(outline, node)).collect();
        for (pattern, members) in repeats::kinds(page, &members) {
            let firsts: Vec<_> = members.iter().map(|member| member.node).collect();
            let followers = repeats::follower_shapes(outline, &firsts).unwrap_or_default();
            lists.push(of_members(
                outline,
                template(outline, &firsts, pattern, followers),
                &members,
            ));
        }
    }
    let order = |a: &List, b: &List| {
        let rank = |list: &List| (list.is_furniture, list.extent().first);
        let by_score = b.score.total_cmp(&a.score);
        a.is_furniture.cmp(&b.is_furniture).then(by_score).then(rank(a).cmp(&rank(b)))
    };
    lists.sort_by(order);
    lists.truncate(MAX_LISTS);
    let factors: Vec<_> = lists.iter().map(|list| nesting(outline, list, &lists)).collect();
    lists.iter_mut().zip(factors).for_each(|(list, factor)| list.score *= factor);
    lists.sort_by(order);
    lists
}

/// A last page may have a single record, which nothing repeats.
pub(super) fn find_again(outline: &Outline<'_>, all: &[List], template: &Template) -> Option<List> {
    let page = outline.page;
    if let Some((headings, order)) = template.table {
        let tables = all.iter().filter_map(|list| Some((list, list.template.table?)));
        let merit = |(list, table): &(&List, (u32, usize))| {
            (table.0 == headings, list.template.place == template.place, table.1 == order)
        };
        let best =
            tables.filter(|it| matches!(merit(it), (true, ..) | (_, true, true))).max_by_key(merit);
        return best.map(|(list, _)| List { template: template.clone(), ..list.clone() });
    }
    let mut places = HashMap::<u32, Vec<Member>>::default();
    for &node in outline.elements.iter().filter(|&&node| page.tag(node) == template.tag) {
        let (place, member) = (outline.place(node), Member::of(outline, node));
        let is_surely_one =
            template.pattern.is_detailed() && template.pattern.likeness(&member) >= 0.7;
        if (place == template.place || is_surely_one) && template.pattern.admits(page, &member) {
            places.entry(place).or_default().push(member);
        }
    }
    let merit =
        |(place, members): &(u32, Vec<Member>)| (*place == template.place, members.len(), *place);
    let (_, members) = places.into_iter().max_by_key(merit)?;
    Some(of_members(outline, template.clone(), &members.iter().collect::<Vec<_>>()))
}

fn in_tables(outline: &Outline<'_>) -> Vec<List> {
    let page = outline.page;
    let (mut lists, mut seen) = (Vec::<List>::new(), HashMap::<_, usize>::default());
    for &table in outline.elements.iter().filter(|&&node| Kind::of(page, node) == Kind::Table) {
        if lists.last().and_then(|list| list.table).is_some_and(|outer| page.contains(outer, table))
        {
            continue;
        }
        let Some((headings, rows)) = tables::survey(outline, table) else { continue };
        let (place, has_header) = (outline.place(table), !headings.is_empty());
        let headings = headings.iter().fold(SEED, |hash, heading| name_hash(hash, heading));
        let order = *seen.entry((place, headings)).and_modify(|count| *count += 1).or_default();
        let template = Template {
            place,
            tag: page.tag(table).to_owned(),
            table: Some((headings, order)),
            pattern: Pattern::default(),
            followers: Vec::new(),
            group: None,
        };
        let records = rows.into_iter().map(|row| Span { first: row, last: row }).collect();
        lists.push(scored(
            outline,
            template,
            Some(table),
            records,
            if has_header { 2.5 } else { 1.2 },
        ));
    }
    lists
}

/// Tables in one place that have the same headings, each under a heading of its own, are also one list.
fn in_sections(outline: &Outline<'_>, tables: &[List]) -> Vec<List> {
    let (page, mut alike) = (outline.page, HashMap::<_, Vec<&List>>::default());
    for list in tables {
        let headings = list.template.table.map(|(headings, _)| headings).filter(|it| *it != SEED);
        headings
            .into_iter()
            .for_each(|it| alike.entry((list.template.place, it)).or_default().push(list));
    }
    let joined = |((_, headings), lists): ((u32, u32), Vec<&List>)| {
        let section = |list: &&List| {
            let table = list.table?;
            let heading = heading_before(page, None, &Span { first: table, last: table })?;
            Some((table, visible::one_line(&visible::text(page, heading))))
        };
        let sections: Vec<_> =
            lists.iter().map(section).collect::<Option<_>>().filter(|_| lists.len() > 1)?;
        let template =
            Template { table: Some((headings, EVERY_TABLE)), ..lists[0].template.clone() };
        let records = lists.iter().flat_map(|list| list.records.iter().cloned()).collect();
        Some(List { sections, ..scored(outline, template, lists[0].table, records, 2.5) })
    };
    alike.into_iter().filter_map(joined).collect()
}

fn template(
    outline: &Outline<'_>,
    firsts: &[NodeId],
    pattern: Pattern,
    followers: Vec<u32>,
) -> Template {
    let first = firsts.first().copied().unwrap_or_default();
    let group = group_shape(outline, &repeats::spans(outline, firsts, &followers));
    let tag = outline.page.tag(first).to_owned();
    Template { place: outline.place(first), tag, table: None, pattern, followers, group }
}

/// The element whose text is the last before a record, if that comes after the record before.
pub(super) fn heading_before(page: &Page, earlier: Option<&Span>, record: &Span) -> Option<NodeId> {
    const REACH: usize = 60;
    let end = earlier.map(|span| page.last(span.last));
    let between = page.preceding(record.first).take(REACH).take_while(|&node| Some(node) > end);
    let is_heading = |&up: &NodeId| {
        !page.contains(up, record.first)
            && !page.is_hidden(up)
            && (matches!(Kind::of(page, up), Kind::Heading(_))
                || visible::is_named(page, up, &["group", "section", "divider", "separator"])
                    && page.descendants(up).nth(6).is_none())
    };
    let mut texts = between.filter(|&node| visible::text_of(page, node).is_some());
    texts.find_map(|text| page.ancestors(text).take(3).find(is_heading))
}

fn group_shape(outline: &Outline<'_>, records: &[Span]) -> Option<u32> {
    let page = outline.page;
    let first = outline.shape(heading_before(page, None, records.first()?)?);
    let mut later = records.array_windows().filter_map(|[a, b]| heading_before(page, Some(a), b));
    later.any(|heading| outline.shape(heading) == first).then_some(first)
}

fn of_members(outline: &Outline<'_>, template: Template, members: &[&Member]) -> List {
    let firsts: Vec<_> = members.iter().map(|member| member.node).collect();
    let records = repeats::spans(outline, &firsts, &template.followers);
    let likeness: f32 = members.iter().map(|member| template.pattern.likeness(member)).sum();
    let regularity = likeness / members.len().max(1) as f32;
    let is_prose =
        matches!(template.tag.as_str(), "p" | "span" | "pre" | "blockquote" | "label" | "button");
    let is_sections = !template.followers.is_empty() && template.tag.starts_with('h');
    let weight = match (is_prose, is_sections) {
        (true, _) => 0.25,
        (_, true) => 0.6,
        _ => 1.0,
    };
    scored(outline, template, None, records, regularity.powf(1.5) * weight)
}

/// Many records, each with several fields, in the part of the page that is for its content.
fn scored(
    outline: &Outline<'_>,
    template: Template,
    table: Option<NodeId>,
    records: Vec<Span>,
    weight: f32,
) -> List {
    let (page, cut) = (outline.page, &outline.survey.cut);
    let mut amounts: Vec<_> =
        records.iter().map(|it| outline.amount_from(it.first, it.last)).collect();
    amounts.sort_unstable_by_key(|amount| (amount.texts, amount.letters));
    let usual = amounts.get(amounts.len().saturating_sub(1) / 2).copied().unwrap_or_default();
    let first = records.first().map(|span| span.first).or(table).unwrap_or_default();
    let holder = page.parent(first).unwrap_or(first);
    let zones = cut.zones_at(page, holder);
    let is_in = |zone| zones & zone != 0;
    let is_framing = is_in(zone::HEADER | zone::FOOTER) && !is_in(zone::MAIN | zone::ARTICLE);
    let is_bare = usual.texts <= 1 && usual.pictures == 0 && usual.letters < 40;
    let is_furniture =
        is_in(zone::NAVIGATION | zone::DIALOG) || is_framing || is_in(zone::MENU) && is_bare;
    let is_carousel = page
        .ancestors(first)
        .take(4)
        .any(|up| visible::is_named(page, up, &["carousel", "slider", "swiper", "slick"]));
    let place = [
        (is_in(zone::MENU), if table.is_some() { 0.8 } else { 0.35 }),
        (is_in(zone::ASIDE | zone::SIDEBAR), 0.35),
        (is_in(zone::CONSENT), 0.3),
        (is_in(zone::RELATED | zone::PROMOTION | zone::REVIEWS), 0.6),
        (is_carousel, 0.5),
        (is_in(zone::MAIN), 1.4),
        (usual.controls > 0 && usual.texts <= 2 && table.is_none(), 0.2),
        // Such a record is a section of the page, or a menu in a menu.
        (usual.headings > 3 || usual.links > 12 && usual.letters < usual.links * 30, 0.3),
        (usual.headings == 1, 1.3),
        (is_bare, 0.5),
    ];
    let place: f32 = place.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
    let fields = (usual.texts.min(6) + usual.pictures.min(1) * 2 + usual.links.min(1)) as f32;
    let size = (usual.letters.clamp(4, 200) as f32).sqrt();
    let count = (records.len() as f32 - 0.9).max(0.1).powf(0.75);
    let score = count * fields * size * place * weight;
    List { template, table, sections: Vec::new(), records, is_furniture, usual, score }
}

/// A list of rows or of sections gives way to the records in them, and a record's fields to the record.
fn nesting(outline: &Outline<'_>, list: &List, all: &[List]) -> f32 {
    let page = outline.page;
    let letters = |list: &List| {
        let sample = list.records.iter().map(|it| outline.amount_from(it.first, it.last).letters);
        sample.sum::<u32>() as f32
    };
    let holds = |outer: &List, inner: &List| {
        let (around, within) = (outer.extent(), inner.extent());
        inner.records.len() > outer.records.len()
            && around.holds(page, within.first)
            && around.holds(page, within.last)
    };
    let is_made_of = |outer: &List, inner: &List| {
        let Amount { texts, pictures, links, headings, .. } = inner.usual;
        let is_record = inner.table.is_some()
            || links + headings + pictures > 0 && texts + pictures >= 2
            || texts >= 3
            || inner.template.tag == "li" && links > 0;
        is_record && letters(inner) >= letters(outer) * 0.7
    };
    let is_wrapper = all.iter().any(|inner| holds(list, inner) && is_made_of(list, inner));
    let is_field = all.iter().any(|outer| {
        holds(outer, list)
            && outer.records.len() > 2
            && outer.usual.texts <= 40
            && outer.score >= list.score * 0.25
            && !is_made_of(outer, list)
    });
    if is_wrapper || is_field { 0.2 } else { 1.0 }
}
