//! The test site: the pages in `site/`, and the few routes that they need.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use tokio::runtime::Runtime;

use crate::{Anthropic, provider_rules};

#[derive(Default)]
struct Shared {
    log: Mutex<Vec<String>>,
    design: AtomicUsize,
    hook_status: AtomicUsize,
    model: Mutex<Anthropic>,
    published: Mutex<HashMap<String, Vec<u8>>>,
}

/// Served until it is dropped. `127.0.0.1`, `localhost` and any name under `.test` are its different sites.
pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

impl Site {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (port, shared) = (listener.local_addr().unwrap().port(), Arc::<Shared>::default());
        let routes =
            Router::new().route("/socket", get(socket)).fallback(answer).with_state(shared.clone());
        runtime.spawn(async { axum::serve(listener, routes).await });
        Self { port, shared, _runtime: runtime }
    }

    pub fn url(&self, path: &str) -> String {
        self.url_on("127.0.0.1", path)
    }

    pub fn url_on(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    /// Adds a page, and returns its address.
    pub fn publish(&self, path: &str, page: Vec<u8>) -> String {
        self.shared.published.lock().unwrap().insert(path.to_owned(), page);
        self.url(path)
    }

    /// Whether any request, written as `METHOD HOST PATH`, contained `text`.
    pub fn saw(&self, text: &str) -> bool {
        self.count(text) > 0
    }

    pub fn count(&self, text: &str) -> usize {
        self.shared.log.lock().unwrap().iter().filter(|line| line.contains(text)).count()
    }

    /// The site is also a model server, at `/v1/messages`.
    pub fn model(&self) -> MutexGuard<'_, Anthropic> {
        self.shared.model.lock().unwrap()
    }

    /// `/hook` logs each request as `told ADDRESS BODY`, and answers with this status.
    pub fn answer_hook_with(&self, status: usize) {
        self.shared.hook_status.store(status, Ordering::Relaxed);
    }

    /// Pages that have several designs read this number from `/design.js`.
    pub fn redesign(&self, design: usize) {
        self.shared.design.store(design, Ordering::Relaxed);
    }
}

/// Logs `/left` when its request's connection ends. A page that is closed may not get to say so itself.
struct Leaving(Arc<Shared>);

impl Drop for Leaving {
    fn drop(&mut self) {
        self.0.log.lock().unwrap().push("/left".into());
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    Query(query): Query<HashMap<String, String>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let given = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let host = given(header::HOST).split(':').next().unwrap_or_default();
    shared.log.lock().unwrap().push(format!("{method} {host} {}", uri.path()));
    let number = |name| query.get(name).and_then(|value| value.parse::<u64>().ok());
    tokio::time::sleep(Duration::from_millis(number("delay").unwrap_or(0))).await;
    let is_member = given(header::COOKIE).contains("member=yes");
    let status = StatusCode::from_u16(number("status").unwrap_or(200) as u16).unwrap();
    let head: String =
        headers.keys().map(|name| format!("{name}: {}\n", given(name.clone()))).collect();
    let request = serde_json::from_str(&body).ok();
    if let Some(rule) = request.and_then(|it| provider_rules::broken(uri.path(), &head, &it)) {
        let refusal = serde_json::json!({ "error": { "message": rule } });
        return (StatusCode::BAD_REQUEST, refusal.to_string()).into_response();
    }
    match uri.path() {
        "/never" | "/poll" => std::future::pending().await,
        "/arrived" => {
            let _leaving = Leaving(shared);
            std::future::pending().await
        }
        "/empty" => status.into_response(),
        "/redirect" => Redirect::to(&query["to"]).into_response(),
        "/session" => (
            [(header::SET_COOKIE, "member=yes; HttpOnly")],
            Redirect::to(query.get("to").map_or("/members", String::as_str)),
        )
            .into_response(),
        "/design.js" => {
            ([(header::CACHE_CONTROL, "no-store")], format!("var design = {:?}", shared.design))
                .into_response()
        }
        "/cached.js" => {
            let kind = (header::CONTENT_TYPE, "text/javascript");
            shared.log.lock().unwrap().push(format!("asked for {uri}."));
            ([kind, (header::CACHE_CONTROL, "max-age=3600")], "").into_response()
        }
        "/download" => {
            ([(header::CONTENT_DISPOSITION, "attachment; filename=statement.csv")], "sum\n12\n")
                .into_response()
        }
        "/members" | "/members.pdf" if !is_member => Redirect::to("/login").into_response(),
        path if path.starts_with("/members/") && !is_member => {
            Redirect::to("/login").into_response()
        }
        "/hook" => {
            shared.log.lock().unwrap().push(format!("told {uri} {body}"));
            StatusCode::from_u16(shared.hook_status.load(Ordering::Relaxed).max(200) as u16)
                .unwrap()
                .into_response()
        }
        "/report.pdf" | "/members.pdf" => {
            ([(header::CONTENT_TYPE, "application/pdf")], pdf()).into_response()
        }
        "/api/tags" | "/api/show" | "/api/chat" => {
            crate::ollama::answer(uri.path(), &body).into_response()
        }
        "/v1/messages" => shared.model.lock().unwrap().answer(&body),
        "/large" => Html(large(number("megabytes").unwrap_or(1) as usize)).into_response(),
        path if let Some(page) = shared.published.lock().unwrap().get(path) => {
            let kind = match path.rsplit('.').next() {
                Some("txt") => "text/plain",
                Some("js") => "text/javascript",
                Some("xml") => "application/xml",
                Some("pdf") => "application/pdf",
                _ => "text/html; charset=utf-8",
            };
            ([(header::CONTENT_TYPE, kind)], page.clone()).into_response()
        }
        path => match std::fs::read(format!("{}/site{path}.html", env!("CARGO_MANIFEST_DIR"))) {
            Ok(page) => (status, Html(page)).into_response(),
            Err(_) => (StatusCode::NOT_FOUND, Html("<h1>Not found</h1><p>There is no such page."))
                .into_response(),
        },
    }
}

/// Acknowledges each message at once, and repeats it after `delay` ms. Meanwhile it counts, five times a second.
async fn socket(Query(query): Query<HashMap<String, u64>>, upgrade: WebSocketUpgrade) -> Response {
    let delay = Duration::from_millis(query["delay"]);
    upgrade.on_upgrade(move |mut socket: WebSocket| async move {
        let (mut beat, mut due) = (tokio::time::interval(Duration::from_millis(200)), None);
        for count in 0.. {
            let said = tokio::select! {
                heard = socket.recv() => {
                    let Some(Ok(Message::Text(text))) = heard else { return };
                    due = Some((tokio::time::Instant::now() + delay, text));
                    "heard".into()
                }
                now = beat.tick() => match due.take_if(|(at, _)| *at <= now) {
                    Some((_, text)) => format!("answer {text}"),
                    None => format!("beat {count}"),
                },
            };
            let _ = socket.send(said.into()).await;
        }
    })
}

fn large(megabytes: usize) -> String {
    let filler =
        "The survey went on along the shore, and each pool was measured in its turn. ".repeat(14);
    let paragraphs =
        (1..=megabytes * 1000).map(|number| format!("<p>Entry {number}. {filler}</p>\n"));
    format!(
        "<!doctype html><title>The whole log</title><article>{}</article>",
        paragraphs.collect::<String>()
    )
}

fn pdf() -> String {
    let text = "BT /F1 14 Tf 72 720 Td (The harbour was dredged in spring.) Tj ET";
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        &format!("<</Length {}>>\nstream\n{text}\nendstream", text.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}xref\n0 6\n{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
}
