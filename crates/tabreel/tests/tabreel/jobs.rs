//! Watches, schedules and the timer. The system's own programs are stand-ins on the path.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Running, Site, User, until};

use crate::user;

fn notice(fee: u32, rest: &str) -> Vec<u8> {
    let rules = "<p>Boats over ten metres moor on the east quay, and pay at the office before noon.</p>\
        <p>Water and power are included, and the showers take a coin from the harbour master.</p>";
    let restless = "<p>It is <span id=clock></span>. <a id=pay>Pay now</a></p><div class=ad-slot id=advert></div><script>\
        clock.textContent = new Date().toTimeString().slice(0, 8); pay.href = '/pay?csrf=' + Math.random(); \
        advert.textContent = 'Offer ' + Math.random()</script>";
    format!("<title>Fees</title><main><h1>Fees</h1><p>A night costs {fee} pounds.</p>{rules}{restless}{rest}</main>").into()
}

fn check(user: &User, name: &str) -> Value {
    user.run(&["watch", "check", name, "--json"]).json()
}

/// A program that notes its arguments in `NAME.log`, and then runs `rest`.
fn stand_in(user: User, name: &str, rest: &str) -> User {
    std::fs::create_dir_all(user.path("bin")).unwrap();
    let file = user.save(
        &format!("bin/{name}"),
        format!("#!/bin/sh\necho \"$@\" >>\"$HOME/{name}.log\"\n{rest}\n"),
    );
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", user.path("bin").display(), std::env::var("PATH").unwrap());
    user.with("PATH", &path)
}

fn text(user: &User, name: &str) -> String {
    std::fs::read_to_string(user.path(name)).unwrap_or_default()
}

#[test]
fn a_watch_tells_once_of_a_change_and_of_what_it_could_not_see() {
    let notifier = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };
    let (site, user) =
        (Site::start(), stand_in(user(), notifier, "").with("TABREEL_NOTIFICATIONS", "on"));
    let url = site.publish("/members/fees", notice(20, ""));
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/session"));
    // The browser's host would do a first check as soon as it is due.
    user.json(&["config", "set", "notifications", "off"]);
    user.json(&["watch", "add", "fees", &url, "--every", "1h"]);
    let first = until("the first check", || {
        user.run(&["tick"]);
        Some(user.json(&["watch", "show", "fees"])["last"].take()).filter(|last| !last.is_null())
    });
    assert_eq!(first["outcome"], "first", "{first}");
    user.json(&["config", "set", "webhook", &site.url("/hook")]);
    let same = until("the first check has ended", || {
        Some(check(&user, "fees")).filter(|it| it["error"]["kind"] != "busy")
    });
    assert_eq!((&same["outcome"], &same["diff"]), (&json!("same"), &json!("")), "{same}");

    site.publish("/members/fees", notice(25, ""));
    site.answer_hook_with(503);
    let changed = check(&user, "fees");
    assert_eq!(changed["diff"], "~ A night costs [-20-]{+25+} pounds.", "{changed}");
    assert_eq!(changed["warnings"][0]["kind"], "not_told");
    site.answer_hook_with(200);
    (0..2).for_each(|_| drop(user.json(&["tick"])));
    assert_eq!(
        (
            site.count("[-20-]{+25+}"),
            text(&user, &format!("{notifier}.log")).matches("fees has changed").count()
        ),
        (2, 1)
    );

    site.publish("/members/fees", "<h1>Fees</h1>".into());
    assert_eq!(check(&user, "fees")["error"], "incomplete");
    page.call("Network.clearBrowserCookies", json!({}));
    for _ in 0..2 {
        let failed = check(&user, "fees");
        assert_eq!(
            (&failed["outcome"], &failed["error"]),
            (&json!("failed"), &json!("unauthorized")),
            "{failed}"
        );
    }
    assert_eq!(site.count("fees has failed"), 2);
    let history = user.json(&["library", "history", changed["gem"].as_str().unwrap()]);
    assert_eq!(history["versions"].as_array().unwrap().len(), 2);

    let mut agent = Mcp::start(&user, &[]);
    let listed = agent.json("list_changes", json!({}));
    assert_eq!(
        (&listed["total"], &listed["changes"][2]["diff"]),
        (&json!(3), &changed["diff"]),
        "{listed}"
    );
    user.json(&["sites", "block", "127.0.0.1"]);
    assert_eq!(agent.json("list_changes", json!({}))["watches"], json!([]));
}

