//! Checks each link in the chain from this program to a tab, and says how to mend it.

use std::fmt::Display;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_browser::Browser;
use tabreel_browser::link::LinkedBrowser;
use tabreel_home::{Home, Sites};
use tabreel_library::Library;
use tabreel_web::BUILD;
use tokio::time::timeout;

use super::{Extension, Record, confinement, launcher, places};
use crate::{App, Error, ErrorKind, hosts};

const SET_UP: &str = "Run `tabreel setup`.";
/// Long enough for a browser to start on a slow machine.
const CHECK_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Check {
    pub name: String,
    pub status: Health,
    pub detail: String,
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Only a part that is optional will not work.
    Warning,
    Failed,
}

pub async fn check_all(app: &App) -> Vec<Check> {
    let home = &app.home;
    let mut checks = check_settings(app).await;
    checks.extend(check_sharing(home));
    checks.push(Check::of("library", check_library(app).await));
    let launched = within(async {
        let program = app.launch_options()?.program;
        app.own_browser().await.map(|_| format!("{} starts", program.display()))
    });
    checks.push(Check::of("own browser", launched.await).optional());
    if let Some(address) = app.settings().ok().and_then(|settings| settings.cdp) {
        let reached = within(async {
            app.cdp_browser().await.map(|_| format!("a browser answers at {address}"))
        });
        checks.push(Check::of("debugging address", reached.await));
        return checks;
    }
    let record = Record::load(home);
    let extensions = record.extensions(home);
    checks.extend(
        extensions.iter().map(|extension| Check::of("extension", check_extension(extension))),
    );
    checks.push(Check::of("host launcher", within(check_launcher(home)).await));
    checks.extend(check_registrations(home));
    checks.extend(places::confined().into_iter().map(|name| {
        Check::of(
            "confined browser",
            Err::<&str, _>(problem(format!("{name} was found"), confinement(name))),
        )
        .optional()
    }));
    let browsers = hosts::connect(home).await;
    let ways: Vec<_> = record.unloaded(home, &browsers).iter().map(Extension::steps).collect();
    if !ways.is_empty() {
        let fix = format!(
            "Start the browser. If it is running, load the extension. {}. The host's log is {}.",
            ways.join(". "),
            home.state.join("logs/host.log").display(),
        );
        let which = if browsers.is_empty() { "no browser is" } else { "not every browser is" };
        let check = Check::of("link", Err::<&str, _>(problem(format!("{which} connected"), fix)));
        checks.push(if browsers.is_empty() { check } else { check.optional() });
    }
    for browser in &browsers {
        checks.extend(check_link(browser).await);
    }
    checks
}

/// What a process can check of itself. The host runs this too, since its environment is not the shell's.
pub async fn check_settings(app: &App) -> Vec<Check> {
    let home = &app.home;
    let writable = [&home.config, &home.data, &home.state].into_iter().try_for_each(|folder| {
        Home::make_folder(folder)?;
        tempfile::tempfile_in(folder).map(drop).map_err(|error| Error::file(folder, &error))
    });
    let settings = Sites::load(home).and(app.settings());
    let model = within(async {
        let name = tabreel_model::Model::test(&app.settings()?.model_config()).await?;
        Ok(format!("{name} answers"))
    });
    vec![
        Check::of("home", writable.map(|()| home.data.display())),
        Check::of("settings", settings.map(|_| home.config.display())),
        Check::of("model", model.await).optional(),
    ]
}

fn check_sharing(home: &Home) -> Option<Check> {
    let roaming = std::env::var_os("APPDATA").filter(|_| cfg!(windows))?;
    let detail = format!(
        "a packaged MCP client, such as Claude Desktop, gets a private copy of {}",
        home.data.display()
    );
    let fix = "Close your browser, move that folder to %USERPROFILE%\\.tabreel, run `tabreel setup`, and load the extension from there.";
    home.data
        .starts_with(roaming)
        .then(|| Check::of("home", Err::<&str, _>(problem(detail, fix))).optional())
}

