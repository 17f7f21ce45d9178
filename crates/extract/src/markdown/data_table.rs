//! Telling a table of data from one that only lays a page out.

use tabreel_page::{NodeId, Page};

use crate::grid;
use crate::kind::Kind;

/// A cell with more text than this, in a table with no header, is a column of the page.
const MAX_CELL_BYTES: usize = 1200;

pub(crate) fn is_data(page: &Page, table: NodeId) -> bool {
    if matches!(page.attr(table, "role"), Some("presentation" | "none")) {
        return page.tag(table) == "table" && grid::header_table(page, table).is_some();
    }
    let is_by_role = page.tag(table) != "table";
    let (mut rows, mut columns, mut width, mut cell_bytes) = (0, 0, 0, 0);
    let (mut has_header, mut is_roomy, mut has_long_field) = (false, false, false);
    let (mut cell, mut inner_tables, mut headers) = (None, 0, 0);
    for node in page.descendants(table) {
        let is_in_cell = cell.is_some_and(|cell| page.contains(cell, node));
        match Kind::of(page, node) {
            Kind::Heading(1) => return false,
            // A grid by role may lay its rows out with tables. A row of data may unfold into one.
            Kind::Table if is_by_role && !is_in_cell => {}
            Kind::Table if headers < 3 => return false,
            Kind::Table => inner_tables += 1,
            Kind::Row if !is_in_cell => (rows, width) = (rows + 1, 0),
            Kind::Cell if !is_in_cell => {
                (cell, width, cell_bytes) = (Some(node), width + 1, 0);
                columns = width.max(columns);
                has_header |= grid::is_header(page, node);
                headers += usize::from(rows == 1 && grid::is_header(page, node));
            }
            Kind::Text => {
                cell_bytes += page.as_text(node).map_or(0, |text| text.trim_ascii().len());
                is_roomy |= cell_bytes > MAX_CELL_BYTES;
            }
            Kind::Pre | Kind::Quote | Kind::Heading(2) => is_roomy = true,
            Kind::Heading(_) if is_by_role => is_roomy = true,
            Kind::Mute if page.tag(node) == "textarea" => {
                has_long_field |= page.text(node).trim().contains('\n')
            }
            _ => {}
        }
    }
    // No cell can hold the exact lines of a text, so such a form is read as its labels and values.
    if (has_long_field && columns <= 3)
        || (inner_tables > 0 && (is_roomy || inner_tables * 2 > rows))
    {
        return false;
    }
    let stands_alone = if has_header {
        rows > 1 || (columns > 1 && !is_roomy)
    } else {
        rows > 1 && columns > 1 && !is_roomy
    };
    stands_alone || (columns > 1 && grid::header_table(page, table).is_some())
}
