//! A card's time, as in "Sep 2, 2026, 1:26:27 PM PDT" or "02.09.2026, 13:26:27 MESZ".

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};

/// Minutes east of UTC. A zone that is not here, or whose letters mean several, counts as UTC.
#[rustfmt::skip]
const ZONES: [(i64, &str); 17] = [
    (-600, "HST"), (-540, "AKST"), (-480, "PST AKDT"), (-420, "PDT MST"), (-360, "MDT"),
    (-300, "CDT EST"), (-240, "EDT"), (-180, "BRT"), (60, "CET MEZ BST WEST"),
    (120, "CEST MESZ EET SAST"), (180, "EEST MSK"), (480, "SGT HKT AWST"), (540, "JST KST"),
    (600, "AEST"), (660, "AEDT"), (720, "NZST"), (780, "NZDT"),
];
/// The short names of each month in French, Spanish, Italian, Portuguese, Dutch, Swedish, Polish,
/// Turkish and Russian, where they differ from the English one, which is first.
const MONTHS: [&str; 12] = [
    "jan janv ene gen sty oca янв",
    "feb févr fev lut şub февр",
    "mar mrt марта мар",
    "apr avr abr kwi nis апр",
    "may mag maj мая",
    "jun giu cze haz июня июн",
    "jul juil lug lip tem июля июл",
    "aug ago sie ağu авг",
    "sep set wrz eyl сент",
    "oct ott out paź eki окт",
    "nov lis kas нояб",
    "dec déc dic gru ara дек",
];
const AFTERNOON: [&str; 6] = ["pm", "p.m.", "p. m.", "오후", "下午", "午後"];
const MORNING: [&str; 6] = ["am", "a.m.", "a. m.", "오전", "上午", "午前"];

pub(super) fn is_time(line: &str) -> bool {
    let mut numbers = line.split(|c: char| !c.is_ascii_digit());
    line.len() < 80 && clock(line).is_some() && numbers.any(|number| number.len() == 4)
}

pub(super) fn parse(line: &str) -> Option<Timestamp> {
    let line = line.replace(['\u{a0}', '\u{202f}'], " ");
    let (written, [mut hour, minute, second]) = clock(&line)?;
    let (before, after) = line.rsplit_once(written)?;
    let date: civil::Date =
        tabreel_extract::parse_date(&in_english(before), false)?.parse().ok()?;
    let has = |marks: &[&str]| {
        let (before, after) = (before.trim_end(), after.trim_start().to_lowercase());
        marks.iter().any(|mark| {
            before.ends_with(mark) || after.starts_with(&format!("{mark} ")) || after == *mark
        })
    };
    if has(&AFTERNOON) || has(&MORNING) {
        hour = hour % 12 + if has(&AFTERNOON) { 12 } else { 0 };
    }
    let local = date.to_datetime(civil::Time::new(hour, minute, second, 0).ok()?);
    let east = minutes_east(after.split_whitespace().next_back().unwrap_or_default());
    let east = SignedDuration::from_mins(east.unwrap_or(0));
    TimeZone::UTC.to_timestamp(local).ok()?.checked_sub(east).ok()
}

fn in_english(date: &str) -> String {
    let english = |word| {
        let short = str::trim_end_matches(word, ['.', ',']).to_lowercase();
        let names = MONTHS.iter().find(|names| names.split(' ').any(|name| name == short));
        names.and_then(|names| names.split(' ').next()).unwrap_or(word)
    };
    date.split(' ').map(english).collect::<Vec<_>>().join(" ")
}

/// The last three numbers that are joined by colons, or as in Finland by full stops.
fn clock(line: &str) -> Option<(&str, [i8; 3])> {
    line.rsplit(|c: char| !c.is_ascii_digit() && !":.".contains(c)).find_map(|written| {
        let numbers: Option<Vec<i8>> =
            written.split([':', '.']).map(|it| it.parse().ok()).collect();
        Some((written, numbers?.try_into().ok()?))
    })
}

fn minutes_east(zone: &str) -> Option<i64> {
    let Some(offset) = zone.strip_prefix("GMT").or(zone.strip_prefix("UTC")) else {
        let known = ZONES.iter().find(|(_, names)| names.split(' ').any(|name| name == zone));
        return known.map(|&(minutes, _)| minutes);
    };
    let digits = offset.trim_start_matches(['+', '-', '−']);
    let (hours, minutes) = digits.split_once(':').unwrap_or((digits, "0"));
    let minutes =
        i64::from(hours.parse::<u8>().ok()?) * 60 + i64::from(minutes.parse::<u8>().ok()?);
    Some(if offset.starts_with('+') { minutes } else { -minutes })
}
