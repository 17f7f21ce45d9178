//! Each publisher's own metric, and ours for metadata.

use std::hash::Hash;

use foldhash::HashMap;

use super::data::Sample;

/// The units of one page that both sides share, that were given, and that were wanted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub shared: usize,
    pub given: usize,
    pub wanted: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn flatten(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn tally(sample: &Sample, text: &str) -> Tally {
    let truth = sample.truth.text.as_deref().unwrap_or_default();
    match sample.set {
        "wcxb" => compare(words(&text.to_lowercase()), words(&truth.to_lowercase())),
        "trafilatura" => {
            let flat = flatten(text);
            let found = |phrases: &[String]| {
                phrases.iter().filter(|phrase| flat.contains(&flatten(phrase))).count()
            };
            let shared = found(&sample.truth.with);
            Tally {
                shared,
                given: shared + found(&sample.truth.without),
                wanted: sample.truth.with.len(),
            }
        }
        _ => {
            let [given, wanted] = [text, truth].map(|text| words(text).collect::<Vec<_>>());
            compare(
                given.windows(given.len().clamp(1, 4)),
                wanted.windows(wanted.len().clamp(1, 4)),
            )
        }
    }
}

pub fn combine(set: &str, pages: &[Tally]) -> Score {
    let mean = |value: &dyn Fn(&Tally) -> Option<f64>| {
        let values: Vec<_> = pages.iter().filter_map(value).collect();
        values.iter().sum::<f64>() / values.len().max(1) as f64
    };
    match set {
        "wcxb" => Score {
            precision: mean(&|page| Some(page.score().precision)),
            recall: mean(&|page| Some(page.score().recall)),
            f1: mean(&|page| Some(page.score().f1)),
        },
        "trafilatura" => pages.iter().copied().fold(Tally::default(), Tally::plus).score(),
        _ => with_f1(
            mean(&|page| (page.given > 0).then(|| page.score().precision)),
            mean(&|page| (page.wanted > 0).then(|| page.score().recall)),
        ),
    }
}

impl Tally {
    pub fn plus(self, other: Self) -> Self {
        Self {
            shared: self.shared + other.shared,
            given: self.given + other.given,
            wanted: self.wanted + other.wanted,
        }
    }

    pub fn score(self) -> Score {
        let ratio = |whole: usize| self.shared as f64 / whole.max(1) as f64;
        if self.given + self.wanted == 0 {
            with_f1(1.0, 1.0)
        } else {
            with_f1(ratio(self.given), ratio(self.wanted))
        }
    }
}

/// Whether a title or an author says what its label says, whatever the case and punctuation.
pub fn same_words(given: &str, label: &str) -> bool {
    let bag = |text: &str| {
        let mut bag: Vec<_> = words(&text.to_lowercase())
            .filter(|word| !matches!(*word, "and" | "und"))
            .map(str::to_owned)
            .collect();
        bag.sort();
        bag
    };
    bag(given) == bag(label)
}

fn with_f1(precision: f64, recall: f64) -> Score {
    Score { precision, recall, f1: 2.0 * precision * recall / (precision + recall).max(1e-12) }
}

fn compare<T: Hash + Eq>(given: impl Iterator<Item = T>, wanted: impl Iterator<Item = T>) -> Tally {
    let mut counts: HashMap<T, (usize, usize)> = HashMap::default();
    given.for_each(|unit| counts.entry(unit).or_default().0 += 1);
    wanted.for_each(|unit| counts.entry(unit).or_default().1 += 1);
    counts.into_values().fold(Tally::default(), |sum, (given, wanted)| Tally {
        shared: sum.shared + given.min(wanted),
        given: sum.given + given,
        wanted: sum.wanted + wanted,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_word_counts_as_often_as_both_sides_have_it() {
        let tally = compare(words("a a a b"), words("a, a; c"));
        assert_eq!(tally, Tally { shared: 2, given: 4, wanted: 3 });
    }

    #[test]
    fn each_set_averages_in_its_own_way() {
        let pages =
            [Tally { shared: 1, given: 1, wanted: 1 }, Tally { shared: 0, given: 0, wanted: 3 }];
        let f1 = |set| (combine(set, &pages).f1 * 1000.0).round();
        assert_eq!([f1("wcxb"), f1("zyte"), f1("trafilatura")], [500.0, 667.0, 400.0]);
    }
}
