//! What is known about each chat site's markup. It is data, which a user's file can override.

use serde::Deserialize;
use serde_json::Value;
use tabreel_page::Selector;
use url::Url;

const BUILT_IN: &str = include_str!("markers.json");

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Markers {
    pub(super) sites: Vec<Site>,
    pub(super) panel: Panel,
    /// Never part of a message, on any site.
    pub(super) skip: Selector,
    /// The headings that tell a screen reader who speaks next.
    pub(super) user_said: Phrases,
    pub(super) assistant_said: Phrases,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Site {
    pub name: String,
    pub assistant: String,
    pub hosts: Vec<String>,
    /// The path segments that a conversation's id may follow.
    pub id_after: Vec<String>,
    /// What the site mounts and unmounts as it scrolls.
    pub row: Selector,
    pub row_keys: Vec<String>,
    /// For a site that marks only its answers: a message that holds no reply is the user's.
    pub message: Selector,
    pub user: Selector,
    pub reply: Selector,
    /// Where a message has these, they are all of its text.
    pub body: Selector,
    pub skip: Selector,
    pub streaming: Selector,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Panel {
    pub extension_ids: Vec<String>,
    pub titles: Phrases,
    pub composer: Phrases,
    pub activity: Phrases,
    pub end_of_answer: Phrases,
    pub stop: Phrases,
    pub not_content: Phrases,
}

/// Whole texts, in any case. `*` at either end stands for anything, and a leading `#` for a number.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Phrases(Vec<String>);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MarkersError(#[from] serde_json::Error);

impl Markers {
    /// The built-in markers, under those of a user's JSON file if there is one. A site of the same
    /// name has the given fields replaced; a new site is tried before the others.
    pub fn load(overrides: Option<&str>) -> Result<Self, MarkersError> {
        let mut markers: Value = serde_json::from_str(BUILT_IN)?;
        if let Some(overrides) = overrides {
            overlay(&mut markers, serde_json::from_str(overrides.trim_start_matches('\u{feff}'))?);
        }
        Ok(serde_json::from_value(markers)?)
    }

    /// The attributes that tell one row of a virtualised chat from another.
    pub fn row_keys(&self) -> Vec<&str> {
        self.sites.iter().flat_map(|site| &site.row_keys).map(String::as_str).collect()
    }

    /// The assistant's name and the conversation's id, if the address is that of a conversation.
    pub fn conversation_at(&self, url: &Url) -> Option<(&str, String)> {
        self.sites
            .iter()
            .find_map(|site| Some((site.assistant.as_str(), site.conversation_id(url)?)))
    }

    /// Only an extension's document can be the panel. Its id or its title then confirms it.
    pub fn is_panel(&self, url: &str, title: &str) -> bool {
        let Some(url) = Url::parse(url).ok().filter(|url| url.scheme() == "chrome-extension")
        else {
            return false;
        };
        let path = url.path().to_lowercase();
        let is_known = self.panel.extension_ids.iter().any(|id| url.host_str() == Some(id));
        let is_titled = self.panel.titles.matches(title.trim().trim_end_matches(" (Beta)"));
        is_known && path.contains("sidepanel")
            || is_titled && !["options", "offscreen"].iter().any(|page| path.contains(page))
    }
}

impl Site {
    pub fn is_at(&self, url: &Url) -> bool {
        self.hosts
            .iter()
            .any(|host| url.host_str().map(|found| found.trim_start_matches("www.")) == Some(host))
    }

    pub fn conversation_id(&self, url: &Url) -> Option<String> {
        let mut segments = url.path_segments()?.rev().filter(|segment| !segment.is_empty());
        let (id, before) = (segments.next()?, segments.next()?);
        (self.is_at(url) && self.id_after.iter().any(|word| word == before)).then(|| id.to_owned())
    }
}

impl Phrases {
    pub fn matches(&self, text: &str) -> bool {
        let text = text.trim().chars().take(200).collect::<String>().to_lowercase();
        self.0.iter().map(|phrase| phrase.to_lowercase()).any(|phrase| {
            let core = phrase.trim_matches('*');
            match (phrase.starts_with('*'), phrase.ends_with('*'), core.strip_prefix('#')) {
                (_, _, Some(rest)) => {
                    text.strip_suffix(rest).is_some_and(|number| number.parse::<u32>().is_ok())
                }
                (true, true, _) => text.contains(core),
                (true, false, _) => text.ends_with(core),
                (false, true, _) => text.starts_with(core),
                (false, false, _) => text == core,
            }
        })
    }
}

fn overlay(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (name, value) in over {
                overlay(base.entry(name).or_insert(Value::Null), value);
            }
        }
        (Value::Array(sites), Value::Array(over)) if sites.iter().all(Value::is_object) => {
            for site in over {
                match sites.iter_mut().find(|known| known.get("name") == site.get("name")) {
                    Some(known) => overlay(known, site),
                    None => sites.insert(0, site),
                }
            }
        }
        (base, over) => *base = over,
    }
}
