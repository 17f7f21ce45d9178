//! A list in a tab that we did not open for it, and that has to be left on the page that it shows.

use tabreel_browser::{Tab, capture};
use tabreel_runner::records::{Collector, TabPages, plan};
use url::Url;

use super::{Collecting, Found, GRACE, table_in};
use crate::{Error, Progress, Via, WarningKind};

impl Collecting<'_> {
    /// Its other pages are read in a copy of the tab. Only where a copy shows something else is the tab itself turned, and turned back.
    pub(super) async fn in_borrowed(&self, tab: &dyn Tab, via: Via) -> Result<Found, Error> {
        self.context.report(Progress::Gathering);
        let first =
            capture(tab, &plan(self.deadline, self.request.pages, self.request.timeout.is_some()))
                .await?;
        let url = first.url.clone();
        if let Some(table) = table_in(&first)? {
            return Ok(Found::new(table, url, via, Vec::new()));
        }
        let mut collector = self.begin(first)?;
        if let Some(url) = url.as_ref().filter(|_| collector.has_other_pages()) {
            self.read_others(&mut collector, tab, url, via).await;
        }
        Ok(Found::of(collector.finish(), url, via, Vec::new()))
    }

    async fn read_others(&self, collector: &mut Collector<'_>, tab: &dyn Tab, url: &Url, via: Via) {
        let pager = collector.pager();
        let is_linked = pager.next.iter().chain(&pager.previous).all(|turn| turn.url.is_some());
        if let Some(refusal) = tab.guard().may_act(url).err().filter(|_| !is_linked) {
            let hint = refusal.hint.trim_end_matches('.');
            return collector
                .forbid(format!("it is behind a button, and {}. {hint}", refusal.message));
        }
        let has_way_back = pager.has_way_back;
        let (copy, is_same) = match self.open(url, Some(via)).await {
            Ok(opened) => (Some(opened.result.0), collector.move_to(opened.result.1)),
            Err(_) => (None, false),
        };
        match copy.filter(|_| is_same || is_linked) {
            Some(copy) => {
                collector.follow(&mut TabPages::new(copy.as_ref(), self.deadline)).await;
                if !is_same && !collector.is_counted() {
                    let message = "The tab's address alone shows other rows than the tab does, so its later pages may be those of another list.";
                    collector.warn(missing(message));
                }
            }
            None if is_linked || !has_way_back => {
                collector.forbid(
                    "the tab could not have been turned back. Use a script's `extract` step"
                        .to_owned(),
                );
            }
            None => {
                let mut pages = TabPages { is_borrowed: true, ..TabPages::new(tab, self.deadline) };
                let bookmark = collector.bookmark();
                collector.follow(&mut pages).await;
                pages.deadline += GRACE;
                if !collector.go_back(&mut pages, bookmark).await {
                    let message = "The tab could not be turned back to the page that it showed.";
                    collector
                        .warn(tabreel_extract::Warning { incomplete: false, ..missing(message) });
                }
            }
        }
    }
}

fn missing(message: &str) -> tabreel_extract::Warning {
    tabreel_extract::Warning {
        kind: WarningKind::Rows,
        message: message.to_owned(),
        incomplete: true,
    }
}
