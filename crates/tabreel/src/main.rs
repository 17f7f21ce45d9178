//! The `tabreel` binary: the command line, the MCP server, the HTTP API and the native host.
//!
//! Each is a thin edge over the operations of `tabreel_app`.

mod cli;
mod host;
mod http;
mod mcp;

use std::process::ExitCode;

use clap::Parser;
use tabreel_app::{Error, Exit};
use tabreel_home::Home;
use tokio::runtime::Builder;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;

const LONGEST_LOG: u64 = 1 << 20;

/// What a main thread has on Linux and macOS. A run's steps need more than the usual 2 MB in a debug build.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    // On Windows the main thread has only 1 MB.
    let roomy =
        cfg!(windows).then(|| std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run));
    let exit = match roomy {
        Some(Ok(thread)) => thread.join().unwrap_or(Exit::Failed),
        _ => run(),
    };
    ExitCode::from(exit as u8)
}

fn run() -> Exit {
    // A browser that was pointed straight at the binary passes only the extension's origin.
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first.to_string_lossy().starts_with("chrome-extension://"))
    {
        return run_host(&host::Arguments::default());
    }
    let arguments = cli::Arguments::parse();
    if let Some(host) = arguments.host() {
        return run_host(host);
    }
    start_logging(std::io::stderr);
    let terminal = cli::Terminal::new(arguments.json);
    let outcome = block_on(Builder::new_multi_thread(), cli::run(arguments, &terminal));
    outcome.unwrap_or_else(|error| terminal.fail(&error))
}

/// The host lives as long as the browser does, so it keeps to one thread, and logs to a file.
fn run_host(arguments: &host::Arguments) -> Exit {
    let terminal = cli::Terminal::new(false);
    let outcome = arguments.folders.home().and_then(|home| {
        if arguments.build {
            return terminal.line(tabreel_web::BUILD);
        }
        let path = home.state.join("logs/host.log");
        if path.metadata().is_ok_and(|log| log.len() > LONGEST_LOG) {
            let _ = std::fs::remove_file(&path);
        }
        start_logging(std::sync::Mutex::new(Home::open(&path)?));
        block_on(Builder::new_current_thread(), host::run(home))
            .inspect_err(|error| tracing::error!("{error}"))
    });
    outcome.map_or_else(|error| terminal.fail(&error), |()| Exit::Done)
}

fn block_on<T>(
    mut builder: Builder,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let runtime =
        builder.thread_stack_size(STACK_BYTES).enable_all().build().map_err(Error::internal)?;
    let outcome = runtime.block_on(work);
    // A thread may still be waiting on standard input.
    runtime.shutdown_background();
    outcome
}

/// `TABREEL_LOG` names the level. Standard output carries results and protocols, so logs never go there.
fn start_logging(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    let level = std::env::var("TABREEL_LOG").ok().and_then(|level| level.parse().ok());
    let level = level.unwrap_or(LevelFilter::WARN);
    // Below warnings, libraries log whole requests, with any password that is in them.
    let targets =
        Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("tabreel", level);
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(writer)
        .finish()
        .with(targets)
        .init();
}
