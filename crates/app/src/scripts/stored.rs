//! A script's file, and the lock file beside it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use tabreel_home::{Home, decode, read_within};
use tabreel_script::{Document, Lock, MOST_BYTES, Problem, Proposal, Script, Syntax, did_you_mean};

use crate::files::is_device;
use crate::{Error, ErrorKind};

const ENDINGS: [&str; 6] = [".nav.yaml", ".nav.yml", ".nav.json", ".yaml", ".yml", ".json"];
/// In bytes, of a file's name without its ending.
const LONGEST_NAME: usize = 150;
const LONGEST_TITLE: usize = 200;

/// It need not exist yet.
#[derive(Clone, Debug)]
pub struct ScriptFile {
    pub path: PathBuf,
    /// The file's name, without its ending.
    pub name: String,
}

#[derive(Debug, Serialize)]
pub struct Accepted {
    pub proposals: Vec<Proposal>,
    /// Unified.
    pub diff: String,
    pub applied: bool,
}

impl ScriptFile {
    pub fn folder(home: &Home) -> PathBuf {
        home.data.join("scripts")
    }

    /// In the scripts folder, and nowhere else.
    pub fn named(home: &Home, name: &str) -> Result<Self, Error> {
        if name.trim().is_empty()
            || name.starts_with('.')
            || name.len() > LONGEST_NAME
            || !name.chars().all(is_plain)
        {
            return Err(Error::usage(
                format!("{name:?} is not a script's name"),
                "Give a plain name such as renew-loan, not a path.",
            ));
        }
        let with = |ending: &str| Self::folder(home).join(format!("{name}{ending}"));
        let endings = if stem(name) == name { ENDINGS.as_slice() } else { &[""] };
        let found = endings.iter().map(|ending| with(ending)).find(|path| path.is_file());
        // The ending may be in capitals.
        let listed = || Self::all(home).into_iter().find(|file| file.name == name);
        let found = found.or_else(|| Some(listed()?.path));
        Ok(Self::at(found.unwrap_or_else(|| with(endings.first().unwrap_or(&"")))))
    }

    /// For a title in any language and with any signs. The file's name is as near to it as a file's can be.
    pub fn titled(home: &Home, title: &str) -> Result<Self, Error> {
        if title.trim().is_empty() || title.chars().count() > LONGEST_TITLE {
            let hint = format!("Give 1 to {LONGEST_TITLE} letters.");
            return Err(Error::usage("that is not a name for a script", hint));
        }
        let name = title.replace(|letter| !is_plain(letter), "-");
        let name = name.get(..name.floor_char_boundary(LONGEST_NAME)).unwrap_or_default();
        let name = Some(name.trim_matches(['.', ' '])).filter(|it| !it.is_empty()).unwrap_or("-");
        let name = if stem(name) == name { name.to_owned() } else { name.replace('.', "-") };
        Self::named(home, &if is_device(&name) { format!("_{name}") } else { name })
    }

    /// What a person types: a path, or a name.
    pub fn given(home: &Home, text: &str) -> Self {
        let is_path = stem(text) != text || Path::new(text).is_file();
        let named = Self::named(home, text)
            .ok()
            .filter(|named| !is_path || named.path.is_file() && !Path::new(text).exists());
        named.unwrap_or_else(|| Self::at(std::path::absolute(text).unwrap_or_else(|_| text.into())))
    }

    /// A new script in the scripts folder, named after some words.
    pub fn unused(home: &Home, words: &str) -> Result<Self, Error> {
        let name = tabreel_script::slug(words, "recording")
            .replace('_', "-")
            .chars()
            .take(40)
            .collect::<String>();
        let names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let mut files = names.map(|name| Self::named(home, &name));
        files
            .find(|file| !file.as_ref().is_ok_and(|file| file.path.exists()))
            .unwrap_or(Err(Error::cancelled()))
    }

    pub fn all(home: &Home) -> Vec<Self> {
        let files = fs::read_dir(Self::folder(home)).into_iter().flatten().flatten();
        let is_script = |entry: &fs::DirEntry| {
            entry
                .file_name()
                .to_str()
                .is_some_and(|name| stem(name) != name && !name.starts_with('.'))
        };
        let mut all: Vec<_> = files.filter(is_script).map(|entry| Self::at(entry.path())).collect();
        all.sort_by_key(|file| file.name.to_lowercase());
        all
    }

    pub(super) fn at(path: PathBuf) -> Self {
        Self {
            name: stem(&path.file_name().unwrap_or_default().to_string_lossy()).to_owned(),
            path,
        }
    }

