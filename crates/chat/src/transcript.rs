//! A conversation as one text, with a line such as `--- You ---` before each turn.
//!
//! A line of a message that looks like a separator gets a backslash inside its first dashes.
//! Markdown shows it unchanged, and [`parse`] takes the backslash out again.

use crate::{Role, Turn};

const USER: &str = "You";
const KNOWN_SPEAKERS: [&str; 10] = [
    USER,
    "User",
    "Human",
    "Assistant",
    "Claude",
    "ChatGPT",
    "Gemini",
    "Grok",
    "DeepSeek",
    "Perplexity",
];

pub fn write(turns: &[Turn], assistant: &str) -> String {
    let mut text = String::new();
    for turn in turns {
        if !text.is_empty() {
            text.push_str("\n\n");
        }
        let speaker = if turn.role == Role::User { USER } else { assistant };
        text.extend(["--- ", speaker, " ---\n\n"]);
        for line in turn.content.split_inclusive(['\n', '\r']) {
            match lookalike(line, assistant) {
                Some((before, after)) => text.extend([before, "\\", after]),
                None => text.push_str(line),
            }
        }
    }
    text
}

/// The reverse of [`write`], less the turns' activity. `None` unless the text opens with a separator.
pub fn parse(text: &str, assistant: &str) -> Option<Vec<Turn>> {
    let mut turns: Vec<Turn> = Vec::new();
    for line in text.split_inclusive(['\n', '\r']) {
        if let Some(role) = speaker(line, assistant) {
            if let Some(last) = turns.last_mut() {
                for _ in 0..2 {
                    last.content
                        .truncate(last.content.len() - usize::from(last.content.ends_with('\n')));
                }
            }
            turns.push(Turn::new(role, "\n"));
        } else if let Some(turn) = turns.last_mut() {
            match lookalike(line, assistant) {
                Some((before, after)) => {
                    turn.content.extend([before, after.strip_prefix('\\').unwrap_or(after)])
                }
                None => turn.content.push_str(line),
            }
        } else if !line.trim().is_empty() {
            return None;
        }
    }
    for turn in &mut turns {
        let padding = turn.content.bytes().take(2).take_while(|&byte| byte == b'\n').count();
        turn.content.drain(..padding);
    }
    (!turns.is_empty()).then_some(turns)
}

/// Whose turn a line begins, if it is a separator.
pub fn speaker(line: &str, assistant: &str) -> Option<Role> {
    match line.strip_prefix("--- ")?.trim_end().strip_suffix(" ---")? {
        USER => Some(Role::User),
        name => (name == assistant).then_some(Role::Assistant),
    }
}

/// Splits a line that could pass for a separator, escaped or not, where its backslashes go.
fn lookalike<'a>(line: &'a str, assistant: &str) -> Option<(&'a str, &'a str)> {
    let after = line.trim_start().strip_prefix("--")?;
    let inner = after.trim_start_matches('\\').strip_prefix('-')?.trim_end().strip_suffix("---")?;
    let name = inner.trim_matches(|c: char| c == '-' || c.is_whitespace());
    let is_speaker =
        KNOWN_SPEAKERS.iter().chain([&assistant]).any(|known| known.eq_ignore_ascii_case(name));
    line.split_at_checked(line.len() - after.len()).filter(|_| is_speaker)
}
