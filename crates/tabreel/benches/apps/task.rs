//! The tasks in `tasks/`. Each is done, replayed and refused, and judged each time by the application's own records.

use std::fs::File;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tabreel_testbed::User;

use crate::agent::{Agent, Inputs};
use crate::server::Application;
use crate::{PASSWORD, gitea};

pub const HEADER: &str =
    "| Application | Task | Steps | Done | Replayed | Refused |\n|---|---|---|---|---|---|";

/// In any text, `{{NAME}}` stands for an input, for `password`, or for the application's `folder`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tasks {
    start: String,
    /// The steps that each task begins with.
    log_in: Vec<Value>,
    task: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    name: String,
    steps: Vec<Value>,
    records: Records,
    /// The lines that the records gain.
    adds: String,
    done_with: Inputs,
    replayed_with: Inputs,
    refused_with: Inputs,
    /// Words of the page, which the refused run has to give.
    refusal: String,
}

/// How to list, as lines, all that a task could change.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Records {
    Sql(String),
    Git(String),
}

struct Trial<'a> {
    apps: &'a Path,
    application: &'a Application,
    task: &'a Task,
    agent: Agent,
}

/// Prints a row for each task, and returns what was wrong.
pub fn try_all(
    name: &str,
    application: &Application,
    apps: &Path,
    user: impl Fn() -> User,
) -> Vec<String> {
    let file = format!("{}/benches/apps/tasks/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let tasks: Tasks = toml_edit::de::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    let mut faults = Vec::new();
    for task in &tasks.task {
        let log = std::env::var_os("TABREEL_READINGS").map(|folder| {
            let file = format!("{name}-{}.log", task.name.replace(' ', "-"));
            File::create(Path::new(&folder).join(file)).unwrap()
        });
        let agent = Agent::new(user().with("TABREEL_SECRET_PASSWORD", PASSWORD), log);
        let mut trial = Trial { apps, application, task, agent };
        let steps = [&tasks.log_in[..], &task.steps].concat();
        let mut outcomes = vec![trial.do_once(&tasks.start, &steps)];
        if outcomes.iter().all(Result::is_ok) {
            outcomes.extend([trial.replay(), trial.be_refused()]);
        }
        let [done, replayed, refused] = [0, 1, 2].map(|at| match outcomes.get(at) {
            Some(Ok(())) => "yes",
            Some(Err(_)) => "WRONG",
            None => "not tried",
        });
        println!("| {name} | {} | {} | {done} | {replayed} | {refused} |", task.name, steps.len());
        let wrong = outcomes.into_iter().filter_map(Result::err);
        let alarms = trial.agent.warnings.iter().map(|warning| format!("a false alarm: {warning}"));
        faults.extend(wrong.chain(alarms).map(|fault| format!("{name}, {}: {fault}", task.name)));
    }
    faults
}

impl Trial<'_> {
    fn do_once(&mut self, start: &str, steps: &[Value]) -> Result<(), String> {
        let inputs = &self.task.done_with;
        let before = self.records(inputs);
        let mut steps = steps.to_vec();
        steps.iter_mut().for_each(|step| self.fill_in_all(step, inputs));
        self.agent.do_and_save(&format!("{}{start}", self.application.site), steps, inputs)?;
        self.has_gained(&before, &self.task.adds, inputs)
    }

    fn replay(&mut self) -> Result<(), String> {
        let inputs = &self.task.replayed_with;
        let before = self.records(inputs);
        let run = self.agent.replay(inputs);
        if run["status"] != "passed" {
            return Err(format!("the replay did not pass: {}", summary(&run)));
        }
        self.has_gained(&before, &self.task.adds, inputs)
    }

    fn be_refused(&mut self) -> Result<(), String> {
        let inputs = &self.task.refused_with;
        let before = self.records(inputs);
        let run = self.agent.replay(inputs);
        self.has_gained(&before, "", inputs)?;
        let said = run["failure"]["message"].as_str().unwrap_or_default();
        if run["status"] == "failed" && said.contains(&self.task.refusal) {
            return Ok(());
        }
        Err(format!("the run did not fail with {:?}: {}", self.task.refusal, summary(&run)))
    }

    /// Holds if the records are as they were, but for these lines.
    fn has_gained(&self, before: &[String], lines: &str, inputs: &Inputs) -> Result<(), String> {
        let mut gained = self.records(inputs);
        for line in before {
            let at = gained.iter().position(|kept| kept == line);
            gained.remove(at.ok_or(format!("the records lost {line:?}"))?);
        }
        let expected = self.fill_in(lines, inputs);
        if gained.iter().eq(expected.lines()) {
            return Ok(());
        }
        Err(format!("the records gained {gained:?}, not {expected:?}"))
    }

    fn records(&self, inputs: &Inputs) -> Vec<String> {
        let text = match &self.task.records {
            Records::Git(arguments) => gitea::git(self.apps, self.application, arguments),
            Records::Sql(sql) => {
                let rows = self.application.database.query(&self.fill_in(sql, inputs));
                rows.iter().map(|row| row.join(" | ") + "\n").collect()
            }
        };
        text.lines().map(str::to_owned).collect()
    }

    fn fill_in_all(&self, value: &mut Value, inputs: &Inputs) {
        match value {
            Value::String(text) => *text = self.fill_in(text, inputs),
            Value::Array(items) => items.iter_mut().for_each(|item| self.fill_in_all(item, inputs)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|item| self.fill_in_all(item, inputs))
            }
            _ => {}
        }
    }

    fn fill_in(&self, text: &str, inputs: &Inputs) -> String {
        let fixed =
            [("password", PASSWORD), ("folder", self.application.folder.path().to_str().unwrap())];
        let values =
            inputs.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(fixed);
        values.fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
    }
}

fn summary(run: &Value) -> String {
    let said = [&run["status"], &run["error"], &run["failure"]["message"], &run["messages"]];
    said.iter().filter(|part| !part.is_null()).map(|part| format!("{part} ")).collect()
}
