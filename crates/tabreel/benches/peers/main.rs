//! Tabreel's MCP server beside three others, in turns, on the same pages and the same Chromium.
//!
//! Run it with `scripts/compare`, which installs them. `docs/benchmarks.md` has the method.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

mod server;
mod table;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use tabreel_testbed::{Site, numbers_after};

use server::{Kind, Server};
use table::{medians, row, timed, tokens};

const ROUNDS: usize = 15;
/// For what takes seconds.
const FEW_ROUNDS: usize = 5;

fn main() {
    let peers = PathBuf::from(
        std::env::var_os("TABREEL_PEERS").unwrap_or_else(|| panic!("run scripts/compare")),
    );
    let site = Site::start();
    table::head();
    starting(&site, &peers);
    let (mut servers, schemas): (Vec<_>, Vec<_>) =
        Kind::ALL.into_iter().map(|kind| Server::start(kind, kind.install(&peers))).unzip();
    row("Tool schemas, bytes", schemas.iter().map(String::len));
    reading(&site, &mut servers);
    article("A long article", &site.url("/encyclopedia"), &mut servers, &peers);
    if let Some(path) = std::env::var_os("TABREEL_ARTICLE") {
        let url = site.publish("/given", std::fs::read(path).unwrap());
        article("The given article", &url, &mut servers, &peers);
    }
    inputs(&site, &mut servers);
    task(&site, &mut servers, &peers);
    gathering(&site, &mut servers);
    let usage: Vec<_> = servers.iter().map(Server::usage).collect();
    row("Memory after all this, MiB", usage.iter().map(|(own, _)| own.mebibytes.round()));
    row(
        "… with its browser",
        usage.iter().map(|(own, its)| (own.mebibytes + its.mebibytes).round()),
    );
}

fn starting(site: &Site, peers: &Path) {
    let start = |column: usize| {
        let installed = Kind::ALL[column].install(peers);
        timed(|| Server::start(Kind::ALL[column], installed).0)
    };
    row("Start to tool list, ms", medians(4, FEW_ROUNDS, |column, _| start(column).0));
    let first_read = |column, _| {
        let (starting, mut server) = start(column);
        starting + read_article(&mut server, site, json!({}))
    };
    row("Start to first page read, ms", medians(4, FEW_ROUNDS, first_read));
}

fn read_article(server: &mut Server, site: &Site, options: serde_json::Value) -> u128 {
    let (time, text) = timed(|| server.read(&site.url("/article"), options));
    assert!(text.contains("rule of twelfths"), "{text}");
    time
}

fn reading(site: &Site, servers: &mut [Server]) {
    let read = |column: usize, _| match servers.get_mut(column) {
        Some(server) => read_article(server, site, json!({})),
        None => read_article(&mut servers[0], site, json!({ "strategy": "simple" })),
    };
    let times = medians(5, ROUNDS, read);
    row("Warm open and read, ms", &times[..4]);
    row("… with `strategy: simple`", &times[4..]);
    let series = |column: usize, _| {
        (0..5).map(|_| read_article(&mut servers[column], site, json!({}))).sum::<u128>() / 5
    };
    row("… each of five with no pause", medians(4, FEW_ROUNDS, series));
}

fn article(name: &str, url: &str, servers: &mut [Server], peers: &Path) {
    let mut texts = vec![String::new(); 5];
    let read = |column: usize, _| {
        let plain = json!({ "format": "text", "strategy": "simple" });
        let (time, text) =
            timed(|| servers[column % 4].read(url, if column == 4 { plain } else { json!({}) }));
        assert!(text.split_whitespace().count() > 3000, "{text}");
        texts[column] = text;
        time
    };
    let times = medians(5, FEW_ROUNDS, read);
    let cell = |(text, time): (&String, _)| format!("{} in {time} ms", tokens(peers, text));
    let cells: Vec<_> = texts.iter().zip(times).map(cell).collect();
    row(&format!("{name}, tokens"), &cells[..4]);
    row("… with `format: text`, `strategy: simple`", &cells[4..]);
}

