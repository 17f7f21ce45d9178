//! From chosen blocks to the nodes that are written, with the images that belong to them.

use tabreel_page::{NodeId, Page};

use super::wholes::is_credit;
use crate::blocks::Picture;
use crate::fields::Field;
use crate::scoring::Survey;

/// An image that stands alone and is no larger than this is an icon or an avatar.
const MAX_ICON_PIXELS: f32 = 64.0;

/// For each node, whether it is or holds something that was chosen.
pub(crate) fn nodes(page: &Page, survey: &Survey, kept: &[bool], fields: &[Field]) -> Vec<bool> {
    let mut marks = vec![false; page.node_count()];
    let mut mark = |first: NodeId, last: NodeId| {
        page.range(first, last).for_each(|node| marks[node.index()] = true);
        for up in page.ancestors(first) {
            if std::mem::replace(&mut marks[up.index()], true) {
                break;
            }
        }
    };
    let blocks = survey.cut.blocks.iter().zip(kept).filter(|(_, kept)| **kept);
    blocks.for_each(|(block, _)| mark(block.first, block.last));
    let pictures =
        survey.cut.pictures.iter().filter(|picture| follows_text(page, survey, kept, picture));
    pictures.for_each(|picture| mark(picture.node, picture.node));
    fields.iter().for_each(|field| mark(field.anchor, field.anchor));
    marks
}

/// Whether a field's label was chosen, or the text that the field stands in.
pub(crate) fn is_written(page: &Page, survey: &Survey, kept: &[bool], field: &Field) -> bool {
    let cut = &survey.cut;
    let own = cut.within(page, field.anchor);
    let stands_in = |at: usize| {
        let element = cut.elements[cut.blocks[at].element].node;
        kept[at] && page.contains(element, field.node)
    };
    own.clone().any(|at| kept[at])
        || (own.is_empty() && own.start.checked_sub(1).is_some_and(stands_in))
}

/// A picture goes with the block that is nearest in the tree, which is its caption if it has one.
fn follows_text(page: &Page, survey: &Survey, kept: &[bool], picture: &Picture) -> bool {
    let side = |at: Option<usize>| Some((survey.cut.blocks.get(at?)?, *kept.get(at?)?));
    let is_credit =
        survey.cut.blocks.get(picture.next_block).is_some_and(|block| is_credit(survey, block));
    let sides = [
        side(picture.next_block.checked_sub(1)),
        side(Some(picture.next_block + usize::from(is_credit))),
    ];
    if sides.iter().all(Option::is_none) {
        return true;
    }
    if !sides.iter().flatten().any(|&(_, kept)| kept) {
        return false;
    }
    if page.tag(picture.node) == "hr" {
        return sides.iter().all(|side| side.is_some_and(|(_, kept)| kept));
    }
    let width = page.attr(picture.node, "width").and_then(|width| width.parse::<f32>().ok());
    if width.is_some_and(|width| width <= MAX_ICON_PIXELS) {
        return false;
    }
    for up in page.ancestors(picture.node) {
        let mut inside =
            sides.iter().flatten().filter(|(block, _)| page.contains(up, block.last)).peekable();
        if inside.peek().is_some() {
            return inside.any(|&(_, kept)| kept);
        }
        if matches!(page.tag(up), "nav" | "aside" | "footer")
            || (page.tag(up) == "header"
                && page.parent(up).is_some_and(|parent| page.tag(parent) == "body"))
        {
            break;
        }
    }
    false
}
