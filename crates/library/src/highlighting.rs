//! Changing a gem's highlights. A new one is saved with its page, as a gem that has it.

use crate::{Error, Gem, GemId, Highlight, Library, highlight, rows};

impl Library {
    /// Replaces a highlight's note. A blank one removes it.
    pub fn set_note(&self, id: &GemId, highlight: &str, note: &str) -> Result<Gem, Error> {
        self.change_highlight(id, highlight, |old| {
            Some(Highlight { note: highlight::tidy(Some(note)), ..old })
        })
    }

    pub fn remove_highlight(&self, id: &GemId, highlight: &str) -> Result<Gem, Error> {
        self.change_highlight(id, highlight, |_| None)
    }

    fn change_highlight(
        &self,
        id: &GemId,
        highlight: &str,
        change: impl FnOnce(Highlight) -> Option<Highlight>,
    ) -> Result<Gem, Error> {
        let gem = self.write(|db| {
            let Some(mut gem) = rows::get(db, id)? else { return Ok(None) };
            let found = gem.highlights.iter().position(|known| known.id == highlight.trim());
            let Some(at) = found else { return Ok(None) };
            let changed = change(gem.highlights.remove(at));
            gem.highlights.splice(at..at, changed);
            rows::store(db, &gem).map(|_| Some(gem))
        })?;
        gem.ok_or_else(|| Error::NoHighlight { id: id.clone(), highlight: highlight.to_owned() })
    }
}
