//! "Run for each row".

use serde_json::json;
use tabreel_testbed::{Chromium, Site, Studio, until};

use super::{enter, save_script, with_model};

const ORDER: &str = r#"inputs:
  reference: {type: string}
  size: {type: select, options: [Small, Large]}
  pin: {type: secret}
steps:
  - {fill: Reference, value: "{{reference}}"}
  - {select: Size, value: "{{size}}"}
  - {fill: PIN, value: "{{pin}}"}
  - click: Place order
  - {wait: {visible: .shown}, timeout: 600000}
  - {assert: {text_contains: is order}, timeout: 200}
  - {extract: Receipt, store_as: receipt, locators: [{id: receipt}]}
"#;

#[test]
fn a_spreadsheet_is_matched_tried_stopped_resumed_and_mended_and_no_row_is_sent_twice() {
    let site = Site::start();
    let user = with_model(&site);
    save_script(&user, "order", &site.url("/order"), ORDER);
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/order/rows'");
    page.sees("Choose a spreadsheet");
    page.audit("rows-empty");
    page.gives_files("Choose a spreadsheet", &[user.save("nothing.csv", "Ref\n")]);
    page.sees("nothing.csv: it has no rows");

    let rows = "Orders for May\n\nOur ref;Größe;Who\n007;Large;Ada\nbad;Small;Bo\nstuck;Small;Cy\n=1+1;Large;Di\n";
    page.gives_files("Choose a spreadsheet", &[user.save("may.csv", rows)]);
    page.sees("4 rows");
    page.selects("Reference", "Column “Our ref”");
    page.selects("Size", "Column “Größe”");
    page.fills("Pin, for every row", "otter-77");
    page.audit("rows-matching");
    page.uses("Try one row");
    page.sees("007 is order 1");
    page.uses("Resume with the other 3");
    until("the third is sent", || site.saw("/ordered/stuck").then_some(()));
    page.reload();
    page.uses("Stop");
    page.sees("1 passed, 1 failed, 1 interrupted, 1 to go");
    page.audit("rows-stopped");

    // It goes on after a restart, under another name, and with a copy in which the failed row is mended.
    drop(studio);
    let studio = Studio::start(&user, &[]);
    let page = enter(&browser, &studio);
    page.uses("Scripts");
    page.uses("More for order");
    page.uses("Rename");
    page.fills("Name", "May orders");
    page.enter();
    page.uses("More for May orders");
    page.uses("Run for each row");
    page.fills("Pin, for every row", "otter-77");
    page.uses("Resume with the other 1");
    page.sees("2 passed, 1 failed, 1 interrupted");
    page.uses("Try the failed rows again");
    until("it is tried again", || (site.count("/ordered/bad") == 2).then_some(()));
    page.gives_files("Use a corrected copy", &[user.save("june.csv", rows.replace("bad", "good"))]);
    page.sees("june.csv");
    page.uses("Try the failed rows again");
    page.sees("3 passed, 1 interrupted");
    assert_eq!(
        ["007/l", "stuck/s", "good/s"].map(|row| site.count(&format!("/ordered/{row}"))),
        [1; 3]
    );

    let results = page.downloads("CSV file", &user.path("got"), "May orders results.csv");
    let results = String::from_utf8(results).unwrap();
    let lines: Vec<_> = results.trim_start_matches('\u{feff}').lines().collect();
    assert_eq!(
        lines[..2],
        ["reference,size,receipt,status,error,row", "007,Large,007 is order 1,passed,,4"]
    );
    assert!(
        lines[3].starts_with("stuck,Small,,interrupted,") && lines[4].starts_with("'=1+1,"),
        "{results}"
    );
    assert_eq!(user.files_holding("otter-77"), "");

    // Another spreadsheet does not take over those results. Its row that fails is not tried again unasked.
    let july = [user.save("july.csv", "Reference\nbad-1\nfine-2\n")];
    page.gives_files(
        "Use a corrected copy",
        &[user.save("other.csv", "Our ref;Größe\nx;Small\ny;Small\n")],
    );
    page.sees("so it is no corrected copy");
    page.uses("Remove the spreadsheet");
    page.uses("Remove it");
    page.sees("Choose a spreadsheet");
    page.gives_files("Choose a spreadsheet", &july);
    page.sees("2 rows");
    page.selects("Size, for every row", "Small");
    page.fills("Pin, for every row", "otter-77");
    page.uses("Try one row");
    page.sees("0 passed, 1 failed, 1 to go");
    page.uses("Try one row");
    page.sees("1 passed, 1 failed");
    assert_eq!(site.count("/ordered/bad-1"), 1);
}

#[test]
fn no_row_takes_what_was_typed_for_the_recording() {
    let site = Site::start();
    let user = with_model(&site);
    let form = "<label>Name <input id=who></label><label>Town <input id=town></label><button onclick='fetch(`/did/${who.value}/${town.value}`)'>Add</button>";
    let steps = "inputs: {name: {type: string}, town: {type: string}, kind: {default: A}}
steps: [{fill: Name, value: '{{name}}'}, {fill: Town, value: '{{town}}'}, {click: Add}]";
    save_script(&user, "add", &site.publish("/add", form.into()), steps);
    let typed = json!({ "name": "add", "inputs": { "name": "Rec", "town": "Recton" } });
    user.save("home/inputs.json", json!({ "scripts/add.nav.yaml": typed }).to_string());
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.eval("location.hash = 'scripts/add/rows'");
    let rows = user.save("people.csv", "Name;Town\nAda;Oslo\nBo;\n");
    page.gives_files("Choose a spreadsheet", &[&rows]);
    page.sees("Such a row fails without being run");
    page.uses("Run all 2 rows");
    page.sees("1 passed, 1 failed");

    page.eval("location.hash = 'scripts/add/schedule'");
    page.shows_in("Town", "Recton");
    page.uses("Run it for each row of a spreadsheet");
    user.save("people.csv", "Name;Place\nCy;Rome\n");
    page.fills("The spreadsheet", &format!("\"{rows}\""));
    page.uses("Add the schedule");
    page.sees("Fill it in, or add a column of that name");
    user.save("people.csv", "Name;Town;Sort\nCy;Rome;B\n");
    page.uses("Add the schedule");
    page.sees("no column is named after the input kind, and no input after Sort");
    user.save("people.csv", "Name;Town\nCy;Rome\nDi;\n");
    page.uses("Add the schedule");
    page.uses("Run now");
    page.sees("1 of 2 rows passed");
    page.sees("line 3: town is empty");
    assert!(site.saw("/did/Ada/Oslo") && site.saw("/did/Cy/Rome") && !site.saw("Recton"));
}
