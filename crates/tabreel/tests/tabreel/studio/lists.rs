//! A list into a table: from a page, as a step, by the assistant and on a schedule.

use serde_json::json;
use tabreel_testbed::{Chromium, Line, Site, Studio};

use super::{enter, open_script, save_script, with_model};

fn table(bytes: &[u8]) -> (Vec<String>, Vec<Vec<String>>) {
    let table = tabreel_sheet::read_table(bytes).unwrap();
    (table.columns, table.rows)
}

#[test]
fn a_list_is_downloaded_collected_by_a_step_and_put_on_a_schedule() {
    let site = Site::start();
    let user = with_model(&site);
    let file = save_script(&user, "fleet", &site.url("/fleet?by=buttons"), "steps: []");
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let (page, got) = (enter(&browser, &studio), user.path("got"));
    page.fills("Address", &site.url("/fleet"));
    page.uses("Read");
    page.uses("Table");
    page.sees("10 rows of 23, from 1 page");
    page.uses("Keep Port");
    page.fills("Name for Name", "Number");
    page.uses("CSV file of the list");
    page.sees("Two columns are called Number");
    page.fills("Name for Name", "Boat");
    page.audit("table");
    page.uses("Get all pages");
    page.sees("23 rows, from 3 pages");
    for (link, ending) in [("CSV", "csv"), ("Excel", "xlsx")] {
        let name = format!("List from 127.0.0.1.{ending}");
        let bytes = page.downloads(&format!("{link} file of the list"), &got, &name);
        assert_eq!(bytes.starts_with(b"PK"), ending == "xlsx");
        let (columns, rows) = table(&bytes);
        assert_eq!(
            json!([columns, rows.len(), rows[22]]),
            json!([["Number", "Boat"], 23, ["023", "Petrel 23"]])
        );
    }

    open_script(&page, "fleet", "by=buttons");
    page.sees_view_at_rest();
    page.uses("Collect a list");
    page.sees("10 rows of 23");
    page.uses("Point at a list");
    page.sees("Click something in the list");
    page.clicks_in_view(90, 200);
    page.expects(
        "Boolean(document.querySelector('.screen .outline') && document.querySelector('.column'))",
    );
    page.uses("Keep Number");
    page.fills("Name for Port", "Harbour");
    page.fills("What the list is called", "Our boats");
    page.audit("collecting");
    page.uses("Add the step");
    page.sees("all pages · keep as our_boats");
    // What is picked on the first page is read before the list is turned.
    page.uses("Pick");
    page.sees("Click something on the page");
    page.clicks_in_view(90, 200);
    page.selects("What the new step does", "Keep");
    page.uses("Apply");
    page.expects("document.querySelectorAll('.step')[1]?.innerText.includes('our_boats')");
    page.uses("Undo");
    page.expects("document.querySelectorAll('.step').length == 1");
    page.uses("Run");
    page.sees("23 rows");
    let (columns, rows) = table(&page.downloads("Excel file of our_boats", &got, "our_boats.xlsx"));
    assert_eq!(json!([columns, rows[21]]), json!([["Name", "Harbour"], ["Petrel 22", "Hull"]]));
    // Once it has run, the last page is on show, whatever has been edited since.
    let has_steps =
        |count| page.expects(&format!("document.querySelectorAll('.step').length == {count}"));
    for (button, count) in [("Redo", 2), ("Undo", 1)] {
        page.uses(button);
        has_steps(count);
    }
    page.uses("Pick");
    page.sees("Click something on the page");
    page.clicks_in_view(90, 140);
    page.selects("What the new step does", "Keep");
    page.uses("Apply");
    has_steps(2);
    page.expects("document.querySelector('.step').innerText.includes('our_boats')");
    page.uses("Undo");
    has_steps(1);

    let step = json!({ "extract": "Our boats", "method": "records", "pages": 2, "columns": { "Name": "Boat" }, "store_as": "our_boats" });
    site.model().lines.extend([
        Line::Call("extract_records", json!({ "url": site.url("/article") })),
        Line::Call(
            "modify_script",
            json!({ "operation": "edit", "step_index": 0, "step_data": step }),
        ),
        Line::Say("Done.".into()),
    ]);
    page.fills("Message", "Only the names, from two pages.");
    page.uses("Send");
    page.sees("Done.");
    assert!(
        json!(site.model().requests).to_string().contains("first_rows") && !site.saw("/article")
    );
    page.uses("Apply");
    page.sees("2 pages · keep as our_boats");
    page.uses("1collect Our boats");
    page.fills("Column “Name” is called", "Vessel");
    page.uses("Save");
    tabreel_testbed::until("it is renamed", || {
        std::fs::read_to_string(&file).unwrap().contains("Name: Vessel").then_some(())
    });

    // A step whose list is gone is mended by pointing.
    let good = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, good.replace("Name: Vessel", "Hull: Vessel")).unwrap();
    page.sees("Column “Hull” is called");
    page.uses("Run");
    page.uses("Pick: Show Tabreel the right list");
    page.uses("Keep Number");
    page.uses("Keep Port");
    page.fills("Name for Name", "Vessel");
    page.uses("Change the step");
    page.sees("Column “Name” is called");

    page.uses("Watches");
    page.uses("Schedule a script");
    page.selects("Script", "fleet");
    page.uses("Continue");
    page.selects("How often", "Every weekday");
    page.fills("Write its list", &user.path("boats.csv").to_string_lossy());
    page.audit("schedule-new");
    page.uses("Add the schedule");
    page.sees("Every weekday at 09:00. Next:");

    // The schedule follows a new name, and its script cannot be deleted from under it.
    page.uses("Scripts");
    page.uses("More for fleet");
    page.uses("Rename...");
    page.fills("Name", "Boats");
    page.uses("Rename");
    page.uses("More for Boats");
    page.uses("Delete");
    page.sees("Boats is on a schedule");
    page.uses("Open Watches");
    page.uses("fleet");
    page.sees("Runs Boats");
    page.uses("Run now");
    page.sees("The run passed");
    page.audit("schedule");
    let (columns, rows) = table(&page.downloads("boats.csv", &got, "boats.csv"));
    assert_eq!(json!([columns, rows.len()]), json!([["Vessel"], 20]));
    page.uses("Show the run");
    page.sees("Petrel 20");
}
