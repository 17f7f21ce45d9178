//! The labelled pages: `SET/truth.json` and `SET/ID.html` for each set in a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tabreel_page::decode_html;
use url::Url;

use crate::workspace::in_workspace;

/// The public benchmarks.
pub const BENCHMARKS: [&str; 3] = ["wcxb", "zyte", "trafilatura"];
/// Other extractors' accepted output: good to learn from and to check against, but not to rank by.
pub const REGRESSION_SETS: [&str; 2] = ["readability", "defuddle"];
pub const FOLDS: usize = 5;
/// Rules and their limits are chosen on the sites of the folds below this.
pub const DESIGN_FOLDS: usize = 3;

pub struct Sample {
    pub set: &'static str,
    pub id: String,
    pub html: String,
    pub truth: Truth,
}

#[derive(Deserialize)]
pub struct Truth {
    url: Option<String>,
    pub page_type: Option<String>,
    pub title: Option<String>,
    pub author: Option<serde_json::Value>,
    pub date: Option<String>,
    pub text: Option<String>,
    #[serde(default)]
    pub with: Vec<String>,
    #[serde(default)]
    pub without: Vec<String>,
    #[serde(default)]
    pub price: Vec<String>,
    #[serde(default)]
    pub sku: Vec<String>,
    #[serde(default)]
    pub availability: Vec<String>,
}

impl Sample {
    pub fn url(&self) -> Option<Url> {
        Url::parse(self.truth.url.as_ref()?).ok()
    }

    /// Equal for all pages of a site, in any set, under any subdomain or country.
    pub fn site(&self) -> u64 {
        let address = self.truth.url.as_deref().unwrap_or_default();
        let archived =
            address.split_once("archive.org/").and_then(|(_, rest)| rest.get(rest.find("http")?..));
        let url = Url::parse(archived.unwrap_or(address)).ok();
        let labels = url.as_ref().and_then(Url::host_str).unwrap_or_default().rsplit('.');
        let name = labels
            .skip(1)
            .find(|label| !["co", "com", "org", "ac", "gov", "net", "edu"].contains(label));
        let hash =
            name.unwrap_or(&self.id).bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            });
        hash >> 16
    }

    pub fn fold(&self) -> usize {
        self.site() as usize % FOLDS
    }
}

pub fn load(folder: &Path) -> Result<Vec<Sample>> {
    load_where(folder, |_, _| true)
}

pub fn load_where(folder: &Path, is_wanted: fn(&str, &Truth) -> bool) -> Result<Vec<Sample>> {
    load_sets(folder, &[&BENCHMARKS[..], &REGRESSION_SETS].concat(), is_wanted)
}

pub fn load_sets(
    folder: &Path,
    sets: &[&'static str],
    is_wanted: fn(&str, &Truth) -> bool,
) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for &set in sets {
        let folder = unpacked(folder, set)?;
        let read = |name: &str| {
            fs::read(folder.join(name))
                .with_context(|| format!("cannot read {name} in {}", folder.display()))
        };
        let truths: BTreeMap<String, Truth> = serde_json::from_slice(&read("truth.json")?)?;
        for (id, truth) in truths.into_iter().filter(|(_, truth)| is_wanted(set, truth)) {
            let html = decode_html(&read(&format!("{id}.html"))?, None).into_owned();
            samples.push(Sample { set, id, html, truth });
        }
    }
    Ok(samples)
}

/// A set's folder. If there is only `SET.tar.xz`, it is unpacked under `target`.
fn unpacked(folder: &Path, set: &str) -> Result<PathBuf> {
    let archive = folder.join(format!("{set}.tar.xz"));
    if folder.join(set).is_dir() || !archive.is_file() {
        return Ok(folder.join(set));
    }
    let cache = in_workspace("target/extraction/data");
    fs::create_dir_all(&cache)?;
    let status = Command::new("tar").arg("xf").arg(&archive).arg("-C").arg(&cache).status();
    ensure!(status.context("cannot run tar")?.success(), "cannot unpack {}", archive.display());
    Ok(cache.join(set))
}
