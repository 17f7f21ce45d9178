//! A table that goes on over pages or columns.

use super::super::hyphens::Vocabulary;
use super::super::lines::Line;
use super::super::rules::{Rule, Rules};
use super::super::text::Text;
use super::super::values::Kind;
use super::caption::{self, Caption};
use super::column::{self, Column};
use super::growth::{LATEST_START, Span};
use super::{Row, RowKind, Table, columns, header, rows, sums};

/// What one page has of a table.
pub(in super::super) struct Piece {
    head: Vec<Line>,
    body: Vec<Line>,
    rules: Rules,
    columns: Vec<Column>,
    goes_on: Option<f64>,
}

/// Each run of its pieces has its columns in the same places.
pub(in super::super) struct Chain {
    runs: Vec<Vec<Piece>>,
    /// What stands above its first piece.
    caption: Option<Caption>,
    /// As they lie on its latest page.
    columns: Vec<Column>,
    /// How far right that page's lines were moved, to lie under the first of their run.
    shift: f64,
}

impl Piece {
    pub(super) fn new(mut head: Vec<Line>, span: Span, rules: &Rules) -> Self {
        let top = head.first().map_or(0.0, |line| line.baseline - line.size * 3.0);
        let mut rules =
            rules.cut(top, head.last().map_or(0.0, |line| line.baseline + line.size * 3.0));
        let mut body = head.split_off(span.head.min(head.len()));
        for line in
            head.extract_if(.., |it| it.is_rule()).chain(body.extract_if(.., |it| it.is_rule()))
        {
            rules.add_level(Rule {
                at: line.baseline - line.size * 0.3,
                from: line.left,
                to: line.right,
            });
        }
        Self { head, body, rules, columns: span.columns, goes_on: span.goes_on }
    }

    pub fn has_header(&self) -> bool {
        !self.head.is_empty()
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.head.iter().chain(&self.body)
    }

    fn caption(&self, above: &[Line]) -> Option<Caption> {
        let is_dated = self.columns.iter().any(|it| it.kind() == Kind::Date);
        Some(Caption::of(above, self.lines().next()?, is_dated))
    }

    /// In no order, since a header may wrap in another way on another page.
    fn names(&self) -> Vec<String> {
        let texts: Vec<_> = self.head.iter().map(|line| line.text().plain).collect();
        let mut words: Vec<_> = texts.join(" ").split(' ').map(str::to_lowercase).collect();
        words.retain(|word| !caption::is_continuation(word));
        words.sort_unstable();
        words
    }

    /// How far right it must move for its header to lie on another's.
    fn offset_from(&self, other: &Self) -> Option<f64> {
        let places = |piece: &Self| {
            piece.head.iter().flat_map(|it| &it.phrases).map(|it| it.left).collect::<Vec<_>>()
        };
        let (own, theirs) = (places(self), places(other));
        let offset = theirs.first()? - own.first()?;
        (own.len() == theirs.len()
            && own.iter().zip(&theirs).all(|(a, b)| column::is_near(a + offset, *b)))
        .then_some(offset)
    }
}

impl Chain {
    pub fn new(piece: Piece, above: &[Line]) -> Self {
        let (columns, caption) = (piece.columns.clone(), piece.caption(above));
        Self { columns, caption, runs: vec![vec![piece]], shift: 0.0 }
    }

    /// Whether its rows are unlike anything else, even without their header.
    pub fn is_distinct(&self) -> bool {
        self.columns.len() > 2
            && self.columns.iter().filter(|it| it.kind() != Kind::Words).count() > 1
    }

    pub(super) fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn head(&self) -> &[Line] {
        self.runs.first().and_then(|run| run.first()).map_or(&[], |piece| &piece.head)
    }

    pub(super) fn has_bold_header(&self) -> bool {
        self.head().iter().any(Line::is_bold)
    }

    /// Whether a page repeats its header near the top.
    pub(super) fn has_header_in(&self, lines: &[Line]) -> bool {
        let widest =
            self.head().iter().max_by_key(|line| line.phrases.len()).map(|line| line.text().plain);
        widest
            .is_some_and(|names| lines.iter().take(LATEST_START).any(|it| it.text().plain == names))
    }

