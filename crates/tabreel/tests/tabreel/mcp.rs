//! `tabreel mcp`.

use base64::prelude::*;
use serde_json::json;
use tabreel_testbed::{Mcp, Site, numbers_after, until};

use crate::user;

#[test]
fn the_browser_starts_when_it_is_needed_and_stays_warm() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let tools = agent.request("tools/list", json!({}))["result"]["tools"].take();
    let read_page =
        tools.as_array().unwrap().iter().find(|tool| tool["name"] == "read_page").unwrap();
    assert_eq!(
        read_page["inputSchema"]["properties"]["mode"]["enum"],
        json!(["article", "full", "outline"])
    );
    assert_eq!(agent.json("status", json!({}))["own_browser_running"], false);
    assert_eq!(user.browser_processes(), []);

    let result = agent.call("read_page", json!({ "url": site.url("/article") }));
    let text = result["content"][0]["text"].as_str().unwrap();
    assert!(
        text.contains("\ncomplete: true\n") && text.contains("## The rule of twelfths"),
        "{text}"
    );
    assert_eq!(result.to_string().matches("chart datum").count(), 1);
    let progress: Vec<_> =
        agent.notifications.iter().map(|note| &note["params"]["message"]).collect();
    assert!(progress.contains(&&json!("Waiting for page to stabilize...")), "{progress:?}");

    let main_process = || {
        user.browser_processes()
            .into_iter()
            .find(|(_, line)| line.contains("--remote-debugging-pipe") && !line.contains("--type="))
    };
    let first = main_process().unwrap();
    let picture = agent.call("screenshot", json!({ "url": site.url("/article") }));
    assert!(
        BASE64_STANDARD
            .decode(picture["content"][0]["data"].as_str().unwrap())
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    assert_eq!(main_process().unwrap(), first);

    tabreel_testbed::signal("KILL", first.0);
    until("the loss is noticed", || {
        (agent.json("status", json!({}))["own_browser_running"] == false).then_some(())
    });
    assert!(
        agent.text("read_page", json!({ "url": site.url("/article") })).contains("chart datum")
    );

    drop(agent.process.0.stdin.take());
    assert!(agent.process.0.wait().unwrap().success());
    user.assert_nothing_is_left();
}

#[test]
fn a_long_page_comes_in_parts() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let mut text = agent.text(
        "read_page",
        json!({ "url": site.url("/large"), "via": "http", "end": "Entry 101." }),
    );
    let mut entries = numbers_after("Entry ", &text);
    assert!(entries.len() < 40);
    while let Some(cursor) = text.lines().find_map(|line| line.strip_prefix("next_cursor: ")) {
        text = agent.text("read_page", json!({ "cursor": cursor }));
        entries.extend(numbers_after("Entry ", &text));
    }
    assert!(entries.into_iter().eq(1..=100));
}

#[test]
fn a_cancelled_read_closes_its_tab() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let arguments = json!({ "url": site.url("/trouble?by=farewell"), "timeout": 600 });
    let id = agent.send("tools/call", json!({ "name": "read_page", "arguments": arguments }));
    until("the page is open", || site.saw("/arrived").then_some(()));
    agent.notify("notifications/cancelled", json!({ "requestId": id }));
    until("the page is closed", || site.saw("/left").then_some(()));
    assert_eq!(agent.json("status", json!({}))["status"], "success");
}

