//! "Run for each row".

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::scripts::{Batch, Ending, InputsChange, Run, ScriptFile};
use tabreel_app::{Error, Files, Via};
use tabreel_script::{Input, InputKind};

use crate::batch::{Folder, News, RowResult, Setup, Spreadsheet, bytes_of, json_lines};
use crate::editor::Editor;
use crate::fields::Field;
use crate::state::Shown;
use crate::{Context, tables};

const PAGE: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct ShowBatch {
    script: String,
    /// Leave out the rows that passed.
    #[serde(default)]
    only_troubled: bool,
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownBatch {
    title: String,
    fields: Vec<Field>,
    /// Null until a spreadsheet is chosen.
    setup: Option<Setup>,
    /// The Studio still has the whole file, so its columns can be matched anew.
    is_held: bool,
    /// No row can run until the file is chosen again.
    needs_file: bool,
    is_running: bool,
    is_stopping: bool,
    passed: usize,
    failed: usize,
    /// Cut off part of the way through, and never repeated.
    interrupted: usize,
    /// One page of them.
    rows: Vec<RowResult>,
    #[serde(flatten)]
    news: News,
}

operation!("batch", ShowBatch -> ShownBatch, |self, context| {
    let (file, folder) = batch_of(context, &self.script)?;
    let Shown { title, inputs: fields, steps, problems, .. } = Shown::of(&context.app.home, &file)?;
    if let Some(problem) = problems.first().filter(|_| steps.is_empty()) {
        return Err(Error::usage(format!("the script has a fault: {}", problem.message), "Open the script, and correct it."));
    }
    // Asked first, so that a sitting that has ended is never shown with fewer rows than it ran.
    let sitting = context.studio.batches.of(&file);
    let running = sitting.as_ref().filter(|it| !it.ended.is_cancelled());
    let (rows, spreadsheet) = (folder.results()?, context.studio.spreadsheets.of(&file)?);
    let is_held = spreadsheet.as_ref().is_some_and(|it| it.bytes.is_some());
    let needs_file = running.is_none() && spreadsheet.as_ref().map(|it| it.is_needed(&folder)).transpose()? == Some(true);
    let mut setup = spreadsheet.map(|it| it.setup);
    if let Some(Setup { headings, matches, .. }) = &mut setup {
        for field in fields.iter().filter(|field| field.input.kind == InputKind::Secret) {
            let hidden = headings.iter_mut().filter(|it| matches.get(&field.input.name) == Some(&it.name));
            hidden.for_each(|heading| heading.samples.clear());
        }
    }
    let count = |ending| rows.iter().filter(|row| row.status == ending).count();
    let (passed, failed, interrupted) = (count(Ending::Passed), count(Ending::Failed), count(Ending::Interrupted));
    let listed = rows.into_iter().filter(|row| !self.only_troubled || row.status != Ending::Passed);
    Ok(ShownBatch {
        is_running: running.is_some(),
        is_stopping: running.is_some_and(|it| it.stop.is_cancelled()),
        news: sitting.as_ref().map(|it| it.news().clone()).unwrap_or_default(),
        rows: listed.skip(self.offset).take(PAGE).collect(),
        title, fields, setup, is_held, needs_file, passed, failed, interrupted,
    })
});

/// Once rows have run, the file is taken for a corrected copy: its columns stay matched, and those rows stay done.
#[derive(Deserialize, JsonSchema)]
pub struct ChooseRows {
    script: String,
    /// The id that the file was sent under. Without it, the file stays and only the worksheet changes.
    upload: Option<String>,
    worksheet: Option<String>,
}

operation!("choose_rows", ChooseRows -> (), |self, context| {
    let (file, folder) = batch_of(context, &self.script)?;
    context.studio.batches.must_be_idle(&file)?;
    let Spreadsheet { setup: before, bytes: held } = context.studio.spreadsheets.of(&file)?.unwrap_or_default();
    let (bytes, name) = match self.upload.map(|id| context.sent_file(&id)).transpose()? {
        Some((path, _sent)) => (bytes_of(&path)?.into(), path.file_name().unwrap_or_default().to_string_lossy().into_owned()),
        None => (held.ok_or_else(not_held)?, before.file_name.clone()),
    };
    let worksheet = self.worksheet.or(before.worksheet.clone());
    let inputs = inputs_of(context, &file)?;
    let mut setup = Setup::of(&bytes, &name, worksheet, &inputs)?;
    let has = |heading: &String| setup.headings.iter().any(|own| own.name == *heading);
    let (lost, ended) = (before.matches.values().find(|heading| !has(heading)), folder.results()?);
    match (folder.has_sent_rows()?, lost) {
        (true, Some(heading)) => {
            let hint = "Choose a file with the same columns, or start over.";
            return Err(Error::usage(format!("{name} has no column called {heading}"), hint));
        }
        (has_sent, None) if has_sent || !ended.is_empty() => {
            (setup.matches, setup.inputs, setup.erased) = (before.matches.clone(), before.inputs.clone(), before.erased.clone());
            let (rows, secrets) = (setup.rows(&bytes, &inputs)?, InputsChange::up_to(&file));
            let kept = folder.rows()?;
            // By the columns that were kept, which leave out the secrets.
            let is_kept = |input: &String| kept.first().is_some_and(|(_, values)| values.contains_key(input));
            let said = |(_, values): &(u64, Map<_, _>)| values.clone().into_iter().filter(|(input, _)| is_kept(input)).collect();
            let [old, new] = [&kept, &rows].map(|rows| rows.iter().map(said).collect::<HashSet<Map<_, _>>>());
            let sent = ended.iter().filter(|row| row.status != Ending::Failed);
            if old.intersection(&new).count() < sent.map(|row| &row.inputs).collect::<HashSet<_>>().len() {
                let hint = "If it is another spreadsheet, press Start over, and then choose it.";
                return Err(Error::usage(format!("{name} lacks rows that have run, so it is no corrected copy"), hint));
            }
            folder.keep(&setup, &rows, &secrets)?;
        }
        _ => {
            setup.matches.extend(before.matches.into_iter().filter(|(_, heading)| has(heading)).collect::<Vec<_>>());
            put_away_results(context, &file, &folder)?;
            folder.remove()?;
        }
    }
    context.studio.spreadsheets.hold(&file, Spreadsheet { setup, bytes: Some(bytes) });
    Ok(())
});

#[derive(Deserialize, JsonSchema)]
pub struct StartBatch {
    script: String,
    rows: Rows,
    /// These two are only taken while no row has reached the site, but for the secrets among `inputs`.
    matches: BTreeMap<String, String>,
    inputs: Map<String, Value>,
    in_my_browser: bool,
    /// How many rows run at once.
    jobs: usize,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Rows {
    /// The next, which is then done like any other.
    One,
    /// Those that have not begun.
    Rest,
    /// Those, and the ones that failed.
    Failed,
}

operation!("start_batch", StartBatch -> (), |self, context| {
    let (file, folder) = batch_of(context, &self.script)?;
    context.studio.batches.must_be_idle(&file)?;
    Editor::new(context.studio.clone(), file.clone()).declare()?;
    let inputs = inputs_of(context, &file)?;
    let spreadsheet = context.studio.spreadsheets.of(&file)?.ok_or_else(not_held)?;
    if spreadsheet.is_needed(&folder)? {
        return Err(not_held());
    }
    let Spreadsheet { mut setup, bytes } = spreadsheet;
    let is_secret = |name: &String| setup.erased.contains(name) || inputs.iter().any(|it| it.name == *name && it.kind == InputKind::Secret);
    let (secrets, shared): (Vec<_>, Vec<_>) = self.inputs.into_iter().partition(|(name, _)| is_secret(name));
    let (shared, is_fresh) = (Map::from_iter(shared), bytes.is_some() && !folder.has_sent_rows()?);
    if is_fresh && (&self.matches, &shared) != (&setup.matches, &setup.inputs) {
        (setup.matches, setup.inputs) = (self.matches, shared);
        put_away_results(context, &file, &folder)?;
    }
    if setup.matches.is_empty() {
        return Err(Error::usage("no input has a column, so every row would do the same", "Choose a column for an input."));
    }
    let rows = bytes.as_ref().map_or_else(|| folder.rows(), |bytes| setup.rows(bytes, &inputs))?;
    folder.keep(&setup, &rows, &InputsChange::up_to(&file))?;
    context.studio.spreadsheets.hold(&file, Spreadsheet { setup: setup.clone(), bytes });
    let run = Run {
        inputs: setup.inputs.into_iter().chain(secrets).collect(),
        via: self.in_my_browser.then_some(Via::User),
        ..Run::of(file)
    };
    let batch = Batch {
        run,
        rows: setup.file_name.into(),
        content: Some(json_lines(&rows)),
        worksheet: None,
        out: folder.results_path(),
        jobs: self.jobs,
        grids: Vec::new(),
        rate: None,
        retry: self.rows == Rows::Failed,
        limit: (self.rows == Rows::One).then_some(1),
        report: None,
    };
    context.studio.batches.start(context.studio.detached().inner, batch)
});

#[derive(Deserialize, JsonSchema)]
pub struct StopBatch {
    script: String,
}

operation!("stop_batch", StopBatch -> (), |self, context| {
    let (file, _) = batch_of(context, &self.script)?;
    context.studio.batches.of(&file).inspect(|sitting| sitting.stop.cancel());
    Ok(())
});

/// Makes every row one that is still to run. Returns the file in which the results so far are kept, if there are any.
#[derive(Deserialize, JsonSchema)]
pub struct ResetBatch {
    script: String,
    /// Also forget the spreadsheet.
    #[serde(default)]
    remove: bool,
}

operation!("reset_batch", ResetBatch -> Option<String>, |self, context| {
    let (file, folder) = batch_of(context, &self.script)?;
    context.studio.batches.must_be_idle(&file)?;
    let kept = put_away_results(context, &file, &folder)?;
    if self.remove {
        context.studio.spreadsheets.hand_over(&file, None);
        folder.remove()?;
    }
    Ok(kept)
});

/// Even a row that failed may have reached the site, so none is forgotten without a copy.
fn put_away_results(
    context: &Context,
    file: &ScriptFile,
    folder: &Folder,
) -> Result<Option<String>, Error> {
    let keep = |rows| {
        let (name, content) = tables::written(
            &tables::of_results(rows),
            &format!("{} results", file.name),
            tables::Format::Csv,
        )?;
        Files::new(context, None).write(None, &name, content.as_slice())
    };
    let kept = Some(folder.results()?).filter(|rows| !rows.is_empty()).map(keep).transpose()?;
    folder.forget_results();
    Ok(kept)
}

fn batch_of(context: &Context, script: &str) -> Result<(ScriptFile, Folder), Error> {
    let file = ScriptFile::named(&context.app.home, script)?;
    let (folder, secrets) = (Folder(file.batch_folder()), InputsChange::up_to(&file));
    // An input may have been made a secret in another editor.
    if !context.studio.batches.is_running(&file) && folder.exposes(&secrets)? {
        context.studio.spreadsheets.follow(&file, &secrets)?;
    }
    Ok((file, folder))
}

fn inputs_of(context: &Context, file: &ScriptFile) -> Result<Vec<Input>, Error> {
    Ok(Shown::of(&context.app.home, file)?.inputs.into_iter().map(|field| field.input).collect())
}

fn not_held() -> Error {
    Error::usage("the Studio does not have the spreadsheet", "Choose it again.")
}
