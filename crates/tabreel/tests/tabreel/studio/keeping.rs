//! The Tabs, Library and Settings screens.

use serde_json::json;
use tabreel_testbed::{Chromium, Line, Site, Studio, until};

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
    page.audit("answer");
    page.expects("((all) => all[0].click() ?? true)(document.querySelectorAll('.sheet .primary'))");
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
    let zipped = page.downloads("Download the notes", &user.path("got"), "Tabreel library.zip");
    let archive = zip::ZipArchive::new(std::io::Cursor::new(zipped)).unwrap();
    assert_eq!(archive.file_names().flatten().filter(|name| name.ends_with(".md")).count(), 2);
    page.uses("Export");
    page.uses("Write the notes");
    page.sees("Wrote 2 notes");
    page.uses("Delete");
    page.sees("Nothing matches");
    page.audit("library-empty");
    page.uses("Scripts");
    page.sees("No scripts yet");
    page.uses("Undo");
    page.sees("#animals");
    page.reload();
    page.shows_in("Search", "otter");
    page.sees("#animals");
    page.uses("Delete");
    page.sees("0 gems");
    let notes: Vec<_> = std::fs::read_dir(user.path("Tabreel library"))
        .unwrap()
        .map(|note| note.unwrap().path())
        .collect();
    page.gives_files("Import", &notes);
    page.sees("1 gem added");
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

    // The card outlasts its screen, and so does its answer, which can be saved.
    page.uses("Library");
    page.sees("1 gem");
    page.uses("Tabs");
    page.uses("Save the answer");
    until("it is saved", || (user.json(&["library", "list"])["total"] == 2).then_some(()));
    site.model().lines.extend([Line::Stall("At about"), Line::Cut("At twelve, or")]);
    page.uses("Ask");
    page.sees("At about");
    page.uses("Stop");
    page.sees("At about\n\nYou stopped this answer");
    page.uses("Ask");
    page.sees("The answer stops short");

    // A second version has a diff, and the first can be made the current one again.
    site.publish("/news", "<title>News</title><p>The ferry sails at noon.<p>It is full.".into());
    let id = user.json(&["read", &url, "--save"])["saved"]["id"].as_str().unwrap().to_owned();
    page.eval(&format!("location.hash = 'library/{id}'"));
    page.uses("2 versions");
    page.expects("document.querySelector('.changes .added')?.textContent == 'AddedIt is full.'");
    page.audit("versions");
    page.selects("Version", "Version 1");
    page.uses("Make it the current one");
    page.sees("is the current one again");
    assert_eq!(
        user.json(&["library", "show", &id])["content"].as_str().unwrap().trim(),
        "The ferry sails at noon."
    );

    // A day is that of the person's own clock. At any time, one of these two zones has another date than UTC has.
    page.uses("Library");
    page.eval("document.querySelector('.side details').open = true");
    for zone in ["Pacific/Kiritimati", "Etc/GMT+12"] {
        page.call("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }));
        for (name, days, seen) in
            [("from", 0, "2 gems"), ("until", 0, "2 gems"), ("until", -1, "0 gems")]
        {
            page.eval(&format!(
                "((it) => {{ it.value = new Date(Date.now() + {days} * 864e5).toLocaleDateString('sv'); it.dispatchEvent(new Event('input')) }})
                ([...document.querySelectorAll('[type=date]')].find((it) => it.labels[0].textContent.includes('{name}')))"
            ));
            page.sees(seen);
        }
        page.uses("Clear");
    }

    // A chat's turns stand one under another, a message is as it was typed, and a formula is drawn.
    let messages = [
        ("human", "Is 2 * 3 * 4 <b>24</b>?\n# Or not"),
        ("assistant", "Yes: $x^2$ costs $5 or $6.\n\n$$\n\\frac{a}{b}\n$$"),
        ("human", "Sure?"),
        ("assistant", "Quite."),
    ];
    let messages =
        messages.map(|(sender, text)| json!({ "uuid": text, "sender": sender, "text": text }));
    let export = json!([{ "uuid": "1", "name": "Sums", "created_at": "2026-01-01T00:00:00Z", "chat_messages": messages }]);
    page.gives_files("Import", &[user.save("conversations.json", export.to_string())]);
    page.uses("Sums");
    page.sees("Is 2 * 3 * 4 <b>24</b>?\n# Or not");
    page.sees("costs $5 or $6.");
    page.expects(
        "document.querySelectorAll('math').length == 2 && !!document.querySelector('.block mfrac')",
    );
    page.expects("[...document.querySelectorAll('.turn')].map((it) => it.getBoundingClientRect()).every((it, at, all) => !at || it.top >= all[at - 1].bottom)");
    page.audit("chat");

    user.json(&["config", "set", "only_allowed_sites", "true"]);
    page.uses("Library");
    page.reload();
    page.sees("gems from other sites are hidden");
}
