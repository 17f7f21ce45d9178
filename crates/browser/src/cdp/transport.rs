//! Two ways to carry a [`Connection`]'s messages.

use std::borrow::Cow;

use base64::prelude::*;
use futures_util::{SinkExt, StreamExt};
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use url::Url;

use super::connection::Connection;

/// Room for the largest page, escaped twice over.
const MOST_BYTES: usize = 512 << 20;

/// Messages that end in NUL, as on Chromium's debugging pipe and on the host's socket.
pub fn over_stream(stream: impl AsyncRead + AsyncWrite + Send + 'static) -> Connection {
    let (reader, mut writer) = tokio::io::split(stream);
    let (sender, mut outgoing) = mpsc::unbounded_channel::<String>();
    let (connection, inbox) = Connection::new(sender);
    let writing = async move {
        while let Some(mut message) = outgoing.recv().await {
            message.push('\0');
            if writer.write_all(message.as_bytes()).await.is_err() {
                return;
            }
        }
    };
    let reading = async move {
        let mut reader = BufReader::with_capacity(64 << 10, reader);
        loop {
            let mut message = Vec::new();
            if reader.read_until(0, &mut message).await.is_err() || message.pop() != Some(0) {
                return;
            }
            inbox.receive(&String::from_utf8_lossy(&message));
        }
    };
    tokio::spawn(either(reading, writing));
    connection
}

/// A user and a password in the address are sent as a header.
pub async fn over_websocket(address: &str) -> Result<Connection, String> {
    let url = Url::parse(address).map_err(|error| error.to_string())?;
    let mut request = address.into_client_request().map_err(|error| error.to_string())?;
    if !url.username().is_empty() || url.password().is_some() {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let basic =
            format!("Basic {}", BASE64_STANDARD.encode(Cow::from(percent_decode_str(&pair))));
        request.headers_mut().extend(basic.parse().ok().map(|value| (AUTHORIZATION, value)));
    }
    let config = WebSocketConfig::default()
        .max_message_size(Some(MOST_BYTES))
        .max_frame_size(Some(MOST_BYTES));
    let (socket, _) = tokio_tungstenite::connect_async_with_config(request, Some(config), true)
        .await
        .map_err(|error| error.to_string())?;
    let (mut writer, mut reader) = socket.split();
    let (sender, mut outgoing) = mpsc::unbounded_channel::<String>();
    let (connection, inbox) = Connection::new(sender);
    let writing = async move {
        while let Some(message) = outgoing.recv().await {
            if writer.send(Message::text(message)).await.is_err() {
                return;
            }
        }
    };
    let reading = async move {
        while let Some(Ok(message)) = reader.next().await {
            if let Message::Text(text) = message {
                inbox.receive(&text);
            }
        }
    };
    tokio::spawn(either(reading, writing));
    Ok(connection)
}

async fn either(reading: impl Future<Output = ()>, writing: impl Future<Output = ()>) {
    tokio::select! {
        () = reading => {}
        () = writing => {}
    }
}
