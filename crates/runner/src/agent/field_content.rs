//! What a field holds, as an agent is told it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_locate::{Field, excerpt};

const LONGEST_VALUE: usize = 200;
const LONGEST_OPTION: usize = 60;
const MOST_OPTIONS: usize = 20;
const PARTIAL: &str = "This editor keeps only a part of its text in the page, so do not fill that back. Use read_page.";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FieldContent {
    /// With its line breaks and spaces. Never a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The options that are chosen, when one element was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<String>,
    /// What is missing from `value` or `options`, and how to get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<String>,
}

impl FieldContent {
    pub fn whole(Field { value, options, is_partial }: Field) -> Self {
        let chosen = options.iter().filter(|(_, is_chosen)| *is_chosen);
        Self {
            value,
            chosen: chosen.map(|(text, _)| text.clone()).collect(),
            options: options.into_iter().map(|(text, _)| text).collect(),
            cut: is_partial.then(|| PARTIAL.to_owned()),
        }
    }

    /// Short enough for a list of elements.
    pub(super) fn brief(Field { value, options, is_partial }: Field) -> Self {
        let length = value.as_ref().map_or(0, |value| value.chars().count());
        let has_long_option = options.iter().any(|(text, _)| text.chars().count() > LONGEST_OPTION);
        let given = if options.len() > MOST_OPTIONS {
            Some(format!("{MOST_OPTIONS} of {} options", options.len()))
        } else if length > LONGEST_VALUE {
            Some(format!("{LONGEST_VALUE} of {length} characters"))
        } else {
            has_long_option.then(|| "the starts of long options".to_owned())
        };
        let cut =
            given.map(|given| format!("Only {given}. find_elements with this ref gives all."));
        let options = options.iter().take(MOST_OPTIONS);
        Self {
            value: value.map(|value| excerpt(&value, LONGEST_VALUE)),
            options: options.map(|(text, _)| excerpt(text, LONGEST_OPTION)).collect(),
            chosen: Vec::new(),
            cut: is_partial.then(|| PARTIAL.to_owned()).or(cut),
        }
    }
}
