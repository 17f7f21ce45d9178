use std::fs;
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::{Value, json};
use tabreel_chat::export::{self, Damage, Error, Event};
use tabreel_chat::{Conversation, transcript};

const CHATGPT: &str = include_str!("../fixtures/chatgpt.json");
const CLAUDE: &str = include_str!("../fixtures/claude.json");

#[derive(Default, Debug)]
struct Found {
    conversations: Vec<Conversation>,
    damage: Vec<Damage>,
    empty: usize,
}

impl Found {
    fn titles(&self) -> Vec<&str> {
        self.conversations.iter().map(|conversation| conversation.title.as_str()).collect()
    }
}

fn read_path(path: &Path) -> Result<Found, Error> {
    let mut found = Found::default();
    export::read(path, &mut |event| {
        match event {
            Event::Conversation(conversation) => found.conversations.push(*conversation),
            Event::Damaged(damage) => found.damage.push(damage),
            Event::Empty => found.empty += 1,
            Event::Progress { done, total } => assert!(done <= total),
        }
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Found, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_path(file.path())
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn small(name: &str) -> String {
    format!(
        r#"{{"uuid":"{name}","name":"{name}","chat_messages":[{{"uuid":"m","sender":"human","text":"a {{ brace"}}]}}"#
    )
}

#[test]
fn chatgpt_gives_the_shown_branch_with_its_citations() {
    let found = read(CHATGPT).unwrap();
    let chat = &found.conversations[0];
    assert_eq!(
        transcript::write(&chat.turns, chat.assistant),
        "--- You ---\n\n[image]\n\nWhy two tides a day at this café?\n\n--- ChatGPT ---\n\n\
         There are two bulges. 【注】\n\nThe Moon raises both. ([Tide tables](https://example.org/tides))"
    );
    assert_eq!(
        chat.url.as_ref().unwrap().as_str(),
        "https://chatgpt.com/c/6f1c2a90-0000-4000-8000-00000000aaaa"
    );
    assert_eq!(chat.created.unwrap().to_string(), "2023-11-14T22:13:20.5Z");
    assert_eq!((found.empty, found.damage.len()), (1, 0));
}

#[test]
fn claude_gives_the_newest_branch_without_thinking() {
    let found = read(CLAUDE).unwrap();
    assert_eq!(
        transcript::write(&found.conversations[0].turns, "Claude"),
        "--- You ---\n\nSort this, s'il vous plaît\n\n[attachment: list.txt]\n\n```\n3 1 2\n```\n\n--- Claude ---\n\n\
         Use `sort`.\n\n([example.org](https://example.org/sort))\n\n```rust\nlist.sort();\n```"
    );
    assert!(found.titles()[0].starts_with("Sort this"));
}

#[test]
fn claude_messages_without_parents_keep_their_order() {
    let found = read(
        r#"{"uuid":"u","chat_messages":[{"sender":"human","text":"yes"},{"sender":"assistant","text":"ok"},{"sender":"human","text":"yes"}]}"#,
    );
    assert_eq!(found.unwrap().conversations[0].turns.len(), 3);
}

#[test]
fn a_broken_link_is_flagged_and_an_unknown_speaker_is_kept() {
    assert!(read(CHATGPT).unwrap().conversations[0].complete);
    for (from, to) in [
        ("\"current_node\": \"answer", "\"current_node\": \"lost"),
        ("\"parent\": \"call", "\"parent\": \"lost"),
    ] {
        assert!(!read(CHATGPT.replace(from, to)).unwrap().conversations[0].complete);
    }
    assert_eq!(read(CLAUDE.replace("assistant", "Model")).unwrap().conversations[0].turns.len(), 2);
}

#[test]
fn every_packaging_gives_the_same_conversations() {
    let expected = read(CLAUDE).unwrap().conversations;
    let utf16: Vec<u8> =
        format!("\u{feff}{CLAUDE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inner = zipped(&[("anything.json", CLAUDE.as_bytes())]);
    for bytes in [
        format!("\u{feff}{}", CLAUDE.replace('\n', "\r\n")).into_bytes(),
        format!("{{\"conversations\": {CLAUDE}}}").into_bytes(),
        utf16,
        zipped(&[
            ("users.json", b"[{\"uuid\":\"u\"}]"),
            ("__MACOSX/._conversations.json", b"\0\x05"),
            ("a/b.json", CLAUDE.as_bytes()),
        ]),
        zipped(&[("conversations-000.zip", &inner)]),
    ] {
        let found = read(bytes).unwrap();
        assert_eq!((found.conversations, found.damage), (expected.clone(), vec![]));
    }
}

#[test]
fn a_split_folder_is_read_whole_and_a_ruined_part_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("conversations-000.json"), CHATGPT).unwrap();
    fs::write(
        folder.path().join("conversations-001.zip"),
        zipped(&[("c.json", small("two").as_bytes())]),
    )
    .unwrap();
    fs::write(folder.path().join("conversations-002.json"), "<html>").unwrap();
    let found = read_path(folder.path()).unwrap();
    assert_eq!(found.titles(), ["Tides", "two"]);
    assert!(
        matches!(&found.damage[..], [damage] if damage.place.ends_with("conversations-002.json"))
    );
}

#[test]
fn a_damaged_conversation_is_reported_and_its_neighbours_are_kept() {
    let whole = small("bad");
    let looped = r#"{"current_node":"a","mapping":{"a":{"parent":"b"},"b":{"parent":"a"}}}"#;
    let cuts = (1..whole.len()).map(|cut| &whole[..cut]);
    for bad in [r#"{"name":"bad","chat_messages":7}"#, r#"{"mapping":null}"#, "null", "{}", looped]
        .into_iter()
        .chain(cuts)
    {
        let found = read(format!("[{},{bad},{}]", small("first"), small("last"))).unwrap();
        assert_eq!(found.titles(), ["first", "last"], "{bad}");
        assert!(found.damage[0].place.contains("conversation 2"), "{bad}: {:?}", found.damage);
    }
}

#[test]
fn a_file_cut_short_keeps_what_came_before() {
    let found = read(format!("[{},{}", small("first"), &small("second")[..60])).unwrap();
    assert_eq!(found.titles(), ["first"]);
    assert_eq!(found.damage[0].reason, "it is cut short");
}

#[test]
fn half_an_emoji_does_not_cost_the_conversation() {
    let found = read(small(r"\ud83d\ude00 \\ud83d \ud83d")).unwrap();
    assert_eq!(found.titles(), ["😀 \\ud83d \u{fffd}"]);
}

#[test]
fn conversations_larger_than_the_buffer_are_read() {
    let long = small("long").replace("brace", &"é".repeat(1_500_000));
    assert_eq!(read(format!("[{long},{}]", small("next"))).unwrap().titles(), ["long", "next"]);
}

#[test]
fn other_files_are_refused() {
    for bytes in ["", "words", "[1, 2]", "{\"a\": 1}", &"[".repeat(100_000)] {
        assert!(matches!(read(bytes), Err(Error::NotAnExport { .. })));
    }
    assert!(matches!(
        read(&zipped(&[("c.json", CLAUDE.as_bytes())])[..90]),
        Err(Error::BadZip { .. })
    ));
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(export::MAX_EXPORT_BYTES + 1).unwrap();
    assert_eq!(read_path(huge.path()).unwrap_err().kind().as_str(), "too_large");
}

/// The answers of a Claude conversation in which each has these blocks.
fn answers(blocks: &[Value]) -> Vec<String> {
    let upload = json!([{ "file_name": "plan.txt", "extracted_content": "dig\nsow\n" }]);
    let exchange = |content: &Value| {
        [
            json!({ "sender": "human", "text": "Go on.", "attachments": upload }),
            json!({ "sender": "assistant", "content": content }),
        ]
    };
    let messages: Vec<_> = blocks.iter().flat_map(exchange).collect();
    let found = read(json!([{ "uuid": "u", "chat_messages": messages }]).to_string()).unwrap();
    found.conversations[0]
        .turns
        .iter()
        .skip(1)
        .step_by(2)
        .map(|turn| turn.content.clone())
        .collect()
}

fn call(name: &str, input: Value) -> Value {
    json!({ "type": "tool_use", "name": name, "input": input })
}

#[test]
fn claude_keeps_the_files_that_it_made_as_each_answer_left_them() {
    let path = "/mnt/user-data/outputs/beds.csv";
    let replace = |path, old, new| {
        call("str_replace", json!({ "path": path, "old_str": old, "new_str": new }))
    };
    let insert =
        json!({ "command": "insert", "path": path, "insert_line": 1, "new_str": "kale,2" });
    let found = answers(&[
        json!([call("create_file", json!({ "path": path, "file_text": "leek,4\n" })), replace(path, "4", "5"), { "type": "text", "text": "Done." }]),
        json!([replace(path, "leek", "weed"), { "type": "tool_result", "is_error": true }, call("str_replace_based_edit_tool", insert)]),
        json!([
            replace("/mnt/user-data/uploads/plan.txt", "sow", "plant"),
            replace("/tmp/made.py", "a = 1", "a = 2")
        ]),
        json!([
            call("bash_tool", json!({ "command": "ls" })),
            call("bash_tool", json!({ "command": "cat > a.txt << E\nmulch\nE" })),
            call("present_files", json!({ "filepaths": [path, "/mnt/user-data/outputs/map.png"] })),
        ]),
    ]);
    assert_eq!(
        found,
        [
            "[file: beds.csv]\n\n```csv\nleek,5\n```\n\nDone.",
            "[file: beds.csv]\n\n```csv\nleek,5\nkale,2\n```",
            "[file: plan.txt]\n\n```txt\ndig\nplant\n```\n\n[edit: made.py]\n\n```\na = 1\n```\n\nbecame\n\n```\na = 2\n```",
            "```sh\ncat > a.txt << E\nmulch\nE\n```\n\n[file: map.png]",
        ]
    );
}

#[test]
fn an_update_of_an_artifact_and_a_canvas_are_kept() {
    let create =
        json!({ "command": "create", "id": "a", "language": "js", "content": "let n = 1" });
    let update = json!({ "command": "update", "id": "a", "old_str": "1", "new_str": "2" });
    let found = answers(&[json!([call("artifacts", create)]), json!([call("artifacts", update)])]);
    assert_eq!(found, ["```js\nlet n = 1\n```", "```js\nlet n = 2\n```"]);

    let text = json!({ "name": "Count", "type": "code/js", "content": "let n = 1" }).to_string();
    let message = json!({ "author": { "role": "assistant" }, "recipient": "canmore.create_textdoc", "content": { "parts": [text] } });
    let found = read(json!({ "mapping": { "a": { "message": message } } }).to_string()).unwrap();
    assert_eq!(found.conversations[0].turns[0].content, "[file: Count]\n\n```js\nlet n = 1\n```");
}

/// Each conversation's address, first time and transcript.
fn told(found: &Found) -> Vec<String> {
    assert_eq!(found.damage, []);
    let tell = |chat: &Conversation| {
        let (url, text) =
            (chat.url.as_ref().unwrap(), transcript::write(&chat.turns, chat.assistant));
        format!("{url} {:.0} {}", chat.created.unwrap(), text.replace("\n\n", " "))
    };
    found.conversations.iter().map(tell).collect()
}

#[test]
fn deepseek_gives_the_newest_branch_without_its_thinking() {
    assert_eq!(
        told(&read(include_str!("../fixtures/deepseek.json")).unwrap()),
        [
            "https://chat.deepseek.com/a/chat/s/0b1c2d3e-0000-4000-8000-00000000cccc 2025-09-01T12:00:00Z \
             --- You --- Why two tides a day at this café? [attachment: harbour.pdf] \
             --- DeepSeek --- There are two bulges. ([Tide tables](https://example.org/tides))",
            "https://chat.deepseek.com/a/chat/s/earlier 2025-03-01T02:00:00Z --- You --- Hello --- DeepSeek --- Hi",
        ]
    );
}

#[test]
fn takeout_gives_the_same_conversations_in_any_format_and_language() {
    let expected = [
        "https://gemini.google.com/app/9a0b1c2d3e4f5a6b 2026-02-01T17:00:00Z \
         --- You --- Why two tides?\nBe brief. [attachment: chart.png] --- Gemini --- Two bulges: - near\n- far \
         --- You --- And at neaps? --- Gemini --- They are **weaker**.",
        "https://gemini.google.com/app 2026-02-02T08:00:00Z --- You --- Where is the quay? \
         --- Gemini --- Past the bridge. --- You --- Is the café open? --- Gemini --- Until six.",
    ];
    let (json, html) =
        (include_str!("../fixtures/gemini.json"), include_str!("../fixtures/gemini.html"));
    let searches = json.replace("Gemini Apps", "Search");
    let other_page = html.replace("Gemini Apps", "YouTube");
    let french = html
        .replace("Prompted", "Requête envoyée")
        .replace("Gemini Apps", "Applications Gemini")
        .replace("Feb 1, 2026, 9:00:00\u{202f}AM PST", "1 févr. 2026, 18:00:00 UTC+01:00")
        .replace("Feb 2, 2026, 12:00:00\u{202f}AM PST", "2026. 2. 2. 오후 5:00:00 KST");
    for file in [json, html, &json.replace("Prompted", "Sorulan istem:"), &french] {
        let archive = zipped(&[
            ("Takeout/My Activity/Search/MyActivity.json", searches.as_bytes()),
            ("Takeout/My Activity/YouTube/MyActivity.html", other_page.as_bytes()),
            (
                if file.starts_with('[') { "Takeout/A/B.json" } else { "Takeout/A/B.html" },
                file.as_bytes(),
            ),
        ]);
        assert_eq!(told(&read(file).unwrap()), expected);
        assert_eq!(told(&read(archive).unwrap()), expected);
    }
    assert!(matches!(read(&searches), Err(Error::NotAnExport { .. })));
    for whole in [json, html] {
        let found = read(&whole[..whole.find("Where is the quay").unwrap() + 60]).unwrap();
        assert_eq!((found.damage.len(), found.conversations.len()), (1, 2), "{found:?}");
    }
}

#[test]
fn gemini_in_workspace_is_exported_as_whole_conversations() {
    let turns = json!([{ "user_turn": { "prompt": "Why?" } }, { "system_turn": { "text": [{ "data": "Because." }] } }]);
    let chat = json!({ "title": "Reasons", "conversation_turns": turns }).to_string();
    let found =
        read(zipped(&[("Takeout/Conversation History/conversation_1.txt", chat.as_bytes())]))
            .unwrap();
    assert_eq!(
        (found.titles(), found.conversations[0].turns[1].content.as_str()),
        (vec!["Reasons"], "Because.")
    );
}
