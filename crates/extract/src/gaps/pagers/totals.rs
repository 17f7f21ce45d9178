//! Totals such as "1–25 of 140" and "Page 1 of 6". Their numbers are what tells, so any language will do.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use tabreel_page::{NodeId, Page};

use super::{Coverage, Says, Sign, bars, controls};
use crate::blocks::{Block, Form};
use crate::metadata::calendar;
use crate::{grid, visible};

const MAX_WORDS: u32 = 20;
const MAX_BYTES: usize = 160;

/// Two numbers with nothing else to go by are a total only with one of these between them.
const OF: [&str; 12] =
    ["/", "of", "out of", "von", "sur", "de", "di", "van", "av", "af", "z", "из"];

/// A number, and the text between it and the one before.
struct Number<'a> {
    value: usize,
    before: &'a str,
}

pub(super) fn find(coverage: &Coverage<'_>, inputs: &[NodeId]) -> Vec<Sign> {
    let (page, sizes) = (coverage.page, OnceCell::new());
    let mut signs = Vec::new();
    let mut read = |node: NodeId, text: &str| {
        let says = says(page, node, text, &|| sizes.get_or_init(|| list_sizes(coverage)));
        let says = says.map(|says| match says {
            Says::Perhaps { page, pages }
                if bars::turns_pages(coverage, node, text, page, pages) =>
            {
                Says::Page { page, pages }
            }
            _ => says,
        });
        signs.extend(says.map(|says| Sign { node, says, next: None }));
    };
    for (node, text) in inputs.iter().filter_map(|&input| around_input(page, input)) {
        read(node, &text);
    }
    for block in coverage.cut.blocks.iter().filter(|block| block.counts.digits > 1) {
        if block.form == Form::Table {
            // A grid may hold its own pager, in its last row or beside its rows.
            let grid::Parts { rows, others } = grid::parts(page, block.first);
            let footer =
                rows.last().filter(|&&row| rows.len() > 2 && grid::cells(page, row).len() == 1);
            let parts = others.iter().chain(footer).flat_map(|&part| visible::texts(page, part));
            let holders: BTreeSet<_> =
                parts.take(64).filter_map(|(text, _)| page.parent(text)).collect();
            let small =
                holders.into_iter().filter(|&node| page.descendants(node).nth(64).is_none());
            small.for_each(|node| read(node, &visible::text(page, node)));
        } else if is_short(block) {
            let texts = page
                .range(block.first, block.last)
                .filter(|&node| page.parent(node).is_some_and(|up| page.tag(up) != "option"));
            let texts: Vec<_> = texts.filter_map(|node| visible::text_of(page, node)).collect();
            read(visible::common_ancestor(page, block.first, block.last), &texts.join(" "));
        }
    }
    signs
}

/// "Page [2] of 5": the smallest element with a field's number and another, and its text with both.
fn around_input(page: &Page, input: NodeId) -> Option<(NodeId, String)> {
    const MAX_NODES: usize = 48;
    let value = page.attr(input, "value").filter(|value| value.parse::<u32>().is_ok())?;
    if !matches!(page.attr(input, "type"), None | Some("text" | "number" | "tel")) {
        return None;
    }
    let holders = page.ancestors(input).take(4);
    let mut holders = holders.take_while(|&up| page.descendants(up).nth(MAX_NODES).is_none());
    let holder = holders
        .find(|&up| visible::texts(page, up).any(|(_, text)| text.contains(char::is_numeric)))?;
    let texts = visible::nodes(page, holder).filter_map(|node| match node == input {
        true => Some(value),
        false => {
            visible::text_of(page, node).filter(|_| controls::control_around(page, node).is_none())
        }
    });
    Some((holder, texts.collect::<Vec<_>>().join(" ")))
}

fn is_short(block: &Block) -> bool {
    block.form != Form::Code
        && (2..=MAX_WORDS).contains(&block.counts.words)
        && block.counts.currencies == 0
}

/// The blocks of a pager that give a number in words.
pub(super) fn blocks(coverage: &Coverage<'_>, sign: &Sign) -> Vec<usize> {
    let has_total = |&at: &usize| {
        let block = &coverage.cut.blocks[at];
        let mut texts = coverage
            .page
            .range(block.first, block.last)
            .filter(|&node| controls::control_around(coverage.page, node).is_none());
        is_short(block)
            && texts.any(|node| {
                coverage.page.as_text(node).is_some_and(|text| {
                    text.contains(char::is_numeric) && text.contains(char::is_alphabetic)
                })
            })
    };
    let own = coverage.cut.within(coverage.page, sign.node);
    let is_total = own.len() == 1 && matches!(sign.says, Says::Items { .. } | Says::Page { .. });
    own.filter(|at| is_total || has_total(at)).collect()
}

