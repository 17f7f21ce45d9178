//! The bookmarks whose pages are still to be read.

use crate::search::Scope;
use crate::{Error, GemId, Library, Query};

impl Library {
    /// Those that the query's filters leave, the newest first. Any that has failed comes after the rest.
    pub fn unread(&self, filters: &Query<'_>) -> Result<Vec<GemId>, Error> {
        self.read(|db| {
            let scope = Scope::of(db, filters)?;
            let sql = "SELECT number, id FROM unread JOIN gems ON gem = number
                       ORDER BY failures, updated_at DESC, number";
            let all: Vec<(i64, String)> =
                db.prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
            let wanted = all.into_iter().filter(|(number, _)| scope.contains(*number));
            Ok(wanted.map(|(_, id)| GemId(id)).collect())
        })
    }

    pub fn note_failed_read(&self, id: &GemId) -> Result<(), Error> {
        let sql = "UPDATE unread SET failures = failures + 1
                   WHERE gem = (SELECT number FROM gems WHERE id = ?)";
        self.write(|db| db.execute(sql, [&id.0]).map(drop))
    }
}
