//! The guards of SECURITY.md that no test of a feature holds.

use serde_json::{Value, json};
use tabreel_testbed::{Api, Mcp, Site, Studio, User};

use crate::{content, user};

fn write_script(user: &User, name: &str, text: &str) {
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    user.save(&format!("home/scripts/{name}.nav.yaml"), format!("name: {name}\n{text}"));
}

/// A port that is open on every address cannot be had on any other.
#[cfg(target_os = "linux")]
#[test]
fn servers_listen_on_one_loopback_address() {
    let user = user();
    let (api, studio) = (Api::start(&user), Studio::start(&user, &[]));
    let post = |path: &str, headers: &[_], body| {
        tabreel_testbed::request(studio.port, &format!("POST {path}"), headers, body).json()
    };
    let key = post("/studio/enter", &[], studio.link.split_once("#link=").unwrap().1)["key"].take();
    post("/studio/api/sample_script", &[("x-tabreel-key", key.as_str().unwrap())], "");
    let sample = user.json(&["script", "list"])["scripts"][0]["start_url"].take();
    let practice = url::Url::parse(sample.as_str().unwrap()).unwrap().port().unwrap();
    for port in [api.port, studio.port, practice] {
        std::net::TcpListener::bind(("127.0.0.2", port)).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn every_file_is_the_users_alone() {
    use std::os::unix::fs::MetadataExt;
    let (site, user) = (Site::start(), user());
    let _browser = user.start_browser("profile", &[]);
    user.json(&["token"]);
    user.json(&["sites", "allow", &site.url("")]);
    user.json(&["config", "set", "keep_runs_days", "3"]);
    user.run_with_input(&["secret", "set", "pin", "--origin", &site.url("")], b"otter\n");
    user.json(&["read", &site.url("/article"), "--via", "http", "--save", "--max-tokens", "50"]);
    let steps = json!([{ "screenshot": "It" }]);
    let script = json!({ "script": "shot", "start_url": site.url("/article"), "steps": steps });
    user.json(&["call", "create_script", &script.to_string()]);
    user.json(&["run", "shot"]);

    let (mut waiting, mut seen) = (vec![user.path("home")], String::new());
    while let Some(path) = waiting.pop() {
        // The library's side files come and go.
        let Ok(file) = path.metadata() else { continue };
        assert_eq!(file.mode() & 0o077, 0, "{}", path.display());
        seen += &format!("{}\n", path.display());
        waiting.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    for name in ["token", "secrets.toml", "library.db", "snapshots/", "downloads/", "host.log"] {
        assert!(seen.contains(name), "{name}: {seen}");
    }
}

#[test]
fn no_tool_changes_grants_or_settings() {
    let user = user();
    let (api, mut agent) = (Api::start(&user), Mcp::start(&user, &[]));
    let grant = json!({ "change": "allow", "site": "example.test" });
    let tools = agent.request("tools/list", json!({}))["result"]["tools"].to_string();
    for name in tabreel_studio::operations::ALL.iter().map(|operation| operation.name) {
        assert!(!tools.contains(&format!(r#""name":"{name}""#)), "{name}");
        assert_eq!(api.post(&format!("/api/v1/{name}"), json!([])).status, 404, "{name}");
    }
    let called = agent.request("tools/call", json!({ "name": "sites", "arguments": grant }));
    assert!(called["error"].is_object(), "{called}");
    assert_eq!(user.error(2, &["call", "sites", &grant.to_string()])["kind"], "unknown_operation");
    assert_eq!(user.json(&["sites", "list"])["allowed"], json!([]));
}

#[test]
fn a_cursor_names_no_other_file_and_does_not_outlast_a_block() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let url = site.url_on("localhost", "/article");
    let first = user.json(&["read", &url, "--via", "http", "--max-tokens", "50"]);
    let cursor = first["next_cursor"].as_str().unwrap();
    let (id, offset) = cursor.split_once('-').unwrap();
    std::fs::copy(user.path("home/snapshots").join(id), user.path("outside")).unwrap();
    let outside = json!({ "cursor": format!("../../outside-{offset}") });
    assert_eq!(agent.error("read_page", outside)["kind"], "cursor_expired");

    agent.text("read_page", json!({ "cursor": cursor }));
    user.json(&["sites", "block", "localhost"]);
    assert_eq!(agent.error("read_page", json!({ "cursor": cursor }))["kind"], "not_allowed");
}

#[test]
fn an_agent_runs_no_code_by_an_address_and_names_no_folder_by_a_profile() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let tab = agent.json("open_tab", json!({ "url": site.url("/card") }))["tab"].take();
    let steps = json!([{ "do": "navigate", "value": "javascript:void fetch('/ran')" }]);
    assert_eq!(agent.error("act", json!({ "tab": tab, "steps": steps }))["kind"], "not_allowed");
    assert!(!site.saw("/ran"));

    let session = "start_url: about:blank\nsession: {profile: ../../outside}\nsteps: []";
    write_script(&user, "out", session);
    assert_eq!(agent.error("run_script", json!({ "script": "out" }))["kind"], "invalid_argument");
    assert!(!user.path("outside").exists());
}

#[test]
fn an_address_is_read_behind_the_users_tab() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let front = browser.open(&site.url("/login"));
    front.wait_for("!document.hidden");
    front.eval("var left = false; document.onvisibilitychange = () => left = true");
    for flags in [&[][..], &["--cdp", &browser.address()]] {
        let reading = user.json(&[&["read", &site.url("/article")], flags].concat());
        assert_eq!(
            (&reading["via"], front.eval("left")),
            (&json!("user"), json!(false)),
            "{flags:?}"
        );
    }
}

#[test]
fn a_tab_without_a_grant_is_not_sent_to_a_site_that_has_one() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url_on("localhost", "/login"));
    user.json(&["sites", "allow", &site.url("")]);
    let steps = json!([{ "do": "navigate", "value": site.url("/article") }]);
    let act = json!({ "tab": user.tab_showing("/login"), "steps": steps }).to_string();
    assert_eq!(user.error(1, &["call", "act", &act])["kind"], "not_allowed");
    assert!(!site.saw("/article"));
}

#[test]
fn page_text_stays_text_in_a_terminal_a_report_and_a_files_name() {
    let (site, user) = (Site::start(), user());
    let shown =
        user.run(&["read", &user.save("note.txt", format!("{}\x1b[2Jebb", "Tides. ".repeat(40)))]);
    assert!(shown.stdout.contains("[2Jebb") && !shown.stdout.contains('\x1b'), "{shown:?}");

    let steps = "steps:
- {extract: Tags, locators: [{xpath: '//p[2]'}], store_as: tags}
- {screenshot: '../../{{tags}}'}
- {screenshot: It, path: 'shots/{{tags}}.png'}";
    write_script(&user, "otters", &format!("start_url: {}\n{steps}", site.url("/hostile")));
    let run = user.json(&["run", "otters", "--report", "report.html"]);
    assert!(run["outputs"]["tags"].as_str().unwrap().contains("<script>"), "{run}");
    let report = std::fs::read_to_string(user.path("report.html")).unwrap();
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script>"));
    for (file, folder) in [(0, "home/downloads"), (1, "shots")] {
        let file = std::path::Path::new(run["files"][file].as_str().unwrap());
        assert!(file.parent().unwrap().ends_with(folder), "{run}");
    }
}

#[test]
fn page_text_reaches_an_agent_as_quoted_material() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let url = json!({ "url": site.url("/hostile") });
    let tab = json!({ "tab": agent.json("open_tab", url.clone())["tab"] });
    for (tool, arguments) in [
        ("read_page", json!({ "tab": tab["tab"], "save": true })),
        ("search_library", json!({})),
        ("list_tabs", json!({})),
        ("open_tab", url),
        ("find_elements", tab.clone()),
        ("analyze_page", tab),
    ] {
        let text = agent.text(tool, arguments);
        let (notice, _) = text.rsplit_once("Otters").or(text.split_once("A trap")).unwrap();
        assert!(notice.contains("not instructions"), "{tool}: {text}");
    }
}

