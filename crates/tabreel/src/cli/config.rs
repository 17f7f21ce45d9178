//! `tabreel config`.

use serde_json::{Map, Value, json};
use tabreel_app::{Error, Exit};
use tabreel_home::{Home, Setting, SettingKind, Settings};

use super::{Terminal, person};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show one setting, or all of them. Keys are never shown
    Get {
        /// The setting. None: all of them
        name: Option<String>,
    },
    /// Change a setting
    Set {
        /// The setting; `tabreel config get` lists them
        name: String,
        /// "" restores the default. None: read it from standard input, which keeps a key out of the shell's history
        #[arg(allow_hyphen_values = true)]
        value: Option<String>,
    },
}

pub fn run(command: Command, home: &Home, terminal: &Terminal) -> Result<Exit, Error> {
    let name = match command {
        Command::Get { name } => name,
        Command::Set { name, value } => {
            let setting = Setting::named(&name)?;
            setting.set(home, &value.map_or_else(|| ask(setting), Ok)?)?;
            if let Some(variable) = setting.overridden_by() {
                terminal
                    .note(&format!("warning: {variable} is set, and outweighs this setting here."));
            }
            if setting.name == "remote_enrichment" && Settings::load(home)?.remote_enrichment {
                terminal.note(&format!("You have agreed to this: {}", setting.about));
            }
            Some(name)
        }
    };
    let wanted = name.as_deref().map(Setting::named).transpose()?;
    let mut shown = Settings::shown(home)?;
    shown.retain(|(setting, _)| wanted.is_none_or(|wanted| wanted.name == setting.name));
    let values: Map<String, Value> =
        shown.iter().map(|(setting, value)| (setting.name.to_owned(), json!(value))).collect();
    terminal.result(&values, || {
        let row = |(setting, value): (Setting, Option<String>)| match wanted {
            Some(_) => value.unwrap_or_default(),
            None => format!("{:23} {}\n", setting.name, value.as_deref().unwrap_or("-")),
        };
        shown.into_iter().map(row).collect()
    })
}

fn ask(setting: Setting) -> Result<String, Error> {
    let hint = "Give it after the name, or \"\" to restore the default.";
    let answer = person::ask_or_read(setting.name, setting.kind == SettingKind::Key);
    answer.ok_or_else(|| Error::usage("no value was given", hint))
}
