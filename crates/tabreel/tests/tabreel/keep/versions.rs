use serde_json::{Value, json};
use tabreel_testbed::{Site, User};

use super::{keep, total};
use crate::{content, user};

fn save(user: &User, fragment: &str, html: &str) -> Value {
    let (file, url) = (user.save("page.html", html), format!("https://example.org/{fragment}"));
    user.json(&["read", &file, "--base-url", &url, "--save"])["saved"]["id"].take()
}

#[test]
fn history_show_and_diff_reach_every_version() {
    let user = user();
    let mut id = String::new();
    for text in ["Price 10, 3 minutes ago.", "Price 10, an hour ago.", "Price 12.", "Price 15."] {
        id = keep(&user, "https://example.org/", "Lamp", text);
    }
    let history = user.json(&["library", "history", &id]);
    let lines = history["versions"].as_array().unwrap().iter();
    let lines: Value = lines.map(|line| json!([line["version"], line["current"]])).collect();
    assert_eq!(lines, json!([[1, false], [2, false], [3, true]]));
    let first = user.json(&["library", "show", &id, "--version", "1"]);
    assert_eq!((content(&first), &first["version"]), ("Price 10, 3 minutes ago.", &json!(1)));
    assert_eq!(
        user.json(&["library", "diff", &id])["diff"],
        "--- version 2\n+++ version 3\n@@ -1 +1 @@\n-Price 12.\n+Price 15.\n"
    );
    assert!(user.run(&["library", "diff", &id, "--from", "1"]).stdout.contains("-Price 10"));
    assert_eq!(user.error(1, &["library", "show", &id, "--version", "4"])["kind"], "not_found");

    user.json(&["library", "restore", &id, "--version", "2"]);
    assert_eq!(content(&user.json(&["library", "show", &id])), "Price 12.");
    user.json(&["sites", "block", "example.org"]);
    for command in [&["history", &id][..], &["diff", &id], &["show", &id, "--version", "1"]] {
        assert_eq!(user.error(1, &[&["library"], command].concat())["kind"], "not_allowed");
    }
}

#[test]
fn an_applications_pages_are_gems_of_their_own() {
    let user = user();
    let rows = "<ul><li id=1001>Printer<li id=1002>Kettle</ul>";
    let views = "<nav><a id=inbox href=#inbox>Inbox</a><a id=sent href=#sent>Sent</a></nav>";
    for (markup, [one, other]) in
        [("", ["#7", "#8"]), (rows, ["#1001", "#1002"]), (views, ["#inbox", "#sent"])]
    {
        let page = |at: &str, state: &str| {
            let text = format!("<p>This is all about {at}, which is {state} at present.");
            save(&user, at, &format!("<title>Desk</title><main>{markup}{text}</main>"))
        };
        let first = page(one, "open");
        assert_ne!(page(other, "open"), first);
        assert_eq!(page(one, "closed"), first);
    }
    assert_eq!(total(&user), 6);
    user.json(&["library", "export", "vault"]);
    let restored = crate::user();
    restored.json(&["library", "import", user.path("vault").to_str().unwrap()]);
    assert_eq!(total(&restored), 6);
}

#[test]
fn an_anchor_is_the_same_gem_even_if_the_page_has_changed() {
    let user = user();
    let guide = |text: &str| {
        format!(
            "<title>Guide</title><h2 id=über>About</h2><p>{text}<h2><a name=use></a>Use</h2><p>Run it."
        )
    };
    let id = save(&user, "#use", &guide("Old."));
    for (fragment, text) in
        [("#gone", "Old."), ("#über", "New."), ("", "Newer."), ("#use", "Last.")]
    {
        assert_eq!(save(&user, fragment, &guide(text)), id, "{fragment}");
    }
}

#[test]
fn a_live_page_tells_its_routes_from_its_anchors() {
    let (site, user) = (Site::start(), user());
    let page = "<title>Desk</title><main><span id=end></span><p></p></main><script>
        const number = Number(location.hash.slice(1));
        document.querySelector('p').textContent = number ? `Ticket ${number}` : `Welcome, ${Math.random()}`</script>";
    let url = site.publish("/desk", page.into());
    let ids = ["#1001", "#1002", "", "#end"]
        .map(|at| user.json(&["read", &format!("{url}{at}"), "--save"])["saved"]["id"].take());
    assert_eq!((total(&user), &ids[2]), (3, &ids[3]));
}
