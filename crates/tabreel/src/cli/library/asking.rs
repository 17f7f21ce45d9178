//! `tabreel library ask`.

use std::sync::Arc;

use tabreel_app::operations::{AnswerSource, SearchLibrary};
use tabreel_app::{App, Error, Exit};

use crate::cli::Terminal;

/// Where there is no answer, this many of the nearest gems are named.
const NEAREST: usize = 3;

pub async fn run(
    question: SearchLibrary,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let answer = question.answer(&terminal.streaming_context(app)).await?;
    terminal.end_progress();
    let exit = terminal.result(&answer, || {
        let cited: Vec<_> = answer.sources.iter().filter(|source| source.cited).collect();
        let (heading, named) = match (answer.answered, cited.is_empty()) {
            (true, false) => ("Sources", cited),
            (true, true) => ("It was given", answer.sources.iter().collect()),
            (false, _) => ("The nearest gems", answer.sources.iter().take(NEAREST).collect()),
        };
        let lines: String = named.into_iter().map(line).collect();
        // A model's answer has been written already.
        let unwritten = if answer.model.is_some() { "" } else { &answer.answer };
        if lines.is_empty() {
            unwritten.to_owned()
        } else {
            format!("{unwritten}\n\n{heading}:{lines}")
        }
    })?;
    terminal.warn(&answer.warnings);
    answer.model.inspect(|model| terminal.note(&format!("Answered by {model}.")));
    Ok(exit)
}

fn line(AnswerSource { number, gem, .. }: &AnswerSource) -> String {
    let address = gem.url.as_ref().map(|url| format!("  {url}")).unwrap_or_default();
    format!("\n[{number}] {}  {}{address}", gem.id, gem.title.replace('\n', " "))
}
