//! Selenium IDE's `.side` projects: their tests, blocks and variables.

mod commands;
mod pointer;

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Import, Imported};
use crate::{MOST_STEPS, Problem, did_you_mean};

const DEEPEST: usize = 12;

#[derive(Deserialize)]
pub struct Project {
    #[serde(default)]
    name: String,
    #[serde(default)]
    url: String,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    #[serde(default)]
    name: String,
    commands: Vec<Command>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Command {
    command: String,
    target: String,
    /// Other locators, each with its strategy.
    targets: Vec<Vec<String>>,
    value: String,
    comment: String,
    window_handle_name: Option<String>,
}

type Commands<'a> = std::iter::Enumerate<std::slice::Iter<'a, Command>>;

struct Reader<'a> {
    project: &'a Project,
    import: Import,
    /// The variables whose values are known before the run.
    constants: HashMap<String, Value>,
    /// Those that a step stores.
    stored: BTreeSet<String>,
    /// The targets that have been typed into since the last `open`.
    filled: BTreeSet<String>,
    /// Each window handle's tab, from 1.
    windows: HashMap<String, usize>,
    tab: usize,
    tabs: usize,
    frame: Vec<usize>,
    held: pointer::Held,
    /// How many blocks, and how many called tests, are open.
    blocks: usize,
    calls: usize,
    count: usize,
}

pub fn import(project: &Project, only: Option<&str>) -> Result<Imported, Problem> {
    let is_called = |test: &Test| {
        project
            .tests
            .iter()
            .flat_map(|other| &other.commands)
            .any(|one| one.command == "run" && one.target == test.name)
    };
    let is_wanted = |test: &&Test| only.map_or_else(|| !is_called(test), |only| test.name == only);
    let tests: Vec<_> = project.tests.iter().filter(is_wanted).collect();
    let (import, constants, stored, filled, windows, frame) = Default::default();
    let mut reader = Reader {
        project,
        import,
        constants,
        stored,
        filled,
        windows,
        frame,
        held: pointer::Held::default(),
        tab: 1,
        tabs: 1,
        blocks: 0,
        calls: 0,
        count: 0,
    };
    let (name, steps) = match tests.as_slice() {
        [] => {
            let names: Vec<_> = project.tests.iter().map(|test| test.name.as_str()).collect();
            let hint = did_you_mean(only.unwrap_or_default(), &names, "Its tests are");
            return Err(Problem::on_line(1, "the project has no such test", hint));
        }
        [test] => (&test.name, reader.test(test)?),
        _ => {
            let mut steps = Vec::new();
            for (number, test) in (1..).zip(tests) {
                (reader.constants, reader.frame) = Default::default();
                let (name, own) = (format!("{number}. {}", test.name), reader.test(test)?);
                steps.push(json!({ "sequence": name, "steps": or_nothing(own) }));
            }
            (&project.name, steps)
        }
    };
    reader.end_press();
    Ok(reader.import.finish(name, steps, None))
}

impl<'a> Reader<'a> {
    fn test(&mut self, test: &'a Test) -> Result<Vec<Value>, Problem> {
        match self.block(test, &mut test.commands.iter().enumerate())? {
            (steps, None) => Ok(steps),
            (_, Some(stray)) => Err(self.fault(&format!("`{}` closes nothing", stray.command))),
        }
    }

    /// Steps up to the command that ends a block, which is returned too.
    fn block(
        &mut self,
        test: &'a Test,
        rest: &mut Commands<'a>,
    ) -> Result<(Vec<Value>, Option<&'a Command>), Problem> {
        let mut steps = Vec::new();
        while let Some((at, command)) = rest.next() {
            self.import.place = format!("{:?}, command {}", test.name, at + 1);
            self.count += 1;
            if self.count > MOST_STEPS || self.blocks + self.calls > DEEPEST {
                return Err(self.fault("there are too many commands, or they nest too deeply"));
            }
            let verb = command.command.as_str();
            match verb {
                "" => {}
                "end" | "else" | "elseIf" | "repeatIf" => return Ok((steps, Some(command))),
                "if" | "while" | "do" | "times" | "forEach" => {
                    self.blocks += 1;
                    steps.extend(self.flow(command, test, rest)?);
                    self.blocks -= 1;
                }
                "run" => {
                    let called = self.project.tests.iter().find(|test| test.name == command.target);
                    let called =
                        called.ok_or_else(|| self.fault("it runs a test that is not there"))?;
                    self.calls += 1;
                    steps.extend(self.test(called)?);
                    self.calls -= 1;
                }
                _ if verb.starts_with("//") => self.import.leave_out(verb, "it is turned off"),
                _ => match self.convert(command, test.commands.get(at + 1)) {
                    Ok(mut converted) => {
                        let first = converted.first_mut().filter(|_| !command.comment.is_empty());
                        first
                            .into_iter()
                            .for_each(|step| step["description"] = command.comment.as_str().into());
                        steps.extend(converted);
                    }
                    Err(why) => self.import.leave_out(verb, why),
                },
            }
        }
        Ok((steps, None))
    }

