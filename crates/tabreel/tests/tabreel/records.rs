//! Lists over their pages: by the command, for an agent, in the user's own tab and in a script.

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site};

use crate::{content, user, warnings};

fn column<'a>(records: &'a Value, name: &str) -> Vec<&'a str> {
    let rows = records.get("rows").unwrap_or(records).as_array().unwrap();
    rows.iter().map(|row| row[name].as_str().unwrap_or_else(|| panic!("{name}: {row}"))).collect()
}

fn petrels(numbers: impl Iterator<Item = usize>) -> Vec<String> {
    numbers.map(|number| format!("Petrel {number}")).collect()
}

#[test]
fn every_kind_of_pager_is_followed_to_its_end() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    let mut records = |query: &str, pages: Option<usize>| {
        agent.json(
            "extract_records",
            json!({ "url": site.url(&format!("/fleet?{query}")), "pages": pages }),
        )
    };
    for (query, name) in [
        ("by=links", "Name"),
        ("by=buttons&page=2", "Name"),
        ("by=more", "title"),
        ("by=scroll", "title"),
    ] {
        let found = records(query, None);
        assert_eq!(column(&found, name), petrels(1..=23), "{query}: {found}");
        assert_eq!(found["complete"], true, "{query}: {found}");
    }
    let two = records("by=links", Some(2));
    assert_eq!(
        (&two["count"], &two["total"], &two["complete"]),
        (&json!(20), &json!(23), &json!(false))
    );
    assert_eq!(column(&two, "Number")[0], "001");
    let stuck = records("by=buttons&stuck=2", None);
    assert_eq!(column(&stuck, "Name"), petrels(1..=20));
    let said = stuck["warnings"][0]["message"].as_str().unwrap();
    assert!(said.contains("20 rows of the 23") && said.contains("changed nothing"), "{stuck}");
}

#[test]
fn an_empty_next_page_is_the_end_unless_the_pager_gives_it_a_number() {
    let (site, user) = (Site::start(), user());
    let page = |rows: &str, pager: &str| {
        format!("<table><thead><tr><th>Boat<th>Berth<tbody>{rows}</table><nav class=pagination>{pager}</nav>").into()
    };
    let rows: String = (1..=5).map(|it| format!("<tr><td>Petrel {it}<td>East {it}")).collect();
    let next = "<a rel=next href=/boats/2>Next</a>";
    site.publish("/boats/2", page("", "No results found."));
    let numbers = "<span aria-current=page>1</span> <a href=/boats/2>2</a> <a href=/boats/3>3</a> ";
    for (numbers, is_complete) in [("", true), (numbers, false)] {
        let url = site.publish("/boats/1", page(&rows, &format!("{numbers}{next}")));
        let found = user.run(&["records", &url, "--via", "http", "--json"]).json();
        let is_named = found["warnings"].to_string().contains("The next page is empty");
        assert_eq!((&found["count"], is_named), (&json!(5), !is_complete), "{found}");
        assert_eq!(found["complete"], is_complete, "{found}");
    }
}

#[test]
fn grids_that_we_did_not_write_give_all_their_pages() {
    let (site, user) = (Site::start(), user());
    let mut agent = Mcp::start(&user, &[]);
    for (name, count) in [("ag-grid?paged", 150), ("ant-design?paged", 150)] {
        let mut part = agent.json("extract_records", json!({ "url": site.component(name) }));
        assert_eq!(part["complete"], true, "{name}: {}", part["warnings"]);
        let mut rows = part["rows"].as_array().unwrap().clone();
        assert!(rows.len() < count, "{name} needs no cursor");
        while let Some(cursor) = part["next_cursor"].as_str() {
            part = agent.json("extract_records", json!({ "cursor": cursor }));
            rows.extend(part["rows"].as_array().unwrap().clone());
        }
        let rows = Value::from(rows);
        let last: Vec<_> = (1..=count).map(|number| format!("{number}x11")).collect();
        assert_eq!(column(&rows, "Bay 11"), last, "{name}");
    }
}

