//! Tables with a row for each line of code: a file with its line numbers, or a diff.
//!
//! A diff may also be made of `div`s that are laid out as a grid.

use tabreel_page::{NodeId, Page};

use super::line::is_invisible;
use crate::kind::Kind;
use crate::{grid, visible};

/// A cell's number, sign or wrapper is among its first nodes.
const REACH: usize = 12;

pub(super) struct Listing {
    pub parts: Vec<Part>,
    pub is_diff: bool,
}

pub(super) enum Part {
    Code(String),
    /// A row that is not code, such as a reviewer's comment.
    Row(NodeId),
}

struct Line {
    text: String,
    sign: Option<char>,
    /// The sign that its class names suggest.
    named_sign: Option<char>,
}

/// The signs that these rows are code, and not data with a column of code.
#[derive(Default)]
struct Evidence {
    lines: usize,
    numbered: usize,
    has_gutter: bool,
    has_drawn_sign: bool,
    has_header: bool,
}

pub(super) fn read(page: &Page, table: NodeId) -> Option<Listing> {
    const MAX_OPENING_ROWS: usize = 3;
    let is_table = Kind::of(page, table) == Kind::Table;
    let all = if is_table {
        let cells = page.descendants(table).filter(|&node| Kind::of(page, node) == Kind::Cell);
        cells
            .take(24)
            .any(|cell| is_code_cell(page, cell))
            .then(|| grid::parts(page, table).rows)?
    } else {
        let is_named = page.attr(table, "class")?.contains("diff");
        is_named.then(|| page.child_elements(table).collect())?
    };
    let (mut rows, mut evidence) = (Vec::new(), Evidence::default());
    for row in all {
        if grid::is_hidden_in(page, table, row) {
            continue;
        }
        let cells = if is_table { grid::shown_cells(page, row) } else { boxes(page, row) };
        let lines = lines_of(page, row, &cells, &mut evidence);
        evidence.has_header |=
            lines.is_empty() && visible::has_text(page, row) && grid::is_header_row(page, row);
        evidence.lines += usize::from(!lines.is_empty());
        rows.push((row, lines));
        if rows.len() > evidence.lines * 2 + MAX_OPENING_ROWS {
            return None;
        }
    }

    let lines = || rows.iter().flat_map(|(_, lines)| lines);
    let is_numbered = evidence.numbered * 2 > evidence.lines;
    let is_indented =
        lines().any(|line| line.text.starts_with("  ") || line.text.starts_with('\t'));
    let has_signs = lines().any(|line| line.sign.is_some());
    if !is_table && evidence.lines < 2 {
        return None;
    }
    let is_diff = evidence.has_drawn_sign
        || !evidence.has_header
            && if has_signs {
                is_numbered || is_indented
            } else {
                is_numbered && lines().any(|line| line.named_sign.is_some())
            };
    let is_file = is_table
        && evidence.lines > 1
        && !evidence.has_header
        && rows.iter().all(|(_, lines)| lines.len() < 2)
        && (is_indented || (is_numbered && evidence.has_gutter));
    (is_diff || is_file).then(|| Listing { parts: parts(rows, is_diff, has_signs), is_diff })
}

/// The two sides of a split diff become one: each run of removed lines, and then the added ones.
fn parts(rows: Vec<(NodeId, Vec<Line>)>, is_diff: bool, has_signs: bool) -> Vec<Part> {
    let sign = |line: &Line| if has_signs { line.sign } else { line.named_sign };
    let mut lines = rows.iter().flat_map(|(_, lines)| lines);
    let is_written =
        !has_signs && lines.all(|line| sign(line).is_none_or(|it| line.text.starts_with(it)));
    let write = |out: &mut String, sign: Option<char>, text: &str| {
        for text in text.split('\n') {
            let is_bare = !is_diff || is_written || (sign.is_none() && text.starts_with("@@"));
            out.extend((!is_bare).then(|| sign.unwrap_or(' ')));
            out.push_str(text);
            out.truncate(out.trim_end_matches([' ', '\t']).len());
            out.push('\n');
        }
    };
    let (mut parts, mut code, mut added) = (Vec::new(), String::new(), String::new());
    for (row, lines) in &rows {
        match lines.as_slice() {
            [old, new] if sign(old).or(sign(new)).is_some() => {
                for (line, out) in [(old, &mut code), (new, &mut added)] {
                    if sign(line).is_some() {
                        write(out, sign(line), &line.text);
                    }
                }
            }
            [line] if sign(line) == Some('+') => write(&mut added, Some('+'), &line.text),
            [line] if sign(line) == Some('-') => write(&mut code, Some('-'), &line.text),
            [first, ..] => {
                code.push_str(&std::mem::take(&mut added));
                let line = lines.iter().rfind(|line| !line.text.is_empty()).unwrap_or(first);
                write(&mut code, sign(line), &line.text);
            }
            [] => {
                code.push_str(&std::mem::take(&mut added));
                parts.extend([Part::Code(std::mem::take(&mut code)), Part::Row(*row)]);
            }
        }
    }
    parts.push(Part::Code(code + &added));
    parts
}

