//! "2 of 6" with buttons to go back and on, beside a list. That is a pager whatever its words are.

use tabreel_page::{NodeId, Page, tags};

use super::{Coverage, controls};
use crate::visible;

const MAX_BAR_NODES: usize = 80;
const MAX_WORDS: usize = 5;
const MIN_ITEMS: usize = 3;
/// A wizard's step may hold a table, and then only its word tells it from a page.
const NOT_PAGES: &str = "step schritt étape paso passo etapa stap steg krok шаг 步 ステップ 단계 question frage pregunta slide photo foto image bild";

/// `text` is in `node`, and says "`at` of `pages`".
pub(super) fn turns_pages(
    coverage: &Coverage<'_>,
    node: NodeId,
    text: &str,
    at: usize,
    pages: usize,
) -> bool {
    let page = coverage.page;
    let holders = std::iter::once(node).chain(page.ancestors(node)).take(3);
    let mut holders = holders.take_while(|&up| page.descendants(up).nth(MAX_BAR_NODES).is_none());
    let Some((bar, back, on)) = holders.find_map(|up| {
        let mut buttons = visible::nodes(page, up).filter(|&it| {
            controls::is_control(page, it)
                && controls::address(page, it).is_none()
                && page.attr(it, "aria-haspopup").is_none()
        });
        Some((up, buttons.next()?, buttons.last()?))
    }) else {
        return false;
    };
    let is_dead_end = (at > 1 && controls::is_disabled(page, back))
        || (at < pages && controls::is_disabled(page, on));
    let own = visible::texts(page, node);
    let own = own.filter(|&(it, _)| controls::control_around(page, it).is_none());
    let own = own.map(|(_, text)| text).collect::<Vec<_>>().join(" ");
    let said = text.to_lowercase();
    if is_dead_end
        || own.split_whitespace().count() > MAX_WORDS
        || NOT_PAGES.split(' ').any(|word| said.contains(word))
    {
        return false;
    }
    // Where all are there, the number counts slides, or the rows that are chosen.
    let ends_in_number = own.ends_with(char::is_numeric);
    let list = |side: Option<NodeId>| list_in(page, side.filter(|&it| coverage.returns(it))?);
    let [before, after] = neighbours(page, bar);
    match list(before).or_else(|| list(after).filter(|&(_, is_table)| is_table)) {
        Some((size, true)) => ends_in_number || !(pages..=pages + 1).contains(&size),
        Some((size, false)) => size != pages,
        None => false,
    }
}

/// The largest elements that end just before a bar and begin just after it, unless they are navigation.
fn neighbours(page: &Page, bar: NodeId) -> [Option<NodeId>; 2] {
    const REACH: usize = 64;
    let is_seen =
        |&node: &NodeId| visible::text_of(page, node).is_some() || page.tag(node) == "img";
    let sides = [
        page.preceding(bar).take(REACH).find(is_seen),
        page.following(bar).take(REACH).find(is_seen),
    ];
    sides.map(|seen| {
        let holder = page.ancestors(seen?).take_while(|&up| !page.contains(up, bar)).last();
        holder.filter(|&up| !matches!(page.tag(up), "nav" | "header" | "aside" | "footer"))
    })
}

/// How many items the first list in an element has, and whether they are a table's rows.
fn list_in(page: &Page, holder: NodeId) -> Option<(usize, bool)> {
    const REACH: usize = 400;
    visible::nodes(page, holder).take(REACH).find_map(|list| {
        let last = page.child_elements(list).last()?;
        let is_table = page.tag(last) == "tr" || page.attr(last, "role") == Some("row");
        let is_item = |&item: &NodeId| {
            page.tag(item) == page.tag(last)
                && visible::has_text(page, item)
                && (is_table || !page.subtree(item).any(|it| tags::is_field(page.tag(it))))
        };
        let may_be_list = is_table || matches!(page.tag(last), "li" | "div" | "article" | "a");
        let is_row = page.attr(list, "role") == Some("row");
        let size =
            (may_be_list && !is_row).then(|| page.child_elements(list).filter(is_item).count())?;
        (size >= MIN_ITEMS).then_some((size, is_table))
    })
}
