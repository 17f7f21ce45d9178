//! The tabs of a run: its first, and those that its pages open.

use std::sync::Arc;
use std::time::Duration;

use tabreel_browser::act::Controller;
use tabreel_browser::wait::Poll;
use tabreel_browser::{Browser, Guard, Tab};
use tabreel_error::ErrorKind;

use crate::Error;

pub struct Tabs {
    browser: Arc<dyn Browser>,
    guard: Arc<dyn Guard>,
    first: Box<dyn Tab>,
    /// In the order in which they were found.
    others: Vec<Box<dyn Tab>>,
    /// The tabs that have been current, by number from 0, the current one last.
    visited: Vec<usize>,
    /// Why input has been made by script, if it has.
    pub scripted: Option<String>,
}

impl Tabs {
    pub fn new(browser: Arc<dyn Browser>, guard: Arc<dyn Guard>, first: Box<dyn Tab>) -> Self {
        Self { browser, guard, first, others: Vec::new(), visited: vec![0], scripted: None }
    }

    pub fn current(&self) -> &dyn Tab {
        self.all().nth(self.visited.last().copied().unwrap_or(0)).unwrap_or(self.first.as_ref())
    }

    pub fn all(&self) -> impl Iterator<Item = &dyn Tab> {
        [&self.first].into_iter().chain(&self.others).map(Box::as_ref)
    }

    /// An alert has only one answer, so a script need not give it.
    pub async fn prepare(&mut self) -> Result<(), Error> {
        let controller = Controller::new(self.current()).await?;
        if controller.dialog().is_some_and(|dialog| dialog.r#type == "alert") {
            controller.answer_dialog(true, None).await?;
        }
        self.scripted = controller.scripted().or(self.scripted.take());
        Ok(())
    }

    pub async fn switch(&mut self, which: &str, patience: Duration) -> Result<(), Error> {
        let mut poll = Poll::within(patience);
        loop {
            self.take_new().await?;
            if let Some(at) = self.meant(which).await? {
                self.visited.push(at);
                return Ok(Controller::new(self.current()).await?.settle().await?);
            } else if !poll.again().await {
                let hint =
                    "Give `new`, `previous`, a number from 1, or part of an address or title.";
                return Err(Error::new(
                    ErrorKind::NoTab,
                    format!("none of the run's tabs is {which:?}"),
                    hint,
                ));
            }
        }
    }

    async fn take_new(&mut self) -> Result<(), Error> {
        let mut opened = Vec::new();
        for tab in [&self.first].into_iter().chain(&self.others) {
            opened.extend(tab.opened().await?);
        }
        for id in opened {
            if self.all().all(|tab| tab.id() != id) {
                self.others.extend(self.browser.take(&id, self.guard.clone()).await.ok());
            }
        }
        Ok(())
    }

    async fn meant(&self, which: &str) -> Result<Option<usize>, Error> {
        let (count, which) = (self.others.len() + 1, which.trim().to_lowercase());
        Ok(match which.as_str() {
            "new" | "last" | "latest" => (0..count).rfind(|at| !self.visited.contains(at)),
            "previous" | "back" => self.visited.iter().rev().nth(1).copied(),
            "first" | "main" | "0" => Some(0),
            _ if which.len() < 3 && which.parse::<usize>().is_ok() => {
                (0..count).find(|at| (at + 1).to_string() == which)
            }
            _ => {
                let mut found = None;
                for (at, tab) in [&self.first].into_iter().chain(&self.others).enumerate() {
                    let top = tabreel_browser::act::look_at_top(tab.as_ref()).await.ok();
                    found = top
                        .filter(|top| {
                            format!("{} {}", top.url, top.title).to_lowercase().contains(&which)
                        })
                        .map(|_| at)
                        .or(found);
                }
                found
            }
        })
    }
}
