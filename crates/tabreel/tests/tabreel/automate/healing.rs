//! What a step does when its page has changed, judged by what the site was sent.

use std::fs;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Site, User};

use super::{healed, script};
use crate::user;

/// A page on which each click and choice tells the site the words of what was used.
fn show(site: &Site, body: &str) {
    let tell = "const tell = (words) => { const request = new XMLHttpRequest(); \
        request.open('POST', `/did/${words.replaceAll(' ', '-')}/`, false); request.send() };\
        onclick = (event) => { event.preventDefault(); tell(event.target.textContent) };\
        onchange = ({ target }) => target.localName == 'select' && tell(target.value)";
    site.publish("/it", format!("<meta charset=utf-8>{body}<script>{tell}</script>").into());
}

fn write(user: &User, site: &Site, inputs: &str, steps: &str) {
    let rest = format!(
        "inputs: {{{inputs}}}\nsettings: {{escalation: {{timeout: 400}}}}\nsteps: [{steps}]"
    );
    script(user, site, "it", "/it", &rest);
    fs::write(user.path("home/scripts/it.nav.lock"), "").unwrap();
}

fn run(mcp: &mut Mcp, inputs: Value) -> Value {
    mcp.json("run_script", json!({ "script": "it", "inputs": inputs }))
}

#[test]
fn another_button_in_its_place_is_offered_and_one_command_accepts_it() {
    let (site, user) = (Site::start(), user());
    let page = |name| {
        format!("<h1>Konto</h1><form><input name=ort><button id=go class=b>{name}</button></form>")
    };
    write(&user, &site, "", "{click: Speichern, locators: [{id: go}]}");
    show(&site, &page("Konto speichern"));
    user.json(&["run", "it"]);
    show(&site, &page("Konto schliessen"));
    let stopped = user.run(&["run", "it"]);
    assert_eq!((stopped.code, site.count("/did/")), (Some(1), 1), "{stopped:?}");
    let (offer, command) = stopped.stderr.split_once(", run: tabreel ").unwrap();
    assert!(offer.ends_with(r#"To use button "Konto schliessen" in "Konto""#), "{offer}");
    user.json(&command.lines().next().unwrap().split(' ').collect::<Vec<_>>());
    assert_eq!(healed(&user.json(&["run", "it"])), [""; 0]);
    assert_eq!(site.count("/did/Konto-schliessen/"), 1);
}

#[test]
fn no_kind_of_locator_leads_to_a_button_with_another_name() {
    let (site, user) = (Site::start(), user());
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    let mut mcp = Mcp::start(&user, &[]);
    let row = "<table><tr id=row-41><td>41<td><button>VERB Ada</button></table>";
    let menu = "<ul><li><button id=go>VERB Ada</button><li><button>Help</button></ul>";
    for (page, step) in [
        (menu, "{click: It, locators: [{xpath: '//li[1]/button'}]}"),
        (menu, "{click: It, locators: [{id: go}], escalation: {enable_vision: true}}"),
        (menu, "{click: It, locators: [{role: button, named: 'Ver {{who}}'}, {id: go}]}"),
        (row, "{click: It, locators: [{selector: '#row-{{id}} button'}]}"),
        ("<button id=go><i class=VERB>&nbsp;</i></button>", "{click: It, locators: [{id: go}]}"),
    ] {
        let id = if page == row { "id: {default: '41'}" } else { "who: {default: Ada}" };
        let page = if page == menu && !step.contains("{{") {
            page.replace(" Ada", "")
        } else {
            page.into()
        };
        write(&user, &site, id, step);
        show(&site, &page.replace("VERB", "Ver"));
        assert_eq!(run(&mut mcp, json!({}))["status"], "passed", "{step}");
        let clicks = site.count("/did/");
        show(&site, &page.replace("VERB", "Borrar"));
        let stopped = run(&mut mcp, json!({}));
        assert_eq!((&stopped["status"], site.count("/did/")), (&json!("failed"), clicks), "{step}");
    }
    // Its locators are the same, so the fix has to bring the new fingerprint.
    let fixes = run(&mut mcp, json!({}))["failure"]["suggested_fixes"].take();
    let fix = fixes.as_array().unwrap().iter().find(|fix| fix["type"] == "change_locator").unwrap();
    mcp.json("modify_script", fix["edit"].clone());
    assert_eq!(run(&mut mcp, json!({}))["status"], "passed");

    // With no lock file, the locators say what it was called.
    write(&user, &site, "", "{click: It, locators: [{role: button, named: Ver}, {id: go}]}");
    show(&site, "<button id=go>Borrar</button>");
    let clicks = site.count("/did/");
    assert!(run(&mut mcp, json!({}))["failure"]["accept"].is_string());
    assert_eq!(site.count("/did/"), clicks);
}

#[test]
fn names_that_come_from_inputs_and_texts_that_are_read_may_change() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    let steps = "{click: It, locators: [{id: go}]}, {click: First, locators: [{selector: 'li:first-child a'}]}, \
        {click: Size, locators: [{selector: '[data-size={{size}}]'}]}, {extract: News, locators: [{id: news}], store_as: news}";
    write(&user, &site, "who: {}, size: {}", steps);
    for (who, size, more) in [("Ada", "sm", "Lovelace"), ("Bob", "lg", "Stone")] {
        show(
            &site,
            &format!(
                "<button id=go>Write to {who}</button><ul><li><a href=/{more}>{who} {more}</a></ul><a id=news href=/n/{more}>{more} wins</a>\
                <p><button data-size=sm>Small</button><button data-size=lg>Large</button>"
            ),
        );
        let run = run(&mut mcp, json!({ "who": who, "size": size }));
        assert_eq!(
            (&run["outputs"]["news"], healed(&run)),
            (&json!(format!("{more} wins")), vec![]),
            "{run}"
        );
    }
}

#[test]
fn a_heading_may_change_with_the_inputs_but_not_behind_a_login() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    let steps = "{fill: Who, value: '{{who}}'}, {fill: Word, value: '{{word}}'}, {click: Leeren}";
    for (kind, status) in [("string", "passed"), ("secret", "failed")] {
        write(&user, &site, &format!("who: {{}}, word: {{type: {kind}}}"), steps);
        for (heading, status) in [("Testdaten", "passed"), ("Kundendaten", status)] {
            let fields = "<input aria-label=Who><input aria-label=Word>";
            show(&site, &format!("{fields}<h1>{heading}</h1><button>Leeren</button>"));
            assert_eq!(
                run(&mut mcp, json!({ "who": "Ada", "word": "otter-77" }))["status"],
                status
            );
        }
    }
    assert_eq!(site.count("/did/Leeren"), 3);
}

