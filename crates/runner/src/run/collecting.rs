//! `extract` with the method `records`.

use serde_json::Value;
use tabreel_browser::capture;
use tabreel_error::{ErrorKind, WarningKind};
use tabreel_extract::Warning;
use tabreel_extract::records::Choice;
use tabreel_script::{Records, Step};
use tabreel_sheet::{Table, TableFormat};
use tokio::time::Instant;

use super::Run;
use crate::Error;
use crate::records::{Collected, Collector, Limits, TabPages, handles_around, plan};

impl Run<'_> {
    /// Leaves the tab on the last page that it read.
    pub(super) async fn collect(&mut self, step: &Step, wanted: &Records) -> Result<Value, Error> {
        let unwritable = |error: tabreel_sheet::Error| Error::invalid(error.message, error.hint);
        let path = wanted.path.as_ref().map(|path| self.fill_path(path)).transpose()?;
        let format = path.as_deref().map(TableFormat::of_file).transpose().map_err(unwritable)?;
        let handles = match step.target() {
            Some(_) => {
                let (snapshots, found) = self.all_of(step).await?;
                found
                    .first()
                    .and_then(|it| Some(handles_around(snapshots.get(it.snapshot)?, it.node)))
            }
            None => None,
        };
        let choice = match (&wanted.list, &handles) {
            (Some(name), _) => Choice::Named(name),
            (None, Some(handles)) => Choice::Around(handles),
            (None, None) => Choice::Main,
        };
        let deadline = Instant::now() + self.job.time_limit;
        let first = capture(self.tab(), &plan(deadline, wanted.pages, false)).await?;
        let limits = Limits { pages: wanted.pages, deadline, on_page: &|_, _, _| {} };
        let mut collector = Collector::begin(first, choice, limits)?;
        collector
            .follow(&mut TabPages { prefers_controls: true, ..TabPages::new(self.tab(), deadline) })
            .await;
        let Collected { table, is_as_asked, warnings, .. } = collector.finish();
        if let Some(lost) = warnings.iter().find(|warning| warning.incomplete && !is_as_asked) {
            let hint = "Narrow the list first. If a part of it will do, give the step `pages`.";
            return Err(Error::new(
                ErrorKind::Incomplete,
                lost.message.trim_end_matches('.'),
                hint,
            ));
        }
        warnings.into_iter().for_each(|warning| self.warn(warning));
        let table = self.with_columns(table, &wanted.columns)?;
        if let Some(format) = format {
            let content = table.write(format).map_err(unwritable)?;
            self.job.environment.write_file(path.as_deref(), "", &content)?;
        }
        Ok(table.objects().map(Value::from).collect())
    }

    /// A field that no record has today is an empty column. If none is found, this is another list.
    fn with_columns(&mut self, table: Table, wanted: &[(String, String)]) -> Result<Table, Error> {
        let absent = wanted.iter().map(|(name, _)| name.as_str());
        let absent: Vec<_> =
            absent.filter(|name| !table.columns.iter().any(|it| it == name)).collect();
        let message = format!(
            "the list has no column {}; it has {}",
            absent.join(", "),
            table.columns.join(", ")
        );
        if wanted.is_empty() {
            return Ok(table);
        } else if absent.len() == wanted.len() {
            return Err(Error::new(ErrorKind::Unfit, message, "Correct the step's `columns`."));
        } else if !absent.is_empty() {
            self.warn(Warning { kind: WarningKind::Rows, message, incomplete: false });
        }
        Ok(table.select(wanted))
    }
}
