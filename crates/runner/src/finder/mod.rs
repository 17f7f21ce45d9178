//! The element that a step means: by its locators, held to its fingerprint, and failing that by healing.

mod finding;
mod item;
mod naming;
mod pointing;
mod seen;

use std::time::Duration;

use tabreel_browser::act::{FrameSnapshot, Query};
use tabreel_locate::{Dom, Features, Fingerprint, Healing, Kind, Locator, Purpose, heal};
use tabreel_page::NodeId;
use tabreel_script::{Place, Quoting, Target, Variables, names_in, sole_name};

use crate::Error;
use crate::attempt::Found;
use crate::indexed::{IndexedFrame, indexed_of, query_of};
pub use item::Item;
use naming::{is_one_item, wording_of};
pub use pointing::follow_inputs;
pub use seen::locator_as_seen;

/// How long the element itself gets to arrive before it is healed. One that is pressed gets twice that.
const HEAL_AFTER: Duration = Duration::from_millis(1200);

/// A step's target, with its variables filled in.
#[derive(Clone)]
pub struct StepFinder {
    pub description: String,
    /// Each with whether it had a variable.
    pub locators: Vec<(Locator, bool)>,
    pub within: Vec<Place>,
    pub frame: Vec<Place>,
    pub purpose: Purpose,
    pub fingerprint: Option<Fingerprint>,
    /// None forbids healing.
    pub heal_after: Option<Duration>,
    /// The values that say which element is meant. No other locator may find one that lacks them.
    pub values: Vec<String>,
    /// The names that variables give it, each as it is written and as it is now.
    wordings: Vec<(String, String)>,
    /// The value of every variable.
    inputs: Vec<String>,
    /// The element of a `for_each` that this is inside, or else that it is.
    pub item: Option<(Box<Item>, bool)>,
    queries: Vec<Query>,
}

impl StepFinder {
    /// `items` are the enclosing loops' elements, by their variables.
    pub fn new(
        target: &Target,
        purpose: Purpose,
        variables: &Variables,
        items: &[(String, Item)],
    ) -> Result<Self, Error> {
        let text = |template: &str| variables.fill(template, Quoting::Text);
        let place = |place: &Place| match place {
            Place::Text(template) => text(template).map(Place::Text),
            Place::Locator(locator) => variables.fill_locator(locator).map(Place::Locator),
        };
        let places = |places: &[Place]| {
            places.iter().map(place).collect::<Result<Vec<_>, _>>().map_err(Error::unset)
        };
        let locator = |locator: &Locator| {
            variables
                .fill_locator(locator)
                .map(|filled| (filled != *locator, filled))
                .map(|(had, filled)| (filled, had))
        };
        let item = |template: &str| {
            items
                .iter()
                .rfind(|(name, _)| sole_name(template) == Some(name))
                .map(|(_, item)| Box::new(item.clone()))
        };
        let item = match target.within.as_slice() {
            [Place::Text(within)] => item(within).map(|item| (item, true)),
            _ => item(&target.description)
                .filter(|_| target.locators.is_empty())
                .map(|item| (item, false)),
        };
        let wordings =
            target.locators.iter().flat_map(|locator| locator.named.iter().chain([&locator.value]));
        let naming = wordings.chain(target.locators.is_empty().then_some(&target.description));
        let worded = target.locators.iter().filter_map(wording_of);
        let worded = worded.chain(target.locators.is_empty().then_some(&target.description));
        let mut finder = Self {
            wordings: worded
                .filter(|template| names_in(template).next().is_some())
                .filter_map(|template| Some((template.clone(), text(template).ok()?)))
                .collect(),
            inputs: variables.0.values().map(tabreel_script::text).collect(),
            description: text(&target.description).map_err(Error::unset)?,
            locators: target
                .locators
                .iter()
                .map(locator)
                .collect::<Result<_, _>>()
                .map_err(Error::unset)?,
            within: if item.is_some() { Vec::new() } else { places(&target.within)? },
            frame: item
                .as_ref()
                .map_or_else(|| places(&target.frame), |(item, _)| Ok(item.among.frame.clone()))?,
            purpose,
            fingerprint: None,
            heal_after: None,
            values: naming
                .flat_map(|template| names_in(template))
                .filter_map(|name| variables.get(name))
                .map(tabreel_script::text)
                .collect(),
            queries: item.as_ref().map(|(item, _)| item.among.queries.clone()).unwrap_or_default(),
            item,
        };
        let placed = finder.within.iter().chain(&finder.frame).filter_map(|place| match place {
            Place::Locator(locator) => query_of(locator),
            Place::Text(text) => Some(Query::Css(text.clone())),
        });
        finder.queries.extend(
            placed.chain(finder.locators.iter().filter_map(|(locator, _)| query_of(locator))),
        );
        Ok(finder)
    }

