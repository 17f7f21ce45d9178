//! The native host. The browser starts it, and it ends when the extension's port closes.

mod frames;
mod native;
mod pages;
mod recording;
mod router;
mod studio;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabreel_app::{App, Error, Flags, hosts, jobs, setup};
use tabreel_browser::link::socket::Stream;
use tabreel_home::Home;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio_util::task::AbortOnDropHandle;

use router::{Action, Client, Router};

/// Keeps the host from spinning while it is out of file descriptors.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

#[derive(Default, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub folders: Folders,
    /// Print the build and end
    #[arg(long)]
    pub build: bool,
    /// What the browser adds: the extension's origin, and on Windows a window's handle
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    from_browser: Vec<String>,
}

/// For what a browser or a timer starts, with none of the user's variables.
#[derive(Default, clap::Args)]
pub struct Folders {
    #[arg(long, hide = true, requires_all = ["data", "state"])]
    config: Option<PathBuf>,
    #[arg(long, hide = true)]
    data: Option<PathBuf>,
    #[arg(long, hide = true)]
    state: Option<PathBuf>,
}

enum Input {
    /// None when the port has closed.
    Extension(Option<String>),
    Client(Client, Option<String>),
}

impl Folders {
    pub fn home(&self) -> Result<Home, Error> {
        match (self.config.clone(), self.data.clone(), self.state.clone()) {
            (Some(config), Some(data), Some(state)) => Ok(Home { config, data, state }),
            _ => Home::find(),
        }
    }
}

pub async fn run(home: Home) -> Result<(), Error> {
    let mut listener = hosts::listen(&home)?;
    // The popup is about this browser, whatever address the settings give for another.
    let app =
        App::new(home, Flags { only_host: Some(listener.address.clone()), ..Flags::default() });
    let _ticking = AbortOnDropHandle::new(tokio::spawn(jobs::keep_ticking(app.home.clone())));
    let (inputs, mut received) = mpsc::unbounded_channel();
    let from_extension = inputs.clone();
    let extension =
        native::open(move |message| drop(from_extension.send(Input::Extension(message))));

    let pages = Arc::new(pages::Pages::new(app.clone(), extension.clone()));
    let mut router = Router::default();
    let mut clients = HashMap::<Client, UnboundedSender<String>>::new();
    let mut requests = HashMap::<u64, AbortOnDropHandle<()>>::new();
    for number in 0.. {
        let actions = tokio::select! {
            accepted = listener.accept() => {
                match accepted {
                    Ok(stream) => {
                        let (sender, outgoing) = mpsc::unbounded_channel();
                        clients.insert(Client(number), sender);
                        tokio::spawn(serve(Client(number), stream, inputs.clone(), outgoing));
                    }
                    Err(error) => {
                        tracing::warn!("a client could not be accepted: {error}");
                        tokio::time::sleep(ACCEPT_BACKOFF).await;
                    }
                }
                continue;
            }
            input = received.recv() => match input {
                Some(Input::Extension(Some(message))) => router.hear_extension(&message),
                Some(Input::Client(client, Some(message))) => router.hear_client(client, &message),
                Some(Input::Client(client, None)) => {
                    clients.remove(&client);
                    router.lose_client(client)
                }
                Some(Input::Extension(None)) | None => break,
            },
        };
        for action in actions {
            match action {
                Action::ToExtension(message) => drop(extension.send(message)),
                Action::ToClient(client, message) => {
                    drop(clients.get(&client).map(|to| to.send(message)))
                }
                Action::Check(client, id) => {
                    tokio::spawn(check(app.clone(), id, clients.get(&client).cloned()));
                }
                Action::Run(request) => {
                    requests.retain(|_, task| !task.is_finished());
                    let number = request.request;
                    let running = pages.clone().answer(request, router.hello());
                    requests.insert(number, AbortOnDropHandle::new(tokio::spawn(running)));
                }
                Action::Cancel(request) => drop(requests.remove(&request)),
            }
        }
    }
    drop(requests);
    pages.close().await;
    tabreel_app::TabSecrets(&app.home).forget_closed(&router.hello().id, &[]);
    app.close().await;
    Ok(())
}

async fn check(app: Arc<App>, id: u64, client: Option<UnboundedSender<String>>) {
    let answer = json!({ "id": id, "result": setup::check_settings(&app).await });
    let _ = client.map(|client| client.send(answer.to_string()));
}

/// Carries one client's messages, each of which ends in NUL.
async fn serve(
    client: Client,
    stream: Stream,
    inputs: UnboundedSender<Input>,
    mut outgoing: UnboundedReceiver<String>,
) {
    let (reader, mut writer) = tokio::io::split(stream);
    let reading = async {
        let mut messages = BufReader::new(reader).split(0);
        while let Ok(Some(message)) = messages.next_segment().await {
            let _ = inputs
                .send(Input::Client(client, Some(String::from_utf8_lossy(&message).into_owned())));
        }
    };
    let writing = async {
        while let Some(message) = outgoing.recv().await {
            if writer.write_all((message + "\0").as_bytes()).await.is_err() {
                break;
            }
        }
    };
    tokio::select! {
        () = reading => {}
        () = writing => {}
    }
    let _ = inputs.send(Input::Client(client, None));
}
