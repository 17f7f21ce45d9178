//! Running headers, footers and page numbers, which would otherwise break into tables and sentences.

use foldhash::HashSet;

use super::lines::Line;
use super::page::PageText;
use super::tables;
use super::values::is_among;

/// How many lines at the top of a page, and at its foot, may be running ones.
const MOST: usize = 10;
/// The share of a page's height in which they lie.
const MARGIN: f64 = 0.25;
/// Left and right pages may differ, so pages this far apart are compared.
const REACH: usize = 2;
const PAGE_WORDS: &str =
    "page p of sheet seite blatt von sur de página pagina pág di van side sida av strona z";

/// A line near the top or the foot of a page.
struct Edge {
    /// Its text without its numbers.
    words: String,
    numbers: Vec<i64>,
    baseline: f64,
}

/// Takes them out of the pages, with any watermark. The first page keeps its header, and each other text is returned once.
pub(super) fn take(pages: &mut [PageText]) -> Vec<Line> {
    let edges = |page: &PageText| -> Vec<_> {
        page.lines
            .iter()
            .take(MOST)
            .chain(page.lines.iter().rev().take(MOST))
            .map(Edge::of)
            .collect()
    };
    let edges: Vec<_> = pages.iter().map(edges).collect();
    let (mut taken, mut seen, mut asides) = (Vec::new(), HashSet::default(), HashSet::default());
    for (number, page) in pages.iter_mut().enumerate() {
        let is_repeated = |line: &Line| {
            let own = Edge::of(line);
            let mut near = edges
                .iter()
                .enumerate()
                .skip(number.saturating_sub(REACH))
                .take_while(|it| it.0 <= number + REACH);
            near.any(|(other, edges)| {
                other != number
                    && edges.iter().any(|it| own.is_like(it, other as i64 - number as i64))
            })
        };
        let is_running = |line: &&Line| is_repeated(line) || Edge::of(line).is_number_of(number);
        let (top, foot) = running(page, &is_running, number);
        let foot = page.lines.split_off(page.lines.len() - foot);
        let top: Vec<_> = page.lines.drain(..top).collect();
        let mut is_new = |line: &Line| {
            let edge = Edge::of(line);
            !edge.is_number() && seen.insert(edge.without_page_number(number))
        };
        let top: Vec<_> = top.into_iter().filter(&mut is_new).collect();
        match number {
            0 => drop(page.lines.splice(..0, top)),
            _ => taken.extend(top),
        }
        taken.extend(foot.into_iter().filter(&mut is_new));
        page.asides.retain(|(lines, _)| {
            asides.insert(lines.iter().map(|it| it.text().plain).collect::<String>())
        });
        taken.extend(
            page.asides.extract_if(.., |(lines, _)| lines.len() == 1).flat_map(|(lines, _)| lines),
        );
    }
    // A book's running header only repeats a heading.
    let words =
        |line: &Line| Edge::of(line).words.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let short =
        pages.iter().flat_map(|page| &page.lines).filter(|line| line.words().nth(12).is_none());
    let shown: HashSet<_> =
        if taken.is_empty() { HashSet::default() } else { short.map(words).collect() };
    taken.retain(|line| !shown.contains(&words(line)) || Edge::of(line).numbers.len() > 1);
    let without_number = |mut line: Line| {
        line.phrases.retain(|it| {
            !Edge::of(&Line::new(vec![it.clone()])).is_number()
                || it.text.plain.len() > 3 && it.kind.is_value()
        });
        (!line.phrases.is_empty()).then(|| Line::new(line.phrases))
    };
    taken.into_iter().filter_map(without_number).collect()
}

