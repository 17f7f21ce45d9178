mod builder;
mod encoding;
mod hidden;
mod html;
mod mhtml;
mod selector;

use tabreel_page::Page;

/// The visible text of the body, with spaces collapsed.
fn visible(page: &Page) -> String {
    let is_seen = |node| {
        !page.ancestors(node).any(|up| {
            page.is_hidden(up) || matches!(page.tag(up), "style" | "head" | "title" | "link")
        })
    };
    let texts = page
        .subtree(page.root())
        .filter(|&node| is_seen(node))
        .filter_map(|node| page.as_text(node));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
