//! The checks that the grammar cannot make: variables, jumps and weak locators.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use tabreel_locate::Stability;

use crate::problem::{did_you_mean, nearest};
use crate::value::text;
use crate::*;

const MOST_VARIABLES: usize = 10_000;

#[derive(Debug)]
pub struct Checked {
    /// None if any problem is an error.
    pub script: Option<Script>,
    /// Errors first, then by line.
    pub problems: Vec<Problem>,
    pub step_count: usize,
    /// The variables that it uses.
    pub variables: Vec<String>,
    /// Those of them that nothing declares.
    pub undeclared: Vec<String>,
}

impl Document {
    /// Nothing else can be said of a script in another version of the format, nor may it be edited.
    pub(crate) fn check_version(&self) -> Result<(), Problem> {
        let version = text(&self.data["version"]);
        if matches!(version.split('.').next(), Some("2" | "")) {
            return Ok(());
        }
        let message =
            format!("this is version {version} of the format, and Tabreel reads version 2");
        let problem =
            Problem::error("/version", message, "Upgrade Tabreel, or write `version: 2.0.0`.");
        Err(Problem { line: self.line_of("/version"), ..problem })
    }

    pub fn check(&self) -> Checked {
        let mut problems = grammar::check(&self.data);
        let mut script = Script::read(&self.data);
        let (step_count, mut variables) = (script.all_steps().len(), Vec::new());
        let declared = script.inputs.len();
        if let Err(problem) = self.check_version() {
            problems = vec![problem];
        } else if step_count > MOST_STEPS {
            let message =
                format!("the script has {step_count} steps, and the limit is {MOST_STEPS}");
            problems = vec![Problem::error("/steps", message, "Split it, or use `for_each`.")];
        } else if problems.is_empty() {
            review_head(&script, &mut problems);
            review_steps(&script, &self.data, &mut problems);
            variables = review_variables(&mut script, &self.data, &mut problems);
        }
        problems.iter_mut().for_each(|problem| problem.line = self.line_of(&problem.pointer));
        problems.sort_by_key(|problem| (problem.severity, problem.line));
        let is_valid = problems.iter().all(|problem| problem.severity == Severity::Warning);
        let undeclared = script.inputs.iter().skip(declared).map(|it| it.name.clone()).collect();
        Checked { script: is_valid.then_some(script), problems, step_count, variables, undeclared }
    }
}

fn review_head(script: &Script, problems: &mut Vec<Problem>) {
    let address = script.start_url.trim().to_lowercase();
    if !["http://", "https://", "{{", "about:blank"].iter().any(|start| address.starts_with(start))
    {
        let hint = "Begin it with https:// or http://.";
        problems.push(Problem::error("/start_url", "`start_url` is not a web address", hint));
    }
    for input in &script.inputs {
        let (at, name) = (format!("/inputs/{}", input.name), &input.name);
        problems.extend(match (input.kind, &input.default) {
            (InputKind::Secret, Some(_)) => {
                let hint =
                    format!("Remove it, and run `tabreel secret set {name} --origin ORIGIN`.");
                Some(Problem::error(&at, format!("the secret `{name}` has a default"), hint))
            }
            (InputKind::Select, _) if input.options.is_empty() => Some(Problem::error(
                &at,
                format!("`{name}` has no options"),
                "List them under `options`.",
            )),
            (_, default) => {
                default.as_ref().and_then(|value| input.accept(value).err()).map(|wanted| {
                    Problem::error(
                        &at,
                        format!("the default of `{name}` does not fit"),
                        format!("Give {wanted}."),
                    )
                })
            }
        });
    }
}

