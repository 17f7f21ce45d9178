//! When a job is due.

use std::fmt;

use croner::Cron;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Error;

const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24);

/// One of `every` and `cron` is set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    every: Option<String>,
    cron: Option<String>,
    /// None for the system's, wherever that is at the time.
    zone: Option<String>,
}

impl Timing {
    pub fn parse(
        every: Option<&str>,
        cron: Option<&str>,
        zone: Option<&str>,
    ) -> Result<Self, Error> {
        if every.is_some() == cron.is_some() {
            return Err(Error::usage(
                "a job needs one timing",
                "Give either an interval such as 1h, or a cron expression.",
            ));
        }
        let [every, cron, zone] =
            [every, cron, zone].map(|text| text.map(|text| text.trim().to_owned()));
        let timing = Self { every, cron, zone };
        timing.next(Timestamp::now(), Timestamp::now()).map(|_| timing)
    }

    /// The first time after `now`. The times that were missed since `due` count as one.
    pub fn next(&self, due: Timestamp, now: Timestamp) -> Result<Timestamp, Error> {
        let Some(cron) = &self.cron else {
            let every = interval(self.every.as_deref().unwrap_or_default())?;
            let after = |moment: Timestamp| moment.checked_add(every).map_err(Error::internal);
            // Counting from when it was due keeps a timer that wakes a little late from missing every other turn.
            return if due <= now && after(due)? > now { after(due) } else { after(now) };
        };
        let invalid = |error: croner::errors::CronError| {
            let hint = "Give the minute, hour, day, month and weekday, as in \"0 9 * * MON-FRI\".";
            Error::usage(format!("{cron:?} is not a cron expression that comes due: {error}"), hint)
        };
        let zone = match &self.zone {
            Some(name) => TimeZone::get(name).map_err(|_| {
                Error::usage(
                    format!("there is no time zone called {name:?}"),
                    "Give one such as Europe/Berlin.",
                )
            })?,
            None => TimeZone::system(),
        };
        let now = Timestamp::from_second(now.as_second())
            .map_err(Error::internal)?
            .to_zoned_datetime(zone);
        let next = cron.parse::<Cron>().and_then(|cron| cron.find_next_occurrence(&now, false));
        Ok(next.map_err(invalid)?.timestamp())
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.every, &self.cron, &self.zone) {
            (Some(every), ..) => write!(out, "every {every}"),
            (_, cron, Some(zone)) => {
                write!(out, "at {} in {zone}", cron.as_deref().unwrap_or_default())
            }
            (_, cron, None) => write!(out, "at {}", cron.as_deref().unwrap_or_default()),
        }
    }
}

/// For a person.
pub fn local_time(moment: Timestamp) -> String {
    moment.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn interval(text: &str) -> Result<SignedDuration, Error> {
    let lower = text.to_lowercase();
    let counted = if lower.starts_with(char::is_numeric) { lower } else { format!("1 {lower}") };
    let span = counted
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    span.ok().filter(|length| (SignedDuration::from_secs(1)..=LONGEST).contains(length)).ok_or_else(|| {
        let hint = "Give one such as 15m, 1h or 2d, of up to a year. For months, give a cron expression.";
        Error::usage(format!("{text:?} is not an interval"), hint)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(timing: &Timing, due: &str, now: &str) -> String {
        timing.next(due.parse().unwrap(), now.parse().unwrap()).unwrap().to_string()
    }

    #[test]
    fn a_late_tick_keeps_the_rhythm_and_a_night_asleep_gives_one_run() {
        for spelling in ["1h", "1 Hour", "60m", "hour"] {
            let hourly = Timing::parse(Some(spelling), None, None).unwrap();
            assert_eq!(
                next(&hourly, "2030-01-01T10:00Z", "2030-01-01T10:00:40Z"),
                "2030-01-01T11:00:00Z"
            );
            assert_eq!(
                next(&hourly, "2030-01-01T10:00Z", "2030-01-02T07:20Z"),
                "2030-01-02T08:20:00Z"
            );
        }
    }

    #[test]
    fn cron_keeps_to_the_clock_of_its_zone() {
        let morning = Timing::parse(None, Some("0 9 * * *"), Some("Europe/Berlin")).unwrap();
        assert_eq!(
            next(&morning, "2030-03-01T08:00Z", "2030-03-29T12:00Z"),
            "2030-03-30T08:00:00Z"
        );
        assert_eq!(
            next(&morning, "2030-03-30T08:00Z", "2030-03-30T08:00:00.5Z"),
            "2030-03-31T07:00:00Z"
        );
    }

    #[test]
    fn what_would_never_come_due_is_refused() {
        for (every, cron, zone) in [
            (Some("0s"), None, None),
            (Some("5"), None, None),
            (Some("1 month"), None, None),
            (None, Some("61 * * * *"), None),
            (None, Some("0 0 30 2 *"), None),
            (None, Some("* * * * *"), Some("Mars/Olympus")),
        ] {
            assert!(Timing::parse(every, cron, zone).is_err(), "{every:?} {cron:?}");
        }
    }
}
