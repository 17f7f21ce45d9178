//! `tabreel script`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tabreel_app::operations::{ListScripts, Scripts, Validation};
use tabreel_app::scripts::{Converted, KeptRun, ScriptFile, Severity, grammar};
use tabreel_app::{App, Error, Exit, Operation};

use super::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the scripts in the scripts folder
    List,
    /// Check a script, without running it
    Validate {
        /// A path, or a name in the scripts folder
        script: String,
    },
    /// Show what healing has proposed or offered as a diff, and apply it
    Accept {
        /// A path, or a name in the scripts folder
        script: String,
        /// Only this step, by its number from 1
        #[arg(long)]
        step: Vec<String>,
        /// Only show it
        #[arg(long)]
        dry_run: bool,
    },
    /// Make a script of a Chrome DevTools Recorder or Selenium IDE recording
    Import {
        /// The recording: .json or .side
        file: PathBuf,
        /// A path, or a name in the scripts folder. Default: standard output
        #[arg(long, value_name = "SCRIPT")]
        out: Option<String>,
        /// Only this test of a Selenium IDE project
        #[arg(long, value_name = "NAME")]
        test: Option<String>,
    },
    /// Write a script as a Playwright test
    Export {
        /// A path, or a name in the scripts folder
        script: String,
        /// Such as NAME.spec.js. Default: standard output
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List past runs, the latest first
    Runs {
        /// Only the runs of this script
        script: Option<String>,
        /// How many to print
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: u32,
    },
    /// Print the format's JSON Schema, for an editor
    Schema,
}

pub async fn run(command: Command, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let file = |script: &str| ScriptFile::given(&app.home, script);
    match command {
        Command::List => {
            let scripts = ListScripts {}.run(&terminal.context(app)).await?;
            terminal.result(&scripts, || listing(&scripts))
        }
        Command::Validate { script } => {
            let validation = Validation::of(&file(&script))?;
            terminal.result(&validation, || report(&validation))?;
            Ok(if validation.valid { Exit::Done } else { Exit::Usage })
        }
        Command::Accept { script, step, dry_run } => {
            let accepted = file(&script).accept(&app.home, &step, !dry_run)?;
            let named = accepted.proposals.iter().map(|proposal| {
                format!("Step {} is to use {:?}.\n", proposal.path.label(), proposal.name)
            });
            let shown = named.collect::<String>() + &accepted.diff;
            terminal.result(&accepted, || match (accepted.proposals.len(), accepted.applied) {
                (0, _) => "Healing has proposed nothing.".to_owned(),
                (_, true) => format!("{shown}Applied."),
                (_, false) => shown.clone(),
            })
        }
        Command::Import { file: recording, out, test } => show(
            &Converted::import(&recording, test.as_deref(), out.as_deref().map(file))?,
            terminal,
        ),
        Command::Export { script, out } => show(&Converted::export(&file(&script), out)?, terminal),
        Command::Runs { script, limit } => {
            let runs = app.runs(script.as_deref().map(file).as_ref(), limit).await?;
            let text = || {
                if runs.is_empty() {
                    "There are no runs.".to_owned()
                } else {
                    runs.iter().map(row).collect()
                }
            };
            terminal.result(&json!({ "runs": runs }), text)
        }
        Command::Schema => {
            terminal.result(&grammar::json_schema(), || format!("{:#}", grammar::json_schema()))
        }
    }
}

fn show(converted: &Converted, terminal: &Terminal) -> Result<Exit, Error> {
    for lost in &converted.left_out {
        terminal.note(&format!("warning: left out {} ({}): {}", lost.what, lost.place, lost.why));
    }
    terminal.result(converted, || match &converted.file {
        Some(file) => format!("Wrote {}.", file.display()),
        None => converted.text.clone(),
    })
}

fn listing(Scripts { folder, scripts, .. }: &Scripts) -> String {
    let rows = scripts.iter().map(|script| {
        let inputs: Vec<_> = script.inputs.iter().map(|input| input.name.as_str()).collect();
        let about =
            format!("{:3} steps  {}  {}", script.step_count, script.start_url, inputs.join(", "));
        format!("{:24} {}\n", script.name, script.error.as_ref().unwrap_or(&about))
    });
    if scripts.is_empty() {
        format!("There are no scripts in {folder}. Make one with `tabreel record`.")
    } else {
        rows.collect()
    }
}

fn report(Validation { file, valid, step_count, problems, .. }: &Validation) -> String {
    let lines = problems.iter().map(|problem| {
        let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
        format!(
            "{file}:{}: {severity}: {}\n  {}\n",
            problem.line, problem.message, problem.suggestion
        )
    });
    lines.chain(valid.then(|| format!("{file} is valid. Steps: {step_count}."))).collect()
}

fn row(KeptRun { script, started, result, .. }: &KeptRun) -> String {
    let status = result["standing"].as_str().or(result["status"].as_str());
    let why = result["failure"]["message"].as_str();
    format!("{started:.0}  {}  {script}  {}\n", status.unwrap_or_default(), why.unwrap_or_default())
}
