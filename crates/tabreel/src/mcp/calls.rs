//! Calls that outlast a client's patience. Each goes on by itself, and is found again by its handle or by its arguments.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use serde_json::Value;
use tabreel_app::scripts::Status;
use tabreel_app::{App, Caller, Context, Definition, Error, ErrorKind, Outcome, Progress};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::task::AbortOnDropHandle;

/// How long the result of a call that nobody has come back to is kept.
const KEPT_FOR: Duration = Duration::from_secs(3600);

/// After this long, the same arguments ask for a call that has ended to be done afresh.
const REPEATED_WITHIN: Duration = Duration::from_secs(120);

/// An operation's name and arguments.
type Request = (&'static str, Value);

/// Dropping it cancels the operation.
pub struct Call {
    pub handle: String,
    request: Arc<Request>,
    task: AbortOnDropHandle<Result<Outcome, Error>>,
    stages: UnboundedReceiver<String>,
    /// The latest.
    pub stage: String,
}

pub enum News {
    Stage,
    Ended(Result<Outcome, Error>),
}

#[derive(Default)]
pub struct Parked {
    /// Those that nobody is waiting for, each with the time since when.
    idle: Mutex<HashMap<String, (Call, Instant)>>,
    /// By handle, all that have ever been, and still live.
    known: Mutex<HashMap<String, Weak<Request>>>,
}

impl Call {
    fn start(app: &Arc<App>, operation: &Definition, arguments: Value) -> Result<Self, Error> {
        let (sender, stages) = unbounded_channel();
        let context = Context::new(app.clone(), Caller::Mcp, move |progress| {
            let has_ended =
                matches!(progress, Progress::Step(step) if step.status != Status::Running);
            if !has_ended && !matches!(progress, Progress::Text(_)) {
                let _ = sender.send(progress.message().to_owned());
            }
        });
        let handle = tabreel_home::random_id(6)?;
        let task =
            AbortOnDropHandle::new(tokio::spawn((operation.call)(context, arguments.clone())));
        Ok(Self {
            handle,
            request: Arc::new((operation.name, arguments)),
            task,
            stages,
            stage: "Working...".to_owned(),
        })
    }

    pub async fn news(&mut self) -> News {
        tokio::select! {
            biased;
            Some(stage) = self.stages.recv() => {
                self.stage = stage;
                News::Stage
            }
            ended = &mut self.task => News::Ended(ended.map_err(Error::internal).flatten()),
        }
    }
}

impl Parked {
    /// A client that asks again for what it has had no result of gets that call, so that nothing is done twice.
    pub fn resume_or_start(
        &self,
        app: &Arc<App>,
        operation: &Definition,
        arguments: Value,
    ) -> Result<Call, Error> {
        let is_same = |request: &Request| request.0 == operation.name && request.1 == arguments;
        let earlier = self
            .all()
            .extract_if(|_, (call, since)| {
                is_same(&call.request)
                    && (!call.task.is_finished() || since.elapsed() < REPEATED_WITHIN)
            })
            .next();
        if let Some((_, (call, _))) = earlier {
            return Ok(call);
        }
        let is_awaited = |(handle, request): &(&String, &Weak<Request>)| {
            request.upgrade().is_some_and(|it| is_same(&it)) && !self.all().contains_key(*handle)
        };
        if let Some((handle, _)) = self.known().iter().find(is_awaited) {
            let message = format!("the same call is still running, with the handle {handle:?}");
            return Err(Error::new(ErrorKind::Exists, message, "Wait for its result."));
        }
        Call::start(app, operation, arguments)
    }

    pub fn resume(&self, handle: &str) -> Result<Call, Error> {
        self.all().remove(handle).map(|(call, _)| call).ok_or_else(|| {
            let hint =
                "Its result has been given, or is being waited for. A script's past runs are kept.";
            Error::new(ErrorKind::NotFound, format!("no call has the handle {handle:?}"), hint)
        })
    }

    pub fn park(&self, call: Call) {
        self.known().insert(call.handle.clone(), Arc::downgrade(&call.request));
        self.all().insert(call.handle.clone(), (call, Instant::now()));
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, Weak<Request>>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|_, request| request.strong_count() > 0);
        known
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, (Call, Instant)>> {
        let mut all = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, (call, since)| !call.task.is_finished() || since.elapsed() < KEPT_FOR);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_call_that_is_being_waited_for_is_not_begun_again() {
        let folder = tempfile::tempdir().unwrap();
        let app = App::new(tabreel_home::Home::at(folder.path()), Default::default());
        let (parked, operation) =
            (Parked::default(), tabreel_app::operations::find("list_scripts"));
        let operation = operation.unwrap();
        let ask = || parked.resume_or_start(&app, operation, Value::Null);
        let first = ask().unwrap();
        let handle = first.handle.clone();
        parked.park(first);
        let awaited = parked.resume(&handle).unwrap();
        assert_eq!(ask().err().map(|error| error.kind), Some(ErrorKind::Exists));
        drop(awaited);
        assert_ne!(ask().unwrap().handle, handle);
    }
}