    fn flow(
        &mut self,
        opening: &'a Command,
        test: &'a Test,
        rest: &mut Commands<'a>,
    ) -> Result<Vec<Value>, Problem> {
        let (name, place) = (format!("loop {}", self.count), self.import.place.clone());
        let list = self.constants.get(&opening.target).cloned();
        if opening.command != "if" {
            // A condition is read again after the body, which may have changed what it is about.
            self.forget_what_changes(rest.clone());
        }
        self.stored.extend((opening.command == "forEach").then(|| opening.value.clone()));
        let (mut branches, mut head) = (Vec::new(), opening);
        let closing = loop {
            let is_conditional = matches!(head.command.as_str(), "if" | "elseIf" | "while");
            let condition = is_conditional.then(|| self.condition(&head.target));
            let (steps, closing) = self.block(test, rest)?;
            branches.push((condition, or_nothing(steps)));
            head = closing
                .ok_or_else(|| self.fault(&format!("`{}` is never closed", opening.command)))?;
            if opening.command != "if" || !head.command.starts_with("else") {
                break head;
            }
        };
        let (condition, body) = branches.first().cloned().unwrap_or_default();
        let again = json!({ "goto": name });
        Ok(vec![match (opening.command.as_str(), opening.target.parse::<usize>()) {
            ("if", _) => {
                let fold =
                    |otherwise: Vec<Value>, (condition, then): (Option<Value>, Vec<Value>)| {
                        match condition {
                            None => then,
                            Some(condition) if otherwise.is_empty() => {
                                vec![json!({ "if": condition, "then": then })]
                            }
                            Some(condition) => {
                                vec![json!({ "if": condition, "then": then, "else": otherwise })]
                            }
                        }
                    };
                if branches.len() > DEEPEST {
                    return Err(self.fault("the `if` has too many branches"));
                }
                return Ok(branches.into_iter().rev().fold(Vec::new(), fold));
            }
            ("while", _) => {
                json!({ "sequence": name, "steps": [{ "if": condition, "then": ([body, vec![again]].concat()) }] })
            }
            ("do", _) => {
                let repeat = json!({ "if": self.condition(&closing.target), "then": [again] });
                json!({ "sequence": name, "steps": ([body, vec![repeat]].concat()) })
            }
            ("times", Ok(count @ 1..=1000)) => {
                json!({ "for_each": (1..=count).collect::<Vec<_>>(), "steps": body })
            }
            ("forEach", _) => {
                let list = list.unwrap_or_else(|| self.variable(&opening.target).into());
                json!({ "for_each": list, "as": opening.value, "steps": body })
            }
            _ => {
                self.import.place = place;
                self.import.leave_out(
                    "times, and all that it repeats",
                    "its count is not a number from 1 to 1000",
                );
                return Ok(Vec::new());
            }
        }])
    }

    fn forget_what_changes(&mut self, later: Commands) {
        let stores = later.filter(|(_, one)| {
            one.command.starts_with("store") || one.command.starts_with("execute")
        });
        stores.for_each(|(_, one)| drop(self.constants.remove(&one.value)));
    }

    fn condition(&mut self, code: &str) -> Value {
        json!({ "js_eval": self.filled(code, Value::to_string) })
    }

    fn text(&mut self, written: &str) -> String {
        self.filled(&written.replace("\\n", "\n"), crate::text)
    }

    /// With each `${name}` as its value where that is known, and otherwise as a variable.
    fn filled(&mut self, written: &str, show: fn(&Value) -> String) -> String {
        let mut parts = written.split("${");
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            filled += &match part.split_once('}') {
                Some((name, rest)) => {
                    self.constants.get(name).map(show).unwrap_or_else(|| self.variable(name)) + rest
                }
                None => format!("${{{part}"),
            };
        }
        filled
    }

    /// One that no step stores becomes an input.
    fn variable(&mut self, name: &str) -> String {
        let root = name.split('.').next().unwrap_or_default();
        if !self.stored.contains(root) {
            self.import.inputs.entry(root).or_insert(json!({ "type": "string" }));
        }
        format!("{{{{{name}}}}}")
    }

    fn fault(&self, why: &str) -> Problem {
        Problem::on_line(
            1,
            format!("{}: {why}", self.import.place),
            "Mend the test in Selenium IDE.",
        )
    }
}

/// A list of steps cannot be empty.
fn or_nothing(steps: Vec<Value>) -> Vec<Value> {
    if steps.is_empty() { vec![json!({ "wait": 0 })] } else { steps }
}
