//! The results file: a line for each row, as it finishes.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use tabreel_script::{InputKind, Script, text};
use tabreel_sheet::{Dialect, written_line};

use super::Finished;
use crate::{Error, ErrorKind};

pub struct Results {
    path: PathBuf,
    /// None for JSON Lines.
    dialect: Option<Dialect>,
    inputs: Vec<String>,
    outputs: Vec<String>,
    /// A table has the column `healed` once a row needs it.
    has_heals: bool,
    /// Of the file as someone had edited it.
    pub copies: Vec<PathBuf>,
}

/// Which of the later columns a file has.
#[derive(Clone, Copy)]
struct Layout {
    /// `url` and `messages`, which the files of earlier releases lack.
    has_page: bool,
    has_heals: bool,
}

impl Results {
    pub fn new(path: &Path, script: &Script) -> Result<Self, Error> {
        let dialect =
            match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
                "csv" => Some(Dialect::Csv),
                "tsv" => Some(Dialect::Tsv),
                "jsonl" | "ndjson" => None,
                _ => {
                    let message = format!("results cannot be written as {}", path.display());
                    return Err(Error::usage(message, "End its name in .csv, .tsv or .jsonl."));
                }
            };
        let inputs = script.inputs.iter().filter(|input| input.kind != InputKind::Secret);
        let mut outputs = Vec::new();
        for name in script.all_steps().into_iter().filter_map(|step| step.store_as()) {
            if !outputs.iter().any(|other| other == name) {
                outputs.push(name.to_owned());
            }
        }
        let inputs = inputs.map(|input| input.name.clone()).collect();
        Ok(Self {
            path: path.to_owned(),
            dialect,
            inputs,
            outputs,
            has_heals: false,
            copies: Vec::new(),
        })
    }

    /// Whether the file has the columns for this row.
    pub fn fits(&self, row: &Finished) -> bool {
        self.has_heals || row.healed.is_empty() || self.dialect.is_none()
    }

    /// Copies the file, if it has a line that was written for none of `rows`.
    pub fn keep_edits(&mut self, rows: impl Iterator<Item = Finished>) -> Result<(), Error> {
        let Ok(file) = File::open(&self.path) else { return Ok(()) };
        let (hasher, mut ours) = (RandomState::new(), HashSet::new());
        let layouts = [(false, false), (false, true), (true, false), (true, true)]
            .map(|(has_page, has_heals)| Layout { has_page, has_heals });
        let headers = layouts.into_iter().filter_map(|layout| self.header(layout));
        let lines = rows.flat_map(|row| layouts.map(|layout| self.line(&row, layout)));
        for text in headers.chain(lines) {
            ours.extend(text.split('\n').map(|line| hasher.hash_one(line.as_bytes())));
        }
        let mut lines = BufReader::new(file).split(b'\n');
        if lines.all(|line| line.is_ok_and(|line| ours.contains(&hasher.hash_one(line.as_slice()))))
        {
            return Ok(());
        }
        let ending = self.path.extension().unwrap_or_default().display();
        let mut names =
            (1..).map(|number| self.path.with_extension(format!("edited-{number}.{ending}")));
        let copy = names.find(|name| !name.exists()).unwrap_or_default();
        std::fs::copy(&self.path, &copy).map_err(|error| fault(&copy, &error))?;
        self.copies.push(copy);
        Ok(())
    }

    pub fn add(&self, row: &Finished) -> Result<(), Error> {
        let file = File::options().append(true).create(true).open(&self.path);
        file.and_then(|mut file| file.write_all(self.line(row, self.layout()).as_bytes()))
            .map_err(|error| fault(&self.path, &error))
    }

    /// In one step, so that no reader sees half of it.
    pub fn replace(
        &mut self,
        rows: impl Iterator<Item = Result<Finished, Error>>,
        has_heals: bool,
    ) -> Result<(), Error> {
        self.has_heals = has_heals;
        let layout = self.layout();
        let write = || -> io::Result<()> {
            let path = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
            let mut draft =
                BufWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?);
            draft.write_all(self.header(layout).unwrap_or_default().as_bytes())?;
            for row in rows {
                let row = row.map_err(|error| io::Error::other(error.message))?;
                draft.write_all(self.line(&row, layout).as_bytes())?;
            }
            draft.into_inner()?.persist(path)?;
            Ok(())
        };
        write().map_err(|error| fault(&self.path, &error))
    }

    fn layout(&self) -> Layout {
        Layout { has_page: true, has_heals: self.has_heals }
    }

    fn header(&self, Layout { has_page, has_heals }: Layout) -> Option<String> {
        let is_ours = |name: &str| {
            matches!(name, "row" | "status" | "error") || has_heals && name == "healed"
        };
        let named = |name: &String, prefix, is_taken| {
            if is_taken { format!("{prefix}_{name}") } else { name.clone() }
        };
        let inputs = self.inputs.iter().map(|name| named(name, "input", is_ours(name)));
        let outputs = self
            .outputs
            .iter()
            .map(|name| named(name, "output", is_ours(name) || self.inputs.contains(name)));
        // Scripts often have a `url` of their own, which keeps its name.
        let page = ["url".to_owned(), "messages".to_owned()].map(|name| {
            named(&name, "page", self.inputs.contains(&name) || self.outputs.contains(&name))
        });
        let names: Vec<_> = inputs
            .chain(["status".into()])
            .chain(outputs)
            .chain(["error".into(), "row".into()])
            .chain(page.into_iter().filter(|_| has_page))
            .chain(has_heals.then(|| "healed".into()))
            .collect();
        Some(written_line(&names, self.dialect?))
    }

    fn line(
        &self,
        Finished { row, inputs, status, outputs, error, healed, url, messages, .. }: &Finished,
        Layout { has_page, has_heals }: Layout,
    ) -> String {
        let Some(dialect) = self.dialect else {
            let mut line = json!({ "row": row, "inputs": inputs, "status": status, "outputs": outputs, "error": error });
            if has_page {
                (line["url"], line["messages"]) = (json!(url), json!(messages));
            }
            if !healed.is_empty() {
                line["healed"] = json!(healed);
            }
            return format!("{line}\n");
        };
        let cells = |names: &[String], values: &Map<String, Value>| -> Vec<_> {
            names.iter().map(|name| values.get(name).map(text).unwrap_or_default()).collect()
        };
        let last = vec![error.clone().unwrap_or_default().replace('\n', " "), row.to_string()];
        let page = [url.clone().unwrap_or_default(), messages.join("; ")];
        let line = [
            cells(&self.inputs, inputs),
            vec![text(&json!(status))],
            cells(&self.outputs, outputs),
            last,
            page.into_iter().filter(|_| has_page).collect(),
            has_heals.then(|| healed.join("; ")).into_iter().collect(),
        ];
        written_line(&line.concat(), dialect)
    }
}

pub fn fault(path: &Path, cause: &io::Error) -> Error {
    let hint = "Check that the folder is yours, that the disk has room, and that no spreadsheet has the file open.";
    Error::new(ErrorKind::Io, format!("{}: {cause}", path.display()), hint)
}
