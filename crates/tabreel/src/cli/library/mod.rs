//! `tabreel library`.

mod asking;
mod printing;

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use serde_json::json;
use tabreel_app::operations::{GemHeading, GetGem, Route, SearchLibrary};
use tabreel_app::{
    App, Error, Exit, GemId, Occasion, Operation, ReadBookmarks, SaveOutcome, Saved, Via,
};

use super::{Terminal, word};
use printing::{contents, gems, imported, listed, shown, versions};

/// More ids than this would not fit on a Windows command line.
const MOST_HANDED_ON: usize = 1000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List gems, the newest first
    List(Filters),
    /// Search gems, the best match first
    Search {
        /// A question, or words. A "phrase" must occur, and a -word must not
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[arg(hide = true)]
        more: Vec<String>,
        #[command(flatten)]
        filters: Filters,
    },
    /// Have the model answer a question from the gems that match it best
    Ask {
        /// What to ask
        #[arg(allow_hyphen_values = true)]
        question: String,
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
        /// Begin at the passage to which `search` gave this cursor
        #[arg(long, value_name = "CURSOR", conflicts_with = "version")]
        cursor: Option<String>,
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
    /// Copy the whole library, with its versions and pictures, to one file
    Backup {
        /// A new file, or a folder to put it in
        #[arg(value_name = "FILE")]
        file: PathBuf,
    },
    /// Put a backup in the library's place, or make one of a gem's versions the current one
    Restore {
        /// A file from `library backup`, or with --version a gem's id
        #[arg(value_name = "FILE|ID")]
        source: PathBuf,
        /// The version, as `history` numbers it
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Change the note of one of a gem's highlights, or remove the highlight
    #[command(group = clap::ArgGroup::new("change").required(true))]
    Highlight {
        /// The gem, as `list` and `search` name it
        id: String,
        /// The highlight, as `show` names it
        highlight: String,
        /// Its new note. "" leaves it with none
        #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
        note: Option<String>,
        /// Remove it
        #[arg(long, group = "change")]
        remove: bool,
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
    /// Import account exports of ChatGPT, Claude, DeepSeek or Gemini, a browser's bookmarks, documents, or notes from `library export`
    Import {
        /// The files or folders to import
        #[arg(value_name = "FILE", required = true)]
        paths: Vec<PathBuf>,
    },
    /// Read and save the pages of imported bookmarks. Run it again to go on after a stop
    Fetch {
        /// Only bookmarks with this tag
        #[arg(long)]
        tag: Option<String>,
        /// Only bookmarks on this host and its subdomains
        #[arg(long, value_name = "HOST")]
        site: Option<String>,
        /// Stop after this many
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// Open them in your browser, in one that Tabreel launches, or in none
        #[arg(long, value_parser = word::<Route>(&["user", "own", "http"]))]
        via: Option<Route>,
        /// Time for each page (30)
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<f64>,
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
    /// How many gems to take (20, or 8 for `ask`)
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How many to pass over first
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
}

pub async fn run(command: Command, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    match command {
        Command::List(filters) => search(filters.with(None), app, terminal).await,
        Command::Search { query, more, filters } => {
            search(filters.with([query].into_iter().chain(more)), app, terminal).await
        }
        Command::Ask { question, more, filters } => {
            asking::run(filters.with([question].into_iter().chain(more)), app, terminal).await
        }
        Command::Show { id, version, cursor } => {
            let request = GetGem { id, version, cursor, max_tokens: None };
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
        Command::Backup { file } => {
            let made = app.back_up_library(file).await?;
            terminal.result(&made, || {
                format!("Backed up {} to {}.", contents(made.contents), made.file)
            })
        }
        Command::Restore { source, version: None } => {
            let restored = app.restore_library(source).await?;
            let kept = restored
                .earlier
                .as_ref()
                .map(|path| format!("\nThe library as it was is kept as {path}."));
            terminal.result(&restored, || {
                format!("Restored {}.{}", contents(restored.contents), kept.unwrap_or_default())
            })
        }
        Command::Highlight { id, highlight, note, .. } => {
            let (gem, said) = match note {
                Some(note) => {
                    (app.set_note(GemId(id), highlight, note).await?, "The note is changed.")
                }
                None => {
                    (app.remove_highlight(GemId(id), highlight).await?, "The highlight is removed.")
                }
            };
            terminal.result(
                &json!({ "status": "success", "id": gem.id, "highlights": gem.highlights }),
                || said.to_owned(),
            )
        }
        Command::Restore { source, version: Some(version) } => {
            let id = source.to_string_lossy().into_owned();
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
            let exit = terminal.result(&report, || imported(&report))?;
            if report.bookmarks > 0 && !terminal.json {
                terminal.note("To save the bookmarks' pages too, run `tabreel library fetch`.");
            }
            Ok(exit)
        }
        Command::Fetch { tag, site, limit, via, timeout } => {
            let asked = ReadBookmarks { tag, site, limit, via: via.map(Via::from), timeout };
            let (context, bar) = (terminal.context(app), terminal.count(0));
            let show = |done, total| {
                bar.set_length(total);
                bar.set_position(done);
            };
            let report = context.read_bookmarks(asked, show).await?;
            terminal.end_progress();
            terminal.warn(&report.warnings);
            terminal.result(&report, || {
                format!(
                    "{} read, {} failed, {} still unread.",
                    report.read, report.failed, report.left
                )
            })?;
            Ok(if report.failed == 0 { Exit::Done } else { Exit::Failed })
        }
        Command::Export { folder } => {
            let written = app.export_library(folder.clone(), progress(terminal)).await?;
            terminal.end_progress();
            let edited: Vec<_> = written.edited.iter().map(|path| path.to_string_lossy()).collect();
            let json = json!({ "status": "success", "exported": written.count, "blocked": written.blocked, "edited": edited, "folder": folder.to_string_lossy() });
            terminal.result(&json, || {
                let left: String =
                    edited.iter().map(|path| format!("\nLeft as you edited it: {path}")).collect();
                let blocked = match written.blocked {
                    0 => String::new(),
                    count => format!(" A block left out {}.", gems(count)),
                };
                format!("Wrote {} to {}.{blocked}{left}", gems(written.count), folder.display())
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

impl Filters {
    fn with(self, words: impl IntoIterator<Item = String>) -> SearchLibrary {
        let Self { tag, site, source_type, since, until, limit, offset } = self;
        let query = words.into_iter().reduce(|query, word| format!("{query} {word}"));
        SearchLibrary { query, tag, site, source_type, since, until, limit, offset }
    }
}

async fn search(
    request: SearchLibrary,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let found = request.clone().run(&terminal.context(app)).await?;
    terminal.end_progress();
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
