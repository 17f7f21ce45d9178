//! Telling a click that chooses a value from one that gives a command. The click before it often decides.

use serde::{Deserialize, Serialize};
use tabreel_locate::{Dom, Purpose, is_grave};
use tabreel_page::NodeId;
use tabreel_script::{Action, Draft, Pointer, Recorded, RecordedStep};

use super::{Seen, days, kind_of, upwards};
use crate::caption::{asked_as, asked_by_group, bare, has_label};
use crate::pointer::MOST_OPTIONS;

const LONGEST_OPTION: usize = 80;
/// Names a choice where nothing says what it is of.
const UNASKED: &str = "choice";

#[derive(Default, Serialize, Deserialize)]
pub struct Choosing {
    opener: Option<Opener>,
}

/// A click that may have opened a list or a calendar, or have turned the page of one that is always there.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opener {
    world: String,
    handle: u32,
    /// The handles of what was on show before it, as runs from a first to a last.
    shown: Vec<[u32; 2]>,
    /// Its place in the draft.
    step: usize,
    /// What its value is asked for as.
    asked: Option<String>,
    turns_page: bool,
}

/// A click as a step.
pub struct Clicked {
    pub step: RecordedStep,
    pub part: Part,
}

/// What a step has to do with what the opener brought up.
pub enum Part {
    Opens(Opener),
    /// It is in there.
    Within,
    /// It closes a calendar on the day that was picked.
    Confirms,
    Apart,
}

impl Choosing {
    /// What a plain click on `pressed` does. `is_suggested`: typing has brought it up.
    pub fn click(&self, seen: Seen, pressed: NodeId, is_suggested: bool) -> Clicked {
        let (dom, popup) = (seen.dom, self.popup(seen, pressed));
        let node = dom.control_at(pressed);
        let opener = self.opener.as_ref().filter(|_| popup.is_some());
        let clicked = |what, on, part| Clicked { step: RecordedStep::new(what, Some(on)), part };
        let within = || if popup.is_some() { Part::Within } else { Part::Apart };
        if let Some((date, month)) = days::date_at(dom, pressed) {
            let own = opener.filter(|it| !it.turns_page).and_then(|it| dom.by_handle(it.handle));
            let field = days::field_for(seen, own.zip(popup), month);
            let asked = field.as_ref().map_or("day".into(), |field| field.field.clone());
            let on = Pointer { field: asked, ..seen.pointer(node, Purpose::Click) };
            let day = field.map(|field| Recorded::Day {
                date,
                field: Box::new(field),
                before: 0,
                after: 0,
            });
            let is_paged = self.opener.as_ref().is_some_and(|it| it.turns_page);
            let part = if is_paged { Part::Within } else { within() };
            return clicked(day.unwrap_or(Recorded::Pick), on, part);
        }
        let is_calendar = popup.is_some_and(|popup| days::is_in(dom, popup))
            || opener.is_some_and(|opener| opener.turns_page || days::is_for_months(dom, pressed));
        let item = popup.filter(|_| !is_calendar).and_then(|popup| item_at(dom, pressed, popup));
        let is_option = dom.role(node) == "option" || is_suggested || item.is_some();
        // A list that listens for all its items is itself the control.
        let node = item.filter(|item| dom.page.contains(node, *item)).unwrap_or(node);
        if is_option && !is_calendar && !dom.name(node).is_empty() {
            let listed = (dom.role(node) == "option").then(|| list_name(dom, node)).flatten();
            let asked = opener.and_then(|opener| opener.asked.clone()).or(listed);
            return clicked(Recorded::Pick, choice(seen, node, Purpose::Click, asked), within());
        }
        let part = match popup {
            Some(_) if is_calendar && days::confirms(dom, node) => Part::Confirms,
            Some(_) if is_calendar => Part::Within,
            _ => self.opening(seen, node),
        };
        clicked(Recorded::Action(Action::click()), seen.pointer(node, Purpose::Click), part)
    }

