//! What to keep of an element, so that a step goes on following its inputs.

use serde_json::Value;
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{
    Dom, Features, Fingerprint, Kind, Purpose, has_phrase, is_same_name, replace_phrase,
};
use tabreel_page::NodeId;
use tabreel_script::{Place, Pointer, Variables, text};

use super::StepFinder;
use super::naming::entry_of;
use crate::attempt::Found;
use crate::pointer::without_secret;
use crate::pointer_to;

impl StepFinder {
    /// None if nothing about the element would hold for other inputs.
    pub fn fingerprint_of(
        &self,
        dom: &Dom,
        node: NodeId,
        variables: &Variables,
    ) -> Option<Fingerprint> {
        let mut fingerprint = Fingerprint::of(dom, node, self.purpose);
        if let [Place::Text(within)] = self.within.as_slice() {
            fingerprint.pin(within, within);
        }
        fingerprint.follow(
            variables.0.iter().map(|(name, value)| (name.as_str(), text(value))),
            self.within.is_empty(),
        );
        if !self.values.is_empty() {
            let name = self.lasting_name(dom, node, &fingerprint.element)?;
            let Features { tag, role, kind, field, effect, .. } = fingerprint.element;
            let element = Features { tag, role, kind, field, effect, name, ..Features::default() };
            return without_secret(Fingerprint { element, rivals: Vec::new() });
        }
        if self.is_suggestion(dom, node) {
            let Features { name, named_after, text, record, .. } = &mut fingerprint.element;
            for said in [name, text, record] {
                if !has_phrase(&self.description, said) && !said.starts_with("{{") {
                    said.clear();
                }
            }
            named_after.clear();
            fingerprint.rivals.clear();
        }
        without_secret(fingerprint)
    }

    /// How the step would name `found`. None if it could then no longer follow its inputs.
    pub fn pointer_at(
        &self,
        snapshots: &[FrameSnapshot],
        found: Found,
        variables: &Variables,
    ) -> Option<Pointer> {
        let dom = Dom::new(&snapshots.get(found.snapshot)?.page);
        let mut pointer = Pointer {
            frame: None,
            fingerprint: self.fingerprint_of(&dom, found.node, variables),
            ..pointer_to(snapshots, found, self.purpose)?
        };
        if let Some((new, old)) = pointer.fingerprint.as_mut().zip(self.fingerprint.as_ref()) {
            new.succeed(old, &Features::of(&dom, found.node, self.purpose));
        }
        let plain_hit = Found::new(found.snapshot, found.node);
        if !self.values.is_empty()
            && self
                .hits(&self.indexed_frames(snapshots))
                .ok()?
                .iter()
                .any(|hits| hits.contains(&plain_hit))
        {
            pointer.locators.clear();
            return Some(follow_inputs(pointer, variables, false));
        }
        let is_named_after_input = !self.values.is_empty()
            || self.fingerprint.as_ref().is_some_and(|was| !was.element.named_after.is_empty());
        let mut pointer = follow_inputs(pointer, variables, is_named_after_input);
        if !self.values.is_empty() {
            pointer.locators.retain(|locator| locator.to_string().contains("{{"));
        }
        (!pointer.locators.is_empty()).then_some(pointer)
    }

    /// What an element that a variable chooses is called, whatever the variable's value.
    fn lasting_name(&self, dom: &Dom, node: NodeId, features: &Features) -> Option<String> {
        let Features { name, named_after, record, .. } = features;
        let is_by_evidence = self.locators.iter().any(|(locator, has_variable)| {
            *has_variable && matches!(locator.kind, Kind::TestId | Kind::Name | Kind::FormField)
        });
        if self.purpose == Purpose::Read
            || name.is_empty()
            || is_by_evidence
            || !dom.is_control(node)
            || entry_of(dom, node).is_some()
        {
            return None;
        } else if !self.wordings.is_empty() {
            let same = self.wordings.iter().find(|(_, wording)| is_same_name(wording, name));
            return same.map(|(template, _)| template.clone());
        } else if !named_after.is_empty() {
            return Some(named_after.clone());
        }
        let has_name = |holder| dom.page.subtree(holder).any(|inner| dom.name(inner) == *name);
        let is_lasting = match self.choices_beside(dom, node) {
            Some(others) => others.is_empty() || others.into_iter().take(8).any(has_name),
            None => record.starts_with("{{"),
        };
        is_lasting.then(|| name.clone())
    }

    /// What other values would choose, if an attribute on or around the element holds this one.
    fn choices_beside(&self, dom: &Dom, node: NodeId) -> Option<Vec<NodeId>> {
        let page = dom.page;
        let is_finder = |attribute: &str| {
            matches!(attribute, "id" | "class")
                || self.locators.iter().any(|(locator, _)| locator.value.contains(attribute))
        };
        let holders = [node].into_iter().chain(page.ancestors(node));
        let attributes =
            holders.flat_map(|holder| page.attrs(holder).map(move |attr| (holder, attr)));
        let (holder, attribute, (start, end)) = attributes
            .filter(|(_, (attribute, _))| is_finder(attribute))
            .find_map(|(holder, (attribute, said))| {
                let around = self.values.iter().find_map(|value| said.split_once(value.as_str()));
                Some((holder, attribute, around?))
            })?;
        let is_peer = |other: &NodeId| {
            *other != holder
                && page.tag(*other) == page.tag(holder)
                && page
                    .attr(*other, attribute)
                    .is_some_and(|said| said.starts_with(start) && said.ends_with(end))
        };
        Some(dom.elements().filter(is_peer).collect())
    }
}

/// As "ada" is in `tr.Ada` and `edit-ada`.
fn has_word(text: &str, word: &str) -> bool {
    let spaced = |text: &str| text.replace(|letter: char| !letter.is_alphanumeric(), " ");
    has_phrase(&spaced(text), &spaced(word))
}

/// With a variable wherever it speaks of an input's record, and with `by_name`, wherever its locators speak of an input.
pub fn follow_inputs(mut pointer: Pointer, variables: &Variables, by_name: bool) -> Pointer {
    let followed =
        pointer.fingerprint.as_ref().map(|fingerprint| fingerprint.element.record.clone());
    let followed = followed.filter(|record| record.starts_with("{{"));
    for (name, value) in &variables.0 {
        let (variable, value) = (format!("{{{{{name}}}}}"), text(value));
        let is_its_record = followed.as_ref() == Some(&variable);
        if value.chars().count() <= 2 && !is_its_record {
            continue;
        }
        if let Some(within) = &mut pointer.within
            && (is_its_record || !within.starts_with("{{") && has_phrase(within, &value))
        {
            within.clone_from(&variable);
        }
        let fields = pointer.locators.iter_mut().filter_map(Value::as_object_mut).flatten();
        for (key, said) in fields.filter(|_| by_name || is_its_record) {
            if let Value::String(said) = said
                && matches!(key.as_str(), "named" | "text" | "label" | "aria_label")
            {
                *said = replace_phrase(said, &value, &variable);
            }
        }
        let is_fixed = |locator: &Value| {
            let mut texts = locator.as_object().into_iter().flat_map(|fields| fields.values());
            texts.any(|said| !text(said).contains("{{") && has_word(&text(said), &value))
        };
        if is_its_record && !pointer.locators.iter().all(is_fixed) {
            pointer.locators.retain(|locator| !is_fixed(locator));
        }
    }
    pointer
}
