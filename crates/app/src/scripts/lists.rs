//! The lists among a run's outputs, as files.

use std::path::Path;

use serde_json::Value;

use super::RunResult;
use crate::records::{Table, TableFile};
use crate::{Context, Error, ErrorKind};

impl RunResult {
    /// The first list goes to `path`, and any other beside it, as `NAME.OUTPUT.EXT`. Returns the files.
    pub fn write_lists(&self, context: &Context, path: &Path) -> Result<Vec<String>, Error> {
        let lists = self.outputs.iter().filter_map(|(name, value)| Some((name, table_of(value)?)));
        let write = |(at, (name, table)): (usize, (&String, Table))| {
            let name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
            let own = path
                .with_extension(name)
                .with_added_extension(path.extension().unwrap_or_default());
            TableFile::at(if at == 0 { path } else { &own })?.write(context, &table)
        };
        let files: Vec<_> = lists.enumerate().map(write).collect::<Result<_, _>>()?;
        let hint = "Give the script an `extract` with `method: records` and `store_as`.";
        let none =
            || Error::new(ErrorKind::NoMatch, "the run has passed, and has no list to write", hint);
        Some(files).filter(|files| !files.is_empty()).ok_or_else(none)
    }
}

/// The lists from the rounds of a `for_each` are one.
fn table_of(output: &Value) -> Option<Table> {
    let rounds = output.as_array()?.iter();
    let rows = rounds
        .flat_map(|round| round.as_array().map_or(std::slice::from_ref(round), Vec::as_slice));
    Table::of_objects(&rows.cloned().collect::<Vec<_>>())
}
