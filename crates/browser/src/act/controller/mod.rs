//! Giving a tab input.

mod giving;

use std::sync::Arc;
use std::time::Duration;

use tabreel_error::ErrorKind;
use tokio::time::Instant;
use url::Url;

use super::FrameSnapshot;
use crate::capture::{Moment, Reader};
use crate::driver::{InputEvent, Navigation};
use crate::messages::{Direction, LoadState, Request};
use crate::page_script::PageScript;
use crate::wait::{AFTER_INPUT, Poll};
use crate::{Chord, Dialog, Download, Driver, Error, FrameId, Hop, Navigator, Plan, Refusal, Tab};
pub use giving::{Aimed, Effect};

pub struct Controller<'a> {
    tab: &'a dyn Tab,
    /// Or why it was refused.
    driver: Result<Arc<dyn Driver>, String>,
}

impl<'a> Controller<'a> {
    /// Attaches the driver and wakes the tab. Where the driver is refused, input is made by script.
    pub async fn new(tab: &'a dyn Tab) -> Result<Self, Error> {
        let driver = match tab.driver().await {
            Err(Error::NoDebugger(reason)) => {
                match tab.navigator().await {
                    Err(Error::NoDebugger(_)) => {}
                    navigator => navigator?.take_control(),
                }
                return Ok(Self { tab, driver: Err(reason) });
            }
            driver => driver?,
        };
        driver.take_control();
        match driver.wake().await {
            Ok(()) | Err(Error::Dialog(_) | Error::NoDebugger(_)) => {
                Ok(Self { tab, driver: Ok(driver) })
            }
            Err(error) => Err(error),
        }
    }

    /// Why input is made by script, which a page can tell from a person's, if it is.
    pub fn scripted(&self) -> Option<String> {
        match &self.driver {
            Ok(driver) => driver.is_lost().then(|| "the browser took the debugger away".to_owned()),
            Err(reason) => Some(reason.clone()),
        }
    }

    fn trusted(&self) -> Option<&dyn Driver> {
        self.driver.as_deref().ok().filter(|driver| !driver.is_lost())
    }

    fn navigator(&self) -> Option<Arc<dyn Navigator>> {
        self.tab.attached_navigator().filter(|navigator| !navigator.is_lost())
    }

    /// `snapshot` is the frame that has the focus.
    pub async fn press(&self, snapshot: &FrameSnapshot, chord: &Chord) -> Result<(), Error> {
        let (script, started) = (self.script(&snapshot.frame), Instant::now());
        let before = self.allow(&script).await?;
        let driver = self.trusted();
        let pressed = async {
            script.tell(Request::Key { key: driver.is_none().then(|| chord.event()) }).await?;
            let Some(driver) = driver else { return Ok(()) };
            driver.send(&[InputEvent::Key(chord.clone())]).await
        };
        match pressed.await {
            Ok(()) | Err(Error::Dialog(_) | Error::Closed) => self
                .follow_through(&snapshot.frame, (before, None), (started, Moment::Pressed))
                .await
                .map(drop),
            Err(error) => Err(error),
        }
    }

    /// Scrolls what holds `element`, or the page.
    pub async fn scroll(
        &self,
        snapshot: &FrameSnapshot,
        element: Option<u32>,
        direction: Direction,
    ) -> Result<(), Error> {
        let (script, started) = (self.script(&snapshot.frame), Instant::now());
        let before = self.allow(&script).await?;
        script.tell(Request::Scroll { element, direction }).await?;
        self.follow_through(&snapshot.frame, (before, None), (started, Moment::Touched))
            .await
            .map(drop)
    }

    /// Scrolls the list that holds `element` until it shows `text`. Returns whether it does.
    pub async fn seek(
        &self,
        snapshot: &FrameSnapshot,
        element: u32,
        text: &str,
        longest: Duration,
    ) -> Result<bool, Error> {
        let (script, milliseconds) = (self.script(&snapshot.frame), longest.as_millis() as u64);
        self.allow(&script).await?;
        script.ask(Request::Seek { element, text: text.to_owned(), milliseconds }).await
    }

    /// Goes through the tab's history, or with no steps reloads its page, and waits for it to settle.
    pub async fn traverse(&self, steps: i64) -> Result<(), Error> {
        self.allow(&self.script(&self.tab.main_frame())).await?;
        let driver = self.needed()?;
        let url = driver.address_in_history(steps).await?.filter(|url| url.scheme() != "about");
        // A page that comes back from the browser's cache makes no request that the guard would see.
        let hop = Hop { url: &url.ok_or(Error::EndOfHistory)?, from: None, top: true, asked: true };
        self.tab.guard().may_open(hop).await?;
        match driver.traverse(steps).await {
            Err(Error::Dialog(_)) => Ok(()),
            begun => begun.and(self.follow_navigation(Err(Error::Navigated)).await.map(drop)),
        }
    }

    /// Opens an address, and waits for it to settle.
    pub async fn navigate(&self, url: &Url) -> Result<(), Error> {
        self.tab.guard().may_open(Hop { url, from: None, top: true, asked: true }).await?;
        let navigator = self.navigator().ok_or_else(|| self.no_debugger())?;
        match navigator.navigate(url).await {
            Ok(Navigation::Download) | Err(Error::Dialog(_)) => Ok(()),
            navigated => navigated.and(self.settle().await),
        }
    }

