//! The user's own browser, through the real extension.

use serde_json::json;
use tabreel_testbed::{Api, Chromium, Mcp, Output, Site, numbers_after, signal, until};

use crate::{assert_has_all, content, user, warnings};

/// Has the worker count its uses of the debugger, and returns a way to ask.
fn count_attachments(browser: &Chromium) -> impl Fn() -> u64 {
    let worker = browser.worker();
    worker.eval("var uses = 0, attach = chrome.debugger.attach; chrome.debugger.attach = (...given) => (uses++, attach(...given))");
    move || worker.eval("uses").as_u64().unwrap()
}

#[test]
fn a_members_page_is_read_by_cli_mcp_and_http() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let attachments = count_attachments(&browser);
    let page = browser.open(&site.url("/members"));
    assert!(warnings(&user.json(&["read"])).contains(&"login_wall"));
    page.eval("document.querySelector('button').click()");
    page.wait_for("location.pathname == '/members' && document.readyState == 'complete'");

    let (mut agent, api) = (Mcp::start(&user, &[]), Api::start(&user));
    let reading = user.json(&["read"]);
    assert!(
        content(&reading).contains("4417")
            && reading["via"] == "user"
            && reading["complete"] == true
    );
    assert!(agent.text("read_page", json!({})).contains("4417"));
    let extracted = api.post(
        "/api/extract",
        json!({ "action": "extract_current_tab", "strategy": "three-phase" }),
    );
    assert_eq!(content(&extracted.json()), content(&reading));
    let current = api.get("/api/current_tab").json();
    assert!(
        current["tab_id"].is_u64()
            && current["is_loading"] == false
            && current["title"] == "Members' notices"
    );
    assert_eq!(api.get("/api/health").json()["extension_version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(attachments(), 0);

    let body =
        json!({ "action": "navigate_and_extract", "url": site.url("/members"), "wait_for_ms": 50 });
    let opened = api.post("/api/navigate_and_extract", body).json();
    assert!(content(&opened).contains("4417") && opened["navigation_time_ms"].is_u64());
    assert!(content(&user.json(&["read", &site.url("/members.pdf")])).contains("dredged"));
    until("our tabs are closed", || (browser.targets("page").len() == 2).then_some(()));
    assert_eq!(page.eval("document.hidden"), false);
}

#[test]
fn an_agent_gets_the_cookies_only_where_a_tab_is_open_or_a_grant_is_given() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/session")).close();
    browser.open(&site.url_on("localhost", "/article"));
    let (api, members) = (Api::start(&user), site.url("/members"));
    for url in [&members, &site.url_on("localhost", &format!("/redirect?to={members}"))] {
        let reading = api.post("/api/v1/read_page", json!({ "url": url, "via": "user" })).json();
        assert!(reading["via"] == "own" && warnings(&reading).contains(&"no_cookies"), "{reading}");
        assert!(!content(&reading).contains("4417"));
    }
    assert!(content(&user.json(&["read", &members])).contains("4417"));
    user.json(&["sites", "allow", &members]);
    assert!(
        content(&api.post("/api/v1/read_page", json!({ "url": members })).json()).contains("4417")
    );
}

#[test]
fn hidden_tabs_are_gathered_and_everything_is_left_as_it_was() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let attachments = count_attachments(&browser);
    let paths =
        ["/feed?by=observer", "/virtual?total=300", "/composed", "/feed?by=button", "/article"];
    let [feed, list, ..] = paths.map(|path| browser.open(&site.url(path)));
    feed.eval("scrollTo(0, 120)");
    list.eval("view.scrollTop = 2400");
    for path in ["/feed?by=scroll&step=1&total=4", "/feed?by=wheel&total=30"] {
        browser.open(&site.url(path));
    }
    let front = browser.open(&site.url("/login"));
    front.eval("document.querySelector('input').focus(); var left = false; onblur = document.onvisibilitychange = () => left = true");
    feed.wait_for("document.hidden");
    let read = |path| {
        user.json(&["read", "--tab", &user.tab_showing(path), "--mode", "full", "--timeout", "120"])
    };

    assert!(content(&read("/article")).contains("chart datum"));
    assert_eq!(attachments(), 0);
    assert_has_all(&read("by=observer"), "Post ", 100);
    assert_has_all(&read("step=1"), "Post ", 4);
    assert_has_all(&read("by=wheel"), "Post ", 30);
    assert_has_all(&read("/virtual"), "Row ", 300);
    assert_has_all(&read("/composed"), "Part ", 16);
    assert_eq!(warnings(&read("by=button")), ["more_not_loaded"]);
    user.json(&["sites", "allow", &site.url("")]);
    assert_has_all(&read("by=button"), "Post ", 100);
    let shot = json!({ "tab": user.tab_showing("/article") }).to_string();
    assert!(
        user.json(&["call", "screenshot", &shot])["data"].as_str().unwrap().starts_with("iVBOR")
    );

    assert_eq!((feed.eval("scrollY"), list.eval("view.scrollTop")), (120.into(), 2400.into()));
    feed.wait_for("document.hidden");
    assert_eq!(front.eval("[left, document.activeElement.name]"), json!([false, "email"]));
    assert_eq!(user.json(&["read"])["url"], site.url("/login"));
}

