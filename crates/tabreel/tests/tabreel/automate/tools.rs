//! The tools for writing and mending scripts.

use serde_json::json;
use tabreel_testbed::{Mcp, Site};

use super::{Agent, script};
use crate::user;

#[test]
fn a_script_is_written_from_the_live_page() {
    let (site, user) = (Site::start(), user());
    let Agent { mut mcp, tab } = Agent::open(&user, &site.url("/checker"));
    let page = mcp.json("analyze_page", json!({ "tab": tab }));
    assert_eq!(
        (&page["forms"][0]["method"], &page["forms"][0]["fields"][1]["type"]),
        (&json!("POST"), &json!("password"))
    );
    assert_eq!(
        (&page["buttons"][0]["text"], &page["detected_framework"]),
        (&json!("Sign in"), &json!(null))
    );

    let element =
        mcp.json("analyze_element", json!({ "tab": tab, "element_selector": "[type=email]" }));
    assert_eq!(
        (&element["locators"][0]["type"], &element["stability_assessment"]["grade"]),
        (&json!("name"), &json!("HIGH"))
    );
    assert!(
        element["parent_context"].as_str().unwrap().starts_with("<form><label><input")
            && !element["locators"].to_string().contains("ember")
    );
    let locators =
        mcp.json("generate_locators", json!({ "tab": tab, "description": "the sign in button" }));
    assert_eq!(locators["locators"][0]["named"], "Sign in");
    assert_eq!(
        mcp.error("generate_locators", json!({ "tab": tab, "element_selector": "input" }))["kind"],
        "ambiguous"
    );

    mcp.json("create_script", json!({ "script": "in", "start_url": site.url("/checker") }));
    let step = mcp.json(
        "suggest_step",
        json!({ "tab": tab, "action_type": "fill", "description": "Password", "value": "otter" }),
    )["suggested_step"]
        .take();
    assert_eq!(
        (&step["value"], &step["locators"][0]["stability"]),
        (&json!("{{password}}"), &json!("high"))
    );
    let added = mcp.json(
        "modify_script",
        json!({ "script": "in", "operation": "add", "step_index": null, "step_data": step }),
    );
    assert_eq!((&added["action"], &added["script_step_count"]), (&json!("added"), &json!(1)));
    let wrong = mcp.error(
        "modify_script",
        json!({ "script": "in", "operation": "add", "step_data": { "clik": "A" } }),
    );
    assert_eq!(wrong["hint"], "Did you mean `click`?");
    let metadata =
        json!({ "step_count": 1, "has_conditions": false, "variables_used": ["password"] });
    assert_eq!(mcp.json("get_script", json!({ "script": "in" }))["metadata"], metadata);
    let validation = mcp.json("validate_script", json!({ "script": "in" }));
    assert!(
        validation["valid"] == true
            && validation["warnings"][0].as_str().unwrap().contains("not declared")
    );
    assert_eq!(mcp.json("list_scripts", json!({}))["scripts"][0]["inputs"][0]["type"], "secret");
}

#[test]
fn a_diagnosis_says_what_it_found_and_its_fix_works() {
    let (site, user) = (Site::start(), user());
    let mut agent = Agent::open(&user, &site.url("/people"));
    for (page, steps, cause, is_mended) in [
        ("/controls", "{click: Hold}", "in_frame", true),
        ("/controls?veiled", "{click: Save}", "covered", true),
        ("/controls", "{click: Later}", "disabled", false),
        ("/controls", "{click: Offer, locators: [{text: All offers}]}", "renamed", true),
        ("/controls", "{click: Ask}, {click: Save}", "dialog", true),
        ("/people", "{click: Delete}", "ambiguous", true),
        ("/people", "{click: Print}", "gone", true),
        ("/members", "{click: Notices}", "login_page", false),
        ("/missing", "{click: Notices}", "error_page", false),
    ] {
        script(
            &user,
            &site,
            "it",
            page,
            &format!(
                "settings: {{escalation: {{timeout: 300}}}}\nsteps: [{{sequence: All, steps: [{steps}]}}]"
            ),
        );
        let failure = agent.mcp.json("run_script", json!({ "script": "it" }))["failure"].take();
        assert_eq!(failure["cause"], cause, "{failure}");
        let mut again =
            agent.mcp.json("diagnose_failure", json!({ "script": "it", "step_index": 0 }));
        again.as_object_mut().unwrap().remove("notice");
        assert_eq!(again, failure);
        // Removing the step is the last resort.
        let fixes = failure["suggested_fixes"].as_array().unwrap();
        assert_ne!(fixes[0]["edit"]["operation"], "remove", "{failure}");
        let fix = &fixes[if cause == "gone" { fixes.len() - 1 } else { 0 }];
        agent.mcp.json("modify_script", fix["edit"].clone());
        if is_mended {
            let run = agent.mcp.json("run_script", json!({ "script": "it" }));
            assert_eq!(run["status"], "passed", "{cause}: {run}");
        }
    }
    script(&user, &site, "it", "/people", "steps: [{click: Delete}]");
    let live = agent
        .mcp
        .json("diagnose_failure", json!({ "script": "it", "step_index": 0, "tab": agent.tab }));
    assert_eq!(live["suggested_fixes"][1]["edit"]["step_data"]["within"], "Bob", "{live}");
    script(&user, &site, "it", "/people", "steps: [{click: Redraw}]");
    let asked = json!({ "script": "it", "step_index": 0, "tab": agent.tab, "error_message": "Element not found" });
    let late = agent.mcp.json("diagnose_failure", asked);
    assert_eq!(
        (&late["cause"], &late["suggested_fixes"][0]["type"]),
        (&json!("late"), &json!("add_wait"))
    );
    agent.mcp.json("modify_script", late["suggested_fixes"][0]["edit"].clone());
    assert_eq!(
        agent.mcp.json("run_script", json!({ "script": "it" }))["steps"][0]["action"],
        "wait"
    );
}

#[test]
fn a_refused_candidate_is_offered_and_never_taken() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    script(&user, &site, "it", "/database", "steps: [{click: Delete, timeout: 300}]");
    assert_eq!(mcp.json("run_script", json!({ "script": "it" }))["status"], "passed");
    site.redesign(1);
    let fixes =
        mcp.json("run_script", json!({ "script": "it" }))["failure"]["suggested_fixes"].take();
    assert_eq!(
        fixes[0]["description"],
        r#"Use button "Delete" in "Test data", but only if that is what was called "Staging database""#
    );
    assert_eq!(site.count("/did/delete"), 1);
    mcp.json("modify_script", fixes[0]["edit"].clone());
    assert_eq!(mcp.json("run_script", json!({ "script": "it" }))["status"], "passed");
    assert_eq!(site.count("/did/delete"), 2);
}

#[test]
fn a_run_tells_of_each_step_and_editors_get_a_schema() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    script(&user, &site, "it", "/counter", "steps: [{fill: Note, value: one}, {click: Add}]");
    assert_eq!(mcp.json("run_script", json!({ "script": "it" }))["status"], "passed");
    let told = mcp.notifications.iter().filter_map(|note| note["params"]["message"].as_str());
    let steps: Vec<_> = told.filter(|said| said.contains("Note") || said.contains("Add")).collect();
    assert!(matches!(steps[..], [first, _] if first.contains("Note")), "{steps:?}");

    let schema = user.run(&["script", "schema"]).json();
    assert!(
        schema["properties"]["steps"].is_object() && schema.to_string().contains("\"store_as\"")
    );
}
