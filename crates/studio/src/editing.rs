//! The changes that the Studio makes to a script.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_app::{Error, ErrorKind};
use tabreel_assistant::Entry;
use tabreel_script::{
    Action, Change, Document, Edit, Lock, Path, Problem, Severity, declare_input, move_step, slug,
    text,
};

use crate::editor::Editor;
use crate::state::Picked;
use crate::{Studio, conversation};

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ScriptChange {
    Steps {
        edit: Edit,
    },
    /// To this index in its list.
    Move {
        path: Path,
        to: usize,
    },
    /// The step's value becomes an input, with that value as its default.
    MakeInput {
        path: Path,
        name: String,
        secret: bool,
    },
    /// The whole file.
    Text {
        text: String,
    },
    /// One of the picked element's cards: first among a step's locators, or in a new step at the end.
    Apply {
        card: usize,
        path: Option<Path>,
    },
    /// What healing has proposed.
    Accept {
        path: Path,
    },
    /// The card at this index of the conversation.
    Offer {
        entry: usize,
    },
    Undo,
    Redo,
}

impl ScriptChange {
    pub fn make(self, studio: &Studio, editor: &Editor, version: &str) -> Result<String, Error> {
        match self {
            Self::Undo | Self::Redo => editor.step_back(version, matches!(self, Self::Redo)),
            Self::Text { text } => editor.write(version, false, |lock| {
                Ok((valid(Document::parse(&text, editor.file.syntax()))?, lock))
            }),
            Self::Accept { path } => editor.write(version, false, |lock| {
                let (document, script, _) = editor.file.load()?;
                lock.accept(&document, &script, &[path]).map_err(refusal)
            }),
            Self::Offer { entry } => {
                let Some(Entry::Card { card, .. }) =
                    studio.conversation.borrow().entries.get(entry).cloned()
                else {
                    return Err(outdated());
                };
                let edit: Edit = serde_json::from_value(card.edit).map_err(Error::internal)?;
                let edit = following(&editor.file.read()?.data, edit, &card.before)
                    .ok_or_else(outdated)?;
                let version = Self::Steps { edit }.make(studio, editor, version)?;
                studio.conversation.send_modify(|talk| {
                    if let Some(Entry::Card { is_applied, .. }) = talk.entries.get_mut(entry) {
                        *is_applied = true;
                    }
                });
                conversation::store(studio, &editor.file);
                Ok(version)
            }
            other => editor
                .write(version, false, |lock| other.change_data(studio, editor.file.read()?, lock)),
        }
    }

    fn change_data(
        self,
        studio: &Studio,
        document: Document,
        mut lock: Lock,
    ) -> Result<(Document, Lock), Error> {
        let (mut data, mut pointed) = (document.data.clone(), None);
        match self {
            Self::Steps { edit } => {
                edit.apply(&mut data).map_err(refusal)?;
                lock = lock.accepting(&document, &edit).unwrap_or(lock);
            }
            Self::Move { path, to } => drop(move_step(&mut data, &path, to).ok_or_else(outdated)?),
            Self::MakeInput { path, name, secret } => {
                let name = slug(&name, "text");
                if data["inputs"].get(&name).is_some() {
                    return Err(Error::usage(
                        format!("there is an input called {name} already"),
                        "Choose another name.",
                    ));
                }
                let value = data.pointer_mut(&(path.pointer() + "/value")).ok_or_else(outdated)?;
                let was = text(&std::mem::replace(value, format!("{{{{{name}}}}}").into()));
                declare_input(
                    &mut data,
                    &name,
                    if secret {
                        json!({ "type": "secret" })
                    } else {
                        json!({ "type": "string", "default": was })
                    },
                );
            }
            Self::Apply { card, path } => {
                let picked = studio
                    .state
                    .borrow()
                    .picked
                    .clone()
                    .filter(|picked| card < picked.cards.len())
                    .ok_or_else(outdated)?;
                let fingerprint = picked.pointer.fingerprint.clone();
                pointed = Some((apply(picked, card, path, &mut data)?, fingerprint));
            }
            _ => {}
        }
        let changed = valid(document.with(&data))?;
        if let (Some((path, fingerprint)), Some(script)) = (pointed, changed.check().script) {
            script
                .step(&path)
                .into_iter()
                .for_each(|step| lock.remember(step, fingerprint.clone()));
        }
        Ok((changed, lock))
    }
}

