//! Pressing "Load more" buttons, and keeping the page as it was in case one leads elsewhere.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Warning;
use super::reader::Reader;
use crate::Error;
use crate::messages::{Press, Snapshot};

/// A button that is disabled for longer than this after a load has reached the end of its list.
const LONGEST_REST: Duration = Duration::from_secs(3);
const SHORTEST_REST: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Presses {
    /// A snapshot from before the latest press, and the length of the page's text then.
    kept: Option<(Snapshot, usize)>,
    pub has_strayed: bool,
}

impl Presses {
    /// The page as it was, if a press has replaced it.
    pub fn take_original(&mut self) -> Option<Snapshot> {
        self.kept.take().filter(|_| self.has_strayed).map(|(snapshot, _)| snapshot)
    }
}

impl Reader<'_> {
    /// Presses a button, if there is one that is safe. Returns whether gathering should go on.
    pub async fn press(&mut self) -> Result<bool, Error> {
        if self.presses.has_strayed || self.warnings.contains(&Warning::EndlessFeed) {
            return Ok(false);
        }
        match self.look_for_button().await? {
            Press::NotAllowed => {}
            Press::Unsafe => {
                self.warn(Warning::UnsafeButton);
                return Ok(false);
            }
            _ => return Ok(false),
        }
        self.pulse = self.agent.pulse().await?;
        let guard = self.agent.tab.guard();
        if let Some(no) = self.pulse.address.owner().and_then(|url| guard.may_act(&url).err()) {
            self.warn(Warning::ButtonNotAllowed { hint: no.hint });
            return Ok(false);
        }
        if !self.may_grow() {
            return Ok(false);
        }
        // A snapshot before every press would make a long list cost the square of its length.
        let text = self.pulse.text;
        if self.presses.kept.as_ref().is_none_or(|(_, kept)| text * 2 > kept * 3) {
            self.presses.kept = Some((self.snapshot().await?, text));
        }
        let started = Instant::now();
        self.agent.press(true, true).await?;
        let fruitful = self.await_answer(started, true).await? || self.pulse.text > text;
        if self.agent.press(false, fruitful).await? == Press::Strayed {
            self.presses.has_strayed = true;
            self.warn(Warning::Strayed);
            self.await_answer(Instant::now(), true).await?;
        }
        Ok(!self.presses.has_strayed)
    }

    /// Presses nothing, so a button that could be pressed is `NotAllowed`.
    async fn look_for_button(&mut self) -> Result<Press, Error> {
        let started = Instant::now();
        loop {
            let found = self.agent.press(false, true).await?;
            if found != Press::Resting {
                return Ok(found);
            }
            self.pulse = self.agent.pulse().await?;
            let activity = self.pulse.activity.clone().unwrap_or_default();
            let is_busy = activity.timer.is_some() || !activity.requests.is_empty();
            if started.elapsed() > if is_busy { LONGEST_REST } else { SHORTEST_REST } {
                // It may have been enabled just as the page fell idle.
                return self.agent.press(false, true).await;
            }
            if Instant::now() >= self.until {
                self.warn(Warning::OutOfTime);
                return Ok(found);
            }
            sleep(Duration::from_millis(40)).await;
        }
    }
}
