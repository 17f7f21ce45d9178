//! A form that holds a record is the page's content. The model sees only its labels.

use std::collections::BTreeMap;

use foldhash::HashSet;
use tabreel_page::{NodeId, Page};

use super::kept_sums;
use super::plain::is_furniture;
use crate::blocks::{Form, zone};
use crate::fields::{Field, Value};
use crate::scoring::{Sums, Survey};
use crate::visible;

const FRAME: zone::Zones = zone::NAVIGATION | zone::HEADER | zone::FOOTER | zone::ASIDE;
const CLUTTER: zone::Zones = zone::SIDEBAR | zone::MENU | zone::PROMOTION;

/// Beside more kept words than this, a few values are a page's controls and not its subject.
const MAX_WORDS_BESIDE: f32 = 150.0;
/// The same for prose, beside a form with much typed into it.
const MAX_PROSE_BESIDE: f32 = 400.0;

/// What a label and its help come to. Any more words between the fields are not the form's own.
const WORDS_OF_A_FIELD: f32 = 20.0;

/// Keeps the text of each such form, and gives its fields in document order.
pub(crate) fn keep_forms(
    page: &Page,
    survey: &Survey,
    fields: &[Field],
    kept: &mut [bool],
) -> Vec<NodeId> {
    let cut = &survey.cut;
    let mut forms: BTreeMap<Option<NodeId>, Vec<&Field>> = BTreeMap::new();
    for field in fields.iter().filter(|field| !field.is_of_site) {
        // Inside a form, class names are those of the record's own fields.
        let named = cut.zones_at(page, field.form.unwrap_or(field.node)) & CLUTTER;
        if named | (cut.zones_at(page, field.node) & FRAME) == 0 {
            forms.entry(field.form).or_default().push(field);
        }
    }
    if forms.is_empty() {
        return Vec::new();
    }
    let chosen = kept_sums(survey, kept);
    let prose = Sums::of(
        cut.blocks.iter().zip(kept.iter()).map(|(block, &kept)| f32::from(kept) * block.prose()),
    );
    let mut shown = Vec::new();
    for (form, fields) in forms {
        let nodes = fields.iter().flat_map(|field| [field.anchor, field.node]);
        let (Some(first), Some(last)) = (nodes.clone().min(), nodes.max()) else { continue };
        let tight = visible::common_ancestor(page, first, last);
        let words = |node| survey.words.over(&cut.within(page, node));
        // Some frameworks put a form around the whole page.
        let holder = form.filter(|&form| words(form) < words(tight) * 3.0 + 60.0).unwrap_or(tight);
        let blocks = cut.within(page, holder);

        // Each item of a list may have the same field, such as a quantity or a link to share.
        let mut names = HashSet::default();
        let own = fields.iter().filter(|field| {
            let group =
                page.attr(field.node, "name").filter(|_| matches!(field.value, Value::Tick(_)));
            let name = group
                .or(page.as_text(field.anchor))
                .or(field.name.as_deref())
                .or(page.attr(field.node, "name"));
            page.attr(field.node, "readonly").is_none()
                && name.is_none_or(|name| names.insert(name))
        });
        let (mut values, mut texts, mut typed_words) = (0, 0, 0.0);
        for field in own {
            values += 1;
            if let Value::Text(text) = &field.value {
                (texts, typed_words) =
                    (texts + 1, typed_words + text.split_whitespace().count() as f32);
            }
        }
        let is_modal = cut.zones_at(page, holder) & zone::CONSENT != 0;
        let beside =
            |sums: &Sums| sums.total() - sums.over(&blocks).min(values as f32 * WORDS_OF_A_FIELD);
        let is_content = if texts >= 3 || typed_words >= 20.0 {
            beside(&prose) < MAX_PROSE_BESIDE.max(typed_words)
        } else {
            let is_dense = words(holder) < values as f32 * WORDS_OF_A_FIELD * 2.0;
            values + texts >= 3 && is_dense && !is_modal && beside(&chosen) < MAX_WORDS_BESIDE
        };
        if !is_content {
            continue;
        }
        // With only labels to go by, the model may have taken the site's small print for the text.
        if shown.is_empty() {
            let clutter = zone::FOOTER | zone::CONSENT | zone::PROMOTION | zone::SIDEBAR;
            for (block, kept) in cut.blocks.iter().zip(kept.iter_mut()) {
                *kept &= block.form != Form::Text || cut.zones(block) & clutter == 0;
            }
        }
        let own = cut.zones_at(page, holder);
        for at in blocks {
            let block = &cut.blocks[at];
            let is_label = page.ancestors(block.last).take(4).any(|up| page.tag(up) == "label");
            let is_button = block.control_words == block.counts.words && !is_label;
            let is_text = match form.filter(|&form| form == holder) {
                Some(_) => cut.zones(block) & !own & FRAME == 0,
                None => {
                    !is_furniture(survey, block)
                        || (is_label && cut.zones(block) & (FRAME | CLUTTER) == 0)
                }
            };
            kept[at] |= is_text && !is_button;
        }
        for field in fields {
            cut.within(page, field.anchor).for_each(|at| kept[at] = true);
            shown.push(field.node);
        }
    }
    shown.sort_unstable();
    shown
}
