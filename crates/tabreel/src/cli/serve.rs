//! `tabreel serve`, `tabreel studio` and `tabreel token`.

use std::sync::Arc;

use serde_json::json;
use tabreel_app::{App, Error, Exit};
use tabreel_home::Home;

use super::{Terminal, person};
use crate::http::Authenticator;

pub async fn run(port: u16, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let announce = |port| {
        let url = format!("http://127.0.0.1:{port}");
        let _ =
            terminal.result(&json!({ "url": url, "port": port }), || format!("Listening on {url}"));
        terminal.note("Each request needs the header `Authorization: Bearer TOKEN`. `tabreel token` prints it.");
    };
    crate::http::serve(app, port, None, announce).await.map(|()| Exit::Done)
}

pub async fn studio(
    port: u16,
    open: bool,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Exit, Error> {
    let (auth, (listening, port_in_use)) =
        (Arc::new(Authenticator::default()), tokio::sync::oneshot::channel());
    let inviting = async {
        let port: u16 = port_in_use.await.map_err(Error::internal)?;
        loop {
            let link = format!("http://127.0.0.1:{port}/#link={}", auth.new_link()?);
            terminal.result(&json!({ "url": link, "port": port }), || link.clone())?;
            terminal.note("The link works once. Press Enter for another, or Ctrl-C to end.");
            if open && let Err(error) = open::that_detached(&link) {
                terminal.note(&format!(
                    "warning: no browser could be opened ({error}). Paste the link into one."
                ));
            }
            person::enter().await;
        }
    };
    tokio::select! {
        biased;
        served = crate::http::serve(app, port, Some(auth.clone()), |port| listening.send(port).unwrap_or_default()) => served.map(|()| Exit::Done),
        failed = inviting => failed,
    }
}

pub fn token(new: bool, home: &Home, terminal: &Terminal) -> Result<Exit, Error> {
    let token = if new { tabreel_home::replace_token(home) } else { tabreel_home::token(home) }?;
    terminal.result(&json!({ "token": token }), || token.clone())
}
