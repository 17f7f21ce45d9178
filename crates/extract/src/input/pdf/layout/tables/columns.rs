//! Settling a table's columns from all of its lines.

use super::super::lines::Line;
use super::super::phrases::{self, Phrase};
use super::super::rules::Rules;
use super::super::values::{self, Kind};
use super::super::words::Word;
use super::column::{self, Column};

/// A column while it may still be joined to its neighbour.
struct Strip {
    column: Column,
    /// The header's lines, and the body's, that have a phrase in it alone.
    named: Vec<usize>,
    filled: Vec<usize>,
    /// The number of characters of its longest cell.
    longest: usize,
    /// How many phrases of rows reach from it into the next.
    bridges: usize,
}

/// Also cuts the phrases that turn out to be two cells close together. `rules` are those of the header's page.
pub(super) fn settle(head: &mut [Line], body: &mut [&mut Line], rules: &Rules) -> Vec<Column> {
    let first = marked_out(&lowest_tier(head), body);
    head.iter_mut().for_each(|line| cut(line, &first, true));
    body.iter_mut().for_each(|line| cut(line, &first, false));
    let head = &lowest_tier(head);
    let mut strips = strips(marked_out(head, body), head, body);
    let height = head
        .last()
        .or(body.first().map(|line| &**line))
        .map_or(0.0, |it| it.baseline - it.size * 0.3);
    let is_open = |a: &Strip, b: &Strip| {
        rules.walls((a.column.right - 1.0, b.column.left + 1.0), height).next().is_none()
    };

    let walls = strips.array_windows().filter(|[a, b]| !is_open(a, b)).count();
    let names = strips.iter().filter(|strip| !strip.named.is_empty()).count();
    let is_grid = walls > 0 && walls + 1 >= names && names > 0;
    join(&mut strips, |a, b| {
        is_open(a, b) && (is_grid && !a.shares_header(b) || a.is_bridged_to(b))
    });

    join_values_to_names(&mut strips, is_open);
    // What has no name is a cell's label, sign or overflow, unless it has rows in common with both its neighbours.
    let rows = strips.iter().map(|strip| strip.filled.len()).max().unwrap_or(0);
    let is_stray = |strip: &Strip| {
        strip.named.is_empty()
            && strip.column.kind() == Kind::Words
            && strip.filled.len() * 2 <= rows.max(2)
    };
    let is_suffix = |a: &Strip, b: &Strip| {
        names > 0
            && b.named.is_empty()
            && b.longest <= 3
            && b.column.kind() == Kind::Words
            && a.column.kind() == Kind::Number
    };
    let is_overflow = |a: &Strip, b: &Strip| {
        names > 0 && is_stray(b) && a.column.kind() == Kind::Words && a.bridges > 0
    };
    let is_ragged = |a: &Strip, b: &Strip| {
        names > 0 && b.named.is_empty() && a.column.kind() == b.column.kind()
    };
    join(&mut strips, |a, b| {
        is_open(a, b)
            && (is_suffix(a, b)
                || is_overflow(a, b)
                || (is_stray(b) || is_ragged(a, b)) && a.shared_rows(b) == 0)
    });
    join(&mut strips, |a, b| is_open(a, b) && is_stray(a) && a.shared_rows(b) == 0);
    strips.into_iter().map(|strip| strip.column).collect()
}

/// The column of a phrase, which may span several or lie between two.
pub(super) fn place(columns: &[Column], phrase: &Phrase) -> usize {
    let range = column::under(columns, phrase);
    let ends_in = |at: &usize| {
        phrase.kind == Kind::Number && columns.get(*at).is_some_and(|it| it.ends_at(phrase.right))
    };
    let at = range.clone().next_back().filter(ends_in).unwrap_or(range.start);
    at.min(columns.len().saturating_sub(1))
}

/// A stray word in a wide column would cut it in two, and keep its texts from showing how wide it is.
fn marked_out(head: &[Line], body: &[&mut Line]) -> Vec<Column> {
    let mut strips = strips(narrowest_first(Vec::new(), head, body), head, body);
    join(&mut strips, |a, b| {
        a.is_bridged_to(b) && b.column.kind() == Kind::Words && a.shared_rows(b) * 4 < a.bridges
    });
    narrowest_first(
        strips.iter().map(|it| Column::new(it.column.left, it.column.right)).collect(),
        head,
        body,
    )
}

