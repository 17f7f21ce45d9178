//! Changing a gem's tags.

use crate::tags::{folded, tidy, union};
use crate::{Error, Gem, GemId, Library, rows};

impl Library {
    /// Adds and removes tags. Removing one also removes the model's tag of that name.
    pub fn tag(&self, id: &GemId, add: &[String], remove: &[String]) -> Result<Gem, Error> {
        let add = add.iter().map(|tag| tidy(tag).ok_or_else(|| Error::BadTag(tag.clone())));
        let add = add.collect::<Result<Vec<_>, _>>()?;
        let stays = |tag: &String| !remove.iter().any(|other| folded(other) == folded(tag));
        let gem = self.write(|db| {
            let Some(mut gem) = rows::get(db, id)? else { return Ok(None) };
            gem.tags.retain(stays);
            gem.tags = union(&gem.tags, &add);
            if let Some(enrichment) = &mut gem.enrichment {
                enrichment.tags.retain(stays);
            }
            rows::store(db, &gem).map(|_| Some(gem))
        })?;
        gem.ok_or_else(|| Error::NotFound(id.clone()))
    }
}
