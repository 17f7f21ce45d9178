//! How often the check for gaps raises a false alarm, and how often it tells of lost text.

use super::data::{BENCHMARKS, DESIGN_FOLDS, Sample};
use super::metric;
use super::reading::{Reading, Run};
use super::report::table;

/// The warnings of the check.
const KINDS: [&str; 5] =
    ["missing_rows", "more_pages", "canvas_unread", "not_settled", "content_dropped"];
/// A page is read whole with this share of its labelled text.
const WHOLE: f64 = 0.9;

pub fn print(run: &Run<'_>) {
    let parts = [("Sites that it was designed on", true), ("Other sites", false)];
    let rows = parts.map(|(name, is_design)| {
        let pages = run.readings.iter().filter(|(sample, _)| {
            BENCHMARKS.contains(&sample.set) && (sample.fold() < DESIGN_FOLDS) == is_design
        });
        let pages: Vec<_> = pages
            .filter_map(|(sample, reading)| Some((*sample, reading, recall(sample, reading)?)))
            .collect();
        let share = |is_counted: &dyn Fn(&Sample, f64) -> bool,
                     is_flagged: fn(&Reading) -> bool| {
            let counted = || pages.iter().filter(|(sample, _, recall)| is_counted(sample, *recall));
            let (flagged, all) = (
                counted().filter(|(_, reading, _)| is_flagged(reading)).count(),
                counted().count(),
            );
            format!("{flagged} of {all} ({:.1}%)", flagged as f64 * 100.0 / all.max(1) as f64)
        };
        let is_article =
            |sample: &Sample| sample.truth.page_type.as_deref().is_none_or(|it| it == "article");
        let cells = vec![
            share(&|sample, recall| is_article(sample) && recall >= WHOLE, has_gap),
            share(&|_, recall| recall < 0.5, has_gap),
            share(&|_, recall| recall < 0.5, |reading| !reading.warnings.is_empty()),
        ];
        (name, cells)
    });
    let header =
        ["Flagged", "Articles read whole", "Pages that lose over half", "The same, by any warning"];
    table(header, rows.into_iter());

    let marked = run.of("wcxb").map(|(sample, reading)| {
        metric::tally(sample, &format!("{} {}", reading.text, reading.marks.join(" ")))
    });
    let f1 = metric::combine("wcxb", &marked.collect::<Vec<_>>()).f1;
    println!("\nWith the marks of gaps counted as text, the F1 on wcxb is {f1:.4}.");
}

fn has_gap(reading: &Reading) -> bool {
    reading.warnings.iter().any(|(kind, _)| KINDS.contains(&kind.as_str()))
}

fn recall(sample: &Sample, reading: &Reading) -> Option<f64> {
    let tally = metric::tally(sample, &reading.text);
    (tally.wanted > 0).then(|| tally.score().recall)
}
