//! Finished text, with the parts of it that are raised or lowered.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(in super::super) enum Script {
    Super,
    Sub,
}

#[derive(Clone, Default)]
pub(in super::super) struct Text {
    /// A line break in it is one that the author meant.
    pub plain: String,
    scripts: Vec<(Range<usize>, Script)>,
}

impl Text {
    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    pub fn push(&mut self, text: &str, script: Option<Script>) {
        let (start, end) = (self.plain.len(), self.plain.len() + text.len());
        self.plain.push_str(text);
        match (self.scripts.last_mut(), script) {
            (Some((range, last)), Some(script)) if *last == script && range.end == start => {
                range.end = end;
            }
            (_, script) => self.scripts.extend(script.map(|script| (start..end, script))),
        }
    }

    pub fn append(&mut self, other: &Self) {
        other.spans().for_each(|(text, script)| self.push(text, script));
    }

    pub fn pop(&mut self) {
        self.plain.pop();
        if let Some((range, _)) = self.scripts.last_mut() {
            range.end = range.end.min(self.plain.len());
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = (&str, Option<Script>)> {
        let ends = [0].into_iter().chain(self.scripts.iter().map(|(range, _)| range.end));
        let scripts = self.scripts.iter().map(Some).chain([None]);
        let ranges = ends.zip(scripts).flat_map(|(from, next)| match next {
            Some((range, script)) => [(from..range.start, None), (range.clone(), Some(*script))],
            None => [(from..self.plain.len(), None), (0..0, None)],
        });
        ranges.filter_map(|(range, script)| {
            Some((self.plain.get(range).filter(|it| !it.is_empty())?, script))
        })
    }
}
