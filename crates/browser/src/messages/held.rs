//! What a control holds, as the page reads it back.

use schemars::JsonSchema;
use serde::Deserialize;

/// A year, a month and a day, each as people count them.
pub type Day = [u32; 3];

/// Not `Debug`: it may hold a secret.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Held {
    pub kind: Holder,
    /// From an editor's own model, where that can be asked.
    pub text: String,
    /// It is an editor that may keep more text than it draws.
    pub partial: bool,
    pub secret: bool,
    /// It has completed a word, and has left its own part selected.
    pub completed: bool,
    /// In its page's language, "1,500" is one and a half.
    pub decimal_comma: bool,
    /// What its whole row holds, if it is one of several boxes for the parts of one value.
    pub row: Option<String>,
    /// The text that is drawn in the box around it, such as its tags.
    pub around: String,
    /// The options that are chosen, or the names of the files.
    pub items: Vec<String>,
    /// It is a list at its empty first option, or a file field whose `accept` rules its files out.
    pub idle: bool,
    /// Each day that its text can be read as.
    pub days: Vec<Day>,
    /// How it says that a date is written, such as `dd/mm/yyyy`.
    pub date_format: Option<String>,
    /// It is a field that takes its value when it is left.
    pub deferred: bool,
    /// A slider's least, present and greatest number, and the length of its track.
    pub range: Option<Range>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// A field of one line, which may have a mask.
    Line,
    /// Plain text whose every sign counts: a text area, or a code editor.
    Plain,
    /// Formatted text.
    Rich,
    List,
    /// It takes no text that can be read back.
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Range {
    pub least: f64,
    pub now: f64,
    pub most: f64,
    /// How far its thumb goes from least to most, in pixels.
    pub across: f64,
    pub down: f64,
}

/// The month that a date picker shows, and what to use next on the way to a day.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Calendar {
    /// Each day that the wanted text can be read as, the likeliest first.
    pub readings: Vec<Day>,
    /// How many months it is from the wanted one.
    pub distance: u32,
    /// The day's cell, or else an arrow that leads nearer.
    pub next: Option<u32>,
    /// A field for the year, if that is not the wanted one.
    pub year: Option<u32>,
    /// A button such as "OK".
    pub confirm: Option<u32>,
    /// The wanted day is marked as chosen.
    pub chosen: bool,
}
