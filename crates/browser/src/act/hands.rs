//! Giving a tab input.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};
use url::Url;

use super::chooser::Chooser;
use super::events::{Point, give, send};
use super::{Chord, Direction, Input, Obstacle, View};
use crate::agent::{Agent, Pulse};
use crate::capture::{Moment, Reader};
use crate::monitor::Duty;
use crate::{Debugger, Dialog, Download, Error, FrameId, Hop, Plan, REDACTED, Refusal, Tab, lock};

pub struct Hands<'a> {
    tab: &'a dyn Tab,
    /// Or why it was refused.
    debugger: Result<Arc<Debugger>, String>,
}

/// An element that is ready for its input.
pub struct Aimed {
    /// The page has changed since the view was taken, so the element may no longer be what it was.
    pub has_changed: bool,
    point: Point,
    frame: FrameId,
    before: Pulse,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer<T> {
    Obstacle(Obstacle),
    Ready(T),
}

impl<'a> Hands<'a> {
    /// Attaches the debugger and wakes the tab. Where the debugger is refused, input is made by script.
    pub async fn new(tab: &'a dyn Tab) -> Result<Self, Error> {
        let debugger = match tab.debugger().await {
            Err(Error::NoDebugger(reason)) => return Ok(Self { tab, debugger: Err(reason) }),
            debugger => debugger?,
        };
        debugger.set_duty(Duty::Act);
        match debugger.wake().await {
            Ok(()) | Err(Error::Dialog(_) | Error::NoDebugger(_)) => {
                Ok(Self { tab, debugger: Ok(debugger) })
            }
            Err(error) => Err(error),
        }
    }

    /// Why input is made by script, which a page can tell from a person's, if it is.
    pub fn scripted(&self) -> Option<String> {
        match &self.debugger {
            Ok(debugger) => {
                debugger.is_detached().then(|| "the browser took the debugger away".to_owned())
            }
            Err(reason) => Some(reason.clone()),
        }
    }

    fn trusted(&self) -> Option<&Debugger> {
        self.debugger.as_deref().ok().filter(|debugger| !debugger.is_detached())
    }

    /// `record` is the element's row, with its key. The input is stopped if that row's text changes first,
    /// and a click that has begun is stopped if the key goes.
    pub async fn aim(
        &self,
        view: &View,
        element: u32,
        record: Option<(u32, Option<String>)>,
        input: &Input,
    ) -> Result<Result<Aimed, Obstacle>, Error> {
        let agent = self.agent(&view.frame);
        // Aiming scrolls. A document's origin never changes, and no other document has this element.
        self.permit(&agent, view.owner.clone())?;
        let probed =
            async { if view.is_unheard { self.tab.probe(&view.frame).await } else { Ok(()) } };
        // The page knows its rows by what they really say.
        let record = record.map(|(row, key)| (row, key.filter(|key| !key.contains(REDACTED))));
        let request =
            json!({ "op": "aim", "element": element, "record": record, "intent": input.intent() });
        let ((), (answer, mut before)) = tokio::try_join!(probed, agent.ask_with_pulse(request))?;
        self.permit(&agent, before.address.owner())?;
        let mut point: Point = match answer {
            Answer::Ready(point) => point,
            Answer::Obstacle(obstacle) => return Ok(Err(obstacle)),
        };
        let needs_point = !matches!(input, Input::Upload { .. } | Input::Reveal);
        for (above, (frame, element)) in (1..).zip(view.above.iter().filter(|_| needs_point)) {
            point = match self
                .agent(frame)
                .ask(json!({ "op": "through", "element": element, "point": point }))
                .await?
            {
                Answer::Ready(point) => point,
                Answer::Obstacle(Obstacle::Covered { by, .. }) => {
                    return Ok(Err(Obstacle::Covered { by, above }));
                }
                Answer::Obstacle(obstacle) => return Ok(Err(obstacle)),
            };
        }
        if !view.above.is_empty() {
            before = agent.pulse().await?;
        }
        Ok(Ok(Aimed {
            has_changed: before.changes != view.changes,
            point,
            frame: view.frame.clone(),
            before,
        }))
    }

