//! Canvases, maps and drawings, on which a gesture is known by its place.

use tabreel_locate::{Dom, Purpose};
use tabreel_page::NodeId;
use tabreel_script::Pointer;

use crate::caption::has_label;
use crate::drafting::{Seen, upwards};

/// On something this long that has no words, it matters where the pointer is.
const LEAST_SURFACE: f32 = 100.0;

/// The canvas, map, drawing or bare bar that a click is on, unless it is on a control in there.
pub fn surface_at(dom: &Dom, pressed: NodeId) -> Option<NodeId> {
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

/// The words on a map are those of its buttons and credits.
pub fn pointer_at(seen: Seen, node: NodeId, surface: Option<NodeId>) -> Pointer {
    let on = seen.pointer(node, Purpose::Click);
    let is_misnamed =
        surface.is_some() && !has_label(seen.dom, node) && !seen.dom.text(node, 1).is_empty();
    if is_misnamed { Pointer { name: "the picture".into(), ..on } } else { on }
}

/// A point from the corner of `from`, from that of `to`.
pub fn moved(dom: &Dom, [x, y]: [f64; 2], from: NodeId, to: NodeId) -> [f64; 2] {
    let [from, to] =
        [from, to].map(|node| dom.page.layout(node).map(|it| it.rect).unwrap_or_default());
    [x + f64::from(from.x - to.x), y + f64::from(from.y - to.y)]
}

pub fn is_small(dom: &Dom, node: Option<NodeId>) -> bool {
    let layout = node.and_then(|node| dom.page.layout(node));
    layout.is_some_and(|layout| layout.rect.width.max(layout.rect.height) < LEAST_SURFACE)
}
