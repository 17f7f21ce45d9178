//! Watching for a refusal: what is kept of each input, and when the page is judged.
//!
//! A look at the page costs as much as a click, so only an input that has sent something gets one of
//! its own. Any other is judged by the look that the next input takes, or at the end.

use std::sync::Arc;
use std::time::Duration;

use tabreel_browser::act::{FrameSnapshot, look};
use tabreel_browser::inspect::{Log, LoggedRequest, screened};
use tabreel_browser::wait::Poll;
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, has_phrase};
use tabreel_page::NodeId;
use tabreel_script::{Action, Path, Quoting, Step, text};

use super::{Run, Status};
use crate::Error;
use crate::attempt::Done;
use crate::execute::Prepared;
use crate::refusal::{Evidence, Intent, Next, Said, Sight, judge, plain_complaints};

const SUBMITTING: &str = "save|submit|send|create|add|update|apply|confirm|continue|next|finish|done|ok|\
    publish|post|register|sign up|sign in|log in|login|pay|order|book|buy|reserve|verify|invite|rename|\
    speichern|senden|absenden|weiter|anmelden|enregistrer|envoyer|valider|suivant|guardar|enviar|siguiente";
const DISMISSING: &str = "cancel|close|back|reset|clear|dismiss|abbrechen|annuler|cancelar";
const MOST_REMEMBERED: usize = 200;
const WORDS_WITHIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Watch {
    /// The page before the first input to its form.
    found: Option<Look>,
    latest: Option<Input>,
    entered: Vec<String>,
    /// Something has been entered since the last submission.
    has_entries: bool,
    settled: Vec<Said>,
    /// The address and the notices after the latest submission, which may have faded by the end.
    pub last_seen: Option<(String, Vec<String>)>,
}

#[derive(Clone)]
struct Look {
    snapshots: Arc<Vec<FrameSnapshot>>,
    /// The one that the input went to.
    at: usize,
}

#[derive(Clone)]
struct Input {
    path: Path,
    /// Its place among the run's results.
    result: usize,
    tab: tabreel_browser::TabId,
    intent: Intent,
    found: Look,
    before: Look,
    /// How many requests the tab had made before it.
    requests: u64,
}

/// How things stood just before an input.
pub(super) struct Start {
    requests: u64,
    /// For a key that has no element, and so takes no look of its own.
    snapshots: Option<Vec<FrameSnapshot>>,
}

