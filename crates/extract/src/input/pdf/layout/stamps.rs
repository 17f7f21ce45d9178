//! Large words that are set over a page's text, as "PAID" or "COPY" is.

use super::median;
use super::phrases::extent;
use super::words::Word;

/// How much larger than the text they are.
const LARGER: f64 = 1.8;
/// No more of a page's large lines are looked at.
const MOST: usize = 24;

/// Takes each out of the page's words.
pub(super) fn take(words: &mut Vec<Word>) -> Vec<Vec<Word>> {
    let Some(usual) = median(words.iter().map(|word| word.size)) else { return Vec::new() };
    let (large, small): (Vec<_>, Vec<_>) = words.iter().partition(|it| it.size > usual * LARGER);
    let lines = large.chunk_by(|a, b| a.baseline == b.baseline && a.size == b.size).take(MOST);
    let stamps: Vec<Vec<_>> = lines
        .filter(|line| is_over(line, &small, usual))
        .map(|line| line.iter().copied().cloned().collect())
        .collect();
    words.retain(|word| {
        word.size <= usual * LARGER || stamps.iter().flatten().all(|it| it.order != word.order)
    });
    stamps
}

/// It covers other words, or stands between the cells of lines that go on above and below it.
fn is_over(line: &[&Word], others: &[&Word], usual: f64) -> bool {
    let Some(first) = line.first() else { return false };
    let (left, right) = extent(line.iter().copied());
    let (top, foot) = (first.baseline - first.size * 0.7, first.baseline);
    let within = |from: f64, to: f64| {
        others.iter().filter(move |it| (from..to).contains(&(it.baseline - it.size * 0.3)))
    };
    let is_flanked = |from: f64, to: f64| {
        within(from, to).any(|it| it.right < left) && within(from, to).any(|it| it.left > right)
    };
    let letters: usize = line.iter().map(|it| it.text.matches(char::is_alphabetic).count()).sum();
    letters > 2
        && (within(top, foot).any(|it| it.left < right - usual && it.right > left + usual)
            || is_flanked(top, foot)
                && is_flanked(top - usual * 3.0, top)
                && is_flanked(foot, foot + usual * 3.0))
}
