//! The extension in a real Firefox. The person's part is played through WebDriver BiDi, which Tabreel itself never uses.

use std::cell::{Cell, RefCell};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Output, Running, Site, User, until};
use tokio_tungstenite::tungstenite::stream::MaybeTlsStream;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::step;

/// The reading tests' pages. Each has to read in Firefox as it does in our own Chromium.
const PAGES: &str = "article tides encyclopedia late composed framed unseen feed virtual scrollers grid chat record database";
/// Firefox gives each installation an address of its own, unless it is told one.
const UUID: &str = "0b9d3c54-7a61-4e0f-8c27-5d1e6f4a2b38";

struct Firefox {
    socket: RefCell<WebSocket<MaybeTlsStream<TcpStream>>>,
    last_id: Cell<u64>,
    _process: Running,
}

pub fn run() {
    let site = Site::start();
    let user = crate::user().with("OLLAMA_HOST", &site.url(""));
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    let firefox = Firefox::start(&user, &site);
    let text = |read: &Value| read["content"].as_str().unwrap().to_owned();
    step("doctor finds it linked", || {
        let checks = user.run(&["doctor"]).stdout;
        assert!(
            checks.contains("Firefox knows the host") && checks.contains("Firefox answers"),
            "{checks}"
        );
    });
    step("without a grant an agent cannot act", || {
        firefox.open(&site.url("/counter"));
        let asked = json!({ "tab": user.tab_showing("/counter"), "steps": [{ "do": "press", "value": "Enter" }] });
        assert!(Mcp::start(&user, &[]).call("act", asked).to_string().contains("not_allowed"));
    });
    user.json(&["sites", "allow", &site.url("")]);
    for page in PAGES.split(' ') {
        step(
            &format!("/{page} reads as in Chromium, and in the background does so or says why not"),
            || {
                let url = site.url(&format!("/{page}"));
                let (wanted, tab) =
                    (user.json(&["read", &url, "--via", "own"]), firefox.open(&url));
                let read = user.json(&["read"]);
                firefox.call("browsingContext.close", json!({ "context": tab }));
                assert_same(&read, &wanted);
                let behind = user.json(&["read", &url, "--via", "user"]);
                if behind["warnings"].to_string().contains("hidden_tab") {
                    assert!(behind["complete"] == false && page != "article", "{behind}");
                    println!("       /{page} needs the foreground");
                } else {
                    assert_same(&behind, &wanted);
                }
            },
        );
    }
    let tab = firefox.open(&site.url("/session"));
    step("an address is read with the login, also a PDF, and an error is told", || {
        let read = |path| user.json(&["read", &site.url(path), "--via", "user"]);
        assert_eq!(read("/members")["url"], site.url("/members"));
        assert!(text(&read("/members.pdf")).contains("dredged in spring"));
        assert!(text(&read("/download")).contains("12"));
        assert_eq!(read("/absent")["warnings"][0]["kind"], "http_error");
    });
    step("a redirect to a blocked site is never requested", || {
        user.json(&["sites", "block", "localhost"]);
        let url = site.url(&format!("/redirect?to={}", site.url_on("localhost", "/private")));
        assert_eq!(
            user.run(&["read", &url, "--via", "user", "--json"]).json()["error"]["kind"],
            "not_allowed"
        );
        assert!(!site.saw("/private"));
    });
    step("records, by links and by buttons", || {
        for by in ["links", "buttons"] {
            let found =
                user.json(&["records", &site.url(&format!("/fleet?by={by}")), "--via", "user"]);
            assert_eq!(
                (&found["count"], &found["complete"]),
                (&json!(23), &json!(true)),
                "{found}"
            );
        }
    });
    step("a tab is saved, and asked about", || {
        user.json(&["read", "--save"]);
        assert!(user.json(&["library", "list"]).to_string().contains("/members"));
        // The stand-in repeats what it was sent.
        let (page, answer) =
            (text(&user.json(&["read"])), user.run(&["ask", "What is this?"]).stdout);
        assert!(answer.contains(page.lines().last().unwrap()) && page.len() > 10, "{answer}");
    });
    step("a watch tells a change from a lapsed login", || {
        let charge = |fee: u32| {
            site.publish(
                "/members/fees",
                format!("<h1>Fees</h1><p>A night costs {fee} pounds.").into(),
            )
        };
        user.json(&["config", "set", "notifications", "off"]);
        user.json(&["watch", "add", "fees", &charge(20), "--every", "1h"]);
        let check = || user.run(&["watch", "check", "fees", "--json"]).json()["outcome"].take();
        until("it has been seen", || (check() == "same").then_some(()));
        charge(25);
        assert_eq!(check(), "changed");
        firefox.call("storage.deleteCookies", json!({}));
        assert_eq!(check(), "failed");
    });
    step("a form is recorded, and replayed with another value", || {
        firefox.call(
            "browsingContext.navigate",
            json!({ "context": tab, "url": site.url("/order"), "wait": "complete" }),
        );
        let recording = user.start_recording(&["order", "--tab", &user.tab_showing("/order")]);
        firefox.click(&tab, "[name=reference]");
        firefox.write(&tab, "A-1");
        firefox.click(&tab, "[name=gift]");
        firefox.click(&tab, "#place");
        until("the order is placed", || {
            (firefox.eval(&tab, "receipt.textContent")["value"] != "").then_some(())
        });
        let recorded = Output::after_enter(recording);
        assert_eq!(recorded.code, Some(0), "{recorded:?}");
        let run = user.json(&["run", "order", "--via", "user", "--input", "reference=B-2"]);
        assert_eq!(site.count("/ordered/B-2/s/gift"), 1, "{run}");
    });
    step("an agent is told that its input is scripted, and what cannot be done", || {
        let (mut agent, tab) = (Mcp::start(&user, &[]), user.tab_showing("/order"));
        let found = agent.json("find_elements", json!({ "tab": tab, "query": "Reference" }));
        let fill = json!({ "do": "fill", "ref": found["elements"][0]["ref"], "value": "C-3" });
        let done = agent.text("act", json!({ "tab": tab, "steps": [fill] }));
        assert!(done.contains("Firefox"), "{done}");
        let refused = agent.error("screenshot", json!({ "tab": tab }));
        assert!(
            refused["kind"] == "no_debugger"
                && refused["hint"].as_str().unwrap().contains("--via own"),
            "{refused}"
        );
    });
    step("scripted input that a page ignores fails its step", || {
        let wary = "<label><input type=checkbox onclick='return event.isTrusted'> Agree</label>";
        let script = json!({ "name": "wary", "start_url": site.publish("/wary", wary.into()), "steps": [{ "check": "Agree", "timeout": 2000 }] });
        let script = user.save("wary.nav.json", script.to_string());
        let run = user.run(&["run", &script, "--via", "user", "--json"]).json();
        assert_eq!(run["failure"]["error_type"], "no_effect", "{run}");
    });
    step("the popup is connected", || {
        let popup = firefox.open(&format!("moz-extension://{UUID}/popup.html"));
        let shown =
            || firefox.eval(&popup, "document.body.innerText")["value"].as_str().map(str::to_owned);
        until("it says so", || shown().filter(|text| text.contains("Connected")));
    });
}

