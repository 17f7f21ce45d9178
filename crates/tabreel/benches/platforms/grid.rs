//! A real Selenium Grid, behind TLS and a password, whose nodes name an address at which it cannot be reached.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Instant;

use base64::prelude::*;
use serde_json::json;
use tabreel_testbed::{Orders, Output, Running, Site, Usage, User, request, signal, until};

use crate::{installed, step, user};

const ROWS: usize = 200;
const TIMED_ROWS: usize = 30;
const LOGIN: (&str, &str) = ("ada", "otter 77");

struct Grid {
    /// Stands for the address that only the containers can reach.
    inner: Site,
    files: User,
    nodes: Vec<Running>,
    events: [String; 4],
    port: u16,
    tls_port: String,
    _servers: [Running; 2],
}

pub fn run() {
    let mut grid = Grid::start();
    for nodes in 1..=2 {
        grid.add_node();
        step(&format!("the rate with {nodes} of 2 nodes, at one browser each"), || {
            let (claims, began) = (grid.claims(TIMED_ROWS), Instant::now());
            let output = Output::of(claims.start(&[
                "--jobs",
                &nodes.to_string(),
                "--grid",
                &grid.address(),
            ]));
            assert_eq!(output.code, Some(0), "{output:?}");
            println!(
                "       {:.0} rows a minute",
                TIMED_ROWS as f64 * 60.0 / began.elapsed().as_secs_f64()
            );
        });
    }
    step("a wrong password is refused, and not repeated", || {
        let output = Output::of(
            grid.claims(1).start(&["--grid", &grid.address().replace("otter", "heron")]),
        );
        assert!(
            output.stdout.contains("401") && !format!("{output:?}").contains("heron"),
            "{output:?}"
        );
    });
    step("a download that a pop-up begins comes back", || {
        let claims = grid.claims(1);
        let file =
            "<a id=file download=note.txt href='data:,Noted'></a><script>file.click()</script>";
        let popup = claims.site.publish("/note", file.into());
        let page = format!("<a target=_blank href='{popup}'>Note</a>");
        let script = json!({
            "name": "Note", "start_url": claims.site.publish("/notes", page.into()),
            "inputs": { "reference": { "type": "string" } },
            "steps": [{ "download": "Note", "path": "{{reference}}.txt" }],
        });
        claims.user.save("order.nav.yaml", script.to_string());
        let output = Output::of(claims.start(&["--grid", &grid.address()]));
        assert_eq!(output.code, Some(0), "{output:?}");
        assert_eq!(std::fs::read(claims.user.path("r0.txt")).unwrap(), b"Noted");
    });
    step("a batch of 200 rows outlives a node, and its downloads come back", || {
        let claims = grid.claims(ROWS);
        let batch = claims.start(&["--jobs", "2", "--grid", &grid.address()]);
        (0..ROWS / 4).for_each(|row| claims.await_order(&format!("r{row}")));
        Usage::family(grid.nodes[0].0.id()).into_iter().for_each(|process| signal("KILL", process));
        let summary = Output::of(batch).json();
        let statuses = claims.statuses();
        for reference in (0..ROWS).map(|row| format!("r{row}")) {
            let (has, sent) = (
                |status| statuses.contains(&format!("{reference} {status}")),
                claims.count(&reference),
            );
            assert!(
                has("passed") && sent == 1 || has("interrupted") && sent <= 1,
                "{reference}: {summary}"
            );
            let receipt = std::fs::read(claims.user.path(&format!("receipts/{reference}.bin")));
            assert!(
                !has("passed") || receipt.unwrap() == [reference.as_bytes(), &evidence()].concat(),
                "{reference}"
            );
        }
        assert!(
            statuses.len() == ROWS && summary["interrupted"].as_u64().unwrap() <= 1,
            "{summary}"
        );
        assert_eq!(summary.get("error"), Some(&json!(null)), "{summary}");
        assert!(!grid.inner.saw("/session"));
        println!(
            "       {} passed, {} interrupted, none sent twice",
            summary["passed"], summary["interrupted"]
        );
    });
}