/// The cells of a row that is made of `div`s: the outermost that are not just wrappers of others.
fn boxes(page: &Page, row: NodeId) -> Vec<NodeId> {
    const MAX_CELLS: usize = 16;
    let is_wrapper = |node: NodeId| {
        page.child_elements(node).next().is_some()
            && !is_gutter(page, node)
            && page.children(node).all(|child| {
                page.tag(child) == "div"
                    || (page.tag(child).is_empty() && visible::text_of(page, child).is_none())
            })
    };
    let (mut cells, mut waiting) = (Vec::new(), vec![row]);
    while let Some(node) = waiting.pop() {
        let parts: Vec<_> = page.child_elements(node).take(MAX_CELLS + 1).collect();
        if cells.len() + waiting.len() > MAX_CELLS {
            return Vec::new();
        } else if is_wrapper(node) {
            waiting.extend(parts.into_iter().rev().filter(|&part| !page.is_hidden(part)));
        } else {
            cells.push(node);
        }
    }
    if cells.len() > 1 { cells } else { Vec::new() }
}

/// One line, or two in a split diff. None if the row has a cell that is neither margin nor code.
fn lines_of(page: &Page, row: NodeId, cells: &[NodeId], evidence: &mut Evidence) -> Vec<Line> {
    let (mut lines, mut sign) = (Vec::new(), None);
    let (mut is_numbered, mut has_gutter, mut is_drawn) = (false, false, false);
    for (at, &cell) in cells.iter().enumerate() {
        let mut texts = visible::texts(page, cell).map(|(_, text)| text);
        let is_margin = texts.all(|text| is_number(text) || sign_of(text).is_some());
        let is_gutter = is_gutter(page, cell);
        let is_code = !is_gutter && is_code_cell(page, cell);
        let drawn = drawn_sign(page, cell);
        // A blank line looks like a margin, but it ends its side of the row or follows a sign.
        let is_blank_line = || {
            let ends_side = (at + 1) * 2 == cells.len() && cells.len() > 2;
            at + 1 == cells.len() || (is_named_code(page, cell) && (ends_side || sign.is_some()))
        };
        let is_sign = is_margin && drawn.is_some() && at + 1 < cells.len();
        if is_code && !is_sign && (!is_margin || is_blank_line()) {
            let marker = marker(page, cell);
            let own = drawn.or_else(|| sign_of(page.text(marker?).trim()));
            let Some(text) = text(page, cell, marker) else { return Vec::new() };
            let named_sign = named_sign(page, cell).or_else(|| {
                named_sign(page, row).filter(|_| lines.is_empty() && at + 1 == cells.len())
            });
            is_drawn |= own.is_some();
            lines.push(Line { text, sign: sign.take().or(own), named_sign });
        } else if is_margin {
            let texts = || visible::texts(page, cell).map(|(_, text)| text);
            sign = drawn.or_else(|| texts().find_map(sign_of)).or(sign);
            is_drawn |= drawn.is_some();
            has_gutter |= is_gutter;
            is_numbered |= is_gutter || texts().any(is_number);
        } else {
            return Vec::new();
        }
    }
    // Two columns of code are the sides of a diff only if each has its margin.
    if lines.is_empty() || lines.len() > 2 || (lines.len() == 2 && cells.len() < 4) {
        return Vec::new();
    }
    evidence.numbered += usize::from(is_numbered);
    evidence.has_gutter |= has_gutter;
    evidence.has_drawn_sign |= is_drawn;
    lines
}

fn is_number(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '…'))
}

pub(super) fn sign_of(text: &str) -> Option<char> {
    match text {
        "+" => Some('+'),
        "-" | "−" => Some('-'),
        _ => None,
    }
}

fn is_gutter(page: &Page, cell: NodeId) -> bool {
    const NAMES: [&str; 8] =
        ["lineno", "linenum", "line-num", "line_num", "lines-num", "blob-num", "gutter", "marker"];
    let class = page.attr(cell, "class").unwrap_or_default().to_ascii_lowercase();
    NAMES.iter().any(|name| class.contains(name))
        || (page.attr(cell, "data-line-number").is_some() && !is_named_code(page, cell))
}

