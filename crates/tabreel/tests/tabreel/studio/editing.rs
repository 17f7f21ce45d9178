//! Editing and filing scripts, and what is not to be lost meanwhile.

use serde_json::json;
use tabreel_testbed::{Chromium, Page, Site, Studio, until};

use super::{enter, open_script, save_script, with_model};

const BILL: &str = "<title>Bill</title>
<style>body { margin: 0 } body > * { display: block; box-sizing: border-box; width: 1280px; height: 100px; margin: 0 }</style>
<p>12</p><p>34</p><a href=/download>Statement</a><select aria-label=Town><option>Leeds<option>Sheffield</select>
<button onclick=\"fetch('/did/keep')\">Keep</button><button onclick=\"fetch('/did/drop')\">Drop</button>";

fn picks(page: &Page, y: u32) {
    page.uses("Pick");
    page.sees("Click something on the page");
    page.clicks_in_view(10, y);
}

fn has_steps(page: &Page, count: usize) {
    page.expects(&format!("document.querySelectorAll('.step').length == {count}"));
}

#[test]
fn a_script_is_built_and_mended_with_no_yaml() {
    let site = Site::start();
    let user = with_model(&site);
    let steps = "steps: [{click: Gone, timeout: 200, locators: [{id: gone}]}]";
    let file = save_script(&user, "bill", &site.publish("/bill", BILL.into()), steps);
    let text = || std::fs::read_to_string(&file).unwrap();
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    open_script(&page, "bill", "/bill");

    // The second click finds Stop where Run was. The element is then picked by keyboard, which begins in the page's middle.
    page.double_clicks("Run", "/Running|Failed/.test(document.body.innerText)");
    page.sees("Failed at step 1");
    page.expects("document.querySelector('.outcome .tile button').textContent == 'Pick'");
    page.audit("failure-gone");
    page.uses("Pick: Show");
    page.sees("aim with the arrow keys");
    page.press(json!({ "key": "ArrowDown" }));
    page.enter();
    page.sees("Apply points step 1");
    page.uses("Apply");
    until("it is named after its element", || text().contains("click: Keep").then_some(()));

    // A step that is renamed does what it then says.
    page.shows_in("What it is called", "Keep");
    page.fills("What it is called", "Drop");
    page.uses("Save");
    page.expects("!document.body.innerText.includes('Not saved')");
    page.uses("1click");
    for (count, y) in [(2, 10), (3, 110)] {
        picks(&page, y);
        page.uses("Apply");
        has_steps(&page, count);
    }
    picks(&page, 210);
    page.selects("What the new step does", "Download");
    page.uses("Apply");
    has_steps(&page, 4);
    picks(&page, 310);
    page.uses("Apply");
    has_steps(&page, 5);
    page.uses("Run");
    page.selects("Town", "Something else");
    page.fills("Something else", "Sheffeld");
    page.uses("Start the run");
    page.sees("The nearest is \"Sheffield\"");
    page.uses("Apply: Choose \"Sheffield\"");
    page.sees("The fix was applied");
    page.uses("Run");
    page.uses("Start the run");
    page.sees("Passed");
    assert_eq!((site.count("/did/keep"), site.count("/did/drop")), (0, 2));
    page.expects(
        "[...document.querySelectorAll('.output .value')].map((it) => it.textContent) == '12,34'",
    );
    assert_eq!(page.downloads("statement", &user.path("got"), "statement-2.csv"), b"sum\n12\n");
    page.audit("passed");

    // An input goes with its last step.
    page.uses("5select");
    page.uses("Remove the step");
    has_steps(&page, 4);
    assert!(!text().contains("inputs"), "{}", text());

    // Drafts outlast a move, another script and a reload, and so does the way back.
    page.uses("YAML");
    page.fills("The script as text", "name: unfinished");
    page.uses("Steps");
    page.uses("2extract");
    page.fills("Keep as", "net");
    page.uses("Move down");
    page.expects("document.querySelectorAll('.step')[2].textContent.includes('Not saved')");
    page.uses("Scripts");
    page.uses("Open the sample");
    page.sees("Check a broadband speed");
    open_script(&page, "bill", "/bill");
    page.reload();
    page.shows_in("Keep as", "net");
    page.uses("YAML");
    page.shows_in("The script as text", "name: unfinished");
    page.uses("Discard");
    page.uses("Steps");
    let moved = text();
    page.uses("Undo");
    until("the move is undone", || (text() != moved).then_some(()));
    page.expects("document.querySelectorAll('.step')[1].textContent.includes('Not saved')");
    page.uses("Undo");
    has_steps(&page, 5);
}

