//! The extension's popup and options page.

use serde_json::{Value, json};
use tabreel_testbed::{BROWSER_FLAGS, Site, until};

use crate::user;

#[test]
fn the_popup_reads_copies_and_asks() {
    let (site, user) = (Site::start(), user());
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    let browser = user.start_browser("profile", &[]);
    browser.call("Browser.grantPermissions", json!({ "permissions": ["clipboardReadWrite"] }));
    browser.open(&site.url("/feed?total=30"));
    let popup = browser.open_own("popup");
    popup.wait_for("connection.textContent == 'Connected'");
    popup.eval("var line = document.getElementById('status'), said = []");
    popup.eval("new MutationObserver((changes) => said.push(...changes.map((change) => change.addedNodes[0].data))).observe(line, { childList: true })");

    popup.eval("copy.click()");
    popup.wait_for("line.textContent.startsWith('Copied. Read all of it')");
    assert!(popup.eval("output.textContent").as_str().unwrap().contains("Post 30:"));
    let copied = popup.eval("navigator.clipboard.readText()");
    assert!(copied.as_str().unwrap().starts_with("# ") && copied.to_string().contains("Post 30:"));
    assert_eq!(popup.eval("output.firstElementChild.tagName"), "H1");
    popup.audit("popup");

    popup.eval("document.getElementById('prompt').value = 'Was it <b>calm</b>?'; ask.click()");
    popup.wait_for("line.textContent == 'Analysis complete'");
    assert!(popup.eval("output.textContent").as_str().unwrap().contains("Was it <b>calm</b>?"));
    popup.eval("document.getElementById('copy-result').click()");
    popup.sees("Copied");
    assert!(popup.eval("navigator.clipboard.readText()").as_str().unwrap().starts_with("I heard"));
    let said = popup.eval("said").to_string();
    for message in [
        "Waiting for page to stabilize...",
        "Triggering lazy-loading...",
        "Extracting content...",
        "Processing with AI...",
    ] {
        assert!(said.contains(message), "{said}");
    }

    user.json(&["config", "set", "model", "nonsense/name"]);
    popup.eval("ask.click()");
    popup.wait_for("line.textContent.startsWith('Error: ')");
    popup.audit("popup-failing");

    // A tab that is being recorded can be read, and the script opens in a Studio that no terminal started.
    user.json(&["config", "set", "model", ""]);
    user.json(&["config", "set", "browser_args", &shlex::try_join(BROWSER_FLAGS).unwrap()]);
    let page = "<title>Order</title><h1>Order</h1><p>Sent within a week.</p><label><input type=checkbox name=gift> Gift</label>";
    let form = browser.open(&site.publish("/gift", page.into()));
    let popup = browser.open_own("popup");
    popup.uses("Record");
    popup.sees("Recording: 0 steps");
    popup.uses("Read this tab");
    popup.sees("Read all of it");
    form.eval("getSelection().selectAllChildren(document.querySelector('p'))");
    popup.uses("Save selection");
    popup.fills("Note", "Too slow");
    popup.uses("Save the note");
    popup.sees("Note saved");
    form.bring_to_front();
    form.click("document.querySelector('[name=gift]')");
    popup.sees("Recording: 1 step");
    popup.uses("Finish");
    popup.uses("Open it in the Studio");
    let is_studio = |tab: &Value| tab["url"].as_str().unwrap().contains("#scripts/order");
    let tab = until("the Studio opens", || browser.targets("page").into_iter().find(is_studio));
    let studio = browser.attach(tab["targetId"].as_str().unwrap());
    studio.sees("Gift");

    studio.uses("Library");
    studio.uses("Order");
    studio.expects("/Sent within a week.\\s+NOTE Too slow/.test(document.querySelector('.highlight')?.innerText)");
    studio.audit("highlight");
    studio.uses("Change the note");
    studio.fills("Note", "Fine");
    studio.uses("Save the note");
    studio.sees("NOTE Fine");
}