impl Run<'_> {
    pub(super) async fn before_input(
        &mut self,
        step: &Step,
        prepared: &Prepared,
    ) -> Result<Start, Error> {
        if prepared.action.leaves_page() {
            self.judge_now(Next::Nothing).await?;
            (self.watch.latest, self.watch.found, self.watch.last_seen) = (None, None, None);
        }
        let is_bare_enter = step.target().is_none() && is_enter(&prepared.action);
        let snapshots = if is_bare_enter { look(self.tab(), &[], true).await.ok() } else { None };
        let requests = self.tab().attached().map_or(0, |it| it.inspector().requests_so_far());
        Ok(Start { requests, snapshots })
    }

    pub(super) async fn after_input(
        &mut self,
        step: &Step,
        Prepared { action, .. }: &Prepared,
        start: Start,
        done: Option<Done>,
    ) -> Result<(), Error> {
        if action.leaves_page() || matches!(action, Action::Hover | Action::Scroll(_)) {
            return Ok(());
        }
        let node = done.as_ref().map(|done| done.found.node);
        let own =
            done.map(|done| (done.snapshots, done.found.snapshot)).or(start.snapshots.map(|all| {
                let has_focus = |it: &FrameSnapshot| {
                    it.page.descendants(it.page.root()).any(|node| {
                        it.page.attr(node, ":focused").is_some() && it.page.tag(node) != "body"
                    })
                };
                let at = all.iter().rposition(has_focus).unwrap_or(0);
                (all, at)
            }));
        let own = own.map(|(snapshots, at)| Look { snapshots: Arc::new(snapshots), at });
        // What the input before this one has brought late shows in the look that this one took.
        let may_be_late = |it: &Input| matches!(it.intent, Intent::Submit | Intent::MaySubmit);
        if let Some(own) =
            own.as_ref().filter(|_| self.watch.latest.as_ref().is_some_and(may_be_late))
        {
            let next = if action.is_entry() { Next::Entry } else { Next::Other };
            self.judge(Some(&own.snapshots), next, Some(start.requests)).await?;
        }
        let earlier = self.watch.latest.take();
        let Some(before) = own.or(earlier.as_ref().map(|it| it.before.clone())) else {
            return Ok(());
        };
        let intent = self.intent_of(action, &before, node);
        let is_same_form = |found: &Look| {
            let page = |look: &Look| look.frame().map(|it| (it.document.clone(), it.url.clone()));
            page(found) == page(&before) && earlier.is_some_and(|it| it.intent != Intent::Submit)
        };
        let found = self.watch.found.take().filter(is_same_form).unwrap_or_else(|| before.clone());
        self.watch.found = Some(found.clone());
        if action.is_entry() {
            let entered = action.clone().texts_mut().to_vec();
            keep_latest(&mut self.watch.entered, entered);
        }
        self.watch.has_entries = match intent {
            Intent::Type | Intent::Choose => true,
            Intent::Submit => false,
            _ => self.watch.has_entries,
        };
        let (path, result) = (step.path.clone(), self.steps.len().saturating_sub(1));
        let (tab, requests) = (self.tab().id(), start.requests);
        self.watch.latest = Some(Input { path, result, tab, intent, found, before, requests });
        let has_written = || self.requests_after(requests).iter().any(LoggedRequest::is_write);
        let has_dialog = self.tab().attached().is_some_and(|driver| driver.dialog().is_some());
        if intent == Intent::Submit || intent != Intent::Type && (has_dialog || has_written()) {
            self.judge_now(self.next_after(step)).await?;
        }
        Ok(())
    }

    /// The latest input was no entry, so a step that fails after it may have failed because of it.
    pub(super) fn has_pressed(&self) -> bool {
        self.watch
            .latest
            .as_ref()
            .is_some_and(|it| !matches!(it.intent, Intent::Type | Intent::Choose))
    }

    /// Adds to a step's error what the page has answered the latest submission with.
    pub(super) fn with_answer(&self, error: Error, snapshots: Option<&[FrameSnapshot]>) -> Error {
        let is_submission = |it: &&Input| matches!(it.intent, Intent::Submit | Intent::MaySubmit);
        let input = self.watch.latest.as_ref().filter(is_submission);
        let before = input.and_then(|input| input.before.snapshots.first());
        let Some((before, after)) = before.zip(snapshots.and_then(<[_]>::first)) else {
            return error;
        };
        let said =
            plain_complaints(&Dom::new(&before.page), &Dom::new(&after.page), &self.watch.entered);
        if said.is_empty() {
            return error;
        }
        let message = format!("{error}; the page now says \"{}\"", said.join(" "));
        Error::new(error.kind(), message, error.hint())
    }

    pub(super) fn has_acted_in_frame(&self) -> bool {
        self.watch.found.as_ref().is_some_and(|found| found.at > 0)
    }

    async fn judge_now(&mut self, next: Next) -> Result<(), Error> {
        let Some(input) = &self.watch.latest else { return Ok(()) };
        let snapshots = look(self.tab(), &[], input.before.at > 0).await.ok();
        self.judge(snapshots.as_deref(), next, None).await
    }

    /// Judges the latest input. `snapshots` is None where the page cannot be looked at, and `until` is
    /// how many requests there were before a later input.
    pub(super) async fn judge(
        &mut self,
        snapshots: Option<&[FrameSnapshot]>,
        next: Next,
        until: Option<u64>,
    ) -> Result<(), Error> {
        let tab = self.tab().id();
        let Some(input) = self.watch.latest.clone().filter(|it| it.tab == tab) else {
            return Ok(());
        };
        let mut requests = self.requests_after(input.requests);
        let later = until.map_or(0, |until| self.requests_after(until).len());
        requests.truncate(requests.len().saturating_sub(later));
        let dialog = self.tab().attached().and_then(|driver| driver.dialog());
        let alert = dialog.filter(|it| it.r#type == "alert" && snapshots.is_none());
        let after = match (snapshots, &alert) {
            (Some(snapshots), _) => input.before.sight_in(snapshots),
            (None, Some(alert)) => input.before.sight().with_alert(alert.message.clone()),
            (None, None) => return Ok(()),
        };
        let top = snapshots.unwrap_or(&input.before.snapshots).first();
        let said = after.said.iter().map(|said| said.text.clone()).collect();
        if until.is_none() && next != Next::Nothing {
            self.watch.last_seen = top.map(|top| (top.url.clone(), said));
        }
        if after.said.is_empty() && !requests.iter().any(LoggedRequest::has_failed) {
            return Ok(());
        }
        let given =
            self.job.variables.0.iter().filter(|(name, _)| !self.outputs.contains_key(*name));
        let mut values: Vec<_> =
            given.map(|(_, value)| text(value)).chain(self.watch.entered.clone()).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        // The recorder does not hear what the browser's own alerts say.
        let recorded: Option<Vec<_>> =
            self.job.lock.alerts().filter(|_| alert.is_none()).map(|alerts| {
                alerts.iter().map(|it| self.fill(it, Quoting::Text).unwrap_or(it.clone())).collect()
            });
        let evidence = Evidence {
            found: &input.found.sight(),
            before: &input.before.sight(),
            after: &after,
            intent: input.intent,
            next,
            requests: &requests,
            values: &values,
            recorded: recorded.as_deref(),
            settled: &self.watch.settled,
        };
        let Some(mut refusal) = judge(&evidence) else { return Ok(()) };
        // A request is refused before the page's words about it have faded in.
        let mut poll = Poll::within(WORDS_WITHIN);
        while refusal.said.is_empty() && until.is_none() && alert.is_none() && poll.again().await {
            let Ok(later) = look(self.tab(), &[], input.before.at > 0).await else { break };
            let after = &input.before.sight_in(&later);
            refusal = judge(&Evidence { after, ..evidence }).unwrap_or(refusal);
        }
        // An alert of the browser's is gone once it is answered, and the next one is a new one.
        keep_latest(
            &mut self.watch.settled,
            refusal.said.iter().filter(|_| alert.is_none()).cloned(),
        );
        self.watch.latest = None;
        if self.expects(&input.path, &refusal, &values, alert.is_some()).await {
            return Ok(());
        }
        if let Some(request) = refusal.request.take() {
            let log = Log { requests: vec![request], ..Log::default() };
            refusal.request = screened(log, self.tab(), &[]).requests.pop();
        }
        self.blame(&input);
        let hint = "Check the inputs. If the script is meant to go on, follow the step with an `if` or an `assert` about that message, or put it in a `try`.";
        Err(Error::new(ErrorKind::Refused, refusal.message(), hint))
    }

    /// A refusal that has come late is still that input's failure.
    fn blame(&mut self, input: &Input) {
        self.at = Some(input.path.clone());
        if let Some(result) =
            self.steps.get_mut(input.result).filter(|it| it.status == Status::Passed)
        {
            result.status = Status::Failed;
            self.job.environment.report(result);
        }
    }

    fn requests_after(&self, count: u64) -> Vec<LoggedRequest> {
        self.tab().attached().map(|it| it.inspector().requests_after(count)).unwrap_or_default()
    }

    fn intent_of(&self, action: &Action, before: &Look, node: Option<NodeId>) -> Intent {
        match action {
            Action::Dialog { accept: true, .. } => Intent::Submit,
            Action::Dialog { .. } => Intent::Click,
            _ if action.is_typed() => Intent::Type,
            Action::Press(_) if is_enter(action) => match before.frame() {
                Some(frame) if is_line_break_or_pick(&Dom::new(&frame.page), node) => {
                    Intent::Choose
                }
                _ => Intent::Submit,
            },
            Action::Press(_) => Intent::Type,
            Action::Click(_) => before.frame().zip(node).map_or(Intent::Click, |(frame, node)| {
                intent_of_click(&Dom::new(&frame.page), node, self.watch.has_entries)
            }),
            _ => Intent::Choose,
        }
    }
}

