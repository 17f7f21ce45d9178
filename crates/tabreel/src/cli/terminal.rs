//! Results go to standard output; progress, warnings and errors to standard error.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tabreel_app::{App, Caller, Context, Error, ErrorKind, Exit, Progress, Warning};

/// Often enough for the spinner to look smooth.
const SPINNER_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Terminal {
    pub json: bool,
    /// Draws nothing unless standard error is a terminal.
    bar: ProgressBar,
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            bar: ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear),
        }
    }

    /// A context that shows each phase beside a spinner.
    pub fn context(&self, app: &Arc<App>) -> Context {
        let terminal = self.clone();
        Context::new(app.clone(), Caller::Terminal, move |progress| terminal.show(progress))
    }

    /// The same, and it writes a model's answer as that arrives.
    pub fn streaming_context(&self, app: &Arc<App>) -> Context {
        let terminal = self.clone();
        Context::new(app.clone(), Caller::Terminal, move |progress| match progress {
            Progress::Text(text) if !terminal.json => {
                terminal.end_progress();
                // A closed pipe shows itself again at the last line.
                let _ = terminal.write(text);
            }
            _ => terminal.show(progress),
        })
    }

    pub fn show(&self, progress: &Progress) {
        if !matches!(progress, Progress::Text(_))
            && !self.bar.is_hidden()
            && !self.bar.is_finished()
        {
            self.bar.set_message(progress.message().to_owned());
            self.bar.enable_steady_tick(SPINNER_INTERVAL);
        }
    }

    /// Turns the spinner into a bar of `total` steps.
    pub fn count(&self, total: u64) -> ProgressBar {
        if let Ok(style) = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left") {
            self.bar.set_style(style);
        }
        self.bar.set_length(total);
        self.bar.clone()
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Writes `text` as it is, less any control character that could steer the terminal.
    pub fn write(&self, text: &str) -> Result<(), Error> {
        let write = || {
            let mut out = io::stdout().lock();
            out.write_all(harmless(text).as_bytes()).and_then(|()| out.flush())
        };
        self.above_progress(write).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Error::new(ErrorKind::ClosedPipe, error, ""),
            _ => Error::new(
                ErrorKind::Io,
                format!("standard output: {error}"),
                "Check where the output goes.",
            ),
        })
    }

    pub fn line(&self, text: &str) -> Result<(), Error> {
        self.write(&format!("{}\n", text.trim_end_matches('\n')))
    }

    /// One line of JSON with `--json`, and otherwise the text for people.
    pub fn result(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<Exit, Error> {
        let text =
            if self.json { serde_json::to_string(value).map_err(Error::internal)? } else { text() };
        self.line(&text).map(|()| Exit::Done)
    }

    pub fn note(&self, text: &str) {
        // With standard error gone there is nowhere left to complain.
        let _ = self.above_progress(|| writeln!(io::stderr(), "{}", harmless(text)));
    }

    pub fn warn(&self, warnings: &[Warning]) {
        for warning in warnings {
            self.note(&format!("warning: {}", warning.message));
        }
    }

    /// Reports an error, and gives the exit status that it calls for.
    pub fn fail(&self, error: &Error) -> Exit {
        if error.exit() == Exit::Done {
            return Exit::Done;
        }
        if self.json {
            let _ = self.line(&error.to_json().to_string());
        }
        self.note(&format!("error: {error}\n hint: {}", error.hint));
        error.exit()
    }

    pub fn above_progress<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.bar.message().is_empty() && self.bar.length().is_none() {
            write()
        } else {
            self.bar.suspend(write)
        }
    }
}

fn harmless(text: &str) -> std::borrow::Cow<'_, str> {
    let steers = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if text.contains(steers) { text.replace(steers, "").into() } else { text.into() }
}
