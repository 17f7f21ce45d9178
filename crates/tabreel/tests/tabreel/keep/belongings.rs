//! Selections, pictures, bookmarks and backups.

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;
use base64::prelude::*;
use serde_json::{Value, json};
use tabreel_testbed::{Site, until};

use super::{keep, serve, titles, total};
use crate::{content, user, warnings};

const PIXEL: &str = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const PROSE: &str = "<p>The tide rises twice a day, because the moon pulls on the oceans, and harbours publish tables for it.</p>";

/// A site whose pictures under `/own` are only for those who have its cookie.
fn gallery() -> (String, tokio::runtime::Runtime) {
    let picture = || BASE64_STANDARD.decode(PIXEL).unwrap();
    let for_members = move |headers: HeaderMap| async move {
        match headers.contains_key(header::COOKIE) {
            true => picture().into_response(),
            false => (StatusCode::FORBIDDEN, Html("Log in")).into_response(),
        }
    };
    serve(
        axum::Router::new()
            .route("/own/{name}", get(for_members))
            .route("/open.gif", get(move || async move { picture() }))
            .route(
                "/away.gif",
                get(|headers: HeaderMap| async move {
                    let host =
                        headers[header::HOST].to_str().unwrap().replace("127.0.0.1", "localhost");
                    Redirect::to(&format!("http://{host}/open.gif"))
                }),
            ),
    )
}

fn article(pictures: &[String]) -> String {
    let pictures: String = pictures
        .iter()
        .map(|it| format!("<p><img src='{it}' width=300 height=200></p>{PROSE}"))
        .collect();
    format!("<title>Tides</title><article><h1>Tides</h1>{PROSE}{pictures}</article>")
}

#[test]
fn a_selection_is_kept_as_a_highlight_and_pictures_are_kept_with_the_users_cookies() {
    let (site, user, (other, _server)) = (Site::start(), user(), gallery());
    let own = site.publish("/chart.gif", BASE64_STANDARD.decode(PIXEL).unwrap());
    let pictures = [
        own,
        format!("{other}/own/a.gif"),
        format!("{other}/away.gif"),
        format!("{other}/gone.gif"),
    ];
    let quoted = "<p id=a>Before. Neap tides <b>are weak</b><span hidden>unseen</span>.</p><p id=b>See <a href=/tables>the tables</a>. After.</p>";
    let frame = "<iframe srcdoc='<p>In a frame</p>'></iframe>";
    let url = site.publish("/page", format!("{frame}{}{quoted}", article(&pictures)).into());
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/session?to=/page"));
    let tab = user.tab_showing("/page");
    let popup = browser.open_own("options");
    let ask = |arguments: Value| {
        popup.eval(&format!(
            "new Promise((resolve) => {{
                const port = chrome.runtime.connect();
                port.onMessage.addListener((news) => news.progress || resolve(news));
                port.postMessage({{ operation: 'save_selection', arguments: {arguments} }});
            }})"
        ))
    };
    assert_eq!(ask(json!({ "tab": tab }))["error"]["kind"], "no_match");
    page.eval("getSelection().setBaseAndExtent(a.firstChild, 8, b.lastChild, 1)");
    let saved = ask(json!({ "tab": tab, "note": "For Tuesday" }))["result"].take();
    let expected =
        format!("Neap tides **are weak**.\n\nSee [the tables]({}).", site.url("/tables"));
    assert_eq!(saved["highlight"]["text"], expected, "{saved}");
    let show = || user.json(&["library", "show", saved["saved"]["id"].as_str().unwrap()]);
    assert_eq!((content(&show()), &show()["highlights"][0]["note"]), ("", &json!("For Tuesday")));

    page.eval(
        "frames[0].focus(); frames[0].getSelection().selectAllChildren(frames[0].document.body)",
    );
    let worker = browser.worker();
    worker.eval(&format!(
        "chrome.tabs.query({{ url: '{url}' }}).then(([tab]) => chrome.contextMenus.onClicked.dispatch({{ menuItemId: 'save-selection' }}, tab))"
    ));
    until("the menu has saved it", || {
        (show()["highlights"][1]["text"] == "In a frame").then_some(())
    });

    user.json(&["sites", "block", "localhost"]);
    let reading = user.json(&["read", "--tab", &tab, "--save"]);
    assert_eq!(reading["saved"]["id"], saved["saved"]["id"]);
    assert_eq!(show()["pictures"], json!(pictures[..2]), "{reading}");
    let said = reading["warnings"].to_string();
    assert!(said.contains("1 from a site that is off limits; 1 not to be had"), "{said}");
    assert_eq!(show()["highlights"].as_array().unwrap().len(), 2);
}

