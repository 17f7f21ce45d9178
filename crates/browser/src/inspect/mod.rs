//! Seeing why a page is broken: its console, its requests, and the value of an expression.

mod credentials;
mod screening;

use std::time::Duration;

use crate::inspector::Recollection;
pub use crate::inspector::{
    Body, ConsoleMessage, Evaluation, Inspector, LONGEST_ENTRY, LONGEST_VALUE, Level, Log,
    LoggedRequest, MOST_ENTRIES,
};
use crate::page_script::PageScript;
use crate::{Error, Refusal, Tab};
pub use credentials::out_of_address;
pub use screening::screened;

/// Oldest first, with no two times alike. No secret, credential or blocked site is in it.
pub async fn log_of(tab: &dyn Tab) -> Result<Log, Error> {
    let driver = tab.driver().await;
    let Recollection { origin, began, requests, cookies } = match &driver {
        Ok(driver) => driver.inspector().recall().await,
        Err(_) => Recollection::default(),
    };
    let heard = driver.map(|driver| driver.inspector().heard());
    let mut log = match tab.kept_log().await? {
        Some(kept) if heard.is_ok() || !kept.requests.is_empty() => kept,
        _ => heard?,
    };
    // A page that cannot be asked, being behind a dialog say, was heard from its start if its request was.
    let first = log.requests.iter().rfind(|request| request.r#type == "document");
    log.is_from_start = began.or(first.map(|it| it.time)).is_some_and(|began| log.since <= began);
    let is_news = |recalled: &LoggedRequest| {
        let is_it = |heard: &LoggedRequest| {
            heard.url == recalled.url && (heard.time - recalled.time).abs() < 1000.0
        };
        recalled.time < log.since && !log.requests.iter().any(is_it)
    };
    let news: Vec<_> = requests.into_iter().filter(is_news).take(MOST_ENTRIES).collect();
    log.requests.extend(news);
    in_order(&mut log.console, |message| &mut message.time);
    in_order(&mut log.requests, |request| &mut request.time);
    let mut log = screened(log, tab, &cookies);
    let pages = log.console.iter_mut().map(|message| &mut message.page);
    for page in pages.chain(log.requests.iter_mut().map(|request| &mut request.page)) {
        page.take_if(|page| *page == origin);
    }
    Ok(log)
}

/// Needs leave to act on the page. No secret of the tab is in the answer.
pub async fn evaluate(
    tab: &dyn Tab,
    expression: &str,
    limit: Duration,
) -> Result<Evaluation, Error> {
    let page = PageScript { tab, frame: tab.main_frame() }.load_state().await?;
    let owner = page.address.owner().ok_or_else(|| Refusal {
        message: "this page belongs to no site, so nothing can allow JavaScript in it".to_owned(),
        hint: "Open a web page first.".to_owned(),
    })?;
    tab.guard().may_act(&owner)?;
    let driver = tab.driver().await?;
    // The expression may send the tab anywhere, and the guard has to be asked about that.
    driver.take_control();
    driver.note_address(owner);
    driver.wake().await?;
    let redactor = tab.redactor();
    Ok(match driver.inspector().run_expression(expression, &page.address.origin, limit).await? {
        Evaluation::Value(value) => Evaluation::Value(redactor.json(value)),
        Evaluation::Thrown(text) => {
            Evaluation::Thrown(tabreel_page::excerpt(&redactor.text(&text), LONGEST_ENTRY))
        }
        other => other,
    })
}

/// The address that the tab asked for last, which the browser's own error page does not tell.
pub fn last_address(tab: &dyn Tab) -> Option<String> {
    let mut requests = tab.attached()?.inspector().requests_after(0);
    requests.retain(|request| request.r#type == "document");
    let last = Log { requests: requests.pop().into_iter().collect(), ..Log::default() };
    screened(last, tab, &[]).requests.pop().map(|request| request.url)
}

/// A cursor is a time, so each entry needs one of its own.
fn in_order<T>(entries: &mut Vec<T>, time: impl Fn(&mut T) -> &mut f64) {
    let timed = entries.drain(..).map(|mut entry| ((*time(&mut entry) * 1e3) as u64, entry));
    let (mut timed, mut last): (Vec<_>, _) = (timed.collect(), 0);
    timed.sort_by_key(|(microseconds, _)| *microseconds);
    for (microseconds, mut entry) in timed {
        last = microseconds.max(last + 1);
        *time(&mut entry) = last as f64 / 1e3;
        entries.push(entry);
    }
}
