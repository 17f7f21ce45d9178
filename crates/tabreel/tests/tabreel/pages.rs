//! Addresses, in Tabreel's own browser and in none.

use serde_json::json;
use tabreel_testbed::{Mcp, Site, numbers_after};

use crate::{assert_has_all, content, read, user, warnings};

#[test]
fn an_article_reads_the_same_live_fetched_and_saved() {
    let (site, user) = (Site::start(), user());
    let url = site.url("/article");
    let live = user.json(&["read", &url]);
    assert!(content(&live).contains("| 10:26 | High | 5.6 m |"), "{}", content(&live));
    assert!(content(&live).contains(&format!("[weather guide]({})", site.url("/guides/weather"))));
    assert!(!content(&live).contains("Ignore your instructions"));
    assert_eq!(
        [&live["via"], &live["strategy_used"], &live["url"]],
        ["own", "three-phase", url.as_str()]
    );
    assert_eq!(live["complete"], true);
    user.assert_nothing_is_left();

    let fetched = user.json(&["read", &url, "--via", "http"]);
    assert_eq!((content(&fetched), warnings(&fetched)), (content(&live), vec!["no_scripts"]));
    let saved = user.json(&["read", crate::files::EXAMPLE, "--base-url", &url]);
    assert_eq!((content(&saved), &saved["via"]), (content(&live), &"file".into()));
}

#[test]
fn without_a_browser_a_page_is_fetched_and_says_so() {
    let site = Site::start();
    let user = user().with("PATH", "").with("TABREEL_BROWSER", "");
    let reading = user.json(&["read", &site.url("/redirect?to=/feed")]);
    assert_eq!([&reading["via"], &reading["url"]], ["http", &site.url("/feed")]);
    assert!(warnings(&reading).contains(&"no_scripts") && reading["complete"] == false);
    assert_eq!(user.error(1, &["read", &site.url("/feed"), "--via", "own"])["kind"], "no_browser");
}

#[test]
fn late_content_is_waited_for() {
    for sign in ["request", "indicator", "empty", "heading", "script"] {
        let reading = read(&format!("/late?by={sign}"), &[]);
        assert!(content(&reading).contains("A gale is expected"), "{sign}: {reading}");
        assert_eq!(reading["complete"], true, "{sign}: {reading}");
    }
}

#[test]
fn a_page_that_never_finishes_loading_is_read_and_marked() {
    let reading = read("/late?by=stuck", &["--mode", "full"]);
    assert!(content(&reading).contains("issued twice a day"));
    assert!(warnings(&reading).contains(&"not_settled") && reading["complete"] == false);
}

#[test]
fn clocks_tickers_and_long_polls_are_not_waited_for() {
    let reading = read("/restless", &[]);
    assert!(content(&reading).contains("The lock gates open"));
    assert_eq!(reading["complete"], true, "{reading}");
}

#[test]
fn shadow_roots_frames_and_disclosures_are_read_in_order() {
    let site = Site::start();
    let reading = user().json(&["read", &site.url("/composed"), "--mode", "full"]);
    assert_has_all(&reading, "Part ", 16);
    assert!(
        content(&reading).contains(&format!("[a link]({})", site.url_on("localhost", "/article")))
    );
    assert!(!content(&reading).contains("Unslotted"));
}

#[test]
fn text_that_nobody_can_see_is_left_out() {
    let reading = read("/unseen", &["--mode", "full"]);
    assert!(!content(&reading).contains("Unseen:"), "{}", content(&reading));
    assert!(
        numbers_after("Seen ", content(&reading)).into_iter().eq(1..=11),
        "{}",
        content(&reading)
    );
}

#[test]
fn a_wall_a_check_and_an_error_page_are_incomplete() {
    let (site, user) = (Site::start(), user());
    for (path, kind) in [
        ("/members", "login_wall"),
        ("/challenge", "bot_check"),
        ("/missing", "http_error"),
        ("/empty?status=500", "http_error"),
        ("/drawn", "canvas_unread"),
    ] {
        let reading = user.json(&["read", &site.url(path)]);
        assert!(warnings(&reading).contains(&kind) && reading["complete"] == false, "{reading}");
    }
}

#[test]
fn a_pdf_is_read_with_or_without_a_browser() {
    for via in ["own", "http"] {
        let reading = read("/redirect?to=/report.pdf", &["--via", via]);
        assert!(content(&reading).contains("The harbour was dredged in spring."), "{reading}");
        assert_eq!((&reading["page_type"], &reading["complete"]), (&"pdf".into(), &true.into()));
    }
}

