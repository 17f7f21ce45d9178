//! A step is a success only if it took effect.

use serde_json::{Value, json};
use tabreel_testbed::{Site, User};

use super::Agent;
use crate::user;

impl Agent {
    /// `step` is done on the first element that the words find.
    fn step_on(&mut self, query: &str, mut step: Value) -> Value {
        step["ref"] = self.find(query);
        json!([step])
    }

    #[track_caller]
    fn hears(&mut self, query: &str, step: Value, said: &str) {
        let steps = self.step_on(query, step);
        let changes = self.act(steps);
        assert_eq!(changes["messages"][0], said, "{changes}");
    }

    #[track_caller]
    fn leaves(&mut self, query: &str, step: Value, value: &str) {
        let steps = self.step_on(query, step);
        let changes = self.act(steps);
        assert_eq!(
            changes["changed_elements"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["value"] == value)
                .count(),
            1,
            "{changes}"
        );
    }

    #[track_caller]
    fn is_refused(&mut self, query: &str, step: Value, [kind, words]: [&str; 2]) {
        let steps = self.step_on(query, step);
        let error = self.fails(steps);
        assert!(
            error["kind"] == kind && error["message"].as_str().unwrap().contains(words),
            "{error}"
        );
    }
}

fn use_the_whole_mouse_and_keyboard(agent: &mut Agent) {
    agent.hears("Plane", json!({ "do": "right_click" }), "Menu of the plane");
    agent.hears(
        "canvas",
        json!({ "do": "click", "at": [200, 30], "modifiers": ["Shift"] }),
        "20 3 true",
    );
    agent.hears("bin Mallet", json!({ "do": "click" }), "glyph-bin Mallet");
    agent.hears("Dowels", json!({ "do": "double_click" }), "Opened Dowels");
    let finished = agent.find("Finished");
    agent.hears("draggable Stool", json!({ "do": "drag", "to": finished }), "Finished the stool");
    agent.hears("Digit", json!({ "do": "fill", "value": "4815" }), "Code 4815");
    agent.hears("Scan", json!({ "do": "fill", "value": "400638" }), "Scanned 400638");
    agent.leaves("Client", json!({ "do": "fill", "value": "Ann" }), "Ann");
    agent.hears("Height", json!({ "do": "fill", "value": "70" }), "Height 70");
    agent.hears("Cut list", json!({ "do": "fill", "value": "Four legs" }), "Four legs");
    agent.hears("Finishes", json!({ "do": "select", "value": ["Wax", "Lacquer"] }), "Wax+Lacquer");
    agent.hears("Joint", json!({ "do": "select", "value": "Dovetail" }), "Dovetailed");
    agent.leaves("Stain", json!({ "do": "select", "value": "Teak" }), "Teak");
    agent.leaves(
        "Notes",
        json!({ "do": "fill", "value": "Oil", "replace": "Sand" }),
        "Glue the legs. Oil the legs.",
    );
    agent.leaves(
        "Notes",
        json!({ "do": "fill", "value": "\nDone", "append": true }),
        "Glue the legs. Oil the legs.\nDone",
    );

    let [title, serial] = ["Title", "Serial"].map(|name| agent.find(name));
    let changes = agent.act(json!([
        { "do": "type", "ref": title, "value": "s" },
        { "do": "press", "value": "Home" },
        { "do": "type", "value": "Two " },
        { "do": "fill", "ref": serial, "value": "A1" },
    ]));
    assert!(
        changes.to_string().contains("\"Two Oak stools\"") && changes["url"].is_string(),
        "{changes}"
    );

    assert!(agent.does("click", "Catalogue", ())["url"].as_str().unwrap().ends_with("/article"));
    assert!(agent.act(json!([{ "do": "back" }]))["url"].as_str().unwrap().ends_with("/drafts/7"));
    let onward = agent.act(json!([{ "do": "forward" }, { "do": "reload" }]));
    assert!(onward["url"].as_str().unwrap().ends_with("/article"), "{onward}");
    assert_eq!(agent.fails(json!([{ "do": "forward" }]))["kind"], "no_effect");
}

fn workshop(user: &User) -> (Site, Agent) {
    let site = Site::start();
    user.json(&["sites", "allow", &site.url("/")]);
    let agent = Agent::open(user, &site.url("/workshop"));
    (site, agent)
}

#[test]
fn the_whole_mouse_and_keyboard_work_in_our_own_browser() {
    let user = user();
    use_the_whole_mouse_and_keyboard(&mut workshop(&user).1);
}

#[test]
fn the_whole_mouse_and_keyboard_work_in_a_hidden_tab_of_the_users() {
    let user = user();
    let _browser = user.start_browser("profile", &[]);
    let (_site, mut agent) = workshop(&user);
    use_the_whole_mouse_and_keyboard(&mut agent);
}

