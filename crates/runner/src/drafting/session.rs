//! Whether a draft's steps rest on a login that they do not make.

use tabreel_browser::Tab;
use tabreel_browser::wait::PROMPTLY;
use tabreel_locate::Dom;
use tabreel_script::Draft;
use tokio::time::timeout;

const LOGGING_OUT: [&str; 7] =
    ["logout", "signout", "logoff", "abmelden", "déconnexion", "déconnecter", "cerrarsesión"];
/// Cookies that visitors get too.
const ANONYMOUS: [&str; 12] = [
    "_ga", "_gid", "_gcl", "_fb", "_pk_", "__cf", "csrf", "xsrf", "consent", "lang", "locale",
    "theme",
];
const TOKENS: [&str; 6] = ["token", "auth", "session", "jwt", "login", "user"];

/// What a tab shows of being logged in.
#[derive(Clone, Copy)]
pub struct Session {
    /// Its site keeps something in the browser that could be a login. None if that cannot be asked.
    is_kept: Option<bool>,
    /// A secret has been typed at its origin.
    has_secrets: bool,
}

impl Session {
    pub async fn of(tab: &dyn Tab) -> Self {
        let asking = async { tab.driver().await?.stored_names().await };
        let stored = timeout(PROMPTLY, asking).await.ok().and_then(Result::ok);
        let has =
            |name: &String, words: &[&str]| words.iter().any(|it| name.to_lowercase().contains(it));
        let is_kept = stored.map(|stored| {
            stored.cookies.iter().any(|name| !has(name, &ANONYMOUS))
                || stored.keys.iter().any(|name| has(name, &TOKENS))
        });
        Self { is_kept, has_secrets: !tab.guard().secrets(&tab.id()).is_empty() }
    }

    /// In our own browser, a cookie is only a login if somebody has logged in.
    pub fn is_needed_by(self, draft: &Draft, is_user_s_browser: bool) -> bool {
        let may_be_login = is_user_s_browser || self.has_secrets;
        draft.was_logged_in && self.is_kept != Some(false)
            || !draft.logs_in() && self.is_kept == Some(true) && may_be_login
    }
}

/// The control is often in a closed menu.
pub(super) fn offers_to_log_out(dom: &Dom) -> bool {
    let page = dom.page;
    let is_way_out =
        |node| matches!(page.tag(node), "a" | "button" | "form") || dom.role(node) == "menuitem";
    dom.elements().filter(|node| is_way_out(*node)).any(|node| {
        let words = (page.tag(node) != "form").then(|| page.text(node)).filter(|it| it.len() < 200);
        let target = page.attr(node, "href").or(page.attr(node, "action")).unwrap_or_default();
        let said = format!("{} {target}", words.unwrap_or_default())
            .to_lowercase()
            .replace([' ', '-', '_'], "");
        LOGGING_OUT.iter().any(|word| said.contains(word))
    })
}