fn is_named_code(page: &Page, cell: NodeId) -> bool {
    let is_named = visible::class_words(page, cell)
        .any(|word| matches!(word, "code" | "diff" | "hunk") || word.ends_with("edline"));
    (is_named && !page.has_class(cell, "diff-empty") && !page.has_class(cell, "diff-title"))
        || page.has_class(cell, "line_content")
}

/// Whether a cell is called code, or all its text is in an element that keeps its spaces.
fn is_code_cell(page: &Page, cell: NodeId) -> bool {
    let keeps_spaces = |node: NodeId| {
        matches!(page.tag(node), "code" | "pre")
            || page.layout(node).is_some_and(|layout| layout.preformatted)
            || page
                .attr(node, "style")
                .is_some_and(|style| style.contains("space: pre") || style.contains("space:pre"))
            || (node != cell && visible::class_words(page, node).any(|word| word == "code"))
    };
    let holder = page
        .subtree(cell)
        .take(REACH)
        .find(|&node| keeps_spaces(node) && page.tag(node) != "button");
    let is_in_button = |text| page.ancestors(text).take(2).any(|up| page.tag(up) == "button");
    let holds_all = |holder| {
        visible::texts(page, cell)
            .all(|(text, _)| page.contains(holder, text) || is_in_button(text))
    };
    is_named_code(page, cell) || holder.is_some_and(holds_all)
}

/// A sign that a style sheet draws, from an attribute or by itself.
fn drawn_sign(page: &Page, cell: NodeId) -> Option<char> {
    let parts = visible::nodes(page, cell)
        .take(REACH)
        .take_while(|&node| visible::text_of(page, node).is_none());
    parts.filter(|&node| page.tag(node) != "button").find_map(|node| {
        let data = page.attrs(node).filter(|(name, _)| name.starts_with("data-"));
        page.mark(node, ":before")
            .into_iter()
            .chain(data.map(|(_, value)| value))
            .find_map(|text| sign_of(text.trim()))
    })
}

/// The element at the start of a line that holds only its sign, or a space for none.
fn marker(page: &Page, cell: NodeId) -> Option<NodeId> {
    page.descendants(cell).take(REACH).find(|&node| {
        visible::class_words(page, node).any(|word| matches!(word, "marker" | "prefix" | "sign"))
            && page.attrs(node).all(|(name, _)| !name.starts_with("data-"))
            && page.descendants(node).nth(1).is_none()
            && matches!(page.text(node).trim(), "" | "+" | "-" | "−")
    })
}

fn named_sign(page: &Page, node: NodeId) -> Option<char> {
    let whole = page.classes(node).find_map(|class| match class {
        "new" => Some('+'),
        "old" => Some('-'),
        _ => None,
    });
    whole.or_else(|| {
        visible::class_words(page, node).find_map(|word| match word {
            "add" | "added" | "addedline" | "addition" | "ins" | "insert" => Some('+'),
            "del" | "delete" | "deleted" | "deletedline" | "deletion" | "removed" => Some('-'),
            _ => None,
        })
    })
}

/// `None` if the cell holds more than a line of code would.
fn text(page: &Page, cell: NodeId, marker: Option<NodeId>) -> Option<String> {
    const MAX_LINES: usize = 2;
    let (mut out, mut skipped) = (String::new(), None);
    for node in visible::nodes(page, cell) {
        match (page.as_text(node), Kind::of(page, node)) {
            _ if skipped.is_some_and(|skipped| page.contains(skipped, node)) => {}
            (None, Kind::Table | Kind::List | Kind::Heading(_)) => return None,
            (None, Kind::Break) => out.push('\n'),
            (None, _) if page.tag(node) == "p" => return None,
            (None, kind) if kind == Kind::Control || marker == Some(node) => skipped = Some(node),
            // The indentation of the page's own source.
            (Some(text), _) if text.contains('\n') && text.trim().is_empty() => {}
            (Some(text), _) => {
                let shown = text.chars().filter(|&c| matches!(c, '\n' | '\t') || !is_invisible(c));
                out.extend(shown.map(|c| if c == '\u{a0}' { ' ' } else { c }));
            }
            _ => {}
        }
    }
    // A line that begins with a break was indented with the source too.
    let text = if out.starts_with('\n') { out.trim() } else { out.trim_end() };
    text.lines().nth(MAX_LINES).is_none().then(|| text.to_owned())
}
