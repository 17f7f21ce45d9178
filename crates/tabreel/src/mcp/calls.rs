//! Calls that outlast a client's patience. Each goes on by itself, and is found again by its handle or by its arguments.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tabreel_app::scripts::Status;
use tabreel_app::{App, Caller, Context, Definition, Error, ErrorKind, Part, Progress};
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

/// How long the result of a call that nobody has come back to is kept.
const KEPT_FOR: Duration = Duration::from_secs(3600);
/// After this long, the same arguments ask for a call that has ended to be done afresh.
const REPEATED_WITHIN: Duration = Duration::from_secs(120);
/// No client gives up sooner, so two calls that are closer together than this are both meant.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// Those whose results have not been given, by handle.
#[derive(Default)]
pub struct Calls(Mutex<HashMap<String, Arc<Call>>>);

/// Dropping it cancels the operation.
struct Call {
    handle: String,
    /// An operation's name and arguments.
    request: (&'static str, Value),
    began: Instant,
    waits: AtomicUsize,
    /// The request that began it has been cancelled, or answered with the handle.
    left: CancellationToken,
    state: watch::Receiver<State>,
    _task: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    stages: Vec<String>,
    ending: Option<(Result<Vec<Part>, Error>, Instant)>,
}

/// One request's wait for a call. Unless it [leaves](Self::leave), the call ends with the last wait for it.
pub struct Wait<'a> {
    calls: &'a Calls,
    is_leaving: bool,
    call: Arc<Call>,
    state: watch::Receiver<State>,
    /// How many stages it has been told of.
    told: usize,
}

pub enum News {
    Stage,
    Ended(Result<Vec<Part>, Error>),
}

impl Calls {
    /// A client that asks again for what it has had no result of gets that call, so that nothing is done twice.
    pub fn join_or_start(
        &self,
        app: &Arc<App>,
        operation: &Definition,
        arguments: Value,
        cancelled: &CancellationToken,
    ) -> Result<Wait<'_>, Error> {
        let (request, mut all) = ((operation.name, arguments), self.all());
        let is_repeated = |call: &&Arc<Call>| {
            call.request == request
                && !call.has_ended_before(REPEATED_WITHIN)
                && (call.left.is_cancelled() || call.began.elapsed() > LEAST_PATIENCE)
        };
        let call = match all.values().find(is_repeated) {
            Some(earlier) => earlier.clone(),
            None => Arc::new(Call::start(app, operation, request.1, cancelled.child_token())?),
        };
        all.insert(call.handle.clone(), call.clone());
        Ok(self.wait_for(call))
    }

    pub fn join(&self, handle: &str) -> Result<Wait<'_>, Error> {
        let call = self.all().get(handle).cloned().ok_or_else(|| {
            let hint = "Its result has been given. A script's past runs are kept.";
            Error::new(ErrorKind::NotFound, format!("no call has the handle {handle:?}"), hint)
        })?;
        Ok(self.wait_for(call))
    }

    fn wait_for(&self, call: Arc<Call>) -> Wait<'_> {
        let state = call.state.clone();
        let told = state.borrow().stages.len().saturating_sub(1);
        call.waits.fetch_add(1, Ordering::Relaxed);
        Wait { calls: self, is_leaving: false, call, state, told }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, Arc<Call>>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, call| !call.has_ended_before(KEPT_FOR));
        all
    }
}

impl Call {
    fn start(
        app: &Arc<App>,
        operation: &Definition,
        arguments: Value,
        left: CancellationToken,
    ) -> Result<Self, Error> {
        let (sender, state) = watch::channel(State::default());
        let telling = sender.clone();
        let context = Context::new(app.clone(), Caller::Mcp, move |progress| {
            let has_ended =
                matches!(progress, Progress::Step(step) if step.status != Status::Running);
            if !has_ended && !matches!(progress, Progress::Text(_)) {
                telling.send_modify(|state| state.stages.push(progress.message().to_owned()));
            }
        });
        // In a task of its own, so that even a panic gives an answer.
        let work =
            AbortOnDropHandle::new(tokio::spawn((operation.call)(context, arguments.clone())));
        let task = tokio::spawn(async move {
            let result = work.await.map_err(Error::internal).flatten().map(|it| it.into_parts());
            sender.send_modify(|state| state.ending = Some((result, Instant::now())));
        });
        Ok(Self {
            handle: tabreel_home::random_id(6)?,
            request: (operation.name, arguments),
            began: Instant::now(),
            waits: AtomicUsize::new(0),
            left,
            state,
            _task: AbortOnDropHandle::new(task),
        })
    }

    fn has_ended_before(&self, ago: Duration) -> bool {
        self.state.borrow().ending.as_ref().is_some_and(|(_, at)| at.elapsed() > ago)
    }
}

impl Wait<'_> {
    pub async fn news(&mut self) -> News {
        let told = self.told;
        let has_news = |state: &State| state.stages.len() > told || state.ending.is_some();
        let Ok(state) = self.state.wait_for(has_news).await else {
            return News::Ended(Err(Error::cancelled()));
        };
        match state.ending.as_ref().filter(|_| state.stages.len() == told) {
            Some((result, _)) => News::Ended(result.clone()),
            None => {
                self.told += 1;
                News::Stage
            }
        }
    }

    /// The latest that it has been told of.
    pub fn stage(&self) -> String {
        let latest = self.state.borrow().stages.get(self.told.wrapping_sub(1)).cloned();
        latest.unwrap_or_else(|| "Working...".to_owned())
    }

    /// The call goes on. Returns its handle.
    pub fn leave(mut self) -> String {
        self.call.left.cancel();
        self.is_leaving = true;
        self.call.handle.clone()
    }
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        let is_last = self.call.waits.fetch_sub(1, Ordering::Relaxed) == 1;
        if is_last && !self.is_leaving {
            self.calls.all().remove(&self.call.handle);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_repeat_joins_a_call_that_a_client_may_have_given_up_on() {
        let folder = tempfile::tempdir().unwrap();
        let app = App::new(tabreel_home::Home::at(folder.path()), Default::default());
        let (calls, operation) = (Calls::default(), tabreel_app::operations::find("list_scripts"));
        let (operation, cancelled) = (operation.unwrap(), CancellationToken::new());
        let ask = || calls.join_or_start(&app, operation, Value::Null, &cancelled).unwrap();
        let first = ask();
        let handle = first.call.handle.clone();
        assert_ne!(ask().call.handle, handle);
        tokio::time::advance(LEAST_PATIENCE * 3).await;
        let mut again = ask();
        assert_eq!(again.call.handle, handle);
        drop(first);
        assert!(matches!(again.news().await, News::Ended(Ok(_))));
        drop(again);
        assert!(calls.all().is_empty());

        let first = ask();
        cancelled.cancel();
        assert_eq!(ask().call.handle, first.call.handle);
    }
}