    /// Gives the input, and waits for what the page does about it.
    pub async fn commit(
        &self,
        aimed: Aimed,
        input: &Input,
        plan: &Plan<'_>,
    ) -> Result<Result<(), Obstacle>, Error> {
        let (agent, started) = (self.agent(&aimed.frame), Instant::now());
        let debugger = self.trusted();
        let chooser = match (input, debugger) {
            (Input::Choose { files }, Some(debugger)) => Some((Chooser::expect(debugger), files)),
            (Input::Choose { .. }, None) => return Ok(Err(Obstacle::Unfit)),
            _ => None,
        };
        let given = async {
            let request = json!({ "op": "commit", "input": input, "trusted": debugger.is_some() });
            let (debugger, how) =
                match (agent.ask::<Answer<Option<String>>>(request).await?, debugger) {
                    (Answer::Obstacle(Obstacle::NoOption { options }), _) => {
                        let redactor = self.tab.redactor();
                        let options = options.iter().map(|option| redactor.text(option)).collect();
                        return Ok(Err(Obstacle::NoOption { options }));
                    }
                    (Answer::Obstacle(obstacle), _) => return Ok(Err(obstacle)),
                    (Answer::Ready(Some(how)), Some(debugger)) => (debugger, how),
                    (Answer::Ready(_), _) => return Ok(Ok(None)),
                };
            let sent = give(debugger, input, aimed.point, &how).await;
            // Another extension's frame can take the debugger away at any moment. The page knows how far we got.
            let was_cut = matches!(sent, Err(Error::NoDebugger(_)));
            sent.or_else(|error| if was_cut { Ok(()) } else { Err(error) })?;
            let request = json!({ "op": "disarm", "cut": was_cut });
            let (obstacle, after) = agent.ask_with_pulse::<Option<Obstacle>>(request).await?;
            match (obstacle, chooser) {
                (None, Some((chooser, files))) => {
                    Ok(chooser.answer(files).await?.map_or(Ok(None), Err))
                }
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
        self.follow_through(&aimed.frame, (aimed.before, after), (started, moment), plan)
            .await
            .map(Ok)
    }

    /// `view` is the frame that has the focus.
    pub async fn press(&self, view: &View, chord: &Chord, plan: &Plan<'_>) -> Result<(), Error> {
        let (agent, started) = (self.agent(&view.frame), Instant::now());
        let before = self.allow(&agent).await?;
        let debugger = self.trusted();
        let pressed = async {
            agent
                .tell(json!({ "op": "key", "key": debugger.is_none().then(|| chord.scripted()) }))
                .await?;
            let Some(debugger) = debugger else { return Ok(()) };
            send(debugger, chord.events().map(|event| ("Input.dispatchKeyEvent", event)).into())
                .await
        };
        match pressed.await {
            Ok(()) | Err(Error::Dialog(_) | Error::Closed) => {
                self.follow_through(&view.frame, (before, None), (started, Moment::Pressed), plan)
                    .await
            }
            Err(error) => Err(error),
        }
    }

    /// Scrolls what holds `element`, or the page.
    pub async fn scroll(
        &self,
        view: &View,
        element: Option<u32>,
        direction: Direction,
        plan: &Plan<'_>,
    ) -> Result<(), Error> {
        let (agent, started) = (self.agent(&view.frame), Instant::now());
        let before = self.allow(&agent).await?;
        agent.tell(json!({ "op": "scroll", "element": element, "direction": direction })).await?;
        self.follow_through(&view.frame, (before, None), (started, Moment::Touched), plan).await
    }

    /// Opens an address, and waits for it to load, or with a thorough plan to settle.
    pub async fn navigate(&self, url: &Url, plan: &Plan<'_>) -> Result<(), Error> {
        self.tab.guard().may_open(Hop { url, from: None, top: true, asked: true }).await?;
        let debugger = self.needed()?;
        let downloads = lock(&debugger.monitor.state).downloads.len();
        match debugger.navigate(url).await {
            Err(Error::Dialog(_)) => Ok(()),
            Err(Error::Network { .. })
                if lock(&debugger.monitor.state).downloads.len() > downloads =>
            {
                Ok(())
            }
            navigated => navigated.and(self.settle(plan).await),
        }
    }

    /// Whether some JavaScript gives a true value in the page's own world.
    pub async fn holds(&self, code: &str) -> Result<bool, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Evaluated {
            result: Returned,
            exception_details: Option<serde::de::IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct Returned {
            #[serde(default)]
            value: bool,
            #[serde(default)]
            description: String,
        }
        self.allow(&self.agent(&self.tab.main_frame())).await?;
        let code = code.trim().trim_end_matches(';');
        let is_body =
            code.starts_with("return ") || code.contains("; return ") || code.contains("\nreturn ");
        let code = if is_body { format!("() => {{{code}\n}}") } else { code.to_owned() };
        let expression =
            format!("(async (it) => !!await (typeof it == 'function' ? it() : it))(({code}\n))");
        let params = json!({ "expression": expression, "awaitPromise": true });
        let Evaluated { result, exception_details } =
            self.needed()?.call("Runtime.evaluate", params).await?;
        exception_details.map_or(Ok(result.value), |_| {
            Err(Error::thrown(&self.tab.redactor().text(&result.description)))
        })
    }

    fn needed(&self) -> Result<&Debugger, Error> {
        self.trusted().ok_or_else(|| Error::NoDebugger(self.scripted().unwrap_or_default()))
    }

    pub fn dialog(&self) -> Option<Dialog> {
        lock(&self.trusted()?.monitor.state).dialog.clone()
    }

    /// `text` is the answer to a prompt. Without it, the page gets the one that it suggested.
    pub async fn answer_dialog(
        &self,
        accept: bool,
        text: Option<&str>,
        plan: &Plan<'_>,
    ) -> Result<(), Error> {
        let debugger = self.needed()?;
        if let Some(url) =
            self.dialog().and_then(|dialog| Url::parse(&dialog.url).ok()).filter(Url::has_host)
        {
            self.tab.guard().may_act(&url)?;
        } else if let Some(url) = lock(&debugger.monitor.state).arrival.url.clone() {
            self.tab.guard().may_act(&url)?;
        }
        let mut trouble = debugger.monitor.trouble.subscribe();
        let suggestion = self.dialog().map(|dialog| dialog.suggestion).unwrap_or_default();
        let params = json!({ "accept": accept, "promptText": text.unwrap_or(&suggestion) });
        debugger.session().run("Page.handleJavaScriptDialog", params).await?;
        // The next dialog may open before we hear that this one has closed.
        let _ = tokio::time::timeout(Duration::from_secs(1), trouble.changed()).await;
        let before = Pulse { text: usize::MAX / 2, ..Pulse::default() };
        self.follow_through(
            &self.tab.main_frame(),
            (before, None),
            (Instant::now(), Moment::Pressed),
            plan,
        )
        .await
    }

    /// How many windows the page has opened, and the files that it has begun to download, since the last call.
    pub fn take_side_effects(&self) -> (usize, Vec<Download>) {
        let Some(debugger) = self.trusted() else { return (0, Vec::new()) };
        let state = &mut *lock(&debugger.monitor.state);
        (std::mem::take(&mut state.windows), std::mem::take(&mut state.downloads))
    }

    /// Waits for the tab's document to load, or with a thorough plan to settle.
    pub async fn settle(&self, plan: &Plan<'_>) -> Result<(), Error> {
        loop {
            match Reader::new(self.tab, plan).settle().await {
                Err(Error::Navigated) if Instant::now() < plan.deadline => {
                    sleep(Duration::from_millis(5)).await
                }
                Err(Error::Dialog(_) | Error::Closed) => return Ok(()),
                settled => return settled,
            }
        }
    }

    /// `after` is a pulse from since the input, if one has been taken.
    async fn follow_through(
        &self,
        frame: &FrameId,
        (before, after): (Pulse, Option<Pulse>),
        (started, moment): (Instant, Moment),
        plan: &Plan<'_>,
    ) -> Result<(), Error> {
        self.trusted().map(|debugger| lock(&debugger.monitor.state).touched.insert(frame.clone()));
        let mut reader = Reader::new(self.tab, plan);
        (reader.agent.frame, reader.pulse) = (frame.clone(), before);
        let answered = async {
            let after = match after {
                Some(after) => after,
                None => reader.agent.ask_with_pulse::<()>(json!({ "op": "yield" })).await?.1,
            };
            reader.await_input(after, started, moment).await
        };
        self.follow_navigation(answered.await, plan).await
    }

    /// Waits for all that the inputs so far have set off, before the page is closed or left.
    pub async fn finish(&self, plan: &Plan<'_>) -> Result<(), Error> {
        let frames = match self.trusted() {
            Some(debugger) => std::mem::take(&mut lock(&debugger.monitor.state).touched),
            None => [self.tab.main_frame()].into(),
        };
        for frame in frames {
            let (is_top, mut reader) =
                (frame == self.tab.main_frame(), Reader::new(self.tab, plan));
            reader.agent.frame = frame;
            match reader.await_rest().await {
                // The frame has gone, and its work with it.
                Err(error) if !is_top && !error.ends_tab() && error.kind() != "timeout" => {}
                rested => self.follow_navigation(rested, plan).await?,
            }
        }
        Ok(())
    }

    /// `waited` is how the wait on the old document has ended.
    async fn follow_navigation(
        &self,
        waited: Result<(), Error>,
        plan: &Plan<'_>,
    ) -> Result<(), Error> {
        let mut has_left = match waited {
            Ok(()) => false,
            Err(Error::Navigated) => true,
            Err(Error::Dialog(_) | Error::Closed) => return Ok(()),
            Err(error) => return Err(error),
        };
        if let Some(debugger) = self.trusted() {
            while lock(&debugger.monitor.state).navigating
                && debugger.monitor.trouble.borrow().is_none()
                && Instant::now() < plan.deadline
            {
                has_left = true;
                sleep(Duration::from_millis(2)).await;
            }
            debugger.take_diversion().and_then(|arrival| arrival.failure).map_or(Ok(()), Err)?;
        }
        if has_left { self.settle(plan).await } else { Ok(()) }
    }

    /// Asks the guard about the frame as it is now, and makes sure that its requests can be heard.
    async fn allow(&self, agent: &Agent<'_>) -> Result<Pulse, Error> {
        let pulse = agent.pulse().await?;
        self.permit(agent, pulse.address.owner())?;
        agent.listen(&pulse).await.map(|()| pulse)
    }

    fn permit(&self, agent: &Agent<'_>, owner: Option<Url>) -> Result<(), Error> {
        let owner = owner.ok_or_else(|| Refusal {
            message: "this page or frame belongs to no site, so nothing can allow acting in it"
                .to_owned(),
            hint: "Open a web page first.".to_owned(),
        })?;
        self.tab.guard().may_act(&owner)?;
        if let Some(debugger) = self.trusted().filter(|_| agent.frame == self.tab.main_frame()) {
            lock(&debugger.monitor.state).arrival.url = Some(owner);
        }
        Ok(())
    }

    fn agent(&self, frame: &FrameId) -> Agent<'a> {
        Agent { tab: self.tab, frame: frame.clone() }
    }
}
