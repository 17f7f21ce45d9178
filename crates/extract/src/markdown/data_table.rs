//! Telling a table of data from one that only lays a page out.

use tabreel_page::{NodeId, Page};

use crate::kind::Kind;

/// A cell with more text than this, in a table with no header, is a column of the page.
const MAX_CELL_BYTES: usize = 1200;

pub(crate) fn is_data(page: &Page, table: NodeId) -> bool {
    if matches!(page.attr(table, "role"), Some("presentation" | "none")) {
        return false;
    }
    let (mut rows, mut columns, mut width, mut cell_bytes) = (0, 0, 0, 0);
    let (mut has_header, mut is_roomy) = (false, false);
    for node in page.descendants(table) {
        match Kind::of(page, node) {
            Kind::Table | Kind::Heading(1) => return false,
            Kind::Row => (rows, width) = (rows + 1, 0),
            Kind::Cell => {
                (width, cell_bytes) = (width + 1, 0);
                columns = width.max(columns);
                has_header |= page.tag(node) == "th";
            }
            Kind::Text => {
                cell_bytes += page.as_text(node).map_or(0, |text| text.trim_ascii().len());
                is_roomy |= cell_bytes > MAX_CELL_BYTES;
            }
            Kind::Pre | Kind::Quote | Kind::Heading(2) => is_roomy = true,
            _ => {}
        }
    }
    if has_header {
        rows > 1 || columns > 1 && !is_roomy
    } else {
        rows > 1 && columns > 1 && !is_roomy
    }
}
