//! `tabreel serve`: the operations over HTTP, on loopback.

mod failure;
mod gate;
mod openapi;
mod stream;
mod studio;
mod tab_reader;

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::Value;
use tabreel_app::{App, Caller, Context, Error, ErrorKind, operations};
use tabreel_studio::Studio;
use tokio::net::TcpListener;

use failure::Failure;
pub use studio::Authenticator;

const LARGEST_BODY: usize = 16 << 20;

#[derive(Clone)]
struct Server {
    app: Arc<App>,
    studio: Arc<Studio>,
    port: u16,
    auth: Option<Arc<Authenticator>>,
}

type Body = Result<Bytes, BytesRejection>;

/// `on_listening` gets the port, which is any free one if `port` is 0. With `auth`, the Studio is served too.
pub async fn serve(
    app: &Arc<App>,
    port: u16,
    auth: Option<Arc<Authenticator>>,
    on_listening: impl FnOnce(u16),
) -> Result<(), Error> {
    let failed = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::AddrInUse => Error::new(
            ErrorKind::PortInUse,
            format!("port {port} is in use"),
            "Stop the program that has it, which may be another `tabreel serve`, or choose another with --port.",
        ),
        _ => Error::new(
            ErrorKind::Io,
            format!("port {port} could not be opened: {error}"),
            "Choose another with --port.",
        ),
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
    let server = Server {
        app: app.clone(),
        studio: Studio::new(app.clone()),
        auth,
        port: listener.local_addr().map_err(failed)?.port(),
    };
    let _claim = app.home.claim_port(server.port)?;
    tabreel_home::token(&app.home)?;
    let _practice = match server.auth {
        Some(_) => Some(studio::serve_practice(&server.studio, server.port).await.map_err(failed)?),
        None => None,
    };
    on_listening(server.port);

    let routes = Router::new()
        .route("/api/extract", post(tab_reader::extract))
        .route("/api/navigate_and_extract", post(tab_reader::navigate_and_extract))
        .route("/api/current_tab", get(tab_reader::current_tab))
        .route("/api/health", get(tab_reader::health))
        .route("/api/stream-extract", get(stream::upgrade))
        .route("/api/v1/{name}", post(operation))
        .route(
            "/api/openapi.json",
            get(async |State(server): State<Server>| Json(openapi::document(server.port))),
        )
        .merge(if server.auth.is_some() { studio::routes() } else { Router::new() })
        .route_service("/mcp", crate::mcp::http_service(app, LARGEST_BODY))
        .fallback(async || {
            Failure(Error::new(
                ErrorKind::NotFound,
                "there is no such route",
                "See /api/openapi.json.",
            ))
        })
        .method_not_allowed_fallback(async || {
            Failure(Error::new(
                ErrorKind::MethodNotAllowed,
                "this route takes another method",
                "See /api/openapi.json.",
            ))
        })
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(server.clone(), gate::admit))
        .with_state(server);
    axum::serve(listener, routes).await.map_err(failed)
}

async fn operation(
    State(server): State<Server>,
    Path(name): Path<String>,
    body: Body,
) -> Result<Json<Value>, Failure> {
    Ok(Json((operations::find(&name)?.call)(server.context(), parse(body)?).await?.json))
}

impl Server {
    fn context(&self) -> Context {
        Context::new(self.app.clone(), Caller::Http, |_| {})
    }
}

/// An empty body stands for no arguments, and any content type will do.
fn parse(body: Body) -> Result<Value, Error> {
    let body = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            Error::new(ErrorKind::TooLarge, "the request is over 16 MB", "Send less.")
        }
        _ => Error::usage(rejection.body_text(), "Send it again."),
    })?;
    if body.trim_ascii().is_empty() {
        return Ok(Value::Object(Default::default()));
    }
    serde_json::from_str(&tabreel_home::decode(&body).text).map_err(|error| {
        Error::usage(format!("the request is not JSON: {error}"), "Send a JSON object.")
    })
}