#[test]
fn a_greeting_stops_a_script_once_and_a_count_or_a_date_never() {
    let (site, user) = (Site::start(), user());
    let page = |heading, count| format!("<h1>{heading}</h1><button id=go>Inbox {count}</button>");
    write(&user, &site, "", "{click: Inbox, locators: [{id: go}]}");
    for (heading, count) in [("Good morning, 3 March", 3), ("Good morning, 4 March", 5)] {
        show(&site, &page(heading, count));
        user.json(&["run", "it"]);
    }
    show(&site, &page("Good evening, 4 March", 6));
    assert_eq!((user.run(&["run", "it"]).code, site.count("/did/")), (Some(1), 2));
    user.json(&["script", "accept", "it", "--step", "1"]);
    show(&site, &page("Welcome back", 7));
    user.json(&["run", "it"]);
    assert_eq!(site.count("/did/Inbox-7/"), 1);
}

#[test]
fn no_fix_disconnects_an_input() {
    let (site, user) = (Site::start(), user());
    let mut mcp = Mcp::start(&user, &[]);
    write(&user, &site, "country: {}", "{select: Country, value: '{{country}}'}");
    show(
        &site,
        "<label>Country <select><option>None<option>France<option>Spain (ES)</select></label>",
    );
    let failure = run(&mut mcp, json!({ "country": "Spain" }))["failure"].take();
    mcp.json("modify_script", failure["suggested_fixes"][0]["edit"].clone());
    for country in ["Spain", "France"] {
        assert_eq!(run(&mut mcp, json!({ "country": country }))["status"], "passed");
        assert_eq!(site.count(&format!("/did/{country}")), 1);
    }
    let exported = user.run(&["script", "export", "it"]).stdout;
    assert!(exported.contains("Spain (ES)"), "{exported}");

    show(&site, "<h1>Done</h1>");
    assert_eq!(
        run(&mut mcp, json!({ "country": "Spain" }))["failure"]["suggested_fixes"],
        json!([])
    );

    let table = |verb: &str| {
        let row = |who| format!("<tr><td>{who}<td><button class={who}>{verb}</button>");
        format!("<table>{}{}</table>", row("Ada"), row("Bob"))
    };
    for step in [
        "{click: It, locators: [{selector: .Ada}]}",
        "{click: It, locators: [{selector: '.{{who}}'}]}",
    ] {
        write(&user, &site, "who: {}", step);
        show(&site, &table("Edit"));
        assert_eq!(run(&mut mcp, json!({ "who": "Ada" }))["status"], "passed");
        show(&site, &table("Change"));
        assert_eq!(run(&mut mcp, json!({ "who": "Ada" }))["status"], "failed");
        user.json(&["script", "accept", "it", "--step", "1"]);
        let text = fs::read_to_string(user.path("home/scripts/it.nav.yaml")).unwrap();
        assert!(text.contains("{{who}}") && !text.contains("Ada"), "{text}");
        assert_eq!(run(&mut mcp, json!({ "who": "Bob" }))["status"], "passed");
    }
}

#[test]
fn a_batch_shows_each_heal() {
    let (site, user) = (Site::start(), user());
    write(&user, &site, "note: {}", "{fill: Note, value: '{{note}}'}, {click: Save}");
    let page = |name| {
        format!(
            "<form><label>Note <input></label><button name=do value=save>{name}</button></form>"
        )
    };
    show(&site, &page("Save"));
    user.json(&["run", "it", "--input", "note=first"]);
    show(&site, &page("Keep it"));
    user.save("rows.csv", "note\nfirst\nsecond\n");
    let command = ["run", "it", "--rows", "rows.csv", "--out", "out.csv", "--report", "report.xml"];
    let (told, heal) = (user.run(&command).stdout, r#"step 2 (click: Save) took "Keep it""#);
    assert!(told.contains(&format!("In 2 rows, healed {heal}")), "{told}");
    let summary = user.json(&command);
    assert_eq!((&summary["healed"], &summary["heals"]), (&json!(2), &json!({ heal: 2 })));
    let cell = format!("\"{}\"", heal.replace('"', "\"\""));
    let results = fs::read_to_string(user.path("out.csv")).unwrap();
    assert!(results.starts_with("note,status,error,row,url,messages,healed\nfirst,passed,,2,"));
    assert_eq!(results.matches(&format!(",{cell}\n")).count(), 2, "{results}");
    assert!(fs::read_to_string(user.path("report.xml")).unwrap().contains("healed: step 2"));
}
