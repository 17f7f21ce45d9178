use std::io::{BufRead, BufReader};
use std::process::Command;

use serde_json::{Value, json};
use tabreel_testbed::{Output, until};

use super::{export, keep, total};
use crate::user;

#[test]
fn a_kill_during_saves_loses_nothing_that_was_reported() {
    let user = user();
    let line = |n| {
        format!(
            "{}\n",
            json!({ "id": n, "path": user.save(&format!("{n}.html"), format!("<p>Page {n}</p>")) })
        )
    };
    let batch = user.save("batch.jsonl", (0..300).map(line).collect::<String>());
    let mut reported = Vec::new();
    for lines in [1, 7, 20] {
        let mut child =
            user.command(&["read", "--batch", &batch, "--save", "--jobs", "4"]).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        reported.extend(output.by_ref().take(reported.len() + lines));
        child.kill().unwrap();
        child.wait().unwrap();
        reported.extend(output);
    }
    let listed = user.json(&["library", "list", "--limit", "300"]);
    assert!(reported.len() >= 28);
    for reading in reported.iter().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        assert!(
            listed["gems"]
                .as_array()
                .unwrap()
                .iter()
                .any(|gem| gem["id"] == reading["saved"]["id"]),
            "{reading}"
        );
    }
}

#[test]
fn a_killed_import_keeps_its_batches_and_is_finished_by_the_next() {
    let user = user();
    let earlier = keep(&user, "https://example.org/", "Earlier", "Saved before.");
    let file = user.save("export.json", export(3000, "Because."));
    let mut child = user.command(&["library", "import", &file]).spawn().unwrap();
    let seen = until("a batch is in", || Some(total(&user)).filter(|&total| total > 1));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(total(&user) >= seen);
    user.json(&["library", "import", &file]);
    assert_eq!(user.json(&["library", "search", "because"])["total"], 3000);
    user.json(&["library", "show", &earlier]);
}

#[test]
fn a_disk_with_no_room_is_an_error_and_harms_nothing() {
    let user = user();
    let earlier = keep(&user, "https://example.org/", "Earlier", "Saved before.");
    let file = user.save("export.json", export(100, &"word ".repeat(2000)));
    // A limit on file size fails a write as a full disk does, and needs no privilege.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 400; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_tabreel"),
        "library",
        "import",
        "--json",
        &file,
    ]);
    let output = Output::of(
        limited
            .env("TABREEL_HOME", user.path("home"))
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let error = &output.json()["error"];
    assert!(output.code == Some(1) && error["hint"].as_str().unwrap().contains("space"), "{error}");
    user.json(&["library", "show", &earlier]);
    assert_eq!(user.json(&["library", "import", &file])["added"], 100);
}

#[test]
fn a_damaged_library_is_not_overwritten_and_does_not_stop_a_read() {
    let user = user();
    keep(&user, "https://example.org/", "Page", "Text.");
    let library = user.save("home/library.db", "These bytes are no database.");
    assert_eq!(user.error(1, &["read", "page.html", "--save"])["kind"], "library_damaged");
    user.json(&["read", "page.html"]);
    let user = user.with("PATH", "").with("TABREEL_BROWSER", "");
    let user = user.with("OLLAMA_HOST", &tabreel_testbed::Site::start().url(""));
    assert!(user.run(&["doctor"]).stdout.contains("library.db is damaged"));
    assert_eq!(std::fs::read_to_string(library).unwrap(), "These bytes are no database.");
}

#[test]
fn a_library_on_a_disk_with_no_byte_free_is_read_and_refuses_a_save() {
    let (old, new) = (crate::formats::user_of(crate::formats::FORMAT_1), user());
    keep(&new, "https://example.org/tides", "Tides", "A tide table.");
    for user in [old, new] {
        let library = user.path("home/library.db");
        let before = std::fs::read(&library).unwrap();
        // No file can grow, so not even SQLite's side files can be made.
        let run = |arguments: &[&str]| {
            let arguments = [arguments, &["--json"]].concat();
            Output::of(user.command_after("trap '' XFSZ; ulimit -f 0", &arguments).spawn().unwrap())
                .json()
        };
        let found = run(&["library", "search", "tide"]);
        let id = found["gems"][0]["id"].as_str().unwrap_or_else(|| panic!("{found}"));
        let listed = std::thread::scope(|scope| {
            let readers = [(); 4].map(|()| scope.spawn(|| run(&["library", "list"])));
            readers.map(|reader| reader.join().unwrap()["status"].take())
        });
        assert_eq!(listed, ["success"; 4]);
        assert!(crate::content(&run(&["library", "show", id])).contains("tide table"));
        assert_eq!(run(&["library", "history", id])["versions"][0]["version"], 1);

        let page = user.save("new.html", "<p>Something new.");
        assert_eq!(run(&["read", &page, "--save"])["error"]["kind"], "disk_full");
        assert!(std::fs::read(&library).unwrap() == before);

        // Room for a note, but not for SQLite's shared index, stands for another disk.
        let export = ["library", "export", "vault", "--json"];
        let export = user.command_after("trap '' XFSZ; ulimit -f 16", &export).spawn().unwrap();
        assert_eq!(Output::of(export).json()["exported"], total(&user));
        assert_eq!(user.json(&["read", &page, "--save"])["saved"]["outcome"], "added");
    }
}
