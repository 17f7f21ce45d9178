//! A look at a tab, and the element that a request means in it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_browser::Tab;
use tabreel_browser::act::{FrameSnapshot, Query, look, prepare_listing};
use tabreel_browser::wait::Poll;
use tabreel_locate::analysis::Assessment;
use tabreel_locate::{Address, Dom, Kind, Purpose, Ranked, Stability, address_of};
use tabreel_runner::{Found, frame_name};

use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Error, ErrorKind, Progress, Warning, WarningKind};

/// A tab that is still loading by then is looked at as it is.
const LOAD_WITHIN: Duration = Duration::from_secs(5);
/// Beyond that wait, only a busy tab takes long.
const SNAPSHOT_SECONDS: f64 = 20.0;
/// More characters than a page shows while it waits for its content.
const LEAST_TEXT: usize = 40;

pub struct TabSnapshot {
    pub tab: Box<dyn Tab>,
    pub frames: Vec<FrameSnapshot>,
}

/// The ways in which a request can name an element, the surest first.
pub struct ElementQuery<'a> {
    pub r#ref: Option<&'a str>,
    pub selector: Option<&'a str>,
    pub description: Option<&'a str>,
}

/// How a step would name an element.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Located {
    /// Best first. Each matches this element alone.
    pub locators: Vec<RankedLocator>,
    /// What a step has to give as `within`, for that to be so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    pub stability_assessment: Assessment,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RankedLocator {
    pub r#type: Kind,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named: Option<String>,
    /// For a `test_id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    pub confidence: f64,
    pub stability: Stability,
    pub reasoning: &'static str,
}

impl TabSnapshot {
    pub async fn take(
        context: &Context,
        tab: Option<&str>,
        selector: Option<&str>,
    ) -> Result<Self, Error> {
        Self::look(context, tab, selector, false).await
    }

    /// It also knows which elements listen for the pointer.
    pub async fn with_listeners(context: &Context, tab: Option<&str>) -> Result<Self, Error> {
        Self::look(context, tab, None, true).await
    }

    async fn look(
        context: &Context,
        tab: Option<&str>,
        selector: Option<&str>,
        finds_listeners: bool,
    ) -> Result<Self, Error> {
        let query = |text: &str| {
            if text.starts_with(['/', '(']) {
                Query::Xpath(text.into())
            } else {
                Query::Css(text.into())
            }
        };
        let looking = async {
            let (tab, info, _) = context.take_tab(tab).await?;
            // The debugger shows a bar in the user's browser, so it is only attached where acting would attach it.
            let may_act =
                url::Url::parse(&info.url).is_ok_and(|url| tab.guard().may_act(&url).is_ok());
            context.report(Progress::Settling);
            let (query, mut poll) = (selector.map(query), Poll::within(LOAD_WITHIN));
            loop {
                if may_act && finds_listeners {
                    let _ = prepare_listing(tab.as_ref()).await;
                }
                let frames = look(tab.as_ref(), query.as_slice(), true).await?;
                if !seems_loading(&frames) || !poll.again().await {
                    return Ok(Self { tab, frames });
                }
            }
        };
        context.within(Deadline::after(Some(SNAPSHOT_SECONDS))?, looking).await
    }

    /// Why the tab may have elements that the snapshot lacks.
    pub fn warnings(&self) -> Vec<Warning> {
        let loading = seems_loading(&self.frames).then(|| {
            let message =
                "The tab is still loading, or is all but blank. Call again for what comes later.";
            Warning::note(WarningKind::NotSettled, message)
        });
        let offered: usize = self.frames.iter().map(|frame| frame.inner_frames).sum();
        let seen =
            self.frames.iter().skip(1).filter(|frame| !is_in_state(frame, ":loading")).count();
        let unread = (offered > seen).then(|| {
            let message = format!(
                "{} of {offered} frames are still loading or could not be looked into, so elements may be missing.",
                offered - seen
            );
            Warning::note(WarningKind::FrameUnread, message)
        });
        loading.into_iter().chain(unread).collect()
    }

