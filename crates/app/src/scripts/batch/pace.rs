//! The rate limit.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tabreel_home::address::{Network, literal_network};
use tokio::time::{Instant, sleep_until};
use url::Url;

use crate::Error;

/// For any site but this machine's own.
const USUAL_GAP: Duration = Duration::from_secs(1);

pub struct Pace {
    gap: Option<Duration>,
    /// By host: when the next row may begin.
    turns: Mutex<HashMap<String, Instant>>,
}

impl Pace {
    pub fn new(rows_a_minute: Option<f64>) -> Result<Self, Error> {
        if rows_a_minute.is_some_and(|rate| !(0.01..).contains(&rate)) {
            return Err(Error::usage(
                "that is not a rate",
                "Give the rows a minute, from 0.01 up.",
            ));
        }
        let gap = rows_a_minute.map(|rate| Duration::from_secs_f64(60.0 / rate));
        Ok(Self { gap, turns: Mutex::default() })
    }

    pub async fn await_turn(&self, start: Option<&Url>) {
        let is_local = start.is_some_and(|url| literal_network(url) == Some(Network::Loopback));
        let Some(gap) = self.gap.or((!is_local).then_some(USUAL_GAP)) else { return };
        let host = start.and_then(Url::host_str).unwrap_or_default().trim_start_matches("www.");
        let turn = {
            let (mut turns, now) =
                (self.turns.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
            turns.retain(|_, next| *next > now);
            let next = turns.entry(host.to_owned()).or_insert(now);
            std::mem::replace(next, *next + gap)
        };
        sleep_until(turn).await;
    }
}
