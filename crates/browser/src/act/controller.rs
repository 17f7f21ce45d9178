//! Giving a tab input.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tabreel_error::ErrorKind;
use tokio::time::Instant;
use url::Url;

use super::{FrameSnapshot, events};
use crate::capture::{Moment, Reader};
use crate::driver::{InputEvent, Navigation};
use crate::messages::{Delivery, Direction, Input, LoadState, Obstacle, Point, Request, Upload};
use crate::page_script::PageScript;
use crate::wait::{AFTER_INPUT, Poll};
use crate::{Chord, Dialog, Download, Driver, Error, FrameId, Hop, Plan, REDACTED, Refusal, Tab};

/// A page may fetch something before it asks for a file.
const CHOOSER_WITHIN: Duration = Duration::from_secs(3);

pub struct Controller<'a> {
    tab: &'a dyn Tab,
    /// Or why it was refused.
    driver: Result<Arc<dyn Driver>, String>,
}

/// An element that is ready for its input.
pub struct Aimed {
    /// The page has changed since the snapshot was taken, so the element may no longer be what it was.
    pub has_changed: bool,
    point: Point,
    frame: FrameId,
    before: LoadState,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer<T> {
    Obstacle(Obstacle),
    Ready(T),
}

/// For as long as it lives, a file chooser is not shown, and waits for these files.
struct Chooser<'a>(&'a dyn Driver, &'a [Upload]);

impl Chooser<'_> {
    async fn answer(self) -> Result<Option<Obstacle>, Error> {
        let mut poll = Poll::within(CHOOSER_WITHIN).briskly();
        loop {
            match self.0.choose_files(self.1).await? {
                Some(took) => return Ok((!took).then_some(Obstacle::Unfit)),
                None if poll.again().await => {}
                None => return Ok(Some(Obstacle::NoChooser)),
            }
        }
    }
}

impl Drop for Chooser<'_> {
    fn drop(&mut self) {
        self.0.intercept_choosers(false);
    }
}

