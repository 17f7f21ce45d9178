//! The text of a saved page that scripts would have drawn, from the data that it carries for them.

use serde_json::Value;
use tabreel_page::Page;

use crate::declared::Declared;

/// Shorter strings are labels and settings.
const MIN_DATA_BYTES: usize = 400;
const AUTHOR_KEYS: [&str; 3] = ["username", "author", "authorName"];

/// A page made of the JSON-LD article body, or else of each piece of HTML in the page's JSON.
pub(crate) fn recover(page: &Page, declared: &Declared<'_>) -> Option<Page> {
    let mut html = String::new();
    match ["articleBody", "text"]
        .iter()
        .flat_map(|name| declared.property(name))
        .find_map(Value::as_str)
    {
        Some(body) if body.contains("</p>") => html.push_str(body),
        Some(body) => {
            body.lines().for_each(|line| html.extend(["<p>", &line.replace('<', "&lt;")]))
        }
        None => {
            for node in page.descendants(page.root()) {
                let script = page
                    .children(node)
                    .next()
                    .filter(|_| page.tag(node) == "script")
                    .and_then(|text| page.as_text(text));
                let attributes = page
                    .attrs(node)
                    .filter(|(name, _)| name.starts_with("data-"))
                    .map(|(_, value)| value);
                attributes.chain(script).for_each(|json| gather_text(json, 0, &mut html));
            }
        }
    }
    (html.len() > MIN_DATA_BYTES).then(|| Page::parse(&html, page.url().cloned()))
}

/// Frameworks put JSON in the strings of JSON, which is followed one level down.
fn gather_text(json: &str, nesting: usize, html: &mut String) {
    if nesting < 2
        && json.len() > MIN_DATA_BYTES
        && json.trim_start().starts_with('{')
        && let Ok(value) = serde_json::from_str(json)
    {
        gather(&value, None, nesting, html);
    }
}

/// The parser's own depth limit bounds the recursion.
fn gather(value: &Value, author: Option<&str>, nesting: usize, html: &mut String) {
    match value {
        Value::String(text) if text.starts_with('<') && text.contains("</p>") => {
            let author = author.unwrap_or_default().replace('<', "&lt;");
            html.extend(["<article><p><b>", &author, "</b></p>", text, "</article>"]);
        }
        Value::String(text) => gather_text(text, nesting + 1, html),
        Value::Array(values) => values.iter().for_each(|value| gather(value, None, nesting, html)),
        Value::Object(fields) => {
            let author = AUTHOR_KEYS.iter().find_map(|key| fields.get(*key)?.as_str());
            fields.values().for_each(|value| gather(value, author, nesting, html));
        }
        _ => {}
    }
}
