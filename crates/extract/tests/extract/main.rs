#![cfg(test)]

mod documents;
mod fields;
mod fixtures;
mod gaps;
mod input;
mod markdown;
mod metadata;
mod narrow;
mod pagers;
mod pdfs;
mod products;
mod properties;
mod records;
mod selection;
mod tables;
mod walls;

use tabreel_extract::{Document, Format, Mode, Options, extract};
use tabreel_page::{Builder, Layout, NodeId, Page, Rect};

fn parse(html: &str) -> Page {
    Page::parse(html, "https://example.org/notes/tides".parse().ok())
}

fn read(html: &str) -> Document {
    extract(&parse(html), &Options::default()).unwrap()
}

fn full(html: &str, format: Format) -> String {
    extract(&parse(html), &Options { mode: Mode::Full, format, ..Options::default() })
        .unwrap()
        .content
}

/// As a browser would deliver it. `box='X Y WIDTH HEIGHT'` makes an element a block with that box.
fn live(html: &str) -> Page {
    fn copy(page: &Page, node: NodeId, builder: &mut Builder) {
        if let Some(text) = page.as_text(node) {
            return builder.text(text);
        }
        builder.open(page.tag(node));
        page.attrs(node).for_each(|(name, value)| builder.attr(name, value));
        if let Some(sides) = page.attr(node, "box") {
            let sides: Vec<f32> = sides.split(' ').map(|side| side.parse().unwrap()).collect();
            let rect = Rect { x: sides[0], y: sides[1], width: sides[2], height: sides[3] };
            builder.layout(Layout {
                block: true,
                preformatted: page.attr(node, "pre").is_some(),
                rect,
            });
        }
        page.children(node).for_each(|child| copy(page, child, builder));
        builder.close();
    }
    let page = parse(html);
    let mut builder = Builder::rendered(page.url().cloned());
    page.children(page.root()).for_each(|node| copy(&page, node, &mut builder));
    builder.finish()
}

fn read_live(html: &str) -> Document {
    extract(&live(html), &Options::default()).unwrap()
}

fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

/// What each mark in a document says is missing.
fn missing(document: &Document) -> Vec<&str> {
    let lines = document.content.lines();
    lines.filter_map(|line| line.trim().strip_prefix("[Missing: ")?.strip_suffix(']')).collect()
}

fn kinds(document: &Document) -> Vec<&str> {
    let incomplete = document.warnings.iter().filter(|warning| warning.incomplete);
    incomplete.map(|warning| warning.kind.as_str()).collect()
}

/// Some content, in all the clutter of a site.
fn in_site(content: &str) -> String {
    include_str!("../fixtures/site.txt").replace("CONTENT", content)
}

fn paragraphs(count: usize) -> String {
    let paragraph = |number| {
        format!(
            "<p>Paragraph {number} explains that the tide rises twice a day, because the moon pulls on the oceans, and that harbours publish tables for it. Sailors who ignore them end up on the mud.</p>"
        )
    };
    (1..=count).map(paragraph).collect()
}
