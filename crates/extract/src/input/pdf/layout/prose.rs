//! Lines that are in no table, as headings, paragraphs, items and code.

use std::collections::BTreeMap;

use super::hyphens::{self, Vocabulary};
use super::lines::{self, Line};
use super::phrases::{self, Phrase};
use super::text::{Script, Text};
use super::values;
use super::{median, quantile};

/// How much larger than the running text a heading is, unless it is bold.
const LARGER: f64 = 1.13;
const LONGEST_HEADING: usize = 160;
/// In ems. Text that is narrower, such as an address, was seldom broken by its margin.
const NARROWEST_PROSE: f64 = 19.0;

pub(in super::super) struct Paragraph {
    pub text: Text,
    pub role: Role,
    size: f64,
    /// Its last line reaches the margin.
    is_open: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in super::super) enum Role {
    Plain,
    Heading(usize),
    Item { number: Option<usize>, indent: f64 },
    Code,
}

/// How the file sets its running text.
pub(super) struct Setting<'a> {
    size: f64,
    /// In ems, from one baseline to the next.
    leading: f64,
    is_bold: bool,
    is_monospaced: bool,
    vocabulary: &'a Vocabulary,
}

/// The size of most of the letters.
pub(super) fn usual_size<'a>(lines: impl Iterator<Item = &'a Line>) -> f64 {
    let mut counts = BTreeMap::<i64, usize>::new();
    for word in lines.flat_map(Line::words) {
        *counts.entry(step(word.size)).or_default() += word.text.len();
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(10.0, |(size, _)| size as f64 / 4.0)
}

/// The largest are of the first level.
pub(super) fn rank_headings<'a>(paragraphs: impl Iterator<Item = &'a mut Paragraph>) {
    let mut headings: Vec<_> =
        paragraphs.filter(|it| matches!(it.role, Role::Heading(_))).collect();
    headings.sort_by(|a, b| b.size.total_cmp(&a.size));
    for (level, same) in (1..).zip(headings.chunk_by_mut(|a, b| a.size - b.size < 0.4)) {
        same.iter_mut().for_each(|heading| heading.role = Role::Heading(level.min(6)));
    }
}

fn step(size: f64) -> i64 {
    (size * 4.0).round() as i64
}

