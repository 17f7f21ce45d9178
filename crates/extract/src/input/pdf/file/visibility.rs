//! Which of a page's glyphs a person can see, and whether the page is only a picture of text.

use super::super::drawing::{Colour, Glyph, Rect};
use super::shapes::{Ink, PAPER, Shapes};

/// In points. Smaller type is a speck at any usual zoom.
const SMALLEST: f64 = 1.6;
/// Colours whose channels differ by no more look the same.
const FAINTEST: u8 = 8;
/// The share of a page, on each side, in which a scanner or an archive writes its captions.
const MARGIN: f64 = 0.08;
/// A stamp has fewer letters.
const STAMP: usize = 160;
const PAGE_NUMBER: usize = 20;
/// So many outlines on a page without text are text that was turned into curves.
const OUTLINED: usize = 60;

/// A glyph as it was painted.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub glyph: Glyph,
    pub font: u128,
    /// None if it is painted with nothing, as the text that OCR lays over a scan is.
    pub ink: Option<Ink>,
    /// How many areas were painted before it.
    pub above: usize,
}

/// Also returns whether the page seems to show text that it does not hold.
pub(super) fn seen(mut marks: Vec<Mark>, shapes: &Shapes, bounds: Rect) -> (Vec<Mark>, bool) {
    marks.retain(|mark| mark.glyph.size >= SMALLEST);
    let is_shown: Vec<_> = marks.iter().map(|mark| is_shown(mark, shapes)).collect();
    let is_on_picture =
        |mark: &Mark| shapes.at(mark.glyph.centre()).any(|(_, area)| area.ink.colour.is_none());
    let letters = marks
        .iter()
        .zip(&is_shown)
        .filter(|(mark, is_shown)| **is_shown && mark.glyph.letter != ' ');
    let (shown, middle) = (
        letters.clone().count(),
        bounds.inflate(-bounds.width() * MARGIN, -bounds.height() * MARGIN),
    );
    let inner = letters.map(|(mark, _)| mark).filter(|mark| middle.contains(mark.glyph.centre()));
    let pictured = shapes.pictures.iter().map(Rect::area).sum::<f64>() / bounds.area();
    let is_scan =
        pictured > 0.4 && inner.clone().count() < STAMP || pictured > 0.15 && shown < PAGE_NUMBER;
    // A picture with much visible text on it is a background.
    let may_have_ocr = pictured > 0.15 && inner.filter(|mark| is_on_picture(mark)).count() < STAMP;

    let mut is_shown = is_shown.into_iter();
    marks.retain(|mark| {
        is_shown.next() == Some(true)
            || may_have_ocr && (is_scan || mark.ink.is_none()) && is_on_picture(mark)
    });
    let has_ocr =
        marks.iter().filter(|mark| mark.glyph.letter != ' ').count() >= shown + PAGE_NUMBER;
    let is_bare = shown == 0 && !shapes.pictures.is_empty();
    let is_outlined = shapes.outlines > OUTLINED && shown < PAGE_NUMBER
        || shapes.outlines > 10 * OUTLINED && shown < STAMP;
    (marks, (is_scan || is_bare) && !has_ocr || is_outlined)
}

fn is_shown(mark: &Mark, shapes: &Shapes) -> bool {
    let Some(ink) = mark.ink else { return false };
    let is_alike = |ground: Option<Colour>| {
        let channels = ink.colour.zip(ground).map(|(own, ground)| own.into_iter().zip(ground));
        channels.is_some_and(|mut all| all.all(|(own, ground)| own.abs_diff(ground) <= FAINTEST))
    };
    for (number, area) in shapes.at(mark.glyph.centre()) {
        let covers = area.is_rectangle && area.ink.is_opaque;
        if number >= mark.above {
            // A thinner one only strikes it out.
            if covers && area.bounds.size().min_side() > mark.glyph.size * 0.5 {
                return false;
            }
        } else if !is_alike(area.ink.colour) {
            return true;
        } else if covers {
            return false;
        }
    }
    !is_alike(Some(PAPER))
}
