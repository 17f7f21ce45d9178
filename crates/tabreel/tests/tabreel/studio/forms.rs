//! A script's inputs: how they are edited and asked for, and how a run is logged in.

use serde_json::json;
use tabreel_testbed::{Chromium, Site, Studio, until};

use super::{enter, open_script, save_script, with_model};

const CLAIM: &str = "<title>Claim</title><form onsubmit='fetch(`/did/${day.value}/${sum.value}/${bill.files[0].name}/${word.value.length}`); return false'>
<label>Day <input id=day type=date></label><label>Sum <input id=sum></label><label>Bill <input id=bill type=file></label>
<label>Password <input id=word type=password></label><button>Send</button></form>";
const STEPS: &str = r#"inputs:
  day: {default: "2030-03-04"}
steps:
  - {fill: Day, value: "{{day}}"}
  - {fill: Sum, value: "{{amount}}"}
  - {upload: Bill, path: "{{bill}}"}
  - {fill: Password, value: "{{password}}"}
  - click: Send
"#;

#[test]
fn inputs_are_edited_checked_and_stored_and_a_login_is_kept() {
    let site = Site::start();
    let user = with_model(&site);
    let file = save_script(&user, "claim", &site.publish("/claim", CLAIM.into()), STEPS);
    save_script(
        &user,
        "news",
        &site.url("/members"),
        "steps: [{assert: {url_contains: members}, timeout: 200}]",
    );
    user.run_with_input(
        &["secret", "set", "password", "--origin", "https://bank.test"],
        b"heron-88",
    );
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    open_script(&page, "claim", "/claim");
    page.uses("Inputs");
    page.expects("[...document.querySelectorAll('.work .badge')].map((it) => it.textContent) == 'Date,Text,File,Password'");
    page.uses("Edit Amount");
    page.fills("Its name in the steps", "total");
    page.selects("Kind", "A number");
    page.fills("Usual value", "12.50");
    page.audit("input-editor");
    page.uses("Save");
    page.sees("usually 12.50");
    page.audit("inputs");
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(
        text.contains("{{total}}") && !text.contains("amount") && !text.contains("12.50"),
        "{text}"
    );

    page.uses("Run");
    page.fills("Total", "twelve");
    page.uses("Start the run");
    let invalid =
        "[...document.querySelectorAll('dialog input:invalid')].map((it) => it.name || it.type)";
    assert_eq!(page.eval(invalid), json!(["total", "file"]));
    page.fills("Total", "7.10");
    page.gives_files("Choose a file", &[user.save("taxi.pdf", "fare")]);
    page.sees("taxi.pdf");
    page.fills("Password", "otter-777");
    page.uses("Store the password");
    page.audit("run-form-controls");
    page.uses("Start the run");
    page.sees("Passed");
    page.uses("Run");
    page.uses("Start the run");
    until("both are sent", || (site.count("/did/2030-03-04/7.10/taxi.pdf/9") == 2).then_some(()));
    // The other site's password of that name is as it was.
    let secrets = user.json(&["secret", "list"])["secrets"].take();
    assert_eq!(
        (&secrets[0]["origins"], &secrets[1]["origins"]),
        (&json!(["https://bank.test"]), &json!([site.url("")]))
    );
    page.sees("Passed");

    open_script(&page, "news", "/login");
    page.fills("Address", &site.url("/session"));
    page.enter();
    page.expects("document.querySelector('.window [name=url]').value.endsWith('/members')");
    page.uses("Inputs");
    page.uses("Keep this login");
    page.sees("kept as the profile news");
    assert_eq!(user.json(&["run", "news"])["status"], "passed");
}

#[test]
fn a_choice_recorded_on_a_real_component_offers_its_options() {
    let site = Site::start();
    let user = with_model(&site);
    let start = site.component("mui-controls?select");
    save_script(&user, "goods", &start, "steps: []");
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    // A twin of the live view's page says where things are.
    let twin = browser.open(&start);
    twin.resize(1280, 880);
    let place = |element: &str| {
        twin.wait_for(&format!("Boolean({element}) && !document.getAnimations().some((it) => it.playState == 'running')"));
        let place = twin.eval(&format!("(({{ x, y, height }}) => [x + 20, y + height / 2].map(Math.round))({element}.getBoundingClientRect())"));
        twin.click(element);
        [0, 1].map(|at| place[at].as_u64().unwrap() as u32)
    };
    let places = [
        "document.querySelector('[role=combobox]')",
        "document.querySelector('[data-value=Oars]')",
    ]
    .map(place);
    twin.close();

    let page = enter(&browser, &studio);
    open_script(&page, "goods", "select");
    page.uses("Record");
    page.sees("Finish recording");
    page.clicks_in_view(places[0][0], places[0][1]);
    page.expects("document.querySelectorAll('.step').length == 1");
    page.sees_view_at_rest();
    page.clicks_in_view(places[1][0], places[1][1]);
    page.sees("{{goods}}");
    page.uses("Finish recording");
    page.uses("Run");
    page.selects("Goods", "Lamps");
    page.uses("Start the run");
    page.sees("Passed");
    page.sees("Goods: Lamps");
}
