//! Rows from CSV, TSV, xlsx and JSON Lines, as people save them.
//!
//! The caller says which [`Column`]s it wants, and that is how the *header* is found: under a title,
//! in any case, with any delimiter, on any worksheet. A cell is the text that the person saw, so
//! `01234` keeps its zero. What could be read in two ways is an [`Error`] that names the line.
//! A [`Table`] is rows of text under any headings, and is written in the same formats. Nothing here does I/O.

mod cell;
mod delimited;
mod encoding;
mod header;
mod json;
mod table;
mod xlsx;

use serde_json::{Map, Value};

pub use cell::{Dialect, written_line};
pub use table::{Table, TableFormat};

pub const MOST_BYTES: usize = 64 << 20;
/// An empty cell takes one byte of a file and dozens in memory, so these are limited as well.
const MOST_CELLS: usize = 8_000_000;
const MOST_ROWS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// Another heading that it may have.
    pub label: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    /// Taken exactly as it is, and never repeated in an error.
    Secret,
}

#[derive(Debug, Default)]
pub struct Sheet {
    /// The wanted columns that it has.
    pub columns: Vec<String>,
    /// The headings of its other columns.
    pub unused: Vec<String>,
    pub rows: Vec<Row>,
    /// The rows that a worksheet hides, with those of their cells that can be read.
    pub hidden: Vec<Row>,
    /// What had to be guessed.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    /// From 1, as an editor or a spreadsheet numbers it.
    pub line: u64,
    /// By column, without the empty ones.
    pub cells: Map<String, Value>,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub hint: String,
}

/// The headings of one table, for a person to match to the columns that are wanted.
#[derive(Debug, Default, PartialEq)]
pub struct Headings {
    /// None outside a workbook.
    pub worksheet: Option<String>,
    /// Each heading, with the wanted column that it names.
    pub all: Vec<(String, Option<String>)>,
}

/// One line of a table, before its columns are known.
struct Record {
    line: u64,
    cells: Vec<String>,
    is_hidden: bool,
}

/// The format is told from the content. `worksheet` chooses among a workbook's.
pub fn read(bytes: &[u8], wanted: &[Column], worksheet: Option<&str>) -> Result<Sheet, Error> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::new("it is larger than 64 MB", "Split it."));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return xlsx::read(bytes, wanted, worksheet);
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let hint = "Save it as .xlsx with no password, or as CSV.";
        return Err(Error::new("it is an old .xls workbook, or has a password", hint));
    }
    let (text, note) = encoding::decode(bytes)?;
    check_size(&text)?;
    let mut sheet = match json::is_json(unfenced(&text)) {
        true => json::read(unfenced(&text), wanted)?,
        false => delimited::read(&text, wanted)?,
    };
    sheet.notes.extend(note);
    Ok(sheet)
}

/// All the columns of a file. Its header is the first row that is about as full as any near the top.
pub fn read_table(bytes: &[u8]) -> Result<Table, Error> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::new("it is larger than 64 MB", "Split it."));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return Ok(Table::of_records(xlsx::first_records(bytes)?));
    }
    let (text, _) = encoding::decode(bytes)?;
    check_size(&text)?;
    match json::is_json(unfenced(&text)) {
        true => json::table(unfenced(&text)),
        false => Ok(Table::of_records(delimited::all_records(&text)?)),
    }
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
        && zip::ZipArchive::new(std::io::Cursor::new(bytes))
            .is_ok_and(|it| it.index_for_name("xl/workbook.xml").is_some())
}

fn check_size(text: &str) -> Result<(), Error> {
    let cells = text.bytes().filter(|byte| matches!(byte, b',' | b';' | b'\t' | b'|' | b'\n'));
    if cells.count() > MOST_CELLS { Err(Error::too_many("8 million cells")) } else { Ok(()) }
}

/// For each table of a file that has any, whether or not they name a wanted column.
pub fn headings(bytes: &[u8], wanted: &[Column]) -> Result<Vec<Headings>, Error> {
    let tables = if bytes.starts_with(b"PK\x03\x04") {
        xlsx::headings(bytes, wanted)?
    } else if bytes.len() > MOST_BYTES || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return read(bytes, wanted, None).map(|_| Vec::new());
    } else {
        let (text, _) = encoding::decode(bytes)?;
        match json::is_json(unfenced(&text)) {
            true => vec![(None, json::keys(unfenced(&text))?)],
            false => vec![(None, delimited::headings(&text, wanted))],
        }
    };
    let named = |(worksheet, cells): (Option<String>, Vec<String>)| {
        let cells = cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        let with_column = |cell: &str| {
            (cell.to_owned(), header::column_of(cell, wanted).map(|it| it.name.clone()))
        };
        Headings { worksheet, all: cells.map(with_column).collect() }
    };
    Ok(tables.into_iter().map(named).filter(|table| !table.all.is_empty()).collect())
}

/// Without the code fence that it had in a chat. The lines keep their numbers.
fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").map(|rest| rest.trim_start_matches(char::is_alphabetic));
    inside.and_then(|rest| rest.trim_end().strip_suffix("```")).unwrap_or(text)
}

impl Error {
    fn too_many(what: &str) -> Self {
        Self::new(format!("it has more than {what}"), "Split it.")
    }

    fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into() }
    }
}
