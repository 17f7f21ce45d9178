//! The practice site. It has a port of its own, since Tabreel never acts on the Studio's.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use axum::Router;
use axum::extract::{Path, State};
use axum::response::Html;
use axum::routing::{get, post};
use tabreel_studio::Studio;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

/// It takes the port after the Studio's if it can, so that scripts for it keep working.
pub async fn serve_practice(
    studio: &Studio,
    studio_port: u16,
) -> std::io::Result<AbortOnDropHandle<std::io::Result<()>>> {
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, studio_port.wrapping_add(1))).await
    {
        Ok(listener) => listener,
        Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?,
    };
    let _ = studio.practice.set(format!("http://{}/practice", listener.local_addr()?));
    // The design is kept here, because each run has a browser that remembers nothing.
    type Design = State<Arc<AtomicU8>>;
    let page = async |State(design): Design| {
        Html(tabreel_web::PRACTICE.replace(
            "data-design=\"0\"",
            &format!("data-design=\"{}\"", design.load(Ordering::Relaxed)),
        ))
    };
    let redesign = async |State(design): Design, Path(number): Path<u8>| {
        design.store(number, Ordering::Relaxed)
    };
    let routes = Router::new()
        .route("/practice", get(page))
        .route("/design/{number}", post(redesign))
        .with_state(Arc::default());
    Ok(AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, routes).into_future())))
}
