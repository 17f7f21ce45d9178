//! Acting, scripts, recording and the tools around them.

mod acting;
mod batches;
mod controls;
mod cuts;
mod effects;
mod files;
mod gestures;
mod grids;
mod guards;
mod healing;
mod inspecting;
mod interchange;
mod long_lists;
mod recording;
mod redesigns;
mod refusals;
mod running;
mod saving;
mod secrets;
mod tools;
mod waiting;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site, User};

/// An agent with one tab.
struct Agent {
    mcp: Mcp,
    tab: String,
}

impl Agent {
    fn open(user: &User, url: &str) -> Self {
        let mut agent = Self { mcp: Mcp::start(user, &[]), tab: String::new() };
        agent.go(url);
        agent
    }

    fn go(&mut self, url: &str) {
        self.tab =
            self.mcp.json("open_tab", json!({ "url": url }))["tab"].as_str().unwrap().to_owned();
    }

    /// The ref of the first element that the words find.
    #[track_caller]
    fn find(&mut self, query: &str) -> Value {
        let found = self.mcp.json("find_elements", json!({ "tab": self.tab, "query": query }));
        assert!(found["elements"][0].is_object(), "{query}: {found}");
        found["elements"][0]["ref"].clone()
    }

    #[track_caller]
    fn act(&mut self, steps: Value) -> Value {
        self.mcp.json("act", json!({ "tab": self.tab, "steps": steps }))
    }

    #[track_caller]
    fn does(&mut self, verb: &str, query: &str, value: impl Into<Value>) -> Value {
        let found = self.find(query);
        self.act(json!([{ "do": verb, "ref": found, "value": value.into() }]))
    }

    #[track_caller]
    fn fails(&mut self, steps: Value) -> Value {
        self.mcp.error("act", json!({ "tab": self.tab, "steps": steps }))
    }
}

/// Puts a script into the scripts folder, and returns its path.
fn script(user: &User, site: &Site, name: &str, page: &str, rest: &str) -> String {
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    user.save(
        &format!("home/scripts/{name}.nav.yaml"),
        format!("name: {name}\nstart_url: {}\n{rest}", site.url(page)),
    )
}

fn healed(run: &Value) -> Vec<&str> {
    let steps = run["steps"].as_array().unwrap().iter();
    steps.filter(|step| step["healed"] == true).map(|step| step["path"].as_str().unwrap()).collect()
}
