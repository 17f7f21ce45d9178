//! Clicks and drags.

use std::sync::Arc;

use tabreel_browser::messages::{Dragged, Missed, Point};
use tabreel_locate::{Dom, Purpose};
use tabreel_page::NodeId;
use tabreel_script::{Action, Click, Drag, Pointer, Recorded, RecordedStep};

use super::{Document, Transcript};
use crate::caption::has_label;
use crate::drafting::{Choosing, Clicked, Part, Seen, destination, is_peer, upwards};

/// On something this long that has no words, it matters where the pointer is.
const LEAST_SURFACE: f32 = 100.0;
/// More text than this is a part of the page, and not a thing in it.
const LONGEST_THING: usize = 80;

pub struct Press {
    document: Arc<Document>,
    element: u32,
    /// `at` is from the corner of `element`.
    click: Click,
    pub is_answered: bool,
}

#[derive(Default)]
pub struct LastClick {
    pub handle: u32,
    /// No snapshot has come since its own.
    pub is_fresh: bool,
    /// The field that it put the caret in, if it did no more than that.
    into: Option<u32>,
    /// It is on a list's field or its box, so that a choice after it makes one `select`.
    opens_list: bool,
    /// If it has become a `select`: the opening click and itself, as they were.
    unfolded: Vec<RecordedStep>,
}

