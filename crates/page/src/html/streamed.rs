//! Content that React streams late: it arrives hidden at the end, and a script moves it into place.

use foldhash::{HashMap, HashSet};
use html5ever::local_name;

use super::sink::{DraftNode, Handle, attr};
use crate::Page;

#[derive(Default)]
pub(super) struct Streamed {
    /// For each placeholder, the element that holds its content.
    pub holders: HashMap<Handle, Handle>,
    /// The holders, which are left out where they stand.
    pub moved: HashSet<Handle>,
}

impl Streamed {
    /// `<template id="B:1">` or `P:1` waits for `<div hidden id="S:1">`. Each holder is used once.
    pub fn find(page: &Page, nodes: &[DraftNode]) -> Self {
        let key = |node, prefix| attr(page, node, "id")?.strip_prefix(prefix);
        let templates =
            nodes.iter().enumerate().filter(|(_, node)| node.name.local == local_name!("template"));
        let mut waiting: HashMap<&str, Handle> = templates
            .filter_map(|(at, node)| Some((key(node, "B:").or_else(|| key(node, "P:"))?, at)))
            .collect();
        if waiting.is_empty() {
            return Self::default();
        }
        let holders: HashMap<_, _> = nodes
            .iter()
            .enumerate()
            .filter_map(|(at, node)| Some((waiting.remove(key(node, "S:")?)?, at)))
            .collect();
        Self { moved: holders.values().copied().collect(), holders }
    }
}
