//! Desktop MCP clients' own settings files, to which Tabreel adds itself.

use std::path::{Path, PathBuf};
use std::{env, fs};

use etcetera::BaseStrategy;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tabreel_home::Home;
use tabreel_home::settings::invalid;

use crate::Error;

const SERVER: &str = "tabreel";
/// No client takes more than this.
const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    ClaudeDesktop,
    Cursor,
    Vscode,
}

impl Client {
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
        }
    }

    /// Returns the file. Its comments and other servers stay, and so do arguments and variables that the user has added.
    pub fn register(self, home: &Home) -> Result<PathBuf, Error> {
        let server = super::mcp_server(home)?;
        self.edit(|servers| {
            let entry = servers.object_value_or_set(SERVER);
            if matches!(self, Self::Vscode) || entry.get("type").is_some() {
                set(&entry, "type", "stdio".into());
            }
            // What came before `mcp` was for another program, such as npx. What follows it may limit the tools.
            let arguments = entry.array_value("args").map(|it| it.elements()).unwrap_or_default();
            let words: Vec<_> = arguments
                .iter()
                .filter_map(|it| it.as_string_lit()?.decoded_value().ok())
                .collect();
            let before_ours = words.iter().position(|word| word == "mcp");
            match before_ours.filter(|_| !is_ours(&entry)) {
                Some(count) => arguments.into_iter().take(count).for_each(|it| it.remove()),
                None if words.iter().any(|word| word == "mcp") => {}
                None => set(&entry, "args", vec!["mcp"].into()),
            }
            ["url", "headers"]
                .into_iter()
                .filter_map(|name| entry.get(name))
                .for_each(|it| it.remove());
            set(&entry, "command", server["command"].as_str().unwrap_or_default().into());
            if let Value::String(folder) = &server["env"]["TABREEL_HOME"] {
                set(&entry.object_value_or_set("env"), "TABREEL_HOME", folder.into());
            }
            true
        })
    }

    pub fn unregister(self) -> Result<PathBuf, Error> {
        self.edit(|servers| servers.get(SERVER).map(|entry| entry.remove()).is_some())
    }

    /// `change` returns whether there is anything to write.
    fn edit(self, change: impl FnOnce(&CstObject) -> bool) -> Result<PathBuf, Error> {
        let path = self.settings()?;
        let key = if matches!(self, Self::Vscode) { "servers" } else { "mcpServers" };
        let unfit = |reason: String| {
            invalid(&path, reason, "Correct it, and run this again. It is as it was.")
        };
        let root = CstRootNode::parse(&Home::read(&path)?, &WITH_COMMENTS)
            .map_err(|error| unfit(error.to_string()))?;
        let servers = root.object_value_or_create().and_then(|all| all.object_value_or_create(key));
        if change(
            &servers.ok_or_else(|| unfit(format!("`{key}` has to be an object in an object")))?,
        ) {
            Home::write(&path, root.to_string().as_bytes())?;
        }
        Ok(path)
    }

    fn settings(self) -> Result<PathBuf, Error> {
        let platform =
            etcetera::base_strategy::choose_native_strategy().map_err(Error::internal)?;
        let folder =
            if cfg!(target_os = "macos") { platform.data_dir() } else { platform.config_dir() };
        Ok(match self {
            Self::ClaudeDesktop => packaged_claude()
                .unwrap_or(folder.join("Claude"))
                .join("claude_desktop_config.json"),
            Self::Cursor => platform.home_dir().join(".cursor").join("mcp.json"),
            Self::Vscode => folder.join("Code").join("User").join("mcp.json"),
        })
    }
}

/// Installed as a package on Windows, it reads its private copy of `%APPDATA%`.
fn packaged_claude() -> Option<PathBuf> {
    let packages =
        fs::read_dir(PathBuf::from(env::var_os("LOCALAPPDATA")?).join("Packages")).ok()?;
    let own = packages
        .flatten()
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
    own.map(|package| package.path().join("LocalCache").join("Roaming").join("Claude"))
        .find(|folder| folder.is_dir())
}

fn is_ours(entry: &CstObject) -> bool {
    let command =
        entry.get("command").and_then(|it| it.value()?.as_string_lit()?.decoded_value().ok());
    command.is_some_and(|it| {
        Path::new(&it).file_stem().is_some_and(|it| it.to_string_lossy().starts_with(SERVER))
    })
}

fn set(object: &CstObject, name: &str, value: CstInputValue) {
    match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    }
}