/// Narrow phrases mark the columns out, so that a wide one is seen to span them.
fn narrowest_first(mut columns: Vec<Column>, head: &[Line], body: &[&mut Line]) -> Vec<Column> {
    let is_lowest = |at: usize, phrase: &Phrase| {
        !head.iter().skip(at + 1).any(|line| line.crosses(phrase.left, phrase.right))
    };
    let names = head
        .iter()
        .enumerate()
        .flat_map(|(at, line)| line.phrases.iter().map(move |it| (!is_lowest(at, it), it, true)));
    let cells = body.iter().flat_map(|line| {
        line.phrases.iter().map(|it| (line.phrases.len() == 1 && !it.kind.is_value(), it, false))
    });
    let mut all: Vec<_> = names.chain(cells).collect();
    all.sort_by(|a, b| {
        a.0.cmp(&b.0).then((a.1.right - a.1.left).total_cmp(&(b.1.right - b.1.left)))
    });

    all.into_iter().for_each(|(_, phrase, is_header)| column::add(&mut columns, phrase, is_header));
    columns
}

fn cut(line: &mut Line, columns: &[Column], is_header: bool) {
    let is_alone = line.phrases.len() == 1;
    let pieces = |phrase: Phrase| {
        let under = columns.get(column::under(columns, &phrase)).unwrap_or_default();
        let has_word_each = is_header && under.len() > 2 && under.len() == phrase.words.len();
        let is_one = |a: &Word, b: &Word| {
            let is_edge = |[left, right]: &[Column; 2]| {
                let is_between = a.right < right.left + 1.0 && b.left > left.right - 1.0;
                let is_amount = Kind::of(&b.text) == Kind::Number
                    && right.ends_at(b.right)
                    && right.kind() == Kind::Number;
                let is_typed = !b.follows_space || b.style.is_monospaced;
                is_amount
                    || is_typed
                        && !is_alone
                        && is_between
                        && (right.starts_at(b.left)
                            || is_header && (left.ends_at(a.right) || right.ends_at(phrase.right)))
            };
            let is_touching_amount = a.text.chars().count() > 1
                && values::is_money(&b.text)
                && under.last().is_some_and(|it| it.ends_at(b.right));
            phrases::is_glued(a, b) && !is_touching_amount
                || !has_word_each && !under.array_windows().any(is_edge)
        };
        match under.len() {
            0 | 1 => vec![phrase],
            _ => phrase.words.chunk_by(is_one).map(|words| Phrase::new(words.to_vec())).collect(),
        }
    };
    line.phrases = std::mem::take(&mut line.phrases).into_iter().flat_map(pieces).collect();
}

fn strips(columns: Vec<Column>, head: &[Line], body: &[&mut Line]) -> Vec<Strip> {
    let strip = |column: &Column| Strip {
        column: column.clone(),
        named: Vec::new(),
        filled: Vec::new(),
        longest: 0,
        bridges: 0,
    };
    let mut strips: Vec<_> = columns.iter().map(strip).collect();
    let lines = head.iter().map(|it| (it, true)).chain(body.iter().map(|it| (&**it, false)));
    for (at, (line, is_header)) in lines.enumerate() {
        for phrase in &line.phrases {
            match strips.get_mut(column::under(&columns, phrase)).unwrap_or_default() {
                [only] if is_header => only.named.push(at),
                [only] => {
                    only.filled.push(at);
                    only.longest = only.longest.max(phrase.text.plain.chars().count());
                }
                // One name over two strips that have none of their own makes them one column.
                [spanned @ .., _] => {
                    let weight =
                        if is_header { body.len() } else { usize::from(line.phrases.len() > 1) };
                    spanned.iter_mut().for_each(|strip| strip.bridges += weight);
                }
                [] => {}
            }
        }
    }
    strips
}

fn join(strips: &mut Vec<Strip>, is_one: impl Fn(&Strip, &Strip) -> bool) {
    let mut joined = Vec::<Strip>::new();
    for strip in strips.drain(..) {
        match joined.last_mut() {
            Some(last) if is_one(last, &strip) => last.absorb(strip),
            _ => joined.push(strip),
        }
    }
    *strips = joined;
}

