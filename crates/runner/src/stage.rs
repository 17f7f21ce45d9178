//! A view that is ready to be searched.

use tabreel_browser::act::{Query, View};
use tabreel_error::ErrorKind;
use tabreel_locate::{Kind, Locator, Scene};
use tabreel_page::NodeId;

use crate::{Error, Found};

pub struct Stage<'a> {
    pub at: usize,
    pub view: &'a View,
    pub scene: Scene<'a>,
}

impl<'a> Stage<'a> {
    pub fn new(at: usize, view: &'a View) -> Self {
        Self { at, view, scene: Scene::new(&view.page) }
    }

    /// Hidden elements too. `queries` begin with those that the view was taken with.
    pub fn matches(&self, locator: &Locator, queries: &[Query]) -> Result<Vec<NodeId>, Error> {
        let Some(query) = query_of(locator) else { return Ok(self.scene.all_matches(locator)) };
        let handles = queries
            .iter()
            .position(|asked| *asked == query)
            .and_then(|at| self.view.matches.get(at)?.as_ref());
        let invalid = || {
            Error::new(
                ErrorKind::InvalidLocator,
                format!("{locator} is not valid"),
                "Correct it. To match words, use a `text` locator.",
            )
        };
        Ok(handles
            .ok_or_else(invalid)?
            .iter()
            .filter_map(|handle| self.scene.by_handle(*handle))
            .collect())
    }
}

pub fn stage_of<'a, 'b>(stages: &'a [Stage<'b>], found: Found) -> Option<&'a Stage<'b>> {
    stages.iter().find(|stage| stage.at == found.view)
}

pub fn query_of(locator: &Locator) -> Option<Query> {
    match locator.kind {
        Kind::Selector => Some(Query::Css(locator.value.clone())),
        Kind::Xpath => Some(Query::Xpath(locator.value.clone())),
        _ => None,
    }
}
