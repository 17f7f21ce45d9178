//! Renaming, copying, deleting and bringing in the scripts of the scripts folder.
//!
//! A script's lock, runs, remembered values, conversation and spreadsheet go wherever it goes. A deleted one lies with
//! them in a folder of its own under `deleted`, which is laid out as the data folder is.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use tabreel_home::{Home, decode, random_id, read_within};
use tabreel_script::{Document, MOST_BYTES, Syntax};

use super::{Converted, ScriptFile};
use crate::{App, Error, ErrorKind};

const KEEP_DELETED: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Serialize, JsonSchema)]
pub struct DeletedScript {
    pub id: String,
    pub title: String,
}

impl ScriptFile {
    /// Its conversation with the Studio's assistant.
    pub fn conversation_path(&self) -> PathBuf {
        self.beside("conversations").join(format!("{}.json", self.name))
    }

    /// The spreadsheet that the Studio runs it for, with the results.
    pub fn batch_folder(&self) -> PathBuf {
        self.beside("batches").join(&self.name)
    }

    /// `text` with `title` as its name. One that cannot be parsed stays as it is.
    pub fn retitled(&self, text: &str, title: &str) -> String {
        let retitled = Document::parse(text, self.syntax()).ok().and_then(|document| {
            let mut data = document.data.clone();
            data.as_object_mut()?.insert("name".into(), json!(title));
            document.with(&data).ok()
        });
        retitled.map_or_else(|| text.to_owned(), |document| document.text)
    }

    fn beside(&self, folder: &str) -> PathBuf {
        self.path.ancestors().nth(2).unwrap_or(&self.path).join(folder)
    }

    /// With this one's ending, and so its syntax.
    fn called(&self, folder: &Path, name: &str) -> Self {
        let own = self.path.file_name().unwrap_or_default().to_string_lossy();
        Self::at(folder.join(format!("{name}{}", own.strip_prefix(&self.name).unwrap_or_default())))
    }

    fn belongings(&self) -> [PathBuf; 3] {
        [self.lock_path(), self.conversation_path(), self.batch_folder()]
    }
}

impl App {
    pub async fn rename_script(&self, file: &ScriptFile, title: &str) -> Result<ScriptFile, Error> {
        let (title, text) = (title.trim(), file.parse().and(file.text())?);
        let wanted = ScriptFile::titled(&self.home, title)?;
        let to = file.called(&ScriptFile::folder(&self.home), &wanted.name);
        // Where a disk ignores case, the file itself answers to the new name.
        let is_taken = |other: &ScriptFile| {
            other.path != file.path && other.name.to_lowercase() == to.name.to_lowercase()
        };
        if ScriptFile::all(&self.home).iter().any(is_taken) {
            return Err(taken(title));
        }
        if to.path != file.path {
            self.free_name(&to).await?;
            self.move_script(file, &to).await?;
        }
        to.write_text(&to.retitled(&text, title)).map(|()| to)
    }

    /// The copy has the steps, the lock and the remembered values, and no runs.
    pub async fn duplicate_script(&self, file: &ScriptFile) -> Result<ScriptFile, Error> {
        let (text, was) = (file.parse().and(file.text())?, file.title());
        let (copy, title) = self.new_place(file, &format!("{was} (copy)")).await?;
        copy.write_text(&copy.retitled(&text, &title))?;
        copy.write_lock(&file.lock()?)?;
        copy.set_entry(&self.home, Some(file.entry(&self.home, &was)?)).map(|()| copy)
    }

    /// Takes a script, or a recording of another tool. Also returns a sentence for each thing that was left out.
    pub async fn import_script(&self, path: &Path) -> Result<(ScriptFile, Vec<String>), Error> {
        let given = ScriptFile::at(path.to_owned());
        let bytes = read_within(path, 2 * MOST_BYTES).map_err(|error| Error::file(path, &error))?;
        let text = decode(bytes.as_deref().unwrap_or_default()).text;
        let is_own = Document::parse(&text, given.syntax())
            .is_ok_and(|it| it.data.get("start_url").is_some());
        let (document, left_out) = if is_own || !text.trim_start().starts_with('{') {
            (given.read()?, Vec::new())
        } else {
            let Converted { text, left_out, .. } = Converted::import(path, None, None)?;
            (Document::parse(&text, Syntax::Yaml).map_err(|it| given.fault(&it))?, left_out)
        };
        if document.data.get("start_url").is_none() || !document.data["steps"].is_array() {
            let hint = "Choose a Tabreel script, a Chrome Recorder file or a Selenium IDE project.";
            return Err(Error::new(ErrorKind::InvalidInput, "that file is not a script", hint));
        }
        let like = if document.syntax == Syntax::Json { "it.nav.json" } else { "it.nav.yaml" };
        let name =
            Some(tabreel_script::text(&document.data["name"])).filter(|it| !it.trim().is_empty());
        let (file, title) =
            self.new_place(&ScriptFile::at(like.into()), &name.unwrap_or(given.name)).await?;
        file.write_text(&file.retitled(&document.text, &title))?;
        file.remember(&self.home, &title, Default::default())?;
        let notes =
            left_out.iter().map(|it| format!("Left out: {} ({}): {}", it.what, it.place, it.why));
        Ok((file, notes.collect()))
    }

