//! Which of the amounts on a page is the price to pay.

use tabreel_page::NodeId;

use super::Price;
use super::amounts::{self, Amount};
use super::currency::Sign;
use super::names;
use super::phrases::Phrases;
use super::region::Region;
use super::stated::Stated;
use super::text::is_gap;
use super::wording::{REACH, Wording};
use crate::blocks::zone;

/// The least merit of a price that nothing else bears out, and of one that overrules a declared price.
const LEAST: f32 = 0.5;
const OVERRULING: f32 = 3.0;
/// The least merit of a plain price that overrules a declared one which is not shown.
const PLAUSIBLE: f32 = 1.0;
/// What an amount loses for words that make it a saving, a charge or the like.
const REJECTION: f32 = 5.0;

static OTHER_NAMES: Phrases = Phrases::new(
    "save|saving*|saved|shipping|delivery|freight|install*|instalment*|financ*|monthly|per unit|unit price|price unit|unitprice|price per|ppu|grundpreis|loyalty|points|\
    minicart|mini cart|subtotal|warranty|addon*|accessor*|bundle|coupon|ecotax|excl*|exvat|ex vat|notax|netto",
);

pub(super) struct Shown {
    pub amount: Amount,
    /// The text with its first digit.
    pub node: NodeId,
    pub merit: f32,
    is_former: bool,
    /// Its words make it a saving, a charge or the like.
    is_rejected: bool,
    /// No word beside it suggests that it is the price of something else.
    is_plain: bool,
    /// It is the declared price, and no label says that it is not the one to pay.
    is_confirmed: bool,
}

impl Shown {
    fn is_plausible(&self) -> bool {
        self.merit >= if self.is_plain { PLAUSIBLE } else { OVERRULING }
    }
}

#[derive(Default)]
pub(super) struct Asked {
    /// None if the page shows no price that is better than the declared one.
    pub shown: Option<Shown>,
    /// The declared price, unless the page shows it as a former one.
    pub declared: Option<Price>,
    /// How many prices of other products stand close to the name.
    pub neighbours: usize,
    /// The declared price is shown in another product's card, and nowhere else.
    pub is_neighbours: bool,
    /// Other things have their prices in the same place of a template, as in a table of plans.
    pub has_peers: bool,
    /// A former price stands just under the name.
    pub is_reduced: bool,
}

pub(super) fn find(region: &Region<'_>, stated: &Stated) -> Asked {
    let (page, text) = (region.page, &region.text);
    let mut amounts = amounts::find(page, text);
    amounts.retain(|amount| amount.sign.is_some() || is_bare_price(region, stated, amount));
    let mut all: Vec<_> =
        (0..amounts.len()).filter_map(|at| judge(region, stated, &amounts, at)).collect();
    let in_cards = || {
        let declared = all.iter().filter(|it| stated.has_price(it.amount.price));
        declared.map(|it| region.is_in_card(it.node))
    };
    let is_neighbours = in_cards().min() == Some(true);
    let is_neighbour =
        |it: &&Shown| region.is_in_card(it.node) && (0..60).contains(&region.distance(it.node));
    let neighbours = all.iter().filter(is_neighbour).count();
    let is_reduced = all.iter().any(|it| {
        it.is_former && (1..=3).contains(&region.distance(it.node)) && !region.is_foreign(it.node)
    });
    weigh_pairs(region, &mut all);

    // Further down, the asked price may be struck out in an offer to subscribers.
    let was_asked = |struck: &Shown| {
        let is_earlier = |it: &Shown| region.block_of(it.node) < region.block_of(struck.node);
        all.iter().any(|it| {
            it.amount.price == struck.amount.price
                && !it.is_former
                && it.merit > OVERRULING
                && is_earlier(it)
        })
    };
    let former: Vec<_> = all
        .iter()
        .filter(|it| it.is_former && !region.is_foreign(it.node) && !was_asked(it))
        .map(|it| it.amount.price)
        .collect();
    // A price that is struck out in one place is often repeated plainly, for screen readers or in a table.
    let lowest = all
        .iter()
        .filter(|it| !it.is_former && it.merit > OVERRULING / 2.0)
        .map(|it| it.amount.price)
        .min();
    let is_outdated = |price| former.contains(&price) && lowest.is_some_and(|it| it < price);
    let declared = stated.prices().find(|&price| !is_outdated(price));
    all.retain(|it| !it.is_former && !is_outdated(it.amount.price));
    let best =
        all.iter().enumerate().rev().max_by(|one, other| one.1.merit.total_cmp(&other.1.merit));
    let best = best.map(|(at, _)| at).map(|at| all.swap_remove(at));
    let place = |it: &Shown| {
        let (cut, block) = (&region.survey.cut, region.block_of(it.node));
        (
            region.survey.templates.get(block),
            cut.blocks.get(block).map(|it| cut.elements[it.element].group),
        )
    };
    let is_peer = |it: &&Shown| {
        best.as_ref().is_some_and(|best| {
            let (own, other) = (place(best), place(it));
            own.0 == other.0 && own.1 != other.1 && best.amount.price != it.amount.price
        })
    };
    let has_peers = all.iter().any(|it| is_peer(&it));
    let shown = best.filter(|best| is_believed(best, &all, stated, declared));
    Asked { shown, declared, neighbours, is_neighbours, has_peers, is_reduced }
}

