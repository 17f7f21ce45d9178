//! `tabreel read --batch`: JSON Lines in, JSON Lines out, in the same order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_app::operations::ReadPage;
use tabreel_app::{App, Caller, Context, Error, ErrorKind, Exit, Reading};
use tabreel_home::{decode, parse_address};
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::Terminal;
use super::source::{self, Source};

const MOST_BYTES: usize = 1 << 30;
/// Finished pages that may wait behind a slow one, for each job.
const LEAD: usize = 16;

#[derive(Deserialize)]
struct Entry {
    url: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line {
    id: Value,
    #[serde(flatten)]
    reading: Reading,
}

pub async fn run(
    file: &Path,
    page: ReadPage,
    base_url: Option<Url>,
    jobs: usize,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let list = file.to_owned();
    let bytes = tokio::task::spawn_blocking(move || source::load_up_to(&list, MOST_BYTES));
    let text = decode(&bytes.await.map_err(Error::internal)??).text.into_owned();
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<_> =
        (1..).zip(text.split(separator)).filter(|(_, line)| !line.trim().is_empty()).collect();
    if !lines.is_empty()
        && !lines.iter().any(|(_, line)| parse(line).is_ok_and(|entry| entry.is_object()))
    {
        return Err(invalid(format!("{} is not JSON Lines", file.display())));
    }

    let bar = terminal.count(lines.len() as u64);
    let turns = Arc::new(Semaphore::new(jobs.min(1024)));
    let folder = file.parent().unwrap_or(Path::new(""));
    let reads = lines.iter().map(|(number, line)| {
        let (number, entry) = (*number, parse(line));
        let context = Context::new(app.clone(), Caller::Terminal, |_| {});
        let (page, base_url, turns, folder) =
            (page.clone(), base_url.clone(), turns.clone(), folder.to_owned());
        AbortOnDropHandle::new(tokio::spawn(async move {
            let _turn = turns.acquire().await;
            let id =
                entry.as_ref().ok().and_then(|entry| entry.get("id")).cloned().unwrap_or_default();
            let reading = match entry.and_then(|entry| locate(entry, &folder)) {
                Ok((source, url)) => source::read(&context, page, source, url.or(base_url)).await,
                Err(error) => Err(Error { message: format!("line {number}: {error}"), ..error }),
            };
            match reading {
                Ok(reading) => {
                    (true, serde_json::to_string(&Line { id, reading }).unwrap_or_default())
                }
                Err(error) => {
                    (false, json!({ "id": id, "status": "error", "error": error }).to_string())
                }
            }
        }))
    });
    let mut results = stream::iter(reads).buffered(jobs.saturating_mul(LEAD));
    let mut failures = 0;
    while let Some(result) = results.next().await {
        let (is_read, line) = result.map_err(Error::internal)?;
        failures += usize::from(!is_read);
        terminal.line(&line)?;
        bar.inc(1);
    }
    terminal.end_progress();
    if failures > 0 {
        terminal.note(&format!(
            "{failures} of {} pages could not be read; their lines say why.",
            lines.len()
        ));
    }
    Ok(if failures > 0 { Exit::Failed } else { Exit::Done })
}

fn parse(line: &str) -> Result<Value, Error> {
    serde_json::from_str(line.trim_start_matches('\u{feff}'))
        .map_err(|error| invalid(format!("not JSON ({error})")))
}

/// A relative path is sought in the working folder, and then beside the list.
fn locate(entry: Value, folder: &Path) -> Result<(Source, Option<Url>), Error> {
    let Entry { url, path } =
        serde_json::from_value(entry).map_err(|error| invalid(error.to_string()))?;
    let url = url.filter(|url| !url.trim().is_empty());
    match (path.filter(|path| !path.as_os_str().is_empty()), url) {
        (Some(path), url) => {
            let beside =
                Some(folder.join(&path)).filter(|beside| !path.exists() && beside.exists());
            Ok((
                Source::File(beside.unwrap_or(path)),
                url.as_deref().map(parse_address).transpose()?,
            ))
        }
        (None, Some(url)) => Ok((Source::Url(url), None)),
        (None, None) => Err(invalid("it has neither a url nor a path".to_owned())),
    }
}

fn invalid(message: String) -> Error {
    Error::new(
        ErrorKind::InvalidInput,
        message,
        r#"Give one object on each line, such as {"id": 1, "url": "https://example.com"}."#,
    )
}