#[test]
fn a_script_is_renamed_copied_deleted_exported_and_imported() {
    let site = Site::start();
    let user = with_model(&site);
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    let create = |name: &str| {
        page.uses("Scripts");
        page.uses("New script");
        page.fills("Name", name);
        page.fills("Where it starts", &site.url("/article"));
        page.uses("Create");
        page.expects(&format!("document.querySelector('.bar h1')?.textContent == {name:?}"));
    };
    let stopped_runs = |count: usize| {
        page.uses("Past runs");
        page.expects(&format!(
            "/No runs yet|Stopped/.test(document.querySelector('.work').innerText) && document.querySelectorAll('.work .badge').length == {count}"
        ));
    };
    page.uses("Scripts");
    page.sees("No scripts yet");
    page.audit("scripts-empty");
    create("हिंदी रिपोर्ट");
    page.audit("script-empty");
    page.uses("Add a step");
    page.selects("What it does", "Pause");
    page.fills("What to tell me", "Look at {{colour}}");
    page.uses("Add it");
    has_steps(&page, 1);
    page.uses("Run");
    page.fills("Colour", "teal");
    assert_eq!(page.eval("document.activeElement.type"), "textarea");
    page.uses("Start the run");
    page.sees("Look at teal");
    page.uses("Stop");
    page.sees("Stopped after 0 steps");
    stopped_runs(1);
    page.sees("Colour: teal");
    page.fills("Message", "Remember me?");
    page.uses("Send");
    page.sees("could not answer");
    page.audit("past-runs");

    page.uses("More for");
    page.uses("Rename");
    page.fills("Name", "Q1/Q2: रिपोर्ट?");
    page.enter();
    page.expects("document.querySelector('.bar h1')?.textContent == 'Q1/Q2: रिपोर्ट?'");
    stopped_runs(1);
    page.sees("Remember me?");
    page.expects("!document.querySelector('[aria-label=Undo]').disabled");
    page.uses("More for");
    let exported =
        page.downloads("Export the script", &user.path("got"), "Q1-Q2- रिपोर्ट-.nav.yaml");
    page.uses("More for");
    page.uses("Duplicate");
    page.sees("रिपोर्ट? (copy)");
    has_steps(&page, 1);

    page.uses("Scripts");
    page.uses("More for Q1/Q2: रिपोर्ट? (copy)");
    page.uses("Delete");
    page.sees("Recently deleted (1)");
    page.uses("More for");
    page.uses("Delete");
    page.sees("No scripts yet");
    create("Q1/Q2: रिपोर्ट?");
    stopped_runs(0);
    assert_eq!(page.eval("document.body.innerText.includes('Remember me?')"), false);
    page.eval("[...document.querySelectorAll('.toast button')].findLast((it) => it.textContent == 'Undo').click()");
    page.uses("Scripts");
    page.uses("Q1/Q2: रिपोर्ट? 2");
    stopped_runs(1);

    page.uses("Scripts");
    page.gives_files("Import", &[user.save("notes.yaml", "milk: 2")]);
    page.sees("That file is not a script.");
    page.audit("scripts");
    page.gives_files("Import", &[user.save("sent.nav.yaml", exported)]);
    page.sees("रिपोर्ट? 3");
    has_steps(&page, 1);

    let recording = serde_json::json!({ "title": "From Chrome", "steps": [
        { "type": "navigate", "url": site.url("/controls") },
        { "type": "click", "selectors": [["aria/Save"]] },
    ] });
    page.uses("Scripts");
    page.gives_files("Import", &[user.save("chrome.json", recording.to_string())]);
    page.expects("document.querySelector('.step')?.textContent.includes('Save') && document.querySelector('h1').textContent == 'From Chrome'");
}
