//! An amount of money, and the ways in which its number is written.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Longer numbers are codes.
const MAX_DIGITS: usize = 12;

/// A decimal, such as "59.00".
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Price {
    thousandths: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("a price is a number above zero, such as 50 or 49.99")]
pub struct NotAPrice;

impl Price {
    /// As people write it: 1,299.00, 1.299,00 or 1 299. Three digits after the only mark are
    /// thousands, unless the currency `has_mills`.
    pub(crate) fn written(number: &str, has_mills: bool) -> Option<Self> {
        let Some(at) = number.rfind(['.', ',']) else { return Self::of(number, "") };
        let (whole, rest) = number.split_at(at);
        let (mark, fraction) = rest.split_at(1);
        let is_only_mark = whole.bytes().all(|byte| byte.is_ascii_digit());
        let may_be_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && !has_mills;
        match fraction.len() {
            3 if whole.contains(mark) || is_only_mark && may_be_group => Self::of(number, ""),
            // A date or a version.
            _ if whole.contains(mark) => None,
            _ => Self::of(whole, fraction),
        }
    }

    /// As programs write it, where a point is always a decimal point.
    pub(crate) fn plain(number: &str) -> Option<Self> {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let is_plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        Self::of(whole, fraction).filter(|_| is_plain)
    }

    fn of(whole: &str, fraction: &str) -> Option<Self> {
        let digits = |text: &str| -> Vec<u64> {
            text.chars().filter_map(|c| c.to_digit(10)).map(u64::from).collect()
        };
        let (whole, mut fraction) = (digits(whole), digits(fraction));
        if whole.len() > MAX_DIGITS {
            return None;
        }
        // More places are what is left of a sum in floating point, or of adding tax.
        let is_rounded = fraction.len() > 3;
        fraction.resize(3, 0);
        let exact = whole.iter().chain(&fraction).fold(0, |sum, digit| sum * 10 + digit);
        let thousandths = if is_rounded { (exact + 5) / 10 * 10 } else { exact };
        (thousandths > 0).then_some(Self { thousandths })
    }

    pub(crate) fn share_of(self, other: Self) -> f32 {
        self.thousandths as f32 / other.thousandths as f32
    }
}

/// The length of the number with which a text begins.
pub(crate) fn number_length(text: &str) -> usize {
    let digits = |from: usize| text.bytes().skip(from).take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    let mut may_be_spaced = (1..=3).contains(&end);
    while let Some(mark) = text.get(end..).and_then(|rest| rest.chars().next()) {
        let group = digits(end + mark.len_utf8());
        match mark {
            '.' | ',' if group > 0 => may_be_spaced = false,
            ' ' | '\'' if group == 3 && may_be_spaced => {}
            _ => break,
        }
        end += mark.len_utf8() + group;
    }
    end
}

impl FromStr for Price {
    type Err = NotAPrice;

    fn from_str(text: &str) -> Result<Self, NotAPrice> {
        let text = text.trim();
        Self::written(text, false).filter(|_| number_length(text) == text.len()).ok_or(NotAPrice)
    }
}

impl TryFrom<String> for Price {
    type Error = NotAPrice;

    fn try_from(text: String) -> Result<Self, NotAPrice> {
        Self::plain(&text).ok_or(NotAPrice)
    }
}

impl From<Price> for String {
    fn from(price: Price) -> Self {
        price.to_string()
    }
}

impl fmt::Display for Price {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, fraction) = (self.thousandths / 1000, self.thousandths % 1000);
        match fraction % 10 {
            0 => write!(out, "{whole}.{:02}", fraction / 10),
            _ => write!(out, "{whole}.{fraction:03}"),
        }
    }
}
