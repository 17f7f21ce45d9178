//! Reading the pages in order, and following each table from one to the next.

use foldhash::HashSet;

use super::super::drawing::Loss;
use super::lines::Line;
use super::page::PageText;
use super::regions;
use super::rules::Rules;
use super::tables::{self, Chain, Part, Piece};

/// Past more lines than this, at the foot of a page or the top of the next, only a table with a header goes on.
const MOST_BETWEEN: usize = 24;

const FOOTER_LINES: usize = 6;

pub(super) enum Item {
    Lines(Vec<Line>),
    Table(Chain),
    /// The number of a page that could not be read.
    Missing(usize),
    /// The number of a page that has a large picture.
    Picture(usize),
}

#[derive(Default)]
struct Flow {
    items: Vec<Item>,
    recent: Vec<Recent>,
    /// The places of the tables of the page or column before that may still go on, the likeliest first.
    open: Vec<usize>,
    /// The latest table with a header, until a heading or a caption shows that it has ended.
    headed: Option<Headed>,
    page: usize,
    /// The latest lines of this page or column, without what the page before had too.
    above: Vec<Line>,
    earlier_texts: HashSet<String>,
}

struct Headed {
    at: usize,
    /// Of its latest piece.
    page: usize,
    size: f64,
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
    for (number, PageText { lines, rules, asides, has_picture, loss, .. }) in (1..).zip(pages) {
        let texts = lines.iter().map(|line| line.text().plain).collect();
        flow.page = number;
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
        let headed = flow.headed.take();
        asides.into_iter().for_each(|(lines, rules)| flow.add(lines, &rules));
        flow.headed = headed;
        if matches!(loss, Some(Loss::Picture | Loss::Damaged)) {
            flow.items.push(Item::Missing(number));
        } else if has_picture {
            flow.items.push(Item::Picture(number));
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
        let chain = |at: usize| match self.items.get(at)? {
            Item::Table(chain) => Some(chain),
            _ => None,
        };
        let far = self.headed.as_ref().filter(|it| it.page + 1 == self.page);
        let far = far.and_then(|it| chain(it.at)).filter(|chain| chain.is_distinct());
        let likeliest = self.open.first().map_or(far, |at| chain(*at));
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
        let near = self.open.iter().take(tried).map(|at| (*at, false));
        let may_be_far = piece.has_header() || self.open.is_empty();
        let far = self
            .headed
            .as_ref()
            .filter(|it| may_be_far && it.page < self.page && !self.open.contains(&it.at));
        let candidates: Vec<_> = near.chain(far.map(|it| (it.at, true))).collect();
        let (page, size) = (self.page, lines.last().map_or(0.0, |line| line.size));
        let has_header = piece.has_header();
        for (at, is_far) in candidates {
            let Some(Item::Table(chain)) = self.items.get_mut(at) else { continue };
            match chain.take(piece, &self.above, is_far) {
                Some(other) => piece = other,
                None => {
                    self.open.clear();
                    let is_headed =
                        has_header || self.headed.as_ref().is_some_and(|it| it.at == at);
                    self.pass(&lines);
                    self.headed = is_headed.then_some(Headed { at, page, size });
                    return self.recent.push(Recent { at, is_slight: false, ..recent });
                }
            }
        }
        let chain = Chain::new(piece, &self.above);
        self.pass(&lines);
        if has_header {
            self.headed = Some(Headed { at: recent.at, page, size });
        }
        self.recent.push(recent);
        self.items.push(Item::Table(chain));
    }

    fn pass(&mut self, lines: &[Line]) {
        self.recent.iter_mut().for_each(|table| table.after += lines.len());
        self.recent.retain(|table| table.after <= MOST_BETWEEN);
        let new = || lines.iter().filter(|line| !self.earlier_texts.contains(&line.text().plain));
        self.headed.take_if(|table| new().any(|line| table.ends_at(line, self.page)));
        self.above.extend(new().cloned());
        if self.above.len() > MOST_BETWEEN {
            self.above.drain(..self.above.len() - MOST_BETWEEN);
            self.open.clear();
        }
    }
}

impl Headed {
    /// The top of a later page may have a letterhead, so there it takes a numbered heading.
    fn ends_at(&self, line: &Line, page: usize) -> bool {
        let mut words = line.words().map(|word| word.text.as_str());
        let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let is_numbered = |word: &str| word.starts_with(char::is_numeric);
        let is_caption = ["Table", "Tabelle", "Tableau"].contains(&first) && is_numbered(second);
        is_caption || line.size > self.size * 1.15 && (page == self.page || is_numbered(first))
    }
}
