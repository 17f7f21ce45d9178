//! What a pager's links and buttons say of themselves.

use tabreel_page::{NodeId, Page};

use crate::visible;

/// An element with more nodes than this holds the list too, whatever it is called.
const MAX_PAGER_NODES: usize = 400;

const PAGERS: [&str; 8] =
    ["pagin", "pager", "paging", "page-num", "pagenum", "pagenav", "page-nav", "page-link"];
/// Things with numbers and arrows that turn no pages.
const WIDGETS: [&str; 16] = [
    "carousel",
    "slick-dots",
    "slider",
    "slideshow",
    "swiper",
    "owl-",
    "splide",
    "glide__",
    "flickity",
    "gallery",
    "lightbox",
    "dots",
    "calendar",
    "datepicker",
    "stepper",
    "flex-control",
];
const NEXT: &str = "next older nächste weiter suivant siguiente próxim proxim successiv volgende następn nästa далее следующ 下一 次へ 次の 다음";
const PREVIOUS: &str = "prev newer vorherige précédent anterior precedente vorige poprzedn föregående предыдущ 上一 前へ 前の 이전";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Next,
    Previous,
}

fn small_holders(page: &Page, node: NodeId) -> impl Iterator<Item = NodeId> {
    let holders = std::iter::once(node).chain(page.ancestors(node)).take(7);
    holders.take_while(|&up| {
        page.last(up).index() - up.index() <= MAX_PAGER_NODES && page.tag(up) != "body"
    })
}

/// The outermost element around a node that is called a pager, and holds no list.
pub(super) fn pager_around(page: &Page, node: NodeId) -> Option<NodeId> {
    const MAX_TEXT_BYTES: usize = 400;
    let is_named = |&up: &NodeId| {
        visible::is_named(page, up, &["pag"]) && visible::is_named(page, up, &PAGERS)
    };
    let named = small_holders(page, node).filter(is_named);
    let is_short = |&up: &NodeId| {
        visible::texts(page, up).map(|(_, text)| text.len()).sum::<usize>() <= MAX_TEXT_BYTES
    };
    named.take_while(is_short).last()
}

pub(super) fn is_in_widget(page: &Page, node: NodeId) -> bool {
    small_holders(page, node).take(4).any(|up| {
        visible::is_named(page, up, &WIDGETS)
            || page.attr(up, "aria-roledescription").is_some()
            || matches!(page.attr(up, "role"), Some("tablist" | "radiogroup"))
    })
}

/// The link or button that a run of text is in.
pub(super) fn control_around(page: &Page, text: NodeId) -> Option<NodeId> {
    page.ancestors(text).take(3).find(|&up| is_control(page, up))
}

pub(super) fn is_control(page: &Page, node: NodeId) -> bool {
    matches!(page.tag(node), "a" | "button")
        || matches!(page.attr(node, "role"), Some("button" | "link"))
        || (page.tag(node) == "li" && page.attr(node, "tabindex").is_some())
}

/// Where a link leads, unless it only runs a script.
pub(super) fn address(page: &Page, control: NodeId) -> Option<&str> {
    let address = page.attr(control, "href")?.trim();
    (!matches!(address, "" | "#" | "#!") && !address.starts_with("javascript:")).then_some(address)
}

/// A control, and the wrappers that hold nothing else.
fn with_wrappers(page: &Page, control: NodeId) -> impl Iterator<Item = NodeId> {
    let wrappers =
        page.ancestors(control).take(2).take_while(|&up| page.child_elements(up).nth(1).is_none());
    std::iter::once(control).chain(wrappers)
}

pub(super) fn is_disabled(page: &Page, control: NodeId) -> bool {
    with_wrappers(page, control).any(|node| {
        page.attr(node, "disabled").is_some()
            || page.attr(node, "aria-disabled") == Some("true")
            // `disabled:opacity-50` is a style for when it is.
            || page.classes(node).any(|class| class.to_ascii_lowercase().ends_with("disabled") && !class.contains(':'))
    })
}

pub(super) fn is_current(page: &Page, node: NodeId) -> bool {
    with_wrappers(page, node).any(|node| {
        let classes = page.classes(node).filter(|class| !class.contains(':'));
        page.attr(node, "aria-current").is_some_and(|value| value != "false")
            || classes.flat_map(|class| class.split(['-', '_'])).any(|word| {
                ["active", "current", "selected", "currentpage"]
                    .iter()
                    .any(|state| word.eq_ignore_ascii_case(state))
            })
    })
}

/// Whether all that a control says is which way it turns, as "Next page" does and "Next step" does not.
pub(super) fn says_only_direction(page: &Page, control: NodeId) -> bool {
    const FILLERS: &str = "page pages go to the posts entries results items seite página pagina страница 页 頁 ページ chevron arrow keyboard navigate right left forward back before";
    let mut said = label(page, control);
    if said.trim().is_empty() {
        said = page.attr(control, "aria-label").unwrap_or_default().to_owned();
    }
    let is_known = |word: &str| {
        FILLERS.split(' ').any(|filler| filler == word)
            || NEXT.split(' ').chain(PREVIOUS.split(' ')).any(|start| word.starts_with(start))
    };
    said.to_lowercase().split(|c: char| !c.is_alphabetic()).all(|it| it.is_empty() || is_known(it))
}

/// Its text, or the value that a button of a form shows.
pub(super) fn label(page: &Page, control: NodeId) -> String {
    match page.tag(control) {
        "input" => page.attr(control, "value").unwrap_or_default().to_owned(),
        _ => visible::text(page, control),
    }
}

/// By its words, its arrow, or the names of its icon.
pub(super) fn direction(page: &Page, control: NodeId) -> Option<Direction> {
    const MAX_NODES: usize = 12;
    if page.descendants(control).nth(MAX_NODES).is_some() {
        return None;
    }
    let mut said = label(page, control);
    if !said.is_empty() && said.chars().all(|c| "›»>→⟩❯▶ ".contains(c)) {
        return Some(Direction::Next);
    }
    if !said.is_empty() && said.chars().all(|c| "‹«<←⟨❮◀ ".contains(c)) {
        return Some(Direction::Previous);
    }
    for node in with_wrappers(page, control).chain(page.descendants(control)) {
        let names = ["class", "rel", "aria-label", "title", "data-testid", "alt"]
            .iter()
            .filter_map(|name| page.attr(node, name));
        names.for_each(|name| said.extend([" ", name]));
    }
    let said =
        said.to_lowercase().replace("preview", "").replace("prevent", "").replace("nextui", "");
    let has = |words: &str, side: &str| {
        words.split(' ').any(|word| said.contains(word))
            || ["chevron-", "chevron_", "angle-"]
                .iter()
                .any(|icon| said.split(icon).skip(1).any(|rest| rest.starts_with(side)))
    };
    match (has(NEXT, "right"), has(PREVIOUS, "left")) {
        (true, false) => Some(Direction::Next),
        (false, true) => Some(Direction::Previous),
        _ => None,
    }
}
