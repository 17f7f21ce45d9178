//! Opening a PDF, and having the library draw its pages.

mod damage;
mod fonts;
mod forms;
mod hazards;
mod pictures;
mod recorder;
mod shapes;
mod strings;
mod visibility;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent,
    TransformExt, interpret, interpret_page,
};

use super::drawing::{Drawing, Loss, Rect};
use crate::{Document, Error};
use fonts::Fonts;
use pictures::Inquiry;
use recorder::Recorder;
use shapes::Shapes;

pub(super) struct File {
    pdf: Pdf,
    broken: hazards::BrokenStreams,
    /// What is wrong with it beyond single pages.
    pub damage: Option<String>,
}

/// What the pages of one file share while they are drawn.
struct Reader<'a> {
    file: &'a File,
    cache: InterpreterCache<'a>,
    fonts: Fonts,
    checker: damage::Checker<'a>,
    pixels_left: u64,
}

impl File {
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        hazards::check_bytes(bytes)?;
        if damage::is_cut_off(bytes) {
            return Err(Error::BrokenPdf("its end is missing".into()));
        }
        let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::LockedPdf,
            LoadPdfError::Decryption(error) => Error::BrokenPdf(format!("it has {error}")),
            LoadPdfError::Invalid => Error::BrokenPdf("its structure is damaged".into()),
        })?;
        if pdf.pages().is_empty() {
            return Err(Error::BrokenPdf("it has no pages".into()));
        }
        let broken = hazards::check_streams(&pdf)?;
        Ok(Self { damage: damage::lost_pages(&pdf), broken, pdf })
    }

    pub fn metadata(&self) -> Document {
        let info = self.pdf.metadata();
        let text = |bytes: &Option<Box<[u8]>>| {
            Some(strings::decode(bytes.as_ref()?).trim().to_owned()).filter(|it| !it.is_empty())
        };
        let date = info.creation_date;
        Document {
            title: text(&info.title),
            author: text(&info.author),
            description: text(&info.subject),
            published: date.map(|it| format!("{:04}-{:02}-{:02}", it.year, it.month, it.day)),
            ..Document::default()
        }
    }

    /// A panic in the library costs only its page.
    pub fn drawings(&self) -> impl Iterator<Item = Drawing> {
        let (cache, checker) = (InterpreterCache::new(), damage::Checker::new(&self.broken));
        let (fonts, pixels_left) = (Fonts::default(), pictures::PIXELS_OF_FILE);
        let mut reader = Reader { file: self, cache, fonts, checker, pixels_left };
        self.pdf.pages().iter().map(move |page| {
            let drawn = catch_unwind(AssertUnwindSafe(|| reader.draw(page)));
            drawn.ok().flatten().unwrap_or_else(Drawing::damaged)
        })
    }
}

impl<'a> Reader<'a> {
    fn draw(&mut self, page: &Page<'a>) -> Option<Drawing> {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let (transform, xref) = (page.initial_transform(true).to_kurbo(), self.file.pdf.xref());
        let lacks_font = Arc::new(AtomicBool::new(false));
        let context = |render_content| {
            let lacks_font = Arc::clone(&lacks_font);
            let warning_sink = Arc::new(move |warning| {
                let is_font = matches!(warning, InterpreterWarning::UnsupportedFont);
                lacks_font.fetch_or(is_font, Ordering::Relaxed);
            });
            let settings =
                InterpreterSettings { render_content, warning_sink, ..Default::default() };
            Context::new(transform, bounds, &self.cache, xref, settings)
        };
        for font in self.checker.new_fonts(page)? {
            let (sample, mut recorder) = (font.sample(), Recorder::new(bounds, &self.fonts));
            let steps = TypedIter::new(sample.as_bytes());
            interpret(steps, &font.resources, &mut context(RenderContent::PAGE), &mut recorder);
            if let Some(glyph) = recorder.sample {
                self.fonts.learn(&glyph, &font.dict);
            }
        }
        let mut recorder = Recorder::new(bounds, &self.fonts);
        interpret_page(page, &mut context(RenderContent::PAGE), &mut recorder);
        let of_page = recorder.marks.len();
        interpret_page(page, &mut context(RenderContent::ANNOTATIONS), &mut recorder);
        let Recorder { mut marks, shapes, .. } = recorder;

        let mut of_annotations = marks.split_off(of_page.min(marks.len()));
        let form = xref.get::<Dict<'_>>(xref.root_id()).and_then(|it| it.get(b"AcroForm"));
        forms::fill_in(page, form.as_ref(), transform, &mut of_annotations);
        marks.append(&mut of_annotations);

        let (mut marks, is_picture) = visibility::seen(marks, &shapes, bounds);
        let inquiry =
            Inquiry::of(&shapes, &marks, bounds, self.pixels_left).filter(|_| !is_picture);
        let (has_picture, mut has_scan) = (inquiry.is_some(), false);
        // Pixels are costly, so the page is drawn again for the few pictures that matter.
        if let Some(inquiry) = inquiry {
            let mut recorder = Recorder::new(bounds, &self.fonts);
            recorder.inquiry = inquiry;
            interpret_page(page, &mut context(RenderContent::PAGE), &mut recorder);
            has_scan = recorder.inquiry.found_scan(marks.len());
            self.pixels_left = recorder.inquiry.pixels_left;
        }
        let lacks_characters =
            self.fonts.hide_noise(&mut marks) || lacks_font.load(Ordering::Relaxed);
        let loss = match (is_picture, lacks_characters) {
            (true, _) => Some(Loss::Picture),
            _ if has_scan => Some(Loss::Scan),
            (_, true) => Some(Loss::Characters),
            _ => self.checker.lacks_part.then_some(Loss::Part),
        };
        let glyphs = marks.into_iter().map(|mark| mark.glyph).collect();
        let (fills, Shapes { rules, dots, .. }) = (shapes.fills(), shapes);
        Some(Drawing { bounds, glyphs, rules, fills, dots, has_picture, loss })
    }
}
