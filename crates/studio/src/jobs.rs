//! Recording and running in the live view.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabreel_app::scripts::{Input, Person, Run, Status};
use tabreel_app::{Caller, Deadline, Error, Progress};
use tabreel_browser::{Browser, TabId, Unleased};
use tabreel_locate::Stability;
use tabreel_runner::record::Recorder;
use tabreel_script::{Action, Draft, Path, Recorded, Transcribed};
use tokio::sync::{Notify, oneshot};

use crate::assistant::Trigger;
use crate::editing::refusal;
use crate::editor::Editor;
use crate::state::{Mode, Picked, version_of};
use crate::workspace::{Job, Listener, Workspace};
use crate::{Context, Studio};

/// A key is held back meanwhile, and one that has waited longer is dropped anyway.
const LISTENER_SECONDS: f64 = 15.0;

/// The person at the Studio, who has filled the inputs in beforehand.
struct StudioUser(Arc<Studio>, Arc<Notify>);

impl Workspace {
    pub async fn record(&mut self, context: &Context) -> Result<(), Error> {
        self.stop_job(&context.studio).await;
        self.show_start(context, false).await?;
        let recorder = self.recorder(context).await?;
        let on_change = transcribe(context.studio.detached(), self.editor.clone())?;
        context.studio.change(|state| state.is_at_end = true);
        self.start(&context.studio, Mode::Recording, |stopped| async move {
            recorder.run(async { stopped.await.unwrap_or_default() }, on_change).await.map(drop)
        });
        Ok(())
    }

    /// Called before the person types, so that a password is known by the time a page repeats it.
    pub async fn listen_for_secrets(&mut self, context: &Context) -> Result<(), Error> {
        let tab = context.studio.shown_tab()?;
        let is_heard = |it: &Listener| it.tab == tab && !it.job.task.is_finished();
        let is_recording = context.studio.state.borrow().mode == Mode::Recording;
        if is_recording || self.listener.as_ref().is_some_and(is_heard) {
            return Ok(());
        }
        if let Some(Listener { job, .. }) = self.listener.take() {
            job.end().await;
        }
        let recorder = context
            .within(Deadline::after(Some(LISTENER_SECONDS))?, self.recorder(context))
            .await?;
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            let stop = async { stopped.await.unwrap_or_default() };
            let _ = recorder.run(stop, |_| Ok::<_, Error>(())).await;
        });
        self.listener = Some(Listener { tab, job: Job { stop, task } });
        Ok(())
    }

    /// For the tab on show. What it hears typed into secret fields joins the tab's secrets.
    async fn recorder(&self, context: &Context) -> Result<Recorder, Error> {
        let browser = Arc::new(Unleased(context.app.own_browser().await?));
        let id =
            TabId::parse(&context.studio.shown_tab()?).ok_or(tabreel_browser::Error::Closed)?;
        let tab = browser.take(&id, context.anonymous_policy()).await?;
        let top = tabreel_browser::act::look_at_top(tab.as_ref()).await?;
        Ok(Recorder::start(browser, context.anonymous_policy(), tab, &top.url, &top.url).await?)
    }

    /// From the start, it has a fresh tab.
    pub async fn run(
        &mut self,
        context: &Context,
        inputs: Map<String, Value>,
        span: (Option<Path>, Option<Path>),
    ) -> Result<(), Error> {
        self.stop_job(&context.studio).await;
        let (studio, editor, (document, ..)) =
            (context.studio.clone(), self.editor.clone(), self.editor.file.load()?);
        self.open_view(context, span.0.is_none()).await?;
        let (person, watching) =
            (Arc::new(StudioUser(studio.clone(), self.go_on.clone())), studio.clone());
        let is_to_end = span.1.is_none();
        let run = Run {
            inputs,
            span,
            tab: Some(studio.shown_tab()?),
            person: Some(person),
            ..Run::of(editor.file.clone())
        };
        let context =
            tabreel_app::Context::new(studio.app.clone(), Caller::Studio, move |progress| {
                if let Progress::Step(step) = progress {
                    watching.change(|state| {
                        (state.paused, _) =
                            (None, state.progress.insert(step.path.to_string(), step.clone()))
                    });
                }
            });
        studio.change(|state| {
            (state.progress, state.result, state.picked, state.is_at_end) = Default::default();
            state.result_version = version_of(&document.text);
        });
        self.start(&studio, Mode::Running, |stopped| async move {
            let result = tokio::select! {
                result = run.start(&context) => result?,
                _ = stopped => return Ok(()),
            };
            editor.refresh();
            (result.status == Status::Failed).then(|| Trigger::Failure.fire(&editor.studio));
            editor.studio.change(|state| {
                state.is_at_end = is_to_end && result.status == Status::Passed;
                state.result = Some(result);
            });
            Ok(())
        });
        Ok(())
    }

    fn start<F: Future<Output = Result<(), Error>> + Send + 'static>(
        &mut self,
        studio: &Arc<Studio>,
        mode: Mode,
        work: impl FnOnce(oneshot::Receiver<()>) -> F,
    ) {
        let (studio, (stop, stopped)) = (studio.clone(), oneshot::channel());
        studio.change(|state| (state.mode, state.error) = (mode, None));
        let work = work(stopped);
        let task = tokio::spawn(async move {
            let error = work.await.err();
            studio.change(|state| {
                (state.mode, state.paused, state.error) = (Mode::Idle, None, error);
                state.progress.retain(|_, step| step.status != Status::Running);
            });
        });
        self.job = Some(Job { stop, task });
    }
}