    /// Holds it to what was recorded, and lets it heal if `patience` is given.
    pub fn remembering(
        mut self,
        recorded: Option<&Fingerprint>,
        variables: &Variables,
        is_led_by_inputs: bool,
        patience: Option<Duration>,
    ) -> Self {
        let filled =
            |text: &str| variables.fill(text, Quoting::Text).unwrap_or_else(|_| text.to_owned());
        self.fingerprint = recorded.cloned().map(|mut recorded| {
            // What inputs have led to may be headed by something that they do not mention.
            let is_of_input = recorded.element.section.starts_with("{{");
            recorded.element.heading_may_vary = is_led_by_inputs && !is_of_input;
            recorded.element.heading_has_varied &= !is_of_input;
            let Fingerprint { element, mut rivals } = recorded.map_texts(filled);
            rivals.retain(|rival| {
                element.named_after.is_empty() || rival.name != element.named_after
            });
            Fingerprint { element, rivals }
        });
        // `within` has said which record is meant, and it may be another on each run.
        if let Some(Fingerprint { element, rivals }) =
            self.fingerprint.as_mut().filter(|_| !self.within.is_empty() || self.item.is_some())
        {
            let is_its_key = matches!(self.within.as_slice(), [Place::Text(within)] if *within == element.record);
            if !is_its_key {
                (element.record, element.section, element.beyond) = Default::default();
            }
            rivals.retain(|rival| rival.name != element.name);
        }
        let is_pressed = matches!(self.purpose, Purpose::Click | Purpose::Check);
        let grace = if is_pressed { HEAL_AFTER * 2 } else { HEAL_AFTER };
        self.heal_after = patience.map(|patience| grace.min(patience / 2));
        self
    }

    pub fn in_frame(&self, frame: Vec<Place>) -> Self {
        Self { frame, ..self.clone() }
    }

