//! The month or the day that a question names, as in "what did we decide in March 2025".

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::words;

const MONTHS: &str =
    "january february march april may june july august september october november december";

pub(super) struct Period {
    year: Option<i16>,
    month: i8,
    day: Option<i8>,
    /// The words that name it.
    pub words: Vec<String>,
}

impl Period {
    pub fn named_in(typed: &str) -> Option<Self> {
        let words = words::split(typed.get(..typed.floor_char_boundary(1000))?);
        let word = |at: usize| words.get(at).map_or("", String::as_str);
        let day = |at: &usize| {
            let digits = word(*at).trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
            digits.parse().ok().filter(|day: &i8| (1..=31).contains(day))
        };
        let year = |at: &usize| word(*at).parse().ok().filter(|year| (1990..2100).contains(year));
        (0..words.len()).find_map(|at| {
            let (month, _) = (1..).zip(MONTHS.split(' ')).find(|(_, name)| *name == word(at))?;
            let day_at = [at.wrapping_sub(1), at + 1].into_iter().find(|at| day(at).is_some());
            let year_at = [at + 1, at + 2].into_iter().find(|at| year(at).is_some());
            // "May" and "march" are also verbs.
            let is_date = day_at.or(year_at).is_some()
                || matches!(word(at.wrapping_sub(1)), "in" | "of" | "from" | "during" | "last");
            let named = [Some(at), day_at, year_at].into_iter().flatten();
            is_date.then(|| Self {
                year: year_at.as_ref().and_then(year),
                month,
                day: day_at.as_ref().and_then(day),
                words: named.map(|at| word(at).to_owned()).collect(),
            })
        })
    }

    /// From 0 to 1. People tell of a thing on its day or in the week after it.
    pub fn nearness(&self, time: Timestamp) -> f32 {
        let was_then = |days: i64| {
            let then = time.checked_sub(SignedDuration::from_hours(days * 24)).unwrap_or(time);
            let date = TimeZone::UTC.to_datetime(then).date();
            self.year.is_none_or(|year| year == date.year())
                && self.month == date.month()
                && self.day.is_none_or(|day| day == date.day())
        };
        match (0..=7).find(|&days| was_then(days)) {
            Some(0) => 1.0,
            Some(_) => 0.7,
            None => 0.0,
        }
    }
}
