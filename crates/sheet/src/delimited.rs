//! CSV, with whatever stands for the comma.

use crate::header::{self, DEEPEST};
use crate::{Column, Error, MOST_ROWS, Record, Sheet};

const DELIMITERS: [u8; 4] = *b",;\t|";

pub fn read(text: &str, wanted: &[Column]) -> Result<Sheet, Error> {
    let header_with = |delimiter| {
        let top: Vec<_> = records(text, delimiter).take(DEEPEST).collect();
        Some((delimiter, header::find(&top, wanted)?))
    };
    let headers = DELIMITERS.into_iter().filter_map(header_with);
    let (delimiter, header) = headers
        .reduce(|best, next| if next.1.merit > best.1.merit { next } else { best })
        .ok_or_else(|| header::missing(wanted))?;
    let text = &without_padding(text, delimiter)?;
    if text.lines().nth(MOST_ROWS).is_some() && records(text, delimiter).nth(MOST_ROWS).is_some() {
        return Err(Error::too_many("a million rows"));
    }
    header.read(records(text, delimiter), wanted, delimiter == b';')
}

/// With the delimiter that gives the most rows of one width.
pub fn all_records(text: &str) -> Result<Vec<Record>, Error> {
    let merit = |delimiter: &u8| {
        let widths: Vec<_> =
            records(text, *delimiter).take(DEEPEST).map(|it| it.cells.len()).collect();
        let count = |width: &usize| (widths.iter().filter(|other| *other == width).count(), *width);
        widths.iter().filter(|width| **width > 1).map(count).max()
    };
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(merit).unwrap_or(b',');
    Ok(records(&without_padding(text, delimiter)?, delimiter).collect())
}

pub fn headings(text: &str, wanted: &[Column]) -> Vec<String> {
    let header_with = |delimiter| {
        let top: Vec<_> = records(text, delimiter).take(DEEPEST).collect();
        header::likeliest(&top, wanted).map(|(merit, cells)| (merit, cells.to_vec()))
    };
    let headers = DELIMITERS.into_iter().rev().filter_map(header_with);
    headers.max_by_key(|(merit, _)| *merit).map(|(_, cells)| cells).unwrap_or_default()
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Reading valid text from memory, with any number of cells, cannot fail.
    reader.into_records().flatten().map(|record| {
        // A record's position is from before the blank lines above it.
        let line = record.position().map_or(0, |at| {
            let rest = text.get(at.byte() as usize..).unwrap_or_default();
            at.line() + rest.bytes().take_while(|byte| *byte == b'\n').count() as u64
        });
        Record { line, cells: record.iter().map(str::to_owned).collect(), is_hidden: false }
    })
}

/// Takes out the spaces before an opening quote. A quote that never closes would swallow the rows after it.
fn without_padding(text: &str, delimiter: u8) -> Result<String, Error> {
    let ends_cell = |letter: char| letter == '\n' || letter == char::from(delimiter);
    let (mut kept, mut cell_at, mut line) = (String::with_capacity(text.len()), Some(0), 1);
    let (mut opened_on, mut letters) = (None, text.chars().peekable());
    let unclosed = |line| {
        let hint = "Close it. A quote inside a quoted value is written twice.";
        Error::new(format!("line {line} has a quote that is never closed"), hint)
    };
    while let Some(letter) = letters.next() {
        match (opened_on, letter, cell_at) {
            (Some(_), '"', _) if letters.next_if_eq(&'"').is_some() => kept.push('"'),
            (Some(start), '"', _) => {
                if start < line
                    && letters.peek().is_some_and(|next| !ends_cell(*next) && *next != ' ')
                {
                    return Err(unclosed(start));
                }
                opened_on = None;
            }
            (None, '"', Some(at)) => {
                kept.truncate(at);
                (opened_on, cell_at) = (Some(line), None);
            }
            (None, ..) if ends_cell(letter) => cell_at = Some(kept.len() + 1),
            (None, ' ', _) => {}
            _ => cell_at = None,
        }
        line += usize::from(letter == '\n');
        kept.push(letter);
    }
    opened_on.map_or(Ok(kept), |line| Err(unclosed(line)))
}