#[test]
fn a_tab_with_more_that_cannot_be_had_says_so_and_stays_on_its_page() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    user.json(&["sites", "allow", &site.url("")]);
    for by in ["route", "deaf", "dead", "price", "tab"] {
        let page = browser.open(&site.url(&format!("/withheld?by={by}")));
        let reading = user.json(&["read", "--mode", "full"]);
        assert_eq!(numbers_after("Notice ", content(&reading)), [1, 2, 3, 4], "{by}");
        assert_eq!(warnings(&reading), ["more_not_loaded"], "{by}");
        page.wait_for(
            "location.pathname == '/withheld' && document.body?.innerText.includes('Notice 4')",
        );
    }
    assert!(!site.saw("/trap-"));
}

#[test]
fn a_page_of_over_ten_megabytes_and_a_pdf_are_read_from_their_tabs() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/large?megabytes=11"));
    assert_has_all(&user.json(&["read", "--timeout", "240"]), "Entry ", 11_000);
    browser.open(&site.url("/report.pdf"));
    assert!(content(&user.json(&["read"])).contains("dredged"));
}

#[test]
fn eight_clients_work_at_once_across_two_browsers() {
    let (site, user) = (Site::start(), user());
    let browsers = ["first", "second"].map(|profile| user.start_browser(profile, &[]));
    let totals = [40, 50, 60, 70];
    for (total, browser) in totals.iter().zip(browsers.iter().cycle()) {
        browser.open(&site.url(&format!("/virtual?total={total}")));
    }
    std::thread::scope(|scope| {
        for total in totals.repeat(2) {
            let user = &user;
            scope.spawn(move || {
                let tab = user.tab_showing(&format!("total={total}"));
                assert_has_all(
                    &user.json(&["read", "--tab", &tab, "--timeout", "240"]),
                    "Row ",
                    total,
                );
            });
        }
    });
    for (browser, path) in browsers.iter().zip(["/article", "/login"]) {
        browser.open(&site.url(path));
        until("the browser last used is the one meant", || {
            (user.json(&["read"])["url"] == site.url(path)).then_some(())
        });
    }
}

#[test]
fn the_link_returns_after_the_host_the_worker_or_the_browser_ends() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/article"));
    let (tab, mut agent) = (user.tab_showing("/article"), Mcp::start(&user, &[]));
    let gone =
        |host: u32| until("the host has ended", || (!user.hosts().contains(&host)).then_some(()));

    let host = user.hosts()[0];
    signal("KILL", host);
    gone(host);
    assert!(agent.text("read_page", json!({ "tab": tab })).contains("chart datum"));

    let host = user.hosts()[0];
    page.call("ServiceWorker.enable", json!({}));
    page.call("ServiceWorker.stopAllWorkers", json!({}));
    gone(host);
    until("the worker is back", || {
        (agent.call("read_page", json!({ "tab": tab }))["isError"] == false).then_some(())
    });

    let host = user.hosts()[0];
    drop(browser);
    gone(host);
    assert_eq!(agent.error("read_page", json!({}))["kind"], "no_browser");
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/article"));
    assert_eq!(agent.error("read_page", json!({ "tab": tab }))["kind"], "no_tab");
    assert!(agent.text("read_page", json!({})).contains("chart datum"));
}

#[test]
fn the_host_cleans_up_after_a_client_that_dies() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let url = site.url("/feed?total=1000000");
    let page = browser.open(&url);
    browser.open(&site.url("/article"));
    let tab = user.tab_showing("/feed");
    let mut clients = [&["read", "--tab", &tab][..], &["read", &url]]
        .map(|read| user.command(&[read, &["--timeout", "600"]].concat()).spawn().unwrap());
    page.wait_for("scrollY > 2000");
    until("the second client has a tab", || (browser.targets("page").len() == 4).then_some(()));
    clients.iter_mut().for_each(|client| client.kill().unwrap());
    assert!(clients.map(Output::of).iter().all(|output| output.code.is_none()));
    page.wait_for("scrollY == 0 && document.hidden");
    until("its tab is closed", || (browser.targets("page").len() == 3).then_some(()));
}

#[test]
fn a_page_that_is_left_in_the_middle_of_a_call_does_not_hold_it_up() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    // Each empty box is scrolled to in one long call. The page is then frozen, for the Back button.
    let leaving = "<body onscroll='if (scrollY > 500 && scrollY < 9000) (onscroll = null, link.click())'>\
        <main><h1>Shelves</h1><p>All of these are still to be filled.</p><a id=link href=/article>On</a>";
    let boxes = "<p>A shelf</p><div class=shelf style=height:900px></div>".repeat(300);
    browser.open(&site.publish("/leaving", format!("{leaving}{boxes}").into()));
    assert!(content(&user.json(&["read", "--timeout", "60"])).contains("chart datum"));
}

