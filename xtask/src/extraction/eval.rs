//! `cargo xtask eval-extract`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use tabreel_extract::scoring::Model;
use tabreel_extract::{Format, Options, extract_with};
use tabreel_page::Page;

use super::data::{self, BENCHMARKS, FOLDS, Sample};
use super::peers::{self, Peer};
use super::reading::{Reading, Run};
use super::{gaps, report, train};
use crate::workspace::in_workspace;

const OURS: &str = "tabreel";

#[derive(clap::Args)]
pub struct Eval {
    /// The folder with the labelled sets, packed or unpacked
    data: PathBuf,
    /// Also install and run other extractors: all, or those named
    #[arg(long, num_args = 0.., value_delimiter = ',', value_parser = peers::ALL)]
    peers: Option<Vec<String>>,
    /// Reuse the last run's models, after a change that does not touch the features
    #[arg(long)]
    reuse: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let samples = data::load(&self.data)?;
        let folder = in_workspace("target/extraction");
        fs::create_dir_all(&folder)?;
        let paths: Vec<_> =
            (0..FOLDS).map(|fold| folder.join(format!("fold-{fold}.bin"))).collect();
        if !self.reuse {
            for (path, model) in paths.iter().zip(train::folds(&samples)) {
                fs::write(path, model.to_bytes())?;
            }
        }
        let load = |path| Model::from_bytes(&fs::read(path).ok()?);
        let models =
            paths.iter().map(load).collect::<Option<Vec<_>>>().context("no models to reuse")?;

        let names: Vec<&str> = match &self.peers {
            Some(names) if names.is_empty() => peers::ALL.into(),
            names => names.iter().flatten().map(String::as_str).collect(),
        };
        let mut peers = names.iter().map(|name| Peer::start(name)).collect::<Result<Vec<_>>>()?;
        let mut runs: Vec<_> =
            [OURS].iter().chain(&names).map(|name| Run { name, readings: Vec::new() }).collect();
        // All take turns at each page, so that a change in the machine's load touches them alike.
        for sample in &samples {
            runs[0].readings.push((sample, read(sample, &models[sample.fold()])?));
            for (peer, run) in
                peers.iter_mut().zip(&mut runs[1..]).filter(|_| BENCHMARKS.contains(&sample.set))
            {
                run.readings
                    .push((sample, Reading { id: sample.id.clone(), ..peer.read(sample)? }));
            }
        }
        for (run, set) in runs.iter().flat_map(|run| {
            BENCHMARKS.iter().chain(&data::REGRESSION_SETS).map(move |set| (run, set))
        }) {
            let lines = run.of(set).map(|(_, reading)| Ok(serde_json::to_string(reading)? + "\n"));
            fs::write(
                folder.join(format!("{}.{set}.jsonl", run.name)),
                lines.collect::<Result<String>>()?,
            )?;
        }
        report::print(&runs);
        gaps::print(&runs[0]);
        println!("\nEach reading is in target/extraction/EXTRACTOR.SET.jsonl.");
        Ok(())
    }
}

/// The time is that of a usual read: the parse, Markdown and metadata. The score is of plain text.
fn read(sample: &Sample, model: &Model) -> Result<Reading> {
    let start = ThreadTime::now();
    let page = Page::parse(&sample.html, sample.url());
    extract_with(&page, &Options::default(), model)?;
    let cpu_ms = start.elapsed().as_secs_f64() * 1e3;
    let document =
        extract_with(&page, &Options { format: Format::Text, ..Options::default() }, model)?;
    let (marks, lines): (Vec<_>, Vec<_>) =
        document.content.lines().partition(|line| line.starts_with("[Missing: "));
    Ok(Reading {
        id: sample.id.clone(),
        text: lines.join("\n"),
        marks: marks.into_iter().map(String::from).collect(),
        title: document.title,
        author: document.author,
        date: document.published,
        page_type: Some(document.page_type.as_str().into()),
        warnings: (document.warnings.into_iter().filter(|warning| warning.incomplete))
            .map(|warning| (warning.kind.as_str().into(), warning.message))
            .collect(),
        cpu_ms,
    })
}
