//! What the page script answers about a document's elements.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tree::Item;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Query {
    Css(String),
    Xpath(String),
}

/// A document as the page has told it, secrets and all.
#[derive(Deserialize, JsonSchema)]
pub struct RawSnapshot {
    #[schemars(with = "Vec<Value>")]
    pub items: Vec<Item>,
    pub frames: Vec<u32>,
    pub url: String,
    pub origin: String,
    pub title: String,
    pub status: u16,
    pub document: String,
    pub world: String,
    #[serde(default)]
    pub entry: String,
    pub matches: Vec<Option<Vec<u32>>>,
    #[serde(default)]
    pub changes: u64,
    #[serde(default)]
    pub unheard: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Spot {
    /// As in [`RawSnapshot`].
    pub document: String,
    pub element: u32,
    /// x, y, width and height in the window.
    pub area: [f64; 4],
    /// If it is a `<select>` that drops down.
    pub options: Option<Vec<String>>,
    /// The same point within it, if it is a frame.
    pub inside: Option<Point>,
}
