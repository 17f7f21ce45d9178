//! `tabreel library`.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use serde_json::json;
use tabreel_app::operations::{GemHeading, Gems, GetGem, SearchLibrary, ShownGem};
use tabreel_app::{App, Error, Exit, GemId, History, Occasion, Operation, SaveOutcome, Saved};

use super::Terminal;

/// More ids than this would not fit on a Windows command line.
const MOST_HANDED_ON: usize = 1000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List gems, the newest first
    List(Filters),
    /// Search gems, the best match first
    Search {
        /// Words that must all occur; "quotes" make a phrase
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[arg(hide = true)]
        more: Vec<String>,
        #[command(flatten)]
        filters: Filters,
    },
    /// Print a gem
    Show {
        /// The gem, as `list` and `search` name it
        id: String,
        /// Print this version of it. The first is 1
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// List a gem's versions
    History {
        /// The gem, as `list` and `search` name it
        id: String,
    },
    /// Show what changed between two versions of a gem
    Diff {
        /// The gem, as `list` and `search` name it
        id: String,
        /// The older version. Default: the one before the newer
        #[arg(long, value_name = "N")]
        from: Option<u32>,
        /// The newer version. Default: the last
        #[arg(long, value_name = "N")]
        to: Option<u32>,
    },
    /// Make one of a gem's versions the current one
    Restore {
        /// The gem, as `list` and `search` name it
        id: String,
        /// The version, as `history` numbers it
        #[arg(long, value_name = "N")]
        version: u32,
    },
    /// Add tags to a gem, or remove some
    Tag {
        /// The gem, as `list` and `search` name it
        id: String,
        /// Add these tags
        #[arg(value_name = "TAG")]
        add: Vec<String>,
        /// Remove these tags
        #[arg(long, value_name = "TAG", num_args = 1..)]
        remove: Vec<String>,
    },
    /// Delete gems
    Delete {
        /// The gems, as `list` and `search` name them
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Import ChatGPT or Claude account exports (zip, folder or JSON), or notes from `library export`
    Import {
        /// The files or folders to import
        #[arg(value_name = "FILE", required = true)]
        paths: Vec<PathBuf>,
    },
    /// Write every gem as a Markdown note that Obsidian opens
    Export {
        /// Where the notes go
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Send the gems that still wait for tags and a summary to the model, wherever it runs
    Enrich {
        /// Only these gems
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// It follows a save, and nobody has asked for it
        #[arg(long, hide = true)]
        unasked: bool,
    },
}

#[derive(clap::Args)]
pub struct Filters {
    /// Only gems with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only gems from this host and its subdomains
    #[arg(long, value_name = "HOST")]
    site: Option<String>,
    /// Article, Chat, Code, Docs, Email, News, QA, Research, Social, YouTube or Other
    #[arg(long, alias = "type", value_name = "TYPE")]
    source_type: Option<String>,
    /// Only gems that changed on or after this day (2026-03-01), or within this long (7d)
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only gems that last changed on or before this day
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// How many to print (20)
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How many to pass over first
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
}

pub async fn run(command: Command, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    match command {
        Command::List(filters) => search(None, filters, app, terminal).await,
        Command::Search { query, more, filters } => {
            search(Some([vec![query], more].concat().join(" ")), filters, app, terminal).await
        }
        Command::Show { id, version } => {
            let request = GetGem { id, version, cursor: None, max_tokens: None };
            let gem = request.run(&terminal.context(app)).await?;
            terminal.result(&gem, || shown(&gem))
        }
        Command::History { id } => {
            let history = app.history(GemId(id)).await?;
            terminal.result(&history, || versions(&history))
        }
        Command::Diff { id, from, to } => {
            let found = app.diff(GemId(id), from, to).await?;
            terminal.result(&found, || match (found.diff.as_str(), found.from, found.to) {
                ("", from, to) if from == to => {
                    format!("There is no other version to compare version {to} with.")
                }
                ("", from, to) => format!("Versions {from} and {to} have the same text."),
                (diff, ..) => diff.to_owned(),
            })
        }
        Command::Restore { id, version } => {
            app.restore_version(GemId(id.clone()), version).await?;
            let json = json!({ "status": "success", "id": id, "version": version });
            terminal.result(&json, || format!("Version {version} is now the current one."))
        }
        Command::Tag { id, add, remove } => {
            let gem = GemHeading::of(&app.tag_gem(GemId(id), add, remove).await?);
            let text = if gem.tags.is_empty() {
                "It has no tags.".to_owned()
            } else {
                gem.tags.join(", ")
            };
            terminal
                .result(&json!({ "status": "success", "id": gem.id, "tags": gem.tags }), || text)
        }
        Command::Delete { ids } => {
            let ids: Vec<GemId> = ids.into_iter().map(GemId).collect();
            let deleted =
                app.library(move |library| Ok(library.delete(&ids).map(|()| ids)?)).await?;
            terminal.result(&json!({ "status": "success", "deleted": deleted }), || {
                format!("Deleted {}.", gems(deleted.len()))
            })
        }
        Command::Import { paths } => {
            let report = app.import(paths, progress(terminal)).await?;
            terminal.end_progress();
            terminal.warn(&report.warnings);
            let counts = [
                (report.updated, "updated"),
                (report.unchanged, "already there"),
                (report.empty, "empty"),
                (report.damaged, "damaged"),
            ];
            let rest: String = counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!(", {count} {what}"))
                .collect();
            terminal.result(&report, || format!("{} added{rest}.", gems(report.added)))
        }
        Command::Export { folder } => {
            let written = app.export_library(folder.clone(), progress(terminal)).await?;
            terminal.end_progress();
            let edited: Vec<_> = written.edited.iter().map(|path| path.to_string_lossy()).collect();
            let json = json!({ "status": "success", "exported": written.count, "edited": edited, "folder": folder.to_string_lossy() });
            terminal.result(&json, || {
                let left: String =
                    edited.iter().map(|path| format!("\nLeft as you edited it: {path}")).collect();
                format!("Wrote {} to {}.{left}", gems(written.count), folder.display())
            })
        }
        Command::Enrich { ids, unasked } => {
            let occasion = if unasked { Occasion::Unasked } else { Occasion::Asked };
            let ids: Vec<GemId> = ids.into_iter().map(GemId).collect();
            let report = app.enrich(&ids, occasion, &progress(terminal)).await?;
            terminal.end_progress();
            terminal.warn(&report.warnings);
            terminal.result(&report, || {
                format!(
                    "Enriched {}, embedded {}, {} failed.",
                    gems(report.enriched),
                    report.embedded,
                    report.failed
                )
            })?;
            Ok(if report.failed == 0 { Exit::Done } else { Exit::Failed })
        }
    }
}

pub fn note_saved(saved: Option<&Saved>, terminal: &Terminal) {
    let Some(Saved { id, outcome }) = saved else { return };
    terminal.note(&match outcome {
        SaveOutcome::Added => format!("Saved as gem {id}."),
        SaveOutcome::Updated => format!("Updated gem {id}."),
        SaveOutcome::Unchanged => format!("Already saved as gem {id}."),
        SaveOutcome::Kept => format!("Gem {id} holds a fuller or newer copy, which stays current. `tabreel library history {id}` lists its versions."),
    });
}

/// Leaves the enrichment of what this process saved to another, so that nobody waits for a model.
pub fn hand_on_backlog(app: &App) {
    let ids = app.take_backlog();
    let Some(program) = std::env::current_exe().ok().filter(|_| !ids.is_empty()) else { return };
    let mut command = std::process::Command::new(program);
    command
        .args(["library", "enrich", "--unasked"])
        .args(ids.iter().take(MOST_HANDED_ON).map(|id| &id.0));
    command.args(app.flags.model.iter().flat_map(|model| ["--model", model]));
    // If it cannot start, the gems wait for `library enrich`.
    let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}

async fn search(
    query: Option<String>,
    filters: Filters,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let Filters { tag, site, source_type, since, until, limit, offset } = filters;
    let request = SearchLibrary { query, tag, site, source_type, since, until, limit, offset };
    let found = request.clone().run(&terminal.context(app)).await?;
    let exit = terminal.result(&found, || listed(&found, request.query.is_some()))?;
    terminal.warn(&found.warnings);
    if !terminal.json && found.gems.len() < found.total {
        terminal.note(&format!(
            "{} of {}. See more with --limit or --offset.",
            found.gems.len(),
            gems(found.total)
        ));
    }
    Ok(exit)
}

fn listed(found: &Gems, with_snippets: bool) -> String {
    let rows = found.gems.iter().map(|gem| {
        let GemHeading { id, title, domain, source_type, tags, updated_at, .. } = &gem.heading;
        let day = updated_at.split('T').next().unwrap_or_default();
        let site = domain.as_ref().map(|domain| format!("  ({domain})")).unwrap_or_default();
        let tags: String = tags.iter().map(|tag| format!("  #{tag}")).collect();
        let snippet = if with_snippets { format!("    {}\n", gem.snippet) } else { String::new() };
        format!(
            "{id}  {day}  {:8}  {}{site}{tags}\n{snippet}",
            source_type.name(),
            title.replace('\n', " ")
        )
    });
    Some(rows.collect::<String>())
        .filter(|rows| !rows.is_empty())
        .unwrap_or_else(|| "No gems found.".to_owned())
}

fn shown(gem: &ShownGem) -> String {
    let heading = &gem.heading;
    let lines = [
        ("title", Some(heading.title.clone())),
        ("url", heading.url.clone()),
        ("version", gem.version.map(|version| version.to_string())),
        ("saved", Some(heading.updated_at.clone())),
        ("tags", Some(heading.tags.join(", ")).filter(|tags| !tags.is_empty())),
        ("summary", heading.summary.clone()),
        ("prompt", gem.prompt.clone()),
        ("complete", (!heading.complete).then(|| "false".to_owned())),
    ];
    let header: String = lines
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}\n", value?.replace('\n', " "))))
        .collect();
    format!("{header}\n{}", gem.content)
}

fn versions(history: &History) -> String {
    let rows = history.versions.iter().map(|line| {
        let marks = [
            (line.current, "current"),
            (line.edited, "edited"),
            (line.set_aside, "set aside"),
            (!line.complete, "incomplete"),
        ];
        let marks: String =
            marks.iter().filter(|(is, _)| *is).map(|(_, mark)| format!("  ({mark})")).collect();
        let title = line.title.replace('\n', " ");
        format!(
            "{:3}  {:.0}  {:7} bytes  {title}{marks}\n",
            line.version, line.saved_at, line.bytes
        )
    });
    rows.collect()
}

fn progress(terminal: &Terminal) -> impl Fn(u64, u64) + Send + Sync + use<> {
    let bar = terminal.count(0);
    if let Ok(style) = indicatif::ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")
    {
        bar.set_style(style);
    }
    move |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}

fn gems(count: usize) -> String {
    format!("{count} gem{}", if count == 1 { "" } else { "s" })
}
