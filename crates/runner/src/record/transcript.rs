//! From a page's raw reports to the steps that a person would have written.

use std::collections::HashMap;

use serde_json::json;
use tabreel_browser::act::FrameSnapshot;
use tabreel_browser::messages::Report;
use tabreel_locate::{Dom, Purpose, answers_as_secret};
use tabreel_page::NodeId;
use tabreel_script::{Action, Draft, MOST_STEPS, Pointer, Recorded, RecordedStep};

use crate::pointer::pointer_in;

#[derive(Default)]
pub struct Transcript {
    pub draft: Draft,
    /// Where the first tab was when recording began.
    here: String,
    /// With the name of its frame. None on a site that may not be read.
    dom: Option<(FrameSnapshot, Option<String>)>,
    /// The tabs in the order of their first step, and the one of the latest.
    tabs: Vec<usize>,
    tab: usize,
    /// The tabs whose next document is no news: their first, or one that the page itself asked for.
    expecting: HashMap<usize, bool>,
    /// A click on something that is no control, which counts only if the page answers it.
    doubtful: Option<RecordedStep>,
    /// The steps of the fields that have been entered since the last click or key, by world and handle.
    entered: HashMap<(String, u32), usize>,
    /// The highest handle when text was last typed. A list above it has come in answer.
    newest: Option<u32>,
    /// The element of the last step, if that is a click that only opened or focused something.
    opener: Option<u32>,
    /// The same, for the click that is in doubt.
    opening: Option<u32>,
    /// The last step is a click in the latest snapshot.
    has_just_clicked: bool,
}

impl Transcript {
    pub fn new(start_url: &str, here: &str) -> Self {
        let start_url = if start_url.starts_with("http") { start_url } else { "" }.to_owned();
        Self {
            draft: Draft { start_url, steps: Vec::new() },
            here: here.to_owned(),
            tabs: vec![0],
            ..Self::default()
        }
    }

    pub fn see(&mut self, dom: Option<(FrameSnapshot, Option<String>)>) {
        (self.dom, self.has_just_clicked) = (dom, false);
    }

