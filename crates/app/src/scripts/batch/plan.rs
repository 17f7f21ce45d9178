//! What is read, checked and asked before any row runs.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};
use tabreel_home::read_within;
use tabreel_script::{Action, Input, InputKind, Quoting, Script, StepKind, Variables};
use tabreel_sheet::{Column, Kind, MOST_BYTES, Sheet};

use super::grid::Endpoint;
use super::hosts::Hosts;
use super::{Batch, BatchReporter, MOST_JOBS};
use crate::scripts::{Person, Run, inputs};
use crate::{Caller, Cause, Context, Error, ErrorKind, Via, Warning, WarningKind};

pub struct Plan {
    /// With the inputs that every row shares.
    pub run: Run,
    pub script: Script,
    pub endpoints: Vec<Endpoint>,
    pub jobs: usize,
    pub hosts: Arc<Hosts>,
    /// What has to stay the same for a journal to be about this batch.
    pub identity: Value,
    /// The keys of the rows that the spreadsheet hides, which are not run.
    pub hidden: HashSet<String>,
    /// A heading may be misspelt, so that its input takes a default in every row.
    pub doubt: Option<Error>,
}

pub struct Row {
    pub line: u64,
    /// What it says, and how many rows above it say the same. Sorting or adding rows leaves it alone.
    pub key: String,
    pub cells: Map<String, Value>,
    /// Why it cannot be run.
    pub fault: Option<String>,
}

/// Asks once, for all rows.
struct AskOnce<'a>(Option<&'a dyn Person>, Mutex<Map<String, Value>>);

