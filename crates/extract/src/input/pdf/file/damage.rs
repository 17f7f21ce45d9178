//! What is missing from a file or broken in it. The library draws what it can, and says nothing of the rest.

use foldhash::HashMap;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction as Step;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use memchr::memmem;

use super::fonts::{Font, descriptor};
use super::hazards::{BrokenStreams, LARGEST_STREAM, MOST_UNPACKED};

const DEEPEST: usize = 32;
/// The depth at which an annotation's look counts as being drawn.
const IN_ANNOTATION: usize = DEEPEST / 2;
/// What drawing a form costs beyond its length, so that empty ones count.
const FORM_BYTES: u64 = 256;
/// The bytes of text on one page, and on all of them. Each takes a hundred times its size while it is read.
const MOST_TEXT: (usize, usize) = (2 << 20, 128 << 20);
/// Zeros count as spaces in a PDF, and are what a failed download or disk leaves.
const HOLE: [u8; 16] = [0; 16];

/// Follows all that a page would draw, before the library does.
pub(super) struct Checker<'a> {
    /// The latest page draws something that is broken or not in the file, though its text can be read.
    pub lacks_part: bool,
    broken: &'a BrokenStreams,
    /// Whether each font can be read, and whether it is whole, by the bytes of its dictionary.
    known: HashMap<&'a [u8], (bool, bool)>,
    fonts: Vec<Font<'a>>,
    /// For this page, and for the file.
    content: (u64, u64),
    text: (usize, usize),
}

/// Something that is no PDF may follow its end, as when a server adds a page of its own.
pub(super) fn is_cut_off(file: &[u8]) -> bool {
    let tail = memmem::rfind(file, b"startxref").and_then(|at| file.get(at..));
    tail.is_none_or(|tail| memmem::find(tail, b" 0 obj").is_some())
}

pub(super) fn lost_pages(pdf: &Pdf) -> Option<String> {
    let tree = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id()).and_then(|it| it.get(b"Pages"));
    let Some(tree): Option<Dict<'_>> = tree else {
        return Some("The PDF's list of pages is damaged, so some may be missing.".to_owned());
    };
    let (stated, found) = (tree.get::<usize>(b"Count")?, pdf.pages().len());
    (found < stated)
        .then(|| format!("The PDF is damaged, and has only {found} of its {stated} pages."))
}

impl<'a> Checker<'a> {
    pub fn new(broken: &'a BrokenStreams) -> Self {
        Self {
            lacks_part: false,
            broken,
            known: HashMap::default(),
            fonts: Vec::new(),
            content: (0, 0),
            text: (0, 0),
        }
    }

