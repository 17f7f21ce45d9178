//! Cutting a large page's candidates down, before each is described in full.

use std::collections::HashSet;

use tabreel_page::NodeId;

use super::signals::Words;
use super::{family, model};
use crate::words::{has_phrase, plain};
use crate::{Dom, Features, Fingerprint, Purpose};

impl Dom<'_> {
    /// Those of `nodes` that are worth describing in full to [`heal`](super::heal), in document order.
    pub fn shortlist(
        &self,
        recorded: &Fingerprint,
        nodes: Vec<NodeId>,
        purpose: Purpose,
    ) -> Vec<NodeId> {
        let most = 2 * model::CONTENDERS;
        if nodes.len() <= most {
            return nodes;
        }
        let (was, words) = (&recorded.element, Words::of(&recorded.element));
        let holders = self.holders_of(&was.record);
        let mut ranked: Vec<_> = nodes
            .into_iter()
            .map(|node| (node, Features::own(self, node, purpose)))
            .filter(|(_, own)| family(own) == family(was))
            .map(|(node, own)| {
                // Of many look-alikes, the one in the record has the fewest steps to the record's text.
                let steps = self.page.ancestors(node).position(|above| holders.contains(&above));
                (words.promise(was, &own) - steps.unwrap_or(0) as f64, node)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept: Vec<_> = ranked.into_iter().take(most).map(|(_, node)| node).collect();
        kept.sort();
        kept
    }

    /// The elements that have `phrase` in one of their texts.
    fn holders_of(&self, phrase: &str) -> HashSet<NodeId> {
        let plain = plain(phrase);
        let Some(word) = plain.split(' ').max_by_key(|word| word.len()).filter(|w| !w.is_empty())
        else {
            return HashSet::new();
        };
        let has_it = |text: &str| text.to_lowercase().contains(word) && has_phrase(text, phrase);
        let texts = self.page.descendants(self.page.body());
        texts
            .filter(|node| self.page.as_text(*node).is_some_and(has_it))
            .flat_map(|node| self.page.ancestors(node))
            .collect()
    }
}
