//! Taking an element's fingerprint, with the look-alikes that healing has to tell it from.

use tabreel_page::NodeId;

use crate::{Features, Fingerprint, Purpose, Scene, heal};

const RIVALS: usize = 4;

impl Fingerprint {
    pub fn of(scene: &Scene, node: NodeId, purpose: Purpose) -> Self {
        let mut others = scene.candidates(purpose);
        others.retain(|other| {
            !scene.page.contains(*other, node) && !scene.page.contains(node, *other)
        });
        let others = others.into_iter().map(|other| Features::recorded(scene, other, purpose));
        let Self { mut element, mut rivals } =
            Self::among(Features::recorded(scene, node, purpose), others.collect());
        // Other people's rows have no place in a lock file.
        rivals.retain(|rival| element.record.is_empty() || rival.name != element.name);
        rivals.iter_mut().for_each(|rival| (rival.record, rival.cells) = Default::default());
        let key = scene.key_for(node, purpose).unwrap_or_default();
        element.record.clear();
        for features in [&mut element].into_iter().chain(&mut rivals) {
            (features.badge, features.has_target) = Default::default();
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
}
