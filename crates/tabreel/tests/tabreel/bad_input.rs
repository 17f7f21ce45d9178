//! Each failure gives a clear error, and leaves no process or profile behind.

use tabreel_testbed::{Output, Site, User, signal, until};

use crate::{content, user, warnings};

#[test]
fn a_refused_connection_is_named() {
    let user = user();
    let url = Site::start().url("/");
    for via in ["own", "http"] {
        let error = user.error(1, &["read", &url, "--via", via]);
        assert!(
            error["kind"] == "network" && error["message"].as_str().unwrap().contains("refused"),
            "{error}"
        );
    }
    user.assert_nothing_is_left();
}

#[test]
fn a_time_out_says_what_it_waited_for() {
    let (site, user) = (Site::start(), user());
    let mut agent = tabreel_testbed::Mcp::start(&user, &[]);
    agent.text("read_page", serde_json::json!({ "url": site.url("/article") }));
    for (path, awaited) in
        [("/never", "the site to answer"), ("/trouble?by=hang", "stopped responding")]
    {
        let error =
            agent.error("read_page", serde_json::json!({ "url": site.url(path), "timeout": 5 }));
        assert!(
            error["kind"] == "timeout" && error["message"].as_str().unwrap().contains(awaited),
            "{error}"
        );
    }
    assert!(
        agent
            .text("read_page", serde_json::json!({ "url": site.url("/article") }))
            .contains("chart datum")
    );
    drop(agent);
    user.assert_nothing_is_left();
}

#[test]
fn one_alert_is_dismissed_and_endless_ones_are_an_error() {
    let (site, user) = (Site::start(), user());
    let reading = user.json(&["read", &site.url("/trouble?by=alert")]);
    assert!(content(&reading).contains("had its say") && warnings(&reading).contains(&"dialog"));
    assert_eq!(user.error(1, &["read", &site.url("/trouble?by=alerts")])["kind"], "dialog");
    user.assert_nothing_is_left();
}

/// Starts a read that would go on for long, and waits until it is under way.
fn long_read(user: &User, site: &Site) -> std::process::Child {
    let url = site.url("/feed?total=1000000");
    let child = user.command(&["read", &url, "--json", "--timeout", "120"]).spawn().unwrap();
    until("the feed is being gathered", || site.saw("/empty").then_some(()));
    child
}

#[test]
fn a_crashed_tab_is_reported() {
    let (site, user) = (Site::start(), user());
    let child = long_read(&user, &site);
    for (process, _) in
        user.browser_processes().iter().filter(|(_, line)| line.contains("--type=renderer"))
    {
        signal("KILL", *process);
    }
    assert_eq!(Output::of(child).json()["error"]["kind"], "tab_crashed");
    user.assert_nothing_is_left();
}

#[test]
fn ctrl_c_ends_the_browser() {
    let (site, user) = (Site::start(), user());
    let child = long_read(&user, &site);
    signal("INT", child.id());
    let output = Output::of(child);
    assert_eq!((output.code, &output.json()["error"]["kind"]), (Some(130), &"cancelled".into()));
    user.assert_nothing_is_left();
}

#[test]
fn the_next_run_clears_up_after_one_that_was_killed() {
    let (site, user) = (Site::start(), user());
    let mut child = long_read(&user, &site);
    child.kill().unwrap();
    child.wait().unwrap();
    until("the browser has ended by itself", || user.browser_processes().is_empty().then_some(()));
    user.json(&["read", &site.url("/article")]);
    user.assert_nothing_is_left();
}

#[test]
fn deep_nesting_is_flattened() {
    let (site, user) = (Site::start(), user());
    let file =
        user.save("deep.html", format!("{}The bottom was reached.", "<div>".repeat(100_000)));
    for source in [file, site.url("/trouble?by=depth")] {
        assert!(
            content(&user.json(&["read", &source, "--mode", "full"]))
                .contains("The bottom was reached.")
        );
    }
}

#[test]
fn a_page_past_the_limit_is_refused() {
    let (site, user) = (Site::start(), user());
    std::fs::File::create(user.path("huge.html")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(user.error(2, &["read", "huge.html"])["kind"], "too_large");
    for via in ["own", "http"] {
        assert_eq!(
            user.error(1, &["read", &site.url("/large?megabytes=65"), "--via", via])["kind"],
            "too_large"
        );
    }
    user.assert_nothing_is_left();
}

#[test]
fn a_browser_that_does_not_start_is_named() {
    for program in ["/no/such/browser", "false"] {
        let user = user().with("TABREEL_BROWSER", program);
        let error = user.error(1, &["read", &Site::start().url("/article")]);
        assert!(
            error["kind"] == "no_browser" && error["message"].as_str().unwrap().contains(program),
            "{error}"
        );
        user.assert_nothing_is_left();
    }
}

#[test]
fn an_empty_text_counts_as_left_out() {
    let (site, user) = (Site::start(), user().with("PATH", "").with("TABREEL_BROWSER", ""));
    let picture = serde_json::json!({ "url": site.url("/article"), "ref": "" }).to_string();
    assert_eq!(user.error(1, &["call", "screenshot", &picture])["kind"], "no_browser");
    let steps = r#"{"tab": "own-1", "steps": [{"do": "wait", "ref": "", "secret": ""}]}"#;
    assert_eq!(user.error(1, &["call", "act", steps])["kind"], "no_tab");
}
