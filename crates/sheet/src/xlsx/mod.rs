//! Excel workbooks.

mod format;

use std::collections::HashMap;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};
use zip::ZipArchive;

use crate::{Column, Error, Record, Sheet, header};

/// Of XML in all, and again of cells, which may each repeat one long string.
const MOST_UNPACKED: usize = 256 << 20;
const MOST_TAGS: usize = 8_000_000;
const MOST_STYLES: usize = 65_536;
const DEEPEST: usize = 32;
const MOST_COLUMNS: usize = 1024;

struct Workbook<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    strings: Vec<String>,
    /// Each cell style's number format.
    formats: Vec<String>,
    counts_from_1904: bool,
    xml_bytes: usize,
    cell_bytes: usize,
}

/// A worksheet's name, and the cells of its header.
type Named = (Option<String>, Vec<String>);

pub fn headings(bytes: &[u8], wanted: &[Column]) -> Result<Vec<Named>, Error> {
    let (mut book, mut all) = (Workbook::new(bytes)?, Vec::new());
    for (name, path) in book.open()? {
        let records = book.records(&path)?;
        all.extend(header::likeliest(&records, wanted).map(|(_, it)| (Some(name), it.to_vec())));
    }
    Ok(all)
}

pub fn read(bytes: &[u8], wanted: &[Column], chosen: Option<&str>) -> Result<Sheet, Error> {
    let mut book = Workbook::new(bytes)?;
    let worksheets = book.open()?;
    let is_meant =
        |name: &str| chosen.is_none_or(|chosen| chosen.to_lowercase() == name.to_lowercase());
    let mut fitting = Vec::new();
    for (name, path) in worksheets.iter().filter(|(name, _)| is_meant(name)) {
        let records = book.records(path)?;
        fitting.extend(header::find(&records, wanted).map(|header| (name, header, records)));
    }
    let most = fitting.iter().map(|(_, header, ..)| header.merit.0).max();
    fitting.retain(|(_, header, ..)| Some(header.merit.0) == most);
    let choose = |message: String| {
        let names: Vec<_> = worksheets.iter().map(|(name, _)| name.as_str()).collect();
        Error::new(message, format!("Choose one with --sheet: {}.", names.join(", ")))
    };
    match (fitting.pop(), fitting.first()) {
        (Some((last, ..)), Some((first, ..))) => {
            Err(choose(format!("the worksheets {first:?} and {last:?} both have the columns")))
        }
        (Some((_, header, records)), None) => header.read(records, wanted, false),
        _ if worksheets.iter().any(|(name, _)| is_meant(name)) => Err(header::missing(wanted)),
        _ => Err(choose("it has no such worksheet".to_owned())),
    }
}

/// Those of the first worksheet that has any.
pub fn first_records(bytes: &[u8]) -> Result<Vec<Record>, Error> {
    let mut book = Workbook::new(bytes)?;
    for (_, path) in book.open()? {
        let records = book.records(&path)?;
        if records.iter().any(|record| record.width() > 0) {
            return Ok(records);
        }
    }
    Ok(Vec::new())
}

