//! Runs as JUnit XML, or as one HTML page that needs no other file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabreel_script::text;

use super::{Diagnosis, RunResult, StepResult};
use crate::Error;

/// Past this, a page names its screenshots rather than holds them.
const MOST_PICTURE_BYTES: usize = 48 << 20;
const HEAD: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width\">\n\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
    <style>:root{color-scheme:light dark}body{font:15px/1.5 system-ui,sans-serif;margin:2rem auto;max-width:60rem;padding:0 1rem}\
    details{border-left:4px solid #c33;margin:.4rem 0;padding:.2rem .8rem}.passed{border-color:#2a5}.interrupted{border-color:#d90}\
    summary{cursor:pointer}pre{white-space:pre-wrap;overflow-wrap:anywhere}img{max-width:100%;border:1px solid #888}</style>\n";

pub struct Report {
    path: PathBuf,
    is_html: bool,
}

/// One run, or one row of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Passed,
    Failed,
    /// The site may or may not have taken it.
    Interrupted,
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub status: Ending,
    pub inputs: Map<String, Value>,
    pub outputs: Map<String, Value>,
    pub error: Option<String>,
    /// A line for each step that was healed.
    pub healed: Vec<String>,
    pub url: Option<String>,
    pub messages: Vec<String>,
    pub ms: u64,
    pub screenshots: Vec<String>,
}

#[derive(Default)]
struct Totals {
    all: usize,
    failed: usize,
    interrupted: usize,
    ms: u64,
}

impl Report {
    /// Fails now, rather than after the run, if it cannot be written.
    pub fn at(path: PathBuf) -> Result<Self, Error> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !matches!(ending.as_str(), "xml" | "html" | "htm") {
            let message = format!("a report cannot be written as {}", path.display());
            return Err(Error::usage(message, "End its name in .xml for JUnit, or in .html."));
        }
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        folder.map_err(|error| Error::file(&path, &error).in_input())?;
        Ok(Self { is_html: ending != "xml", path })
    }

    pub fn write_run(&self, script: &str, result: &RunResult) -> Result<(), Error> {
        self.write(script, || Ok([result.to_case(script)].into_iter()))
    }

    /// `cases` is gone through twice, for the totals come first.
    pub(super) fn write<I: Iterator<Item = Case>>(
        &self,
        script: &str,
        cases: impl Fn() -> Result<I, Error>,
    ) -> Result<(), Error> {
        let mut totals = Totals::default();
        for Case { status, ms, .. } in cases()? {
            totals.all += 1;
            totals.failed += usize::from(status == Ending::Failed);
            totals.interrupted += usize::from(status == Ending::Interrupted);
            totals.ms += ms;
        }
        let (cases, script) = (cases()?, escaped(script));
        let write = || {
            let mut out = BufWriter::new(File::create(&self.path)?);
            let write = if self.is_html { html } else { junit };
            write(&mut out, &script, &totals, cases).and_then(|()| out.flush())
        };
        write().map_err(|error| Error::file(&self.path, &error))
    }
}

impl RunResult {
    pub(super) fn to_case(&self, name: &str) -> Case {
        let error = self.failure.as_ref().map(|failure| match &failure.path {
            Some(path) => format!("step {}: {}", path.label(), failure.message),
            None => format!("start_url: {}", failure.message),
        });
        let offer = self.failure.as_ref().and_then(Diagnosis::invitation);
        let error =
            error.map(|error| [error].into_iter().chain(offer).collect::<Vec<_>>().join(". "));
        let mut healed = Vec::new();
        for StepResult { path, title, healed_to, .. } in
            self.steps.iter().filter(|step| step.healed)
        {
            let taken =
                healed_to.as_ref().map(|name| format!(" took {name:?}")).unwrap_or_default();
            let line = format!("step {} ({title}){taken}", path.label());
            healed.extend((!healed.contains(&line)).then_some(line));
        }
        let saved = self.files.iter().filter(|file| file.ends_with(".png"));
        let last = self.failure.iter().flat_map(|failure| &failure.screenshot);
        Case {
            name: name.to_owned(),
            status: if error.is_none() { Ending::Passed } else { Ending::Failed },
            inputs: Map::new(),
            outputs: self.outputs.clone(),
            screenshots: saved.chain(last).cloned().collect(),
            url: self.url.clone(),
            messages: self.messages.clone(),
            ms: self.ms,
            error,
            healed,
        }
    }
}

