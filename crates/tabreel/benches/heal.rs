//! Healing on generated redesigns, in the real browser.
//!
//! Run it with `cargo bench -p tabreel --bench heal`. `SEEDS=FROM..TO` chooses others.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

use tabreel_testbed::User;
use tabreel_testbed::redesigns::{KINDS, Used, replay};

/// Most of a run is spent waiting for an element that does not come.
const BROWSERS: usize = 5;

fn main() {
    let seeds = std::env::var("SEEDS").unwrap_or("1000..1080".to_owned());
    let (from, to) = seeds.split_once("..").unwrap();
    let (from, to): (usize, usize) = (from.parse().unwrap(), to.parse().unwrap());
    let share = |first| {
        std::thread::spawn(move || {
            replay(&User::new(env!("CARGO_BIN_EXE_tabreel")), (first..to).step_by(BROWSERS))
        })
    };
    let threads: Vec<_> = (from..from + BROWSERS).map(share).collect();
    let all: Vec<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
    println!(
        "| Kind | Redesigns | Right | Offered | Wrong | Neither | Wrong picks, when gone |\n|---|---|---|---|---|---|---|"
    );
    for (remainder, kind) in KINDS.iter().enumerate() {
        let ours = || all.iter().filter(|(seed, _)| seed % KINDS.len() == remainder);
        let count = |version: usize, used| ours().filter(|(_, uses)| uses[version] == used).count();
        let [right, offered, wrong, refused] =
            [Used::Right, Used::Offered, Used::Wrong, Used::Nothing].map(|used| count(0, used));
        println!(
            "| {kind} | {} | {right} | {offered} | {wrong} | {refused} | {} |",
            ours().count(),
            count(1, Used::Wrong)
        );
    }
    println!("\nSeeds that were not as they should be:");
    for (seed, uses) in
        all.iter().filter(|(_, uses)| !matches!(uses, [Used::Right | Used::Offered, Used::Nothing]))
    {
        println!("{seed}: {uses:?}");
    }
}