fn inputs(site: &Site, servers: &mut [Server]) {
    for server in servers.iter_mut() {
        server.open(&site.url("/counter"));
        server.list();
    }
    let click = |column: usize, _| timed(|| servers[column].submit(&[], Some("Add"))).0;
    row("Click, ms", medians(4, ROUNDS, click));
    expect(servers, &format!("Count {ROUNDS}"));
    let fill = |column: usize, round| {
        timed(|| servers[column].submit(&[("Note", &format!("Round {round}"))], None)).0
    };
    row("Fill, ms", medians(4, ROUNDS, fill));
    expect(servers, &format!("Noted Round {}", ROUNDS - 1));
}

fn expect(servers: &mut [Server], wanted: &str) {
    for server in servers {
        let text = server.text();
        assert!(text.contains(wanted), "{:?} did not bring {wanted}: {text}", server.kind);
    }
}

fn task(site: &Site, servers: &mut [Server], peers: &Path) {
    const ADDRESS: &str = "2 Mill Lane, AB1";
    let result = format!("900 Mbps at {ADDRESS}");
    let by_hand = |server: &mut Server| {
        server.open(&site.url("/checker"));
        server.list();
        let login = [("Email", "ada@example.test"), ("Password", "otter")];
        let answer = server.submit(&login, Some("Sign in"));
        server.awaits(answer, "Check availability", Server::list);
        let answer = server.submit(&[("Postcode", "AB1")], Some("Check availability"));
        server.awaits(answer, ADDRESS, Server::list);
        let answer = server.select("Address", ADDRESS);
        server.awaits(answer, &result, Server::text);
    };
    let script = include_str!("../../tests/tabreel/automate/check.nav.yaml");
    std::fs::create_dir_all(servers[0].user.path("home/scripts")).unwrap();
    let script = script.replace("/checker", &site.url("/checker"));
    servers[0].user.save("home/scripts/check.nav.yaml", script);
    let replay = |server: &mut Server| {
        let inputs = json!({ "email": "ada@example.test", "password": "otter", "postcode": "AB1", "address": ADDRESS });
        let run = server.ask("run_script", json!({ "script": "check", "inputs": inputs }));
        assert!(run.contains(&result), "{run}");
    };
    let run = |column: usize, _| {
        let server = &mut servers[column % 4];
        let (calls, _) = (server.calls, std::mem::take(&mut server.said));
        let (time, ()) = timed(|| if column == 4 { replay(server) } else { by_hand(server) });
        (time, server.calls - calls, tokens(peers, &server.said))
    };
    let (times, costs): (Vec<_>, Vec<_>) = medians(5, FEW_ROUNDS, run)
        .into_iter()
        .map(|(time, calls, tokens)| (time, format!("{calls} / {tokens}")))
        .unzip();
    row("Log in and fill a form, ms", &times[..4]);
    row("… calls / tokens", &costs[..4]);
    row("… as a script, ms", &times[4..]);
}

fn gathering(site: &Site, servers: &mut [Server]) {
    for (name, path, label) in [
        ("A feed: posts of 100", "/feed", "Post "),
        ("A virtualised list: rows of 1,000", "/virtual", "Row "),
        ("A long chat: answers of 30", "/chat", "Answer "),
    ] {
        let read = |column: usize, _| {
            let options = if column == 4 { json!({ "strategy": "simple" }) } else { json!({}) };
            let (time, text) = timed(|| servers[column % 4].read(&site.url(path), options));
            (time, BTreeSet::from_iter(numbers_after(label, &text)).len())
        };
        let reads = medians(5, FEW_ROUNDS, read);
        let cells: Vec<_> =
            reads.iter().map(|(time, found)| format!("{found} in {time} ms")).collect();
        row(name, &cells[..4]);
        row("… with `strategy: simple`", &cells[4..]);
    }
}
