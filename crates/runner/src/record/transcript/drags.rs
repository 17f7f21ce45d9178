//! Drags.

use tabreel_browser::messages::{Dragged, Missed};
use tabreel_locate::Dom;
use tabreel_page::NodeId;
use tabreel_script::{Action, Drag, Recorded, RecordedStep};

use super::surfaces::{is_small, moved, pointer_at, surface_at};
use super::{LastClick, Press, Transcript};
use crate::drafting::{Clicked, Part, Seen, destination, is_peer, upwards};

impl Transcript {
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

/// It is far larger than what is dragged to it.
fn is_column(dom: &Dom, dragged: NodeId, node: NodeId) -> bool {
    let height = |node| dom.page.layout(node).map_or(0.0, |layout| layout.rect.height);
    height(node) > height(dragged) * 3.0
}