    /// Returns the id that brings it back.
    pub async fn delete_script(&self, file: &ScriptFile) -> Result<String, Error> {
        drop(file.parse()?);
        for folder in fs::read_dir(self.deleted_folder()).into_iter().flatten().flatten() {
            let age = folder
                .metadata()
                .and_then(|it| it.modified())
                .ok()
                .and_then(|at| at.elapsed().ok());
            if age > Some(KEEP_DELETED) {
                let _ = fs::remove_dir_all(folder.path());
            }
        }
        self.put_away(file).await
    }

    /// The latest first.
    pub fn deleted_scripts(&self) -> Vec<DeletedScript> {
        let folders = fs::read_dir(self.deleted_folder()).into_iter().flatten().flatten();
        let mut ids: Vec<_> =
            folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        ids.sort_by(|one, other| other.cmp(one));
        let listed =
            |id: String| Some(DeletedScript { title: self.deleted_script(&id).ok()?.title(), id });
        ids.into_iter().filter_map(listed).collect()
    }

    /// If its name has been taken since, it comes back with a number after that.
    pub async fn restore_script(&self, id: &str) -> Result<ScriptFile, Error> {
        let file = self.deleted_script(id)?;
        let (to, title) = self.new_place(&file, &file.name).await?;
        self.move_script(&file, &to).await?;
        if let Some(number) = title.strip_prefix(&file.name).filter(|it| !it.is_empty()) {
            to.write_text(&to.retitled(&to.text()?, &(to.title() + number)))?;
        }
        let _ = fs::remove_dir_all(self.deleted_folder().join(id));
        Ok(to)
    }

    /// Before a script is made: what an earlier one of that name left behind is put away, so that it is not inherited.
    pub async fn free_name(&self, file: &ScriptFile) -> Result<(), Error> {
        if file.path.exists() || file.path.parent() != Some(&ScriptFile::folder(&self.home)) {
            return Ok(());
        }
        let has_runs = self.library_path().exists() && !self.runs(Some(file), 1).await?.is_empty();
        if has_runs || file.belongings().iter().any(|path| path.exists()) {
            self.put_away(file).await?;
        }
        file.set_entry(&self.home, None)
    }

    /// A free file with the ending of `like`, and its title, which has a number after it if `title` is taken.
    async fn new_place(
        &self,
        like: &ScriptFile,
        title: &str,
    ) -> Result<(ScriptFile, String), Error> {
        // The number has to fit into the file's name.
        let short = title.get(..title.floor_char_boundary(140)).unwrap_or(title);
        let numbered = (2..1000).map(|number| format!("{short} {number}"));
        for title in [title.chars().take(200).collect::<String>()].into_iter().chain(numbered) {
            let wanted = ScriptFile::titled(&self.home, &title)?;
            if !wanted.path.exists() {
                let file = like.called(&ScriptFile::folder(&self.home), &wanted.name);
                return self.free_name(&file).await.map(|()| (file, title));
            }
        }
        Err(taken(title))
    }

    async fn put_away(&self, file: &ScriptFile) -> Result<String, Error> {
        let id = format!("{}-{}", jiff::Timestamp::now().as_millisecond(), random_id(3)?);
        let to = file.called(&self.deleted_folder().join(&id).join("scripts"), &file.name);
        self.move_script(file, &to).await.map(|()| id)
    }

    async fn move_script(&self, from: &ScriptFile, to: &ScriptFile) -> Result<(), Error> {
        let remembered = from.entry(&self.home, &from.title())?;
        self.move_runs(from, to).await?;
        let _editing = self.home.lock()?;
        from.set_entry(&self.home, None)?;
        let all = |file: &ScriptFile| [file.path.clone()].into_iter().chain(file.belongings());
        let moved =
            all(from).zip(all(to)).filter(|(old, _)| old.exists()).try_for_each(|(old, new)| {
                Home::make_folder(new.parent().unwrap_or(&new))?;
                fs::rename(&old, &new).map_err(|error| Error::file(&old, &error))
            });
        if let Some(holder) = [to, from].into_iter().find(|file| file.path.exists()) {
            holder.set_entry(&self.home, Some(remembered))?;
        }
        moved
    }

    fn deleted_script(&self, id: &str) -> Result<ScriptFile, Error> {
        let home = Home::at(&self.deleted_folder().join(Home::word(id)?));
        ScriptFile::all(&home).pop().ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                "that script is not among the deleted ones",
                "Look for it under Scripts.",
            )
        })
    }

    fn deleted_folder(&self) -> PathBuf {
        self.home.data.join("deleted")
    }
}

fn taken(title: &str) -> Error {
    Error::new(
        ErrorKind::Exists,
        format!("there is a script called {title} already"),
        "Choose another name.",
    )
}
