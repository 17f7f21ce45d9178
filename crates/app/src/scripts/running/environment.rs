//! What a run gets from outside the browser: files, a model and a person.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use base64::prelude::*;
use tabreel_browser::act::Upload;
use tabreel_model::{Image, Message, Model, Request, Source, quote};
use tabreel_runner::Error;
use tabreel_runner::run::{Environment, Question, StepResult};

use crate::files::Files;
use crate::scripts::Person;
use crate::{Context, ErrorKind, Progress};

pub struct RunEnvironment {
    context: Context,
    files: Files,
    person: Option<Arc<dyn Person>>,
    /// Where the browser puts this run's downloads.
    pub incoming: PathBuf,
    /// The user's own browser keeps its downloads wherever the user has told it to.
    pub sees_downloads: bool,
    saved: Mutex<Vec<String>>,
}

impl RunEnvironment {
    pub fn new(
        context: &Context,
        files: Files,
        person: Option<Arc<dyn Person>>,
        run: &str,
    ) -> Self {
        let incoming = files.downloads().join(format!(".{run}"));
        Self {
            context: context.clone(),
            files,
            person,
            incoming,
            sees_downloads: true,
            saved: Mutex::default(),
        }
    }

    /// Keeps the downloads that no step has taken. Returns all the files that were saved.
    pub fn finish(self) -> Vec<String> {
        let _ = self.keep_downloads();
        std::mem::take(&mut self.saved.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn arrived(&self) -> Vec<(PathBuf, String)> {
        let files = fs::read_dir(&self.incoming).into_iter().flatten().flatten();
        let named =
            files.map(|file| (file.path(), file.file_name().to_string_lossy().into_owned()));
        let mut all: Vec<_> = named.filter(|(path, _)| path.is_file()).collect();
        all.sort_by_key(|(path, _)| fs::metadata(path).and_then(|file| file.modified()).ok());
        all
    }

    fn keep(&self, path: Option<&str>, name: &str, from: &PathBuf) -> Result<String, Error> {
        let file = File::open(from).map_err(|error| crate::Error::file(from, &error))?;
        let saved = self.note(self.files.write(path, name, file)?);
        let _ = fs::remove_file(from);
        Ok(saved)
    }

    fn note(&self, saved: String) -> String {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner).push(saved.clone());
        saved
    }

    async fn ask(
        &self,
        Question { prompt, material, png, schema }: Question,
    ) -> Result<String, crate::Error> {
        let model = Model::connect(&self.context.app.settings()?.model_config()).await?;
        let shape = schema
            .as_ref()
            .map(|schema| format!("\nAnswer with JSON alone, to this schema: {schema}"))
            .unwrap_or_default();
        let text = format!(
            "{}\n{prompt}{shape}",
            quote(&[Source { label: "the page".into(), text: material }])
        );
        if tabreel_model::estimate_tokens(&text) > model.context_tokens() * 3 / 4 {
            let hint =
                "Give the step locators for the part that matters, or raise `context_tokens`.";
            return Err(crate::Error::new(
                ErrorKind::TooLarge,
                format!("the page is too long for {}", model.name()),
                hint,
            ));
        }
        let images = png
            .map(|png| Image {
                media_type: "image/png".into(),
                base64: BASE64_STANDARD.encode(png),
            })
            .into_iter()
            .collect();
        let request = Request {
            messages: vec![Message::User { text, images }],
            schema,
            ..Request::default()
        };
        Ok(model.chat(&request, &|_| {}).await?.text)
    }
}

#[async_trait]
impl Environment for RunEnvironment {
    fn report(&self, step: &StepResult) {
        self.context.report(Progress::Step(step.clone()));
    }

    fn read_file(&self, name: &str) -> Result<Upload, Error> {
        Ok(self.files.read(name)?)
    }

    fn write_file(&self, path: Option<&str>, name: &str, content: &[u8]) -> Result<String, Error> {
        Ok(self.note(self.files.write(path, name, content)?))
    }

    fn keep_downloads(&self) -> Result<(), Error> {
        self.arrived().iter().try_for_each(|(from, name)| self.keep(None, name, from).map(drop))
    }

    fn take_download(
        &self,
        path: Option<&str>,
        name: Option<&str>,
    ) -> Result<Option<String>, Error> {
        if !self.sees_downloads {
            return Ok(name.map(str::to_owned));
        }
        let found =
            self.arrived().into_iter().max_by_key(|(_, arrived)| Some(arrived.as_str()) == name);
        found.map(|(from, name)| self.keep(path, &name, &from)).transpose()
    }

    async fn ask_model(&self, question: Question) -> Result<String, Error> {
        Ok(self.ask(question).await?)
    }

    async fn await_person(&self, message: &str) {
        self.context.report(Progress::Note(format!("Waiting for you: {message}")));
        match &self.person {
            Some(person) => person.go_on(message).await,
            None => std::future::pending().await,
        }
    }
}

impl Drop for RunEnvironment {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.incoming);
    }
}
