//! Using the element that was picked: in a step that is there, or in a new one.

use serde_json::{Value, json};
use tabreel_app::Error;
use tabreel_script::{Action, Change, Edit, Path, Pointer, declare_input, slug, unused};

use super::{is_taken, outdated, refusal};
use crate::editor::Editor;
use crate::state::Picked;

/// The steps whose own text is what they type or press, and not what their element is called.
const UNNAMED: [&str; 2] = ["press", "for_each"];

/// Returns where the step is.
pub fn apply(
    editor: &Editor,
    picked: Picked,
    card: usize,
    path: Option<Path>,
    verb: Option<String>,
    data: &mut Value,
) -> Result<Path, Error> {
    let Picked { mut pointer, is_secret, path: recorded, .. } = picked;
    pointer.locators.get_mut(..=card).into_iter().for_each(|first| first.rotate_right(1));
    if let Some(path) = path {
        let step = aimed(pointer, &path, recorded.as_ref() == Some(&path), data)?;
        return Edit::at(Change::Edit, &path, step).apply(data).map_err(refusal);
    }
    let verb = verb.as_deref().unwrap_or(picked.verb);
    let name =
        unused(slug(&pointer.field, if verb == "extract" { "result" } else { "text" }), |name| {
            is_taken(data, name)
        });
    let step = match Action::step(verb, &pointer.name, &format!("{{{{{name}}}}}").into()) {
        Some(step) => step,
        None if verb == "extract" => json!({ verb: name.replace('_', " "), "store_as": name }),
        None => json!({ verb: pointer.name }),
    };
    if Action::read(verb, &step).is_some_and(|action| action.is_entry()) {
        let kind = if is_secret { "secret" } else { "string" };
        declare_input(data, &name, json!({ "type": kind, "description": pointer.name }));
        let options = Some((name, pointer.options.clone())).filter(|(_, all)| !all.is_empty());
        editor.file.remember_options(
            &editor.studio.app.home,
            &editor.file.title(),
            options.into_iter().collect(),
        )?;
    }
    let edit = Edit::at(Change::Add, &Path::default(), pointer.applied_to(&step));
    // A result is to be read from the page on show, which a step that has not run would turn away from.
    let has_run = |at: &usize| {
        let state = editor.studio.state.borrow();
        let mut steps = state.run.iter().flat_map(|shown| &shown.run.result.steps);
        state.is_at_end && steps.any(|it| it.path == Path::at(*at) && it.action == "extract")
    };
    let step_index = before_paging(data).filter(|at| verb == "extract" && !has_run(at));
    Edit { step_index, ..edit }.apply(data).map_err(refusal)
}

/// The place of the first of the steps at the end that turn a list's pages, and so leave another page than they began on.
fn before_paging(data: &Value) -> Option<usize> {
    let steps = data["steps"].as_array()?;
    let turns = |step: &&Value| step["method"] == "records" && step["pages"] != 1;
    Some(steps.len() - steps.iter().rev().take_while(turns).count()).filter(|at| *at < steps.len())
}

/// The step at `path`, with this element. Unless it `is_own`, the step is named after it too, and leaves its old row.
fn aimed(mut pointer: Pointer, path: &Path, is_own: bool, data: &Value) -> Result<Value, Error> {
    let mut step =
        data.pointer(&path.pointer()).and_then(Value::as_object).cloned().ok_or_else(outdated)?;
    if !is_own {
        step.retain(|key, value| {
            !matches!(key.as_str(), "within" | "frame") || value.to_string().contains("{{")
        });
        let has_value = step.contains_key("value");
        let is_named = |verb: &&str| !UNNAMED.contains(verb) && (*verb != "type" || has_value);
        let mut verbs =
            tabreel_script::grammar::forms().map(|form| form.action.name).filter(is_named);
        if let Some(verb) = verbs.find(|verb| step.get(*verb).is_some_and(Value::is_string)) {
            step.insert(verb.to_owned(), pointer.name.as_str().into());
        }
    }
    pointer.within.take_if(|_| step.contains_key("within"));
    Ok(pointer.applied_to(&step.into()))
}
