//! What a page draws besides text: rules, areas of colour and pictures.

use foldhash::HashMap;
use hayro_interpret::kurbo::{BezPath, Line, PathEl, PathSeg, Shape};

use super::super::drawing::{Colour, Point, Rect};

pub(super) const PAPER: Colour = [255; 3];
/// A filled rectangle that is no thicker is a rule.
const THICKEST_RULE: f64 = 3.2;
/// A map or a chart may have millions, which no table needs.
const MOST_SHAPES: usize = 100_000;
const MOST_DOTS: usize = 300;
/// Areas are indexed by the squares of this size that they touch.
const SQUARE: f64 = 48.0;
/// How many of a square's latest areas are looked at.
const DEEPEST: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Ink {
    /// None for a picture or a pattern.
    pub colour: Option<Colour>,
    pub is_opaque: bool,
}

pub(super) struct Area {
    pub bounds: Rect,
    pub ink: Ink,
    /// It fills all of its bounds.
    pub is_rectangle: bool,
}

#[derive(Default)]
pub(super) struct Shapes {
    pub rules: Vec<Rect>,
    pub pictures: Vec<Rect>,
    pub dots: Vec<Rect>,
    /// How many filled outlines have curves and the size of a letter.
    pub outlines: usize,
    areas: Vec<Area>,
    squares: HashMap<(u8, u8), Vec<usize>>,
}

impl Shapes {
    /// How many areas there are so far.
    pub fn count(&self) -> usize {
        self.areas.len()
    }

    /// The areas at a point, each with its number, from the top down.
    pub fn at(&self, point: Point) -> impl Iterator<Item = (usize, &Area)> {
        let near = self.squares.get(&(square(point.x), square(point.y))).into_iter().flatten();
        let near = near.rev().take(DEEPEST).filter_map(|&at| Some((at, self.areas.get(at)?)));
        near.filter(move |(_, area)| area.bounds.contains(point))
    }

    pub fn fill(&mut self, path: &BezPath, ink: Ink, clip: Rect) {
        self.dot(path);
        let parts: Vec<_> =
            path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).collect();
        let mut earlier = None;
        for part in parts.iter().filter(|part| part.len() > 2) {
            let (own, is_curved) = (part.bounding_box(), part.iter().any(is_curve));
            let bounds = own.intersect(clip);
            self.outlines += usize::from(is_curved && part.len() > 8 && own.height() < 30.0);
            if bounds.is_zero_area() {
                continue;
            }
            if bounds.size().min_side() <= THICKEST_RULE {
                self.rule(bounds);
                continue;
            }
            // A border is often the space between two rectangles.
            let is_frame = earlier.replace(own).is_some_and(|it: Rect| {
                it.union(own).area() - it.intersect(own).area() < own.perimeter(1.0) * THICKEST_RULE
            });
            if is_frame && bounds == own {
                self.stroke(&own.to_path(1.0), 1.0, ink, clip);
            }
            let is_rectangle = !is_curved && is_box(part);
            let ink = Ink { is_opaque: ink.is_opaque && parts.len() == 1, ..ink };
            self.area(Area { bounds, ink, is_rectangle });
        }
    }

    pub fn stroke(&mut self, path: &BezPath, width: f64, ink: Ink, clip: Rect) {
        self.dot(path);
        for segment in path.segments() {
            let PathSeg::Line(Line { p0, p1 }) = segment else { continue };
            let line = Rect::from_points(p0, p1);
            let bounds = line.inflate(0.1, 0.1).intersect(clip.inflate(width, width));
            if width > THICKEST_RULE {
                let bounds = line.inflate(width / 2.0, width / 2.0).intersect(clip);
                self.area(Area { bounds, ink, is_rectangle: false });
            } else if line.size().min_side() < 1.0 && !bounds.is_zero_area() {
                self.rule(bounds);
            }
        }
    }

    pub fn picture(&mut self, bounds: Rect, is_opaque: bool) {
        if bounds.size().min_side() <= THICKEST_RULE && bounds.size().max_side() > 20.0 {
            self.rule(bounds);
        }
        self.pictures.extend((self.pictures.len() < MOST_SHAPES).then_some(bounds));
        self.area(Area { bounds, ink: Ink { colour: None, is_opaque }, is_rectangle: true });
    }

    pub fn fills(&self) -> Vec<(Rect, Colour)> {
        let fill = |(number, area): (usize, &Area)| {
            let mut under = self.at(area.bounds.center()).filter(|(other, _)| *other < number);
            let ground = under.next().map_or(Some(PAPER), |(_, area)| area.ink.colour);
            let colour =
                area.ink.colour.filter(|_| area.is_rectangle && area.ink.colour != ground)?;
            Some((area.bounds, colour))
        };
        self.areas.iter().enumerate().filter_map(fill).collect()
    }

    fn dot(&mut self, path: &BezPath) {
        let bounds = path.control_box();
        let is_dot =
            (2.0..7.0).contains(&bounds.width()) && (bounds.width() - bounds.height()).abs() < 0.5;
        self.dots.extend((is_dot && self.dots.len() < MOST_DOTS).then_some(bounds));
    }

    fn rule(&mut self, bounds: Rect) {
        let Point { x, y } = bounds.center();
        let rule = match bounds.width() >= bounds.height() {
            true => Rect { y0: y, y1: y, ..bounds },
            false => Rect { x0: x, x1: x, ..bounds },
        };
        self.rules.extend((self.rules.len() < MOST_SHAPES).then_some(rule));
    }

    fn area(&mut self, area: Area) {
        let Rect { x0, y0, x1, y1 } = area.bounds;
        if self.areas.len() < MOST_SHAPES {
            for across in square(x0)..=square(x1) {
                for down in square(y0)..=square(y1) {
                    self.squares.entry((across, down)).or_default().push(self.areas.len());
                }
            }
            self.areas.push(area);
        }
    }
}

/// All that lies beyond a poster's size shares the last square.
fn square(place: f64) -> u8 {
    ((place / SQUARE) as u8).min(31)
}

fn is_curve(step: &PathEl) -> bool {
    matches!(step, PathEl::CurveTo(..) | PathEl::QuadTo(..))
}

/// Whether it goes round the corners of its own bounds.
fn is_box(part: &[PathEl]) -> bool {
    let Rect { x0, y0, x1, y1 } = part.bounding_box();
    let corners = || part.iter().filter_map(PathEl::end_point);
    let all = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)];
    corners().count() <= 5 && all.iter().all(|&it| corners().any(|at| at.distance(it.into()) < 0.2))
}
