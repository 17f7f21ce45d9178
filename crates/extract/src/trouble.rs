//! The words with which a page that has a good status says that it could not show its content.

use tabreel_locate::has_phrase;
use tabreel_page::Page;

use crate::visible;

const LAPSES: &str = "session has expired|session expired|session has timed out|session timed out|been signed out|been logged out|sign in again|log in again|sitzung ist abgelaufen|session a expiré";
const ERRORS: &str = "went wrong|could not load|couldn't load|couldn’t load|could not be loaded|failed to load|unable to load|error loading|error occurred|error has occurred|internal server error|try again later|access denied|not authorized|fehler ist aufgetreten|erreur est survenue";
/// A longer text tells of such things, and is none.
const MOST_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    LoginLapsed,
    Error,
}

pub fn in_line(line: &str) -> Option<Trouble> {
    let line = Some(line).filter(|line| line.len() <= MOST_BYTES)?.to_lowercase();
    let has = |phrases: &str| phrases.split('|').any(|phrase| has_phrase(&line, phrase));
    has(LAPSES).then_some(Trouble::LoginLapsed).or_else(|| has(ERRORS).then_some(Trouble::Error))
}

/// The first such words.
pub fn in_page(page: &Page) -> Option<String> {
    let mut texts = visible::texts(page, page.root()).map(|(_, text)| text);
    texts.find(|text| in_line(text).is_some()).map(visible::one_line)
}
