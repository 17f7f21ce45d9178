//! Finding the header, and reading the rows under it.

use serde_json::Map;

use crate::{Column, Error, Record, Row, Sheet, cell};

/// How many lines of title and notes may stand above the header.
pub const DEEPEST: usize = 50;

pub struct Header {
    /// Among the records.
    at: usize,
    /// How many wanted columns it names, and then how many columns it has.
    pub merit: (usize, usize),
}

/// The column that a heading names, whatever its case, spaces and punctuation.
pub fn column_of<'a>(heading: &str, wanted: &'a [Column]) -> Option<&'a Column> {
    let bare =
        |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let key = Some(bare(heading)).filter(|key| !key.is_empty())?;
    let by = |fits: &dyn Fn(&Column) -> bool| wanted.iter().find(|column| fits(column));
    by(&|column| column.name == heading.trim())
        .or_else(|| by(&|column| bare(&column.name) == key))
        .or_else(|| by(&|column| bare(&column.label) == key))
}

pub fn find(records: &[Record], wanted: &[Column]) -> Option<Header> {
    let header = |(at, record): (usize, &Record)| {
        let named = record.cells.iter().filter_map(|cell| Some(&column_of(cell, wanted)?.name));
        let named: std::collections::BTreeSet<_> = named.collect();
        (!named.is_empty()).then_some(Header { at, merit: (named.len(), record.width()) })
    };
    let all = records.iter().take(DEEPEST).enumerate().filter_map(header);
    all.reduce(|best, next| if next.merit > best.merit { next } else { best })
}

/// The header that names a wanted column, or else the first of the lines that have the most cells.
pub fn likeliest<'a>(
    records: &'a [Record],
    wanted: &[Column],
) -> Option<((usize, usize), &'a [String])> {
    let fullest = || {
        let filled =
            |record: &Record| record.cells.iter().filter(|it| !it.trim().is_empty()).count();
        let top = records.iter().take(DEEPEST).enumerate();
        let most = top.clone().map(|(_, record)| filled(record)).max()?;
        // A header may leave a column unnamed, while a title fills one cell or two.
        let is_header = |record: &Record| filled(record) * 3 > most * 2;
        top.into_iter()
            .find(|(_, it)| is_header(it))
            .map(|(at, it)| Header { at, merit: (0, filled(it)) })
    };
    let Header { at, merit } = find(records, wanted).or_else(fullest)?;
    Some((merit, &records.get(at)?.cells))
}

pub fn missing(wanted: &[Column]) -> Error {
    let names: Vec<_> = wanted.iter().map(|column| column.name.as_str()).collect();
    let hint =
        format!("Put a header above the rows, with the inputs' names: {}.", names.join(", "));
    Error::new("no column is named after one of the script's inputs", hint)
}

impl Header {
    /// `has_decimal_comma` is true of a file from a place where `1.234` may be a thousand and more.
    pub fn read(
        &self,
        records: impl IntoIterator<Item = Record>,
        wanted: &[Column],
        has_decimal_comma: bool,
    ) -> Result<Sheet, Error> {
        let mut records = records.into_iter().skip(self.at);
        let (header, mut sheet) =
            (records.next().ok_or_else(|| missing(wanted))?, Sheet::default());
        let columns: Vec<_> = header.cells.iter().map(|cell| column_of(cell, wanted)).collect();
        for (heading, column) in header.cells.iter().zip(&columns) {
            match column {
                Some(Column { name, .. }) if sheet.columns.contains(name) => {
                    let message = format!("line {}: two columns are `{name}`", header.line);
                    return Err(Error::new(message, "Rename or remove one."));
                }
                Some(column) => sheet.columns.push(column.name.clone()),
                None if heading.trim().is_empty() => {}
                None => sheet.unused.push(heading.trim().to_owned()),
            }
        }
        let mut records =
            records.filter(|record| !record.is_blank() && record.cells != header.cells).peekable();
        let mut above = None;
        while let Some(record) = records.next() {
            let stands_apart =
                above.replace(record.line).is_some_and(|above| above + 1 < record.line);
            if record.is_hidden {
                let cells = record.cells.iter().zip(&columns).filter_map(|(text, column)| {
                    let value = cell::value(text, (*column)?, record.line, has_decimal_comma);
                    Some(((*column)?.name.clone(), value.ok()??.into()))
                });
                sheet.hidden.push(Row { line: record.line, cells: cells.collect() });
                continue;
            }
            if records.peek().is_none() && record.is_total() {
                let message = format!("line {} looks like a total, not a row", record.line);
                return Err(Error::new(message, "Remove it. If it is a row, move it up."));
            }
            let Record { line, cells, .. } = &record;
            if records.peek().is_none() && stands_apart && record.width() == 1 && columns.len() > 1
            {
                let message = format!("line {line} looks like a footer, not a row");
                return Err(Error::new(message, "Remove it. If it is a row, move it up."));
            }
            if record.width() > columns.len() {
                let (has, named) = (record.width(), columns.len());
                return Err(Error::new(
                    format!("line {line} has {has} cells, and the header has {named}"),
                    "Put quotes around a value that holds the delimiter, or give the column a heading.",
                ));
            }
            let mut row = Row { line: *line, cells: Map::new() };
            for (text, column) in cells.iter().zip(&columns) {
                let Some(column) = column else { continue };
                let value = cell::value(text, column, *line, has_decimal_comma)?;
                row.cells.extend(value.map(|value| (column.name.clone(), value.into())));
            }
            sheet.rows.push(row);
        }
        Ok(sheet)
    }
}

impl Record {
    /// A table that was copied from a chat ends with its code fence.
    fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| matches!(cell.trim(), "" | "```"))
    }

    fn is_total(&self) -> bool {
        let first = self.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
        let first = first.unwrap_or_default().trim_end_matches(':').to_lowercase();
        matches!(
            first.as_str(),
            "total" | "totals" | "grand total" | "sum" | "summe" | "gesamt" | "totale" | "totaal"
        )
    }

    /// Up to its last cell that is not blank.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}
