//! Controls that we did not write. An agent uses each in a hidden tab of the user's browser and saves that, and the
//! script is replayed with another value. Each time the component itself says what it holds.

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Page, Site, User};

use super::Agent;
use crate::user;

fn use_each(library: &str) {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    user.json(&["sites", "allow", &site.url("/")]);
    let address = site.component(library);
    let (page, front) = (browser.open(&address), browser.open(&site.url("/article")));
    front.bring_to_front();
    page.wait_for("!!window.uses");
    let mut agent = Agent { mcp: Mcp::start(&user, &[]), tab: user.tab_showing(library) };
    for name in page.eval("uses").as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        let show = || {
            page.call("Page.navigate", json!({ "url": format!("{address}?{name}") }));
            page.wait_for(&format!("location.search == '?{name}' && !!window.state"));
        };
        try_one(&user, &mut agent, &page, &format!("{library}-{name}"), show);
    }
}

fn try_one(user: &User, agent: &mut Agent, page: &Page, name: &str, show: impl Fn()) {
    show();
    let how = page.eval("use");
    let steps = |agent: &mut Agent, given: &Value| {
        let (mut step, query) = (how["step"].clone(), how["find"].as_str().unwrap());
        if how["named"] == true {
            step["ref"] = agent.find(format!("{} {query}", given.as_str().unwrap()).trim());
        } else {
            (step["ref"], step["value"]) = (agent.find(query), given.clone());
        }
        step["to"] = how["to"].as_str().map(|to| agent.find(to)).into();
        json!([step])
    };
    let [first, second] = [0, 1].map(|at| &how["tries"][at]);
    let given = steps(agent, &first[0]);
    let acted = agent.mcp.call("act", json!({ "tab": agent.tab, "steps": given }));
    assert_eq!(
        (&acted["isError"], &page.eval("state()")),
        (&json!(false), &first[1]),
        "{name}: {acted}"
    );

    let inputs =
        |given: &Value| if given.is_null() { json!({}) } else { json!({ "given": given }) };
    let saved = agent.mcp.json(
        "save_actions",
        json!({ "tab": agent.tab, "script": name, "inputs": inputs(&first[0]) }),
    );
    let input = format!("given={}", tabreel_script::text(&second[0]));
    let arguments = ["run", name, "--json", "--tab", &agent.tab, "--input", &input];
    let run = user.run(&arguments[..if second[0].is_null() { 5 } else { 7 }]).json();
    let script = std::fs::read_to_string(saved["file"].as_str().unwrap()).unwrap();
    assert_eq!(
        (&run["status"], &page.eval("state()")),
        (&json!("passed"), &second[1]),
        "{script}{run}"
    );

    if !how["refuses"].is_null() {
        let given = steps(agent, &how["refuses"]);
        assert_eq!(agent.fails(given)["kind"], "no_effect", "{name}");
    }
}

#[test]
fn the_controls_of_mui() {
    use_each("mui-controls");
}

#[test]
fn the_controls_of_ant_design() {
    use_each("ant-controls");
}

#[test]
fn masks_pickers_sliders_and_lists() {
    use_each("fields");
}

#[test]
fn editors_of_code() {
    use_each("code-editors");
}

#[test]
fn editors_of_formatted_text() {
    use_each("rich-editors");
}

#[test]
fn lists_boards_and_maps_that_are_dragged() {
    use_each("dragging");
}
