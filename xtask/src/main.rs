//! Benchmarks, evaluations and training: `cargo xtask --help`.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "reports are this tool's output")]

mod extraction;
mod healing;
mod keeping;
mod memory;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Score extraction on labelled pages, cross-validated by site
    EvalExtract(extraction::Eval),
    /// Say how often `records` takes the right list of a labelled page
    EvalRecords(extraction::Records),
    /// Score the price, SKU and stock that a read gives for labelled product pages
    EvalProducts(extraction::Products),
    /// Train the extraction model, and write it into the source tree
    TrainExtract(extraction::Train),
    /// Time importing, searching, migrating and capturing the side panel
    BenchKeep(keeping::Bench),
    /// Score the library's search on model-labelled questions
    EvalSearch(keeping::Eval),
    /// Score live tabs beside their saved HTML, through the binary
    EvalLive(extraction::Live),
    /// Show how extraction's time and memory grow with a page
    BenchExtract(extraction::Growth),
    /// Time the binary on saved pages, beside the quickest other extractors
    BenchRead(extraction::Speed),
    /// Print the healer's pick for each case of a set, without reading its answers
    EvalHeal(healing::Eval),
    /// Cross-validate the healer by site, and write its weights into the source tree
    TrainHeal(healing::Train),
    /// Time a heal on pages of 5,000 elements
    BenchHeal(healing::Bench),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::EvalExtract(task) => task.run(),
        Task::EvalRecords(task) => task.run(),
        Task::EvalProducts(task) => task.run(),
        Task::TrainExtract(task) => task.run(),
        Task::BenchKeep(task) => task.run(),
        Task::EvalSearch(task) => task.run(),
        Task::EvalLive(task) => task.run(),
        Task::BenchExtract(task) => task.run(),
        Task::BenchRead(task) => task.run(),
        Task::EvalHeal(task) => task.run(),
        Task::TrainHeal(task) => task.run(),
        Task::BenchHeal(task) => task.run(),
    }
}
