//! Which of the things that an input has set off are worth waiting for. Times are in milliseconds.
//!
//! What the page does on its own is never among them, so a clock or a chatty socket costs nothing.

use super::requests::{Purpose, may_be_held_open, purpose};
use crate::messages::{LoadState, Work, WorkKind};

/// Less new text than this is a clock or a counter, not content.
pub const GROWTH: usize = 20;
/// Work that goes on for longer is a game or a stream, and has no end to wait for.
const LONGEST: f64 = 10_000.0;
/// Many a message is sent with no reply in mind.
const REPLY_WITHIN: f64 = 5000.0;
/// A message may be the first of a heartbeat, which shows only when the next one comes.
const SECOND_BEAT: f64 = 1100.0;
/// A change that comes later after a message is not that message's doing.
const DRAWN_WITHIN: f64 = 400.0;
/// What begins this soon after an input was begun by its own handler.
const AT_ONCE: f64 = 50.0;
/// The usual time to undo is five seconds.
const COUNTDOWN: f64 = 6000.0;
/// A longer timer mostly takes a notice away again, which has to be seen before it goes.
const NOTICE: f64 = 3000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moment {
    /// After typing, hovering or scrolling, which pages often answer with nothing.
    Touched,
    /// After a click, a choice or a key.
    Pressed,
    /// Before the page is read.
    #[default]
    Reading,
    /// Before it is closed or left, which would cut its work short.
    Leaving,
}

#[derive(Default)]
pub struct Aftermath {
    moment: Moment,
    /// How much text there was before the input, if that is known.
    text: Option<usize>,
    /// The length and the digest of the text at the last load state.
    last: Option<(usize, i32)>,
    /// The text was the same just after the input as before it.
    is_still: Option<bool>,
    /// The text has changed just after a message, so that was more than a receipt.
    is_answered: bool,
    /// It is 1 if the text has since then only grown once, with no message before that: a sign such as "Running"
    /// has come up. It is more once that has gone, or on a page that chatters.
    signs: u32,
}

impl Aftermath {
    pub fn new(moment: Moment, before: Option<&LoadState>) -> Self {
        let (text, last) = before.map(|before| (before.text, (before.text, before.digest))).unzip();
        Self { moment, text, last, is_still: None, is_answered: before.is_none(), signs: 0 }
    }

    pub fn is_pending(&mut self, load_state: &LoadState) -> bool {
        let all = load_state.activity.iter().flat_map(|activity| &activity.work);
        let is_step = matches!(self.moment, Moment::Touched | Moment::Pressed);
        let mut work = all.filter(|work| work.latest || !is_step);
        let heard = work.clone().filter_map(|work| work.heard).reduce(f64::min);
        if let Some((text, digest)) = self.last.replace((load_state.text, load_state.digest)) {
            self.is_still.get_or_insert(digest == load_state.digest);
            match heard {
                Some(quiet) if quiet < DRAWN_WITHIN && digest != load_state.digest => {
                    (self.is_answered, self.signs) = (true, 0)
                }
                Some(_) if load_state.text < text => self.signs += 2,
                Some(_) => self.signs += u32::from(load_state.text > text),
                None => {}
            }
        }
        work.any(|work| self.awaits(work, load_state))
    }

    /// The address of something that was sent, and that has had no answer.
    pub fn unanswered(load_state: &LoadState) -> Option<&str> {
        let mut all = load_state.activity.iter().flat_map(|activity| &activity.work);
        all.find(|work| is_owed(work)).map(|work| work.url.as_str())
    }

    fn awaits(&self, work: &Work, load_state: &LoadState) -> bool {
        let (moment, since) = (self.moment, work.since);
        let is_still = self.is_still != Some(false);
        let has_grown = self.text.is_some_and(|before| load_state.text >= before + GROWTH);
        match work.kind {
            _ if moment == Moment::Leaving && is_owed(work) => true,
            // A countdown or a progress bar looks like a clock, until it ends.
            _ if work.round > 0 => {
                moment == Moment::Leaving && work.latest && !work.answered && since < COUNTDOWN
            }
            WorkKind::Animation => moment == Moment::Leaving,
            WorkKind::Task => since < LONGEST,
            WorkKind::Timer if work.delay < 5.0 => since < LONGEST,
            WorkKind::Timer => {
                let longest = match moment {
                    Moment::Leaving if work.answered => NOTICE - 1.0,
                    Moment::Leaving => LONGEST,
                    Moment::Pressed if self.text == Some(load_state.text) => NOTICE,
                    // Whatever has changed since was a ticker, if the press set this and showed nothing.
                    Moment::Pressed if is_still && since - work.age < AT_ONCE => NOTICE,
                    _ if moment == Moment::Reading || has_grown => 0.0,
                    _ => 1000.0,
                };
                work.delay <= longest && since < longest + REPLY_WITHIN
            }
            WorkKind::Request | WorkKind::Write => {
                moment != Moment::Touched && since < LONGEST && has_answer_coming(work)
            }
            WorkKind::Reply if moment == Moment::Touched => !has_grown && work.age < 1000.0,
            WorkKind::Reply => match work.heard {
                None => work.age < if is_still { REPLY_WITHIN } else { NOTICE },
                Some(_) if self.signs == 1 => since < LONGEST,
                Some(_) if !self.is_answered && work.age < NOTICE => true,
                Some(quiet) => quiet < SECOND_BEAT && work.age < REPLY_WITHIN,
            },
        }
    }
}

