//! The assistant's cards. Each names a place in the script as it was, which other edits may have moved since.

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tabreel_app::Error;
use tabreel_assistant::{Card, Effect, Entry};
use tabreel_home::Home;
use tabreel_script::{Change, Document, Edit, Path};

use super::{outdated, refusal, settled};
use crate::conversation;
use crate::editor::Editor;
use crate::state::version_of;

/// Orders the steps of a list: by the index that each had, with those that cards add before it in the cards' order.
type Rank = (usize, usize);
const ORIGINAL: usize = usize::MAX;

/// Fails if the edit would spoil the script.
pub fn card_for(home: &Home, document: &Document, mut edit: Edit) -> Result<Card, Error> {
    let mut data = document.data.clone();
    // A model may count the steps of its own earlier cards.
    let count = data["steps"].as_array().map_or(0, Vec::len);
    edit.step_index
        .take_if(|at| edit.operation == Change::Add && edit.path.is_none() && *at > count);
    let path = edit.apply(&mut data).map_err(refusal)?;
    settled(home, document, data)?;
    let title = match edit.operation {
        Change::Add => format!("Add this as step {}", path.label()),
        Change::Edit => format!("Change step {}", path.label()),
        Change::Remove => format!("Remove step {}", path.label()),
    };
    let before = document.data.pointer(&path.pointer()).cloned().unwrap_or_default();
    let lists = lists_along(&document.data, &path);
    Ok(Card { title, before, lists, edit: serde_json::json!(Edit { path: Some(path), ..edit }) })
}

/// `make` writes an edit to the script at `version`, and returns the next version.
pub fn apply(
    editor: &Editor,
    entry: usize,
    version: &str,
    make: impl FnOnce(Edit) -> Result<String, Error>,
) -> Result<String, Error> {
    let studio = &editor.studio;
    let entries = studio.conversation.borrow().entries.clone();
    let edit = placed(&editor.file.read()?.data, &entries, entry).ok_or_else(outdated)?;
    let place = edit.path.clone().unwrap_or_default().pointer();
    let now = make(edit)?;
    let step = editor.file.read()?.data.pointer(&place).map(hash).unwrap_or_default();
    studio.conversation.send_modify(|talk| {
        if let Some(Entry::Card { is_applied, effect, .. }) = talk.entries.get_mut(entry) {
            (*is_applied, *effect) = (
                true,
                Some(Box::new(Effect { versions: [version.to_owned(), now.clone()], step })),
            );
        }
    });
    conversation::store(studio, &editor.file);
    Ok(now)
}

/// The edit of the card at `entry`, aimed at where its place now is.
fn placed(data: &Value, entries: &[Entry], entry: usize) -> Option<Edit> {
    let Some(Entry::Card { card, is_applied: false, .. }) = entries.get(entry) else { return None };
    let (edit, meant) = edit_of(card)?;
    if card.lists.is_empty() {
        let there = data.pointer(&meant.clone().unwrap_or(Path::at(usize::MAX)).pointer());
        return (*there.unwrap_or(&Value::Null) == card.before)
            .then_some(Edit { path: meant, ..edit });
    }
    let (meant, mut lists, mut path) = (meant?.to_string(), card.lists.iter(), Path::default());
    for part in meant.split('.') {
        let Ok(index) = part.parse::<usize>() else {
            path = path.join(part);
            continue;
        };
        let (then, now) = (lists.next()?, hashes(data, &path));
        let ranks = ranks(then, &now, &added_to(then, entries));
        let is_last = lists.len() == 0;
        let at = if is_last && edit.operation == Change::Add {
            ranks.iter().position(|rank| *rank > Some((index, entry))).unwrap_or(now.len())
        } else {
            let is_same = |at: &usize| now.get(*at) == then.get(index);
            let mut same = (0..now.len()).filter(is_same);
            let moved = same.next().filter(|_| same.next().is_none());
            let kept = ranks.iter().position(|rank| *rank == Some((index, ORIGINAL)));
            kept.filter(is_same).or(moved).or(kept.filter(|_| !is_last))?
        };
        path = path.join(at);
    }
    Some(Edit { path: Some(path), ..edit })
}

/// For each step of `now`, where it stood in `then`. One that has changed stands where the old one did.
fn ranks(then: &[String], now: &[String], added: &[(&str, Rank)]) -> Vec<Option<Rank>> {
    let mut ranks = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, then, now) {
        let (tag, mut old, new) = change.as_tag_tuple();
        for step in now.get(new).unwrap_or_default() {
            let by_card = added.iter().find(|(hash, _)| tag != DiffTag::Equal && hash == step);
            ranks.push(by_card.map(|(_, rank)| *rank).or_else(|| Some((old.next()?, ORIGINAL))));
        }
    }
    ranks
}

