//! Telling a page that has changed from one that has only grown older: "3 minutes ago".

mod finding;
mod phrases;

use finding::{Time, find};
use phrases::{HOUR, YEAR};

/// Whether the passing of time is all that lies between two texts, which were read `elapsed`
/// seconds apart.
pub fn is_only_older(old: &str, new: &str, elapsed: i64) -> bool {
    let is_same = |(old, new): (&str, &str)| {
        old == new || {
            let times = find(old).into_iter().zip(find(new));
            without_times(old) == without_times(new)
                && times.into_iter().all(|((old_place, was), (new_place, is))| {
                    old.get(old_place) == new.get(new_place) || has_aged(was, is, elapsed)
                })
        }
    };
    old.lines().count() == new.lines().count() && old.lines().zip(new.lines()).all(is_same)
}

/// The line, with one and the same mark for each of its relative times.
pub fn without_times(line: &str) -> String {
    let mut text = line.to_owned();
    for (place, _) in find(line).into_iter().rev() {
        text.replace_range(place, "\0");
    }
    text
}

/// "Ships in 3 days" and "built 40 years ago" are also facts, which can be corrected. So those
/// have to point at the same moment as before. A bare "3m" has to have aged by about `elapsed`.
fn has_aged(was: Time, is: Time, elapsed: i64) -> bool {
    let (unit, drift) = (was.unit.max(is.unit), (was.seconds - is.seconds - elapsed).abs());
    if was.is_bare || is.is_bare {
        is.seconds <= was.seconds && drift <= unit.min(elapsed)
    } else if was.seconds > 0 || is.seconds > 0 {
        is.seconds <= was.seconds && drift <= unit.min(elapsed.max(HOUR)) + 1
    } else {
        was.unit.min(is.unit) < YEAR || drift <= YEAR
    }
}
