//! What the person types: into the live view, and into the Run form.

use serde_json::json;
use tabreel_testbed::{Chromium, Line, Page, Site, Studio, User, until};

use super::{enter, save_script, with_model};

const FORM: &str = "<title>Form</title>
<style>body, form { margin: 0 } form > * { display: block; box-sizing: border-box; width: 400px; height: 100px }</style>
<form onsubmit='this.action = `/did/it/${new URLSearchParams(new FormData(this))}`'>
<input type=password name=word aria-label=Password><input name=who aria-label=Who>
<textarea name=note aria-label=Note></textarea><button>Send</button></form>";
const SEND: &str = "  - {click: Send, locators: [{text: Send}]}\n";

fn write_script(site: &Site, user: &User, rest: &str) {
    save_script(user, "it", &site.publish("/form", FORM.into()), rest);
}

fn open_script<'a>(browser: &'a Chromium, studio: &Studio) -> Page<'a> {
    let page = enter(browser, studio);
    super::open_script(&page, "it", "/form");
    page
}

#[test]
fn typing_works_during_a_pause_and_its_password_stays_secret() {
    let site = Site::start();
    let user = with_model(&site);
    let fill = "  - {fill: Who, value: Ada, locators: [{aria_label: Who}]}\n";
    write_script(&site, &user, &format!("steps:\n  - pause: Sign in\n{fill}{SEND}"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = open_script(&browser, &studio);
    page.uses("Run");
    page.sees("Go on");
    page.clicks_in_view(200, 50);
    page.write("otter77");
    page.uses("Go on");
    page.sees("Passed");
    until("it is sent", || site.saw("word=otter77&who=Ada&").then_some(()));

    site.model().lines.push_back(Line::Say("Signed in.".into()));
    page.fills("Message", "Where am I?");
    page.uses("Send");
    page.sees("Signed in.");
    let sent = json!(site.model().requests).to_string();
    assert!(sent.contains("word=[secret]") && !sent.contains("otter77"), "{sent}");
}

#[test]
fn keys_that_a_run_keeps_from_the_page_never_arrive() {
    let site = Site::start();
    let user = with_model(&site);
    let wait = "  - {click: Never, timeout: 600000, locators: [{id: never}]}\n";
    let fill = "  - {fill: Who, value: Ada, locators: [{aria_label: Who}]}\n";
    write_script(&site, &user, &format!("steps:\n{fill}{wait}"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = open_script(&browser, &studio);
    page.uses("Run");
    page.expects("document.querySelectorAll('.step .passed').length == 1");
    page.eval("document.querySelector('.screen').focus()");
    page.write("lost");
    page.uses("Stop");
    page.expects("!document.querySelector('[name=url]').disabled");
    page.clicks_in_view(200, 350);
    until("it is sent", || site.saw("/did/it").then_some(()));
    assert!(site.saw("word=&who=Ada&note="));
}

#[test]
fn the_run_form_and_the_step_editor_keep_line_breaks() {
    let site = Site::start();
    let user = with_model(&site);
    let script = r#"inputs:
  street: {type: string, default: "2 Mill Lane\nYork"}
  greeting: {type: string}
  key: {type: secret}
steps:
  - {fill: Note, value: "{{street}}\n{{greeting}}{{key}}", locators: [{aria_label: Note}]}
"#;
    write_script(&site, &user, &format!("{script}{SEND}"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = open_script(&browser, &studio);
    page.uses("1fill");
    page.fills("Wait up to", "9000");
    page.uses("Save");
    page.expects("!document.body.innerText.includes('Not saved')");
    page.shows_in("Wait up to", "9000");
    page.audit("step-lines");

    page.uses("Run");
    page.fills("Greeting", "Hi\nBo");
    page.eval(
        "{ const clipboardData = new DataTransfer(); clipboardData.setData('text', 'heron\\nstoat');
        document.querySelector('[name=key]').dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true })) }",
    );
    page.audit("run-form");
    page.enter();
    until("it is sent", || site.saw("/did/it").then_some(()));
    assert!(site.saw("note=2+Mill+Lane%0AYork%0AHi%0ABoheron%0Astoat"));
}
