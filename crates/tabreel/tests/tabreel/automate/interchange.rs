//! Imported recordings are replayed, and an export is run by Playwright.

use std::process::{Command, Stdio};

use base64::prelude::*;
use serde_json::{Value, json};
use tabreel_testbed::{BROWSER_FLAGS, Output, Site, User};

use super::script;
use crate::user;

const MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/node_modules");

/// Imports it, runs it, and returns the run and what was left out.
fn replay(recording: Value) -> (Value, Vec<String>) {
    let user = user();
    let file = user.save("recording.json", format!("\u{feff}{recording}"));
    let imported = user.json(&["script", "import", &file, "--out", "imported"]);
    assert!(!imported.to_string().contains("4321"), "{imported}");
    assert_eq!(user.error(1, &["script", "import", &file, "--out", "imported"])["kind"], "exists");
    let left_out = imported["left_out"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["what"].as_str().unwrap().to_owned());
    (user.json(&["run", "imported", "--input", "pin=4321"]), left_out.collect())
}

/// Exports a script, and has Playwright pass the test.
pub fn run_export(user: &User, script: &str, variables: Vec<(String, &str)>) -> Output {
    assert_eq!(
        user.json(&["script", "export", script, "--out", "it.spec.js"])["left_out"],
        json!([])
    );
    let browser =
        std::env::var_os("TABREEL_BROWSER").map(Into::into).or_else(tabreel_browser::find_browser);
    let options =
        json!({ "use": { "launchOptions": { "executablePath": browser, "args": BROWSER_FLAGS } } });
    user.save("playwright.config.js", format!("module.exports = {options}"));

    let mut playwright = Command::new("node");
    playwright.arg(format!("{MODULES}/@playwright/test/cli.js")).args(["test", "--reporter=json"]);
    playwright.current_dir(user.path("")).env("NODE_PATH", MODULES).envs(variables);
    let output =
        Output::of(playwright.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    assert_eq!(
        output.code,
        Some(0),
        "scripts/test installs Playwright. {}{}",
        output.stdout,
        output.stderr
    );
    output
}

#[test]
fn a_chrome_recording_replays() {
    let site = Site::start();
    let (_, left_out) = replay(json!({ "title": "Order", "steps": [
        { "type": "setViewport", "width": 800, "height": 600 },
        { "type": "navigate", "url": site.url("/order") },
        { "type": "click", "selectors": [["aria/Size"]] },
        { "type": "change", "selectors": [["aria/Size"]], "value": "l" },
        { "type": "click", "selectors": [["aria/Gift[role=\"checkbox\"]"], "#gone"] },
        { "type": "change", "selectors": [["aria/PIN"]], "value": "4321" },
        { "type": "change", "selectors": [["#gone"], ["xpath///label[1]/input"]], "value": "chrome" },
        { "type": "keyDown", "key": "Enter" },
        { "type": "keyUp", "key": "Enter" },
        { "type": "waitForElement", "selectors": ["pierce/.shown"] },
        { "type": "waitForElement", "selectors": ["option"], "count": 2, "operator": "==" },
        { "type": "customStep", "name": "mine" },
    ] }));
    assert_eq!(left_out, ["setViewport", "the text that was typed", "customStep"]);
    assert_eq!(site.count("/ordered/chrome/l/gift"), 1);
}

#[test]
fn a_selenium_project_replays() {
    let site = Site::start();
    let test = |name: &str, commands: &[[&str; 3]]| {
        let command = |[command, target, value]: &[&str; 3]| json!({ "command": command, "target": target, "value": value });
        json!({ "name": name, "commands": commands.iter().map(command).collect::<Vec<_>>() })
    };
    let (run, left_out) = replay(json!({ "url": site.url(""), "tests": [
        test("begin", &[["open", "/order", ""], ["type", "name=pin", "4321"]]),
        test("order", &[
            ["run", "begin", ""],
            ["store", "side", "word"],
            ["storeJson", "[\"a\", \"b\"]", "letters"],
            ["if", "${word} === 'other'", ""],
            ["check", "name=gift", ""],
            ["else", "", ""],
            ["select", "name=size", "label=Large"],
            ["end", "", ""],
            ["setWindowSize", "800x600", ""],
            ["forEach", "letters", "letter"],
            ["sendKeys", "css=[name=reference]", "${word}-${letter}${KEY_ENTER}"],
            ["waitForText", "id=receipt", "${word}-${letter} is order"],
            ["end", "", ""],
            ["assertNotChecked", "name=gift", ""],
            ["assertSelectedLabel", "name=size", "Large"],
            ["assertText", "xpath=//h1", "Order"],
            ["assertTitle", "Order", ""],
            ["storeText", "xpath=//p", "receipt"],
        ]),
    ] }));
    assert_eq!(left_out, ["the text that was typed", "setWindowSize"]);
    assert_eq!(run["outputs"]["receipt"], "side-b is order 2");
    assert_eq!([site.count("/ordered/side-a/l"), site.count("/gift")], [1, 0]);
}

#[test]
fn what_is_no_recording_is_refused() {
    let user = user();
    let endless =
        json!({ "tests": [{ "name": "a", "commands": [{ "command": "run", "target": "a" }] }] });
    let open =
        json!({ "tests": [{ "name": "a", "commands": [{ "command": "if", "target": "1" }] }] });
    for text in ["", "[]", "{\"steps\": [1]}", &endless.to_string(), &open.to_string()] {
        user.error(2, &["script", "import", &user.save("file.side", text), "--test", "a"]);
    }
}

#[test]
fn an_export_passes_under_playwright_with_the_same_outputs() {
    let (site, user) = (Site::start(), user());
    let steps = r#"
inputs:
  reference: {type: string, default: "it's `${1}`"}
  pin: {type: secret}
steps:
  - {fill: PIN, value: "{{pin}}", locators: [{test_id: gone}, {form_field: pin}]}
  - {select: Size, value: Large}
  - {check: Gift, locators: [{label: Gift}]}
  - goto: order
  - click: Never
  - sequence: order
    steps:
      - for_each: [a, b]
        steps:
          - {fill: Reference, value: "{{item}} {{reference}}"}
          - {click: Place, locators: [{role: button, named: place order}], within: Gift}
          - assert: {text_contains: {selector: p, text: "{{item}} {{reference}} is"}}
          - {extract: Receipt, locators: [{id: receipt}], store_as: receipts}
  - try:
      - {click: Never, timeout: 100}
    catch:
      - navigate: /order?again
  - if: {all: [{url_contains: again}, {not_visible: .shown}, {js_eval: "{{reference}}.length > 3"}]}
    then:
      - {extract: Heading, locators: [{xpath: //h1}], store_as: heading}
"#;
    script(&user, &site, "order", "/order", steps);
    let output = run_export(&user, "order", vec![("TABREEL_SECRET_PIN".into(), "4321")]);
    assert_eq!(site.count("/l/gift"), 2);

    let report = output.json();
    let attached =
        &report["suites"][0]["specs"][0]["tests"][0]["results"][0]["attachments"][0]["body"];
    let theirs: Value =
        serde_json::from_slice(&BASE64_STANDARD.decode(attached.as_str().unwrap()).unwrap())
            .unwrap();
    let receipts = ["a it's `${1}` is order 1", "b it's `${1}` is order 2"];
    assert_eq!(theirs, json!({ "receipts": receipts, "heading": "Order" }));
    assert_eq!(user.json(&["run", "order", "--input", "pin=4321"])["outputs"], theirs);
}

#[test]
fn a_step_that_cannot_be_exported_is_named_and_throws() {
    let (site, user) = (Site::start(), user());
    script(
        &user,
        &site,
        "read",
        "/order",
        "steps:\n  - {extract: All, method: markdown, store_as: all}\n",
    );
    let output = user.run(&["script", "export", "read"]);
    assert!(
        output.stderr.contains("extract (step 1)")
            && output.stdout.contains("throw new Error(\"step 1"),
        "{output:?}"
    );
}
