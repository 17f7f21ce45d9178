//! What a journal's identity and its rows' keys become when the script's inputs change.

use serde_json::{Value, json};

use crate::scripts::InputsChange;

/// An input that it loses is noted under `erased`, and stays out of it even if that is no secret again.
pub fn follow_in_identity(identity: &mut Value, change: &InputsChange) {
    let (columns, earlier) = (names_in(&identity["columns"]), names_in(&identity["erased"]));
    let shared = identity["inputs"].as_object().into_iter().flat_map(|it| it.keys());
    let lost = columns.iter().chain(shared).filter(|name| change.erases(name));
    let erased: Vec<_> =
        earlier.iter().chain(lost).map(|it| change.new_name(it).to_owned()).collect();
    let kept = columns.iter().filter(|name| !change.erases(name));
    let mut kept: Vec<_> = kept.map(|name| change.new_name(name)).collect();
    kept.sort();
    identity["columns"] = json!(kept);
    identity["inputs"].as_object_mut().map(|inputs| change.apply(inputs));
    if !erased.is_empty() {
        identity["erased"] = json!(erased);
    }
}

pub fn follow_in_key(key: &mut String, change: &InputsChange) {
    let (repeat, said) = key.split_at(key.find('{').unwrap_or_default());
    if let Ok(mut cells) = serde_json::from_str(said) {
        change.apply(&mut cells);
        cells.sort_keys();
        *key = format!("{repeat}{}", Value::from(cells));
    }
}

pub fn names_in(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}
