//! From a page's raw reports to the steps that a person would have written.

mod clicks;
mod drags;
mod edit;
mod entries;
mod history;
mod surfaces;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::json;
use tabreel_browser::act::FrameSnapshot;
use tabreel_browser::messages::{Missed, Report};
use tabreel_locate::{Dom, Purpose, answers_as_secret, has_secret_form};
use tabreel_page::NodeId;
use tabreel_script::{Action, Click, Draft, Outcome, Recorded, RecordedStep};

use crate::drafting::{Choosing, Clicked, Part, Seen, Watch};
use crate::pointer::Frame;
use entries::Entries;
use history::History;

/// A late report may be about a frame that is no longer the latest.
const MOST_DOCUMENTS: usize = 4;
const MOST_MISSED: usize = 100;

#[derive(Default)]
pub struct Transcript {
    draft: Draft,
    /// The latest snapshot of each, the latest of all last.
    documents: Vec<Arc<Document>>,
    /// The tabs in the order of their first step, and the one of the latest.
    tabs: Vec<usize>,
    tab: usize,
    history: History,
    choosing: Choosing,
    watches: HashMap<usize, Watch>,
    /// The button is down, and this may yet become a drag.
    press: Option<Press>,
    /// A gesture on something that is no control, which counts only if the page answers it.
    doubtful: Option<(Clicked, LastClick)>,
    /// The last step, if that is a click.
    click: Option<LastClick>,
    entries: Entries,
}

struct Press {
    document: Arc<Document>,
    element: u32,
    /// `at` is from the corner of `element`.
    click: Click,
    is_answered: bool,
}

#[derive(Default)]
struct LastClick {
    handle: u32,
    /// No snapshot has come since its own.
    is_fresh: bool,
    /// The field that it put the caret in, if it did no more than that.
    into: Option<u32>,
    /// It is on a list's field or its box, so that a choice after it makes one `select`.
    opens_list: bool,
    /// If it has become a `select`: the opening click and itself, as they were.
    unfolded: Vec<RecordedStep>,
}

struct Document {
    tab: usize,
    snapshot: FrameSnapshot,
    frame: Frame,
}

impl Document {
    /// None if it has no such element.
    fn with<T>(&self, handle: u32, then: impl FnOnce(Seen, NodeId) -> Option<T>) -> Option<T> {
        let dom = Dom::new(&self.snapshot.page);
        then(
            Seen { dom: &dom, world: &self.snapshot.world, frame: &self.frame },
            dom.by_handle(handle)?,
        )
    }
}

impl Transcript {
    /// `start_url` has led to `here`.
    pub fn new(start_url: &str, here: &str) -> Self {
        let start_url = if start_url.starts_with("http") { start_url } else { "" }.to_owned();
        let draft = Draft { start_url, ..Draft::default() };
        Self { draft, history: History::from(here), tabs: vec![0], ..Self::default() }
    }

    /// With no outcomes, which would make checks come and go until the recording ends.
    pub fn so_far(&self) -> Draft {
        let without = |step: &RecordedStep| RecordedStep {
            saw: Outcome { complaints: step.saw.complaints.clone(), ..Outcome::default() },
            ..step.clone()
        };
        Draft { steps: self.draft.steps.iter().map(without).collect(), ..self.draft.clone() }
    }

    pub fn finish(mut self) -> Draft {
        self.release(None);
        self.draft
    }

    /// The tab of the latest step.
    pub fn tab(&self) -> usize {
        self.tab
    }

    /// The document that the tab's next reports are about. None on a site that may not be read.
    pub fn see(&mut self, tab: usize, document: Option<(FrameSnapshot, Frame)>) {
        self.release(None);
        self.click.iter_mut().for_each(|click| click.is_fresh = false);
        let Some((snapshot, frame)) = document else {
            return self.documents.retain(|document| document.tab != tab);
        };
        if frame.name.is_none() {
            self.watch(tab, &snapshot);
        }
        self.documents.retain(|document| document.snapshot.world != snapshot.world);
        self.documents.drain(..self.documents.len().saturating_sub(MOST_DOCUMENTS));
        self.documents.push(Arc::new(Document { tab, snapshot, frame }));
    }

    /// A tab's own document, at any time.
    pub fn watch(&mut self, tab: usize, top: &FrameSnapshot) {
        self.history.note(tab, &top.url);
        let mut other = Draft::default();
        let draft = if tab == self.tab { &mut self.draft } else { &mut other };
        self.watches.entry(tab).or_default().see(top, draft);
        self.draft.complaints.extend(other.complaints);
    }