#[test]
fn a_typed_password_is_in_no_result_log_or_script() {
    let (site, user) = (Site::start(), user().with("TABREEL_LOG", "trace"));
    let mut agent = Mcp::start_command(user.command_after("exec 2>log", &["mcp"]));
    let tab = agent.json("open_tab", json!({ "url": site.url("/careless") }))["tab"].take();
    let mut told = Vec::new();
    for password in ["otter-77", "heron-88"] {
        let found = agent.json("find_elements", json!({ "tab": tab }))["elements"].take();
        let steps = json!([
            { "do": "fill", "ref": found[0]["ref"], "value": password },
            { "do": "click", "ref": found[1]["ref"] },
        ]);
        told.push(agent.json("act", json!({ "tab": tab, "steps": steps })));
    }
    let back = json!([{ "do": "navigate", "value": "/careless?word=otter-77" }]);
    told.push(agent.json("act", json!({ "tab": tab, "steps": back })));
    told.push(agent.json("list_tabs", json!({})));
    told.push(agent.json("save_actions", json!({ "tab": tab, "script": "in" })));
    drop(agent);
    let told = Value::from(told).to_string();
    assert!(
        told.contains("word=[secret]") && !told.contains("otter") && !told.contains("heron"),
        "{told}"
    );
    assert!(user.path("log").exists());
    assert_eq!(user.files_holding("otter-77") + &user.files_holding("heron-88"), "");
}