#[test]
fn a_lapse_or_an_error_with_a_good_status_is_no_change() {
    let (site, user) = (Site::start(), user());
    let account = |menu: &str, balance: &str| {
        site.publish("/account", notice(20, &format!("<nav>{menu}</nav><p>{balance}</p>")))
    };
    let log_out = "<a href=/leave>Log out</a>";
    user.json(&[
        "watch",
        "add",
        "account",
        &account(log_out, "You owe 120 pounds."),
        "--every",
        "1h",
    ]);
    assert_eq!(check(&user, "account")["outcome"], "first");
    for (menu, balance, error) in [
        (log_out, "Your session has expired.", "unauthorized"),
        (log_out, "We could not load your balance.", "network"),
        ("<button>Continue with a passkey</button>", "Welcome back.", "unauthorized"),
    ] {
        account(menu, balance);
        assert_eq!(check(&user, "account")["error"], error, "{balance}");
    }

    let first = "<table><tr><th>Berth<th>Boat<th>Fee<tr><td>A1<td>Tern<td>7<tr><td>A2<td>Skua<td>8</table><nav class=pagination><a href=/berths/2>Next</a></nav>";
    site.publish("/berths/2", "<p>Nothing found.</p><p>Your session has expired.</p>".into());
    let found = user.json(&["records", &site.publish("/berths/1", first.into()), "--via", "http"]);
    assert!(
        found["complete"] == false && found["warnings"].to_string().contains("has expired"),
        "{found}"
    );
}

#[test]
fn a_watch_on_a_list_or_a_part_sees_only_that() {
    let (site, user) = (Site::start(), user());
    let berths = |second: &str, more: &str| {
        let rows = format!("<tr><td>A1<td>Tern<td>Paid<tr><td>A2<td>Skua<td>{second}{more}");
        notice(20, &format!("<table><tr><th>Berth<th>Boat<th>Fee{rows}</table><p id=wind>Calm</p>"))
    };
    let url = site.publish("/berths", berths("Due", ""));
    user.json(&["watch", "add", "rows", &url, "--records", "--cron", "0 9 * * MON"]);
    user.json(&["watch", "add", "wind", &url, "--selector", "#wind", "--every", "1d"]);
    let outcomes = |ticked: Value| {
        ticked["ran"].as_array().unwrap().iter().map(|it| it["outcome"].clone()).collect::<Value>()
    };
    assert_eq!(outcomes(user.json(&["tick"])), json!(["first", "first"]));
    assert_eq!(outcomes(user.json(&["tick"])), json!([]));
    site.publish("/berths", berths("Paid", "<tr><td>B1<td>Auk<td>Due"));
    assert_eq!(
        check(&user, "rows")["diff"],
        "~ Berth: A2 | Boat: Skua | Fee: [-Due-]{+Paid+}\n+ Berth: B1 | Boat: Auk | Fee: Due"
    );
    assert_eq!(check(&user, "wind")["outcome"], "same");
}

/// As if the machine had slept since long before.
fn make_due(user: &User, file: &str) {
    let mut job: Value = serde_json::from_str(&text(user, file)).unwrap();
    job["due"] = json!("2020-01-01T00:00:00Z");
    user.save(file, job.to_string());
}

