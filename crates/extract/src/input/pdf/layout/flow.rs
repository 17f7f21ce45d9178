//! Reading the pages in order, and following each table from one to the next.

use foldhash::HashSet;

use super::super::drawing::Loss;
use super::lines::Line;
use super::page::PageText;
use super::regions;
use super::rules::Rules;
use super::tables::{self, Chain, Part, Piece};

/// A table goes on past no more lines than this at the foot of its page, and as many at the top of the next.
const MOST_BETWEEN: usize = 24;

const FOOTER_LINES: usize = 6;

pub(super) enum Item {
    Lines(Vec<Line>),
    Table(Chain),
    /// The number of a page that could not be read.
    Missing(usize),
}

#[derive(Default)]
struct Flow {
    items: Vec<Item>,
    recent: Vec<Recent>,
    /// The places of the tables of the page or column before that may still go on, the likeliest first.
    open: Vec<usize>,
    /// What has come since then, without what the page before had too.
    above: Vec<Line>,
    earlier_texts: HashSet<String>,
}

/// A table on this page, or in this column.
struct Recent {
    /// Its place among the items.
    at: usize,
    /// How many lines it has here, and how many have followed it.
    lines: usize,
    after: usize,
    /// It may be only a footer in several columns.
    is_slight: bool,
}

/// What stands between the pieces of a table comes after it.
pub(super) fn items(pages: Vec<PageText>) -> Vec<Item> {
    let mut flow = Flow::default();
    for (number, PageText { lines, rules, asides, loss, .. }) in (1..).zip(pages) {
        let texts = lines.iter().map(|line| line.text().plain).collect();
        if !lines.is_empty() {
            flow.open.clear();
            flow.turn();
        }
        let mut bottom = f64::MIN;
        for region in regions::split(lines, &rules) {
            if region.first().is_some_and(|line| line.baseline < bottom) && flow.open.is_empty() {
                flow.turn();
            }
            bottom = region.last().map_or(bottom, |line| line.baseline);
            flow.add(region, &rules);
        }
        flow.earlier_texts = texts;
        asides.into_iter().for_each(|(lines, rules)| flow.add(lines, &rules));
        if matches!(loss, Some(Loss::Picture | Loss::Damaged)) {
            flow.items.push(Item::Missing(number));
        }
    }
    flow.items
}

impl Flow {
    /// A small table that each page repeats, such as an account's details, does not go on.
    fn turn(&mut self) {
        let latest = || self.recent.iter().rev();
        let likeliest = latest().find(|it| !it.is_slight).or(latest().next());
        let longest = self.recent.iter().max_by_key(|it| it.lines);
        self.open =
            [likeliest, latest().next(), longest].into_iter().flatten().map(|it| it.at).collect();
        self.recent.clear();
        self.above.clear();
    }

    fn add(&mut self, region: Vec<Line>, rules: &Rules) {
        let likeliest = self.open.first().and_then(|at| match self.items.get(*at)? {
            Item::Table(chain) => Some(chain),
            _ => None,
        });
        for part in tables::parts(region, rules, likeliest) {
            match part {
                Part::Lines(lines) => {
                    self.pass(&lines);
                    self.items.push(Item::Lines(lines));
                }
                Part::Table(piece) => self.table(piece),
            }
        }
    }

    fn table(&mut self, mut piece: Piece) {
        let lines: Vec<_> = piece.lines().cloned().collect();
        let is_slight = !piece.has_header() && lines.len() <= FOOTER_LINES;
        let recent = Recent { at: self.items.len(), lines: lines.len(), after: 0, is_slight };
        // Only the likeliest was looked for without its header.
        let tried = if piece.has_header() { self.open.len() } else { 1 };
        for at in self.open.clone().into_iter().take(tried) {
            let Some(Item::Table(chain)) = self.items.get_mut(at) else { continue };
            match chain.take(piece, &self.above) {
                Some(other) => piece = other,
                None => {
                    self.open.clear();
                    self.pass(&lines);
                    return self.recent.push(Recent { at, is_slight: false, ..recent });
                }
            }
        }
        self.pass(&lines);
        self.recent.push(recent);
        self.items.push(Item::Table(Chain::new(piece)));
    }

    fn pass(&mut self, lines: &[Line]) {
        self.recent.iter_mut().for_each(|table| table.after += lines.len());
        self.recent.retain(|table| table.after <= MOST_BETWEEN);
        if !self.open.is_empty() {
            let new = lines.iter().filter(|line| !self.earlier_texts.contains(&line.text().plain));
            self.above.extend(new.cloned());
        }
        if self.above.len() > MOST_BETWEEN {
            self.open.clear();
        }
    }
}
