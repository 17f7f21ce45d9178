//! Fits the healer's weights and the odds at which it acts, and measures both on sites that they have not seen.
//!
//! Every other site, in the order of their names, is a *design* site, whose misses may be studied.
//! The rest are *test* sites: they are scored once the design is done, and their misses are never shown.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;
use tabreel_locate::{Contest, Features, Model, PRIORS, Purpose, SIGNALS, may_take};

use super::set;
use crate::workspace::in_workspace;

const TRAINED: &str = "crates/locate/src/heal/trained.rs";
const ROUNDS: usize = 300;
/// How strongly the weights are held to their priors.
const PULL: f64 = 0.6;
/// The shares of wrong picks that are allowed on the training sites, with the element there and gone.
const MOST_WRONG: (f64, f64) = (0.005, 0.015);

#[derive(clap::Args)]
pub struct Train {
    /// A folder with cases.jsonl.gz, pages/ and answers.jsonl
    set_dir: PathBuf,
    /// Only measure
    #[arg(long)]
    dry_run: bool,
    /// Cross-validate on the design sites and show their misses, without a look at the test sites
    #[arg(long)]
    misses: bool,
}

#[derive(Deserialize)]
struct Answer {
    id: String,
    site: String,
    tier: String,
    /// Empty when the element is gone.
    accept: BTreeSet<usize>,
}

struct Example<'a> {
    answer: &'a Answer,
    contest: Contest,
    /// The candidates that are right.
    right: BTreeSet<usize>,
    /// The rule for changed names lets one of them be taken.
    is_allowed: bool,
    target: Features,
    contenders: HashMap<usize, Features>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    present: f64,
    allowed: f64,
    right: f64,
    wrong: f64,
    /// Right, when the first offer counts.
    offered: f64,
    gone: f64,
    picked: f64,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let path = self.set_dir.join("answers.jsonl");
        let lines = std::fs::read_to_string(&path).context(path.display().to_string())?;
        let answers: Vec<Answer> =
            lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let by_id: HashMap<_, _> = answers.iter().map(|answer| (&answer.id, answer)).collect();
        let examples = set::each_case(&self.set_dir, |case| {
            let answer = *by_id.get(&case.id)?;
            let places = case.indexes.iter().enumerate();
            let right = places.filter(|(_, index)| answer.accept.contains(index)).map(|(at, _)| at);
            let right: BTreeSet<_> = right.collect();
            let is_allowed = right
                .iter()
                .filter_map(|at| case.candidates.get(*at))
                .any(|found| may_take(&case.recorded, found, &case.candidates, Purpose::Click));
            let contest = Contest::new(&case.recorded, &case.candidates, Purpose::Click);
            let contenders = contest.contenders.iter().filter_map(|contender| {
                Some((contender.index, case.candidates.get(contender.index)?.clone()))
            });
            let (contenders, target) = (contenders.collect(), case.recorded.element);
            Some(Example { answer, right, is_allowed, contest, target, contenders })
        })?;
        let examples: Vec<_> =
            examples.into_iter().collect::<Option<_>>().context("a case has no answer")?;
        let sites: BTreeSet<_> = examples.iter().map(|example| &example.answer.site).collect();
        let design_sites: BTreeSet<_> = sites.iter().copied().step_by(2).collect();
        let mut all: Vec<_> = examples.iter().collect();
        if self.misses {
            all.retain(|example| design_sites.contains(&example.answer.site));
            let judged = cross_validate(&all, &design_sites);
            judged.iter().for_each(|(example, model)| example.show_if_missed(model));
            show("Design sites, each held out in turn", &judged);
            return Ok(());
        }
        show("Test sites, each held out in turn", &cross_validate(&all, &(&sites - &design_sites)));
        if !self.dry_run {
            std::fs::write(in_workspace(TRAINED), source(&fit(&all)))?;
        }
        Ok(())
    }
}

/// Each example, with a model that has not seen its site.
fn cross_validate<'a>(
    examples: &[&'a Example<'a>],
    sites: &BTreeSet<&String>,
) -> Vec<(&'a Example<'a>, Model)> {
    let fold = |site: &&String| {
        let (held, rest): (Vec<&Example>, Vec<_>) =
            examples.iter().partition(|example| example.answer.site == **site);
        let model = fit(&rest);
        held.into_iter().map(|example| (example, model.clone())).collect::<Vec<_>>()
    };
    sites.par_iter().flat_map(fold).collect()
}

fn show(title: &str, judged: &[(&Example, Model)]) {
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for (example, model) in judged {
        for tier in [example.answer.tier.as_str(), "all"] {
            let tally = tallies.entry(tier).or_default();
            tally.count(example, example.contest.pick(model));
            tally.allowed += f64::from(example.is_allowed);
            tally.offered +=
                f64::from(example.offer(model).is_some_and(|offer| example.right.contains(&offer)));
        }
    }
    println!("{title}\n");
    println!(
        "| Tier | There | Allowed | Right | Wrong | Right or offered first | Gone | Wrong picks |\n|---|---|---|---|---|---|---|---|"
    );
    for (tier, Tally { present, allowed, right, wrong, offered, gone, picked }) in tallies {
        let [allowed, right, wrong, offered, picked] = [
            (allowed, present),
            (right, present),
            (wrong, present),
            (offered, present),
            (picked, gone),
        ]
        .map(|(part, whole)| format!("{part} ({:.1}%)", 100.0 * part / whole.max(1.0)));
        println!(
            "| {tier} | {present} | {allowed} | {right} | {wrong} | {offered} | {gone} | {picked} |"
        );
    }
}

