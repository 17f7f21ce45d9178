//! Benchmarks of importing, searching and capturing. Each times the `tabreel` binary from outside.

mod corpus;
mod library;
mod panel;
mod questions;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::workspace::in_workspace;
pub use questions::Eval;

#[derive(clap::Args)]
pub struct Bench {
    /// Run only this part
    part: Option<Part>,
    /// How many gems to search and to migrate
    #[arg(long, default_value_t = 100_000)]
    gems: usize,
    /// The binary to time. Default: a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Import,
    /// Also the size of the indexes, and migrating
    Search,
    Panel,
}

/// The binary, with a home of its own.
struct Tabreel {
    binary: PathBuf,
    home: tempfile::TempDir,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let binary = self.binary.map_or_else(build, Ok)?;
        for part in [Part::Import, Part::Search, Part::Panel]
            .into_iter()
            .filter(|part| self.part.is_none_or(|only| only == *part))
        {
            let tabreel = Tabreel { binary: binary.clone(), home: tempfile::tempdir()? };
            match part {
                Part::Import => library::import(&tabreel),
                Part::Search => library::search(&tabreel, self.gems),
                Part::Panel => panel::capture(&tabreel),
            }?;
        }
        Ok(())
    }
}

impl Tabreel {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.env_clear().env("TABREEL_HOME", self.home.path()).arg("--json").args(arguments);
        command
    }
}

fn json(command: &mut Command) -> Result<serde_json::Value> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}

fn build() -> Result<PathBuf> {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "tabreel"])
        .current_dir(in_workspace("."))
        .status()?;
    ensure!(built.success(), "the build failed");
    Ok(std::env::current_exe()?.parent().context("no target folder")?.join("tabreel"))
}