    /// Whether some JavaScript gives a true value in the page's own world.
    pub async fn holds(&self, code: &str) -> Result<bool, Error> {
        self.allow(&self.script(&self.tab.main_frame())).await?;
        let code = code.trim().trim_end_matches(';');
        let is_body =
            code.starts_with("return ") || code.contains("; return ") || code.contains("\nreturn ");
        let code = if is_body { format!("() => {{{code}\n}}") } else { code.to_owned() };
        let expression =
            format!("(async (it) => !!await (typeof it == 'function' ? it() : it))(({code}\n))");
        Ok(self.needed()?.evaluate(&expression).await? == true)
    }

    fn needed(&self) -> Result<&dyn Driver, Error> {
        self.trusted().ok_or_else(|| self.no_debugger())
    }

    fn no_debugger(&self) -> Error {
        Error::NoDebugger(self.scripted().unwrap_or_default())
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.trusted()?.dialog()
    }

    /// `text` is the answer to a prompt. Without it, the page gets the one that it suggested.
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<(), Error> {
        self.needed()?.answer_dialog(accept, text).await?;
        let before = LoadState { text: usize::MAX / 2, ..LoadState::default() };
        self.follow_through(
            &self.tab.main_frame(),
            (before, None),
            (Instant::now(), Moment::Pressed),
        )
        .await
        .map(drop)
    }

    /// How many windows the page has opened, and the files that it has begun to download, since the last call.
    pub fn take_side_effects(&self) -> (usize, Vec<Download>) {
        self.trusted().map(Driver::take_side_effects).unwrap_or_default()
    }

    /// Waits for the tab's document to settle.
    pub async fn settle(&self) -> Result<(), Error> {
        self.settle_within(AFTER_INPUT).await
    }

    pub async fn settle_within(&self, longest: Duration) -> Result<(), Error> {
        let plan = &Plan::within(longest);
        let mut poll = Poll::until(plan.deadline).briskly();
        loop {
            match Reader::new(self.tab, plan).settle().await {
                Err(Error::Navigated) if poll.again().await => {}
                Err(Error::Dialog(_) | Error::Closed) => return Ok(()),
                settled => return settled,
            }
        }
    }

    /// `after` is a load state from since the input, if one has been taken. Returns the last one, unless the
    /// document has gone or cannot answer.
    async fn follow_through(
        &self,
        frame: &FrameId,
        (before, after): (LoadState, Option<LoadState>),
        (started, moment): (Instant, Moment),
    ) -> Result<Option<LoadState>, Error> {
        self.trusted().into_iter().for_each(|driver| driver.note_touched(frame));
        let plan = &Plan::within(AFTER_INPUT);
        let mut reader = Reader::new(self.tab, plan);
        (reader.script.frame, reader.load_state) = (frame.clone(), before);
        let answered = async {
            let after = match after {
                Some(after) => after,
                None => reader.script.ask_with_load_state::<()>(Some(Request::Yield)).await?.1,
            };
            reader.await_input(after, started, moment).await
        };
        let answered = answered.await;
        Ok(self.follow_navigation(answered).await?.then_some(reader.load_state))
    }

    /// Waits for all that the inputs so far have set off, before the page is closed or left.
    pub async fn finish(&self) -> Result<(), Error> {
        let frames = match self.trusted() {
            Some(driver) => driver.take_touched(),
            None => [self.tab.main_frame()].into(),
        };
        let plan = &Plan::within(AFTER_INPUT);
        for frame in frames {
            let (is_top, mut reader) =
                (frame == self.tab.main_frame(), Reader::new(self.tab, plan));
            reader.script.frame = frame;
            match reader.await_rest().await {
                // The frame has gone, and its work with it.
                Err(error)
                    if !is_top && !error.ends_tab() && error.kind() != ErrorKind::Timeout => {}
                rested => drop(self.follow_navigation(rested).await?),
            }
        }
        Ok(())
    }

    /// `waited` is how the wait on the old document has ended. Returns whether that document is still there to ask.
    async fn follow_navigation(&self, waited: Result<(), Error>) -> Result<bool, Error> {
        let mut has_left = match waited {
            Ok(()) => false,
            Err(Error::Navigated) => true,
            Err(Error::Dialog(_) | Error::Closed) => return Ok(false),
            Err(error) => return Err(error),
        };
        if let Some(navigator) = self.navigator() {
            let mut poll = Poll::within(AFTER_INPUT).briskly();
            while navigator.is_navigating() && poll.again().await {
                has_left = true;
            }
            navigator.take_diversion().and_then(|arrival| arrival.failure).map_or(Ok(()), Err)?;
        }
        if has_left { self.settle().await.map(|()| false) } else { Ok(true) }
    }

    /// Asks the guard about the frame as it is now, and makes sure that its requests can be heard.
    async fn allow(&self, script: &PageScript<'_>) -> Result<LoadState, Error> {
        let load_state = script.load_state().await?;
        self.permit(script, load_state.address.owner())?;
        script.listen(&load_state).await.map(|()| load_state)
    }

    fn permit(&self, script: &PageScript<'_>, owner: Option<Url>) -> Result<(), Error> {
        let owner = owner.ok_or_else(|| Refusal {
            message: "this page or frame belongs to no site, so nothing can allow acting in it"
                .to_owned(),
            hint: "Open a web page first.".to_owned(),
        })?;
        self.tab.guard().may_act(&owner)?;
        if let Some(navigator) = self.navigator().filter(|_| script.frame == self.tab.main_frame())
        {
            navigator.note_address(owner);
        }
        Ok(())
    }

    fn script(&self, frame: &FrameId) -> PageScript<'a> {
        PageScript { tab: self.tab, frame: frame.clone() }
    }
}
