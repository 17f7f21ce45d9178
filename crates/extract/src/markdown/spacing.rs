//! Neighbours that only a style sheet holds apart, such as the tags under a post.

use tabreel_page::{NodeId, Page};

/// Whether two siblings with no space between them are still separate words.
pub(crate) fn stand_apart(page: &Page, one: NodeId, other: NodeId) -> bool {
    const REACH: usize = 8;
    if are_prices(page, one, other) {
        return true;
    }
    let is_box = |node| matches!(page.tag(node), "a" | "span" | "time" | "small");
    if !is_box(one) || !is_box(other) {
        return false;
    }
    if let Some((left, right)) = page.layout(one).zip(page.layout(other))
        && (left.rect.y - right.rect.y).abs() < 1.0
        && left.rect.width > 0.0
        && right.rect.x - (left.rect.x + left.rect.width) > 2.0
    {
        return true;
    }
    if are_labels(page, one, other) {
        return true;
    }
    let last = page.subtree(one).rev().take(REACH).find_map(|node| page.as_text(node));
    let first = page.subtree(other).take(REACH).find_map(|node| page.as_text(node));
    let Some((last, first)) =
        last.zip(first).filter(|(last, first)| last.len() > 1 && first.len() > 1)
    else {
        return false;
    };
    let ends_word = last.ends_with(|c: char| c.is_lowercase() || matches!(c, ':' | ')'));
    let ends_number = last.ends_with(|c: char| c.is_ascii_digit());
    // A caption and its credit.
    let ends_sentence = last.ends_with('.') && !is_in_paragraph(page, one);
    are_two_links(page, one, other)
        || ((ends_word || ends_number || ends_sentence)
            && first.starts_with(|c: char| c.is_uppercase() || matches!(c, '$' | '€' | '£')))
        || ((ends_word || (ends_number && !is_in_paragraph(page, one)))
            && first.starts_with(|c: char| c.is_ascii_digit()))
}

/// An old price that is struck out, and the new one.
fn are_prices(page: &Page, one: NodeId, other: NodeId) -> bool {
    let is_struck = |node| page.is_struck(node) || matches!(page.tag(node), "s" | "del" | "strike");
    let has_number = |node| {
        let mut texts = page.subtree(node).take(8).filter_map(|part| page.as_text(part));
        texts.any(|text| text.contains(|c: char| c.is_ascii_digit()))
    };
    is_struck(one) != is_struck(other) && has_number(one) && has_number(other)
}

/// Word processors cut a paragraph into spans anywhere, even inside a number.
fn is_in_paragraph(page: &Page, node: NodeId) -> bool {
    page.ancestors(node).take(3).any(|up| page.tag(up) == "p")
}

/// Two of a row of like things, such as a film's year, length and rating.
fn are_labels(page: &Page, one: NodeId, other: NodeId) -> bool {
    page.attr(one, "class").is_some_and(|class| {
        page.attr(other, "class") == Some(class)
            && class
                .split([' ', '-', '_'])
                .any(|word| matches!(word, "item" | "tag" | "badge" | "chip" | "pill"))
    })
}

fn are_two_links(page: &Page, one: NodeId, other: NodeId) -> bool {
    page.attr(one, "href").zip(page.attr(other, "href")).is_some_and(|(one, other)| one != other)
}
