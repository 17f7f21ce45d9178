//! What each font looks like, and whether its characters can be trusted.

use foldhash::HashMap;
use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name};
use hayro_interpret::hayro_syntax::page::Resources;
use skrifa::{FontRef, MetadataProvider};

use super::super::drawing::{Style, UNKNOWN};
use super::visibility::Mark;

/// With the short names of TeX's fonts and of Ghostscript's.
const BOLD: [&str; 8] = ["bold", "black", "heavy", "demi", "cmbx", "sfbx", "cmb10", "9l-medi"];
const MONOSPACED: [&str; 8] =
    ["courier", "mono", "consol", "menlo", "monaco", "cmtt", "sftt", "nimbusmon"];
/// So many characters in the order of their codes are no text.
const IN_ORDER: usize = 8;
const MOST_GLYPHS: usize = 1 << 16;

pub(super) struct Font<'a> {
    pub dict: Dict<'a>,
    pub name: Vec<u8>,
    pub resources: Resources<'a>,
}

/// By the key that the library gives each font's program.
#[derive(Default)]
pub(super) struct Fonts(HashMap<u128, Known>);

#[derive(Default)]
struct Known {
    style: Style,
    /// One program stands in for several fonts that are not embedded.
    is_stand_in: bool,
    /// The first different characters that it drew.
    first: Vec<char>,
    /// Each glyph's character, as the program itself has it.
    letters: HashMap<u32, char>,
}

pub(super) fn descriptor<'a>(font: &Dict<'a>) -> Option<Dict<'a>> {
    let inner = font.get::<Array<'_>>(b"DescendantFonts").and_then(|it| it.iter().next());
    inner.as_ref().unwrap_or(font).get(b"FontDescriptor")
}

/// A glyph that several characters share gets the first, which is the usual one.
fn letters(program: &[u8]) -> Option<HashMap<u32, char>> {
    let map = Some(FontRef::new(program).ok()?.charmap()).filter(|map| !map.is_symbol())?;
    let mut letters = HashMap::default();
    for (code, glyph) in map.mappings().take(MOST_GLYPHS).filter(|(_, glyph)| glyph.to_u32() != 0) {
        letters.entry(glyph.to_u32()).or_insert(char::from_u32(code)?);
    }
    Some(letters)
}

impl Font<'_> {
    /// Content that draws a glyph in it. The library tells a glyph's program, and not its font.
    pub fn sample(&self) -> String {
        let name: String = self.name.iter().map(|byte| format!("#{byte:02x}")).collect();
        format!("BT /{name} 9 Tf (AA) Tj ET")
    }
}

impl Fonts {
    pub fn learn(&mut self, sample: &OutlineGlyph, font: &Dict<'_>) {
        let about = descriptor(font).unwrap_or_default();
        let name = font.get::<Name<'_>>(b"BaseFont").map(|it| it.to_ascii_lowercase());
        let name = String::from_utf8_lossy(name.as_deref().unwrap_or_default());
        let is_named = |names: &[&str]| names.iter().any(|it| name.contains(it));
        let is_heavy = about.get::<f32>(b"FontWeight").is_some_and(|weight| weight >= 600.0);
        let style =
            Style { is_bold: is_heavy || is_named(&BOLD), is_monospaced: is_named(&MONOSPACED) };
        let is_stand_in = !about.keys().any(|key| key.starts_with(b"FontFile"));
        // A simple font's own map has only the codes that its file gave out.
        let program =
            sample.font_data().filter(|_| !is_stand_in && font.contains_key(b"DescendantFonts"));
        let letters = || program.and_then(|it| letters((*it.data).as_ref())).unwrap_or_default();
        let known = || Known { style, is_stand_in, first: Vec::new(), letters: letters() };
        self.0.entry(sample.identifier().font_key()).or_insert_with(known);
    }

    /// For a glyph that the PDF's own map leaves out.
    pub fn letter(&self, glyph: &OutlineGlyph) -> Option<char> {
        self.0.get(&glyph.identifier().font_key())?.letters.get(&glyph.glyph_id().to_u32()).copied()
    }

    pub fn style(&self, key: u128) -> Style {
        self.0.get(&key).map(|known| known.style).unwrap_or_default()
    }

    /// A subset numbers its glyphs in the order of their first use. Without a map, those numbers read as other
    /// characters or as none. Returns whether any character is now unknown.
    pub fn hide_noise(&mut self, marks: &mut [Mark]) -> bool {
        let mut counts = HashMap::<u128, (usize, usize)>::default();
        for Mark { glyph, font, .. } in marks.iter().filter(|mark| mark.glyph.letter != ' ') {
            let (all, unknown) = counts.entry(*font).or_default();
            (*all, *unknown) = (*all + 1, *unknown + usize::from(glyph.letter == UNKNOWN));
            let first = &mut self.0.entry(*font).or_default().first;
            if first.len() < IN_ORDER && !first.contains(&glyph.letter) {
                first.push(glyph.letter);
            }
        }
        let lacks_some = counts.values().any(|(_, unknown)| *unknown > 0);
        counts.retain(|font, (all, unknown)| {
            self.0.get(font).is_some_and(|known| {
                let is_in_order = known.first.iter().copied().eq(('!'..).take(IN_ORDER));
                is_in_order || !known.is_stand_in && *unknown >= IN_ORDER && *unknown * 2 > *all
            })
        });
        for mark in marks.iter_mut().filter(|mark| counts.contains_key(&mark.font)) {
            mark.glyph.letter = UNKNOWN;
        }
        lacks_some || !counts.is_empty()
    }
}
