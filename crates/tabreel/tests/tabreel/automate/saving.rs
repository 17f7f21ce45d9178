//! Saving what an agent did.

use serde_json::json;
use tabreel_testbed::{Site, until};

use super::Agent;
use crate::user;

/// Waits until the allotment has been saved for `holder` with each `name/value` of `state`.
#[track_caller]
pub fn has_saved(site: &Site, holder: &str, state: &str) {
    for part in state.split_whitespace() {
        until(part, || (site.count(&format!("/did/{holder}/{part}/")) == 1).then_some(()));
    }
}

#[test]
fn what_was_chosen_or_done_in_a_pop_up_is_previewed_saved_and_checked() {
    let (site, user) = (Site::start(), user());
    let mut agent = Agent::open(&user, &site.url("/allotment"));
    agent.does("fill", "Holder", "Adda");
    agent.does("fill", "Holder", "Ada");
    agent.does("click", "button Shed", ());
    agent.does("check", "Sow Leek", ());
    for element in ["None yet", "Loam", "radio Shade", "Sown on", "Next month", "button 17"] {
        agent.does("click", element, ());
    }
    let (job, lane) = (agent.find("Weed"), agent.find("Begun"));
    agent.act(json!([{ "do": "drag", "ref": job, "to": lane }]));
    let popup = agent.does("click", "New bed", ())["new_tabs"][0].as_str().unwrap().to_owned();
    let tab = std::mem::replace(&mut agent.tab, popup);
    agent.does("fill", "Name of the bed", "East");
    agent.does("click", "Finish", ());
    agent.tab = tab.clone();
    agent.does("click", "button Save", ());

    let mut saving = json!({ "tab": tab, "script": "plot", "preview": true });
    let preview = agent.mcp.json("save_actions", saving.clone());
    let names = preview["inputs"].as_array().unwrap().iter().map(|input| &input["name"]);
    assert_eq!(
        json!(names.collect::<Vec<_>>()),
        json!(["holder", "soil", "light", "sown_on", "name_of_the_bed"]),
        "{preview}"
    );
    assert_eq!(preview["steps"][1], "click: Shed");
    assert!(!user.path("home/scripts/plot.nav.yaml").exists());
    saving["preview"] = false.into();
    agent.mcp.json("save_actions", saving.clone());
    saving["leave_out"] = json!([2]);
    saving["inputs"] =
        json!({ "crop": "Leek", "soil": "Loam", "light": "Shade", "job": "Weed", "lane": "Begun" });
    let saved = agent.mcp.json("save_actions", saving.clone());
    assert_eq!(
        (&saved["steps"][1], &saved["run"]),
        (&json!("check: Sow {{crop}}"), &json!("tabreel run plot"))
    );

    let inputs = json!({
        "holder": "Bea", "crop": "Kale", "soil": "Clay", "light": "Sun", "sown_on": "2030-05-02", "job": "Dig",
        "lane": "Over", "name_of_the_bed": "West",
    });
    let run = agent.mcp.json("run_script", json!({ "script": "plot", "inputs": inputs }));
    assert_eq!(run["status"], "passed", "{run}");
    has_saved(
        &site,
        "Bea",
        "ticked/s-Kale soil/Clay sown/2030-05-02 lanes/Planned-Weed-Begun-Over-Dig bed/West",
    );
    assert_eq!(site.count("/did/Bea/shift"), 0);

    let last = saved["steps"].as_array().unwrap().len() - 1;
    let mut check =
        agent.mcp.json("get_script", json!({ "script": "plot" }))["script"]["steps"][last].take();
    check["timeout"] = 300.into();
    agent.mcp.json(
        "modify_script",
        json!({ "script": "plot", "operation": "edit", "step_index": last, "step_data": check }),
    );
    let run =
        agent.mcp.json("run_script", json!({ "script": "plot", "inputs": { "holder": "Moss" } }));
    assert_eq!(
        (&run["status"], &run["failure"]["step_index"]),
        (&json!("failed"), &json!(last)),
        "{run}"
    );
    assert_eq!(agent.mcp.error("save_actions", saving)["kind"], "exists");
}

#[test]
fn an_imported_list_takes_the_option_with_the_recorded_value() {
    let (site, user) = (Site::start(), user());
    let recording = json!({ "steps": [
        { "type": "navigate", "url": site.url("/allotment") },
        { "type": "change", "selectors": ["#month"], "value": "2" },
        { "type": "change", "selectors": ["#holder"], "value": "Ada" },
        { "type": "click", "selectors": ["#save"] },
    ] });
    user.json(&["script", "import", &user.save("it.json", recording.to_string()), "--out", "it"]);
    user.json(&["run", "it"]);
    has_saved(&site, "Ada", "month/2");
}