#[test]
fn a_control_that_does_not_take_its_value_says_what_it_holds() {
    let user = user();
    let (site, mut agent) = workshop(&user);
    std::fs::create_dir_all(user.path("home/uploads")).unwrap();
    user.save("home/uploads/stool.txt", "three legs");
    let waiting = agent.find("Finished");
    for (query, step, said) in [
        ("Serial", json!({ "do": "fill", "value": "AB1234" }), ["no_effect", "holds \"AB12\""]),
        (
            "Lock",
            json!({ "do": "fill", "value": "x", "replace": "her" }),
            ["not_allowed", "a secret"],
        ),
        ("Wood", json!({ "do": "select", "value": "Ebony" }), ["no_effect", "holds \"Oak\""]),
        ("Glue", json!({ "do": "select", "value": "Casein" }), ["no_effect", "hide"]),
        ("Height", json!({ "do": "fill", "value": "75" }), ["no_effect", "holds \"50\""]),
        ("Drawing", json!({ "do": "upload", "value": "stool.txt" }), ["no_effect", "holds none"]),
        ("Anvil", json!({ "do": "drag", "to": waiting }), ["no_effect", "is where it was"]),
        (
            "Notes",
            json!({ "do": "fill", "value": "feet", "replace": "legs" }),
            ["ambiguous", "2 times"],
        ),
        ("canvas", json!({ "do": "click", "at": [300, 5] }), ["invalid_argument", "240 by 100"]),
    ] {
        agent.is_refused(query, step, said);
    }
    assert_eq!(agent.does("click", "Polish", ())["warnings"][0]["kind"], "no_effect");
    assert_eq!(agent.does("click", "Sweep", ())["warnings"], Value::Null);
    let weigh = agent.find("Weigh");
    let weighed =
        agent.act(json!([{ "do": "click", "ref": weigh }, { "do": "wait", "value": "42000" }]));
    assert_eq!(weighed["messages"], json!(["42000"]));

    agent.does("click", "Order", ());
    assert_eq!(agent.fails(json!([{ "do": "reload" }]))["kind"], "not_allowed");
    assert_eq!(site.count("POST 127.0.0.1"), 1);
}

#[test]
fn what_can_be_used_is_listed_under_its_own_name() {
    let user = user();
    let (_site, mut agent) = workshop(&user);
    let found = agent.mcp.json("find_elements", json!({ "tab": agent.tab }));
    let line = |it: &Value| {
        ["role", "name", "context", "value"]
            .map(|key| it[key].as_str().unwrap_or_default())
            .join("|")
    };
    let listed: Vec<_> = found["elements"].as_array().unwrap().iter().map(line).collect();
    for expected in [
        "clickable|pin|Chisel|",
        "clickable|bin|Mallet|",
        "clickable|Dowels||",
        "combobox|Turner||Not chosen",
        "slider|Height||50",
        "textbox|Cut list||",
        "draggable|Stool|Waiting|",
    ] {
        assert!(listed.iter().any(|line| line == expected), "{expected}: {listed:#?}");
    }
    assert!(
        !found.to_string().contains("Homepage") && found.to_string().contains("[240,100]"),
        "{found}"
    );
}

#[test]
fn what_shows_only_at_the_next_step_is_checked_then() {
    let site = Site::start();
    let page = "<form onsubmit=\"fetch('/sent'); return false\">\
        <label>Code <input onblur='this.value = this.value.slice(0, 4)'></label>\
        <label>Town <input onblur='this.value = this.value.toUpperCase()'></label>\
        <label><input type=checkbox onclick=\"confirm('Sure?'); return false\"> Insured</label>\
        <button>Send</button></form><canvas width=200 height=200></canvas><p tabindex=0>Plan</p>";
    let user = user();
    let mut agent = Agent::open(&user, &site.publish("/later", page.into()));
    let said = ["no_effect", "when it was left, and holds \"AB12\""];
    for next in
        [("Send", json!({ "do": "click" })), ("Town", json!({ "do": "fill", "value": "Hull" }))]
    {
        agent.does("fill", "Code", "AB12345");
        agent.is_refused(next.0, next.1, said);
    }
    assert!(!site.saw("/sent"));
    agent.does("fill", "Code", "AB12");
    agent.does("fill", "Town", "Oban");
    agent.does("click", "Send", Value::Null);
    assert!(site.saw("/sent"));

    agent.does("check", "Insured", Value::Null);
    let refused = agent.fails(json!([{ "do": "dialog", "value": "accept" }]));
    assert!(refused["message"].as_str().unwrap().contains("still not ticked"), "{refused}");
    agent.is_refused(
        "Plan",
        json!({ "do": "type", "value": "abc" }),
        ["no_effect", "nothing happened"],
    );
}
