//! A set's cases, as the fingerprints and candidates that a run would have.

use std::collections::{BTreeSet, HashMap};
use std::io::read_to_string;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use rayon::prelude::*;
use serde::Deserialize;
use tabreel_locate::{Features, Fingerprint, tidy};

pub struct Case {
    pub id: String,
    pub recorded: Fingerprint,
    pub candidates: Vec<Features>,
    /// Each candidate's place in the page. The matcher never sees these.
    pub indexes: Vec<usize>,
}

#[derive(Deserialize)]
struct Question {
    id: String,
    page: String,
    old_page: Option<String>,
    target: Element,
    hide: BTreeSet<usize>,
    patch: HashMap<usize, serde_json::Map<String, serde_json::Value>>,
}

#[derive(Deserialize)]
struct Page {
    elements: Vec<Element>,
}

#[derive(Clone, Default, Deserialize, serde::Serialize)]
#[serde(default)]
struct Element {
    tag: String,
    id: String,
    name: String,
    class: String,
    href: String,
    alt: String,
    text: String,
    neighbor_text: String,
    xpath: String,
    is_button: bool,
    x: f64,
    y: f64,
    w: f64,
    h: f64,
    attrs: HashMap<String, String>,
}

/// In the order of the file.
pub fn each_case<T: Send>(folder: &Path, answer: impl Fn(Case) -> T + Sync) -> Result<Vec<T>> {
    let lines = unzipped(&folder.join("cases.jsonl.gz"))?;
    let questions = lines.lines().filter(|line| !line.trim().is_empty()).map(serde_json::from_str);
    let questions: Vec<Question> = questions.collect::<Result<_, _>>().context("cases.jsonl.gz")?;
    let names: BTreeSet<_> =
        questions.iter().flat_map(|case| case.old_page.iter().chain([&case.page])).collect();
    let mut pages = HashMap::new();
    for name in names {
        let text = unzipped(&folder.join(format!("pages/{name}.json.gz")))?;
        pages.insert(name, serde_json::from_str::<Page>(&text).context(name.clone())?.elements);
    }
    let page = |name| pages.get(name).map_or(&[][..], Vec::as_slice);
    let cases = questions.par_iter().map(|question| {
        let (mut places, mut elements) = (Vec::new(), Vec::new());
        for (index, element) in page(&question.page).iter().enumerate() {
            if !question.hide.contains(&index) {
                places.push(index);
                elements.push(patched(element, question.patch.get(&index))?);
            }
        }
        let (indexes, candidates) = candidates(&elements)
            .into_iter()
            .filter_map(|(at, features)| Some((*places.get(at)?, features)))
            .unzip();
        let recorded = recorded(&question.target, question.old_page.as_ref().map_or(&[], page));
        Ok(answer(Case { id: question.id.clone(), recorded, candidates, indexes }))
    });
    cases.collect()
}

fn unzipped(path: &Path) -> Result<String> {
    let text = std::fs::File::open(path).and_then(|file| read_to_string(GzDecoder::new(file)));
    text.with_context(|| path.display().to_string())
}

fn patched(
    element: &Element,
    patch: Option<&serde_json::Map<String, serde_json::Value>>,
) -> Result<Element> {
    let Some(patch) = patch else { return Ok(element.clone()) };
    let mut fields = serde_json::to_value(element)?;
    patch.iter().for_each(|(name, value)| fields[name] = value.clone());
    Ok(serde_json::from_value(fields)?)
}

fn recorded(target: &Element, old: &[Element]) -> Fingerprint {
    let element = target.features(old, old.iter().position(|other| other.xpath == target.xpath));
    let is_apart = |other: &Features| {
        !other.path.starts_with(&target.xpath) && !target.xpath.starts_with(&other.path)
    };
    let others = candidates(old).into_iter().map(|(_, features)| features);
    Fingerprint::among(element, others.filter(is_apart).collect())
}

/// As on a live page, a control stands for what is inside it, and a wrapper for nothing.
fn candidates(elements: &[Element]) -> Vec<(usize, Features)> {
    let (mut kept, mut control) = (Vec::new(), None::<&Element>);
    for (at, element) in elements.iter().enumerate() {
        let after = elements.get(at + 1..).unwrap_or_default();
        let is_wrapper = || {
            let says_it_all = |inner: &Element| inner.text.trim() == element.text.trim();
            element.inside(after).any(says_it_all)
        };
        if element.is_control() {
            control = Some(element);
        } else if control.is_some_and(|control| element.xpath.starts_with(&control.xpath))
            || is_wrapper()
        {
            continue;
        }
        kept.push((at, element.features(elements, Some(at))));
    }
    kept
}

impl Element {
    fn is_control(&self) -> bool {
        matches!(self.tag.as_str(), "a" | "button" | "input" | "select" | "textarea")
    }

    fn inside<'a>(&'a self, after: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        after.iter().take_while(|inner| inner.xpath.starts_with(&self.xpath))
    }

    fn attr(&self, name: &str) -> &str {
        self.attrs.get(name).map_or("", String::as_str)
    }

    /// `at` is its place in `page`, if that is known.
    fn features(&self, page: &[Self], at: Option<usize>) -> Features {
        let after = at.and_then(|at| page.get(at + 1..)).unwrap_or_default();
        let before = at.and_then(|at| page.get(at.checked_sub(1)?));
        let role = match (self.tag.as_str(), self.attr("type")) {
            ("a", _) => "link",
            ("button", _) | ("input", "submit" | "button" | "reset" | "image") => "button",
            ("input", _) if self.is_button => "button",
            ("input", kind @ ("checkbox" | "radio" | "file")) => kind,
            ("input" | "textarea", _) => "textbox",
            ("select", _) => "combobox",
            ("h1" | "h2" | "h3" | "h4" | "h5", _) => "heading",
            _ if self.xpath.contains("/a[") => "link",
            _ if self.xpath.contains("/button[") => "button",
            _ => "",
        };
        let unseen = self.inside(after).flat_map(|inner| [inner.attr("aria-label"), &inner.alt]);
        let is_field = matches!(role, "textbox" | "combobox");
        let label = before.filter(|before| is_field && before.tag == "label");
        let label = label.map_or("", |label| &label.text);
        let own = [self.attr("aria-label"), label, &self.text, &self.alt];
        let mut names = own
            .into_iter()
            .chain(unseen)
            .chain(["title", "placeholder"].map(|name| self.attr(name)));
        let hints = [self.attr("placeholder"), self.attr("title"), &self.alt].join(" ");
        let mut features = Features {
            tag: self.tag.clone(),
            role: role.to_owned(),
            name: tidy(names.find(|name| !name.trim().is_empty()).unwrap_or_default(), 120),
            text: tidy(if self.attr("aria-label").is_empty() { "" } else { &self.text }, 120),
            kind: self.attr("type").to_owned(),
            id: self.id.clone(),
            field: self.name.clone(),
            test_id: self.attr("data-testid").to_owned(),
            class: tidy(&self.class, 120),
            hints: tidy(&hints, 120),
            near: tidy(&self.neighbor_text, 100),
            path: self.xpath.clone(),
            rect: [self.x, self.y, self.w, self.h].map(|length| length as i32),
            ..Features::default()
        };
        features.link_to(&self.href, self.attr("data-method"));
        if is_field && !matches!(self.attr("autocomplete"), "on" | "off") {
            features.autocomplete = self.attr("autocomplete").to_owned();
        }
        features
    }
}
