//! What an input sets off is waited for, however the page passes it on.

use serde_json::json;
use tabreel_testbed::Site;

use super::{Agent, script};
use crate::user;

#[test]
fn a_run_goes_on_only_when_the_page_has_answered() {
    let (site, user) = (Site::start(), user());
    let steps = ["channel", "window", "socket", "request"].map(|way| {
        format!("- click: By {way}\n- click: Send\n- {{extract: It, locators: [{{id: tide}}], store_as: {way}}}\n")
    });
    let run = user.json(&[
        "run",
        &script(&user, &site, "late", "/tides", &format!("steps:\n{}", steps.concat())),
    ]);
    assert_eq!(
        run["outputs"],
        json!({ "channel": "high", "window": "low", "socket": "spring", "request": "neap" })
    );
    let sent =
        ["high", "low", "spring", "neap"].map(|tide| site.count(&format!("/did/send/{tide}")));
    assert_eq!(sent, [1; 4]);
}

#[test]
fn an_agent_is_told_what_came_late() {
    let (site, user) = (Site::start(), user());
    let mut agent = Agent::open(&user, &site.url("/tides"));
    for (button, tide) in [("By channel", "high"), ("By socket", "spring")] {
        let changes = agent.does("click", button, ());
        assert_eq!(changes["messages"], json!([format!("The next tide is {tide}.")]));
    }
}

#[test]
fn a_page_is_neither_left_nor_closed_on_its_work() {
    let (site, user) = (Site::start(), user());
    let steps = "steps: [{click: Count down}, {navigate: /tides}, {click: Fade out}, {navigate: /tides}, {click: Queue}]";
    let run = user.json(&["run", &script(&user, &site, "queue", "/tides", steps)]);
    assert_eq!((&run["status"], site.count("/did/after")), (&json!("passed"), 3));
}

#[test]
fn a_run_whose_last_request_is_never_answered_has_not_passed() {
    let (site, user) = (Site::start(), user());
    let file = script(&user, &site, "hang", "/tides", "steps: [{click: Hang}]");
    let run = user.run(&["run", &file, "--json"]).json();
    assert_eq!(run["failure"]["error_type"], "timeout");
    assert!(run["failure"]["message"].as_str().unwrap().contains("/never"), "{run}");
}
