//! Chats, the side panel and the library.

mod belongings;
mod chats;
mod durability;
mod enrichment;
mod gists;
mod library;
#[cfg(target_os = "linux")]
mod panel;
mod questions;
mod versions;

use serde_json::{Value, json};
use tabreel_testbed::User;
use tokio::runtime::Runtime;

/// Serves `routes` on loopback until the runtime is dropped.
pub fn serve(routes: axum::Router) -> (String, Runtime) {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    runtime.spawn(async { axum::serve(listener, routes).await });
    (address, runtime)
}

/// Saves a page as if it came from `url`, and returns its gem's id.
fn keep(user: &User, url: &str, title: &str, text: &str) -> String {
    let file =
        user.save("page.html", format!("<title>{title}</title><article><p>{text}</p></article>"));
    user.json(&["read", &file, "--base-url", url, "--save"])["saved"]["id"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// A Claude export of conversations titled `Chat 0` and so on.
fn export(count: usize, answer: &str) -> String {
    let conversation = |number| {
        let messages = json!([{ "sender": "human", "text": "Why?" }, { "sender": "assistant", "text": answer }]);
        json!({ "uuid": format!("id{number}"), "name": format!("Chat {number}"), "created_at": "2025-05-05T12:00:00Z", "chat_messages": messages })
    };
    (0..count).map(conversation).collect::<Value>().to_string()
}

fn titles(found: &Value) -> Vec<&str> {
    found["gems"].as_array().unwrap().iter().map(|gem| gem["title"].as_str().unwrap()).collect()
}

fn total(user: &User) -> u64 {
    user.json(&["library", "list"])["total"].as_u64().unwrap()
}

/// Each turn as `role: content`.
fn said(result: &Value) -> Vec<String> {
    let turns = result["turns"].as_array().unwrap().iter();
    turns
        .map(|turn| {
            format!("{}: {}", turn["role"].as_str().unwrap(), turn["content"].as_str().unwrap())
        })
        .collect()
}