impl<'a> Controller<'a> {
    /// Attaches the driver and wakes the tab. Where the driver is refused, input is made by script.
    pub async fn new(tab: &'a dyn Tab) -> Result<Self, Error> {
        let driver = match tab.driver().await {
            Err(Error::NoDebugger(reason)) => return Ok(Self { tab, driver: Err(reason) }),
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

    /// `record` is the element's row, with its key. The input is stopped if that row's text changes first,
    /// and a click that has begun is stopped if the key goes.
    pub async fn aim(
        &self,
        snapshot: &FrameSnapshot,
        element: u32,
        record: Option<(u32, Option<String>)>,
        input: &Input,
    ) -> Result<Result<Aimed, Obstacle>, Error> {
        let script = self.script(&snapshot.frame);
        // Aiming scrolls. A document's origin never changes, and no other document has this element.
        self.permit(&script, snapshot.owner.clone())?;
        let probed = async {
            if snapshot.is_unheard { self.tab.probe(&snapshot.frame).await } else { Ok(()) }
        };
        // The page knows its rows by what they really say.
        let (record, key) = record.unzip();
        let key = key.flatten().filter(|key| !key.contains(REDACTED));
        let request = Some(Request::Aim { element, record, key, intent: input.intent() });
        let ((), (answer, mut before)) =
            tokio::try_join!(probed, script.ask_with_load_state(request))?;
        self.permit(&script, before.address.owner())?;
        let mut point: Point = match answer {
            Answer::Ready(point) => point,
            Answer::Obstacle(obstacle) => return Ok(Err(obstacle)),
        };
        let needs_point = !matches!(input, Input::Upload { .. } | Input::Reveal);
        for (above, (frame, element)) in (1..).zip(snapshot.above.iter().filter(|_| needs_point)) {
            point = match self
                .script(frame)
                .ask(Request::Through { element: *element, point })
                .await?
            {
                Answer::Ready(point) => point,
                Answer::Obstacle(Obstacle::Covered { by, .. }) => {
                    return Ok(Err(Obstacle::Covered { by, above }));
                }
                Answer::Obstacle(obstacle) => return Ok(Err(obstacle)),
            };
        }
        if !snapshot.above.is_empty() {
            before = script.load_state().await?;
        }
        Ok(Ok(Aimed {
            has_changed: before.changes != snapshot.changes,
            point,
            frame: snapshot.frame.clone(),
            before,
        }))
    }

    /// Gives the input, and waits for what the page does about it.
    pub async fn commit(&self, aimed: Aimed, input: &Input) -> Result<Result<(), Obstacle>, Error> {
        let (script, started) = (self.script(&aimed.frame), Instant::now());
        let driver = self.trusted();
        let chooser = match (input, driver) {
            (Input::Choose { files }, Some(driver)) => {
                driver.intercept_choosers(true);
                Some(Chooser(driver, files))
            }
            (Input::Choose { .. }, None) => return Ok(Err(Obstacle::Unfit)),
            _ => None,
        };
        let given = async {
            let request = Request::Commit { input: input.clone(), trusted: driver.is_some() };
            let (driver, how) =
                match (script.ask::<Answer<Option<Delivery>>>(request).await?, driver) {
                    (Answer::Obstacle(Obstacle::NoOption { options }), _) => {
                        let redactor = self.tab.redactor();
                        let options = options.iter().map(|option| redactor.text(option)).collect();
                        return Ok(Err(Obstacle::NoOption { options }));
                    }
                    (Answer::Obstacle(obstacle), _) => return Ok(Err(obstacle)),
                    (Answer::Ready(Some(how)), Some(driver)) => (driver, how),
                    (Answer::Ready(_), _) => return Ok(Ok(None)),
                };
            let sent = events::send(driver, input, aimed.point, how).await;
            // Another extension's frame can take the driver away at any moment. The page knows how far we got.
            let was_cut = matches!(sent, Err(Error::NoDebugger(_)));
            sent.or_else(|error| if was_cut { Ok(()) } else { Err(error) })?;
            let request = Some(Request::Disarm { cut: was_cut });
            let (obstacle, after) = script.ask_with_load_state::<Option<Obstacle>>(request).await?;
            match (obstacle, chooser) {
                (None, Some(chooser)) => Ok(chooser.answer().await?.map_or(Ok(None), Err)),
                (obstacle, _) => Ok(obstacle.map_or(Ok(Some(after)), Err)),
            }
        };
        let after = match given.await {
            Ok(Err(obstacle)) => return Ok(Err(obstacle)),
            Ok(Ok(after)) => after,
            // Each of these is what an input that landed may cause.
            Err(Error::Navigated | Error::Dialog(_) | Error::Closed | Error::NoDebugger(_)) => None,
            Err(error) => return Err(error),
        };
        let moment = match input {
            Input::Hover | Input::Focus | Input::Reveal | Input::Fill { .. } => Moment::Touched,
            _ => Moment::Pressed,
        };
        self.follow_through(&aimed.frame, (aimed.before, after), (started, moment)).await.map(Ok)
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
            Ok(()) | Err(Error::Dialog(_) | Error::Closed) => {
                self.follow_through(&snapshot.frame, (before, None), (started, Moment::Pressed))
                    .await
            }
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
        self.follow_through(&snapshot.frame, (before, None), (started, Moment::Touched)).await
    }

    /// Opens an address, and waits for it to settle.
    pub async fn navigate(&self, url: &Url) -> Result<(), Error> {
        self.tab.guard().may_open(Hop { url, from: None, top: true, asked: true }).await?;
        match self.needed()?.navigate(url).await {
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
        self.trusted().ok_or_else(|| Error::NoDebugger(self.scripted().unwrap_or_default()))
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

    /// `after` is a load state from since the input, if one has been taken.
    async fn follow_through(
        &self,
        frame: &FrameId,
        (before, after): (LoadState, Option<LoadState>),
        (started, moment): (Instant, Moment),
    ) -> Result<(), Error> {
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
        self.follow_navigation(answered.await).await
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
                rested => self.follow_navigation(rested).await?,
            }
        }
        Ok(())
    }

    /// `waited` is how the wait on the old document has ended.
    async fn follow_navigation(&self, waited: Result<(), Error>) -> Result<(), Error> {
        let mut has_left = match waited {
            Ok(()) => false,
            Err(Error::Navigated) => true,
            Err(Error::Dialog(_) | Error::Closed) => return Ok(()),
            Err(error) => return Err(error),
        };
        if let Some(driver) = self.trusted() {
            let mut poll = Poll::within(AFTER_INPUT).briskly();
            while driver.is_navigating() && poll.again().await {
                has_left = true;
            }
            driver.take_diversion().and_then(|arrival| arrival.failure).map_or(Ok(()), Err)?;
        }
        if has_left { self.settle().await } else { Ok(()) }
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
        if let Some(driver) = self.trusted().filter(|_| script.frame == self.tab.main_frame()) {
            driver.note_address(owner);
        }
        Ok(())
    }

    fn script(&self, frame: &FrameId) -> PageScript<'a> {
        PageScript { tab: self.tab, frame: frame.clone() }
    }
}
