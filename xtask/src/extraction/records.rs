//! How often `records` takes the list that a page's labels call its main content.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use tabreel_extract::records::{Choice, Collection, Finished, choose};
use tabreel_page::Page;

use super::data::{self, DESIGN_FOLDS, Sample};
use super::report::table;

/// Fewer rows than this say nothing about which list was meant.
const FEWEST_ROWS: usize = 3;

#[derive(clap::Args)]
pub struct Records {
    /// The folder of labelled sets
    data: PathBuf,
    /// Only the sites that the rules were designed on, or only the others
    #[arg(long, value_parser = ["design", "other"])]
    sites: Option<String>,
    /// Print each page's columns and first rows
    #[arg(long)]
    show: bool,
}

struct Verdict {
    is_design: bool,
    /// Some list of the page is in its labelled text.
    has_list: bool,
    is_right: bool,
    shown: String,
}

impl Records {
    pub fn run(self) -> Result<()> {
        let mut samples = data::load_where(&self.data, |set, truth| {
            set == "wcxb" && matches!(truth.page_type.as_deref(), Some("listing" | "collection"))
        })?;
        let is_wanted =
            |it: &str, sample: &Sample| (it == "design") == (sample.fold() < DESIGN_FOLDS);
        samples.retain(|sample| self.sites.as_deref().is_none_or(|it| is_wanted(it, sample)));
        let verdicts: Vec<_> = samples.par_iter().map(judge).collect();
        verdicts.iter().filter(|_| self.show).for_each(|verdict| println!("{}", verdict.shown));
        let parts = [("Sites that it was designed on", true), ("Other sites", false)];
        let rows = parts.map(|(name, is_design)| {
            let count = |holds: fn(&Verdict) -> bool| {
                verdicts.iter().filter(|it| it.is_design == is_design && holds(it)).count()
            };
            let (listed, right) = (count(|it| it.has_list), count(|it| it.is_right));
            let share = format!("{right} ({:.0}%)", right as f64 * 100.0 / listed.max(1) as f64);
            (name, vec![count(|_| true).to_string(), listed.to_string(), share])
        });
        table(
            ["Records", "Pages", "With a list in their labels", "That list is taken"],
            rows.into_iter(),
        );
        Ok(())
    }
}

fn judge(sample: &Sample) -> Verdict {
    let page = Page::parse(&sample.html, sample.url());
    let labelled = letters(sample.truth.text.as_deref().unwrap_or_default());
    let read = |choice: Choice<'_>| {
        let (chosen, mut all) = (choose(&page, choice), Collection::default());
        chosen.list.into_iter().for_each(|(_, rows)| all.add(rows));
        (all.finish(&[]), chosen.others)
    };
    let (main, others) = read(Choice::Main);
    let is_right = is_labelled(&main, &labelled);
    let is_better = |name: &&str| is_labelled(&read(Choice::Named(name)).0, &labelled);
    let better = others.iter().filter(|it| !is_right && it.rows >= FEWEST_ROWS);
    let better = better.clone().find(|it| is_better(&it.name.as_str()));
    let mut shown = format!(
        "## {} {} {} rows {:?}",
        sample.id,
        if is_right {
            "right"
        } else if better.is_some() {
            "WRONG"
        } else {
            "unlabelled"
        },
        main.rows.len(),
        main.columns
    );
    for row in main.rows.iter().take(2) {
        let cells: Vec<String> = row.iter().map(|cell| cell.chars().take(28).collect()).collect();
        shown += &format!("\n   {}", cells.join(" | ").replace('\n', "¶"));
    }
    shown.extend(
        better.map(|it| format!("\n   wanted: {} rows {:?} {}", it.rows, it.columns, it.first)),
    );
    let is_design = sample.fold() < DESIGN_FOLDS;
    Verdict { is_design, has_list: is_right || better.is_some(), is_right, shown }
}

/// Whether, in some column, the labelled text has the values of half of the rows, or of eight.
fn is_labelled(list: &Finished, labelled: &str) -> bool {
    (0..list.columns.len()).any(|column| {
        let values =
            list.rows.iter().map(|row| letters(&row[column]).chars().take(40).collect::<String>());
        let found: foldhash::HashSet<_> =
            values.filter(|it| it.len() >= 8 && labelled.contains(it)).collect();
        found.len() >= FEWEST_ROWS && (found.len() * 2 >= list.rows.len() || found.len() >= 8)
    })
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}
