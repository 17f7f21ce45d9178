//! Whether a condition holds in the tab's own document.

use std::time::Duration;

use tabreel_browser::act::{Controller, Query, look};
use tabreel_browser::wait::Poll;
use tabreel_browser::{REDACTED, Redactor, Tab};
use tabreel_error::ErrorKind;
use tabreel_locate::{Kind, Locator, excerpt};
use tabreel_script::Condition;

use crate::Error;
use crate::finder::locator_as_seen;
use crate::indexed::{IndexedFrame, query_of};

struct Facts<'a> {
    indexed: IndexedFrame<'a>,
    queries: &'a [Query],
    /// The JavaScript that gave a true value.
    truths: Vec<&'a str>,
}

pub async fn holds(tab: &dyn Tab, condition: &Condition) -> Result<bool, Error> {
    judge(tab, condition).await.map(|(held, _)| held)
}

/// Lets time pass, but hears of it if the user presses Stop.
pub async fn idle(tab: &dyn Tab, time: Duration) -> Result<(), Error> {
    let mut poll = Poll::within(time);
    while poll.again().await {
        tab.opened().await?;
    }
    Ok(())
}

pub async fn until(tab: &dyn Tab, condition: &Condition, patience: Duration) -> Result<(), Error> {
    let mut poll = Poll::within(patience);
    loop {
        let is_last = poll.waited() >= patience;
        match judge(tab, condition).await {
            Ok((true, _)) => return Ok(()),
            Ok((false, facts)) if is_last => {
                let message = format!(
                    "the condition did not hold within {} ms: {facts}",
                    patience.as_millis()
                );
                return Err(Error::new(
                    ErrorKind::ConditionFailed,
                    message,
                    "Check the steps before it, or give it a longer `timeout`.",
                ));
            }
            // A script may throw until what it asks about is there.
            Err(error)
                if is_last
                    || !matches!(error.kind(), ErrorKind::Browser | ErrorKind::Navigated) =>
            {
                return Err(error);
            }
            _ => drop(poll.again().await),
        }
    }
}

/// Also says how things stand.
async fn judge(tab: &dyn Tab, condition: &Condition) -> Result<(bool, String), Error> {
    let condition = &as_seen(condition, &tab.redactor());
    let (leaves, mut queries, mut truths) = (condition.leaves(), Vec::new(), Vec::new());
    for leaf in &leaves {
        match leaf {
            Condition::Visible(locator)
            | Condition::Exists(locator)
            | Condition::TextContains { within: Some(locator), .. } => {
                queries.extend(query_of(locator))
            }
            Condition::JavaScript(code) if Controller::new(tab).await?.holds(code).await? => {
                truths.push(code.as_str())
            }
            _ => {}
        }
    }
    let top = look(tab, &queries, false).await?.pop().ok_or(tabreel_browser::Error::Navigated)?;
    let facts = Facts { indexed: IndexedFrame::new(0, &top), queries: &queries, truths };
    if facts.hold(condition)? {
        return Ok((true, String::new()));
    }
    let standing = leaves.iter().map(|leaf| facts.standing(leaf)).collect::<Result<Vec<_>, _>>()?;
    Ok((false, standing.join("; ")))
}

/// The page comes without its secrets, so what is looked for has to be without them too.
fn as_seen(condition: &Condition, redactor: &Redactor) -> Condition {
    let locator = |locator| locator_as_seen(locator, redactor);
    let each = |parts: &[Condition]| parts.iter().map(|part| as_seen(part, redactor)).collect();
    match condition {
        Condition::Visible(what) => Condition::Visible(locator(what)),
        Condition::Exists(what) => Condition::Exists(locator(what)),
        Condition::UrlContains(part) => Condition::UrlContains(redactor.address(part)),
        Condition::UrlMatches(pattern) => Condition::UrlMatches(
            redactor.text(pattern).replace(REDACTED, &regex::escape(REDACTED)),
        ),
        Condition::TextContains { within, text } => Condition::TextContains {
            within: within.as_ref().map(locator),
            text: redactor.text(text),
        },
        Condition::JavaScript(_) => condition.clone(),
        Condition::Any(parts) => Condition::Any(each(parts)),
        Condition::All(parts) => Condition::All(each(parts)),
        Condition::Not(inner) => Condition::Not(Box::new(as_seen(inner, redactor))),
    }
}

impl Facts<'_> {
    fn hold(&self, condition: &Condition) -> Result<bool, Error> {
        let IndexedFrame { dom, snapshot, .. } = &self.indexed;
        let each = |parts: &[Condition]| {
            parts.iter().map(|part| self.hold(part)).collect::<Result<Vec<_>, _>>()
        };
        Ok(match condition {
            Condition::Visible(Locator { kind: Kind::Text, value, .. }) => {
                !dom.showing(value).is_empty()
            }
            Condition::Visible(locator) => self
                .indexed
                .matches(locator, self.queries)?
                .into_iter()
                .any(|node| dom.is_visible(node)),
            Condition::Exists(locator) => match query_of(locator)
                .and_then(|query| self.queries.iter().position(|asked| *asked == query))
            {
                // The head is in no snapshot, but the browser has matched in it.
                Some(at)
                    if snapshot
                        .matches
                        .get(at)
                        .and_then(Option::as_ref)
                        .is_some_and(|all| !all.is_empty()) =>
                {
                    true
                }
                _ => !self.indexed.matches(locator, self.queries)?.is_empty(),
            },
            Condition::UrlContains(part) => snapshot.url.contains(part),
            Condition::UrlMatches(pattern) => regex::Regex::new(pattern)
                .map_err(|error| Error::invalid(error, "Correct the pattern."))?
                .is_match(&snapshot.url),
            Condition::TextContains { within, text } => {
                let even = |text: &str| {
                    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
                    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
                };
                self.texts(within.as_ref())?.iter().any(|shown| even(shown).contains(&even(text)))
            }
            Condition::JavaScript(code) => self.truths.contains(&code.as_str()),
            Condition::Any(parts) => each(parts)?.contains(&true),
            Condition::All(parts) => !each(parts)?.contains(&false),
            Condition::Not(inner) => !self.hold(inner)?,
        })
    }

    fn texts(&self, within: Option<&Locator>) -> Result<Vec<String>, Error> {
        let dom = &self.indexed.dom;
        let nodes = within.map_or(Ok(vec![dom.page.body()]), |locator| {
            self.indexed.matches(locator, self.queries)
        })?;
        Ok(nodes
            .into_iter()
            .filter(|node| dom.is_shown(*node))
            .map(|node| dom.content(node))
            .collect())
    }

    fn standing(&self, leaf: &Condition) -> Result<String, Error> {
        let not = if self.hold(leaf)? { "" } else { "not " };
        Ok(match leaf {
            Condition::Visible(locator) => format!("{locator} is {not}visible"),
            Condition::Exists(locator) => format!("{locator} is {not}in the page"),
            Condition::TextContains { within: Some(locator), text } => {
                format!(
                    "{text:?} is {not}in {locator}, which says {:?}",
                    excerpt(&self.texts(Some(locator))?.join(" ").replace('\n', " "), 200)
                )
            }
            Condition::TextContains { text, .. } => format!("{text:?} is {not}on the page"),
            Condition::JavaScript(_) => format!("the JavaScript is {not}true"),
            _ => format!("the address is {}", self.indexed.snapshot.url),
        })
    }
}