#[test]
fn a_schedule_runs_once_for_a_long_sleep_and_never_beside_itself() {
    let (site, user) = (Site::start(), user());
    let page = site.publish("/gate", "<p id=state>Shut</p><script>setInterval(async () => (await fetch('/open')).ok && (state.textContent = 'Open'), 100)</script>".into());
    let steps = json!([{ "wait": { "text_contains": "{{word}}" }, "timeout": 90000 }]);
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    let script =
        json!({ "name": "gate", "start_url": page, "inputs": { "word": {} }, "steps": steps });
    user.save("home/scripts/gate.nav.json", script.to_string());
    assert!(
        user.error(2, &["schedule", "add", "gate", "--every", "1h"])["message"]
            .as_str()
            .unwrap()
            .contains("word")
    );
    user.json(&["schedule", "add", "gate", "--every", "1h", "--input", "word=Open"]);
    assert_eq!(user.json(&["tick"])["ran"], json!([]));

    // A process that lasts ticks by itself.
    make_due(&user, "home/jobs/schedule-gate.json");
    let mut agent = Mcp::start(&user, &[]);
    until("the run has begun", || site.saw("/open").then_some(()));
    make_due(&user, "home/jobs/schedule-gate.json");
    assert_eq!(user.json(&["tick"])["ran"], json!([]));
    assert_eq!(user.error(1, &["schedule", "run", "gate"])["kind"], "busy");
    site.publish("/open", "yes".into());
    let job = until("the run has ended", || {
        Some(user.json(&["schedule", "show", "gate"])).filter(|job| !job["last"].is_null())
    });
    assert_eq!((&job["last"]["outcome"], site.count("/gate")), (&json!("passed"), 1), "{job}");
    assert_eq!(user.json(&["tick"])["ran"], json!([]));
    let edit = json!({ "script": "gate", "operation": "remove", "step_index": 0 });
    assert_eq!(agent.error("modify_script", edit)["kind"], "not_allowed");
}

