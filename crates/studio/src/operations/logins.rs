//! Stored passwords, and profiles that stay logged in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::browsers::{keep_cookies_as, profile_names};
use tabreel_app::scripts::{ScriptFile, Totp, login};
use tabreel_app::{Error, Progress};
use tabreel_browser::TabId;
use tabreel_home::secrets::ListedSecret;
use tabreel_home::{Home, StoredSecrets, parse_address};
use tabreel_script::{InputKind, slug, unused};

use crate::editing::{InputChange, ScriptChange};
use crate::editor::Editor;
use crate::state::Shown;

#[derive(Deserialize, JsonSchema)]
pub struct ListLogins {}

#[derive(Serialize, JsonSchema)]
pub struct Logins {
    secrets: Vec<ListedSecret>,
    profiles: Vec<String>,
}

operation!("logins", ListLogins -> Logins, |self, context| {
    let home = &context.app.home;
    Ok(Logins { secrets: StoredSecrets::load(home)?.list(), profiles: profile_names(home) })
});

/// An empty value forgets it.
#[derive(Deserialize, JsonSchema)]
pub struct SetSecret {
    name: String,
    #[serde(default)]
    sites: Vec<String>,
    #[serde(default)]
    value: String,
    /// The value is the key from which an authenticator makes its codes.
    #[serde(default)]
    totp: bool,
}

operation!("set_secret", SetSecret -> (), |self, context| {
    if self.value.is_empty() {
        return StoredSecrets::delete(&context.app.home, &self.name).map(drop);
    }
    store(&context.app.home, self.name.trim(), &self.sites, self.value, self.totp)
});

/// For an input of the open script. If another site's or another script's password has that name, the input gets a new one, which is returned.
#[derive(Deserialize, JsonSchema)]
pub struct StorePassword {
    input: String,
    site: String,
    value: String,
}

operation!("store_password", StorePassword -> String, |self, context| {
    store_for(&context.workspace().await?.editor, self.input, &self.site, self.value).await
});

pub(super) async fn store_for(
    editor: &Editor,
    input: String,
    site: &str,
    value: String,
) -> Result<String, Error> {
    let (home, site) = (&editor.studio.app.home, parse_address(site)?);
    let stored = StoredSecrets::load(home)?.list();
    let named = |name: &str| stored.iter().find(|secret| secret.name.eq_ignore_ascii_case(name));
    let origin = site.origin().ascii_serialization();
    // Another script may log in to the same site as somebody else.
    let takes_it = |file: &ScriptFile| {
        let inputs = Shown::of(home, file).map(|it| it.inputs).unwrap_or_default();
        inputs.iter().any(|it| {
            it.input.kind == InputKind::Secret && it.input.name.eq_ignore_ascii_case(&input)
        })
    };
    let is_shared =
        || ScriptFile::all(home).iter().any(|file| file.path != editor.file.path && takes_it(file));
    let (name, origins) = match named(&input) {
        None => (input, vec![origin]),
        Some(own)
            if own.origins.contains(&origin) && !(differs(home, &input, &value) && is_shared()) =>
        {
            (own.name.clone(), own.origins.clone())
        }
        Some(_) => {
            let words =
                slug(&format!("{input} {}", site.host_str().unwrap_or_default()), "password");
            // The name is made a slug again, which keeps four words.
            let name = unused(words.split('_').take(3).collect::<Vec<_>>().join("_"), |name| {
                named(name).is_some()
            });
            let field =
                Shown::of(home, &editor.file)?.inputs.into_iter().find(|it| it.input.name == input);
            let description = field
                .map(|it| it.input.description)
                .filter(|it| !it.is_empty())
                .unwrap_or(input.clone());
            let (value, options, may_be_empty) = Default::default();
            let to = InputChange {
                name: name.clone(),
                kind: InputKind::Secret,
                description,
                value,
                options,
                may_be_empty,
            };
            ScriptChange::Input { name: input, to: Some(to) }
                .make(editor, &editor.version()?)
                .await?;
            (name, vec![origin])
        }
    };
    store(home, &name, &origins, value, false)?;
    editor.refresh();
    Ok(name)
}

/// Whether another value is stored under this name.
pub(super) fn differs(home: &Home, name: &str, value: &str) -> bool {
    StoredSecrets::get(home, name).is_ok_and(|(stored, _)| stored != value)
}

/// Keeps the live view's login, and has the open script begin with it. Returns the profile's name.
#[derive(Deserialize, JsonSchema)]
pub struct KeepLogin {}

operation!("keep_login", KeepLogin -> String, |self, context| {
    let (home, mut workspace) = (&context.app.home, context.workspace().await?);
    workspace.stop_job(&context.studio).await;
    let (editor, tab) = (&workspace.editor, TabId::parse(&context.studio.shown_tab()?));
    let cookies = context.app.own_browser().await?.cookies_in(&tab.ok_or(tabreel_browser::Error::Closed)?).await?;
    if cookies.is_empty() {
        return Err(Error::usage("this page has no login to keep", "Log in on it first."));
    }
    let (taken, own) = (profile_names(home), Shown::of(home, &editor.file)?.profile);
    let name = own.unwrap_or_else(|| unused(slug(&editor.file.name, "login"), |name| taken.iter().any(|it| it == name)));
    keep_cookies_as(home, &name, cookies)?;
    ScriptChange::Profile { name: Some(name.clone()) }.make(editor, &editor.version()?).await.map(|_| name)
});

/// Shows the profile in a window, and ends when that is closed.
#[derive(Deserialize, JsonSchema)]
pub struct LogIn {
    profile: String,
    url: String,
}

operation!("log_in", LogIn -> (), |self, context| {
    let url = Some(self.url.trim()).filter(|url| !url.is_empty()).map(parse_address).transpose()?;
    // The window's browser has to be closed in order, also when the person gives up here.
    let (_waiting, given_up) = tokio::sync::oneshot::channel::<()>();
    context.to_the_end(|context| async move {
        let on_open = || context.report(Progress::Note("Log in in the window that has opened, and then close it.".into()));
        login(&context, self.profile.trim(), url, on_open, async { given_up.await.unwrap_or_default() }).await
    }).await
});

fn store(
    home: &Home,
    name: &str,
    sites: &[String],
    value: String,
    totp: bool,
) -> Result<(), Error> {
    if sites.is_empty() || value.is_empty() {
        return Err(Error::usage("a password needs a value and a site", "Give both."));
    }
    let totp = totp || Totp::is_address(&value);
    let value = if totp { Totp::parse(&value)?.address() } else { value };
    StoredSecrets::set(home, name, sites, &value, totp).map(drop)
}
