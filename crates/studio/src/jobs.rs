//! Recording and running in the live view.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabreel_app::scripts::{Input, PastRun, Person, Run, Standing, Status, check_inputs};
use tabreel_app::{Caller, Deadline, Error, Files, Progress, Via};
use tabreel_browser::{Browser, TabId, Unleased};
use tabreel_locate::Stability;
use tabreel_runner::record::Recorder;
use tabreel_script::{Action, Draft, Path, Recorded, Transcribed, text};
use tokio::sync::{Notify, oneshot};

use crate::assistant::Trigger;
use crate::editing::{refusal, settled};
use crate::editor::Editor;
use crate::fields::{Control, Field, is_date};
use crate::state::{Mode, Picked, Shown, version_of};
use crate::workspace::{Job, Listener, Workspace};
use crate::{Context, Studio};

/// A key is held back meanwhile, and one that has waited longer is dropped anyway.
const LISTENER_SECONDS: f64 = 15.0;

/// The person at the Studio, who has filled the inputs in beforehand.
struct StudioUser(Arc<Studio>, Arc<Notify>);

impl Workspace {
    pub async fn record(&mut self, context: &Context) -> Result<(), Error> {
        self.stop_job(&context.studio).await;
        self.editor.declare()?;
        self.show_start(context, false).await?;
        let recorder = self.recorder(context).await?;
        let on_change = transcribe(context.studio.detached(), self.editor.clone())?;
        context.studio.change(|state| state.is_at_end = true);
        let (editor, before) = (self.editor.clone(), self.editor.file.read()?.data);
        self.start(&context.studio, Mode::Recording, |stopped| async move {
            let ended = recorder.run(async { stopped.await.unwrap_or_default() }, on_change).await;
            ended.and_then(|_| split_into_steps(&editor, &before))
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

    /// From the start, it has a fresh tab. With `via` the user's, it leaves the live view alone.
    pub async fn run(
        &mut self,
        context: &Context,
        inputs: Map<String, Value>,
        span: (Option<Path>, Option<Path>),
        via: Via,
    ) -> Result<(), Error> {
        self.stop_job(&context.studio).await;
        self.editor.declare()?;
        let (studio, editor, (document, ..)) =
            (context.studio.clone(), self.editor.clone(), self.editor.file.load()?);
        let (inputs, shown) = checked(context, &editor, inputs)?;
        let is_live = via != Via::User;
        if is_live {
            self.open_view(context, span.0.is_none()).await?;
        }
        let (person, watching) =
            (Arc::new(StudioUser(studio.clone(), self.go_on.clone())), studio.clone());
        let (is_to_end, is_whole) = (span.1.is_none(), span == (None, None));
        let run = Run {
            inputs,
            span,
            tab: is_live.then(|| studio.shown_tab()).transpose()?,
            via: (!is_live).then_some(via),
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
            (state.progress, state.run, state.picked, state.is_at_end) = Default::default();
            state.run_version = version_of(&document.text);
        });
        self.start(&studio, Mode::Running, |stopped| async move {
            let (studio, started) = (&editor.studio, jiff::Timestamp::now());
            let tab = run.tab.as_deref().and_then(TabId::parse);
            let ended = tokio::select! {
                result = run.start(&context) => Some(result),
                _ = stopped => None,
            };
            // The run had the view's downloads come to a folder of its own.
            if let Some((browser, tab)) = studio.app.running_own_browser().zip(tab) {
                let _ = browser.download_into(&tab, &studio.app.home.downloads()).await;
            }
            let run = match ended.transpose()? {
                Some(result) => PastRun::new(result, started, shown, is_whole),
                None => {
                    let mut steps: Vec<_> =
                        studio.state.borrow().progress.values().cloned().collect();
                    steps.retain(|step| step.status != Status::Running);
                    steps.sort_by_key(|step| step.path.top());
                    let run = PastRun::stopped(started, shown, steps, via)?;
                    studio.app.keep_run(&editor.file, &run).await.map(|()| run)?
                }
            };
            editor.refresh();
            (run.standing == Standing::Failed).then(|| Trigger::Failure.fire(studio));
            studio.change(|state| {
                state.is_at_end = is_live && is_to_end && run.result.status == Status::Passed;
                state.run = Some(run.into());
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

type Values = Map<String, Value>;

/// Refuses values that the run would only stumble over halfway. Returns what to give it, and that as it may be shown.
fn checked(
    context: &Context,
    editor: &Editor,
    mut given: Values,
) -> Result<(Values, Values), Error> {
    let fields = Shown::of(&context.app.home, &editor.file)?.inputs;
    for Field { input, control, is_used, .. } in &fields {
        if !is_used && input.required {
            // The form does not ask for it, and nothing reads it.
            let anything = input.options.first().map_or("0", String::as_str);
            given.entry(&input.name).or_insert(anything.into());
        }
        let Some(value) = given.get(&input.name).map(text).filter(|it| *is_used && !it.is_empty())
        else {
            continue;
        };
        match control {
            Control::File => drop(
                Files::new(context, Some(&editor.file.path))
                    .find(&value)
                    .map_err(|error| Error { hint: "Choose the file again.".into(), ..error })?,
            ),
            Control::Date if !is_date(&value) => {
                return Err(Error::usage(
                    format!("{value} is not a date"),
                    "Choose a day from the calendar.",
                ));
            }
            _ => {}
        }
    }
    let inputs: Vec<_> = fields.iter().map(|field| field.input.clone()).collect();
    let shown = check_inputs(context, &inputs, &given)?;
    Ok((given, shown))
}

/// A recording is written as one change, since a later gesture may merge earlier steps. Undo takes back one step at a time.
fn split_into_steps(editor: &Editor, before: &Value) -> Result<(), Error> {
    let (document, count) =
        (editor.file.read()?, |data: &Value| data["steps"].as_array().map_or(0, Vec::len));
    let stage = |length| {
        let mut data = document.data.clone();
        data["steps"].as_array_mut()?.truncate(length);
        settled(&editor.studio.app.home, &document, data).ok()
    };
    editor.split_last((count(before) + 1..count(&document.data)).filter_map(stage))
}

/// Keeps the script's end in step with the draft, and shows the latest element's cards.
fn transcribe(
    context: Context,
    editor: Arc<Editor>,
) -> Result<impl FnMut(&Draft) -> Result<(), Error> + Send, Error> {
    let ((base, script, _), lock) = (editor.file.load()?, editor.file.lock()?);
    let typed = editor.file.remembered(&context.app.home, &script.name)?;
    let before = Transcribed { data: base.data.clone(), lock, typed, options: Default::default() };
    editor.attached().clear();
    let first = editor.version()?;
    let (mut version, mut count, mut missed) = (first.clone(), 0, 0);
    Ok(move |draft: &Draft| {
        if let Some(gesture) = draft.missed.get(std::mem::replace(&mut missed, draft.missed.len()))
        {
            let error = Error::usage(gesture, "Do it another way, or add a step for it by hand.");
            context.studio.change(|state| state.error = Some(error));
        }
        let Some(latest) = draft.steps.last() else { return Ok(()) };
        let Transcribed { data, lock, typed, options } =
            with_copies(draft, &editor.attached()).added_to(&before);
        editor.file.remember(&context.app.home, &script.name, typed)?;
        editor.file.remember_options(&context.app.home, &script.name, options)?;
        let continues = version != first;
        version = editor
            .write(&version, continues, |_| Ok((base.with(&data).map_err(refusal)?, lock)))?;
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