/// The header without the names that stand over two others, and so in no column of their own.
fn lowest_tier(head: &[Line]) -> Vec<Line> {
    let is_spanning = |line: &Line, phrase: &Phrase| {
        let (lower, upper): (Vec<_>, Vec<_>) =
            head.iter().partition(|it| it.baseline > line.baseline + line.size * 0.9);
        let is_bare = |name: &Phrase| {
            let mut others =
                upper.iter().flat_map(|it| &it.phrases).filter(|it| !std::ptr::eq(*it, phrase));
            !others.any(|it| it.left < name.right && it.right > name.left)
        };
        lower.iter().flat_map(|it| it.phrases.array_windows()).any(|[a, b]| {
            a.right <= phrase.centre()
                && phrase.centre() <= b.left
                && is_bare(a)
                && is_bare(b)
                && !column::line_up(a, phrase)
                && !column::line_up(b, phrase)
        })
    };
    let own = |line: &Line| {
        line.phrases.iter().filter(|it| !is_spanning(line, it)).cloned().collect::<Vec<_>>()
    };
    head.iter().map(own).filter(|phrases| !phrases.is_empty()).map(Line::new).collect()
}

/// A name and its values do not overlap if they are set to different sides of a wide column.
fn join_values_to_names(strips: &mut Vec<Strip>, is_open: impl Fn(&Strip, &Strip) -> bool) {
    let is_empty = |strip: &&Strip| !strip.named.is_empty() && strip.filled.is_empty();
    loop {
        let choices = strips.iter().enumerate().filter(|(_, it)| it.named.is_empty()).filter_map(
            |(at, own)| {
                let is_free = |other: &&Strip| {
                    is_empty(other)
                        || other.column.kind() == Kind::Words
                            && own.column.kind() == Kind::Number
                            && !other.named.is_empty()
                            && own.shared_rows(other) == 0
                };
                let left = at
                    .checked_sub(1)
                    .and_then(|it| strips.get(it))
                    .filter(|it| is_free(it) && is_open(it, own));
                let right = strips.get(at + 1).filter(|it| is_free(it) && is_open(own, it));
                let is_stray = own.column.kind() == Kind::Words && own.filled.len() < 2;
                let (is_doubtful, takes_right) = match (left, right) {
                    (None, None) => return None,
                    (Some(left), Some(right)) => {
                        let is_nearer = right.column.left - own.column.right
                            < own.column.left - left.column.right;
                        (
                            true,
                            own.column
                                .is_set_left()
                                .unwrap_or(is_nearer && own.column.kind() != Kind::Number),
                        )
                    }
                    (_, right) => (false, right.is_some()),
                };
                Some(((is_stray, is_doubtful), if takes_right { at } else { at - 1 }))
            },
        );
        let Some((_, at)) = choices.min() else { return };
        let right = strips.remove(at + 1);
        strips.get_mut(at).into_iter().zip([right]).for_each(|(left, right)| left.absorb(right));
    }
}

impl Strip {
    fn shared_rows(&self, other: &Self) -> usize {
        self.filled.iter().filter(|row| other.filled.binary_search(row).is_ok()).count()
    }

    fn shares_header(&self, other: &Self) -> bool {
        self.named.iter().any(|line| other.named.contains(line))
    }

    /// More rows run across the gap than keep it.
    fn is_bridged_to(&self, next: &Self) -> bool {
        let are_amounts =
            [self, next].iter().all(|it| it.column.kind() == Kind::Number && it.filled.len() > 1);
        let are_named = !self.named.is_empty() && !next.named.is_empty();
        self.bridges > self.shared_rows(next)
            && !are_named
            && !(are_amounts && self.shared_rows(next) > 0)
    }

    fn absorb(&mut self, mut next: Self) {
        self.column.absorb(next.column);
        self.named.append(&mut next.named);
        self.named.sort_unstable();
        self.filled.append(&mut next.filled);
        self.filled.sort_unstable();
        (self.longest, self.bridges) = (self.longest.max(next.longest), next.bridges);
    }
}
