//! What a value looks like.

pub(super) const CURRENCIES: [char; 9] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪'];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Sort {
    #[default]
    Nothing,
    Money,
    Number,
    /// Digits among a few words, as in a date or a count.
    Measure,
    Words,
    Sentences,
}

pub(super) fn sort_of(text: &str) -> Sort {
    let (digits, letters) =
        (text.matches(char::is_numeric).count(), text.matches(char::is_alphabetic).count());
    let has_code = || {
        text.split(' ').any(|word| {
            "USD EUR GBP CHF CAD AUD INR JPY zł kr Kč Rs. Rs".split(' ').any(|it| it == word)
        })
    };
    match (digits, letters) {
        (1.., 0..=12)
            if text.contains(CURRENCIES) || has_code() || crate::product::is_amount(text) =>
        {
            Sort::Money
        }
        (1.., 0) => Sort::Number,
        (_, 81..) => Sort::Sentences,
        (1.., 1..=16) => Sort::Measure,
        _ => Sort::Words,
    }
}
