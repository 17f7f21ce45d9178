//! Named profiles: browsers of our own that stay logged in.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tabreel_browser::{CdpBrowser, Launch};
use tabreel_home::Home;

use crate::{App, Error, ErrorKind};

const JAR: &str = "cookies.json";

/// A browser forgets session cookies when it ends, and most logins are one, so we keep the jar ourselves.
pub struct Profile {
    pub browser: Arc<CdpBrowser>,
    jar: PathBuf,
    _sole_use: File,
}

impl Profile {
    /// It has a blank tab throughout, since a browser also forgets session cookies when its last window closes.
    pub async fn open(app: &App, name: &str, headed: bool) -> Result<Self, Error> {
        let profile = Self::open_empty(app, name, headed).await?;
        profile.browser.hold_open().await.map(|()| profile).map_err(Error::from)
    }

    /// For a person, who ends it by closing its window.
    pub async fn open_empty(app: &App, name: &str, headed: bool) -> Result<Self, Error> {
        let folder = folder_of(&app.home, name)?;
        let (sole_use, jar) = (Home::open(&folder.join("in-use"))?, folder.join(JAR));
        if sole_use.try_lock().is_err() {
            return Err(Error::new(
                ErrorKind::ProfileInUse,
                format!("the profile {name} is in use"),
                "Wait for its run to end, or close its window.",
            ));
        }
        let browser = CdpBrowser::launch(&Launch {
            headed,
            profile: Some(folder.join("browser")),
            ..app.launch_options()?
        })
        .await?;
        if let Ok(cookies) = serde_json::from_str::<Vec<Value>>(&Home::read(&jar)?) {
            browser.set_cookies(&cookies).await?;
        }
        Ok(Self { browser: Arc::new(browser), jar, _sole_use: sole_use })
    }

    pub fn must_exist(home: &Home, name: &str) -> Result<(), Error> {
        let hint = format!("Log it in with `tabreel login {name}`.");
        let absent =
            || Error::new(ErrorKind::NotFound, format!("there is no profile {name}"), hint);
        folder_of(home, name)?.is_dir().then_some(()).ok_or_else(absent)
    }

    pub async fn keep_cookies(&self) -> Result<(), Error> {
        let jar = Value::from(self.browser.cookies().await?).to_string();
        let has_window = self.browser.targets().await?.iter().any(|target| target.r#type == "page");
        if !has_window || Home::read(&self.jar)? == jar {
            Ok(())
        } else {
            Home::write(&self.jar, jar.as_bytes())
        }
    }
}

pub fn cookies_of(home: &Home, name: &str) -> Result<Vec<Value>, Error> {
    Ok(serde_json::from_str(&Home::read(&folder_of(home, name)?.join(JAR))?).unwrap_or_default())
}

/// Makes these the login of a profile, which need not exist yet.
pub fn keep_cookies_as(home: &Home, name: &str, cookies: Vec<Value>) -> Result<(), Error> {
    Home::write(&folder_of(home, name)?.join(JAR), Value::from(cookies).to_string().as_bytes())
}

/// The names of those that have been logged in.
pub fn profile_names(home: &Home) -> Vec<String> {
    let folders = std::fs::read_dir(home.data.join("profiles")).into_iter().flatten().flatten();
    let used = folders.filter(|folder| folder.path().join(JAR).exists());
    let mut names: Vec<_> =
        used.filter_map(|folder| folder.file_name().into_string().ok()).collect();
    names.sort();
    names
}

fn folder_of(home: &Home, name: &str) -> Result<PathBuf, Error> {
    if !name.starts_with(char::is_alphanumeric)
        || !name
            .chars()
            .all(|letter| tabreel_script::is_word_letter(letter) || "_- .".contains(letter))
    {
        return Err(Error::usage(
            format!("{name:?} cannot name a profile"),
            "Use letters, digits, _ and -.",
        ));
    }
    Ok(home.data.join("profiles").join(name))
}
