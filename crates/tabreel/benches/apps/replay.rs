//! Recording with real input, and replaying.

use serde_json::{Value, json};
use tabreel_testbed::{Chromium, Output, Page, User};

pub const HEADER: &str =
    "| Recorded on | Replayed on | Steps | Healed | Right |\n|---|---|---|---|---|";

pub fn record(user: &User, name: &str, url: &str, work: impl FnOnce(&Page)) {
    let browser = Chromium::start(&user.path("profile"), &[]);
    let page = browser.open(url);
    let recording = user.start_recording(&[name, "--cdp", &browser.address()]);
    work(&page);
    assert_eq!(Output::after_enter(recording).code, Some(0));
}

/// Returns how many steps were healed, if the result is right.
pub fn replay(
    user: &User,
    [from, to]: [&str; 2],
    arguments: &[&str],
    is_right: impl Fn(&[&str]) -> bool,
) -> Option<usize> {
    let output = user.run(&[&["run", "--json", "--frozen"], arguments].concat());
    let run = output.json();
    let outputs: Vec<_> = run["outputs"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, said)| said.as_str())
        .collect();
    let (steps, is_right) = (
        run["steps"].as_array().cloned().unwrap_or_default(),
        run["status"] == "passed" && is_right(&outputs),
    );
    let healed = steps.iter().filter(|step: &&Value| step["healed"] == json!(true)).count();
    println!(
        "| {from} | {to} | {} | {healed} | {} |",
        steps.len(),
        if is_right { "yes" } else { "no" }
    );
    if !is_right {
        let script =
            std::fs::read_to_string(user.path(&format!("home/scripts/{}.nav.yaml", arguments[0])));
        println!("{outputs:?}\n{}\n{}", output.stderr, script.unwrap());
    }
    is_right.then_some(healed)
}

pub fn css(selector: &str) -> String {
    format!("document.querySelector('{selector}')")
}
