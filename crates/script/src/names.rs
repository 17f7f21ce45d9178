//! Making up names for variables.

use unicode_normalization::char::is_combining_mark;

/// Many scripts write vowels, tones and conjuncts as marks, which are as much part of a word as its letters.
pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || is_combining_mark(letter)
}

/// A name for a variable.
pub fn slug(words: &str, otherwise: &str) -> String {
    let words = words.to_lowercase();
    let words = words.split(|letter: char| !is_word_letter(letter)).filter(|word| !word.is_empty());
    let slug = words.take(4).collect::<Vec<_>>().join("_");
    if slug.starts_with(char::is_alphabetic) { slug } else { otherwise.to_owned() }
}

/// `name`, or else the first of `name_2`, `name_3` and so on that is free.
pub fn unused(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    [name.clone()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or(name.clone())
}

#[cfg(test)]
mod tests {
    use super::slug;
    use crate::sole_name;

    #[test]
    fn a_name_keeps_its_marks_and_can_be_used() {
        for (words, name) in [
            ("हिंदी रिपोर्ट", "हिंदी_रिपोर्ट"),
            ("ชื่อผู้ใช้:", "ชื่อผู้ใช้"),
            ("Cafe\u{301} name", "cafe\u{301}_name"),
        ] {
            assert_eq!(slug(words, "text"), name);
            assert_eq!(sole_name(&format!("{{{{{name}}}}}")), Some(name));
        }
    }
}
