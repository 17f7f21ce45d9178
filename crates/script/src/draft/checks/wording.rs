//! The part of a message that will be the same for other inputs.

use tabreel_locate::{Tone, replace_phrase, tone_of};

use crate::draft::Message;
use crate::draft::inputs::Entered;

/// These stand around the word that confirms, and say nothing of what was done.
const GLUE: &str = "a an the your our you for to as with in of it now just new successfully be will \
    wurde wurden ist erfolgreich ihre ihr été avec se ha";
/// These change with a count.
const VERBS: &str = "is are was were has have been";
/// These are good news too, but pass by themselves or head a whole page.
const PASSING: &str = "loading saving done complete welcome willkommen bienvenue";
const PROSE: &str =
    "title subject summary description note notes message comment text task question";
/// A page may cut a longer value short.
const LONGEST_VALUE: usize = 60;
const MOST_WORDS: usize = 6;
/// Stands for the first input, until the words have been told apart.
const FIRST_MARK: u32 = 0xF0000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Confirming,
    Glue,
    Variable,
    /// Any other word, which may be the page's way to say an input.
    Free,
    /// A number, a name, an id or a part of a value.
    Data,
}

struct Word {
    written: String,
    kind: Kind,
}

/// The word that confirms, with as much around it as is sure to stay.
pub fn confirmation(message: &Message, inputs: &[Entered]) -> Option<String> {
    let mut words = words_of(message, inputs)?;
    for input in inputs.iter().filter(|input| may_be_long(input)) {
        let own =
            words.iter_mut().filter(|it| it.written.contains(&format!("{{{{{}}}}}", input.name)));
        own.for_each(|word| word.kind = Kind::Data);
    }
    // After a colon comes data, such as an order's state.
    let head = words.iter().position(|word| word.written.ends_with(':')).unwrap_or(words.len());
    let reach = if message.is_notice { head + 1 } else { (head + 1).min(MOST_WORDS) };
    let at = words.iter().take(reach).position(|word| word.kind == Kind::Confirming)?;
    let (before, after) = words.split_at(at);
    let subject = before.iter().rev().take(MOST_WORDS);
    let start = at - subject.take_while(|it| it.kind != Kind::Data && !it.ends_clause()).count();
    let mut end = at + 1;
    for (more, pair) in after.windows(2).enumerate().take(MOST_WORDS) {
        match pair {
            [last, next] if last.ends_clause() || next.kind == Kind::Data => break,
            [_, next] if matches!(next.kind, Kind::Variable | Kind::Confirming) => {
                end = at + more + 2
            }
            [last, next] if last.written.ends_with(':') && next.kind == Kind::Free => break,
            _ => {}
        }
    }
    Some(written(words.get(start..end)?))
}

/// For a message that has no such word: a typed value that it repeats, with the words that lead up to it. Where no
/// input can change a notice, its first words will do.
pub fn echo(message: &Message, inputs: &[Entered]) -> Option<String> {
    let words = words_of(message, inputs)?;
    let is_fixed = |word: &&Word| word.kind != Kind::Data && !word.ends_clause();
    let is_typed = |word: &Word| {
        let mut typed = inputs.iter().filter(|input| input.is_typed);
        typed.any(|input| word.written.contains(&format!("{{{{{}}}}}", input.name)))
    };
    if let Some(at) = words.iter().position(|it| it.kind == Kind::Variable && is_typed(it)) {
        let leading = words.get(..at).filter(|it| message.is_notice && it.len() <= MOST_WORDS);
        let start =
            if leading.is_some_and(|it| it.iter().all(|it| is_fixed(&it))) { 0 } else { at };
        return Some(written(words.get(start..=at)?));
    }
    let is_plain =
        words.iter().all(|it| it.kind != Kind::Data && !it.written.ends_with([':', '…']));
    let is_constant = message.is_notice && inputs.is_empty() && is_plain && words.len() > 1;
    let is_passing =
        message.text.ends_with("...") || words.iter().any(|it| is_one_of(PASSING, &it.written));
    (is_constant && !is_passing).then(|| written(words.get(..MOST_WORDS).unwrap_or(&words)))
}

