//! The latest few of something that a window may come back for.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tabreel_app::{Error, ErrorKind};
use tabreel_home::random_id;

const MOST: usize = 20;

pub struct Recent<T>(Mutex<VecDeque<(String, T)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    /// Returns its id.
    pub fn add(&self, thing: T) -> Result<String, Error> {
        let (id, mut all) = (random_id(6)?, self.all());
        all.push_front((id.clone(), thing));
        all.truncate(MOST);
        Ok(id)
    }

    /// `what` names it in the error.
    pub fn get(&self, id: &str, what: &str) -> Result<T, Error> {
        let found = self.all().iter().find(|(own, _)| own == id).map(|(_, thing)| thing.clone());
        let message = format!("the Studio no longer holds that {what}");
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, message, "Get it again."))
    }

    pub fn remove(&self, id: &str) {
        self.all().retain(|(own, _)| own != id);
    }

    /// With their ids, the latest first.
    pub fn all(&self) -> MutexGuard<'_, VecDeque<(String, T)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
