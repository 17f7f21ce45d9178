//! What must hold of each parser, whatever its input. The tests compile this file too, and give it `fuzz/cases`.

// These two are private to crates that bring a whole browser client with them, and need nothing of those.
#[path = "../../crates/tabreel/src/host/frames.rs"]
mod frames;
#[allow(dead_code)]
#[path = "../../crates/browser/src/tree.rs"]
mod tree;

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use tabreel_chat::export::Event;
use tabreel_chat::{Markers, transcript};
use tabreel_extract::{Format, Input, Mode, Options};
use tabreel_locate::{Dom, Fingerprint, Purpose, address_of};
use tabreel_page::Page;
use tabreel_script::{Document, Edit, Lock, Quoting, Syntax, Variables, interchange, names_in};
use tabreel_sheet::{Column, Dialect, Kind};

/// Panics at a fault. Gives None if the input was refused.
pub type Target = fn(&[u8]) -> Option<()>;

pub const ALL: [(&str, Target); 11] = [
    ("edit", edit),
    ("export", export),
    ("frames", link_frames),
    ("import", import),
    ("lock", lock),
    ("note", note),
    ("page", page),
    ("rows", rows),
    ("script", script),
    ("walk", walk),
    ("workbook", workbook),
];

/// Between the parts of an input that has several.
const BREAK: &str = "\n=====\n";

thread_local! {
    static MARKERS: Markers = Markers::load(None).unwrap();
    static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap();
}

fn document(text: &str) -> Option<Document> {
    let syntax = if text.starts_with("{\"") { Syntax::Json } else { Syntax::Yaml };
    Document::parse(text, syntax).inspect_err(|it| assert!(!it.suggestion.is_empty())).ok()
}

/// A valid script can be exported, filled in, and written out as the same data.
fn script(bytes: &[u8]) -> Option<()> {
    let text = str::from_utf8(bytes).ok()?;
    let document = document(text)?;
    let checked = document.check();
    assert!(checked.script.is_some() || !checked.problems.is_empty());
    interchange::to_playwright(&checked.script?);
    let variables = Variables(names_in(text).map(|name| (name.into(), "'\"\\é".into())).collect());
    for quoting in [Quoting::Url, Quoting::Css, Quoting::Xpath, Quoting::JavaScript] {
        let _ = variables.fill(text, quoting);
    }
    assert_eq!(Document::of(&document.data, Syntax::Yaml).unwrap().data, document.data);
    Some(())
}

/// A script, and then edits. Each leaves a text that holds just the edited data.
fn edit(bytes: &[u8]) -> Option<()> {
    let mut parts = str::from_utf8(bytes).ok()?.split(BREAK);
    let mut document = document(parts.next()?)?;
    for part in parts {
        let mut data = document.data.clone();
        serde_json::from_str::<Edit>(part).ok()?.apply(&mut data).ok()?;
        let was_valid = document.check().script.is_some();
        let edited = document.with(&data);
        if was_valid
            && Document::of(&data, Syntax::Json).is_ok_and(|it| it.check().script.is_some())
        {
            assert!(edited.is_ok(), "{edited:?}");
        }
        document = edited.ok()?;
        assert_eq!(document.data, data);
    }
    Some(())
}

/// A script, and then its lock file, whose proposals are accepted.
fn lock(bytes: &[u8]) -> Option<()> {
    let (script, lock) = str::from_utf8(bytes).ok()?.split_once(BREAK)?;
    let (document, lock) = (document(script)?, Lock::parse(lock).ok()?);
    let script = document.check().script?;
    let paths: Vec<_> =
        lock.proposals(&script, &document.data).into_iter().map(|it| it.path).collect();
    let (accepted, lock) = lock.accept(&document, &script, &paths).ok()?;
    accepted.check();
    Lock::parse(&lock.to_text()).unwrap();
    Some(())
}

fn import(bytes: &[u8]) -> Option<()> {
    let imported = interchange::import(str::from_utf8(bytes).ok()?, None).ok()?;
    let document = Document::of(&imported.data, Syntax::Yaml).ok()?;
    assert_eq!(document.data, imported.data);
    interchange::to_playwright(&document.check().script?);
    Some(())
}

fn saved(name: &str, bytes: &[u8]) -> std::path::PathBuf {
    let path = FOLDER.with(|folder| folder.path().join(name));
    std::fs::write(&path, bytes).unwrap();
    path
}

