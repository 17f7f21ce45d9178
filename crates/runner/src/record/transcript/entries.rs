//! Typing, choosing, ticking and uploading. All that is done to one field in a row is one step.

use std::collections::HashMap;

use tabreel_locate::Purpose;
use tabreel_script::{Action, Recorded, RecordedStep};

use super::{Transcript, edit, typed};
use crate::drafting::{Choosing, Clicked, Seen};

#[derive(Default)]
pub struct Entries {
    /// By world and handle.
    fields: HashMap<(String, u32), Entry>,
    /// The highest handle when text was last typed, and that step. A list above it has come in answer.
    newest: Option<(u32, usize)>,
    /// The step of the keys that were last typed outside any field, and how many there were.
    keys: Option<(usize, usize)>,
}

struct Entry {
    step: usize,
    /// What the field held before that step.
    before: String,
    /// Some of that was typed too.
    has_own_text: bool,
    /// The caret was where the step before had left it.
    is_at_caret: bool,
}

impl Entry {
    fn recorded(&self, text: String, has_lines: bool, is_secret: bool) -> Recorded {
        if is_secret {
            return typed(Action::Fill(text), true);
        }
        match edit::step(&self.before, &text, has_lines) {
            // A toolbar's bold holds for what is typed next, and not for a text that is added.
            Recorded::Action(Action::Amend { text, .. }) if self.is_at_caret => {
                Recorded::Action(Action::Type(text))
            }
            // The phrase would put typed text into the script.
            Recorded::Edit { .. } if self.has_own_text => Recorded::Action(Action::Fill(text)),
            step => step,
        }
    }
}

impl Transcript {
    /// `before` is what the field held when this run of typing began.
    pub(super) fn fill(
        &mut self,
        world: &str,
        element: u32,
        before: &str,
        text: String,
        is_secret: bool,
    ) -> Option<()> {
        let (document, key) = (self.document_of(world)?, (world.to_owned(), element));
        document.with(element, |seen, node| {
            let dom = seen.dom;
            let was_clicked = self.drop_click_into(seen, node);
            let has_lines = dom.page.tag(node) != "input" && dom.role(node) == "textbox";
            if self.open_entry(&key).is_none() {
                let has_own_text = self.entries.fields.contains_key(&key);
                let is_rich = dom.page.attr(node, "contenteditable").is_some();
                let is_at_caret = is_rich && has_own_text && !was_clicked;
                let fill = Recorded::Action(Action::Fill(String::new()));
                let step = RecordedStep::new(fill, Some(seen.pointer(node, Purpose::Fill)));
                self.push(document.tab, Clicked { step, part: self.choosing.part_of(seen, node) });
                let (step, before) = (self.draft.steps.len() - 1, before.to_owned());
                self.entries
                    .fields
                    .insert(key.clone(), Entry { step, before, has_own_text, is_at_caret });
            }
            let entry = self.entries.fields.get(&key)?;
            self.draft.steps.get_mut(entry.step)?.what = entry.recorded(text, has_lines, is_secret);
            let newest = dom.elements().filter_map(|node| dom.handle(node)).max();
            self.entries.newest = newest.map(|newest| (newest, self.draft.steps.len()));
            Some(())
        })
    }

    pub(super) fn select(
        &mut self,
        tab: usize,
        element: u32,
        options: Vec<String>,
        several: bool,
    ) -> Option<()> {
        let key = (self.document(tab)?.snapshot.world.clone(), element);
        let action =
            if several { Action::select_only(options) } else { Action::select(options.concat()) };
        if let Some(step) = self.open_entry(&key) {
            self.draft.steps.get_mut(step)?.what = Recorded::Action(action);
            return Some(());
        }
        self.note(tab, Recorded::Action(action), element, Purpose::Select)?;
        let (step, before) = (self.draft.steps.len() - 1, String::new());
        self.entries
            .fields
            .insert(key, Entry { step, before, has_own_text: false, is_at_caret: false });
        Some(())
    }

    pub(super) fn check(&mut self, tab: usize, element: u32, checked: bool) -> Option<()> {
        // A click with keys held may tick a whole range, and stays that click.
        let last = self.draft.steps.last().and_then(|last| last.what.action());
        let has_keys = matches!(last, Some(Action::Click(click)) if !click.modifiers.is_empty());
        if has_keys && self.click.as_ref().is_some_and(|click| click.is_fresh) {
            return None;
        }
        self.document(tab)?.with(element, |seen, node| {
            let step = Choosing::tick(seen, node, checked);
            // The arrow keys tick each radio button that they pass.
            let group = |step: &RecordedStep| {
                let on = step.on.as_ref().filter(|_| step.what == Recorded::Radio)?;
                Some(on.fingerprint.as_ref()?.element.field.clone()).filter(|name| !name.is_empty())
            };
            self.draft.steps.pop_if(|last| group(last).is_some() && group(last) == group(&step));
            self.push(tab, Clicked { step, part: self.choosing.part_of(seen, node) });
            Some(())
        })
    }

    pub(super) fn upload(&mut self, tab: usize, element: u32, files: Vec<String>) -> Option<()> {
        let what = Recorded::Action(Action::Upload(Some(files).filter(|it| !it.is_empty())?));
        self.believe(tab);
        // The click only opened the file chooser.
        let opener = self.click.take().filter(|click| click.is_fresh).map(|click| click.handle);
        self.draft.steps.pop_if(|_| opener.is_some());
        let is_named = |seen: Seen, node| Some(!seen.dom.name(node).is_empty());
        // A page may keep its field unseen at its very end, or make one for each click.
        let field = self.document(tab)?.with(element, is_named).filter(|named| *named);
        self.note(tab, what, opener.filter(|_| field.is_none()).unwrap_or(element), Purpose::Upload)
    }

    /// `text` is all that has been typed outside any field since the last click or command.
    pub(super) fn type_on(&mut self, tab: usize, text: String, is_secret: bool) {
        let (steps, count) = (self.draft.steps.len(), text.chars().count());
        let goes_on =
            self.entries.keys.is_some_and(|(step, had)| step == steps && had + 1 == count);
        self.draft.steps.pop_if(|_| goes_on);
        let what = match text.as_str() {
            " " => Recorded::Action(Action::Press(vec!["Space".into()])),
            _ if count == 1 => Recorded::Action(Action::Press(vec![text])),
            _ => typed(Action::Type(text), is_secret),
        };
        self.plain(tab, what);
        self.entries.keys = Some((self.draft.steps.len(), count));
    }

    /// Whether the last step is typing, and this element has come since.
    pub(super) fn is_new_since_typing(&self, handle: Option<u32>) -> bool {
        let newest = self.entries.newest.filter(|(_, steps)| *steps == self.draft.steps.len());
        newest.is_some_and(|(newest, _)| handle > Some(newest))
    }

    /// The field's step, if nothing but other entries has come after it.
    fn open_entry(&self, key: &(String, u32)) -> Option<usize> {
        let step = self.entries.fields.get(key)?.step;
        let is_entry = |step: &RecordedStep| {
            matches!(step.what, Recorded::Edit { .. })
                || step.on.is_some()
                    && matches!(
                        step.what.action(),
                        Some(
                            Action::Fill(_)
                                | Action::Amend { .. }
                                | Action::Type(_)
                                | Action::Select { .. }
                        )
                    )
        };
        let since = self.draft.steps.get(step..).filter(|since| !since.is_empty())?;
        since.iter().all(is_entry).then_some(step)
    }
}
