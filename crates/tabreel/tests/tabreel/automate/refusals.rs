//! A run fails when its page refuses it, and says where it ended.

use std::fs;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site};

use super::script;
use crate::user;

const BOOK: &str = "inputs: {boat: {type: string}}
steps:
- {fill: Boat, value: '{{boat}}'}
- {fill: Skipper, value: Ann}
- {click: Book}
";

#[test]
fn a_refused_run_fails_with_the_pages_words_unless_it_expects_them() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    let mut run = |steps: &str, boat: &str| -> Value {
        script(&user, &site, "book", "/booking", steps);
        mcp.json("run_script", json!({ "script": "book", "inputs": { "boat": boat } }))
    };
    let good = run(BOOK, "tern");
    assert_eq!(
        (&good["status"], &good["url"]),
        (&json!("passed"), &json!(site.url("/booking"))),
        "{good}"
    );
    assert!(
        good["messages"].as_array().unwrap().contains(&json!("Berth 4 awaits tern.")),
        "{good}"
    );

    for (boat, words) in [
        ("double", "One berth for each boat."),
        ("R2", "Boat: Please match"),
        ("broken", "/empty?status=503 was answered with HTTP 503"),
        ("loud", "This boat is not allowed here."),
    ] {
        let refused = run(&format!("{BOOK}- {{click: Book}}"), boat);
        let failure = &refused["failure"];
        assert_eq!(
            (&failure["error_type"], &failure["step_index"]),
            (&json!("refused"), &json!(2)),
            "{refused}"
        );
        assert!(failure["message"].as_str().unwrap().contains(words), "{refused}");
    }
    for steps in [
        format!("{BOOK}- {{assert: {{text_contains: One berth}}}}"),
        format!("{BOOK}- {{wait: {{visible: {{selector: .errorlist}}}}}}"),
        BOOK.replace("- {click: Book}", "- {try: [{click: Book}], catch: [{hover: Book}]}"),
    ] {
        let expected = run(&steps, "double");
        assert_eq!(expected["status"], "passed", "{steps}: {expected}");
    }

    let form = "<form method=post action=/empty?status=403><input aria-label=Boat><input aria-label=Skipper><button>Book</button>";
    site.publish("/closed", form.into());
    let closed = run(&BOOK.replace("steps:\n", "steps:\n- {navigate: /closed}\n"), "tern");
    assert_eq!(
        (&closed["failure"]["cause"], &closed["url"]),
        (&json!("refused"), &json!(site.url("/empty?status=403"))),
        "{closed}"
    );

    // Only the recording can tell these two alerts apart.
    let lock = json!({ "version": 1, "steps": {}, "alerts": ["berth # awaits {{boat}}."] });
    user.save("home/scripts/book.nav.lock", lock.to_string());
    let statuses = ["puffin", "odd"].map(|boat| run(BOOK, boat)["status"].take());
    assert_eq!(statuses, ["passed", "failed"]);
}

#[test]
fn each_refused_row_has_its_messages_and_an_older_batch_resumes() {
    let (site, user) = (Site::start(), user());
    let file = script(&user, &site, "book", "/booking", BOOK);
    let batch = ["run", &file, "--rows", "rows.csv", "--out", "out.csv"];
    user.save("rows.csv", "boat\ntern\n");
    user.json(&batch);
    // As a release that knew no `url` and `messages` left them.
    let journal = fs::read_to_string(user.path("out.csv.journal")).unwrap();
    let older = journal.lines().skip(1).map(|line| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        if let Some(Value::Object(row)) = entry.pointer_mut("/row/1") {
            row.retain(|name, _| name != "url" && name != "messages");
        }
        format!("\n{entry}")
    });
    user.save("out.csv.journal", older.collect::<String>());
    user.save("out.csv", "boat,status,error,row\ntern,passed,,2\n");

    user.save("rows.csv", "boat\ntern\ndouble\n");
    assert_eq!(user.run(&batch).code, Some(1));
    let results = fs::read_to_string(user.path("out.csv")).unwrap();
    assert!(
        results.starts_with("boat,status,error,row,url,messages\ntern,passed,,2,,\ndouble,failed,"),
        "{results}"
    );
    assert!(results.contains(&format!(",3,{},", site.url("/booking"))), "{results}");
    assert!(
        results.trim_end_matches(['"', '\n']).ends_with("; One berth for each boat."),
        "{results}"
    );
    assert!(!user.path("out.edited-1.csv").exists());
}
