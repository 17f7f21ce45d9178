//! The log of activity in HTML, which is what Takeout gives unless it is asked for JSON.
//!
//! Each record is a card. Its first cell has lines: the prompt, any files, and the time. The answer follows.

use tabreel_extract::Format;
use tabreel_page::{NodeId, Page, tags};

use super::{Activity, conversation_at, is_product, times};

/// The class of a card. The style sheet that comes first is long.
const CARD: &str = "outer-cell";
pub const HEAD_BYTES: u64 = 1 << 20;

/// Whether the first card of a file that begins so is Gemini's. Each product has a file of its own.
pub fn begins(head: &str) -> bool {
    split(head).next().is_some_and(|card| is_of_gemini(&Page::parse(card, None)))
}

/// One card is parsed at a time.
pub fn read(html: &str) -> impl Iterator<Item = Activity> {
    split(html).filter_map(|card| activity(&Page::parse(card, None)))
}

fn split(html: &str) -> impl Iterator<Item = &str> {
    let tag_before = |at: usize| {
        let near = html.floor_char_boundary(at.saturating_sub(100));
        let start = near + html.get(near..at)?.rfind('<')?;
        html.get(start..at)
            .filter(|tag| tag.starts_with("<div") && !tag.contains('>'))
            .map(|_| start)
    };
    let mut starts = html.match_indices(CARD).filter_map(move |(at, _)| tag_before(at)).peekable();
    std::iter::from_fn(move || {
        html.get(starts.next()?..starts.peek().copied().unwrap_or(html.len()))
    })
}

fn cell(card: &Page, class: &str) -> Option<NodeId> {
    card.subtree(card.root()).find(|&node| card.has_class(node, class))
}

fn is_of_gemini(card: &Page) -> bool {
    cell(card, "header-cell").is_some_and(|header| is_product(&card.text(header)))
}

fn activity(card: &Page) -> Option<Activity> {
    let content = cell(card, "content-cell").filter(|_| is_of_gemini(card))?;
    let mut lines = vec![Line::default()];
    for node in card.children(content) {
        let Some(line) = lines.last_mut() else { break };
        match card.tag(node) {
            "br" => lines.push(Line::default()),
            tag if card.as_text(node).is_some() || tags::is_inline(tag) => {
                line.text.push_str(&card.text(node));
                line.last = node;
                let is_file = card.attr(node, "href").is_some_and(|href| !href.contains("://"));
                line.file = is_file.then(|| card.text(node)).or(line.file.take());
            }
            _ => break,
        }
    }
    // A prompt may quote a time too.
    let at = lines.iter().rposition(|line| times::is_time(&line.text));
    let (said, rest) = lines.split_at(at.unwrap_or(lines.len()));
    let end = rest.first().or(said.iter().rfind(|line| !line.text.is_empty()))?.last;
    let is_before = |node| node != content && node <= card.last(end);
    let mut answer = tabreel_extract::render(card, content, Format::Markdown, is_before);

    let files: Vec<String> = said.iter().filter_map(|line| line.file.clone()).collect();
    let mut prompt: Vec<&str> =
        said.iter().filter(|it| it.file.is_none()).map(|it| it.text.trim_end()).collect();
    // The line before the files counts them.
    if !files.is_empty() && prompt.len() > 1 {
        prompt.pop_if(|line| line.len() < 80 && line.contains(&files.len().to_string()));
    }
    if prompt
        .pop_if(|line| line.ends_with(" generated image.") || line.ends_with(" generated images."))
        .is_some()
    {
        answer.push_str("\n\n[image]");
    }
    let outside = card
        .subtree(card.root())
        .filter(|&node| node <= card.last(end) || node > card.last(content));
    Some(Activity {
        title: prompt.join("\n").trim_start().to_owned(),
        files,
        answer,
        time: rest.first().and_then(|line| times::parse(&line.text)),
        conversation: outside.filter_map(|node| card.attr(node, "href")).find_map(conversation_at),
    })
}

#[derive(Default)]
struct Line {
    text: String,
    last: NodeId,
    /// The name of the attached file that it links to.
    file: Option<String>,
}
