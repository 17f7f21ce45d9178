//! Calls that outlast a client's patience. Each goes on by itself, and is found again by its handle or by its arguments.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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

/// Dropping it cancels the operation.
pub struct Call {
    pub handle: String,
    request: (&'static str, Value),
    task: AbortOnDropHandle<Result<Outcome, Error>>,
    stages: UnboundedReceiver<String>,
    /// The latest.
    pub stage: String,
}

pub enum News {
    Stage,
    Ended(Result<Outcome, Error>),
}

/// Those that nobody is waiting for, each with the time since when.
#[derive(Default)]
pub struct Parked(Mutex<HashMap<String, (Call, Instant)>>);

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
            request: (operation.name, arguments),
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
        let is_same = |call: &Call| call.request.0 == operation.name && call.request.1 == arguments;
        let earlier = self
            .all()
            .extract_if(|_, (call, since)| {
                is_same(call) && (!call.task.is_finished() || since.elapsed() < REPEATED_WITHIN)
            })
            .next();
        earlier.map_or_else(|| Call::start(app, operation, arguments), |(_, (call, _))| Ok(call))
    }

    pub fn resume(&self, handle: &str) -> Result<Call, Error> {
        self.all().remove(handle).map(|(call, _)| call).ok_or_else(|| {
            let hint =
                "Its result has been given, or is being waited for. A script's past runs are kept.";
            Error::new(ErrorKind::NotFound, format!("no call has the handle {handle:?}"), hint)
        })
    }

    pub fn park(&self, call: Call) {
        self.all().insert(call.handle.clone(), (call, Instant::now()));
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, (Call, Instant)>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, (call, since)| !call.task.is_finished() || since.elapsed() < KEPT_FOR);
        all
    }
}