/// No message of an account export can forge a turn.
fn export(bytes: &[u8]) -> Option<()> {
    let mut on_event = |event| {
        if let Event::Conversation(chat) = event {
            let read =
                transcript::parse(&transcript::write(&chat.turns, "Model"), "Model").unwrap();
            assert!(read.iter().map(|turn| turn.role).eq(chat.turns.iter().map(|turn| turn.role)));
        }
        ControlFlow::Continue(())
    };
    tabreel_chat::export::read(&saved("conversations.json", bytes), &mut on_event).ok()
}

fn note(bytes: &[u8]) -> Option<()> {
    let gem = tabreel_library::notes::read(&saved("note.md", bytes)).ok()??;
    assert!(
        gem.id.0.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        "the id goes into a file's name"
    );
    gem.draft.body.markdown();
    Some(())
}

/// Rows keep their order, and no cell is written back as a formula.
fn rows(bytes: &[u8]) -> Option<()> {
    let wanted = [("name", Kind::Text), ("sum", Kind::Number), ("pin", Kind::Secret)]
        .map(|(name, kind)| Column { name: name.into(), label: String::new(), kind });
    let sheet = tabreel_sheet::read(bytes, &wanted, None).ok()?;
    assert!(bytes.starts_with(b"PK") || sheet.rows.is_sorted_by_key(|row| row.line));
    for cell in sheet.rows.iter().flat_map(|row| row.cells.values()).filter_map(|it| it.as_str()) {
        let line = tabreel_sheet::written_line(&[cell.to_owned()], Dialect::Csv);
        assert!(!line.strip_prefix('"').unwrap_or(&line).trim_start().starts_with(['=', '+', '@']));
    }
    Some(())
}

/// The XML parts of a workbook, which are zipped here since a fuzzer cannot guess checksums.
fn workbook(bytes: &[u8]) -> Option<()> {
    let names =
        ["workbook.xml", "_rels/workbook.xml.rels", "styles.xml", "sharedStrings.xml", "1.xml"];
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in names.iter().zip(str::from_utf8(bytes).ok()?.split(BREAK)) {
        zip.start_file(format!("xl/{name}"), stored).unwrap();
        zip.write_all(part.as_bytes()).unwrap();
    }
    rows(&zip.finish().unwrap().into_inner())
}

/// A message that was read is sent on whole.
fn link_frames(mut bytes: &[u8]) -> Option<()> {
    while !bytes.is_empty() {
        let message = serde_json::json!({ "params": frames::read(&mut bytes).ok()? }).to_string();
        let mut wire = Vec::new();
        frames::write(&mut wire, &message).unwrap();
        assert_eq!(frames::read(&mut wire.as_slice()).unwrap(), message);
    }
    Some(())
}

/// The walker's items for a page, for a frame in its element 2, and for the rows of its element 3.
fn walk(bytes: &[u8]) -> Option<()> {
    let (items, framed, listed): (_, _, Vec<_>) = serde_json::from_slice(bytes).ok()?;
    let frame = tree::Tree { items: framed, base: address(), ..Default::default() };
    let (frames, lists) = ([(2, frame)].into(), [(3, listed)].into());
    let page = tree::Tree { items, frames, lists, has_handles: true, ..Default::default() }
        .into_page(address());
    read(&page);
    let dom = Dom::new(&page);
    for node in dom.controls().take(4) {
        address_of(&dom, node, Purpose::Click);
        Fingerprint::of(&dom, node, Purpose::Click);
    }
    Some(())
}

/// HTML or MHTML. A PDF is passed over, since its library's panics are caught and so are no fault.
fn page(bytes: &[u8]) -> Option<()> {
    if bytes.windows(4).any(|word| word == b"%PDF") {
        return None;
    }
    let Input::Page(page) = tabreel_extract::load(bytes, address(), None).ok()? else {
        return None;
    };
    read(&page);
    Some(())
}

fn read(page: &Page) {
    MARKERS.with(|markers| tabreel_chat::read_site(page, markers, Format::Markdown));
    for (mode, format) in [(Mode::Outline, Format::Text), (Mode::Full, Format::Markdown)] {
        let options = Options { mode, format, ..Options::default() };
        let content = tabreel_extract::extract(page, &options).unwrap().content;
        let cut = tabreel_extract::split_point(&content, 20);
        assert!(content.is_char_boundary(cut) && (cut > 0 || content.is_empty()));
    }
}

fn address() -> Option<url::Url> {
    "https://example.org/a/b?c".parse().ok()
}