fn is_believed(best: &Shown, others: &[Shown], stated: &Stated, declared: Option<Price>) -> bool {
    let price = best.amount.price;
    let Some(declared) = declared.filter(|_| !stated.has_price(price)) else {
        let is_runner_up =
            others.iter().any(|it| it.is_rejected && it.merit + REJECTION > best.merit);
        return best.merit >= LEAST && (best.is_confirmed || best.is_plausible() || !is_runner_up);
    };
    // A price seldom changes by more, so an amount further off is a charge or an extra.
    let currency = stated.currency(Some(declared));
    let is_comparable = (0.25..4.0).contains(&price.share_of(declared))
        || currency.is_some()
            && best.amount.sign.is_some_and(|sign| sign.code(currency, &[]) != currency);
    let is_declared_shown = others.iter().any(|it| it.is_confirmed && it.merit >= LEAST);
    best.merit >= OVERRULING || best.is_plausible() && is_comparable && !is_declared_shown
}

/// A style sheet or a picture may draw the sign.
fn is_bare_price(region: &Region<'_>, stated: &Stated, amount: &Amount) -> bool {
    let (page, text) = (region.page, &region.text);
    let Some(run) = text.run_at(amount.digit) else { return false };
    let is_alone = run.span.start == amount.span.start && run.span.end <= amount.span.end + 1;
    let is_named = || {
        let is_tight = |up: &NodeId| text.span_of(page, *up).len() <= amount.span.len() + 8;
        let mut holders = page.ancestors(run.node).take(3).take_while(is_tight);
        amount.span.len() > 2 && holders.any(|up| names::PRICE.are_in(&names::of(page, up)))
    };
    is_alone && (stated.has_price(amount.price) && amount.span.len() > 1 || is_named())
}

