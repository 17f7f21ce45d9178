//! `tabreel secret`.

use serde_json::json;
use tabreel_app::scripts::Totp;
use tabreel_app::{Error, Exit};
use tabreel_home::{Home, StoredSecrets};

use super::{Terminal, person};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show each secret's name and origins. Values are never shown
    List,
    /// Store a secret. Its value comes from a hidden prompt, or from standard input
    Set {
        /// The name of the input that it is for
        name: String,
        /// Where it may be typed, such as https://example.com
        #[arg(long, required = true)]
        origin: Vec<String>,
        /// The value is a base32 seed, and its current one-time code is typed. An otpauth:// address implies this
        #[arg(long)]
        totp: bool,
    },
    /// Forget a secret
    Delete {
        /// As `list` shows it
        name: String,
    },
}

pub fn run(command: Command, home: &Home, terminal: &Terminal) -> Result<Exit, Error> {
    let secrets = match command {
        Command::List => StoredSecrets::load(home),
        Command::Set { name, origin, totp } => {
            let value = person::ask_or_read(&name, true)
                .ok_or_else(|| Error::usage("no value was given", "Type it, or pipe it in."))?;
            let totp = totp || Totp::is_address(&value);
            let value = if totp { Totp::parse(&value)?.address() } else { value };
            StoredSecrets::set(home, &name, &origin, &value, totp)
        }
        Command::Delete { name } => StoredSecrets::delete(home, &name),
    }?
    .list();
    terminal.result(&json!({ "secrets": secrets }), || {
        let rows = secrets.iter().map(|secret| {
            let (origins, kind) =
                (secret.origins.join(" "), if secret.totp { " (TOTP)" } else { "" });
            format!("{:20} {:9} {origins}{kind}\n", secret.name, secret.kept_in)
        });
        if secrets.is_empty() { "No secret is stored.".to_owned() } else { rows.collect() }
    })
}
