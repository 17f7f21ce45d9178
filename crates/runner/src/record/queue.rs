//! The reports of several tabs, in the order in which they were made, however many are waiting.

use std::future::poll_fn;
use std::task::Poll;

use tabreel_browser::messages::Report;
use tokio::sync::mpsc::UnboundedReceiver;

#[derive(Default)]
pub struct Queue(Vec<Source>);

struct Source {
    reports: UnboundedReceiver<Report>,
    next: Option<Report>,
    /// Of `next`. A report that tells no time follows closely on the last that did.
    time: f64,
}

impl Queue {
    /// Tabs are numbered from 0, as they are added.
    pub fn add(&mut self, reports: UnboundedReceiver<Report>) {
        self.0.push(Source { reports, next: None, time: 0.0 });
    }

    /// With the number of its tab. Nothing is lost if this is dropped.
    pub async fn next(&mut self) -> (usize, Report) {
        // A task that has used up its turn is told that nothing is waiting, and would pass a tab over.
        tokio::task::unconstrained(poll_fn(|context| {
            for source in self.0.iter_mut().filter(|source| source.next.is_none()) {
                if let Poll::Ready(Some(report)) = source.reports.poll_recv(context) {
                    source.time = report.time().unwrap_or(source.time);
                    source.next = Some(report);
                }
            }
            let waiting = self.0.iter_mut().enumerate().filter(|(_, source)| source.next.is_some());
            let first = waiting.min_by(|(_, one), (_, other)| one.time.total_cmp(&other.time));
            let report = first.and_then(|(tab, source)| Some((tab, source.next.take()?)));
            report.map_or(Poll::Pending, Poll::Ready)
        }))
        .await
    }
}
