//! What a step's `target` is. The Recorder gives an address both for another tab and for a frame from another site.

use url::{Host, Url};

use super::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The first tab, which a recording may name by its address.
    Main,
    Tab,
    Frame,
    /// Only a run can tell.
    Either,
}

/// For the target of the step at `first`, which is the first to name it.
pub fn kind_of(steps: &[Step], first: usize) -> Target {
    let (before, rest) = steps.split_at(first.min(steps.len()));
    let Some(address) = rest.first().map(Step::target).filter(|it| *it != "main") else {
        return Target::Main;
    };
    let mut own = rest.iter().filter(|step| step.target() == address);
    let in_main = before.iter().rev().filter(|step| step.target() == "main");
    let page = in_main.filter_map(|step| step.url.as_deref().or_else(|| step.led_to())).next();
    let is_typed_in = before.iter().any(|step| step.url.as_deref() == Some(address));
    let since_load = before.iter().rev().take_while(|step| step.r#type != "navigate");
    let may_open_tab = since_load.into_iter().any(|it| matches!(&*it.r#type, "click" | "keyDown"));
    if page == Some(address) && is_typed_in {
        Target::Main
    } else if own.clone().any(|step| matches!(&*step.r#type, "close" | "navigate" | "setViewport"))
    {
        Target::Tab
    } else if !may_open_tab || own.all(|step| !step.frame.is_empty()) {
        Target::Frame
    } else if page.is_some_and(|page| page == address || site_of(page) == site_of(address)) {
        Target::Tab
    } else {
        Target::Either
    }
}

/// Its query may hold a token, and be another on the next visit.
pub fn lasting_part(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or(address)
}

fn site_of(address: &str) -> Option<String> {
    Some(match Url::parse(address).ok()?.host()? {
        Host::Domain(name) => name.rsplit('.').take(2).collect::<Vec<_>>().join("."),
        number => number.to_string(),
    })
}
