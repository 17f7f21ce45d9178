//! Saved pages, standard input, paging and batches.

use serde_json::{Value, json};
use tabreel_testbed::Site;

use crate::{content, user};

pub const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tide-tables.html");

#[test]
fn the_example_prints_its_article_and_nothing_else() {
    let output = user().run(&["read", EXAMPLE]);
    assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""));
    assert!(output.stdout.starts_with("# How to read a tide table\n"), "{}", output.stdout);
    assert!(output.stdout.contains("```python\ndef height(low, high, hours):\n    twelfths"));
    for boilerplate in ["cookies", "Most read", "Privacy", "praise this harbour"] {
        assert!(!output.stdout.contains(boilerplate), "{}", output.stdout);
    }
}

#[test]
fn a_read_has_every_field_of_the_contract() {
    let mut reading =
        user().run_with_input(&["read", "-", "--json"], &std::fs::read(EXAMPLE).unwrap()).json();
    assert!(reading["extraction_time_ms"].take().is_u64() && reading["content"].take().is_string());
    let expected = json!({
        "status": "success", "url": null, "title": "How to read a tide table",
        "author": "Shore Notes editors", "published": "2026-03-14",
        "description": "High water, low water and the rule of twelfths.", "site": "Shore Notes", "language": "en",
        "image": null, "page_type": "article", "content": null, "complete": true, "warnings": [],
        "next_cursor": null, "via": "file", "strategy_used": "simple", "extraction_time_ms": null,
    });
    assert_eq!(reading, expected);
}

#[test]
fn a_read_can_be_narrowed() {
    let user = user();
    let read = |flags: &[&str]| user.run(&[&["read", EXAMPLE], flags].concat()).stdout;
    assert_eq!(read(&["--start", "THE WATER DOES", "--end", "evenly"]), "not rise\n");
    assert!(read(&["--query", "flood twelfths"]).starts_with("## The rule of twelfths"));
    assert!(read(&["--mode", "outline"]).contains("One day at the harbour"));
    assert!(!read(&["--format", "text"]).contains(['#', '|', '`']));
    assert_eq!(
        user.error(1, &["read", EXAMPLE, "--start", "no such words"])["kind"],
        "marker_not_found"
    );
}

#[test]
fn a_cursor_continues_the_same_snapshot_in_another_process() {
    let user = user();
    let file = user.save("page.html", std::fs::read(EXAMPLE).unwrap());
    let whole = user.json(&["read", &file]);
    let mut part = user.json(&["read", &file, "--max-tokens", "80"]);
    std::fs::remove_file(&file).unwrap();
    let mut parts = vec![content(&part).to_owned()];
    while let Some(cursor) = part["next_cursor"].as_str() {
        part = user.json(&["read", "--cursor", cursor]);
        parts.push(content(&part).to_owned());
    }
    assert!(parts.len() > 2);
    assert_eq!(parts.concat(), content(&whole));
    assert_eq!(user.error(1, &["read", "--cursor", "../config.toml-0"])["kind"], "cursor_expired");
}

#[test]
fn a_file_that_is_no_page_is_wrong_usage_and_the_rest_are_read() {
    let user = user();
    user.save("photo.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    let output = user.run(&["read", "photo.html", "missing.html", ".", EXAMPLE]);
    assert_eq!(output.code, Some(2));
    for said in ["PNG", "missing.html: there is no such file", "this is a folder"] {
        assert!(output.stderr.contains(said), "{}", output.stderr);
    }
    assert!(output.stdout.starts_with("# How to read a tide table"));
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_a_failure() {
    let (site, user) = (Site::start(), user());
    let lines = [
        json!({ "id": "slow", "url": site.url("/article?delay=300") }).to_string(),
        json!({ "id": 2, "path": EXAMPLE, "url": "https://other.example/a/" }).to_string(),
        json!({ "id": 3, "path": "missing.html" }).to_string(),
        String::new(),
        "{ broken".to_owned(),
        json!({ "id": 5, "path": EXAMPLE }).to_string(),
    ];
    let output = user.run(&[
        "read",
        "--batch",
        &user.save("list.jsonl", format!("\u{feff}{}", lines.join("\r\n"))),
    ]);
    let results: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outcomes: Vec<_> =
        results.iter().map(|result| json!([result["id"], result["status"]])).collect();
    assert_eq!(
        json!(outcomes),
        json!([["slow", "success"], [2, "success"], [3, "error"], [null, "error"], [5, "success"]])
    );
    assert!(content(&results[1]).contains("(https://other.example/guides/weather)"));
    assert!(results[3]["error"]["message"].as_str().unwrap().starts_with("line 5:"));
    assert_eq!(output.code, Some(1));
}

#[test]
fn a_closed_pipe_is_success() {
    let user = user();
    let mut child = user.command(&["read", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), b"<p>Some words.</p>").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_list_gives_its_next_page_and_can_leave_its_addresses_out() {
    let (user, folder) = (user(), tempfile::tempdir().unwrap());
    let path = folder.path().join("boats.html");
    let html = "<h1>Boats</h1><p><a href=/tern>Tern</a><nav><a href=?page=2>Next</a></nav>";
    std::fs::write(&path, html).unwrap();
    let (path, url) = (path.to_str().unwrap(), "https://example.org/boats");
    let reading = user.json(&["read", path, "--base-url", url, "--no-links"]);
    assert_eq!(reading["content"], "# Boats\n\nTern\n\n[Missing: further pages]");
    assert_eq!(reading["next_page"], "https://example.org/boats?page=2");
    assert_eq!(reading["complete"], false);
}
