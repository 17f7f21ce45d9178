//! TeX draws an underscore as a short rule.

use super::super::drawing::Rect;
use super::words::Word;

/// In points. A longer rule is no underscore in any running text.
const LONGEST: f64 = 12.0;
/// How many words near one baseline are looked at.
const MOST_NEAR: usize = 200;

/// Adds one to each word that such a rule joins to the next. The rules are level with the words.
pub(super) fn restore(words: &mut [Word], rules: impl Iterator<Item = Rect>) {
    let mut short = rules.filter(|it| it.height() < 0.5 && it.width() < LONGEST).peekable();
    if short.peek().is_none() {
        return;
    }
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    for rule in short {
        let from = words.partition_point(|it| it.baseline < rule.y0 - 2.0);
        let near = words.iter().enumerate().skip(from).take(MOST_NEAR);
        let mut level = near
            .take_while(|(_, it)| it.baseline < rule.y0 + 1.0)
            .filter(|(_, it)| (0.2..0.7).contains(&(rule.width() / it.size)));
        let touches = |gap: f64, word: &Word| (-0.05..0.14).contains(&(gap / word.size));
        let is_followed = level.clone().any(|(_, it)| touches(it.left - rule.x1, it));
        let before = level.find(|(_, it)| is_followed && touches(rule.x0 - it.right, it));
        if let Some(word) = before.map(|(at, _)| at).and_then(|at| words.get_mut(at)) {
            word.text.push('_');
            word.right = rule.x1;
        }
    }
}
