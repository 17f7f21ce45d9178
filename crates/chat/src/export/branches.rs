//! A tree of messages, of which one branch was on show.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::Error as _;

pub(super) type Mapping<M> = BTreeMap<String, Node<M>>;

#[derive(Deserialize)]
pub(super) struct Node<M> {
    parent: Option<String>,
    message: Option<M>,
}

/// The branch that ends at `named`, or else the newest, with whether every link that led to it was sound.
pub(super) fn shown<'a, M>(
    mapping: &'a Mapping<M>,
    named: Option<&String>,
    time: impl Fn(&M) -> Option<Timestamp>,
) -> Result<(Vec<&'a M>, bool), serde_json::Error> {
    let current = named.filter(|id| mapping.contains_key(*id));
    let mut next = current.or_else(|| newest_leaf(mapping, time));
    let mut seen = HashSet::new();
    let mut branch = Vec::new();
    while let Some((id, node)) = next.and_then(|id| mapping.get_key_value(id)) {
        if !seen.insert(id) {
            return Err(serde_json::Error::custom("its messages form a loop"));
        }
        branch.extend(&node.message);
        next = node.parent.as_ref();
    }
    branch.reverse();
    let is_broken = next.is_some() || current != named;
    Ok((branch, !is_broken || seen.len() == mapping.len()))
}

/// Where times do not tell, ids that count up do.
fn newest_leaf<M>(mapping: &Mapping<M>, time: impl Fn(&M) -> Option<Timestamp>) -> Option<&String> {
    let parents: HashSet<_> = mapping.values().filter_map(|node| node.parent.as_ref()).collect();
    let rank = |(id, node): &(&String, &Node<M>)| {
        (!parents.contains(id), node.message.as_ref().and_then(&time), id.parse::<u64>().ok())
    };
    mapping.iter().max_by_key(rank).map(|(id, _)| id)
}