fn review_steps(script: &Script, data: &Value, problems: &mut Vec<Problem>) {
    let steps = script.all_steps();
    let sequences = steps.iter().filter_map(|step| match &step.kind {
        StepKind::Sequence { name, .. } => Some((name.as_str(), &step.path)),
        _ => None,
    });
    let sequences: Vec<_> = sequences.collect();
    let loops: Vec<_> = steps.iter().filter(|step| step.verb == "for_each").collect();
    let mut named = HashSet::new();
    let mut errors = 0;
    for step in &steps {
        if errors > grammar::MOST_PROBLEMS {
            break;
        }
        let (at, label) =
            (step.path.pointer(), format!("Step {} ({})", step.path.label(), step.verb));
        let mut error = |message: String, hint: &str| {
            errors += 1;
            problems.push(Problem::error(&at, format!("{label} {message}"), hint))
        };
        match &step.kind {
            StepKind::Sequence { name, .. } if !named.insert(name) => {
                error(format!("is the second that is called {name:?}"), "Rename one of them.")
            }
            StepKind::Goto(name) => match sequences.iter().find(|(known, _)| known == name) {
                None => {
                    let names: Vec<_> = sequences.iter().map(|(name, _)| *name).collect();
                    error(
                        format!("names no sequence: {name:?}"),
                        &did_you_mean(name, &names, "The sequences are"),
                    );
                }
                Some((_, to))
                    if loops
                        .iter()
                        .any(|each| each.path.holds(to) && !each.path.holds(&step.path)) =>
                {
                    error("jumps into a `for_each`".into(), "Jump to a sequence around it.")
                }
                Some(_) => {}
            },
            StepKind::Act { action: Action::Upload(files), .. } if files.is_empty() => {
                error("has no file".into(), "Add `path`.")
            }
            StepKind::Act { action: Action::Drag(drag), .. } if !drag.has_one_end() => {
                error("does not have one end".into(), "Give either `to` or `by`.")
            }
            StepKind::Extract { method: Method::Attribute(name), .. } if name.is_empty() => {
                error("does not say which attribute".into(), "Add, say, `attribute: href`.")
            }
            StepKind::ForEach { over: Over::Values(list), .. }
                if !list.is_array() && template::sole_name(&text(list)).is_none() =>
            {
                error(
                    "has nothing to go through".into(),
                    "Give a list, a variable such as \"{{rows}}\", or `locators`.",
                )
            }
            _ => {}
        }
        let written = data.pointer(&at).unwrap_or(&Value::Null);
        let cases =
            written["switch"]["cases"].as_array().into_iter().flatten().map(|case| &case["then"]);
        let branches =
            [&written["then"], &written["else"], &written["catch"], &written["switch"]["default"]];
        for branch in branches
            .into_iter()
            .chain(cases)
            .filter(|branch| !branch.is_array() && !branch.is_null())
        {
            if !text(branch).starts_with("goto ") {
                error(format!("has the branch {branch}"), "Give a list of steps, or `goto NAME`.");
            }
        }
        for condition in step.conditions() {
            if let Condition::UrlMatches(pattern) = condition
                && names_in(pattern).next().is_none()
                && regex::Regex::new(pattern).is_err()
            {
                error(
                    format!("has {pattern:?}, which is not a regular expression"),
                    "Correct it, or use `url_contains`.",
                );
            }
        }
        problems.extend(
            weakness(step)
                .map(|(message, hint)| Problem::warning(&at, format!("{label} {message}"), hint)),
        );
    }
}

fn weakness(step: &Step) -> Option<(&'static str, &'static str)> {
    if let StepKind::Extract { store_as: None, method, .. } = &step.kind
        && !matches!(method, Method::Records(Records { path: Some(_), .. }))
    {
        return Some(("keeps nothing", "Add `store_as`, with a name for the output."));
    }
    let (target, purpose) = step.target()?;
    let is_weak = target.locators.iter().all(|locator| locator.kind.stability() == Stability::Low);
    match target.locators.as_slice() {
        [] if template::sole_name(&target.description).is_none() => Some((
            "has no locators defined",
            "Its element is found by the description. Add locators to say which is meant.",
        )),
        [_, ..] if is_weak && purpose != tabreel_locate::Purpose::Read => Some((
            "uses only low-stability locators",
            "Add a `test_id`, a `label`, or a `role` with `named`.",
        )),
        _ => None,
    }
}

