//! Taking out of a log what its reader may not see.

use std::collections::HashMap;

use url::Url;

use super::{ConsoleMessage, LONGEST_ENTRY, Log, LoggedRequest, credentials};
use crate::{REDACTED, Tab};

/// An entry was cut before its secrets were known, so its end may be the start of one.
const UNSAFE_END: usize = 24;

/// Without blocked sites, the tab's secrets, the values of `cookies`, and whatever looks like a credential.
pub fn screened(mut log: Log, tab: &dyn Tab, cookies: &[String]) -> Log {
    let (redactor, mut verdicts) = (tab.redactor(), HashMap::new());
    let mut may_show = |address: &str| {
        let address = address.trim_start_matches("blob:");
        let address = address.strip_prefix("ws").map_or(address.into(), |it| format!("http{it}"));
        Url::parse(&address).ok().filter(Url::has_host).is_none_or(|url| {
            let origin = url[..url::Position::BeforePath].to_owned();
            *verdicts.entry(origin).or_insert_with(|| tab.guard().may_read(&url).is_ok())
        })
    };
    log.requests.retain(|it| may_show(&it.url) && it.page.as_deref().is_none_or(&mut may_show));
    log.console.retain(|ConsoleMessage { text, url, page, .. }| {
        let own = url.as_deref().into_iter().chain(page.as_deref());
        own.chain(credentials::addresses_in(text)).all(&mut may_show)
    });
    // A short value, such as a language's, is an ordinary word elsewhere.
    let is_telling = |value: &&String| {
        value.len() >= 12 || value.len() >= 6 && value.contains(|it: char| it.is_ascii_digit())
    };
    let cookies: Vec<_> = cookies.iter().filter(is_telling).collect();
    let finished = |mut text: String, was_cut: bool| {
        for value in &cookies {
            text = text.replace(*value, REDACTED);
        }
        let kept = text.chars().count().saturating_sub(UNSAFE_END);
        if was_cut { text.chars().take(kept).chain(['…']).collect() } else { text }
    };
    let was_cut = |text: &str| text.chars().count() >= LONGEST_ENTRY;
    let address =
        |url: &str| finished(credentials::out_of_address(&redactor.address(url)), was_cut(url));
    for ConsoleMessage { text, url, .. } in &mut log.console {
        *text = finished(credentials::out_of_text(&redactor.text(text)), was_cut(text));
        *url = url.as_deref().map(address);
    }
    for LoggedRequest { url, .. } in &mut log.requests {
        *url = address(url);
    }
    log
}
