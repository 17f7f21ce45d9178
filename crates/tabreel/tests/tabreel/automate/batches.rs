//! `tabreel run --rows`, judged by the site's own count.

use std::fs;
use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use tabreel_testbed::{Orders, Output, signal, until};

use crate::user;

#[test]
fn each_row_runs_alone_and_a_failure_stops_no_other() {
    let orders = Orders::new(user(), &[""]);
    let rows = b"Orders for May\r\n\r\nREFERENCE;Pin\r\n007;s3cret-pin\r\nbad;\r\n;\r\n=caf\xe9;\r\n;s3cret-pin\r\n";
    orders.user.save("rows.csv", rows);
    let output = Output::of(orders.start(&["--jobs", "2", "--report", "report.html"]));
    assert_eq!(output.code, Some(1), "{output:?}");
    assert_eq!(orders.statuses(), [" failed", "'=café passed", "007 passed", "bad failed"]);
    let results = orders.results();
    assert!(results.starts_with("reference,status,receipt,error,row,url,messages\n"), "{results}");
    for line in [
        "007,passed,007 is order 1,,4,http",
        ",'=café is order 1,,7,http",
        "`reference` is empty,8,,\n",
    ] {
        assert!(results.contains(line), "{results}");
    }
    assert_eq!(orders.user.files_holding("s3cret-pin").lines().count(), 1, "only the rows have it");
    let page = fs::read_to_string(orders.user.path("report.html")).unwrap();
    assert!(
        page.contains("2 passed, 2 failed") && page.contains("src=\"data:image/png;base64,iVBOR")
    );

    let again = Output::of(orders.start(&["--report", "report.xml"]));
    assert_eq!((&again.json()["ran"], orders.results()), (&0.into(), results));
    let junit = fs::read_to_string(orders.user.path("report.xml")).unwrap();
    assert!(
        junit.contains(r#"tests="4" failures="2" errors="0""#)
            && junit.contains("<failure message=\"step "),
        "{junit}"
    );

    Output::of(orders.start(&["--retry"]));
    assert_eq!((orders.count("007"), orders.count("bad"), orders.statuses().len()), (1, 2, 4));
}

#[test]
fn a_batch_that_is_killed_or_stopped_resumes_and_repeats_nothing() {
    let references = ["a", "stuck1", "b", "stuck2", "c"];
    let orders = Orders::new(user(), &references);
    for (name, reference, code) in [("KILL", "stuck1", None), ("INT", "stuck2", Some(130))] {
        let batch = orders.start(&[]);
        orders.await_order(reference);
        assert!(orders.results().contains("a,passed"), "results come as rows finish");
        assert_eq!(orders.user.error(1, &Orders::COMMAND)["kind"], "exists");
        signal(name, batch.id());
        assert_eq!(Output::of(batch).code, code);
    }
    // Sorting the file, or adding to it, does not make a row a new one.
    orders.user.save("rows.csv", "Reference\nd\nc\nstuck2\nb\nstuck1\na\n");
    let output = Output::of(orders.start(&["--retry"]));
    assert_eq!((output.code, &output.json()["ran"]), (Some(1), &2.into()), "{output:?}");
    assert_eq!(references.map(|reference| orders.count(reference)), [1; 5]);
    let expected = [
        "a passed",
        "b passed",
        "c passed",
        "d passed",
        "stuck1 interrupted",
        "stuck2 interrupted",
    ];
    assert_eq!(orders.statuses(), expected);
}

#[test]
fn the_popups_stop_ends_a_batch_during_a_row_and_between_rows() {
    let orders = Orders::new(user(), &["stuck", "a", "b"]);
    let browser = orders.user.start_browser("profile", &[]);
    orders.user.json(&["sites", "allow", &orders.site.url("")]);
    let popup = browser.open_own("popup");
    popup.wait_for("connection.textContent == 'Connected'");
    for (line, rate) in [("", "600"), ("a,passed", "0.1")] {
        let batch = orders.start(&["--via", "user", "--rate", rate]);
        orders.await_order("stuck");
        until("the row ends", || orders.results().contains(line).then_some(()));
        popup.wait_for("!acting.hidden");
        popup.eval("halt.click()");
        assert_eq!(Output::of(batch).code, Some(130));
        popup.wait_for("acting.hidden");
    }
    assert_eq!(orders.statuses(), ["a passed", "stuck interrupted"]);
    assert_eq!(orders.count("b"), 0);
}

#[test]
fn hidden_rows_are_left_out_and_edited_results_are_kept() {
    let orders = Orders::new(user(), &[""]);
    let filter = |shown: &str| {
        let row = |text| {
            let hidden = u8::from(text != "reference" && text != shown);
            format!("<row hidden='{hidden}'><c t='str'><v>{text}</v></c></row>")
        };
        let parts = [
            ("workbook.xml", "<w><sheet name='S' id='r'/></w>".to_owned()),
            ("_rels/workbook.xml.rels", "<r><Relationship Id='r' Target='0.xml'/></r>".into()),
            ("0.xml", format!("<w>{}</w>", ["reference", "a", "b", "c"].map(row).concat())),
        ];
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in parts {
            zip.start_file(format!("xl/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        orders.user.save("rows.csv", zip.finish().unwrap().into_inner());
    };
    filter("b");
    let told = orders.user.run(&Orders::COMMAND).stdout;
    assert!(told.starts_with("1 of 1 rows passed, 2 hidden and left out."), "{told}");
    assert!(!orders.user.path("out.edited-1.csv").exists());

    let edited = orders.results().replace(",3,", ",3,rang them,");
    orders.user.save("out.csv", &edited);
    filter("c");
    assert_eq!(orders.user.json(&Orders::COMMAND)["hidden"], 2);
    assert_eq!(["a", "b", "c"].map(|reference| orders.count(reference)), [0, 1, 1]);
    assert_eq!(fs::read_to_string(orders.user.path("out.edited-1.csv")).unwrap(), edited);
}

#[test]
fn a_crashed_browser_is_replaced() {
    let orders = Orders::new(user(), &["stuck", "z"]);
    let batch = orders.start(&[]);
    orders.await_order("stuck");
    let processes = orders.user.browser_processes();
    let (browser, _) = processes
        .iter()
        .find(|(_, command)| {
            command.contains("--remote-debugging-pipe") && !command.contains("--type=")
        })
        .unwrap();
    signal("KILL", *browser);
    let output = Output::of(batch);
    assert_eq!(orders.statuses(), ["stuck interrupted", "z passed"], "{output:?}");
    assert_eq!(orders.count("stuck"), 1);
}

#[test]
fn the_rate_limit_holds_however_many_jobs_there_are() {
    let (orders, started) = (Orders::new(user(), &["a", "b"]), Instant::now());
    assert_eq!(Output::of(orders.start(&["--jobs", "2", "--rate", "10"])).code, Some(0));
    assert!(started.elapsed() >= Duration::from_secs(6));
}

#[test]
fn nothing_runs_or_is_overwritten_when_something_is_amiss() {
    let orders = Orders::new(user(), &["a", "b,c"]);
    let refusal = |flags: &[&str]| {
        orders.user.error(2, &[&Orders::COMMAND, flags].concat())["message"].to_string()
    };
    assert!(refusal(&[]).contains("rows.csv: line 3 has 2 cells"));
    orders.user.save("rows.csv", "reference\na\n");
    for flags in [
        ["--jobs", "0"],
        ["--rate", "0"],
        ["--report", "r.pdf"],
        ["--grid", "ftp://127.0.0.1"],
        ["--input", "size=l"],
    ] {
        refusal(&flags);
    }
    orders.user.save("out.csv", "my own work");
    assert!(refusal(&[]).contains("out.csv exists"));
    assert_eq!((orders.results().as_str(), orders.site.count("/order")), ("my own work", 0));
}

#[test]
fn a_changed_file_never_sends_a_finished_row_again() {
    let orders = Orders::new(user(), &["007", "bad"]);
    Output::of(orders.start(&[]));
    for (rows, message) in [
        ("reference\n7\nmended\n", "line 2 has run"),
        ("reference,pin\n007,first\n007,second\n", "lines 2 and 3 differ only in a secret"),
    ] {
        orders.user.save("rows.csv", rows);
        let error = orders.user.error(2, &Orders::COMMAND);
        assert!(error["message"].to_string().contains(message), "{error}");
    }
    orders.user.save("rows.csv", "reference\n007\nmended\n");
    Output::of(orders.start(&["--grid", &orders.site.url(""), "--report", "report.xml"]));
    let junit = fs::read_to_string(orders.user.path("report.xml")).unwrap();
    assert!(junit.contains(r#"tests="2" failures="0" errors="1""#), "{junit}");
    assert_eq!(Output::of(orders.start(&[])).code, Some(0));
    assert_eq!(orders.statuses(), ["007 passed", "mended passed"]);
    assert_eq!((orders.count("007"), orders.count("7")), (1, 0));
}
