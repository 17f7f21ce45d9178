//! `/studio/socket`: the state, the conversation, pictures and progress go out, and the live view's input comes in.

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tabreel_studio::{InputQueue, Talk};

use super::Server;

pub async fn upgrade(State(server): State<Server>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .protocols(["tabreel"])
        .max_message_size(1 << 20)
        .on_upgrade(|socket| converse(server, socket))
}

async fn converse(Server { studio, auth, .. }: Server, socket: WebSocket) {
    let (Some(auth), (mut writer, mut reader)) = (auth, socket.split()) else { return };
    let mut progress = auth.progress.subscribe();
    let (mut state, mut talk, mut picture) =
        (studio.state.subscribe(), studio.conversation.subscribe(), studio.picture.subscribe());
    state.mark_changed();
    talk.mark_changed();
    picture.mark_changed();
    let telling = async {
        loop {
            let news = tokio::select! {
                biased;
                Ok(()) = state.changed() => json!({ "state": *state.borrow_and_update() }),
                Ok(()) = talk.changed() => json!({ "talk": Talk::of(&talk.borrow_and_update()) }),
                Ok(()) = picture.changed() => json!({ "picture": *picture.borrow_and_update() }),
                news = progress.recv() => news.unwrap_or(json!({})),
            };
            if writer.send(Message::text(news.to_string())).await.is_err() {
                break;
            }
        }
    };
    let queue = InputQueue::start(&studio);
    let listening = async {
        while let Some(Ok(message)) = reader.next().await {
            let _ = serde_json::from_slice(&message.into_data()).map(|command| queue.push(command));
        }
    };
    tokio::select! {
        () = telling => {}
        () = listening => {}
    }
}
