//! The recording that the popup has started. It goes on after the popup closes.

use std::sync::mpsc;

use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_app::scripts::{Recorded, Recording, ScriptFile};
use tabreel_app::{Context, Error, Warning};
use tokio::sync::{Mutex, oneshot};
use tokio::task::JoinHandle;

pub struct Recorder {
    extension: mpsc::Sender<String>,
    running: Mutex<Option<Running>>,
}

struct Running {
    tab: String,
    stop: oneshot::Sender<()>,
    task: JoinHandle<Result<Recorded, Error>>,
}

#[derive(Deserialize)]
pub struct Start {
    tab: String,
    /// What to name the script after.
    name: String,
}

impl Recorder {
    pub fn new(extension: mpsc::Sender<String>) -> Self {
        Self { extension, running: Mutex::default() }
    }

    pub async fn start(&self, context: &Context, Start { tab, name }: Start) -> Result<(), Error> {
        let mut running = self.running.lock().await;
        if running.as_ref().is_some_and(|running| !running.task.is_finished()) {
            return Err(Error::usage("a recording is under way", "Finish it first."));
        }
        let file = ScriptFile::unused(&context.app.home, &name)?;
        let (script, extension) = (file.name.clone(), self.extension.clone());
        let recording = Recording::start(context, file, None, None, Some(&tab)).await?;
        let show = move |so_far: Option<(&[String], &[Warning])>| {
            let recording = so_far.map_or(Value::Null, |(steps, warnings)| {
                json!({ "script": script, "steps": steps, "warnings": warnings })
            });
            let _ = extension.send(
                json!({ "method": "Tabreel.activity", "params": { "recording": recording } })
                    .to_string(),
            );
        };
        show(Some((&[], &[])));
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            let recorded = recording
                .finish(async { stopped.await.unwrap_or_default() }, |steps, warnings| {
                    show(Some((steps, warnings)))
                })
                .await;
            show(None);
            recorded
        });
        *running = Some(Running { tab, stop, task });
        Ok(())
    }

    /// The one that is being recorded.
    pub async fn tab(&self) -> Option<String> {
        let running = self.running.lock().await;
        running.as_ref().filter(|it| !it.task.is_finished()).map(|it| it.tab.clone())
    }

    pub async fn stop(&self) -> Result<Recorded, Error> {
        let running = self.running.lock().await.take();
        let Running { stop, task, .. } =
            running.ok_or_else(|| Error::usage("nothing is being recorded", "Press Record."))?;
        let _ = stop.send(());
        task.await.map_err(Error::internal)?
    }
}
