//! Whether a page has refused an input: a pure judgement of what it said before and after, and of its requests.
//!
//! Pages say much that is no refusal. So a notice counts only if it is new, and the less its role and
//! style say, the more its words and the circumstances have to.

mod requests;
mod sight;

use std::collections::HashSet;

use tabreel_browser::inspect::LoggedRequest;
use tabreel_locate::{
    Dom, NoticeKind, Tone, excerpt, generalised, has_phrase, overlap, replace_phrase, tone_of,
};

pub use sight::{Said, Sight};

/// What a field says when it is empty, which a form that has been cleared for the next entry says too.
const ASKS_FOR_VALUE: [&str; 8] =
    ["not valid", "required", "empty", "blank", "enter", "fill", "select", "provide"];
/// An alert is the recording's own if it shares this much of its words.
const ALIKE: f64 = 0.75;
/// No page cuts a value shorter than this.
const SHORTEST_START: usize = 5;
const MOST_LINES: usize = 3;
const LONGEST_LINE: usize = 300;

/// What an input may have been meant to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Type,
    /// A choice, a tick, a file or a drag, which a page may save at once.
    Choose,
    /// A click that only opens a menu or a section. What is sent meanwhile is a draft that the page saves by itself.
    Open,
    /// A link, a tab, a menu's item or a button that is not known to send anything.
    Click,
    /// Such a button, after values were entered.
    MaySubmit,
    Submit,
}

/// What the run does after the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// It enters another value.
    Entry,
    Other,
    /// It ends, leaves the page, or cannot go on.
    Nothing,
}

pub struct Evidence<'a> {
    /// The page before the first input to its form.
    pub found: &'a Sight,
    pub before: &'a Sight,
    pub after: &'a Sight,
    pub intent: Intent,
    pub next: Next,
    /// Those since the input.
    pub requests: &'a [LoggedRequest],
    /// The values that the run was given or has entered. They are not the page's words.
    pub values: &'a [String],
    /// The recording's complaints with this run's values, if it is known which it had.
    pub recorded: Option<&'a [String]>,
    /// Refusals that the script has already expected or caught.
    pub settled: &'a [Said],
}

#[derive(Debug)]
pub struct Refusal {
    /// All that is new and no good news, what decided it first.
    pub said: Vec<Said>,
    pub request: Option<LoggedRequest>,
}

pub fn judge(evidence: &Evidence) -> Option<Refusal> {
    let new: Vec<_> = evidence.after.said.iter().filter(|said| evidence.is_new(said)).collect();
    let (good, rest): (Vec<_>, Vec<_>) = new.into_iter().partition(|said| evidence.is_good(said));
    let (mut said, others): (Vec<_>, Vec<_>) = rest
        .into_iter()
        .filter(|said| !evidence.was_recorded(said))
        .partition(|said| evidence.refuses(said, !good.is_empty()));
    let request = requests::refused(evidence, !good.is_empty()).cloned();
    if said.is_empty() && request.is_none() {
        return None;
    }
    // A field that is only marked says less than any message.
    said.extend(others.into_iter().filter(|said| said.field.is_none() || said.is_message()));
    said.sort_by_key(|said| !said.is_message());
    Some(Refusal { said: said.into_iter().cloned().collect(), request })
}

/// New lines that bring bad news. Plain text proves no refusal, but it may say why a run could not go on.
pub fn plain_complaints(before: &Dom, after: &Dom, values: &[String]) -> Vec<String> {
    let lines = |dom: &Dom| dom.lines(dom.page.body()).into_iter().map(|(_, line)| line);
    let earlier: HashSet<_> = lines(before).collect();
    lines(after)
        .filter(|line| !earlier.contains(line) && tone_of(&own_words(line, values)) == Tone::Bad)
        .take(MOST_LINES)
        .map(|line| excerpt(&line, LONGEST_LINE))
        .collect()
}

/// A text without the run's values, which may well be "Error report" or "Saved searches".
pub fn own_words(text: &str, values: &[String]) -> String {
    let without = |text: String, value: &String| replace_phrase(&uncut(text, value), value, " ");
    values.iter().fold(text.replace("...", "…"), without)
}

/// With all of `value`, where the text has only its start and an ellipsis.
fn uncut(text: String, value: &str) -> String {
    let starts = value
        .char_indices()
        .skip(SHORTEST_START)
        .take(LONGEST_LINE)
        .filter_map(|(at, _)| value.get(..at));
    let cut = starts
        .filter(|_| text.contains('…'))
        .map(|start| format!("{start}…"))
        .find(|cut| text.contains(cut));
    cut.map_or(text.clone(), |cut| text.replace(&cut, value))
}

