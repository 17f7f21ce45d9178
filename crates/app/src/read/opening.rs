//! Choosing the browser in which an address is opened.

use std::sync::Arc;

use tabreel_browser::{Browser, Guard, Hop, Tab};
use url::Url;

use super::Via;
use crate::browsers::{not_connected, origins_of};
use crate::policy::{Policy, how_to_allow};
use crate::scripts::Files;
use crate::{Context, Error, Progress, Warning};

pub struct Opened<T> {
    pub result: T,
    pub via: Via,
    pub warnings: Vec<Warning>,
}

/// How long a tab is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stay {
    /// For one look.
    Brief,
    /// To act in. Such tabs of our own browser share their cookies, as a person's do.
    Lasting,
}

/// Hands `visit` a blank tab: in the user's browser if `url` may have their cookies, else in our own.
pub async fn open<T, F: Future<Output = Result<T, tabreel_browser::Error>>>(
    context: &Context,
    url: &Url,
    via: Option<Via>,
    stay: Stay,
    visit: impl Fn(Box<dyn Tab>) -> F,
) -> Result<Opened<T>, Error> {
    let home = &context.app.home;
    let anonymous = Arc::new(Policy::anonymous(home, context.caller));
    context.report(Progress::Connecting);
    anonymous.may_open(Hop { url, from: None, top: true, asked: true }).await?;

    let mut warnings = Vec::new();
    let found =
        if via == Some(Via::Own) { Ok(Vec::new()) } else { context.app.user_browsers().await };
    let browsers = match found {
        Err(error) if via.is_none() && error.kind == "version_mismatch" => {
            let message = format!(
                "This was opened without the user's cookies, since {error}. {}",
                error.hint
            );
            warnings.push(Warning::note(error.kind, message));
            Vec::new()
        }
        found => found?,
    };
    if let Some((browser, origins)) = choose(browsers, Some(url)).await? {
        let policy = Arc::new(Policy::logged_in(home, context.caller).confined_to(origins));
        let mut hint = how_to_allow(url);
        if policy.lends_cookies_to(url) {
            match visit(browser.open(policy.clone()).await?).await {
                Err(tabreel_browser::Error::Refused(refusal)) if policy.has_strayed() => {
                    hint = refusal.hint
                }
                visited => return Ok(Opened { result: visited?, via: Via::User, warnings }),
            }
        }
        let message = format!(
            "This was opened without the user's cookies, since the site is not open in a tab. {hint}"
        );
        warnings.push(Warning::note("no_cookies", message));
    } else if via == Some(Via::User) {
        return Err(not_connected());
    }
    context.report(Progress::Connecting);
    let browser = context.app.own_browser().await?;
    let tab = if stay == Stay::Lasting {
        browser.open_with(anonymous, false, Some(&Files::new(context, None).downloads())).await?
    } else {
        let is_open = origins_of(&context.app.own_tabs().await?).contains(&url.origin());
        browser.open_with(anonymous, !is_open, None).await?
    };
    Ok(Opened { result: visit(tab).await?, via: Via::Own, warnings })
}

pub async fn user_browser_for(
    context: &Context,
    url: Option<&Url>,
) -> Result<Arc<dyn Browser>, Error> {
    let chosen = choose(context.app.user_browsers().await?, url).await?;
    chosen.map(|(browser, _)| browser).ok_or_else(not_connected)
}

/// The browser that has the site open, else the one that last had the focus, with its tabs' origins.
async fn choose(
    browsers: Vec<Arc<dyn Browser>>,
    url: Option<&Url>,
) -> Result<Option<(Arc<dyn Browser>, Vec<url::Origin>)>, Error> {
    let mut first = None;
    for browser in browsers {
        let origins = origins_of(&browser.tabs().await?);
        if url.is_some_and(|url| origins.contains(&url.origin())) {
            return Ok(Some((browser, origins)));
        }
        first.get_or_insert((browser, origins));
    }
    Ok(first)
}