#[test]
fn the_users_tab_is_left_on_its_page_and_pressed_only_with_a_grant() {
    let (site, user) = (Site::start(), user());
    let browser = user.start_browser("profile", &[]);
    let linked = browser.open(&site.url("/fleet?by=links"));
    let found = user.json(&["records", "--tab", &user.tab_showing("by=links")]);
    assert_eq!((column(&found, "Name").len(), &found["complete"]), (23, &json!(true)));
    assert_eq!(linked.eval("location.search"), "?by=links");

    // Its filter is not in its address, so only this tab has these rows.
    let page = browser.open(&site.url("/fleet?by=buttons"));
    page.eval("large.click()");
    let tab = user.tab_showing("by=buttons");
    let refused = user.json(&["records", "--tab", &tab]);
    assert_eq!((&refused["count"], &refused["complete"]), (&json!(10), &json!(false)));
    assert!(refused["warnings"].to_string().contains("sites allow"), "{refused}");
    user.json(&["sites", "allow", &site.url("")]);
    let found = user.json(&["records", "--tab", &tab]);
    assert_eq!(column(&found, "Name"), petrels((1..=23).step_by(2)), "{found}");
    assert_eq!((&found["complete"], page.eval("page")), (&json!(true), json!(1)));
}

#[test]
fn a_file_keeps_text_as_text_and_what_was_there_is_not_lost() {
    let user = user();
    let rows = "<tr><td>001<td>=SUM(A1)<td>Zoë, “two”<br>lines<tr><td>1e5<td>+44 20<td>";
    let page = user.save("page.html", format!("<table><tr><th>Code<th>Sum<th>Note{rows}</table>"));
    let shown = user.json(&["records", &page])["rows"].take();
    assert_eq!(shown[0], json!({ "Code": "001", "Sum": "=SUM(A1)", "Note": "Zoë, “two”\nlines" }));
    user.save("rows.xlsx", "my own work");
    for name in ["rows.xlsx", "rows.jsonl"] {
        assert_eq!(user.json(&["records", &page, "--out", name])["count"], 2);
        assert_eq!(user.json(&["records", name])["rows"], shown, "{name}");
    }
    assert_eq!(std::fs::read(user.path("rows.earlier.xlsx")).unwrap(), b"my own work");
    assert_eq!(
        user.run(&["records", &page]).stdout,
        "Code,Sum,Note\n001,'=SUM(A1),\"Zoë, “two”\nlines\"\n1e5,'+44 20,\n"
    );
    assert_eq!(user.error(2, &["records", &page, "--out", "rows.pdf"])["kind"], "invalid_argument");
}

#[test]
fn a_script_collects_a_list_and_a_jump_loses_nothing() {
    let (site, user) = (Site::start(), user());
    let run = |query: &str, steps: Value, flags: &[&str]| {
        let script = json!({ "name": "list", "start_url": site.url(&format!("/fleet?{query}")), "steps": steps });
        user.run(
            &[&["run", "--json", &user.save("list.nav.json", script.to_string())], flags].concat(),
        )
        .json()
    };
    let collect = json!({ "extract": "Boats", "method": "records", "columns": { "Name": "boat" }, "store_as": "boats" });
    let filtered = run(
        "by=buttons",
        json!([{ "check": "Only large boats" }, collect]),
        &["--out", "boats.csv"],
    );
    assert_eq!(
        column(&filtered["outputs"]["boats"], "boat"),
        petrels((1..=23).step_by(2)),
        "{filtered}"
    );
    assert!(
        std::fs::read_to_string(user.path("boats.csv"))
            .unwrap()
            .starts_with("boat\nPetrel 1\nPetrel 3\n")
    );
    assert_eq!(
        run("by=buttons&stuck=2", json!([collect]), &[])["failure"]["error_type"],
        "incomplete"
    );

    let steps = json!([{ "sequence": "page", "steps": [
        { "extract": "Rows", "method": "table", "locators": [{ "selector": "table" }], "store_as": "rows" },
        { "extract": "Range", "locators": [{ "selector": "#pager span" }], "store_as": "range" },
        { "if": { "visible": { "text": "Next" } }, "then": [{ "click": "Next" }, { "goto": "page" }] },
    ] }]);
    let looped = run("by=links", steps, &[]);
    assert_eq!(column(&looped["outputs"]["rows"], "Name"), petrels(1..=23), "{looped}");
    assert_eq!(warnings(&looped), ["overwritten"; 2]);
    assert!(looped["warnings"].to_string().contains("1–10 of 23"), "{looped}");
}