#[test]
fn wrong_arguments_and_forbidden_addresses_are_errors() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    for wrong in [
        json!({ "mode": "all" }),
        json!({ "address": "x" }),
        json!({ "timeout": -1 }),
        json!({ "url": "a b" }),
    ] {
        assert_eq!(agent.error("read_page", wrong)["kind"], "invalid_argument");
    }
    let file = format!("file://{}", user.save("private.html", "<p>Private words.</p>"));
    let public_to_private =
        site.url_on("public.test", &format!("/redirect?to={}", site.url("/members")));
    for url in [&file, &public_to_private] {
        for tool in ["read_page", "screenshot"] {
            assert_eq!(
                agent.error(tool, json!({ "url": url }))["kind"],
                "not_allowed",
                "{tool} {url}"
            );
        }
    }
    let to_file = site.url(&format!("/redirect?to={file}"));
    assert_eq!(
        agent.error("read_page", json!({ "url": to_file, "via": "http" }))["kind"],
        "not_allowed"
    );
    assert_eq!(agent.error("read_page", json!({ "url": to_file }))["kind"], "network");
    assert!(!site.saw("/members"));
    assert_eq!(agent.error("read_page", json!({}))["kind"], "no_browser");
}

#[test]
fn tools_can_be_limited_to_groups() {
    let user = user();
    let mut agent = Mcp::start(&user, &["--tools", "library"]);
    let tools = agent.request("tools/list", json!({}))["result"]["tools"].to_string();
    assert!(tools.contains(r#""name":"status""#) && !tools.contains(r#""name":"read_page""#));
    assert!(agent.request("tools/call", json!({ "name": "read_page" }))["error"].is_object());
}

#[test]
fn a_long_call_answers_with_a_handle_and_is_done_once() {
    let (site, user) = (Site::start(), user().with("TABREEL_MCP_WAIT", "1"));
    let mut agent = Mcp::start(&user, &[]);
    let slow = json!({ "url": site.url("/fleet?delay=4000"), "pages": 1 });
    let running = agent.json("extract_records", slow.clone());
    assert_eq!(running["status"], "running", "{running}");
    assert_eq!(agent.json("extract_records", slow)["handle"], running["handle"]);
    let handle = json!({ "handle": running["handle"] });
    let ended = tabreel_testbed::until("it has ended", || {
        Some(agent.json("wait_for_result", handle.clone())).filter(|it| it["status"] != "running")
    });
    assert_eq!((&ended["count"], site.count("/fleet")), (&json!(10), 1), "{ended}");
    assert_eq!(agent.error("wait_for_result", handle)["kind"], "not_found");
}

#[test]
fn a_call_that_its_client_has_timed_out_goes_on_and_is_not_done_again() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let slow = json!({ "url": site.url("/fleet?delay=4000"), "pages": 1 });
    let id = agent.send("tools/call", json!({ "name": "extract_records", "arguments": slow }));
    until("it is asked for", || site.saw("/fleet").then_some(()));
    let reason = "McpError: MCP error -32001: Request timed out";
    agent.notify("notifications/cancelled", json!({ "requestId": id, "reason": reason }));
    agent.json("status", json!({}));
    let ended = agent.json("extract_records", slow);
    assert_eq!((&ended["count"], site.count("/fleet")), (&json!(10), 1), "{ended}");
}

#[test]
fn an_idle_browser_is_ended_unless_it_has_a_tab_that_is_to_stay() {
    let (site, user) = (Site::start(), user());
    user.json(&["config", "set", "browser_idle", "1"]);
    let mut agent = Mcp::start(&user, &[]);
    let tab = agent.json("open_tab", json!({ "url": site.url("/tides") }))["tab"].take();
    agent.text("read_page", json!({ "url": site.url("/article?delay=2500") }));
    agent.text("close_tab", json!({ "tab": tab }));
    tabreel_testbed::until("it has ended", || user.browser_processes().is_empty().then_some(()));
    agent.text("read_page", json!({ "url": site.url("/article") }));
}

#[test]
fn no_error_has_the_password_or_the_key_of_a_debugging_address() {
    let site = Site::start();
    for scheme in ["ws", "http"] {
        let address = format!("{scheme}://ada:otter77@127.0.0.1:{}/x?token=heron", site.port);
        let said = format!("{:?}", user().run(&["tabs", "--cdp", &address]));
        assert!(
            said.contains("127.0.0.1") && !said.contains("otter77") && !said.contains("heron"),
            "{said}"
        );
    }
}
