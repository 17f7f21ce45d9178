//! A scripted model server on a loopback port.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tabreel_model::{Config, Error, Message, Model, Patience, Reply, Request};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub const KEY: &str = "sk-test-0123456789";
pub const PATIENCE: Patience =
    Patience { limit: Duration::from_secs(60), attempts: 3, first_wait: Duration::from_millis(1) };

#[derive(Clone)]
pub struct Seen {
    pub path: String,
    pub head: String,
    pub body: Value,
}

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub headers: String,
    pub body: String,
    /// Keeps the connection open after the body.
    pub hangs: bool,
}

pub struct Server {
    pub address: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub async fn start(respond: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), seen: Arc::default() };
        let seen = server.seen.clone();
        tokio::spawn(async move {
            loop {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let request = read_request(&mut stream).await;
                let response =
                    match crate::rules::broken(&request.path, &request.head, &request.body) {
                        Some(message) => status(400, json!({ "error": { "message": message } })),
                        None => respond(&request),
                    };
                seen.lock().unwrap().push(request);
                tokio::spawn(write_response(stream.into_inner(), response));
            }
        });
        server
    }

    /// Gives the responses in order and then repeats the last, but always answers Ollama's `/api/show`.
    pub async fn script(responses: impl IntoIterator<Item = Response>) -> Self {
        let responses = Mutex::new(Vec::from_iter(responses));
        Self::start(move |seen| match &mut *responses.lock().unwrap() {
            _ if seen.path == "/api/show" => shown(4096, "completion"),
            last if last.len() == 1 => last[0].clone(),
            more => more.remove(0),
        })
        .await
    }

    pub fn config(&self, model: &str) -> Config {
        let (address, key) = (Some(self.address.clone()), Some(KEY.to_owned()));
        Config {
            model: Some(model.into()),
            ollama_host: address.clone(),
            anthropic_base_url: address.clone(),
            openai_base_url: address,
            anthropic_api_key: key.clone(),
            openai_api_key: key,
            context_tokens: None,
        }
    }

    pub async fn model(&self, name: &str) -> Model {
        Model::connect_with(&self.config(name), PATIENCE).await.unwrap()
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().iter().filter(|seen| seen.path != "/api/show").cloned().collect()
    }
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> Seen {
    let mut head = String::new();
    while stream.read_line(&mut head).await.unwrap() > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).await.unwrap();
    let path = head.split(' ').nth(1).unwrap().to_owned();
    Seen { path, head, body: serde_json::from_slice(&body).unwrap_or_default() }
}

/// Sends the body in chunks of seven bytes, so that lines and characters arrive in pieces.
async fn write_response(mut stream: TcpStream, response: Response) -> std::io::Result<()> {
    let Response { status, headers, body, hangs } = response;
    let mut bytes = format!(
        "HTTP/1.1 {status} \r\nconnection: close\r\ntransfer-encoding: chunked\r\n{headers}\r\n"
    )
    .into_bytes();
    for chunk in body.as_bytes().chunks(7) {
        bytes.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    stream.write_all(&bytes).await?;
    if hangs {
        std::future::pending::<()>().await;
    }
    stream.write_all(b"0\r\n\r\n").await
}

pub fn status(status: u16, body: impl ToString) -> Response {
    Response { status, headers: String::new(), body: body.to_string(), hangs: false }
}

pub fn shown(context: usize, capability: &str) -> Response {
    status(
        200,
        json!({ "capabilities": [capability], "model_info": { "llama.context_length": context } }),
    )
}

pub fn json_lines(lines: &[Value]) -> Response {
    status(200, lines.iter().map(|line| format!("{line}\n")).collect::<String>())
}

pub fn events(events: &[Value]) -> Response {
    let event = |data: &Value| match (data["type"].as_str(), data.as_str()) {
        (Some(name), _) => format!("event: {name}\r\ndata: {data}\r\n\r\n"),
        (_, Some(bare)) => format!("data: {bare}\n\n"),
        _ => format!(": keep-alive\n\ndata: {data}\n\n"),
    };
    status(200, events.iter().map(event).collect::<String>())
}

pub fn ollama_says(pieces: &[&str], prompt_tokens: usize) -> Response {
    let mut lines: Vec<_> = pieces
        .iter()
        .map(|text| json!({ "message": { "content": text }, "done": false }))
        .collect();
    lines.push(json!({ "done": true, "done_reason": "stop", "prompt_eval_count": prompt_tokens, "eval_count": 3 }));
    json_lines(&lines)
}

/// The reply to a greeting, and the text that was streamed.
pub async fn greet(model: &Model) -> (Result<Reply, Error>, String) {
    send(model, &Request { messages: vec![Message::user("Hello")], ..Request::default() }).await
}

pub async fn send(model: &Model, request: &Request) -> (Result<Reply, Error>, String) {
    let streamed = Mutex::new(String::new());
    let reply = model.chat(request, &|text| streamed.lock().unwrap().push_str(text)).await;
    (reply, streamed.into_inner().unwrap())
}
