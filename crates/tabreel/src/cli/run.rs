//! `tabreel run`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};
use tabreel_app::records::TableFile;
use tabreel_app::scripts::{Diagnosis, Report, Run, RunResult, ScriptFile, Status, StepResult};
use tabreel_app::{App, Caller, Context, Error, Exit, Progress, Via};

use super::{BROWSERS, Terminal, rows, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// A path, or a name in the scripts folder
    script: String,
    /// An input's value. For a secret, prefer TABREEL_SECRET_NAME or `tabreel secret`
    #[arg(long, value_name = "NAME=VALUE")]
    input: Vec<String>,
    /// Whose browser to run in. Default: own
    #[arg(long, value_parser = word::<Via>(BROWSERS))]
    via: Option<Via>,
    /// Run in this tab of your browser
    #[arg(long, value_name = "ID")]
    tab: Option<String>,
    /// Run in this profile, which `tabreel login` logs in. Default: the script's
    #[arg(long, value_name = "NAME", conflicts_with_all = ["via", "tab", "rows"])]
    profile: Option<String>,
    /// Whether a step whose locators fail may take an element that is surely the same
    #[arg(long, default_value = "safe", value_parser = ["safe", "off"])]
    heal: String,
    /// Leave the lock file as it is
    #[arg(long)]
    frozen: bool,
    /// The time for the whole run. Default: the script's, or an hour
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Write a report: JUnit for FILE.xml, or one page with screenshots for FILE.html
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    pub batch: rows::Arguments,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let Arguments { script, input, via, tab, profile, heal, frozen, timeout, report, batch } =
        arguments;
    let report = report.map(Report::at).transpose()?;
    let (file, showing) = (ScriptFile::given(&app.home, &script), terminal.clone());
    let context = Context::new(app.clone(), Caller::Terminal, move |progress| match progress {
        Progress::Step(step) if step.status != Status::Running => showing.note(&line(step)),
        _ => showing.show(progress),
    });
    let run = Run {
        file,
        inputs: inputs(&input)?,
        not_recalled: Vec::new(),
        via,
        tab,
        profile,
        heal: heal == "safe",
        frozen,
        timeout,
        person: Some(Arc::new(terminal.clone())),
        span: (None, None),
    };
    if batch.rows.is_some() {
        return rows::run(batch, run, report, app, terminal).await;
    }
    let (name, accept) = (run.file.name.clone(), run.file.accept_command(&app.home, None));
    batch.out.as_deref().map(TableFile::at).transpose()?;
    let mut result = run.start(&context).await?;
    let out = batch.out.filter(|_| result.status == Status::Passed);
    let written = out.map(|out| result.write_lists(&context, &out)).transpose();
    result.files.extend(written.iter().flatten().flatten().cloned());
    terminal.end_progress();
    terminal.warn(&result.warnings);
    result.files.iter().for_each(|file| terminal.note(&format!("Saved {file}")));
    if result.steps.iter().any(|step| step.healed) && !frozen {
        terminal.note(&format!("To see and keep what was healed: {accept}"));
    }
    result.url.iter().for_each(|url| terminal.note(&format!("Ended at {url}")));
    result.messages.iter().for_each(|said| terminal.note(&format!("The page says: {said}")));
    result.failure.iter().for_each(|failure| terminal.note(&explanation(failure)));
    let is_written = matches!(written, Ok(Some(_)));
    terminal.result(&result, || outputs(&result, is_written))?;
    if let Err(error) = written {
        terminal.note(&format!("error: {error}\n hint: {}", error.hint));
        return Ok(Exit::Failed);
    }
    report.map_or(Ok(()), |report| report.write_run(&name, &result))?;
    Ok(if result.status == Status::Passed { Exit::Done } else { Exit::Failed })
}

/// The error does not repeat what was given, which may be a secret.
pub fn inputs(given: &[String]) -> Result<Map<String, Value>, Error> {
    let pair = |text: &String| {
        text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.into()))
    };
    given
        .iter()
        .map(pair)
        .collect::<Option<_>>()
        .ok_or_else(|| Error::usage("an --input has no =", "Write it as NAME=VALUE."))
}

fn line(StepResult { path, title, status, ms, healed, .. }: &StepResult) -> String {
    let word = match status {
        Status::Failed => "FAILED",
        _ if *healed => "healed",
        _ => "ok",
    };
    format!("{word:>6}  {}. {title} ({ms} ms)", path.label())
}

fn explanation(failure: &Diagnosis) -> String {
    let place = failure
        .path
        .as_ref()
        .map_or("start_url".to_owned(), |path| format!("step {}", path.label()));
    let mut lines = vec![format!("error: {place}: {}", failure.message)];
    lines.extend(failure.possible_causes.iter().map(|cause| format!("  why: {cause}")));
    lines.push(format!(" page: {}", failure.page_state_hint));
    lines.extend(failure.screenshot.iter().map(|file| format!("  see: {file}")));
    for fix in &failure.suggested_fixes {
        let step = fix.step_modification.as_ref().map(|step| format!("\n       {step}"));
        lines.push(format!("  fix: {}{}", fix.description, step.unwrap_or_default()));
    }
    lines.extend(failure.invitation());
    lines.join("\n")
}

/// With `is_written`, its lists are in files.
fn outputs(result: &RunResult, is_written: bool) -> String {
    let line = |(name, value): (&String, &Value)| {
        format!("{name}: {}\n", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let lines: String = result
        .outputs
        .iter()
        .filter(|(_, value)| !(is_written && value.is_array()))
        .map(line)
        .collect();
    match result.status {
        _ if !lines.is_empty() => lines,
        Status::Passed => "Passed.".to_owned(),
        _ => "Failed.".to_owned(),
    }
}
