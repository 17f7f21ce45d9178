//! Hands tokens to the tree builder.
//!
//! Attributes and raw text go around it, straight into the page's strings: it has no use for
//! them, and interning and copying them is most of its cost.

use std::cell::{RefCell, RefMut};

use html5ever::interface::TreeSink;
use html5ever::tokenizer::{self, Doctype, Tag, TagKind, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{LocalName, local_name};
use url::Url;

use super::Archive;
use super::entities::{decode, unescape};
use super::names::{attribute, is_data, is_frame, is_table_part, is_void, lower, normalise};
use super::sink::{Draft, Handle, Sink};
use super::tokenizer::{Token, Tokenizer};
use crate::builder::store;
use crate::tree::Span;
use crate::{Builder, MAX_BASE_BYTES, MAX_DEPTH};

/// Documents within documents are followed this far, which bounds the recursion of `document`.
const MAX_NESTED_DOCUMENTS: usize = 8;
const MAX_COPIED_LINK_BYTES: usize = 64 * 1024;

pub(super) fn feed(html: &str, url: Option<Url>, archive: &Archive) -> Draft {
    let mut builder = Builder::rendered(url);
    builder.page.rendered = false;
    builder.page.strings.reserve(html.len());
    let sink = Sink(RefCell::new(Draft::new(builder)));
    let tree = TreeBuilder::new(sink, TreeBuilderOpts::default());
    let mut feeder = Feeder {
        tree,
        archive,
        too_deep: Vec::new(),
        deepest_is_open: false,
        depth: 0,
        flat_tables: 0,
    };
    feeder.document(html, None, 0);
    let _ = feeder.send(tokenizer::EOFToken);
    feeder.tree.end();
    feeder.tree.sink.finish()
}

struct Feeder<'a> {
    tree: TreeBuilder<Handle, Sink>,
    archive: &'a Archive,
    /// Open elements at the depth limit. The tree builder scans its stack for most tags, so it
    /// only ever holds the latest of them: each is closed when the next one opens.
    too_deep: Vec<LocalName>,
    deepest_is_open: bool,
    /// Of the latest element.
    depth: usize,
    /// Open tables near the limit. They become plain blocks, since a table cannot be cut in two.
    flat_tables: usize,
}

