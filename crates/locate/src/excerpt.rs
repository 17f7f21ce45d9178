//! Text that is cut short for a reader, with a mark where it ends.
//!
//! What is stored or compared is cut without one, and has to stay so: lock files hold such texts.

use std::fmt::Debug;

use tabreel_page::{NodeId, excerpt, marked};

use crate::{Dom, tidy};

/// As a number of characters: no limit.
pub(crate) const WHOLE: usize = usize::MAX / 8;

/// Whether a name is cut as it is in a fingerprint.
#[derive(Clone, Copy)]
pub(crate) enum Length {
    Stored,
    Whole,
}

impl Length {
    pub(crate) fn or(self, stored: usize) -> usize {
        match self {
            Self::Stored => stored,
            Self::Whole => WHOLE,
        }
    }
}

/// Such as `"a", "b" and 3 more`, where there are `total` in all.
pub fn first_of(items: &[impl Debug], most: usize, total: usize) -> String {
    let mut said: Vec<_> = items.iter().take(most).map(|item| format!("{item:?}")).collect();
    let more = total.saturating_sub(said.len());
    said.extend((more > 0).then(|| format!("{more} more")));
    match said.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

impl Dom<'_> {
    pub fn text_excerpt(&self, node: NodeId, most: usize) -> String {
        excerpt(&self.text(node, WHOLE), most)
    }

    /// Something that lies over the page, by what a person sees of it. Few have a role and a name.
    pub fn describe_cover(&self, node: NodeId) -> String {
        let is_labelled =
            ["aria-label", "aria-labelledby"].iter().any(|it| !self.attr(node, it).is_empty());
        let heading = self.page.descendants(node).find(|inner| self.role(*inner) == "heading");
        let words = self.text_excerpt(heading.unwrap_or(node), 60);
        match words.is_empty() || is_labelled && !self.role(node).is_empty() {
            true => self.describe(node),
            false => format!("the pop-up {words:?}"),
        }
    }

    pub fn name_excerpt(&self, node: NodeId) -> String {
        marked(self.name(node), &self.name_at(node, Length::Whole))
    }

    /// One line that tells an element from its look-alikes: its record, or else its section.
    pub fn context_excerpt(&self, node: NodeId) -> String {
        let setting = self.setting(node);
        let whole = match setting.record {
            Some(record) => self.record_text_at(record, node, Length::Whole),
            None => self.section_at(node, Length::Whole),
        };
        marked(setting.summary(), &whole)
    }

    /// Such as `button "Save"`, for messages.
    pub fn describe(&self, node: NodeId) -> String {
        let kind = Some(self.role(node)).filter(|role| !role.is_empty());
        let name = marked(tidy(&self.name(node), 60), &self.name_at(node, Length::Whole));
        match (kind, self.attr(node, "id"), self.page.classes(node).next()) {
            (Some(role), ..) if !name.is_empty() => format!("{role} {name:?}"),
            (_, "", None) => format!("<{}> {name:?}", self.page.tag(node)),
            (_, "", Some(class)) => format!("<{} class={class:?}> {name:?}", self.page.tag(node)),
            (_, id, _) => format!("<{} id={id:?}> {name:?}", self.page.tag(node)),
        }
        .trim_end_matches(" \"\"")
        .to_owned()
    }
}
