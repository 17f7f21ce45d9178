#![allow(clippy::unwrap_used)]

mod belongings;
mod bookmarks;
mod files;
mod notes;
mod questions;
mod saving;
mod searching;
mod versions;

use proptest::test_runner::{Config, RngSeed};
use tabreel_chat::{Role, Turn};
use tabreel_library::{Body, Draft, Enrichment, Library, Query, SourceType};
use tempfile::TempDir;

fn seeded() -> Config {
    Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

fn library() -> (Library, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Library::open(&folder.path().join("library.db")).unwrap(), folder)
}

fn page(url: &str, title: &str, markdown: &str) -> Draft {
    let body = Body::Page { markdown: markdown.into() };
    Draft { url: url.parse().ok(), ..Draft::new(title, SourceType::Article, body) }
}

/// The user and the assistant speak in turn.
fn chat(url: &str, messages: &[&str]) -> Draft {
    let roles = [Role::User, Role::Assistant].into_iter().cycle();
    let turns = roles.zip(messages).map(|(role, text)| Turn::new(role, *text)).collect();
    let body = Body::Chat { assistant: "Claude".into(), site_id: None, turns };
    Draft { url: url.parse().ok(), ..Draft::new("A chat", SourceType::Chat, body) }
}

fn enrichment(tag: &str, summary: &str) -> Enrichment {
    let (provider, model) = ("ollama".into(), "small".into());
    Enrichment {
        tags: vec![tag.into()],
        summary: summary.into(),
        provider,
        model,
        enriched_at: jiff::Timestamp::now(),
    }
}

fn query(text: &str) -> Query<'_> {
    Query { text, limit: 50, ..Query::default() }
}

fn titles(library: &Library, query: &Query<'_>) -> Vec<String> {
    library.search(query).unwrap().hits.into_iter().map(|hit| hit.gem.draft.title).collect()
}
