//! Telling a scanned page or table from an illustration: it is light paper with lines of print on it.

use hayro_interpret::hayro_syntax::object::{Array, Name, Stream};
use hayro_interpret::{Image, ImageData};

use super::super::drawing::Rect;
use super::shapes::Shapes;
use super::visibility::Mark;

/// The share of its page that a large picture takes up.
const LARGE: f64 = 0.08;
/// A picture with so many letters on it is a background, and a page with fewer has little but its picture.
const MANY_LETTERS: usize = 600;
/// So many unseen letters on a picture are its OCR.
const OCR: usize = 20;
/// How many pixels are unpacked for one picture, and for a file.
const MOST_PIXELS: u64 = 36 << 20;
pub(super) const PIXELS_OF_FILE: u64 = 256 << 20;
/// A side with more pixels is sampled.
const LONGEST_SIDE: usize = 1400;
const FEWEST_LINES: usize = 5;
/// A crooked line is still level within one strip.
const STRIPS: usize = 3;

/// The pictures of one page whose pixels are asked for, and what they turn out to show.
#[derive(Default)]
pub(super) struct Inquiry {
    places: Vec<Rect>,
    pub pixels_left: u64,
    has_print: bool,
    has_doubt: bool,
}

impl Inquiry {
    /// None if the page has no large picture whose text is unknown.
    pub fn of(shapes: &Shapes, marks: &[Mark], page: Rect, pixels_left: u64) -> Option<Self> {
        let is_unread = |picture: &&Rect| {
            let on = || marks.iter().filter(|mark| picture.contains(mark.glyph.centre()));
            on().count() < MANY_LETTERS && on().filter(|mark| mark.ink.is_none()).count() < OCR
        };
        let large = shapes.pictures.iter().filter(|it| it.area() > page.area() * LARGE);
        let places: Vec<_> = large.take(12).filter(is_unread).copied().collect();
        (!places.is_empty()).then(|| Self { places, pixels_left, ..Self::default() })
    }

    pub fn look_at(&mut self, image: &Image<'_, '_>, place: Rect) {
        if self.has_print || !self.places.contains(&place) {
            return;
        }
        let pixels = u64::from(image.width()) * u64::from(image.height());
        let is_affordable = pixels <= self.pixels_left.min(MOST_PIXELS);
        let mut found = None;
        match image {
            Image::Raster(it) if is_black_and_white(it.stream()) => found = Some(true),
            Image::Raster(it) if is_affordable && is_as_stated(it.stream(), pixels) => {
                self.pixels_left -= pixels;
                it.with_rgba(|data, _| found = Some(has_print(&data)), None);
            }
            Image::Raster(_) => {}
            Image::Stencil(it) => found = is_black_and_white(it.stream()).then_some(true),
        }
        self.has_print |= found == Some(true);
        self.has_doubt |= found.is_none();
    }

    /// `letters` is how many the page has as text.
    pub fn found_scan(&self, letters: usize) -> bool {
        self.has_print || self.has_doubt && letters < MANY_LETTERS
    }
}

fn filters(stream: &Stream<'_>) -> Vec<Vec<u8>> {
    let several = stream.dict().get::<Array<'_>>(b"Filter").unwrap_or_default();
    let only = stream.dict().get::<Name<'_>>(b"Filter");
    several.filter_iter::<Name<'_>>().chain(only).map(|name| name.to_vec()).collect()
}

/// It is packed as only scanners and fax machines pack.
fn is_black_and_white(stream: &Stream<'_>) -> bool {
    filters(stream).iter().any(|it| it.starts_with(b"CCITT") || it.starts_with(b"JBIG2"))
}

/// Whether unpacking it is known to take no more room than its dictionary says.
fn is_as_stated(stream: &Stream<'_>, pixels: u64) -> bool {
    match filters(stream).as_slice() {
        [only] if only == b"DCTDecode" => {
            jpeg_pixels(&stream.raw_data()).is_some_and(|own| own <= pixels)
        }
        [] => !stream.dict().contains_key(b"F"),
        all => all.iter().all(|it| it == b"FlateDecode" || it == b"ASCII85Decode"),
    }
}

fn jpeg_pixels(file: &[u8]) -> Option<u64> {
    let number = |high, low| u16::from_be_bytes([high, low]);
    let mut rest = file.get(2..)?;
    loop {
        match *rest {
            [0xff, 0xc0..=0xc2, _, _, _, a, b, c, d, ..] => {
                return Some(u64::from(number(a, b)) * u64::from(number(c, d)));
            }
            [0xff, 0xc4 | 0xdb | 0xdd | 0xe0..=0xfe, high, low, ..] => {
                rest = rest.get(usize::from(number(high, low)) + 2..)?;
            }
            _ => return None,
        }
    }
}

/// The page may have been scanned on its side.
fn has_print(image: &ImageData) -> bool {
    let (data, channels) = match image {
        ImageData::Rgb(it) => (&it.data, 3),
        ImageData::Luma(it) => (&it.data, 1),
    };
    let (width, height) = (image.width() as usize, image.height() as usize);
    let step = width.max(height).div_ceil(LONGEST_SIDE).max(1);
    // Green stands for the lightness of a colour.
    let light = |x: usize, y: usize| {
        data.get((y * width + x) * step * channels + channels / 2).copied().unwrap_or(u8::MAX)
    };
    let (width, height) = (width / step, height / step);
    let samples = || (0..width * height).step_by(7).map(|at| (at % width, at / width));
    let mut all: Vec<_> = samples().map(|(x, y)| light(x, y)).collect();
    // Paper is even, where gravel or leaves are not.
    let even = samples().filter(|&(x, y)| light(x, y).abs_diff(light(x + 3, y + 3)) < 16).count();
    all.sort_unstable();
    let Some(paper) = all.get(all.len() / 2).copied().filter(|it| *it > 160) else { return false };
    let is_ink = |x, y| light(x, y) < paper - 60;
    even * 2 > all.len()
        && (has_lines(width, height, is_ink) || has_lines(height, width, |y, x| is_ink(x, y)))
}

/// A line of print is a low band of rows that cross many strokes, between rows that cross few.
fn has_lines(width: usize, height: usize, is_ink: impl Fn(usize, usize) -> bool) -> bool {
    let is_printed = |strip: &usize| {
        let across = width * strip / STRIPS + 1..width * (strip + 1) / STRIPS;
        let crossed = |y| across.clone().filter(|&x| is_ink(x, y) && !is_ink(x - 1, y)).count();
        let strokes: Vec<_> = (0..height).map(crossed).collect();
        let most = strokes.iter().copied().max().unwrap_or(0);
        let is_busy = |count: &usize| *count >= (most / 4).max(5);
        let bands = strokes.chunk_by(|a, b| is_busy(a) == is_busy(b));
        let lines = bands.filter(|it| {
            it.first().is_some_and(is_busy)
                && ((height / 300).max(2)..height / 8).contains(&it.len())
        });
        lines.count() >= FEWEST_LINES
    };
    (0..STRIPS).filter(is_printed).count() >= 2
}