/// How many lines at the top, and at the foot.
fn running(page: &PageText, is_running: &dyn Fn(&&Line) -> bool, number: usize) -> (usize, usize) {
    let (lines, margin) = (&page.lines, (page.bottom - page.top) * MARGIN);
    let upper = lines.iter().take(MOST).take_while(|line| line.baseline < page.top + margin);
    let mut top = upper.take_while(is_running).count();
    let lower = lines
        .iter()
        .skip(top)
        .rev()
        .take(MOST)
        .take_while(|line| line.baseline > page.bottom - margin);
    let mut end = lines.len() - lower.take_while(is_running).count();
    if top == 0 && end == lines.len() {
        return (0, 0);
    }
    // A table repeats its own header, and may repeat a row.
    for table in tables::extents(lines, &page.rules) {
        if table.start < top && table.end > top {
            top = table.start;
        }
        if table.start < end && table.end > end {
            let has_number = |line: &Line| Edge::of(line).names_page(number);
            end +=
                lines.iter().take(table.end).skip(end).take_while(|line| !has_number(line)).count();
        }
    }
    // A line that is as close to the text as its own lines are belongs to it.
    let is_close = |at: usize| {
        let pair = at.checked_sub(1).and_then(|above| lines.get(above)).zip(lines.get(at));
        pair.is_some_and(|(above, line)| line.distance(above) < 1.45)
    };
    while top > 0 && top < end && is_close(top) {
        top -= 1;
    }
    while end > top
        && is_close(end)
        && !lines.get(end).is_some_and(|it| Edge::of(it).names_page(number))
    {
        end += 1;
    }
    // Pages that are alike from end to end have no margins to tell.
    if top == end && lines.iter().any(|line| !Edge::of(line).is_number()) && top > 2 {
        (0, 0)
    } else {
        (top, lines.len() - end)
    }
}

impl Edge {
    fn of(line: &Line) -> Self {
        let text = line.text().plain;
        let digits = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
        Self {
            numbers: digits.map(|it| it.get(..15).unwrap_or(it).parse().unwrap_or(0)).collect(),
            words: text.replace(|c: char| c.is_ascii_digit(), ""),
            baseline: line.baseline,
        }
    }

    /// Only its page's number may differ.
    fn is_like(&self, other: &Self, pages_on: i64) -> bool {
        let changes = || self.numbers.iter().zip(&other.numbers).filter(|(a, b)| a != b);
        (self.baseline - other.baseline).abs() < 2.5
            && self.words == other.words
            && self.numbers.len() == other.numbers.len()
            && changes().count() <= 1
            && changes().all(|(own, other)| {
                other - own == pages_on && (*own < 1000 && !self.is_reference() || self.is_number())
            })
    }

    /// Invoices in one file are numbered one to a page, too.
    fn is_reference(&self) -> bool {
        !self.has_page_word()
            && self.words.contains([':', '#', '-', '/'].as_slice())
            && self.words.len() < 24
            || self.words.split_whitespace().count() == 1
    }

    fn terms(&self) -> impl Iterator<Item = String> {
        self.words
            .split(|c: char| !c.is_alphabetic())
            .filter(|it| !it.is_empty())
            .map(str::to_lowercase)
    }

    fn has_page_word(&self) -> bool {
        self.terms().any(|word| word.len() > 3 && is_among(&word, PAGE_WORDS))
    }

    /// It could be a page's number, and says nothing else.
    fn is_number(&self) -> bool {
        (1..=2).contains(&self.numbers.len())
            && !self.words.contains([',', '$', '€', '£', '%'])
            && (self.numbers.len() == 1 || !self.words.trim().eq("."))
            && self.terms().all(|word| is_among(&word, PAGE_WORDS))
    }

    fn is_number_of(&self, page: usize) -> bool {
        self.is_number()
            && (self.has_page_word() || self.numbers.first() == Some(&(page as i64 + 1)))
    }

    fn names_page(&self, page: usize) -> bool {
        self.is_number_of(page) || self.has_page_word() && !self.numbers.is_empty()
    }

    /// What is the same on each page that has it.
    fn without_page_number(self, page: usize) -> (String, Vec<i64>) {
        let is_other = |number: &i64| *number >= 1000 && (number - page as i64).abs() > 50;
        (self.words, self.numbers.into_iter().filter(is_other).collect())
    }
}