    /// Gives the piece back if it is another table. `above` is what its page has before it, and the page before had not.
    /// `is_far` says that much text came between them.
    pub fn take(&mut self, mut piece: Piece, above: &[Line], is_far: bool) -> Option<Piece> {
        let (Some(first), Some(run)) =
            (self.runs.first().and_then(|it| it.first()), self.runs.last())
        else {
            return Some(piece);
        };
        let captions = piece.caption(above).zip(self.caption.as_ref());
        let is_renamed = captions.is_some_and(|(own, first)| own.differs_from(first));
        let last_line = run.last().and_then(|it| it.body.last());
        let has_ended =
            last_line.is_some_and(|it| it.phrases.iter().any(|it| sums::is_final(&it.text.plain)));
        if !above.iter().any(caption::says_continued)
            && (is_renamed || has_ended && (is_far || !above.is_empty()))
        {
            return Some(piece);
        }
        let kinds = |columns: &[Column]| columns.iter().map(Column::kind).collect::<Vec<_>>();
        let shift = match (piece.head.is_empty(), piece.goes_on) {
            (true, Some(shift)) => Some(self.shift + shift),
            (true, None)
                if !is_far
                    && piece.columns.len() > 2
                    && kinds(&piece.columns) == kinds(&self.columns) =>
            {
                None
            }
            (false, _) if piece.names() == first.names() => {
                run.first().and_then(|it| piece.offset_from(it))
            }
            _ => return Some(piece),
        };
        (self.columns, self.shift) = (piece.columns.clone(), shift.unwrap_or(0.0));
        piece.head.iter_mut().chain(&mut piece.body).for_each(|line| line.shift(self.shift));
        piece.rules.shift(self.shift);
        match self.runs.last_mut() {
            Some(run) if shift.is_some() => run.push(piece),
            _ => self.runs.push(vec![piece]),
        }
        None
    }

    /// One table, unless its pages turn out to have different columns.
    pub fn tables(self, vocabulary: &Vocabulary) -> Vec<Table> {
        let mut tables = Vec::<Read>::new();
        for (header, mut rows) in self.runs.into_iter().filter_map(|run| read(run, vocabulary)) {
            let width = |rows: &[(Row, bool)]| rows.first().map(|(row, _)| row.cells.len());
            match tables.last_mut() {
                Some((_, earlier)) if width(earlier) == width(&rows) => earlier.append(&mut rows),
                _ => tables.push((header, rows)),
            }
        }
        let table = |(header, mut rows): Read| {
            let header = header.or_else(|| take_plain_header(&mut rows));
            if header.is_none() {
                spread_days(&mut rows);
            }
            Table { header, rows: sums::marked(rows) }
        };
        tables.into_iter().map(table).collect()
    }
}

/// A header, and each row with whether it is the first on its page.
type Read = (Option<Vec<Text>>, Vec<(Row, bool)>);

fn read(mut run: Vec<Piece>, vocabulary: &Vocabulary) -> Option<Read> {
    let first = run.first_mut()?;
    let (mut head, rules) = (std::mem::take(&mut first.head), first.rules.clone());
    let mut body: Vec<_> = run.iter_mut().flat_map(|piece| &mut piece.body).collect();
    let columns = columns::settle(&mut head, &mut body, &rules);
    let pages: Vec<_> = run.iter().map(|piece| (piece.body.as_slice(), &piece.rules)).collect();
    let header = (!head.is_empty()).then(|| header::names(&head, &columns, &rules, vocabulary));
    Some((header, rows::of(&pages, &columns, vocabulary)))
}

/// Dates that head the rows of a table without a header become its first column.
fn spread_days(rows: &mut Vec<(Row, bool)>) {
    let day_of = |row: &Row| {
        let first = row.cells.first().filter(|_| row.kind == RowKind::Heading);
        first.filter(|it| Kind::of(&it.plain) == Kind::Date).cloned()
    };
    let Some(mut day) = rows.first().and_then(|(row, _)| day_of(row)) else { return };
    // A date that has no rows would be lost.
    let mut heads: Vec<_> = rows.iter().map(|(row, _)| day_of(row).is_some()).collect();
    heads.push(true);
    if heads.array_windows().any(|[a, b]| *a && *b) {
        return;
    }
    rows.retain_mut(|(row, _)| {
        let next = day_of(row);
        row.cells.insert(0, day.clone());
        next.map(|next| day = next).is_none()
    });
}

/// In a table of words, nothing need set the header off. It is then the first row, which later pages may repeat.
fn take_plain_header(rows: &mut Vec<(Row, bool)>) -> Option<Vec<Text>> {
    let (first, _) = rows.first().filter(|_| rows.len() > 2)?;
    let is_name =
        |it: &Text| it.plain.len() < 40 && !it.plain.contains(|c: char| c.is_numeric() || c == ':');
    let named = first.cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_pairs = first.cells.len() == 2
        && rows
            .iter()
            .filter(|(row, _)| {
                row.cells.last().is_some_and(|it| Kind::of(&it.plain) == Kind::Number)
            })
            .count()
            + 1
            < rows.len();
    if first.kind != RowKind::Record
        || is_pairs
        || named + 1 < first.cells.len()
        || !first.cells.iter().all(is_name)
    {
        return None;
    }
    let header = rows.remove(0).0.cells;
    rows.retain(|(row, is_top)| {
        !is_top || !row.cells.iter().map(|it| &it.plain).eq(header.iter().map(|it| &it.plain))
    });
    Some(header)
}
