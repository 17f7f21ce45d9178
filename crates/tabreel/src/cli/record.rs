//! `tabreel record` and `tabreel login`: the commands in which a person uses a browser.

use std::pin::pin;
use std::sync::Arc;

use serde_json::json;
use tabreel_app::scripts::{self, Recording, ScriptFile};
use tabreel_app::{App, Cause, Error, Exit, Via, Warning};
use tabreel_home::parse_address;

use super::{BROWSERS, Terminal, interrupted, person, word};

#[derive(clap::Args)]
pub struct Arguments {
    /// A path, or a name in the scripts folder
    script: String,
    /// Where to begin. Default: your browser's active tab
    #[arg(long)]
    url: Option<String>,
    /// Whose browser opens the address. Default: own, in a new window
    #[arg(long, value_parser = word::<Via>(BROWSERS))]
    via: Option<Via>,
    /// Record in this tab
    #[arg(long, value_name = "ID", conflicts_with = "via")]
    tab: Option<String>,
    /// Replace the script if it exists
    #[arg(long)]
    force: bool,
}

pub async fn run(
    Arguments { script, url, via, tab, force }: Arguments,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let file = ScriptFile::given(&app.home, &script);
    if !force {
        file.must_be_new().map_err(|error| Error {
            hint: "Choose another name, or give --force.".into(),
            ..error.in_input()
        })?;
    }
    let (url, context, mut stop) =
        (url.as_deref().map(parse_address).transpose()?, terminal.context(app), pin!(finished()));
    let is_behind = url.is_some() && via == Some(Via::User);
    let recording = tokio::select! {
        biased;
        () = &mut stop => return Err(Error::cancelled()),
        recording = Recording::start(&context, file, url, via, tab.as_deref()) => recording.map_err(without_display)?,
    };
    terminal.end_progress();
    let place = if is_behind { " in a new tab of your browser" } else { "" };
    terminal.note(&format!("Recording{place}. To make some text a result, select it and copy it. Press Enter or close the tab to finish."));
    let (mut shown, mut warned) = (Vec::new(), 0);
    let show = |steps: &[String], warnings: &[Warning]| {
        let same = shown.iter().zip(steps).take_while(|(old, new)| old == new).count();
        (1..)
            .zip(steps)
            .skip(same)
            .for_each(|(number, title)| terminal.note(&format!("{number:3}. {title}")));
        shown = steps.to_vec();
        let told = std::mem::replace(&mut warned, warnings.len());
        terminal.warn(warnings.get(told..).unwrap_or_default());
    };
    let recorded = recording.finish(stop, show).await?;
    terminal.warn(recorded.warnings.get(warned..).unwrap_or_default());
    terminal.result(&recorded, || format!("Wrote {}. Run it with: {}", recorded.file, recorded.run))
}

pub async fn login(
    profile: &str,
    url: Option<String>,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let on_open = || terminal.note("Log in, then close the window or press Enter.");
    let url = url.as_deref().map(parse_address).transpose()?;
    scripts::login(&terminal.context(app), profile, url, on_open, finished())
        .await
        .map_err(without_display)?;
    let said = || format!("Saved. A script runs in it with `session: {{profile: {profile}}}`.");
    terminal.result(&json!({ "status": "success", "profile": profile }), said)
}

async fn finished() {
    tokio::select! {
        () = interrupted() => {}
        () = person::enter() => {}
    }
}

fn without_display(error: Error) -> Error {
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    match error.cause {
        Some(Cause::FailedLaunch) if !has_display => {
            Error { hint: "This needs a window, and there is no display.".into(), ..error }
        }
        _ => error,
    }
}
