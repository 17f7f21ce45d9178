//! English words for actions that are hard to undo.
//!
//! They make an [`Identity`](crate::Identity) take in more of its surroundings, and keep a diagnosis
//! from suggesting such a button to close a dialog. Healing does not use them.

use crate::words::has_phrase;

const DESTRUCTIVE: &str = "delete remove destroy erase discard revoke terminate wipe purge";
/// What is grave besides destroying.
const BINDING: &str = "pay buy purchase order checkout transfer donate cancel send post publish confirm approve \
    reject unsubscribe decline disable deactivate withdraw refund topup";
/// Those that are also written as two words.
const SPLIT: [[&str; 2]; 2] = [["check", "out"], ["top", "up"]];

/// Whether a name says that it pays, deletes or sends.
pub fn is_grave(name: &str) -> bool {
    let lower = SPLIT.iter().fold(name.to_lowercase(), |text, parts| {
        let whole = parts.concat();
        text.replace(&parts.join(" "), &whole).replace(&parts.join("-"), &whole)
    });
    let mut words = DESTRUCTIVE.split(' ').chain(BINDING.split(' '));
    words.any(|word| lower.contains(word) && has_phrase(&lower, word))
}

pub fn is_destructive(name: &str) -> bool {
    DESTRUCTIVE.split(' ').chain(["drop"]).any(|word| has_phrase(name, word))
}
