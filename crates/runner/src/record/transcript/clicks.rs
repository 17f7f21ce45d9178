//! Clicks.

use std::sync::Arc;

use tabreel_browser::messages::Point;
use tabreel_locate::{Dom, Purpose};
use tabreel_page::NodeId;
use tabreel_script::{Action, Click, Pointer, Recorded, RecordedStep};

use super::surfaces::{moved, pointer_at, surface_at};
use super::{Document, LastClick, Press, Transcript};
use crate::drafting::{Choosing, Clicked, Part, Seen, upwards};
use crate::pointer::MOST_OPTIONS;

/// More text than this is a part of the page, and not a thing in it.
const LONGEST_THING: usize = 80;

impl Press {
    pub(super) fn new(
        document: Arc<Document>,
        element: u32,
        at: Point,
        right: bool,
        modifiers: Vec<String>,
    ) -> Self {
        let click = Click { double: false, right, at: Some([at.x, at.y]), modifiers };
        Self { document, element, click, is_answered: false }
    }
}

impl Transcript {
    /// The press has ended as a click. `focused` is the field that then had the caret.
    pub(super) fn release(&mut self, focused: Option<u32>) {
        let Some(Press { document, element, click, is_answered }) = self.press.take() else {
            return;
        };
        self.doubtful = None;
        let is_certain =
            document.with(element, |seen, pressed| self.doubt(seen, pressed, click, focused));
        if is_certain.is_some_and(|is_certain| is_certain || is_answered) {
            self.believe(document.tab);
        }
    }

    /// Puts a click in doubt, and says whether it counts without an answer. None if it is no step.
    fn doubt(
        &mut self,
        seen: Seen,
        pressed: NodeId,
        click: Click,
        focused: Option<u32>,
    ) -> Option<bool> {
        let (dom, page) = (seen.dom, seen.dom.page);
        let node = dom.control_at(pressed);
        let field =
            focused.and_then(|handle| dom.by_handle(handle)).filter(|it| dom.is_usable(*it));
        // The blank part of an editor or of a list's box is no surface.
        let is_around = |field| {
            upwards(dom, pressed)
                .take(6)
                .any(|it| !is_backdrop(dom, it) && page.contains(it, field))
        };
        let surface = surface_at(dom, pressed)
            .filter(|it| page.tag(*it) == "canvas" || !field.is_some_and(is_around));
        let is_plain = !click.right && click.modifiers.is_empty();
        // The report of its new value follows.
        if is_plain && matches!(dom.input_type(node), "checkbox" | "radio" | "file")
            || !click.right && matches!(page.tag(node), "select" | "option")
        {
            return None;
        }
        let step = |what, node| RecordedStep::new(what, Some(pointer_at(seen, node, surface)));
        let clicked = match surface {
            _ if is_plain && dom.is_toggle(node) => {
                let wanted = !dom.is_checked(node) || dom.role(node).ends_with("radio");
                Clicked { step: Choosing::tick(seen, node, wanted), part: Part::Apart }
            }
            None if is_plain => {
                let is_listed = upwards(dom, node).take(3).any(|holder| page.tag(holder) == "li");
                self.choosing.click(
                    seen,
                    pressed,
                    is_listed && self.is_new_since_typing(dom.handle(node)),
                )
            }
            _ => {
                let at =
                    surface.zip(click.at).map(|(surface, at)| moved(dom, at, pressed, surface));
                let click = Recorded::Action(Action::Click(Click { at, ..click.clone() }));
                Clicked { step: step(click, surface.unwrap_or(node)), part: Part::Apart }
            }
        };
        let is_choice = matches!(clicked.step.what, Recorded::Pick | Recorded::Day { .. });
        let is_certain = !click.right
            && (dom.is_control(node) && !dom.is_field(node)
                || is_choice
                || dom.role(node) == "combobox"
                || surface.is_some_and(|surface| page.tag(surface) == "canvas"));
        if is_backdrop(dom, node) && surface.is_none() && !is_certain && !click.right {
            return None;
        }
        let is_its_box = |field: &NodeId| {
            *field == node
                || !dom.is_control(node)
                || dom.role(node).is_empty() && page.contains(node, *field)
        };
        let last = LastClick {
            handle: dom.handle(node)?,
            is_fresh: true,
            into: field.filter(is_its_box).filter(|_| is_plain && !is_choice).and(focused),
            opens_list: dom.is_field(node)
                || dom.role(node).is_empty()
                || page.attr(node, "aria-haspopup") == Some("listbox"),
            unfolded: Vec::new(),
        };
        self.doubtful = Some(match clicked.step.what {
            Recorded::Pick => self.choice(seen, node, clicked, last),
            _ => (clicked, last),
        });
        Some(is_certain)
    }

