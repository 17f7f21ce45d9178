//! A capture's result, over generated snapshots. The numbers are those of the capture's twenty properties:
//! 3, 19 and 20 are in `tabreel-access`, 6 to 9 in `tabreel-chat`, and those about Chrome in `panel`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tabreel_app::operations::CaptureClaudeConversation;
use tabreel_app::{App, Caller, Context, Flags, Operation};
use tabreel_home::Home;

use super::{said, total};
use crate::{user, warnings};

const PANEL: &str = "chrome-extension://fcoeoabgfenejglbffodgkkbkcdhcgfn/sidepanel.html?tabId=7";
const PAGE: &str = "https://example.org/post";
const NO_PANEL: &str =
    "No Claude conversation found. Open the Claude Chrome Extension side panel first.";

/// The user speaks first, in boxes set to the right.
fn panel(url: &str, title: &str, messages: &[&str]) -> Value {
    let nodes = messages.iter().enumerate().flat_map(|(at, text)| {
        let left = if at % 2 == 0 { 200 } else { 0 };
        [
            json!({ "role": "paragraph", "rect": [left, at * 30, 300 - left, 20] }),
            json!({ "depth": 1, "role": "text", "name": text }),
        ]
    });
    let banner = [
        json!({ "rect": [0, -30, 300, 20] }),
        json!({ "depth": 1, "role": "text", "name": "HIGH RISK: take care" }),
    ];
    let composer = json!({ "role": "textbox", "name": "Reply to Claude" });
    json!({ "url": url, "title": title, "nodes": banner.into_iter().chain(nodes).chain([composer]).collect::<Vec<_>>() })
}

fn window(url: &str, title: &str, messages: &[&str]) -> Value {
    json!({ "documents": [{ "url": url, "title": title }, panel(PANEL, "Claude for Chrome", messages)] })
}

fn snapshot(windows: &[Value]) -> Value {
    json!({ "source": "ax", "windows": windows })
}

/// The gist, or the error's message.
fn capture(windows: &[Value]) -> Result<Value, String> {
    let folder = tempfile::tempdir().unwrap();
    let context =
        Context::new(App::new(Home::at(folder.path()), Flags::default()), Caller::Terminal, |_| ());
    let request = CaptureClaudeConversation {
        replay: serde_json::from_value(snapshot(windows)).unwrap(),
        ..Default::default()
    };
    let gist = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(request.run(&context));
    gist.map(|gist| json!(gist)).map_err(|error| error.message)
}

fn gist(url: &str, title: &str, messages: &[&str]) -> Value {
    capture(&[window(url, title, messages)]).unwrap()
}

