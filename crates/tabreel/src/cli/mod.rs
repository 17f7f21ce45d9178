//! The command line.

mod ask;
mod batch;
mod call;
mod capture;
mod config;
mod crawl;
#[cfg(test)]
mod documented;
#[cfg(test)]
mod generated;
mod jobs;
mod library;
mod manual;
mod person;
mod read;
mod record;
mod records;
mod rows;
mod run;
mod script;
mod secret;
mod serve;
mod setup;
mod sites;
mod source;
mod tabs;
mod terminal;

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use tabreel_app::{App, Error, Exit, Flags};
use tabreel_home::Home;

pub use terminal::Terminal;

/// What `--via` takes where a browser is needed.
const BROWSERS: &[&str] = &["user", "own"];

/// Read, keep and automate what is in your browser.
#[derive(Parser)]
#[command(name = "tabreel", version)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result, or the error, as JSON
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
    /// Use the running browser at this debugging address, http:// or ws://
    #[arg(long, global = true, value_name = "ADDRESS", help_heading = "General")]
    cdp: Option<String>,
    /// Show the window of the browser that Tabreel launches
    #[arg(long, global = true, help_heading = "General")]
    headed: bool,
    /// The model to ask: ollama/NAME, anthropic/NAME or openai/NAME
    #[arg(long, global = true, help_heading = "General")]
    model: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Read a tab, an address or a saved page
    Read(Box<read::Arguments>),
    /// Get a list as rows, from all its pages
    Records(records::Arguments),
    /// Read a site, or a section of it
    Crawl(crawl::Arguments),
    /// List the open tabs of your browsers
    Tabs,
    /// Ask a model about tabs, addresses or saved pages
    Ask(ask::Arguments),
    /// Capture the conversation in the Claude side panel
    Capture(capture::Arguments),
    /// Search, import and export what you have kept
    #[command(subcommand)]
    Library(library::Command),
    /// Record what you do in a browser as a script
    Record(record::Arguments),
    /// Run a script
    Run(Box<run::Arguments>),
    /// List, check, mend, import and export scripts
    #[command(subcommand)]
    Script(script::Command),
    /// Be told when a page changes
    #[command(subcommand)]
    Watch(jobs::WatchCommand),
    /// Run a script at set times
    #[command(subcommand)]
    Schedule(jobs::ScheduleCommand),
    /// Do the watches and schedules that are due, and end
    Tick(crate::host::Folders),
    /// Open a window in which to log a named profile in
    Login {
        /// What a script gives as session.profile
        profile: String,
        /// The page to begin on
        url: Option<String>,
    },
    /// Store passwords for scripts and agents to type
    #[command(subcommand)]
    Secret(secret::Command),
    /// Run any operation of the MCP server and the HTTP API, and print its JSON
    Call(call::Arguments),
    /// Serve the operations as MCP tools, on standard input and output
    Mcp(crate::mcp::Arguments),
    /// Serve the operations over HTTP, on 127.0.0.1
    Serve {
        /// 0 takes any free port
        #[arg(long, default_value_t = 8888)]
        port: u16,
    },
    /// Serve the Studio too, and open it
    Studio {
        /// 0 takes any free port
        #[arg(long, default_value_t = 8888)]
        port: u16,
        /// Only print its link
        #[arg(long)]
        no_open: bool,
    },
    /// Print the HTTP API's token
    Token {
        /// Replace it with a new one
        #[arg(long)]
        new: bool,
    },
    /// Connect your browsers: unpack the extension and register its host
    Setup(setup::Arguments),
    /// Check each link from this program to your tabs, and say how to mend it
    Doctor,
    /// What the browser starts
    #[command(hide = true)]
    Host(crate::host::Arguments),
    /// Allow and block sites
    #[command(subcommand)]
    Sites(sites::Command),
    /// Show and change settings
    #[command(subcommand)]
    Config(config::Command),
    /// Print a shell's completions
    Completions {
        /// The shell to print them for
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    ManPages {
        /// Such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl Arguments {
    pub fn host(&self) -> Option<&crate::host::Arguments> {
        if let Command::Host(arguments) = &self.command { Some(arguments) } else { None }
    }
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<Exit, Error> {
    let Arguments { command, cdp, headed, model, .. } = arguments;
    let headed = headed || matches!(command, Command::Record(_));
    let home = if let Command::Tick(folders) = &command { folders.home() } else { Home::find() }?;
    let app = App::new(home, Flags { cdp, headed, model, only_host: None });
    let is_server =
        matches!(command, Command::Mcp(_) | Command::Serve { .. } | Command::Studio { .. });
    // For these, Ctrl-C is the way to finish.
    let ends_itself = matches!(command, Command::Record(_) | Command::Login { .. })
        || matches!(&command, Command::Run(run) if run.batch.rows.is_some());
    let outcome = tokio::select! {
        biased;
        () = interrupted(), if !ends_itself => if is_server { Ok(Exit::Done) } else { Err(Error::cancelled()) },
        outcome = dispatch(command, &app, terminal) => outcome,
        never = tabreel_app::jobs::keep_ticking(app.home.clone()), if is_server => match never {},
    };
    app.close().await;
    library::hand_on_backlog(&app);
    outcome
}

async fn dispatch(command: Command, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    match command {
        Command::Read(arguments) => read::run(*arguments, app, terminal).await,
        Command::Records(arguments) => records::run(arguments, app, terminal).await,
        Command::Crawl(arguments) => crawl::run(arguments, app, terminal).await,
        Command::Watch(command) => jobs::watch(command, app, terminal).await,
        Command::Schedule(command) => jobs::schedule(command, app, terminal).await,
        Command::Tick(_) => jobs::tick(app, terminal).await,
        Command::Tabs => tabs::run(app, terminal).await,
        Command::Ask(arguments) => ask::run(arguments, app, terminal).await,
        Command::Capture(arguments) => capture::run(arguments, app, terminal).await,
        Command::Library(command) => library::run(command, app, terminal).await,
        Command::Record(arguments) => record::run(arguments, app, terminal).await,
        Command::Run(arguments) => run::run(*arguments, app, terminal).await,
        Command::Script(command) => script::run(command, app, terminal).await,
        Command::Login { profile, url } => record::login(&profile, url, app, terminal).await,
        Command::Secret(command) => secret::run(command, &app.home, terminal),
        Command::Call(arguments) => call::run(arguments, app, terminal).await,
        Command::Mcp(arguments) => crate::mcp::serve(arguments, app).await.map(|()| Exit::Done),
        Command::Serve { port } => serve::run(port, app, terminal).await,
        Command::Studio { port, no_open } => serve::studio(port, !no_open, app, terminal).await,
        Command::Token { new } => serve::token(new, &app.home, terminal),
        Command::Setup(arguments) => setup::run(arguments, &app.home, terminal).await,
        Command::Doctor => setup::doctor(app, terminal).await,
        Command::Host(_) => Err(Error::internal("the host needs a runtime of its own")),
        Command::Sites(command) => sites::run(command, &app.home, terminal),
        Command::Config(command) => config::run(command, &app.home, terminal),
        Command::Completions { shell } => manual::completions(shell, terminal),
        Command::ManPages { folder } => manual::man_pages(&folder, terminal),
    }
}

async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let (Ok(mut terminate), Ok(mut hangup)) =
            (signal(SignalKind::terminate()), signal(SignalKind::hangup()))
        {
            return tokio::select! {
                _ = tokio::signal::ctrl_c() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            };
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// Parses a flag's value as one of the words that its JSON form has.
fn word<T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(words)
        .try_map(|word| serde_json::from_value(word.into()))
}
