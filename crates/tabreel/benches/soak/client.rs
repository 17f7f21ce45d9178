//! A client that asks for numbered pages, and checks that each answer is its own.

use serde_json::{Value, json};
use tabreel_testbed::{Api, Mcp, Site, User, numbers_after};

pub const SCRIPT: &str = r#"name: ticket
version: "2.0.0"
start_url: START
inputs:
  number: {type: string}
steps:
  - {fill: Number, value: "{{number}}"}
  - click: Issue
  - {extract: said, locators: [{id: said}], store_as: said}
"#;

const ROWS: usize = 6;

pub enum Interface<'a> {
    Mcp(Mcp),
    Http(&'a Api),
    /// A new process for each request.
    Shell(&'a User),
}

pub struct Client<'a> {
    interface: Interface<'a>,
    site: &'a Site,
    /// A tab in the user's browser, and the ticket that it shows.
    tab: Option<(Value, usize)>,
    /// Those that it is done with, and has not yet been able to close.
    unclosed: Vec<Value>,
}

/// How a request ended: `result`, or an error's kind. Anything that is wrong is an `Err`.
pub type Ending = Result<String, String>;

impl<'a> Client<'a> {
    pub fn new(interface: Interface<'a>, site: &'a Site) -> Self {
        Self { interface, site, tab: None, unclosed: Vec::new() }
    }

    /// The server that only this client uses.
    pub fn process(&self) -> Option<u32> {
        match &self.interface {
            Interface::Mcp(mcp) => Some(mcp.process.0.id()),
            _ => None,
        }
    }

    pub fn read_address(&mut self, ticket: usize, via: &str) -> Ending {
        let url = self.site.url(&format!("/ticket?{ticket}"));
        let answer =
            self.ask("read_page", json!({ "url": url, "via": self.via(via), "mode": "full" }));
        judge(&answer, ticket)
    }

    /// A list of two pages, each of whose rows has the ticket.
    pub fn collect(&mut self, ticket: usize, via: &str) -> Ending {
        let arguments = json!({ "url": self.publish_list(ticket), "via": self.via(via) });
        let answer = self.ask("extract_records", arguments);
        match answer["complete"] == true && answer["count"] != ROWS * 2 {
            true => Err(format!("called complete: {answer}")),
            false => judge(&answer, ticket),
        }
    }

    /// Saves an address, and finds it in the library.
    pub fn keep(&mut self, ticket: usize, via: &str) -> Ending {
        let url = self.site.url(&format!("/ticket?{ticket}"));
        let arguments = json!({ "url": url, "via": self.via(via), "mode": "full", "save": true });
        match judge(&self.ask("read_page", arguments), ticket)? {
            ending if ending != "result" => Ok(ending),
            _ => {
                let query = json!({ "query": format!("\"Ticket {ticket} was\"") });
                judge(&self.ask("search_library", query), ticket)
            }
        }
    }

    /// A crawl of that list, or a watch on it. Only a shell may do either.
    pub fn command(&mut self, ticket: usize, user: &User, crawls: bool) -> Ending {
        let (url, name) = (self.publish_list(ticket), format!("t{ticket}"));
        if crawls {
            let answer = user.run(&["crawl", &url, "--out", &name, "--json"]).json();
            let files = std::fs::read_dir(user.path(&name)).into_iter().flatten().flatten();
            let texts = files.filter_map(|file| std::fs::read_to_string(file.path()).ok());
            return match texts.collect::<String>() {
                text if answer["error"].is_null() && text.contains("Ticket") => {
                    judge(&text.into(), ticket)
                }
                _ if answer["error"].is_null() && answer["complete"] != true => {
                    Ok("incomplete".to_owned())
                }
                _ => judge(&answer, ticket),
            };
        }
        user.run(&["watch", "add", &name, &url, "--every", "1d"]);
        let answer = user.run(&["watch", "check", &name, "--json"]).json();
        user.run(&["watch", "remove", &name]);
        match answer["outcome"].as_str() {
            Some("first" | "same") => Ok("result".to_owned()),
            Some("failed") => Ok("a failed check".to_owned()),
            // The page stays as it is, so this is a fault unless it is a clear error.
            _ => judge(&json!({ "error": answer["error"], "said": answer["outcome"] }), ticket),
        }
    }

    fn publish_list(&self, ticket: usize) -> String {
        let page = |number: usize, pager: &str| {
            let row =
                |row| format!("<tr><td>Ticket {ticket} for berth {number}{row}<td>{row} nights");
            let rows: String = (0..ROWS).map(row).collect();
            format!(
                "<title>Berths</title><main><h1>Berths</h1><table><tr><th>Berth<th>Stay{rows}</table>{pager}</main>"
            )
        };
        self.site.publish(&format!("/berths/{ticket}/2"), page(2, "").into());
        let first = page(1, "<a rel=next href=2>Next</a>");
        self.site.publish(&format!("/berths/{ticket}/"), first.into())
    }

