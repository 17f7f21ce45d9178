//! What the extractors made of the samples.

use serde::{Deserialize, Serialize};

use super::data::Sample;

/// What an extractor made of one page.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub id: String,
    pub text: String,
    pub title: Option<String>,
    pub author: Option<String>,
    pub date: Option<String>,
    pub page_type: Option<String>,
    /// The warnings that call the reading incomplete, each as its kind and its message.
    pub warnings: Vec<(String, String)>,
    /// The lines that say what is missing. They are not the page's text, so `text` is without them.
    pub marks: Vec<String>,
    pub cpu_ms: f64,
}

/// An extractor's reading of each sample.
pub struct Run<'a> {
    pub name: &'a str,
    pub readings: Vec<(&'a Sample, Reading)>,
}

impl Run<'_> {
    pub fn of(&self, set: &str) -> impl Iterator<Item = &(&Sample, Reading)> {
        self.readings.iter().filter(move |(sample, _)| sample.set == set)
    }
}
