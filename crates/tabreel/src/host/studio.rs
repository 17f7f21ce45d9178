//! The Studio that the popup opens. It is served from the first time that it is asked for, until the browser closes.

use std::sync::Arc;
use std::thread::JoinHandle;

use tabreel_app::{App, Error, ErrorKind, Flags};
use tabreel_home::Home;
use tokio::sync::{Mutex, mpsc, oneshot};

use crate::http::{Authenticator, serve};

#[derive(Default)]
pub struct StudioServer(Mutex<Option<Serving>>);

struct Serving {
    port: u16,
    auth: Arc<Authenticator>,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl StudioServer {
    /// A link that works once.
    pub async fn link(&self, home: &Home) -> Result<String, Error> {
        let mut serving = self.0.lock().await;
        let Serving { port, auth, .. } = match serving.take().filter(|it| !it.thread.is_finished())
        {
            Some(running) => serving.insert(running),
            None => serving.insert(start(home.clone()).await?),
        };
        Ok(format!("http://127.0.0.1:{port}/#link={}", auth.new_link()?))
    }

    pub async fn close(&self) {
        if let Some(Serving { stop, thread, .. }) = self.0.lock().await.take() {
            let _ = (stop.send(()), thread.join());
        }
    }
}

/// On threads of its own, since the host has one, which every other program's messages pass through.
async fn start(home: Home) -> Result<Serving, Error> {
    let (auth, (stop, stopped), (tell, mut told)) =
        (Arc::new(Authenticator::default()), oneshot::channel(), mpsc::unbounded_channel());
    // A window's drafts are kept by its address, so the last port is taken again if it is free.
    let (own, note) = (auth.clone(), home.state.join("studio-port"));
    let last = Home::read(&note)?.trim().parse().unwrap_or(0);
    let thread = std::thread::spawn(move || {
        let Ok(runtime) = tokio::runtime::Runtime::new() else { return };
        let app = App::new(home, Flags::default());
        let serve_on =
            |port| serve(&app, port, Some(own.clone()), |port| drop(tell.send(Ok(port))));
        let serving = async {
            match serve_on(last).await {
                Err(error) if error.kind == ErrorKind::PortInUse => serve_on(0).await,
                served => served,
            }
        };
        runtime.block_on(async {
            tokio::select! {
                Err(error) = serving => drop(tell.send(Err(error))),
                _ = stopped => {}
            }
            app.close().await;
        });
        runtime.shutdown_background();
    });
    let port: u16 =
        told.recv().await.ok_or_else(|| Error::internal("the Studio did not start"))??;
    Home::write(&note, port.to_string().as_bytes())?;
    Ok(Serving { port, auth, stop, thread })
}