/// Keeps the script's end in step with the draft, and shows the latest element's cards.
fn transcribe(
    context: Context,
    editor: Arc<Editor>,
) -> Result<impl FnMut(&Draft) -> Result<(), Error> + Send, Error> {
    let ((base, script, _), lock) = (editor.file.load()?, editor.file.lock()?);
    let typed = editor.file.remembered(&context.app.home, &script.name)?;
    let before = Transcribed { data: base.data.clone(), lock, typed };
    editor.attached().clear();
    let (mut version, mut count) = (version_of(&editor.file.text()?), 0);
    let mut missed = 0;
    Ok(move |draft: &Draft| {
        if let Some(gesture) = draft.missed.get(std::mem::replace(&mut missed, draft.missed.len()))
        {
            let error = Error::usage(gesture, "Do it another way, or add a step for it by hand.");
            context.studio.change(|state| state.error = Some(error));
        }
        let Some(latest) = draft.steps.last() else { return Ok(()) };
        let Transcribed { data, lock, typed } =
            with_copies(draft, &editor.attached()).added_to(&before);
        editor.file.remember(&context.app.home, &script.name, typed)?;
        version = editor
            .write(&version, count > 0, |_| Ok((base.with(&data).map_err(refusal)?, lock)))?;
        let is_new = std::mem::replace(&mut count, draft.steps.len()) < draft.steps.len();
        let (Some(pointer), Some(steps)) = (latest.on.clone(), data["steps"].as_array()) else {
            return Ok(());
        };
        // The step's own locators, which may have gained a variable.
        let locators =
            steps.last().and_then(|step| step["locators"].as_array()).cloned().unwrap_or_default();
        let picked = Picked {
            path: Some(Path::at(steps.len() - 1)),
            ..Picked::of(tabreel_script::Pointer { locators, ..pointer }, "click")
        };
        let is_weak = picked.cards.iter().all(|card| card.stability == Stability::Low);
        context.studio.change(|state| state.picked = Some(picked));
        (is_new && is_weak).then(|| Trigger::WeakStep.fire(&context.studio));
        Ok(())
    })
}

/// A page tells only the names of the files that it was given. `copies` says where each is kept, in order.
fn with_copies(draft: &Draft, copies: &[String]) -> Draft {
    let (mut draft, mut copies) = (draft.clone(), copies);
    for step in &mut draft.steps {
        let Recorded::Action(Action::Upload(files)) = &mut step.what else { continue };
        for file in files {
            let at = copies.iter().position(|copy| copy.rsplit('/').next() == Some(file));
            if let Some((copy, rest)) = at.and_then(|at| copies.get(at..)?.split_first()) {
                (*file, copies) = (copy.clone(), rest);
            }
        }
    }
    draft
}

impl Person for StudioUser {
    fn give(&self, _: &Input) -> Option<String> {
        None
    }

    fn go_on(&self, message: &str) -> BoxFuture<'static, ()> {
        let go_on = self.1.clone().notified_owned();
        self.0.change(|state| state.paused = Some(message.to_owned()));
        Box::pin(go_on)
    }
}
