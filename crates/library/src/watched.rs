//! The gem of a watch. It is apart from the page's own, and its watch decides what is a change.

use crate::recognition::earlier;
use crate::{Anchors, Draft, Error, Gem, Library, Outcome, Saved, rows, versions};

const WATCH: &str = "watch";

impl Draft {
    pub(crate) fn watch(&self) -> Option<&str> {
        self.extra.get(WATCH)?.as_str()
    }
}

impl Library {
    /// Makes `draft` the current version, even if it is shorter. Returns its number too.
    pub fn save_watched(&self, name: &str, mut draft: Draft) -> Result<(Saved, u32), Error> {
        draft.extra.insert(WATCH.to_owned(), name.into());
        let new = Gem::from(draft.clone());
        let updated = self.write(|db| {
            let Some((number, old)) = earlier(db, &new, &Anchors::Unknown)? else {
                return Ok(None);
            };
            let id = old.id.clone();
            if new.draft.has_text_of(&old.draft) {
                return Ok(Some(Saved { id, outcome: Outcome::Unchanged }));
            }
            versions::retire(db, number, &old.draft)?;
            let draft = Draft { created_at: old.draft.created_at, ..new.draft.clone() };
            rows::store(db, &Gem { draft, ..old })?;
            rows::revise(db, number).map(|()| Some(Saved { id, outcome: Outcome::Updated }))
        })?;
        let saved = updated.map_or_else(|| self.save(draft), Ok)?;
        let current = self.history(&saved.id)?.into_iter().find(|line| line.current);
        Ok((saved, current.map_or(1, |line| line.version)))
    }
}
