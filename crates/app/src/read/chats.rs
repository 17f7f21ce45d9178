//! Reading a page that may be a conversation.

use tabreel_chat::{Chat, Markers, Role, transcript};
use tabreel_extract::{
    Document, Embedded, Error, Format, Mode, Options, PageType, Writing, estimate_tokens,
};
use tabreel_library::{Anchors, Picture};
use tabreel_page::Page;

use super::reading::heading;

const OPENING_WORDS: usize = 12;
const OPENING_CHARS: usize = 80;

#[derive(Clone, Default)]
pub struct Extracted {
    pub document: Document,
    pub chat: Option<Chat>,
    pub anchors: Anchors,
    /// The pictures that its file holds.
    pub embedded: Vec<Embedded>,
    /// Those of its content, once they have been gathered for saving.
    pub pictures: Vec<Picture>,
}

/// A conversation's main content is its transcript. Any other page goes to the extractor as it is.
pub fn extract(
    page: &Page,
    options: &Options,
    markers: &Markers,
    to_save: bool,
) -> Result<Extracted, Error> {
    let format = if options.mode == Mode::Outline { Format::Text } else { options.format };
    let writing = Writing { format, without_links: options.without_links };
    let Some(chat) = tabreel_chat::read_site(page, markers, writing) else {
        let document = tabreel_extract::extract(page, options)?;
        let anchors = if to_save { super::anchors::of(page) } else { Anchors::Unknown };
        return Ok(Extracted { anchors, ..document.into() });
    };
    let mut document = if options.mode == Mode::Full {
        tabreel_extract::extract(page, options)?
    } else {
        let text =
            tabreel_extract::narrow(&transcript::write(&chat.turns, &chat.assistant), options)?;
        let is_outline = options.mode == Mode::Outline;
        Document {
            content: if is_outline { outline(&text, &chat, options.format) } else { text },
            ..tabreel_extract::extract(page, &Options { mode: Mode::Full, ..Options::default() })?
        }
    };
    (document.page_type, document.warnings) = (PageType::Chat, chat.warnings.clone());
    document.next_page = None;
    Ok(Extracted { chat: Some(chat).filter(|_| is_whole(options)), ..document.into() })
}

/// Whether the options leave all of a page's text.
pub fn is_whole(options: &Options) -> bool {
    options.mode != Mode::Outline
        && [&options.start, &options.end, &options.query].iter().all(|given| given.is_none())
}

/// A line for each turn of a transcript in plain text: who spoke, how they began, and its size.
fn outline(text: &str, chat: &Chat, format: Format) -> String {
    let line = |speaker: &str, said: &str| {
        let opening = said.split_whitespace().take(OPENING_WORDS).collect::<Vec<_>>().join(" ");
        let opening: String = opening.chars().take(OPENING_CHARS).collect();
        heading(&format!("{speaker}{opening} ({} tokens)", estimate_tokens(said)), format)
    };
    // Narrowing can leave a turn's end with no separator before it.
    let (loose, rest) = match text.starts_with("--- ") {
        true => ("", text),
        false => text.find("\n--- ").and_then(|at| text.split_at_checked(at)).unwrap_or((text, "")),
    };
    let turns = transcript::parse(rest, &chat.assistant).unwrap_or_default();
    let lines = turns.iter().map(|turn| {
        let speaker = if turn.role == Role::User { "You" } else { &chat.assistant };
        line(&format!("{speaker}: "), &turn.content)
    });
    let loose = (!loose.trim().is_empty()).then(|| line("", loose));
    loose.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

impl From<Document> for Extracted {
    fn from(document: Document) -> Self {
        Self { document, ..Self::default() }
    }
}
