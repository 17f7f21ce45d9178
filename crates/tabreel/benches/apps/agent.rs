//! Doing steps through MCP as an agent would, saving them, and replaying the script.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, User};

pub type Inputs = BTreeMap<String, String>;

const SCRIPT: &str = "task";

pub struct Agent {
    user: User,
    /// Where to keep each call and its answer.
    log: Option<File>,
    /// What Tabreel warned of.
    pub warnings: Vec<Value>,
}

impl Agent {
    pub fn new(user: User, log: Option<File>) -> Self {
        Self { user, log, warnings: Vec::new() }
    }

    /// A step is one of `act`, with `on` in place of a `ref`: how its element's role, name and perhaps context begin.
    /// An empty name stands for an element that has none.
    pub fn do_and_save(
        &mut self,
        url: &str,
        steps: Vec<Value>,
        inputs: &Inputs,
    ) -> Result<(), String> {
        let mut mcp = Mcp::start(&self.user, &[]);
        let mut call = |tool: &str, arguments: Value| self.call(&mut mcp, tool, &arguments);
        let tab = call("open_tab", json!({ "url": url }))?["tab"].take();
        for mut step in steps {
            if let Some(wanted) = step.as_object_mut().unwrap().remove("on") {
                let wanted: Vec<String> = serde_json::from_value(wanted).unwrap();
                let query = wanted[1..].join(" ");
                let found = call("find_elements", json!({ "tab": tab, "query": query }))?;
                let is_wanted = |element: &&Value| {
                    let said = ["role", "name", "context"].map(|key| element[key].as_str());
                    said.iter().zip(&wanted).all(|(said, wanted)| {
                        said.is_some_and(|it| {
                            it.starts_with(wanted) && it.is_empty() == wanted.is_empty()
                        })
                    })
                };
                let first = found["elements"].as_array().unwrap().iter().find(is_wanted);
                step["ref"] = first.ok_or(format!("{wanted:?} is not in {found}"))?["ref"].clone();
            }
            call("act", json!({ "tab": tab, "steps": [step] }))?;
        }
        let saved =
            call("save_actions", json!({ "tab": tab, "script": SCRIPT, "inputs": inputs }))?;
        self.keep(&std::fs::read_to_string(saved["file"].as_str().unwrap()).unwrap());
        Ok(())
    }

    /// Returns the run's result.
    pub fn replay(&mut self, inputs: &Inputs) -> Value {
        let inputs: Vec<_> =
            inputs.iter().map(|(name, value)| format!("--input={name}={value}")).collect();
        let mut arguments = vec!["run", SCRIPT, "--json", "--frozen"];
        arguments.extend(inputs.iter().map(String::as_str));
        let run = self.user.run(&arguments).json();
        self.note(&arguments.join(" "), &run);
        run
    }

    fn call(&mut self, mcp: &mut Mcp, tool: &str, arguments: &Value) -> Result<Value, String> {
        let result = mcp.call(tool, arguments.clone());
        let answer = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        self.note(&format!("{tool} {arguments}"), &answer);
        if result["isError"] == true {
            Err(format!("{tool} {arguments}: {answer}"))
        } else {
            Ok(answer)
        }
    }

    fn note(&mut self, asked: &str, answer: &Value) {
        self.keep(&format!("> {asked}\n{answer}"));
        self.warnings.extend(answer["warnings"].as_array().into_iter().flatten().cloned());
    }

    fn keep(&mut self, text: &str) {
        self.log.iter_mut().for_each(|log| writeln!(log, "{text}").unwrap());
    }
}