impl<'a> Workbook<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let (strings, formats) = Default::default();
        Ok(Self { archive, strings, formats, counts_from_1904: false, xml_bytes: 0, cell_bytes: 0 })
    }

    /// Reads what the worksheets share, and returns the name and the path of each that is not hidden.
    fn open(&mut self) -> Result<Vec<(String, String)>, Error> {
        let (index, links) =
            (self.part("xl/workbook.xml")?, self.part("xl/_rels/workbook.xml.rels")?);
        let (strings, styles) = (self.part("xl/sharedStrings.xml")?, self.part("xl/styles.xml")?);
        let (index, links, strings, styles) =
            (parse(&index)?, parse(&links)?, parse(&strings)?, parse(&styles)?);
        self.strings = all(strings.root(), "si").map(text_of).collect();
        let custom: HashMap<_, _> = all(styles.root(), "numFmts")
            .flat_map(|list| all(list, "numFmt"))
            .map(|format| (attr(format, "numFmtId"), attr(format, "formatCode")))
            .collect();
        let ids = all(styles.root(), "cellXfs")
            .flat_map(|list| all(list, "xf"))
            .map(|style| attr(style, "numFmtId"));
        // A spreadsheet allows a format 255 characters.
        let known = |id| custom.get(id).copied().filter(|code| code.len() <= 1024);
        self.formats = ids
            .map(|id| known(id).unwrap_or(format::built_in(id)).to_owned())
            .take(MOST_STYLES)
            .collect();
        self.counts_from_1904 = all(index.root(), "workbookPr")
            .any(|node| matches!(attr(node, "date1904"), "1" | "true"));
        let shown = all(index.root(), "sheet")
            .filter(|sheet| matches!(attr(*sheet, "state"), "" | "visible"));
        let mut paths: HashMap<_, _> = all(links.root(), "Relationship")
            .map(|link| (attr(link, "Id"), attr(link, "Target")))
            .collect();
        let worksheets = shown.filter_map(|sheet| {
            let path = paths.remove(attr(sheet, "id"))?;
            Some((
                attr(sheet, "name").to_owned(),
                path.strip_prefix('/').map_or(format!("xl/{path}"), str::to_owned),
            ))
        });
        Some(worksheets.collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
            .ok_or_else(|| damaged("it has no worksheet"))
    }

    /// A part that is not there reads as an empty one.
    fn part(&mut self, name: &str) -> Result<String, Error> {
        let (Ok(file), mut text) = (self.archive.by_name(name), String::new()) else {
            return Ok("<none/>".to_owned());
        };
        let size = file.size();
        charge(&mut self.xml_bytes, usize::try_from(size).unwrap_or(usize::MAX))?;
        file.take(size).read_to_string(&mut text).map_err(damaged)?;
        Ok(text)
    }

    fn records(&mut self, path: &str) -> Result<Vec<Record>, Error> {
        let text = self.part(path)?;
        let (document, mut records, mut line) = (parse(&text)?, Vec::new(), 0u64);
        for row in all(document.root(), "row") {
            line = attr(row, "r").parse().unwrap_or(line.saturating_add(1));
            // A filter, a folded group and Hide all leave the same mark.
            let is_hidden =
                matches!(attr(row, "hidden"), "1" | "true") || attr(row, "ht").parse() == Ok(0.0);
            let (mut cells, mut next) = (Vec::new(), 0);
            for cell in all(row, "c") {
                let at = column_number(attr(cell, "r")).unwrap_or(next);
                let text = match self.shown(cell, line) {
                    Err(_) if is_hidden => String::new(),
                    shown => shown?,
                };
                next = at.saturating_add(1);
                charge(&mut self.cell_bytes, text.len())?;
                if !text.is_empty() && (cells.len()..MOST_COLUMNS).contains(&at) {
                    charge(&mut self.cell_bytes, (next - cells.len()) * size_of::<String>())?;
                    cells.reserve(next - cells.len());
                    cells.resize(at, String::new());
                    cells.push(text);
                }
            }
            if !cells.is_empty() {
                records.push(Record { line, cells, is_hidden });
            }
        }
        // A worksheet has no delimiter to go astray, so a note beside the table does no harm.
        let widest = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
        records
            .iter_mut()
            .take(header::DEEPEST)
            .for_each(|record| record.cells.resize(widest, String::new()));
        Ok(records)
    }

    fn shown(&self, cell: Node, line: u64) -> Result<String, Error> {
        let value = all(cell, "v").next().and_then(|value| value.text()).unwrap_or_default();
        let listed = |list: &[String], at: &str| list.get(at.parse::<usize>().ok()?).cloned();
        Ok(match attr(cell, "t") {
            "s" => listed(&self.strings, value).unwrap_or_default(),
            "inlineStr" => text_of(cell),
            "b" => (value == "1").to_string(),
            "str" | "e" => value.to_owned(),
            "d" => value.trim_end_matches("T00:00:00").to_owned(),
            _ if value.is_empty() && all(cell, "f").next().is_some() => {
                let message = format!("line {line} has a formula that was never calculated");
                return Err(Error::new(
                    message,
                    "Open the workbook in a spreadsheet, and save it.",
                ));
            }
            _ => {
                let format = listed(&self.formats, attr(cell, "s")).unwrap_or_default();
                format::shown(value, &format, self.counts_from_1904)
            }
        })
    }
}

fn parse(text: &str) -> Result<Document<'_>, Error> {
    if text.matches('<').count() > MOST_TAGS {
        return Err(Error::too_many("8 million XML tags"));
    }
    let document = Document::parse(text).map_err(damaged)?;
    // Rows within rows would each be gone through again.
    if document.descendants().any(|node| node.ancestors().nth(DEEPEST).is_some()) {
        return Err(damaged("it is nested too deeply"));
    }
    Ok(document)
}

fn charge(spent: &mut usize, bytes: usize) -> Result<(), Error> {
    *spent = spent.saturating_add(bytes);
    match *spent > MOST_UNPACKED {
        true => Err(Error::new("it unpacks to more than 256 MB", "Split it.")),
        false => Ok(()),
    }
}

fn all<'a, 'b>(node: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.descendants().filter(move |inner| inner.tag_name().name() == tag)
}

/// In any namespace.
fn attr<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attributes()
        .find(|attribute| attribute.name() == name)
        .map_or("", |attribute| attribute.value())
}

/// Without the phonetic guides of Japanese text.
fn text_of(node: Node) -> String {
    let is_text =
        |piece: &Node| piece.parent().is_none_or(|parent| parent.tag_name().name() != "rPh");
    all(node, "t")
        .filter(is_text)
        .filter_map(|piece| piece.text())
        .collect::<String>()
        .replace("_x000D_", "")
}

/// From 0, for a reference such as `AB12`.
fn column_number(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(4);
    letters.fold(0, |number, letter| number * 26 + usize::from(letter - b'A') + 1).checked_sub(1)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        format!("it is not a workbook that can be read: {cause}"),
        "Save it as .xlsx or as CSV.",
    )
}
