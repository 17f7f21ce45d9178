//! Grids, editors and terminals that we did not write, each judged by what it says that it holds.

use serde_json::{Value, json};
use tabreel_testbed::{Site, User};

use crate::{content, user, warnings};

/// The offsets of everything that the browser scrolls.
const PLACES: &str = "(function places(root) { return [...root.querySelectorAll('*')].flatMap((one) => \
    [one.scrollTop, one.scrollLeft, ...(one.shadowRoot ? places(one.shadowRoot) : [])]).filter(Boolean) })(document)";

/// Reads each page in a background tab of the user's browser. Gives what the component holds, and the reading.
fn read_each(pages: &[&str]) -> Vec<(Value, Value)> {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let front = browser.open(&site.url("/article"));
    let read = |name: &&str| {
        let page = browser.open(&site.component(name));
        page.wait_for(
            "window.held && /Item 1|def bay|pass/.test(box.textContent.replaceAll('\\xa0', ' '))",
        );
        let (held, places) = (page.eval("held()"), page.eval(PLACES));
        front.bring_to_front();
        page.wait_for("document.hidden");
        let reading = user.json(&["read", "--tab", &user.tab_showing(name), "--timeout", "240"]);
        assert_eq!((&page.eval("held()"), page.eval(PLACES)), (&held, places), "{name} was moved");
        page.close();
        (held, reading)
    };
    pages.iter().map(read).collect()
}

/// The rows of the reading's tables, or else the lines of its code.
fn found_in(reading: &Value, held: &Value) -> (Vec<Value>, Vec<Value>) {
    if let Some(rows) = held["rows"].as_array() {
        let lines = content(reading)
            .lines()
            .filter(|line| line.starts_with('|') && !line.starts_with("| ---"));
        let cells = |line: &str| line[1..line.len() - 1].split('|').map(str::trim).collect();
        return (lines.map(cells).collect(), rows.clone());
    }
    let lines = |text: &str| text.trim_end().lines().map(|line| line.trim_end().into()).collect();
    let all: Vec<_> =
        held["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let code = content(reading).split("```").nth(1).unwrap_or_default();
    (lines(code.split_once('\n').unwrap_or_default().1), lines(&all.join("\n")))
}

#[track_caller]
fn assert_whole(pages: &[&str]) {
    for (name, (held, reading)) in pages.iter().zip(read_each(pages)) {
        let (found, expected) = found_in(&reading, &held);
        let wrong = expected.iter().zip(&found).find(|(right, given)| right != given);
        assert_eq!((wrong, found.len()), (None, expected.len()), "{name}: {}", reading["warnings"]);
        assert_eq!(reading["complete"], true, "{name}: {}", reading["warnings"]);
    }
}

#[test]
fn grids_that_draw_only_the_cells_in_view_are_read_whole() {
    assert_whole(&["ag-grid", "mui", "ant-design", "tabulator", "react-data-grid"]);
}

#[test]
fn grids_of_other_builds_are_read_whole() {
    assert_whole(&["slickgrid", "vaadin", "revogrid", "virtuoso", "react-window", "glide"]);
}

#[test]
fn editors_and_terminals_give_every_line() {
    assert_whole(&["codemirror", "monaco", "monaco?wrapped", "ace", "xterm"]);
}

#[test]
fn one_page_of_a_grid_is_right_and_says_how_many_rows_there_are() {
    let pages = [("ag-grid?paged", 100, "150"), ("ant-design?paged", 10, "15")];
    for ((name, rows, total), (held, reading)) in
        pages.iter().zip(read_each(&pages.map(|page| page.0)))
    {
        let (found, expected) = found_in(&reading, &held);
        assert_eq!(found, expected[..=*rows], "{name}");
        assert!(
            reading["complete"] == false && reading["warnings"].to_string().contains(total),
            "{reading}"
        );
        assert!(content(&reading).contains("[Missing: "), "{name}: {:?}", warnings(&reading));
    }
}

fn run(user: &User, url: &str, steps: Value) -> Value {
    let script = json!({ "name": "gather", "start_url": url, "steps": steps });
    user.json(&["run", &user.save("gather.nav.json", script.to_string()), "--timeout", "240"])["outputs"].take()
}

#[test]
fn a_script_extracts_all_of_a_grid_and_of_an_editor() {
    let (site, user) = (Site::start(), user());
    let table = json!({ "extract": "Stores", "locators": [{ "selector": "#box" }], "method": "table", "store_as": "rows" });
    let rows = run(&user, &site.component("tabulator"), json!([table]))["rows"].take();
    assert_eq!(rows.as_array().unwrap().len(), 150);
    assert_eq!([&rows[149]["Item"], &rows[149]["Bay 11"]], ["Item 150", "150x11"]);

    let text = json!({ "extract": "Source", "locators": [{ "selector": ".cm-editor" }], "store_as": "code" });
    let code = run(&user, &site.component("codemirror"), json!([text]))["code"].take();
    assert_eq!(code.as_str().unwrap().lines().count(), 500, "{code}");
    assert!(code.as_str().unwrap().contains("\n    if stock.count > 498:\n"));
}