impl Press {
    pub fn new(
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
            let select = RecordedStep::new(select, Some(seen.pointer(list, Purpose::Select)));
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

    pub(super) fn drag(&mut self, dragged: &Dragged) {
        let Some(Press { document, element, click, is_answered }) = self.press.take() else {
            return self.miss(Missed::Unseen);
        };
        let read = |seen: Seen, pressed| {
            let surface = surface_at(seen.dom, pressed);
            let is_canvas = surface.is_some_and(|surface| seen.dom.page.tag(surface) == "canvas");
            Some((drag_step(seen, pressed, click.at?, dragged), is_canvas))
        };
        let Some((step, is_canvas)) = document.with(element, read) else {
            return self.miss(Missed::Unseen);
        };
        self.doubtful = Some((Clicked { step, part: Part::Apart }, LastClick::default()));
        if is_answered || is_canvas || dragged.dropped {
            self.believe(document.tab);
        }
    }
}

fn drag_step(seen: Seen, pressed: NodeId, at: [f64; 2], dragged: &Dragged) -> RecordedStep {
    let (dom, page) = (seen.dom, seen.dom.page);
    let surface = surface_at(dom, pressed);
    let drawing = upwards(dom, pressed).find(|above| page.tag(*above) == "svg");
    let node = surface.unwrap_or_else(|| {
        dom.control_at(drawing.filter(|_| is_small(dom, drawing)).unwrap_or(pressed))
    });
    // A list that listens for all its items is a control, but is not what is dragged.
    let node = if surface.is_none() && dom.lines(node).len() > dom.lines(pressed).len() + 3 {
        pressed
    } else {
        node
    };
    let on = Some(pointer_at(seen, node, surface));
    let over = dragged.over.and_then(|handle| dom.by_handle(handle));
    let over = over.filter(|over| !page.contains(*over, node) && !page.contains(node, *over));
    let at = Some(moved(dom, at, pressed, node));
    let Some(over) = over else {
        let by = Some([dragged.by.x, dragged.by.y]);
        return RecordedStep::new(
            Recorded::Action(Action::Drag(Drag { at, by, ..Drag::default() })),
            on,
        );
    };
    let mut apart = upwards(dom, over).take_while(|above| !page.contains(*above, node));
    let peer = apart.find(|above| is_peer(dom, node, *above));
    let end = peer.or_else(|| surface_at(dom, over)).unwrap_or_else(|| dom.control_at(over));
    let [x, y] = moved(dom, [dragged.to_at.x, dragged.to_at.y], over, end);
    let size = page.layout(end).map(|layout| layout.rect).unwrap_or_default();
    let is_middle = |place: f64, length: f32| (place - f64::from(length) / 2.0).abs() < 2.0;
    // Before or after an item is a matter of pixels. A place that holds no items takes it anywhere.
    let holds_items = page.descendants(end).any(|inner| is_peer(dom, node, inner));
    let is_item = peer.is_some_and(|peer| {
        dom.lines(peer).len() <= dom.lines(node).len() && !is_column(dom, node, peer)
    });
    let matters =
        is_item || holds_items || peer.is_none() && !dragged.dropped || page.tag(end) == "canvas";
    let to_at =
        (matters && !(is_middle(x, size.width) && is_middle(y, size.height))).then_some([x, y]);
    let drag = Drag { at: at.filter(|_| surface.is_some()), to_at, ..Drag::default() };
    RecordedStep::new(Recorded::Drop(drag, Box::new(destination(seen, node, end))), on)
}

/// The words on a map are those of its buttons and credits.
fn pointer_at(seen: Seen, node: NodeId, surface: Option<NodeId>) -> Pointer {
    let on = seen.pointer(node, Purpose::Click);
    let is_misnamed =
        surface.is_some() && !has_label(seen.dom, node) && !seen.dom.text(node, 1).is_empty();
    if is_misnamed { Pointer { name: "the picture".into(), ..on } } else { on }
}

/// It is far larger than what is dragged to it.
fn is_column(dom: &Dom, dragged: NodeId, node: NodeId) -> bool {
    let height = |node| dom.page.layout(node).map_or(0.0, |layout| layout.rect.height);
    height(node) > height(dragged) * 3.0
}

fn is_small(dom: &Dom, node: Option<NodeId>) -> bool {
    let layout = node.and_then(|node| dom.page.layout(node));
    layout.is_some_and(|layout| layout.rect.width.max(layout.rect.height) < LEAST_SURFACE)
}

/// The canvas, map, drawing or bare bar that a click is on, unless it is on a control in there.
fn surface_at(dom: &Dom, pressed: NodeId) -> Option<NodeId> {
    let (page, control) = (dom.page, dom.control_at(pressed));
    let is_image = page.attr(control, "usemap").is_some() || dom.input_type(control) == "image";
    if !matches!(dom.role(control), "" | "img" | "application" | "region" | "graphics-document")
        && !is_image
    {
        return Some(pressed)
            .filter(|_| page.tag(pressed) == "canvas" && !is_small(dom, Some(pressed)));
    }
    let is_map = |node: NodeId| {
        let names =
            ["class", "id", "aria-label", "aria-roledescription"].map(|it| page.attr(node, it));
        let mut words = names.into_iter().flatten().flat_map(|it| it.split([' ', '-', '_']));
        words.any(|word| word.eq_ignore_ascii_case("map"))
            && (node == pressed || dom.text(pressed, 1).is_empty())
    };
    let is_bare = |node: NodeId| {
        let has_fields = page.subtree(node).any(|inner| dom.is_field(inner));
        node == pressed && dom.text(node, 1).is_empty() && !has_fields
    };
    let is_surface = |node: &NodeId| {
        !is_small(dom, Some(*node))
            && !matches!(page.tag(*node), "html" | "body")
            && (matches!(page.tag(*node), "canvas" | "svg") || is_map(*node) || is_bare(*node))
    };
    // A marker on a map, or a shape with a name, is a thing of its own.
    let is_thing =
        dom.is_control(control) && is_small(dom, Some(control)) && !dom.name(control).is_empty();
    let is_handle =
        is_small(dom, Some(pressed)) && upwards(dom, pressed).all(|it| page.tag(it) != "svg");
    let around = upwards(dom, pressed).take(6).filter(is_surface);
    let outermost = around.last().filter(|_| page.tag(pressed) != "canvas");
    outermost.or(Some(pressed).filter(is_surface)).filter(|_| !is_thing && !is_handle)
}

/// A long row is still one thing among others.
fn is_backdrop(dom: &Dom, node: NodeId) -> bool {
    let is_long = dom.text(node, LONGEST_THING + 1).chars().count() > LONGEST_THING;
    matches!(dom.page.tag(node), "html" | "body" | "main" | "form") && !dom.is_field(node)
        || is_long && !dom.is_field(node) && dom.setting(node).record.is_none()
}

/// A point from the corner of `from`, from that of `to`.
fn moved(dom: &Dom, [x, y]: [f64; 2], from: NodeId, to: NodeId) -> [f64; 2] {
    let [from, to] =
        [from, to].map(|node| dom.page.layout(node).map(|it| it.rect).unwrap_or_default());
    [x + f64::from(from.x - to.x), y + f64::from(from.y - to.y)]
}