fn says<'a>(
    page: &Page,
    node: NodeId,
    text: &str,
    sizes: &dyn Fn() -> &'a BTreeSet<usize>,
) -> Option<Says> {
    let numbers = if text.len() <= MAX_BYTES { numbers(text) } else { Vec::new() };
    let is_in_pager = || controls::pager_around(page, node).is_some();
    let is_date = || calendar::parse(text, true).is_some();
    let has_all = |total: usize| sizes().contains(&total);

    if let Some((first, last, total)) = numbers.array_windows().find_map(range) {
        let shown = last - first + 1;
        let is_regular = (first - 1) % shown == 0 || last == total;
        let is_total = is_in_pager()
            || (is_regular
                && !is_date()
                && (shown >= 10 || (shown >= 3 || first > 10) && sizes().contains(&shown)));
        // A list that has grown by scrolling may not have changed its total.
        return is_total.then(|| {
            if shown == total || has_all(total) {
                Says::Whole
            } else {
                Says::Items { shown, total, first: Some(first) }
            }
        });
    }
    let [Number { value: part, .. }, Number { value: all, before }] = numbers[..] else {
        return None;
    };
    if part == 0 || part > all || !is_of(before) || (all >= 1900 && is_date()) {
        return None;
    }
    let is_in_pager = is_in_pager();
    let is_count = || {
        if is_in_pager {
            part >= 5 && sizes().contains(&part)
        } else {
            part >= 10 && OF.contains(&before) && sizes().last() == Some(&part)
        }
    };
    if is_count() {
        return Some(if part == all {
            Says::Whole
        } else {
            Says::Items { shown: part, total: all, first: None }
        });
    }
    match is_in_pager {
        true if all == 1 => Some(Says::Whole),
        true if part < all => Some(Says::Page { page: part, pages: all }),
        _ if all == 1 => None,
        _ => Some(Says::Perhaps { page: part, pages: all }),
    }
}

/// The number in a text such as "245 results", "Total: 245" or "Showing 20 of 245". In a pager, any word will do.
pub(super) fn count_in(text: &str, is_in_pager: bool) -> Option<usize> {
    const COUNTED: &str = "result item record row entr product match total hit listing ergebnis treffer einträg artikel zeile gesamt résultat élément ligne produit risultat element fila registro 件 条 条结果 개 результат запис";
    const NOT_TOTALS: &str = "per |/ page|/page|select|chosen|cart|basket|pro seite|ausgew|par page|por página|more|limit";
    let (said, all) = (text.to_lowercase(), numbers(text));
    if NOT_TOTALS.split('|').any(|word| said.contains(word)) || said.contains(['$', '€', '£', '%'])
    {
        return None;
    }
    let is_counted = |word: &str| COUNTED.split(' ').any(|start| word.starts_with(start));
    let is_counted = said.split(|c: char| !c.is_alphabetic()).any(is_counted);
    let is_named =
        is_counted || is_in_pager && !said.contains("page") && said.ends_with(char::is_alphabetic);
    if let Some((_, _, total)) =
        all.array_windows().find_map(range).filter(|_| is_counted || is_in_pager)
    {
        return Some(total);
    }
    match all[..] {
        [Number { value, .. }] if is_named => Some(value),
        [Number { value: part, .. }, Number { value, before }]
            if is_counted && OF.contains(&before) =>
        {
            (part <= value).then_some(value)
        }
        _ => None,
    }
}

/// The first, the last and the total of a range. Some languages give the total first.
fn range([one, two, three]: &[Number<'_>; 3]) -> Option<(usize, usize, usize)> {
    let is_dash = |before: &str| {
        before.chars().count() <= 3 && before.contains(['-', '–', '—', '−', '~', '～', '〜'])
    };
    let is_word = |before: &str| {
        !before.is_empty() && before.chars().count() <= 7 && before.chars().all(char::is_alphabetic)
    };
    let in_order = ((is_dash(two.before) || is_word(two.before)) && is_of(three.before))
        .then_some((one.value, two.value, three.value));
    let total_first = (is_dash(three.before) && two.before.contains(char::is_alphabetic))
        .then_some((two.value, three.value, one.value));
    let is_sound =
        |&(first, last, total): &(usize, usize, usize)| 0 < first && first <= last && last <= total;
    in_order.filter(is_sound).or(total_first.filter(is_sound))
}

/// Whether the text between two numbers may mean "of".
fn is_of(before: &str) -> bool {
    before == "/"
        || (before.contains(char::is_alphabetic)
            && before.split_whitespace().count() <= 3
            && !before.contains(['.', ':', '|', '%', '·']))
}

fn numbers(mut text: &str) -> Vec<Number<'_>> {
    let mut found: Vec<Number<'_>> = Vec::new();
    while let Some((before, rest)) =
        text.find(|c: char| c.is_ascii_digit()).and_then(|at| text.split_at_checked(at))
    {
        text = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = rest.get(..rest.len() - text.len()).unwrap_or_default();
        let value = digits.parse::<usize>().unwrap_or(usize::MAX);
        let is_thousands =
            digits.len() == 3 && matches!(before, "," | "." | "'" | "\u{a0}" | "\u{202f}");
        // Digits among letters are a name, such as that of a commit.
        if !found.is_empty() && before.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Vec::new();
        }
        match found.last_mut().filter(|_| is_thousands) {
            Some(last) => last.value = last.value.saturating_mul(1000).saturating_add(value),
            None => found.push(Number { value, before: before.trim() }),
        }
    }
    found
}

/// How many items each returned list has, and how many rows each table.
fn list_sizes(coverage: &Coverage<'_>) -> BTreeSet<usize> {
    let (page, cut) = (coverage.page, coverage.cut);
    let mut lists: HashMap<(usize, &str), usize> = HashMap::default();
    let mut sizes = BTreeSet::new();
    let kept = &coverage.returned;
    for element in cut.elements.iter().skip(1).filter(|element| kept.over(&element.blocks) > 0.0) {
        *lists.entry((element.parent, page.tag(element.node))).or_default() += 1;
    }
    sizes.extend(lists.into_values());
    for (_, table) in cut
        .blocks
        .iter()
        .enumerate()
        .filter(|&(at, block)| block.form == Form::Table && coverage.is_kept(at))
    {
        let rows = grid::parts(page, table.first).rows.into_iter();
        let records = rows.filter(|&row| {
            !page.is_hidden(row) && visible::has_text(page, row) && !grid::is_header_row(page, row)
        });
        sizes.insert(records.count());
    }
    sizes
}
