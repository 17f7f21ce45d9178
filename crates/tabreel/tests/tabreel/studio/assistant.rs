//! The assistant, with a model that says its lines.

use serde_json::json;
use tabreel_testbed::{Chromium, Line, Page, Site, Studio, until};

use super::{enter, open_script, save_script, with_model};

const TEN_STEPS: &str = r##"inputs:
  who: {type: string, default: Ada}
  pin: {type: secret}
steps:
  - {fill: Name, value: "{{who}}", locators: [{label: Name}, {id: who}]}
  - {select: Size, value: Large, locators: [{label: Size}, {selector: select}]}
  - {check: Gift wrap, locators: [{label: Gift wrap}]}
  - {fill: Note, value: Happy birthday, locators: [{aria_label: Note}]}
  - {select: City, value: York, locators: [{label: City}, {id: city}]}
  - {fill: Holder, frame: payment, value: "{{who}}", locators: [{label: Holder}, {id: holder}]}
  - {click: Save, locators: [{role: button, named: Save}, {text: Save}]}
  - {fill: PIN, value: "{{pin}}", locators: [{label: PIN}]}
  - {click: Hold, timeout: 200, locators: [{role: button, named: Hold}, {text: Hold}]}
  - {extract: Message, store_as: message, locators: [{id: said}]}
"##;

/// About as long as a real answer.
fn answer(ending: &str) -> Line {
    Line::Say(format!(
        "{}{ending}",
        "The script finds each field by its label, which tends to outlast a redesign. ".repeat(6)
    ))
}

fn ask(page: &Page, question: &str, ending: &str) {
    page.fills("Message", question);
    page.uses("Send");
    page.sees(ending);
    page.expects("!document.querySelector('[aria-label=\"Stop the answer\"]')");
}

#[test]
fn a_reference_conversation_costs_under_ten_cents() {
    let site = Site::start();
    let user = with_model(&site);
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    let file = user.save(
        "home/scripts/gift.nav.yaml",
        format!("name: gift\nstart_url: {}\n{TEN_STEPS}", site.url("/controls")),
    );
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/gift'");
    page.expects("document.querySelector('[name=url]')?.value.endsWith('/controls')");

    let step = json!({ "click": "Offers", "locators": [{ "role": "button", "named": "Offers" }] });
    site.model().lines.extend([
        answer("One."),
        Line::Call("analyze_page", json!({ "focus_area": "forms" })),
        Line::Call("generate_locators", json!({ "description": "City" })),
        answer("Two."),
        Line::Call("validate_script", json!({})),
        answer("Three."),
        Line::Call("diagnose_failure", json!({ "step_index": 8 })),
        answer("Diagnosed."),
        Line::Call("suggest_step", json!({ "action_type": "click", "description": "Offers" })),
        Line::Call("modify_script", json!({ "operation": "add", "step_data": step })),
        answer("Four."),
        answer("Five."),
    ]);
    ask(&page, "What does this script do?", "One.");
    ask(&page, "How should I handle the city?", "Two.");
    assert_eq!(
        page.eval("[...document.querySelectorAll('.tool.done')].map((it) => it.title)"),
        json!(["analyze_page", "generate_locators"])
    );
    ask(&page, "Is anything weak?", "Three.");
    page.uses("Run");
    page.fills("Pin", "otter-77");
    page.uses("Start the run");
    page.sees("Diagnosed.");
    let before = std::fs::read_to_string(&file).unwrap();
    ask(&page, "Add a click on Offers.", "Four.");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);
    page.audit("assistant");
    page.uses("Apply: Add this as step 11");
    until("the step is added", || {
        std::fs::read_to_string(&file).unwrap().contains("named: Offers").then_some(())
    });
    ask(&page, "Thank you. Is it ready?", "Five.");

    let (dollars, sent) = {
        let model = site.model();
        (model.dollars, json!(model.requests).to_string())
    };
    assert!(dollars < 0.10, "{dollars}");
    page.sees(&format!("${dollars:.3}"));
    assert!(
        sent.contains("PIN is [secret]")
            && !sent.contains("otter-77")
            && sent.contains("inside a frame")
    );

    // What is not one of its tools comes back as an error, and an overloaded server is asked again.
    site.model().lines.extend([
        Line::Call("run_script", json!({ "script": "gift" })),
        Line::overloaded(),
        Line::Stall("Well"),
    ]);
    page.fills("Message", "Run it.");
    page.uses("Send");
    page.sees("Well");
    assert!(
        site.model()
            .requests
            .last()
            .unwrap()
            .to_string()
            .contains("there is no tool called run_script")
    );
    page.uses("Stop the answer");
    page.sees("Stopped.");
    ask(&page, "Are you there?", "Checking the script finds nothing wrong.");

    user.json(&["config", "set", "context_tokens", "6000"]);
    // A model that spends its summary on thought leaves the history as it is.
    site.model().lines.extend([Line::Cut(""), answer("Five.")]);
    ask(&page, "How many?", "Five.");
    assert!(site.model().requests.last().unwrap().to_string().contains("Is anything weak?"));
    site.model().lines.extend([Line::Say("We spoke of a gift.".into()), answer("Six.")]);
    ask(&page, "And now?", "Six.");
    page.sees("has outgrown the model");
    let last = site.model().requests.last().unwrap().to_string();
    assert!(
        last.contains("We spoke of a gift.")
            && !last.contains("Is anything weak?")
            && last.contains("Happy birthday")
    );
    user.json(&["config", "set", "assistant_budget_cents", "1"]);
    ask(&page, "More?", "has used its budget of $0.01");
}