/// None for bad news, and for what could be taken for a variable.
fn words_of(message: &Message, inputs: &[Entered]) -> Option<Vec<Word>> {
    if message.text.contains("{{") || tone_of(&message.text) == Tone::Bad {
        return None;
    }
    let marks = inputs.iter().zip(FIRST_MARK..);
    let mut marks: Vec<_> =
        marks.filter_map(|(it, mark)| Some((it, char::from_u32(mark)?))).collect();
    marks.sort_by_key(|(input, _)| std::cmp::Reverse(input.value.len()));
    let mut text = message.text.clone();
    for (input, mark) in marks.iter().filter(|(input, _)| is_repeated_as_it_is(input, inputs)) {
        text = replace_phrase(&text, input.value, &mark.to_string());
    }
    let has_count = text.contains(char::is_numeric);
    // The page may have words of its own for an option, a product's code or a customer's number.
    let has_untold_input = marks.iter().any(|(_, mark)| !text.contains(*mark));
    let values: Vec<_> = inputs.iter().map(|input| input.value.to_lowercase()).collect();
    let is_mark = |letter: char| u32::from(letter) >= FIRST_MARK;
    let mut starts_sentence = true;
    let word = |written: &str| {
        let bare =
            written.trim_matches(|letter: char| !letter.is_alphanumeric() && !is_mark(letter));
        let lower = bare.to_lowercase();
        let is_first = std::mem::replace(&mut starts_sentence, written.ends_with(['.', '!']));
        let is_word = !bare.is_empty() && bare.chars().all(char::is_alphabetic);
        let is_from_value = values.iter().any(|value| {
            value.split(' ').any(|word| word == lower) || lower.len() > 2 && value.contains(&lower)
        });
        let kind = match () {
            () if bare.chars().count() == 1 && bare.contains(is_mark) => Kind::Variable,
            () if !is_word || !written.starts_with(bare) || is_from_value => Kind::Data,
            () if is_one_of(PASSING, bare) => Kind::Free,
            () if tone_of(bare) == Tone::Good => Kind::Confirming,
            () if is_one_of(GLUE, bare) || is_one_of(VERBS, bare) && !has_count => Kind::Glue,
            () if has_count || has_untold_input || !is_first && bare != lower => Kind::Data,
            () => Kind::Free,
        };
        let written = marks.iter().fold(written.to_owned(), |written, (input, mark)| {
            written.replace(*mark, &format!("{{{{{}}}}}", input.name))
        });
        Word { written, kind }
    };
    Some(text.split_whitespace().map(word).collect())
}

/// A page writes a number, a date or a list in its own way. Of two equal values, it may mean either.
fn is_repeated_as_it_is(input: &Entered, all: &[Entered]) -> bool {
    let Entered { value, is_common, .. } = input;
    !is_common
        && (3..=LONGEST_VALUE).contains(&value.chars().count())
        && value.contains(char::is_alphabetic)
        && !value.contains(['\n', ',', '['])
        && all.iter().filter(|other| other.value.eq_ignore_ascii_case(value)).count() == 1
}

/// Another value for it may be one that the page cuts short.
fn may_be_long(input: &Entered) -> bool {
    let is_prose = input.name.split('_').any(|word| is_one_of(PROSE, word));
    input.is_typed && (is_prose || input.value.split(' ').count() > 2)
}

fn is_one_of(list: &str, word: &str) -> bool {
    let word = word.trim_matches(|letter: char| !letter.is_alphabetic()).to_lowercase();
    list.split_whitespace().any(|known| known == word)
}

fn written(words: &[Word]) -> String {
    let words: Vec<_> = words.iter().map(|word| word.written.as_str()).collect();
    words.join(" ").trim_end_matches(['.', ',', ':', ';', '!']).to_owned()
}

impl Word {
    fn ends_clause(&self) -> bool {
        self.written.ends_with(['.', ',', ';', '!', '?'])
    }
}