impl Evidence<'_> {
    fn tone(&self, said: &Said) -> Tone {
        tone_of(&own_words(&said.text, self.values))
    }

    fn is_good(&self, said: &Said) -> bool {
        said.kind == NoticeKind::Success
            || matches!(said.kind, NoticeKind::Alert | NoticeKind::Status)
                && self.tone(said) == Tone::Good
    }

    fn is_new(&self, said: &Said) -> bool {
        if self.settled.iter().any(|settled| settled.text == said.text) {
            return self.settled.iter().all(|it| it.place != said.place || it.text != said.text);
        }
        let has_it = |sight: &Sight| {
            let text = generalised(&said.text);
            sight.said.iter().any(|earlier| generalised(&earlier.text) == text)
        };
        // A complaint that came while the form was filled, and that still stands, is why it was not sent.
        let may_be_about_entry = said.field.is_some() || self.tone(said) == Tone::Bad;
        !has_it(self.found) && (may_be_about_entry || !has_it(self.before))
    }

    fn was_recorded(&self, said: &Said) -> bool {
        let (text, is_unclear) = (generalised(&said.text), self.tone(said) == Tone::Unclear);
        self.recorded.into_iter().flatten().any(|recorded| {
            let recorded = generalised(recorded);
            recorded == text || is_unclear && overlap(&recorded, &text) >= ALIKE
        })
    }

    fn has_sent(&self) -> bool {
        matches!(self.intent, Intent::Submit | Intent::MaySubmit)
            || requests::submitting(self).any(LoggedRequest::is_write)
    }

    fn refuses(&self, said: &Said, has_good_news: bool) -> bool {
        let (before, after, tone) = (self.before, self.after, self.tone(said));
        let is_last = self.next == Next::Nothing;
        let was_filled = said.field.as_ref().and_then(|field| before.is_filled(&field.name));
        if let Some((field, was_filled)) = said.field.as_ref().zip(was_filled) {
            let is_same_document = before.document == after.document;
            let asks_for_value = said.kind == NoticeKind::Validation
                || ASKS_FOR_VALUE.iter().any(|words| has_phrase(&said.text, words));
            let was_cleared = was_filled && !field.is_filled && is_same_document && asks_for_value;
            let is_due = match self.intent {
                Intent::Submit if self.next == Next::Entry && is_same_document => {
                    field.is_filled || was_filled || said.kind == NoticeKind::Validation
                }
                Intent::Submit => true,
                Intent::MaySubmit => is_last || !is_same_document,
                // A script may fill in some fields, and leave the rest to a person.
                _ => is_last && (field.is_filled || !asks_for_value),
            };
            if was_cleared || !is_due {
                return false;
            } else if !matches!(said.kind, NoticeKind::Alert | NoticeKind::Status) {
                return !has_good_news || said.is_message() && tone == Tone::Bad;
            }
        } else if !said.is_message() {
            return false;
        }
        if matches!(self.intent, Intent::Type | Intent::Open) && !is_last {
            return false;
        }
        let has_left = before.place != after.place && !after.has_form_of(before);
        if !self.has_sent() {
            let has_stayed = before.place == after.place && before.document == after.document;
            return has_stayed
                && said.is_announced
                && said.kind != NoticeKind::Status
                && tone == Tone::Bad;
        }
        // A button that opens a dialog shows its warnings, which come before anything is sent.
        let is_unexplained = !has_good_news && !said.is_in_question;
        match said.kind {
            NoticeKind::Status => tone == Tone::Bad && !has_left && is_unexplained,
            _ if tone == Tone::Bad && !has_left => true,
            _ if tone == Tone::Bad => {
                is_unexplained && (said.is_announced || self.recorded.is_some() || after.is_bare)
            }
            NoticeKind::Error if !has_left => {
                is_unexplained || said.is_announced && !said.is_in_question
            }
            NoticeKind::Error => is_unexplained && (said.is_announced || after.is_bare),
            _ => is_unexplained && self.recorded.is_some() && (!has_left || said.is_announced),
        }
    }
}

impl Refusal {
    /// In the page's own words.
    pub fn message(&self) -> String {
        let mut texts: Vec<&str> = Vec::new();
        for Said { text, .. } in &self.said {
            if !texts.iter().any(|known| text.ends_with(known)) {
                texts.push(text);
            }
        }
        let quoted = texts.iter().take(5).map(|text| format!("\"{text}\""));
        let parts: Vec<_> =
            quoted.chain(self.request.as_ref().map(LoggedRequest::account)).collect();
        format!("the page refused it: {}", parts.join("; "))
    }
}
