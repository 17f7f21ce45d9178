//! Files that earlier releases wrote open whole, and those of later ones are refused and left alone.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tabreel_app::scripts::RunResult;
use tabreel_script::Lock;
use tabreel_testbed::User;

use crate::user;

pub const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");
const FORMAT_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");
const FORMAT_4: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-4");

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

pub fn user_of(fixture: &str) -> User {
    let user = user();
    copy(fixture.as_ref(), &user.path(""));
    user
}

/// Later releases may add fields to a result, and may change or drop none.
#[track_caller]
fn assert_holds(found: &Value, wanted: &Value, at: &str) {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            for (key, wanted) in wanted {
                let found = found.get(key).unwrap_or_else(|| panic!("{at} has lost {key}"));
                assert_holds(found, wanted, &format!("{at}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            found.iter().zip(wanted).for_each(|(found, wanted)| assert_holds(found, wanted, at));
        }
        _ => assert_eq!(found, wanted, "{at}"),
    }
}

/// Runs each command of `shown.json` that begins with `start`. That has `HOME` for the home folder.
fn assert_shows_the_same(fixture: &str, user: &User, start: &str) -> usize {
    let shown: Value =
        serde_json::from_slice(&fs::read(format!("{fixture}/shown.json")).unwrap()).unwrap();
    let commands =
        shown.as_object().unwrap().iter().filter(|(command, _)| command.starts_with(start));
    let compare = |(command, wanted): (&String, &Value)| {
        let found = user.json(&command.split(' ').collect::<Vec<_>>()).to_string();
        let found = found.replace(user.path("home").to_str().unwrap(), "HOME");
        assert_holds(&serde_json::from_str(&found).unwrap(), wanted, command);
    };
    commands.map(compare).count()
}

#[test]
fn format_1_opens_whole() {
    let user = user_of(FORMAT_1);
    assert_eq!(assert_shows_the_same(FORMAT_1, &user, ""), 14);

    // No command shows a fingerprint, nor does one read a past run as the Studio does.
    let text = fs::read_to_string(user.path("home/scripts/order.nav.lock")).unwrap();
    assert_holds(
        &json!(Lock::parse(&text).unwrap()),
        &serde_json::from_str(&text).unwrap(),
        "lock",
    );
    for run in user.json(&["script", "runs"])["runs"].as_array().unwrap() {
        let result: RunResult = serde_json::from_value(run["result"].clone()).unwrap();
        assert_holds(&json!(result), &run["result"], "run");
    }

    // Each gem is still known for what it is.
    assert_eq!(user.json(&["library", "import", "notes"])["unchanged"], 2);
    assert_eq!(user.json(&["library", "history", "d064a33d95c9"])["versions"][0]["version"], 1);
    fs::rename(user.path("notes/page.md"), user.path("notes/page d064a33d95c9.md")).unwrap();
    assert_eq!(user.json(&["library", "export", "notes"])["edited"], json!([]));
    let restored = crate::user();
    restored.json(&["library", "import", &format!("{FORMAT_1}/notes")]);
    assert_eq!(assert_shows_the_same(FORMAT_1, &restored, "library show"), 2);
}

#[test]
fn format_2_opens_whole() {
    let user = user_of(FORMAT_2);
    assert_eq!(assert_shows_the_same(FORMAT_2, &user, ""), 9);
    let text = fs::read_to_string(user.path("home/scripts/order.nav.lock")).unwrap();
    let written = serde_json::from_str(&text).unwrap();
    assert_holds(&json!(Lock::parse(&text).unwrap()), &written, "lock");
    assert_eq!(user.json(&["library", "import", "notes"])["unchanged"], 1);

    // What was typed is still remembered, and the page gets it.
    let site = tabreel_testbed::Site::start();
    let form = "<label>Holder <input name=holder oninput='fetch(`/did/${value}`)'></label>
        <button name=do value=order>Order</button>";
    let script = fs::read_to_string(user.path("home/scripts/order.nav.yaml")).unwrap();
    let here = site.publish("/order", form.into());
    user.save("home/scripts/order.nav.yaml", script.replace("http://shop.test/order.html", &here));
    user.json(&["run", "order"]);
    assert!(site.saw("/did/K-2041"));
}

#[test]
fn format_3_opens_whole() {
    let user = user_of(FORMAT_3);
    assert_eq!(assert_shows_the_same(FORMAT_3, &user, ""), 4);
    assert_eq!(user.json(&["library", "import", "notes"])["unchanged"], 2);
    let restored = crate::user();
    restored.json(&["library", "import", &format!("{FORMAT_3}/notes")]);
    assert_eq!(assert_shows_the_same(FORMAT_3, &restored, "library show"), 2);
}

#[test]
fn format_4_opens_whole() {
    let user = user_of(FORMAT_4);
    assert_eq!(assert_shows_the_same(FORMAT_4, &user, ""), 2);

    // The watch still knows what it last saw.
    let site = tabreel_testbed::Site::start();
    site.publish("/fees.html", "<main><p>A night costs 25 euros at the east quay.</main>".into());
    for file in ["home/jobs/watch-fees.json", "home/jobs/watch-fees.seen"] {
        let text = fs::read_to_string(user.path(file)).unwrap();
        user.save(file, text.replace("http://shop.test", &site.url("")));
    }
    let checked = user.run(&["watch", "check", "fees", "--json"]).json().to_string();
    assert!(checked.contains("[-21-]{+25+}"), "{checked}");
}

#[test]
fn a_file_from_a_newer_release_is_refused_and_left_as_it_is() {
    let note = "notes/page.md";
    let edit = r#"{"script": "order", "operation": "remove", "step_index": 0}"#;
    let (run, edit, accept) = (
        &["run", "order", "--input", "pin=1"][..],
        &["call", "modify_script", edit][..],
        &["script", "accept", "order"][..],
    );
    let import = &["library", "import", note][..];
    // A SQLite header has the user version, 4 bytes that we leave at 0, and the application id.
    let cases: [(&str, &str, &str, &[&[&str]]); 6] = [
        (
            "home/library.db",
            "\0\0\0\x02\0\0\0\0Tabr",
            "\0\0\0\x7f\0\0\0\0Tabr",
            &[&["library", "list"], &["script", "runs"], import],
        ),
        (
            "home/scripts/order.nav.yaml",
            "version: \"2.0.0\"",
            "version: \"3.0.0\"\nlater: true",
            &[run, edit, accept],
        ),
        (
            "home/scripts/order.nav.lock",
            "\"version\": 1,\n  \"steps\"",
            "\"version\": 2,\n  \"later\"",
            &[run, accept],
        ),
        (
            "home/config.toml",
            "keep_runs_days",
            "later = true\nkeep_runs_days",
            &[run, &["config", "get"], &["config", "set", "model", "ollama/b"]],
        ),
        (
            "home/sites.toml",
            "blocked",
            "later = []\nblocked",
            &[&["sites", "list"], &["sites", "block", "a.test"]],
        ),
        (note, "format: 1", "format: 2", &[import]),
    ];
    for (file, from, to, commands) in cases {
        let user = user_of(FORMAT_1);
        let mut bytes = fs::read(user.path(file)).unwrap();
        let at = bytes.windows(from.len()).position(|found| found == from.as_bytes()).expect(file);
        bytes.splice(at..at + from.len(), to.bytes());
        user.save(file, &bytes);
        for command in commands {
            let output = user.run(command);
            let said = output.stderr.to_lowercase();
            assert!(
                output.code != Some(0) && said.contains("upgrade tabreel"),
                "{file} {command:?}: {output:?}"
            );
            assert!(fs::read(user.path(file)).unwrap() == bytes, "{file} {command:?}");
        }
    }
}