    /// If `acts`, the page is first made to show this ticket.
    pub fn read_tab(&mut self, ticket: usize, acts: bool) -> Ending {
        if self.tab.is_none() {
            let url = self.site.url(&format!("/ticket?{ticket}"));
            let opened = self.ask("open_tab", json!({ "url": url, "via": "user" }));
            if opened["tab"].is_null() {
                return judge(&opened, ticket);
            }
            self.tab = Some((opened["tab"].clone(), ticket));
        }
        let (tab, mut shown) = self.tab.clone().unwrap();
        let mut ending = Ok("result".to_owned());
        if acts {
            (ending, shown) = (self.issue(&tab, ticket, shown), ticket);
            self.tab = Some((tab.clone(), ticket));
        }
        if ending.as_deref() == Ok("result") {
            ending = judge(&self.ask("read_page", json!({ "tab": tab, "mode": "full" })), shown);
        }
        if acts && ending.as_deref() == Ok("result") {
            let log = self.ask("inspect_tab", json!({ "tab": tab }));
            ending = if log["requests"].is_array() { ending } else { judge(&log, shown) };
        }
        if ending.as_deref() != Ok("result") {
            self.close_tab();
        }
        ending
    }

    pub fn run(&mut self, ticket: usize, via: &str) -> Ending {
        let inputs = json!({ "number": ticket.to_string() });
        let run = json!({ "script": "ticket", "inputs": inputs, "via": self.via(via) });
        judge(&self.ask("run_script", run), ticket)
    }

    pub fn close_tab(&mut self) {
        self.unclosed.extend(self.tab.take().map(|(tab, _)| tab));
        for tab in std::mem::take(&mut self.unclosed) {
            let error = self.ask("close_tab", json!({ "tab": tab }))["error"].take();
            self.unclosed.extend((error.is_object() && error["kind"] != "no_tab").then_some(tab));
        }
    }

    fn issue(&mut self, tab: &Value, ticket: usize, shown: usize) -> Ending {
        let found = self.ask("find_elements", json!({ "tab": tab }));
        if found["title"] != "Ticket" || found["elements"][1].is_null() {
            return judge(&found, shown);
        }
        let [field, button] = [0, 1].map(|at| &found["elements"][at]["ref"]);
        let fill = json!({ "do": "fill", "ref": field, "value": ticket.to_string() });
        let acted = self
            .ask("act", json!({ "tab": tab, "steps": [fill, { "do": "click", "ref": button }] }));
        match acted["error"].is_null() && acted["url"].is_null() && acted["tab_closed"].is_null() {
            true => Ok("result".to_owned()),
            false => judge(&acted, ticket),
        }
    }

    /// A process that lives for one request would start a browser for each.
    pub fn via<'v>(&self, wanted: &'v str) -> &'v str {
        if matches!(self.interface, Interface::Shell(_)) { "user" } else { wanted }
    }

    fn ask(&mut self, operation: &str, arguments: Value) -> Value {
        match &mut self.interface {
            Interface::Mcp(mcp) => {
                let text = mcp.call(operation, arguments)["content"][0]["text"].take();
                serde_json::from_str(text.as_str().unwrap()).unwrap_or(json!({ "content": text }))
            }
            Interface::Http(api) => api.post(&format!("/api/v1/{operation}"), arguments).json(),
            Interface::Shell(user) => {
                user.run(&["call", operation, &arguments.to_string(), "--json"]).json()
            }
        }
    }
}

fn judge(answer: &Value, ticket: usize) -> Ending {
    let text = answer.to_string();
    let tickets = numbers_after("Ticket ", &text);
    let has = |field: &Value| field.as_str().is_some_and(|said| !said.is_empty());
    let (error, failure) = (&answer["error"], &answer["failure"]);
    match () {
        () if tickets.iter().any(|other| *other != ticket) => {
            Err(format!("not {ticket}'s: {text}"))
        }
        () if error.is_object() => match error["kind"].as_str().unwrap() {
            // These say no more than that something unforeseen happened.
            "internal" | "browser" => Err(format!("unclear: {text}")),
            kind if has(&error["message"]) && has(&error["hint"]) => Ok(kind.to_owned()),
            _ => Err(format!("unclear: {text}")),
        },
        () if failure.is_object() && has(&failure["message"]) => {
            Ok(format!("a failed run: {}", failure["error_type"]))
        }
        () if !tickets.is_empty() => Ok("result".to_owned()),
        () if text.contains("/article") || text.contains("tide table") => {
            Ok("the page that the tab was sent to".to_owned())
        }
        () if answer["tab_closed"] == true => Ok("tab_closed".to_owned()),
        () => Err(format!("without {ticket}: {text}")),
    }
}
