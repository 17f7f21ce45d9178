//! A PDF as a page tree.
//!
//! A PDF says only where each glyph and line is drawn. `file` has the library make a *drawing* of each page, which holds
//! what a person can see. `layout` finds the words, columns, tables and paragraphs in those, and `tree` writes them.

mod drawing;
mod file;
mod layout;
mod tree;

use std::panic::{AssertUnwindSafe, catch_unwind};

use tabreel_error::WarningKind;

use super::{Other, Shape};
use crate::{Document, Error, PageType, Warning};
use drawing::Loss;

pub(super) fn read(bytes: &[u8]) -> Result<Other, Error> {
    let opened = catch_unwind(AssertUnwindSafe(|| file::File::open(bytes)));
    let file = opened.map_err(|_| Error::BrokenPdf("its structure is damaged".into()))??;
    let (mut pages, mut losses) = (Vec::new(), Vec::new());
    for drawing in file.drawings() {
        losses.push(drawing.loss);
        pages.push(layout::PageText::of(drawing));
    }
    if losses.iter().all(|loss| *loss == Some(Loss::Damaged)) {
        return Err(Error::BrokenPdf("all of its pages are damaged".into()));
    }
    if losses.iter().all(Option::is_none) && pages.iter().all(layout::PageText::is_empty) {
        losses.fill(Some(Loss::Picture));
    }
    let kinds = [Loss::Picture, Loss::Scan, Loss::Characters, Loss::Part, Loss::Damaged];
    let of_file = file.damage.iter().map(|it| Warning::missing(WarningKind::Damaged, it.clone()));
    let warnings = kinds.into_iter().filter_map(|it| warning(it, &losses)).chain(of_file).collect();
    let page = tree::write(&layout::blocks(pages));
    let document = Document { page_type: PageType::Pdf, warnings, ..file.metadata() };
    Ok(Other { document: document.into(), shape: Shape::Tree(page), pictures: Vec::new() })
}

fn warning(kind: Loss, losses: &[Option<Loss>]) -> Option<Warning> {
    let first = losses.iter().position(|loss| *loss == Some(kind))? + 1;
    let count = losses.iter().filter(|loss| **loss == Some(kind)).count();
    let pages = format!("{count} of {} pages, first page {first}", losses.len());
    Some(match kind {
        Loss::Picture => Warning::missing(
            WarningKind::PdfWithoutText,
            format!("Little or no text is on {pages}. They may be scans, which need OCR."),
        ),
        Loss::Scan => Warning::missing(
            WarningKind::PdfWithoutText,
            format!("A picture that seems to be scanned text is on {pages}. It needs OCR."),
        ),
        Loss::Characters => Warning::missing(
            WarningKind::PdfWithoutText,
            format!(
                "Text is missing from {pages}, because a font does not say which characters it draws. It needs OCR."
            ),
        ),
        Loss::Part => Warning::missing(
            WarningKind::Damaged,
            format!("A font, a picture or another part of the PDF is damaged on {pages}."),
        ),
        Loss::Damaged => Warning::missing(
            WarningKind::Damaged,
            format!("The PDF is damaged, and nothing was read from {pages}. Download it again."),
        ),
    })
}
