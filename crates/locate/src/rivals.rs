//! Taking an element's fingerprint, with the look-alikes that healing has to tell it from.

use tabreel_page::NodeId;

use crate::{Dom, Features, Fingerprint, Purpose, heal};

const RIVALS: usize = 4;

impl Fingerprint {
    pub fn of(dom: &Dom, node: NodeId, purpose: Purpose) -> Self {
        let mut others = dom.candidates(purpose);
        others.retain(|other| !dom.page.contains(*other, node) && !dom.page.contains(node, *other));
        let others = others.into_iter().map(|other| Features::recorded(dom, other, purpose));
        let Self { mut element, mut rivals } =
            Self::among(Features::recorded(dom, node, purpose), others.collect());
        // Other people's rows have no place in a lock file.
        rivals.retain(|rival| element.record.is_empty() || rival.name != element.name);
        rivals.iter_mut().for_each(|rival| (rival.record, rival.cells) = Default::default());
        let key = dom.key_for(node, purpose).unwrap_or_default();
        element.record.clear();
        for features in [&mut element].into_iter().chain(&mut rivals) {
            (features.badge, features.has_target, features.is_vague) = Default::default();
        }
        let mut fingerprint = Self { element, rivals };
        fingerprint.pin(&key, &key);
        fingerprint
    }

    /// With its rivals chosen from the other elements of its page.
    pub fn among(element: Features, mut others: Vec<Features>) -> Self {
        heal::keep_most_like(&element, &mut others, RIVALS);
        Self { element, rivals: others }
    }

    /// Makes it the one to use in place of `old`, once a person has accepted `found`, which it was taken from.
    pub fn succeed(&mut self, old: &Self, found: &Features) {
        self.element.heading_has_varied =
            old.element.heading_has_varied || heal::has_varying_heading(old, found);
    }
}
