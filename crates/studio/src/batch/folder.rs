//! What is kept on disk of a script's batch: enough to go on after a restart.
//!
//! A spreadsheet may have passwords in any column or worksheet. So only the cells that go to inputs other than secrets
//! are kept, which the results have anyway.

use std::collections::HashSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::Error;
use tabreel_app::scripts::{Batch, Ending, InputsChange};
use tabreel_home::Home;

use super::setup::{Rows, Setup};

pub struct Folder(pub PathBuf);

/// A line of the results.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct RowResult {
    pub row: u64,
    pub status: Ending,
    pub inputs: Map<String, Value>,
    pub outputs: Map<String, Value>,
    pub error: Option<String>,
}

impl Folder {
    pub fn setup(&self) -> Result<Option<Setup>, Error> {
        Ok(serde_json::from_str(&Home::read(&self.setup_path())?).ok())
    }

    pub fn rows(&self) -> Result<Rows, Error> {
        let text = Home::read(&self.rows_path())?;
        let row = |(line, text)| Some((line, serde_json::from_str(text).ok()?));
        Ok((1..).zip(text.lines()).filter_map(row).collect())
    }

    /// `secrets` says which of the rows' values to leave out.
    pub fn keep(&self, setup: &Setup, rows: &Rows, secrets: &InputsChange) -> Result<(), Error> {
        let (mut setup, mut rows) = (setup.clone(), rows.clone());
        setup.worksheets.clear();
        setup.headings.retain(|heading| setup.matches.values().any(|it| *it == heading.name));
        setup.headings.iter_mut().for_each(|heading| heading.samples.clear());
        setup.follow(secrets);
        rows.iter_mut().for_each(|(_, values)| drop(secrets.apply(values)));
        Home::write(&self.rows_path(), &json_lines(&rows))?;
        Home::write(&self.setup_path(), &serde_json::to_vec(&setup).map_err(Error::internal)?)
    }

    /// In the order of the spreadsheet.
    pub fn results(&self) -> Result<Vec<RowResult>, Error> {
        let text = Home::read(&self.results_path())?;
        let mut rows: Vec<RowResult> =
            text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        rows.sort_by_key(|row| row.row);
        Ok(rows)
    }

    /// Whether the site may have taken any row.
    pub fn has_sent_rows(&self) -> Result<bool, Error> {
        Batch::has_sent_rows(&self.results_path())
    }

    /// Whether rows have been sent, and some differ in nothing but this input.
    pub fn tells_rows_apart_by(&self, input: &str) -> Result<bool, Error> {
        let whole: HashSet<_> = self.rows()?.into_iter().map(|(_, values)| values).collect();
        let rest =
            |values: &Map<_, _>| values.clone().into_iter().filter(|(it, _)| it != input).collect();
        Ok(whole.iter().map(rest).collect::<HashSet<Map<_, _>>>().len() < whole.len()
            && self.has_sent_rows()?)
    }

    pub fn exposes(&self, change: &InputsChange) -> Result<bool, Error> {
        let shared = self.setup()?.map(|setup| setup.inputs);
        let rows = self.rows()?.into_iter().map(|(_, values)| values).take(1);
        let results = self.results()?.into_iter().map(|row| row.inputs);
        Ok(shared.into_iter().chain(rows).chain(results).any(|it| change.exposes(&it.into())))
    }

    pub fn follow(&self, change: &InputsChange) -> Result<(), Error> {
        let (Some(setup), path) = (self.setup()?, self.results_path()) else { return Ok(()) };
        Batch::follow_inputs(&path, change)?;
        let changed = |line: &str| {
            let mut row = serde_json::from_str(line).ok()?;
            change.apply_to_record(&mut row);
            Some(format!("{row}\n"))
        };
        let results: String = Home::read(&path)?.lines().filter_map(changed).collect();
        Home::write(&path, results.as_bytes())?;
        self.keep(&setup, &self.rows()?, change)
    }

    pub fn forget_results(&self) {
        for path in [self.results_path().with_added_extension("journal"), self.results_path()] {
            let _ = std::fs::remove_file(path);
        }
    }

    pub fn remove(&self) -> Result<(), Error> {
        match self.0.exists() {
            true => std::fs::remove_dir_all(&self.0).map_err(|error| Error::file(&self.0, &error)),
            false => Ok(()),
        }
    }

    pub fn results_path(&self) -> PathBuf {
        self.0.join("results.jsonl")
    }

    fn rows_path(&self) -> PathBuf {
        self.0.join("rows.jsonl")
    }

    fn setup_path(&self) -> PathBuf {
        self.0.join("setup.json")
    }
}

/// Each row is on the line that it has in the spreadsheet.
pub fn json_lines(rows: &Rows) -> Vec<u8> {
    let (mut lines, mut at) = (String::new(), 1);
    for (line, values) in rows {
        lines += &"\n".repeat(line.saturating_sub(at).max(u64::from(!lines.is_empty())) as usize);
        lines += &Value::from(values.clone()).to_string();
        at = *line;
    }
    lines.into_bytes()
}
