//! Holding an element to the name that a step's own words and inputs give it.

use tabreel_locate::{Dom, Kind, Locator, Purpose, has_phrase, is_same_name, plain};
use tabreel_page::NodeId;

use super::StepFinder;
use crate::attempt::Found;

impl StepFinder {
    /// Whether an element is the one that the step's variables name: "Alice", but not "Delete Alice".
    pub fn has_values(&self, dom: &Dom, node: NodeId) -> bool {
        if self.purpose != Purpose::Read && !self.wordings.is_empty() {
            return self.wordings.iter().any(|(_, wording)| answers_to(dom, node, wording));
        }
        let says = || format!("{} {}", dom.name(node), dom.setting(node).record_text);
        self.values.is_empty() || self.values.iter().any(|value| has_phrase(&says(), value))
    }

    /// With no fingerprint, the locators say what the element was called. Whether `found`, which
    /// only an id or a place leads to, is called something else. `hits` are each locator's.
    pub fn is_misnamed(&self, dom: &Dom, found: Found, hits: &[Vec<Found>]) -> bool {
        let (name, is_field) = (dom.name(found.node), dom.takes_value(found.node));
        let mut fixed = self.locators.iter().filter(|(_, has_variable)| !has_variable);
        let vouches = |Locator { kind, value, named }: &Locator| match kind {
            Kind::Selector | Kind::Xpath => {
                value.contains("href=")
                    || value.contains("data-test")
                    || is_field && value.contains("name=")
            }
            Kind::Role => named.is_some(),
            Kind::Name => is_field,
            _ => *kind != Kind::Id,
        };
        // Other tools' recordings give only a part of a text.
        let is_it = |locator: &Locator| {
            wording_of(locator).is_some_and(|wording| {
                is_same_name(wording, &name)
                    || (is_field || locator.kind == Kind::Text)
                        && plain(&name).contains(&plain(wording))
            })
        };
        self.purpose != Purpose::Read
            && !name.is_empty()
            && fixed.any(|(locator, _)| wording_of(locator).is_some())
            && !self.locators.iter().zip(hits).any(|((locator, _), hits)| {
                is_it(locator) || vouches(locator) && hits.contains(&found)
            })
            && !dom.described(&self.description, self.purpose).contains(&found.node)
    }

    /// Whether the step takes "the first suggestion", which is another one for other inputs.
    pub fn is_suggestion(&self, dom: &Dom, node: NodeId) -> bool {
        let is_wordless = |(locator, _): &(Locator, bool)| {
            locator.kind.is_query()
                || locator.kind == Kind::TestId
                || locator.kind == Kind::Role && locator.named.is_none()
        };
        let letters =
            |text: &str| text.to_lowercase().replace(|one: char| !one.is_alphanumeric(), "");
        let mentions_input = |entry: NodeId| {
            let said = letters(&dom.text(entry, 600));
            self.inputs
                .iter()
                .map(|input| letters(input))
                .any(|input| input.len() > 1 && said.contains(&input))
        };
        self.purpose != Purpose::Fill
            && !self.inputs.is_empty()
            && !self.locators.is_empty()
            && self.locators.iter().all(is_wordless)
            && entry_of(dom, node).is_some_and(|entry| entry == node || mentions_input(entry))
    }
}

/// The name that a locator gives its element.
pub fn wording_of(Locator { kind, value, named }: &Locator) -> Option<&String> {
    named.as_ref().or(matches!(kind, Kind::Text | Kind::Label | Kind::AriaLabel).then_some(value))
}

/// The option, item or row whose title an element is. Such a name is data, and not an action.
pub fn entry_of(dom: &Dom, node: NodeId) -> Option<NodeId> {
    let mut holders = [node].into_iter().chain(dom.page.ancestors(node).take(3));
    let entry = holders
        .find(|holder| matches!(dom.role(*holder), "option" | "listitem" | "row" | "article"))?;
    dom.text(entry, 120).starts_with(&dom.text(node, 40)).then_some(entry)
}

/// It is among other lines in something that takes the clicks for them all, whose middle would be another of them.
pub fn is_one_item(dom: &Dom, node: NodeId) -> bool {
    let control = dom.control_at(node);
    dom.is_shown(node)
        && dom.role(control).is_empty()
        && dom.lines(control).len() > dom.lines(node).len()
}

fn answers_to(dom: &Dom, node: NodeId, wording: &str) -> bool {
    let name = dom.name(node);
    // As in "York, England".
    let is_qualified = plain(&name)
        .strip_prefix(&plain(wording))
        .is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic));
    let is_data = !dom.is_control(node)
        || dom.takes_value(node)
        || dom.role(node) != "button" && entry_of(dom, node).is_some();
    is_same_name(wording, &name)
        || (has_phrase(&name, wording) || has_phrase(&dom.text(node, 300), wording))
            && (is_qualified || is_data)
}
