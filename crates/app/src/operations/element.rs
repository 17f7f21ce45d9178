//! A look at a tab, and the element that a request means in it.

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_browser::Tab;
use tabreel_browser::act::{FrameSnapshot, Query, look};
use tabreel_locate::analysis::Assessment;
use tabreel_locate::{Address, Dom, Kind, Purpose, Ranked, Stability, address_of};
use tabreel_runner::{Found, frame_name};

use crate::tab_notes::TabNotes;
use crate::{Context, Deadline, Error, ErrorKind, Progress};

/// The page is loaded already, so only a busy tab takes long.
const SNAPSHOT_SECONDS: f64 = 15.0;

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
        let query = |text: &str| {
            if text.starts_with(['/', '(']) {
                Query::Xpath(text.into())
            } else {
                Query::Css(text.into())
            }
        };
        let looking = async {
            let (tab, ..) = context.take_tab(tab).await?;
            context.report(Progress::Settling);
            Ok(Self {
                frames: look(tab.as_ref(), selector.map(query).as_slice(), true).await?,
                tab,
            })
        };
        context.within(Deadline::after(Some(SNAPSHOT_SECONDS))?, looking).await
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