    pub fn top(&self) -> Result<&FrameSnapshot, Error> {
        Ok(self.frames.first().ok_or(tabreel_browser::Error::Navigated)?)
    }

    /// With no naming at all, the element that has the focus.
    pub fn element(
        &self,
        context: &Context,
        naming: ElementQuery,
        purpose: Purpose,
    ) -> Result<Found, Error> {
        if let Some(name) = naming.r#ref {
            return Ok(TabNotes::load(&context.app.home, &self.tab.id())
                .memory
                .refs
                .find(name, &self.frames)?);
        }
        let mut found = Vec::new();
        for (at, snapshot) in self.frames.iter().enumerate() {
            let dom = Dom::new(&snapshot.page);
            let nodes = match (snapshot.matches.first(), naming.description) {
                (Some(None), _) => {
                    return Err(Error::usage(
                        "element_selector is not valid",
                        "Give CSS or an XPath.",
                    ));
                }
                (Some(Some(handles)), _) => dom.suited(
                    handles.iter().filter_map(|handle| dom.by_handle(*handle)).collect(),
                    Purpose::Read,
                ),
                (None, Some(description)) => dom.described(description, purpose),
                (None, None) => {
                    dom.controls().filter(|node| dom.states(*node).contains(&"focused")).collect()
                }
            };
            found.extend(nodes.into_iter().map(|node| Found::new(at, node)));
        }
        let hint =
            "Give a ref from find_elements, or an element_selector that matches one element.";
        match (found.as_slice(), naming.selector.or(naming.description)) {
            ([only], _) => Ok(*only),
            (_, None) => Err(Error::usage("no element was named", hint)),
            ([], Some(what)) => Err(Error::new(
                ErrorKind::ElementNotFound,
                format!("nothing on show matches {what:?}"),
                hint,
            )),
            (several, Some(what)) => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("{} elements match {what:?}", several.len()),
                hint,
            )),
        }
    }

    pub fn locate(&self, found: Found) -> Result<Located, Error> {
        let (dom, node) = (Dom::new(&found.snapshot_in(&self.frames)?.page), found.node);
        let is_meant_itself = dom.control_at(node) == node && dom.is_control(node);
        let address =
            address_of(&dom, node, if is_meant_itself { Purpose::Click } else { Purpose::Read });
        let stability_assessment = Assessment::of(&dom, node, &address);
        let Address { locators, within } = address;
        let ranked = |Ranked { locator, confidence, stability, reasoning }| {
            let mut attributes = dom
                .page
                .attrs(node)
                .filter(|(name, value)| name.starts_with("data-") && *value == locator.value);
            let attribute = attributes
                .next()
                .filter(|_| locator.kind == Kind::TestId)
                .map(|(name, _)| name.to_owned());
            RankedLocator {
                r#type: locator.kind,
                attribute,
                value: locator.value,
                named: locator.named,
                confidence,
                stability,
                reasoning,
            }
        };
        Ok(Located {
            locators: locators.into_iter().map(ranked).collect(),
            within,
            frame: frame_name(&self.frames, found.snapshot),
            stability_assessment,
        })
    }
}

/// The document has not all come, or it has nothing to use yet. A tab that has just opened is blank, and complete.
fn seems_loading(frames: &[FrameSnapshot]) -> bool {
    let is_bare = |frame: &FrameSnapshot| {
        let dom = Dom::new(&frame.page);
        let says_little = || dom.text(frame.page.body(), LEAST_TEXT).chars().count() < LEAST_TEXT;
        dom.usable().is_empty() && (is_in_state(frame, ":interactive") || says_little())
    };
    frames.first().is_some_and(|top| is_in_state(top, ":loading")) || frames.iter().all(is_bare)
}

fn is_in_state(FrameSnapshot { page, .. }: &FrameSnapshot, state: &str) -> bool {
    page.child_elements(page.root()).any(|root| page.attr(root, state).is_some())
}
