//! What a saved page hides or strikes out, as far as its attributes and its own styles tell.
//!
//! This is no cascade. An element is hidden when something plainly hides it and nothing suggests
//! that a person could reveal it; in doubt it stays, since lost content is the worse fault.

mod cloak;
mod declarations;
mod sheet;

use foldhash::HashSet;

use crate::{NodeId, Page};
use declarations::{Colour, DISPLAY, Declarations, OPACITY, TEXT, VISIBILITY, Ways, alike, colour};
use sheet::{Rule, Rules};

/// Colours are compared across elements only when all of a page's CSS is at hand and this small.
const MAX_CSS_FOR_COLOURS: usize = 16 * 1024;

pub(crate) fn apply(page: &mut Page, scopes: &[u32]) {
    let Styled { mut hidden, struck } = Styles::of(page, scopes).styled_elements();
    cloak::spare_cloaked_content(page, &mut hidden);
    for (id, _) in hidden {
        if let Some(node) = page.nodes.get_mut(id.index()) {
            node.hidden = true;
        }
    }
    for id in struck {
        if let Some(node) = page.nodes.get_mut(id.index()) {
            node.struck = true;
        }
    }
}

struct Styled {
    hidden: Vec<(NodeId, Ways)>,
    struck: Vec<NodeId>,
}

struct Styles<'a> {
    page: &'a Page,
    scopes: &'a [u32],
    rules: Rules<'a>,
    /// Ids that a tab or a disclosure button points at.
    controlled: HashSet<&'a str>,
    lacks_sheets: bool,
    knows_colours: bool,
}

impl<'a> Styles<'a> {
    fn of(page: &'a Page, scopes: &'a [u32]) -> Self {
        let (mut sheets, mut controlled, mut lacks_sheets) =
            (Vec::new(), HashSet::default(), false);
        for id in page.subtree(page.root()) {
            match page.tag(id) {
                "style" | "link" => {
                    match page.children(id).next().and_then(|text| page.as_text(text)) {
                        Some(css) if page.attr(id, "media").is_none_or(sheet::applies) => {
                            sheets.push((id, css))
                        }
                        _ => {
                            lacks_sheets |=
                                page.attr(id, "rel").is_some_and(|rel| rel.contains("stylesheet"))
                        }
                    }
                }
                _ => {
                    let targets = page.attrs(id).filter(|(name, _)| {
                        matches!(
                            *name,
                            "aria-controls" | "data-target" | "data-bs-target" | "data-tab"
                        )
                    });
                    controlled.extend(targets.map(|(_, target)| target.trim_start_matches('#')));
                }
            }
        }
        let size: usize = sheets.iter().map(|(_, css)| css.len()).sum();
        let knows_colours = !lacks_sheets && size <= MAX_CSS_FOR_COLOURS;
        let mut rules = Rules::default();
        for (id, css) in sheets {
            rules.add_sheet(css, scopes.get(id.index()).copied().unwrap_or(0), knows_colours);
        }
        Self { page, scopes, rules, controlled, lacks_sheets, knows_colours }
    }

    fn styled_elements(&self) -> Styled {
        let page = self.page;
        let (mut hidden, mut struck) = (Vec::new(), Vec::new());
        let mut backgrounds = vec![(page.root(), Colour::Rgb([255; 3]))];
        let mut rules = Vec::new();
        for id in page.descendants(page.root()).filter(|&id| page.as_text(id).is_none()) {
            let inline = page.attr(id, "style").map(Declarations::parse).unwrap_or_default();
            self.rules_for(id, &mut rules);
            let mut ways = inline.hides | (self.hidden_by(id, &rules) & !inline.shows);
            if page.attr(id, "hidden").is_some_and(|value| value != "until-found")
                || (page.tag(id) == "dialog" && page.attr(id, "open").is_none())
                || (self.lacks_sheets && inline.shows == 0 && has_hiding_class(page, id))
            {
                ways |= DISPLAY;
            }
            if self.knows_colours && self.blends_in(id, inline, &rules, &mut backgrounds) {
                ways |= TEXT;
            }
            if ways != 0 && !self.can_be_seen(id, ways) {
                hidden.push((id, ways));
            }
            if inline.strikes.unwrap_or_else(|| self.is_struck_by(id, &rules)) {
                struck.push(id);
            }
        }
        Styled { hidden, struck }
    }

    fn is_struck_by(&self, id: NodeId, rules: &[&Rule<'_>]) -> bool {
        let strikes = |rule: &&Rule<'_>| rule.declarations.strikes == Some(true);
        if !rules.iter().any(strikes) {
            return self.lacks_sheets && self.page.has_class(id, "line-through");
        }
        let deciding = rules
            .iter()
            .filter(|rule| rule.declarations.strikes.is_some() && rule.matches(self.page, id));
        deciding.max_by_key(|rule| (!rule.is_plain(), rule.order)).is_some_and(strikes)
    }

    fn rules_for<'s>(&'s self, id: NodeId, rules: &mut Vec<&'s Rule<'a>>) {
        const MAX_CLASSES: usize = 32;
        rules.clear();
        if !self.rules.is_empty() {
            let scope = self.scopes.get(id.index()).copied().unwrap_or(0);
            let classes = self.page.classes(id).take(MAX_CLASSES);
            let keys = classes.chain(self.page.attr(id, "id")).chain([self.page.tag(id)]);
            keys.for_each(|key| rules.extend(self.rules.with_key(scope, key)));
        }
    }

