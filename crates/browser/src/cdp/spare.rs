//! A blank tab for the next read. Each read starts with no cookies or storage, and opening such a tab costs
//! more than loading most pages in it, so a process that reads often opens it ahead.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::closer::Closer;
use crate::{Error, lock};

type Opening = JoinHandle<Result<Closer, Error>>;

#[derive(Default)]
pub struct Spare {
    /// Most processes read once, and would never use it.
    has_read: AtomicBool,
    /// With what lets it begin.
    next: Mutex<Option<(Opening, CancellationToken)>>,
}

impl Spare {
    /// The tab that is ready, if one is. `open` makes the one after it, once the guard is dropped or that tab is
    /// wanted, since opening it would hold up the browser during this read.
    pub fn take<F>(&self, open: impl FnOnce() -> F) -> (Option<Opening>, DropGuard)
    where
        F: Future<Output = Result<Closer, Error>> + Send + 'static,
    {
        let (reads_often, start) =
            (self.has_read.swap(true, Ordering::Relaxed), CancellationToken::new());
        let next = reads_often.then(|| {
            let (started, opening) = (start.clone().cancelled_owned(), open());
            let task = async {
                started.await;
                opening.await
            };
            (tokio::spawn(task), start.clone())
        });
        let ready = std::mem::replace(&mut *lock(&self.next), next);
        ready.iter().for_each(|(_, start)| start.cancel());
        (ready.map(|(opening, _)| opening), start.drop_guard())
    }
}
