//! Recording all that a person can do with the mouse and the keyboard.

use serde_json::{Value, json};
use tabreel_testbed::{Chromium, Output, Site, until};

use super::interchange::run_export;
use super::saving::has_saved;
use crate::user;

fn saying(text: &str) -> String {
    format!(
        "all('.job,.entry,li,option,label,#days button').find((it) => it.textContent.trim() == '{text}')"
    )
}

#[test]
fn gestures_and_components_replay_with_other_values_here_and_under_playwright() {
    let (site, user) = (Site::start(), user());
    let browser = Chromium::start(&user.path("profile"), &[]);
    let page = browser.open(&site.url("/allotment"));
    let recording = user.start_recording(&["plot", "--json", "--cdp", &browser.address()]);
    let plain = || Value::Null;
    page.gesture(plain(), &[(&saying("Weed"), [20, 10]), ("all('.lane')[2]", [40, 50])]);
    page.gesture(plain(), &[(&saying("Peas"), [20, 10]), (&saying("Chard"), [20, 16])]);
    page.gesture(plain(), &[("plan", [110, 30])]);
    page.gesture(plain(), &[("plan", [10, 10]), ("plan", [60, 70]), ("plan", [120, 10])]);
    page.gesture(json!({ "button": "right" }), &[("shed", [9, 9])]);
    page.gesture(json!({ "modifiers": 8 }), &[("shed", [9, 9])]);
    page.gesture(json!({ "modifiers": 2 }), &[(&saying("Hoe"), [9, 6])]);
    page.gesture(plain(), &[("thumb", [5, 5]), ("track", [140, 5])]);
    for element in ["soil", &saying("Loam"), &saying("Shade"), "sown", "later", &saying("17")] {
        page.click(element);
    }
    for (element, text) in [("phone", "5550143"), ("gate.firstChild", "4821"), ("editor", " nine")]
    {
        page.click(element);
        page.write(text);
    }
    page.eval("diary.focus(); diary.setSelectionRange(99, 99)");
    page.write(" Then rest.");
    page.eval("rules.focus(); rules.setSelectionRange(14, 18)");
    page.write("locked");
    page.click("holder");
    page.write("Ada");
    page.click("save");
    let recorded = Output::after_enter(recording);
    assert!(recorded.stderr.contains("warning: A line that was drawn by hand"), "{recorded:?}");
    let expected = json!([
        "drag: Weed",
        "drag: Peas",
        "click: plan",
        "right_click: Shed",
        "click: Shed",
        "select: Tools",
        "fill: Depth",
        "click: None yet",
        "click: {{soil}}",
        "check: {{light}}",
        "fill: Sown on",
        "fill: Phone",
        "fill: Gate",
        "fill: Sign",
        "fill: Diary",
        "fill: Rules",
        "fill: Holder",
        "click: Save",
        "assert: {text_contains: \"saved for {{holder}}\"}",
    ]);
    let file = user.path("home/scripts/plot.nav.yaml");
    let text = std::fs::read_to_string(&file).unwrap();
    assert_eq!(recorded.json()["steps"], expected, "{text}");

    let inputs = [
        ("tools", "Hoe, Spade"),
        ("depth", "3"),
        ("soil", "Sand"),
        ("light", "Sun"),
        ("phone", "5550199"),
        ("gate", "7305"),
        ("sign", " ten"),
        ("diary", " Go home."),
        ("rules", "barred"),
    ];
    let state = "lanes/Planned-Dig-Begun-Over-Weed order/Beans-Chard-Peas plan/5-1 menu/true shift/true \
        tools/Hoe-Spade depth/3 soil/Sand ticked/s phone/-555-0199 gate/7305 sign/Plot-ten \
        diary/Water-the-beans-on-Monday-Go-home- rules/Keep-the-gate-barred-and-keep-the-path-clear-";
    let given = inputs.iter().chain(&[("sown_on", "2030-01-05"), ("holder", "Bea")]);
    let given: Vec<_> = given.map(|(name, value)| format!("--input={name}={value}")).collect();
    user.json(&[vec!["run", "plot"], given.iter().map(String::as_str).collect()].concat());
    has_saved(&site, "Bea", &format!("{state} sown/2030-01-05"));

    // An export does not work a calendar.
    let (date, phone) =
        (text.find("  - fill: Sown on").unwrap(), text.find("  - fill: Phone").unwrap());
    std::fs::write(&file, [&text[..date], &text[phone..]].concat()).unwrap();
    let inputs = inputs.iter().chain(&[("sown_on", "none"), ("holder", "Cy")]);
    let variables =
        inputs.map(|(name, value)| (format!("TABREEL_INPUT_{}", name.to_uppercase()), *value));
    run_export(&user, "plot", variables.collect());
    has_saved(&site, "Cy", state);
}

#[test]
fn the_history_is_recorded_and_a_login_is_asked_for_by_a_command_that_works() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/allotment"));
    page.eval("document.cookie = 'member=ada'");
    let recording = user.start_recording(&["walk"]);
    let file = user.path("home/scripts/walk.nav.yaml");
    let has = |step: &str| {
        until(step, || std::fs::read_to_string(&file).ok().filter(|it| it.contains(step)))
    };
    page.click("document.links[0]");
    page.wait_for("document.title == 'People' && document.readyState == 'complete'");
    until("the recorder is there", || {
        page.click("document.querySelector('body > button')");
        std::fs::read_to_string(&file).ok().filter(|text| text.contains("Redraw"))
    });
    let entries = page.call("Page.getNavigationHistory", json!({}))["entries"].take();
    for (entry, step) in
        entries.as_array().unwrap().iter().rev().take(2).rev().zip(["back:", "forward:"])
    {
        page.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }));
        has(step);
    }
    page.call("Page.reload", json!({}));
    has("reload:");
    let recorded = Output::after_enter(recording);
    assert!(
        has("needs a login").ends_with("  - back: true\n  - forward: true\n  - reload: true\n")
    );
    let (_, command) = recorded.stdout.split_once("Run it with: ").unwrap();
    let run = Output::of(user.shell(&format!("{} --json", command.trim())).spawn().unwrap());
    assert!(run.code == Some(0) && run.stdout.contains(r#""via":"user""#), "{run:?}");
}