impl Plan {
    /// `erased` are the inputs that its journal has lost, because they were made secrets.
    pub fn new(
        batch: &Batch,
        context: &Context,
        reporter: &dyn BatchReporter,
        erased: &[String],
    ) -> Result<(Self, Vec<Row>), Error> {
        let (_, mut script, _) = batch.run.file.load()?;
        let warn = |kind, message: String| reporter.warn(&Warning::note(kind, message));
        let endpoints = endpoints(batch, &script)?;
        let is_shared = matches!(endpoints.as_slice(), [Endpoint::Shared]);
        if !(1..=MOST_JOBS).contains(&batch.jobs) {
            return Err(Error::usage(
                "that is not a number of jobs",
                format!("Give 1 to {MOST_JOBS}."),
            ));
        } else if is_shared && batch.jobs > 1 {
            warn(WarningKind::OneAtATime, "rows that share a login run one at a time".to_owned());
        }
        let (sheet, file) = (read(batch, &script)?, batch.rows.display());
        sheet.notes.iter().for_each(|note| warn(WarningKind::Rows, format!("{file}: {note}")));
        if !sheet.hidden.is_empty() {
            warn(
                WarningKind::Rows,
                format!("{file}: hidden rows that are left out: {}", sheet.hidden.len()),
            );
        }
        if !sheet.unused.is_empty() {
            warn(
                WarningKind::Rows,
                format!("{file}: no input takes the columns {}", sheet.unused.join(", ")),
            );
        }
        let (mut run, is_column) =
            (batch.run.clone(), |input: &Input| sheet.columns.contains(&input.name));
        // What was typed for the recording belongs to no row. Nor is anybody there to see a schedule take it.
        let is_unattended = context.caller == Caller::Timer;
        let own = script.inputs.iter().filter(|input| is_unattended || is_column(input));
        run.not_recalled = own.map(|input| input.name.clone()).collect();
        run.recall(&context.app.home, &script.name, &mut script.inputs)?;
        let is_left_out = |input: &&Input| {
            input.kind != InputKind::Secret
                && !is_column(input)
                && !run.inputs.contains_key(&input.name)
        };
        let left_out = script.inputs.iter().find(is_left_out);
        let doubt = left_out.filter(|_| !sheet.unused.is_empty()).map(|input| {
            Error::usage(
                format!(
                    "{file}: no column is named after the input `{}`, and no input after {}",
                    input.name,
                    sheet.unused.join(", ")
                ),
                "Rename its column, or give that input a value for all rows.",
            )
        });
        let mut shared = script.clone();
        shared.inputs.iter_mut().for_each(|input| input.required &= !is_column(input));
        let asking = AskOnce(batch.run.person.as_deref(), Mutex::default());
        inputs::resolve(context, &shared.inputs, &run.inputs, Some(&asking)).map_err(|error| {
            let hint = format!("{} Or add a column of that name to {file}.", error.hint);
            if error.cause == Some(Cause::MissingInput) { Error { hint, ..error } } else { error }
        })?;
        run.inputs.extend(asking.1.into_inner().unwrap_or_else(PoisonError::into_inner));

        let secrets = script.inputs.iter().filter(|input| input.kind == InputKind::Secret);
        let unsaid: Vec<_> =
            secrets.map(|input| input.name.clone()).chain(erased.to_vec()).collect();
        let mut columns = sheet.columns.clone();
        columns.retain(|name| !unsaid.contains(name));
        columns.sort();
        let mut identity = json!({ "script": run.file.name, "columns": columns, "inputs": without(&unsaid, &run.inputs) });
        if !erased.is_empty() {
            identity["erased"] = json!(erased);
        }
        let (hosts, jobs) = (Hosts::new(batch.rate)?, if is_shared { 1 } else { batch.jobs });
        let mut plan =
            Self { run, script, endpoints, jobs, hosts, identity, hidden: HashSet::new(), doubt };
        tell_apart(&unsaid, &sheet.rows)?;
        let mut seen = HashMap::<String, usize>::new();
        // Hidden rows count too, so that another filter leaves each row its key.
        let hidden = sheet.hidden.into_iter().map(|row| (row, true));
        let mut all: Vec<_> =
            sheet.rows.into_iter().map(|row| (row, false)).chain(hidden).collect();
        all.sort_by_key(|(row, _)| row.line);
        let (mut rows, mut distinct) = (Vec::new(), HashSet::new());
        for (tabreel_sheet::Row { line, cells }, is_hidden) in all {
            let said = Value::from(without(&unsaid, &cells)).to_string();
            let repeat = seen.entry(said.clone()).and_modify(|count| *count += 1).or_default();
            let key = format!("{repeat}{said}");
            if is_hidden {
                plan.hidden.insert(key);
            } else {
                distinct.insert(said);
                rows.push(Row { line, key, fault: plan.fault(&cells, &sheet.columns), cells });
            }
        }
        let mut faulty = rows.iter().filter_map(|row| Some((row.line, row.fault.as_ref()?)));
        if let Some((line, fault)) = faulty.next() {
            let count = faulty.count() + 1;
            warn(
                WarningKind::Rows,
                format!("{file}: line {line}: {fault}. Rows that fail without running: {count}"),
            );
        }
        if rows.len() > distinct.len() {
            warn(
                WarningKind::Rows,
                format!(
                    "{file}: rows that repeat another, and run too: {}",
                    rows.len() - distinct.len()
                ),
            );
        }
        Ok((plan, rows))
    }

    pub fn run_of(&self, row: &Row) -> Run {
        let mut run = self.run.clone();
        run.inputs.extend(row.cells.clone());
        run
    }

    /// A row's inputs as its results give them: with the defaults, and without the secrets.
    pub fn shown(&self, row: &Row) -> Map<String, Value> {
        let value = |input: &Input| {
            let given = row.cells.get(&input.name).or(self.run.inputs.get(&input.name));
            Some((input.name.clone(), given.or(input.default.as_ref())?.clone()))
        };
        self.script
            .inputs
            .iter()
            .filter(|input| input.kind != InputKind::Secret)
            .filter_map(value)
            .collect()
    }

    /// The addresses that the script itself names for a row, its start first.
    pub fn addresses_of(&self, row: &Row) -> Vec<url::Url> {
        let variables = Variables(self.shown(row).into_iter().collect());
        let filled = |address: &str| variables.fill(address, Quoting::Url).ok();
        let start =
            filled(&self.script.start_url).and_then(|it| tabreel_home::parse_address(&it).ok());
        let later = self.script.all_steps().into_iter().filter_map(|step| match &step.kind {
            StepKind::Act { action: Action::Navigate(address), .. } => {
                filled(address)?.parse().ok()
            }
            _ => None,
        });
        start.into_iter().chain(later).filter(url::Url::has_host).collect()
    }

