//! The Scripts screen.

use serde_json::json;
use tabreel_testbed::{Chromium, Site, Studio, request, until};

use super::enter;
use crate::user;

#[test]
fn a_script_is_recorded_run_broken_and_mended() {
    let (site, user) = (Site::start(), user());
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Scripts");
    page.sees("No scripts yet");
    page.uses("New script");
    page.fills("Name", "book");
    page.fills("Where it starts", &site.url("/grid"));
    page.audit("new-script");
    page.uses("Create");
    page.uses("Record");
    page.sees("Finish recording");

    page.clicks_in_view(200, 50);
    page.write("Ada");
    page.sees("Ways to find “Guest”");
    page.clicks_in_view(200, 150);
    page.uses("Double");
    page.sees("Ways to find “Room”");
    page.clicks_in_view(50, 220);
    page.sees("The page asks for a file");
    page.gives_files("Choose a file", &[user.save("id.txt", "me")]);
    page.sees("Ways to find “Passport”");
    page.clicks_in_view(200, 350);
    page.sees("Book it?");
    page.uses("OK");
    until("it is booked", || site.saw("/did/book-Ada-Double-id.txt").then_some(()));
    page.expects("document.querySelectorAll('.step').length == 5");
    page.audit("recording");
    page.uses("Finish recording");

    page.uses("4click");
    page.uses("Pick");
    page.sees("Click something on the page");
    page.clicks_in_view(200, 350);
    page.sees("Apply points step 4 at this element");
    page.expects("document.querySelector('.outline') != null");
    page.audit("picking");
    page.uses("Apply id: book");
    let file = user.path("home/scripts/book.nav.yaml");
    let text = || std::fs::read_to_string(&file).unwrap();
    until("it is first", || text().contains("locators:\n      - {id: book}").then_some(()));
    page.sees("now tries that first");
    // The step is drawn anew when the change comes back, which may be after the answer.
    page.expects("document.querySelector('.editor code')?.textContent == 'id: book'");
    page.fills("Wait up to", "1000");
    page.uses("Save");
    until("it is saved", || text().contains("timeout: 1000").then_some(()));
    page.expects("!document.body.innerText.includes('Not saved')");
    page.uses("Move up");
    page.expects("document.querySelectorAll('.step')[2].textContent.includes('Book')");
    page.uses("Undo");
    page.expects("document.querySelectorAll('.step')[3].textContent.includes('Book')");

    // What is changed on disk is not overwritten.
    page.uses("YAML");
    page.fills("The script as text", &text().replace("name: book", "name: mine"));
    std::fs::write(
        &file,
        format!(
            "# Theirs\n{}",
            text().replace("steps:", "settings: {escalation: {timeout: 1500}}\nsteps:")
        ),
    )
    .unwrap();
    page.uses("Steps");
    page.uses("YAML");
    page.sees("changed elsewhere");
    page.audit("yaml");
    page.uses("Discard");
    page.uses("Steps");

    site.redesign(1);
    let run = || {
        page.uses("Run");
        page.fills("Guest", "Bo");
        page.sees("id.txt");
        page.expects(
            "[...document.querySelectorAll('dialog option')].some((it) => it.text == 'Single')",
        );
        page.uses("Start the run");
    };
    run();
    page.sees("Failed at step 1");
    page.sees("covered by dialog \"Offer\"");
    page.expects("document.querySelector('.thumbnail img')?.naturalWidth > 0");
    page.audit("failure");
    page.uses("Apply: Click \"No thanks\" first");
    page.sees("The fix was applied");
    run();
    page.sees("Passed");
    until("it is booked again", || site.saw("/did/book-Bo-Double-id.txt").then_some(()));
    assert!(text().starts_with("# Theirs"));
    page.uses("Past runs");
    page.sees("Guest: Bo");
    page.expects("[...document.querySelectorAll('.work .badge')].map((it) => it.textContent) == 'Passed,Failed'");

    // Recording from another page than the script's last begins with the way there.
    site.redesign(0);
    let loads = site.count("/grid");
    page.uses("Start over");
    until("the start is opened", || (site.count("/grid") > loads).then_some(()));
    page.expects("document.querySelector('.screen img') && document.querySelector('[name=url]').value.endsWith('/grid')");
    page.uses("Record");
    page.uses("Add a step that opens this page");
    page.sees("Finish recording");
    page.clicks_in_view(200, 50);
    page.write("Cy");
    page.clicks_in_view(200, 150);
    page.uses("Double");
    let added = || text().split_once("navigate: http").map(|(_, added)| added.to_owned());
    until("both are recorded", || added()?.contains("select: Room").then_some(()));

    // Undo takes back one step of a recording, which goes on.
    page.uses("Undo");
    until("one is undone", || (!added()?.contains("select: Room")).then_some(()));
    assert!(added().unwrap().contains("fill: Guest"));
    page.sees("Finish recording");
}

#[test]
fn the_sample_heals_and_a_run_outlives_its_window() {
    let user = user();
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Open the sample");
    page.uses("1fill");
    page.uses("Run up to here");
    page.uses("Start the run");
    page.sees("Ran 1 step, and not the whole script");
    assert_eq!(page.eval("document.querySelectorAll('.step .passed').length"), 1);
    page.uses("2click");
    page.uses("Run from here");
    page.uses("Start the run");
    page.sees("600 Mbps at 2 Mill Lane, PL1 2AB");
    page.uses("2click");

    let file = user.path("home/scripts/practice.nav.yaml");
    let text = std::fs::read_to_string(&file).unwrap();
    let port = tabreel_testbed::numbers_after("127.0.0.1:", &text)[0] as u16;
    request(port, "POST /design/1", &[], "");
    std::fs::write(&file, text.replace("  - extract:", "  - pause: Look it over\n  - extract:"))
        .unwrap();
    page.sees("Look it over");
    page.uses("Run");
    page.uses("Start the run");
    page.sees("Go on");
    page.call("Page.enable", json!({}));
    page.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": "var sockets = []; WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this) } }" }));
    page.call("Page.reload", json!({}));
    page.expects(
        "window.sockets?.[0]?.readyState == 1 && document.body.innerText.includes('Go on')",
    );
    page.eval("sockets[0].close()");
    page.expects("sockets[1]?.readyState == 1");
    page.uses("Go on");
    page.sees("2 steps healed");
    page.sees("button “See what is available”");
    page.audit("healed");
    page.uses("Accept step 2");
    until("it is accepted", || {
        std::fs::read_to_string(&file)
            .unwrap()
            .contains("named: See what is available")
            .then_some(())
    });

    page.uses("Run");
    page.uses("Start the run");
    page.sees("Go on");
    page.uses("Stop");
    page.expects("!document.body.innerText.includes('Go on')");
}

#[test]
fn one_click_accepts_what_is_offered() {
    let (site, user) = (Site::start(), user());
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    let steps = "steps: [{click: Delete, timeout: 300}]";
    user.save(
        "home/scripts/drop.nav.yaml",
        format!("name: drop\nstart_url: {}\n{steps}", site.url("/database")),
    );
    user.json(&["run", "drop"]);
    site.redesign(1);
    assert_eq!(user.run(&["run", "drop"]).code, Some(1));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/drop'");
    page.sees("Accept “Delete” only if it does the same thing.");
    page.uses("Accept step 1");
    page.expects("!document.querySelector('.healed')");
    user.json(&["run", "drop"]);
    assert_eq!(site.count("/did/delete"), 2);
}