impl<'a> Setting<'a> {
    /// `usual` is the size of all the text. Tables and small print may outweigh the prose around them.
    pub fn of<'b>(
        regions: impl Iterator<Item = &'b [Line]> + Clone,
        usual: f64,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let lines = || regions.clone().flatten();
        let ordinary =
            lines().filter(|line| !line.is_bold() && line.size <= 12.5).map(|line| line.size);
        let size = quantile(ordinary, 0.7).map_or(usual, |size| size.max(usual));
        let pairs = regions.clone().flat_map(|lines| lines.array_windows());
        let wrapped =
            pairs.filter(|[_, next]| next.phrases.first().is_some_and(Phrase::starts_small));
        let distances = wrapped.map(|[a, b]| b.distance(a)).filter(|it| (0.9..2.6).contains(it));
        let is_most = |is: fn(&Line) -> bool| {
            lines().filter(|line| is(line)).count() * 4 > lines().count() * 3
        };
        let leading = median(distances).unwrap_or(1.3);
        Self {
            size,
            leading,
            is_bold: is_most(Line::is_bold) && lines().count() > 8,
            is_monospaced: is_most(Line::is_monospaced),
            vocabulary,
        }
    }

    pub fn paragraphs(&self, lines: &[Line]) -> Vec<Paragraph> {
        // A long address or a formula may run past the margin.
        let wide = lines.iter().filter(|line| line.right - line.left > line.size * NARROWEST_PROSE);
        let furthest = lines.iter().map(|line| line.right).fold(f64::MIN, f64::max);
        let margin = quantile(wide.map(|line| line.right), 0.85).unwrap_or(furthest);
        let is_one = |a: &Line, b: &Line| {
            let is_alike =
                (a.size - b.size).abs() < a.size * 0.08 && a.left < b.right && b.left < a.right;
            let widest = match () {
                () if self.is_code(a) && self.is_code(b) => return b.distance(a) < 2.8,
                () if a.size > self.size * LARGER => 1.5,
                () => self.leading * 1.16,
            };
            // A browser makes room for what is raised or lowered.
            let has = |line: &Line, script| line.words().any(|it| it.script == Some(script));
            let room = [has(a, Script::Sub), has(b, Script::Super)].map(|it| f64::from(it) * 0.2);
            is_alike && b.distance(a) < widest.max(1.3) + room.iter().sum::<f64>()
        };
        let mut all = Vec::new();
        for block in lines.chunk_by(is_one) {
            if lines::are_listing(block) {
                let (text, size) = (code(block), self.size);
                all.push(Paragraph { text, role: Role::Code, size, is_open: false });
                continue;
            }
            let widest = block.iter().map(|line| line.right).fold(f64::MIN, f64::max);
            let at_margin =
                block.iter().filter(|line| widest - line.right < line.size * 3.0).count();
            let mut rest = block;
            while !rest.is_empty() {
                let margins = (widest, if at_margin >= 3 { widest } else { margin });
                let (own, others) = rest.split_at(self.length(rest, margins.0));
                all.extend(self.paragraph(own, margins, own.len() == block.len(), others));
                rest = others;
            }
        }
        all
    }

    fn is_code(&self, line: &Line) -> bool {
        !self.is_monospaced && line.is_monospaced()
    }

    /// How many of a block's first lines are one paragraph.
    fn length(&self, lines: &[Line], margin: f64) -> usize {
        let Some(first) = lines.first() else { return 0 };
        let (is_item, is_code) = (marker(first).is_some(), self.is_code(first));
        let goes_on = |(at, [above, line]): &(usize, &[Line; 2])| {
            let is_full = is_full(above, line, margin);
            let is_ended = above.text().plain.ends_with(['.', '!', '?', ':', '”', '"', ')']);
            let indent = (line.left - above.left) / line.size;
            let is_centred =
                ((line.left - above.left) + (line.right - above.right)).abs() < line.size;
            let is_next_item = marker(line).is_some_and(|number| {
                is_item
                    || !is_full
                    || is_ended
                    || number.is_none()
                        && line.words().next().is_some_and(|it| values::is_bullet(&it.text))
            });
            match () {
                () if is_code || self.is_code(line) && !is_full => is_code && self.is_code(line),
                () if is_next_item => false,
                () if above.is_bold() != line.is_bold() && !(is_full && starts_small(line)) => {
                    false
                }
                () if is_item => line.left > first.left + 1.0 || is_full && starts_small(line),
                () if indent > 0.7 && !is_centred => !is_ended && (*at == 0 || starts_small(line)),
                () if indent < -0.7 && !is_centred => {
                    *at == 0 && is_full || !is_ended && starts_small(line)
                }
                () => {
                    is_full
                        || !is_ended
                        || above.right - above.left < line.size * NARROWEST_PROSE
                            && margin - above.left < line.size * NARROWEST_PROSE
                }
            }
        };
        1 + lines.array_windows().enumerate().take_while(goes_on).count()
    }

    /// `margins` are the block's own, and the one that is known to have broken lines.
    fn paragraph(
        &self,
        lines: &[Line],
        margins: (f64, f64),
        is_alone: bool,
        below: &[Line],
    ) -> Option<Paragraph> {
        let (first, last) = (lines.first()?, lines.last()?);
        let (size, mut text) = (first.size, first.text());
        if lines.iter().all(|line| self.is_code(line)) && lines.len() > 1 {
            return Some(Paragraph { text: code(lines), role: Role::Code, size, is_open: false });
        }
        let length: usize = lines.iter().map(|line| line.text().plain.chars().count()).sum();
        let is_large = size > self.size * LARGER;
        let ending = last.text().plain;
        let is_set_off = first.is_bold()
            && !self.is_bold
            && size > self.size * 0.94
            && !ending.ends_with(['.', ':', ','])
            && !first.phrases.iter().skip(1).any(|it| it.kind.is_value())
            && (is_alone
                || below
                    .first()
                    .is_some_and(|line| line.right - line.left > size * NARROWEST_PROSE));
        let has_letters = text.plain.matches(char::is_alphabetic).count() > 1
            && first.phrases.iter().any(|it| it.kind != values::Kind::Number);
        let is_heading = has_letters
            && length <= LONGEST_HEADING
            && (is_large && lines.len() <= 3 && (lines.len() == 1 || !ending.ends_with('.'))
                || is_set_off && lines.len() == 1);
        let role = match marker(first) {
            Some(number) if !is_heading || number.is_none() => {
                text = Phrase::new(first.words().skip(1).cloned().collect()).text;
                Role::Item { number, indent: first.left }
            }
            _ if is_heading => Role::Heading(1),
            _ => Role::Plain,
        };
        for [above, line] in lines.array_windows() {
            let is_wide = above.right - above.left > size * NARROWEST_PROSE;
            let is_broken = hyphens::is_broken(&above.text().plain);
            let is_address = line
                .words()
                .next()
                .is_some_and(|it| it.text.contains('@') || it.text.starts_with("www."))
                && !is_wide;
            let is_field = |line: &Line| {
                line.words().take(3).any(|it| it.text.ends_with(':')) && !starts_small(line)
            };
            let wraps = is_heading
                || is_broken && !above.is_spread()
                || starts_small(line)
                    && !is_address
                    && (is_full(above, line, margins.0)
                        || above.words().count() > 3 && !self.is_monospaced)
                || (is_wide || role != Role::Plain)
                    && is_full(above, line, margins.1)
                    && !(is_field(above) && is_field(line))
                    && !above.is_spread()
                    && !line.is_spread()
                || self.is_narrow_prose(lines) && is_full(above, line, margins.0);
            if !wraps {
                text.push("\n", None);
            }
            self.vocabulary.join(&mut text, &line.text());
        }
        let is_open = last.right > margins.0 - size * 9.0 && last.words().count() > 1;
        Some(Paragraph { text, role, size, is_open })
    }

    /// Most of its lines go on with a sentence.
    fn is_narrow_prose(&self, lines: &[Line]) -> bool {
        lines.len() > 2
            && lines.iter().take(12).filter(|line| starts_small(line)).count() * 2
                >= lines.len().min(12)
    }
}

