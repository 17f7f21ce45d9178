//! `cargo xtask bench-read`: the processor time of the real binary on saved pages, beside other extractors'.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::data::{self, Sample};
use super::peers::Peer;
use crate::workspace::in_workspace;

/// The first is the unit.
const PEERS: [&str; 2] = ["resiliparse", "dom_smoothie"];
/// All take turns at so many pages, so that a change in the machine's load touches them alike.
const TURN: usize = 210;

#[derive(clap::Args)]
pub struct Speed {
    /// The folder with the labelled sets, packed or unpacked
    data: PathBuf,
    /// The binaries to run
    #[arg(long, num_args = 1.., default_value = "target/release/tabreel")]
    tabreel: Vec<PathBuf>,
}

impl Speed {
    pub fn run(self) -> Result<()> {
        let samples = data::load_where(&self.data, |set, _| set == "wcxb")?;
        let mut peers = PEERS.iter().map(|name| Peer::start(name)).collect::<Result<Vec<_>>>()?;
        let mut totals = vec![0.0; PEERS.len() + self.tabreel.len()];
        for turn in samples.chunks(TURN) {
            let (theirs, ours) = totals.split_at_mut(PEERS.len());
            for (peer, total) in peers.iter_mut().zip(theirs) {
                for sample in turn {
                    *total += peer.read(sample)?.cpu_ms;
                }
            }
            for (binary, total) in self.tabreel.iter().zip(ours) {
                *total += read_batch(&in_workspace("").join(binary), turn)?;
            }
        }
        println!("| | CPU ms a page | Times {} |\n|---|--:|--:|", PEERS[0]);
        let binaries = self.tabreel.iter().map(|binary| binary.display().to_string());
        for (name, total) in PEERS.map(String::from).into_iter().chain(binaries).zip(&totals) {
            println!("| {name} | {:.2} | {:.2} |", total / samples.len() as f64, total / totals[0]);
        }
        Ok(())
    }
}

/// The milliseconds of the whole process: its start, the files, their decoding and the JSON too.
fn read_batch(binary: &Path, samples: &[Sample]) -> Result<f64> {
    let (folder, mut list) = (tempfile::tempdir()?, String::new());
    for Sample { id, html, .. } in samples {
        std::fs::write(folder.path().join(id).with_added_extension("html"), html)?;
    }
    for sample in samples {
        list +=
            &format!("{}\n", json!({ "url": sample.url(), "path": format!("{}.html", sample.id) }));
    }
    std::fs::write(folder.path().join("list.jsonl"), list)?;
    let (mut command, before) = (Command::new(binary), children_ms()?);
    command.args(["read", "--jobs", "1", "--batch", "list.jsonl"]).current_dir(folder.path());
    let output = command.env("TABREEL_HOME", folder.path().join("home")).output()?;
    let lines = output.stdout.iter().filter(|byte| **byte == b'\n').count();
    ensure!(lines == samples.len(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(children_ms()? - before)
}

/// The user and system time of the children that have ended. Linux counts it in hundredths of a second.
fn children_ms() -> Result<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").context("this needs Linux")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(13).take(2).map(|ticks| Ok(ticks.parse::<f64>()? * 10.0)).sum()
}
