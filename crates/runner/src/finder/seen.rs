//! A tab's text comes without its secrets, and a weak one may be a word of the page, as "admin" is. What a
//! step looks for is therefore redacted as well, so that the two still agree.

use tabreel_browser::{Redactor, Tab};
use tabreel_locate::{Kind, Locator};
use tabreel_script::Place;

use super::StepFinder;

impl StepFinder {
    pub fn seen_in(mut self, tab: &dyn Tab) -> Self {
        let redactor = tab.redactor();
        let wordings = self.wordings.iter_mut().map(|(_, wording)| wording);
        for text in self.values.iter_mut().chain(wordings).chain([&mut self.description]) {
            *text = redactor.text(text);
        }
        for (locator, _) in &mut self.locators {
            *locator = locator_as_seen(locator, &redactor);
        }
        for place in &mut self.within {
            match place {
                Place::Locator(locator) => *locator = locator_as_seen(locator, &redactor),
                // It may be CSS, which the page matches itself.
                Place::Text(text) if text.contains(['#', '[']) || text.starts_with('.') => {}
                Place::Text(text) => *text = redactor.text(text),
            }
        }
        self.fingerprint =
            self.fingerprint.map(|recorded| recorded.map_texts(|text| redactor.text(text)));
        self
    }
}

pub fn locator_as_seen(Locator { kind, value, named }: &Locator, redactor: &Redactor) -> Locator {
    let is_wording = matches!(kind, Kind::AriaLabel | Kind::Label | Kind::Text | Kind::Placeholder);
    Locator {
        kind: *kind,
        value: if is_wording { redactor.text(value) } else { value.clone() },
        named: named.as_deref().map(|named| redactor.text(named)),
    }
}
