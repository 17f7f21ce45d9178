//! An action as lines of a Playwright test.

use super::expressions::{quoted, template};
use crate::{Action, Quoting};

/// `element` is the expression for its locators. A dialog's answer is written before the step that opens it.
pub fn lines(action: &Action, element: Option<String>, timeout: u128) -> Vec<String> {
    let text = |written: &str| template(written, Quoting::Text);
    let first = |method: &str| {
        element
            .iter()
            .map(move |element| format!("await (await one({timeout}, {element})).{method}();"))
            .collect::<Vec<_>>()
    };
    let element = element.as_deref().unwrap_or_default();
    let one = format!("(await one({timeout}, {element}))");
    vec![match action {
        Action::Navigate(url) => {
            format!("await page.goto(new URL({}, page.url()).href);", template(url, Quoting::Url))
        }
        Action::Click(click) => return first(if click.double { "dblclick" } else { "click" }),
        Action::Back
        | Action::Forward
        | Action::Reload
        | Action::Drag(_)
        | Action::Amend { .. }
        | Action::Type(_) => return Vec::new(),
        Action::Fill(value) => format!("await enter({one}, {});", text(value)),
        Action::Select { options, renamed, .. } if renamed.0.is_empty() => {
            format!("await choose({one}, {});", text(&options.concat()))
        }
        Action::Select { options, renamed, .. } => {
            let pair = |(old, new): &(String, String)| {
                format!("[{}, {}]", quoted(&old.trim().to_lowercase()), quoted(new))
            };
            let (pairs, value) = (
                renamed.0.iter().map(pair).collect::<Vec<_>>().join(", "),
                text(&options.concat()),
            );
            let new = format!("new Map([{pairs}]).get(String({value}).trim().toLowerCase())");
            format!("await choose({one}, {new} ?? {value});")
        }
        Action::Check(value) => format!("await {one}.setChecked(isOn({}));", text(value)),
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
            format!("await upload({timeout}, {element}, [{}]);", files.join(", "))
        }
        Action::Dialog { .. } => return Vec::new(),
    }]
}
