//! The Tabs, Library and Settings screens.

use serde_json::json;
use tabreel_testbed::{Chromium, Line, Site, Studio};

use super::{enter, with_model};

#[test]
fn a_page_is_read_saved_and_found_and_nothing_in_it_runs() {
    let site = Site::start();
    let user = with_model(&site);
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.sees("Welcome to Tabreel");
    page.expects(
        "document.querySelector('[title=\"Accessibility permission required\"]').disabled",
    );
    page.audit("welcome");

    page.fills("Address", &site.url("/article"));
    page.enter();
    page.sees("chart datum");
    page.audit("gist");
    page.uses("Save");
    page.sees("Saved: open");

    page.fills("Address", &site.url("/hostile"));
    page.enter();
    page.sees("<script>window.ran = true</script>");
    let answer = format!(
        "<img src={0}> ![x]({0}) [Go](javascript:window.ran=true) <b>Bold</b> **Yes**",
        site.url("/fetched-answer")
    );
    site.model().lines.push_back(Line::Say(answer));
    page.uses("Ask");
    page.sees("Answered by anthropic/claude-sonnet");
    let is_inert =
        "!window.ran && !document.querySelector('main :is(img, b, script, [href^=javascript])')";
    assert_eq!(
        (page.eval(is_inert), page.eval("document.querySelector('.answer strong').textContent")),
        (json!(true), json!("Yes"))
    );
    page.uses("Save");
    page.uses("Saved: open");
    page.sees("2 gems");
    page.fills("Search", "otter");
    page.sees("1 gem\n");
    page.fills("Add a tag", "animals");
    page.enter();
    page.sees("#animals");
    assert_eq!((page.eval(is_inert), site.count("/fetched")), (json!(true), 0));
    assert_eq!(
        page.eval(
            "performance.getEntriesByType('resource').every(({ name }) => name.startsWith(origin))"
        ),
        true
    );
    page.audit("library");

    page.uses("Export");
    page.uses("Write the notes");
    page.sees("Wrote 2 notes");
    page.uses("Delete");
    page.sees("Nothing matches");
    page.uses("Undo");
    page.sees("#animals");
    page.uses("Delete");
    page.sees("0 gems");
    let notes: Vec<_> = std::fs::read_dir(user.path("Tabreel library"))
        .unwrap()
        .map(|note| note.unwrap().path())
        .collect();
    let chooser = page
        .call("Runtime.evaluate", json!({ "expression": "document.querySelector('[type=file]')" }));
    page.call(
        "DOM.setFileInputFiles",
        json!({ "files": notes, "objectId": chooser["result"]["objectId"] }),
    );
    page.sees("1 gem added");

    page.uses("Settings");
    page.fills("OpenAI API key", "sk-heron");
    page.fills("Site", "bank.test");
    page.uses("Block");
    page.sees("Blocked");
    page.sees("Own browser");
    page.expects("openai_api_key.value == '' && openai_api_key.placeholder.startsWith('Stored')");
    page.audit("settings");
    assert!(std::fs::read_to_string(user.path("home/keys.toml")).unwrap().contains("sk-heron"));
}

#[test]
fn save_and_ask_use_the_page_that_is_on_screen() {
    let site = Site::start();
    let user = with_model(&site);
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    let url = site.publish("/news", "<title>News</title><p>The ferry sails at noon.".into());
    page.fills("Address", &url);
    page.enter();
    page.sees("sails at noon");

    site.publish("/news", "<title>Bank</title><p>Your balance is low.".into());
    site.model().lines.push_back(Line::Say("At twelve.".into()));
    page.uses("Ask");
    page.sees("Answered by");
    page.uses("Save");
    page.sees("Saved: open");
    let sent = json!(site.model().requests).to_string();
    assert!(sent.contains("sails at noon") && !sent.contains("balance"), "{sent}");
    let listed = user.json(&["library", "list"]);
    assert_eq!(listed["gems"][0]["snippet"], "The ferry sails at noon.");
}
