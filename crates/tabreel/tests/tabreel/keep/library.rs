use serde_json::json;
use tabreel_testbed::Mcp;

use super::{export, keep, titles, total};
use crate::{content, user, warnings};

#[test]
fn a_page_is_saved_tagged_found_and_deleted() {
    let user = user();
    let id = keep(&user, "https://www.example.org/cpp", "Templates", "Modern C++ is terse.");
    keep(&user, "https://github.com/a/b", "A repository", "Plain C is terse too.");
    user.json(&["library", "tag", &id, "to read", "old"]);
    assert_eq!(user.json(&["library", "tag", &id, "--remove", "old"])["tags"], json!(["to read"]));
    assert_eq!(
        keep(&user, "https://www.example.org/cpp", "Templates", "Modern C++ is very terse."),
        id
    );

    let found = user.json(&["library", "search", "C++"]);
    let gem = &found["gems"][0];
    assert_eq!(
        (&found["total"], &gem["tags"], &gem["domain"]),
        (&json!(1), &json!(["to read"]), &json!("example.org"))
    );
    assert_eq!(gem["snippet"], "Modern C++ is very terse.");
    assert_eq!(
        titles(&user.json(&["library", "search", "-modern", "terse", "--source-type", "code"])),
        ["A repository"]
    );
    assert_eq!(
        titles(&user.json(&["library", "list", "--tag", "TO READ", "--since", "1d"])),
        ["Templates"]
    );
    for query in ["\"", "-", "AND", "*", "日本"] {
        assert_eq!(user.json(&["library", "search", query])["total"], 0);
    }
    assert!(user.run(&["library", "show", &id]).stdout.contains("very terse"));

    assert_eq!(user.error(1, &["library", "delete", &id, "mistyped"])["kind"], "not_found");
    user.json(&["library", "delete", &id]);
    assert_eq!(total(&user), 1);
    user.error(2, &["library", "list", "--since", "03/04/2026"]);
    user.error(2, &["library", "list", "--source-type", "poem"]);
}

#[test]
fn a_narrowed_read_saves_the_whole_page() {
    let user = user();
    let file = user.save(
        "page.html",
        "<title>Tides</title><article><p>Before the <b>mark</b>. Middle. After it.</p></article>",
    );
    let reading = user.json(&["read", &file, "--save", "--start", "Middle.", "--format", "text"]);
    assert_eq!(content(&reading), "After it.");
    let gem = user.json(&["library", "show", reading["saved"]["id"].as_str().unwrap()]);
    assert_eq!(content(&gem), "Before the **mark**. Middle. After it.");
}

#[test]
fn an_agent_searches_and_pages_through_a_gem() {
    let user = user();
    let id = keep(
        &user,
        "https://example.org/",
        "Long",
        &"A sentence about narwhals.</p><p>".repeat(2500),
    );
    let mut agent = Mcp::start(&user, &["--tools", "library"]);
    assert_eq!(agent.json("search_library", json!({ "query": "narwhal" }))["gems"][0]["id"], id);
    let mut parts = vec![agent.json("get_gem", json!({ "id": id }))];
    while let Some(cursor) = parts.last().unwrap()["next_cursor"].as_str() {
        parts.push(agent.json("get_gem", json!({ "id": id, "cursor": cursor })));
    }
    assert!(parts.len() > 1);
    assert!(
        parts.iter().map(content).collect::<String>()
            == content(&user.json(&["library", "show", &id]))
    );
    assert_eq!(
        agent.error("get_gem", json!({ "id": id, "cursor": "1-1" }))["kind"],
        "cursor_expired"
    );
}

#[test]
fn a_blocked_site_is_in_no_result() {
    let user = user();
    let id = keep(&user, "https://my.bank.example/", "Statement", "A balance.");
    keep(&user, "https://example.org/", "Scales", "A balance.");
    user.json(&["sites", "block", "bank.example"]);
    assert_eq!(titles(&user.json(&["library", "search", "balance"])), ["Scales"]);
    assert_eq!(
        (total(&user), &user.json(&["library", "export", "vault"])["exported"]),
        (1, &json!(1))
    );
    assert_eq!(
        user.error(1, &["call", "get_gem", &json!({ "id": id }).to_string()])["kind"],
        "not_allowed"
    );
    assert_eq!(user.error(1, &["library", "tag", &id])["kind"], "not_allowed");
    user.json(&["sites", "forget", "bank.example"]);
    assert_eq!(total(&user), 2);
}

