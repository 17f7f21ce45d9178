//! No password stays where the person did not ask to keep it.

use serde_json::json;
use tabreel_testbed::{Chromium, Site, Studio};

use super::{enter, open_script, save_script, with_model};

const FORM: &str = "<title>Enrol</title><form onsubmit='fetch(`/enrolled/${who.value}/${word.value}`); said.textContent = `${who.value} has ${word.value}`; return false'>
<label>Member <input id=who></label><label>Word <input id=word></label><button>Enrol</button></form><p id=said>";

fn steps(kind: &str) -> String {
    format!(
        r#"inputs:
  member: {{type: string}}
  word: {{type: {kind}}}
steps:
  - {{fill: Member, value: "{{{{member}}}}"}}
  - {{fill: Word, value: "{{{{word}}}}"}}
  - click: Enrol
  - {{extract: Answer, store_as: answer, locators: [{{id: said}}]}}
"#
    )
}

#[test]
fn an_input_that_becomes_a_password_is_erased_and_its_spreadsheet_still_goes_on() {
    let site = Site::start();
    let user = with_model(&site);
    let file = save_script(&user, "enrol", &site.publish("/enrol", FORM.into()), &steps("string"));
    let outside = tempfile::tempdir().unwrap();
    let rows = [outside.path().join("members.csv")];
    let sheet =
        "member,word,bank pin\nAda,otter-71,heron-11\nBo,otter-72,heron-12\nCy,otter-73,heron-13\n";
    std::fs::write(&rows[0], sheet).unwrap();
    let given = ["--input", "member=Di", "--input", "word=otter-74"];
    user.json(&[["run", "enrol"].as_slice(), &given].concat());
    user.json(&[["schedule", "add", &file, "--every", "9d"].as_slice(), &given].concat());

    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/enrol/rows'");
    page.gives_files("Choose a spreadsheet", &rows);
    page.uses("Try one row");
    page.sees("Ada has otter-71");
    page.sees("Resume with the other 2");
    assert_eq!(user.files_holding("heron-1"), "", "no input takes that column");
    assert_ne!(user.files_holding("otter-7"), "");

    open_script(&page, "enrol", "/enrol");
    page.uses("Inputs");
    page.uses("Edit Word");
    page.fills("Its name in the steps", "password");
    page.selects("Kind", "A password");
    page.sees("are erased from past runs");
    page.audit("input-becomes-password");
    page.uses("Save");
    page.expects("!document.querySelector('dialog[open]')");
    assert_eq!(user.files_holding("otter-7"), "");
    let runs = user.json(&["script", "runs", "enrol"])["runs"].take();
    assert_eq!(runs[1]["result"]["inputs"], json!({ "member": "Di" }));
    assert_eq!(runs[1]["result"]["outputs"]["answer"], "Di has [secret]");

    // The passwords end with the program.
    drop(studio);
    let studio = Studio::start(&user, &[]);
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/enrol/rows'");
    page.sees("Ada has [secret]");
    page.sees("To run more rows, choose the file again");
    page.audit("rows-without-passwords");
    page.gives_files("Choose it again", &rows);
    page.uses("Resume with the other 2");
    page.sees("3 passed");
    assert_eq!(user.files_holding("otter-7"), "");

    // The rows stay done even if it is made a text again.
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("secret", "string"))
        .unwrap();
    std::fs::write(&rows[0], format!("{sheet}Ed,plain,\n")).unwrap();
    page.gives_files("Use a corrected copy", &rows);
    page.uses("Resume with the other 1");
    page.sees("4 passed");
    let sent = ["Ada/otter-71", "Bo/otter-72", "Cy/otter-73", "Ed/plain"];
    assert_eq!(sent.map(|row| site.count(&format!("/enrolled/{row}"))), [1; 4]);
}

#[test]
fn a_secret_that_was_declared_in_an_editor_is_erased_by_the_next_run() {
    let site = Site::start();
    let (user, start) = (with_model(&site), site.publish("/enrol", FORM.into()));
    for (kind, word) in [("string", "word=otter-71"), ("secret", "word=otter-72")] {
        save_script(&user, "enrol", &start, &steps(kind));
        user.json(&["run", "enrol", "--input", "member=Ada", "--input", word]);
        assert_eq!(user.files_holding("otter-7").is_empty(), kind == "secret");
    }
}

#[test]
fn a_schedule_for_each_row_stores_its_password_only_if_it_is_added() {
    let site = Site::start();
    let user = with_model(&site);
    save_script(&user, "enrol", &site.publish("/enrol", FORM.into()), &steps("secret"));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/enrol/schedule'");
    page.uses("Run it for each row of a spreadsheet");
    page.fills("The spreadsheet", &user.save("members.csv", "Town\nOslo\n"));
    page.fills("Word", "otter-77");
    page.uses("Add the schedule");
    page.expects(
        "document.querySelector('dialog [role=alert]')?.innerText.includes('members.csv')",
    );
    page.audit("schedule-refused");
    assert_eq!(user.json(&["secret", "list"])["secrets"], json!([]));

    user.save("members.csv", "Member\nAda\nBo\n");
    page.uses("Add the schedule");
    page.sees("For each row of");
    page.uses("Run now");
    page.sees("2 of 2 rows passed");
    page.audit("schedule-rows");
    assert_eq!(["Ada", "Bo"].map(|who| site.count(&format!("/enrolled/{who}/otter-77"))), [1; 2]);
    assert_eq!(user.files_holding("otter-77"), "");
}

#[test]
fn a_second_account_leaves_the_first_its_password_and_a_new_name_keeps_it() {
    let site = Site::start();
    let (user, start) = (with_model(&site), site.publish("/enrol", FORM.into()));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    let schedule = |script: &str, name: &str, word: &str| {
        page.eval(&format!("location.hash = 'scripts/{script}/schedule'"));
        page.fills("The schedule's name", name);
        page.fills("Member", name);
        page.fills("Word", word);
        page.uses("Add the schedule");
    };
    for (name, word) in [("ada", "otter-71"), ("bo", "otter-72")] {
        save_script(&user, name, &start, &steps("secret"));
        schedule(name, name, word);
        page.sees(&format!("Runs {name}"));
    }
    schedule("ada", "cy", "otter-73");
    page.sees("other schedule uses another password");
    page.uses("Close");
    page.uses("Inputs");
    page.uses("Edit Word");
    user.run_with_input(&["secret", "set", "taken", "--origin", &site.url("")], b"heron-88");
    page.fills("Its name in the steps", "taken");
    page.uses("Save");
    page.sees("Another password is stored as taken");
    page.fills("Its name in the steps", "code");
    page.uses("Save");
    page.expects("!document.querySelector('dialog[open]')");
    for (name, word) in [("ada", "otter-71"), ("bo", "otter-72")] {
        user.json(&["schedule", "run", name]);
        assert_eq!(site.count(&format!("/enrolled/{name}/{word}")), 1);
    }
}
