//! The lines that a page draws between its words.

use super::super::drawing::{Colour, Rect};

/// A border is often drawn cell by cell, or dash by dash.
const WIDEST_BREAK: f64 = 3.0;
/// One search looks at no more, so that a chart costs little.
const MOST_NEAR: usize = 400;

/// Each list is in the order of `at`.
#[derive(Clone, Default)]
pub(super) struct Rules {
    /// With the edges of areas of colour.
    level: Vec<Rule>,
    upright: Vec<Rule>,
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

impl Rules {
    pub fn new(lines: &[Rect], fills: &[(Rect, Colour)]) -> Self {
        let (level, upright): (Vec<Rect>, Vec<Rect>) =
            lines.iter().partition(|it| it.width() > it.height());
        let level = level.iter().map(|it| Rule { at: it.y0, from: it.x0, to: it.x1 });
        let upright = upright.iter().map(|it| Rule { at: it.x0, from: it.y0, to: it.y1 });
        Self {
            level: joined(level.chain(edges(fills)).collect()),
            upright: joined(upright.collect()),
        }
    }

    pub fn level(&self, top: f64, bottom: f64) -> impl Iterator<Item = &Rule> + Clone {
        within(&self.level, top, bottom)
    }

    /// Whether an upright rule between two places across runs all the way from `top` to `bottom`.
    pub fn has_wall(&self, (left, right): (f64, f64), (top, bottom): (f64, f64)) -> bool {
        within(&self.upright, left, right).any(|rule| rule.from <= top && rule.to >= bottom)
    }

    /// The places of the upright rules that cross a height.
    pub fn walls(&self, (left, right): (f64, f64), height: f64) -> impl Iterator<Item = f64> {
        let all = within(&self.upright, left, right);
        all.filter(move |rule| (rule.from..rule.to).contains(&height)).map(|rule| rule.at)
    }

    pub fn add_level(&mut self, rule: Rule) {
        self.level.insert(self.level.partition_point(|it| it.at < rule.at), rule);
    }

    /// Those that reach between two heights.
    pub fn cut(&self, top: f64, bottom: f64) -> Self {
        let upright = self.upright.iter().filter(|rule| rule.to > top && rule.from < bottom);
        let from = self.level.partition_point(|rule| rule.at < top);
        let level = self.level.iter().skip(from).take_while(|rule| rule.at <= bottom);
        Self {
            level: level.copied().collect(),
            upright: upright.take(MOST_NEAR).copied().collect(),
        }
    }

    pub fn shift(&mut self, right: f64) {
        self.level.iter_mut().for_each(|it| (it.from, it.to) = (it.from + right, it.to + right));
        self.upright.iter_mut().for_each(|rule| rule.at += right);
    }
}

fn within(rules: &[Rule], from: f64, to: f64) -> impl Iterator<Item = &Rule> + Clone {
    let start = rules.partition_point(|rule| rule.at < from);
    rules.iter().skip(start).take(MOST_NEAR).take_while(move |rule| rule.at <= to)
}

/// Where two areas of one colour meet there is no edge to be seen.
fn edges(fills: &[(Rect, Colour)]) -> Vec<Rule> {
    let edge = |at, area: &Rect| Rule { at, from: area.x0, to: area.x1 };
    let sides = fills.iter().flat_map(|(it, colour)| {
        [(edge(it.y0, it), *colour, true), (edge(it.y1, it), *colour, false)]
    });
    let mut all: Vec<_> = sides.collect();
    all.sort_by(|a, b| a.0.at.total_cmp(&b.0.at));
    let is_seen = |(rule, colour, is_top): &&(Rule, Colour, bool)| {
        let near =
            all.iter().skip(all.partition_point(|it| it.0.at < rule.at - 0.3)).take(MOST_NEAR);
        !near.take_while(|it| it.0.at < rule.at + 0.3).any(|(other, its_colour, its_top)| {
            its_colour == colour
                && its_top != is_top
                && other.from < rule.from + 1.0
                && other.to > rule.to - 1.0
        })
    };
    all.iter().filter(is_seen).map(|(rule, ..)| *rule).collect()
}

fn joined(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut all = Vec::new();
    for pieces in rules.chunk_by_mut(|a, b| b.at - a.at < 0.6) {
        let at = pieces.first().map_or(0.0, |first| first.at);
        pieces.sort_by(|a, b| a.from.total_cmp(&b.from));
        let mut line: Vec<_> = pieces.iter().map(|piece| Rule { at, ..*piece }).collect();
        line.dedup_by(|next, rule| {
            let touches = next.from <= rule.to + WIDEST_BREAK;
            rule.to = if touches { rule.to.max(next.to) } else { rule.to };
            touches
        });
        all.extend(line.into_iter().filter(|rule| rule.to - rule.from > WIDEST_BREAK));
    }
    all
}
