//! Checking the whole file for damage.

use std::path::Path;

use crate::{Contents, Error, Library};

impl Library {
    /// Reads every page of the file, and returns how many gems it holds.
    pub fn check(path: &Path) -> Result<u32, Error> {
        Ok(Self::open(path)?.verify()?.gems)
    }

    pub(crate) fn verify(&self) -> Result<Contents, Error> {
        let (verdict, contents): (String, _) = self.read(|db| {
            let verdict = db.query_row("PRAGMA main.quick_check(1)", [], |row| row.get(0))?;
            let count = |table: &str| {
                db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
            };
            let (gems, versions, pictures) =
                (count("gems")?, count("versions")?, count("pictures")?);
            Ok((verdict, Contents { gems, versions, pictures }))
        })?;
        if verdict == "ok" {
            return Ok(contents);
        }
        Err(Error::Damaged { path: self.path().to_owned(), cause: verdict.replace('\n', " ") })
    }
}
