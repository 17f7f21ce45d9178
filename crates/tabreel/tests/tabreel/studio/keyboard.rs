//! A whole task with no mouse, from a fresh home.

use serde_json::json;
use tabreel_sheet::{Table, TableFormat};
use tabreel_testbed::{Page, Site, Studio, until};

use super::enter;
use crate::user;

const FORM: &str = "<title>Berths</title><label>Boat <input id=boat></label><p id=said role=status></p>
    <button onclick=\"new Image().src = `/booked/${boat.value}/${document.cookie}`; said.textContent = 'Booked'\">Book</button>";

fn tab(page: &Page) {
    page.press(json!({ "key": "Tab", "windowsVirtualKeyCode": 9 }));
}

/// Presses Tab until the control whose name begins so has the focus.
fn reach(page: &Page, name: &str) {
    let has_focus = format!(
        "((it) => it != document.body && (it.ariaLabel ?? (it.labels?.[0] ?? it).textContent).trim().startsWith({name:?}))(document.activeElement)"
    );
    until(&format!("Tab reaches {name}"), || {
        while page.eval(&has_focus) != true {
            if page.eval("document.activeElement.matches('.screen')") == true {
                page.press(json!({ "key": "Escape", "modifiers": 8 }));
            } else {
                tab(page);
            }
            (page.eval("document.activeElement == document.body") != true).then_some(())?;
        }
        Some(())
    });
}

fn activate(page: &Page, name: &str) {
    reach(page, name);
    page.enter();
}

#[test]
fn a_task_is_recorded_by_keyboard_and_run_for_a_workbook_in_the_users_browser() {
    let (site, user) = (Site::start(), user());
    let (browser, url) = (user.start_browser("profile", &[]), site.publish("/berths", FORM.into()));
    browser.open(&url).eval("document.cookie = 'mine'");
    let studio = Studio::start(&user, &[]);
    let page = enter(&browser, &studio);
    page.bring_to_front();
    activate(&page, "Scripts");
    activate(&page, "New script");
    reach(&page, "Name");
    page.write("Berths");
    reach(&page, "Where it starts");
    page.write(&url);
    page.enter();
    page.expects("document.querySelector('.window [name=url]')?.value.endsWith('/berths')");
    activate(&page, "Record");
    page.sees("Finish recording");
    reach(&page, "The page.");
    tab(&page);
    "Tern".chars().for_each(|letter| page.press(json!({ "key": letter, "text": letter })));
    tab(&page);
    page.enter();
    page.expects("document.querySelectorAll('.step').length >= 2");
    activate(&page, "Finish recording");
    page.sees("{{boat}}");

    activate(&page, "For each row");
    reach(&page, "Choose a spreadsheet");
    let rows = ["Gannet", "Skua"].map(|boat| vec![boat.to_owned()]).into();
    let book = Table { columns: vec!["Boat".into()], rows }.write(TableFormat::Xlsx).unwrap();
    page.gives_files("Choose a spreadsheet", &[user.save("boats.xlsx", book)]);
    reach(&page, "Run in my own browser");
    page.press(json!({ "key": " ", "text": " ", "windowsVirtualKeyCode": 32 }));
    activate(&page, "Run all 2 rows");
    page.sees("0 passed, 2 failed");
    activate(&page, "Allow http");
    page.sees("Try again now");
    activate(&page, "Try the failed rows again");
    page.sees("2 passed");
    assert_eq!([site.count("/booked/Gannet/mine"), site.count("/booked/Skua/mine")], [1, 1]);

    activate(&page, "Scripts");
    activate(&page, "More for Berths");
    reach(&page, "Export as a Playwright test");
    let test = page.downloads("Export as a Playwright test", &user.path("got"), "Berths.spec.ts");
    assert!(String::from_utf8(test).unwrap().contains("@playwright/test"));
}
