//! Conversations in page trees.

mod blocks;
mod gaps;
mod markers;
mod message;
mod site;
mod splitter;
mod structure;

use tabreel_error::WarningKind;
use tabreel_extract::{Format, Warning, Writing};
use tabreel_page::{NodeId, Page};

use crate::conversation::push;
use crate::{Role, Turn};
use markers::Site;
pub use markers::{Markers, MarkersError};

/// A conversation as a page shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Chat {
    /// The assistant's name, such as "Claude".
    pub assistant: String,
    /// The id in the conversation's address.
    pub site_id: Option<String>,
    pub turns: Vec<Turn>,
    /// The user's first message with no markup.
    pub first_prompt: Option<String>,
    /// `markers`, or `structure` if the authors were told by layout and buttons.
    pub read_by: &'static str,
    pub warnings: Vec<Warning>,
}

/// The nodes of one message, before they are written.
struct Message {
    role: Role,
    roots: Vec<NodeId>,
    activity: Vec<String>,
}

/// The conversation on a chat site's page, live or saved. `None` for any other page.
pub fn read_site(page: &Page, markers: &Markers, writing: impl Into<Writing>) -> Option<Chat> {
    let writing = writing.into();
    let at_home = page.url().and_then(|url| markers.sites.iter().find(|site| site.is_at(url)));
    let marked = markers.sites.iter().filter(|site| site.name != "claude-panel");
    if let Some((site, messages)) = at_home
        .into_iter()
        .chain(marked)
        .find_map(|site| Some((site, site::messages(page, site, markers)?)))
    {
        let mut chat = write(page, &messages, site, markers, writing);
        chat.warnings.extend(gaps::in_rows(page, site).or_else(|| gaps::at_start(&chat.turns)));
        chat.warnings.extend(gaps::while_streaming(page, site));
        return Some(chat).filter(|chat| !chat.turns.is_empty());
    }
    let site =
        at_home.filter(|site| page.url().and_then(|url| site.conversation_id(url)).is_some())?;
    let root = page.find(page.root(), "main").unwrap_or(page.body());
    let reading = structure::read(page, root, &[site], markers);
    let mut chat =
        Chat { read_by: "structure", ..write(page, &reading.messages, site, markers, writing) };
    chat.warnings.push(Warning {
        kind: WarningKind::UnknownMarkup,
        message: format!("{}'s markup has changed, so turns were told apart by layout. Some may be missing or misattributed.", site.assistant),
        incomplete: true,
    });
    Some(chat).filter(|chat| chat.turns.len() >= 2)
}

/// The conversation in the Claude side panel, in either of its forms. It may have no turns.
pub fn read_panel(page: &Page, markers: &Markers) -> Chat {
    let sites: Vec<&Site> =
        markers.sites.iter().filter(|site| site.assistant == "Claude").collect();
    let reading = structure::read(page, page.root(), &sites, markers);
    let claude = Site { assistant: "Claude".into(), ..Site::default() };
    let site = sites
        .iter()
        .copied()
        .find(|site| site::messages(page, site, markers).is_some())
        .unwrap_or(&claude);
    let mut chat = write(page, &reading.messages, site, markers, Format::Markdown.into());
    chat.read_by = if reading.is_marked { "markers" } else { "structure" };
    chat.warnings
        .extend(gaps::in_rows(page, site).or(reading.gap).or_else(|| gaps::at_start(&chat.turns)));
    chat.warnings
        .extend(gaps::while_streaming(page, site).or(reading.is_streaming.then(gaps::streaming)));
    chat.warnings.extend(reading.is_guessed.then(|| Warning {
        kind: WarningKind::GuessedAuthors,
        message: "The panel gave no sure sign of who wrote what, so a message may be under the wrong author.".into(),
        incomplete: false,
    }));
    chat
}

fn write(
    page: &Page,
    messages: &[Message],
    site: &Site,
    markers: &Markers,
    writing: Writing,
) -> Chat {
    let skip = |node| markers.skip.matches(page, node) || site.skip.matches(page, node);
    let text = |message: &Message, writing| {
        let bodies = message.roots.iter().flat_map(|&root| {
            let found = site::outermost(page, root, |node| site.body.matches(page, node), skip);
            if found.is_empty() { vec![root] } else { found }
        });
        let bodies: Vec<NodeId> = bodies.collect();
        let is_label =
            |node| bodies == message.roots && blocks::speaker(page, node, markers).is_some();
        message::write(page, &bodies, writing, &|node| skip(node) || is_label(node))
    };
    let mut turns = Vec::new();
    for message in messages {
        push(
            &mut turns,
            Turn {
                role: message.role,
                content: text(message, writing),
                activity: message.activity.clone(),
            },
        );
    }
    Chat {
        assistant: site.assistant.clone(),
        site_id: page.url().and_then(|url| site.conversation_id(url)),
        turns,
        first_prompt: messages
            .iter()
            .find(|message| message.role == Role::User)
            .map(|message| text(message, Format::Text.into())),
        read_by: "markers",
        warnings: Vec::new(),
    }
}