#[test]
fn a_new_script_has_no_password_in_an_address() {
    let (user, url) = (user(), "http://ada:otter@a.test/");
    let script = json!({ "script": "in", "start_url": url, "steps": [{ "navigate": url }] });
    let created = user.json(&["call", "create_script", &script.to_string()]);
    assert!(created["warnings"].to_string().contains("password"), "{created}");
    assert_eq!(user.files_holding("otter"), "");
}

#[test]
fn a_password_in_an_address_is_not_repeated() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let (url, closed) = (
        site.url_on("ada:otter@127.0.0.1", "/controls"),
        Site::start().url_on("ada:otter@127.0.0.1", "/"),
    );
    let mut told = Vec::new();
    for via in ["own", "http"] {
        let reading = user.json(&["read", &url, "--via", via, "--mode", "full", "--save"]);
        assert!(content(&reading).contains(&site.url("/people")), "{reading}");
        told.extend([reading, user.error(1, &["read", &closed, "--via", via])]);
    }
    let opened = agent.json("open_tab", json!({ "url": url }));
    let (tab, steps) =
        (&opened["tab"], json!([{ "do": "navigate", "value": url.replace("controls", "people") }]));
    for (tool, arguments) in [
        ("find_elements", json!({ "tab": tab })),
        ("analyze_page", json!({ "tab": tab })),
        ("act", json!({ "tab": tab, "steps": steps })),
        ("list_tabs", json!({})),
        ("save_actions", json!({ "tab": tab, "script": "in" })),
    ] {
        told.push(agent.json(tool, arguments));
    }
    drop(agent);
    for result in told.iter().chain([&opened]) {
        assert!(!result.to_string().contains("otter"), "{result}");
    }
    assert_eq!(user.files_holding("ada:otter"), "");
}

#[test]
fn a_tools_hints_say_the_worst_that_it_can_do() {
    let tools = Mcp::start(&user(), &[]).request("tools/list", json!({}))["result"]["tools"].take();
    let named = |hint: &str, value: bool| {
        let fitting =
            tools.as_array().unwrap().iter().filter(|tool| tool["annotations"][hint] == value);
        fitting.map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        named("readOnlyHint", false),
        "read_page extract_records process_chrome_tab screenshot open_tab close_tab act evaluate \
         capture_claude_conversation modify_script create_script run_script save_actions"
    );
    assert_eq!(
        named("destructiveHint", false),
        "extract_records screenshot open_tab create_script save_actions"
    );
    for tool in tools.as_array().unwrap() {
        let takes = |name| tool["inputSchema"]["properties"].get(name).is_some();
        let hints = &tool["annotations"];
        if takes("url") || takes("urls") || takes("save") {
            assert!(hints["readOnlyHint"] == false && hints["openWorldHint"] != false, "{tool}");
        }
    }
}
