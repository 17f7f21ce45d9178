//! Rows of text under headings, and the files that they are written to.

use std::collections::HashMap;

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::{Map, Value};

use crate::{Dialect, Error, Record, header, written_line};

/// Every row has a cell for each column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Tsv,
    Xlsx,
    JsonLines,
}

impl TableFormat {
    /// By its ending.
    pub fn of_file(name: &str) -> Result<Self, Error> {
        Ok(match name.rsplit_once('.').unwrap_or_default().1.to_lowercase().as_str() {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "xlsx" => Self::Xlsx,
            "jsonl" | "ndjson" => Self::JsonLines,
            _ => {
                let hint = "End its name in .csv, .tsv, .xlsx or .jsonl.";
                return Err(Error::new(format!("rows cannot be written as {name}"), hint));
            }
        })
    }
}

impl Table {
    /// None unless each is an object. A value that is no text is written as JSON.
    pub fn of_objects(objects: &[Value]) -> Option<Self> {
        let (mut table, mut places) = (Self::default(), HashMap::new());
        for object in objects {
            let mut row = Vec::new();
            for (name, value) in object.as_object()? {
                let at = *places.entry(name).or_insert_with(|| {
                    table.columns.push(name.clone());
                    table.columns.len() - 1
                });
                row.resize(row.len().max(at + 1), String::new());
                row[at] = match value {
                    Value::String(text) => text.clone(),
                    Value::Null => String::new(),
                    other => other.to_string(),
                };
            }
            table.rows.push(row);
        }
        Some(table.padded())
    }

    pub(crate) fn of_records(mut records: Vec<Record>) -> Self {
        let filled =
            |record: &Record| record.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        records.retain(|record| filled(record) > 0);
        let fullest = records.iter().take(header::DEEPEST).map(filled).max().unwrap_or(0);
        let width = records.iter().map(Record::width).max().unwrap_or(0);
        let mut records = records.into_iter().skip_while(|record| filled(record) * 2 <= fullest);
        let headings = records.next().map(|record| record.cells).unwrap_or_default();
        let mut columns: Vec<String> = Vec::new();
        for at in 0..width {
            let name = headings.get(at).map(|name| name.trim()).filter(|name| !name.is_empty());
            columns.push(match name {
                Some(name) if !columns.iter().any(|other| other == name) => name.to_owned(),
                name => format!("{} {}", name.unwrap_or("column"), at + 1),
            });
        }
        Self { columns, rows: records.map(|record| record.cells).collect() }.padded()
    }

    fn padded(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.resize(self.columns.len(), String::new()));
        self
    }

    pub fn object(&self, row: &[String]) -> Map<String, Value> {
        self.columns.iter().cloned().zip(row.iter().map(|cell| cell.as_str().into())).collect()
    }

    pub fn objects(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.rows.iter().map(|row| self.object(row))
    }

    /// These columns alone, each under its new name. One that the table lacks is empty.
    pub fn select(&self, names: &[(String, String)]) -> Self {
        let place = |(old, _): &(String, String)| self.columns.iter().position(|it| it == old);
        let places: Vec<_> = names.iter().map(place).collect();
        let cell = |row: &[String], at: &Option<usize>| {
            at.and_then(|at| row.get(at).cloned()).unwrap_or_default()
        };
        Self {
            columns: names.iter().map(|(_, new)| new.clone()).collect(),
            rows: self
                .rows
                .iter()
                .map(|row| places.iter().map(|at| cell(row, at)).collect())
                .collect(),
        }
    }

    /// No spreadsheet takes a formula from it.
    pub fn write(&self, format: TableFormat) -> Result<Vec<u8>, Error> {
        let lines = |dialect| {
            let all = std::iter::once(&self.columns).chain(&self.rows);
            all.map(|cells| written_line(cells, dialect)).collect::<String>().into_bytes()
        };
        Ok(match format {
            TableFormat::Csv => lines(Dialect::Csv),
            TableFormat::Tsv => lines(Dialect::Tsv),
            TableFormat::JsonLines => self
                .objects()
                .map(|row| format!("{}\n", Value::from(row)))
                .collect::<String>()
                .into_bytes(),
            TableFormat::Xlsx => self.workbook().map_err(|error| {
                Error::new(
                    format!("the rows do not fit in a workbook: {error}"),
                    "Write them as .csv or .jsonl.",
                )
            })?,
        })
    }

    /// A Markdown table, in which a cell's text stays text.
    pub fn markdown(&self) -> String {
        let escaped = |cell: &String| {
            let cell = cell
                .replace('\\', "\\\\")
                .replace('|', "\\|")
                .replace('<', "\\<")
                .replace('[', "\\[");
            cell.replace('\n', "<br>")
        };
        let line = |cells: &Vec<String>| {
            format!("| {} |\n", cells.iter().map(escaped).collect::<Vec<_>>().join(" | "))
        };
        let rule = vec!["---".to_owned(); self.columns.len()];
        [&self.columns, &rule].into_iter().chain(&self.rows).map(line).collect()
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let (mut book, text) = (Workbook::new(), Format::new().set_num_format("@"));
        let (sheet, heading) = (book.add_worksheet(), text.clone().set_bold());
        let mut widths = vec![8; self.columns.len()];
        for (row, cells) in (0..).zip(std::iter::once(&self.columns).chain(&self.rows)) {
            for ((column, cell), width) in (0..=u16::MAX).zip(cells).zip(&mut widths) {
                *width = cell.len().clamp(*width, 60);
                if !cell.is_empty() {
                    sheet.write_string_with_format(
                        row,
                        column,
                        cell,
                        if row == 0 { &heading } else { &text },
                    )?;
                }
            }
        }
        for (column, width) in (0..=u16::MAX).zip(widths) {
            sheet.set_column_width(column, width as f64 + 2.0)?;
        }
        sheet.set_freeze_panes(1, 0)?;
        book.save_to_buffer()
    }
}