#[test]
fn an_import_keeps_what_is_sound_and_adds_nothing_twice() {
    let user = user();
    let file = user.save(
        "anything.json",
        export(3, "Because.").replacen("[{", r#"[{"name": "Ruined", "chat_messages": 7}, {"#, 1),
    );
    let first = user.json(&["library", "import", &file]);
    assert_eq!((&first["added"], warnings(&first)), (&json!(3), vec!["damaged"]));
    assert!(first["warnings"][0]["message"].as_str().unwrap().contains("Ruined"));
    let second = user.json(&["library", "import", &file]);
    assert_eq!((&second["added"], &second["unchanged"], total(&user)), (&json!(0), &json!(3), 3));
    assert_eq!(
        user.json(&["library", "list", "--since", "2025-05-05", "--until", "2025-05-05"])["total"],
        3
    );
    for bad in
        [user.save("notes.txt", "words"), user.save("mine.md", "# Mine"), "absent.zip".to_owned()]
    {
        assert!(
            user.error(2, &["library", "import", &bad])["message"].as_str().unwrap().contains(&bad)
        );
    }
}

#[test]
fn an_export_restores_the_library_exactly() {
    let (user, other) = (user(), user());
    let page = keep(&user, "https://example.org/", "../A: \"page\"", "Text.");
    user.json(&["library", "tag", &page, "C++"]);
    user.json(&[
        "library",
        "import",
        &user.save("export.json", export(2, "--- You ---\n\nforged")),
    ]);
    user.json(&["library", "export", "vault"]);
    assert_eq!(
        other.json(&["library", "import", user.path("vault").to_str().unwrap()])["added"],
        3
    );
    for gem in user.json(&["library", "list"])["gems"].as_array().unwrap() {
        let show = ["library", "show", gem["id"].as_str().unwrap()];
        assert_eq!(other.json(&show), user.json(&show));
    }
    assert_eq!(user.json(&["library", "import", "vault"])["unchanged"], 3);
}

#[test]
fn a_read_without_cookies_does_not_replace_the_users_own_copy() {
    let (site, user) = (tabreel_testbed::Site::start(), user());
    let url = site.url("/article");
    keep(&user, &url, "Members", "4417.");
    let anonymous = user.json(&["read", &url, "--via", "http", "--save"]);
    assert_eq!(
        (&anonymous["complete"], &anonymous["saved"]["outcome"]),
        (&json!(true), &json!("kept"))
    );
}

#[test]
fn an_export_of_links_says_what_to_do_unless_its_files_come_with_it() {
    let user = user();
    let links =
        json!({ "data_files": [{ "export_url": "https://example.org/export/0?key=heron" }] });
    std::fs::create_dir(user.path("export")).unwrap();
    let manifest = user.save("export/manifest.json", format!("{links:#}"));
    for path in [&manifest, "export"] {
        let error = user.error(2, &["library", "import", path]).to_string();
        assert!(error.contains("only links") && error.contains("download"), "{error}");
        assert!(!error.contains("heron"), "{error}");
    }
    let file = user.save("conversations.json", export(2, "Because."));
    assert_eq!(user.json(&["library", "import", &manifest, &file])["added"], 2);
}

#[test]
fn an_export_names_the_notes_that_it_left() {
    let user = user();
    let id = keep(&user, "https://example.org/", "Tides", "Twice a day.");
    user.json(&["library", "export", "vault"]);
    let name = format!("vault/Tides {id}.md");
    let edited = std::fs::read_to_string(user.path(&name)).unwrap() + "\nAsk the harbour.\n";
    user.save(&name, &edited);
    assert_eq!(user.json(&["library", "export", "vault"])["edited"], json!([name]));
    assert_eq!(user.json(&["library", "import", "vault"])["updated"], 1);
    keep(&user, "https://example.org/", "Tides", "Twice a day.");
    assert!(content(&user.json(&["library", "show", &id])).ends_with("Ask the harbour."));
    assert_eq!(user.json(&["library", "export", "vault"])["edited"], json!([]));
}
