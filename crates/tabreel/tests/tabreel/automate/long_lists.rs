//! Scripts on lists that hold only the rows in view.

use serde_json::Value;
use tabreel_testbed::{Site, numbers_after};

use super::script;
use crate::user;

const MARK_EACH: &str = "steps:
  - for_each: Entries
    locators: [{selector: .entry}]
    steps: [{click: Mark, within: '{{item}}', timeout: 2000}]
  - {extract: Marks, locators: [{selector: '#said'}], store_as: marks}";

fn run(page: &str, steps: &str) -> Value {
    let (site, user) = (Site::start(), user());
    user.run(&["run", &script(&user, &site, "long", page, steps), "--json", "--timeout", "240"])
        .json()
}

#[test]
fn extract_gives_every_row() {
    let steps = "steps:
  - {extract: Rows, locators: [{selector: .row}], all: true, store_as: rows}
  - {extract: List, locators: [{selector: '#list'}], store_as: list}";
    for by in ["absolute", "recycled", "window"] {
        let run = run(&format!("/virtual?total=200&by={by}"), steps);
        assert_eq!(run["outputs"]["rows"].as_array().map(Vec::len), Some(200), "{by}: {run}");
        for name in ["rows", "list"] {
            let found = numbers_after("Row ", &run["outputs"][name].to_string());
            assert!(found.into_iter().eq(1..=200), "{by}: {run}");
        }
    }
}

#[test]
fn extract_fails_if_rows_are_lost() {
    for (page, selector) in
        [("/virtual?total=60&cut", ".row"), ("/scrollers?by=deaf", "'#sheet div'")]
    {
        let run = run(
            page,
            &format!("steps: [{{extract: Rows, locators: [{{selector: {selector}}}], all: true}}]"),
        );
        assert_eq!(run["status"], "failed", "{run}");
        assert!(run["failure"].to_string().contains("incomplete"), "{run}");
    }
}

#[test]
fn a_loop_reaches_every_row_also_as_they_are_removed() {
    for page in ["/scrollers?by=buttons", "/scrollers?by=buttons&remove"] {
        let run = run(page, MARK_EACH);
        let marked = numbers_after("Marked ", run["outputs"]["marks"].as_str().unwrap_or_default());
        assert!(marked.into_iter().eq(1..=60), "{run}");
    }
}

#[test]
fn a_loop_stops_at_a_row_that_reads_like_another() {
    let run = run("/scrollers?by=buttons&twins", MARK_EACH);
    assert_eq!(run["failure"]["error_type"], "element_not_found", "{run}");
    assert_eq!(run["steps"].as_array().unwrap().len(), 2);
}

#[test]
fn a_loop_over_an_endless_feed_takes_the_rows_that_were_there_and_warns() {
    let steps = "steps: [{for_each: Posts, locators: [{selector: article}], steps: [{wait: 1}]}]";
    let run = run("/feed?total=1000000", steps);
    assert_eq!(run["steps"].as_array().map(Vec::len), Some(1 + 10), "{run}");
    assert_eq!(crate::warnings(&run), ["endless_feed"]);
}
