//! Whether what a control holds is what it was given.

use tabreel_browser::act::{Day, Held, Holder};

/// The signs that people and masks put between the parts of a number or a code.
const SEPARATORS: &str = " -()/._:+\u{2013}";

pub fn holds(held: &Held, wanted: &str) -> bool {
    let text = &held.text;
    if text == wanted {
        return true;
    } else if let Some(day) = iso_day(wanted).filter(|_| held.kind == Holder::Line) {
        // A mask that takes these digits in their order has made another date of them.
        return held.days.contains(&day);
    }
    match held.kind {
        Holder::Plain => lines(text).map(str::trim_end).eq(lines(wanted).map(str::trim_end)),
        Holder::Rich => {
            let words = |text: &str| {
                text.lines().map(spaced).filter(|line| !line.is_empty()).collect::<Vec<_>>()
            };
            words(text) == words(wanted)
        }
        Holder::Line if held.row.as_ref().is_some_and(|row| essence(row) == essence(wanted)) => {
            true
        }
        Holder::Line if held.secret && wanted.contains(char::is_alphabetic) => false,
        Holder::Line => is_masked(held, wanted) || has_tags(held, wanted),
        Holder::List | Holder::Other => {
            text.eq_ignore_ascii_case(wanted)
                || number(text).is_some_and(|now| Some(now) == number(wanted))
        }
    }
}

/// Whether keys have arrived: they are in what it holds now, and that is not what it held `before`.
pub fn has_typed(before: &Held, held: &Held, typed: &str) -> bool {
    let of = |held: &Held, text: &str| {
        if held.kind == Holder::Line { essence(text) } else { squeezed(text) }
    };
    let text = |held: &Held| held.row.clone().unwrap_or_default() + &held.text;
    // These keys may send a message or make a tag of what came before them.
    let last = typed.rsplit(['\n', ',']).next().unwrap_or_default();
    let is_taken = last.len() < typed.len() && of(held, &held.text) == of(held, last);
    let is_new = text(held) != text(before) || held.text == typed && typed.len() > 1;
    is_taken || is_new && of(held, &text(held)).contains(&of(held, typed))
}

pub fn iso_day(text: &str) -> Option<Day> {
    let mut parts = text.trim().split('-');
    let mut part = |length| parts.next().filter(|part| part.len() == length)?.parse().ok();
    Some([part(4)?, part(2)?, part(2)?]).filter(|_| parts.next().is_none())
}

/// In a format such as `dd/mm/yyyy`.
pub fn spelt([year, month, day]: Day, format: &str) -> String {
    let parts = [("yyyy", year), ("yy", year % 100), ("mm", month), ("dd", day)];
    parts
        .iter()
        .fold(format.to_owned(), |text, (part, number)| text.replace(part, &format!("{number:02}")))
}

