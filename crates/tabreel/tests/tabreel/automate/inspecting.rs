//! `inspect_tab` and `evaluate`.

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site, User, until};

use super::{Agent, script};
use crate::user;

impl Agent {
    fn inspect(&mut self, mut arguments: Value) -> Value {
        arguments["tab"] = json!(self.tab);
        self.mcp.json("inspect_tab", arguments)
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.mcp.json("evaluate", json!({ "tab": self.tab, "expression": expression }))["value"]
            .take()
    }

    fn cannot_evaluate(&mut self, expression: &str) -> Value {
        let arguments = json!({ "tab": self.tab, "expression": expression, "timeout": 1 });
        self.mcp.error("evaluate", arguments)["kind"].take()
    }
}

fn count(list: &Value, words: &[&str]) -> usize {
    let entries = list.as_array().unwrap().iter().map(Value::to_string);
    entries.filter(|entry| words.iter().all(|word| entry.contains(word))).count()
}

/// For a tab that was opened at `/faulty`.
fn assert_log_is_whole_and_safe(agent: &mut Agent, user: &User) {
    agent.does("fill", "Password", "otter-4471");
    agent.does("click", "Go", ());
    let log = until("both documents have failed", || {
        Some(agent.inspect(json!({}))).filter(|log| count(&log["console"], &["Uncaught"]) >= 4)
    });
    assert_eq!(log["complete"], true, "{log}");
    for (list, words, times) in [
        ("console", &["started early {tide: 4, apiKey: '[secret]'}"][..], 2),
        ("console", &["Uncaught ReferenceError: tides", r#""level":"error""#], 2),
        ("console", &["Uncaught (in promise) SyntaxError", r#""page":"http://localhost"#], 1),
        ("console", &["trying [secret]", "warning"], 1),
        (
            "requests",
            &["no-tides.json?day=2&access_token=[secret]", r#""GET""#, r#""status":404"#],
            2,
        ),
        ("requests", &["said=[secret]", r#""POST""#, r#""status":500"#], 1),
        ("requests", &["/faulty", r#""type":"document""#, r#""status":200"#], 2),
        ("requests", &["blocked.test", "CORS"], 2),
    ] {
        assert_eq!(count(&log[list], words), times, "{words:?} in {log}");
    }
    for secret in ["otter", "c00kie", "998877", "556677", "112233"] {
        assert!(!log.to_string().contains(secret), "{secret} in {log}");
    }

    let (mut paged, mut cursor) = (Vec::new(), Value::Null);
    while {
        let mut part = agent.inspect(json!({ "only": "requests", "limit": 3, "cursor": cursor }));
        paged.append(part["requests"].as_array_mut().unwrap());
        cursor = part["next_cursor"].take();
        !cursor.is_null()
    } {}
    assert_eq!(json!(paged), log["requests"]);
    let failed = agent.inspect(json!({ "only": "errors", "query": "post 500" }));
    assert_eq!(
        (count(&failed["requests"], &[]), count(&failed["console"], &[])),
        (1, 0),
        "{failed}"
    );

    user.json(&["sites", "block", "blocked.test"]);
    user.json(&["sites", "block", "localhost"]);
    let log = agent.inspect(json!({}));
    assert_eq!(count(&log["console"], &["Uncaught"]), 2, "{log}");
    assert!(
        !log.to_string().contains("blocked.test") && !log.to_string().contains("localhost"),
        "{log}"
    );
    user.json(&["sites", "forget", "localhost"]);
}

#[test]
fn a_tab_is_inspected_and_evaluated_in_our_own_browser() {
    let (site, user) = (Site::start(), user());
    let mut agent = Agent::open(&user, &site.url("/faulty"));
    assert_log_is_whole_and_safe(&mut agent, &user);

    assert_eq!(agent.cannot_evaluate("1"), "not_allowed");
    user.json(&["config", "set", "allow_javascript", "true"]);
    for (expression, value) in [
        ("{ a: [1, null], typed: word.value }", json!({ "a": [1, null], "typed": "[secret]" })),
        ("const n = 2; n * 3", json!(6)),
        ("(await fetch('/empty')).status", json!(200)),
        (
            "const it = {}; it.me = it; return [it, new Set([1]), go]",
            json!([{ "me": "[circular]" }, [1], r#"<button id="go">Go</button>"#]),
        ),
        ("undefined", json!(null)),
    ] {
        assert_eq!(agent.evaluate(expression), value);
    }
    for (expression, kind) in [
        ("nothing.here", "exception"),
        ("1 +", "exception"),
        ("'x'.repeat(1e6)", "too_large"),
        ("for (;;);", "timeout"),
        ("await fetch('/empty'); for (;;);", "timeout"),
        ("new Promise(() => {})", "timeout"),
    ] {
        assert_eq!(agent.cannot_evaluate(expression), kind, "{expression}");
        assert_eq!(agent.evaluate("document.title"), "Faulty");
    }

    script(
        &user,
        &site,
        "tides",
        "/faulty?alone",
        "steps: [{assert: {text_contains: High water}, timeout: 1}]",
    );
    let run = agent.mcp.json("run_script", json!({ "script": "tides" }));
    let causes = &run["failure"]["possible_causes"];
    assert_eq!(
        [count(causes, &["no-tides.json", "404"]), count(causes, &["tides is not defined"])],
        [1, 1],
        "{run}"
    );

    agent.mcp.json("close_tab", json!({ "tab": agent.tab }));
    assert_eq!(agent.mcp.json("list_tabs", json!({}))["tabs"], json!([]));
}

#[test]
fn a_tab_is_inspected_and_evaluated_through_the_extension() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    user.json(&["config", "set", "allow_javascript", "true"]);
    let _theirs = browser.open(&site.url("/faulty?theirs"));
    let mut agent = Agent { mcp: Mcp::start(&user, &[]), tab: user.tab_showing("theirs") };
    let log = until("the page has failed", || {
        Some(agent.inspect(json!({}))).filter(|log| count(&log["console"], &["Uncaught"]) >= 2)
    });
    assert_eq!(log["complete"], false, "{log}");
    let again = agent.inspect(json!({}));
    assert_eq!(count(&again["requests"], &["no-tides.json", "404"]), 1, "{again}");
    assert_eq!(count(&again["console"], &["Uncaught"]), 2, "{again}");
    assert_eq!(agent.cannot_evaluate("1"), "not_allowed");

    user.json(&["sites", "allow", &site.url("")]);
    agent.go(&site.url("/faulty"));
    assert_log_is_whole_and_safe(&mut agent, &user);

    assert_eq!(agent.cannot_evaluate("for (;;);"), "timeout");

    // This happens while no operation is connected.
    let later = "setTimeout(() => { postMessage('now'); frames[0].postMessage('now', '*'); }, 700)";
    let before = site.count("/empty");
    agent.evaluate(later);
    until("both documents have asked", || (site.count("/empty") == before + 2).then_some(()));
    let log = agent.inspect(json!({ "query": "status=410" }));
    assert_eq!(count(&log["requests"], &[r#""GET""#]), 2, "{log}");
}
