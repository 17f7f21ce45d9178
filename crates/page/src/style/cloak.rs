//! Content that is hidden only until a script has run.

use super::declarations::{OPACITY, Ways};
use crate::{NodeId, Page};

/// Some pages hide all their content until a script has run. The element that they hide is `main`,
/// or holds the only headline, with much of the text or with the page's own title, or is a large part that fades in.
pub(super) fn spare_cloaked_content(page: &Page, hidden: &mut Vec<(NodeId, Ways)>) {
    const MIN_FADING_NODES: usize = 60;
    let is_large = |id: NodeId| page.descendants(id).nth(MIN_FADING_NODES).is_some();
    hidden.retain(|&(id, ways)| !(ways == OPACITY && (is_large(id) || page.tag(id) == "main")));

    let (mut outermost, mut covered) = (Vec::new(), None);
    for &(id, _) in hidden.iter() {
        if covered.is_none_or(|outer| !page.contains(outer, id)) {
            outermost.push(id);
            covered = Some(id);
        }
    }
    let cover = |node: NodeId| {
        let before = outermost.get(outermost.partition_point(|&id| id < node).checked_sub(1)?);
        before.copied().filter(|&id| page.contains(id, node))
    };
    let titles = page.subtree(page.root()).filter(|&id| matches!(page.tag(id), "h1" | "main"));
    let covers: Vec<_> =
        titles.filter(|&id| page.tag(id) == "h1" || cover(id).is_some()).map(cover).collect();
    let Some(mut covers) =
        covers.into_iter().collect::<Option<Vec<_>>>().filter(|covers| !covers.is_empty())
    else {
        return;
    };
    covers.dedup();
    let text_size = |root| -> usize {
        let is_prose = |id: &NodeId| {
            page.parent(*id).is_some_and(|up| !matches!(page.tag(up), "style" | "script" | "link"))
        };
        page.subtree(root)
            .filter(is_prose)
            .filter_map(|id| page.as_text(id))
            .map(|text| text.trim_ascii().len())
            .sum()
    };
    let total = text_size(page.root());
    covers.retain(|&id| {
        let size = text_size(id);
        (size * 3 > total || has_title_of_page(page, id)) && (is_large(id) || size * 10 > total * 9)
    });
    // One rule may cloak every container of a page, nested ones too.
    let is_cloak = |id: NodeId, cover: NodeId| {
        id == cover
            || (page.contains(cover, id)
                && page
                    .attr(cover, "class")
                    .is_some_and(|class| page.attr(id, "class") == Some(class)))
    };
    hidden.retain(|&(id, _)| !covers.iter().any(|&cover| is_cloak(id, cover)));
}

fn has_title_of_page(page: &Page, id: NodeId) -> bool {
    const MIN_BYTES: usize = 8;
    const COMPARED: usize = 24;
    let opening = |root, tag| {
        let text = page.text(page.find(root, tag)?);
        Some(text.split_whitespace().flat_map(str::chars).take(COMPARED).collect::<String>())
    };
    let both = opening(id, "h1").zip(opening(page.root(), "title"));
    both.is_some_and(|(headline, title)| {
        headline.len() >= MIN_BYTES && title.starts_with(&headline)
    })
}
