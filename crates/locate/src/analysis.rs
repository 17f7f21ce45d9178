//! A page or an element, summed up for someone who is writing a script.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_page::NodeId;

use crate::matching::TEST_IDS;
use crate::{Address, Dom, Kind, Stability, excerpt, is_generated};

const MOST_OPTIONS: usize = 30;
const MOST_ATTRIBUTES: usize = 20;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Form {
    pub id: Option<String>,
    pub name: Option<String>,
    /// Null for the fields that are in no form.
    pub action: Option<String>,
    pub method: Option<String>,
    pub fields: Vec<Control>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Control {
    pub tag: String,
    /// Its label or wording.
    pub text: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_testid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    /// The first 30.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// How many more options it has. `analyze_element` gives them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_options: Option<usize>,
    /// What to give as a step's `frame`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Element {
    pub tag: String,
    pub text: String,
    /// Never a field's value.
    pub attributes: BTreeMap<String, String>,
    /// How many it has beyond those 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_attributes: Option<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Assessment {
    pub score: i32,
    /// `HIGH`, `MEDIUM` or `LOW`.
    pub grade: &'static str,
    pub factors: Vec<String>,
    pub recommendation: &'static str,
}

impl Control {
    pub fn of(dom: &Dom, node: NodeId) -> Self {
        let attr = |name| dom.page.attr(node, name).map(|value| excerpt(value, 200));
        let (tag, options) = (dom.page.tag(node), dom.field(node).options);
        Self {
            tag: tag.to_owned(),
            text: dom.name_excerpt(node),
            kind: attr("type").or((tag == "button").then(|| "submit".into())).or(attr("role")),
            name: attr("name"),
            id: attr("id"),
            data_testid: TEST_IDS.into_iter().find_map(attr),
            href: attr("href"),
            required: dom.takes_value(node).then(|| dom.states(node).contains(&"required")),
            disabled: dom.is_disabled(node),
            more_options: options.len().checked_sub(MOST_OPTIONS).filter(|more| *more > 0),
            options: options
                .iter()
                .take(MOST_OPTIONS)
                .map(|(text, _)| excerpt(text, 120))
                .collect(),
            frame: None,
        }
    }
}

pub fn forms(dom: &Dom) -> Vec<Form> {
    let mut by_form = BTreeMap::<_, Vec<_>>::new();
    for field in dom.controls().filter(|node| dom.takes_value(*node)) {
        let form = dom.page.ancestors(field).find(|above| dom.page.tag(*above) == "form");
        by_form.entry((form.is_none(), form)).or_default().push(Control::of(dom, field));
    }
    let form = |((_, form), fields): ((_, Option<NodeId>), _)| {
        let attr = |name| dom.page.attr(form?, name).map(|value| excerpt(value, 200));
        let method = form.map(|_| attr("method").unwrap_or("get".into()).to_uppercase());
        let action = form.map(|_| attr("action").unwrap_or_default());
        Form { id: attr("id"), name: attr("name"), action, method, fields }
    };
    by_form.into_iter().map(form).collect()
}

/// From the traces that frameworks leave in the markup.
pub fn framework(dom: &Dom) -> Option<&'static str> {
    const TRACES: [(&str, &str); 13] = [
        ("data-react", "React"),
        ("__next", "React"),
        ("data-v-", "Vue"),
        ("__nuxt", "Vue"),
        ("ng-version", "Angular"),
        ("_ngcontent", "Angular"),
        ("ng-app", "AngularJS"),
        ("ng-model", "AngularJS"),
        ("svelte-", "Svelte"),
        ("ember-view", "Ember"),
        ("x-data", "Alpine"),
        ("hx-", "htmx"),
        ("phx-", "Phoenix LiveView"),
    ];
    dom.page.descendants(dom.page.root()).find_map(|node| {
        let names = dom.page.attrs(node).map(|(name, _)| name);
        let mut words = names.chain(dom.page.classes(node)).chain(dom.page.attr(node, "id"));
        words
            .find_map(|word| TRACES.iter().find(|(trace, _)| word.starts_with(trace)))
            .map(|(_, name)| *name)
    })
}

impl Element {
    pub fn of(dom: &Dom, node: NodeId) -> Self {
        let is_told = |name: &str| {
            !name.starts_with(':')
                && name != "style"
                && (name != "value" || !dom.is_field(node) && dom.input_type(node) != "hidden")
        };
        let mut attributes = dom.page.attrs(node).filter(|(name, _)| is_told(name));
        Self {
            tag: dom.page.tag(node).to_owned(),
            text: dom.name_excerpt(node),
            attributes: attributes
                .by_ref()
                .take(MOST_ATTRIBUTES)
                .map(|(name, value)| (excerpt(name, 40), excerpt(value, 120)))
                .collect(),
            more_attributes: Some(attributes.count()).filter(|more| *more > 0),
        }
    }

    /// Its start tag, with the attributes that tell what it is.
    fn opening(&self) -> String {
        let telling = ["id", "class", "name", "role", "type"].into_iter().chain(TEST_IDS);
        let written = telling
            .filter_map(|name| Some(format!(" {name}=\"{}\"", escape(self.attributes.get(name)?))));
        format!("<{}{}>", self.tag, written.collect::<String>())
    }
}

/// The element inside its nearest ancestors, as HTML without their other children.
pub fn parent_context(dom: &Dom, node: NodeId) -> String {
    let above = dom.page.ancestors(node).take_while(|above| dom.page.tag(*above) != "body").take(5);
    let text =
        if dom.is_field(node) { String::new() } else { escape(&dom.text_excerpt(node, 120)) };
    [node].into_iter().chain(above).fold(text, |inner, node| match Element::of(dom, node) {
        element if matches!(element.tag.as_str(), "input" | "img") => element.opening(),
        element => format!("{}{inner}</{}>", element.opening(), element.tag),
    })
}

impl Assessment {
    pub fn of(dom: &Dom, node: NodeId, address: &Address) -> Self {
        let has = |kinds: &[Kind]| {
            address.locators.iter().any(|ranked| kinds.contains(&ranked.locator.kind))
        };
        let is_weak = address.locators.iter().all(|ranked| ranked.stability == Stability::Low);
        let factors = [
            (has(&[Kind::TestId]), "Has test ID attribute", 3),
            (has(&[Kind::AriaLabel, Kind::Label]), "Has a label of its own", 2),
            (has(&[Kind::Name]), "Has a field name", 2),
            (has(&[Kind::Id]), "Has an id that a person chose", 1),
            (has(&[Kind::Role, Kind::Text]), "Has semantic text", 1),
            (is_generated(dom.attr(node, "id")), "Its id is generated", -1),
            (is_weak, "Only its classes or position tell it apart", -1),
        ];
        let factors: Vec<_> = factors.into_iter().filter(|(holds, ..)| *holds).collect();
        let score = factors.iter().map(|(.., points)| points).sum();
        let (grade, recommendation) = match score {
            3.. => ("HIGH", "It has stable marks, and is safe to automate."),
            1.. => ("MEDIUM", "It will do. A change of wording would need healing."),
            _ => {
                ("LOW", "Expect it to break. Ask for a test id, or use a labelled element nearby.")
            }
        };
        let factors =
            factors.into_iter().map(|(_, what, points)| format!("{what} ({points:+})")).collect();
        Self { score, grade, factors, recommendation }
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
