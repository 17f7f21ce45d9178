//! `tabreel setup` and `tabreel doctor`.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;
use tabreel_app::setup::{self, Check, Client, Health, Installed};
use tabreel_app::{App, Error, Exit};
use tabreel_home::Home;

use super::{Terminal, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// Set up only the browser that is started with this --user-data-dir
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Also accept the copy of the extension that has this id, such as one from a store. It is remembered
    #[arg(long, value_name = "ID", conflicts_with = "remove")]
    extension_id: Option<String>,
    /// Add Tabreel to this MCP client's settings, in place of connecting a browser
    #[arg(long, value_name = "NAME", conflicts_with_all = ["user_data_dir", "extension_id"], value_parser = word::<Client>(&["claude-desktop", "cursor", "vscode"]))]
    client: Option<Client>,
    /// Undo the set-up. Settings and the library stay
    #[arg(long)]
    remove: bool,
}

pub async fn run(arguments: Arguments, home: &Home, terminal: &Terminal) -> Result<Exit, Error> {
    if let Some(client) = arguments.client {
        let file = if arguments.remove { client.unregister()? } else { client.register(home)? };
        return terminal.result(
            &json!({ "status": "success", "client": client, "file": file }),
            || {
                let state = if arguments.remove { "is not" } else { "is now" };
                format!(
                    "Tabreel {state} in {}. Restart {} to have it read that.",
                    file.display(),
                    client.name()
                )
            },
        );
    }
    let folder = arguments.user_data_dir.as_deref();
    if arguments.remove {
        let removed = setup::remove(home, folder)?;
        return terminal.result(&json!({ "status": "success", "removed": removed }), || {
            if removed.is_empty() {
                return "Nothing was set up.".to_owned();
            }
            let lines: String =
                removed.iter().map(|browser| format!("Unregistered: {}\n", browser.name)).collect();
            lines + "One step is left: remove Tabreel from your browser's extensions."
        });
    }
    let installed = setup::install(home, folder, arguments.extension_id.as_deref()).await?;
    let exit = terminal.result(&installed, || instructions(&installed))?;
    terminal.warn(&installed.warnings);
    Ok(exit)
}

fn instructions(installed: &Installed) -> String {
    let mut text: String = installed
        .browsers
        .iter()
        .map(|browser| format!("Registered: {}\n", browser.name))
        .collect();
    if installed.steps.is_empty() {
        text += "\nThe extension is loaded.\n";
    } else if !installed.other_extension_ids.is_empty() && !installed.connected {
        text += "\nOpen the extension's popup, and then check it all with `tabreel doctor`.\n";
    } else {
        let steps = installed.steps.join("\n\n    ");
        let _ = write!(
            text,
            "\nWhat is left is to load the extension:\n\n    {steps}\n\nThen check it all with `tabreel doctor`.\n"
        );
    }
    let server = &installed.mcp["mcpServers"]["tabreel"];
    let word = |value: &serde_json::Value| {
        value.as_str().and_then(|word| shlex::try_quote(word).ok()).map(String::from)
    };
    let home = word(&server["env"]["TABREEL_HOME"])
        .map(|home| format!(" -e TABREEL_HOME={home}"))
        .unwrap_or_default();
    let program = word(&server["command"]).unwrap_or_default();
    let _ = write!(
        text,
        "\nTo add Tabreel to Claude Code:\n\n    claude mcp add tabreel{home} -- {program} mcp\n\n\
         For Claude Desktop, Cursor or VS Code, run `tabreel setup --client NAME`. For other MCP clients:\n\n{:#}",
        installed.mcp
    );
    text
}

pub async fn doctor(app: &App, terminal: &Terminal) -> Result<Exit, Error> {
    let checks = setup::check_all(app).await;
    let is_well = checks.iter().all(|check| check.status != Health::Failed);
    let report = json!({ "status": if is_well { "ok" } else { "failed" }, "checks": checks });
    terminal.result(&report, || checks.iter().map(row).collect())?;
    Ok(if is_well { Exit::Done } else { Exit::Failed })
}

fn row(Check { name, status, detail, fix }: &Check) -> String {
    let mark = match status {
        Health::Ok => "ok",
        Health::Warning => "warning",
        Health::Failed => "FAILED",
    };
    let fix = fix.as_ref().map(|fix| format!("{:27}{fix}\n", "")).unwrap_or_default();
    format!("{mark:8} {name:17} {detail}\n{fix}")
}