    /// A rule that would show the element in some state (`.open .answer`) marks a disclosure.
    fn hidden_by(&self, id: NodeId, rules: &[&Rule<'_>]) -> Ways {
        let hiding =
            rules.iter().filter(|rule| rule.declarations.hides != 0 && rule.matches(self.page, id));
        hiding.fold(0, |ways, hider| {
            let undoing = rules.iter().filter(|rule| {
                let is_about_tag =
                    !rule.selector.rsplit(' ').next().unwrap_or_default().contains(['.', '#']);
                let could_win =
                    !hider.declarations.important && (rule.order > hider.order || !rule.is_plain());
                could_win && (!is_about_tag || rule.selector.ends_with(hider.selector))
            });
            ways | undoing
                .fold(hider.declarations.hides, |left, rule| left & !rule.declarations.shows)
        })
    }

    fn blends_in(
        &self,
        id: NodeId,
        inline: Declarations,
        rules: &[&Rule<'_>],
        backgrounds: &mut Vec<(NodeId, Colour)>,
    ) -> bool {
        let page = self.page;
        while backgrounds.pop_if(|(owner, _)| !page.contains(*owner, id)).is_some() {}
        let declared = |property: fn(&Declarations) -> Option<Colour>| {
            let setting = rules.iter().filter(|rule| property(&rule.declarations).is_some());
            let matching = setting.filter(|rule| rule.matches(page, id));
            let last = matching.max_by_key(|rule| {
                (!rule.is_plain(), rule.selector.contains(['.', '#']), rule.order)
            });
            property(&inline).or_else(|| property(&last?.declarations))
        };
        let is_beyond_us = rules.iter().any(|rule| {
            rule.declarations.background.is_some() && rule.selector.contains([':', '[', '+', '~'])
        });
        let background =
            declared(|style| style.background).or_else(|| page.attr(id, "bgcolor").map(colour));
        let background = background
            .or((is_beyond_us || page.attr(id, "background").is_some()).then_some(Colour::Unknown));
        backgrounds
            .extend(background.filter(|&own| own != Colour::Transparent).map(|own| (id, own)));
        let text = declared(|style| style.colour).or_else(|| page.attr(id, "color").map(colour));
        matches!((text, backgrounds.last()), (Some(Colour::Rgb(text)), Some(&(_, Colour::Rgb(behind)))) if alike(text, behind))
    }

    fn can_be_seen(&self, id: NodeId, ways: Ways) -> bool {
        const PANELS: [&str; 9] = [
            "tab-pane",
            "tabpanel",
            "tab-content",
            "tabs-panel",
            "tabs__panel",
            "accordion",
            "collaps",
            "spoiler",
            "faq",
        ];
        let page = self.page;
        let name = page.attr(id, "id").unwrap_or_default();
        let class = page.attr(id, "class").unwrap_or_default();
        let below = || page.descendants(id);
        matches!(page.tag(id), "html" | "body")
            || page.attr(id, "role") == Some("tabpanel")
            || (!name.is_empty() && self.controlled.contains(name))
            || PANELS.iter().any(|panel| class.contains(panel))
            || is_folded_row(page, id)
            // Content that React streamed, and whose placeholder was not saved.
            || name.starts_with("S:")
            || (ways & !(OPACITY | VISIBILITY) == 0 && is_animated(page, id))
            || (ways == TEXT && below().any(|node| page.attr(node, "class").or(page.attr(node, "style")).is_some()))
            || (ways == VISIBILITY && below().any(|node| page.attr(node, "style").is_some_and(|style| style.contains("visible"))))
    }
}

/// Whether rows are hidden until their table is unfolded, and not by a filter.
fn is_folded_row(page: &Page, id: NodeId) -> bool {
    const REACH: usize = 32;
    let folds = |table: NodeId| {
        let is_named = page.classes(table).any(|class| {
            ["collapsible", "collapsed", "foldable", "folded"]
                .iter()
                .any(|word| class.contains(word))
        });
        is_named
            || page.descendants(table).take(REACH).any(|node| {
                page.attr(node, "aria-expanded") == Some("false")
                    && page.attr(node, "aria-haspopup").is_none()
                    && page.ancestors(node).take(4).any(|up| page.tag(up) == "caption")
            })
    };
    matches!(page.tag(id), "tr" | "thead" | "tbody" | "tfoot")
        && page.ancestors(id).take(2).find(|&up| page.tag(up) == "table").is_some_and(folds)
}

fn is_animated(page: &Page, id: NodeId) -> bool {
    const MARKS: [&str; 6] = ["anim", "fade", "reveal", "data-w-id", "data-aos", "appear"];
    page.attrs(id).any(|(name, value)| {
        MARKS.iter().any(|mark| name.contains(mark) || (name == "class" && value.contains(mark)))
    })
}

/// Class names that mean the same in every framework, for pages saved without their style sheets.
fn has_hiding_class(page: &Page, id: NodeId) -> bool {
    let hides = |class| {
        matches!(
            class,
            "sr-only"
                | "visually-hidden"
                | "visuallyhidden"
                | "screen-reader-text"
                | "hidden"
                | "tw-hidden"
                | "d-none"
        )
    };
    let is_responsive = |class: &str| {
        class.contains(':')
            || class.starts_with("visible")
            || (class.starts_with("d-") && class != "d-none")
    };
    page.classes(id).any(hides) && !page.classes(id).any(is_responsive)
}