#[test]
fn a_password_typed_in_the_live_view_never_reaches_the_model() {
    let site = Site::start();
    let user = with_model(&site);
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    let start = site.url("/careless");
    user.save("home/scripts/in.nav.yaml", format!("name: in\nstart_url: {start}\nsteps: []"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/in'");
    page.expects("document.querySelector('[name=url]')?.value.endsWith('/careless')");
    for (password, is_recorded) in [("otter77", false), ("heron88", true), ("stoat99", false)] {
        if is_recorded {
            page.uses("Record");
            page.sees("Finish recording");
        }
        page.clicks_in_view(200, 50);
        page.write(password);
        page.clicks_in_view(200, 150);
        page.expects(&format!(
            "document.querySelector('[name=url]').value.endsWith('={password}')"
        ));
        if is_recorded {
            page.uses("Finish recording");
        }
        let ending = format!("Seen {}.", site.model().requests.len());
        site.model().lines.extend([Line::Call("analyze_page", json!({})), answer(&ending)]);
        ask(&page, "Where am I?", &ending);
        let sent = json!(site.model().requests).to_string();
        assert!(sent.contains("word=[secret]") && !sent.contains(password), "{sent}");
    }
}

#[test]
fn a_hosted_model_hears_of_no_failure_before_it_is_written_to() {
    let site = Site::start();
    let user = with_model(&site);
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    let (start, step) =
        (site.url("/careless"), "{click: Gone, timeout: 200, locators: [{id: gone}]}");
    user.save("home/scripts/in.nav.yaml", format!("name: in\nstart_url: {start}\nsteps: [{step}]"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/in'");
    site.model().lines.push_back(answer("One."));
    page.uses("Run");
    page.sees("Failed at step 1");
    ask(&page, "Why?", "One.");
    let sent = json!(site.model().requests).to_string();
    assert!(sent.contains("Why?") && !sent.contains("The run has just failed"), "{sent}");
}

#[test]
fn cards_land_in_order_and_no_part_of_a_conversation_is_lost() {
    let site = Site::start();
    let user = with_model(&site);
    save_script(&user, "it", &site.url("/article"), "steps: [{press: a}, {press: d}]");
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    open_script(&page, "it", "/article");
    let card = |key| {
        Line::Call(
            "modify_script",
            json!({ "operation": "add", "step_index": 1, "step_data": { "press": key } }),
        )
    };
    site.model().lines.extend([
        card("b"),
        card("c"),
        Line::Say("Two cards.".into()),
        Line::Stall("Half of"),
    ]);
    ask(&page, "Add two.", "Two cards.");
    let (cards, keys) = (
        "[...document.querySelectorAll('.log .tile button')]",
        "[...document.querySelectorAll('.step')].map((it) => it.textContent.at(-1)).join('')",
    );
    for (card, then) in [(1, "acd"), (0, "abcd")] {
        page.eval(&format!("{cards}[{card}].click()"));
        page.expects(&format!("{keys} == '{then}'"));
    }
    for (button, said) in [("Undo", "Apply,Applied"), ("Redo", "Applied,Applied")] {
        page.uses(button);
        page.expects(&format!("{cards}.map((it) => it.textContent) == '{said}'"));
    }
    page.uses("Start afresh");
    page.sees("What does this script do?");
    page.uses("Back to the earlier conversation");
    page.sees("Two cards.");

    page.fills("Message", "And then?");
    page.uses("Send");
    let stored = user.path("home/conversations/it.json");
    until("the half is stored", || {
        std::fs::read_to_string(&stored).ok()?.contains("Half of").then_some(())
    });
    drop(studio);
    let studio = Studio::start(&user, &[]);
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/it'");
    page.sees("Half of\n\nTabreel was closed before this answer had ended.");
    site.model().lines.push_back(Line::Say("All of it.".into()));
    page.uses("Ask again");
    page.sees("All of it.");
}
