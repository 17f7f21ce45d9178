//! Dates as people write them.

/// English, German, French, Spanish, Italian, Portuguese, Dutch and Polish.
const MONTHS: [&str; 12] = [
    "jan january januar jänner janvier enero gennaio janeiro januari stycznia",
    "feb february februar février febrero febbraio fevereiro februari lutego",
    "mar march märz mrz mär mars marzo março maart marca",
    "apr april avril abril aprile kwietnia",
    "may mai mayo maggio maio mei maja",
    "jun june juni juin junio giugno junho czerwca",
    "jul july juli juillet julio luglio julho lipca",
    "aug august août agosto augustus sierpnia",
    "sep sept september septembre septiembre settembre setembro września",
    "oct october okt oktober octobre octubre ottobre outubro października",
    "nov november novembre noviembre novembro listopada",
    "dec december dez dezember décembre diciembre dicembre dezembro grudnia",
];

/// The first date in a text, as ISO 8601. A text that is ISO 8601 already keeps its time.
pub fn parse(text: &str, month_first: bool) -> Option<String> {
    let text = text.trim();
    let parts = parts(text);
    let (year, month, day) = parts.array_windows().find_map(|[one, two, three]| {
        let is_tight = two.gap.len() <= 3
            && three.gap.len() <= 3
            && !two.gap.trim().is_empty()
            && !two.gap.contains([':', ',']);
        let found = match (one.value, two.value, three.value) {
            (Value::Month(month), Value::Number(day), Value::Year(year))
            | (Value::Number(day), Value::Month(month), Value::Year(year))
            | (Value::Year(year), Value::Month(month), Value::Number(day)) => (year, month, day),
            (Value::Year(year), Value::Number(month), Value::Number(day)) if is_tight => {
                (year, month, day)
            }
            (Value::Number(one), Value::Number(other), Value::Year(year)) if is_tight => {
                if other > 12 || (month_first && one <= 12 && !two.gap.contains('.')) {
                    (year, one, other)
                } else {
                    (year, other, one)
                }
            }
            // With a short year, only padded numbers tell a date from a version.
            (Value::Number(day), Value::Number(month), Value::Number(year))
                if two.gap == "."
                    && three.gap == "."
                    && one.is_padded
                    && two.is_padded
                    && three.is_padded
                    && year < 40 =>
            {
                (2000 + year, month, day)
            }
            _ => return None,
        };
        ((1..=12).contains(&found.1) && (1..=31).contains(&found.2)).then_some(found)
    })?;
    let date = format!("{year}-{month:02}-{day:02}");
    let time = text.strip_prefix(&date).filter(|time| {
        time.starts_with('T')
            && time.len() > 5
            && time.bytes().all(|byte| byte.is_ascii_digit() || b"T:.+-Z".contains(&byte))
    });
    Some(date + time.unwrap_or_default())
}

#[derive(Clone, Copy)]
enum Value {
    Year(u32),
    Month(u32),
    Number(u32),
    Word,
}

struct Part<'a> {
    /// What stands between it and the part before.
    gap: &'a str,
    value: Value,
    is_padded: bool,
}

fn parts(mut text: &str) -> Vec<Part<'_>> {
    const MAX_PARTS: usize = 64;
    let is_letter = |c: char| c.is_alphabetic() && !"年月日년월일".contains(c);
    let mut found = Vec::new();
    while let Some(start) =
        text.find(|c: char| c.is_ascii_digit() || is_letter(c)).filter(|_| found.len() < MAX_PARTS)
    {
        let (gap, rest) = text.split_at(start);
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        let end = rest.find(|c: char| if is_number { !c.is_ascii_digit() } else { !is_letter(c) });
        let (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        text = rest;
        let value = match (word.parse(), word.to_lowercase().as_str()) {
            (Ok(year @ 1900..=2100), _) => Value::Year(year),
            (Ok(number), _) if word.len() <= 2 => Value::Number(number),
            (_, "st" | "nd" | "rd" | "th" | "er" | "de" | "of") => continue,
            (_, word) => (1..)
                .zip(MONTHS)
                .find(|(_, names)| {
                    names.contains(word) && names.split(' ').any(|name| name == word)
                })
                .map_or(Value::Word, |(month, _)| Value::Month(month)),
        };
        found.push(Part { gap, value, is_padded: word.len() == 2 });
    }
    found
}
