//! How long a heal takes, from a page's tree to the pick.

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use tabreel_locate::{Dom, Features, Fingerprint, Purpose, heal};
use tabreel_page::Page;

const ROUNDS: usize = 31;

#[derive(clap::Args)]
pub struct Bench {}

impl Bench {
    pub fn run(self) -> Result<()> {
        println!("| Page | Elements | Controls | Median ms | Slowest ms |\n|---|---|---|---|---|");
        let pages = [("Table", table as fn(&str) -> String), ("Directory", directory)];
        for (name, html) in pages {
            let [old, new] = ["old", "new"].map(|design| Page::parse(&html(design), None));
            let it = |dom: &Dom| {
                dom.elements()
                    .find(|node| dom.page.attr(*node, "it").is_some())
                    .context("no target")
            };
            let (before, after) = (Dom::new(&old), Dom::new(&new));
            let (recorded, wanted) =
                (Fingerprint::of(&before, it(&before)?, Purpose::Click), it(&after)?);
            let mut times = Vec::new();
            for _ in 0..ROUNDS {
                let started = ThreadTime::now();
                let dom = Dom::new(&new);
                let nodes =
                    dom.shortlist(&recorded, dom.candidates(Purpose::Click), Purpose::Click);
                let features: Vec<_> =
                    nodes.iter().map(|node| Features::of(&dom, *node, Purpose::Click)).collect();
                let pick = heal(&recorded, &features, Purpose::Click).pick;
                times.push(started.elapsed().as_secs_f64() * 1e3);
                ensure!(
                    pick.and_then(|pick| nodes.get(pick)) == Some(&wanted),
                    "{name}: not healed"
                );
            }
            times.sort_by(f64::total_cmp);
            let (elements, controls) = (after.elements().count(), after.controls().count());
            let (median, slowest) = (times[ROUNDS / 2], times[ROUNDS - 1]);
            println!("| {name} | {elements} | {controls} | {median:.1} | {slowest:.1} |");
        }
        Ok(())
    }
}

fn table(design: &str) -> String {
    let row = |row| {
        let mark = if row == 400 { "it" } else { "" };
        format!(
            "<tr><td>Member {row}<td>member{row}@example.org<td>Active<td>\
             <a class={design}-link href=/members/{row}>Edit</a> <button class={design}-button {mark}>Delete</button>"
        )
    };
    format!("<h1>Members</h1><table>{}</table>", (0..715).map(row).collect::<String>())
}

fn directory(design: &str) -> String {
    let item = |item| {
        let mark = if item == 1234 { "it" } else { "" };
        format!("<li><a class={design}-link href=/topics/{item} {mark}>All about topic {item}</a>")
    };
    let part = |part: usize| {
        let items: String = (part * 24..(part + 1) * 24).map(item).collect();
        format!("<section><h2>Part {part}</h2><ul>{items}</ul></section>")
    };
    (0..100).map(part).collect()
}
