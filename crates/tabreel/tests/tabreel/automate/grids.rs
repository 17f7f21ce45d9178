//! `--grid`, with real Chromiums and the real ChromeDriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde_json::json;
use tabreel_testbed::{
    Chromium, Orders, Output, Running, numbers_after, processes_naming, signal, until,
};
use tokio::sync::{Barrier, Notify};

use crate::keep::serve;
use crate::user;

#[test]
fn the_rows_of_a_lost_endpoint_go_to_the_other() {
    let orders = Orders::new(user(), &["stuck", "x", "y"]);
    let [first, second] =
        ["first", "second"].map(|name| Chromium::start(&orders.user.path(name), &[]));
    let batch =
        orders.start(&["--jobs", "1", "--grid", &first.address(), "--grid", &second.address()]);
    orders.await_order("stuck");
    signal("KILL", first.process.0.id());
    let output = Output::of(batch);
    assert_eq!(orders.statuses(), ["stuck interrupted", "x passed", "y passed"], "{output:?}");
    assert!(output.stderr.contains("Its rows go to the others"), "{output:?}");
    assert_eq!(["stuck", "x", "y"].map(|reference| orders.count(reference)), [1; 3]);
    assert_eq!(orders.user.json(&["script", "runs"])["runs"][0]["result"]["via"], "grid");
}

#[test]
fn chromedriver_lends_browsers_and_gets_them_back() {
    let orders = Orders::new(user(), &["a", "b", "c"]);
    let mut command = Command::new("chromedriver");
    command.arg("--port=0").env("TMPDIR", orders.user.path("tmp")).stdout(Stdio::piped());
    let mut driver =
        Running(command.spawn().expect("ChromeDriver is missing: scripts/test installs it"));
    let mut lines = BufReader::new(driver.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let port = lines.find_map(|line| numbers_after("successfully on port ", &line).pop()).unwrap();

    let output =
        Output::of(orders.start(&["--jobs", "2", "--grid", &format!("http://127.0.0.1:{port}")]));
    assert_eq!(output.code, Some(0), "{output:?}");
    assert_eq!(orders.results().matches("is order 1").count(), 3);
    let is_idle = || processes_naming(&orders.user.path("tmp")).is_empty().then_some(());
    until("the driver has closed its browsers", is_idle);
}

#[test]
fn a_download_comes_back_from_a_borrowed_browser() {
    let orders = Orders::new(user(), &["a"]);
    let page = orders.site.publish("/statements", b"<a href=/download>Statement</a>".into());
    let steps = json!([{ "download": "Statement", "path": "{{reference}}.csv" }]);
    let script = json!({ "name": "Get", "start_url": page, "inputs": { "reference": { "type": "string" } }, "steps": steps });
    orders.user.save("order.nav.yaml", script.to_string());
    let browser = Chromium::start(&orders.user.path("profile"), &[]);
    let lent = json!({ "se:cdp": browser.address(), "chrome": { "userDataDir": orders.user.path("profile") } });
    let (grid, _server) = serve(
        Router::new().route("/status", get(Json(json!({ "value": { "ready": true } })))).route(
            "/session",
            post(Json(json!({ "value": { "sessionId": "s", "capabilities": lent } }))),
        ),
    );
    let output = Output::of(orders.start(&["--grid", &grid]));
    assert_eq!(
        std::fs::read_to_string(orders.user.path("a.csv")).ok().as_deref(),
        Some("sum\n12\n"),
        "{output:?}"
    );
}

#[test]
fn a_session_that_comes_after_the_last_row_is_ended_too() {
    let orders = Orders::new(user(), &["a", "b"]);
    let browser = Chromium::start(&orders.user.path("profile"), &[]);
    let offer =
        json!({ "value": { "sessionId": "s", "capabilities": { "se:cdp": browser.address() } } });
    let (gates, ended) =
        (Arc::new((Barrier::new(2), Notify::new())), Arc::<AtomicUsize>::default());
    let (shared, counted) = (gates.clone(), ended.clone());
    let start = move || async move {
        if shared.0.wait().await.is_leader() {
            shared.1.notified().await;
        }
        Json(offer)
    };
    let end = move || async move { counted.fetch_add(1, Ordering::Relaxed).to_string() };
    let (grid, _server) = serve(
        Router::new()
            .route("/status", get(Json(json!({ "value": { "ready": true } }))))
            .route("/session", post(start))
            .route("/session/s", delete(end)),
    );
    let batch = orders.start(&["--jobs", "2", "--grid", &grid]);
    orders.await_order("b");
    gates.1.notify_one();
    let output = Output::of(batch);
    assert_eq!((output.code, ended.load(Ordering::Relaxed)), (Some(0), 2), "{output:?}");
}

#[test]
fn with_no_endpoint_left_the_rows_stay_unstarted() {
    let orders = Orders::new(user(), &["a"]);
    let no_grid = orders.site.url("/key-123").replace("//", "//me:pass-456@");
    let output = Output::of(orders.start(&["--grid", &no_grid]));
    assert_eq!((output.code, &output.json()["not_started"]), (Some(1), &1.into()), "{output:?}");
    let said = output.stdout + &output.stderr;
    assert!(!said.contains("key-123") && !said.contains("pass-456"), "{said}");
}
