//! Blocks of code: their text without line numbers or buttons, and their language.

use tabreel_page::{NodeId, Page};

use super::line::is_invisible;
use super::listing;
use crate::kind::Kind;

/// Whether an element is a block of code, whatever its tag.
pub(crate) fn is_code(page: &Page, node: NodeId, kind: Kind) -> bool {
    match kind {
        Kind::Pre => true,
        // Highlighters set line numbers beside the code with a table.
        Kind::Table => {
            let mut cells = page.descendants(node).take(24).filter(|&cell| page.tag(cell) == "td");
            cells
                .next()
                .is_some_and(|cell| is_gutter(page, cell) && !page.has_class(cell, "number"))
                || listing::read(page, node).is_some()
        }
        Kind::Code if page.tag(node) == "code" => {
            let has_lines = || {
                page.descendants(node)
                    .any(|part| page.as_text(part).is_some_and(|text| text.contains('\n')))
            };
            let stands_alone = || {
                page.parent(node).is_some_and(|parent| {
                    matches!(page.tag(parent), "div" | "section" | "article" | "figure" | "main")
                })
            };
            match page.layout(node) {
                Some(layout) => layout.preformatted && (layout.block || has_lines()),
                None => {
                    page.has_class(node, "block")
                        || (page.attr(node, "style").is_some_and(|style| style.contains("pre"))
                            && has_lines())
                        || (stands_alone() && page.attr(node, "class").is_some() && has_lines())
                }
            }
        }
        Kind::Block => page.attr(node, "class").is_some_and(|class| {
            let is_editor = class.starts_with("cm-content") || class.starts_with("CodeMirror-code");
            is_editor
                || listing::read(page, node).is_some()
                || (class.starts_with("code")
                    && page.attr(node, "data-lang").is_some()
                    && page.child_elements(node).next().is_none())
        }),
        _ => false,
    }
}

pub(super) fn text(page: &Page, root: NodeId, skip: &dyn Fn(NodeId) -> bool) -> String {
    let mut out = String::new();
    let has_code = page.tag(root) == "pre" && page.find(root, "code").is_some();
    gather(page, root, skip, has_code, &mut out);
    let mut lines: Vec<&str> =
        out.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines.join("\n")
}

/// `outside_code` holds between a `pre` and its `code`, where toolbars and labels stand.
fn gather(
    page: &Page,
    parent: NodeId,
    skip: &dyn Fn(NodeId) -> bool,
    outside_code: bool,
    out: &mut String,
) {
    let end_line = |out: &mut String| {
        if !out.is_empty() && !out.ends_with('\n') {
            out.push('\n');
        }
    };
    let mut after_line = false;
    for node in page.children(parent).filter(|&node| !page.is_hidden(node) && !skip(node)) {
        let kind = Kind::of(page, node);
        if let Some(text) = page.as_text(node) {
            let is_between_rows = matches!(page.tag(parent), "table" | "tbody" | "tr")
                || (page.tag(parent) == "td" && text.trim().is_empty() && text.contains('\n'));
            let text = if after_line { text.strip_prefix('\n').unwrap_or(text) } else { text };
            let shown = text
                .chars()
                .filter(|&c| !is_between_rows && (c == '\n' || c == '\t' || !is_invisible(c)));
            out.extend(shown.map(|c| if c == '\u{a0}' { ' ' } else { c }));
            after_line = false;
            continue;
        }
        let is_toolbar = outside_code && kind.is_block() && page.find(node, "code").is_none();
        if matches!(kind, Kind::Mute | Kind::Control) || is_toolbar || is_gutter(page, node) {
            continue;
        }
        if kind == Kind::Break {
            out.extend((!after_line).then_some('\n'));
            after_line = false;
            continue;
        }
        let is_line = (kind.is_block() && kind != Kind::Cell)
            || (page.layout(node).is_some_and(|layout| layout.block)
                && kind != Kind::Cell
                && !is_token(page, node))
            || page.attr(node, "data-line").is_some()
            || page
                .classes(node)
                .any(|class| matches!(class, "line" | "code-line" | "token-line" | "ec-line"));
        if is_line {
            end_line(out);
        }
        let before = out.len();
        out.extend(page.mark(node, ":before").and_then(|text| listing::sign_of(text.trim())));
        gather(page, node, skip, outside_code && kind != Kind::Code, out);
        after_line = is_line && (out.len() == before || !out.ends_with('\n'));
        out.extend(after_line.then_some('\n'));
    }
}

