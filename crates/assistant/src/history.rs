//! What the model is sent. It only grows at its end, so that a provider's cache keeps serving, until a limit is passed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tabreel_model::{Echo, Message, Source, ToolCall, quote};

pub const PAGE_BYTES: usize = 50_000;
const ELEMENT_BYTES: usize = 5_000;
const MOST_PAGES: usize = 5;
const MOST_FAILURES: usize = 10;

/// How things stand when a question is asked. All of it may come from a page.
#[derive(Clone, Default)]
pub struct Situation {
    pub script: String,
    pub page: Option<Page>,
    pub element: Option<String>,
    /// The latest last.
    pub failures: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub url: String,
    /// One line about it.
    pub summary: String,
    /// The most useful first, since the last are cut.
    pub lines: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    parts: Vec<Part>,
    /// As the model last saw it.
    page: Option<Page>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Part {
    /// `text` is what it says, and `quoted` how it is sent.
    Context {
        about: About,
        text: String,
        quoted: String,
    },
    Said(Message),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum About {
    Script,
    Page,
    EarlierPage,
    Element,
    Failure,
    Summary,
}

impl History {
    /// `room` is the most bytes that the page may take.
    pub fn add_question(
        &mut self,
        question: &str,
        Situation { script, page, element, failures }: Situation,
        room: usize,
    ) {
        self.echoes().for_each(|echo| *echo = Echo::default());
        self.replace(About::Script, "the script", script);
        if let Some(page) = page {
            self.see(page, room.min(PAGE_BYTES));
        }
        self.replace(
            About::Element,
            "the element that the user has picked",
            cut(&element.unwrap_or_default(), ELEMENT_BYTES),
        );
        for failure in failures
            .iter()
            .skip(failures.len().saturating_sub(MOST_FAILURES))
            .map(|failure| cut(failure, ELEMENT_BYTES))
        {
            if !self.texts(About::Failure).any(|known| known == failure) {
                self.parts.push(context(About::Failure, "a step that failed", failure));
            }
        }
        self.keep_last(About::Failure, MOST_FAILURES);
        self.parts.push(Part::Said(Message::user(question)));
    }

    /// A call and its result are only ever added together.
    pub fn add_answer(&mut self, text: String, tool_calls: Vec<ToolCall>, results: Vec<Message>) {
        self.parts.extend(
            [Message::Assistant { text, tool_calls }].into_iter().chain(results).map(Part::Said),
        );
    }

    pub fn messages(&self) -> Vec<Message> {
        let message = |part: &Part| match part {
            Part::Context { quoted, .. } => Message::user(quoted),
            Part::Said(message) => message.clone(),
        };
        self.parts.iter().map(message).collect()
    }

    /// Whether this very call has been answered since the page, the script or the element last changed.
    pub fn has_answered(&self, wanted: &ToolCall) -> bool {
        let recent =
            self.parts.iter().rev().map_while(|part| {
                if let Part::Said(message) = part { Some(message) } else { None }
            });
        recent.into_iter().any(|message| {
            matches!(message, Message::ToolResult { call, is_error: false, .. } if (&call.name, &call.arguments) == (&wanted.name, &wanted.arguments))
        })
    }

    /// What was said before the latest question, as plain text. None if nothing was.
    pub fn earlier_talk(&self) -> Option<String> {
        let said = self.parts.iter().take(self.latest_question()).filter_map(|part| match part {
            Part::Context { about: About::Summary, text, .. } => Some(format!("Earlier: {text}")),
            Part::Said(Message::User { text, .. }) => Some(format!("User: {text}")),
            Part::Said(Message::Assistant { text, .. }) => Some(format!("Assistant: {text}")),
            _ => None,
        });
        let said: Vec<_> = said.collect();
        said.iter().any(|line| line.starts_with("User: ")).then(|| said.join("\n"))
    }

    /// Puts `summary` in place of all that was said before the latest question.
    pub fn condense(&mut self, summary: String) {
        let latest = self.parts.split_off(self.latest_question());
        self.parts
            .retain(|part| matches!(part, Part::Context { about, .. } if *about != About::Summary));
        self.parts.push(context(About::Summary, "a summary of the conversation so far", summary));
        self.parts.extend(latest);
        self.echoes().for_each(|echo| echo.blocks.clear());
    }

    /// They hold for one answer, and for as long as nothing before them is edited.
    fn echoes(&mut self) -> impl Iterator<Item = &mut Echo> {
        let calls = self.parts.iter_mut().filter_map(|part| match part {
            Part::Said(Message::Assistant { tool_calls, .. }) => Some(tool_calls),
            _ => None,
        });
        calls.flatten().map(|call| &mut call.echo)
    }

    fn latest_question(&self) -> usize {
        self.parts
            .iter()
            .rposition(|part| matches!(part, Part::Said(Message::User { .. })))
            .unwrap_or(0)
    }

    /// The same page is told by its differences, for as long as those fit.
    fn see(&mut self, mut page: Page, room: usize) {
        let mut left = room.saturating_sub(page.summary.len() + 100);
        let fitting = page
            .lines
            .iter()
            .take_while(|line| left.checked_sub(line.len() + 1).map(|rest| left = rest).is_some())
            .count();
        if fitting < page.lines.len() {
            let note = format!("[{} more lines are left out]", page.lines.len() - fitting);
            page.lines.splice(fitting.., [note]);
        }
        let (whole, before) = (
            format!("{}\n{}", page.summary, page.lines.join("\n")),
            self.page.replace(page.clone()),
        );
        if let Some(before) = before {
            let only_in = |one: &Page, other: &Page, sign: &str| {
                let others: HashSet<_> = other.lines.iter().collect();
                one.lines
                    .iter()
                    .filter(|line| !others.contains(line))
                    .map(|line| format!("{sign} {line}\n"))
                    .collect::<String>()
            };
            let difference = only_in(&before, &page, "-") + &only_in(&page, &before, "+");
            let sent: usize = self.texts(About::Page).map(str::len).sum();
            if before.url == page.url
                && difference.len() < whole.len()
                && sent + difference.len() <= room
            {
                return self.parts.extend(
                    (!difference.is_empty())
                        .then(|| context(About::Page, "changes to the page", difference)),
                );
            }
            self.keep_last(About::Page, 0);
            self.parts.extend(
                (before.url != page.url)
                    .then(|| context(About::EarlierPage, "an earlier page", before.summary)),
            );
            self.keep_last(About::EarlierPage, MOST_PAGES);
        }
        self.parts.push(context(About::Page, "the page", whole));
    }

    fn replace(&mut self, about: About, label: &str, text: String) {
        if self.texts(about).last().unwrap_or_default() != text {
            self.keep_last(about, 0);
            self.parts.extend((!text.is_empty()).then(|| context(about, label, text)));
        }
    }

    fn texts(&self, wanted: About) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(move |part| match part {
            Part::Context { about, text, .. } if *about == wanted => Some(text.as_str()),
            _ => None,
        })
    }

    fn keep_last(&mut self, wanted: About, count: usize) {
        let mut spare = self.texts(wanted).count().saturating_sub(count);
        self.parts.retain(|part| {
            let goes = spare > 0 && matches!(part, Part::Context { about, .. } if *about == wanted);
            spare -= usize::from(goes);
            !goes
        });
    }
}

fn context(about: About, label: &str, text: String) -> Part {
    Part::Context {
        about,
        quoted: quote(&[Source { label: label.into(), text: text.clone() }]),
        text,
    }
}

pub fn cut(text: &str, most: usize) -> String {
    const MARK: &str = " [the rest is left out]";
    match text.len() > most {
        true => {
            text.split_at(text.floor_char_boundary(most.saturating_sub(MARK.len()))).0.to_owned()
                + MARK
        }
        false => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(history: &mut History, url: &str, lines: Vec<String>, failures: usize) -> String {
        let page = Some(Page { url: url.into(), summary: format!("Page at {url}"), lines });
        let failures = (0..failures).map(|number| format!("failure {number}.")).collect();
        history.add_question(
            "Why?",
            Situation {
                script: "name: It".into(),
                page,
                element: Some("é".repeat(9000)),
                failures,
            },
            usize::MAX,
        );
        history.messages().iter().map(Message::text).collect()
    }

    #[test]
    fn only_what_is_new_is_added() {
        let (mut history, mut lines) = (
            History::default(),
            vec!["button Save".to_owned(), "A long line that stays as it is".to_owned()],
        );
        let first = ask(&mut history, "a", lines.clone(), 1);
        assert_eq!(ask(&mut history, "a", lines.clone(), 1), first.clone() + "Why?");
        lines[0] = "button Saved".into();
        let third = ask(&mut history, "a", lines, 1);
        assert!(
            third.starts_with(&first)
                && third.contains("- button Save\n+ button Saved\n")
                && third.matches("stays").count() == 1
        );
    }

    #[test]
    fn thinking_is_dropped_when_what_came_before_it_may_change() {
        let mut history = History::default();
        ask(&mut history, "a", Vec::new(), 0);
        let echo = Echo {
            blocks: vec!["thought".into()],
            extra: Some(Box::new("signature".into())),
            reasoning: None,
        };
        let call = ToolCall {
            id: "1".into(),
            name: "look".into(),
            arguments: 0.into(),
            echo: echo.clone(),
        };
        history.add_answer(String::new(), vec![call], Vec::new());
        assert_eq!(history.echoes().next().cloned(), Some(echo.clone()));
        history.condense("We talked.".into());
        assert_eq!(history.echoes().next().cloned(), Some(Echo { blocks: Vec::new(), ..echo }));
        ask(&mut history, "a", Vec::new(), 0);
        assert_eq!(history.echoes().next().cloned(), Some(Echo::default()));
    }

    #[test]
    fn each_limit_holds() {
        let (mut history, mut sent) = (History::default(), String::new());
        for page in 0..8 {
            sent = ask(
                &mut history,
                &page.to_string(),
                (0..9000).map(|line| format!("line {line} of {page}")).collect(),
                5 + page,
            );
        }
        assert!(
            history.texts(About::Page).map(str::len).sum::<usize>() <= 50_000
                && sent.contains("more lines are left out")
        );
        assert!(history.texts(About::Element).all(|text| (4900..=5000).contains(&text.len())));
        assert!(
            !sent.contains("Page at 1") && sent.contains("Page at 2") && !sent.contains("of 6\n")
        );
        assert!(
            !sent.contains("failure 1.")
                && sent.contains("failure 2.")
                && sent.contains("name: It")
        );

        history.condense("We talked.".into());
        let messages = history.messages();
        assert_eq!(messages.iter().filter(|message| message.text() == "Why?").count(), 1);
        assert!(
            messages.iter().any(|message| message.text().contains("name: It"))
                && history.earlier_talk().is_none()
        );
    }
}