    /// The inner error is the script's own.
    pub fn parse(&self) -> Result<Result<Document, Problem>, Error> {
        let shown = self.path.display();
        if !fs::metadata(&self.path).is_ok_and(|file| !file.is_dir()) {
            let beside = fs::read_dir(self.path.parent().unwrap_or(&self.path))
                .into_iter()
                .flatten()
                .flatten();
            let beside: Vec<_> =
                beside.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
            let names: Vec<_> = beside
                .iter()
                .filter(|name| name.contains(".nav.") && stem(name) != *name)
                .map(|name| stem(name))
                .collect();
            let hint = match names.is_empty() {
                true => "That folder has no scripts. Record one, or name another.".to_owned(),
                false => did_you_mean(&self.name, &names, "The scripts there are"),
            };
            let message = format!("there is no script {shown}");
            return Err(Error::new(ErrorKind::NotFound, message, hint).in_input());
        }
        // UTF-16 takes twice the room.
        let bytes = read_within(&self.path, 2 * MOST_BYTES)
            .map_err(|error| Error::file(&self.path, &error).in_input())?;
        let Some(bytes) = bytes else {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("{shown} is larger than 16 MB"),
                "Split the script.",
            )
            .in_input());
        };
        Ok(Document::parse(&decode(&bytes).text, self.syntax()))
    }

    pub fn read(&self) -> Result<Document, Error> {
        self.parse()?.map_err(|problem| self.fault(&problem))
    }

    /// Fails with the first of its errors.
    pub fn load(&self) -> Result<(Document, Script, Vec<Problem>), Error> {
        let document = self.read()?;
        let checked = document.check();
        match (checked.script, checked.problems.first()) {
            (Some(script), _) => Ok((document, script, checked.problems)),
            (None, problem) => Err(problem.map_or_else(
                || Error::internal("a script failed with no error"),
                |problem| self.fault(problem),
            )),
        }
    }

    pub fn fault(&self, problem: &Problem) -> Error {
        Error::new(
            ErrorKind::InvalidScript,
            format!("{}:{}: {}", self.path.display(), problem.line, problem.message),
            &problem.suggestion,
        )
    }

    pub fn must_be_new(&self) -> Result<(), Error> {
        match self.path.exists() {
            true => Err(Error::new(
                ErrorKind::Exists,
                format!("{} already exists", self.path.display()),
                "Choose another name.",
            )),
            false => Ok(()),
        }
    }

    pub fn document_of(&self, data: &Value) -> Result<Document, Error> {
        Document::of(data, self.syntax()).map_err(|problem| self.fault(&problem))
    }

    pub fn write(&self, document: &Document) -> Result<(), Error> {
        self.write_text(&document.text)
    }

    /// Decoded as [`Self::parse`] decodes it, so that it can be written back. Empty if there is no file.
    pub fn text(&self) -> Result<String, Error> {
        Home::read(&self.path)
    }

    pub fn write_text(&self, text: &str) -> Result<(), Error> {
        replace(&self.path, text)
    }

    pub fn lock(&self) -> Result<Lock, Error> {
        let beside = Self { path: self.lock_path(), name: String::new() };
        Lock::parse(&Home::read(&beside.path)?).map_err(|problem| beside.fault(&problem))
    }

    pub fn write_lock(&self, lock: &Lock) -> Result<(), Error> {
        if lock.is_empty() && !self.lock_path().exists() {
            return Ok(());
        }
        replace(&self.lock_path(), &lock.to_text())
    }

    /// Applies what healing has proposed, for the steps at `only` or for all, unless this is a dry run.
    pub fn accept(&self, home: &Home, only: &[String], apply: bool) -> Result<Accepted, Error> {
        let _editing = home.lock()?;
        let ((document, script, _), lock) = (self.load()?, self.lock()?);
        let mut proposals = lock.proposals(&script, &document.data);
        proposals.retain(|proposal| only.is_empty() || only.contains(&proposal.path.label()));
        let paths: Vec<_> = proposals.iter().map(|proposal| proposal.path.clone()).collect();
        let (changed, lock) =
            lock.accept(&document, &script, &paths).map_err(|problem| self.fault(&problem))?;
        let applied = apply && !paths.is_empty();
        if applied {
            self.write(&changed).and_then(|()| self.write_lock(&lock))?;
        }
        let (name, diff) = (
            self.path.display().to_string(),
            similar::TextDiff::from_lines(&document.text, &changed.text),
        );
        let diff = if paths.is_empty() {
            String::new()
        } else {
            diff.unified_diff().header(&name, &name).to_string()
        };
        Ok(Accepted { proposals, diff, applied })
    }

    /// The command that accepts what healing has proposed, for one step or for all.
    pub fn accept_command(&self, home: &Home, step: Option<&tabreel_script::Path>) -> String {
        let is_named =
            Self::given(home, &self.name).path == self.path && !self.name.starts_with('-');
        let script = if is_named { self.name.clone() } else { self.path.display().to_string() };
        let step = step.map(|path| format!(" --step {}", path.label())).unwrap_or_default();
        format!("tabreel script accept {}{step}", shlex::try_quote(&script).unwrap_or_default())
    }

    pub(super) fn lock_path(&self) -> PathBuf {
        self.path.with_file_name(format!("{}.nav.lock", self.name))
    }

    /// The `name` inside it, or else its file's.
    pub fn title(&self) -> String {
        let name = self.read().ok().map(|document| tabreel_script::text(&document.data["name"]));
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| self.name.clone())
    }

    pub fn syntax(&self) -> Syntax {
        if self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
            Syntax::Json
        } else {
            Syntax::Yaml
        }
    }
}

fn is_plain(letter: char) -> bool {
    !letter.is_control() && !"/\\:*?\"<>|".contains(letter)
}

fn stem(name: &str) -> &str {
    let without = |ending: &&str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    };
    ENDINGS.iter().find_map(without).unwrap_or(name)
}

/// A script may be shared with a team, so it keeps the permissions that it had.
fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let before = fs::metadata(path);
    Home::write(path, text.as_bytes())?;
    let _ = before.and_then(|before| fs::set_permissions(path, before.permissions()));
    Ok(())
}
