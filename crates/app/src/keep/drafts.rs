//! What reads, exports and bookmarks become in the library.

use tabreel_chat::{Conversation, Markers};
use tabreel_extract::PageType;
use tabreel_library::bookmarks::Bookmark;
use tabreel_library::{Body, Draft, Gem, SourceType, domain};
use url::Url;

use crate::read::Extracted;
use crate::{Error, ErrorKind, Reading, Via};

/// Sites whose kind their pages do not show. Each takes in its subdomains.
#[rustfmt::skip]
const SITES: [(SourceType, &str); 7] = [
    (SourceType::YouTube, "youtube.com youtu.be"),
    (SourceType::Code, "github.com gitlab.com codeberg.org bitbucket.org sr.ht"),
    (SourceType::Email, "mail.google.com outlook.live.com outlook.office.com mail.proton.me mail.yahoo.com fastmail.com"),
    (SourceType::QA, "stackoverflow.com stackexchange.com superuser.com serverfault.com askubuntu.com quora.com"),
    (SourceType::Research, "arxiv.org doi.org ncbi.nlm.nih.gov semanticscholar.org openreview.net biorxiv.org nature.com acm.org ieee.org"),
    (SourceType::Social, "x.com twitter.com reddit.com linkedin.com facebook.com instagram.com bsky.app mastodon.social news.ycombinator.com"),
    (SourceType::News, "bbc.com bbc.co.uk nytimes.com theguardian.com reuters.com apnews.com cnn.com washingtonpost.com ft.com bloomberg.com"),
];

pub fn of_page(page: Extracted, reading: &Reading) -> Result<Draft, Error> {
    of_extracted(page, reading.complete, reading.via)
}

pub(super) fn of_extracted(
    Extracted { document, chat, pictures, .. }: Extracted,
    complete: bool,
    via: Via,
) -> Result<Draft, Error> {
    if document.content.trim().is_empty() {
        return Err(Error::new(
            ErrorKind::NoMatch,
            "the page has no text to save",
            "Read it without saving, to see its warnings.",
        ));
    }
    let mut url = document.url.as_deref().and_then(|url| Url::parse(url).ok());
    // `#page=3` looks like a route.
    if let Some(url) = url.as_mut().filter(|_| document.page_type == PageType::Pdf) {
        url.set_fragment(None);
    }
    let first_line = || {
        document
            .content
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches(['#', ' '])
            .chars()
            .take(80)
            .collect()
    };
    let prompt = chat.as_ref().and_then(|chat| chat.first_prompt.as_deref()).map(opening);
    let title = document
        .title
        .filter(|title| !title.trim().is_empty())
        .or(prompt.clone())
        .unwrap_or_else(first_line);
    let body = match chat {
        Some(chat) => {
            Body::Chat { assistant: chat.assistant, site_id: chat.site_id, turns: chat.turns }
        }
        None => Body::Page { markdown: document.content },
    };
    let mut draft = Draft {
        author: document.author,
        description: prompt.or(document.description),
        published: document.published,
        image: document.image,
        complete,
        pictures,
        url: url.clone(),
        ..Draft::new(title, source_type(document.page_type, url.as_ref()), body)
    };
    if matches!((&draft.body, via), (Body::Page { .. }, Via::User | Via::File)) {
        draft.mark_personal();
    }
    Ok(draft)
}

pub fn of_export(conversation: Conversation) -> Draft {
    let Conversation { assistant, url, key, title, summary, created, updated, complete, turns } =
        conversation;
    let description = summary.or_else(|| turns.first().map(|turn| opening(&turn.content)));
    let site_id = key.or_else(|| Some(url.as_ref()?.path_segments()?.next_back()?.to_owned()));
    let draft = Draft::new(
        title,
        SourceType::Chat,
        Body::Chat { assistant: assistant.to_owned(), site_id, turns },
    );
    let created_at = created.or(updated).unwrap_or(draft.created_at);
    Draft {
        url,
        description,
        complete,
        created_at,
        updated_at: updated.unwrap_or(created_at),
        ..draft
    }
}

/// A page that has not been read. It is the same gem as the page or the conversation at that address.
pub(super) fn of_address(url: Url, title: String, markers: &Markers) -> Draft {
    let (page_type, body) = match markers.conversation_at(&url) {
        Some((assistant, id)) => (
            PageType::Chat,
            Body::Chat { assistant: assistant.to_owned(), site_id: Some(id), turns: Vec::new() },
        ),
        None => (PageType::Other, Body::Page { markdown: String::new() }),
    };
    let draft = Draft::new(title, source_type(page_type, Some(&url)), body);
    Draft { url: Some(url), complete: false, ..draft }
}

pub(super) fn of_bookmark(
    Bookmark { url, title, description, tags, added }: Bookmark,
    markers: &Markers,
) -> Gem {
    let mut draft = Draft { description, ..of_address(url, title, markers) };
    draft.created_at = added.unwrap_or(draft.created_at);
    draft.updated_at = draft.created_at;
    draft.mark_bookmark();
    Gem { tags, ..draft.into() }
}

/// The first 200 characters.
pub fn opening(text: &str) -> String {
    text.chars().take(200).collect()
}

/// For a title or a summary: at most `most` characters, of which the last is an ellipsis if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

fn source_type(page_type: PageType, url: Option<&Url>) -> SourceType {
    let host = format!(".{}", url.map(domain).unwrap_or_default());
    let is_on = |site: &str| host.strip_suffix(site).is_some_and(|rest| rest.ends_with('.'));
    let by_site =
        SITES.iter().find(|(_, sites)| sites.split(' ').any(is_on)).map(|(kind, _)| *kind);
    match (page_type, by_site) {
        (PageType::Chat, _) => SourceType::Chat,
        _ if host.starts_with(".docs.") => SourceType::Docs,
        (_, Some(kind)) => kind,
        (PageType::Documentation, _) => SourceType::Docs,
        (PageType::Article, _) => SourceType::Article,
        (PageType::Forum, _) => SourceType::QA,
        _ => SourceType::Other,
    }
}
