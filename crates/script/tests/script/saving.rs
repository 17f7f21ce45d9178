//! What a draft loses and gains as it becomes a script.

use serde_json::{Value, json};
use tabreel_locate::{Features, Fingerprint};
use tabreel_script::{Absent, Action, Draft, Message, Pointer, Recorded, RecordedStep};

fn on(name: &str, role: &str) -> Pointer {
    let element = Features { role: role.into(), name: name.into(), ..Features::default() };
    Pointer {
        name: name.into(),
        field: name.into(),
        locators: vec![json!({ "role": role, "named": name })],
        fingerprint: Some(Fingerprint { element, rivals: Vec::new() }),
        ..Pointer::default()
    }
}

fn fill(name: &str, text: &str) -> RecordedStep {
    RecordedStep::new(Recorded::Action(Action::Fill(text.into())), Some(on(name, "textbox")))
}

fn select(name: &str, option: &str) -> RecordedStep {
    RecordedStep::new(Recorded::Action(Action::select(option.into())), Some(on(name, "combobox")))
}

fn click(name: &str) -> RecordedStep {
    RecordedStep::new(Recorded::Action(Action::click()), Some(on(name, "button")))
}

fn saying(mut step: RecordedStep, text: &str) -> RecordedStep {
    step.saw.messages.push(Message { text: text.into(), is_notice: true, holder: None });
    step
}

fn draft(steps: Vec<RecordedStep>) -> Draft {
    Draft { start_url: "http://a.test/".into(), steps, ..Draft::default() }
}

fn steps(draft: &Draft) -> Vec<Value> {
    serde_json::from_value(draft.finish("It", None).unwrap().data["steps"].take()).unwrap()
}

fn check(entry: RecordedStep, last: RecordedStep) -> Value {
    steps(&draft(vec![entry, last])).pop().unwrap()["assert"].take()
}

#[test]
fn a_check_has_the_words_that_other_inputs_will_bring_too() {
    for (message, expected) in [
        ("Added.", Some("Added")),
        (
            "The user “Ada Byron” was added successfully. Edit it below.",
            Some("The user “{{name}}” was added successfully"),
        ),
        ("Item 121 has been inserted.", Some("inserted")),
        ("Order 1042 has been placed for Ada Byron", Some("placed for {{name}}")),
        ("Saved with bed: Ada Byron", Some("Saved with bed: {{name}}")),
        ("Ada saved as ada-byron-7f3k", Some("saved")),
        ("Thanks, Ada! Your number is 7.", Some("Thanks")),
        ("Changes saved at 12:04 by Grace", Some("saved")),
        ("Held by Ada Byron in London", Some("Held by {{name}}")),
        ("State: accepted", None),
        ("Sunny, with a light wind", None),
        ("Saving…", None),
        ("Ada Byron could not be added", None),
    ] {
        let check = check(fill("Name", "Ada Byron"), saying(click("Go"), message));
        assert_eq!(check["text_contains"].as_str(), expected, "{message}");
    }
    let found = check(fill("Parcel", "A-7"), saying(click("Track"), "Your parcel was received"));
    assert_eq!(found, Value::Null);
    // The page may have a word of its own for an option.
    let urgent = check(select("Priority", "Urgent"), saying(click("Go"), "Hotfix created"));
    assert_eq!(urgent["text_contains"], "created");
    let coded =
        check(fill("Article", "A100"), saying(click("Go"), "Blue shirt added to your basket"));
    assert_eq!(coded["text_contains"], "added");
    let titled = check(fill("Title", "Ferns"), saying(click("Go"), "Note “Ferns” saved"));
    assert_eq!(titled["text_contains"], "saved");
    assert_eq!(check(fill("Search", "ferns"), saying(click("Go"), "All about ferns")), Value::Null);
}

#[test]
fn a_check_has_the_part_of_an_address_that_other_inputs_will_bring_too() {
    for (from, to, expected) in [
        ("/beds/new", "/beds/42?at=1", json!({ "url_matches": r"/beds/\d+/?([?#]|$)" })),
        ("/new", "/beds/blue-fern/edit", json!({ "url_matches": "/beds/[^/?#]+/edit/?([?#]|$)" })),
        ("/order", "/thanks", json!({ "url_contains": "/thanks" })),
        ("/beds/add/", "/beds/", json!({ "url_matches": "/beds/?([?#]|$)" })),
        (
            "/beds/new",
            "/beds/blue-fern",
            json!({ "not": { "url_matches": "/beds/new/?([?#]|$)" } }),
        ),
        ("/beds", "/beds?name=Blue+Fern", Value::Null),
    ] {
        let mut last = click("Go");
        last.saw.moved = Some([from, to].map(|path| format!("http://a.test{path}")));
        assert_eq!(check(fill("Name", "Blue Fern"), last), expected, "{to}");
    }
}

#[test]
fn a_fill_is_dropped_only_if_nothing_can_have_used_it() {
    let values =
        |all| steps(&draft(all)).iter().map(|step| step["value"].clone()).collect::<Value>();
    assert_eq!(
        values(vec![fill("Name", "Ad"), fill("Town", "Ely"), fill("Name", "Ada")]),
        json!(["{{town}}", "{{name}}"])
    );
    assert_eq!(
        values(vec![fill("Name", "Ann"), click("Add"), fill("Name", "Ada")]),
        json!(["{{name}}", null, "{{name_2}}"])
    );
}

#[test]
fn steps_and_checks_are_left_out_by_their_numbers_and_take_their_text_along() {
    let (mut refused, mut add) = (click("Add"), saying(click("Add"), "Added."));
    refused.saw.complaints.insert("That name is taken.".into());
    add.saw.complaints.insert("Fern is not in the list. 'wolfsbane' was.".into());
    add.on.as_mut().unwrap().fingerprint.as_mut().unwrap().element.near = "No wolfsbane".into();
    let whole = draft(vec![fill("Name", "wolfsbane"), refused, fill("Name", "Fern"), add]);
    let saved = whole.without(&[2], None).unwrap().finish("It", None).unwrap();
    assert_eq!(
        (json!(saved.typed), &saved.data["steps"][2]),
        (json!({ "name": "Fern" }), &json!({ "assert": { "text_contains": "Added" } }))
    );
    let lock = saved.lock.to_text();
    assert!(
        lock.contains("{{name}} is not") && !lock.contains("wolfsbane") && !lock.contains("taken"),
        "{lock}"
    );
    assert_eq!(steps(&whole.without(&[5], None).unwrap()).len(), 4);
    assert_eq!(whole.without(&[6], None), Err(Absent::Step(6)));
}

#[test]
fn a_button_does_not_follow_an_answer_that_only_reads_like_it() {
    let yes = |field: &str| {
        RecordedStep::new(
            Recorded::Radio,
            Some(Pointer { field: field.into(), ..on("Yes", "radio") }),
        )
    };
    let steps = steps(&draft(vec![yes("Shed"), yes("Water"), click("Yes")]));
    assert_eq!(
        [&steps[0]["check"], &steps[1]["check"], &steps[2]["click"]],
        ["{{shed}}", "{{water}}", "Yes"]
    );
}
