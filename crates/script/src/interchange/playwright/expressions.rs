//! Texts, locators and conditions as JavaScript. A variable's value is only ever data.

use serde_json::Value;
use tabreel_locate::{Kind, Locator, TEST_IDS};

use crate::template::{Piece, pieces};
use crate::{Condition, Place, Quoting, Target, sole_name};

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

pub fn template(written: &str, quoting: Quoting) -> String {
    let (mut parts, mut quote, mut is_host) = (Vec::new(), None, false);
    for piece in pieces(written) {
        match piece {
            Piece::Written("") => {}
            Piece::Written(text) => {
                let mut letters = text.chars();
                while let Some(letter) = letters.next() {
                    match letter {
                        '\\' if quoting != Quoting::Xpath => drop(letters.next()),
                        '"' | '\'' | '`' if quote.is_none() => quote = Some(letter),
                        _ if quote == Some(letter) => quote = None,
                        _ => {}
                    }
                }
                parts.push(quoted(text));
                is_host = text.ends_with("://");
            }
            Piece::Variable(name) => {
                let function = match (quoting, quote) {
                    (Quoting::Url, _) if std::mem::take(&mut is_host) => "inHost",
                    (Quoting::Url, _) if !parts.is_empty() => "encodeURIComponent",
                    (Quoting::FileName, _) if sole_name(written).is_none() => "inFileName",
                    (Quoting::Text | Quoting::Url | Quoting::FileName, _) => "String",
                    (Quoting::Css, _) => "inCss",
                    (Quoting::Xpath, Some(_)) => "inXpath",
                    (Quoting::Xpath, None) => "asXpath",
                    (Quoting::JavaScript, None) => "JSON.stringify",
                    (Quoting::JavaScript | Quoting::Regex, _) => "inCode",
                };
                parts.push(format!("{function}({})", variable(name)));
            }
        }
    }
    if parts.is_empty() { quoted("") } else { parts.join(" + ") }
}

/// What a `for_each` goes through.
pub fn list(values: &Value) -> String {
    let item =
        |item: &Value| item.as_str().map_or(item.to_string(), |text| template(text, Quoting::Text));
    match (values.as_str().and_then(sole_name), values.as_array()) {
        (Some(name), _) => format!("listOf({})", variable(name)),
        (_, items) => {
            format!("[{}]", items.into_iter().flatten().map(item).collect::<Vec<_>>().join(", "))
        }
    }
}

/// A list of locators, to be tried in order. `items` are the variables that hold an element.
pub fn element(target: &Target, items: &[&str]) -> String {
    let item = |text: &str| {
        sole_name(text)
            .filter(|name| items.contains(name))
            .map(|name| format!("{}.element", variable(name)))
    };
    if let Some(own) = item(&target.description).filter(|_| target.locators.is_empty()) {
        return format!("[{own}]");
    }
    let found = |scope: &str| {
        let is_field =
            |role: &str| matches!(role, "textbox" | "combobox" | "spinbutton" | "slider");
        let fields =
            target.locators.iter().filter(|one| one.kind == Kind::Role && is_field(&one.value));
        let beside = fields.filter_map(|one| one.named.as_ref());
        let beside =
            beside.map(|name| format!("fieldAfter({scope}, {})", template(name, Quoting::Text)));
        let each: Vec<_> =
            target.locators.iter().map(|one| locator(scope, one)).chain(beside).collect();
        format!("[{}]", each.join(", "))
    };
    let places = |places: &[Place], outer: &str, by_text: &str| {
        let place = |place: &Place| match place {
            Place::Text(text) => item(text)
                .unwrap_or(format!("{by_text}({outer}, {})", template(text, Quoting::Text))),
            Place::Locator(Locator { kind: Kind::Text, value, .. }) => {
                format!("{by_text}({outer}, {})", template(value, Quoting::Text))
            }
            Place::Locator(one) => locator(outer, one),
        };
        places.iter().map(place).reduce(|all, next| format!("{all}.or({next})"))
    };
    let document = places(&target.frame, "page", "frameCalled")
        .map_or("page".to_owned(), |frame| format!("{frame}.contentFrame()"));
    match places(&target.within, &document, "holding").unwrap_or(document) {
        scope if target.locators.is_empty() => {
            format!("described({scope}, {})", template(&target.description, Quoting::Text))
        }
        scope if scope == "page" => found("page"),
        scope => format!("[{scope}].flatMap((scope) => {})", found("scope")),
    }
}

/// An expression for the inside of an async function.
pub fn condition(what: &Condition) -> String {
    let text = |written| template(written, Quoting::Text);
    let joined = |parts: &[Condition], by| {
        format!("({})", parts.iter().map(condition).collect::<Vec<_>>().join(by))
    };
    match what {
        Condition::Visible(one) => {
            format!("(await {}.filter({{ visible: true }}).count()) > 0", locator("page", one))
        }
        Condition::Exists(one) => format!("(await {}.count()) > 0", locator("page", one)),
        Condition::UrlContains(part) => format!("page.url().includes({})", text(part)),
        Condition::UrlMatches(pattern) => {
            format!("new RegExp({}).test(page.url())", template(pattern, Quoting::Regex))
        }
        Condition::TextContains { within, text: words } => {
            let holder = within
                .as_ref()
                .map_or("page.locator(\"body\")".to_owned(), |one| locator("page", one));
            format!("(await says({holder}, {}))", text(words))
        }
        Condition::JavaScript(code) => {
            format!("Boolean(await page.evaluate({}))", template(code, Quoting::JavaScript))
        }
        Condition::Any(parts) => joined(parts, " || "),
        Condition::All(parts) => joined(parts, " && "),
        Condition::Not(inner) => format!("!({})", condition(inner)),
    }
}

fn locator(scope: &str, Locator { kind, value, named }: &Locator) -> String {
    let text = template(value, Quoting::Text);
    match (kind, named) {
        (Kind::Role, Some(name)) => format!(
            "{scope}.getByRole({text}, {{ name: wording({}) }})",
            template(name, Quoting::Text)
        ),
        (Kind::Role, None) => format!("{scope}.getByRole({text})"),
        (Kind::TestId, _) => {
            format!("marked({scope}, {text}, {})", TEST_IDS.map(quoted).join(", "))
        }
        (Kind::AriaLabel, _) => format!("marked({scope}, {text}, \"aria-label\")"),
        (Kind::Name, _) => format!("marked({scope}, {text}, \"name\")"),
        (Kind::Id, _) => format!(
            "marked({scope}, {}, \"id\")",
            template(value.trim_start_matches('#'), Quoting::Text)
        ),
        (Kind::Label, _) => format!("labelled({scope}, wording({text}))"),
        (Kind::FormField, _) => format!(
            "labelled({scope}, wording({text})).or(marked({scope}, {text}, \"name\", \"id\", \"placeholder\"))"
        ),
        (Kind::Text, _) if crate::names_in(value).next().is_some() => {
            format!("{scope}.getByText({text})")
        }
        (Kind::Text, _) => format!("{scope}.getByText(wording({text}))"),
        (Kind::Placeholder, _) => format!("{scope}.getByPlaceholder(wording({text}))"),
        (Kind::Selector, _) => {
            format!("{scope}.locator({})", template(&format!("css={value}"), Quoting::Css))
        }
        (Kind::Xpath, _) => {
            format!("{scope}.locator({})", template(&format!("xpath={value}"), Quoting::Xpath))
        }
    }
}

fn variable(name: &str) -> String {
    name.split('.').fold("values".to_owned(), |path, part| format!("{path}[{}]", quoted(part)))
}
