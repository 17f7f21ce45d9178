//! What the Studio offers as a table file.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabreel_app::records::{Table, TableFormat};
use tabreel_app::{Error, ErrorKind};

use crate::batch::RowResult;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Xlsx,
}

/// Each column that is kept, by the name that it was found with, and what it is to be called.
#[derive(Deserialize, JsonSchema)]
pub struct Columns(Vec<(String, String)>);

impl Columns {
    /// One that is left with no name keeps its own.
    pub fn checked(self) -> Result<Vec<(String, String)>, Error> {
        let mut all: Vec<(String, String)> = Vec::new();
        for (found, name) in self.0 {
            let name = Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or(&found).to_owned();
            if all.iter().any(|(_, other)| *other == name) {
                return Err(Error::usage(format!("two columns are called {name}"), "Rename one."));
            }
            all.push((found, name));
        }
        let none = || Error::usage("every column is left out", "Tick at least one.");
        Some(all).filter(|all| !all.is_empty()).ok_or_else(none)
    }
}

/// The lists from the rounds of a loop are one.
pub fn joined(items: Vec<Value>) -> Vec<Value> {
    let is_table = |item: &Value| item.as_array().is_some_and(|it| it.iter().all(Value::is_object));
    match items.iter().all(is_table) {
        true => items.iter().filter_map(Value::as_array).flatten().cloned().collect(),
        false => items,
    }
}

/// A run's output. A list of plain values is one column.
pub fn of_output(name: &str, output: &Value) -> Table {
    let items = joined(output.as_array().cloned().unwrap_or_else(|| vec![output.clone()]));
    let row = |item: Value| if item.is_object() { item } else { json!({ name: item }) };
    Table::of_objects(&items.into_iter().map(row).collect::<Vec<_>>()).unwrap_or_default()
}

pub fn of_results(results: Vec<RowResult>) -> Table {
    const OWN: [&str; 3] = ["status", "error", "row"];
    let row = |RowResult { row, status, inputs, outputs, error }| {
        let mut cells = Map::new();
        for (name, value) in inputs.into_iter().chain(outputs) {
            let is_taken = |name: &str| cells.contains_key(name) || OWN.contains(&name);
            cells.insert(tabreel_script::unused(name, is_taken), value);
        }
        cells.extend(OWN.map(String::from).into_iter().zip([
            json!(status),
            json!(error),
            json!(row),
        ]));
        Value::from(cells)
    };
    let rows: Vec<_> = results.into_iter().map(row).collect();
    let table = Table::of_objects(&rows).unwrap_or_default();
    // A first row that failed has no outputs.
    let mut order: Vec<_> = table.columns.iter().map(|it| (it.clone(), it.clone())).collect();
    order.sort_by_key(|(name, _)| OWN.contains(&name.as_str()));
    table.select(&order)
}

/// The file's name and its content.
pub fn written(table: &Table, name: &str, format: Format) -> Result<(String, Vec<u8>), Error> {
    let (ending, format) = match format {
        Format::Csv => ("csv", TableFormat::Csv),
        Format::Xlsx => ("xlsx", TableFormat::Xlsx),
    };
    let unfit = |error: tabreel_sheet::Error| {
        Error::new(ErrorKind::TooLarge, error.message, "Download them as CSV.")
    };
    Ok((format!("{name}.{ending}"), table.write(format).map_err(unfit)?))
}
