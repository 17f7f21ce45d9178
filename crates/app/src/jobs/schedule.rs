//! A script's run, or a batch, with nobody at hand.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Map, Value};
use tabreel_home::Home;

use super::{Event, Job, Outcome, Place, Schedule};
use crate::records::TableFile;
use crate::scripts::{Batch, BatchReporter, Finished, InputKind, Run, ScriptFile, resolve_inputs};
use crate::{Caller, Context, Error, ErrorKind, Warning};

/// Keeps the warnings, since nobody is there to see them.
#[derive(Default)]
struct Unwatched(Mutex<Vec<Warning>>);

impl BatchReporter for Unwatched {
    fn warn(&self, warning: &Warning) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(warning.clone());
    }

    fn begin(&self, _: usize, _: usize) {}

    fn finish(&self, _: &Finished) {}
}

impl Schedule {
    /// Refuses now what would fail at every run, and makes its paths whole. `promised` are secrets that are about to be stored.
    pub(super) fn check(
        &mut self,
        context: &Context,
        place: &Place,
        promised: &Map<String, Value>,
    ) -> Result<(), Error> {
        for path in [&mut self.script].into_iter().chain(&mut self.rows).chain(&mut self.out) {
            *path = std::path::absolute(&*path).map_err(|error| Error::file(path, &error))?;
        }
        let file = self.file(&context.app.home);
        let (_, mut script, _) = file.load()?;
        file.recall(&context.app.home, &script.name, &mut script.inputs)?;
        let mut secrets = script.inputs.iter().filter(|input| input.kind == InputKind::Secret);
        if let Some(secret) = secrets.find(|input| self.inputs.contains_key(&input.name)) {
            let hint =
                format!("Store it with `tabreel secret set {} --origin ORIGIN`.", secret.name);
            return Err(Error::usage(
                format!("a schedule does not keep the secret `{}`", secret.name),
                hint,
            ));
        }
        self.out.as_deref().map(TableFile::at).transpose()?;
        let mut unattended = context.branch();
        unattended.caller = Caller::Timer;
        let run = Run {
            inputs: self.inputs.clone().into_iter().chain(promised.clone()).collect(),
            ..self.run_of(&context.app.home, place)
        };
        match self.batch(&run, Path::new("results.csv")) {
            Some(_) if place.profile.is_some() => Err(Error::usage(
                "a batch runs in the profile that its script names",
                "Set `session.profile` in the script.",
            )),
            Some(batch) => batch.check(&unattended, &Unwatched::default()),
            None => resolve_inputs(&unattended, &script.inputs, &run.inputs, None).map(drop),
        }
    }

    pub(super) async fn run(&self, context: &Context, job: &Job) -> Result<Event, Error> {
        let home = &context.app.home;
        // Each run of a batch has results of its own, and so a journal of its own.
        let stamp = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S");
        let results = home.downloads().join(format!("{}-{stamp}.csv", job.name));
        let run = self.run_of(home, &job.place);
        if let Some(batch) = self.batch(&run, &results) {
            Home::make_folder(&home.downloads())?;
            let reporter = Arc::new(Unwatched::default());
            let summary = batch.start(context, reporter.clone(), std::future::pending()).await?;
            // It is never resumed, and the results say all that it does.
            let _ = std::fs::remove_file(&summary.journal);
            let warnings = reporter.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
            let message = format!("{} of {} rows passed.", summary.passed, summary.rows);
            let event = match summary.error {
                Some(error) => error.into(),
                None if summary.passed == summary.rows => Event::new(Outcome::Passed, message),
                None => Error::new(
                    ErrorKind::Incomplete,
                    message,
                    format!("The results are in {}.", results.display()),
                )
                .into(),
            };
            return Ok(Event { files: vec![results.display().to_string()], warnings, ..event });
        }
        let mut result = run.start(context).await?;
        let written = self
            .out
            .as_ref()
            .filter(|_| result.failure.is_none())
            .map(|out| result.write_lists(context, out));
        let event = match (&result.failure, written.transpose()) {
            (Some(failure), _) => Error::new(
                failure.error_type,
                &failure.message,
                "Run the script by hand to see its diagnosis.",
            )
            .into(),
            (None, Err(error)) => error.into(),
            (None, Ok(files)) => {
                result.files.extend(files.unwrap_or_default());
                Event::new(Outcome::Passed, "The run passed.")
            }
        };
        Ok(Event {
            run_id: Some(result.run_id),
            files: result.files,
            warnings: result.warnings,
            ..event
        })
    }

    fn file(&self, home: &Home) -> ScriptFile {
        ScriptFile::given(home, &self.script.to_string_lossy())
    }

    fn run_of(&self, home: &Home, place: &Place) -> Run {
        let (file, mut inputs) = (self.file(home), self.inputs.clone());
        let declared = file.load().map(|(_, script, _)| script.inputs).unwrap_or_default();
        // A value whose input has gone is passed over, unless that may have come back under another name.
        if declared.iter().all(|it| it.kind == InputKind::Secret || inputs.contains_key(&it.name)) {
            inputs.retain(|name, _| declared.iter().any(|input| input.name == *name));
        }
        Run { inputs, via: place.via, profile: place.profile.clone(), ..Run::of(file) }
    }

    fn batch(&self, run: &Run, out: &Path) -> Option<Batch> {
        Some(Batch {
            rows: self.rows.clone()?,
            content: None,
            run: run.clone(),
            out: out.to_owned(),
            worksheet: None,
            jobs: 1,
            grids: Vec::new(),
            rate: None,
            retry: false,
            limit: None,
            report: None,
        })
    }
}
