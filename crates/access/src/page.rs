//! Between accessibility nodes and the page tree.

use tabreel_page::{Builder, Layout, Page, Rect, tags};
use url::Url;

use crate::{Document, Node, Role, quirks};

pub fn to_page(document: &Document) -> Page {
    let mut builder = Builder::rendered(Url::parse(&document.url).ok());
    let mut open: Vec<(usize, &str)> = Vec::new();
    let nodes = quirks::even_out(&document.nodes);
    let mut rest = nodes.as_slice();
    while let Some((node, after)) = rest.split_first() {
        while open.pop_if(|(depth, _)| *depth >= node.depth).is_some() {
            builder.close();
        }
        let inside = || after.iter().take_while(|other| other.depth > node.depth);
        rest = after;
        if node.role == Role::Marker {
            rest = after.get(inside().count()..).unwrap_or_default();
            continue;
        }
        let parent = open.last().map_or("", |(_, tag)| tag);
        let tag = tag_of(node, parent, inside());
        if node.role == Role::Text
            && (node.rect.is_none() || open.iter().any(|(_, tag)| matches!(*tag, "math" | "code")))
        {
            builder.text(&plain_letters(&node.name, parent));
            continue;
        }
        builder.open(tag);
        open.push((node.depth, tag));
        describe(&mut builder, node, tag);
        if let Some(start) = (tag == "ol").then(|| first_number(inside())).flatten() {
            builder.attr("start", &start.to_string());
        }
        // Windows gives a link or a heading that holds only text no children.
        let is_named_by_text = matches!(
            node.role,
            Role::Heading | Role::Link | Role::Item | Role::Cell | Role::HeaderCell
        );
        if node.role == Role::Text || is_named_by_text && inside().next().is_none() {
            builder.text(&node.name);
        }
    }
    builder.finish()
}

/// The nodes of a page that was read in some other way, for a snapshot.
pub fn from_page(page: &Page) -> Vec<Node> {
    let mut depths = vec![0; page.node_count()];
    let nodes = page.descendants(page.root()).map(|id| {
        let depth =
            page.parent(id).and_then(|parent| depths.get(parent.index()).copied()).unwrap_or(0);
        if let Some(slot) = depths.get_mut(id.index()) {
            *slot = depth + 1;
        }
        if let Some(text) = page.as_text(id) {
            return Node { depth, role: Role::Text, name: text.to_owned(), ..Node::default() };
        }
        let attrs =
            page.attrs(id).map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut node = Node { depth, attrs, ..Node::default() };
        node.set("tag", page.tag(id));
        if let Some(Layout { block, preformatted, rect }) = page.layout(id) {
            if !matches!(page.tag(id), "math") {
                node.set("display", if block { "block" } else { "inline" });
            }
            node.set("white-space", if preformatted { "pre" } else { "normal" });
            node.rect = Some([rect.x, rect.y, rect.width, rect.height]);
        }
        node
    });
    nodes.collect()
}

fn describe(builder: &mut Builder, node: &Node, tag: &str) {
    for (name, value) in &node.attrs {
        match name.as_str() {
            "tag" | "white-space" | "display" if tag != "math" => {}
            "url" => builder.attr(if tag == "a" { "href" } else { "src" }, value),
            _ => builder.attr(name, value),
        }
    }
    if node.role != Role::Text && !node.name.is_empty() {
        builder.attr(if tag == "img" { "alt" } else { "aria-label" }, &node.name);
    }
    let block = match node.attr("display") {
        Some(display) => !(display.starts_with("inline") || matches!(display, "contents" | "math")),
        None => !tags::is_inline(tag),
    };
    // An accessibility tree's text has had its white space collapsed already.
    let preformatted = node.attr("white-space") != Some("normal");
    let [x, y, width, height] = node.rect.unwrap_or_default();
    if node.rect.is_some() || node.attr("tag").is_none() || node.attr("display").is_some() {
        builder.layout(Layout { block, preformatted, rect: Rect { x, y, width, height } });
    }
}

fn tag_of<'a>(node: &'a Node, parent: &str, mut inside: impl Iterator<Item = &'a Node>) -> &'a str {
    let given = node.attr("tag").filter(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()));
    let level = || node.attr("level").and_then(|level| level.parse::<usize>().ok()?.checked_sub(1));
    match (node.role, given) {
        (Role::Heading, _) => {
            level().and_then(|at| tags::HEADINGS.get(at).copied()).or(given).unwrap_or("h2")
        }
        (Role::Button, _) => "button",
        (Role::Textbox, _) => "textarea",
        (_, Some(tag)) => tag,
        (Role::Text, _) => "span",
        (Role::Paragraph, _) => "p",
        (Role::Link, _) => "a",
        (Role::Image, _) => "img",
        (Role::List, _) if first_number(&mut inside).is_some() => "ol",
        (Role::List, _) => "ul",
        (Role::Item, _) => "li",
        (Role::Group, _) if matches!(parent, "ul" | "ol") => "li",
        (Role::Table, _) => "table",
        (Role::Row, _) => "tr",
        (Role::Cell, _) => "td",
        (Role::HeaderCell, _) => "th",
        (Role::Quote, _) => "blockquote",
        (Role::Code, _) if parent != "pre" && inside.any(|node| node.name.contains('\n')) => "pre",
        (Role::Code, _) => "code",
        (Role::Strong, _) => "strong",
        (Role::Emphasis, _) => "em",
        (Role::Separator, _) => "hr",
        (Role::Group, _) if node.attr("tag").is_some() => "span",
        (Role::Document | Role::Group | Role::Marker, _) => "div",
    }
}

fn first_number<'a>(inside: impl Iterator<Item = &'a Node>) -> Option<u32> {
    inside
        .take(3)
        .find(|node| node.role == Role::Marker)?
        .name
        .trim()
        .trim_end_matches('.')
        .parse()
        .ok()
}

/// Chrome reports a formula's variables in the italic letters that it draws them with.
fn plain_letters(text: &str, parent: &str) -> String {
    let plain = |c: char| match u32::from(c) {
        code @ 0x1d434..=0x1d44d => char::from_u32(code - 0x1d434 + u32::from('A')),
        code @ 0x1d44e..=0x1d467 => char::from_u32(code - 0x1d44e + u32::from('a')),
        code @ 0x1d6fc..=0x1d714 => char::from_u32(code - 0x1d6fc + u32::from('α')),
        0x210e => Some('h'),
        _ => None,
    };
    text.chars().map(|c| plain(c).filter(|_| parent == "mi").unwrap_or(c)).collect()
}
