//! The rate limit of a batch or a crawl.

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
    /// By host: when its next turn is.
    turns: Mutex<HashMap<String, Instant>>,
}

impl Pace {
    pub fn new(turns_a_minute: Option<f64>) -> Result<Self, Error> {
        if turns_a_minute.is_some_and(|rate| !(0.01..).contains(&rate)) {
            return Err(Error::usage(
                "that is not a rate",
                "Give a number a minute, from 0.01 up.",
            ));
        }
        let gap = turns_a_minute.map(|rate| Duration::from_secs_f64(60.0 / rate));
        Ok(Self { gap, turns: Mutex::default() })
    }

    /// As a site's robots.txt may ask.
    pub fn at_least(self, gap: Option<Duration>) -> Self {
        Self { gap: gap.map(|gap| gap.max(self.gap.unwrap_or(USUAL_GAP))).or(self.gap), ..self }
    }

    /// Takes one turn at each of these hosts, all at the same moment.
    pub async fn await_turn<'a>(&self, hosts: impl IntoIterator<Item = &'a Url>) {
        let gap_of = |url: &Url| {
            let is_local = literal_network(url) == Some(Network::Loopback);
            Some((host_of(url).to_owned(), self.gap.or((!is_local).then_some(USUAL_GAP))?))
        };
        let gaps: HashMap<_, _> = hosts.into_iter().filter_map(gap_of).collect();
        let turn = {
            let (mut turns, now) =
                (self.turns.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
            turns.retain(|_, next| *next > now);
            let turn = gaps.keys().filter_map(|host| turns.get(host)).copied().max().unwrap_or(now);
            turns.extend(gaps.into_iter().map(|(host, gap)| (host, turn + gap)));
            turn
        };
        sleep_until(turn).await;
    }
}

pub fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_start_matches("www.")
}
