//! Eight clients read, run, collect, save, crawl and watch at once, while tabs, the host and the browsers are destroyed under them.
//!
//! Run it with `cargo bench -p tabreel --bench soak`, on Linux. It fails on an answer that is wrong or
//! unclear, and on anything that is left behind or grows.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

mod client;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::json;
use tabreel_testbed::{Api, Chromium, Mcp, Site, Usage, User, signal, until};

use client::{Client, Ending, Interface, SCRIPT};

const ROUNDS: usize = 10;
/// In each round. Every eleventh is a run.
const REQUESTS: usize = 220;
/// More than any deadline that the requests have.
const LONGEST: Duration = Duration::from_secs(150);
const BETWEEN_BLOWS: Duration = Duration::from_millis(700);

fn main() {
    let (site, user) = (Site::start(), User::new(env!("CARGO_BIN_EXE_tabreel")));
    let mut browser = user.start_browser("profile", &[]);
    user.json(&["sites", "allow", &site.url("")]);
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    user.save("home/scripts/ticket.nav.yaml", SCRIPT.replace("START", &site.url("/ticket")));
    let api = Api::start(&user);
    let interface = |number| match number {
        0..3 => Interface::Mcp(Mcp::start(&user, &[])),
        3..6 => Interface::Http(&api),
        _ => Interface::Shell(&user),
    };
    let mut clients: Vec<_> = (0..8).map(|number| Client::new(interface(number), &site)).collect();
    let servers: Vec<u32> =
        clients.iter().filter_map(Client::process).chain([api.process.0.id()]).collect();

    println!(
        "| Round | Blows | Tabs | Processes | Descriptors | Servers, MiB | Host, MiB | Own browsers, MiB |\n|{}",
        "--:|".repeat(8)
    );
    let (mut endings, mut slowest, mut standings) = (BTreeMap::new(), Duration::ZERO, Vec::new());
    for round in 0..ROUNDS {
        let mut blows = 0;
        std::thread::scope(|scope| {
            let user = &user;
            let share = |(number, client)| {
                scope.spawn(move || work(client, user, round * REQUESTS, number))
            };
            let working: Vec<_> = clients.iter_mut().enumerate().map(share).collect();
            while working.iter().any(|thread| !thread.is_finished()) {
                std::thread::sleep(BETWEEN_BLOWS);
                match (round, blows) {
                    // It is what the others are held against.
                    (0, _) => continue,
                    (1 | 4, 5) => user.hosts().into_iter().for_each(|host| signal("KILL", host)),
                    (2 | 5, 5) => browser = restart(&browser, user),
                    (3 | 6, 5) => kill_own_browsers(&servers),
                    (_, 9) => kill_a_client(user, &site),
                    _ => hit_a_tab(&browser, &site, blows),
                }
                blows += 1;
            }
            assert!(round == 0 || blows > 9, "the round was over before its worst blows");
            for (asked, time, ending) in
                working.into_iter().flat_map(|thread| thread.join().unwrap())
            {
                slowest = slowest.max(time);
                let is_undisturbed =
                    round == 0 || asked.ends_with("own") && round != 3 && round != 6;
                let ending = ending.and_then(|ending| match is_undisturbed && ending != "result" {
                    true => Err(format!("{asked} ended in {ending}, with nothing to disturb it")),
                    false => Ok(ending),
                });
                let ending = ending.inspect_err(|fault| println!("{fault}")).ok();
                *endings.entry((asked, ending)).or_insert(0) += 1;
            }
        });
        for client in &mut clients {
            client.close_tab();
            for via in ["user", "own"] {
                assert_eq!(
                    client.read_address(0, via),
                    Ok("result".to_owned()),
                    "it did not recover"
                );
            }
        }
        standings.push(Standing::take(&browser, &user, &servers));
        standings[round].print(round + 1, blows);
    }

    println!("\nThe slowest request took {slowest:.1?}. They ended in:");
    for ((asked, ending), count) in &endings {
        println!("{count:5}  {asked}: {}", ending.as_deref().unwrap_or("A FAULT"));
    }
    for ((asked, ending), count) in &endings {
        let results = endings.get(&(asked.clone(), Some("result".to_owned())));
        assert!(ending.is_some() && results >= Some(count), "{asked} went wrong");
    }
    assert!(slowest < LONGEST);
    standings.iter().for_each(|standing| standing.assert_level_with(&standings[0]));
    drop((clients, browser));
    drop(api);
    user.assert_nothing_is_left();
}

