//! `tabreel run --rows`.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use indicatif::ProgressBar;
use tabreel_app::scripts::{Batch, BatchReporter, Finished, Report, Run, Summary};
use tabreel_app::{App, Caller, Context, Error, ErrorKind, Exit, Progress, Warning};

use super::{Terminal, interrupted};

#[derive(clap::Args)]
#[group(id = "batch")]
#[command(next_help_heading = "Batches")]
pub struct Arguments {
    /// Run once for each row of this CSV, TSV, xlsx or JSON Lines file
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// The worksheet, where several have the columns
    #[arg(long, value_name = "NAME", requires = "rows")]
    sheet: Option<String>,
    /// The results: .csv, .tsv or .jsonl. Default: NAME.results.csv, beside the rows. Without --rows, the run's list, also as .xlsx
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// How many rows run at once. Default: 1, or one for each --grid
    #[arg(long, value_name = "N", requires = "rows")]
    jobs: Option<usize>,
    /// Take browsers from this Selenium Grid, WebDriver server or CDP address. May be repeated
    #[arg(long, value_name = "URL", requires = "rows")]
    grid: Vec<String>,
    /// Rows a minute on each site. Default: 60, and no limit on this machine's own
    #[arg(long, value_name = "N", requires = "rows")]
    rate: Option<f64>,
    /// Run the rows that failed again. Those that were interrupted stay as they are
    #[arg(long, requires = "rows")]
    retry: bool,
}

struct BatchDisplay(Terminal, OnceLock<ProgressBar>);

pub async fn run(
    Arguments { rows, sheet, out, jobs, grid, rate, retry }: Arguments,
    run: Run,
    report: Option<Report>,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let (rows, showing) = (rows.unwrap_or_default(), terminal.clone());
    let context = Context::new(app.clone(), Caller::Terminal, move |progress| {
        if let Progress::Note(note) = progress {
            showing.note(note);
        }
    });
    let (out, jobs) =
        (out.unwrap_or(rows.with_extension("results.csv")), jobs.unwrap_or(grid.len().max(1)));
    let accept = (!run.frozen).then(|| run.file.accept_command(&app.home, None));
    let batch = Batch {
        run,
        rows,
        content: None,
        worksheet: sheet,
        out,
        jobs,
        grids: grid,
        rate,
        retry,
        limit: None,
        report,
    };
    let stop = async {
        interrupted().await;
        terminal.note("Stopping. The rows under way have 5 s to end.");
    };
    let summary = batch
        .start(&context, Arc::new(BatchDisplay(terminal.clone(), OnceLock::new())), stop)
        .await?;
    terminal.end_progress();
    terminal.result(&summary, || account(&summary))?;
    if let Some(accept) = accept.filter(|_| summary.healed > 0 && summary.ran > 0) {
        terminal.note(&format!("To see and keep what was healed: {accept}"));
    }
    if summary.ran == 0 && summary.error.is_none() {
        terminal.note(&format!(
            "No row was left to run. To run them all again, remove {} and {}.",
            summary.out.display(),
            summary.journal.display()
        ));
    }
    summary
        .error
        .iter()
        .for_each(|error| terminal.note(&format!("error: {error}\n hint: {}", error.hint)));
    Ok(match &summary.error {
        Some(error) if error.kind == ErrorKind::Cancelled => Exit::Interrupted,
        _ if summary.passed == summary.rows => Exit::Done,
        _ => Exit::Failed,
    })
}

fn account(summary: &Summary) -> String {
    let others = [
        (summary.failed, "failed"),
        (summary.interrupted, "interrupted"),
        (summary.not_started, "not started"),
        (summary.hidden, "hidden and left out"),
    ];
    let others: String = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!(", {count} {word}"))
        .collect();
    let heal = |(heal, rows): (&String, &usize)| {
        format!("\nIn {rows} {}, healed {heal}.", if *rows == 1 { "row" } else { "rows" })
    };
    let heals: String = summary.heals.iter().map(heal).collect();
    format!(
        "{} of {} rows passed{others}. The results are in {}.{heals}",
        summary.passed,
        summary.rows,
        summary.out.display()
    )
}

impl BatchReporter for BatchDisplay {
    fn warn(&self, warning: &Warning) {
        self.0.warn(std::slice::from_ref(warning));
    }

    fn begin(&self, rows: usize, left: usize) {
        if (1..rows).contains(&left) {
            self.0.note(&format!("Resuming: {left} of {rows} rows are left."));
        }
        self.1.get_or_init(|| self.0.count(left as u64)).tick();
    }

    fn finish(&self, Finished { row, error, .. }: &Finished) {
        error.iter().for_each(|error| self.0.note(&format!("row {row}: {error}")));
        self.1.get().into_iter().for_each(|bar| bar.inc(1));
    }
}
