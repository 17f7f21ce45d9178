//! What an element was like when it was recorded. These types are stored in lock files.

use serde::{Deserialize, Serialize};
use tabreel_page::NodeId;

use crate::matching::TEST_IDS;
use crate::words::{has_phrase, plain, replace_phrase, tidy};
use crate::{Dom, Purpose};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    #[serde(flatten)]
    pub element: Features,
    /// The elements that were most like it. A candidate that is more like one of them is not it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Features>,
}

/// No field ever holds what was typed into the element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Features {
    pub tag: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// Empty for an element that is read, whose text is expected to change.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its name with a variable for each input that it mentions, which it may be called as well.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub named_after: String,
    /// The count in its name. A lock file has none.
    #[serde(skip)]
    pub badge: String,
    /// Its name has a number that may be a count, and it is in no numbered series. A lock file has none.
    #[serde(skip)]
    pub has_lone_count: bool,
    /// For a control with no name: a digest of what is drawn in it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub icon: String,
    /// The words on it, where a label for screen readers gives it another name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// For an element that is read: its first words, with 0 for each that has a digit.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub wording: String,
    /// An input's type, `submit` for any button that submits its form, or `text` or `group` for what is read.
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Its `name` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its query, which may hold a token, is cut down to the `?`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub href: String,
    /// Its link leads somewhere, which `#` does not. A lock file has none.
    #[serde(skip)]
    pub has_target: bool,
    /// Its anchor, or its name with no value, could stand for any action. A lock file has none.
    #[serde(skip)]
    pub is_vague: bool,
    /// A digest of the rest of its link, or of the name and value that it submits.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub effect: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub autocomplete: String,
    /// Its placeholder, title and the like.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hints: String,
    /// The text around it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub near: String,
    /// The fields of its form.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub form: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// Other inputs may lead to another heading. A lock file has none.
    #[serde(skip)]
    pub heading_may_vary: bool,
    /// A person has accepted it under another heading, so it is held to none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub heading_has_varied: bool,
    /// The next heading out, where `section` names one of several panes that it stands after.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub beyond: String,
    /// The page's title, where `section` is only its subtitle. A lock file has none.
    #[serde(skip)]
    pub title: String,
    /// It is the first button that submits a form with fields. A lock file has none.
    #[serde(skip)]
    pub is_default: bool,
    /// The headings of the other parts of the page. A lock file has none.
    #[serde(skip)]
    pub apart: Vec<String>,
    /// For what is pressed, the labels before it in its form. A lock file has none.
    #[serde(skip)]
    pub labels: Vec<String>,
    /// What its record says. In a fingerprint, only the piece that tells that record from others.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub record: String,
    /// In a fingerprint whose `record` is a whole cell: that cell's column, which is empty outside a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Each piece of its record, with its column. A lock file has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<(String, String)>,
    /// Its XPath, with every step numbered.
    pub path: String,
    /// x, y, width and height.
    pub rect: [i32; 4],
}

impl Fingerprint {
    /// Has the record be known by `value`, written as `written`, if it says that. Returns whether it does.
    pub fn pin(&mut self, value: &str, written: &str) -> bool {
        let Features { cells, record, column, .. } = &mut self.element;
        let whole = cells.iter().find(|(_, text)| plain(text) == plain(value));
        let is_said = whole.is_some() || cells.iter().any(|(_, text)| has_phrase(text, value));
        if is_said {
            (*record, *column) = (written.to_owned(), whole.map(|(column, _)| column.clone()));
        }
        is_said
    }

    /// A record, a heading or a name that is about an input is to be about that input on the next run too.
    pub fn follow<'a>(&mut self, inputs: impl Iterator<Item = (&'a str, String)>, may_move: bool) {
        for (name, value) in inputs.filter(|(_, value)| !value.trim().is_empty()) {
            let (variable, is_telling) = (format!("{{{{{name}}}}}"), value.chars().count() > 2);
            let record = &self.element.record;
            if has_phrase(record, &value)
                || may_move && is_telling && !record.is_empty() && !record.starts_with("{{")
            {
                self.pin(&value, &variable);
            }
            let Features { name, named_after, .. } = &mut self.element;
            let said = if named_after.is_empty() { &*name } else { &*named_after };
            if value.chars().count() > 1 && has_phrase(said, &value) && !said.contains(&variable) {
                *named_after = replace_phrase(said, &value, &variable);
            }
            for heading in [&mut self.element.section, &mut self.element.beyond] {
                if is_telling && has_phrase(heading, &value) {
                    heading.clone_from(&variable);
                }
            }
        }
    }

    /// Rewrites each text that came from the page: to put an input's name for its value, or the other way round.
    pub fn map_texts(mut self, change: impl Fn(&str) -> String) -> Self {
        for features in [&mut self.element].into_iter().chain(&mut self.rivals) {
            let Features {
                name,
                named_after,
                text,
                href,
                hints,
                near,
                section,
                beyond,
                record,
                ..
            } = features;
            for text in [name, named_after, text, href, hints, near, section, beyond, record] {
                *text = change(text);
            }
        }
        self
    }
}

