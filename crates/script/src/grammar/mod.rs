//! The format, defined once. The checker, the JSON Schema and the reference page are made from this.

mod check;
mod schema;

pub(crate) use check::{MOST_PROBLEMS, check, form_of};
pub use schema::json_schema;

use crate::action::ACTIONS;
pub use crate::form::{Field, Form, Shape};
use crate::form::{TEXTS, aimed, form, may, must};
use Shape::*;

impl Form {
    pub fn fields(&self) -> Vec<Field> {
        let target = if self.has_target { TARGET } else { &[] };
        [&[self.action], self.own, target, ANY_STEP].concat()
    }
}

/// Every kind of step.
pub fn forms() -> impl Iterator<Item = &'static Form> {
    ACTIONS.iter().chain(OTHER_STEPS)
}

const STEPS: Shape = List(&Step);
const LOCATORS: Shape = Either(&[Locator, List(&Locator)]);
const BRANCH: Shape = Either(&[Text, STEPS]);
const STORE_AS: Field =
    may("store_as", Text, "The name under which the result is an output and a variable.");

#[rustfmt::skip]
pub const ROOT: &[Field] = &[
    must("name", Text, "What the script is called."),
    must("start_url", Text, "The address that a run opens first."),
    must("steps", STEPS, "What to do, in order."),
    may("version", Text, "The format's version: 2.0.0."),
    may("description", Text, "What it does."),
    may("author", Text, "Who wrote it."),
    may("created", Text, "When it was written."),
    may("tags", TEXTS, "Words to file it under."),
    may("inputs", Named(&Object(INPUT)), "The values that a run is given, by name."),
    may("session", Object(SESSION), "The browser profile to run in."),
    may("settings", Object(SETTINGS), "Limits for every step."),
    may("$schema", Text, "For editors."),
];

#[rustfmt::skip]
pub const INPUT: &[Field] = &[
    may("type", Words(&["string", "number", "boolean", "select", "secret"]), "Default: string."),
    may("description", Text, "What to give."),
    may("required", Switch, "True unless there is a default."),
    may("default", Anything, "The value when none is given."),
    may("options", List(&Text), "The values that a select allows."),
];

#[rustfmt::skip]
pub const SESSION: &[Field] = &[
    may("profile", Text, "A lasting profile, which `tabreel login` logs in."),
    may("persist_cookies", Switch, "False: the profile's cookies are put back after the run."),
    may("timeout_minutes", Number, "The time for a whole run."),
];

#[rustfmt::skip]
pub const SETTINGS: &[Field] = &[
    may("escalation", Object(ESCALATION), "How hard to look for an element."),
    may("max_jumps", Number, "How often one `goto` may jump back. Default: 100."),
];

#[rustfmt::skip]
pub const ESCALATION: &[Field] = &[
    may("timeout", Number, "Milliseconds for a step. Default: 10000."),
    may("enable_vision", Switch, "When locators and healing fail, show the page to the model."),
    may("vision_confidence", Number, "How sure the model has to be, from 0 to 1. Default: 0.8."),
    may("max_attempts", Number, "How often the model is asked. Default: 1."),
];

#[rustfmt::skip]
pub const ANY_STEP: &[Field] = &[
    may("description", Text, "A note for people."),
    may("timeout", Number, "Milliseconds for this step."),
    may("escalation", Object(ESCALATION), "Overrides `settings.escalation`."),
];

#[rustfmt::skip]
pub const TARGET: &[Field] = &[
    may("locators", LOCATORS, "Ways to find the element, tried in order. Default: by the step's description."),
    may("locator", LOCATORS, "The same."),
    may("within", Either(&[Text, Locator, List(&Locator)]), "The row, card or dialog that it is in: some of its text, or locators."),
    may("frame", Either(&[Text, Locator, List(&Either(&[Text, Locator]))]), "The frame that it is in: its name, id, title, CSS or part of its address; `any`; or locators."),
];

#[rustfmt::skip]
pub const LOCATOR_NOTES: &[Field] = &[
    may("named", Text, "With `role`: the element's name."),
    may("confidence", Number, "A note for people, from 0 to 1."),
    may("stability", Words(&["high", "medium", "low", "HIGH", "MEDIUM", "LOW"]), "A note for people."),
    may("note", Text, "A note for people."),
];

