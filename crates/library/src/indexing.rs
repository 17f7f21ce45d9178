//! Indexing the passages of gems that were saved before there was an index of passages.

use std::ops::ControlFlow;

use crate::rows::{self, index};
use crate::{Error, Library};

const BATCH_GEMS: i64 = 1000;
const BATCH_BYTES: usize = 8 << 20;

impl Library {
    /// Goes on until none is left, or `progress` breaks. Until then such gems are found and ranked
    /// as wholes, which is also how it stays on a full disk.
    pub fn finish_index(
        &self,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let left = || {
            let sql = "SELECT count(*) FROM unindexed";
            self.read(|db| db.query_row(sql, [], |row| row.get::<_, u32>(0))).map(u64::from)
        };
        let total = left()?;
        let mut waiting = total;
        while waiting > 0 && progress(total.saturating_sub(waiting), total).is_continue() {
            match self.index_batch() {
                Err(Error::Full { .. }) => break,
                indexed => indexed?,
            }
            waiting = left()?;
        }
        Ok(())
    }

    /// The words are made ready without the lock, which gives other writers their turn.
    fn index_batch(&self) -> Result<(), Error> {
        let batch = self.read(|db| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            for number in rows::numbers(db, "SELECT gem FROM unindexed LIMIT ?", [BATCH_GEMS])? {
                let words = match rows::load(db, number) {
                    Ok(gem) => index::words_of_passages(&gem),
                    // One gem that cannot be decoded must not stop every search.
                    Err(error) if error.sqlite_error_code().is_none() => Vec::new(),
                    Err(error) => return Err(error),
                };
                bytes += words.iter().map(String::len).sum::<usize>();
                batch.push((number, words));
                if bytes > BATCH_BYTES {
                    break;
                }
            }
            Ok(batch)
        })?;
        self.write(|db| {
            for (number, words) in batch {
                // Whoever has saved or deleted the gem meanwhile has taken it off the list.
                if db.prepare_cached("DELETE FROM unindexed WHERE gem = ?")?.execute([number])? > 0
                {
                    index::add_passages(db, number, &words)?;
                }
            }
            Ok(())
        })
    }
}
