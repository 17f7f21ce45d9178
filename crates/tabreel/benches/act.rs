//! What an input costs beside the bare events, and how often a script fails on a busy machine.
//!
//! Run it with `cargo bench -p tabreel --bench act`.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::json;
use tabreel_testbed::{Mcp, Site, User};

const ROUNDS: usize = 31;
const REPLAYS: usize = 100;

fn main() {
    let (site, user) = (Site::start(), User::new(env!("CARGO_BIN_EXE_tabreel")));
    inputs(&site, &user);
    replays(&site, &user);
}

fn inputs(site: &Site, user: &User) {
    let (browser, mut agent) = (user.start_browser("profile", &[]), Mcp::start(user, &[]));
    user.json(&["sites", "allow", &site.url("")]);
    println!(
        "Median of {ROUNDS} interleaved rounds, in ms. Bare: the same events over CDP, with no checks and no report.\n"
    );
    println!("| Input | Via | Tabreel | Bare |\n|---|---|---|---|");
    for via in ["own", "user"] {
        let tab = agent.json("open_tab", json!({ "url": site.url("/counter"), "via": via }))["tab"]
            .take();
        let page = browser.open(&site.url("/counter"));
        for (verb, query) in [("click", "button Add"), ("fill", "Note")] {
            let found = agent.json("find_elements", json!({ "tab": tab, "query": query }))["elements"][0]["ref"].take();
            page.eval("note.focus()");
            let round = |round: usize| {
                let (started, value) =
                    (Instant::now(), (verb == "fill").then(|| format!("Round {round}")));
                let changes = agent.json(
                    "act",
                    json!({ "tab": tab, "steps": [{ "do": verb, "ref": found, "value": value }] }),
                );
                let ours = started.elapsed();
                assert!(changes["messages"][0].is_string(), "{changes}");
                match value {
                    Some(text) => drop(page.call("Input.insertText", json!({ "text": text }))),
                    None => page.click("add"),
                }
                (ours, started.elapsed() - ours)
            };
            let (ours, bare): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
            let [ours, bare] = [ours, bare]
                .map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1000.0);
            println!("| {verb} | {via} | {ours:.0} | {bare:.0} |");
        }
    }
    // The extension lets go of a tab 10 s after its last input.
    let tab =
        agent.json("open_tab", json!({ "url": site.url("/counter"), "via": "user" }))["tab"].take();
    let found = agent.json("find_elements", json!({ "tab": tab, "query": "button Add" }));
    let click =
        json!({ "tab": tab, "steps": [{ "do": "click", "ref": found["elements"][0]["ref"] }] });
    let mut times = [(); 5].map(|()| {
        std::thread::sleep(std::time::Duration::from_secs(11));
        let started = Instant::now();
        agent.json("act", click.clone());
        started.elapsed().as_millis()
    });
    println!("| click, after 11 s of rest | user | {} | |", times.select_nth_unstable(2).1);
    println!(
        "\nAll tool schemas: {} bytes.",
        agent.request("tools/list", json!({}))["result"]["tools"].to_string().len()
    );
}

fn replays(site: &Site, user: &User) {
    let text = include_str!("../tests/tabreel/automate/check.nav.yaml")
        .replace("/checker", &site.url("/checker"));
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    user.save("home/scripts/check.nav.yaml", text);
    let (mut agent, is_over, started) =
        (Mcp::start(user, &[]), AtomicBool::new(false), Instant::now());
    let is_right = |round: &usize| {
        let address = format!("2 Mill Lane, AB{round}");
        let inputs = json!({ "email": "ada@example.test", "password": "otter", "postcode": format!("AB{round}"), "address": address });
        let run =
            agent.call("run_script", json!({ "script": "check", "inputs": inputs }))["content"][0]
                ["text"]
                .to_string();
        let is_right =
            run.contains(&format!("900 Mbps at {address}")) && !run.contains(r#"\"healed\":true"#);
        (!is_right).then(|| println!("{run}")).is_none()
    };
    let right = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let right = (0..REPLAYS).filter(is_right).count();
        is_over.store(true, Ordering::Relaxed);
        right
    });
    println!(
        "With every core kept busy, {right} of {REPLAYS} replays gave the right result, in {:.0?}.",
        started.elapsed()
    );
    assert_eq!(right, REPLAYS);
}