#[track_caller]
fn assert_same(read: &Value, wanted: &Value) {
    let lines =
        |it: &Value| it["content"].as_str().unwrap().lines().map(str::to_owned).collect::<Vec<_>>();
    let (found, expected) = (lines(read), lines(wanted));
    let differing = found.iter().zip(&expected).find(|(one, other)| one != other);
    assert!(
        found == expected,
        "{differing:?}, in {} lines of {}: {}",
        found.len(),
        expected.len(),
        read["warnings"]
    );
    assert_eq!(read["complete"], wanted["complete"], "{}", read["warnings"]);
}

impl Firefox {
    /// Whatever it asks of other machines goes to the test site, as its proxy.
    fn start(user: &User, site: &Site) -> Self {
        let profile = user.path(".mozilla/firefox/profile");
        std::fs::create_dir_all(&profile).unwrap();
        let preferences = json!({
            "network.proxy.type": 1, "network.proxy.failover_direct": false, "network.proxy.allow_bypass": false,
            "network.proxy.http": "127.0.0.1", "network.proxy.http_port": site.port,
            "network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": site.port,
            "network.trr.mode": 5, "network.dns.disablePrefetch": true,
            "network.connectivity-service.enabled": false, "network.captive-portal-service.enabled": false,
            "extensions.webextensions.uuids": json!({ tabreel_web::FIREFOX_ID: UUID }).to_string(),
        });
        let lines = preferences
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        std::fs::write(profile.join("user.js"), lines.collect::<String>()).unwrap();
        let extension = user.json(&["setup"])["firefox_extension"].take();

        let program = crate::installed("FIREFOX");
        let flags = "--headless --no-remote --window-size=1280,1024 --remote-debugging-port 0 --remote-allow-system-access";
        let mut command = user.shell(&format!(
            "exec '{}' {flags} --profile '{}'",
            program.display(),
            profile.display()
        ));
        let process = Running(command.stdout(Stdio::null()).spawn().unwrap());
        let port = until("Firefox listens", || {
            serde_json::from_slice::<Value>(
                &std::fs::read(profile.join("WebDriverBiDiServer.json")).ok()?,
            )
            .ok()?["ws_port"]
                .as_u64()
        });
        let socket =
            tungstenite::connect(format!("ws://127.0.0.1:{port}/session")).unwrap().0.into();
        let firefox = Self { socket, last_id: Cell::new(0), _process: process };
        firefox.call("session.new", json!({ "capabilities": {} }));
        firefox.call(
            "webExtension.install",
            json!({ "extensionData": { "type": "archivePath", "path": extension } }),
        );
        until("the extension is linked", || {
            (user.json(&["call", "status"])["browsers"][0] != Value::Null).then_some(())
        });
        firefox
    }

