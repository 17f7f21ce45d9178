//! `tabreel records`.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tabreel_app::operations::{ExtractRecords, Route};
use tabreel_app::records::{Records, TableFile, TableFormat};
use tabreel_app::{App, Error, Exit};
use tabreel_home::parse_address;
use url::Url;

use super::source::{self, Source};
use super::{Terminal, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// An address, a saved page, a PDF, a CSV or xlsx file, or - for standard input. None: the active tab
    source: Option<PathBuf>,
    /// Read this tab; `tabreel tabs` lists the ids
    #[arg(long, value_name = "ID", conflicts_with = "source")]
    tab: Option<String>,
    /// Another list than the main one, by the name that a result gives it
    #[arg(long, value_name = "NAME", visible_alias = "list")]
    r#ref: Option<String>,
    /// Read this many pages, from the one that is given. Default: all, up to 10,000
    #[arg(long, value_name = "N")]
    pages: Option<usize>,
    /// Write the rows to a .csv, .tsv, .xlsx or .jsonl file. Default: print them as CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Open the address in your browser, in one that Tabreel launches, or in none
    #[arg(long, value_parser = word::<Route>(&["user", "own", "http"]))]
    via: Option<Route>,
    /// Open the address in this profile, which `tabreel login` logs in
    #[arg(long, value_name = "NAME", conflicts_with_all = ["via", "tab"], requires = "source")]
    profile: Option<String>,
    /// The address that a saved page came from, to resolve its links against
    #[arg(long, value_name = "URL", value_parser = parse_address)]
    base_url: Option<Url>,
    /// The time for the whole list. Default: an hour, of which a feed that never ends gets two minutes
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

#[derive(Serialize)]
struct Written {
    #[serde(flatten)]
    about: Records,
    out: String,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let Arguments { source, tab, r#ref, pages, out, via, profile, base_url, timeout } = arguments;
    let (file, context) = (out.as_deref().map(TableFile::at).transpose()?, terminal.context(app));
    let mut request =
        ExtractRecords { tab, r#ref, pages, via, timeout, ..ExtractRecords::default() };
    let source = match source.as_deref().map(Source::parse) {
        Some(Source::File(path)) => {
            tabreel_app::Source::Saved { bytes: source::load(&path).await?, url: base_url }
        }
        Some(Source::Url(url)) => {
            request.url = Some(url);
            request.source()?
        }
        None => request.source()?,
    };
    let found = context
        .in_profile(profile.as_deref(), async |context| request.collect(context, source).await)
        .await?;
    let out = file.map(|file| file.write(&context, &found.table)).transpose()?;
    terminal.end_progress();
    let about = found.about.clone();
    let count = format!("{} row{}", about.count, if about.count == 1 { "" } else { "s" });
    let pages =
        if about.pages > 1 { format!(" from {} pages", about.pages) } else { String::new() };
    match out {
        Some(out) => {
            let said = format!(
                "Wrote {count}{pages} to {out}, with the columns {}.",
                about.columns.join(", ")
            );
            terminal.result(&Written { about: about.clone(), out }, || said)?;
        }
        None if terminal.json => drop(terminal.result(&found.into_records(), String::new)?),
        None => terminal.write(&String::from_utf8_lossy(
            &found.table.write(TableFormat::Csv).map_err(Error::internal)?,
        ))?,
    }
    terminal.warn(&about.warnings);
    for list in about.lists.iter().filter(|_| !terminal.json).take(3) {
        terminal.note(&format!(
            "Another list: --ref {} has {} rows, such as {:?}",
            list.name, list.rows, list.first
        ));
    }
    Ok(Exit::Done)
}
