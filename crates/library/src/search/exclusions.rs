//! Telling a word that is to be left out, as in `launch -rocket`, from an option, as in `rm -rf`.

use rusqlite::{Connection, Result};

use super::postings::{self, Index};
use super::scope::Scope;
use super::terms::{Dashed, Term, Terms, joined};
use crate::rows;

/// How many of the likeliest gems are read to find it written with its minus.
const MOST_READ: usize = 8;

/// Takes each dashed term out of `terms`: it becomes a term to look for, or narrows the scope.
pub(super) fn apply(db: &Connection, terms: &mut Terms, scope: &mut Scope) -> Result<()> {
    let mut excluded = Vec::new();
    for dashed in std::mem::take(&mut terms.dashed) {
        match is_option(db, &dashed, terms, scope)? {
            true => terms.sought.push(dashed.term),
            false => excluded.push(dashed.term),
        }
    }
    if !excluded.is_empty() {
        scope.leave_out(postings::all(db, Index::Words, &joined(&excluded, "OR"))?);
    }
    Ok(())
}

/// It is one if it is short, and a gem with the other words writes it as it was typed.
fn is_option(db: &Connection, dashed: &Dashed, terms: &Terms, scope: &Scope) -> Result<bool> {
    if dashed.typed.len() > "-xzf".len() {
        return Ok(false);
    }
    let together = Term::of(&[dashed.before.as_slice(), &dashed.term.words].concat());
    for form in [&together, &dashed.term] {
        let expression = format!("{} AND ({})", form.expression(), joined(&terms.sought, "OR"));
        let is_shown = |number| scope.contains(number);
        for number in postings::latest(db, Index::Words, &expression, MOST_READ, is_shown)? {
            let gem = rows::load(db, number)?;
            let mut texts = gem.draft.body.texts();
            texts.push(&gem.draft.title);
            texts.extend(gem.highlights.iter().flat_map(|highlight| highlight.texts()));
            if texts.into_iter().any(|text| writes(text, &dashed.typed)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn writes(text: &str, typed: &str) -> bool {
    let (text, typed) = (text.to_ascii_lowercase(), typed.to_ascii_lowercase());
    text.match_indices(&typed).any(|(at, _)| {
        let (before, after) = (text.get(..at), text.get(at + typed.len()..));
        !before.is_some_and(|before| before.ends_with(char::is_alphanumeric))
            && !after.is_some_and(|after| after.starts_with(char::is_alphanumeric))
    })
}
