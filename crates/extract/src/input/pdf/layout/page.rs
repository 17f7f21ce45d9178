//! A page's drawing as lines, turned so that most of its text is level.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

use super::super::drawing::{Affine, Drawing, Glyph, Loss, Point, Rect};
use super::lines::{self, Line};
use super::rules::Rules;
use super::words::{self, Word};
use super::{median, stamps, underscores};

/// Text within this angle runs one way, as the lines of a crooked scan do.
const ONE_WAY: f64 = FRAC_PI_2 / 9.0;

pub(in super::super) struct PageText {
    pub(super) lines: Vec<Line>,
    pub(super) rules: Rules,
    /// The text that runs in each other direction or over the rest, such as a note up the margin or a watermark.
    pub(super) asides: Vec<(Vec<Line>, Rules)>,
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) has_picture: bool,
    pub(super) loss: Option<Loss>,
}

impl PageText {
    pub fn of(Drawing { bounds, glyphs, rules, fills, dots, has_picture, loss }: Drawing) -> Self {
        let mut ways = BTreeMap::<i32, Vec<Glyph>>::new();
        for glyph in glyphs {
            let way = ((glyph.angle / ONE_WAY).round() as i32).rem_euclid(36);
            ways.entry(way).or_default().push(glyph);
        }
        let most = ways.iter().rev().max_by_key(|(_, glyphs)| glyphs.len()).map(|(way, _)| *way);
        let (turn, mut words) =
            levelled(most.and_then(|way| ways.remove(&way)).unwrap_or_default());
        let turned = |turn: Affine| {
            let rules: Vec<_> = rules.iter().map(|rule| turn.transform_rect_bbox(*rule)).collect();
            let fills: Vec<_> =
                fills.iter().map(|(area, it)| (turn.transform_rect_bbox(*area), *it)).collect();
            Rules::new(&rules, &fills)
        };
        let bullets: Vec<_> =
            dots.iter().filter_map(|dot| bullet(turn.transform_rect_bbox(*dot), &words)).collect();
        words.extend(bullets);
        underscores::restore(&mut words, rules.iter().map(|it| turn.transform_rect_bbox(*it)));

        let stamp = |words| (lines::of(words, &Rules::default()), Rules::default());
        let mut asides: Vec<_> = stamps::take(&mut words).into_iter().map(stamp).collect();
        for (own_turn, own) in ways.into_values().map(levelled) {
            let rules = turned(own_turn);
            let lines = lines::of(own, &rules);
            match headings(&lines, turn * own_turn.inverse()) {
                Some(headings) => words.extend(headings),
                None => asides.extend((!lines.is_empty()).then_some((lines, rules))),
            }
        }
        let (rules, bounds) = (turned(turn), turn.transform_rect_bbox(bounds));
        Self {
            lines: lines::of(words, &rules),
            rules,
            asides,
            top: bounds.y0,
            bottom: bounds.y1,
            has_picture,
            loss,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

/// A dot just before a text, and after no other.
fn bullet(dot: Rect, words: &[Word]) -> Option<Word> {
    let is_level = |it: &&Word| (0.1..0.55).contains(&((it.baseline - dot.center().y) / it.size));
    let near = words.iter().filter(is_level).filter(|it| it.right > dot.x0 - it.size * 1.5);
    let first = near.min_by(|a, b| a.left.total_cmp(&b.left))?;
    let is_before = (0.3..1.6).contains(&((first.left - dot.x1) / first.size))
        && dot.width() < first.size / 2.0;
    let (text, left) = ("•".to_owned(), dot.x0);
    is_before.then(|| Word {
        text,
        left,
        right: dot.x1,
        run_left: left,
        script: None,
        ..first.clone()
    })
}

fn levelled(mut glyphs: Vec<Glyph>) -> (Affine, Vec<Word>) {
    let turn = Affine::rotate(-median(glyphs.iter().map(|it| it.angle)).unwrap_or(0.0));
    glyphs.iter_mut().for_each(|glyph| (glyph.origin, glyph.angle) = (turn * glyph.origin, 0.0));
    (turn, words::of(glyphs))
}

/// Turned texts that stand apart on one line head narrow columns. Each becomes a level word at its foot.
fn headings(lines: &[Line], back: Affine) -> Option<Vec<Word>> {
    let foot = |line: &Line| {
        let height = line.baseline - line.size * 0.3;
        let [start, end] = [line.left, line.right].map(|at| back * Point::new(at, height));
        let (at, half) = (if start.y > end.y { start } else { end }, line.size / 2.0);
        let (text, left) = (line.text().plain, at.x - half);
        let first = line.words().next()?.clone();
        Some(Word {
            text,
            left,
            right: at.x + half,
            run_left: left,
            baseline: at.y,
            follows_space: false,
            ..first
        })
    };
    let words: Vec<_> = lines.iter().map(foot).collect::<Option<_>>()?;
    let stand_apart = words.array_windows().all(|[a, b]| {
        (a.baseline - b.baseline).abs() < a.size * 0.3 && (a.left - b.left).abs() > a.size * 1.6
    });
    (words.len() > 1 && stand_apart && lines.iter().all(|line| line.phrases.len() == 1))
        .then_some(words)
}
