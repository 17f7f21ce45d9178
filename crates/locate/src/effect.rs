//! What a control sends or shows, in a form that a lock file may hold.

use tabreel_page::NodeId;

use crate::names::Counted;
use crate::noise::{is_generated, is_state};
use crate::words::{stems, tidy};
use crate::{Dom, Features};

/// With one of these, a link to a record's page may delete the record.
const METHODS: [&str; 7] =
    ["data-method", "data-turbo-method", "hx-get", "hx-post", "hx-put", "hx-patch", "hx-delete"];
/// How the attributes begin by which a script takes a link over.
const HOOKS: [&str; 7] = ["on", "data-", "hx-", "ng-", "x-on", "@", "jsaction"];
/// A larger picture is content, which changes from run to run.
const LARGEST_ICON: f32 = 48.0;

impl Features {
    /// Makes it a link to `href`. `method` is whatever else decides what following it does.
    pub fn link_to(&mut self, href: &str, method: &str) {
        let href = href.trim();
        self.href = tidy(href.split_inclusive('?').next().unwrap_or_default(), 120);
        self.effect = digest(&[href.strip_prefix(&self.href).unwrap_or(href), method]);
        self.has_target = !href.is_empty()
            && !href.to_lowercase().starts_with("javascript:")
            && href != "about:blank"
            && !["#", "#!", "#0"].iter().any(|nowhere| href.ends_with(nowhere));
        self.is_vague = href.strip_prefix('#').is_some_and(|fragment| !is_route(fragment));
    }
}

impl Dom<'_> {
    /// Fills in what `features` says about the use of `node`.
    pub(crate) fn add_effect(&self, node: NodeId, features: &mut Features) {
        let attr = |name| self.attr(node, name);
        if let Some(href) = self.page.attr(node, "href") {
            let given = METHODS.into_iter().filter(|name| !attr(name).is_empty());
            features
                .link_to(href, &given.map(|name| [name, attr(name)].concat()).collect::<String>());
            if let Some(fragment) = self.anchor_within(href) {
                // A script gives the meaning to a link to the page that it is on, unless it names a part.
                let part = self.ids.get(fragment);
                features.has_target &= part.is_some();
                features.is_vague =
                    !part.is_some_and(|part| self.only_shows(node, &features.name, *part));
            }
        } else if attr("name").is_empty() {
        } else if self.is_toggle(node) {
            features.effect = digest(&[attr("name"), attr("value")]);
        } else if features.kind == "submit" {
            let form = self.page.ancestors(node).find(|above| self.page.tag(*above) == "form");
            let action = self.page.attr(node, "formaction");
            let action = action.or_else(|| self.page.attr(form?, "action")).unwrap_or_default();
            // An `<input>` sends its own name, with a default.
            let value = if self.page.tag(node) == "input" { &features.name } else { attr("value") };
            features.effect = digest(&[attr("name"), value, action]);
            features.is_vague =
                value.is_empty() && !form.is_some_and(|form| self.is_told_by_name(node, form));
        }
        if self.is_field(node) && !matches!(attr("autocomplete"), "on" | "off" | "false" | "nope") {
            features.autocomplete = tidy(attr("autocomplete"), 60).to_lowercase();
        }
    }

    /// Whether a form's submit buttons go by their names, which then say what each does.
    fn is_told_by_name(&self, button: NodeId, form: NodeId) -> bool {
        let others = self.page.descendants(form).filter(|it| *it != button && self.submits(*it));
        let names: Vec<_> = others.map(|other| self.attr(other, "name")).collect();
        names.iter().any(|name| !name.is_empty()) && !names.contains(&self.attr(button, "name"))
    }

    /// Whether a link shows no sign of a script, and all of its name is in the heading or the id of `part`.
    fn only_shows(&self, link: NodeId, name: &str, part: NodeId) -> bool {
        let is_hook = |attribute: &str| HOOKS.iter().any(|hook| attribute.starts_with(hook));
        let heading = self.page.subtree(part).take(20).find(|it| self.role(*it) == "heading");
        let heading = heading.map(|heading| self.text(heading, 80)).unwrap_or_default();
        let (said, about) = (stems(name), stems(&format!("{heading} {}", self.attr(part, "id"))));
        self.role(link) == "link"
            && !self.page.attrs(link).any(|(attribute, _)| is_hook(attribute))
            && !said.is_empty()
            && said.is_subset(&about)
    }

    /// Whether a name has what may be a count, and no other control has its words with another number.
    pub(crate) fn has_lone_count(&self, name: &str) -> bool {
        Counted::of(name).is_some_and(|counted| {
            !self.controls().any(|other| counted.is_in_series_with(&self.name(other)))
        })
    }

    /// The fragment of a link to the page that it is on, unless that is a route.
    fn anchor_within<'h>(&self, href: &'h str) -> Option<&'h str> {
        let (document, fragment) = href.split_once('#').unwrap_or((href, ""));
        let is_here = self.page.url().is_some_and(|here| {
            here.join(document)
                .is_ok_and(|there| Some(there.as_str()) == here.as_str().split('#').next())
        });
        ((document.is_empty() || is_here) && !is_route(fragment)).then_some(fragment)
    }

    /// What is drawn in a control that has no name.
    pub(crate) fn icon_digest(&self, node: NodeId) -> String {
        let page = self.page;
        let marks = page.descendants(node).take(20).flat_map(|inner| {
            let is_small =
                page.layout(inner).is_none_or(|layout| layout.rect.width <= LARGEST_ICON);
            let file =
                self.attr(inner, "src").split('?').next().and_then(|path| path.rsplit('/').next());
            let sprite =
                ["href", "xlink:href"].map(|name| self.attr(inner, name).rsplit('#').next());
            let classes =
                page.classes(inner).filter(|class| !is_generated(class) && !is_state(class));
            let drawn = ["d", "points", "data-icon", "name"].map(|name| self.attr(inner, name));
            classes
                .chain(file.filter(|_| is_small))
                .chain(sprite.into_iter().flatten())
                .chain(drawn)
        });
        digest(&marks.filter(|mark| !mark.is_empty()).collect::<Vec<_>>())
    }

    /// The figure in a control that its markup calls a count.
    pub(crate) fn badge(&self, node: NodeId) -> String {
        let is_badge = |inner: &NodeId| {
            let mut words = self.page.classes(*inner).flat_map(|class| class.split(['-', '_']));
            self.page.tag(*inner) == "sup"
                || words
                    .any(|word| matches!(word, "badge" | "count" | "counter" | "Counter" | "pill"))
        };
        let is_figure = |text: &String| {
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+')
        };
        let badges = self.page.descendants(node).take(20).filter(is_badge);
        badges.map(|badge| self.text(badge, 8)).find(is_figure).unwrap_or_default()
    }
}

fn is_route(fragment: &str) -> bool {
    fragment.len() > 2 && fragment.contains('/')
}

/// Empty if every part is. It is kept too short to give away a token in an address.
fn digest(parts: &[&str]) -> String {
    if parts.iter().all(|part| part.is_empty()) {
        return String::new();
    }
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = parts.join("\0").bytes().fold(0x811c_9dc5, mix);
    format!("{:04x}", (hash >> 16) ^ (hash & 0xffff))
}
