//! The text and metadata of a PDF.

mod hazards;

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{PlainTextOutput, decode_text_string, output_doc_page};
use tabreel_error::WarningKind;

use crate::{Document, Error, PageType, Warning};

/// The library panics on some damaged files and unusual fonts, so each step is contained.
pub(super) fn read(bytes: &[u8]) -> Result<Document, Error> {
    hazards::check_streams(bytes)?;
    let loaded = catch_unwind(|| pdf_extract::Document::load_mem(bytes));
    let mut pdf = loaded
        .map_err(|_| Error::BrokenPdf("its structure is damaged".into()))?
        .map_err(|error| Error::BrokenPdf(error.to_string()))?;
    if pdf.is_encrypted() && pdf.decrypt("").is_err() {
        return Err(Error::LockedPdf);
    }
    hazards::drop_pictures(&mut pdf);
    if pdf.was_encrypted() {
        hazards::check_decrypted(&pdf)?;
    }
    let pages = pdf.get_pages();
    if pages.is_empty() {
        return Err(Error::BrokenPdf("it has no pages".into()));
    }
    let (mut paragraphs, mut unread) = (Vec::new(), Vec::new());
    for (&number, &page) in &pages {
        let mut text = String::new();
        let written = catch_unwind(AssertUnwindSafe(|| {
            hazards::has_an_end(&pdf, page)
                && output_doc_page(&pdf, &mut PlainTextOutput::new(&mut text), number).is_ok()
        }));
        if !matches!(written, Ok(true)) || text.trim().is_empty() {
            unread.push(number);
        }
        paragraphs.extend(text.split("\n\n").map(tidy).filter(|text| !text.is_empty()));
    }
    let info = |key: &[u8]| {
        let info = pdf.trailer.get_deref(b"Info", &pdf).ok()?.as_dict().ok()?;
        let value = decode_text_string(info.get_deref(key, &pdf).ok()?).ok()?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    };
    let warning = unread.first().map(|first| {
        let (count, total) = (unread.len(), pages.len());
        let message = format!(
            "No text could be read from {count} of {total} pages, first page {first}. They may be \
             scans, which need OCR."
        );
        Warning::missing(WarningKind::PdfWithoutText, message)
    });
    Ok(Document {
        title: info(b"Title"),
        author: info(b"Author"),
        description: info(b"Subject"),
        published: info(b"CreationDate").and_then(|date| iso_date(&date)),
        page_type: PageType::Pdf,
        content: paragraphs.join("\n\n"),
        warnings: warning.into_iter().collect(),
        ..Document::default()
    })
}

/// Joins the lines that only the page's width broke, and spells out ligatures.
fn tidy(paragraph: &str) -> String {
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    let mut out = String::new();
    for line in paragraph.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let continues = line.starts_with(char::is_lowercase);
        match out.chars().next_back() {
            None => {}
            Some('-') if continues => {}
            Some(_) => out.push(if continues { ' ' } else { '\n' }),
        }
        for c in line.chars() {
            match (c as usize).checked_sub(0xfb00).and_then(|at| LIGATURES.get(at)) {
                Some(letters) => out.push_str(letters),
                None if c.is_control() || (c == ' ' && out.ends_with(' ')) => {}
                None => out.push(c),
            }
        }
    }
    out
}

fn iso_date(date: &str) -> Option<String> {
    let digits =
        date.trim_start_matches("D:").get(..8).filter(|digits| digits.parse::<u32>().is_ok())?;
    Some(format!("{}-{}-{}", digits.get(..4)?, digits.get(4..6)?, digits.get(6..)?))
}