/// A line laid out with flex makes blocks of its tokens, which are still on one line.
fn is_token(page: &Page, node: NodeId) -> bool {
    let top = |node| page.layout(node).map(|layout| layout.rect.y);
    let beside = page
        .parent(node)
        .and_then(|parent| page.child_elements(parent).take(2).find(|&other| other != node));
    page.tag(node) == "span" && beside.is_some_and(|other| top(other) == top(node))
}

fn is_gutter(page: &Page, node: NodeId) -> bool {
    const NAMES: [&str; 11] = [
        "lineno",
        "line-no",
        "linenum",
        "line-num",
        "line_num",
        "gutter",
        "blob-num",
        "ln-num",
        "lntd",
        "crayon-nums",
        "select-none",
    ];
    let is_named = page.classes(node).any(|class| {
        let class = class.to_ascii_lowercase();
        matches!(class.as_str(), "ln" | "lnt" | "gl")
            || NAMES.iter().any(|name| class.contains(name))
    });
    let is_unselectable = page
        .attr(node, "style")
        .is_some_and(|style| style.replace(' ', "").contains("user-select:none"));
    let mut texts = page.subtree(node).filter_map(|node| page.as_text(node));
    let is_column = page
        .parent(node)
        .is_some_and(|line| page.tag(line) == "div" && page.children(line).next() == Some(node))
        && page.tag(node) == "span"
        && page.next_sibling(node).is_some_and(|next| page.tag(next) == "div");
    (is_named || is_column || is_unselectable || page.attr(node, "data-line-number").is_some())
        && texts.all(|text| text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace()))
        && !page.has_class(node, "line")
}

/// From the block, the code inside it or a wrapper that holds little else.
pub(crate) fn language(page: &Page, root: NodeId) -> String {
    let inside = page
        .subtree(root)
        .filter(|&node| node == root || matches!(page.tag(node), "code" | "pre"))
        .take(5);
    let wrappers =
        page.ancestors(root).take(3).take_while(|&up| page.child_elements(up).nth(3).is_none());
    let found = inside.chain(wrappers).find_map(|node| declared_language(page, node));
    let name = found.unwrap_or_default().to_ascii_lowercase();
    let is_name =
        name.len() <= 24 && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c));
    if is_name && !matches!(name.as_str(), "none" | "default" | "undefined" | "auto") {
        name
    } else {
        String::new()
    }
}

/// Whether a word is a common name for the language of a code block.
pub fn is_language(name: &str) -> bool {
    const LANGUAGES: &str = "bash c cpp csharp css diff go html java javascript js json jsx kotlin lua php powershell \
        python r ruby rust scala sh shell sql swift toml ts tsx typescript xml yaml";
    LANGUAGES.split(' ').any(|known| known == name)
}

fn declared_language(page: &Page, node: NodeId) -> Option<&str> {
    const PREFIXES: [&str; 6] =
        ["language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "lang:"];
    const CLASSES: &str = "clojure console elixir haskell lean ocaml perl";
    let is_code = matches!(page.tag(node), "pre" | "code");
    let named = ["data-language", "data-lang", "data-code-language", "language"]
        .iter()
        .find_map(|name| page.attr(node, name));
    let class = page.attr(node, "class").unwrap_or_default();
    let is_highlighted = is_code || class.contains("highlight") || class.contains("sourceCode");
    named
        .or_else(|| {
            class.split_once("brush:").and_then(|(_, rest)| rest.trim().split([';', ' ']).next())
        })
        .or_else(|| {
            PREFIXES
                .iter()
                .find_map(|prefix| page.classes(node).find_map(|class| class.strip_prefix(prefix)))
        })
        .or_else(|| {
            let mut names =
                page.classes(node).chain(page.attr(node, "lang")).filter(|_| is_highlighted);
            names.find(|name| is_language(name) || CLASSES.split(' ').any(|known| known == *name))
        })
}
