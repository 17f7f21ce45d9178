//! The chance that each contender is the recorded element, when it may also be none of them.
//!
//! This is a conditional logit with "none" as one more choice, so a candidate has both to be like
//! the fingerprint and to be ahead of the others.

use super::evidence::does_the_same;
use super::signals::{SIGNALS, Words, signals};
use super::{LEAST_LIKENESS, family, is_one_control, likeness, may_be, may_take};
use crate::words::has_phrase;
use crate::{Features, Fingerprint, Purpose};

/// How many candidates get a close look.
pub const CONTENDERS: usize = 32;
const OFFERS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub weights: [f64; SIGNALS],
    /// The odds, for against, at which a candidate is taken.
    pub odds: f64,
}

/// The candidates that no guard rules out, and all that is known of them.
pub struct Contest {
    pub contenders: Vec<Contender>,
}

pub struct Contender {
    /// Into the list of candidates.
    pub index: usize,
    pub signals: [f64; SIGNALS],
    /// The first contender that does the same thing.
    control: usize,
    /// If not, it can only be offered.
    may_take: bool,
    does_the_same: bool,
    likeness: f64,
}

impl Contest {
    pub fn new(recorded: &Fingerprint, candidates: &[Features], purpose: Purpose) -> Self {
        let (was, words) = (&recorded.element, Words::of(&recorded.element));
        let mut ranked: Vec<_> = candidates
            .iter()
            .enumerate()
            .filter(|(_, found)| family(found) == family(was))
            .map(|(index, found)| {
                let is_in_record = !was.record.is_empty() && has_phrase(&found.record, &was.record);
                (words.promise(was, found) + 2.0 * f64::from(is_in_record), index, found)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(CONTENDERS);
        ranked.retain(|(.., found)| may_be(recorded, found));
        let features: Vec<_> = ranked.iter().map(|(.., found)| *found).collect();
        let rows = ranked.iter().zip(signals(recorded, &features, candidates)).enumerate();
        let contenders = rows.map(|(at, ((_, index, found), signals))| Contender {
            index: *index,
            signals,
            control: features.iter().position(|other| is_one_control(found, other)).unwrap_or(at),
            may_take: may_take(recorded, found, candidates, purpose),
            does_the_same: does_the_same(recorded, found, candidates),
            likeness: likeness(was, found),
        });
        Self { contenders: contenders.collect() }
    }

    /// Each contender's chance. What is left of 1 is the chance that the element is gone.
    pub fn chances(&self, weights: &[f64; SIGNALS]) -> Vec<f64> {
        let strength = |contender: &Contender| {
            contender.signals.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>().exp()
        };
        let strengths: Vec<_> = self.contenders.iter().map(strength).collect();
        let total = 1.0 + strengths.iter().sum::<f64>();
        strengths.into_iter().map(|strength| strength / total).collect()
    }

    /// The likeliest candidate and its odds, unless it may not be taken.
    pub fn favourite(&self, weights: &[f64; SIGNALS]) -> Option<(usize, f64)> {
        let all: Vec<_> = self.contenders.iter().zip(self.chances(weights)).collect();
        let (best, _) = all.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let same = all.iter().filter(|(other, _)| other.control == best.control);
        let chance: f64 = same.map(|(_, chance)| chance).sum();
        let odds = chance / (1.0 - chance).max(1e-12);
        // The one control that does what the recorded one did need not look like it as well.
        let is_proven = best.does_the_same
            && self
                .contenders
                .iter()
                .all(|other| other.control == best.control || !other.does_the_same);
        best.may_take.then_some((best.index, if is_proven { f64::INFINITY } else { odds }))
    }

    pub fn offers(&self, model: &Model) -> Vec<usize> {
        let mut all: Vec<_> = self.contenders.iter().zip(self.chances(&model.weights)).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.retain(|(contender, _)| contender.likeness > LEAST_LIKENESS);
        all.into_iter().take(OFFERS).map(|(contender, _)| contender.index).collect()
    }

    pub fn pick(&self, model: &Model) -> Option<usize> {
        self.favourite(&model.weights).filter(|(_, odds)| *odds >= model.odds).map(|(pick, _)| pick)
    }
}
