//! Writing locators for an element. Each is checked to match it and nothing else.

use tabreel_page::NodeId;

use crate::matching::TEST_IDS;
use crate::noise::{is_generated, is_state};
use crate::{Dom, Kind, Locator, Purpose, Stability};

/// How a script names an element.
#[derive(Clone, Debug)]
pub struct Address {
    /// Best first.
    pub locators: Vec<Ranked>,
    /// The text of the record or section in which the locators are unique, if they are not on the page.
    pub within: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Ranked {
    pub locator: Locator,
    pub confidence: f64,
    pub stability: Stability,
    pub reasoning: &'static str,
}

pub fn address_of(dom: &Dom, node: NodeId, purpose: Purpose) -> Address {
    let proposed = proposals(dom, node, purpose);
    let setting = dom.setting(node);
    let unique = |within: Option<&str>| -> Vec<Ranked> {
        let is_unique = |matches: &Vec<NodeId>| {
            within.map_or_else(|| matches.clone(), |text| dom.within_text(matches, text)) == [node]
        };
        proposed
            .iter()
            .filter(|(_, matches)| is_unique(matches))
            .map(|(ranked, _)| ranked.clone())
            .collect()
    };
    // An id or a name that is unique only by numbering the rows would follow the position, not the record.
    let name = dom.name(node);
    let has_twins = dom
        .controls()
        .any(|other| other != node && dom.role(other) == dom.role(node) && dom.name(other) == name);
    let on_page = unique(None);
    let key = (has_twins
        || on_page.is_empty() && (purpose == Purpose::Read || !dom.is_control(node)))
    .then(|| dom.key_for(node, purpose))
    .flatten();
    let section = Some(setting.section).filter(|section| !section.is_empty() && on_page.is_empty());
    for within in key.into_iter().chain(section) {
        let mut locators = unique(Some(&within));
        let is_numbered = |ranked: &Ranked| {
            ranked.locator.named.is_none()
                && ranked.locator.value.contains(|letter: char| letter.is_ascii_digit())
        };
        if !locators.iter().all(is_numbered) {
            locators.retain(|ranked| !is_numbered(ranked));
            return Address { locators, within: Some(within) };
        }
    }
    let by_position = || vec![Ranked::of(Locator::new(Kind::Selector, path_to(dom, node)))];
    Address { locators: if on_page.is_empty() { by_position() } else { on_page }, within: None }
}

/// Each locator that fits the element, with all that it matches.
fn proposals(dom: &Dom, node: NodeId, purpose: Purpose) -> Vec<(Ranked, Vec<NodeId>)> {
    let written = |name| {
        Some(dom.attr(node, name).trim()).filter(|value| !value.is_empty() && value.len() <= 120)
    };
    let chosen = |name| written(name).filter(|value| !is_generated(value));
    let (role, name, label) = (dom.role(node), dom.name(node), dom.label(node));
    // What is read changes from run to run, so it cannot be what names the element.
    let is_worded = |text: &&str| {
        !text.is_empty()
            && text.chars().count() <= 80
            && (purpose != Purpose::Read || dom.is_control(node))
    };
    let text = if dom.is_field(node) { String::new() } else { dom.text(node, 81) };
    let of = |kind| move |value: &str| Locator::new(kind, value);
    let by_role = Some(name.as_str())
        .filter(is_worded)
        .filter(|_| !role.is_empty())
        .map(|name| Locator::role(role, name));
    let by_role_alone = matches!(role, "status" | "alert" | "main" | "table")
        .then(|| Locator::new(Kind::Role, role));
    let semantic = [
        TEST_IDS.into_iter().find_map(chosen).map(of(Kind::TestId)),
        written("aria-label").map(of(Kind::AriaLabel)),
        chosen("name").map(of(Kind::Name)),
        Some(label.trim_end_matches([':', '*', ' '])).filter(is_worded).map(of(Kind::Label)),
        by_role.filter(|_| label.is_empty()).or(by_role_alone),
        chosen("id").map(of(Kind::Id)),
        Some(text.as_str()).filter(is_worded).map(of(Kind::Text)),
        written("placeholder").map(of(Kind::Placeholder)),
    ];
    let semantic = semantic.into_iter().flatten().map(|locator| {
        let matches = dom.matches(&locator, purpose);
        (Ranked::of(locator), matches)
    });
    semantic.chain(by_style(dom, node, purpose)).collect()
}

/// The shortest CSS of one or two steps that narrows the matches down furthest.
fn by_style(dom: &Dom, node: NodeId, purpose: Purpose) -> Option<(Ranked, Vec<NodeId>)> {
    let page = dom.page;
    let is_plain = |word: &&str| {
        !is_generated(word)
            && word.starts_with(char::is_alphabetic)
            && word.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    };
    let classes = |node| {
        page.classes(node)
            .filter(is_plain)
            .filter(|class| !is_state(class))
            .take(3)
            .map(|class| (".", class))
    };
    let own = classes(node).map(Some).chain([None]);
    // A selector cannot reach across the edge of a shadow tree.
    let above = page
        .ancestors(node)
        .take_while(|above| page.attr(*above, ":host").is_none() && page.tag(*above) != "body")
        .take(5);
    let marks = above.flat_map(|above| {
        page.attr(above, "id")
            .filter(is_plain)
            .map(|id| ("#", id))
            .into_iter()
            .chain(classes(above))
    });
    let scopes: Vec<_> = [None].into_iter().chain(marks.map(Some)).collect();
    let has = |node, (sign, word): (&str, &str)| {
        if sign == "#" { page.attr(node, "id") == Some(word) } else { page.has_class(node, word) }
    };
    let same_tag: Vec<_> =
        dom.elements().filter(|other| page.tag(*other) == page.tag(node)).collect();
    let pairs = own
        .flat_map(|own| scopes.iter().map(move |scope| (*scope, own)))
        .filter(|pair| *pair != (None, None));
    let tried = pairs.map(|(scope, own)| {
        let fits = |other: &NodeId| {
            own.is_none_or(|own| has(*other, own))
                && scope.is_none_or(|scope| page.ancestors(*other).any(|above| has(above, scope)))
        };
        let written = |mark: Option<(&str, &str)>| {
            mark.map(|(sign, word)| format!("{sign}{word}")).unwrap_or_default()
        };
        let css = format!("{} {}{}", written(scope), page.tag(node), written(own));
        (
            css.trim().to_owned(),
            dom.suited(same_tag.iter().copied().filter(fits).collect(), purpose),
        )
    });
    let (css, matches) = tried.min_by_key(|(_, matches)| matches.len())?;
    Some((Ranked::of(Locator::new(Kind::Selector, css)), matches))
}

fn path_to(dom: &Dom, node: NodeId) -> String {
    let page = dom.page;
    let is_inside = |node: &NodeId| {
        page.attr(*node, ":host").is_none() && !matches!(page.tag(*node), "html" | "#document")
    };
    let steps = [node].into_iter().chain(page.ancestors(node).take_while(is_inside)).map(|step| {
        let siblings = page.parent(step).into_iter().flat_map(|parent| page.child_elements(parent));
        let alike: Vec<_> = siblings.filter(|other| page.tag(*other) == page.tag(step)).collect();
        match alike.iter().position(|other| *other == step).filter(|_| alike.len() > 1) {
            Some(index) => format!("{}:nth-of-type({})", page.tag(step), index + 1),
            None => page.tag(step).to_owned(),
        }
    });
    steps.collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join(" > ")
}

impl Ranked {
    pub fn of(locator: Locator) -> Self {
        let (confidence, reasoning) = match locator.kind {
            Kind::TestId => (0.95, "A test id is put there to stay."),
            Kind::AriaLabel => (0.9, "Screen readers depend on this label, so it seldom changes."),
            Kind::Name => (0.9, "The server expects this name, so a redesign leaves it alone."),
            Kind::Label | Kind::FormField => (0.85, "This is the label that people read."),
            Kind::Role => (0.85, "Its role and name outlast changes of markup and style."),
            Kind::Id => (0.8, "The id was chosen by a person, but a redesign may rename it."),
            Kind::Text => (0.75, "The wording may be edited or translated."),
            Kind::Placeholder => (0.7, "A placeholder is often reworded."),
            _ if locator.value.contains(" > ") => {
                (0.3, "Only its position tells it from its look-alikes.")
            }
            _ => (0.55, "Classes and structure are the first things that a redesign changes."),
        };
        Self { stability: locator.kind.stability(), locator, confidence, reasoning }
    }
}
