//! `tabreel capture`.

use std::path::PathBuf;
use std::sync::Arc;

use tabreel_app::operations::CaptureClaudeConversation;
use tabreel_app::{App, Error, ErrorKind, Exit, Format, Operation};
use tabreel_home::decode;

use super::{Terminal, library, source};

#[derive(clap::Args)]
pub struct Arguments {
    /// Keep the conversation in the library
    #[arg(long)]
    save: bool,
    /// Also read the page under discussion
    #[arg(long)]
    with_page: bool,
    /// Print the panel's raw tree as JSON, for a bug report. It holds the conversation's text
    #[arg(long, conflicts_with_all = ["save", "with_page", "replay"])]
    dump_tree: bool,
    /// Read a tree that --dump-tree printed, in place of the browser
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let context = terminal.context(app);
    if arguments.dump_tree {
        let snapshot = CaptureClaudeConversation::dump(&context).await?;
        terminal.end_progress();
        return terminal
            .line(&serde_json::to_string(&snapshot).map_err(Error::internal)?)
            .map(|()| Exit::Done);
    }
    let mut request = CaptureClaudeConversation {
        save: arguments.save,
        with_page: arguments.with_page,
        replay: None,
    };
    if let Some(path) = &arguments.replay {
        request.replay = Some(
            serde_json::from_str(&decode(&source::load(path).await?).text).map_err(|error| {
                let message = format!("{} is not a dump of the panel: {error}", path.display());
                Error::new(
                    ErrorKind::InvalidInput,
                    message,
                    "Make one with `tabreel capture --dump-tree > FILE`.",
                )
            })?,
        );
    }
    let gist = request.run(&context).await?;
    terminal.end_progress();
    let exit = terminal.result(&gist, || {
        let page = gist
            .page
            .as_ref()
            .map(|page| format!("\n\n--- The page ---\n\n{}", page.titled(Format::Markdown, true)));
        format!("{}\n{}\n\n{}{}", gist.title, gist.url, gist.transcript(), page.unwrap_or_default())
    })?;
    terminal.warn(&gist.warnings);
    library::note_saved(gist.saved.as_ref(), terminal);
    Ok(exit)
}
