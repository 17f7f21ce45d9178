//! The numbers in a text, each with its cents and the sign of its currency, however markup has cut them up.

use std::ops::Range;

use tabreel_page::Page;

use super::currency::{Sign, is_in_sign, is_symbol};
use super::text::{SEAM, Text, is_gap};
use crate::offer::price::{Price, number_length};
use crate::visible::common_ancestor;

/// An element with more text than this holds more than a price.
const MAX_PRICE_BYTES: usize = 28;
const MAX_SIGN_CHARS: usize = 12;
const MAX_AMOUNTS: usize = 600;

#[derive(Clone)]
pub(super) struct Amount {
    pub price: Price,
    pub sign: Option<Sign>,
    /// With its sign.
    pub span: Range<usize>,
    /// Where its first digit is.
    pub digit: usize,
}

pub(super) fn find(page: &Page, text: &Text) -> Vec<Amount> {
    let (scanner, mut found, mut at) = (Scanner { page, text }, Vec::<Amount>::new(), 0);
    while let Some(skipped) = text.after(at).bytes().position(|byte| byte.is_ascii_digit())
        && found.len() < MAX_AMOUNTS
    {
        let (end, amount) = scanner.amount(at, at + skipped);
        found.extend(amount);
        at = end;
    }
    found
}

struct Scanner<'a> {
    page: &'a Page,
    text: &'a Text,
}

type Signed = (Sign, Range<usize>);

