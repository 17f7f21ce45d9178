//! Telling a word that is to be left out, as in `launch -rocket`, from an option, as in `rm -rf`.

use rusqlite::{Connection, Result};

use super::postings::{self, Index};
use super::scope::Scope;
use super::terms::{Dashed, Term, Terms, joined};
use crate::rows;

/// How many of the likeliest gems are read to find it written with its minus.
const MOST_READ: usize = 8;
const LONGEST_OPTION: &str = "-xzf";

/// Takes each dashed term out of `terms`: it becomes a term to look for, or narrows the scope.
pub(super) fn apply(db: &Connection, terms: &mut Terms, scope: &mut Scope) -> Result<()> {
    for dashed in std::mem::take(&mut terms.dashed) {
        let writing = gems_that_write(db, &dashed, terms, scope)?;
        if !writing.is_empty() && dashed.typed.len() <= LONGEST_OPTION.len() {
            terms.sought.push(dashed.term);
        } else {
            let mut excluded = postings::all(db, Index::Words, &dashed.term.expression())?;
            excluded.retain(|number| !writing.contains(number));
            scope.leave_out(excluded);
        }
    }
    Ok(())
}

/// Those with the other words that write it as it was typed. They are never left out for it.
fn gems_that_write(
    db: &Connection,
    dashed: &Dashed,
    terms: &Terms,
    scope: &Scope,
) -> Result<Vec<i64>> {
    let mut found = Vec::new();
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
                found.push(number);
            }
        }
    }
    Ok(found)
}

fn writes(text: &str, typed: &str) -> bool {
    let (text, typed) = (text.to_ascii_lowercase(), typed.to_ascii_lowercase());
    text.match_indices(&typed).any(|(at, _)| {
        let (before, after) = (text.get(..at), text.get(at + typed.len()..));
        !before.is_some_and(|before| before.ends_with(char::is_alphanumeric))
            && !after.is_some_and(|after| after.starts_with(char::is_alphanumeric))
    })
}