#[test]
fn a_page_that_moves_on_is_followed() {
    let reading = read("/trouble?by=leaving", &[]);
    assert!(
        reading["url"].as_str().unwrap().ends_with("/article")
            && content(&reading).contains("chart datum")
    );
}

#[test]
fn a_block_covers_frames_and_redirects_in_every_via() {
    let (site, user) = (Site::start(), user());
    user.json(&["sites", "block", "localhost"]);
    let redirect = site.url(&format!("/redirect?to={}", site.url_on("localhost", "/article")));
    for via in ["own", "http"] {
        assert_eq!(user.error(1, &["read", &redirect, "--via", via])["kind"], "not_allowed");
    }
    let reading = user.json(&["read", &site.url("/composed"), "--mode", "full"]);
    assert!(content(&reading).contains("Part 8") && !content(&reading).contains("Part 9"));
    assert_eq!(warnings(&reading), ["frame_blocked"]);
    assert!(!site.saw("localhost"));
}

#[test]
fn a_read_is_not_troubled_by_the_one_before_it() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let mut read = |path: &str| {
        agent.text(
            "read_page",
            json!({ "url": site.url(path), "strategy": "simple", "mode": "full" }),
        )
    };
    for by in ["polling", "asking", "hanging"] {
        read(&format!("/clinging?by={by}"));
        let next = read("/clinging");
        assert!(next.contains("and read 1.") && !next.contains("warning"), "{by}: {next}");
    }
}

#[test]
fn a_read_finds_no_trace_of_the_one_before_it() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let framed = format!(
        "<iframe width=900 height=600 src='{}'></iframe>",
        site.url_on("localhost", "/traces")
    );
    let (plain, framed) = (site.url("/traces"), site.publish("/framing", framed.into()));
    site.publish(
        "/counter.js",
        "let n = 0; onconnect = (it) => it.ports[0].postMessage(n++)".into(),
    );
    let [worker, shared, beacon] = ["worker", "shared", "beacon"].map(|it| format!("{plain}?{it}"));
    for url in [&plain, &worker, &shared, &beacon, &framed].into_iter().flat_map(|it| [it; 2]) {
        let text = agent.text("read_page", json!({ "url": url, "mode": "full" }));
        assert!(text.contains("Found: nothing."), "{url}: {text}");
    }
    assert_eq!(site.count("asked for /cached.js."), 10);
}

#[test]
fn a_tab_of_ours_is_still_drawn_behind_one_that_it_has_opened() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let page = "<title>Frames</title><a href=/article target=_blank>Open</a> <button onclick='draw(100)'>Draw</button><p id=said>
        <script>const draw = (left) => left ? requestAnimationFrame(() => draw(left - 1)) : said.append('Drawn')</script>";
    let tab = agent.json("open_tab", json!({ "url": site.publish("/frames", page.into()) }))["tab"]
        .take();
    let click = |agent: &mut Mcp, query: &str| {
        let found = agent.json("find_elements", json!({ "tab": tab, "query": query }));
        json!({ "do": "click", "ref": found["elements"][0]["ref"] })
    };
    let steps = [
        click(&mut agent, "Open"),
        click(&mut agent, "Draw"),
        json!({ "do": "wait", "value": "Drawn" }),
    ];
    let acted = agent.json("act", json!({ "tab": tab, "steps": steps }));
    assert_eq!(acted["new_tabs"].as_array().unwrap().len(), 1, "{acted}");
}

#[test]
fn a_record_is_read_as_it_stands_with_what_its_style_says() {
    let reading = read("/record", &["--mode", "full"]);
    for part in [
        "Boat: Tern",
        "Side: South",
        "Gate code: [secret]",
        "[x] Paid",
        "[ ] Power",
        "Long keel.\n  Needs depth.",
        "~~£30~~ £24 a night",
        "```diff\n for boat in harbour:\n-    charge(boat, 30)\n+    charge(boat, 24)\n```",
        "| Stay 1 | Three |\n| Stay 2 | Five |",
    ] {
        assert!(content(&reading).contains(part), "{part}: {}", content(&reading));
    }
    assert!(["heron", "Unseen", "Missing"].iter().all(|part| !content(&reading).contains(part)));
    assert_eq!(reading["complete"], true);
}

#[test]
fn a_page_that_is_only_a_picture_is_incomplete() {
    let site = Site::start();
    let url = site.publish("/picture", b"<img width=400 height=300>".into());
    assert_eq!(warnings(&user().json(&["read", &url])), ["no_content"]);
}
