//! Cutting many rows into parts that a model can take.

use serde::{Deserialize, Serialize};
use tabreel_extract::estimate_tokens;

use super::{Found, Records, Table};
use crate::cursor::Cursor;
use crate::{Context, Error};

/// A part is read from a file of no more rows than this, so that following every cursor costs no more than the list is long.
const ROWS_IN_A_FILE: usize = 2000;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    about: Records,
    rows: Vec<Vec<String>>,
    /// The cursor of the next file.
    rest: Option<String>,
}

pub fn first_part(context: &Context, found: Found, max_tokens: usize) -> Result<Records, Error> {
    let home = &context.app.home;
    Cursor::forget_old(home);
    if fitting(&found.table.columns, &found.table.rows, max_tokens) == found.table.rows.len() {
        return Ok(found.into_records());
    }
    let mut rest = None;
    for rows in found.table.rows.chunks(ROWS_IN_A_FILE).rev() {
        let snapshot = Snapshot { about: found.about.clone(), rows: rows.to_vec(), rest };
        rest = Some(Cursor::keep(home, &snapshot)?.after(0));
    }
    next_part(context, &rest.unwrap_or_default(), max_tokens)
}

pub fn next_part(context: &Context, cursor: &str, max_tokens: usize) -> Result<Records, Error> {
    let (cursor, Snapshot { about, rows, rest }) = Cursor::open(&context.app.home, cursor)?;
    context.anonymous_policy().may_list(about.url.as_deref().unwrap_or_default())?;
    let rows = rows.get(cursor.offset..).ok_or_else(Cursor::unknown)?;
    let length = fitting(&about.columns, rows, max_tokens);
    let table =
        Table { columns: about.columns.clone(), rows: rows.iter().take(length).cloned().collect() };
    let next_cursor = if length < rows.len() { Some(cursor.after(length)) } else { rest };
    Ok(Records { rows: table.objects().collect(), next_cursor, ..about })
}

/// How many of the first rows fit. One always does.
fn fitting(columns: &[String], rows: &[Vec<String>], max_tokens: usize) -> usize {
    let (names, mut used) =
        (columns.iter().map(|name| estimate_tokens(name) + 2).sum::<usize>(), 0);
    let fits = |row: &&Vec<String>| {
        used += names + row.iter().map(|cell| estimate_tokens(cell)).sum::<usize>();
        used <= max_tokens
    };
    rows.iter().take_while(fits).count().max(rows.len().min(1))
}
