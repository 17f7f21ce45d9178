//! Scoring the search on questions about text that other people wrote.
//!
//! Each long page of a labelled set is cut into untitled conversations, a line to a turn. A question
//! then has to find the right part among others on the same subject, as it does in a person's chats.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tabreel, build, json};

/// Lines of: `tuning` or `held-out`; a page's id, and the byte of its text that the question is
/// about, or `-` twice if no page answers it; the question.
const QUESTIONS: &str = include_str!("questions.tsv");
const PAGE_TYPES: [&str; 3] = ["forum", "article", "documentation"];
const LEAST_PAGE_CHARS: usize = 2500;
const GEM_BYTES: usize = 3000;

#[derive(clap::Args)]
pub struct Eval {
    /// The `truth.json` of WCXB, as for `eval-extract`
    truth: PathBuf,
    /// Score the questions that played no part in the design
    #[arg(long)]
    held_out: bool,
    /// Print each question that went wrong
    #[arg(long)]
    misses: bool,
    /// The binary to score. Default: a fresh release build
    #[arg(long)]
    binary: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Labelled {
    page_type: String,
    text: Option<String>,
}

struct Part<'a> {
    page: &'a str,
    start: usize,
    text: &'a str,
}

#[derive(Default)]
struct Tally {
    first: usize,
    in_five: usize,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let pages: BTreeMap<String, Labelled> =
            serde_json::from_slice(&std::fs::read(&self.truth)?)?;
        let parts = parts(&pages);
        let tabreel =
            Tabreel { binary: self.binary.map_or_else(build, Ok)?, home: tempfile::tempdir()? };
        import(&tabreel, &parts)?;
        let plain = plain_index(&parts)?;

        let (mut ours, mut bm25) = (Tally::default(), Tally::default());
        let (mut asked, mut empty, mut shown, mut false_alarms, mut others, mut flagged) =
            (0, 0, 0, 0, 0, 0);
        let set = if self.held_out { "held-out" } else { "tuning" };
        for line in QUESTIONS.lines().filter(|line| line.starts_with(set)) {
            let [_, page, at, question] = line.split('\t').collect::<Vec<_>>()[..] else {
                anyhow::bail!("not four columns: {line}")
            };
            let found = json(&mut tabreel.command(&["library", "search", question, "--limit=5"]))?;
            let is_weak = found["weak"] == true;
            let Ok(at) = at.parse::<usize>() else {
                (others, flagged) = (others + 1, flagged + usize::from(is_weak));
                if self.misses && !is_weak {
                    println!("not weak: {question}");
                }
                continue;
            };
            let right = parts.iter().rposition(|part| part.page == page && part.start <= at);
            let right = right.with_context(|| format!("there is no page {page}"))?;
            let gems = found["gems"].as_array().context("no gems")?;
            let is_right = |gem: &Value| {
                gem["url"].as_str().is_some_and(|url| url.ends_with(&format!("/{right}")))
            };
            let rank = gems.iter().position(is_right);
            ours.add(rank);
            bm25.add(plain_search(&plain, question)?.iter().position(|&part| part == right));
            asked += 1;
            empty += usize::from(gems.is_empty());
            false_alarms += usize::from(is_weak);
            let Part { start, text, .. } = parts[right];
            let line = text[text.floor_char_boundary(at - start)..]
                .trim_start()
                .lines()
                .next()
                .unwrap_or_default();
            let said = &line[..line.floor_char_boundary(25)];
            let passage = rank.and_then(|rank| gems[rank]["passage"]["text"].as_str());
            shown += usize::from(passage.is_some_and(|passage| passage.contains(said.trim_end())));
            if self.misses && (rank != Some(0) || is_weak) {
                println!("rank {rank:?}, weak {is_weak}: {question}");
            }
        }
        println!("{} gems, {asked} questions ({set})", parts.len());
        println!(
            "  Tabreel         first {}, in the top five {}, empty {empty}",
            ours.first, ours.in_five
        );
        println!("  FTS5, any word  first {}, in the top five {}", bm25.first, bm25.in_five);
        println!("  The passage held the place for {shown} of those in the top five.");
        println!(
            "  Called weak: {false_alarms} of them, and {flagged} of {others} that have no answer."
        );
        Ok(())
    }
}

impl Tally {
    fn add(&mut self, rank: Option<usize>) {
        self.first += usize::from(rank == Some(0));
        self.in_five += usize::from(rank.is_some());
    }
}

fn parts(pages: &BTreeMap<String, Labelled>) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for (page, labelled) in
        pages.iter().filter(|(_, it)| PAGE_TYPES.contains(&it.page_type.as_str()))
    {
        let text = labelled.text.as_deref().filter(|text| text.chars().count() > LEAST_PAGE_CHARS);
        let (text, mut start) = (text.unwrap_or_default(), 0);
        while start < text.len() {
            let least = text.ceil_char_boundary(start + GEM_BYTES);
            let end = text[least..].find('\n').map_or(text.len(), |at| least + at + 1);
            parts.push(Part { page, start, text: &text[start..end] });
            start = end;
        }
    }
    parts
}

fn import(tabreel: &Tabreel, parts: &[Part<'_>]) -> Result<()> {
    let conversations = parts.iter().enumerate().map(|(number, part)| {
        let lines = part.text.lines().filter(|line| !line.trim().is_empty());
        let turns = lines.zip(["human", "assistant"].into_iter().cycle());
        let messages: Vec<_> =
            turns.map(|(text, sender)| json!({ "sender": sender, "text": text })).collect();
        json!({ "uuid": number.to_string(), "name": "Untitled", "chat_messages": messages })
    });
    let path = tabreel.home.path().join("conversations.json");
    std::fs::write(&path, conversations.collect::<Value>().to_string())?;
    let report = json(tabreel.command(&["library", "import"]).arg(&path))?;
    ensure!(report["damaged"] == 0, "{report}");
    Ok(())
}

/// What SQLite gives with no more work: BM25 over whole gems.
fn plain_index(parts: &[Part<'_>]) -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.execute_batch("CREATE VIRTUAL TABLE gems USING fts5 (text, tokenize = porter); BEGIN")?;
    for (number, part) in (0..).zip(parts) {
        db.execute("INSERT INTO gems (rowid, text) VALUES (?, ?)", (number, part.text))?;
    }
    db.execute_batch("COMMIT")?;
    Ok(db)
}

fn plain_search(db: &Connection, question: &str) -> Result<Vec<usize>> {
    let words = question.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let expression = words.map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" OR ");
    let mut statement =
        db.prepare("SELECT rowid FROM gems WHERE gems MATCH ? ORDER BY rank LIMIT 5")?;
    let rows = statement.query_map([expression], |row| row.get::<_, u32>(0))?;
    rows.map(|row| Ok(row? as usize)).collect()
}
