//! A line's runs as Markdown that parses back to the same text.

use tabreel_page::REDACTED;

use super::line::{BOLD, CODE, ITALIC, Line, Run, STRUCK, SUBSCRIPT, SUPERSCRIPT, Style};

/// Where a line stands, which decides what needs escaping and how it is broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Paragraph,
    Heading,
    Cell,
}

pub(super) fn write(line: &Line, links: &[String], place: Place) -> String {
    let dollars = memchr::memchr_iter(b'$', line.text.as_bytes()).count();
    let has_markup = line.runs.iter().any(|run| run.style != Style::default() || run.is_markup);
    let out = String::with_capacity(line.text.len() + 16);
    let mut writer = Inline { line, links, place, out, dollars, has_markup, closed_at: None };
    writer.runs(&line.runs, Style::default());
    writer.out
}

struct Inline<'a> {
    line: &'a Line,
    links: &'a [String],
    place: Place,
    out: String,
    dollars: usize,
    has_markup: bool,
    /// Where the latest emphasis or code span ended. Another must not open there.
    closed_at: Option<usize>,
}

impl<'a> Inline<'a> {
    /// Each level of recursion applies one more of the seven styles.
    fn runs(&mut self, mut runs: &[Run], applied: Style) {
        while let Some((first, tail)) = runs.split_first() {
            let extent =
                |has: &dyn Fn(Style) -> bool| runs.iter().take_while(|run| has(run.style)).count();
            let link = first.style.link.filter(|_| applied.link.is_none());
            let linked = link.map_or(0, |_| extent(&|style| style.link == link));
            let (marked, mark) = [SUBSCRIPT, SUPERSCRIPT, ITALIC, BOLD, STRUCK]
                .into_iter()
                .filter(|mark| first.style.marks & !applied.marks & mark != 0)
                .map(|mark| (extent(&|style| style.marks & mark != 0), mark))
                .max_by_key(|&(extent, _)| extent)
                .unwrap_or_default();
            let Some((span, rest)) =
                runs.split_at_checked(linked.max(marked)).filter(|(span, _)| !span.is_empty())
            else {
                self.run(first);
                runs = tail;
                continue;
            };
            if marked > linked {
                self.emphasis(span, mark, applied);
            } else {
                self.open_bracket();
                self.out.push('[');
                self.runs(span, Style { link, ..applied });
                let target = link.and_then(|at| self.links.get(at as usize));
                self.out.extend(["](", target.map_or("", String::as_str), ")"]);
            }
            runs = rest;
        }
    }

    /// Emphasis that CommonMark would not recognise where it stands is left unmarked.
    fn emphasis(&mut self, span: &[Run], mark: u8, applied: Style) {
        let inner = Style { marks: applied.marks | mark, ..applied };
        let (open, close) = match mark {
            BOLD => ("**", "**"),
            ITALIC => ("*", "*"),
            STRUCK => ("~~", "~~"),
            SUPERSCRIPT => ("<sup>", "</sup>"),
            _ => ("<sub>", "</sub>"),
        };
        let (start, may_open) = (self.out.len(), self.closed_at != Some(self.out.len()));
        let before = self.out.chars().next_back();
        self.out.push_str(open);
        self.runs(span, inner);
        let text = self.out.get(start + open.len()..).unwrap_or_default();
        let after = span.last().and_then(|run| self.line.text.get(run.range.end..)?.chars().next());
        let is_nested = applied.marks & (BOLD | ITALIC | STRUCK) != 0;
        let flanks = |inside: Option<char>, outside: Option<char>, is_edge: bool| {
            let is_word = inside.is_some_and(char::is_alphanumeric);
            inside.is_some_and(|c| !c.is_whitespace())
                && match outside {
                    None | Some(' ' | '\n') => true,
                    Some(_) if is_nested && is_edge => true,
                    Some(c) if c.is_ascii_punctuation() => is_word || !is_nested,
                    Some(_) => is_word && !is_nested && mark != STRUCK,
                }
        };
        let opens_parent = may_open && matches!(before, Some('*' | '~')) && !self.is_escaped(start);
        let is_valid = may_open
            && flanks(text.chars().next(), before, opens_parent)
            && flanks(text.chars().next_back(), after, false);
        if open != close {
            self.out.push_str(close);
        } else if is_valid {
            self.out.push_str(close);
            self.closed_at = Some(self.out.len());
        } else {
            // What is inside was written against an opening mark, so it is written again.
            self.out.truncate(start);
            self.closed_at = (!may_open).then_some(start);
            self.runs(span, inner);
        }
    }

