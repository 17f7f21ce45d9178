//! `tabreel sites`.

use tabreel_app::{Error, Exit};
use tabreel_home::{Home, Sites};

use super::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the allowed origins and the blocked hosts
    List,
    /// Let Tabreel act on an origin in your browser, and let agents open it with your cookies
    Allow {
        /// Such as https://example.com
        origin: String,
    },
    /// Keep Tabreel away from a host and its subdomains
    Block {
        /// Such as example.com
        host: String,
    },
    /// Take a site off both lists
    Forget {
        /// An origin, or a host with all of its origins
        site: String,
    },
}

pub fn run(command: Command, home: &Home, terminal: &Terminal) -> Result<Exit, Error> {
    let sites = match command {
        Command::List => Sites::load(home),
        Command::Allow { origin } => Sites::allow(home, &origin),
        Command::Block { host } => Sites::block(home, &host),
        Command::Forget { site } => Sites::forget(home, &site),
    }?;
    terminal.result(&sites, || {
        let allowed = sites.allowed.iter().map(|origin| format!("allowed  {origin}\n"));
        let rows: String =
            allowed.chain(sites.blocked.iter().map(|host| format!("blocked  {host}\n"))).collect();
        if rows.is_empty() { "No site is allowed or blocked.".to_owned() } else { rows }
    })
}
