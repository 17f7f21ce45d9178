//! The healer, on a labelled set of redesigned pages.

mod bench;
mod set;
mod train;

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use tabreel_locate::{Healing, Purpose, heal};

pub use bench::Bench;
pub use train::Train;

#[derive(clap::Args)]
pub struct Eval {
    /// A folder with cases.jsonl.gz and pages/
    set_dir: PathBuf,
}

impl Eval {
    pub fn run(self) -> anyhow::Result<()> {
        let picks = set::each_case(&self.set_dir, |case| {
            let Healing { pick, offers, .. } =
                heal(&case.recorded, &case.candidates, Purpose::Click);
            let [pick, offer] =
                [pick, pick.or(offers.first().copied())].map(|chosen| case.indexes.get(chosen?));
            json!({ "id": case.id, "pick": pick, "offer": offer })
        })?;
        let mut out = std::io::stdout().lock();
        Ok(picks.iter().try_for_each(|pick| writeln!(out, "{pick}"))?)
    }
}
