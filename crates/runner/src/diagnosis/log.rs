//! What a tab's console and requests add to a diagnosis.

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::inspect::{Level, log_of};
use tabreel_error::ErrorKind;
use tabreel_locate::excerpt;

const MOST_OF_EACH: usize = 3;
const LONGEST: Duration = Duration::from_secs(5);

/// The latest failed requests and errors, as sentences.
pub async fn troubles(tab: &dyn Tab, kind: ErrorKind) -> Vec<String> {
    use ErrorKind::{Disconnected, MissingVariable, NotAllowed, Stopped, TooManyJumps};
    if matches!(kind, NotAllowed | Stopped | Disconnected | MissingVariable | TooManyJumps) {
        return Vec::new();
    }
    let Ok(Ok(log)) = tokio::time::timeout(LONGEST, log_of(tab)).await else { return Vec::new() };
    // A picture or a font that is missing stops no step.
    let failed = log.requests.iter().filter(|request| {
        request.has_failed() && !matches!(&*request.r#type, "image" | "font" | "media" | "ping")
    });
    let errors = log.console.iter().filter(|message| {
        message.level == Level::Error && !message.text.starts_with("Failed to load resource")
    });
    let errors = errors.map(|message| {
        let first_line = message.text.lines().next().unwrap_or_default();
        format!("The page's console has the error {:?}.", excerpt(first_line, 300))
    });
    [latest(failed.map(|request| format!("The request {}.", request.account()))), latest(errors)]
        .concat()
}

fn latest(lines: impl DoubleEndedIterator<Item = String>) -> Vec<String> {
    let mut latest = Vec::new();
    for line in lines.rev() {
        if latest.len() < MOST_OF_EACH && !latest.contains(&line) {
            latest.insert(0, line);
        }
    }
    latest
}
