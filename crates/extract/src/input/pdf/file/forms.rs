//! What a form's fields hold. A program that fills one in need not draw its value, and none draws a tick as text.

use hayro_interpret::RectExt;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::page::Page;

use super::super::drawing::{Affine, Glyph, Point, Rect, Style, TICKED, UNTICKED};
use super::shapes::Ink;
use super::strings;
use super::visibility::Mark;

/// An annotation's flags for hidden, and for not on the screen.
const UNSEEN: u32 = 1 << 1 | 1 << 5;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// Each character has a box of its own.
const COMB: u32 = 1 << 24;
const DEEPEST: usize = 32;
const MOST_FIELDS: usize = 2000;
const LONGEST_VALUE: usize = 20_000;

/// `marks` are what the page's annotations have drawn.
pub(super) fn fill_in(
    page: &Page<'_>,
    form: Option<&Dict<'_>>,
    transform: Affine,
    marks: &mut Vec<Mark>,
) {
    let is_stale = form.and_then(|form| form.get(b"NeedAppearances")) == Some(true);
    let annotations = page.raw().get::<Array<'_>>(b"Annots").unwrap_or_default();
    let is_field = |it: &Dict<'_>| {
        it.get::<Name<'_>>(b"Subtype").as_deref() == Some(b"Widget")
            && it.get::<u32>(b"F").unwrap_or(0) & UNSEEN == 0
    };
    let mut values = Vec::new();
    for field in annotations.filter_iter::<Dict<'_>>().filter(is_field).take(MOST_FIELDS) {
        let Some(place) = field.get::<object::Rect>(b"Rect") else { continue };
        let place = transform.transform_rect_bbox(place.to_kurbo());
        let flags = inherited(&field, "Ff").and_then(Object::into_i32).unwrap_or(0) as u32;
        let is_in_it = |mark: &Mark| place.contains(mark.glyph.centre());
        let is_button =
            inherited(&field, "FT").and_then(Object::into_name).as_deref() == Some(b"Btn");
        let text = match () {
            () if flags & PASSWORD != 0 || is_button && flags & PUSH_BUTTON != 0 => String::new(),
            () if is_button => tick(&field).to_string(),
            () if marks.iter().any(is_in_it) && !is_stale && flags & COMB == 0 => continue,
            () => match value(&field) {
                Some(text) => text,
                None => continue,
            },
        };
        marks.retain(|mark| !is_in_it(mark));
        values.extend(written(&text, place));
    }
    marks.append(&mut values);
}

fn inherited<'a>(field: &Dict<'a>, key: &str) -> Option<Object<'a>> {
    let line = std::iter::successors(Some(field.clone()), |it| it.get(b"Parent"));
    line.take(DEEPEST).find_map(|holder| holder.get(key))
}

fn tick(field: &Dict<'_>) -> char {
    let state = field.get(b"AS").or_else(|| inherited(field, "V")?.into_name());
    if state.is_some_and(|state| !matches!(&*state, b"Off" | b"")) { TICKED } else { UNTICKED }
}

/// A choice is given by the words that its option shows.
fn value(field: &Dict<'_>) -> Option<String> {
    let chosen: Vec<object::String<'_>> = match inherited(field, "V")? {
        Object::String(only) => vec![only],
        Object::Array(all) => all.filter_iter().take(100).collect(),
        _ => return None,
    };
    let options = inherited(field, "Opt").and_then(Object::into_array).unwrap_or_default();
    let shown = |value: &object::String<'_>| {
        let words = options.filter_iter::<Array<'_>>().find_map(|pair| {
            let mut pair = pair.iter::<object::String<'_>>();
            pair.next().filter(|code| code == value).and(pair.next())
        });
        strings::decode(words.as_ref().unwrap_or(value).as_bytes())
    };
    Some(chosen.iter().map(shown).collect::<Vec<_>>().join(", "))
}

fn written(text: &str, place: Rect) -> Vec<Mark> {
    let text: String = text.replace("\r\n", "\n").chars().take(LONGEST_VALUE).collect();
    let (lines, size) = (text.split(['\n', '\r']), place.height().min(10.0));
    let pitch = (size * 1.2).min(place.height() / lines.clone().count() as f64);
    let is_tall = place.height() > size * 3.0 || text.contains(['\n', '\r']);
    let top = if is_tall { place.y0 + pitch } else { place.center().y + size * 0.3 };
    let mut marks = Vec::new();
    for (row, line) in lines.enumerate() {
        let width = (size / 2.0).min((place.width() - 2.0) / line.chars().count() as f64);
        marks.extend(line.chars().enumerate().map(|(column, letter)| {
            let origin =
                Point::new(place.x0 + 1.0 + width * column as f64, top + pitch * row as f64);
            let letter = if letter.is_whitespace() { ' ' } else { letter };
            let glyph = Glyph {
                letter,
                origin,
                angle: 0.0,
                width,
                size,
                style: Style::default(),
                opens_run: false,
            };
            Mark { glyph, font: 1, ink: Some(Ink::default()), above: usize::MAX }
        }));
    }
    marks
}