    /// The step that ticks or unticks a box or a radio button.
    pub fn tick(seen: Seen, node: NodeId, wanted: bool) -> RecordedStep {
        let dom = seen.dom;
        if wanted && dom.role(node).ends_with("radio") && !dom.name(node).is_empty() {
            let on = choice(seen, node, Purpose::Check, asked_by_group(dom, node));
            return RecordedStep::new(Recorded::Radio, Some(on));
        }
        let on = seen.pointer(node, Purpose::Check);
        RecordedStep::new(Recorded::Action(Action::check(wanted)), Some(on))
    }

    /// For a step that is no click: a calendar's year may be typed or chosen.
    pub fn part_of(&self, seen: Seen, node: NodeId) -> Part {
        self.popup(seen, node).map_or(Part::Apart, |_| Part::Within)
    }

    pub fn add(&mut self, draft: &mut Draft, Clicked { mut step, part }: Clicked) {
        let typed =
            draft.steps.last().filter(|last| last.what.action().is_some_and(Action::is_typed));
        let unasked =
            step.on.as_mut().filter(|on| step.what == Recorded::Pick && on.field == UNASKED);
        if let Some((on, field)) = unasked.zip(typed.and_then(|typed| typed.on.as_ref())) {
            on.field = format!("{} {UNASKED}", field.field);
        }
        let first = self.opener.as_ref().map_or(draft.steps.len(), |opener| opener.step);
        let since = draft.steps.get_mut(first..).unwrap_or_default();
        let (count, day) = (since.len(), since.iter().position(is_day));
        let is_idle = matches!(step.what.action(), Some(Action::Hover | Action::Scroll(_)))
            || step.what.written("wait").is_some();
        match (part, day.and_then(|at| Some((at, &mut since.get_mut(at)?.what)))) {
            (Part::Confirms, Some((at, Recorded::Day { after, .. }))) => *after = count - at,
            // The other end of a range, or a time, is more than a date.
            (Part::Within, Some((_, day))) => {
                *day = Recorded::Pick;
                step.what = if is_day(&step) { Recorded::Pick } else { step.what };
                self.opener = None;
            }
            (Part::Within, None) => {
                if let Recorded::Day { before, .. } = &mut step.what {
                    *before = count;
                    self.opener.take_if(|opener| opener.turns_page);
                }
            }
            (Part::Opens(opener), _) => {
                let turns_on =
                    opener.turns_page && self.opener.as_ref().is_some_and(|it| it.turns_page);
                let step = if turns_on { first } else { draft.steps.len() };
                self.opener = Some(Opener { step, ..opener });
            }
            _ if is_idle => {}
            _ => self.opener = None,
        }
        draft.push(step);
    }

    /// The element whose click is the draft's step at `step`, if it may have opened something.
    pub fn opener_at(&self, seen: Seen, step: usize) -> Option<NodeId> {
        let opener = self.opener.as_ref().filter(|it| it.step == step && it.world == seen.world)?;
        seen.dom.by_handle(opener.handle)
    }

    /// The outermost element around `node` that the opener has brought up, while the opener itself stays.
    fn popup(&self, seen: Seen, node: NodeId) -> Option<NodeId> {
        let (dom, opener) = (seen.dom, self.opener.as_ref().filter(|it| it.world == seen.world)?);
        let own = dom.by_handle(opener.handle)?;
        let is_new = |above: &NodeId| {
            let handle = dom.handle(*above).unwrap_or_default();
            let run = opener.shown.get(opener.shown.partition_point(|[_, last]| *last < handle));
            *above != own
                && dom.page.tag(*above) != "body"
                && run.is_none_or(|[first, _]| *first > handle)
        };
        upwards(dom, node).take_while(is_new).last()
    }

