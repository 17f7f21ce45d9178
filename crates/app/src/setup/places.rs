//! Where each browser looks for a native host's manifest.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabreel_home::Home;

use super::{absent_is_fine, launcher, registry};
use crate::{Error, ErrorKind};

const HOST_NAME: &str = "dev.tabreel.host";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    pub name: String,
    pub manifest: PathBuf,
    /// On Windows, the key under `HKCU` that names the manifest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub registry_key: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_firefox: bool,
}

struct Kind {
    name: &'static str,
    command: &'static str,
    linux: &'static str,
    macos: &'static str,
    /// Under both `%LOCALAPPDATA%` and `HKCU\Software`.
    windows: &'static str,
}

#[rustfmt::skip]
const KINDS: [Kind; 6] = [
    Kind { name: "Google Chrome", command: "google-chrome", linux: "google-chrome", macos: "Google/Chrome", windows: r"Google\Chrome" },
    Kind { name: "Google Chrome Beta", command: "google-chrome-beta", linux: "google-chrome-beta", macos: "Google/Chrome Beta", windows: r"Google\Chrome Beta" },
    Kind { name: "Google Chrome Dev", command: "google-chrome-unstable", linux: "google-chrome-unstable", macos: "Google/Chrome Dev", windows: r"Google\Chrome Dev" },
    Kind { name: "Chromium", command: "chromium", linux: "chromium", macos: "Chromium", windows: "Chromium" },
    Kind { name: "Microsoft Edge", command: "microsoft-edge", linux: "microsoft-edge", macos: "Microsoft Edge", windows: r"Microsoft\Edge" },
    Kind { name: "Brave Browser", command: "brave-browser", linux: "BraveSoftware/Brave-Browser", macos: "BraveSoftware/Brave-Browser", windows: r"BraveSoftware\Brave-Browser" },
];

/// Each browser that is installed, or that has left a profile.
pub fn found(home: &Home) -> Vec<Registration> {
    let user = env::home_dir().unwrap_or_default();
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let registrations = KINDS.iter().filter_map(|kind| {
        if cfg!(windows) {
            // Chrome's other channels and Brave read Chrome's own key.
            let key = if matches!(kind.name, "Chromium" | "Microsoft Edge") {
                kind.windows
            } else {
                r"Google\Chrome"
            };
            variable("LOCALAPPDATA")?
                .join(kind.windows)
                .is_dir()
                .then(|| in_registry(home, kind.name, key))
        } else if cfg!(target_os = "macos") {
            let support = user.join("Library/Application Support");
            let is_there = support.join(kind.macos).is_dir()
                || Path::new(&format!("/Applications/{}.app", kind.name)).is_dir();
            // Brave reads Chrome's folder.
            let folder = if kind.name == "Brave Browser" { "Google/Chrome" } else { kind.macos };
            is_there.then(|| in_folder(kind.name, &support.join(folder)))
        } else {
            let folder = variable("XDG_CONFIG_HOME")
                .unwrap_or_else(|| user.join(".config"))
                .join(kind.linux);
            let is_installed =
                which::which(kind.command).is_ok_and(|program| !program.starts_with("/snap"));
            (folder.is_dir() || is_installed).then(|| in_folder(kind.name, &folder))
        }
    });
    registrations.chain(firefox(home, &user)).collect()
}

/// As a Snap or a Flatpak it has a service outside its sandbox read the same folder.
fn firefox(home: &Home, user: &Path) -> Option<Registration> {
    const NAME: &str = "Firefox";
    let (profiles, found) = if cfg!(windows) {
        let manifest = launcher::folder(home).join(format!("{HOST_NAME}.firefox.json"));
        let roaming = PathBuf::from(env::var_os("APPDATA")?);
        (
            vec![roaming.join(r"Mozilla\Firefox")],
            Registration { manifest, ..in_registry(home, NAME, "Mozilla") },
        )
    } else if cfg!(target_os = "macos") {
        let support = user.join("Library/Application Support");
        (vec![support.join("Firefox")], in_folder(NAME, &support.join("Mozilla")))
    } else {
        let manifest = user.join(format!(".mozilla/native-messaging-hosts/{HOST_NAME}.json"));
        let profiles = [
            ".mozilla/firefox",
            ".config/mozilla/firefox",
            "snap/firefox",
            ".var/app/org.mozilla.firefox",
        ]
        .map(|it| user.join(it));
        (profiles.into(), Registration { manifest, ..in_folder(NAME, user) })
    };
    profiles
        .iter()
        .any(|folder| folder.is_dir())
        .then_some(Registration { is_firefox: true, ..found })
}

