//! Logging in to a named profile.

use std::time::Duration;

use tabreel_browser::Browser;
use url::Url;

use crate::browsers::{ChosenTab, Purpose, Wanted};
use crate::{Context, Error, ErrorKind};

/// Shows the profile in a window, until the person closes it or `stop` comes.
pub async fn login(
    context: &Context,
    name: &str,
    url: Option<Url>,
    on_open: impl FnOnce(),
    stop: impl Future<Output = ()>,
) -> Result<(), Error> {
    let ChosenTab { tab, profile, .. } =
        context.choose_tab(Wanted::default(), Purpose::Login(name)).await?;
    let profile = profile.ok_or_else(|| Error::internal("a login was given no profile"))?;
    if let Some(url) = url {
        tabreel_runner::agent::open(tab.as_ref(), &url).await?;
        tab.driver().await?.focus().await?;
    }
    tab.keep().await?;
    drop(tab);
    on_open();
    let watching = async {
        let mut poll = tabreel_browser::wait::Poll::within(Duration::MAX);
        while profile.browser.tabs().await.is_ok_and(|tabs| !tabs.is_empty()) {
            // The browser may end with its last window, when it is too late to ask.
            let _ = profile.keep_cookies().await;
            poll.again().await;
        }
    };
    tokio::select! {
        () = watching => {}
        () = stop => {}
    }
    let kept = profile.keep_cookies().await;
    profile.browser.close().await;
    kept.or_else(|error| if error.kind == ErrorKind::Io { Err(error) } else { Ok(()) })
}
