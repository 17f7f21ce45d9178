//! Which elements a locator or a description means.

use tabreel_page::NodeId;

use crate::words::{has_phrase, overlap, plain, stems};
use crate::{Dom, Kind, Locator};

pub const TEST_IDS: [&str; 5] = ["data-testid", "data-cy", "data-test", "data-test-id", "data-qa"];
/// The attributes by which a script may name a field.
const FIELD_MARKS: [&str; 3] = ["id", "name", "placeholder"];
const FILLER: &str = "the a an click press tap on enter type fill in select choose check button link field box input dropdown your";

/// What is to be done with the element, which rules some elements out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Click,
    Fill,
    Select,
    Check,
    Upload,
    /// Its text or attributes are wanted, or only its presence.
    Read,
}

impl Dom<'_> {
    /// The usable elements that a locator matches. For CSS and XPath, pass the browser's matches to [`Dom::suited`].
    pub fn matches(&self, locator: &Locator, purpose: Purpose) -> Vec<NodeId> {
        self.suited(self.all_matches(locator), purpose)
    }

    /// Hidden elements too.
    pub fn all_matches(&self, Locator { kind, value, named }: &Locator) -> Vec<NodeId> {
        let wanted = plain(value);
        let is = |text: &str| !text.is_empty() && plain(text) == wanted;
        let matches = |node: &NodeId| {
            let attr = |name| self.page.attr(*node, name);
            let exactly = |name| attr(name) == Some(value);
            match kind {
                Kind::TestId => TEST_IDS.into_iter().any(exactly),
                Kind::AriaLabel => attr("aria-label").is_some_and(is),
                Kind::Name => exactly("name"),
                Kind::Id => attr("id") == Some(value.trim_start_matches('#')),
                Kind::Placeholder => attr("placeholder").is_some_and(is),
                Kind::Role => {
                    self.role(*node) == wanted
                        && named
                            .as_ref()
                            .is_none_or(|named| plain(&self.name(*node)) == plain(named))
                }
                Kind::Label => {
                    self.takes_value(*node) && (is(&self.label(*node)) || is(&self.name(*node)))
                }
                Kind::FormField => {
                    let by_attribute = FIELD_MARKS.into_iter().filter_map(attr).any(is);
                    self.takes_value(*node)
                        && (by_attribute || is(&self.label(*node)) || is(&self.name(*node)))
                }
                Kind::Text => match self.input_type(*node) {
                    "submit" | "button" | "reset" => is(&self.name(*node)),
                    _ => is(&self.text(*node, value.chars().count() + 12)),
                },
                Kind::Selector | Kind::Xpath => false,
            }
        };
        let found: Vec<_> = self.elements().filter(matches).collect();
        if *kind == Kind::Text { self.innermost(found) } else { found }
    }

    /// The innermost elements that show `phrase`, and little else.
    pub fn showing(&self, phrase: &str) -> Vec<NodeId> {
        let holders = self.legible(self.page.body(), |_| false).filter_map(|piece| {
            let parent = self.page.parent(piece)?;
            let mut around = [parent].into_iter().chain(self.page.ancestors(parent));
            let block = around.find(|above| !self.is_inline(*above) || self.is_control(*above))?;
            [parent, block].into_iter().find(|holder| has_phrase(&self.text(*holder, 300), phrase))
        });
        let mut found: Vec<_> = holders.collect();
        found.sort();
        found.dedup();
        self.innermost(found)
    }

    /// Each wrapper around a text has that text too.
    fn innermost(&self, nodes: Vec<NodeId>) -> Vec<NodeId> {
        let with_next = nodes.iter().zip(nodes.iter().skip(1).map(Some).chain([None]));
        with_next
            .filter(|(node, next)| next.is_none_or(|next| !self.page.contains(**node, *next)))
            .map(|(node, _)| *node)
            .collect()
    }

    /// The candidates that share words with any of `texts`, most alike first, each with its share.
    pub fn resembling(&self, texts: &[&str], purpose: Purpose) -> Vec<(NodeId, f64)> {
        let alike = |node: NodeId| {
            let marks = FIELD_MARKS.into_iter().chain(TEST_IDS);
            let own: Vec<_> = marks
                .map(|mark| self.attr(node, mark).to_owned())
                .chain([self.name(node)])
                .collect();
            let pairs = texts.iter().flat_map(|text| {
                own.iter().filter(|own| !own.is_empty()).map(move |own| overlap(text, own))
            });
            (node, pairs.fold(0.0, f64::max))
        };
        let mut found: Vec<_> = self
            .candidates(purpose)
            .into_iter()
            .map(alike)
            .filter(|(_, share)| *share > 0.0)
            .collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found
    }

    /// Turns matches into the elements to act on, and drops those that cannot serve.
    pub fn suited(&self, nodes: Vec<NodeId>, purpose: Purpose) -> Vec<NodeId> {
        let meant = nodes
            .into_iter()
            .map(|node| if purpose == Purpose::Read { node } else { self.control_at(node) });
        // Other tools' recordings do not say whether what was changed is a field or a list.
        let serves =
            |node| self.serves(node, purpose) || purpose == Purpose::Fill && self.is_field(node);
        let (mut suited, others): (Vec<_>, Vec<_>) =
            meant.filter(|node| self.is_usable(*node)).partition(|node| serves(*node));
        if suited.is_empty() {
            suited.extend(others.into_iter().filter_map(|node| self.standing_for(node, purpose)));
        }
        suited.sort_by_key(|node| node.index());
        suited.dedup();
        // A heading often repeats the words of the button under it.
        if purpose == Purpose::Click && suited.iter().any(|node| self.is_control(*node)) {
            suited.retain(|node| self.is_control(*node));
        }
        suited
    }

    /// What takes the input for an element that is no field: the one field in it, or itself if it may hold or open one.
    fn standing_for(&self, node: NodeId, purpose: Purpose) -> Option<NodeId> {
        if !matches!(purpose, Purpose::Fill | Purpose::Select) {
            return None;
        }
        let is_field = |inner: &NodeId| self.is_field(*inner) && self.is_usable(*inner);
        let fields: Vec<_> = self.page.descendants(node).filter(is_field).take(9).collect();
        let is_section =
            |field: &NodeId| self.role(*field) == "spinbutton" && self.page.tag(*field) != "input";
        let opens = matches!(self.attr(node, "aria-haspopup"), "dialog" | "grid");
        match fields.as_slice() {
            [only] => Some(*only),
            [first, ..] => fields.iter().all(is_section).then_some(*first),
            [] if purpose == Purpose::Select => self.is_control(node).then_some(node),
            [] => (opens
                || matches!(self.role(node), "grid" | "application")
                || self
                    .page
                    .subtree(node)
                    .any(|inner| matches!(self.page.tag(inner), "iframe" | "canvas")))
            .then_some(node),
        }
    }

    pub fn serves(&self, node: NodeId, purpose: Purpose) -> bool {
        match purpose {
            Purpose::Fill => self.is_field(node) && self.page.tag(node) != "select",
            Purpose::Select => self.is_field(node) || self.role(node) == "button",
            Purpose::Check => self.is_toggle(node),
            Purpose::Click | Purpose::Upload | Purpose::Read => true,
        }
    }

    /// The controls that words such as "the Sign in button" name, by the strictest reading that finds any.
    pub fn described(&self, description: &str, purpose: Purpose) -> Vec<NodeId> {
        let controls = self.controls().filter(|node| self.serves(*node, purpose));
        let named: Vec<_> = controls.map(|node| (node, self.name(node))).collect();
        let quoted = description
            .split(['"', '“', '”'])
            .nth(1)
            .or_else(|| description.split(" '").nth(1)?.split('\'').next());
        let filler = stems(FILLER);
        let essence = |text: &str| &stems(text) - &filler;
        let wanted = essence(description);
        let by_attribute =
            |node, name| self.is_field(node) && essence(self.attr(node, name)) == wanted;
        type Reading<'a> = &'a dyn Fn(NodeId, &str) -> bool;
        let readings: [Reading; 4] = [
            &|_, name| plain(name) == plain(quoted.unwrap_or(description)),
            &|_, name| {
                !wanted.is_empty() && essence(name) == wanted && has_phrase(description, name)
            },
            &|node, name| {
                !wanted.is_empty()
                    && (essence(name) == wanted
                        || FIELD_MARKS.iter().any(|name| by_attribute(node, name)))
            },
            // A field is safe to guess at in a way that a button is not.
            &|node, name| {
                self.is_field(node) && !wanted.is_empty() && essence(name).is_superset(&wanted)
            },
        ];
        let found = |reading: &Reading| -> Vec<_> {
            named
                .iter()
                .filter(|(node, name)| reading(*node, name))
                .map(|(node, _)| *node)
                .collect()
        };
        let by_name = readings.iter().map(found).find(|nodes| !nodes.is_empty());
        let by_text =
            || self.matches(&Locator::new(Kind::Text, quoted.unwrap_or(description)), purpose);
        let by_look = || {
            let is_called = |node: &NodeId| {
                let label = self.page.attr(*node, "aria-label").map(str::to_owned);
                let icon = || self.text(*node, 1).is_empty().then(|| self.icon(*node))?;
                self.is_shown(*node)
                    && label.or_else(icon).is_some_and(|name| plain(&name) == plain(description))
            };
            self.suited(self.elements().filter(is_called).collect(), purpose)
        };
        by_name
            .or_else(|| Some(by_text()).filter(|nodes| !nodes.is_empty()))
            .unwrap_or_else(by_look)
    }
}
