//! The named part of the page that an element sits in.

use tabreel_page::NodeId;

use crate::Dom;
use crate::excerpt::Length;
use crate::words::tidy;

/// How many headings are passed over in search of the one that an element comes under.
const MOST_HEADINGS: usize = 12;
/// How many headings on either side of an element are looked at.
const MOST_APART: usize = 16;
const MOST_NODES: usize = 2000;

impl Dom<'_> {
    pub(crate) fn section_at(&self, node: NodeId, length: Length) -> String {
        let heading = self.headings_over(node).next();
        for above in self.page.ancestors(node) {
            let role = self.role(above);
            let is_named_part = matches!(
                role,
                "dialog"
                    | "alertdialog"
                    | "group"
                    | "radiogroup"
                    | "region"
                    | "form"
                    | "navigation"
                    | "menu"
                    | "tabpanel"
            ) || self.page.tag(above) == "section";
            if is_named_part {
                let legend =
                    self.page.child_elements(above).find(|child| self.page.tag(*child) == "legend");
                let names = [
                    self.referred_text(above, "aria-labelledby", length),
                    self.attr(above, "aria-label").to_owned(),
                ];
                let mut names =
                    names.into_iter().chain(legend.map(|legend| self.text(legend, length.or(80))));
                if let Some(name) = names.find(|name| !name.is_empty()) {
                    let heading = heading
                        .filter(|heading| self.page.contains(above, *heading))
                        .map(|heading| self.text(heading, length.or(80)));
                    return tidy(
                        &heading
                            .filter(|heading| *heading != name)
                            .map_or(name.clone(), |heading| format!("{name}: {heading}")),
                        length.or(120),
                    );
                }
            }
            if let Some(heading) = heading.filter(|heading| self.page.contains(above, *heading)) {
                return self.text(heading, length.or(80));
            }
            match (role, self.page.tag(above)) {
                ("dialog" | "alertdialog" | "navigation", _) => return role.to_owned(),
                (_, tag @ ("footer" | "header" | "aside")) => return tag.to_owned(),
                _ => {}
            }
        }
        String::new()
    }

    /// The page's title, where the element's heading is only its subtitle. Otherwise empty.
    pub(crate) fn title_over(&self, node: NodeId) -> String {
        let page = self.page;
        let title = self.headings_over(node).next().and_then(|subtitle| {
            let siblings =
                || page.parent(subtitle).into_iter().flat_map(|p| page.child_elements(p));
            let title = siblings().take_while(|other| *other != subtitle).last()?;
            let is_lone =
                siblings().filter(|other| page.tag(*other) == page.tag(subtitle)).count() == 1;
            (page.tag(title) == "h1" && is_lone).then_some(title)
        });
        title.map(|title| self.text(title, 80)).unwrap_or_default()
    }

    /// The heading beyond some panes, where the element's nearest heading is one of theirs. Otherwise empty.
    pub(crate) fn heading_beyond_panes(&self, node: NodeId) -> String {
        let mut headings = self.headings_over(node).take(MOST_HEADINGS).enumerate();
        let beyond = headings.find(|(_, heading)| !self.is_of_a_pane(*heading, node));
        let beyond = beyond.filter(|(passed, _)| *passed > 0);
        beyond.map(|(_, heading)| self.text(heading, 80)).unwrap_or_default()
    }

    /// Empty unless the element is pressed, and is in a form.
    pub(crate) fn labels_before(&self, node: NodeId) -> Vec<String> {
        let page = self.page;
        let form = page.ancestors(node).find(|above| page.tag(*above) == "form");
        let form = form.filter(|_| self.is_control(node) && !self.takes_value(node));
        let earlier = form.into_iter().flat_map(|form| page.descendants(form)).take(MOST_NODES);
        let labels =
            earlier.filter(|other| *other < node && matches!(page.tag(*other), "label" | "legend"));
        labels.map(|label| self.text(label, 80)).collect()
    }

    /// The headings and legends of the other parts of the page.
    pub(crate) fn headings_apart(&self, node: NodeId) -> Vec<String> {
        let page = self.page;
        // After a section that has ended, an element is in no part.
        let is_closed = |above: NodeId| {
            matches!(page.tag(above), "section" | "article" | "aside")
                && !page.contains(above, node)
        };
        if self
            .headings_over(node)
            .next()
            .is_some_and(|nearest| page.ancestors(nearest).any(is_closed))
        {
            return Vec::new();
        }
        // Its own are the nearest heading, and each one of a higher level before that.
        let mut level = "h9";
        let own: Vec<_> = self
            .headings_over(node)
            .take(MOST_APART)
            .filter(|heading| {
                let is_own = page.tag(*heading) < level;
                level = level.min(page.tag(*heading));
                is_own
            })
            .collect();
        let before = self.headings.partition_point(|heading| *heading < node);
        let near =
            self.headings.iter().skip(before.saturating_sub(MOST_APART)).take(2 * MOST_APART);
        let legends = self.legends.iter().take(MOST_APART).filter(|legend| {
            page.parent(**legend).is_some_and(|group| !page.contains(group, node))
        });
        let apart = near.filter(|heading| !own.contains(heading)).chain(legends);
        apart.map(|heading| self.text(*heading, 80)).collect()
    }

    /// The nearest first.
    fn headings_over(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let before = self.headings.partition_point(|heading| *heading < node);
        let earlier = self.headings.iter().take(before).rev().copied();
        earlier.filter(move |heading| !self.page.contains(*heading, node))
    }

    /// Whether a heading names one of several panes that stand together, with `node` outside them all.
    fn is_of_a_pane(&self, heading: NodeId, node: NodeId) -> bool {
        let page = self.page;
        let apart = page.ancestors(heading).take_while(|above| !page.contains(*above, node)).last();
        apart.is_some_and(|apart| {
            let first = self.headings.partition_point(|other| *other < apart);
            let within =
                self.headings.iter().skip(first).take_while(|other| page.contains(apart, **other));
            within.take(MOST_HEADINGS).any(|other| {
                page.tag(*other) == page.tag(heading) && page.parent(*other) != page.parent(heading)
            })
        })
    }
}
