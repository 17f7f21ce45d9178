//! The changes that the Studio makes to a script. After each, its inputs are those that its steps use.

mod collecting;
mod inputs;
pub mod offers;
mod picked;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabreel_app::scripts::InputsChange;
use tabreel_app::{Error, ErrorKind};
use tabreel_home::Home;
use tabreel_script::{
    Change, Document, Edit, Lock, Path, Problem, Severity, move_step, rename_variable, text, unused,
};

use crate::editor::Editor;
use crate::{conversation, fields};
pub use inputs::InputChange;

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
    Input {
        name: String,
        /// None removes it.
        to: Option<InputChange>,
    },
    Start {
        url: String,
    },
    /// The lasting profile that it runs in, if any.
    Profile {
        name: Option<String>,
    },
    /// The whole file.
    Text {
        text: String,
    },
    /// One of the picked element's cards: first among a step's locators, or in a new step at the end.
    Apply {
        card: usize,
        path: Option<Path>,
        /// What a new step does. Default: what suits the element.
        verb: Option<String>,
    },
    Collect {
        step: collecting::Collecting,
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
    /// Returns the script's new version. All that is kept of its inputs follows them.
    pub async fn make(self, editor: &Editor, version: &str) -> Result<String, Error> {
        let (studio, file, before) = (&editor.studio, &editor.file, editor.file.read().ok());
        if matches!(self, Self::Input { .. } | Self::Text { .. } | Self::Undo | Self::Redo) {
            studio.batches.must_be_idle(file)?;
        }
        let version = self.write(editor, version)?;
        let Some((before, after)) = before.zip(file.read().ok()) else { return Ok(version) };
        if let Some(change) = InputsChange::between(&before, &after) {
            let erased = studio.app.follow_inputs(file, &change).await?;
            if !erased.is_empty() {
                studio.change(|state| (state.run, state.progress) = Default::default());
                studio.conversation.send_modify(|talk| erased.hide_in_stored(talk));
                file.conversation_path().exists().then(|| conversation::store(studio, file));
            }
            if !studio.batches.is_running(file) {
                studio.spreadsheets.follow(file, &change)?;
            }
            editor.refresh();
        }
        Ok(version)
    }

    fn write(self, editor: &Editor, version: &str) -> Result<String, Error> {
        let (studio, file) = (&editor.studio, &editor.file);
        let home = &studio.app.home;
        match self {
            Self::Undo | Self::Redo => {
                let now = editor.step_back(version, matches!(self, Self::Redo))?;
                studio.conversation.send_modify(|talk| talk.follow_script(version, &now));
                if file.conversation_path().exists() {
                    conversation::store(studio, file);
                }
                Ok(now)
            }
            Self::Text { text } => editor.write(version, false, |lock| {
                let document = Document::parse(&text, file.syntax()).map_err(refusal)?;
                Ok((valid(fields::declared(home, document), true)?, lock))
            }),
            Self::Accept { path } => editor.write(version, false, |lock| {
                let document = fields::declared(home, file.read()?);
                let script = document.check().script.ok_or_else(outdated)?;
                lock.accept(&document, &script, &[path]).map_err(refusal)
            }),
            Self::Collect { step } => {
                Self::Steps { edit: step.edit(&file.read()?.data)? }.write(editor, version)
            }
            Self::Offer { entry } => offers::apply(editor, entry, version, |edit| {
                Self::Steps { edit }.write(editor, version)
            }),
            other => editor.write(version, false, |lock| {
                other.change_data(editor, fields::declared(home, file.read()?), lock)
            }),
        }
    }

    fn change_data(
        self,
        editor: &Editor,
        document: Document,
        mut lock: Lock,
    ) -> Result<(Document, Lock), Error> {
        let (mut data, mut pointed) = (document.data.clone(), None);
        match self {
            Self::Steps { edit } => {
                let path = edit.apply(&mut data).map_err(refusal)?;
                name_result(&document.data, &mut data, &path, edit.operation)?;
                lock = lock.accepting(&document, &edit).unwrap_or(lock);
            }
            Self::Move { path, to } => drop(move_step(&mut data, &path, to).ok_or_else(outdated)?),
            Self::MakeInput { path, name, secret } => {
                inputs::make(&mut data, &path, &name, secret)?
            }
            Self::Input { name, to } => return inputs::change(editor, &document, lock, &name, to),
            Self::Start { url } => data["start_url"] = inputs::address(&url)?.into(),
            Self::Profile { name } => set_profile(&mut data, name),
            Self::Apply { card, path, verb } => {
                let picked = editor.studio.state.borrow().picked.clone();
                let picked =
                    picked.filter(|picked| card < picked.cards.len()).ok_or_else(outdated)?;
                let fingerprint = picked.pointer.fingerprint.clone();
                pointed = Some((
                    picked::apply(editor, picked, card, path, verb, &mut data)?,
                    fingerprint,
                ));
            }
            _ => {}
        }
        let changed = settled(&editor.studio.app.home, &document, data)?;
        if let (Some((path, fingerprint)), Some(script)) = (pointed, changed.check().script) {
            script
                .step(&path)
                .into_iter()
                .for_each(|step| lock.remember(step, fingerprint.clone()));
        }
        Ok((changed, lock))
    }
}

