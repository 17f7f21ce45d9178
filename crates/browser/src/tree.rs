//! The walker's flat tree, and the assembly of a page from frames and gathered rows.

use std::collections::HashMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use tabreel_page::{Builder, Layout, Page, Rect};
use url::Url;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Open(Element),
    Text(String),
    Close,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
pub struct Element {
    /// Stays with the element for as long as it lives.
    pub id: u32,
    pub tag: String,
    pub flags: u8,
    /// x, y, width and height, unchanged by scrolling; empty if it has no box.
    pub place: Vec<f32>,
    /// Names and values, in turn.
    pub attributes: Vec<String>,
}

/// A document with all that was gathered in it.
#[derive(Debug, Default)]
pub struct Tree {
    pub items: Vec<Item>,
    pub base: Option<Url>,
    /// Every row of each virtualised list, to stand in for the few that the snapshot holds.
    pub lists: HashMap<u32, Vec<Item>>,
    pub frames: HashMap<u32, Tree>,
    /// What is missing from an element, which becomes its attribute `:gap`.
    pub gaps: HashMap<u32, String>,
    /// Each element is given its id, as the attribute `:id`.
    pub has_handles: bool,
}

impl Element {
    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attrs().find(|(found, _)| *found == name).map(|(_, value)| value)
    }

    fn attrs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.as_chunks().0.iter().map(|[name, value]| (name.as_str(), value.as_str()))
    }

    pub fn is_block(&self) -> bool {
        self.flags & 1 != 0
    }

    pub fn rect(&self) -> Option<Rect> {
        let [x, y, width, height] = *self.place.first_chunk()?;
        Some(Rect { x, y, width, height })
    }
}

/// The items inside an element that has just opened, and those after it has closed.
pub fn split_content(items: &[Item]) -> (&[Item], &[Item]) {
    let mut depth = 0usize;
    let close = items.iter().position(|item| {
        match item {
            Item::Open(_) => depth += 1,
            Item::Close if depth == 0 => return true,
            Item::Close => depth -= 1,
            Item::Text(_) => {}
        }
        false
    });
    let (content, rest) = items.split_at(close.unwrap_or(items.len()));
    (content, rest.get(1..).unwrap_or_default())
}

/// An element, and the items inside it.
pub fn find(items: &[Item], id: u32) -> Option<(&Element, &[Item])> {
    let at =
        items.iter().position(|item| matches!(item, Item::Open(element) if element.id == id))?;
    match items.get(at..)?.split_first()? {
        (Item::Open(element), rest) => Some((element, split_content(rest).0)),
        _ => None,
    }
}

impl Tree {
    pub fn into_page(self, url: Option<Url>) -> Page {
        let mut builder = Builder::rendered(url);
        self.write(&self.items, false, &mut builder);
        builder.finish()
    }

    /// All its text, and that of its gathered rows.
    pub fn text(&self) -> String {
        let items = self.items.iter().chain(self.lists.values().flatten());
        items
            .filter_map(|item| if let Item::Text(text) = item { Some(text.as_str()) } else { None })
            .collect()
    }

    fn write(&self, mut items: &[Item], framed: bool, builder: &mut Builder) {
        while let Some((item, rest)) = items.split_first() {
            items = rest;
            match item {
                Item::Text(text) => builder.text(text),
                Item::Close => builder.close(),
                Item::Open(element) if framed && element.tag == "head" => {
                    items = split_content(rest).1
                }
                Item::Open(element) => {
                    self.open(element, framed, builder);
                    if let Some(frame) = self.frames.get(&element.id) {
                        frame.write(&frame.items, true, builder);
                    } else if let Some(rows) = self.lists.get(&element.id) {
                        // The rows come from the page, so they must not be able to name their own list.
                        let (base, has_handles) = (self.base.clone(), self.has_handles);
                        let bare = Self { base, has_handles, ..Self::default() };
                        bare.write(rows, framed, builder);
                        builder.close();
                        items = split_content(rest).1;
                    }
                }
            }
        }
    }

    fn open(&self, element: &Element, framed: bool, builder: &mut Builder) {
        let is_document = matches!(element.tag.as_str(), "html" | "body");
        builder.open(if framed && is_document { "div" } else { &element.tag });
        for (name, value) in element.attrs() {
            match self.base.as_ref().filter(|_| framed).and_then(|base| absolute(base, name, value))
            {
                Some(value) => builder.attr(name, &value),
                None => builder.attr(name, value),
            }
        }
        if let Some(missing) = self.gaps.get(&element.id) {
            builder.attr(":gap", missing);
        }
        if self.has_handles {
            builder.attr(":id", &element.id.to_string());
        }
        if let Some(rect) = element.rect() {
            builder.layout(Layout {
                block: element.is_block(),
                preformatted: element.flags & 2 != 0,
                rect,
            });
        }
    }
}

/// A frame's addresses are relative to the frame, which the page tree does not know.
fn absolute(base: &Url, name: &str, value: &str) -> Option<String> {
    if name.ends_with("srcset") {
        let candidates = value.split(", ").map(|candidate| {
            let (address, size) =
                candidate.trim().split_once(' ').unwrap_or((candidate.trim(), ""));
            Some(format!("{} {size}", base.join(address).ok()?))
        });
        return Some(candidates.collect::<Option<Vec<_>>>()?.join(", "));
    }
    let is_address = name.ends_with("src") || matches!(name, "href" | "poster" | "data-original");
    (is_address && !value.is_empty() && !value.starts_with('#'))
        .then(|| base.join(value).ok())?
        .map(String::from)
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ItemVisitor;
        impl<'de> Visitor<'de> for ItemVisitor {
            type Value = Item;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an element, a text or 0")
            }

            fn visit_u64<E>(self, _: u64) -> Result<Item, E> {
                Ok(Item::Close)
            }

            fn visit_str<E>(self, text: &str) -> Result<Item, E> {
                Ok(Item::Text(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<Item, A::Error> {
                Element::deserialize(de::value::SeqAccessDeserializer::new(fields)).map(Item::Open)
            }
        }
        deserializer.deserialize_any(ItemVisitor)
    }
}
