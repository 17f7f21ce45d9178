//! When to go on waiting for a page, judged from its load states. Times are in milliseconds.

use super::aftermath::{Aftermath, GROWTH, Moment};
use super::requests::{Purpose, Repeats, is_same_site, may_be_held_open, purpose, without_nonce};
use crate::messages::{Activity, Indicator, LoadState, PendingRequest, ReadyState};

/// A page with less text than this has probably not shown its content yet.
const THIN: usize = 400;

/// What a page may still be about to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    Document,
    Growth,
    Request,
    Indicator,
    MainContent,
    /// A request failed, and left the page with next to nothing on it.
    Recovery,
    /// Nothing points to more content, but it is too soon to be sure.
    Quiet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Wait(Awaited),
    Done,
    /// More waiting is unlikely to pay, but the page still shows this sign.
    Doubt(Awaited),
}

/// Waits for a page's first content.
#[derive(Default)]
pub struct Settling {
    most_text: Option<usize>,
    grew_at: f64,
    has_grown: bool,
    /// When a request that counts was last seen pending.
    asked_at: Option<f64>,
    changes: u64,
    /// Changes that added nothing, since the text last grew.
    churn: u32,
    repeats: Repeats,
    aftermath: Aftermath,
}

impl Settling {
    /// `now` counts from the first load state.
    pub fn observe(&mut self, now: f64, load_state: &LoadState) -> Verdict {
        self.note_text(now, load_state);
        if load_state.state == ReadyState::Loading {
            return Verdict::Wait(Awaited::Document);
        }
        let activity = load_state.activity.clone().unwrap_or_default();
        let still = now - self.grew_at;
        let thin = load_state.empty || load_state.text < THIN;
        self.repeats.note(now, &activity.requests);
        let mut is_unanswered = false;
        for request in &activity.requests {
            if request.age < self.patience_with(request, load_state) {
                self.asked_at = Some(now);
            } else {
                is_unanswered |= !self.repeats.has(request) && is_owed(request, load_state);
            }
        }
        if self.asked_at == Some(now) || self.aftermath.is_pending(load_state) {
            return Verdict::Wait(Awaited::Request);
        }
        if load_state.state == ReadyState::Interactive && load_state.age < 2000.0 {
            return Verdict::Wait(Awaited::Quiet);
        }
        if !load_state.scripted {
            return Verdict::Done;
        }
        if self.has_grown && still < if activity.whole { 80.0 } else { 400.0 } {
            return Verdict::Wait(Awaited::Growth);
        }
        if now < 30.0 || self.asked_at.is_some_and(|at| now - at < 60.0) {
            return Verdict::Wait(Awaited::Quiet);
        }

        // A page that was there long before us has had its time; one that we saw load gets more.
        let waited =
            if load_state.age - now > 10_000.0 { now + 1500.0 } else { still.min(now + 1000.0) };
        let busy = activity.timer.is_some() || activity.socket || !activity.whole;
        match load_state.indicator {
            Indicator::Stated if waited < if busy && thin { 8000.0 } else { 3000.0 } => {
                return Verdict::Wait(Awaited::Indicator);
            }
            Indicator::Stated => return Verdict::Doubt(Awaited::Indicator),
            Indicator::Spinner if waited < if thin { 5000.0 } else { 1750.0 } => {
                return Verdict::Wait(if thin { Awaited::Indicator } else { Awaited::Quiet });
            }
            Indicator::Spinner if thin => return Verdict::Doubt(Awaited::Indicator),
            _ => {}
        }
        if load_state.empty && waited < patience_with_emptiness(&activity, self.churn) {
            return Verdict::Wait(Awaited::MainContent);
        }
        // A long rendering shows nothing until it is done.
        if activity.posting
            && self.churn == 0
            && (load_state.empty || load_state.vacancy)
            && waited < 5000.0
        {
            return Verdict::Wait(Awaited::Quiet);
        }
        let is_ticking = activity.timer.is_some_and(|delay| delay <= 1000.0) || activity.socket;
        if is_ticking && still < 1100.0 || !activity.whole && still < 400.0 {
            return Verdict::Wait(Awaited::Quiet);
        }
        // On a page with next to nothing on it, or a place kept free, a slow timer may be the content.
        let slowest = if thin { 3000.0 } else { 2000.0 };
        if (thin || load_state.vacancy)
            && self.churn == 0
            && activity.timer.is_some_and(|delay| delay <= slowest && still < delay + 200.0)
        {
            return Verdict::Wait(Awaited::Quiet);
        }
        match () {
            () if is_unanswered => Verdict::Doubt(Awaited::Request),
            () if thin && activity.failed => Verdict::Doubt(Awaited::Recovery),
            () if load_state.empty && load_state.vacancy => Verdict::Doubt(Awaited::MainContent),
            () => Verdict::Done,
        }
    }

    fn note_text(&mut self, now: f64, load_state: &LoadState) {
        match self.most_text {
            None => (self.most_text, self.grew_at) = (Some(load_state.text), -load_state.age),
            Some(most) if load_state.text >= most + GROWTH => {
                (self.most_text, self.grew_at, self.churn) = (Some(load_state.text), now, 0);
                self.has_grown = true;
            }
            Some(_) => self.churn += u32::from(load_state.changes != self.changes),
        }
        self.changes = load_state.changes;
    }

