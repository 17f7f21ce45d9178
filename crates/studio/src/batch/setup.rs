//! The spreadsheet that a script is run for, and which of its columns is which input.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_app::scripts::InputsChange;
use tabreel_app::{Error, ErrorKind};
use tabreel_script::{Input, InputKind, text};
use tabreel_sheet::{Column, Kind, Sheet};

const SAMPLES: usize = 3;

/// Each row's line in the spreadsheet, and the values that it gives the inputs.
pub type Rows = Vec<(u64, Map<String, Value>)>;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    pub file_name: String,
    pub worksheets: Vec<String>,
    pub worksheet: Option<String>,
    pub headings: Vec<Heading>,
    /// For each input that has a column, that column's heading.
    pub matches: BTreeMap<String, String>,
    /// The values that all rows share, without the secrets.
    pub inputs: Map<String, Value>,
    /// Those that have been taken out of `inputs` as secrets, and so are asked for each time.
    #[serde(default)]
    pub erased: Vec<String>,
    pub total: usize,
    /// What had to be guessed or left out.
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Heading {
    pub name: String,
    /// From its first rows.
    pub samples: Vec<String>,
    /// How many rows have nothing under it.
    pub empty: usize,
}

impl Setup {
    /// Without a `worksheet`, it takes the one whose headings name most of the inputs.
    pub fn of(
        bytes: &[u8],
        file_name: &str,
        worksheet: Option<String>,
        inputs: &[Input],
    ) -> Result<Self, Error> {
        let mut setup = Self { file_name: file_name.to_owned(), ..Self::default() };
        let column = |input: &Input| Column {
            name: input.name.clone(),
            label: input.description.clone(),
            kind: Kind::Text,
        };
        let wanted: Vec<_> = inputs.iter().map(column).collect();
        let tables = tabreel_sheet::headings(bytes, &wanted)
            .map_err(|error| setup.fault(&error.message, &error.hint))?;
        setup.worksheets = tables.iter().filter_map(|table| table.worksheet.clone()).collect();
        let merit = |table: &tabreel_sheet::Headings| {
            (
                table.worksheet == worksheet,
                table.all.iter().filter(|(_, input)| input.is_some()).count(),
                // A worksheet with one cell is a note.
                table.all.len() > 1,
            )
        };
        let table = tables.into_iter().rev().max_by_key(merit);
        let table = table.ok_or_else(|| {
            setup.fault("it is empty", "Choose a file with a row of headings, and rows under it.")
        })?;
        for (name, input) in &table.all {
            if table.all.iter().filter(|(other, _)| other == name).count() > 1 {
                setup.notes.push(format!(
                    "Several columns are called {name}, so none of them can be used."
                ));
                continue;
            }
            if let Some(input) = input {
                setup.matches.entry(input.clone()).or_insert(name.clone());
            }
            setup.headings.push(Heading { name: name.clone(), samples: Vec::new(), empty: 0 });
        }
        setup.notes.dedup();
        setup.worksheet = table.worksheet;
        let Sheet { rows, hidden, notes, .. } = setup.read(bytes, &[])?;
        if rows.is_empty() {
            return Err(setup.fault(
                "it has no rows under its headings",
                "Add some, or change its filter, and save it.",
            ));
        }
        for Heading { name, samples, empty } in &mut setup.headings {
            let cells = rows.iter().filter_map(|row| row.cells.get(name));
            *empty = rows.len() - cells.clone().count();
            *samples =
                cells.take(SAMPLES).map(|cell| text(cell).chars().take(60).collect()).collect();
        }
        setup.notes.extend((!hidden.is_empty()).then(|| {
            format!("The spreadsheet hides {} of its rows, which are left out.", hidden.len())
        }));
        setup.notes.extend(notes);
        Ok(Self { total: rows.len(), ..setup })
    }

    pub fn rows(&self, bytes: &[u8], inputs: &[Input]) -> Result<Rows, Error> {
        let rows = self.read(bytes, inputs)?.rows.into_iter().map(|row| {
            let cell = |(input, heading): (&String, &String)| {
                (input.clone(), row.cells.get(heading).cloned().unwrap_or_default())
            };
            (row.line, self.matches.iter().map(cell).collect())
        });
        Ok(rows.collect())
    }

    pub fn follow(&mut self, change: &InputsChange) {
        let erased = self.erased.iter().chain(self.inputs.keys().filter(|it| change.erases(it)));
        self.erased = erased.map(|name| change.new_name(name).to_owned()).collect();
        change.apply(&mut self.inputs);
        let renamed = |(input, heading): (String, _)| (change.new_name(&input).to_owned(), heading);
        self.matches = std::mem::take(&mut self.matches).into_iter().map(renamed).collect();
    }

    /// By heading. A column that feeds none of `inputs` is taken as it is, so that nothing in it is an error.
    fn read(&self, bytes: &[u8], inputs: &[Input]) -> Result<Sheet, Error> {
        let column = |Heading { name, .. }: &Heading| {
            let fed = inputs.iter().find(|input| self.matches.get(&input.name) == Some(name));
            let kind = match fed.map(|input| input.kind) {
                None | Some(InputKind::Secret) => Kind::Secret,
                Some(InputKind::Number) => Kind::Number,
                Some(_) => Kind::Text,
            };
            Column { name: name.clone(), label: String::new(), kind }
        };
        let wanted: Vec<_> = self.headings.iter().map(column).collect();
        tabreel_sheet::read(bytes, &wanted, self.worksheet.as_deref())
            .map_err(|error| self.fault(&error.message, &error.hint))
    }

    fn fault(&self, message: &str, hint: &str) -> Error {
        Error::new(ErrorKind::InvalidInput, format!("{}: {message}", self.file_name), hint)
    }
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = tabreel_home::read_within(path, tabreel_sheet::MOST_BYTES)
        .map_err(|error| Error::file(path, &error))?;
    bytes.ok_or_else(|| {
        Error::new(ErrorKind::TooLarge, "that spreadsheet is larger than 64 MB", "Split it.")
    })
}