fn judge(region: &Region<'_>, stated: &Stated, all: &[Amount], at: usize) -> Option<Shown> {
    let (page, text) = (region.page, &region.text);
    let amount = all.get(at)?;
    let node = text.node_at(amount.digit);
    let is_declared = stated.has_price(amount.price);
    let unjudged = Shown {
        amount: amount.clone(),
        node,
        merit: f32::MIN,
        is_former: false,
        is_rejected: false,
        is_plain: false,
        is_confirmed: false,
    };
    if region.is_foreign(node) && !is_declared {
        return Some(unjudged);
    }
    // What lies between the amounts on either side, less copies of this one, is about it alone.
    let differs = |other: &&Amount| other.price != amount.price;
    let earlier = all.iter().take(at).rfind(differs).map_or(0, |it| it.span.end);
    let later = all.iter().skip(at).find(differs).map_or(text.all.len(), |it| it.span.start);
    let is_own = |up: &NodeId| {
        let span = text.span_of(page, *up);
        span.start >= earlier && span.end <= later && span.len() <= amount.span.len() * 2 + REACH
    };
    let own: Vec<_> = page.ancestors(node).take(5).take_while(is_own).collect();
    let own_names = own.iter().map(|&up| names::of(page, up)).collect::<Vec<_>>().join(" , ");
    let is_named = page.ancestors(node).take(4).any(|up| names::PRICE.are_in(&names::of(page, up)));
    let holder = own.last().map(|&up| text.span_of(page, up));
    let wording = Wording::of(region, amount, earlier..later, holder);

    let is_struck = page.ancestors(node).take(6).any(|up| names::is_struck(page, up));
    let is_called_former = names::say_former(&own_names) || wording.is_former();
    let has_lower_neighbour = || {
        let mut near = all.iter().take(at + 4).skip(at.saturating_sub(3));
        near.any(|it| it.price < amount.price && it.digit.abs_diff(amount.digit) < REACH * 3)
    };
    let is_former = is_struck
        || is_called_former && has_lower_neighbour()
        || own.iter().any(|&up| names::is_former_price(page, up)) && has_lower_neighbour();

    let distance = region.distance(node);
    let steps = if distance < 0 { distance.unsigned_abs() * 4 } else { distance.unsigned_abs() };
    let is_in = |tags: &[&str]| page.ancestors(node).take(5).any(|up| tags.contains(&page.tag(up)));
    let line = text.line_around(&amount.span, REACH * 3);
    let other_words = text
        .get(line)
        .split(is_gap)
        .filter(|it| it.chars().any(char::is_alphabetic) && Sign::of(it).is_none())
        .count();
    let copies = all.iter().filter(|other| other.price == amount.price).count();
    let (is_rejected, is_net) = (wording.is_of_another_thing(), wording.is_net());
    let is_confirmed = is_declared && !is_net && !is_called_former;
    let signs = [
        (is_confirmed, 4.0),
        (is_named, 2.0),
        (names::CURRENT.are_in(&own_names) || wording.is_current(), 0.7),
        (other_words == 0 && !is_named && (1..=8).contains(&distance), 1.0),
        (copies > 1, 0.4),
        (amount.sign.is_none(), -1.5),
        (is_called_former, -1.5),
        (OTHER_NAMES.are_in(&own_names), -2.5),
        (is_rejected, -REJECTION),
        (is_net, -2.0),
        (other_words > 7 && distance != 0, -1.5),
        (distance == 0 && !is_named, -1.0),
        (is_in(&["a"]), -1.5),
        (is_in(&["label", "option"]), -1.0),
        (region.is_foreign(node), -4.0),
        (
            region.own_zones(node) & (zone::HEADER | zone::CONSENT | zone::DIALOG | zone::MENU)
                != 0,
            -1.5,
        ),
    ];
    let signs: f32 = signs.iter().map(|&(holds, weight)| f32::from(holds) * weight).sum();
    let merit = 3.0 - (1.0 + steps as f32 / 6.0).log2() + signs + prominence(region, node);
    let is_plain = wording.is_plain() && distance != 0;
    Some(Shown { merit, is_former, is_rejected, is_plain, is_confirmed, ..unjudged })
}

/// On a live page, the price to pay is set larger than the text.
fn prominence(region: &Region<'_>, node: NodeId) -> f32 {
    const USUAL_HEIGHT: f32 = 19.0;
    let layout = region.page.parent(node).and_then(|up| region.page.layout(up));
    let height = layout.filter(|it| !it.block).map_or(0.0, |it| it.rect.height);
    if height > 0.0 { (height / USUAL_HEIGHT).log2().clamp(-1.0, 1.0) * 1.5 } else { 0.0 }
}

/// Of two prices side by side, with no word to tell them apart, the lower is asked.
fn weigh_pairs(region: &Region<'_>, all: &mut [Shown]) {
    for at in 1..all.len() {
        let Some([one, next]) = all.get_mut(at - 1..=at) else { continue };
        let between = region.text.get(one.amount.span.end..next.amount.span.start);
        let is_pair =
            between.len() < 8 && !between.contains(|c: char| c.is_alphabetic() || c == '(');
        let (low, high) =
            if one.amount.price < next.amount.price { (one, next) } else { (next, one) };
        let share = low.amount.price.share_of(high.amount.price);
        if is_pair && (0.2..1.0).contains(&share) && !low.is_former && low.merit > LEAST {
            high.merit -= 1.5;
        }
    }
}
