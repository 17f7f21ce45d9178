use tabreel_extract::{Options, narrow, split_point};

const CONTENT: &str = "# Tides\n\nThe sea **rises** twice, says [the table](https://example.org/end).\n\n## Anchors\n\nAnchoring needs 5\\* the depth.\n\n```\n# knots\n```\n\n## The end\n\nGoodbye.";

fn between(start: &str, end: &str) -> Result<String, &'static str> {
    narrow(
        CONTENT,
        &Options { start: Some(start.into()), end: Some(end.into()), ..Options::default() },
    )
    .map_err(|error| error.kind().as_str())
}

fn search(query: &str) -> Result<String, &'static str> {
    narrow(CONTENT, &Options { query: Some(query.into()), ..Options::default() })
        .map_err(|error| error.kind().as_str())
}

#[test]
fn markers_are_found_across_case_and_markup_and_left_out() {
    assert_eq!(between("ANCHORS", "5* the").unwrap(), "Anchoring needs");
    assert_eq!(between("sea rises twice, says the table.", "anchoring").unwrap(), "## Anchors");
    assert!(between("", "end").unwrap().ends_with("```\n\n## The"));
}

#[test]
fn a_missing_marker_is_an_error() {
    assert_eq!(between("whale", ""), Err("marker_not_found"));
    assert_eq!(between("Goodbye", "Tides"), Err("marker_not_found"));
}

#[test]
fn a_query_gives_whole_sections() {
    let anchors = "## Anchors\n\nAnchoring needs 5\\* the depth.\n\n```\n# knots\n```";
    assert_eq!(search("how to anchor").unwrap(), anchors);
    assert_eq!(search("/KNOTS?/i").unwrap(), anchors);
    assert_eq!(search("whale"), Err("no_match"));
    assert_eq!(search("/(/"), Err("invalid_query"));
}

#[test]
fn a_page_ends_between_blocks_but_not_in_code_or_after_a_heading() {
    let text = "A first paragraph that is long enough.\n\n## Next\n\n```\na\n\nb and a good deal more\n```";
    assert_eq!(&text[..split_point(text, 16)], "A first paragraph that is long enough.\n\n");
    assert_eq!(split_point(text, 100), text.len());
}
