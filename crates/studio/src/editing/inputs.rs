//! Making, changing and removing a script's inputs.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabreel_app::Error;
use tabreel_home::{StoredSecrets, parse_address};
use tabreel_script::{
    Document, InputKind, Lock, Path, declare_input, names_in, rename_variable, renamed_in, slug,
    text,
};

use super::{is_taken, outdated, refusal, valid};
use crate::batch::Folder;
use crate::editor::Editor;

#[derive(Deserialize, JsonSchema)]
pub struct InputChange {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: InputKind,
    /// What the form calls it.
    pub description: String,
    /// What the form begins with. It is only written into a script that has a default already.
    pub value: String,
    pub options: Vec<String>,
    pub may_be_empty: bool,
}

pub fn make(data: &mut Value, path: &Path, words: &str, is_secret: bool) -> Result<(), Error> {
    let name = free_name(data, words)?;
    let key = if data.pointer(&(path.pointer() + "/path")).is_some() { "/path" } else { "/value" };
    let value = data.pointer_mut(&(path.pointer() + key)).ok_or_else(outdated)?;
    let was = std::mem::replace(value, format!("{{{{{name}}}}}").into());
    let was = was.as_array().filter(|items| items.len() == 1).map_or(&was, |items| &items[0]);
    let mut declared =
        json!({ "type": if is_secret { "secret" } else { "string" }, "description": words.trim() });
    if !is_secret {
        declared["default"] = text(was).into();
    }
    declare_input(data, &name, declared);
    Ok(())
}

pub fn change(
    editor: &Editor,
    document: &Document,
    lock: Lock,
    old: &str,
    to: Option<InputChange>,
) -> Result<(Document, Lock), Error> {
    let (home, file, mut data) = (&editor.studio.app.home, &editor.file, document.data.clone());
    let was = data["inputs"].get(old).cloned().ok_or_else(outdated)?;
    let Some(to) = to else {
        if document.check().variables.iter().any(|used| used == old) {
            return Err(Error::usage(
                format!("a step uses {old}"),
                "Change or remove that step, and the input goes with it.",
            ));
        }
        remove(&mut data, |name| name == old);
        return Ok((valid(document.with(&data).map_err(refusal)?, false)?, lock));
    };
    let name = if to.name == old { to.name.clone() } else { free_name(&data, &to.name)? };
    if to.kind == InputKind::Secret {
        may_be_secret(editor, old, &name)?;
    }
    let value = Some(&to.value).filter(|value| !value.is_empty() && to.kind != InputKind::Secret);
    let is_shared = !was["default"].is_null() || to.kind == InputKind::Select;
    let declared = to.declaration(&was, value.filter(|_| is_shared));
    let entry = |(key, own): (&String, &Value)| match key == old {
        true => (name.clone(), declared.clone()),
        false => (key.clone(), own.clone()),
    };
    data["inputs"] =
        data["inputs"].as_object().into_iter().flatten().map(entry).collect::<Map<_, _>>().into();
    ["start_url", "steps"].into_iter().for_each(|key| rename_variable(&mut data[key], old, &name));
    let changed = valid(document.with(&data).map_err(refusal)?, false)?;
    let (before, after) =
        document.check().script.zip(changed.check().script).ok_or_else(outdated)?;
    if let Some((input, value)) = after.inputs.iter().find(|input| input.name == name).zip(value) {
        let unfit =
            |wanted| Error::usage("the usual value does not fit", format!("Give {wanted}."));
        input.accept(&value.as_str().into()).map_err(unfit)?;
    }

    // What a secret had is left to be found, and erased wherever it has got to.
    let mut remembered = file.remembered(home, &after.name)?;
    remembered.retain(|own, _| to.kind == InputKind::Secret || *own != name && own != old);
    remembered
        .extend(value.filter(|_| !is_shared).map(|value| (name.clone(), value.as_str().into())));
    let options = file.remembered_options(home, &after.name)?.remove(old);
    file.remember(home, &after.name, remembered)?;
    file.remember_options(
        home,
        &after.name,
        options.map(|it| (name.clone(), it)).into_iter().collect(),
    )?;

    let mut renamed = lock.clone();
    for (was, now) in before.all_steps().into_iter().zip(after.all_steps()).filter(|_| name != old)
    {
        let fingerprint = lock.fingerprint(was).cloned();
        renamed.remember(
            now,
            fingerprint.map(|it| it.map_texts(|words| renamed_in(words, old, &name))),
        );
    }
    Ok((changed, renamed))
}

fn may_be_secret(editor: &Editor, old: &str, new: &str) -> Result<(), Error> {
    let stored = |name| StoredSecrets::get(&editor.studio.app.home, name).ok();
    if old != new && stored(old).zip(stored(new)).is_some_and(|(own, other)| own != other) {
        let message = format!("another password is stored as {new}");
        return Err(Error::usage(message, "Choose another name."));
    }
    if Folder(editor.file.batch_folder()).tells_rows_apart_by(old)? {
        return Err(Error::usage(
            "some of the spreadsheet's rows differ only in this input, so Tabreel would not know which have run",
            "Run the rest of the rows, remove the spreadsheet, and then make it a password.",
        ));
    }
    Ok(())
}

pub fn remove(data: &mut Value, goes: impl Fn(&String) -> bool) {
    let Some(inputs) = data.get_mut("inputs").and_then(Value::as_object_mut) else { return };
    let count = inputs.len();
    inputs.retain(|name, _| !goes(name));
    if inputs.is_empty() && count > 0 {
        data.as_object_mut().map(|fields| fields.shift_remove("inputs"));
    }
}

/// One that has variables is left as it is written, since parsing would escape them.
pub fn address(written: &str) -> Result<String, Error> {
    match names_in(written).next() {
        Some(_) => Ok(written.trim().to_owned()),
        None => parse_address(written).map(|url| tabreel_page::without_password(url).into()),
    }
}

impl InputChange {
    fn declaration(&self, was: &Value, default: Option<&String>) -> Value {
        let mut fields = was.as_object().cloned().unwrap_or_default();
        let options: Vec<_> =
            self.options.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).collect();
        let description = Some(self.description.trim()).filter(|it| !it.is_empty());
        fields.extend([
            ("type".to_owned(), json!(self.kind)),
            ("description".to_owned(), json!(description)),
            ("options".to_owned(), json!((self.kind == InputKind::Select).then_some(options))),
            ("default".to_owned(), json!(default)),
            ("required".to_owned(), json!(self.may_be_empty.then_some(false))),
        ]);
        fields.retain(|_, value| !value.is_null());
        fields.into()
    }
}

fn free_name(data: &Value, words: &str) -> Result<String, Error> {
    match slug(words, "") {
        name if name.is_empty() => {
            Err(Error::usage("an input's name has to begin with a letter", "Choose another name."))
        }
        name if is_taken(data, &name) => Err(Error::usage(
            format!("an input or a result is called {name} already"),
            "Choose another name.",
        )),
        name => Ok(name),
    }
}