impl Look {
    fn frame(&self) -> Option<&FrameSnapshot> {
        self.snapshots.get(self.at)
    }

    fn sight(&self) -> Sight {
        self.sight_in(&self.snapshots)
    }

    /// The tab's own document, and the frames of the site that the input went to. What an advertisement says is beside the point.
    fn sight_in(&self, snapshots: &[FrameSnapshot]) -> Sight {
        let origin = |frame: &FrameSnapshot| frame.owner.as_ref().map(url::Url::origin);
        let frames = snapshots.iter().skip(1).filter(|frame| {
            self.at > 0 && self.frame().is_some_and(|own| origin(own) == origin(frame))
        });
        let mut all = frames.chain(snapshots.first());
        let Some(first) = all.next() else { return Sight::default() };
        let mut sight = Sight::of(&first.url, &first.document, &Dom::new(&first.page));
        all.for_each(|frame| sight.add(&frame.document, &Dom::new(&frame.page)));
        sight
    }
}

fn intent_of_click(dom: &Dom, node: NodeId, has_entries: bool) -> Intent {
    let node = dom.control_at(node);
    let has = |name| dom.page.attr(node, name).is_some();
    if dom.takes_value(node) || dom.role(node) == "option" {
        return Intent::Choose;
    }
    let name = dom.name(node);
    let is_called = |words: &str| words.split('|').any(|word| has_phrase(&name, word));
    let is_in_form = has("form") || dom.page.ancestors(node).any(|it| dom.page.tag(it) == "form");
    let submits = match dom.page.tag(node) {
        "button" => dom.page.attr(node, "type").is_none_or(|kind| kind == "submit"),
        _ => matches!(dom.input_type(node), "submit" | "image"),
    };
    let is_button = matches!(dom.role(node), "button" | "");
    let opens = has("aria-haspopup") || has("aria-expanded");
    if opens && !is_called(SUBMITTING) {
        Intent::Open
    } else if opens || is_called(DISMISSING) && !(is_in_form && submits) {
        Intent::Click
    } else if is_in_form && submits || has_entries && is_button && is_called(SUBMITTING) {
        Intent::Submit
    } else if has_entries && is_button || is_called(SUBMITTING) && (has_entries || is_button) {
        Intent::MaySubmit
    } else {
        Intent::Click
    }
}

/// In a text area Enter begins a line, and in an open list it takes an option.
fn is_line_break_or_pick(dom: &Dom, node: Option<NodeId>) -> bool {
    let focused = || dom.elements().find(|node| dom.page.attr(*node, ":focused").is_some());
    node.or_else(focused).is_some_and(|node| {
        dom.role(node) == "textbox" && dom.page.tag(node) != "input"
            || dom.page.attr(node, "aria-expanded") == Some("true")
    })
}

fn is_enter(action: &Action) -> bool {
    matches!(action, Action::Press(keys) if keys.iter().any(|key| key.to_lowercase().ends_with("enter")))
}

fn keep_latest<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    list.extend(more);
    list.drain(..list.len().saturating_sub(MOST_REMEMBERED));
}
