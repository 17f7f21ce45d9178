//! Other tools' recordings.

use serde_json::{Value, json};
use tabreel_script::interchange::import;

#[test]
fn an_import_keeps_no_password_in_a_check() {
    let commands = [
        ("type", "id=password", "otter77"),
        ("assertValue", "id=password", "otter77"),
    ]
    .map(
        |(command, target, value)| json!({ "command": command, "target": target, "value": value }),
    );
    let project = json!({ "tests": [{ "commands": commands }] }).to_string();
    let told = format!("{:?}", import(&project, None).unwrap());
    assert!(!told.contains("otter77") && told.contains("it would keep a secret"), "{told}");
}

#[test]
fn an_import_keeps_no_password_that_a_check_has_from_a_variable() {
    let commands = [
        ("store", "otter77", "word"),
        ("type", "id=password", "${word}"),
        ("assertValue", "id=password", "${word}"),
        ("assert", "word", "${word}"),
        ("assertText", "id=greeting", "Welcome"),
    ]
    .map(
        |(command, target, value)| json!({ "command": command, "target": target, "value": value }),
    );
    let project = json!({ "tests": [{ "commands": commands }] }).to_string();
    let told = format!("{:?}", import(&project, None).unwrap());
    assert!(!told.contains("otter77") && told.contains("Welcome"), "{told}");
}

#[test]
fn an_import_keeps_no_password_in_an_address() {
    let steps = ["http://ada:otter@a.test/", "http://ada:ot@ter@a.test:81/b?to=c:d@e"]
        .map(|url| json!({ "type": "navigate", "url": url }));
    let recording = json!({ "title": "It", "steps": steps });
    let imported = import(&recording.to_string(), None).unwrap();
    assert_eq!(imported.data["start_url"], "http://a.test/");
    assert_eq!(imported.data["steps"][0]["navigate"], "http://a.test:81/b?to=c:d@e");
    assert!(imported.left_out.iter().any(|left| left.what.contains("password")));

    let commands = [json!({ "command": "open", "target": "/b", "value": "" })];
    let project = json!({ "url": "http://ada:otter@a.test", "tests": [{ "commands": commands }] });
    assert_eq!(import(&project.to_string(), None).unwrap().data["start_url"], "http://a.test/b");
}

/// The steps, each without its locators.
fn imported(recording: Value) -> Value {
    let mut steps = import(&recording.to_string(), None).unwrap().data["steps"].take();
    for step in steps.as_array_mut().unwrap() {
        step.as_object_mut().unwrap().shift_remove("locators");
    }
    steps
}

#[test]
fn a_chrome_target_is_a_frame_or_a_tab_by_what_the_recording_shows() {
    let click = json!({ "type": "click", "selectors": ["#go"] });
    let to = |before: &[&Value], mut step: Value| {
        (step["type"], step["selectors"]) = ("hover".into(), json!(["#in"]));
        let open = json!({ "type": "navigate", "url": "https://shop.test/" });
        let steps = imported(json!({ "steps": ([&[&open], before, &[&step]].concat()) }));
        json!(steps.as_array().unwrap()[before.len()..])
    };
    let framed = json!({ "hover": "#in", "frame": ["https://pay.test/card"] });
    let (far, plain) =
        (json!({ "target": "https://pay.test/card?key=1" }), json!({ "hover": "#in" }));
    assert_eq!(to(&[], far.clone()), json!([framed]));
    assert_eq!(to(&[&click], json!({ "target": "https://shop.test/" })), json!([plain]));
    assert_eq!(
        to(&[&click], json!({ "target": "https://help.shop.test/" })),
        json!([{ "switch_tab": "new" }, plain])
    );
    let inner = to(&[&click], json!({ "target": "https://pay.test/card", "frame": [0] }));
    assert_eq!(inner[0]["frame"][0], "https://pay.test/card");
    let either = &to(&[&click], far)[0];
    assert_eq!(
        (&either["then"][0]["frame"], &either["else"][0]),
        (&framed["frame"], &json!({ "switch_tab": "pay.test" }))
    );
}

#[test]
fn chrome_s_buttons_keys_places_and_values_are_kept() {
    let steps = imported(json!({ "steps": [
        { "type": "click", "selectors": ["#row"], "button": "secondary", "offsetX": 3, "offsetY": 4 },
        { "type": "keyDown", "key": "Shift" },
        { "type": "click", "selectors": ["div > canvas"], "offsetX": 30.4, "offsetY": 40 },
        { "type": "keyUp", "key": "Shift" },
        { "type": "change", "selectors": ["#month"], "value": "3" },
        { "type": "change", "selectors": ["form input"], "value": "3" },
    ] }));
    let expected = json!([
        { "right_click": "#row" },
        { "click": "div > canvas", "at": [30, 40], "modifiers": ["Shift"] },
        { "fill": "#month", "value": "3", "by_value": true },
        { "fill": "form input", "value": "3" },
    ]);
    assert_eq!(steps, expected);
}

#[test]
fn selenium_s_drags_keys_and_history_are_kept() {
    let commands = [
        ("dragAndDropToObject", "id=card", "id=done"),
        ("mouseDownAt", "id=map", "10,20"),
        ("mouseMoveAt", "id=map", "30,20"),
        ("mouseUpAt", "id=map", "50,25"),
        ("controlKeyDown", "", ""),
        ("clickAt", "id=map", "5,6"),
        ("controlKeyUp", "", ""),
        ("contextMenu", "id=card", ""),
        ("type", "id=code", "AB"),
        ("sendKeys", "id=code", "CD${KEY_TAB}EF"),
        ("sendKeys", "id=code", "${KEY_CTRL}a"),
        ("select", "id=month", "value=3"),
        ("runScript", "window.history.back()", ""),
        ("refreshAndWait", "", ""),
    ]
    .map(
        |(command, target, value)| json!({ "command": command, "target": target, "value": value }),
    );
    let expected = json!([
        { "drag": "card", "to": [{ "id": "done" }] },
        { "drag": "map", "at": [10, 20], "by": [40, 5] },
        { "click": "map", "at": [5, 6], "modifiers": ["Control"] },
        { "right_click": "card" },
        { "fill": "code", "value": "AB" },
        { "fill": "code", "value": "CD", "append": true },
        { "press": ["Tab"] },
        { "type": "", "value": "EF" },
        { "press": ["Control+a"] },
        { "fill": "month", "value": "3", "by_value": true },
        { "back": true },
        { "reload": true },
    ]);
    assert_eq!(imported(json!({ "tests": [{ "commands": commands }] })), expected);
}