#[cfg(target_os = "linux")]
#[test]
fn the_first_job_installs_the_timer_and_the_last_removes_it() {
    let crontab = r#"if [ -e "$HOME/broken" ]; then exit 1; elif [ "$1" = -l ]; then cat "$HOME/table"; else cat >"$HOME/table"; fi"#;
    let user =
        stand_in(stand_in(user(), "crontab", crontab), "systemctl", r#"[ -e "$HOME/systemd" ]"#)
            .with("TABREEL_TIMER", "");
    let site = Site::start();
    let add = |name| {
        user.json(&["watch", "add", name, &site.url("/article"), "--every", "1h"])["timer"].take()
    };
    let remove = |name| user.json(&["watch", "remove", name])["timer"].take();
    user.save("broken", "");
    assert!(add("none").as_str().unwrap().contains("have your system run `tabreel tick`"));
    remove("none");
    std::fs::remove_file(user.path("broken")).unwrap();

    let own = "MAILTO=\"\"\n0 3 * * * backup\n";
    user.save("table", own);
    assert!(add("one").as_str().unwrap().contains("crontab line"));
    add("two");
    assert_eq!(remove("one"), Value::Null);
    let table = text(&user, "table");
    let line = table.strip_prefix(own).unwrap().strip_prefix("* * * * * ").unwrap();
    assert_eq!(line.lines().count(), 1);
    // Cron gives a job none of the user's variables.
    let mut cron = Running(
        std::process::Command::new("/bin/sh").args(["-c", line]).env_clear().spawn().unwrap(),
    );
    assert!(cron.0.wait().unwrap().success());
    assert_eq!(user.json(&["watch", "list"])["watches"][0]["last"]["outcome"], "first");
    assert!(remove("two").as_str().unwrap().contains("removed"));
    assert_eq!(text(&user, "table"), own);

    user.save("systemd", "");
    assert!(add("three").as_str().unwrap().contains("systemd user timer"));
    let units = || std::fs::read_dir(user.path(".config/systemd/user")).unwrap().count();
    assert!(
        units() == 2 && text(&user, "systemctl.log").contains("--user enable --now tabreel-tick-")
    );
    remove("three");
    assert!(units() == 0 && text(&user, "systemctl.log").contains("--user disable --now"));
}

fn lantern(offer: &str) -> Vec<u8> {
    format!(
        "<meta charset=utf-8><title>Storm lantern</title><style>.gone {{ text-decoration: line-through }}</style><main><h1>Storm lantern</h1>{offer}\
        <p>A brass lantern for the deck, which keeps its flame in a gale.</p><p>Item no. 4711</p></main>"
    )
    .into()
}

fn priced(price: u32) -> Vec<u8> {
    lantern(&format!(
        "<p><span class=gone>€89.00</span> <span>€{price}.00</span></p><button>Add to basket</button>"
    ))
}

#[test]
fn a_watch_tells_once_that_a_price_is_under_its_limit() {
    let (site, user) = (Site::start(), user());
    let url = site.publish("/lantern", priced(59));
    assert_eq!(
        user.json(&["read", &url, "--via", "own"])["product"],
        json!({ "name": "Storm lantern", "price": "59.00", "currency": "EUR", "sku": "4711", "availability": "InStock" })
    );
    user.json(&["config", "set", "webhook", &site.url("/hook")]);
    user.json(&["watch", "add", "lamp", &url, "--every", "1h", "--below", "50"]);
    let steps = [
        (59, "first", 0),
        (55, "changed", 0),
        (49, "changed", 1),
        (49, "same", 1),
        (45, "changed", 1),
        (50, "changed", 1),
        (48, "changed", 2),
    ];
    for (price, outcome, told) in steps {
        site.publish("/lantern", priced(price));
        let event = check(&user, "lamp");
        assert_eq!(
            (&event["outcome"], site.count("Tabreel: lamp")),
            (&json!(outcome), told),
            "{event}"
        );
    }
    assert_eq!(site.count("lamp is below 50.00"), 2);
    assert_eq!(site.count("~ price: [-55.00 EUR-]{+49.00 EUR+}"), 1);

    site.publish("/lantern", lantern("<p>Ask us for the price.</p>"));
    let failed = check(&user, "lamp");
    assert_eq!((&failed["outcome"], &failed["error"]), (&json!("failed"), &json!("no_match")));
    site.publish("/lantern", priced(48));
    assert_eq!(check(&user, "lamp")["outcome"], "same");

    let cheap = String::from_utf8(priced(9)).unwrap();
    let mug = cheap.replace("Storm lantern", "Enamel mug").replace("4711", "5822");
    for (page, cause) in [(mug, "offers \"Enamel mug\""), (cheap.replace('€', "£"), "asks for GBP")]
    {
        site.publish("/lantern", page.into());
        let failed = check(&user, "lamp");
        assert_eq!(failed["outcome"], "failed");
        assert!(failed["message"].as_str().unwrap().contains(cause), "{failed}");
    }

    let refused = user.run(&[
        "watch",
        "add",
        "list",
        &url,
        "--every",
        "1h",
        "--below",
        "50",
        "--records",
        "--json",
    ]);
    assert!(refused.json()["error"]["message"].as_str().unwrap().contains("whole page"));
}

#[test]
fn a_watch_on_a_products_page_names_its_price_and_stock() {
    let (site, user) = (Site::start(), user());
    user.json(&["watch", "add", "lamp", &site.publish("/lantern", priced(59)), "--every", "1h"]);
    assert_eq!(check(&user, "lamp")["outcome"], "first");
    site.publish("/lantern", lantern("<p class=price>€65.00</p><p>Currently unavailable</p>"));
    let event = check(&user, "lamp");
    let named = "~ price: [-59.00 EUR-]{+65.00 EUR+}\n~ availability: [-InStock-]{+OutOfStock+}\n";
    assert!(event["diff"].as_str().unwrap().starts_with(named), "{event}");
}
