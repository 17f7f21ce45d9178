//! Where the words of a page's text end.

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