/// Returns what each request was, how long it took, and how it ended.
fn work(
    client: &mut Client,
    user: &User,
    first: usize,
    number: usize,
) -> Vec<(String, Duration, Ending)> {
    let request = |ticket: usize| {
        let (started, via) = (Instant::now(), client.via(["user", "own"][ticket / 11 % 2]));
        let (asked, ending) = match ticket % 11 {
            0 => (format!("a run in {via}"), client.run(ticket, via)),
            1 => (format!("records in {via}"), client.collect(ticket, via)),
            2 => (format!("saving and searching in {via}"), client.keep(ticket, via)),
            3..6 => (format!("an address in {via}"), client.read_address(ticket, via)),
            6 => ("a tab, after acting".to_owned(), client.read_tab(ticket, true)),
            7 if ticket % 44 == 7 => ("a crawl".to_owned(), client.command(ticket, user, true)),
            7 if ticket % 44 == 29 => ("a watch".to_owned(), client.command(ticket, user, false)),
            _ => ("a tab".to_owned(), client.read_tab(ticket, false)),
        };
        (asked, started.elapsed(), ending)
    };
    (first + 1..=first + REQUESTS).skip(number).step_by(8).map(request).collect()
}

/// A ninth, while it holds a tab.
fn kill_a_client(user: &User, site: &Site) {
    let asked = site.count("/never");
    let mut client = user.command(&["read", &site.url("/never")]).spawn().unwrap();
    until("it waits for its page", || {
        (site.count("/never") > asked || client.try_wait().unwrap().is_some()).then_some(())
    });
    client.kill().unwrap();
    client.wait().unwrap();
}

fn hit_a_tab(browser: &Chromium, site: &Site, blow: usize) {
    let mut tabs = browser.targets("page");
    tabs.retain(|tab| tab["url"].as_str().unwrap().contains("/ticket"));
    let Some(tab) = tabs.get(blow * 7 % tabs.len().max(1)) else { return };
    let Some(page) = browser.try_attach(tab["targetId"].as_str().unwrap()) else { return };
    match blow % 3 {
        0 => return page.close(),
        1 => page.send("Page.crash", json!({})),
        _ => page.send("Page.navigate", json!({ "url": site.url("/article") })),
    }
    std::thread::sleep(Duration::from_millis(100));
    page.detach();
}

/// A second profile, since the first is still being let go of.
fn restart(browser: &Chromium, user: &User) -> Chromium {
    signal("KILL", browser.process.0.id());
    until("its host has ended", || user.hosts().is_empty().then_some(()));
    user.start_browser(&format!("{}-profile", browser.process.0.id()), &[])
}

fn kill_own_browsers(servers: &[u32]) {
    for browser in servers.iter().filter_map(|server| Usage::family(*server).get(1).copied()) {
        signal("KILL", browser);
    }
}

/// What is held while no request is under way.
struct Standing {
    tabs: usize,
    servers: Usage,
    host: Usage,
    own_browsers: Usage,
}

impl Standing {
    fn take(browser: &Chromium, user: &User, servers: &[u32]) -> Self {
        // Tabs are closed, and their processes end, after the answer has gone out.
        std::thread::sleep(Duration::from_secs(3));
        let below = servers.iter().flat_map(|server| Usage::family(*server).split_off(1));
        Self {
            tabs: browser.targets("page").len(),
            servers: Usage::of(servers.iter().copied()),
            host: Usage::of(user.hosts()),
            own_browsers: Usage::of(below),
        }
    }

    fn processes(&self) -> usize {
        self.servers.processes + self.host.processes + self.own_browsers.processes
    }

    fn descriptors(&self) -> usize {
        self.servers.descriptors + self.host.descriptors
    }

    fn print(&self, round: usize, blows: usize) {
        let [servers, host, own] =
            [self.servers, self.host, self.own_browsers].map(|usage| usage.mebibytes);
        let (tabs, processes, descriptors) = (self.tabs, self.processes(), self.descriptors());
        println!(
            "| {round} | {blows} | {tabs} | {processes} | {descriptors} | {servers:.0} | {host:.1} | {own:.0} |"
        );
    }

    fn assert_level_with(&self, earlier: &Self) {
        assert!(self.tabs <= earlier.tabs, "tabs were left open");
        assert!(self.descriptors() <= earlier.descriptors(), "descriptors were left open");
        // A browser keeps a spare process or two, as it sees fit.
        assert!(self.processes() <= earlier.processes() + 4, "processes were left running");
        for (now, then) in [
            (self.servers, earlier.servers),
            (self.host, earlier.host),
            (self.own_browsers, earlier.own_browsers),
        ] {
            assert!(now.mebibytes < then.mebibytes * 1.5, "memory grew");
        }
    }
}
