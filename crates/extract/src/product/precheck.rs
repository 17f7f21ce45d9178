//! A quick look at a page that declares no product, which spares most pages the search for one.

use tabreel_page::Page;

use super::amounts;
use super::controls::{self, Controls};
use super::notices::{self, Notices};
use super::region::Region;
use super::text::Text;
use crate::blocks::Block;
use crate::scoring::Survey;
use crate::visible;

/// How many blocks from the title a price can be, and a reduced price with its former one.
const REACH: usize = 30;
const PAIR_REACH: usize = 6;

pub(super) fn may_offer(page: &Page, survey: &Survey) -> bool {
    let Some(title) = survey.title else { return false };
    let short = |reach: usize| {
        let near = survey.cut.blocks.iter().take(title + reach).skip(title.saturating_sub(2));
        near.filter(|block| block.counts.words <= 8)
    };
    let is_for_stock = |block: &Block| {
        visible::is_named(page, survey.cut.elements[block.element].node, notices::STOCK)
    };
    if !short(REACH).any(|block| is_for_stock(block) || count_amounts(page, block) > 0) {
        return false;
    }
    if short(PAIR_REACH).map(|block| count_amounts(page, block)).sum::<usize>() > 1 {
        return true;
    }
    let region = Region::within(page, survey, title, 4, controls::REACH.unsigned_abs());
    let controls = Controls::near(&region, None);
    controls.has_cart || controls.has_stand_in || Notices::near(&region, None, false).out.is_some()
}

fn count_amounts(page: &Page, block: &Block) -> usize {
    if block.counts.digits == 0 {
        return 0;
    }
    let text = Text::of(page, page.range(block.first, block.last));
    amounts::find(page, &text).iter().filter(|amount| amount.sign.is_some()).count()
}