impl Scanner<'_> {
    /// Returns where it ends, too. The text before `free` belongs to an earlier amount.
    fn amount(&self, free: usize, digit: usize) -> (usize, Option<Amount>) {
        let text = self.text;
        let mut end = digit + number_length(text.after(digit));
        let mut number = text.get(digit..end).to_owned();
        while let Some((mark, digits)) = self.next_piece(digit, end, &number) {
            number.extend([mark, text.get(digits.clone())]);
            end = digits.end;
        }
        let dash = [",--", ",-", ".-", ",–", ".–", ":-", ",—"]
            .into_iter()
            .find_map(|dash| text.after(end).trim_start_matches(SEAM).strip_prefix(dash));
        end = dash.map_or(end, |rest| text.all.len() - rest.len());

        let (before, after) = (self.sign_before(free, digit), self.sign_after(end));
        let (sign, mut span) = match (before, after) {
            (Some((sign, place)), _) => (Some(sign), place.start..end),
            (None, Some((sign, place))) => match self.cents_after_sign(digit, &place, &number) {
                Some(cents) => {
                    number.extend([decimal_mark(&number), text.get(cents.clone())]);
                    (Some(sign), digit..cents.end)
                }
                None if self.leads_next(end, &place) => (None, digit..end),
                None => (Some(sign), digit..place.end),
            },
            (None, None) => (None, digit..end),
        };
        // "$59.00 CAD" says which dollar.
        let code = self.sign_after(span.end).filter(|(_, place)| {
            let is_code = text.get(place.clone()).bytes().all(|byte| byte.is_ascii_uppercase());
            is_code && place.len() == 3 && !self.leads_next(span.end, place)
        });
        span.end = code.as_ref().map_or(span.end, |(_, place)| place.end);
        let sign = code.map(|(sign, _)| sign).or(sign);
        let is_in_word = text.get(0..span.start).ends_with(|c: char| c.is_ascii_alphabetic())
            && span.start == digit;
        let is_share = text.after(end).trim_start_matches([' ', SEAM]).starts_with('%');
        let price = Price::written(&number, sign.is_some_and(Sign::has_mills))
            .filter(|_| !is_in_word && !is_share);
        (span.end, price.map(|price| Amount { price, sign, span, digit }))
    }

    /// Cents or thousands in an element of their own, with the mark that joins them on.
    fn next_piece(&self, digit: usize, end: usize, number: &str) -> Option<(&str, Range<usize>)> {
        let text = self.text;
        let length = text.after(end).bytes().take(6).position(|byte| byte.is_ascii_digit())?;
        let (between, start) = (text.get(end..end + length), end + length);
        let digits = start..start + number_length(text.after(start));
        let is_apart = between.contains(is_gap) && text.node_at(digit) != text.node_at(start);
        if !is_apart || has_cents(number) || !self.are_together(digit, start) {
            return None;
        }
        let is_leading =
            text.run_at(digit)?.span.start == digit || self.sign_before(0, digit).is_some();
        if between == " " && !is_leading {
            return None;
        }
        let follows = text.get(digits.end..text.run_at(start)?.span.end).trim();
        let is_alone = follows.is_empty() || follows == "*" || Sign::of(follows).is_some();
        match (between.trim_matches(is_gap), digits.len()) {
            ("" | "." | ",", 2) if is_alone => Some((decimal_mark(number), digits)),
            (mark @ ("." | ","), 3) if is_alone => Some((mark, digits)),
            _ => None,
        }
    }

    /// "59€99"
    fn cents_after_sign(
        &self,
        digit: usize,
        sign: &Range<usize>,
        number: &str,
    ) -> Option<Range<usize>> {
        let text = self.text;
        let start = text.all.len() - text.after(sign.end).trim_start_matches(is_gap).len();
        let cents = start..start + number_length(text.after(start));
        let is_set_close = start == sign.end
            || text.run_at(start).is_some_and(|run| run.span == cents)
                && self.are_together(digit, start)
                && self.sign_after(cents.end).is_none();
        (cents.len() == 2 && text.get(sign.clone()) == "€" && !has_cents(number) && is_set_close)
            .then_some(cents)
    }

    fn sign_before(&self, free: usize, digit: usize) -> Option<Signed> {
        let text = self.text;
        let lead = text.get(free..digit).trim_end_matches(is_gap);
        let end = free + lead.len();
        let word = lead.chars().rev().take(MAX_SIGN_CHARS).take_while(|&c| is_in_sign(c));
        let start = end - word.map(char::len_utf8).sum::<usize>();
        let word = text.get(start..end);
        // "from€59"
        let symbol = word.char_indices().next_back().filter(|&(_, c)| is_symbol(c));
        let (sign, start) = [Some(0), symbol.map(|(at, _)| at)]
            .into_iter()
            .flatten()
            .find_map(|at| Some((Sign::of(word.get(at..)?.trim_end_matches('.'))?, start + at)))?;
        self.is_beside(start..end, end..digit, digit).then_some((sign, start..end))
    }

    fn sign_after(&self, end: usize) -> Option<Signed> {
        let text = self.text;
        let rest = text.after(end).trim_start_matches(is_gap);
        let start = text.all.len() - rest.len();
        let word = rest.chars().take(MAX_SIGN_CHARS).take_while(|&c| is_in_sign(c) && c != '/');
        let word = rest.get(..word.map(char::len_utf8).sum())?.trim_end_matches(['.', '"']);
        let symbol = word.chars().next().filter(|&c| is_symbol(c)).map(char::len_utf8);
        let (sign, length) = [Some(word.len()), symbol]
            .into_iter()
            .flatten()
            .find_map(|length| Some((Sign::of(word.get(..length)?)?, length)))?;
        let place = start..start + length;
        (word != "R" && self.is_beside(place.clone(), end..start, end - 1)).then_some((sign, place))
    }

    /// A sign on another line counts only if it is alone there, in the same small element.
    fn is_beside(&self, sign: Range<usize>, gap: Range<usize>, digit: usize) -> bool {
        !self.text.get(gap).contains('\n')
            || self.text.run_at(sign.start).is_some_and(|run| run.span.len() <= sign.len() + 1)
                && self.are_together(sign.start, digit)
    }

    /// In "Size 42 €59" the sign is not that of 42.
    fn leads_next(&self, end: usize, sign: &Range<usize>) -> bool {
        let text = self.text;
        let rest = text.after(sign.end).trim_start_matches(is_gap);
        if !rest.starts_with(|c: char| c.is_ascii_digit()) {
            return false;
        }
        let next = text.all.len() - rest.len();
        let has_own_sign = || {
            let own = self.sign_after(next + number_length(rest));
            own.is_some_and(|(_, place)| !text.after(place.end).starts_with(char::is_numeric))
        };
        let closeness = |other: usize, gap: Range<usize>| {
            let holder = common_ancestor(self.page, text.node_at(sign.start), text.node_at(other));
            (holder, gap.is_empty())
        };
        closeness(next, sign.end..next) > closeness(end - 1, end..sign.start) && !has_own_sign()
    }

    fn are_together(&self, one: usize, other: usize) -> bool {
        let holder = common_ancestor(self.page, self.text.node_at(one), self.text.node_at(other));
        let is_raised = |at| {
            let mut above = self.page.ancestors(self.text.node_at(at)).take(2);
            above.any(|up| self.page.tag(up) == "sup")
        };
        self.text.span_of(self.page, holder).len() <= MAX_PRICE_BYTES || is_raised(other)
    }
}

fn has_cents(number: &str) -> bool {
    number.rsplit_once(['.', ',']).is_some_and(|(_, last)| last.len() != 3)
}

/// The one that is not taken for thousands.
fn decimal_mark(number: &str) -> &'static str {
    if number.contains('.') { "," } else { "." }
}