/// It has a year, and something else.
pub fn may_be_date(text: &str) -> bool {
    let numbers: Vec<_> =
        text.split(|sign: char| !sign.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    text.len() < 40
        && numbers.len() > 1
        && (numbers.len() == 3 || numbers.iter().any(|run| run.len() == 4))
}

pub fn number(text: &str) -> Option<f64> {
    tabreel_script::number(&text.into())
}

/// Its letters and digits, in lower case.
pub fn essence(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn squeezed(text: &str) -> String {
    spaced(text).replace(' ', "")
}

/// With single spaces, and without what editors do to quotes.
fn spaced(text: &str) -> String {
    let plain = text
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['\u{200b}', '\u{feff}'], "");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn lines(text: &str) -> std::str::Lines<'_> {
    text.trim_end().lines()
}

/// A mask may add signs and change the case, and to a number it may add a unit. It may not drop what means something.
fn is_masked(Held { text, decimal_comma, .. }: &Held, wanted: &str) -> bool {
    let digits = |text: &str| text.replace(|sign: char| !sign.is_ascii_digit(), "");
    if wanted.trim().is_empty() {
        // What is left is the mask's own outline, such as "dd/mm/yyyy" or "$0.00".
        return essence(text).chars().all(|sign| "0dmyh".contains(sign))
            || text.starts_with('+') && digits(text).len() < 4;
    }
    let is_figure = !wanted.contains(char::is_alphabetic) && !digits(wanted).is_empty();
    let (meant, mut shown) = (amounts(wanted), amounts(text));
    if shown.len() == 2 {
        shown.remove(usize::from(!decimal_comma));
    }
    let has_leading_zero =
        digits(wanted).starts_with('0') && wanted.trim().chars().all(|sign| sign.is_ascii_digit());
    if is_figure && !meant.is_empty() && !shown.is_empty() && !has_leading_zero {
        return meant.iter().any(|amount| shown.contains(amount));
    } else if is_figure
        && wanted.chars().all(|sign| sign.is_ascii_digit() || SEPARATORS.contains(sign))
    {
        // The code of a country may be the mask's own.
        let code = text.strip_prefix('+').and_then(|rest| rest.split([' ', '(', '-']).next());
        let own = code.filter(|code| code.len() < 4).unwrap_or_default();
        let is_zero = |text: &str| digits(text).chars().all(|digit| digit == '0');
        return [digits(wanted), format!("{own}{}", digits(wanted))].contains(&digits(text))
            || wanted.trim() == "0" && !shown.is_empty() && is_zero(text);
    }
    let is_code = wanted.contains(|sign: char| sign.is_ascii_digit()) && !wanted.contains('@');
    let (wanted, text) = (spaced(wanted).to_lowercase(), spaced(text).to_lowercase());
    let mut signs = text.chars();
    let mut needed = wanted.chars().filter(|sign| !(is_code && " -".contains(*sign)));
    essence(&text) == essence(&wanted)
        && needed.all(|sign| signs.any(|own| own == sign || sign == ' ' && !own.is_alphanumeric()))
}

/// Each number that it can be, with a point or a comma before its decimals. Empty if it is written as neither.
fn amounts(text: &str) -> Vec<f64> {
    let Some(start) = text.find(|sign: char| sign.is_ascii_digit()) else { return Vec::new() };
    let (lead, rest) = text.split_at(start);
    let figure = rest.trim_end_matches(|sign: char| !sign.is_ascii_digit());
    let sign = if lead.contains(['-', '\u{2212}']) { -1.0 } else { 1.0 };
    let read = |point: char| {
        let (whole, decimals) = match figure.split_once(point) {
            _ if lead.ends_with(point) => ("0", figure),
            parts => parts.unwrap_or((figure, "0")),
        };
        let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let (first, later) = groups.split_first()?;
        let is_grouped =
            later.is_empty() || first.len() <= 3 && later.iter().all(|group| group.len() == 3);
        let plain = format!("{}.{decimals}", groups.concat());
        let is_exact =
            plain.len() < 17 && plain.chars().all(|sign| sign.is_ascii_digit() || sign == '.');
        plain
            .parse::<f64>()
            .ok()
            .filter(|_| is_grouped && is_exact && !lead.contains('+'))
            .map(|size| size * sign)
    };
    ['.', ','].into_iter().filter_map(read).collect()
}

/// A field for tags empties itself at a comma.
fn has_tags(held: &Held, wanted: &str) -> bool {
    let (shown, mut tags) =
        (essence(&format!("{}{}", held.around, held.text)), wanted.split([',', ';', '\n']));
    let is_rest = wanted.ends_with(held.text.trim()) && wanted.contains([',', ';', '\n']);
    is_rest && tags.all(|tag| shown.contains(&essence(tag)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> Held {
        Held { kind: Holder::Line, text: text.into(), ..Held::default() }
    }

    #[test]
    fn a_masks_own_signs_are_no_difference() {
        for (wanted, text) in [
            ("2025550143", "(202) 555-0143"),
            ("2025550143", "+1 (202) 555-0143"),
            ("202-555-0143", "202.555.0143"),
            ("4242424242424242", "4242 4242 4242 4242"),
            ("1234.5", "$1,234.50"),
            ("1234.5", "1.234,50 €"),
            ("-5", "-$5.00"),
            ("12", "12 kg"),
            ("0", "0.00"),
            ("1230", "12/30"),
            ("01234", "01234-____"),
            ("gb29 nwbk6016", "GB29 NWBK 6016"),
            ("1500", "1,500"),
            ("My Page", "my-page"),
            ("two\nlines", "two lines"),
            ("", "dd/mm/yyyy"),
        ] {
            assert!(holds(&line(text), wanted), "{wanted} as {text}");
        }
    }

    #[test]
    fn other_digits_and_cuts_are() {
        for (wanted, text) in [
            ("2025550143", "(202) 555-3014"),
            ("2025550143", "(202) 555-014_"),
            ("12345678901234567891", "12345678901234567000"),
            ("1234", "12.34"),
            ("1500", "1.500"),
            ("12.5", "125"),
            ("12.55", "12.5"),
            ("-5", "5"),
            ("007", "7"),
            ("O'Brien", "OBrien"),
            ("ada1@example.com", "ada1example.com"),
            ("Ann Lee", "AnnLee"),
            ("2030-03-04", "20/30/0304"),
            ("", "old"),
            ("new", "oldnew"),
        ] {
            assert!(!holds(&line(text), wanted), "{wanted} as {text}");
        }
    }

    #[test]
    fn code_keeps_its_indents_and_formatted_text_its_lines() {
        let held = |kind, text| Held { kind, ..line(text) };
        assert!(holds(&held(Holder::Plain, "if a:\r\n  b \n"), "if a:\n  b"));
        assert!(!holds(&held(Holder::Plain, "if a:\n    b"), "if a:\n  b"));
        assert!(holds(&held(Holder::Rich, "It’s\u{a0}so\n\nGo\n"), "It's so\nGo"));
        assert!(!holds(&held(Holder::Rich, "One Two"), "One\nTwo"));
    }

    #[test]
    fn typed_keys_have_to_be_new() {
        assert!(has_typed(&line("(202) ___"), &line("(202) 555"), "555"));
        assert!(has_typed(&line(""), &line(""), "sent\n"));
        assert!(!has_typed(&line("a note"), &line("a note"), "note"));
    }
}