    /// The fonts that no sound page has used yet. None if the page is damaged, or draws without end.
    pub fn new_fonts(&mut self, page: &Page<'a>) -> Option<Vec<Font<'a>>> {
        (self.content.0, self.text.0, self.lacks_part) = (0, 0, false);
        let parts = match page.raw().get::<Object<'_>>(b"Contents") {
            Some(Object::Stream(only)) => vec![only],
            Some(Object::Array(parts)) => {
                let found: Vec<Stream<'_>> = parts.filter_iter().collect();
                (found.len() == parts.raw_iter().count()).then_some(found)?
            }
            _ if page.raw().get_ref(b"Contents").is_some() => return None,
            _ => Vec::new(),
        };
        // One stream may be named many times, and the library joins them all in memory.
        parts.iter().try_for_each(|part| self.unpack(part).map(drop))?;
        self.follow(page.page_stream().unwrap_or_default(), page.resources(), 0)?;
        let annotations = page.raw().get::<Array<'_>>(b"Annots").unwrap_or_default();
        for annotation in annotations.filter_iter::<Dict<'_>>() {
            let looks = match annotation.get::<Dict<'_>>(b"AP").and_then(|it| it.get(b"N")) {
                Some(Object::Stream(only)) => vec![only],
                Some(Object::Dict(all)) => all.keys().filter_map(|it| all.get(it)).collect(),
                _ => Vec::new(),
            };
            looks.iter().try_for_each(|look| self.form(look, page.resources(), IN_ANNOTATION))?;
        }
        Some(std::mem::take(&mut self.fonts))
    }

    fn unpack(&mut self, stream: &Stream<'a>) -> Option<Vec<u8>> {
        if self.broken.contains(&stream.obj_id()) || self.content.1 > MOST_UNPACKED {
            return None;
        }
        let content = stream.decoded_data().ok()?;
        let cost = content.len() as u64 + FORM_BYTES;
        self.content = (self.content.0 + cost, self.content.1 + cost);
        (self.content.0 <= LARGEST_STREAM).then(|| content.into_owned())
    }

    fn form(&mut self, form: &Stream<'a>, outer: &Resources<'a>, depth: usize) -> Option<()> {
        if form.dict().get::<Name<'_>>(b"Subtype").as_deref() == Some(b"Image") {
            return Some(());
        }
        let (content, own) =
            (self.unpack(form)?, form.dict().get(b"Resources").map(Resources::new));
        self.follow(&content, own.as_ref().unwrap_or(outer), depth)
    }

    fn follow(&mut self, content: &[u8], resources: &Resources<'a>, depth: usize) -> Option<()> {
        let (mut steps, mut has_picture, mut lacks_font) = (TypedIter::new(content), false, false);
        while let Some(step) = steps.next() {
            let length = match step {
                Step::ShowText(text) => text.0.as_bytes().len(),
                Step::NextLineAndShowText(text) => text.0.as_bytes().len(),
                Step::ShowTextWithParameters(text) => text.2.as_bytes().len(),
                Step::ShowTexts(texts) => {
                    let texts = texts.0.filter_iter::<Object<'_>>().filter_map(Object::into_string);
                    texts.map(|text| text.as_bytes().len()).sum()
                }
                Step::TextFont(font) => {
                    lacks_font = !self.has_font(resources, font.0);
                    0
                }
                Step::XObject(name) if depth < DEEPEST => {
                    match resources.get_x_object(name.0) {
                        Some(form) => self.form(&form, resources, depth + 1)?,
                        None => self.lacks_part = true,
                    }
                    0
                }
                Step::InlineImage(_) => {
                    has_picture = true;
                    0
                }
                Step::XObject(_) => return None,
                Step::Fallback(operator) if !operator.is_ascii() || operator.len() > 8 => {
                    return None;
                }
                _ => 0,
            };
            self.text = (self.text.0 + length, self.text.1 + length);
            // A field's look often leaves its font to the form.
            let is_guessed = lacks_font && length > 0 && depth < IN_ANNOTATION;
            if is_guessed || self.text.0 > MOST_TEXT.0 || self.text.1 > MOST_TEXT.1 {
                return None;
            }
        }
        let has_hole = !has_picture && memmem::find(content, &HOLE).is_some();
        (!has_hole).then_some(())
    }

    fn has_font(&mut self, resources: &Resources<'a>, name: &Name<'_>) -> bool {
        let Some(dict) = resources.get_font(name) else { return false };
        let (is_usable, is_whole) = *self.known.entry(dict.data()).or_insert_with(|| {
            let is_sound = |holder: &Dict<'_>, key: &str| match holder.get::<Stream<'_>>(key) {
                Some(stream) => !self.broken.contains(&stream.obj_id()),
                None => holder.get_ref(key).is_none() || holder.get::<Object<'_>>(key).is_some(),
            };
            let about = descriptor(&dict).unwrap_or_default();
            let is_mapped = dict.contains_key(b"ToUnicode");
            let has_program =
                ["FontFile", "FontFile2", "FontFile3"].iter().all(|it| is_sound(&about, it));
            let is_usable = is_sound(&dict, "ToUnicode") && (is_mapped || has_program);
            self.fonts.push(Font {
                dict: dict.clone(),
                name: name.to_vec(),
                resources: resources.clone(),
            });
            (is_usable, has_program)
        });
        self.lacks_part |= !is_whole;
        is_usable
    }
}
