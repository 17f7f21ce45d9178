//! `tabreel ask`.

use std::path::PathBuf;
use std::sync::Arc;

use tabreel_app::operations::ProcessChromeTab;
use tabreel_app::{App, Error, Exit, Operation};
use tabreel_home::parse_address;

use super::source::{self, Source};
use super::{Terminal, library};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to ask. None or "": the default prompt, which asks for a summary and the key facts
    prompt: Option<String>,
    /// Addresses and saved pages. None: the active tab
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Also read this tab; may be repeated
    #[arg(long = "tab", value_name = "ID")]
    tabs: Vec<String>,
    /// Use only what follows this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    start: Option<String>,
    /// Use only what precedes this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    end: Option<String>,
    /// Keep the answer in the library, with its prompt and pages
    #[arg(long)]
    save: bool,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let Arguments { mut prompt, mut sources, tabs, start, end, save } = arguments;
    let is_address =
        |word: &mut String| word.starts_with("http") && word.contains("://") && !word.contains(' ');
    sources.splice(..0, prompt.take_if(is_address).map(PathBuf::from));
    let mut request = ProcessChromeTab {
        system_prompt: prompt,
        tabs,
        start,
        end,
        save,
        ..ProcessChromeTab::default()
    };
    for word in &sources {
        request.sources.push(match Source::parse(word) {
            Source::Url(url) => tabreel_app::Source::Url(parse_address(&url)?, None),
            Source::File(path) => {
                tabreel_app::Source::Saved { bytes: source::load(&path).await?, url: None }
            }
        });
    }
    let analysis = request.run(&terminal.streaming_context(app)).await?;
    terminal.end_progress();
    let exit = terminal.result(&analysis, String::new)?;
    terminal.warn(&analysis.warnings);
    library::note_saved(analysis.saved.as_ref(), terminal);
    terminal.note(&format!("Answered by {}.", analysis.model));
    Ok(exit)
}
