//! The pages of one article or thread as a single text.

use crate::{Error, Mode, Options, narrow, outline};

/// What every page begins with, such as the title, stays on the first. What every page ends with stays on the last.
pub fn join_pages(pages: &[String]) -> String {
    let blocks: Vec<Vec<&str>> = pages.iter().map(|page| blocks(page)).collect();
    let [Some(first), Some(last)] = [blocks.first(), blocks.last()] else { return String::new() };
    let common = |same: &dyn Fn(&[&str]) -> usize| {
        blocks.iter().map(|page| same(page).min(page.len().saturating_sub(1))).min().unwrap_or(0)
    };
    let head = common(&|page| {
        page.iter().zip(first).take_while(|(one, other)| is_same(one, other)).count()
    });
    let tail = common(&|page| {
        page.iter().rev().zip(last.iter().rev()).take_while(|(one, other)| one == other).count()
    });
    let kept = blocks.iter().enumerate().flat_map(|(at, page)| {
        let start = if at == 0 { 0 } else { head };
        let end = if at + 1 == blocks.len() { page.len() } else { page.len() - tail };
        page.get(start..end.max(start)).unwrap_or_default()
    });
    kept.copied().collect::<Vec<_>>().join("\n\n")
}

/// Applies `start`, `end`, `query` and the outline to joined Markdown.
pub fn narrow_whole(text: &str, options: &Options) -> Result<String, Error> {
    let narrowed = narrow(text, options)?;
    Ok(if options.mode == Mode::Outline {
        outline::outline(&narrowed, options.format)
    } else {
        narrowed
    })
}

/// A title may say which page it is on.
fn is_same(one: &str, other: &str) -> bool {
    let is_numbered = |long: &str, short: &str| {
        long.strip_prefix(short)
            .is_some_and(|rest| rest.len() < 24 && rest.contains(char::is_numeric))
    };
    one == other || one.starts_with("# ") && is_numbered(one, other)
}

fn blocks(text: &str) -> Vec<&str> {
    text.trim().split("\n\n").collect()
}
