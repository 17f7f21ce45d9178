//! The nodes of one message as Markdown, without the controls around its text.

use tabreel_extract::{Format, Writing, is_language};
use tabreel_page::{Builder, NodeId, Page};

/// Stand-ins for the brackets of `[link: text]`, which the Markdown writer would escape.
const BRACKETS: [&str; 2] = ["⦃⦂", "⦂⦄"];
/// What chat sites write above a code block, besides the common names of languages.
const LABELS: &str = "c# c++ dockerfile ini latex markdown plaintext text zsh";

pub(super) fn write(
    page: &Page,
    roots: &[NodeId],
    writing: Writing,
    skip: &dyn Fn(NodeId) -> bool,
) -> String {
    // A page of its own keeps the cost of writing a message from growing with the conversation.
    let mut builder = Builder::rendered(page.url().cloned());
    for &root in roots {
        // A site may draw the first prompt as the page's heading.
        if roots.len() == 1 && page.tag(root) == "h1" {
            page.children(root).for_each(|child| copy(page, child, skip, &mut builder));
        } else {
            copy(page, root, skip, &mut builder);
        }
    }
    let message = builder.finish();
    let text = tabreel_extract::render(&message, message.root(), writing, |_| false);
    let text =
        text.replace(BRACKETS[0], "[link: ").replace(BRACKETS[1], "]").replace('\u{200b}', "");
    if writing.format == Format::Markdown { fold_code_labels(&text) } else { text }
}

pub(super) fn is_button(page: &Page, node: NodeId) -> bool {
    page.tag(node) == "button"
        || page.attr(node, "role") == Some("button") && page.attr(node, "href").is_none()
}

/// Recursion is bounded by the tree's depth limit.
fn copy(page: &Page, node: NodeId, skip: &dyn Fn(NodeId) -> bool, builder: &mut Builder) {
    if let Some(text) = page.as_text(node) {
        return builder.text(text);
    }
    // A formula's source is hidden on purpose, often by the same class as a screen reader's heading.
    let is_formula = || page.subtree(node).take(3).any(|part| page.tag(part) == "math");
    if page.is_hidden(node) || skip(node) && !is_formula() {
        return;
    }
    if is_button(page, node) {
        // Citations and uploaded pictures are wrapped in buttons.
        let is_kept = |&part: &NodeId| match page.tag(part) {
            "a" => true,
            "img" => {
                page.attr(part, "alt").is_some_and(|alt| !alt.is_empty())
                    && page.ancestors(part).all(|up| page.tag(up) != "a")
            }
            _ => false,
        };
        return page
            .descendants(node)
            .filter(is_kept)
            .take(8)
            .for_each(|part| copy(page, part, skip, builder));
    }
    builder.open(page.tag(node));
    match page.layout(node) {
        Some(layout) => builder.layout(layout),
        // A saved page may have lost the style sheet that keeps a prompt's line breaks.
        None if page.classes(node).any(|class| class.starts_with("whitespace-pre")) => {
            builder.attr("style", "white-space: pre-wrap")
        }
        None => {}
    }
    // The copy counts as rendered, so a saved page must not pass its attributes off as marks.
    let attrs = page.attrs(node).filter(|(name, _)| page.is_rendered() || !name.starts_with(':'));
    attrs.filter(|(name, _)| *name != ":gap").for_each(|(name, value)| builder.attr(name, value));
    if page.is_struck(node) {
        builder.attr(":struck", "");
    }
    let is_bare_link = page.tag(node) == "a"
        && page.attr(node, "href").is_none()
        && page.is_rendered()
        && !page.text(node).trim().is_empty();
    let [open, close] = if is_bare_link { BRACKETS } else { ["", ""] };
    builder.text(open);
    page.children(node).for_each(|child| copy(page, child, skip, builder));
    builder.text(close);
    builder.close();
}

/// Chat sites head a block of code with its language's name. That belongs on the fence.
fn fold_code_labels(markdown: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut open_fence = None;
    for line in markdown.lines() {
        let ticks = line.trim_start().bytes().take_while(|&byte| byte == b'`').count();
        let language = line.trim_start().trim_start_matches('`');
        match open_fence {
            Some(length) if ticks >= length && language.is_empty() => open_fence = None,
            None if ticks >= 3 => {
                open_fence = Some(ticks);
                if let [before @ .., label, gap] = lines.as_slice()
                    && gap.is_empty()
                    && before.last().is_none_or(String::is_empty)
                    && let label = label.trim().replace('\\', "").to_lowercase()
                    && !label.is_empty()
                    && (label == language
                        || is_language(&label)
                        || LABELS.split(' ').any(|known| known == label))
                {
                    lines.truncate(before.len());
                    lines.push(if language.is_empty() {
                        format!("{line}{label}")
                    } else {
                        line.to_owned()
                    });
                    continue;
                }
            }
            _ => {}
        }
        lines.push(line.to_owned());
    }
    lines.join("\n")
}
