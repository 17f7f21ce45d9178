//! A row takes a turn at each host that it visits.
//!
//! A wait in the middle of a row eats into its step's time. So the turns are taken before it begins: at the hosts that the
//! script names, and at those to which earlier rows from the same start were led. Only a host that is new is waited for on the way.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use tabreel_browser::Refusal;
use url::Url;

use crate::pace::{Pace, host_of};
use crate::{Error, Gate};

/// A navigation that is held for longer would fail its step.
const LONGEST_HOLD: Duration = Duration::from_secs(20);
/// Beyond these, each row goes to a host of its own.
const MOST_LEARNT: usize = 16;

pub struct Hosts {
    pace: Pace,
    /// By the host at which a row starts.
    learnt: Mutex<HashMap<String, Vec<Url>>>,
}

struct RowGate {
    hosts: Arc<Hosts>,
    start: String,
    taken: Mutex<HashSet<String>>,
}

impl Hosts {
    pub fn new(rows_a_minute: Option<f64>) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self { pace: Pace::new(rows_a_minute)?, learnt: Mutex::default() }))
    }

    pub async fn await_turn(self: &Arc<Self>, mut named: Vec<Url>) -> Arc<dyn Gate> {
        let start = named.first().map(host_of).unwrap_or_default().to_owned();
        let learnt =
            self.learnt.lock().unwrap_or_else(PoisonError::into_inner).get(&start).cloned();
        named.extend(learnt.unwrap_or_default());
        self.pace.await_turn(&named).await;
        let taken = Mutex::new(named.iter().map(|url| host_of(url).to_owned()).collect());
        Arc::new(RowGate { hosts: self.clone(), start, taken })
    }
}

#[async_trait]
impl Gate for RowGate {
    async fn may_open(&self, url: &Url) -> Result<(), Refusal> {
        if !self
            .taken
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(host_of(url).to_owned())
        {
            return Ok(());
        }
        {
            let mut learnt = self.hosts.learnt.lock().unwrap_or_else(PoisonError::into_inner);
            let known = learnt.entry(self.start.clone()).or_default();
            if known.len() < MOST_LEARNT && known.iter().all(|it| host_of(it) != host_of(url)) {
                known.push(url.clone());
            }
        }
        let _ = tokio::time::timeout(LONGEST_HOLD, self.hosts.pace.await_turn([url])).await;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn rows_from_different_starts_share_the_rate_of_a_host_that_they_are_led_to() {
        let url = |host: &str| Url::parse(&format!("https://{host}.example/")).unwrap();
        let (hosts, began) = (Hosts::new(Some(6.0)).unwrap(), Instant::now());
        let mut arrivals = Vec::new();
        for start in ["north", "south", "east"] {
            let gate = hosts.await_turn(vec![url(start)]).await;
            gate.may_open(&url("bank")).await.unwrap();
            arrivals.push(began.elapsed().as_secs());
        }
        assert_eq!(arrivals, [0, 10, 20]);
        hosts.await_turn(vec![url("north")]).await;
        assert_eq!(began.elapsed().as_secs(), 30, "a host that is known is waited for beforehand");
    }
}
