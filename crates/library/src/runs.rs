//! Past runs of scripts. What is in a result is the caller's business.

use jiff::Timestamp;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde_json::Value;

use crate::{Error, Library};

#[derive(Clone, Debug, Serialize)]
pub struct KeptRun {
    pub id: String,
    /// The script's file, as the caller names it.
    pub script: String,
    pub started: Timestamp,
    pub result: Value,
}

impl Library {
    /// Also forgets the runs from before `oldest`, and returns their ids.
    pub fn keep_run(&self, run: &KeptRun, oldest: Timestamp) -> Result<Vec<String>, Error> {
        self.write(|db| {
            let mut forget = db.prepare("DELETE FROM runs WHERE started < ? RETURNING id")?;
            let forgotten =
                forget.query_map([oldest.as_millisecond()], |row| row.get(0))?.collect();
            let row = (&run.id, &run.script, run.started.as_millisecond(), run.result.to_string());
            db.execute("INSERT INTO runs VALUES (?, ?, ?, ?)", row).and(forgotten)
        })
    }

    /// The latest first, of all scripts or of the one that has these two names.
    pub fn runs(&self, script: Option<[String; 2]>, limit: u32) -> Result<Vec<KeptRun>, Error> {
        self.read(|db| {
            let sql = "SELECT * FROM runs WHERE ?1 IS NULL OR script IN (?1, ?2)
                       ORDER BY started DESC LIMIT ?3";
            let (name, other) = script.map(<(_, _)>::from).unzip();
            db.prepare(sql)?.query_map((name, other, limit), kept_run)?.collect()
        })
    }

    pub fn run(&self, id: &str) -> Result<Option<KeptRun>, Error> {
        self.read(|db| db.query_row("SELECT * FROM runs WHERE id = ?", [id], kept_run).optional())
    }

    /// Lets `change` rewrite each run of the script that has these two names. No copy of what it takes out stays in the files.
    pub fn change_runs(
        &self,
        [name, other]: [String; 2],
        mut change: impl FnMut(&mut KeptRun),
    ) -> Result<(), Error> {
        self.write(|db| {
            let mut ids = db.prepare("SELECT id FROM runs WHERE script IN (?, ?)")?;
            let ids: Vec<String> =
                ids.query_map((&name, &other), |row| row.get(0))?.collect::<Result<_, _>>()?;
            for id in ids {
                let mut run = db.query_row("SELECT * FROM runs WHERE id = ?", [&id], kept_run)?;
                let before = run.result.clone();
                change(&mut run);
                if run.result != before {
                    let row = (run.result.to_string(), id);
                    db.execute("UPDATE runs SET result = ? WHERE id = ?", row)?;
                }
            }
            Ok(())
        })?;
        self.empty_log()
    }

    /// Gives the runs of the script that has these two names to the script `to`.
    pub fn move_runs(&self, [name, other]: [String; 2], to: &str) -> Result<(), Error> {
        let sql = "UPDATE runs SET script = ? WHERE script IN (?, ?)";
        self.write(|db| db.execute(sql, (to, &name, &other)).map(drop))
    }
}

fn kept_run(row: &rusqlite::Row) -> rusqlite::Result<KeptRun> {
    Ok(KeptRun {
        id: row.get(0)?,
        script: row.get(1)?,
        started: Timestamp::from_millisecond(row.get(2)?).unwrap_or_default(),
        result: serde_json::from_str(row.get_ref(3)?.as_str()?).unwrap_or_default(),
    })
}