    /// The documents to look in.
    pub fn indexed_frames<'a>(&self, snapshots: &'a [FrameSnapshot]) -> Vec<IndexedFrame<'a>> {
        let is_meant = |(at, snapshot): &(usize, &FrameSnapshot)| match snapshot.parent {
            None => self.frame.is_empty() && *at == 0,
            Some((parent, handle)) => snapshots.get(parent).is_some_and(|outer| {
                let outer = IndexedFrame::new(parent, outer);
                let frame = outer.dom.by_handle(handle).unwrap_or_default();
                self.frame.iter().any(|place| match place {
                    Place::Locator(locator) => {
                        outer.matches(locator, &self.queries).is_ok_and(|all| all.contains(&frame))
                    }
                    Place::Text(text) => {
                        let css = outer.matches(&Locator::new(Kind::Selector, text), &self.queries);
                        matches!(text.as_str(), "any" | "true")
                            || ["name", "id", "title"]
                                .iter()
                                .any(|name| outer.snapshot.page.attr(frame, name) == Some(text))
                            || css.is_ok_and(|all| all.contains(&frame))
                            || snapshot.url.contains(text)
                    }
                })
            }),
        };
        snapshots
            .iter()
            .enumerate()
            .filter(is_meant)
            .map(|(at, snapshot)| IndexedFrame::new(at, snapshot))
            .collect()
    }

    /// What each locator matches, in order, or else what the description does.
    pub fn hits(&self, indexed_frames: &[IndexedFrame]) -> Result<Vec<Vec<Found>>, Error> {
        if let Some((item, false)) = &self.item {
            let own = self.each(indexed_frames, |indexed| {
                Ok(indexed.dom.suited(item.find(indexed).into_iter().collect(), self.purpose))
            });
            return Ok(vec![own?]);
        }
        if self.locators.is_empty() {
            return Ok(vec![self.each(indexed_frames, |indexed| {
                let named = indexed.dom.described(&self.description, self.purpose);
                let is_loose =
                    named.is_empty() && (self.purpose == Purpose::Read || !self.values.is_empty());
                Ok(if is_loose { self.showing(&indexed.dom, &self.description) } else { named })
            })?]);
        }
        let of = |(locator, has_variable): &(Locator, bool)| {
            self.each(indexed_frames, |indexed| {
                let matches = indexed.matches(locator, &self.queries)?;
                let is_choice = *has_variable && self.purpose == Purpose::Click;
                let mut nodes = match matches.as_slice() {
                    [only] if is_choice && is_one_item(&indexed.dom, *only) => matches,
                    _ => indexed.dom.suited(matches, self.purpose),
                };
                let wording = locator
                    .named
                    .as_ref()
                    .or((locator.kind == Kind::Text).then_some(&locator.value));
                if let Some(phrase) = wording.filter(|_| {
                    nodes.is_empty() && (*has_variable || self.purpose == Purpose::Read)
                }) {
                    nodes = self.showing(&indexed.dom, phrase);
                    nodes.retain(|node| {
                        locator.kind == Kind::Text || indexed.dom.role(*node) == locator.value
                    });
                }
                nodes.retain(|node| *has_variable || self.has_values(&indexed.dom, *node));
                Ok(nodes)
            })
        };
        self.locators.iter().map(of).collect()
    }

    /// What says `phrase` among other words.
    fn showing(&self, dom: &Dom, phrase: &str) -> Vec<NodeId> {
        let mut nodes = dom.suited(dom.showing(phrase), self.purpose);
        nodes.retain(|node| self.purpose == Purpose::Read || self.has_values(dom, *node));
        nodes
    }

    /// Everything in reach that could serve.
    pub fn candidates(&self, indexed_frames: &[IndexedFrame]) -> Vec<(Found, Features)> {
        let found = self
            .each(indexed_frames, |indexed| Ok(indexed.dom.candidates(self.purpose)))
            .unwrap_or_default();
        found
            .into_iter()
            .filter_map(|found| Some((found, self.features(indexed_frames, found)?)))
            .collect()
    }

    pub fn healing(&self, indexed_frames: &[IndexedFrame]) -> Option<(Healing, Vec<Found>)> {
        let recorded = self.fingerprint.as_ref().filter(|_| self.values.is_empty())?;
        let shortlist = |indexed: &IndexedFrame| {
            let all = self.scoped(indexed, indexed.dom.candidates(self.purpose))?;
            Ok(indexed.dom.shortlist(recorded, all, self.purpose))
        };
        let found = self.each(indexed_frames, shortlist).unwrap_or_default().into_iter();
        let (found, features): (Vec<_>, Vec<_>) =
            found.filter_map(|found| Some((found, self.features(indexed_frames, found)?))).unzip();
        Some((heal(recorded, &features, self.purpose), found))
    }

    /// The one element that a locator matches, but that is not on show.
    pub fn hidden(&self, indexed_frames: &[IndexedFrame]) -> Option<Found> {
        self.locators.iter().find_map(|(locator, _)| {
            let all = self
                .each(indexed_frames, |indexed| indexed.matches(locator, &self.queries))
                .ok()?;
            let [only] = all.as_slice() else { return None };
            (!indexed_of(indexed_frames, *only)?.dom.is_usable(only.node)).then_some(*only)
        })
    }

    pub fn features(&self, indexed_frames: &[IndexedFrame], found: Found) -> Option<Features> {
        Some(Features::of(&indexed_of(indexed_frames, found)?.dom, found.node, self.purpose))
    }

    /// Gathers from each frame, and keeps what is `within`.
    pub fn each(
        &self,
        indexed_frames: &[IndexedFrame],
        nodes: impl Fn(&IndexedFrame) -> Result<Vec<NodeId>, Error>,
    ) -> Result<Vec<Found>, Error> {
        let mut found = Vec::new();
        for indexed in indexed_frames {
            found.extend(
                self.scoped(indexed, nodes(indexed)?)?
                    .into_iter()
                    .map(|node| Found::new(indexed.at, node)),
            );
        }
        Ok(found)
    }

    fn scoped(&self, indexed: &IndexedFrame, nodes: Vec<NodeId>) -> Result<Vec<NodeId>, Error> {
        let inside = |holders: Vec<NodeId>| -> Vec<_> {
            nodes
                .iter()
                .copied()
                .filter(|node| {
                    holders.iter().any(|holder| indexed.snapshot.page.contains(*holder, *node))
                })
                .collect()
        };
        if let Some((item, true)) = &self.item {
            return Ok(inside(item.find(indexed).into_iter().collect()));
        }
        for place in &self.within {
            let kept = match place {
                Place::Locator(Locator { kind: Kind::Text, value: text, .. }) => {
                    indexed.dom.within_text(&nodes, text)
                }
                Place::Text(text)
                    if text.starts_with(['#', '.', '['])
                        && indexed.dom.within_text(&nodes, text).is_empty() =>
                {
                    inside(
                        indexed
                            .matches(&Locator::new(Kind::Selector, text), &self.queries)
                            .unwrap_or_default(),
                    )
                }
                Place::Text(text) => indexed.dom.within_text(&nodes, text),
                Place::Locator(locator) => inside(indexed.matches(locator, &self.queries)?),
            };
            if !kept.is_empty() {
                return Ok(kept);
            }
        }
        Ok(if self.within.is_empty() { nodes } else { Vec::new() })
    }
}
