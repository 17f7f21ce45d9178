//! Pressing "Load more" buttons, and keeping the page as it was in case one leads elsewhere.

use std::time::Duration;

use tokio::time::Instant;

use super::Warning;
use super::reader::Reader;
use crate::Error;
use crate::messages::Press;
use crate::wait::Poll;

/// A button that is disabled for longer than this after a load has reached the end of its list.
const LONGEST_REST: Duration = Duration::from_secs(3);
const SHORTEST_REST: Duration = Duration::from_millis(300);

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
        self.load_state = self.script.load_state().await?;
        let guard = self.script.tab.guard();
        if let Some(no) = self.load_state.address.owner().and_then(|url| guard.may_act(&url).err())
        {
            self.warn(Warning::ButtonNotAllowed { hint: no.hint });
            return Ok(false);
        }
        if !self.may_grow() {
            return Ok(false);
        }
        // A snapshot before every press would make a long list cost the square of its length.
        let text = self.load_state.text;
        if self.presses.kept.as_ref().is_none_or(|(_, kept)| text * 2 > kept * 3) {
            self.presses.kept = Some((self.snapshot().await?, text));
        }
        let started = Instant::now();
        self.script.press(true, true).await?;
        self.loads += 1;
        let fruitful = self.await_answer(started, true).await? || self.load_state.text > text;
        if self.script.press(false, fruitful).await? == Press::Strayed {
            self.presses.has_strayed = true;
            self.warn(Warning::Strayed);
            self.await_answer(Instant::now(), true).await?;
        }
        Ok(!self.presses.has_strayed)
    }

    /// Presses nothing, so a button that could be pressed is `NotAllowed`.
    async fn look_for_button(&mut self) -> Result<Press, Error> {
        let mut poll = Poll::until(self.until);
        loop {
            let found = self.script.press(false, true).await?;
            if found != Press::Resting {
                return Ok(found);
            }
            self.load_state = self.script.load_state().await?;
            let activity = self.load_state.activity.clone().unwrap_or_default();
            let is_busy = activity.timer.is_some() || !activity.requests.is_empty();
            if poll.waited() > if is_busy { LONGEST_REST } else { SHORTEST_REST } {
                // It may have been enabled just as the page fell idle.
                return self.script.press(false, true).await;
            }
            if !poll.again().await {
                self.warn(Warning::OutOfTime);
                return Ok(found);
            }
        }
    }
}
