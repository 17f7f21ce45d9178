//! How large a drawing or a box is.

use tabreel_page::{NodeId, Page, Rect};

/// Whether a box is large enough to be content. A sparkline or a spinner is smaller.
pub(crate) fn is_large(rect: Rect) -> bool {
    const MIN_SIDE: f32 = 100.0;
    const MIN_AREA: f32 = 40_000.0;
    rect.width.min(rect.height) >= MIN_SIDE && rect.width * rect.height >= MIN_AREA
}

/// A canvas's box, or else the size that it states.
pub(crate) fn canvas_size(page: &Page, canvas: NodeId) -> Option<Rect> {
    let side =
        |name| page.attr(canvas, name)?.trim_end_matches("px").parse::<u16>().ok().map(f32::from);
    let stated =
        || Some(Rect { width: side("width")?, height: side("height")?, ..Rect::default() });
    page.layout(canvas).map(|layout| layout.rect).or_else(stated)
}