fn junit(
    out: &mut impl Write,
    script: &str,
    totals: &Totals,
    cases: impl Iterator<Item = Case>,
) -> io::Result<()> {
    let (Totals { all, failed, interrupted, ms }, seconds) = (totals, |ms: u64| ms as f64 / 1e3);
    let counts = format!(
        r#"tests="{all}" failures="{failed}" errors="{interrupted}" time="{}""#,
        seconds(*ms)
    );
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>")?;
    writeln!(out, r#"<testsuite name="{script}" {counts}>"#)?;
    for case in cases {
        let (name, time) = (escaped(&case.name), seconds(case.ms));
        writeln!(out, r#"<testcase classname="{script}" name="{name}" time="{time}">"#)?;
        if let Some(error) = case.error.as_deref().map(escaped) {
            let tag = if case.status == Ending::Failed { "failure" } else { "error" };
            writeln!(out, r#"<{tag} message="{error}">{error}</{tag}>"#)?;
        }
        let files = case.screenshots.iter().map(|file| format!("[[ATTACHMENT|{file}]]\n"));
        // A page's text must not name a file for CI to attach.
        let healed: String = case.healed.iter().map(|heal| format!("healed: {heal}\n")).collect();
        let url = case.url.iter().map(|url| format!("ended at: {url}\n"));
        let said = case.messages.iter().map(|message| format!("page said: {message}\n"));
        let page: String = url.chain(said).collect();
        let values =
            (values(&case.inputs) + &values(&case.outputs) + &healed + &page).replace("[[", "[ [");
        writeln!(
            out,
            "<system-out>{}</system-out>\n</testcase>",
            escaped(&(values + &files.collect::<String>()))
        )?;
    }
    writeln!(out, "</testsuite>\n</testsuites>")
}

fn html(
    out: &mut impl Write,
    script: &str,
    totals: &Totals,
    cases: impl Iterator<Item = Case>,
) -> io::Result<()> {
    let (Totals { all, failed, interrupted, .. }, mut room) = (totals, MOST_PICTURE_BYTES);
    let passed = all - failed - interrupted;
    writeln!(out, "{HEAD}<title>{script}</title>\n<h1>{script}</h1>")?;
    writeln!(out, "<p>{passed} passed, {failed} failed, {interrupted} interrupted.</p>")?;
    for Case { name, status, inputs, outputs, error, healed, url, messages, ms, screenshots } in
        cases
    {
        let (word, open) = (
            text(&serde_json::json!(status)),
            if error.is_some() || !healed.is_empty() || *all == 1 { " open" } else { "" },
        );
        writeln!(
            out,
            r#"<details class="{word}"{open}><summary>{}: <b>{word}</b> in {ms} ms</summary>"#,
            escaped(&name)
        )?;
        for (heading, body) in [
            ("Error", error.unwrap_or_default()),
            ("Healed", healed.join("\n")),
            ("Inputs", values(&inputs)),
            ("Outputs", values(&outputs)),
            ("Ended at", url.unwrap_or_default()),
            ("The page said", messages.join("\n")),
        ] {
            if !body.is_empty() {
                writeln!(out, "<pre><b>{heading}</b>\n{}</pre>", escaped(&body))?;
            }
        }
        for file in screenshots {
            match std::fs::read(&file).ok().filter(|png| png.len() <= room) {
                Some(png) => {
                    room -= png.len();
                    writeln!(
                        out,
                        r#"<img alt="Screenshot" src="data:image/png;base64,{}">"#,
                        BASE64_STANDARD.encode(png)
                    )?;
                }
                None => writeln!(out, "<p>Screenshot: {}</p>", escaped(&file))?,
            }
        }
        writeln!(out, "</details>")?;
    }
    Ok(())
}

fn values(values: &Map<String, Value>) -> String {
    values.iter().map(|(name, value)| format!("{name}: {}\n", text(value))).collect()
}

/// Also drops what XML cannot hold.
fn escaped(text: &str) -> String {
    let is_illegal = |letter: char| {
        letter < ' ' && !"\n\t".contains(letter) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_illegal, "")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
