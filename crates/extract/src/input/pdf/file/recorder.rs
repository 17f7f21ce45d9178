//! The device on which the library draws a page. It keeps where things are.

use hayro_interpret::font::{Glyph as Drawn, GlyphRun, OutlineGlyph, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::kurbo::{BezPath, Shape, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use unicode_normalization::UnicodeNormalization;

use super::super::drawing::{Affine, Glyph, Point, Rect, Style, UNKNOWN};
use super::fonts::Fonts;
use super::pictures::Inquiry;
use super::shapes::{Ink, Shapes};
use super::strings;
use super::visibility::Mark;

/// The units of a glyph's own space in one em.
const EM: f64 = 1000.0;
/// Anything fainter cannot be made out.
const FAINTEST: f32 = 0.04;
/// A page may say what a few glyphs stand for. A longer text could be anything but what is shown.
const LONGEST_CLUSTER: usize = 6;
/// Where Symbol and Wingdings have their bullets.
const BULLETS: &str = "\u{f0b7}\u{f0a7}\u{f06c}\u{f06e}\u{f076}\u{f0d8}\u{f0fc}\u{f0a8}";

pub(super) struct Recorder<'f> {
    pub marks: Vec<Mark>,
    pub shapes: Shapes,
    pub inquiry: Inquiry,
    /// A glyph of the latest font, unless the file's own instructions draw that.
    pub sample: Option<OutlineGlyph>,
    fonts: &'f Fonts,
    bounds: Rect,
    clips: Vec<Rect>,
    /// The opacity of each open group, and whether it simply covers what is under it.
    groups: Vec<(f32, bool)>,
    /// Each open span of marked content: its first mark, and the text that it stands for.
    spans: Vec<(usize, Option<String>)>,
}

impl<'f> Recorder<'f> {
    pub fn new(bounds: Rect, fonts: &'f Fonts) -> Self {
        let (marks, shapes, inquiry, sample, clips, groups, spans) = Default::default();
        Self { marks, shapes, inquiry, sample, fonts, bounds, clips, groups, spans }
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.bounds)
    }

    fn group(&self) -> (f32, bool) {
        self.groups.last().copied().unwrap_or((1.0, true))
    }

    /// None if it leaves no trace.
    fn ink(&self, props: &DrawProps<'_>) -> Option<Ink> {
        let Paint::Color(colour) = &props.paint else { return Some(Ink::default()) };
        let ([red, green, blue, alpha], (opacity, covers)) =
            (colour.to_rgba().to_rgba8(), self.group());
        let opacity = opacity * f32::from(alpha) / 255.0;
        let is_plain = covers && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let ink = Ink { colour: Some([red, green, blue]), is_opaque: is_plain && opacity > 0.98 };
        (opacity >= FAINTEST).then_some(ink)
    }

    /// Shares a glyph's width among the letters that it stands for.
    fn push(&mut self, mark: Mark, text: &str) {
        // Ligatures, Arabic's joined forms, and the radicals that share a glyph with a Chinese character.
        let is_variant = |c: char| matches!(c, '\u{2f00}'..='\u{2fd5}' |  '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
        let spelt = text.contains(is_variant).then(|| text.nfkc().collect::<String>());
        let text = spelt.as_deref().unwrap_or(text);
        // A soft hyphen is seen only where it is a glyph of its own, with a width.
        let is_hyphen = text == "\u{ad}" && mark.glyph.width > mark.glyph.size * 0.1;
        let letters = || {
            text.chars().filter(|c| {
                is_hyphen || !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
            })
        };
        let width = mark.glyph.width / letters().count() as f64;
        let step = Vec2::from_angle(mark.glyph.angle) * width;
        for (at, letter) in (0u8..16).zip(letters()) {
            let letter = match letter {
                _ if letter.is_whitespace() => ' ',
                _ if BULLETS.contains(letter) => '•',
                _ if letter.is_control() || is_private(letter) => UNKNOWN,
                _ => letter,
            };
            let origin = mark.glyph.origin + step * f64::from(at);
            self.marks.push(Mark { glyph: Glyph { letter, origin, width, ..mark.glyph }, ..mark });
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let Some(first) = run.glyphs().first() else { return };
        self.sample = match &**first {
            Drawn::Outline(glyph) => Some(glyph.clone()),
            Drawn::Type3(_) => None,
        };
        let (font, clip) =
            (self.sample.as_ref().map_or(0, |it| it.identifier().font_key()), self.clip());
        let style = self.fonts.style(font);
        let style =
            Style { is_bold: style.is_bold || matches!(mode, DrawMode::Stroke(_)), ..style };
        let ink = self.ink(&props).filter(|_| !matches!(mode, DrawMode::Invisible));
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        // A font that is drawn by the file's own instructions may have an em of any size.
        let mean = run.glyphs().iter().map(advance).sum::<f64>() / run.glyphs().len() as f64;
        let is_odd = self.sample.is_none() && mean > 0.0 && !(0.15..1.5).contains(&(mean / EM));
        let em = if is_odd { mean * 2.0 } else { EM };
        for (at, drawn) in run.glyphs().iter().enumerate() {
            let text = text_of(drawn, self.fonts);
            // A lone character of a font's own is an icon.
            if run.glyphs().len() == 1
                && text.chars().all(|c| is_private(c) && !BULLETS.contains(c))
                && self.marks.last().is_none_or(|it| it.font != font)
            {
                continue;
            }
            let glyph =
                placed(props.transform * drawn.transform(), advance(drawn), em, is_vertical);
            let glyph = Glyph { style, opens_run: at == 0 && run.glyphs().len() > 1, ..glyph };
            if clip.inflate(0.5, 0.5).contains(glyph.centre()) && glyph.size.is_finite() {
                self.push(Mark { glyph, font, ink, above: self.shapes.count() }, &text);
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (Some(ink), clip) = (self.ink(&props), self.clip()) else { return };
        let path = props.transform * path;
        if matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..)) {
            self.shapes.fill(&path, ink, clip);
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            let width = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
            self.shapes.stroke(&path, width, ink, clip);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let own = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let (bounds, (opacity, covers)) = (props.transform.transform_rect_bbox(own), self.group());
        let is_upright = bounds.area() < own.area() * props.transform.determinant().abs() * 1.01;
        let is_solid = match &image {
            Image::Raster(it) => !["SMask", "Mask", "SMaskInData"]
                .iter()
                .any(|key| it.stream().dict().contains_key(key)),
            Image::Stencil(_) => false,
        };
        let bounds = bounds.intersect(self.clip());
        self.inquiry.look_at(&image, bounds);
        self.shapes.picture(bounds, is_solid && is_upright && covers && opacity > 0.98);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clip().intersect(clip.path.bounding_box()));
        // What is painted through another shape covers only a part of its box.
        self.groups.push((self.group().0, false));
    }

    fn push_clip_rect(&mut self, clip: &Rect) {
        self.clips.push(self.clip().intersect(clip.abs()));
        self.groups.push(self.group());
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.groups.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
        _: bool,
        _: bool,
    ) {
        let (outer, covers) = self.group();
        self.groups.push((outer * opacity, covers && mask.is_none() && blend == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text = properties.and_then(|it| it.get::<object::String<'_>>(b"ActualText"));
        self.spans.push((self.marks.len(), text.map(|text| strings::decode(text.as_bytes()))));
    }

    fn end_marked_content(&mut self) {
        let Some((start, Some(text))) = self.spans.pop() else { return };
        let (Some(&first), Some(last)) = (self.marks.get(start), self.marks.last()) else { return };
        if self.marks.len() - start <= LONGEST_CLUSTER
            && (1..=LONGEST_CLUSTER).contains(&text.chars().count())
        {
            // A browser draws a soft hyphen that it does not show as a space, and then steps back.
            let is_blank = first.glyph.letter == ' ' && text == "\u{ad}";
            let width = first.glyph.origin.distance(last.glyph.origin) + last.glyph.width;
            let width = if is_blank { 0.0 } else { width };
            self.marks.truncate(start);
            self.push(Mark { glyph: Glyph { width, ..first.glyph }, ..first }, &text);
        }
    }
}

fn is_private(letter: char) -> bool {
    matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. | '\u{fffe}' | '\u{ffff}')
}

fn advance(glyph: &PositionedGlyph<'_>) -> f64 {
    let width = match &**glyph {
        Drawn::Outline(glyph) => glyph.advance_width(),
        Drawn::Type3(glyph) => glyph.advance_width(),
    };
    width.map_or(EM / 2.0, f64::from)
}

fn text_of(glyph: &PositionedGlyph<'_>, fonts: &Fonts) -> String {
    match (glyph.as_unicode(), &**glyph) {
        (Some(BfString::Char(letter)), _) => letter.into(),
        (Some(BfString::String(letters)), _) => letters,
        // TeX's bitmap fonts name no characters, and keep their letters where ASCII has them.
        (None, Drawn::Type3(glyph)) => {
            char::from_u32(glyph.char_code()).filter(char::is_ascii).unwrap_or(UNKNOWN).into()
        }
        (None, Drawn::Outline(glyph)) => fonts.letter(glyph).unwrap_or(UNKNOWN).into(),
    }
}

fn placed(transform: Affine, advance: f64, em: f64, is_vertical: bool) -> Glyph {
    let [a, b, ..] = transform.as_coeffs();
    let along = Vec2::new(a, b);
    // The height at right angles to the baseline, which a slant does not change.
    let size = transform.determinant().abs() / along.length() * em;
    let (origin, way, width) = match is_vertical {
        true => (Point::new(0.0, EM), along.turn_90(), size),
        false => (Point::ZERO, along, along.length() * advance),
    };
    let (letter, style) = (UNKNOWN, Style::default());
    Glyph {
        letter,
        origin: transform * origin,
        angle: way.atan2(),
        width,
        size,
        style,
        opens_run: false,
    }
}
