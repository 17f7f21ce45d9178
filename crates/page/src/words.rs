//! Where the words of a page's text end, and how a cut in it is marked.

/// Whether a range of a text is no part of a longer word, number or address.
pub fn stands_alone(text: &str, range: std::ops::Range<usize>) -> bool {
    fn goes_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
        // Scripts that are written without spaces have no word boundaries to respect.
        let joins = |letter: Option<char>| {
            letter.is_some_and(|letter| letter.is_alphanumeric() && letter < '\u{e00}')
        };
        let next = beyond.next();
        joins(edge)
            && (joins(next)
                || next.is_some_and(|mark| "-._@+".contains(mark)) && joins(beyond.next()))
    }
    let [before, part, after] = [0..range.start, range.clone(), range.end..text.len()]
        .map(|range| text.get(range).unwrap_or_default());
    !goes_on(part.chars().next(), before.chars().rev())
        && !goes_on(part.chars().next_back(), after.chars())
}

/// The first `most` characters as they are, and how many more there were.
pub fn excerpt(text: &str, most: usize) -> String {
    marked(text.chars().take(most).collect(), text)
}

/// The `start` of a text, with a mark if the `whole` is longer.
pub fn marked(start: String, whole: &str) -> String {
    match whole.chars().count().saturating_sub(start.chars().count()) {
        0 => start,
        more => format!("{start}…[+{more} characters]"),
    }
}
