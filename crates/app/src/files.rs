//! The files that steps read and write. An agent's stay inside Tabreel's folders.

use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use tabreel_browser::act::Upload;
use tabreel_browser::keep_as;
use tabreel_home::Home;

use crate::{Caller, Context, Error, ErrorKind};

const LARGEST_UPLOAD: u64 = 32 << 20;

pub struct Files {
    home: Home,
    is_confined: bool,
    /// What a relative path is relative to, where there is no terminal to have a folder.
    base: Option<PathBuf>,
    script_folder: Option<PathBuf>,
}

impl Files {
    pub fn new(context: &Context, script: Option<&Path>) -> Self {
        let script_folder = script.and_then(Path::parent).map(Path::to_owned);
        Self {
            home: context.app.home.clone(),
            is_confined: context.caller.is_agent(),
            base: (context.caller == Caller::Timer).then(|| context.app.home.downloads()),
            script_folder,
        }
    }

    /// Whoever the caller is, only Tabreel's folders are searched.
    pub fn confined(context: &Context) -> Self {
        Self { is_confined: true, ..Self::new(context, None) }
    }

    pub fn downloads(&self) -> PathBuf {
        self.home.downloads()
    }

    pub fn find(&self, name: &str) -> Result<PathBuf, Error> {
        let ours = ["uploads", "downloads", "scripts"].map(|folder| self.home.data.join(folder));
        let theirs = [PathBuf::new()]
            .into_iter()
            .chain(self.script_folder.clone())
            .filter(|_| !self.is_confined);
        let mut tried = theirs
            .chain(ours.clone())
            .filter_map(|folder| fs::canonicalize(folder.join(name)).ok());
        let is_allowed = |path: &PathBuf| {
            !self.is_confined
                || ours
                    .iter()
                    .filter_map(|folder| fs::canonicalize(folder).ok())
                    .any(|folder| path.starts_with(folder))
        };
        let Some(path) = tried.find(|path| is_allowed(path) && path.is_file()) else {
            // Whether a file outside the folders exists is not told.
            let kind = if self.is_confined && !is_plain(Path::new(name)) {
                ErrorKind::NotAllowed
            } else {
                ErrorKind::NotFound
            };
            let hint = format!(
                "Put the file in {}, and give its name.",
                self.home.data.join("uploads").display()
            );
            return Err(Error::new(
                kind,
                format!("{name:?} is not a file that can be uploaded"),
                hint,
            ));
        };
        Ok(path)
    }

    /// The bytes of a file in the downloads folder, by its name or by the path that a step gave for it.
    pub fn downloaded(&self, name: &str) -> Result<Vec<u8>, Error> {
        let (folder, hint) =
            (self.downloads(), "Give a name or a path from the `files` of `act` or `run_script`.");
        let root = fs::canonicalize(&folder).unwrap_or(folder.clone());
        let path = fs::canonicalize(folder.join(name))
            .ok()
            .filter(|it| it.starts_with(&root) && it.is_file());
        let Some(path) = path else {
            let is_inside =
                is_plain(Path::new(name).strip_prefix(&folder).unwrap_or(name.as_ref()));
            let kind = if is_inside { ErrorKind::NotFound } else { ErrorKind::NotAllowed };
            return Err(Error::new(kind, format!("{name:?} is not in the downloads folder"), hint));
        };
        let bytes = tabreel_home::read_within(&path, crate::MAX_PAGE_BYTES);
        Ok(bytes
            .map_err(|error| Error::file(&path, &error))?
            .ok_or(tabreel_browser::Error::TooLarge)?)
    }

    pub fn read(&self, name: &str) -> Result<Upload, Error> {
        let path = self.find(name)?;
        if fs::metadata(&path).is_ok_and(|file| file.len() > LARGEST_UPLOAD) {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("{name} is larger than 32 MB"),
                "Upload it by hand, in a `pause` step.",
            ));
        }
        let name = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Upload::new(name, fs::read(&path).map_err(|error| Error::file(&path, &error))?))
    }

    /// What was at `path` is kept beside it. Without one, the file gets an unused name like `name` in the downloads folder.
    pub fn write(
        &self,
        path: Option<&str>,
        name: &str,
        mut content: impl std::io::Read,
    ) -> Result<String, Error> {
        let (folder, path) = (self.downloads(), path.map(|path| self.place(path)).transpose()?);
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(&folder);
        Home::make_folder(folder)?;
        let mut write = || {
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            std::io::copy(&mut content, &mut draft).and_then(|_| draft.flush())?;
            if let Some(path) = &path {
                set_aside(path, draft.path())?;
                return Ok(draft.persist(path).map(|_| path.clone())?);
            }
            let name: String = name
                .chars()
                .map(|letter| {
                    if tabreel_script::is_word_letter(letter) || "._- ()".contains(letter) {
                        letter
                    } else {
                        '-'
                    }
                })
                .collect();
            let (stem, ending) =
                name.trim_start_matches(['.', '-']).rsplit_once('.').unwrap_or((&name, "bin"));
            let stem: String = stem.chars().take(60).collect();
            keep_as(draft.into_temp_path(), &folder.join(format!("{stem}.{ending}")))
        };
        write().map(|path| path.display().to_string()).map_err(|error| Error::file(folder, &error))
    }

    fn place(&self, given: &str) -> Result<PathBuf, Error> {
        let (path, folder) = (Path::new(given), self.downloads());
        if !self.is_confined {
            let whole = self.base.clone().unwrap_or_default().join(path);
            return std::path::absolute(whole).map_err(|error| Error::file(path, &error));
        }
        let inner = path.strip_prefix(&folder).unwrap_or(path);
        let is_link = |part: &Path| !part.as_os_str().is_empty() && folder.join(part).is_symlink();
        if !is_plain(inner) || inner.file_name().is_none() || inner.ancestors().any(is_link) {
            return Err(Error::new(
                ErrorKind::NotAllowed,
                format!("{given:?} is outside the downloads folder"),
                "Give a plain file name.",
            ));
        }
        Ok(folder.join(inner))
    }
}

/// Keeps a copy of the file at `path`, as `NAME.earlier.EXT`, unless `next` holds the same.
fn set_aside(path: &Path, next: &Path) -> std::io::Result<()> {
    let size = |path| fs::metadata(path).map(|file| file.len());
    if !path.is_file() || size(path)? == size(next)? && fs::read(path)? == fs::read(next)? {
        return Ok(());
    }
    let copy = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?.into_temp_path();
    fs::copy(path, &copy)?;
    let ending = path.extension().unwrap_or_default();
    keep_as(copy, &path.with_extension("earlier").with_added_extension(ending)).map(drop)
}

fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Whether Windows takes a file of this name for a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.trim_end_matches(char::is_numeric))
}
