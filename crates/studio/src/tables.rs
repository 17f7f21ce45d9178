//! What the Studio offers as a table file.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabreel_app::Error;
use tabreel_script::text;

use crate::batch::RowResult;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Xlsx,
}

pub struct Table(Vec<Map<String, Value>>);

/// A run's output. A list of plain values is one column.
pub fn of_output(name: &str, output: &Value) -> Table {
    let row = |item: &Value| {
        item.as_object()
            .cloned()
            .unwrap_or_else(|| Map::from_iter([(name.to_owned(), item.clone())]))
    };
    Table(
        output
            .as_array()
            .map_or(std::slice::from_ref(output), Vec::as_slice)
            .iter()
            .map(row)
            .collect(),
    )
}

pub fn of_results(results: Vec<RowResult>) -> Table {
    let row = |RowResult { row, status, inputs, outputs, error }| {
        let mut cells = Map::new();
        let own = [
            ("status".to_owned(), json!(status)),
            ("error".to_owned(), json!(error.unwrap_or_default())),
            ("row".to_owned(), json!(row)),
        ];
        for (name, value) in inputs.into_iter().chain(outputs) {
            let is_taken =
                |name: &str| cells.contains_key(name) || own.iter().any(|(own, _)| own == name);
            cells.insert(tabreel_script::unused(name, is_taken), value);
        }
        cells.extend(own);
        cells
    };
    Table(results.into_iter().map(row).collect())
}

/// The file's name and its content.
pub fn written(table: &Table, name: &str, _: Format) -> Result<(String, Vec<u8>), Error> {
    let columns: Vec<_> = table.0.first().into_iter().flat_map(|row| row.keys().cloned()).collect();
    let rows = table
        .0
        .iter()
        .map(|row| columns.iter().map(|it| row.get(it).map(text).unwrap_or_default()).collect());
    let lines = [columns.clone()]
        .into_iter()
        .chain(rows)
        .map(|cells: Vec<String>| tabreel_sheet::written_line(&cells, tabreel_sheet::Dialect::Csv));
    Ok((format!("{name}.csv"), lines.collect::<String>().into_bytes()))
}
