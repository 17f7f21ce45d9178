use serde_json::json;
use tabreel_testbed::{Mcp, Output, Page, Site, until};

use super::healed;
use crate::user;

/// The control that says this, by its text or its label.
fn saying(text: &str) -> String {
    format!(
        "[...document.querySelectorAll('button,a,label,li')].find((it) => it.textContent.trim().startsWith('{text}'))"
    )
}

fn fill(page: &Page, label: &str, text: &str) {
    page.click(&format!("{}.control", saying(label)));
    page.write(text);
}

#[test]
fn a_recording_replays_heals_and_refuses() {
    let (site, user) = (Site::start(), user().with("TABREEL_SECRET_PASSWORD", "otter-77"));
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/checker"));
    let recording = user.start_recording(&["check", "--via", "user"]);
    fill(&page, "Email", "ada@example.test");
    fill(&page, "Password", "otter-77");
    page.click(&saying("Sign in"));
    page.wait_for("location.search && document.readyState == 'complete'");
    fill(&page, "Postcode", "AB1 2CD");
    page.click(&saying("Check availability"));
    page.wait_for("document.querySelectorAll('option').length == 3");
    page.eval("document.querySelector('select').focus()");
    page.press(json!({ "key": "ArrowDown", "windowsVirtualKeyCode": 40 }));
    page.wait_for("result.textContent != ''");
    page.copy("result");
    let recorded = Output::after_enter(recording);
    assert_eq!(recorded.code, Some(0), "{recorded:?}");
    drop(page);
    drop(browser);
    let file = user.path("home/scripts/check.nav.yaml");
    let text = std::fs::read_to_string(&file).unwrap();
    assert_eq!(text.replace(&site.url(""), ""), include_str!("check.nav.yaml"));

    let other =
        ["run", "check", "--input", "postcode=ZZ9 9ZZ", "--input", "address=2 Mill Lane, ZZ9 9ZZ"];
    let expected = json!({ "result": "900 Mbps at 2 Mill Lane, ZZ9 9ZZ" });
    let run = user.json(&other);
    assert_eq!((&run["outputs"], healed(&run)), (&expected, vec![]));

    site.redesign(2);
    let looks = site.count("/did/look");
    let failed = user.run(&["run", "check", "--json"]);
    let failure = &failed.json()["failure"];
    assert_eq!(
        (failed.code, &failure["step_index"], &failure["cause"]),
        (Some(1), &json!(4), &json!("gone")),
        "{failure}"
    );
    assert!(!failure["suggested_fixes"].to_string().contains("Check status"), "{failure}");
    assert!(
        std::fs::read(failure["screenshot"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG")
    );
    assert_eq!((site.count("/did/look"), site.count("/did/status")), (looks, 0));
    assert!(
        !format!("{failed:?}{recorded:?}").contains("otter-77")
            && user.files_holding("otter-77").is_empty()
    );

    site.redesign(1);
    std::fs::write(&file, text.replace("steps:\n", "steps:\n  # Ask the office for the login.\n"))
        .unwrap();
    for (step, name) in [("3", "Log in"), ("5", "See what is available")] {
        let stopped = user.run(&[&other[..], &["--json"]].concat()).json();
        assert_eq!(
            stopped["failure"]["accept"],
            format!("tabreel script accept check --step {step}"),
            "{stopped}"
        );
        let diff = user.run(&["script", "accept", "check", "--step", step]).stdout;
        assert!(diff.contains(&format!("+      - {{role: button, named: {name}}}")), "{diff}");
    }
    let run = user.json(&other);
    assert_eq!((&run["outputs"], healed(&run)), (&expected, vec!["0", "1", "3", "6"]), "{run}");
    user.json(&["script", "accept", "check"]);
    assert!(std::fs::read_to_string(&file).unwrap().contains("# Ask the office"));
    assert_eq!(user.json(&[&other[..], &["--heal", "off"]].concat())["outputs"], expected);
    assert_eq!(user.json(&["script", "runs", "check"])["runs"].as_array().unwrap().len(), 6);
}

#[test]
fn frames_shadow_roots_dialogs_uploads_and_new_tabs_are_recorded() {
    let (site, user) = (Site::start(), user());
    let browser = tabreel_testbed::Chromium::start(&user.path("profile"), &[]);
    let page = browser.open(&site.url("/controls"));
    let recording = user.start_recording(&["all", "--json", "--cdp", &browser.address()]);
    fill(&page, "Name", "x");
    page.enter();
    page.click(&saying("Gift wrap"));
    let input = page
        .call("Runtime.evaluate", json!({ "expression": format!("{}.control", saying("Photo")) }));
    page.call("DOM.setFileInputFiles", json!({ "files": [user.save("me.txt", "a face")], "objectId": input["result"]["objectId"] }));
    fill(&page, "City", "Yo");
    page.click(&saying("Yorkton"));
    let corner = |element: &str, across: u32, down: u32| {
        let point = page.eval(&format!(
            "(({{ x, y }}) => [x + {across}, y + {down}])({element}.getBoundingClientRect())"
        ));
        page.click_at(&point[0], &point[1]);
    };
    corner("host", 20, 10);
    corner("document.querySelector('iframe')", 100, 20);
    page.wait_for("document.activeElement.name == 'payment'");
    page.write("Ada");
    page.click(&saying("People"));
    let opened = until("the tab opens", || {
        browser
            .targets("page")
            .into_iter()
            .find(|tab| tab["title"] == "People" && tab["attached"] == true)
    });
    let people = browser.attach(opened["targetId"].as_str().unwrap());
    until("the recorder is there", || {
        people.click(&saying("Redraw"));
        std::fs::read_to_string(user.path("home/scripts/all.nav.yaml"))
            .ok()
            .filter(|text| text.contains("Redraw"))
    });
    people.click("rows.rows[1].querySelector('button')");
    let mut steps: Vec<String> =
        serde_json::from_value(Output::after_enter(recording).json()["steps"].take()).unwrap();
    steps.dedup();
    let expected = [
        "fill: Name",
        "press: Enter",
        "assert: {text_contains: \"Sent {{name}}\"}",
        "check: Gift wrap",
        "upload: Photo",
        "fill: City",
        "click: {{city_choice}}",
        "click: Inside",
        "fill: Holder",
        "click: People",
        "switch_tab: new",
        "click: Redraw",
        "click: Delete",
    ];
    assert_eq!(steps, expected);

    let run = user.json(&["run", "all", "--input", "city=Le", "--input", "city_choice=Leeds"]);
    assert_eq!(
        (&run["status"], site.count("/did/delete-Bob"), site.count("/did/delete")),
        (&json!("passed"), 2, 2)
    );
}

#[test]
fn the_popup_records() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/people"));
    let popup = browser.open_own("popup");
    popup.wait_for("connection.textContent == 'Connected'");
    popup.eval("record.click()");
    popup.wait_for("!recording.hidden");
    popup.close();
    page.click("rows.rows[0].querySelector('button')");
    page.call("Page.navigate", json!({ "url": site.url("/article") }));
    let popup = browser.open_own("popup");
    popup.wait_for("recorded.textContent == 'Recording: 2 steps'");
    popup.eval("finish.click()");
    popup.sees("Saved 2 steps as people");

    // Alice has gone, and her button's id has passed to Bob's.
    site.redesign(1);
    let mut mcp = Mcp::start(&user, &[]);
    let mut step =
        mcp.json("get_script", json!({ "script": "people" }))["script"]["steps"][0].take();
    assert_eq!(step["within"], "Alice");
    step["timeout"] = 1000.into();
    mcp.json(
        "modify_script",
        json!({ "script": "people", "operation": "edit", "step_index": 0, "step_data": step }),
    );
    assert_eq!(mcp.json("run_script", json!({ "script": "people" }))["failure"]["cause"], "gone");
    assert_eq!(site.count("/did/delete"), 1);
}
