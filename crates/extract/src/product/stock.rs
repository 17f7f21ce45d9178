//! Whether a product can be ordered.

use super::Availability::{self, InStock, OutOfStock};
use super::controls::Controls;
use super::notices::{Firmness, Notices};

/// The witnesses are asked in turn: the button, an element named for the stock, the declaration
/// and other words. A page that `is_live` hides what does not apply. A saved one may show both
/// notices, and a button that its script would change.
pub(super) fn find(
    controls: &Controls,
    notices: &Notices,
    declared: Option<Availability>,
    is_live: bool,
    has_price: bool,
) -> Option<Availability> {
    let Controls { can_buy, is_barred, may_wait, has_stand_in, has_button, .. } = *controls;
    let Notices { says_in, is_named_in, named_out, out } = *notices;
    if can_buy {
        // Many shops leave the button enabled, and refuse the order later.
        let is_told_out = named_out > Some(Firmness::Qualified) && (is_live || declared.is_none())
            || out == Some(Firmness::Whole) && is_live && !may_wait;
        return match declared {
            _ if is_told_out && !says_in => Some(OutOfStock),
            Some(OutOfStock) if !says_in || out.is_some() => Some(OutOfStock),
            _ => Some(InStock),
        };
    }
    let is_refused = has_stand_in && !is_barred
        || is_barred && !may_wait && (is_live || declared.is_none())
        || out > Some(Firmness::Qualified);
    match declared {
        _ if is_refused && !says_in || named_out.is_some() && !is_named_in => Some(OutOfStock),
        _ if is_named_in && out.is_none() && is_live && !is_barred => Some(InStock),
        Some(declared) => Some(declared),
        None if out.is_some() && (is_barred || has_stand_in || !says_in) => Some(OutOfStock),
        None => (says_in || has_price && has_button).then_some(InStock),
    }
}