async fn check_library(app: &App) -> Result<String, Error> {
    let path = app.library_path();
    if !path.exists() {
        return Ok("nothing has been saved yet".to_owned());
    }
    let check = move || Ok(format!("{} holds {} gems", path.display(), Library::check(&path)?));
    tokio::task::spawn_blocking(check).await.map_err(Error::internal)?
}

fn check_extension(extension: &Extension) -> Result<String, Error> {
    let folder = &extension.path;
    if extension.is_current() {
        return Ok(folder.display().to_string());
    }
    let state =
        if folder.exists() { "is from another version, or damaged" } else { "does not exist" };
    Err(problem(format!("{} {state}", folder.display()), SET_UP))
}

/// Runs it as a browser would, with no environment.
async fn check_launcher(home: &Home) -> Result<String, Error> {
    let path = launcher::path(home);
    let mut command = tokio::process::Command::new(&path);
    if !cfg!(windows) {
        command.env_clear();
    }
    let output = command.arg("--build").kill_on_drop(true).output().await;
    let output = output.map_err(|error| problem(format!("{}: {error}", path.display()), SET_UP))?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        BUILD => Ok(path.display().to_string()),
        "" => Err(problem(
            format!("it fails: {}", String::from_utf8_lossy(&output.stderr).trim()),
            SET_UP,
        )),
        other => Err(problem(format!("it starts Tabreel {other}, and this is {BUILD}"), SET_UP)),
    }
}

fn check_registrations(home: &Home) -> Vec<Check> {
    let record = Record::load(home);
    let recorded = &record.browsers;
    let others: Vec<_> =
        places::found(home).into_iter().filter(|found| !recorded.contains(found)).collect();
    let check = |browser: &places::Registration| {
        let found = match browser.has(&record.manifest(home, browser)) {
            true => Ok(format!("{} knows the host", browser.name)),
            false => Err(problem(format!("{} does not know the host", browser.name), SET_UP)),
        };
        Check::of("registration", found)
    };
    // With one browser set up, another that is not may simply be unused.
    let others = others
        .iter()
        .map(check)
        .map(|check| if recorded.is_empty() { check } else { check.optional() });
    recorded.iter().map(check).chain(others).collect()
}

async fn check_link(browser: &LinkedBrowser) -> Vec<Check> {
    if !browser.is_same_build() {
        return vec![Check::of(
            "link",
            Err::<&str, _>(hosts::mismatch(&browser.hello.extension, &browser.hello.host)),
        )];
    }
    let listed = within(async {
        let tabs = browser.tabs().await?.len();
        let ending = if tabs == 1 { "" } else { "s" };
        Ok(format!("{} answers, with {tabs} tab{ending}", browser.name()))
    });
    let mut checks = vec![Check::of("link", listed.await)];
    match within(async { Ok(browser.check::<Vec<Check>>().await?) }).await {
        Ok(own) => checks.extend(
            own.into_iter().map(|check| Check { name: format!("host's {}", check.name), ..check }),
        ),
        Err(error) => checks.push(Check::of("host", Err::<&str, _>(error))),
    }
    checks
}

impl Check {
    fn of(name: &str, found: Result<impl Display, Error>) -> Self {
        let (status, detail, fix) = match found {
            Ok(detail) => (Health::Ok, detail.to_string(), None),
            Err(error) => (Health::Failed, error.message, Some(error.hint)),
        };
        Self { name: name.to_owned(), status, detail, fix }
    }

    fn optional(self) -> Self {
        Self {
            status: if self.status == Health::Failed { Health::Warning } else { self.status },
            ..self
        }
    }
}

async fn within<T>(check: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let late = |_| {
        problem(
            format!("no answer came in {} s", CHECK_TIMEOUT.as_secs()),
            "Restart it, and check again.",
        )
    };
    timeout(CHECK_TIMEOUT, check).await.map_err(late)?
}

fn problem(detail: impl Display, fix: impl Display) -> Error {
    Error::new(ErrorKind::Setup, detail, fix)
}