fn has_answer_coming(work: &Work) -> bool {
    let is_held = work.kind == WorkKind::Request && may_be_held_open(&work.url);
    purpose(&work.url) == Purpose::Content && !is_held
}

fn is_owed(work: &Work) -> bool {
    work.kind == WorkKind::Write && work.round == 0 && has_answer_coming(work)
}

#[cfg(test)]
mod tests {
    use super::Moment::*;
    use super::WorkKind::*;
    use super::*;
    use crate::messages::Activity;

    /// The moments at which `work` is waited for, on a page whose text has grown by `growth`.
    fn awaited(work: Work, growth: usize) -> Vec<Moment> {
        let activity = Some(Activity { work: vec![work], ..Activity::default() });
        let load_state =
            LoadState { text: growth, digest: growth as i32, activity, ..LoadState::default() };
        let is_awaited = |moment: &Moment| {
            Aftermath::new(*moment, Some(&LoadState::default())).is_pending(&load_state)
        };
        [Touched, Pressed, Reading, Leaving].into_iter().filter(is_awaited).collect()
    }

    fn work(kind: WorkKind, delay: f64) -> Work {
        Work { kind, delay, latest: true, ..Work::default() }
    }

    #[test]
    fn a_slow_timer_is_awaited_only_where_it_may_be_the_answer() {
        assert_eq!(awaited(work(Timer, 2000.0), 0), [Pressed, Leaving]);
        assert_eq!(awaited(work(Timer, 2000.0), 30), [Leaving]);
        assert_eq!(awaited(Work { answered: true, ..work(Timer, 4000.0) }, 30), []);
    }

    #[test]
    fn what_goes_round_or_on_for_ever_is_not_awaited() {
        assert_eq!(awaited(work(Task, 0.0), 0), [Touched, Pressed, Reading, Leaving]);
        assert_eq!(awaited(Work { since: LONGEST, ..work(Task, 0.0) }, 0), []);
        assert_eq!(awaited(Work { round: 1, ..work(Task, 0.0) }, 0), [Leaving]);
        assert_eq!(awaited(Work { round: 1, since: COUNTDOWN, ..work(Timer, 100.0) }, 0), []);
        assert_eq!(awaited(Work { round: 1, answered: true, ..work(Timer, 500.0) }, 0), []);
        assert_eq!(awaited(Work { url: "http://a/poll".into(), ..work(Write, 0.0) }, 0), []);
    }

    /// When the wait ends, if messages come and the page's text takes these lengths at these times.
    fn reply_at(messages: &[f64], texts: &[(f64, usize)]) -> f64 {
        let mut aftermath = Aftermath::new(Pressed, Some(&LoadState::default()));
        let is_over = |now: &f64| {
            let heard = messages.iter().rfind(|at| *at <= now).map(|at| now - at);
            let text = texts.iter().rfind(|(at, _)| at <= now).map_or(0, |(_, text)| *text);
            let work = vec![Work { age: *now, since: *now, heard, ..work(Reply, 0.0) }];
            let activity = Some(Activity { work, ..Activity::default() });
            !aftermath.is_pending(&LoadState {
                text,
                digest: text as i32,
                activity,
                ..LoadState::default()
            })
        };
        (0..).step_by(100).map(f64::from).find(is_over).unwrap()
    }

    #[test]
    fn a_reply_has_come_once_a_message_has_changed_the_text_and_the_socket_is_quiet() {
        assert_eq!(reply_at(&[], &[]), REPLY_WITHIN);
        assert_eq!(reply_at(&[100.0], &[(100.0, 9)]), 1200.0);
        assert_eq!(reply_at(&[100.0, 2000.0], &[(2000.0, 9)]), 3100.0);
        // A first part, a sign that the server is at work, and the rest.
        assert_eq!(reply_at(&[100.0, 7000.0], &[(100.0, 9), (600.0, 13), (7000.0, 30)]), 7000.0);
    }
}