    fn is_escaped(&self, end: usize) -> bool {
        self.out.as_bytes().get(end.wrapping_sub(2)) == Some(&b'\\')
    }

    fn run(&mut self, run: &Run) {
        let text = self.text(run);
        if run.is_markup {
            if text.starts_with('[') {
                self.open_bracket();
            } else if text.starts_with('$') && self.out.ends_with('$') {
                self.out.push(' ');
            }
            match self.place {
                Place::Cell => self.out.push_str(&text.replace('|', "\\|")),
                _ => self.out.push_str(text),
            }
        } else if run.style.marks & CODE != 0 && !self.out.ends_with('`') {
            let ticks = "`".repeat(longest_ticks(text) + 1);
            let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
            let code = if self.place == Place::Cell { &text.replace('|', "\\|") } else { text };
            self.out.extend([&ticks, pad, code, pad, &ticks]);
        } else {
            self.escape(text, run.range.start);
        }
    }

    /// A `!` before a link would make an image of it.
    fn open_bracket(&mut self) {
        if self.out.ends_with('!') {
            self.out.insert(self.out.len() - 1, '\\');
        }
    }

    /// `offset` is where `text` lies in the line: its neighbours there may be in other runs.
    fn escape(&mut self, text: &str, offset: usize) {
        let all = self.line.text.as_str();
        let mut from = 0;
        for (at, byte) in text.bytes().enumerate() {
            if !(byte.is_ascii_punctuation() || byte == b'\n') {
                continue;
            }
            let (before, rest) = all.split_at_checked(offset + at).unwrap_or_default();
            let after = rest.get(1..).unwrap_or_default();
            let opens_line = |head: &str| {
                self.place == Place::Paragraph && (head.is_empty() || head.ends_with('\n'))
            };
            let is_inside = at > 0 && at + 1 < text.len();
            // Programs look for a secret's mark as it is, so it stays bare where that makes no link.
            let is_mark = |start: Option<usize>| {
                let rest = start.and_then(|start| text.get(start..)?.strip_prefix(REDACTED));
                rest.is_some_and(|rest| !rest.starts_with(['(', ':']))
            };
            let needs_escape = match byte {
                b'[' if is_mark(Some(at)) => false,
                b']' if is_mark((at + 1).checked_sub(REDACTED.len())) => false,
                b'\\' | b'`' | b'*' | b'[' | b']' | b'~' | b'\n' => true,
                b'_' => {
                    !(is_inside
                        && before.ends_with(char::is_alphanumeric)
                        && after.starts_with(char::is_alphanumeric))
                }
                b'<' => !after.starts_with(' '),
                b'&' => {
                    after
                        .bytes()
                        .take(34)
                        .find(|byte| !byte.is_ascii_alphanumeric() && *byte != b'#')
                        == Some(b';')
                }
                // A dollar after a space cannot close a formula, so prices mostly stay as they are.
                b'$' => {
                    self.dollars > 1
                        && (self.has_markup || !(before.is_empty() || before.ends_with(' ')))
                }
                b'|' => self.place == Place::Cell || opens_line(before),
                b'#' if self.place == Place::Heading => {
                    after.bytes().next().is_none_or(|next| next == b'#')
                }
                b':' | b'(' if at == 0 && self.out.ends_with(']') => true,
                b'#' | b'>' | b'-' | b'+' | b'=' | b':' => opens_line(before),
                b'.' | b')' => {
                    let head = before.trim_end_matches(|c: char| c.is_ascii_digit());
                    head.len() < before.len()
                        && opens_line(head)
                        && after.bytes().next().is_none_or(|next| next.is_ascii_whitespace())
                }
                _ => false,
            };
            if needs_escape {
                self.out.push_str(text.get(from..at).unwrap_or_default());
                from = at + usize::from(byte == b'\n');
                self.out.push_str(match (byte, self.place) {
                    (b'\n', Place::Paragraph) => "  \n",
                    (b'\n', Place::Cell) => "<br>",
                    (b'\n', Place::Heading) => " ",
                    _ => "\\",
                });
            }
        }
        self.out.push_str(text.get(from..).unwrap_or_default());
    }

    fn text(&self, run: &Run) -> &'a str {
        self.line.text.get(run.range.clone()).unwrap_or_default()
    }
}

pub(super) fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