pub fn custom(home: &Home, user_data_dir: &Path) -> Result<Registration, Error> {
    let folder =
        std::path::absolute(user_data_dir).map_err(|error| Error::file(user_data_dir, &error))?;
    let name = format!("The browser in {}", folder.display());
    // On Windows every browser falls back on Chrome's key, whatever its folder.
    Ok(if cfg!(windows) {
        in_registry(home, &name, r"Google\Chrome")
    } else {
        in_folder(&name, &folder)
    })
}

/// Snap and Flatpak browsers, whose sandbox keeps them from starting a host.
pub fn confined() -> Vec<&'static str> {
    const SIGNS: [(&str, &str); 7] = [
        ("snap/chromium", "Chromium (Snap)"),
        ("snap/brave", "Brave (Snap)"),
        (".var/app/com.google.Chrome", "Chrome (Flatpak)"),
        (".var/app/org.chromium.Chromium", "Chromium (Flatpak)"),
        (".var/app/com.microsoft.Edge", "Edge (Flatpak)"),
        (".var/app/com.brave.Browser", "Brave (Flatpak)"),
        (".var/app/org.mozilla.firefox", "Firefox (Flatpak)"),
    ];
    let user = env::home_dir().unwrap_or_default();
    SIGNS.iter().filter(|(folder, _)| user.join(folder).is_dir()).map(|(_, name)| *name).collect()
}

impl Registration {
    pub(super) fn register(&self, manifest: &Value) -> Result<(), Error> {
        Home::write(&self.manifest, format!("{manifest:#}\n").as_bytes())?;
        let Some(key) = &self.registry_key else { return Ok(()) };
        registry::set(key, &self.manifest.to_string_lossy()).map_err(|error| {
            let message = format!("{} could not be told of the host: {error}", self.name);
            Error::new(ErrorKind::Io, message, format!(r"Check that you may change HKCU\{key}."))
        })
    }

    /// A manifest or a key that another home has since taken over is left alone.
    pub(super) fn unregister(&self, launcher: &Path) -> Result<(), Error> {
        if self.stored().is_some() && !self.starts(launcher) {
            return Ok(());
        }
        if let Some(key) = self.registry_key.as_ref().filter(|_| self.is_named()) {
            registry::remove(key).map_err(|error| Error::file(Path::new(key), &error))?;
        }
        absent_is_fine(&self.manifest, fs::remove_file(&self.manifest))
    }

    pub(super) fn starts(&self, launcher: &Path) -> bool {
        self.is_named()
            && self.stored().is_some_and(|stored| stored["path"] == *launcher.to_string_lossy())
    }

    pub(super) fn has(&self, manifest: &Value) -> bool {
        self.is_named() && self.stored().as_ref() == Some(manifest)
    }

    /// On Windows, one manifest serves several browsers.
    pub(super) fn is_same_browser(&self, other: &Self) -> bool {
        match self.registry_key {
            Some(_) => self.name == other.name,
            None => self.manifest == other.manifest,
        }
    }

    /// Whether its key, if it has one, leads to this manifest.
    fn is_named(&self) -> bool {
        let leads_here = |key: &String| registry::get(key).is_some_and(|it| self.manifest == *it);
        self.registry_key.as_ref().is_none_or(leads_here)
    }

    fn stored(&self) -> Option<Value> {
        serde_json::from_slice(&fs::read(&self.manifest).ok()?).ok()
    }
}

pub fn manifest<'a>(
    browser: &Registration,
    launcher: &Path,
    extension_ids: impl Iterator<Item = &'a str>,
) -> Value {
    let mut manifest = json!({ "name": HOST_NAME, "description": "Tabreel", "path": launcher.to_string_lossy(), "type": "stdio" });
    match browser.is_firefox {
        true => manifest["allowed_extensions"] = json!([tabreel_web::FIREFOX_ID]),
        false => {
            manifest["allowed_origins"] =
                extension_ids.map(|id| format!("chrome-extension://{id}/")).collect()
        }
    }
    manifest
}

fn in_folder(name: &str, user_data_dir: &Path) -> Registration {
    let manifest = user_data_dir.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"));
    Registration { name: name.to_owned(), manifest, registry_key: None, is_firefox: false }
}

fn in_registry(home: &Home, name: &str, key: &str) -> Registration {
    Registration {
        name: name.to_owned(),
        manifest: launcher::folder(home).join(format!("{HOST_NAME}.json")),
        registry_key: Some(format!(r"Software\{key}\NativeMessagingHosts\{HOST_NAME}")),
        is_firefox: false,
    }
}