impl Paragraph {
    pub(super) fn plain(line: &Line) -> Self {
        Self { text: line.text(), role: Role::Plain, size: line.size, is_open: false }
    }

    pub(super) fn is_note_to(&self, text: &Self) -> bool {
        self.size < text.size * 0.93
    }

    /// Takes in the rest of its sentence, or gives the paragraph back.
    pub(super) fn take(&mut self, next: Self, vocabulary: &Vocabulary) -> Option<Self> {
        let (own, theirs) = (&self.text.plain, &next.text.plain);
        let is_unfinished = own.ends_with([',', '-', '\u{2010}'])
            || own.len() > 120 && !own.contains('\n') && own.ends_with(char::is_lowercase);
        let goes_on = self.is_open
            && next.role == Role::Plain
            && matches!(self.role, Role::Plain | Role::Item { .. })
            && (self.size - next.size).abs() < 0.3
            && !own.ends_with(['.', '!', '?', ':'])
            && (theirs.starts_with(char::is_lowercase) || is_unfinished && theirs.len() > 60);
        if !goes_on {
            return Some(next);
        }
        vocabulary.join(&mut self.text, &next.text);
        self.is_open = next.is_open;
        None
    }
}

fn starts_small(line: &Line) -> bool {
    line.phrases.first().is_some_and(Phrase::starts_small)
}

/// Whether the next line's first word would not have fitted on it. Some programs even out their lines, and break sooner.
fn is_full(line: &Line, next: &Line, margin: f64) -> bool {
    let word = next.words().next().map_or(0.0, |word| word.right - word.left);
    line.right + word + line.size * 0.5 + (margin - line.left) * 0.07 > margin
}

/// For the first line of an item: its number, if it has one.
fn marker(line: &Line) -> Option<Option<usize>> {
    let mut words = line.words();
    let (first, second) = (words.next()?, words.next()?);
    let is_dash = ["-", "–", "*"].contains(&first.text.as_str())
        && values::Kind::of(&second.text) != values::Kind::Number;
    match values::item_number(&first.text) {
        _ if values::is_bullet(&first.text) => Some(None),
        _ if phrases::is_glued(first, second) || first.script.is_some() => None,
        Some(_) if line.phrases.first().is_some_and(|it| it.kind == values::Kind::Date) => None,
        Some(number) => Some(Some(number)),
        None => is_dash.then_some(None),
    }
}

/// With its indentation and its empty lines.
fn code(lines: &[Line]) -> Text {
    const MOST_SPACES: usize = 200;
    let left = lines.iter().map(|line| line.left).fold(f64::MAX, f64::min);
    let widths = lines
        .iter()
        .flat_map(Line::words)
        .map(|it| (it.right - it.left) / it.text.chars().count() as f64);
    let (width, mut text, mut above) = (median(widths).unwrap_or(1.0), Text::default(), None);
    for line in lines {
        if let Some(above) = above.replace(line) {
            text.push(if line.distance(above) > 1.9 { "\n\n" } else { "\n" }, None);
        }
        let mut end = left;
        for word in line.words() {
            text.push(
                &" ".repeat((((word.left - end) / width).round() as usize).min(MOST_SPACES)),
                None,
            );
            text.push(&word.text, None);
            end = word.right;
        }
    }
    text
}
