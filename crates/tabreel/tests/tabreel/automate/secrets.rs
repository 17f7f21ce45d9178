//! Secrets stay out of all that leaves a page, and typed text out of all that is shared.

use std::fs;

use serde_json::json;
use tabreel_testbed::{Mcp, Site};

use super::{Agent, script};
use crate::user;

const STEPS: &str = "inputs: {key: {type: secret}}
steps:
- {fill: Schlüssel, value: '{{key}}'}
- {click: Send, locators: [{role: button, named: Send to admin}]}
- {assert: {text_contains: Send to admin}}
- {extract: It, locators: [{id: table}], method: table, store_as: rows}";

#[test]
fn no_process_reads_a_secret_that_a_run_gave_the_tab() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let _page = browser.open(&site.url("/echo"));
    let (tab, file) = (user.tab_showing("/echo"), script(&user, &site, "echo", "/echo", STEPS));
    user.run(&["sites", "allow", &site.url("")]);
    let run = user.json(&["run", &file, "--tab", &tab, "--input", "key=k3y_*otter"]);
    assert_eq!(run["outputs"]["rows"][0]["status"], "[secret]");

    let read = user.json(&["read", "--tab", &tab, "--mode", "full", "--save"]);
    assert!(read["content"].as_str().unwrap().contains("Key [secret]"), "{read}");
    let mut mcp = Mcp::start(&user, &[]);
    let again = user.json(&["read", &site.url("/echo"), "--mode", "full"]);
    assert!(again["content"].as_str().unwrap().contains("Last time: [secret]"), "{again}");
    let told = [
        mcp.json("list_tabs", json!({})),
        mcp.json("find_elements", json!({ "tab": tab })),
        read,
        run,
    ];
    assert!(!json!(told).to_string().contains("otter"), "{told:?}");
    assert!(user.path("home/tab-secrets").join(&tab).exists());
    mcp.json("close_tab", json!({ "tab": tab }));
    assert!(!user.path("home/tab-secrets").join(&tab).exists());
    assert_eq!(user.files_holding("otter"), "");
}

#[test]
fn a_picture_is_the_same_whatever_secret_the_page_repeats() {
    let (site, user) = (Site::start(), user());
    let steps = format!("{STEPS}\n- {{screenshot: It, store_as: picture}}");
    let file = script(&user, &site, "echo", "/echo", &steps);
    let [one, other] = ["key=aaaa1111", "key=bbbb2222"].map(|key| {
        let run = user.json(&["run", &file, "--input", key]);
        fs::read(run["outputs"]["picture"].as_str().unwrap()).unwrap()
    });
    assert!(one == other, "the pictures differ");
}

#[test]
fn a_secret_that_is_a_word_of_the_page_stops_no_step() {
    let (site, user) = (Site::start(), user());
    let file = script(&user, &site, "echo", "/echo", STEPS);
    for key in ["key=other", "key=admin", "key=passed"] {
        let run = user.json(&["run", &file, "--input", key]);
        assert_eq!(run["status"], "passed");
        assert_eq!(run["outputs"]["rows"][0]["type"], "[secret]");
    }
}

#[test]
fn typed_text_is_remembered_at_home_and_codes_and_cards_nowhere() {
    let (site, user) = (Site::start(), user());
    let (iban, card) = ("DE89370400440532013000", "4111111111111111");
    let mut agent = Agent::open(&user, &site.url("/echo"));
    for (field, text) in [("Konto", iban), ("Nummer", card), ("Kode", "482913")] {
        agent.does("fill", field, text);
    }
    let sent = agent.does("click", "Send", ()).to_string();
    assert!(sent.contains("Card [secret]") && sent.contains(iban), "{sent}");
    agent.does("click", "Confirm", ());
    let saved = agent.mcp.json("save_actions", json!({ "tab": agent.tab, "script": "pay" }));
    let inputs = saved["inputs"].as_array().unwrap().iter();
    assert_eq!(
        json!(inputs.map(|input| [&input["type"], &input["default"]]).collect::<Vec<_>>()),
        json!([["string", iban], ["secret", null], ["secret", null]])
    );

    let secrets = json!({ "nummer": card, "kode": "1122" });
    let run = agent.mcp.json("run_script", json!({ "script": "pay", "inputs": secrets }));
    assert_eq!((&run["status"], site.count(iban)), (&json!("passed"), 2), "{run}");
    let listed = agent.mcp.json("list_scripts", json!({}));
    assert_eq!(listed["scripts"][0]["inputs"][0]["required"], false);
    let shared = ["yaml", "lock"].map(|ending| {
        fs::read_to_string(user.path(&format!("home/scripts/pay.nav.{ending}"))).unwrap()
    });
    assert!(!format!("{shared:?}{listed}").contains("37040044"), "{shared:?}");
    assert_eq!(user.files_holding(card) + &user.files_holding("482913"), "");

    let rest = ["--input", "nummer=1", "--input", "kode=2"];
    let moved = user.path("moved.nav.yaml").display().to_string();
    fs::rename(user.path("home/scripts/pay.nav.yaml"), &moved).unwrap();
    assert_eq!(user.json(&[&["run", &moved], &rest[..]].concat())["status"], "passed");
    let colleague = crate::user().error(2, &[&["run", &moved], &rest[..]].concat());
    assert_eq!(colleague["message"], "the input `konto` is missing");
}

#[test]
fn a_read_in_our_own_browser_has_cookies_only_while_a_tab_of_its_site_is_open() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    let is_member = |mcp: &mut Mcp, path| {
        !mcp.text("read_page", json!({ "url": site.url(path) })).contains("/login")
    };
    for _ in 0..2 {
        assert!(is_member(&mut mcp, "/session") && !is_member(&mut mcp, "/members"));
    }
    let tab = mcp.json("open_tab", json!({ "url": site.url("/session") }))["tab"].clone();
    assert!(is_member(&mut mcp, "/members"));
    mcp.json("close_tab", json!({ "tab": tab }));
    assert!(!is_member(&mut mcp, "/members"));
}

#[test]
fn a_stored_totp_seed_logs_in_and_neither_it_nor_its_code_is_told() {
    let (site, user) = (Site::start(), user());
    let set = ["secret", "set", "otp", "--totp", "--origin", &site.url("")];
    assert_eq!(user.run_with_input(&set, b"123456\n").code, Some(2));
    let stored = user.run_with_input(&set, b"gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n");
    assert!(stored.stdout.contains("(TOTP)"), "{stored:?}");

    let mut agent = Agent::open(&user, &site.url("/second-factor"));
    let field = agent.find("Digits");
    agent.act(json!([{ "do": "fill", "ref": field, "secret": "otp" }]));
    agent.does("click", "Verify", ());
    let said = "Welcome: [secret] of [secret]";
    agent.act(json!([{ "do": "wait", "value": said }]));

    let steps = "inputs: {otp: {type: secret}}
steps: [{fill: Digits, value: '{{otp}}'}, {press: Enter}, {assert: {text_contains: Welcome}}]";
    script(&user, &site, "enter", "/second-factor", steps);
    let run = agent.mcp.json("run_script", json!({ "script": "enter" }));
    assert_eq!((&run["status"], &run["messages"]), (&json!("passed"), &json!([said])), "{run}");
    assert_eq!(user.files_holding("GEZDGNBV"), "");
}
