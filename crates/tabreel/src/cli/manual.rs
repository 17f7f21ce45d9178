//! `tabreel completions` and `tabreel man-pages`, from the definition that `--help` comes from.

use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use serde_json::json;
use tabreel_app::{Error, Exit};

use super::{Arguments, Terminal};

pub fn completions(shell: Shell, terminal: &Terminal) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut public_definition(), "tabreel", &mut script);
    let script = String::from_utf8(script).map_err(Error::internal)?;
    terminal.result(&json!({ "script": script }), || script.clone())
}

pub fn man_pages(folder: &Path, terminal: &Terminal) -> Result<Exit, Error> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(public_definition(), folder))
        .map_err(|error| Error::file(folder, &error))?;
    terminal.result(&json!({ "status": "success", "folder": folder }), || {
        format!("The man pages are in {}.", folder.display())
    })
}

/// Completions would offer hidden commands too, so those are left out.
pub(super) fn public_definition() -> Command {
    let whole = Arguments::command();
    Command::new("tabreel")
        .version(env!("CARGO_PKG_VERSION"))
        .about(whole.get_about().cloned().unwrap_or_default())
        .subcommand_required(true)
        .disable_help_subcommand(true)
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|command| !command.is_hide_set()))
}