#[test]
fn a_saved_file_gives_the_pictures_that_it_has_and_fetches_none() {
    let (site, user) = (Site::start(), user());
    let html = article(&["./Tides_files/a%20b.gif".into(), site.url("/far.gif")]);
    std::fs::create_dir(user.path("Tides_files")).unwrap();
    user.save("Tides_files/a b.gif", BASE64_STANDARD.decode(PIXEL).unwrap());
    let archive = format!(
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n\n--cut\nContent-Type: text/html\nContent-Location: https://example.org/\n\n{html}\n\
         --cut\nContent-Type: image/gif\nContent-Transfer-Encoding: base64\nContent-Location: {}\n\n{PIXEL}\n--cut--\n",
        site.url("/far.gif")
    );
    for (file, kept, warned) in [
        (user.save("Tides.html", &html), 1, vec!["pictures_not_kept"]),
        (user.save("Tides.mhtml", archive), 2, vec![]),
    ] {
        let reading = user.json(&["read", &file, "--save"]);
        let gem = user.json(&["library", "show", reading["saved"]["id"].as_str().unwrap()]);
        assert_eq!((gem["pictures"].as_array().unwrap().len(), warnings(&reading)), (kept, warned));
    }
    assert!(!site.saw("/far.gif"));
}

#[test]
fn bookmarks_are_read_on_request_and_a_second_run_goes_on() {
    let (site, user) = (Site::start(), user());
    let kept = keep(&user, "https://example.org/", "Kept", "Saved before.");
    let moved = site.url(&format!("/redirect?to={}", site.publish("/new", article(&[]).into())));
    let link = |(url, date): (String, u32)| {
        format!("<DT><A HREF=\"{url}\" ADD_DATE=\"{date}\">Mark {date}</A>\n")
    };
    let links = [
        (site.url("/gone"), 4),
        (moved, 3),
        (site.url("/article"), 2),
        ("https://example.org/".into(), 1),
    ];
    let file = format!(
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p><DT><H3>Sea</H3>\n<DL><p>{}</DL></DL>",
        links.map(link).concat()
    );
    let file = user.save("bookmarks.html", file);
    let imported = user.json(&["library", "import", &file]);
    assert!(
        imported["added"] == 3 && imported["updated"] == 1 && !site.saw("/article"),
        "{imported}"
    );
    let gem = user.json(&["library", "show", &kept]);
    assert_eq!((content(&gem), &gem["tags"]), ("Saved before.", &json!(["Sea"])));

    let fetch = |limit| {
        let report =
            user.run(&["library", "fetch", "--via", "http", "--limit", limit, "--json"]).json();
        ["read", "failed", "left"].map(|count| report[count].as_u64().unwrap())
    };
    assert_eq!([fetch("2"), fetch("1"), fetch("9")], [[1, 1, 2], [1, 0, 1], [0, 1, 1]]);
    assert_eq!((site.count("/new"), site.count("/article")), (1, 1));
    assert_eq!(
        titles(&user.json(&["library", "search", "\"harbours publish\"", "--tag", "sea"])),
        ["Mark 3 (Tides)"]
    );
    assert_eq!(
        (&user.json(&["library", "import", &file])["unchanged"], total(&user)),
        (&json!(4), 4)
    );
}

#[test]
fn a_backup_holds_what_a_block_keeps_out_of_an_export() {
    let (user, other) = (user(), crate::formats::user_of(crate::formats::FORMAT_1));
    keep(&user, "https://bank.example/", "Statement", "A balance.");
    user.json(&["sites", "block", "bank.example"]);
    assert!(user.run(&["library", "export", "vault"]).stdout.contains("A block left out 1 gem."));
    let made = user.json(&["library", "backup", "backups/"]);
    let file = user.path(made["file"].as_str().unwrap());
    let earlier = other.json(&["library", "restore", file.to_str().unwrap()])["earlier"].take();
    other.json(&["sites", "forget", "bank.example"]);
    assert_eq!(titles(&other.json(&["library", "list"])), ["Statement"]);

    let of_format_1 = format!("{}/home/library.db", crate::formats::FORMAT_1);
    for backup in [earlier.as_str().unwrap(), &of_format_1] {
        user.json(&["library", "restore", backup]);
        assert!(user.json(&["library", "search", "tide"])["gems"][0]["passage"].is_object());
    }
    assert!(
        user.error(2, &["library", "restore", "d064a33d95c9"])["hint"]
            .as_str()
            .unwrap()
            .contains("--version")
    );
}
