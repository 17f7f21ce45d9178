//! Requests from the popup, the options page and the context menu. They come from the user, so they may change grants and settings.

use std::sync::{Arc, mpsc};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabreel_app::{App, Caller, Context, Error, VERSION, hosts};
use tabreel_browser::link::Hello;
use tabreel_home::{Home, Sites};
use tabreel_studio::Studio;
use url::Url;

use super::recording::Recorder;
use super::studio::StudioServer;

#[derive(Debug, Deserialize)]
pub struct Request {
    pub request: u64,
    operation: String,
    #[serde(default)]
    arguments: Value,
}

#[derive(Deserialize)]
struct SiteState {
    url: String,
}

pub struct Pages {
    studio: Arc<Studio>,
    recorder: Recorder,
    server: StudioServer,
    extension: mpsc::Sender<String>,
}

impl Pages {
    pub fn new(app: Arc<App>, extension: mpsc::Sender<String>) -> Self {
        let (recorder, server) = (Recorder::new(extension.clone()), StudioServer::default());
        Self { studio: Studio::new(app), recorder, server, extension }
    }

    pub async fn answer(self: Arc<Self>, request: Request, hello: Hello) {
        let (Request { request, operation, arguments }, extension) =
            (request, self.extension.clone());
        let tell = move |news: Value| {
            let message =
                json!({ "method": "Tabreel.news", "params": { "request": request, "news": news } });
            let _ = extension.send(message.to_string());
        };
        let report = tell.clone();
        let mut context = Context::new(self.studio.app.clone(), Caller::Popup, move |progress| {
            report(
                json!({ "progress": { "phase": progress.phase(), "message": progress.message() } }),
            );
        });
        context.recorded_tab = self.recorder.tab().await;
        tell(match self.run(&operation, arguments, context, hello).await {
            Ok(result) => json!({ "result": result }),
            Err(error) => json!({ "error": error }),
        });
    }

    pub async fn close(&self) {
        self.server.close().await;
    }

    async fn run(
        &self,
        operation: &str,
        arguments: Value,
        context: Context,
        hello: Hello,
    ) -> Result<Value, Error> {
        if hello.extension != hello.host {
            return Err(hosts::mismatch(&hello.extension, &hello.host));
        }
        let home = &context.app.home;
        match operation {
            "site_state" => site_state(home, &hello, parse(arguments)?),
            "start_recording" => {
                self.recorder.start(&context, parse(arguments)?).await.map(|()| Value::Null)
            }
            "stop_recording" => Ok(json!(self.recorder.stop().await?)),
            "save_selection" => Ok(json!(context.save_selection(parse(arguments)?).await?)),
            "studio_link" => Ok(self.server.link(home).await?.into()),
            name => self.studio.call(name, context, arguments).await,
        }
    }
}

fn site_state(home: &Home, hello: &Hello, SiteState { url }: SiteState) -> Result<Value, Error> {
    let (sites, url) = (Sites::load(home)?, Url::parse(&url).ok());
    Ok(json!({
        "browser": hello.id,
        "version": VERSION,
        "granted": url.as_ref().is_some_and(|url| sites.grants(url)),
        "blocked_by": url.as_ref().and_then(|url| sites.block_on(url)),
    }))
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Error> {
    serde_json::from_value(arguments).map_err(Error::internal)
}
