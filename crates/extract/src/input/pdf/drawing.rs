//! What can be seen on one page. Lengths are in points, from its top left corner.

pub(super) use hayro_interpret::kurbo::{Affine, Point, Rect};

/// Stands for a glyph whose character is not known.
pub(super) const UNKNOWN: char = '\u{fffd}';
/// These stand for a form's checkboxes and radio buttons. No font's text has them.
pub(super) const TICKED: char = '\u{e000}';
pub(super) const UNTICKED: char = '\u{e001}';

#[derive(Default)]
pub(super) struct Drawing {
    pub bounds: Rect,
    /// In the order in which they were drawn.
    pub glyphs: Vec<Glyph>,
    /// Level and upright lines, each as a rectangle without thickness.
    pub rules: Vec<Rect>,
    /// Rectangles whose colour differs from what lies under them.
    pub fills: Vec<(Rect, Colour)>,
    /// Small discs and squares, as which browsers draw bullets.
    pub dots: Vec<Rect>,
    /// It has a large picture that is no background.
    pub has_picture: bool,
    pub loss: Option<Loss>,
}

pub(super) type Colour = [u8; 3];

/// A ligature is a glyph for each of its letters.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub letter: char,
    /// Where it begins, on its baseline.
    pub origin: Point,
    /// The way in which it is read, in radians.
    pub angle: f64,
    pub width: f64,
    pub size: f64,
    pub style: Style,
    /// It is the first of several that one instruction drew.
    pub opens_run: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    pub is_bold: bool,
    pub is_monospaced: bool,
}

/// Why some or all of a page's text is missing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loss {
    Picture,
    /// It has text of its own, and a picture of more.
    Scan,
    Characters,
    /// Something that it draws is broken, or not in the file.
    Part,
    Damaged,
}

impl Drawing {
    pub fn damaged() -> Self {
        Self { loss: Some(Loss::Damaged), ..Self::default() }
    }
}

impl Glyph {
    /// The middle of a small letter.
    pub fn centre(&self) -> Point {
        let ((sin, cos), along, up) = (self.angle.sin_cos(), self.width / 2.0, self.size * 0.3);
        self.origin + (along * cos + up * sin, along * sin - up * cos)
    }
}