    fn opening(&self, seen: Seen, node: NodeId) -> Part {
        let dom = seen.dom;
        let Some(handle) = dom.handle(node) else { return Part::Apart };
        let shown = dom.elements().filter(|node| dom.is_shown(*node));
        let mut handles: Vec<_> = shown.filter_map(|node| dom.handle(node)).collect();
        handles.sort_unstable();
        let runs = handles.chunk_by(|last, next| last + 1 == *next);
        // A list that shows its value as text has an unseen field beside it, which has the label.
        let mut near =
            upwards(dom, node).take(2).flat_map(|above| dom.page.subtree(above).take(40));
        let field = near.find(|other| dom.role(*other) == "combobox" && dom.role(node).is_empty());
        Part::Opens(Opener {
            world: seen.world.to_owned(),
            handle,
            shown: runs.filter_map(|run| Some([*run.first()?, *run.last()?])).collect(),
            step: 0,
            asked: asked_as(dom, field.unwrap_or(node)),
            turns_page: days::turns_page(dom, node),
        })
    }
}

fn is_day(step: &RecordedStep) -> bool {
    matches!(step.what, Recorded::Day { .. })
}

/// With a locator for all of its kind, which a run holds to the variable: the page may say the same words elsewhere.
fn choice(seen: Seen, node: NodeId, purpose: Purpose, asked: Option<String>) -> Pointer {
    let mut on = seen.pointer(node, purpose);
    let is_plain = |word: &&str| {
        !tabreel_locate::is_generated(word)
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
    };
    let (tag, class) = kind_of(seen.dom, node);
    let attribute = |name| {
        let value = seen.dom.page.attr(node, name).filter(is_plain)?;
        Some(format!("{tag}[{name}=\"{value}\"]"))
    };
    let by_class = class.filter(is_plain).filter(|class| class.starts_with(char::is_alphabetic));
    let by_class = by_class.map(|class| format!("{tag}.{class}"));
    let kind = attribute("name").or_else(|| attribute("role")).or(by_class);
    on.locators.extend(kind.map(|css| serde_json::json!({ "selector": css })));
    Pointer { field: asked.unwrap_or(UNASKED.into()), options: peers(seen.dom, node), ..on }
}

/// The names of an option and of the others in its list.
fn peers(dom: &Dom, node: NodeId) -> Vec<String> {
    let page = dom.page;
    let kind = |node| (page.tag(node), dom.role(node), page.attr(node, "name"));
    let is_peer = |other: &NodeId| match dom.role(node) {
        "" => page.parent(*other) == page.parent(node) && kind(*other) == kind(node),
        _ => kind(*other) == kind(node),
    };
    let holds_another =
        |above: &NodeId| page.descendants(*above).any(|it| it != node && is_peer(&it));
    let list = page.ancestors(node).take(6).find(holds_another);
    let all = list.into_iter().flat_map(|list| page.descendants(list)).filter(is_peer);
    all.map(|peer| bare(&dom.name(peer))).take(MOST_OPTIONS).collect()
}

fn list_name(dom: &Dom, option: NodeId) -> Option<String> {
    let list = dom.page.ancestors(option).find(|above| dom.role(*above) == "listbox")?;
    has_label(dom, list).then(|| asked_as(dom, list))?
}

/// One of several short texts of one kind, with no role of its own: the option of a menu that is made of plain elements.
fn item_at(dom: &Dom, pressed: NodeId, popup: NodeId) -> Option<NodeId> {
    let page = dom.page;
    let is_plain = |node| matches!(dom.role(node), "" | "listitem" | "img");
    let is_option = |node: NodeId| {
        let text = dom.text(node, LONGEST_OPTION + 1);
        (1..=LONGEST_OPTION).contains(&text.chars().count()) && page.subtree(node).all(is_plain)
    };
    let has_peer = |node: &NodeId| {
        let mut siblings = page.parent(*node).into_iter().flat_map(|it| page.child_elements(it));
        let is_block = |node| page.layout(node).is_none_or(|layout| layout.block);
        is_block(*node)
            && siblings.any(|it| it != *node && page.tag(it) == page.tag(*node) && is_option(it))
    };
    let inside = upwards(dom, pressed).take(4).take_while(|node| page.contains(popup, *node));
    let item = inside.take_while(|node| is_option(*node)).filter(has_peer).last()?;
    let is_command =
        !is_plain(dom.control_at(pressed)) || is_grave(&dom.text(item, LONGEST_OPTION));
    (!is_command).then_some(item)
}
