//! `tabreel crawl`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;
use tabreel_app::crawl::{Crawl, Crawled, DEFAULT_LIMIT, Destination, Ending, Visited};
use tabreel_app::operations::Route;
use tabreel_app::{App, Error, Exit, Format, Reading};
use tabreel_home::parse_address;
use url::Url;

use super::{Terminal, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to start. Only pages under its path are read
    #[arg(value_parser = parse_address)]
    url: Url,
    /// Keep the pages in the library
    #[arg(long, conflicts_with = "out")]
    save: bool,
    /// Write the pages into this folder, as Markdown. With neither, they are printed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many links away from the start to go. Default: any number
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// How many pages to read, in all sittings
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
    limit: usize,
    /// After the start, open only addresses that match, such as "*/api/*". May be repeated
    #[arg(long, value_name = "GLOB")]
    r#match: Vec<String>,
    /// Open no address that matches. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Stay under this path, and not the start's. / is the whole site
    #[arg(long, value_name = "PATH")]
    under: Option<String>,
    /// Open addresses in your browser, in one that Tabreel launches, or in none
    #[arg(long, value_parser = word::<Route>(&["user", "own", "http"]))]
    via: Option<Route>,
    /// Open them in this profile, which `tabreel login` logs in
    #[arg(long, value_name = "NAME", conflicts_with = "via")]
    profile: Option<String>,
    /// Pages a minute. Default: 60, and no limit on this machine's own sites
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Do not keep to robots.txt, on a site that is yours to read
    #[arg(long)]
    ignore_robots: bool,
    /// Time for each page (30)
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let destination = match &arguments.out {
        Some(folder) if folder.is_file() => {
            return Err(Error::usage(format!("{} is a file", folder.display()), "Name a folder."));
        }
        Some(folder) => Destination::Folder(
            std::path::absolute(folder).map_err(|error| Error::file(folder, &error))?,
        ),
        None if arguments.save => Destination::Library,
        None => Destination::Nowhere,
    };
    let crawl = Crawl {
        url: arguments.url,
        depth: arguments.depth,
        limit: arguments.limit,
        matching: arguments.r#match,
        excluding: arguments.exclude,
        under: arguments.under,
        destination,
        via: arguments.via.map(Into::into),
        profile: arguments.profile,
        rate: arguments.rate,
        ignores_robots: arguments.ignore_robots,
        timeout: arguments.timeout,
    };
    let (is_printed, contents) =
        (crawl.destination == Destination::Nowhere, Mutex::new(Vec::new()));
    let on_page = |page: &Visited, reading: Option<&Reading>, (done, known): (usize, usize)| {
        terminal.count(known as u64).set_position(done as u64);
        if let Some(message) = page.message.as_ref().filter(|_| page.ending != Ending::Skipped) {
            terminal.note(&format!("warning: {}: {message}", page.url));
        }
        let reading = reading.filter(|_| is_printed);
        contents
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(reading.filter(|_| terminal.json).map(|it| it.content.clone()));
        match reading.filter(|_| !terminal.json) {
            Some(reading) => terminal.write(&format!(
                "<{}>\n\n{}\n\n---\n\n",
                page.url,
                reading.titled(Format::Markdown, true)
            )),
            None => Ok(()),
        }
    };
    let crawled = crawl.run(&terminal.context(app), &on_page).await?;
    terminal.end_progress();
    let (mut result, account) = (json!(crawled), account(&crawled, &crawl.destination));
    let pages = result["pages"].as_array_mut().into_iter().flatten().filter(|_| is_printed);
    for (page, content) in pages.zip(contents.into_inner().unwrap_or_else(PoisonError::into_inner))
    {
        page["content"] = json!(content);
    }
    if is_printed && !terminal.json {
        terminal.note(&account)
    } else {
        terminal.result(&result, || account).map(drop)?
    }
    terminal.warn(&crawled.warnings);
    let has_failed =
        crawled.pages.iter().any(|page| page.ending == Ending::Failed && !page.is_broken_link());
    Ok(if has_failed { Exit::Failed } else { Exit::Done })
}

fn account(crawled: &Crawled, destination: &Destination) -> String {
    let read = crawled.pages.iter().filter(|page| page.ending == Ending::Read).count();
    let place = match destination {
        Destination::Library => " into the library".to_owned(),
        Destination::Folder(folder) => format!(" into {}", folder.display()),
        Destination::Nowhere => String::new(),
    };
    let resumed = (crawled.resumed > 0)
        .then(|| format!(" This went on from {} that were done before.", crawled.resumed));
    let acting = crawled.skipped.iter().filter(|link| link.reason == "acts").count();
    let acting = (acting > 0).then(|| format!(" Links that act, and were not followed: {acting}."));
    format!(
        "Read {read} page{}{place}.{}{}",
        if read == 1 { "" } else { "s" },
        resumed.unwrap_or_default(),
        acting.unwrap_or_default()
    )
}
