//! A step that collects a list.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_app::Error;
use tabreel_script::{Change, Edit, Path, slug};

use crate::tables::Columns;

#[derive(Deserialize, JsonSchema)]
pub struct Collecting {
    /// The step that it replaces. Default: it is a new one at the end.
    path: Option<Path>,
    title: String,
    /// Default: the main one.
    list: Option<String>,
    pages: Option<usize>,
    /// Default: all, as they are found.
    columns: Option<Columns>,
}

impl Collecting {
    /// A step that is replaced keeps its result's name, its file and its note.
    pub fn edit(self, data: &Value) -> Result<Edit, Error> {
        let Self { path, title, list, pages, columns } = self;
        let columns: Option<Value> =
            columns.map(Columns::checked).transpose()?.map(Value::from_iter);
        let own = json!({
            "extract": title.trim(), "method": "records", "list": list, "pages": pages, "columns": columns,
            "store_as": slug(&title, "list"),
        });
        let mut step = own.as_object().cloned().unwrap_or_default();
        let before =
            path.as_ref().and_then(|path| data.pointer(&path.pointer())?.as_object().cloned());
        let stays = |key: &str| matches!(key, "store_as" | "path" | "description" | "timeout");
        step.extend(before.into_iter().flatten().filter(|(key, _)| stays(key)));
        step.retain(|_, value| !value.is_null());
        let operation = if path.is_some() { Change::Edit } else { Change::Add };
        Ok(Edit { operation, step_index: None, path, step_data: Some(step) })
    }
}