    /// How long a request may be pending before the page is read without its answer.
    fn patience_with(&self, request: &PendingRequest, load_state: &LoadState) -> f64 {
        let expectant = load_state.empty || load_state.indicator == Indicator::Stated;
        let has_room = load_state.vacancy && is_same_site(&request.url, &load_state.address.url);
        let is_first = !self.repeats.has(request);
        match purpose(&request.url) {
            Purpose::Background => 0.0,
            // A page may ask one address for several things in turn, but a repeat is mostly a refresh.
            Purpose::Content
                if !is_first
                    && (expectant || has_room)
                    && load_state.age < 3000.0
                    && self.churn <= 2 =>
            {
                3000.0
            }
            _ if !is_first => 0.0,
            Purpose::Chore if expectant || has_room => 1750.0,
            Purpose::Chore => 0.0,
            Purpose::Content if expectant => f64::INFINITY,
            Purpose::Content if has_room && is_owed(request, load_state) => 8000.0,
            Purpose::Content if self.churn > 2 => 1750.0,
            Purpose::Content if load_state.text < THIN => 6000.0,
            Purpose::Content => 3000.0,
        }
    }
}

/// Whether content is probably missing for as long as this request is pending.
fn is_owed(request: &PendingRequest, load_state: &LoadState) -> bool {
    let came_with_page = load_state.age - request.age < 10_000.0;
    purpose(&request.url) == Purpose::Content
        && !may_be_held_open(&request.url)
        && came_with_page
        && (load_state.text < THIN || is_same_site(&request.url, &load_state.address.url))
}

fn patience_with_emptiness(activity: &Activity, churn: u32) -> f64 {
    match activity.timer {
        _ if churn > 2 => 1750.0,
        Some(delay) => delay.max(3000.0) + 500.0,
        None if activity.socket || !activity.whole => 3000.0,
        None => 200.0,
    }
}

/// Waits for a page's answer to a scroll or a press.
pub struct Answering {
    before: LoadState,
    /// The move was at the end of a feed, or on a button, where more is likely.
    hopeful: bool,
    text: usize,
    grew_at: Option<f64>,
    asked_at: Option<f64>,
    aftermath: Aftermath,
}

impl Answering {
    pub fn new(before: LoadState, hopeful: bool) -> Self {
        let aftermath =
            Aftermath::new(if hopeful { Moment::Pressed } else { Moment::Touched }, Some(&before));
        Self { text: before.text, before, hopeful, grew_at: None, asked_at: None, aftermath }
    }

    /// For an input, after which nothing is hoped for but what the page is seen to do about it.
    pub fn for_input(before: LoadState, moment: Moment) -> Self {
        Self { aftermath: Aftermath::new(moment, Some(&before)), ..Self::new(before, false) }
    }

    pub fn has_grown(&self) -> bool {
        self.grew_at.is_some()
    }

    /// `now` counts from the start of the move.
    pub fn observe(&mut self, now: f64, load_state: &LoadState) -> Verdict {
        if load_state.text >= self.text + GROWTH {
            (self.text, self.grew_at) = (load_state.text, Some(now));
        }
        let activity = load_state.activity.clone().unwrap_or_default();
        let earlier = self.before.activity.as_ref().map_or(&[][..], |before| &before.requests);
        let is_answer = |request: &&PendingRequest| {
            let purpose = purpose(&request.url);
            let is_old = |old: &PendingRequest| {
                (old.age > 1000.0 || purpose == Purpose::Chore)
                    && without_nonce(&old.url) == without_nonce(&request.url)
            };
            let may_be_content =
                purpose == Purpose::Content || purpose == Purpose::Chore && self.hopeful;
            may_be_content && !earlier.iter().any(is_old)
        };
        if let Some(request) = activity.requests.iter().rfind(is_answer) {
            let is_likely = self.hopeful && purpose(&request.url) == Purpose::Content;
            let longest = if is_likely { 10_000.0 } else { 2000.0 };
            if request.age < longest && now < longest + 2000.0 {
                self.asked_at = Some(now);
                return Verdict::Wait(Awaited::Request);
            } else if is_likely && !self.has_grown() {
                return Verdict::Doubt(Awaited::Request);
            }
        }
        if self.aftermath.is_pending(load_state) {
            return Verdict::Wait(Awaited::Request);
        } else if self.has_grown() {
            return Verdict::Done;
        }
        let since = now - self.asked_at.unwrap_or(0.0);
        let is_new = load_state.indicator != self.before.indicator;
        let by_timer = match (activity.answer, activity.timer) {
            (Some(delay), _) if self.hopeful => delay.min(3000.0) + 1000.0,
            (Some(delay), _) if delay <= 1000.0 => delay + 150.0,
            // The page may look at its scroll position on a beat, rather than listen for it.
            (_, Some(delay)) if self.hopeful && delay <= 500.0 => 350.0f64.max(delay + 100.0),
            _ if self.hopeful && !activity.whole => 150.0,
            _ if self.asked_at.is_some() => 60.0,
            _ => 0.0,
        };
        match load_state.indicator {
            _ if since < by_timer => Verdict::Wait(Awaited::Quiet),
            Indicator::None if activity.failed && self.hopeful => Verdict::Doubt(Awaited::Request),
            Indicator::None => Verdict::Done,
            Indicator::Spinner if !self.hopeful && !is_new => Verdict::Done,
            _ if since < 2000.0 => Verdict::Wait(Awaited::Indicator),
            Indicator::Spinner if !self.hopeful => Verdict::Done,
            _ => Verdict::Doubt(Awaited::Indicator),
        }
    }
}

#[cfg(test)]
mod tests;
