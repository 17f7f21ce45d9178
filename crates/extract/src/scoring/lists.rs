//! The records of a page: cards, posts and other elements that a template repeats.

use std::ops::Range;

use foldhash::HashMap;

use crate::blocks::Blocks;

#[derive(Debug, Clone)]
pub(crate) struct Record {
    /// How many elements with several blocks stand in the same place.
    pub copies: f32,
    pub blocks: Range<usize>,
}

impl Record {
    /// Outside all lists, a block's record is the page.
    pub fn is_in_list(&self) -> bool {
        self.copies > 1.0
    }
}

/// For each block, the record that it is in.
pub(super) fn records(cut: &Blocks) -> Vec<Record> {
    let elements = &cut.elements;
    let mut copies: HashMap<u32, f32> = HashMap::default();
    for element in elements.iter().filter(|element| element.blocks.len() > 1) {
        *copies.entry(element.path).or_default() += 1.0;
    }
    let mut repeated = vec![(1.0, 0); elements.len()];
    for (at, element) in elements.iter().enumerate() {
        let path = Some(&element.path).filter(|_| element.blocks.len() > 1);
        let own = path.and_then(|path| copies.get(path)).copied().unwrap_or(1.0);
        let outer = repeated[element.parent];
        repeated[at] = if own > outer.0 * 1.5 { (own, at) } else { outer };
    }
    let places = cut.blocks.iter().map(|block| repeated[block.element]);
    places.map(|(copies, at)| Record { copies, blocks: elements[at].blocks.clone() }).collect()
}