/// Adds an input for each variable that nothing declares. Returns all that are used.
fn review_variables(script: &mut Script, data: &Value, problems: &mut Vec<Problem>) -> Vec<String> {
    let mut uses = Vec::new();
    for key in ["start_url", "steps"] {
        gather_uses(&data[key], &format!("/{key}"), &mut uses);
    }
    let names: HashSet<_> = uses.iter().map(|(name, _)| name).collect();
    if names.len().max(script.inputs.len()) > MOST_VARIABLES {
        let message = format!("the script has more than {MOST_VARIABLES} variables");
        problems.push(Problem::error("/steps", message, "Split it, or use `for_each`."));
        return Vec::new();
    }
    let steps = script.all_steps();
    let made = steps.iter().filter_map(|step| match &step.kind {
        StepKind::ForEach { name, .. } => Some(name.as_str()),
        _ => step.store_as(),
    });
    let made: BTreeSet<String> = made.map(str::to_owned).collect();
    let typed: HashSet<_> = steps
        .iter()
        .filter(|step| matches!(&step.kind, StepKind::Act { action, .. } if action.is_typed()))
        .map(|step| step.path.pointer() + "/value")
        .collect();
    let mut used = Vec::new();
    for (name, at) in uses.into_iter().filter(|(_, at)| !at.ends_with("/description")) {
        let is_known = script.inputs.iter().any(|input| input.name == name);
        if !is_known && !made.contains(name) {
            let known = script
                .inputs
                .iter()
                .map(|input| input.name.as_str())
                .chain(made.iter().map(String::as_str));
            let meant = (problems.len() < grammar::MOST_PROBLEMS).then(|| nearest(name, known));
            let hint = meant.flatten().map_or("Declare it under `inputs`.".into(), |meant| {
                format!("Did you mean `{meant}`?")
            });
            let message = format!("`{name}` is not declared, so it is taken for a secret input");
            problems.push(Problem { is_undeclared: true, ..Problem::warning(&at, message, hint) });
            let (description, default, options) = Default::default();
            script.inputs.push(Input {
                name: name.to_owned(),
                kind: InputKind::Secret,
                required: true,
                description,
                default,
                options,
            });
        }
        let is_secret =
            script.inputs.iter().any(|input| input.name == name && input.kind == InputKind::Secret);
        if is_secret && !typed.contains(&at) {
            let hint =
                format!("If `{name}` is no secret, declare it under `inputs` with `type: string`.");
            problems.push(Problem::error(
                &at,
                format!("the secret `{name}` can only be the `value` of a `fill`"),
                hint,
            ));
        }
        if !used.iter().any(|known| known == name) {
            used.push(name.to_owned());
        }
    }
    for Input { name, .. } in script.inputs.iter().filter(|input| !used.contains(&input.name)) {
        let hint = format!("Use it as \"{{{{{name}}}}}\", or remove it.");
        problems.push(Problem::warning(
            &format!("/inputs/{name}"),
            format!("the input `{name}` is never used"),
            hint,
        ));
    }
    used
}

fn gather_uses<'a>(value: &'a Value, at: &str, uses: &mut Vec<(&'a str, String)>) {
    match value {
        Value::String(template) => {
            uses.extend(names_in(template).map(|name| (name, at.to_owned())))
        }
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(index, item)| gather_uses(item, &format!("{at}/{index}"), uses)),
        Value::Object(fields) => {
            for (key, value) in
                fields.iter().filter(|(key, _)| !matches!(key.as_str(), "schema" | "note"))
            {
                gather_uses(value, &format!("{at}/{key}"), uses);
            }
        }
        _ => {}
    }
}