#[test]
fn awkward_tabs_are_read_or_say_why_not() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open("chrome://version");
    let error = user.error(1, &["read"]);
    assert!(
        error["kind"] == "restricted_page"
            && error["message"].as_str().unwrap().contains("chrome://version")
    );

    browser.open(&format!("file://{}", user.save("private.html", "<p>Private words.</p>")));
    assert_eq!(user.error(1, &["call", "read_page"])["kind"], "not_allowed");

    browser.open(&site.url("/article")).detach();
    let page = browser.open(&site.url("/login"));
    browser.worker().eval(
        "chrome.tabs.query({ title: 'How to read*' }).then(([tab]) => chrome.tabs.discard(tab.id))",
    );
    let asleep = user.json(&["read", "--tab", &user.tab_showing("/article")]);
    assert!(
        content(&asleep).contains("chart datum") && warnings(&asleep) == ["tab_discarded"],
        "{asleep}"
    );

    page.call("Page.enable", json!({}));
    page.send("Runtime.evaluate", json!({ "expression": "fetch('/alerting'); alert('Stay')" }));
    until("the dialog is open", || site.saw("/alerting").then_some(()));
    assert!(user.error(1, &["read"])["message"].as_str().unwrap().contains("dialog"));
}

#[test]
fn a_password_managers_frame_is_left_out_and_does_not_stop_a_read() {
    let (site, user) = (Site::start(), user());
    std::fs::create_dir(user.path("manager")).unwrap();
    let manifest = json!({
        "manifest_version": 3, "name": "Manager", "version": "1",
        "content_scripts": [{ "matches": ["<all_urls>"], "js": ["menu.js"] }],
        "web_accessible_resources": [{ "resources": ["menu.html"], "matches": ["<all_urls>"] }],
    });
    user.save("manager/manifest.json", manifest.to_string());
    user.save("manager/menu.html", "<p>Saved passwords</p>");
    let frame =
        "{ src: chrome.runtime.getURL('menu.html'), onload: () => document.body.id = 'managed' }";
    user.save(
        "manager/menu.js",
        format!("document.body.prepend(Object.assign(document.createElement('iframe'), {frame}))"),
    );
    let both = format!(
        "--load-extension={},{}",
        user.path("home/extension").display(),
        user.path("manager").display()
    );
    let browser = user.start_browser("profile", &[&both]);
    let open = |path| browser.open(&site.url(path)).wait_for("document.body.id == 'managed'");

    open("/feed");
    let reading = user.json(&["read", "--mode", "full", "--timeout", "120"]);
    assert_has_all(&reading, "Post ", 100);
    assert!(!content(&reading).contains("Saved passwords"));
    assert!(content(&user.json(&["read", &site.url("/article")])).contains("chart datum"));

    open("/feed?hidden");
    open("/article");
    let reading = user.json(&["read", "--tab", &user.tab_showing("?hidden")]);
    assert_eq!(
        (numbers_after("Post ", content(&reading)).len(), warnings(&reading)),
        (10, vec!["hidden_tab"])
    );
}

#[test]
fn a_blocked_site_is_hidden_in_tabs_frames_and_screenshots() {
    let site = Site::start();
    let user = user().with("OLLAMA_HOST", &site.url(""));
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/composed"));
    browser.open(&site.url_on("localhost", "/article"));
    let (blocked, framing, api) =
        (user.tab_showing("localhost"), user.tab_showing("/composed"), Api::start(&user));
    user.json(&["sites", "block", "localhost"]);

    assert!(!user.json(&["tabs"]).to_string().contains("localhost"));
    assert_eq!(user.error(1, &["read", "--tab", &blocked])["kind"], "not_allowed");
    assert_eq!(api.get("/api/current_tab").status, 403);
    for route in
        ["/api/extract", "/api/v1/read_page", "/api/v1/screenshot", "/api/v1/process_chrome_tab"]
    {
        assert_eq!(api.post(route, json!({})).status, 403, "{route}");
    }
    assert_eq!(api.stream(json!({})).pop().unwrap()["error"]["kind"], "not_allowed");
    let reading = user.json(&["read", "--tab", &framing, "--mode", "full"]);
    assert!(
        !content(&reading).contains("Part 9") && warnings(&reading) == ["frame_blocked"],
        "{reading}"
    );
    assert_eq!(api.post("/api/v1/screenshot", json!({ "tab": framing })).status, 403);
}

#[test]
fn a_tab_that_has_crashed_says_so() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/counter"));
    let tab = json!({ "tab": user.tab_showing("/counter") }).to_string();
    page.send("Page.crash", json!({}));
    browser
        .worker()
        .wait_for("chrome.tabs.query({ status: 'unloaded' }).then(({ length }) => length == 1)");
    assert_eq!(user.error(1, &["call", "find_elements", &tab])["kind"], "tab_crashed");
}