    /// For a report of typing: a name for the field, and what it holds if that is a secret, or else nothing.
    pub fn secret_in<'a>(&self, report: &'a Report) -> Option<(String, &'a str)> {
        let (field, text, is_secret) = match report {
            Report::Fill { world, element, text, secret, .. } => {
                let asks = |seen: Seen, node| Some(seen.dom.takes_as_secret(node, text));
                let is_secret = *secret || self.document_of(world)?.with(*element, asks)?;
                (format!("{world} {element}"), text, is_secret)
            }
            Report::Type { text } => ("keys".to_owned(), text, has_secret_form(text)),
            Report::Dialog { message, text: Some(text), .. } => {
                (message.clone(), text, answers_as_secret(message, text))
            }
            _ => return None,
        };
        Some((field, if is_secret { text } else { "" }))
    }

    pub fn hear(&mut self, tab: usize, report: Report) {
        let is_secret = matches!(report, Report::Fill { secret: true, .. })
            || self.secret_in(&report).is_some_and(|(_, secret)| !secret.is_empty());
        match (&report, &mut self.press) {
            (Report::Answered, Some(press)) => return press.is_answered = true,
            (Report::Missed { .. } | Report::Abandoned, _) => self.press = None,
            (Report::Drag { .. } | Report::Released { .. }, _) => {}
            _ => self.release(None),
        }
        match report {
            Report::Press { element, at, right, modifiers } => {
                self.press =
                    self.document(tab).map(|it| Press::new(it, element, at, right, modifiers))
            }
            Report::Released { focused } => self.release(focused),
            Report::Drag { drag } => self.drag(&drag),
            Report::Double => self.double(),
            Report::Answered => self.believe(tab),
            Report::Missed { gesture } => self.miss(gesture),
            Report::Leaving => {
                self.believe(tab);
                self.history.expect(tab, true);
            }
            Report::Arrived { url, by, .. } => {
                let action = self.history.arrive(tab, url, by, &mut self.draft.start_url);
                action.into_iter().for_each(|action| self.plain(tab, Recorded::Action(action)));
            }
            Report::Fill { world, element, text, before, .. } => {
                self.fill(&world, element, &before, text, is_secret);
            }
            Report::Type { text } => self.type_on(tab, text, is_secret),
            Report::Select { element, options, several } => {
                _ = self.select(tab, element, options, several)
            }
            Report::Check { element, checked } => _ = self.check(tab, element, checked),
            Report::Upload { element, files } => _ = self.upload(tab, element, files),
            Report::Hover { element } => {
                self.note(tab, Recorded::Action(Action::Hover), element, Purpose::Click);
            }
            Report::Copy { element } => {
                _ = self.note(tab, Recorded::Extract, element, Purpose::Read)
            }
            Report::Key { key } => self.plain(tab, Recorded::Action(Action::Press(vec![key]))),
            Report::Dialog { accepted: accept, text, .. } => {
                self.believe(tab);
                let answer = Action::Dialog { accept, answer: text.filter(|_| accept) };
                self.plain(tab, typed(answer, is_secret));
            }
            Report::Download => {
                self.believe(tab);
                self.history.expect(tab, false);
                let click = Recorded::Action(Action::click());
                let click = self.draft.steps.last_mut().filter(|last| last.what == click);
                click.into_iter().for_each(|last| {
                    last.what = Recorded::Other(json!({ "download": null, "store_as": "file" }))
                });
            }
            Report::Abandoned | Report::Dom { .. } | Report::Shown { .. } => {}
        }
    }

    fn miss(&mut self, gesture: Missed) {
        let what = match gesture {
            Missed::Drawing => "A line that was drawn by hand",
            Missed::DragWithKeys => "A drag with a key or another button held",
            Missed::DragAway => "A drag into another frame or window",
            Missed::DropFromOutside => "Dropping a file or a text from outside the page",
            Missed::LongPress => "A long press",
            Missed::LongText => "Text that runs past the end of what this editor shows",
            Missed::MiddleClick => "A click with the middle button",
            Missed::Paste => "Pasting outside a text field, or pasting a file",
            Missed::Pinch => "A gesture with several fingers",
            Missed::Wheel => "Zooming or turning something with the wheel",
            Missed::Unseen => "A gesture on something that could not be seen in time",
        };
        self.doubtful = None;
        let room = self.draft.missed.len() < MOST_MISSED;
        self.draft
            .missed
            .extend(room.then(|| format!("{what} cannot be recorded, and is not in the script.")));
    }

    fn document(&self, tab: usize) -> Option<Arc<Document>> {
        self.documents.iter().rfind(|document| document.tab == tab).cloned()
    }

    fn document_of(&self, world: &str) -> Option<Arc<Document>> {
        self.documents.iter().find(|document| document.snapshot.world == world).cloned()
    }

    /// A step about an element of the tab's latest document.
    fn note(&mut self, tab: usize, what: Recorded, element: u32, purpose: Purpose) -> Option<()> {
        self.document(tab)?.with(element, |seen, node| {
            let step = RecordedStep::new(what, Some(seen.pointer(node, purpose)));
            self.push(tab, Clicked { step, part: self.choosing.part_of(seen, node) });
            Some(())
        })
    }

    fn plain(&mut self, tab: usize, what: Recorded) {
        self.push(tab, Clicked { step: RecordedStep::new(what, None), part: Part::Apart });
    }

    fn push(&mut self, tab: usize, clicked: Clicked) {
        (self.doubtful, self.click) = (None, None);
        if std::mem::replace(&mut self.tab, tab) != tab {
            let step = RecordedStep::switch_to(tab, &mut self.tabs);
            self.choosing.add(&mut self.draft, Clicked { step, part: Part::Apart });
        }
        self.watches.entry(tab).or_default().begin_step();
        self.choosing.add(&mut self.draft, clicked);
    }
}

fn typed(action: Action, is_secret: bool) -> Recorded {
    if is_secret { Recorded::secret(action, None) } else { Recorded::Action(action) }
}
