//! The rules of a page's style sheets that bear on visibility, or strike text out.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashMap;
use memchr::{memchr, memchr3};

use super::declarations::Declarations;
use crate::{NodeId, Page, Selector};

/// Keeps the work for each element constant, however many rules name one class.
const MAX_RULES_PER_KEY: usize = 24;
/// Media queries are answered for a desktop window of this width.
const VIEWPORT: f32 = 1280.0;

pub(super) struct Rule<'a> {
    pub selector: &'a str,
    pub declarations: Declarations,
    pub order: usize,
    /// Most rules are for elements that the page does not have, and are never parsed.
    parsed: OnceCell<Option<Selector>>,
}

/// Rules by their scope and by a class, id or tag that their subject must have.
#[derive(Default)]
pub(super) struct Rules<'a> {
    by_key: HashMap<(u32, Cow<'a, str>), Vec<Rule<'a>>>,
    count: usize,
    has_strikes: bool,
}

impl<'a> Rules<'a> {
    pub fn add_sheet(&mut self, css: &'a str, scope: u32, with_colours: bool) {
        let bytes = css.as_bytes();
        let (mut start, mut at) = (0, 0);
        // The depth of at-rules, counted from the outermost that does not apply.
        let mut skipped = 0_usize;
        while let Some(found) = bytes.get(at..).and_then(|rest| memchr3(b'{', b'}', b'*', rest)) {
            let (before, after) = css.split_at(at + found);
            at = before.len() + 1;
            if after.starts_with('*') {
                if before.ends_with('/') {
                    at += after.find("*/").map_or(after.len(), |end| end + 1);
                    start = at;
                }
                continue;
            }
            let prelude = before.get(start..).unwrap_or_default();
            let prelude = prelude.rsplit(';').next().unwrap_or_default().trim_ascii();
            if after.starts_with('}') {
                skipped = skipped.saturating_sub(1);
            } else if prelude.starts_with('@') {
                skipped += usize::from(skipped > 0 || !applies(prelude));
            } else {
                let end = memchr(b'}', after.as_bytes()).unwrap_or(after.len());
                if skipped == 0 {
                    self.add_rule(
                        prelude,
                        after.get(1..end).unwrap_or_default(),
                        scope,
                        with_colours,
                    );
                }
                at += end;
            }
            start = at;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn with_key(&self, scope: u32, key: &'a str) -> &[Rule<'a>] {
        self.by_key.get(&(scope, key.into())).map_or(&[], Vec::as_slice)
    }

    fn add_rule(&mut self, selectors: &'a str, block: &str, scope: u32, with_colours: bool) {
        let declarations = Declarations::parse(block);
        let paints = declarations.colour.is_some() || declarations.background.is_some();
        let matters = declarations.hides | declarations.shows != 0
            || (with_colours && paints)
            || declarations.strikes == Some(true);
        if !matters && (declarations.strikes.is_none() || !self.has_strikes) {
            return;
        }
        self.has_strikes |= declarations.strikes == Some(true);
        self.count += 1;
        for selector in selectors.split(',').map(str::trim_ascii) {
            let subject = selector.rsplit([' ', '>', '+', '~']).next().unwrap_or_default();
            if subject.contains("::") || subject.ends_with(":before") || subject.ends_with(":after")
            {
                continue;
            }
            let subject = if subject.contains('\\') {
                subject
            } else {
                subject.split([':', '[']).next().unwrap_or_default()
            };
            let names = subject.split(['.', '#']).filter(|name| !name.is_empty());
            // The tag is too common a key when there is a class or an id.
            let has_tag = !subject.starts_with(['.', '#']) && subject.contains(['.', '#']);
            for name in names.skip(usize::from(has_tag)) {
                let key =
                    if name.contains('\\') { name.replace('\\', "").into() } else { name.into() };
                let rules = self.by_key.entry((scope, key)).or_default();
                // Most rules that take a line away are about the underlining of links.
                let undoes = || rules.iter().any(|rule| rule.declarations.strikes == Some(true));
                if rules.len() < MAX_RULES_PER_KEY && (matters || undoes()) {
                    let parsed = OnceCell::new();
                    rules.push(Rule { selector, declarations, order: self.count, parsed });
                }
            }
        }
    }
}

impl Rule<'_> {
    /// Whether the selector is one class, id or tag and no more.
    pub fn is_plain(&self) -> bool {
        !self
            .selector
            .get(1..)
            .unwrap_or_default()
            .contains([' ', '>', '+', '~', '.', '#', ':', '['])
    }

    /// False for anything beyond tags, classes, ids, and child and descendant combinators.
    /// An attribute is often a state that a click changes, so what it hides stays.
    pub fn matches(&self, page: &Page, node: NodeId) -> bool {
        let parse = || Selector::parse(self.selector).filter(|_| !self.selector.contains('['));
        self.parsed.get_or_init(parse).as_ref().is_some_and(|it| it.matches(page, node))
    }
}

/// Whether the rules inside an at-rule, or under a `media` attribute, apply on a desktop screen.
pub(super) fn applies(condition: &str) -> bool {
    if condition.starts_with('@') && !condition.starts_with("@media") {
        return condition.starts_with("@layer");
    }
    let mut parts = condition.split('(');
    let medium = parts.next().unwrap_or_default();
    let is_screen =
        !medium.contains("not ") && (!medium.contains("print") || medium.contains("screen"));
    is_screen
        && parts.all(|feature| {
            let Some((name, value)) = feature.split_once([':', '=']) else { return false };
            let digits = value.trim_start().split(|c: char| !c.is_ascii_digit()).next();
            let size = digits.and_then(|digits| digits.parse::<f32>().ok()).unwrap_or(f32::NAN);
            let size = if value.contains("em") { size * 16.0 } else { size };
            match name.trim() {
                "min-width" | "width>" | "width >" => size <= VIEWPORT,
                "max-width" | "width<" | "width <" => size >= VIEWPORT,
                _ => false,
            }
        })
}
