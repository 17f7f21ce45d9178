//! The evaluation's tables, as Markdown.

use tabreel_extract::scoring::PAGE_TYPES;

use super::data::{BENCHMARKS, DESIGN_FOLDS, REGRESSION_SETS, Sample};
use super::metric::{self, Score};
use super::peers::PARSER;
use super::reading::{Reading, Run};

pub fn print(runs: &[Run<'_>]) {
    let time = |run: &Run<'_>| {
        run.of("wcxb").map(|(_, reading)| reading.cpu_ms).sum::<f64>()
            / run.of("wcxb").count().max(1) as f64
    };
    let parse = runs.iter().find(|run| run.name == PARSER).map(time);
    let f1 = |run: &Run<'_>, set, page_type| {
        if run.name == PARSER {
            String::new()
        } else {
            format!("{:.3}", score(run, set, page_type).f1)
        }
    };
    table(
        ["F1"].into_iter().chain(BENCHMARKS).chain(["CPU ms a page", "Parses"]),
        runs.iter().map(|run| {
            let parses = parse.map(|parse| format!("{:.2}", time(run) / parse)).unwrap_or_default();
            (
                run.name,
                BENCHMARKS
                    .map(|set| f1(run, set, None))
                    .into_iter()
                    .chain([format!("{:.2}", time(run)), parses])
                    .collect(),
            )
        }),
    );
    let types = PAGE_TYPES.map(|page_type| page_type.as_str());
    let extractors = runs.iter().filter(|run| run.name != PARSER);
    table(
        ["F1 on wcxb"].into_iter().chain(types),
        extractors.map(|run| (run.name, types.map(|name| f1(run, "wcxb", Some(name))).into())),
    );

    let with_metadata =
        runs.iter().filter(|run| run.readings.iter().any(|(_, reading)| reading.title.is_some()));
    let header = [
        "Right, on wcxb / trafilatura",
        "Title",
        "Author",
        "Date",
        "No author, rightly",
        "No date, rightly",
    ];
    table(
        header,
        with_metadata.map(|run| {
            let both = |check: &Check| {
                ["wcxb", "trafilatura"]
                    .map(|set| format!("{:.3}", accuracy(run, set, *check)))
                    .join(" / ")
            };
            (run.name, METADATA.iter().map(both).collect())
        }),
    );

    let Some(ours) = runs.first() else { return };
    table(
        ["Tabreel", "Precision", "Recall", "F1"],
        BENCHMARKS.into_iter().chain(REGRESSION_SETS).map(|set| {
            let Score { precision, recall, f1 } = score(ours, set, None);
            (set, [precision, recall, f1].map(|value| format!("{value:.4}")).into())
        }),
    );
    let parts = [("Three fifths of the sites", true), ("The other sites", false)];
    table(
        ["Tabreel's F1"].into_iter().chain(BENCHMARKS),
        parts.into_iter().map(|(name, is_design)| {
            let is_in_part = |sample: &Sample| (sample.fold() < DESIGN_FOLDS) == is_design;
            (
                name,
                BENCHMARKS.map(|set| format!("{:.4}", score_of(ours, set, is_in_part).f1)).into(),
            )
        }),
    );
    let typed =
        accuracy(ours, "wcxb", |sample, reading| Some(sample.truth.page_type == reading.page_type));
    println!("\nThe page type is right on {typed:.3} of wcxb.");
}

/// Whether a reading is right, or `None` if the check does not apply to the page.
type Check = fn(&Sample, &Reading) -> Option<bool>;

const METADATA: [Check; 5] = [
    |sample, reading| {
        Some(metric::same_words(
            reading.title.as_deref().unwrap_or_default(),
            label(&sample.truth.title)?,
        ))
    },
    |sample, reading| {
        Some(metric::same_words(reading.author.as_deref().unwrap_or_default(), &authors(sample)?))
    },
    |sample, reading| {
        Some(
            reading.date.as_deref().and_then(|date| date.get(..10))
                == Some(label(&sample.truth.date)?.get(..10)?),
        )
    },
    |sample, reading| {
        (label(&sample.truth.title).is_some() && authors(sample).is_none())
            .then_some(reading.author.is_none())
    },
    |sample, reading| {
        (label(&sample.truth.title).is_some() && label(&sample.truth.date).is_none())
            .then_some(reading.date.is_none())
    },
];

fn label(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

fn authors(sample: &Sample) -> Option<String> {
    let value = sample.truth.author.as_ref()?;
    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    Some(names.iter().filter_map(|name| name.as_str()).collect::<Vec<_>>().join(" "))
        .filter(|names| !names.trim().is_empty())
}

fn accuracy(run: &Run<'_>, set: &str, check: Check) -> f64 {
    let results: Vec<bool> =
        run.of(set).filter_map(|(sample, reading)| check(sample, reading)).collect();
    results.iter().filter(|right| **right).count() as f64 / results.len().max(1) as f64
}

fn score(run: &Run<'_>, set: &str, page_type: Option<&str>) -> Score {
    score_of(run, set, |sample| {
        page_type.is_none() || sample.truth.page_type.as_deref() == page_type
    })
}

fn score_of(run: &Run<'_>, set: &str, is_counted: impl Fn(&Sample) -> bool) -> Score {
    let pages = run.of(set).filter(|(sample, _)| is_counted(sample));
    metric::combine(
        set,
        &pages.map(|(sample, reading)| metric::tally(sample, &reading.text)).collect::<Vec<_>>(),
    )
}

pub fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = (&'a str, Vec<String>)>,
) {
    let header: Vec<_> = header.into_iter().collect();
    println!("\n| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()));
    rows.for_each(|(name, cells)| println!("| {name} | {} |", cells.join(" | ")));
}
