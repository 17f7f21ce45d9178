//! Importing another tool's recording, and exporting a script as a Playwright test.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tabreel_home::{decode, read_within};
use tabreel_script::interchange::{Imported, LeftOut, import, to_playwright};
use tabreel_script::{Document, MOST_BYTES, Problem, Severity, Syntax};

use super::ScriptFile;
use crate::{Error, ErrorKind};

#[derive(Debug, Serialize)]
pub struct Converted {
    pub text: String,
    /// Where it was written, if anywhere.
    pub file: Option<PathBuf>,
    pub left_out: Vec<LeftOut>,
}

impl Converted {
    /// `out` is never replaced. `test` chooses among a Selenium IDE project's.
    pub fn import(
        recording: &Path,
        test: Option<&str>,
        out: Option<ScriptFile>,
    ) -> Result<Self, Error> {
        let invalid = |message: &str, hint: &str| {
            Error::new(ErrorKind::InvalidInput, format!("{}: {message}", recording.display()), hint)
        };
        let fault = |problem: &Problem| invalid(&problem.message, &problem.suggestion);
        let bytes = read_within(recording, MOST_BYTES)
            .map_err(|error| invalid(&error.to_string(), "Check the path."))?
            .ok_or_else(|| invalid("it is larger than 16 MB", "Split the recording."))?;
        let Imported { data, left_out } =
            import(&decode(&bytes).text, test).map_err(|problem| fault(&problem))?;
        let document = match &out {
            Some(file) => file.must_be_new().and_then(|()| file.document_of(&data))?,
            None => Document::of(&data, Syntax::Yaml).map_err(|problem| fault(&problem))?,
        };
        let problems = document.check().problems;
        if let Some(problem) = problems.iter().find(|problem| problem.severity == Severity::Error) {
            return Err(invalid(
                &format!("it makes no valid script: {}", problem.message),
                &problem.suggestion,
            ));
        }
        let comment = |LeftOut { place, what, why }: &LeftOut| {
            format!("# Left out: {what} ({place}): {why}").replace(char::is_control, " ") + "\n"
        };
        let comments = left_out.iter().filter(|_| document.syntax == Syntax::Yaml).map(comment);
        let text = comments.collect::<String>() + &document.text;
        if let Some(file) = &out {
            file.write(
                &Document::parse(&text, document.syntax).map_err(|problem| fault(&problem))?,
            )?;
        }
        Ok(Self { text, file: out.map(|file| file.path), left_out })
    }

    /// `out` is never replaced.
    pub fn export(script: &ScriptFile, out: Option<PathBuf>) -> Result<Self, Error> {
        let (text, left_out) = to_playwright(&script.load()?.1);
        if let Some(path) = &out {
            let file = std::fs::File::create_new(path);
            file.and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()))
                .map_err(|error| {
                    Error::new(
                        ErrorKind::Io,
                        format!("{}: {error}", path.display()),
                        "Choose another name.",
                    )
                    .in_input()
                })?;
        }
        Ok(Self { text, file: out, left_out })
    }
}
