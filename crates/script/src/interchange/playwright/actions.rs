//! An action as lines of a Playwright test.

use serde_json::{Map, json};

use super::expressions::{quoted, template};
use crate::{Action, Click, Drag, Quoting, Renamed};

/// `element` is the expression for its locators, and `destination` that for where a drag ends. A dialog's answer is
/// written before the step that opens it.
pub fn lines(
    action: &Action,
    element: Option<String>,
    destination: Option<String>,
    timeout: u128,
) -> Vec<String> {
    let text = |written: &str| template(written, Quoting::Text);
    let found = |element: &str| format!("(await one({timeout}, {element}))");
    let first = |method: &str| -> Vec<_> {
        element.iter().map(|element| format!("await {}.{method}();", found(element))).collect()
    };
    let element = element.as_deref().unwrap_or_default();
    let one = found(element);
    let field = format!("(await fieldOf({timeout}, {element}))");
    vec![match action {
        Action::Navigate(url) => {
            format!("await page.goto(new URL({}, page.url()).href);", template(url, Quoting::Url))
        }
        Action::Back => "await page.goBack();".to_owned(),
        Action::Forward => "await page.goForward();".to_owned(),
        Action::Reload => "await page.reload();".to_owned(),
        Action::Click(click) => {
            let method = if click.double { "dblclick" } else { "click" };
            format!("await {one}.{method}({});", click_options(click))
        }
        Action::Drag(Drag { at, to_at, by, .. }) => {
            let to = destination.map_or("null".to_owned(), |to| found(&to));
            format!("await drag({one}, {}, {to}, {});", json!(at), json!(by.or(*to_at)))
        }
        Action::Fill(value) => format!("await enter({field}, {});", text(value)),
        Action::FillValue(value) => format!("await enter({field}, {}, true);", text(value)),
        Action::Amend { text: value, phrase } => {
            let phrase = phrase.as_deref().map_or("null".to_owned(), text);
            format!("await amend({field}, {}, {phrase});", text(value))
        }
        Action::Type(value) => {
            let focus = (!element.is_empty()).then(|| format!("await focusOn({field});"));
            return focus
                .into_iter()
                .chain([format!("await page.keyboard.type({});", text(value))])
                .collect();
        }
        Action::Select { options, is_list, renamed } => {
            let each = |option: &String| match *is_list && option.contains("{{") {
                true => format!("...listOf({})", text(option)),
                false => text(option),
            };
            let options = options.iter().map(each).collect::<Vec<_>>().join(", ");
            format!("await choose({field}, [{options}]{}, {is_list});", renaming(renamed))
        }
        Action::Check(value) => format!("await tick({field}, isOn({}));", text(value)),
        Action::Hover => return first("hover"),
        Action::Press(keys) => {
            let presses = keys.iter().map(|key| format!("await press(page, {});", text(key)));
            return first("focus").into_iter().chain(presses).collect();
        }
        Action::Scroll(None) => return first("scrollIntoViewIfNeeded"),
        Action::Scroll(Some(direction)) => {
            let distance = match direction.as_str() {
                "top" => -1_000_000,
                "up" => -600,
                "bottom" => 1_000_000,
                _ => 600,
            };
            return [first("hover"), vec![format!("await page.mouse.wheel(0, {distance});")]]
                .concat();
        }
        Action::Upload(files) => {
            let files: Vec<_> =
                files.iter().map(|file| template(file, Quoting::FileName)).collect();
            format!("await upload({field}, [{}]);", files.join(", "))
        }
        Action::Dialog { .. } => return Vec::new(),
    }]
}

/// Empty for a plain click.
fn click_options(Click { right, at, modifiers, .. }: &Click) -> String {
    let mut options = Map::new();
    options.extend(right.then(|| ("button".into(), json!("right"))));
    options.extend(at.map(|[x, y]| ("position".into(), json!({ "x": x, "y": y }))));
    options.extend((!modifiers.is_empty()).then(|| ("modifiers".into(), json!(modifiers))));
    if options.is_empty() { String::new() } else { json!(options).to_string() }
}

/// What follows a list of options, to give each its new text.
fn renaming(Renamed(renamed): &Renamed) -> String {
    let pair = |(old, new): &(String, String)| {
        format!("[{}, {}]", quoted(&old.trim().to_lowercase()), quoted(new))
    };
    match renamed.iter().map(pair).collect::<Vec<_>>().join(", ") {
        pairs if pairs.is_empty() => String::new(),
        pairs => format!(".map((old) => new Map([{pairs}]).get(old.trim().toLowerCase()) ?? old)"),
    }
}
