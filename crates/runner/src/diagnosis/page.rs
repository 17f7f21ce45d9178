//! What kind of page a step has found itself on.

use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, excerpt, has_phrase, tidy};
use tabreel_script::Step;

use super::fixes::FixBuilder;
use super::{Cause, Finding};

const MOST_MESSAGES: usize = 3;
const TROUBLE: [&str; 10] = [
    "not found",
    "server error",
    "something went wrong",
    "service unavailable",
    "bad gateway",
    "access denied",
    "forbidden",
    "too many requests",
    "an error occurred",
    "maintenance",
];
const SIGNING_IN: [&str; 6] = ["log in", "login", "sign in", "signin", "password", "username"];

pub fn state(top: &FrameSnapshot) -> String {
    let dom = Dom::new(&top.page);
    let kind = error_sign(top, &dom).map(|sign| format!("It is an error page ({sign})."));
    let kind = kind.or_else(|| is_login(&dom).then(|| "It is a login page.".into()));
    let dialog = dom
        .dialogs()
        .pop()
        .map(|dialog| format!("A dialog is open: {:?}.", dom.text_excerpt(dialog, 120)));
    let all = dom.messages();
    let more = (all.len() > MOST_MESSAGES)
        .then(|| format!("It has {} more messages.", all.len() - MOST_MESSAGES));
    let messages = all
        .iter()
        .take(MOST_MESSAGES)
        .map(|message| format!("It says {:?}.", excerpt(message, 300)));
    let parts = [format!("The page is {:?}.", excerpt(&top.title, 100))]
        .into_iter()
        .chain(kind)
        .chain(dialog)
        .chain(messages)
        .chain(more);
    parts.collect::<Vec<_>>().join(" ")
}

/// `address` is how a script may load the page again.
pub(super) fn wrong_page(
    top: &FrameSnapshot,
    address: Option<&str>,
    step: &Step,
    builder: &FixBuilder,
) -> Option<Finding> {
    let dom = Dom::new(&top.page);
    if let Some(sign) = error_sign(top, &dom) {
        let said =
            format!("The site shows an error page ({sign}), not the page that the step expects.");
        return Some(Finding {
            cause: Cause::ErrorPage,
            said,
            fixes: address.map(|address| builder.reload(address)).into_iter().collect(),
        });
    }
    let is_part_of_it =
        SIGNING_IN.iter().chain(&["email", "pin"]).any(|word| has_phrase(&step.title, word));
    (is_login(&dom) && !is_part_of_it).then(|| Finding {
        cause: Cause::LoginPage,
        said: "The site shows a login page: the session has ended, or logging in failed.".into(),
        fixes: vec![builder.pause_for_login()],
    })
}

fn error_sign(top: &FrameSnapshot, dom: &Dom) -> Option<String> {
    let heading =
        dom.elements().find(|node| dom.page.tag(*node) == "h1").map(|node| dom.text(node, 100));
    let is_trouble = |text: &String| TROUBLE.iter().any(|phrase| has_phrase(text, phrase));
    match top.status {
        _ if top.url.starts_with("chrome-error:") => Some("it could not be reached".into()),
        401 | 403 if is_login(dom) => None,
        400.. => Some(format!("HTTP {}", top.status)),
        _ => heading
            .into_iter()
            .chain([tidy(&top.title, 100)])
            .find(is_trouble)
            .map(|text| format!("{text:?}")),
    }
}

fn is_login(dom: &Dom) -> bool {
    let fields: Vec<_> = dom.controls().filter(|node| dom.is_field(*node)).collect();
    let passwords = fields.iter().filter(|node| dom.input_type(**node) == "password").count();
    let asks = |node| {
        dom.role(node) == "heading"
            && SIGNING_IN.iter().take(4).any(|phrase| has_phrase(&dom.text(node, 80), phrase))
    };
    (1..=3).contains(&fields.len()) && (passwords == 1 || dom.elements().any(asks))
}