    fn fault(&self, cells: &Map<String, Value>, columns: &[String]) -> Option<String> {
        let mut inputs = self.script.inputs.iter().filter(|input| columns.contains(&input.name));
        inputs.find_map(|input @ Input { name, .. }| match cells.get(name) {
            Some(cell) => {
                input.accept(cell).err().map(|wanted| format!("`{name}` is not {wanted}"))
            }
            None if input.default.is_some() || self.run.inputs.contains_key(name) => None,
            None => input.required.then(|| format!("`{name}` is empty")),
        })
    }
}

fn endpoints(batch: &Batch, script: &Script) -> Result<Vec<Endpoint>, Error> {
    let Run { via, tab, .. } = &batch.run;
    let has_login = script.profile.is_some() || tab.is_some() || *via == Some(Via::User);
    match (batch.grids.is_empty(), has_login) {
        (true, true) => Ok(vec![Endpoint::Shared]),
        (true, false) => Ok(vec![Endpoint::Own]),
        (false, false) => batch.grids.iter().map(|address| Endpoint::at(address)).collect(),
        (false, true) => Err(Error::usage(
            "a grid's browsers have neither your cookies nor a profile's",
            "Leave out --grid, or have the script log in.",
        )),
    }
}

fn read(batch: &Batch, script: &Script) -> Result<Sheet, Error> {
    let invalid = |message: &str, hint: &str| {
        Error::new(ErrorKind::InvalidInput, format!("{}: {message}", batch.rows.display()), hint)
    };
    if script.inputs.is_empty() {
        return Err(invalid(
            "the script has no inputs to give the rows to",
            "Use {{name}} in a step, and declare it under `inputs`.",
        ));
    }
    let bytes = match &batch.content {
        Some(content) => content.clone(),
        None => read_within(&batch.rows, MOST_BYTES)
            .map_err(|error| invalid(&error.to_string(), "Check the path."))?
            .ok_or_else(|| invalid("it is larger than 64 MB", "Split it."))?,
    };
    let column = |input: &Input| Column {
        name: input.name.clone(),
        label: input.description.clone(),
        kind: match input.kind {
            InputKind::Secret => Kind::Secret,
            InputKind::Number => Kind::Number,
            _ => Kind::Text,
        },
    };
    let wanted: Vec<_> = script.inputs.iter().map(column).collect();
    match tabreel_sheet::read(&bytes, &wanted, batch.worksheet.as_deref()) {
        Ok(sheet) if sheet.rows.is_empty() && !sheet.hidden.is_empty() => {
            let message = format!("all of its {} rows are hidden", sheet.hidden.len());
            Err(invalid(&message, "Change its filter, and save it."))
        }
        Ok(sheet) if sheet.rows.is_empty() => {
            Err(invalid("it has no rows", "Add some under the header."))
        }
        read => read.map_err(|error| invalid(&error.message, &error.hint)),
    }
}

/// The journal holds nothing of a secret, so it could not say which of two such rows has run.
fn tell_apart(secrets: &[String], rows: &[tabreel_sheet::Row]) -> Result<(), Error> {
    let mut firsts = HashMap::new();
    for row in rows {
        let first =
            *firsts.entry(Value::from(without(secrets, &row.cells)).to_string()).or_insert(row);
        if first.cells != row.cells {
            return Err(Error::usage(
                format!("lines {} and {} differ only in a secret", first.line, row.line),
                "Give the script one more input, such as a label, with a column that tells the rows apart.",
            ));
        }
    }
    Ok(())
}

/// In the order of their names.
fn without(names: &[String], values: &Map<String, Value>) -> Map<String, Value> {
    let mut values = values.clone();
    values.retain(|name, _| !names.contains(name));
    values.sort_keys();
    values
}

impl Person for AskOnce<'_> {
    fn give(&self, input: &Input) -> Option<String> {
        let answer = self.0?.give(input)?;
        let mut answers = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        answers.insert(input.name.clone(), answer.as_str().into());
        Some(answer)
    }

    fn go_on(&self, _: &str) -> BoxFuture<'static, ()> {
        Box::pin(std::future::pending())
    }
}
