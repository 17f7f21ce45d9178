//! One gem as one file. The properties that a person would use are at the top of the front matter,
//! and what else a restore needs is under `tabreel`.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use tabreel_chat::transcript;
use url::Url;

use super::attachments::Attachments;
use super::yaml;
use crate::{Body, Draft, Enrichment, Gem, GemId, Highlight, SourceType, picture, tags};

const FORMAT: u32 = 1;

pub(super) struct Note {
    pub gem: Gem,
    pub added_tags: Vec<String>,
    pub attachments: Attachments,
    /// The user has changed it in a way that a gem cannot hold, as by adding a property.
    pub has_extras: bool,
    /// Without one, an edit only shows beside the version that the note was made from.
    pub has_digest: bool,
}

#[derive(Serialize, Deserialize)]
struct Front {
    #[serde(default, deserialize_with = "text")]
    title: Option<String>,
    url: Option<Url>,
    source_type: SourceType,
    #[serde(default, deserialize_with = "text")]
    author: Option<String>,
    #[serde(default, deserialize_with = "text")]
    description: Option<String>,
    #[serde(default, deserialize_with = "text")]
    published: Option<String>,
    image: Option<String>,
    #[serde(default, deserialize_with = "text")]
    prompt: Option<String>,
    /// Every tag, in the spelling that Obsidian allows.
    #[serde(default)]
    tags: Value,
    created: Timestamp,
    updated: Timestamp,
    tabreel: Private,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct Private {
    format: u32,
    #[serde(deserialize_with = "text")]
    id: Option<String>,
    /// Of the content before any edit.
    #[serde(default, deserialize_with = "text")]
    digest: Option<String>,
    complete: bool,
    #[serde(default)]
    sources: Vec<Url>,
    /// The user's tags as they were typed.
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    highlights: Vec<Highlight>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pictures: Attachments,
    enrichment: Option<Enrichment>,
    assistant: Option<String>,
    site_id: Option<String>,
    /// By the turn's position.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    activity: BTreeMap<usize, Vec<String>>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    extra: Map<String, Value>,
}

pub(super) fn write(gem: &Gem, attachments: &Attachments) -> String {
    let Gem { id, draft, tags, highlights, enrichment } = gem.clone();
    let mut front = Front {
        title: Some(draft.title),
        url: draft.url,
        source_type: draft.source_type,
        author: draft.author,
        description: draft.description,
        published: draft.published,
        image: draft.image,
        prompt: None,
        tags: gem.all_tags().iter().map(|tag| obsidian_tag(tag)).collect(),
        created: draft.created_at,
        updated: draft.updated_at,
        tabreel: Private {
            format: FORMAT,
            id: Some(id.0),
            digest: Some(gem.draft.source_digest()),
            complete: draft.complete,
            sources: draft.sources,
            tags,
            highlights,
            pictures: attachments.clone(),
            enrichment,
            assistant: None,
            site_id: None,
            activity: BTreeMap::new(),
            extra: draft.extra,
        },
        unknown: Map::new(),
    };
    match draft.body {
        Body::Page { .. } => {}
        Body::Answer { prompt, .. } => front.prompt = Some(prompt),
        Body::Chat { assistant, site_id, turns } => {
            let activity = turns.into_iter().map(|turn| turn.activity).enumerate();
            front.tabreel.activity = activity.filter(|(_, rows)| !rows.is_empty()).collect();
            (front.tabreel.assistant, front.tabreel.site_id) = (Some(assistant), site_id);
        }
    }
    let mut text = String::from("---\n");
    if let Ok(Value::Object(fields)) = serde_json::to_value(front) {
        yaml::write(&fields, "", &mut text);
    }
    let paths: HashMap<&str, &str> =
        attachments.iter().map(|(path, address)| (address.as_str(), path.as_str())).collect();
    let markdown = picture::readdressed(&gem.draft.body.markdown(), |it| paths.get(it).copied());
    text + "---\n\n" + &markdown + &section(&gem.highlights) + "\n"
}

/// Shows a reader what the front matter holds. If they edit it, it counts as a part of the text.
fn section(highlights: &[Highlight]) -> String {
    let all: String = highlights.iter().map(|it| format!("\n\n{}", it.markdown())).collect();
    if all.is_empty() { all } else { format!("\n\n## Highlights{all}") }
}

pub(super) fn is_ours(text: &str) -> bool {
    let mut lines = text.trim_start().split(['\n', '\r']).map(str::trim_end);
    lines.next() == Some("---")
        && lines.take_while(|line| *line != "---").any(|line| line.starts_with("tabreel:"))
}

pub(super) fn read(text: &str) -> Result<Option<Note>, String> {
    if !is_ours(text) {
        return Ok(None);
    }
    // The first line shows whether the whole file's line ends were converted.
    let text = text.trim_start();
    let text = match text.trim_start_matches(['-', ' ', '\t']).as_bytes() {
        [b'\r', b'\n', ..] => text.replace("\r\n", "\n"),
        [b'\r', ..] => text.replace('\r', "\n"),
        _ => text.to_owned(),
    };
    let mut lines = text.split_inclusive('\n').skip(1);
    let yaml: String = lines.by_ref().take_while(|line| line.trim_end() != "---").collect();
    let fields = yaml::read(&yaml)?;
    if fields
        .pointer("/tabreel/format")
        .and_then(Value::as_u64)
        .is_some_and(|format| format > FORMAT.into())
    {
        return Err("a newer Tabreel wrote it, so upgrade Tabreel".into());
    }
    let front: Front =
        serde_json::from_value(fields).map_err(|error| format!("in its front matter, {error}"))?;
    let rest: String = lines.collect();
    let markdown = rest.strip_prefix('\n').unwrap_or(&rest);
    let mut note = front.note(markdown.strip_suffix('\n').unwrap_or(markdown).to_owned())?;
    note.has_extras |= yaml.lines().any(|line| line.trim_start().starts_with('#'));
    Ok(Some(note))
}

impl Front {
    fn note(self, markdown: String) -> Result<Note, String> {
        let mut private = self.tabreel;
        let is_id = |id: &String| {
            (1..=32).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let id = GemId(private.id.filter(is_id).ok_or("its id is not valid")?);
        // With no text before it, the section may have lost its blank lines to an editor.
        let section = section(&private.highlights);
        let own = match markdown.trim_end().strip_suffix(section.trim()) {
            Some(own) if !section.is_empty() => own.strip_suffix("\n\n").unwrap_or(own),
            _ => &markdown,
        };
        let markdown = picture::readdressed(own, |it| private.pictures.get(it).map(String::as_str));
        let body = match (private.assistant, self.prompt) {
            (Some(assistant), _) => {
                let mut turns = transcript::parse(&markdown, &assistant)
                    .or_else(|| markdown.trim().is_empty().then(Vec::new))
                    .ok_or("its conversation does not begin with a line such as \"--- You ---\"")?;
                for (at, turn) in turns.iter_mut().enumerate() {
                    turn.activity = private.activity.remove(&at).unwrap_or_default();
                }
                Body::Chat { assistant, site_id: private.site_id, turns }
            }
            (None, Some(prompt)) => Body::Answer { prompt, markdown },
            (None, None) => Body::Page { markdown },
        };
        let mut draft = Draft {
            title: self.title.unwrap_or_default(),
            url: self.url,
            sources: private.sources,
            source_type: self.source_type,
            author: self.author,
            description: self.description,
            published: self.published,
            image: self.image,
            body,
            pictures: Vec::new(),
            complete: private.complete,
            extra: private.extra,
            edited_from: None,
            created_at: self.created,
            updated_at: self.updated,
        };
        let has_digest = private.digest.is_some();
        draft.edited_from = private.digest.filter(|digest| *digest != draft.source_digest());
        let Private { tags, highlights, enrichment, pictures: attachments, .. } = private;
        let mut gem = Gem { id, draft, tags, highlights, enrichment };
        let written: Vec<String> = gem.all_tags().iter().map(|tag| obsidian_tag(tag)).collect();
        let shown: Vec<String> = match self.tags {
            Value::Array(tags) => tags.into_iter().map(yaml::scalar).collect(),
            Value::String(tags) => tags.split(',').map(str::to_owned).collect(),
            _ => Vec::new(),
        };
        let added: Vec<String> = shown
            .iter()
            .filter_map(|tag| tags::tidy(tag))
            .filter(|tag| !written.contains(tag))
            .collect();
        gem.tags = tags::union(&gem.tags, &added);
        let lacks_tag = written.iter().any(|tag| !shown.iter().any(|other| other.trim() == tag));
        let has_extras = lacks_tag || !self.unknown.is_empty();
        Ok(Note { gem, added_tags: added, attachments, has_extras, has_digest })
    }
}

/// Obsidian's tags have no spaces or punctuation, and are not all digits.
fn obsidian_tag(tag: &str) -> String {
    let spelled = tag.replace('+', "p").replace('#', "sharp");
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric() || "_-/".contains(c) || !c.is_ascii() && !c.is_whitespace()
    };
    let tag: String = spelled.chars().map(|c| if is_allowed(c) { c } else { '-' }).collect();
    if tag.bytes().all(|byte| byte.is_ascii_digit()) { format!("_{tag}") } else { tag }
}

fn text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Value>::deserialize(input)?.map(yaml::scalar))
}