#[test]
fn an_agent_reads_what_it_has_downloaded_and_no_other_file() {
    let user = user();
    std::fs::create_dir_all(user.path("home/downloads")).unwrap();
    let path = user.save("home/downloads/statement.csv", "Statement\n\nDay;Sum\n01.05.;12,50\n");
    let mut agent = Mcp::start(&user, &[]);
    assert!(agent.text("read_page", json!({ "file": path })).contains("01.05.;12,50"));
    let rows = agent.json("extract_records", json!({ "file": "statement.csv" }))["rows"].take();
    assert_eq!(rows, json!([{ "Day": "01.05.", "Sum": "12,50" }]));
    for outside in [user.save("private.txt", "no"), "../../private.txt".to_owned()] {
        assert_eq!(agent.error("read_page", json!({ "file": outside }))["kind"], "not_allowed");
    }
}

#[test]
fn the_pages_of_an_article_are_joined() {
    let (site, user) = (Site::start(), user());
    let address =
        |number| if number == 1 { "/voyage".to_owned() } else { format!("/voyage/{number}") };
    for number in 1..=3 {
        let text = format!(
            "<p>On leg {number} the wind backed, and we ran for the shelter of the islands until dusk.</p>"
        );
        let link = |to| {
            if to == number {
                format!("<b>{to}</b> ")
            } else {
                format!("<a href='{}'>{to}</a> ", address(to))
            }
        };
        let links: String = (1..=3).map(link).collect();
        let page = format!(
            "<title>The voyage</title><article><h1>The voyage</h1>{}</article><div class=pagination>{links}</div>",
            text.repeat(4)
        );
        site.publish(&address(number), page.into());
    }
    let read =
        |pages| user.json(&["read", &site.url("/voyage"), "--via", "http", "--pages", pages]);
    let (two, all) = (read("2"), read("9"));
    assert_eq!(
        (warnings(&two), &two["next_page"]),
        (vec!["no_scripts", "more_pages"], &json!(site.url("/voyage/3")))
    );
    assert!(content(&two).ends_with("[Missing: further pages]"), "{two}");
    assert_eq!(
        tabreel_testbed::numbers_after("leg ", content(&all)),
        [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]
    );
    assert_eq!(
        (content(&all).matches("The voyage").count(), &all["complete"]),
        (1, &json!(true)),
        "{all}"
    );
}

#[test]
fn a_pdf_gives_its_table_over_all_its_pages() {
    let (site, user) = (Site::start(), user());
    let statement = include_str!("statement.pdf");
    let file = user.save("statement.pdf", statement);
    let csv = "Date,Payee,Paid in,Paid out\n1 May,Acme,500.00,\n2 May,Bolt Cycles Pier Road,,500.00\n3 May,Cove,,7.50\n";
    assert_eq!(user.run(&["records", &file]).stdout, csv);

    // Its third page is a scan.
    let address = site.publish("/statement.pdf", statement.into());
    let found = user.run(&["records", &address, "--via", "http", "--json"]).json();
    assert_eq!(column(&found, "Paid out"), ["", "500.00", "7.50"]);
    assert_eq!(
        (&found["complete"], &found["warnings"][0]["kind"]),
        (&json!(false), &json!("pdf_without_text"))
    );

    let other = found["lists"][0]["ref"].as_str().unwrap();
    user.run(&["records", &file, "--ref", other, "--out", "details.csv"]);
    let details = std::fs::read_to_string(user.path("details.csv")).unwrap();
    assert!(details.ends_with("Account:,40211873\nBranch:,Saltby\n"), "{details}");
}