#[test]
fn the_popup_gives_a_list_as_a_table_and_watches_its_page() {
    let (site, user) = (Site::start(), user());
    user.json(&["config", "set", "timer", "off"]);
    user.json(&["config", "set", "notifications", "off"]);
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/fleet?by=buttons"));
    let popup = browser.open_own("popup");
    popup.uses("Table");
    popup.sees("10 rows, and the list has more pages");
    popup.uses("Get all pages");
    popup.sees("some are missing");
    popup.uses("Allow http");
    popup.sees("Try again now");
    popup.uses("Get all pages");
    popup.sees("23 rows, the whole list");
    popup.expects("output.querySelectorAll('tr').length == 24");
    popup.audit("popup-table");
    let file = popup.downloads("CSV", &user.path("got"), "List from 127.0.0.1.csv");
    assert!(String::from_utf8(file).unwrap().contains("Petrel 23,Brest"));

    popup.uses("Choose columns");
    let is_studio = |tab: &Value| tab["url"].as_str().unwrap().ends_with("#tabs");
    let tab = until("the Studio opens", || browser.targets("page").into_iter().find(is_studio));
    let studio = browser.attach(tab["targetId"].as_str().unwrap());
    studio.shows_in("Name for Port", "Port");
    studio.uses("Watch it");
    studio.uses("Start watching");
    studio.sees("The first sight has 23 rows");
    studio.close();

    popup.uses("Watch");
    popup.selects("How often", "Every 6 hours");
    popup.audit("popup-watch");
    popup.uses("Start watching");
    popup.sees("Watching it");
    until("it has been checked", || {
        let watch = user.json(&["watch", "show", "The fleet"]);
        (watch["every"] == "6h" && watch["last"]["outcome"] == "first").then_some(())
    });
}

#[test]
fn the_popup_and_the_options_page_change_sites_and_settings() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/article"));
    let popup = browser.open_own("popup");
    popup.wait_for("connection.textContent == 'Connected'");
    for (button, standing, sites) in [
        ("allow", "read and act", json!({ "allowed": [site.url("")], "blocked": [] })),
        ("block", "is blocked", json!({ "allowed": [], "blocked": ["127.0.0.1"] })),
        ("forget", "but not act", json!({ "allowed": [], "blocked": [] })),
    ] {
        popup.eval(&format!("{button}.click()"));
        popup.wait_for(&format!("standing.textContent.includes('{standing}')"));
        assert_eq!(user.json(&["sites", "list"]), sites);
    }

    let options = browser.open_own("options");
    options.wait_for("!work.hidden");
    options.eval("for (const field of [default_prompt, openai_api_key]) { field.value = 'Be-brief'; field.onchange() }");
    until("both are stored", || {
        let stored = user.json(&["config", "get"]);
        (stored["default_prompt"] == "Be-brief" && stored["openai_api_key"] == "(set)")
            .then_some(())
    });
    options.wait_for("openai_api_key.value == ''");
    options.audit("options");

    // What is typed is kept, also when the page is closed with the caret still in the field.
    options.fills("Days to keep", "45");
    options.close();
    browser.open_own("options").shows_in("Days to keep", "45");
    until("it is stored", || {
        (user.json(&["config", "get"])["keep_runs_days"] == "45").then_some(())
    });
}

#[test]
fn code_in_a_web_page_cannot_speak_for_the_user() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/article"));
    let outcome = browser.worker().eval(
        "chrome.tabs.query({ active: true }).then(([tab]) => chrome.scripting.executeScript({
            target: { tabId: tab.id },
            func: () => new Promise((resolve) => {
                const port = chrome.runtime.connect();
                port.onMessage.addListener(() => resolve('answered'));
                port.onDisconnect.addListener(() => resolve('refused'));
                port.postMessage({ operation: 'sites', arguments: { change: 'allow', site: location.origin } });
            }),
        })).then(([{ result }]) => result)",
    );
    assert_eq!(
        (outcome, &user.json(&["sites", "list"])["allowed"]),
        (json!("refused"), &json!([]))
    );
}
