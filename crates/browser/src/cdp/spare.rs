//! A blank tab for the next read. Each read starts with no cookies or storage, and opening such a tab costs
//! more than loading most pages in it, so a process that reads often opens it ahead.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::task::JoinHandle;

use super::closer::Closer;
use crate::{Error, lock};

type Opening = JoinHandle<Result<Closer, Error>>;

#[derive(Default)]
pub struct Spare {
    /// Most processes read once, and would never use it.
    has_read: AtomicBool,
    next: Mutex<Option<Opening>>,
}

impl Spare {
    /// The tab that is ready, if one is. `open` makes the one after it.
    pub fn take<F>(&self, open: impl FnOnce() -> F) -> Option<Opening>
    where
        F: Future<Output = Result<Closer, Error>> + Send + 'static,
    {
        let reads_often = self.has_read.swap(true, Ordering::Relaxed);
        std::mem::replace(&mut lock(&self.next), reads_often.then(|| tokio::spawn(open())))
    }
}
