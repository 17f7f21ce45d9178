//! Storing what models make of gems, and knowing which gems still wait for it.

use rusqlite::{OptionalExtension, params};

use crate::search::meaning;
use crate::{Enrichment, Error, GemId, Library, rows, tags};

/// A gem as it stood when work on it began. Work on content that has since changed is dropped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pending {
    pub id: GemId,
    revision: i64,
}

impl Library {
    /// Gems with no tags and summary for their present content, newest first.
    pub fn unenriched(&self) -> Result<Vec<Pending>, Error> {
        self.pending(
            "SELECT id, revision FROM gems
             WHERE enriched != revision AND number NOT IN (SELECT gem FROM unread) ORDER BY updated_at DESC",
            [],
        )
    }

    /// Gems with no vectors from this model for their present content, newest first.
    pub fn unembedded(&self, model: &str) -> Result<Vec<Pending>, Error> {
        let sql = "SELECT id, gems.revision FROM gems LEFT JOIN vectors ON gem = number
                   WHERE model IS NOT ? OR vectors.revision != gems.revision ORDER BY updated_at DESC";
        self.pending(sql, [model])
    }

    pub fn set_enrichment(
        &self,
        pending: &Pending,
        mut enrichment: Enrichment,
    ) -> Result<(), Error> {
        let tidied: Vec<String> =
            enrichment.tags.iter().filter_map(|tag| tags::tidy(tag)).collect();
        enrichment.tags = tags::union(&tidied, &[]);
        self.write(|db| {
            let sql = "UPDATE gems SET enriched = revision WHERE id = ? AND revision = ? RETURNING number";
            let number = db.query_row(sql, params![pending.id.0, pending.revision], |row| row.get(0)).optional()?;
            let Some(number) = number else { return Ok(()) };
            let mut gem = rows::load(db, number)?;
            gem.enrichment = Some(enrichment);
            rows::store(db, &gem).map(drop)
        })
    }

    /// `vectors` has one for each of the gem's [`passages`](crate::Gem::passages).
    pub fn set_vectors(
        &self,
        pending: &Pending,
        model: &str,
        vectors: &[Vec<f32>],
    ) -> Result<(), Error> {
        let dimensions = vectors.first().map_or(0, Vec::len);
        let alike = vectors.iter().filter(|vector| vector.len() == dimensions);
        let data: Vec<u8> = alike.flat_map(|vector| meaning::quantised(vector)).collect();
        let sql = "INSERT OR REPLACE INTO vectors SELECT number, ?, revision, ?, ? FROM gems WHERE id = ? AND revision = ?";
        self.write(|db| {
            db.execute(sql, params![model, dimensions as i64, data, pending.id.0, pending.revision])
                .map(drop)
        })
    }

    fn pending(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Pending>, Error> {
        self.read(|db| {
            db.prepare(sql)?
                .query_map(params, |row| {
                    Ok(Pending { id: GemId(row.get(0)?), revision: row.get(1)? })
                })?
                .collect()
        })
    }
}
