//! Timing an import of many conversations, searches among them, and their migration.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use rusqlite::Connection;

use super::corpus::{self, word};
use super::{Tabreel, json, percentile};
use crate::memory::peak_kilobytes;

const QUERIES: usize = 100;

type Query<'a> = &'a dyn Fn(&mut Rng) -> Vec<String>;

pub fn import(tabreel: &Tabreel) -> Result<()> {
    let path = tabreel.home.path().join("conversations.json");
    let bytes = corpus::write(&path, 10_000, 20)?;
    println!("Import: 10,000 conversations of 20 messages, {} MB of JSON", bytes / 1_000_000);
    for (label, field) in [("first time", "added"), ("again", "unchanged")] {
        let started = Instant::now();
        let mut child =
            tabreel.command(&["library", "import"]).arg(&path).stdout(Stdio::piped()).spawn()?;
        let mut peak = 0;
        while child.try_wait()?.is_none() {
            peak = peak_kilobytes(child.id()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(5));
        }
        let elapsed = started.elapsed();
        let report: serde_json::Value = serde_json::from_slice(&child.wait_with_output()?.stdout)?;
        ensure!(report[field] == 10_000, "{report}");
        println!("  {label:12} {elapsed:.1?}, peak memory {} MB", peak / 1000);
    }
    Ok(())
}

pub fn search(tabreel: &Tabreel, gems: usize) -> Result<()> {
    let path = tabreel.home.path().join("conversations.json");
    corpus::write(&path, gems, 4)?;
    let report = json(tabreel.command(&["library", "import"]).arg(&path))?;
    ensure!(report["added"] == gems, "{report}");
    println!(
        "Search: {gems} gems of 400 words, {QUERIES} queries of each kind, a new process for each"
    );

    // As in the text, the word of rank n is asked for n times less often than the commonest.
    let any = |random: &mut Rng| word(corpus::rank(random));
    let question = |random: &mut Rng, count| {
        vec![(0..count).map(|_| any(random)).collect::<Vec<_>>().join(" ") + "?"]
    };
    let kinds: [(&str, Query<'_>); 8] = [
        ("one word", &|random| vec![any(random)]),
        ("two words", &|random| vec![any(random), any(random)]),
        ("three words", &|random| vec![any(random), any(random), any(random)]),
        ("10 words", &|random| question(random, 10)),
        ("30 words", &|random| question(random, 30)),
        ("phrase", &|random| vec![format!("\"{} {}\"", any(random), any(random))]),
        ("with filters", &|random| {
            vec![any(random), "--site=claude.ai".into(), "--since=2024-06-01".into()]
        }),
        ("list", &|_| vec![String::new()]),
    ];
    let (mut random, mut all) = (Rng::with_seed(4), Vec::new());
    for (label, query) in kinds {
        let mut times = Vec::new();
        for _ in 0..QUERIES {
            let started = Instant::now();
            json(tabreel.command(&["library", "search"]).args(query(&mut random)))?;
            times.push(started.elapsed());
        }
        print_spread(label, &mut times);
        all.extend(times);
    }
    print_spread("all", &mut all);
    let path = tabreel.home.path().join("library.db");
    print_sizes(&Connection::open(&path)?)?;
    migrate(tabreel, &path, gems)
}

fn print_sizes(db: &Connection) -> Result<()> {
    for table in ["contents", "words", "headlines", "passages", ""] {
        let sql = "SELECT sum(pgsize) FROM dbstat WHERE aggregate = TRUE AND name LIKE ? || '%'";
        let bytes: i64 = db.query_row(sql, [table], |row| row.get(0))?;
        println!(
            "  {:12} {} MB",
            if table.is_empty() { "the file" } else { table },
            bytes / 1_000_000
        );
    }
    Ok(())
}

/// Takes the library back to format 1, and kills its migration halfway.
fn migrate(tabreel: &Tabreel, path: &std::path::Path, gems: usize) -> Result<()> {
    let search = || tabreel.command(&["library", "search", &word(900), &word(5000)]);
    let count = |sql: &str| -> Result<i64> {
        Ok(Connection::open(path)?.query_row(sql, [], |row| row.get(0))?)
    };
    let state =
        || Ok::<_, anyhow::Error>((json(&mut search())?, count("SELECT count(*) FROM passages")?));
    let before = state()?;
    let later = [
        "versions",
        "passages",
        "passage_count",
        "unindexed",
        "unread",
        "pictures",
        "picture_addresses",
    ];
    let drops: String = later.map(|table| format!("DROP TABLE {table};")).concat();
    Connection::open(path)?.execute_batch(&(drops + "PRAGMA user_version = 2"))?;

    let started = Instant::now();
    json(&mut tabreel.command(&["library", "list"]))?;
    println!("Migration from format 1: the first list takes {:.1?}", started.elapsed());
    let mut child = search().stdout(Stdio::null()).spawn()?;
    while count("SELECT count(*) FROM unindexed")? > gems as i64 / 2 {
        ensure!(child.try_wait()?.is_none(), "the first search ended early");
        std::thread::sleep(Duration::from_millis(100));
    }
    child.kill().and_then(|()| child.wait())?;
    let killed = started.elapsed();
    json(&mut search())?;
    println!("  killed after {killed:.1?}, and finished after {:.1?} in all", started.elapsed());
    ensure!(state()? == before, "the migrated library differs");
    Ok(())
}

fn print_spread(label: &str, times: &mut [Duration]) {
    let [median, high, worst] = [50, 95, 100].map(|percent| percentile(times, percent).as_millis());
    println!("  {label:12} median {median} ms, 95th percentile {high} ms, worst {worst} ms");
}
