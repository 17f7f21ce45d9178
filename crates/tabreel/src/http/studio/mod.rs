//! The Studio's routes.

mod auth;
mod practice;
mod socket;

use std::io::Write;

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};
use tabreel_app::{Caller, Context, Error, ErrorKind};
use tabreel_home::Home;

use super::{Body, Failure, Server, parse};
pub use auth::Authenticator;
pub use practice::serve_practice;

/// Whatever gets into the page from a site or a model can run nothing, and fetch nothing.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const LARGEST_FILE: usize = u32::MAX as usize;

pub(super) fn routes() -> Router<Server> {
    Router::new()
        .route("/", get(async || asset("index.html")))
        .route("/assets/{name}", get(async |Path(name): Path<String>| asset(&name)))
        .route("/studio/enter", post(enter))
        .route("/studio/api/{name}", post(operation))
        .route("/studio/file", post(file))
        .route("/studio/socket", get(socket::upgrade))
}

fn asset(name: &str) -> Result<Response, Failure> {
    let found = tabreel_web::STUDIO.iter().find(|(known, _)| *known == name);
    let (_, content) = found.ok_or_else(|| {
        Error::new(ErrorKind::NotFound, "there is no such file", "Reload the page.")
    })?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
    ];
    Ok((headers, *content).into_response())
}

async fn enter(State(server): State<Server>, link: String) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "key": server.auth.map(|auth| auth.redeem(&link)).transpose()? })))
}

/// Progress goes over the socket, under the id that the window gave its call.
async fn operation(
    State(server): State<Server>,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, Failure> {
    let call = headers.get("x-tabreel-call").and_then(|id| id.to_str().ok()).map(str::to_owned);
    let context = Context::new(server.app, Caller::Studio, move |progress| {
        if let (Some(auth), Some(call)) = (&server.auth, &call) {
            let _ = auth.progress.send(json!({ "progress": { "call": call, "phase": progress.phase(), "message": progress.message() } }));
        }
    });
    Ok(Json(server.studio.call(&name, context, parse(body)?).await?))
}

#[derive(Deserialize)]
struct Sent {
    name: String,
    /// The id that an operation will find it by. Without it, the file goes to the uploads folder.
    upload: Option<String>,
}

async fn file(
    State(server): State<Server>,
    Query(Sent { name, upload }): Query<Sent>,
    body: axum::body::Body,
) -> Result<Json<Value>, Failure> {
    let home = &server.app.home;
    // Each upload has a folder of its own, since two scripts may well send two files of one name.
    let own = tabreel_home::random_id(4)?;
    let folder =
        upload.map_or_else(|| Ok(home.data.join("uploads").join(&own)), |id| home.incoming(&id))?;
    let plain = std::path::Path::new(&name).file_name().filter(|plain| **plain == *name);
    let path =
        folder.join(plain.ok_or_else(|| {
            Error::usage(format!("{name:?} is no file's name"), "Rename the file.")
        })?);
    // It is opened to append, and Windows does not let such a handle empty a file.
    Home::write(&path, b"")?;
    let (mut file, mut pieces, mut size) = (Home::open(&path)?, body.into_data_stream(), 0);
    while let Some(piece) = pieces.next().await {
        size += piece.as_ref().map_or(0, |piece| piece.len());
        let written = match piece {
            _ if size > LARGEST_FILE => Err(Error::new(
                ErrorKind::TooLarge,
                format!("{name} is larger than 4 GB"),
                "Split it.",
            )),
            Ok(piece) => file.write_all(&piece).map_err(|error| Error::file(&path, &error)),
            Err(error) => Err(Error::usage(error, "Send it again.")),
        };
        written.inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    }
    Ok(Json(format!("{own}/{name}").into()))
}
