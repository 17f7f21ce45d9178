//! Running headers, footers and page numbers, which would otherwise break into tables and sentences.

use foldhash::{HashMap, HashSet};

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
    /// Its text without its small whole numbers.
    words: String,
    numbers: Vec<i64>,
    baseline: f64,
}

/// Takes them out of the pages, with any watermark. Each different text is returned once, or stays once in its place.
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
    let (mut taken, mut asides) = (Vec::new(), HashSet::default());
    let mut seen = HashMap::<String, Vec<(usize, Edge)>>::default();
    for (number, page) in pages.iter_mut().enumerate() {
        let is_repeated = |line: &Line| {
            let (own, near) = (Edge::of(line), number.saturating_sub(REACH)..=number + REACH);
            near.filter(|other| *other != number).any(|other| {
                let is_same =
                    |it: &Edge| own.is_level(it) && own.is_like(it, other as i64 - number as i64);
                edges.get(other).is_some_and(|edges| edges.iter().any(is_same))
            })
        };
        let is_running = |line: &&Line| is_repeated(line) || Edge::of(line).is_number_of(number);
        let (top, foot) = running(page, &is_running, number);
        let foot = page.lines.split_off(page.lines.len() - foot);
        let top: Vec<_> = page.lines.drain(..top).collect();
        let mut is_new = |line: &Line| {
            let own = Edge::of(line);
            let alike = seen.entry(own.words.clone()).or_default();
            let is_old = alike
                .iter()
                .rev()
                .take(MOST)
                .any(|(other, it)| own.is_like(it, *other as i64 - number as i64));
            let is_new = !is_old && !own.is_number();
            alike.extend(is_new.then_some((number, own)));
            is_new
        };
        // A header that takes another's place may name the next account.
        let is_title = |line: &Line| {
            let (own, before) =
                (Edge::of(line), number.checked_sub(1).and_then(|it| edges.get(it)));
            before.is_none_or(|edges| {
                edges.iter().any(|it| own.is_level(it)) && (line.is_bold() || own.has_value())
            })
        };
        let (titles, others): (Vec<_>, Vec<_>) =
            top.into_iter().filter(&mut is_new).partition(is_title);
        page.lines.splice(..0, titles);
        taken.extend(others.into_iter().chain(foot.into_iter().filter(&mut is_new)));
        page.asides.retain(|(lines, _)| {
            asides.insert(lines.iter().map(|it| it.text().plain).collect::<String>())
        });
        taken.extend(
            page.asides.extract_if(.., |(lines, _)| lines.len() == 1).flat_map(|(lines, _)| lines),
        );
    }
    worth_keeping(taken, pages)
}

/// A book's running header only repeats a heading, and a page's number means nothing at the end.
fn worth_keeping(mut taken: Vec<Line>, pages: &[PageText]) -> Vec<Line> {
    let letters =
        |line: &Line| line.text().plain.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let short =
        pages.iter().flat_map(|page| &page.lines).filter(|line| line.words().nth(12).is_none());
    let shown: HashSet<_> = short.take_while(|_| !taken.is_empty()).map(letters).collect();
    taken.retain(|line| !shown.contains(&letters(line)) || Edge::of(line).has_value());
    let without_number = |mut line: Line| {
        line.phrases.retain(|it| !Edge::of(&Line::new(vec![it.clone()])).is_number());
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
        let (mut words, mut numbers) = (String::new(), Vec::new());
        for word in line.text().plain.split(' ') {
            let inner = word.trim_matches(['-', '–', '(', ')', '[', ']', '|']);
            let counts: Option<Vec<u16>> = inner.splitn(2, '/').map(|it| it.parse().ok()).collect();
            match counts {
                Some(counts) => numbers.extend(counts.into_iter().map(i64::from)),
                None => words.extend([word, " "]),
            }
        }
        Self { words, numbers, baseline: line.baseline }
    }

    fn is_level(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < 2.5
    }

    /// Only its page's number may differ.
    fn is_like(&self, other: &Self, pages_on: i64) -> bool {
        let changes = || self.numbers.iter().zip(&other.numbers).filter(|(a, b)| a != b);
        // Invoices in one file are numbered one to a page, too.
        let may_count = |own: i64| {
            self.is_number() || self.has_page_word() || own < 1000 && self.terms().count() > 2
        };
        self.words == other.words
            && self.numbers.len() == other.numbers.len()
            && changes().count() <= 1
            && changes().all(|(own, other)| other - own == pages_on && may_count(*own))
    }

    /// It has a number that counts no pages or chapters.
    fn has_value(&self) -> bool {
        self.words.matches(char::is_numeric).count() > 2
            || self.numbers.iter().any(|it| *it >= 1000)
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
            && self.numbers.iter().all(|it| *it < 1900 || self.has_page_word())
            && !self.words.contains(|c: char| c.is_numeric() || "$€£%".contains(c))
            && self.terms().all(|word| is_among(&word, PAGE_WORDS))
    }

    fn is_number_of(&self, page: usize) -> bool {
        self.is_number()
            && (self.has_page_word() || self.numbers.first() == Some(&(page as i64 + 1)))
    }

    fn names_page(&self, page: usize) -> bool {
        self.is_number_of(page) || self.has_page_word() && !self.numbers.is_empty()
    }
}