impl Features {
    pub fn of(dom: &Dom, node: NodeId, purpose: Purpose) -> Self {
        let (page, mut features) = (dom.page, Self::recorded(dom, node, purpose));
        features.has_lone_count = purpose != Purpose::Read && dom.has_lone_count(&features.name);
        if purpose == Purpose::Read || !features.record.is_empty() {
            return features;
        }
        let form = page.ancestors(node).find(|above| page.tag(*above) == "form");
        let first = form.and_then(|form| page.descendants(form).find(|inner| dom.submits(*inner)));
        Self {
            title: dom.title_over(node),
            labels: dom.labels_before(node),
            apart: dom.headings_apart(node),
            is_default: first == Some(node) && !features.form.is_empty(),
            ..features
        }
    }

    /// Without what is only asked of a candidate.
    pub(crate) fn recorded(dom: &Dom, node: NodeId, purpose: Purpose) -> Self {
        let page = dom.page;
        let setting = dom.setting(node);
        let form = page.ancestors(node).find(|above| page.tag(*above) == "form");
        let fields = form
            .into_iter()
            .flat_map(|form| page.descendants(form))
            .filter(|field| dom.is_field(*field) && *field != node);
        let fields =
            fields.take(6).map(|field| format!("{} {}", dom.attr(field, "name"), dom.name(field)));
        let around = page.ancestors(node).take(5).map(|above| {
            let is_data = |inner| dom.role(inner) == "row" && !page.contains(inner, node);
            dom.text_without(above, 100, |inner| {
                inner == node || dom.is_field(inner) || is_data(inner)
            })
        });
        let mut features = Self {
            near: if setting.record.is_some() {
                None
            } else {
                around.into_iter().find(|text| !text.is_empty())
            }
            .unwrap_or_default(),
            form: tidy(&fields.collect::<Vec<_>>().join(" "), 160),
            section: setting.section,
            beyond: dom.heading_beyond_panes(node),
            cells: setting.record.map(|record| dom.cells(record, node)).unwrap_or_default(),
            record: setting.record_text,
            path: xpath(dom, node),
            ..Self::own(dom, node, purpose)
        };
        dom.add_effect(node, &mut features);
        if features.name.contains(char::is_numeric) {
            features.badge = dom.badge(node);
        } else if features.name.is_empty() && purpose != Purpose::Read {
            features.icon = dom.icon_digest(node);
        }
        features
    }

    /// Only what takes no look around the element.
    pub(crate) fn own(dom: &Dom, node: NodeId, purpose: Purpose) -> Self {
        let page = dom.page;
        let attr = |name| tidy(dom.attr(node, name), 120);
        let is_read = purpose == Purpose::Read && !dom.is_control(node);
        let rect = page.layout(node).map(|layout| layout.rect).unwrap_or_default();
        Self {
            tag: page.tag(node).to_owned(),
            role: dom.role(node).to_owned(),
            name: if is_read { String::new() } else { dom.name(node) },
            text: match !is_read && !dom.is_field(node) && !attr("aria-label").is_empty() {
                true => dom.text(node, 120),
                false => String::new(),
            },
            wording: if is_read { without_figures(&dom.text(node, 60)) } else { String::new() },
            kind: match (dom.submits(node), is_read) {
                (true, _) => "submit",
                (_, true) if dom.has_own_text(node) => "text",
                (_, true) => "group",
                _ => dom.input_type(node),
            }
            .to_owned(),
            id: attr("id"),
            field: attr("name"),
            test_id: TEST_IDS.into_iter().map(attr).find(|id| !id.is_empty()).unwrap_or_default(),
            class: attr("class"),
            href: attr("href").split_inclusive('?').next().unwrap_or_default().to_owned(),
            hints: tidy(&["placeholder", "title", "autocomplete", "alt"].map(attr).join(" "), 120),
            rect: [rect.x, rect.y, rect.width, rect.height].map(|length| length as i32),
            ..Self::default()
        }
    }
}

impl Dom<'_> {
    pub(crate) fn submits(&self, node: NodeId) -> bool {
        self.input_type(node) == "submit"
            || self.page.tag(node) == "button"
                && matches!(self.attr(node, "type"), "" | "submit")
                && self.page.ancestors(node).any(|above| self.page.tag(above) == "form")
    }

    pub fn has_own_text(&self, node: NodeId) -> bool {
        self.page
            .children(node)
            .any(|child| self.page.as_text(child).is_some_and(|text| !text.trim().is_empty()))
    }

    /// The elements among which healing chooses.
    pub fn candidates(&self, purpose: Purpose) -> Vec<NodeId> {
        let is_marked = |node| {
            matches!(self.role(node), "table" | "list" | "status" | "alert")
                || !self.attr(node, "id").is_empty()
        };
        match purpose {
            Purpose::Read => self
                .elements()
                .filter(|node| {
                    self.is_shown(*node) && (self.has_own_text(*node) || is_marked(*node))
                })
                .collect(),
            _ => self.controls().filter(|node| self.serves(*node, purpose)).collect(),
        }
    }
}

fn without_figures(text: &str) -> String {
    let words =
        text.split(' ').map(|word| if word.contains(char::is_numeric) { "0" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

fn xpath(dom: &Dom, node: NodeId) -> String {
    let page = dom.page;
    let steps = [node].into_iter().chain(page.ancestors(node)).filter_map(|step| {
        let before = page.child_elements(page.parent(step)?).take_while(|other| *other != step);
        Some(format!(
            "/{}[{}]",
            page.tag(step),
            before.filter(|other| page.tag(*other) == page.tag(step)).count() + 1
        ))
    });
    steps.collect::<Vec<_>>().into_iter().rev().collect()
}
