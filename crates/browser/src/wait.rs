//! The one way to wait for something that sends no event, and the limits that several waits share.

use std::time::Duration;

use tokio::time::{Instant, sleep};

/// How long a tab that we did not open gets to give a first sign of life. One with a dialog open never does.
pub const FIRST_CONTACT: Duration = Duration::from_secs(5);
/// For what comes at once if it comes at all, such as a popup after its click, with room for a busy machine.
pub const PROMPTLY: Duration = Duration::from_secs(2);
/// For all that an input sets off, a navigation included.
pub const AFTER_INPUT: Duration = Duration::from_secs(30);

/// A look at a page costs it a few milliseconds, so looks begin this far apart, and thin out as hope fades.
const LOOKS: (Duration, Duration) = (Duration::from_millis(15), Duration::from_millis(200));
/// A check of our own memory or of a file costs next to nothing.
const CHECKS: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(5));

/// Paces a loop: `while !is_done() && poll.again().await {}`.
///
/// The last round begins after the time is up, so that a busy machine cannot use it all on one.
pub struct Poll {
    started: Instant,
    limit: Duration,
    /// When this round began.
    waited: Duration,
    pauses: (Duration, Duration),
}

impl Poll {
    pub fn within(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, waited: Duration::ZERO, pauses: LOOKS }
    }

    pub fn until(deadline: Instant) -> Self {
        Self::within(deadline.saturating_duration_since(Instant::now()))
    }

    /// For a condition that is checked without asking a page.
    pub fn briskly(self) -> Self {
        Self { pauses: CHECKS, ..self }
    }

    /// How long had been waited when this round began.
    pub fn waited(&self) -> Duration {
        self.waited
    }

    /// Pauses before another round. False, at once, if this one was the last.
    pub async fn again(&mut self) -> bool {
        if self.waited >= self.limit {
            return false;
        }
        let (elapsed, (shortest, longest)) = (self.started.elapsed(), self.pauses);
        sleep((elapsed / 5).clamp(shortest, longest).min(self.limit.saturating_sub(elapsed))).await;
        self.waited = self.started.elapsed();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_round_that_outlasts_the_limit_is_followed_by_one_more() {
        let mut poll = Poll::within(Duration::from_millis(1));
        sleep(Duration::from_millis(5)).await;
        assert_eq!([poll.again().await, poll.again().await], [true, false]);
    }
}
