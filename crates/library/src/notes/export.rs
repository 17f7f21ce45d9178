//! Writing notes into a folder in which the user may have edited earlier ones.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::attachments::{self, Attachments};
use super::note::{self, Note};
use super::{find, load};
use crate::{Error, Gem, GemId, Library, Picture, Visible, rows, tags, versions};

const MAX_TITLE_BYTES: usize = 120;

#[derive(Debug, Default)]
pub struct Exported {
    /// How many gems now have a note that is up to date.
    pub count: usize,
    /// The notes that were left as they are, because they hold something of the user's.
    pub edited: Vec<PathBuf>,
    /// How many gems were left out, because their sites are off limits.
    pub blocked: usize,
}

impl Library {
    /// Writes a note for each visible gem. Its earlier note is replaced, even if the title has
    /// changed, unless the user has edited that. Pictures go into a folder beside it, and no other
    /// file is touched.
    pub fn export(
        &self,
        folder: &Path,
        visible: Visible<'_>,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Exported, Error> {
        fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
        let mut earlier: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for path in find(folder)? {
            let id = path.file_stem().and_then(|stem| stem.to_str()?.rsplit(' ').next());
            earlier.entry(id.unwrap_or_default().to_owned()).or_default().push(path);
        }
        let ids: Vec<String> = self.read(|db| {
            db.prepare("SELECT id FROM gems")?.query_map([], |row| row.get(0))?.collect()
        })?;
        let (total, mut exported) = (ids.len() as u64, Exported::default());
        for (done, id) in (1..).zip(ids.into_iter().map(GemId)) {
            match self.read(|db| rows::get(db, &id))? {
                Some(gem) if gem.draft.urls().all(visible) => {
                    let paths = earlier.remove(&id.0).unwrap_or_default();
                    let pictures = self.pictures(&gem, false, visible)?;
                    self.export_gem(&gem, &pictures, folder, paths, &mut exported)?;
                }
                gem => exported.blocked += usize::from(gem.is_some()),
            }
            progress(done, total);
        }
        Ok(exported)
    }

    /// A gem that has changed since its note was edited gets a second note.
    fn export_gem(
        &self,
        gem: &Gem,
        pictures: &[Picture],
        folder: &Path,
        earlier: Vec<PathBuf>,
        exported: &mut Exported,
    ) -> Result<(), Error> {
        let files: Vec<_> = pictures.iter().map(|it| (attachments::path_of(gem, it), it)).collect();
        let attachments: Attachments =
            files.iter().map(|(path, picture)| (path.clone(), picture.address.clone())).collect();
        let text = note::write(gem, &attachments);
        let (mut target, mut is_covered, mut written) = (None, false, None);
        for path in earlier {
            if holds(&path, &text) {
                written = Some(path);
                continue;
            }
            match load(&path).ok().flatten().filter(|note| note.gem.id == gem.id) {
                Some(note) if self.may_replace(&note, gem)? => {
                    if target.is_none() || note.gem.draft.has_text_of(&gem.draft) {
                        target = Some(path);
                    }
                }
                note => {
                    is_covered |= note.is_some_and(|note| is_made_from(&note, gem));
                    exported.edited.push(path);
                }
            }
        }
        let new = || (!is_covered).then(|| unused_path(folder, gem));
        let Some(path) = written.clone().or(target).or_else(new) else { return Ok(()) };
        for (name, picture) in files {
            let file = path.with_file_name(name);
            if file.symlink_metadata().is_err() {
                replace(&file, &picture.bytes).map_err(|cause| Error::file(&file, cause))?;
            }
        }
        if written.is_none() {
            replace(&path, text.as_bytes()).map_err(|cause| Error::file(&path, cause))?;
        }
        exported.count += 1;
        Ok(())
    }

    /// Whether the new note would hold all that the user has put into the old one.
    fn may_replace(&self, note: &Note, gem: &Gem) -> Result<bool, Error> {
        let (draft, all_tags) = (&note.gem.draft, gem.all_tags());
        if note.has_extras || tags::union(&all_tags, &note.added_tags).len() > all_tags.len() {
            return Ok(false);
        }
        // A page's properties can change without a new version, and then only a digest tells.
        let is_as_written = |version: &crate::Draft| {
            !draft.is_edited()
                && !version.is_edited()
                && (draft.has_content_of(version) || note.has_digest && draft.has_text_of(version))
        };
        if draft.has_content_of(&gem.draft) || is_as_written(&gem.draft) {
            return Ok(true);
        }
        self.read(|db| {
            let Some(number) = rows::find(db, &gem.id)? else { return Ok(false) };
            Ok(versions::find(db, number, |stored| is_as_written(&stored.draft))?.is_some())
        })
    }
}

/// Whether the gem has no text that is newer than the note.
fn is_made_from(note: &Note, gem: &Gem) -> bool {
    let (old, new) = (&note.gem.draft, &gem.draft);
    old.has_text_of(new)
        || old.updated_at == new.updated_at
        || old.source_digest() == new.source_digest() && old.is_edited()
}

fn holds(path: &Path, text: &str) -> bool {
    path.metadata().is_ok_and(|file| file.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// The id makes the name unique, and keeps it from being one that Windows reserves.
fn unused_path(folder: &Path, gem: &Gem) -> PathBuf {
    let is_plain = |c: char| c.is_alphanumeric() || "-_,'()&+!".contains(c);
    let words = gem.draft.title.split(|c| !is_plain(c)).filter(|word| !word.is_empty());
    let mut title = words.collect::<Vec<_>>().join(" ");
    title.truncate(title.floor_char_boundary(MAX_TITLE_BYTES));
    let named = |mark: &str| {
        let name = format!("{}{mark} {}.md", title.trim_start_matches('-'), gem.id);
        folder.join(name.trim_start())
    };
    let (mut path, mut count) = (named(""), 1);
    while path.symlink_metadata().is_ok() {
        count += 1;
        path = named(&format!(" ({count})"));
    }
    path
}

/// A full disk or a crash of ours leaves the earlier file whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
