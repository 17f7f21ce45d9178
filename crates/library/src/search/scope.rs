//! Which gems a query's filters and the site policy leave.

use rusqlite::{Connection, Result};
use url::Url;

use super::Query;
use crate::rows::{Number, numbers};
use crate::{domain, tags};

/// Each filter is one scan of a narrow index, which is far quicker than a join for each match.
pub(crate) struct Scope {
    /// Indexed by gem number.
    excluded: Vec<bool>,
}

impl Scope {
    pub fn of(db: &Connection, query: &Query<'_>) -> Result<Self> {
        let last: Number =
            db.query_row("SELECT coalesce(max(number), 0) FROM gems", [], |row| row.get(0))?;
        let mut scope = Self { excluded: vec![false; last as usize + 1] };
        if let Some(tag) = query.tag {
            scope.keep(numbers(db, "SELECT gem FROM tags WHERE tag = ?", [tags::folded(tag)])?);
        }
        if let Some(kind) = query.source_type {
            scope.keep(numbers(
                db,
                "SELECT number FROM gems WHERE source_type = ?",
                [kind.name()],
            )?);
        }
        if let Some(since) = query.since {
            scope.keep(numbers(
                db,
                "SELECT number FROM gems WHERE updated_at >= ?",
                [since.as_millisecond()],
            )?);
        }
        if let Some(until) = query.until {
            scope.keep(numbers(
                db,
                "SELECT number FROM gems WHERE updated_at < ?",
                [until.as_millisecond()],
            )?);
        }
        if let Some(site) = query.site {
            let site = site.trim();
            let address =
                if site.contains("://") { site.to_owned() } else { format!("https://{site}") };
            let site = Url::parse(&address).map(|url| domain(&url)).unwrap_or_default();
            let is_within = |url: &Url| {
                domain(url)
                    .strip_suffix(&site)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            };
            scope.keep(from_origins(db, &is_within)?);
        }
        if let Some(visible) = query.visible {
            scope.leave_out(from_origins(db, &|url| !visible(url))?);
        }
        Ok(scope)
    }

    pub fn contains(&self, number: Number) -> bool {
        self.excluded.get(number as usize) == Some(&false)
    }

    /// The highest number that a gem has.
    pub fn last(&self) -> Number {
        self.excluded.len() as Number - 1
    }

    pub fn leave_out(&mut self, numbers: Vec<Number>) {
        for number in numbers {
            if let Some(excluded) = self.excluded.get_mut(number as usize) {
                *excluded = true;
            }
        }
    }

    pub fn keep(&mut self, numbers: Vec<Number>) {
        let mut excluded = vec![true; self.excluded.len()];
        for number in numbers {
            if let Some(slot) = excluded.get_mut(number as usize) {
                *slot = !self.contains(number);
            }
        }
        self.excluded = excluded;
    }
}

fn from_origins(db: &Connection, wanted: &dyn Fn(&Url) -> bool) -> Result<Vec<Number>> {
    let mut gems = Vec::new();
    let mut origins = db.prepare_cached("SELECT DISTINCT origin FROM origins")?;
    for origin in origins.query_map([], |row| row.get::<_, String>(0))? {
        let origin = origin?;
        if Url::parse(&origin).is_ok_and(|url| wanted(&url)) {
            gems.extend(numbers(db, "SELECT gem FROM origins WHERE origin = ?", [origin])?);
        }
    }
    Ok(gems)
}