#[rustfmt::skip]
pub const LOCATOR_KINDS: &[Field] = &[
    may("test_id", Text, "Its `data-testid`, `data-cy`, `data-test`, `data-test-id` or `data-qa`."),
    may("aria_label", Text, "Its `aria-label`."),
    may("name", Text, "Its `name` attribute."),
    may("role", Text, "Its ARIA role, usually with `named`."),
    may("label", Text, "A field's label."),
    may("form_field", Text, "A field's label, name, id or placeholder."),
    may("id", Text, "Its id."),
    may("text", Text, "Its whole text, in any case. With a variable, or in `wait` and `extract`, a phrase of it will do."),
    may("placeholder", Text, "Its placeholder."),
    may("selector", Text, "CSS, which is tried in each shadow root too."),
    may("xpath", Text, "An XPath."),
];

#[rustfmt::skip]
pub const CONDITIONS: &[Field] = &[
    may("visible", Either(&[Text, Locator]), "Something that this CSS or locator matches is shown."),
    may("not_visible", Either(&[Text, Locator]), "Nothing that it matches is shown."),
    may("exists", Either(&[Text, Locator]), "It matches something, shown or not."),
    may("not_exists", Either(&[Text, Locator]), "It matches nothing."),
    may("url_contains", Text, "The address has this in it."),
    may("url_matches", Text, "The address matches this regular expression."),
    may("text_contains", Either(&[Text, Object(&[may("selector", Text, "CSS. Default: the whole page."), must("text", Text, "In any case.")])]), "`{selector, text}`: the visible text has this in it."),
    may("js_eval", Text, "This JavaScript expression is true in the page."),
    may("any", List(&Condition), "One of these holds."),
    may("all", List(&Condition), "Each of these holds."),
    may("not", Condition, "This does not hold."),
];

#[rustfmt::skip]
const OTHER_STEPS: &[Form] = &[
    aimed("download", Text, "Clicks an element, and waits for the file.", &[may("path", Text, "Where to put it. Default: the downloads folder."), STORE_AS]),
    form("switch_tab", Text, "Goes on in another of the run's tabs: `new`, `previous`, its number from 1, or part of its address or title.", &[]),
    aimed("wait", Either(&[Text, Condition]), "Waits for `load`, `domcontentloaded` or `networkidle`; for some milliseconds; for a condition; or for an element.", &[]),
    form("assert", Condition, "Waits for a condition, and fails if it does not come.", &[]),
    form("pause", Text, "Shows this message, and waits for the person, by default for 5 minutes.", &[may("until", Condition, "Go on when this holds. Default: when they press Enter, or the address changes.")]),
    form("screenshot", Text, "Saves a picture of the window.", &[may("path", Text, "Where. Default: the downloads folder."), STORE_AS]),
    aimed("extract", Text, "Reads an element, or the page.", &[
        may("method", Words(&["text", "attribute", "table", "records", "markdown", "model", "vision"]), "Default: `text`, or `vision` if there is a prompt. `records` collects a list over its pages. The last two ask the model."),
        may("attribute", Text, "Which attribute."),
        may("all", Switch, "Read every match, as a list."),
        may("prompt", Text, "What to ask the model."),
        may("schema", Anything, "A JSON Schema for its answer."),
        may("list", Text, "For `records`: which list, as `tabreel records` names it. Default: the one in or around the step's element, or else the main one."),
        may("pages", Number, "For `records`: how many pages to read. Default: all."),
        may("columns", Either(&[List(&Text), Named(&Text)]), "For `records`: the columns to keep, or each with its new name."),
        may("path", Text, "For `records`: a .csv, .tsv, .xlsx or .jsonl file to write them to."),
        STORE_AS,
    ]),
    form("sequence", Text, "Names a group of steps.", &[must("steps", STEPS, "Its steps.")]),
    form("goto", Text, "Jumps to a sequence, and does not come back.", &[]),
    form("if", Condition, "Looks once at a condition.", &[may("then", BRANCH, "If it holds: steps, or `goto NAME`."), may("else", BRANCH, "If not.")]),
    form("switch", Object(&[
        must("cases", List(&Object(&[must("when", Condition, "A condition."), must("then", BRANCH, "Steps, or `goto NAME`."), may("description", Text, "A note for people.")])), "Tried in order."),
        may("default", BRANCH, "If none holds."),
    ]), "`{cases: [{when, then}], default}`: takes the first case that holds.", &[]),
    aimed("for_each", Either(&[Text, List(&Anything)]), "Repeats steps for each of a list, of a variable such as `\"{{rows}}\"`, or of the elements that its locators match.", &[
        may("as", Text, "The variable that holds each. Default: `item`."),
        must("steps", STEPS, "What to repeat. What they store becomes a list."),
    ]),
    form("try", BRANCH, "Runs these steps, and goes on if one fails.", &[may("steps", STEPS, "The steps, if `try` has a description."), may("catch", BRANCH, "What to do after a failure.")]),
];
