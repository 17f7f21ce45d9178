//! One attempt at an input to an element: aim, commit, and see what came of it.

use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::Controller;
use crate::act::FrameSnapshot;
use crate::act::events::Sender;
use crate::capture::Moment;
use crate::messages::*;
use crate::page_script::PageScript;
use crate::wait::Poll;
use crate::{Driver, Error, FrameId, REDACTED};

/// A page may fetch something before it asks for a file.
const CHOOSER_WITHIN: Duration = Duration::from_secs(3);

/// An element that is ready for its input.
pub struct Aimed {
    /// The page has changed since the snapshot was taken, so the element may no longer be what it was.
    pub has_changed: bool,
    point: Point,
    frame: FrameId,
    before: LoadState,
}

/// What came of an input, once the page had answered.
#[derive(Clone, Default)]
pub struct Effect {
    /// For a value that was entered. None if its element, or its page, has gone.
    pub held: Option<Held>,
    /// Its frame has changed in no way, and has begun nothing.
    pub is_nothing: bool,
    pub has_new_text: bool,
    /// The page has made a request, or opened a window or a download.
    pub has_sent: bool,
    /// Something has accepted what was dragged.
    pub was_dropped: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer<T> {
    Obstacle(Obstacle),
    Ready(T),
}

/// The load state just after an input, and what its element held then.
type After = Option<(LoadState, Option<Held>)>;

impl Controller<'_> {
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
        if let Input::Drag { end: DragEnd::To(to), .. } = input {
            self.permit(&self.script(&to.frame), to.owner.clone())?;
        }
        let probed = async {
            if snapshot.is_unheard { self.tab.probe(&snapshot.frame).await } else { Ok(()) }
        };
        // The page knows its rows by what they really say.
        let (record, key) = record.unzip();
        let key = key.flatten().filter(|key| !key.contains(REDACTED));
        let request = Request::Aim { element, record, key, intent: input.intent(), at: input.at() };
        let ((), (answer, mut before)) =
            tokio::try_join!(probed, script.ask_with_load_state(Some(request)))?;
        self.permit(&script, before.address.owner())?;
        let needs_point = !matches!(input, Input::Upload { .. } | Input::Reveal | Input::Leave);
        let point = match answer {
            Answer::Ready(point) if needs_point => self.in_window(point, &snapshot.above).await?,
            Answer::Ready(point) => Ok(point),
            Answer::Obstacle(obstacle) => Err(obstacle),
        };
        if point.is_ok() && !snapshot.above.is_empty() {
            before = script.load_state().await?;
        }
        let (has_changed, frame) = (before.changes != snapshot.changes, snapshot.frame.clone());
        Ok(point.map(|point| Aimed { has_changed, point, frame, before }))
    }

    /// Gives the input, and waits for what the page does about it.
    pub async fn commit(
        &self,
        aimed: Aimed,
        input: &Input,
    ) -> Result<Result<Effect, Obstacle>, Error> {
        let (script, started) = (self.script(&aimed.frame), Instant::now());
        let outgoing = || self.trusted().map(Driver::outgoing);
        let sent = outgoing();
        let after = match self.give(&script, input, aimed.point).await {
            Ok(Err(obstacle)) => return Ok(Err(obstacle)),
            Ok(Ok(after)) => after,
            Err(error) => landed(error)?,
        };
        let moment = match input {
            Input::Hover | Input::Focus | Input::Reveal | Input::Leave | Input::Copy => {
                Moment::Touched
            }
            Input::Fill { .. } | Input::Amend { .. } => Moment::Touched,
            Input::Type { text, .. } if !text.contains('\n') => Moment::Touched,
            _ => Moment::Pressed,
        };
        let (first, held) = after.unzip();
        let (before, first_age) = (aimed.before, first.as_ref().map(|first| first.age));
        let last = self.follow_through(&aimed.frame, (before.clone(), first), (started, moment));
        let (last, has_sent) = (last.await?, outgoing() != sent);
        let Some(last) = last else {
            return Ok(Ok(Effect { has_new_text: true, has_sent, ..Effect::default() }));
        };
        let held = match held {
            _ if !input.is_entry() => None,
            Some(held) if first_age == Some(last.age) => held,
            _ => script.ask(Request::Held { element: None }).await.or_else(landed)?,
        };
        let is_at_work = last.activity.iter().flat_map(|it| &it.work).any(|work| work.latest);
        let is_same = (last.changes, &last.address.url) == (before.changes, &before.address.url);
        let mut is_nothing = is_same && !has_sent && !is_at_work;
        if is_nothing && matches!(input, Input::Click { .. }) {
            let asked = script.ask_with_load_state::<bool>(Some(Request::Stirred)).await;
            let is_still =
                |(stirred, now): (bool, LoadState)| !stirred && now.digest == before.digest;
            is_nothing = asked.map(is_still).or_else(landed)?;
        }
        let was_dropped = matches!(input, Input::Drag { .. })
            && script.ask(Request::Stirred).await.or_else(landed)?;
        let has_new_text = last.digest != before.digest;
        Ok(Ok(Effect { held, is_nothing, has_new_text, has_sent, was_dropped }))
    }

    async fn give(
        &self,
        script: &PageScript<'_>,
        input: &Input,
        point: Point,
    ) -> Result<Result<After, Obstacle>, Error> {
        let driver = self.trusted();
        let chooser = match (input, driver) {
            (Input::Choose { files }, Some(driver)) => {
                driver.intercept_choosers(true);
                Some(Chooser(driver, files))
            }
            (Input::Choose { .. }, None) => return Ok(Err(Obstacle::Unfit)),
            _ => None,
        };
        let request = Request::Commit { input: input.clone(), trusted: driver.is_some() };
        let (sender, how) = match (script.ask::<Answer<Option<Delivery>>>(request).await?, driver) {
            (Answer::Obstacle(Obstacle::NoOption { options }), _) => {
                let redactor = self.tab.redactor();
                let options = options.iter().map(|option| redactor.text(option)).collect();
                return Ok(Err(Obstacle::NoOption { options }));
            }
            (Answer::Obstacle(obstacle), _) => return Ok(Err(obstacle)),
            (Answer::Ready(Some(how)), Some(driver)) => (Sender { driver, script }, how),
            (Answer::Ready(_), _) => return Ok(Ok(None)),
        };
        let sent = match input {
            Input::Drag { end, is_slow, .. } => self.drag(&sender, point, end, *is_slow).await,
            _ => sender.send(input, point, how).await,
        };
        // Another extension's frame can take the driver away at any moment. The page knows how far we got.
        let cut = matches!(sent, Err(Error::NoDebugger(_)));
        let stopped = sent.or_else(|error| if cut { Ok(None) } else { Err(error) })?;
        let (answer, after) = script.ask_with_load_state(Some(Request::Disarm { cut })).await?;
        Ok(match (answer, stopped, chooser) {
            (Answer::Obstacle(obstacle), ..) | (_, Some(obstacle), _) => Err(obstacle),
            (_, _, Some(chooser)) => chooser.answer().await?.map_or(Ok(None), Err),
            (Answer::Ready(held), ..) => Ok(Some((after, held))),
        })
    }

    async fn drag(
        &self,
        sender: &Sender<'_>,
        start: Point,
        end: &DragEnd,
        is_slow: bool,
    ) -> Result<Option<Obstacle>, Error> {
        // Taken before the press, since things move aside for what is dragged.
        let in_view = self.end_of(start, end, false).await?;
        let towards = in_view.unwrap_or(Point { x: start.x, y: start.y + 100.0 });
        let dragging = sender.grab(start, towards, is_slow).await?;
        let end = match in_view {
            None => self.end_of(start, end, true).await?,
            in_view => in_view,
        };
        // With nowhere to go it is put back, and is then found not to have moved.
        dragging.drop_at(end.unwrap_or(start)).await.map(|()| None)
    }

    async fn end_of(
        &self,
        start: Point,
        end: &DragEnd,
        scroll: bool,
    ) -> Result<Option<Point>, Error> {
        let Destination { element, at, frame, above, .. } = match end {
            DragEnd::By(by) => return Ok(Some(Point { x: start.x + by.x, y: start.y + by.y })),
            DragEnd::To(destination) => destination,
        };
        let request = Request::Towards { element: *element, at: *at, scroll };
        let Some(point) = self.script(frame).ask(request).await? else { return Ok(None) };
        Ok(self.in_window(point, above).await?.ok())
    }

    /// Where a point of a frame is in the tab's window. `above` are the frames around it.
    async fn in_window(
        &self,
        mut point: Point,
        above: &[(FrameId, u32)],
    ) -> Result<Result<Point, Obstacle>, Error> {
        for (above, (frame, element)) in (1..).zip(above) {
            let request = Request::Through { element: *element, point };
            point = match self.script(frame).ask(request).await? {
                Answer::Ready(point) => point,
                Answer::Obstacle(Obstacle::Covered { by, .. }) => {
                    return Ok(Err(Obstacle::Covered { by, above }));
                }
                Answer::Obstacle(obstacle) => return Ok(Err(obstacle)),
            };
        }
        Ok(Ok(point))
    }
}

/// Nothing, in place of an error that an input which landed may cause.
fn landed<T: Default>(error: Error) -> Result<T, Error> {
    match error {
        Error::Navigated | Error::Dialog(_) | Error::Closed | Error::NoDebugger(_) => {
            Ok(T::default())
        }
        error => Err(error),
    }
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
