//! Telling where a person went from where a page took them.

use std::collections::{HashMap, HashSet};

use tabreel_browser::messages::Travel;
use tabreel_script::Action;

#[derive(Default)]
pub struct History {
    /// Where the first tab was when recording began.
    here: String,
    /// The tabs whose next document is no news: their first, or one that the page itself asked for.
    expecting: HashMap<usize, bool>,
    /// A run's history begins with its first page, so it can go back only to these.
    visited: HashSet<(usize, String)>,
}

impl History {
    pub fn from(here: &str) -> Self {
        Self { here: here.to_owned(), ..Self::default() }
    }

    pub fn expect(&mut self, tab: usize, is_expected: bool) {
        self.expecting.insert(tab, is_expected);
    }

    pub fn note(&mut self, tab: usize, url: &str) {
        self.visited.insert((tab, url.to_owned()));
    }

    /// The step that led there, if it was the person's. A `start_url` that is empty becomes this one.
    pub fn arrive(
        &mut self,
        tab: usize,
        url: String,
        by: Option<Travel>,
        start_url: &mut String,
    ) -> Option<Action> {
        let is_first = tab > 0 || url == self.here;
        let is_expected = self.expecting.insert(tab, false).unwrap_or(is_first);
        if !url.starts_with("http") {
            // A new tab's blank page comes before the one that it was opened for.
            self.expect(tab, tab > 0);
            return None;
        }
        let is_known = !self.visited.insert((tab, url.clone()));
        if start_url.is_empty() {
            *start_url = url;
            return None;
        }
        (!is_expected).then_some(match by.filter(|_| is_known) {
            Some(Travel::Back) => Action::Back,
            Some(Travel::Forward) => Action::Forward,
            Some(Travel::Reload) => Action::Reload,
            None => Action::Navigate(url),
        })
    }
}