impl Feeder<'_> {
    fn document(&mut self, source: &str, base: Option<&Url>, nesting: usize) {
        let source = normalise(source);
        let is_xml = source.starts_with("<?xml");
        let mut tokens = Tokenizer::new(&source);
        while let Some(token) =
            tokens.next(|| self.tree.adjusted_current_node_present_but_not_in_html_namespace())
        {
            match token {
                Token::Text(text) => self.text(&unescape(text)),
                Token::Cdata(text) => self.text(text),
                Token::Comment(text) => self.comment(text),
                Token::Doctype => {
                    let doctype = Doctype { name: Some("html".into()), ..Doctype::default() };
                    let _ = self.send(tokenizer::DoctypeToken(doctype));
                }
                Token::Start { name, self_closing } => {
                    let is_empty = self_closing && is_xml;
                    self.start(&lower(name), self_closing, is_empty, &mut tokens, base, nesting);
                }
                Token::End(name) => self.end(LocalName::from(lower(name))),
            }
        }
    }

    fn start(
        &mut self,
        tag: &str,
        self_closing: bool,
        is_empty: bool,
        tokens: &mut Tokenizer<'_>,
        base: Option<&Url>,
        nesting: usize,
    ) {
        // A template may stand anywhere and hold anything, and its end tag closes all inside it,
        // so it is the stand-in for each element that holds a document of its own.
        let holds_document = is_frame(tag);
        self.flat_tables +=
            usize::from(tag == "table" && (self.flat_tables > 0 || self.depth + 8 > MAX_DEPTH));
        let tag = if self.flat_tables > 0 && is_table_part(tag) { "div" } else { tag };
        let name = match tag {
            _ if holds_document => local_name!("template"),
            "frameset" => local_name!("div"),
            _ => LocalName::from(tag),
        };
        if let Some(deepest) = self.too_deep.last().filter(|_| self.deepest_is_open) {
            let _ = self.tag(TagKind::EndTag, deepest.clone(), false);
            self.deepest_is_open = false;
        }
        let before = self.draft().nodes.len();
        let mode = self.tag(TagKind::StartTag, name.clone(), self_closing);
        let Some(element) = self.describe(before, &name, tag, &tokens.attrs, base) else { return };

        let depth = self.draft().nodes[element].depth;
        self.depth = depth;
        if holds_document {
            let attr = |name| attribute(&tokens.attrs, name);
            let (srcdoc, src) = (attr("srcdoc"), attr("src"));
            let inner = if tag == "frame" || is_empty { "" } else { tokens.raw_text(tag) };
            if nesting < MAX_NESTED_DOCUMENTS {
                if tag == "noscript" {
                    self.document(inner, base, nesting + 1);
                } else if let Some(html) = srcdoc {
                    self.document(&html, base, nesting + 1);
                } else if let Some((html, url)) = src.and_then(|src| self.archive.take(&src)) {
                    self.document(&html, url.as_ref().or(base), nesting + 1);
                }
            }
            let _ = self.tag(TagKind::EndTag, name, false);
        } else if let TokenSinkResult::RawData(_) = mode {
            let is_code = tag == "script" && !is_data(attribute(&tokens.attrs, "type"));
            let text = if is_empty { "" } else { tokens.raw_text(tag) };
            match tag {
                _ if is_code => {}
                "title" => self.draft().append_text(element, &unescape(text)),
                "textarea" => self
                    .draft()
                    .append_text(element, &unescape(text.strip_prefix('\n').unwrap_or(text))),
                _ => self.draft().append_text(element, text),
            }
            let _ = self.tag(TagKind::EndTag, name, false);
        } else if mode == TokenSinkResult::Plaintext {
            self.text(tokens.remainder());
        } else if tag == "link" {
            if let Some((css, _)) =
                attribute(&tokens.attrs, "href").and_then(|at| self.archive.take(&at))
            {
                self.draft().append_text(element, &css);
            }
        } else if depth >= MAX_DEPTH {
            if !is_void(tag) {
                self.too_deep.push(name);
                self.deepest_is_open = true;
            }
        } else {
            self.too_deep.clear();
            if is_empty
                && !is_void(tag)
                && self.draft().nodes[element].name.ns == html5ever::ns!(html)
            {
                let _ = self.tag(TagKind::EndTag, name, false);
            }
        }
    }

    fn end(&mut self, mut name: LocalName) {
        if self.flat_tables > 0 && is_table_part(&name) {
            self.flat_tables -= usize::from(name == local_name!("table"));
            name = local_name!("div");
        }
        if self.too_deep.pop_if(|deepest| *deepest == name).is_some()
            && !std::mem::take(&mut self.deepest_is_open)
        {
            return;
        }
        let name = if name == local_name!("frameset") { local_name!("div") } else { name };
        let _ = self.tag(TagKind::EndTag, name, false);
    }

    /// Gives its tag and attributes to the element that a start tag has just made, if it made one.
    fn describe(
        &self,
        nodes_before: usize,
        name: &LocalName,
        tag: &str,
        attrs: &[(&str, &str)],
        base: Option<&Url>,
    ) -> Option<Handle> {
        let mut draft = self.draft();
        let Draft { nodes, builder, last_link, link_copies } = &mut *draft;
        let element = nodes.len() - 1;
        let node = nodes.last_mut().filter(|node| {
            element >= nodes_before
                && (node.name.local == *name || node.name.local.eq_ignore_ascii_case(name))
        })?;
        let page = &mut builder.page;
        let (start, stored) = (page.attrs.len() as u32, page.strings.len());
        for &(key, value) in attrs {
            let key = lower(key);
            // Drawings and whole documents are bulky, and nothing reads them here.
            if matches!(&*key, "d" | "points" | "srcdoc") {
                continue;
            }
            let mut value = decode(value, true);
            if let Some(url) = base.filter(|base| {
                base.as_str().len() <= MAX_BASE_BYTES && (key == "href" || key == "src")
            }) {
                value = url.join(&value).map_or(value, |url| String::from(url).into());
            }
            page.attrs.push((store(&mut page.strings, &key), store(&mut page.strings, &value)));
        }
        node.string = store(&mut page.strings, tag);
        node.attrs = Span { start, end: page.attrs.len() as u32 };
        if tag == "a" {
            *last_link = node.attrs;
            *link_copies = MAX_COPIED_LINK_BYTES / (page.strings.len() - stored).max(1);
        }
        Some(element)
    }

    fn comment(&self, text: &str) {
        let address = match text.trim_start().strip_prefix("saved from url=(") {
            Some(rest) => rest.split_once(')').map(|(_, address)| address),
            None if text.trim_start().starts_with("Page saved with") => {
                text.lines().find_map(|line| line.trim().strip_prefix("url:"))
            }
            None => None,
        };
        let url = address.and_then(|address| Url::parse(address.trim()).ok()).filter(Url::has_host);
        let page = &mut self.draft().builder.page;
        page.url = page.url.take().or(url);
    }

    fn text(&self, text: &str) {
        if !text.is_empty() {
            let _ = self.send(tokenizer::CharacterTokens(text.into()));
        }
    }

    fn tag(&self, kind: TagKind, name: LocalName, self_closing: bool) -> TokenSinkResult<Handle> {
        let tag =
            Tag { kind, name, self_closing, attrs: Vec::new(), had_duplicate_attributes: false };
        self.send(tokenizer::TagToken(tag))
    }

    fn send(&self, token: tokenizer::Token) -> TokenSinkResult<Handle> {
        self.tree.process_token(token, 1)
    }

    fn draft(&self) -> RefMut<'_, Draft> {
        self.tree.sink.0.borrow_mut()
    }
}