    /// For a report of typing: a name for the field, and what it holds if that is a secret, or else nothing.
    pub fn secret_in<'a>(&self, report: &'a Report) -> Option<(String, &'a str)> {
        let (field, text, is_secret) = match report {
            Report::Fill { element, text, secret } => {
                let (snapshot, _) = self.dom.as_ref()?;
                let dom = Dom::new(&snapshot.page);
                let is_secret = *secret || dom.takes_as_secret(dom.by_handle(*element)?, text);
                (format!("{} {element}", snapshot.world), text, is_secret)
            }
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
        let typed = |action| {
            if is_secret { Recorded::secret(action, None) } else { Recorded::Action(action) }
        };
        match report {
            Report::Click { element } => self.click(tab, element).unwrap_or_default(),
            Report::Double => self.double(),
            Report::Answered => self.believe(tab),
            Report::Leaving => {
                self.believe(tab);
                self.expecting.insert(tab, true);
            }
            Report::Arrived { url } => self.arrive(tab, url),
            Report::Fill { element, text, .. } => {
                self.enter(tab, element, typed(Action::Fill(text)), Purpose::Fill);
            }
            Report::Hover { element } => self.note(
                tab,
                Recorded::Action(Action::Hover),
                self.pointer(element, Purpose::Click),
            ),
            Report::Select { element, option } => {
                self.enter(tab, element, Recorded::Action(Action::select(option)), Purpose::Select);
            }
            Report::Check { element, checked } => {
                self.note(tab, tick(checked), self.pointer(element, Purpose::Check))
            }
            Report::Upload { element, files } if !files.is_empty() => {
                // The click only opened the file chooser.
                self.draft.steps.pop_if(|_| self.has_just_clicked);
                self.note(
                    tab,
                    Recorded::Action(Action::Upload(files)),
                    self.pointer(element, Purpose::Upload),
                );
            }
            Report::Copy { element } => {
                self.note(tab, Recorded::Extract, self.pointer(element, Purpose::Read))
            }
            Report::Key { key } => self.plain(tab, Recorded::Action(Action::Press(vec![key]))),
            Report::Dialog { accepted: accept, text, .. } => {
                self.believe(tab);
                self.plain(tab, typed(Action::Dialog { accept, answer: text.filter(|_| accept) }));
            }
            Report::Download => {
                self.believe(tab);
                self.expecting.insert(tab, false);
                let click = self.draft.steps.last_mut().filter(|last| last.what == click());
                click.into_iter().for_each(|last| {
                    last.what = Recorded::Other(json!({ "download": null, "store_as": "file" }))
                });
            }
            Report::Upload { .. } | Report::Dom { .. } => {}
        }
    }

    fn click(&mut self, tab: usize, element: u32) -> Option<()> {
        self.doubtful = None;
        let (snapshot, frame) = self.dom.as_ref()?;
        let dom = Dom::new(&snapshot.page);
        let node = dom.control_at(dom.by_handle(element)?);
        // The report of its new value follows.
        if matches!(dom.input_type(node), "checkbox" | "radio" | "file")
            || matches!(snapshot.page.tag(node), "select" | "option")
        {
            return None;
        }
        let (what, purpose) = match dom.is_toggle(node) {
            true => {
                (tick(!dom.is_checked(node) || dom.role(node).ends_with("radio")), Purpose::Check)
            }
            false if self.is_offered(&dom, node) => (Recorded::Pick, Purpose::Click),
            false => (click(), Purpose::Click),
        };
        let is_certain = dom.is_control(node) && !dom.is_field(node)
            || what == Recorded::Pick
            || dom.role(node) == "combobox";
        let is_backdrop = matches!(snapshot.page.tag(node), "html" | "body" | "main" | "form")
            || dom.text(node, 81).chars().count() > 80;
        if is_backdrop && !is_certain {
            return None;
        }
        let mut on = Pointer { frame: frame.clone(), ..pointer_in(&dom, node, purpose) };
        if what == Recorded::Pick
            && let Some(list) = self.list_behind(&dom)
        {
            let on = Pointer { frame: frame.clone(), ..pointer_in(&dom, list, Purpose::Select) };
            let option = Recorded::Action(Action::select(dom.name(node)));
            self.draft.steps.pop();
            self.note(tab, option, Some(on));
            return None;
        }
        let opener = (what == click()
            && (dom.is_field(node)
                || !dom.is_control(node)
                || snapshot.page.attr(node, "aria-haspopup") == Some("listbox")))
        .then(|| dom.handle(node))
        .flatten();
        if what == Recorded::Pick {
            let list = snapshot.page.ancestors(node).find(|above| dom.role(*above) == "listbox");
            let named =
                list.and_then(|list| snapshot.page.attr(list, "aria-label")).map(str::to_owned);
            let opener = || Some(format!("{} choice", self.draft.steps.last()?.on.as_ref()?.field));
            on.field = named.or_else(opener).unwrap_or("choice".into());
        }
        self.doubtful = Some(RecordedStep { what, on: Some(on) });
        self.opening = opener;
        is_certain.then(|| self.believe(tab))
    }

    /// It is an option, or an item of a list that came as text was typed.
    fn is_offered(&self, dom: &Dom, node: NodeId) -> bool {
        let in_list = [node]
            .into_iter()
            .chain(dom.page.ancestors(node).take(2))
            .any(|holder| dom.page.tag(holder) == "li");
        let is_new = self.newest.is_some_and(|newest| dom.handle(node) > Some(newest));
        !dom.name(node).is_empty() && (dom.role(node) == "option" || in_list && is_new)
    }

    fn believe(&mut self, tab: usize) {
        if let Some(RecordedStep { what, on }) = self.doubtful.take() {
            self.has_just_clicked = what == click();
            self.push(tab, RecordedStep { what, on });
            self.opener = self.opening.take();
        }
    }

    /// The control whose list the last step opened. That click and the choice are one `select`.
    fn list_behind(&self, dom: &Dom) -> Option<NodeId> {
        let opener = self.opener?;
        let own = dom.by_handle(opener).filter(|node| dom.is_control(*node));
        own.or_else(|| {
            dom.controls().find(|node| {
                dom.role(*node) == "combobox" && dom.states(*node).contains(&"focused")
            })
        })
    }

    fn double(&mut self) {
        let second = self.doubtful.take();
        let is_doubtful = second.is_some();
        let Some(mut second) =
            second.or_else(|| self.draft.steps.pop_if(|_| self.has_just_clicked))
        else {
            return;
        };
        let locators = |step: &RecordedStep| step.on.as_ref().map(|on| on.locators.clone());
        let first = self
            .draft
            .steps
            .pop_if(|first| first.what == click() && locators(first) == locators(&second));
        second.what = Recorded::Action(Action::double_click());
        if is_doubtful && first.is_none() {
            self.doubtful = Some(second)
        } else {
            self.draft.steps.push(second)
        }
    }

    fn enter(&mut self, tab: usize, element: u32, what: Recorded, purpose: Purpose) -> Option<()> {
        let (snapshot, _) = self.dom.as_ref()?;
        let dom = Dom::new(&snapshot.page);
        let (key, newest) = (
            (snapshot.world.clone(), element),
            dom.elements().filter_map(|node| dom.handle(node)).max(),
        );
        let takes_several = snapshot.page.attr(dom.by_handle(element)?, "multiple").is_some()
            && purpose == Purpose::Select;
        let earlier = self.entered.get(&key).and_then(|at| self.draft.steps.get_mut(*at..));
        match earlier.and_then(|since| {
            Some((since.iter().any(|step| step.what == what), since.first_mut()?))
        }) {
            Some((true, _)) if takes_several => {}
            Some((_, earlier)) if !takes_several => earlier.what = what,
            _ => {
                let on = self.pointer(element, purpose)?;
                // Clicking into a field, or on the box that is drawn around it, is part of filling it.
                let around =
                    self.opener.and_then(|opener| snapshot.page.parent(dom.by_handle(opener)?));
                let is_its = around
                    .zip(dom.by_handle(element))
                    .is_some_and(|(around, field)| snapshot.page.contains(around, field));
                self.draft.steps.pop_if(|_| is_its);
                self.note(tab, what, Some(on));
                self.entered.entry(key).or_insert(self.draft.steps.len().saturating_sub(1));
            }
        }
        self.newest = newest.filter(|_| purpose == Purpose::Fill);
        Some(())
    }

    fn arrive(&mut self, tab: usize, url: String) {
        let is_first = tab > 0 || url == self.here;
        let is_expected = self.expecting.insert(tab, false).unwrap_or(is_first);
        match url.starts_with("http") {
            true if self.draft.start_url.is_empty() => self.draft.start_url = url,
            true if !is_expected => self.plain(tab, Recorded::Action(Action::Navigate(url))),
            // A new tab's blank page comes before the one that it was opened for.
            false if tab > 0 => drop(self.expecting.insert(tab, true)),
            _ => {}
        }
    }

    fn pointer(&self, element: u32, purpose: Purpose) -> Option<Pointer> {
        let (snapshot, frame) = self.dom.as_ref()?;
        let dom = Dom::new(&snapshot.page);
        Some(Pointer { frame: frame.clone(), ..pointer_in(&dom, dom.by_handle(element)?, purpose) })
    }

    fn note(&mut self, tab: usize, what: Recorded, on: Option<Pointer>) {
        (self.doubtful, self.has_just_clicked) = (None, false);
        if on.is_some() {
            self.push(tab, RecordedStep { what, on });
        }
    }

    fn plain(&mut self, tab: usize, what: Recorded) {
        (self.doubtful, self.has_just_clicked) = (None, false);
        self.push(tab, RecordedStep { what, on: None });
    }

    fn push(&mut self, tab: usize, step: RecordedStep) {
        if std::mem::replace(&mut self.tab, tab) != tab {
            let which = self
                .tabs
                .iter()
                .position(|known| *known == tab)
                .map_or(json!("new"), |at| json!(at + 1));
            self.tabs.extend((which == "new").then_some(tab));
            self.draft.steps.push(RecordedStep {
                what: Recorded::Other(json!({ "switch_tab": which })),
                on: None,
            });
        }
        if !matches!(
            step.what,
            Recorded::Action(Action::Fill(_) | Action::Select { .. })
                | Recorded::Secret(Action::Fill(_), _)
        ) {
            self.entered.clear();
            self.newest = None;
        }
        self.opener = None;
        self.draft.steps.extend((self.draft.steps.len() < MOST_STEPS).then_some(step));
    }
}

fn click() -> Recorded {
    Recorded::Action(Action::click())
}

fn tick(checked: bool) -> Recorded {
    Recorded::Action(Action::check(checked))
}
