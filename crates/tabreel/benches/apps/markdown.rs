//! A reading's Markdown, as whoever renders it would see it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Rendered {
    /// Without markup or addresses. A table's row is one line.
    pub text: String,
    pub headings: Vec<String>,
    /// Of all tables.
    pub rows: Vec<Vec<String>>,
    pub fences: Vec<String>,
}

pub fn render(markdown: &str) -> Rendered {
    let mut rendered = Rendered::default();
    let Rendered { text, headings, rows, fences } = &mut rendered;
    let (mut start, mut cells) = (0, Vec::new());
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(piece) | Event::Code(piece) | Event::Html(piece) => *text += &piece,
            Event::InlineHtml(tag) if tag.starts_with("<br") => text.push('\n'),
            Event::Start(Tag::Heading { .. } | Tag::TableCell) => start = text.len(),
            Event::Start(Tag::CodeBlock(_)) => {
                text.extend((!text.ends_with('\n')).then_some('\n'));
                start = text.len();
            }
            Event::End(TagEnd::CodeBlock) => fences.push(text[start..].to_owned()),
            Event::End(TagEnd::Heading(_)) => {
                headings.push(text[start..].trim().to_owned());
                text.push('\n');
            }
            Event::End(TagEnd::TableCell) => {
                cells.push(text[start..].trim().to_owned());
                *text += " | ";
            }
            Event::End(TagEnd::TableRow | TagEnd::TableHead) => {
                rows.push(std::mem::take(&mut cells));
                text.push('\n');
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::List(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => text.push('\n'),
            _ => {}
        }
    }
    rendered
}
