//! `tabreel read`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use tabreel_app::operations::{ReadPage, Route};
use tabreel_app::{App, Error, Exit, Format, Mode, Operation, Reading, Strategy};
use tabreel_home::parse_address;
use url::Url;

use super::source::{self, Source};
use super::{Terminal, batch, library, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// An address, a file (HTML, MHTML, PDF, Word, EPUB or text), or - for standard input. None: the active tab
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Read this tab; `tabreel tabs` lists the ids
    #[arg(long, value_name = "ID", conflicts_with = "sources")]
    tab: Option<String>,
    /// Open addresses in your browser, in one that Tabreel launches, or in none
    #[arg(long, value_parser = word::<Route>(&["user", "own", "http"]))]
    via: Option<Route>,
    /// Follow the next page, and join up to this many pages. Default: 1
    #[arg(long, value_name = "N")]
    pages: Option<usize>,
    /// The main content (the default), all visible text, or the headings
    #[arg(long, value_parser = word::<Mode>(&["article", "full", "outline"]))]
    mode: Option<Mode>,
    /// Markdown (the default), or text with no markup
    #[arg(long, value_parser = word::<Format>(&["markdown", "text"]))]
    format: Option<Format>,
    /// Leave out the addresses of links and pictures, and keep their text
    #[arg(long)]
    no_links: bool,
    /// Settle, gather and extract (the default), or take one snapshot
    #[arg(long, value_parser = word::<Strategy>(&["three-phase", "simple"]))]
    strategy: Option<Strategy>,
    /// Keep what follows this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    start: Option<String>,
    /// Keep what precedes this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    end: Option<String>,
    /// Keep the sections that best match these words, or a /regex/
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// The address that a saved page came from, to resolve its links against
    #[arg(long, value_name = "URL", value_parser = parse_address)]
    base_url: Option<Url>,
    /// Print about this many tokens, and a cursor for the rest
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Continue an earlier read
    #[arg(long, value_name = "CURSOR", conflicts_with = "batch")]
    cursor: Option<String>,
    /// Time for each page (30). When given, a growing feed is followed for that long rather than for 10 s
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Keep the whole page in the library
    #[arg(long, conflicts_with = "cursor")]
    save: bool,
    /// How many sources to read at once. Default: one for each core
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Read the pages in a JSON Lines file ({"id", "url", "path"}), and print one line of JSON for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sources", "tab"])]
    batch: Option<PathBuf>,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let page = ReadPage {
        tab: arguments.tab,
        via: arguments.via,
        pages: arguments.pages,
        mode: arguments.mode,
        format: arguments.format,
        links: arguments.no_links.then_some(false),
        strategy: arguments.strategy,
        start: arguments.start,
        end: arguments.end,
        query: arguments.query,
        max_tokens: arguments.max_tokens,
        cursor: arguments.cursor,
        timeout: arguments.timeout,
        save: arguments.save,
        ..ReadPage::default()
    };
    let Arguments { sources, base_url, jobs, batch, .. } = arguments;
    let jobs =
        jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    if let Some(file) = batch {
        return batch::run(&file, page, base_url, jobs, app, terminal).await;
    }
    let context = terminal.context(app);
    if sources.is_empty() || page.cursor.is_some() {
        let reading = page.clone().run(&context).await?;
        terminal.end_progress();
        return print(&reading, &page, terminal);
    }

    let reads = sources.iter().map(|word| {
        let (context, page, base_url) = (context.branch(), page.clone(), base_url.clone());
        async move { source::read(&context, page, Source::parse(word), base_url).await }
    });
    let mut readings = stream::iter(reads).buffered(jobs).enumerate();
    let (mut exit, mut has_printed) = (Exit::Done, false);
    while let Some((index, reading)) = readings.next().await {
        if index + 1 == sources.len() {
            terminal.end_progress();
        }
        match reading {
            Ok(reading) => {
                if std::mem::replace(&mut has_printed, true) && !terminal.json {
                    terminal.write(if page.format == Some(Format::Text) {
                        "\n\n"
                    } else {
                        "\n---\n\n"
                    })?;
                }
                print(&reading, &page, terminal)?;
            }
            Err(error) => exit = exit.max(terminal.fail(&error)),
        }
    }
    Ok(exit)
}

fn print(reading: &Reading, page: &ReadPage, terminal: &Terminal) -> Result<Exit, Error> {
    let exit = terminal.result(reading, || {
        let is_excerpt =
            [&page.start, &page.end, &page.query, &page.cursor].iter().any(|given| given.is_some());
        reading.titled(page.format.unwrap_or_default(), !is_excerpt)
    })?;
    terminal.warn(&reading.warnings);
    library::note_saved(reading.saved.as_ref(), terminal);
    if let Some(address) = reading.next_page.as_ref().filter(|_| !terminal.json) {
        terminal.note(&format!("The next page is {address}"));
    }
    if let Some(cursor) = reading.next_cursor.as_ref().filter(|_| !terminal.json) {
        terminal.note(&format!("There is more: tabreel read --cursor {cursor}"));
    }
    Ok(exit)
}
