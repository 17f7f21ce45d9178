//! Saving, getting and deleting gems.

use jiff::Timestamp;
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fuller::{compare, fuller, is_worth_keeping};
use crate::overlap::Overlap;
use crate::recognition::earlier;
use crate::rows::{self, Number};
use crate::versions::{self, Stored};
use crate::{
    Anchors, Body, Draft, Error, Gem, GemId, Library, Picture, fragments, highlight, pictures, tags,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Saved {
    /// The gem's id.
    pub id: GemId,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Added,
    Updated,
    /// The library already had this.
    Unchanged,
    /// The library has a fuller or newer copy, which stays current.
    Kept,
}

/// All that it takes to undo a deletion.
#[derive(Debug, Clone)]
pub struct Deleted {
    pub gem: Gem,
    versions: Vec<Stored>,
    /// Each with when it was saved.
    pictures: Vec<(i64, Picture)>,
}

/// What becomes of a gem's content when it is seen again.
enum Change {
    To(Box<Draft>),
    None(Outcome),
}

impl Library {
    pub fn save(&self, draft: Draft) -> Result<Saved, Error> {
        self.save_with(draft, &Anchors::Unknown)
    }

    /// A page's `anchors` tell a place in it from another page at the same address.
    pub fn save_with(&self, gem: impl Into<Gem>, anchors: &Anchors) -> Result<Saved, Error> {
        self.write(|db| put(db, gem.into(), anchors))
    }

    /// Saves all or none. A gem that is new here keeps its id, and its tags and highlights join any that it has here.
    pub fn save_all(&self, gems: Vec<Gem>) -> Result<Vec<Saved>, Error> {
        self.write(|db| gems.into_iter().map(|gem| put(db, gem, &Anchors::Unknown)).collect())
    }

    pub fn get(&self, id: &GemId) -> Result<Gem, Error> {
        let gem = self.read(|db| rows::get(db, id))?;
        gem.ok_or_else(|| Error::NotFound(id.clone()))
    }

    /// Deletes all of them, or none if one does not exist.
    pub fn delete(&self, ids: &[GemId]) -> Result<(), Error> {
        let missing = self.write(|db| {
            let numbers =
                ids.iter().map(|id| rows::find(db, id)).collect::<rusqlite::Result<Vec<_>>>()?;
            let missing = ids.iter().zip(&numbers).find(|(_, number)| number.is_none());
            if missing.is_none() {
                numbers.iter().flatten().try_for_each(|&number| rows::remove(db, number))?;
            }
            Ok(missing.map(|(id, _)| id.clone()))
        })?;
        missing.map_or(Ok(()), |id| Err(Error::NotFound(id)))
    }

    /// Deletes a gem, and returns it with its history.
    pub fn take(&self, id: &GemId) -> Result<Deleted, Error> {
        let deleted = self.write(|db| {
            let Some(number) = rows::find(db, id)? else { return Ok(None) };
            let (gem, pictures) = (rows::load(db, number)?, pictures::all(db, number)?);
            let mut deleted = Deleted { gem, versions: Vec::new(), pictures };
            versions::find(db, number, |stored| {
                deleted.versions.push(stored.clone());
                false
            })?;
            rows::remove(db, number).map(|()| Some(deleted))
        })?;
        deleted.ok_or_else(|| Error::NotFound(id.clone()))
    }

    /// If its page has been saved again meanwhile, its versions join that gem's.
    pub fn put_back(&self, Deleted { gem, versions, pictures }: Deleted) -> Result<(), Error> {
        self.write(|db| {
            let saved = put(db, gem, &Anchors::Unknown)?;
            let Some(number) = rows::find(db, &saved.id)? else { return Ok(()) };
            for (saved_at, picture) in &pictures {
                pictures::store(db, number, picture, *saved_at, true)?;
            }
            versions.into_iter().rev().try_for_each(|stored| match saved.outcome {
                Outcome::Added => versions::insert(db, number, stored),
                _ => set_aside(db, number, stored.draft),
            })
        })
    }
}

/// A gem with no id yet: saving gives it one.
impl From<Draft> for Gem {
    fn from(draft: Draft) -> Self {
        Self {
            id: GemId(String::new()),
            draft,
            tags: Vec::new(),
            highlights: Vec::new(),
            enrichment: None,
        }
    }
}

fn put(db: &Connection, mut new: Gem, anchors: &Anchors) -> rusqlite::Result<Saved> {
    let pictures = std::mem::take(&mut new.draft.pictures);
    let saved_at = new.draft.updated_at.as_millisecond();
    let saved = put_text(db, new, anchors)?;
    if !pictures.is_empty()
        && let Some(number) = rows::find(db, &saved.id)?
    {
        for picture in &pictures {
            pictures::store(db, number, picture, saved_at, saved.outcome != Outcome::Kept)?;
        }
    }
    Ok(saved)
}

fn put_text(db: &Connection, mut new: Gem, anchors: &Anchors) -> rusqlite::Result<Saved> {
    let Some((number, old)) = earlier(db, &new, anchors)? else {
        if new.id.0.is_empty() {
            new.id = rows::unused_id(db)?;
        }
        let number = rows::store(db, &new)?;
        if new.enrichment.is_some() {
            db.prepare_cached("UPDATE gems SET enriched = revision WHERE number = ?")?
                .execute([number])?;
        }
        return Ok(Saved { id: new.id, outcome: Outcome::Added });
    };
    let by_note = if new.id.0.is_empty() { None } else { after_note(db, number, &old, &new)? };
    let change = by_note.map_or_else(|| after_sight(db, number, &old, new.draft), Ok)?;
    let (draft, otherwise) = match change {
        Change::To(draft) => (*draft, Outcome::Unchanged),
        Change::None(outcome) => (old.draft.clone(), outcome),
    };
    let mut gem = Gem {
        id: old.id.clone(),
        draft,
        tags: tags::union(&old.tags, &new.tags),
        highlights: highlight::union(&old.highlights, &new.highlights),
        enrichment: old.enrichment.clone().or(new.enrichment),
    };
    gem.draft.created_at = gem.draft.created_at.min(old.draft.created_at);
    let seen_at = std::mem::replace(&mut gem.draft.updated_at, old.draft.updated_at);
    if gem == old {
        return Ok(Saved { id: gem.id, outcome: otherwise });
    }
    gem.draft.updated_at = seen_at.max(old.draft.updated_at);
    let is_edit = gem.draft.is_edited() && !gem.draft.has_content_of(&old.draft);
    let loses_nothing = old.draft.is_unread()
        && old.draft.title == gem.draft.title
        && old.draft.description.is_none();
    if !loses_nothing && (is_edit || !gem.draft.has_text_of(&old.draft)) {
        versions::retire(db, number, &old.draft)?;
    }
    rows::store(db, &gem)?;
    if gem.draft.body != old.draft.body {
        rows::revise(db, number)?;
    }
    Ok(Saved { id: gem.id, outcome: Outcome::Updated })
}

/// An edit is taken whatever it does, even if it cuts the text short. `None` for a note that is
/// neither edited nor known, such as one from another machine.
fn after_note(
    db: &Connection,
    number: Number,
    old: &Gem,
    new: &Gem,
) -> rusqlite::Result<Option<Change>> {
    let note = &new.draft;
    if note.has_content_of(&old.draft) {
        return Ok(Some(Change::None(Outcome::Unchanged)));
    }
    if versions::find(db, number, |stored| note.has_content_of(&stored.draft))?.is_some() {
        return Ok(Some(Change::None(Outcome::Kept)));
    }
    // Not every note has a digest, but each has the time of the version that it was made from.
    let is_origin = |draft: &Draft| {
        new.id == old.id && draft.updated_at.as_millisecond() == note.updated_at.as_millisecond()
    };
    let edited_from = match &note.edited_from {
        Some(digest) => Some(digest.clone()),
        None if is_origin(&old.draft) => Some(old.draft.source_digest()),
        None => versions::find(db, number, |stored| is_origin(&stored.draft))?
            .map(|stored| stored.draft.source_digest()),
    };
    Ok(edited_from.map(|digest| {
        let edit =
            Draft { edited_from: Some(digest), updated_at: Timestamp::now(), ..note.clone() };
        Change::To(edit.into())
    }))
}

/// The sight is held against the last one, so that an edit stays until its source changes.
fn after_sight(
    db: &Connection,
    number: Number,
    gem: &Gem,
    mut new: Draft,
) -> rusqlite::Result<Change> {
    if new.is_unread() || gem.draft.is_unread() {
        return Ok(Change::To(with_unread(&gem.draft, new).into()));
    }
    let saved = versions::before_edits(db, number, gem)?;
    let old = saved.as_ref().unwrap_or(&gem.draft);
    let fragment = fragments::of(new.url.as_ref());
    if matches!(new.body, Body::Page { .. })
        && !fragment.is_empty()
        && fragment != fragments::of(old.url.as_ref())
    {
        new.url.clone_from(&old.url);
    }
    new.ignore_ageing(old);
    let is_as_before = || match &saved {
        Some(old) => new.has_text_of(old) || compare(old, &new) == Some(Overlap::Same),
        None => new.source_digest() == old.source_digest(),
    };
    if gem.draft.is_edited() && is_as_before() {
        return Ok(Change::None(Outcome::Unchanged));
    }
    if let Some(draft) = fuller(old, new.clone()) {
        return Ok(Change::To(draft.into()));
    }
    if is_worth_keeping(old, &new) {
        set_aside(db, number, new)?;
    }
    Ok(Change::None(Outcome::Kept))
}

/// A page's text takes the place of a mere mention of it, and never the reverse.
fn with_unread(old: &Draft, new: Draft) -> Draft {
    match (old.is_unread(), new.is_unread()) {
        (true, true) => {
            Draft { extra: old.extra.clone().into_iter().chain(new.extra).collect(), ..old.clone() }
        }
        (true, false) => new,
        (false, _) => old.clone(),
    }
}

fn set_aside(db: &Connection, number: Number, draft: Draft) -> rusqlite::Result<()> {
    match versions::find(db, number, |stored| draft.is_aged_copy_of(&stored.draft))? {
        Some(_) => Ok(()),
        None => versions::set_aside(db, number, draft),
    }
}