/// The steps that other cards for this list have added.
fn added_to<'a>(list: &Vec<String>, entries: &'a [Entry]) -> Vec<(&'a str, Rank)> {
    let added = entries.iter().enumerate().filter_map(|(order, entry)| {
        let Entry::Card { card, is_applied: true, effect: Some(effect) } = entry else {
            return None;
        };
        let (edit, path) = edit_of(card)?;
        let is_sibling = edit.operation == Change::Add && card.lists.last() == Some(list);
        is_sibling.then_some((effect.step.as_str(), (path?.split()?.1, order)))
    });
    added.collect()
}

fn edit_of(card: &Card) -> Option<(Edit, Option<Path>)> {
    let edit: Edit = serde_json::from_value(card.edit.clone()).ok()?;
    let path = edit.path.clone().or(edit.step_index.map(Path::at));
    Some((edit, path))
}

fn lists_along(data: &Value, path: &Path) -> Vec<Vec<String>> {
    let (mut lists, mut above) = (Vec::new(), Path::default());
    for part in path.to_string().split('.') {
        lists.extend(part.parse::<usize>().is_ok().then(|| hashes(data, &above)));
        above = above.join(part);
    }
    lists
}

fn hashes(data: &Value, list: &Path) -> Vec<String> {
    data.pointer(&list.pointer())
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .map(hash)
        .collect()
}

fn hash(step: &Value) -> String {
    version_of(&step.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn step(name: char) -> Value {
        json!({ "click": name })
    }

    fn script(names: &str) -> Value {
        json!({ "steps": names.chars().map(step).collect::<Vec<_>>() })
    }

    /// Offers the cards on `then`, and applies them to `now` in this order. Gives the steps that result.
    fn applied(
        then: &str,
        cards: &[(Change, usize, char)],
        now: &str,
        order: &[usize],
    ) -> Option<String> {
        let card = |(change, at, name): &(Change, usize, char)| {
            let (edit, lists) = (
                Edit::at(*change, &Path::at(*at), step(*name)),
                lists_along(&script(then), &Path::at(*at)),
            );
            let card = Card { title: String::new(), edit: json!(edit), before: Value::Null, lists };
            Entry::Card { card, is_applied: false, effect: None }
        };
        let (mut entries, mut data) = (cards.iter().map(card).collect::<Vec<_>>(), script(now));
        for &entry in order {
            placed(&data, &entries, entry)?.apply(&mut data).unwrap();
            if let Entry::Card { is_applied, effect, .. } = &mut entries[entry] {
                let step = hash(&step(cards[entry].2));
                (*is_applied, *effect) =
                    (true, Some(Box::new(Effect { versions: Default::default(), step })));
            }
        }
        Some(data["steps"].as_array()?.iter().filter_map(|step| step["click"].as_str()).collect())
    }

    #[test]
    fn two_cards_give_one_script_in_either_order() {
        use Change::*;
        for (then, cards, wanted) in [
            ("abc", [(Add, 1, 'X'), (Add, 2, 'Y')], "aXbYc"),
            ("abc", [(Add, 1, 'X'), (Add, 1, 'Y')], "aXYbc"),
            ("abc", [(Add, 3, 'X'), (Add, 3, 'Y')], "abcXY"),
            ("abc", [(Add, 3, 'X'), (Add, 0, 'Y')], "YabcX"),
            ("", [(Add, 0, 'X'), (Add, 0, 'Y')], "XY"),
            ("aaa", [(Add, 1, 'X'), (Add, 2, 'Y')], "aXaYa"),
            ("abc", [(Edit, 1, 'X'), (Add, 1, 'Y')], "aYXc"),
            ("abc", [(Remove, 1, '-'), (Add, 2, 'Y')], "aYc"),
        ] {
            for order in [[0, 1], [1, 0]] {
                assert_eq!(
                    applied(then, &cards, then, &order).as_deref(),
                    Some(wanted),
                    "{order:?}"
                );
            }
        }
    }

    #[test]
    fn a_card_follows_its_step_unless_that_is_gone() {
        let removing = |now| applied("abc", &[(Change::Remove, 2, '-')], now, &[0]);
        assert_eq!(removing("cab").as_deref(), Some("ab"));
        assert_eq!(removing("xabc").as_deref(), Some("xab"));
        assert_eq!(removing("abd"), None);
    }
}