/// Documents that speak of Claude and look like the panel, but are not it.
fn decoys() -> impl Strategy<Value = Vec<Value>> {
    let page = (
        "https://(claude\\.ai|example\\.org)/(sidepanel\\.html)?",
        "Claude|Claude for Chrome|[a-z ]{0,5}Claude[a-z ]{0,5}",
    );
    let extension = (
        "chrome-extension://[a-p]{32}/sidepanel\\.html",
        "Notes|Claude Shannon|Usage tracker for Claude",
    );
    prop::collection::vec(
        prop_oneof![page, extension]
            .prop_map(|(url, title)| panel(&url, &title, &["Decoy", "Decoy"])),
        0..5,
    )
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn property_04_the_panel_is_picked_from_among_other_documents(mut documents in decoys(), at in 0..5usize, id in "[a-p]{32}") {
        documents.insert(at.min(documents.len()), panel(&format!("chrome-extension://{id}/panel.html"), "Claude", &["Real", "Yes"]));
        documents.push(json!({ "url": PAGE }));
        prop_assert_eq!(said(&capture(&[json!({ "documents": documents })]).unwrap()), ["user: Real", "assistant: Yes"]);
    }

    #[test]
    fn property_05_a_panel_is_found_only_if_there_is_one(documents in decoys(), is_open: bool) {
        let windows: Vec<_> = [json!({ "documents": documents })].into_iter().chain(is_open.then(|| window(PAGE, "", &["Hi"]))).collect();
        prop_assert_eq!(capture(&windows).err(), (!is_open).then(|| NO_PANEL.to_owned()));
    }

    #[test]
    fn property_10_the_excerpt_is_cut_at_50_000_characters(letter in "[aé日🦀]", length in 49_960..49_975usize) {
        let answer = letter.repeat(length);
        let (gist, whole) = (gist(PAGE, "", &["Hi", &answer]), format!("--- You ---\n\nHi\n\n--- Claude ---\n\n{answer}"));
        let cut = whole.chars().take(50_000).collect::<String>() + "\n\n[conversation truncated]";
        let expected = if whole.chars().count() > 50_000 { cut } else { whole };
        prop_assert!(gist["content_excerpt"] == expected && gist["turns"][1]["content"] == answer);
    }

    #[test]
    fn property_11_messages_and_exchanges_are_counted(count in 1..20usize) {
        let extra = gist(PAGE, "", &vec!["yes"; count])["extra"].take();
        prop_assert_eq!((&extra["message_count"], &extra["exchange_count"]), (&json!(count), &json!(count / 2)));
    }

    #[test]
    fn property_14_the_title_is_the_pages_after_a_prefix(title in "\\PC{0,300}") {
        prop_assert_eq!(&gist(PAGE, &title, &["Hi"])["title"], &json!(format!("Claude: {title}")));
    }

    #[test]
    fn property_15_the_domain_is_the_host_without_www(start in "https?://(www\\.)?", host in "[a-vA-V]{1,8}(\\.[a-v]{2,5}){1,2}", rest in "(:8443)?/[a-z/?=]{0,9}") {
        prop_assert_eq!(&gist(&format!("{start}{host}{rest}"), "", &["Hi"])["domain"], &json!(host.to_lowercase()));
    }

    #[test]
    fn property_16_the_description_is_the_start_of_the_first_prompt(prompt in "[a-zé日*_<]{1,40}( [a-zé日*_<]{1,40}){0,12}") {
        prop_assert_eq!(&gist(PAGE, "", &[&prompt, "Hi", "More"])["description"], &json!(prompt.chars().take(200).collect::<String>()));
    }

    #[test]
    fn property_17_every_field_is_there(url in "https://[a-z]{1,9}\\.org/[a-z]{0,9}", title in "\\PC{0,30}", count in 1..6usize) {
        let gist = gist(&url, &title, &vec!["yes"; count]);
        let extra = json!({
            "page_url": url, "page_title": title, "message_count": count, "exchange_count": count / 2,
            "extraction_method": "accessibility_api", "claude_extension_version": "Claude for Chrome", "read_by": "structure",
        });
        let fixed = [("url", json!(url)), ("source_type", json!("Chat")), ("author", json!("Claude Extension")), ("complete", json!(true))];
        for (name, value) in fixed.into_iter().chain([("published_date", Value::Null), ("image_url", Value::Null), ("extra", extra)]) {
            prop_assert_eq!(gist.get(name), Some(&value));
        }
    }

    #[test]
    fn property_18_the_frontmost_window_is_read(count in 1..5usize, front in 0..4usize) {
        let mut windows: Vec<_> = (0..count).map(|at| window(&format!("{PAGE}{at}"), "", &["Hi"])).collect();
        windows[front % count]["active"] = json!(true);
        prop_assert_eq!(&capture(&windows).unwrap()["url"], &json!(format!("{PAGE}{}", front % count)));
    }
}

#[test]
fn each_failure_and_doubt_has_its_words() {
    assert_eq!(capture(&[window(PAGE, "", &[])]), Err("Claude conversation is empty".into()));
    assert_eq!(
        capture(&[json!({ "documents": [panel(PANEL, "", &["Hi"])] })]),
        Err("No active tab found".into())
    );
    assert_eq!(
        warnings(&capture(&[window(PAGE, "", &["Hi"]), window(PAGE, "", &["Ho"])]).unwrap()),
        ["several_panels"]
    );
}

#[test]
fn two_chats_about_a_page_are_two_gems_and_a_blocked_page_is_refused() {
    let user = user();
    let replay = |messages: &[&str]| {
        user.save("dump.json", snapshot(&[window(PAGE, "Post", messages)]).to_string())
    };
    for (messages, outcome) in [
        (&["Sum up", "One."][..], "added"),
        (&["Sum up", "Two."], "added"),
        (&["Sum up", "One.", "More", "No."], "updated"),
    ] {
        assert_eq!(
            user.json(&["capture", "--save", "--replay", &replay(messages)])["saved"]["outcome"],
            outcome
        );
    }
    assert_eq!(total(&user), 2);
    user.json(&["sites", "block", "example.org"]);
    assert_eq!(user.error(1, &["capture", "--replay", "dump.json"])["kind"], "not_allowed");
    assert_eq!(
        user.error(2, &["capture", "--replay", &user.save("dump.json", "{}")])["kind"],
        "invalid_input"
    );
}
