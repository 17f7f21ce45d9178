use serde_json::json;
use tabreel_script::{
    Action, Document, Draft, Pointer, Recorded, RecordedStep, Syntax, Transcribed,
};

fn draft() -> Draft {
    let on = |name: &str, within: Option<&str>| {
        let (name, within) = (name.to_owned(), within.map(str::to_owned));
        Some(Pointer {
            locators: vec![json!({ "label": name })],
            field: name.clone(),
            name,
            within,
            ..Pointer::default()
        })
    };
    let steps = vec![
        RecordedStep {
            what: Recorded::secret(Action::Fill("1234".into()), None),
            on: on("PIN", None),
        },
        RecordedStep {
            what: Recorded::Action(Action::Fill("Buy milk".into())),
            on: on("New task", None),
        },
        RecordedStep {
            what: Recorded::Action(Action::check(true)),
            on: on("Done", Some("Buy milk")),
        },
    ];
    Draft { start_url: "http://127.0.0.1/lists/home".into(), steps }
}

#[test]
fn what_was_entered_becomes_inputs_that_later_steps_follow() {
    let Transcribed { data, typed, .. } = draft().finish("Tasks", None).unwrap();
    assert_eq!(json!(typed), json!({ "new_task": "Buy milk" }));
    let expected = r#"name: Tasks
version: "2.0.0"
start_url: http://127.0.0.1/lists/home
inputs:
  pin:
    type: secret
    description: PIN
  new_task:
    type: string
    description: New task
steps:
  - fill: PIN
    value: "{{pin}}"
    locators:
      - {label: PIN}
  - fill: New task
    value: "{{new_task}}"
    locators:
      - {label: New task}
  - check: Done
    within: "{{new_task}}"
    locators:
      - {label: Done}
"#;
    assert_eq!(Document::of(&data, Syntax::Yaml).unwrap().text, expected);
}

#[test]
fn typed_text_is_an_input_beside_the_chosen_ones() {
    let chosen = |value: &str| [("list".to_owned(), value.to_owned())];
    let data = draft().finish("Tasks", Some(&chosen("home"))).unwrap().data;
    assert_eq!(data["inputs"]["list"]["default"], "home");
    assert_eq!(
        (&data["start_url"], &data["steps"][1]["value"]),
        (&json!("http://127.0.0.1/lists/{{list}}"), &json!("{{new_task}}"))
    );
    assert_eq!(draft().finish("Tasks", Some(&chosen("work"))).unwrap_err(), "list");
}

#[test]
fn typed_text_is_in_no_name_locator_or_address_that_repeats_it() {
    let on = |name: &str, locators| {
        Some(Pointer { name: name.into(), field: name.into(), locators, ..Pointer::default() })
    };
    let click = || Recorded::Action(Action::click());
    let (iban, grouped) = ("DE89370400440532013000", "Pay DE89 3704 0044 0532 0130 00");
    let steps = vec![
        RecordedStep {
            what: Recorded::Action(Action::Fill(iban.into())),
            on: on("Konto", vec![json!({ "name": "konto" })]),
        },
        RecordedStep {
            what: Recorded::Action(Action::Fill("Okonkwo".into())),
            on: on("Name", vec![json!({ "id": "who" })]),
        },
        RecordedStep {
            what: click(),
            on: on(
                "Add OKONKWO",
                vec![json!({ "test_id": "add_okonkwo" }), json!({ "text": "Add OKONKWO" })],
            ),
        },
        RecordedStep {
            what: click(),
            on: on(grouped, vec![json!({ "text": grouped }), json!({ "id": "pay" })]),
        },
        RecordedStep {
            what: Recorded::Action(Action::Navigate(format!("http://a/k?to={iban}"))),
            on: None,
        },
        RecordedStep {
            what: Recorded::Action(Action::Dialog {
                accept: true,
                answer: Some("X1234567".into()),
            }),
            on: None,
        },
    ];
    let Transcribed { data, typed, .. } =
        Draft { start_url: "http://a/".into(), steps }.finish("Pay", None).unwrap();
    assert_eq!(json!(typed), json!({ "konto": iban, "name": "Okonkwo", "answer": "X1234567" }));
    assert_eq!(
        data["steps"].as_array().unwrap()[2..],
        [
            json!({ "click": "Add {{name}}", "locators": [{ "text": "Add {{name}}" }] }),
            json!({ "click": "the element", "locators": [{ "id": "pay" }] }),
            json!({ "navigate": "http://a/k?to={{konto}}" }),
            json!({ "dialog": "accept", "value": "{{answer}}" }),
        ]
    );
}