impl Editor {
    /// Writes the declarations that the Studio shows, so that a run takes each variable for what the form did.
    pub fn declare(&self) -> Result<(), Error> {
        let (document, version) = (self.file.read()?, self.version()?);
        let declared = fields::declared(&self.studio.app.home, document.clone());
        if declared.text != document.text {
            self.write(&version, false, |lock| Ok((declared, lock)))?;
        }
        Ok(())
    }
}

/// `before` with other data: what its steps now use is declared, and what they have stopped using is not.
pub fn settled(home: &Home, before: &Document, mut data: Value) -> Result<Document, Error> {
    let now_used = before.with(&data).map_err(refusal)?.check().variables;
    let was_used = before.check().variables;
    inputs::remove(&mut data, |name| was_used.contains(name) && !now_used.contains(name));
    valid(fields::declared(home, before.with(&data).map_err(refusal)?), false)
}

/// Of two results with one name, only the last would be kept. A result that is renamed is renamed where it is used.
fn name_result(before: &Value, data: &mut Value, path: &Path, change: Change) -> Result<(), Error> {
    let place = path.pointer() + "/store_as";
    let was = before.pointer(&place).filter(|_| change == Change::Edit).map(text);
    let Some(name) = data.pointer(&place).filter(|_| change != Change::Remove).map(text) else {
        return Ok(());
    };
    // Two branches may well store one result, since only one of them runs.
    let is_taken = |name: &str| !path.is_nested() && is_taken(before, name);
    match was {
        Some(was) if was == name => {}
        Some(_) if is_taken(&name) => {
            return Err(Error::usage(
                format!("an input or another result is called {name}"),
                "Choose another name.",
            ));
        }
        Some(was) => rename_variable(&mut data["steps"], &was, &name),
        None => data
            .pointer_mut(&place)
            .into_iter()
            .for_each(|own| *own = unused(name.clone(), is_taken).into()),
    }
    Ok(())
}

/// Whether an input or a result has this name.
fn is_taken(data: &Value, name: &str) -> bool {
    fn stores(value: &Value, name: &str) -> bool {
        match value {
            Value::Array(items) => items.iter().any(|item| stores(item, name)),
            Value::Object(fields) => {
                value["store_as"] == name || fields.values().any(|it| stores(it, name))
            }
            _ => false,
        }
    }
    data["inputs"].get(name).is_some() || stores(&data["steps"], name)
}

fn set_profile(data: &mut Value, name: Option<String>) {
    let Some(fields) = data.as_object_mut() else { return };
    let mut session = fields.get("session").and_then(Value::as_object).cloned().unwrap_or_default();
    match name {
        Some(name) => drop(session.insert("profile".into(), name.into())),
        None => drop(session.shift_remove("profile")),
    }
    fields.shift_remove("session");
    if !session.is_empty() {
        let at = fields.keys().position(|key| key == "steps").unwrap_or(fields.len());
        fields.shift_insert(at, "session".into(), session.into());
    }
}

/// A line's number helps only somebody who is looking at the text.
fn valid(document: Document, names_line: bool) -> Result<Document, Error> {
    let error =
        document.check().problems.into_iter().find(|problem| problem.severity == Severity::Error);
    match error {
        None => Ok(document),
        Some(problem) if names_line => Err(refusal(problem)),
        Some(problem) => {
            Err(Error::new(ErrorKind::InvalidScript, problem.message, problem.suggestion))
        }
    }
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
