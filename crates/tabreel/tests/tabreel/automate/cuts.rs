//! Whatever an operation cuts short says so, and a field can be had whole.

use serde_json::{Value, json};
use tabreel_testbed::Site;

use super::Agent;
use crate::{user, warnings};

fn publish(site: &Site, path: &str, body: &str) -> String {
    site.publish(path, format!("<!doctype html><meta charset=utf-8>{body}").into())
}

impl Agent {
    fn listed(&mut self, query: &str) -> Value {
        let arguments = json!({ "tab": self.tab, "query": query });
        self.mcp.json("find_elements", arguments)["elements"][0].take()
    }

    fn whole(&mut self, query: &str) -> Value {
        let arguments = json!({ "tab": self.tab, "ref": self.find(query) });
        self.mcp.json("find_elements", arguments)["elements"][0].take()
    }
}

#[test]
fn a_field_that_is_cut_says_so_and_its_ref_gives_all_of_it() {
    let (site, user) = (Site::start(), user());
    let log: String = (1..=30).map(|day| format!("  Day {day}:\tcalm  seas\n")).collect();
    let berths: Vec<_> = (1..=45).map(|number| format!("Berth {number}")).collect();
    let option = |name: &String| {
        format!("<option {}>{name}", if name.ends_with("44") { "selected" } else { "" })
    };
    let body = format!(
        "<label>Log <textarea>{log}</textarea></label>
        <label>Address <textarea>1 Quay\n  Hull</textarea></label>
        <label>Berths <select multiple>{}</select></label>
        <label>Key <input type=password value=otter-9921></label>
        <div contenteditable aria-label=Letter>
            <p>Dear
                <b>Ann</b>,</p>
            <p><br></p>
            <p style='white-space: pre-wrap'>  two  spaces<br>Bo</p>
        </div>
        <div contenteditable aria-label=Source><div>one</div><div style='height: 900px'></div></div>",
        berths.iter().map(option).collect::<String>()
    );
    let mut agent = Agent::open(&user, &publish(&site, "/fields", &body));

    let cut = agent.listed("textbox Log");
    assert_eq!(cut["value"], format!("{}…[+{} characters]", &log[..200], log.len() - 200));
    assert!(cut["cut"].as_str().unwrap().contains("find_elements"), "{cut}");
    let whole = agent.whole("textbox Log");
    assert_eq!((&whole["value"], &whole["cut"]), (&json!(log), &Value::Null));
    let analysis = json!({ "tab": agent.tab, "ref": whole["ref"] });
    assert_eq!(agent.mcp.json("analyze_element", analysis)["value"], log);
    assert_eq!(agent.listed("textbox Address")["value"], "1 Quay\n  Hull");

    let cut = agent.listed("listbox Berths");
    assert!(cut["cut"].as_str().unwrap().contains("20 of 45 options"), "{cut}");
    let whole = agent.whole("listbox Berths");
    assert_eq!((&whole["options"], &whole["chosen"]), (&json!(berths), &json!(["Berth 44"])));
    let refused = agent.fails(json!([{ "do": "select", "ref": whole["ref"], "value": "Dock" }]));
    assert!(refused["message"].as_str().unwrap().contains("and 15 more"), "{refused}");

    assert!(!agent.whole("textbox Key").to_string().contains("otter"));
    assert_eq!(agent.whole("textbox Letter")["value"], "Dear Ann,\n\n  two  spaces\nBo");
    assert!(agent.whole("textbox Source")["cut"].as_str().unwrap().contains("read_page"));

    let changes = agent.does("fill", "textbox Log", log.replace("Day 30", "Day 31"));
    assert_eq!(changes["changed_elements"][0]["name"], "Log", "{changes}");
}

#[test]
fn names_rows_messages_and_lists_that_are_cut_say_so() {
    let (site, user) = (Site::start(), user());
    let long = "0123456789".repeat(40);
    let body = format!(
        "<ul><li>{long} <button>Remove</button></ul><a href=/{long}>{long}</a>
        <dialog open style='top: 400px'>{long}</dialog>{}
        <button onclick=\"out.innerHTML = '<p>x{long}' + [...Array(20).keys()].map(n => '<p>Line ' + n).join('')\">Tell</button>
        <div id=out></div>",
        "<p>Gull</p>".repeat(14)
    );
    let mut agent = Agent::open(&user, &publish(&site, "/long", &body));
    let marked = format!("{}…[+280 characters]", &long[..120]);
    assert_eq!(agent.listed("link")["name"], marked);
    assert_eq!(agent.listed("button Remove")["context"], marked);

    let gulls = agent.mcp.json("find_elements", json!({ "tab": agent.tab, "query": "Gull" }));
    assert_eq!((&gulls["total"], warnings(&gulls)), (&json!(14), vec!["more_elements"]));

    let page = agent.mcp.json("analyze_page", json!({ "tab": agent.tab }));
    for text in [&page["dialogs"][0], &page["navigation"][0]["href"]] {
        assert!(text.as_str().unwrap().ends_with(" characters]"), "{page}");
    }

    let changes = agent.does("click", "button Tell", ());
    assert!(changes["messages"][0].as_str().unwrap().ends_with("…[+101 characters]"), "{changes}");
    assert!(changes["cut"].as_str().unwrap().contains("9 more lines"), "{changes}");
}

#[test]
fn a_tab_that_is_still_loading_is_waited_for_or_said_to_be() {
    let (site, user) = (Site::start(), user());
    publish(&site, "/slow", "<script src=/empty?delay=2000></script><label>Cabin <input></label>");
    publish(&site, "/stuck", "<button>Early</button><script src=/never></script><input>");
    let links = "<a href=/slow target=_blank>Slow</a> <a href=/stuck target=_blank>Stuck</a>";
    let mut agent = Agent::open(&user, &publish(&site, "/links", links));
    let mut follow = |link| {
        let tab = agent.does("click", link, ())["new_tabs"][0].take();
        agent.mcp.json("find_elements", json!({ "tab": tab }))
    };
    let slow = follow("link Slow");
    assert_eq!(slow["elements"][0]["name"], "Cabin", "{slow}");
    let stuck = follow("link Stuck");
    assert_eq!(stuck["warnings"][0]["kind"], "not_settled", "{stuck}");
}