    /// The click that opened a list and the choice are one `select`, until a second choice shows that the list stays open.
    fn choice(
        &mut self,
        seen: Seen,
        option: NodeId,
        mut clicked: Clicked,
        mut last: LastClick,
    ) -> (Clicked, LastClick) {
        let (dom, steps) = (seen.dom, &mut self.draft.steps);
        let before = self.click.take().unwrap_or_default();
        let is_within = matches!(clicked.part, Part::Within);
        if is_within && !before.unfolded.is_empty() {
            steps.pop();
            steps.extend(before.unfolded);
            return (clicked, last);
        }
        let is_focused_list =
            |node: &NodeId| dom.role(*node) == "combobox" && dom.states(*node).contains(&"focused");
        let opener = self.choosing.opener_at(seen, steps.len().wrapping_sub(1));
        let list = opener.filter(|_| before.opens_list).and_then(|opener| {
            let is_box = |node: &NodeId| dom.role(*node) == "combobox";
            let has_role = !dom.role(opener).is_empty() && dom.serves(opener, Purpose::Select);
            let own = upwards(dom, opener).take(4).find(is_box).or(has_role.then_some(opener));
            own.or_else(|| dom.controls().find(is_focused_list))
        });
        // What was clicked in a list's box is often the text of its value, which says nothing lasting.
        if let Some((list, opening)) = list.zip(steps.last_mut()) {
            opening.on = Some(seen.pointer(list, Purpose::Click));
        }
        let takes_several = dom
            .page
            .ancestors(option)
            .any(|it| dom.page.attr(it, "aria-multiselectable") == Some("true"));
        let is_day = dom.page.ancestors(option).any(|it| dom.page.attr(it, ":month").is_some());
        if let Some(list) = list.filter(|_| !takes_several && !is_day) {
            let text = clicked.step.on.as_ref().map(|on| on.name.clone()).unwrap_or_default();
            let select = Recorded::Action(Action::select(text));
            let on = Pointer {
                options: offered_with(dom, option),
                ..seen.pointer(list, Purpose::Select)
            };
            let select = RecordedStep::new(select, Some(on));
            last.unfolded.extend(steps.pop());
            last.unfolded.push(std::mem::replace(&mut clicked.step, select));
        }
        (clicked, last)
    }

    pub(super) fn believe(&mut self, tab: usize) {
        let Some((clicked, click)) = self.doubtful.take() else { return };
        // Placing the caret again is no new step.
        let is_again =
            self.click.as_ref().is_some_and(|last| last.into.is_some() && last.into == click.into);
        self.draft.steps.pop_if(|_| is_again && matches!(clicked.part, Part::Opens(_)));
        let is_click =
            !matches!(clicked.step.what, Recorded::Drop(..) | Recorded::Action(Action::Drag(_)));
        self.push(tab, clicked);
        self.click = is_click.then_some(click);
    }

    /// Clicking into a field, or on the box that is drawn for it, is part of filling it. Returns whether it was clicked.
    pub(super) fn drop_click_into(&mut self, seen: Seen, field: NodeId) -> bool {
        let is_into = |click: &LastClick| {
            let into = click.into.and_then(|handle| seen.dom.by_handle(handle));
            // Any box of a row may have been clicked.
            let near = |into| {
                upwards(seen.dom, into).take(3).any(|above| seen.dom.page.contains(above, field))
            };
            into.is_some_and(|into| {
                into == field || seen.dom.page.attr(into, "maxlength") == Some("1") && near(into)
            })
        };
        let was_doubted = self.doubtful.take().is_some_and(|(_, click)| is_into(&click));
        let was_step = self.click.take_if(|click| is_into(click)).is_some();
        self.draft.steps.pop_if(|_| was_step);
        was_doubted || was_step
    }

    pub(super) fn double(&mut self) {
        let is_click = |step: &RecordedStep| matches!(&step.what, Recorded::Action(Action::Click(click)) if !click.double && !click.right);
        let doubted = self.doubtful.take();
        let is_fresh = self.click.as_ref().is_some_and(|click| click.is_fresh);
        let (second, doubt) = match doubted {
            Some((Clicked { step, .. }, click)) => (Some(step), Some(click)),
            None => (self.draft.steps.pop_if(|step| is_fresh && is_click(step)), None),
        };
        let Some(mut second) = second else { return };
        let locators = |step: &RecordedStep| step.on.as_ref().map(|on| on.locators.clone());
        let first = self
            .draft
            .steps
            .pop_if(|first| is_click(first) && locators(first) == locators(&second));
        if let Recorded::Action(Action::Click(click)) = &mut second.what {
            click.double = true;
        }
        let clicked = Clicked { step: second, part: Part::Apart };
        match doubt.filter(|_| first.is_none()) {
            Some(click) => self.doubtful = Some((clicked, LastClick { into: None, ..click })),
            None => self.push(self.tab, clicked),
        }
    }
}

/// The names of the options that are drawn in one list with this one.
fn offered_with(dom: &Dom, option: NodeId) -> Vec<String> {
    let page = dom.page;
    let holder = page.ancestors(option).find(|it| matches!(dom.role(*it), "listbox" | "menu"));
    let all = holder.or(page.parent(option)).into_iter().flat_map(|it| page.descendants(it));
    let is_alike =
        |it: &NodeId| (page.tag(*it), dom.role(*it)) == (page.tag(option), dom.role(option));
    let names = all.filter(is_alike).map(|it| dom.name(it)).filter(|name| !name.is_empty());
    names.take(MOST_OPTIONS).collect()
}

/// A long row is still one thing among others.
fn is_backdrop(dom: &Dom, node: NodeId) -> bool {
    let is_long = dom.text(node, LONGEST_THING + 1).chars().count() > LONGEST_THING;
    matches!(dom.page.tag(node), "html" | "body" | "main" | "form") && !dom.is_field(node)
        || is_long && !dom.is_field(node) && dom.setting(node).record.is_none()
}