fn apply(
    Picked { mut pointer, verb, is_secret, path: recorded, .. }: Picked,
    card: usize,
    path: Option<Path>,
    data: &mut Value,
) -> Result<Path, Error> {
    pointer.locators.get_mut(..=card).into_iter().for_each(|first| first.rotate_right(1));
    if let Some(path) = path {
        let mut step = data
            .pointer(&path.pointer())
            .and_then(Value::as_object)
            .cloned()
            .ok_or_else(outdated)?;
        if recorded.as_ref() != Some(&path) {
            step.retain(|key, value| {
                !matches!(key.as_str(), "within" | "frame") || value.to_string().contains("{{")
            });
        }
        pointer.within.take_if(|_| step.contains_key("within"));
        return Edit::at(Change::Edit, &path, pointer.applied_to(&step.into()))
            .apply(data)
            .map_err(refusal);
    }
    let name = slug(&pointer.field, "text");
    let step = Action::step(verb, &pointer.name, &format!("{{{{{name}}}}}").into());
    let step = step.unwrap_or(json!({ verb: pointer.name, "store_as": name }));
    let is_entry = Action::read(verb, &step).is_some_and(|action| action.is_entry());
    if is_entry && data["inputs"].get(&name).is_none() {
        let kind = if is_secret { "secret" } else { "string" };
        declare_input(data, &name, json!({ "type": kind, "description": pointer.name }));
    }
    Edit { step_index: None, ..Edit::at(Change::Add, &Path::default(), pointer.applied_to(&step)) }
        .apply(data)
        .map_err(refusal)
}

/// The step that an edit would replace, remove or go before.
pub fn step_at(data: &Value, edit: &Edit) -> Value {
    let path = edit.path.clone().or(edit.step_index.map(Path::at));
    path.and_then(|path| data.pointer(&path.pointer()).cloned()).unwrap_or_default()
}

/// `edit`, aimed at the step that it was meant for, which other edits may have moved along its list.
fn following(data: &Value, edit: Edit, meant: &Value) -> Option<Edit> {
    if step_at(data, &edit) == *meant {
        return Some(edit);
    }
    let (list, _) = edit.path.clone().or(edit.step_index.map(Path::at))?.split()?;
    let steps = data.pointer(&list.pointer())?.as_array()?;
    let mut places = (0..steps.len()).filter(|&at| steps.get(at) == Some(meant));
    let at = places.next().filter(|_| places.next().is_none())?;
    Some(Edit { path: Some(list.join(at)), ..edit })
}

pub fn valid(document: Result<Document, Problem>) -> Result<Document, Error> {
    let document = document.map_err(refusal)?;
    let error =
        document.check().problems.into_iter().find(|problem| problem.severity == Severity::Error);
    error.map_or(Ok(document), |problem| Err(refusal(problem)))
}

pub fn refusal(Problem { line, message, suggestion, .. }: Problem) -> Error {
    Error::new(
        ErrorKind::InvalidScript,
        if line > 1 { format!("line {line}: {message}") } else { message },
        suggestion,
    )
}

fn outdated() -> Error {
    Error::new(
        ErrorKind::ChangedOnDisk,
        "that no longer fits the script",
        "Look at the steps as they are now.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_follows_its_step_unless_that_is_gone_or_has_a_twin() {
        let (a, b) = (json!({ "click": "A" }), json!({ "click": "B" }));
        let aimed = |steps| {
            let edit = Edit::at(Change::Remove, &Path::at(2), Value::Null);
            following(&json!({ "steps": steps }), edit, &b).and_then(|edit| edit.path)
        };
        assert_eq!(aimed(json!([a, b, a])), Some(Path::at(1)));
        assert_eq!(aimed(json!([a, a, a])), None);
        assert_eq!(aimed(json!([b, b, a])), None);
    }
}