    fn call(&self, method: &str, params: Value) -> Value {
        let (id, socket) = (self.last_id.get() + 1, &mut self.socket.borrow_mut());
        self.last_id.set(id);
        socket
            .send(json!({ "id": id, "method": method, "params": params }).to_string().into())
            .unwrap();
        loop {
            let mut answer: Value =
                serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap_or_default();
            if answer["id"] == id {
                assert_eq!(answer["type"], "success", "{method}: {answer}");
                return answer["result"].take();
            }
        }
    }

    /// In a new tab, in front.
    fn open(&self, url: &str) -> Value {
        let tab = self.call("browsingContext.create", json!({ "type": "tab" }))["context"].take();
        self.call(
            "browsingContext.navigate",
            json!({ "context": tab, "url": url, "wait": "interactive" }),
        );
        tab
    }

    fn eval(&self, tab: &Value, expression: &str) -> Value {
        let asked =
            json!({ "target": { "context": tab }, "expression": expression, "awaitPromise": true });
        self.call("script.evaluate", asked)["result"].take()
    }

    fn click(&self, tab: &Value, selector: &str) {
        let element = json!({ "sharedId": self.eval(tab, &format!("document.querySelector({selector:?})"))["sharedId"] });
        let moves = json!([
            { "type": "pointerMove", "x": 0, "y": 0, "origin": { "type": "element", "element": element } },
            { "type": "pointerDown", "button": 0 }, { "type": "pointerUp", "button": 0 },
        ]);
        self.perform(tab, "pointer", moves);
    }

    fn write(&self, tab: &Value, text: &str) {
        let keys = text
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })));
        self.perform(tab, "key", keys.collect());
    }

    fn perform(&self, tab: &Value, device: &str, actions: Value) {
        self.call("input.performActions", json!({ "context": tab, "actions": [{ "type": device, "id": device, "actions": actions }] }));
    }
}
