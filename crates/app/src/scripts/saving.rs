//! Writing a draft as a script, and saying how to run it.

use serde::Serialize;
use serde_json::Value;
use tabreel_home::{Home, Sites};
use tabreel_runner::Session;
use tabreel_script::{Absent, Document, Draft, Input, InputKind, Transcribed};
use url::Url;

use super::ScriptFile;
use crate::{Error, Success, Via, Warning, WarningKind};

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Recorded {
    pub status: Success,
    pub script: String,
    pub file: String,
    /// Each step's title.
    pub steps: Vec<String>,
    /// A `default` that was typed is remembered on this machine, and is not in the file.
    pub inputs: Vec<Input>,
    /// The command that runs it.
    pub run: String,
    /// The file's text, for a preview, which writes nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

pub(crate) struct Saving<'a> {
    pub file: &'a ScriptFile,
    pub home: &'a Home,
    /// The values that become inputs, each after its name.
    pub chosen: Option<&'a [(String, String)]>,
    /// Of the tab that the steps were done in.
    pub session: Option<(Session, Via)>,
}

impl Saving<'_> {
    pub fn preview(&self, draft: &Draft) -> Result<Recorded, Error> {
        let (_, document, recorded) = self.prepare(draft)?;
        Ok(Recorded { preview: Some(document.text), ..recorded })
    }

    pub fn write(&self, draft: &Draft) -> Result<Recorded, Error> {
        let (Transcribed { lock, typed, options, .. }, document, recorded) = self.prepare(draft)?;
        self.file.write(&document).and_then(|()| self.file.write_lock(&lock))?;
        self.file.remember(self.home, &self.file.name, typed)?;
        self.file.remember_options(self.home, &self.file.name, options).map(|()| recorded)
    }

    fn prepare(&self, draft: &Draft) -> Result<(Transcribed, Document, Recorded), Error> {
        if draft.steps.is_empty() {
            return Err(Error::usage("no step is left", "Leave out fewer."));
        }
        let mut script = draft.finish(&self.file.name, self.chosen).map_err(absent)?;
        let (mut warnings, login) = (missed_in(draft), self.login(draft));
        let mut notes = draft.missed.clone();
        notes.dedup();
        let run = match &login {
            Some((site, via)) => {
                let (origin, run) =
                    (site.origin().ascii_serialization(), self.logged_in(site, *via));
                let need = format!("It needs a login at {origin}, which it does not make itself.");
                notes.insert(0, format!("{need} Run it with `--via user`, or with `--profile` after `tabreel login`."));
                let by_agent =
                    if *via == Via::User { " An agent gives run_script `via: user`." } else { "" };
                let message = format!("{need} This runs it logged in: `{run}`.{by_agent}");
                warnings.push(Warning::note(WarningKind::NeedsLogin, message));
                run
            }
            None => self.command(),
        };
        if let Some(fields) = script.data.as_object_mut().filter(|_| !notes.is_empty()) {
            fields.shift_insert(1, "description".into(), Value::from(notes.join(" ")));
        }
        let document = self.file.document_of(&script.data)?;
        let (steps, mut inputs) =
            document.check().script.map(|script| (script.steps, script.inputs)).unwrap_or_default();
        for input in inputs.iter_mut().filter(|input| input.kind != InputKind::Secret) {
            input.default = input.default.take().or(script.typed.get(&input.name).cloned());
            input.required &= input.default.is_none();
        }
        let recorded = Recorded {
            status: Success::Success,
            script: self.file.name.clone(),
            file: self.file.path.display().to_string(),
            steps: steps.into_iter().map(|step| step.title).collect(),
            inputs,
            run,
            preview: None,
            warnings,
        };
        Ok((script, document, recorded))
    }

    /// Where the script begins, and whose browser was logged in there, if it rests on that.
    fn login(&self, draft: &Draft) -> Option<(Url, Via)> {
        let (session, via) = self.session?;
        let site = Url::parse(&draft.start_url).ok()?;
        session.is_needed_by(draft, via == Via::User).then_some((site, via))
    }

    fn command(&self) -> String {
        let is_named = ScriptFile::given(self.home, &self.file.name).path == self.file.path;
        let here = std::env::current_dir().unwrap_or_default();
        let path = self.file.path.strip_prefix(here).unwrap_or(&self.file.path);
        let script = if is_named { self.file.name.clone() } else { path.display().to_string() };
        format!("tabreel run {}", quoted(&script))
    }

    /// Our own browser keeps no login beyond its process, so a profile has to be given one.
    fn logged_in(&self, site: &Url, via: Via) -> String {
        let (origin, run) = (quoted(&site.origin().ascii_serialization()), self.command());
        if via != Via::User {
            let host = site.host_str().unwrap_or_default();
            let profile = host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
            let profile = profile.trim_matches('-');
            return format!("tabreel login {profile} {origin} && {run} --profile {profile}");
        }
        match Sites::load(self.home).is_ok_and(|sites| sites.grants(site)) {
            true => format!("{run} --via user"),
            false => format!("tabreel sites allow {origin} && {run} --via user"),
        }
    }
}

pub(crate) fn missed_in(draft: &Draft) -> Vec<Warning> {
    draft.missed.iter().map(|gesture| Warning::note(WarningKind::NotRecorded, gesture)).collect()
}

pub(crate) fn absent(absent: Absent) -> Error {
    match absent {
        Absent::Input(name) => Error::usage(
            format!("the value of the input `{name}` was never entered"),
            "Give each input as {name: the value that was typed or chosen}. Leave secrets out if there are several: each is an input anyway.",
        ),
        Absent::Step(number) => Error::usage(
            format!("there is no step {number} to leave out"),
            "Count from 1 in the steps that `preview` gives with no `leave_out`.",
        ),
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
