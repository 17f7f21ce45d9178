//! A page at one moment, as far as refusals go.

use tabreel_locate::{Dom, Notice, NoticeKind};
use tabreel_page::NodeId;

/// A page with no more text than this is only there to say one thing.
const BARE: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// Its address, without the query.
    pub place: String,
    /// Differs for each load.
    pub document: String,
    pub said: Vec<Said>,
    pub is_bare: bool,
    fields: Vec<FieldState>,
}

#[derive(Clone, Debug)]
pub struct Said {
    pub kind: NoticeKind,
    pub text: String,
    pub field: Option<FieldState>,
    pub is_announced: bool,
    /// It is in a dialog that offers a choice.
    pub is_in_question: bool,
    /// Its document, and its handle there.
    pub place: (String, u32),
}

#[derive(Clone, Debug)]
pub struct FieldState {
    pub name: String,
    pub is_filled: bool,
}

impl Sight {
    pub fn of(address: &str, document: &str, dom: &Dom) -> Self {
        let (path, rest) = address.split_at(address.find(['?', '#']).unwrap_or(address.len()));
        // An application may have its routes in the fragment.
        let route = rest.split_once("#/").and_then(|(_, route)| route.split('?').next());
        let mut sight = Self {
            place: [path, route.unwrap_or_default()].concat(),
            document: document.to_owned(),
            is_bare: dom.text(dom.page.body(), BARE + 1).chars().count() <= BARE,
            ..Self::default()
        };
        sight.add(document, dom);
        sight
    }

    /// Adds a frame.
    pub fn add(&mut self, document: &str, dom: &Dom) {
        let is_button = |node: &NodeId| dom.role(*node) == "button" && dom.text(*node, 3).len() > 1;
        let mut questions = dom.dialogs();
        questions.retain(|dialog| dom.page.descendants(*dialog).filter(is_button).count() > 1);
        self.said.extend(dom.notices().into_iter().map(|notice| {
            let Notice { node, kind, text, field, is_announced } = notice;
            Said {
                kind,
                text,
                field: field.map(|field| FieldState::of(dom, field)),
                is_announced,
                is_in_question: questions.iter().any(|dialog| dom.page.contains(*dialog, node)),
                place: (document.to_owned(), dom.handle(node).unwrap_or_default()),
            }
        }));
        let fields = dom.elements().filter(|node| dom.takes_value(*node) && dom.is_usable(*node));
        self.fields.extend(fields.map(|node| FieldState::of(dom, node)));
    }

    /// The same page, behind the browser's own alert.
    pub fn with_alert(&self, text: String) -> Self {
        let place = (String::new(), 0);
        let said = Said {
            kind: NoticeKind::Alert,
            text,
            field: None,
            is_announced: true,
            is_in_question: false,
            place,
        };
        Self { said: vec![said], ..self.clone() }
    }

    /// None if it has no such field.
    pub(super) fn is_filled(&self, name: &str) -> Option<bool> {
        let alike = self.fields.iter().filter(|field| field.name == name);
        alike.map(|field| field.is_filled).reduce(|one, other| one || other)
    }

    /// It has most of the fields that were filled on that page.
    pub(super) fn has_form_of(&self, earlier: &Self) -> bool {
        let filled = || earlier.fields.iter().filter(|field| field.is_filled);
        filled().filter(|field| self.is_filled(&field.name).is_some()).count() * 2
            > filled().count()
    }
}

impl Said {
    /// It is more than a mark on a field.
    pub fn is_message(&self) -> bool {
        !matches!(self.kind, NoticeKind::Invalid | NoticeKind::Validation)
    }
}

impl FieldState {
    fn of(dom: &Dom, node: NodeId) -> Self {
        let has = |name| dom.page.attr(node, name).filter(|value| !value.is_empty());
        let is_filled = match dom.is_toggle(node) {
            true => dom.is_checked(node),
            false => dom.page.attr(node, ":filled").is_some() || dom.field(node).value.is_some(),
        };
        // A label may take in the field's error, and its name stays as it is.
        let name = has("name").or(has("id")).map_or_else(|| dom.name(node), str::to_owned);
        Self { name, is_filled }
    }
}