/// Every value of a byte, and more than one piece of a download.
fn evidence() -> Vec<u8> {
    (0..600_000_u32).map(|at| (at % 251 + at / 1000) as u8).collect()
}

fn spare_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn selenium(files: &User, role: &str, port: u16, events: &[String], flags: &[&str]) -> Running {
    let mut java = Command::new("java");
    java.args(["-Xmx300m", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true", "-jar"]);
    java.arg(installed("SELENIUM_JAR")).args([
        role,
        "--host",
        "127.0.0.1",
        "--bind-host",
        "true",
        "--tracing",
        "false",
    ]);
    java.args(["--port", &port.to_string()]).args(events).args(flags);
    java.env("TMPDIR", files.path("tmp")).env("SE_OFFLINE", "true").env("SE_AVOID_STATS", "true");
    Running(java.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

impl Grid {
    fn start() -> Self {
        let (files, port, bus) =
            (user(), spare_port(), || format!("tcp://127.0.0.1:{}", spare_port()));
        let events = ["--publish-events".into(), bus(), "--subscribe-events".into(), bus()];
        let hub =
            selenium(&files, "hub", port, &events, &["--username", LOGIN.0, "--password", LOGIN.1]);
        let certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=grid -keyout key.pem -out certificate.pem \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        assert!(files.shell(certify).output().unwrap().status.success());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/platforms/tls-proxy.mjs");
        let mut proxy = files
            .shell(&format!("exec node '{script}' key.pem certificate.pem {port}"))
            .spawn()
            .unwrap();
        let tls_port =
            BufReader::new(proxy.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        until("the hub listens", || std::net::TcpStream::connect(("127.0.0.1", port)).ok());
        let _servers = [hub, Running(proxy)];
        Self { inner: Site::start(), files, nodes: Vec::new(), events, port, tls_port, _servers }
    }

    fn add_node(&mut self) {
        let driver =
            Command::new("sh").args(["-c", "command -v chromedriver"]).output().unwrap().stdout;
        let driver = format!("webdriver-executable={}", String::from_utf8(driver).unwrap().trim());
        let flags = [
            "--grid-url",
            &self.inner.url(""),
            "--detect-drivers",
            "false",
            "--driver-configuration",
            "display-name=Chromium",
            r#"stereotype={"browserName":"chrome"}"#,
            "max-sessions=1",
            &driver,
        ];
        self.nodes.push(selenium(&self.files, "node", spare_port(), &self.events, &flags));
        let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", LOGIN.0, LOGIN.1)));
        until("the node has joined", || {
            let status = request(self.port, "GET /status", &[("Authorization", &basic)], "").body;
            (status.matches("\"UP\"").count() == self.nodes.len()).then_some(())
        });
    }

    fn address(&self) -> String {
        format!("https://{}:{}@127.0.0.1:{}", LOGIN.0, LOGIN.1.replace(' ', "%20"), self.tls_port)
    }

    fn claims(&self, rows: usize) -> Orders {
        let trusting =
            user().with("SSL_CERT_FILE", self.files.path("certificate.pem").to_str().unwrap());
        let claims =
            Orders::new(trusting, &(0..rows).map(|row| format!("r{row}")).collect::<Vec<_>>());
        (0..rows)
            .for_each(|row| drop(claims.site.publish(&format!("/ordered/r{row}/"), Vec::new())));
        let script = json!({
            "name": "Claim", "start_url": claims.site.publish("/claim", include_bytes!("claim.html").into()),
            "inputs": { "reference": { "type": "string" } },
            "steps": [
                { "fill": "Reference", "value": "{{reference}}" },
                { "upload": "Evidence", "path": "evidence.bin" },
                { "click": "Send claim" },
                { "download": "Receipt", "path": "receipts/{{reference}}.bin" },
            ],
        });
        claims.user.save("order.nav.yaml", script.to_string());
        claims.user.save("evidence.bin", evidence());
        claims
    }
}