impl Example<'_> {
    fn favourite(&self, model: &Model) -> Option<(usize, f64)> {
        self.contest.favourite(&model.weights)
    }

    fn offer(&self, model: &Model) -> Option<usize> {
        self.contest.pick(model).or(self.contest.offers(model).first().copied())
    }

    fn show_if_missed(&self, model: &Model) {
        let (favourite, offer) = (self.favourite(model), self.offer(model));
        let verdict = match self.contest.pick(model) {
            Some(pick) if !self.right.contains(&pick) => "wrong",
            None if offer.is_some_and(|offer| self.right.contains(&offer)) => "offered",
            None if !self.answer.accept.is_empty() => "refused",
            _ => return,
        };
        let brief = |Features { tag, name, id, href, rect, .. }: &Features| {
            format!("<{tag} #{id}> {name:.40} {href:.60} {rect:?}")
        };
        let of = |index: &usize| self.contenders.get(index).map(brief);
        println!(
            "{verdict} {} {} odds {:.2}\n   was {}\n  best {}\n right {}",
            self.answer.site,
            self.answer.id,
            favourite.map_or(0.0, |(_, odds)| odds),
            brief(&self.target),
            offer.and_then(|index| of(&index)).unwrap_or_default(),
            self.right.iter().find_map(of).unwrap_or_default(),
        );
    }
}

impl Tally {
    fn count(&mut self, example: &Example, pick: Option<usize>) {
        let is_right = pick.is_some_and(|pick| example.right.contains(&pick));
        if example.answer.accept.is_empty() {
            self.gone += 1.0;
            self.picked += f64::from(pick.is_some());
        } else {
            self.present += 1.0;
            self.right += f64::from(is_right);
            self.wrong += f64::from(pick.is_some() && !is_right);
        }
    }
}

/// The likeliest weights, by Adam, and then the longest odds that keep within [`MOST_WRONG`].
fn fit(examples: &[&Example]) -> Model {
    let mut weights = PRIORS.map(|(_, prior)| prior);
    let mut moments = [(0.0, 0.0); SIGNALS];
    for round in 0..ROUNDS {
        let rate = 0.15 * (1.0 - round as f64 / ROUNDS as f64);
        let slopes = slopes(examples, &weights).into_iter().zip(PRIORS);
        for ((weight, (mean, square)), (slope, (_, prior))) in
            weights.iter_mut().zip(&mut moments).zip(slopes)
        {
            let slope = slope - PULL * (*weight - prior);
            (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.9 * *square + 0.1 * slope * slope);
            *weight += rate * *mean / (f64::sqrt(*square) + 1e-6);
            // What is plainly in a candidate's favour never counts against it, nor the other way round.
            *weight = if prior > 0.0 { weight.max(0.0) } else { weight.min(0.0) };
        }
    }
    let mut model = Model { weights, odds: 1.0 };
    let favourites: Vec<_> = examples.iter().map(|example| example.favourite(&model)).collect();
    while model.odds < 1e6 {
        let mut tally = Tally::default();
        for (example, favourite) in examples.iter().zip(&favourites) {
            let pick = favourite.filter(|(_, odds)| *odds >= model.odds).map(|(pick, _)| pick);
            tally.count(example, pick);
        }
        if tally.wrong <= MOST_WRONG.0 * tally.present && tally.picked <= MOST_WRONG.1 * tally.gone
        {
            break;
        }
        model.odds *= 1.05;
    }
    model
}

/// The gradient of the log-likelihood. With no right contender, "none" is the right choice.
fn slopes(examples: &[&Example], weights: &[f64; SIGNALS]) -> [f64; SIGNALS] {
    let mut slopes = [0.0; SIGNALS];
    for Example { contest, right, .. } in examples {
        let chances = contest.chances(weights);
        let all = || contest.contenders.iter().zip(&chances);
        let on_right: f64 =
            all().filter(|(one, _)| right.contains(&one.index)).map(|(_, chance)| chance).sum();
        for (one, chance) in all() {
            let wanted = if right.contains(&one.index) { chance / on_right } else { 0.0 };
            for (slope, signal) in slopes.iter_mut().zip(one.signals) {
                *slope += (wanted - chance) * signal;
            }
        }
    }
    slopes
}

fn source(Model { weights, odds }: &Model) -> String {
    let line = |(weight, (name, _))| format!("        {weight:.3}, // {name}\n");
    format!(
        "//! Generated by `cargo xtask train-heal`.\n\n#[rustfmt::skip]\n\
         #[allow(clippy::approx_constant, reason = \"a weight may land near one\")]\n\
         pub const MODEL: super::Model = super::Model {{\n    odds: {odds:.3},\n    weights: [\n{}    ],\n}};\n",
        weights.iter().zip(PRIORS).map(line).collect::<String>()
    )
}
