//! What a ref means.

use serde::{Deserialize, Serialize};
use tabreel_page::NodeId;

use crate::Dom;
use crate::stakes::{is_destructive, is_grave};
use crate::words::timeless;

/// All that makes an element the one that was meant. A re-rendered copy has the same identity; a
/// node that now stands in someone else's row has not.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub role: String,
    pub name: String,
    pub record: String,
    pub section: String,
    /// What the other fields of its record hold, which may be all that says whose it is.
    entries: Vec<String>,
    /// Its link, and any key that it or its record carries.
    marks: Vec<String>,
}

impl Identity {
    pub fn of(dom: &Dom, node: NodeId) -> Self {
        let setting = dom.setting(node);
        let keys = [node]
            .into_iter()
            .chain(setting.record)
            .flat_map(|node| ["data-id", "data-key"].map(|name| dom.attr(node, name)));
        let own = [dom.page.tag(node), dom.attr(node, "name"), dom.attr(node, "href")];
        Self {
            role: dom.role(node).to_owned(),
            name: timeless(&dom.name(node)),
            record: timeless(
                &setting.record.map_or_else(|| subject(dom, node), |_| setting.record_text),
            ),
            // A count in a heading, as in "Inbox (3)", changes with what is done under it.
            section: without_count(&timeless(&setting.section)),
            entries: setting
                .record
                .into_iter()
                .flat_map(|record| dom.entries(record, node))
                .collect(),
            marks: own.into_iter().chain(keys).map(str::to_owned).collect(),
        }
    }

    /// Rewrites its words and its link.
    pub fn change_texts(&mut self, change: impl Fn(&str) -> String) {
        let Self { name, record, section, entries, marks, .. } = self;
        for text in
            [name, record, section].into_iter().chain(entries).chain(marks.iter_mut().skip(2))
        {
            *text = change(text);
        }
    }

    /// The same, whatever its record now says.
    pub fn is_alike(&self, other: &Self) -> bool {
        *self
            == Self { record: self.record.clone(), entries: self.entries.clone(), ..other.clone() }
    }

    /// The one control that has this identity.
    pub fn find(&self, dom: &Dom) -> Option<NodeId> {
        let alike = dom.elements().filter(|node| {
            dom.role(*node) == self.role
                && self.marks.first().is_some_and(|tag| tag == dom.page.tag(*node))
                && dom.is_usable(*node)
        });
        let mut same = alike.filter(|node| {
            timeless(&dom.name(*node)) == self.name && Self::of(dom, *node) == *self
        });
        same.next().filter(|_| same.next().is_none())
    }
}

/// A lone card has no twin to show that it is a record, but its "Delete" is still about what it says.
fn subject(dom: &Dom, node: NodeId) -> String {
    let name = dom.name(node);
    if !is_grave(&name) {
        return String::new();
    }
    // Around "Send" a form's complaints come and go, which must not make it another button.
    let is_near = |(depth, above): &(usize, NodeId)| {
        is_destructive(&name)
            || *depth < 3
                && dom.page.tag(*above) != "main"
                && !dom.page.descendants(*above).any(|inner| dom.is_field(inner))
    };
    let holders = dom
        .page
        .ancestors(node)
        .take(6)
        .take_while(|above| dom.page.tag(*above) != "body")
        .enumerate()
        .take_while(is_near);
    let is_aside =
        |inner| dom.is_control(inner) || dom.is_live(inner) || dom.page.tag(inner) == "label";
    let mut texts = holders.map(|(_, above)| dom.text_without(above, 200, is_aside));
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}

fn without_count(text: &str) -> String {
    let count = text.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    count
        .filter(|(_, count)| count.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(text, |(rest, _)| rest.trim_end())
        .to_owned()
}
