//! Gitea: a list of issues, a thread, a commit, a file in its viewer and in Monaco, and a form.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use base64::prelude::*;
use serde_json::{Value, json};
use tabreel_testbed::request;

use crate::PASSWORD;
use crate::expected::{Expected, Held};
use crate::reader::Reader;
use crate::sample::source_code;
use crate::server::{Application, Database, free_port, listening, output_of};

const NOBODY: u32 = 65534;
const PEOPLE: [&str; 3] = ["marit", "osei", "ilse"];

pub fn run(reader: &mut Reader, apps: &Path) {
    let application = start(apps);
    let Application { site, database, .. } = &application;
    let git = |arguments: &str| git(apps, &application, arguments);
    log_in(reader, &application);
    let repository = format!("{site}/marit/tides");
    let issues = database.rows(
        "SELECT issue.name, '#' || `index`, user.name FROM issue JOIN user ON user.id = poster_id ORDER BY `index` DESC",
    );
    reader.list("issues", &format!("{repository}/issues"), &Expected::Entries(issues), 20);
    let comments = database.rows(
        "SELECT name, date(said.created_unix, 'unixepoch'), content
        FROM (SELECT poster_id, created_unix, content FROM issue WHERE id = 1
            UNION SELECT poster_id, created_unix, content FROM comment WHERE issue_id = 1 AND type = 0) said
        JOIN user ON user.id = poster_id ORDER BY said.created_unix",
    );
    reader.page("thread", &format!("{repository}/issues/1"), &[Expected::Comments(comments)]);

    let diff = git("diff main~ main");
    let changes = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let changes = changes.filter(|line| line.starts_with(['+', '-'])).map(str::to_owned).collect();
    let commit = format!("{repository}/commit/{}", git("rev-parse main").trim());
    reader.page("commit", &commit, &[Expected::Diff(changes)]);
    let code = [Expected::Code(git("show main:tides.py"))];
    reader.page("file", &format!("{repository}/src/branch/main/tides.py"), &code);
    reader.page_showing(
        "file editor",
        &format!("{repository}/_edit/main/tides.py"),
        ".view-line",
        &code,
    );

    let [name, about, website, place, hides_email, hides_activity] = database.row(
        "SELECT full_name, description, website, location, '' || keep_email_private, '' || keep_activity_private
        FROM user WHERE name = 'marit'",
    );
    let fields = vec![
        ("Full Name", Held::Text(name)),
        ("Biography", Held::Text(about)),
        ("Website", Held::Text(website)),
        ("Location", Held::Text(place)),
        ("Hide Email Address", Held::Tick(hides_email == "1")),
        ("Hide Activity from profile page", Held::Tick(hides_activity == "1")),
    ];
    reader.page("profile form", &format!("{site}/user/settings"), &[Expected::Fields(fields)]);
}

pub fn log_in(reader: &Reader, Application { site, .. }: &Application) {
    reader.log_in(&format!("{site}/user/login"), &[("user_name", "marit"), ("password", PASSWORD)]);
}

pub fn start(apps: &Path) -> Application {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let (home, site) = (folder.path(), format!("http://127.0.0.1:{port}"));
    std::fs::write(home.join("app.ini"), settings(home, port)).unwrap();
    for path in [home, &home.join("app.ini")].into_iter().filter(|_| is_root()) {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
    let gitea = |arguments: &str| {
        let mut gitea = command(apps, home, "gitea", arguments);
        gitea.arg("--work-path").arg(home).arg("--config").arg(home.join("app.ini"));
        gitea
    };
    let server = listening(gitea("web"), port);
    output_of(&mut gitea(&format!(
        "admin user create --admin --username marit --email marit@example.test --password {PASSWORD} --must-change-password=false"
    )));
    let database = Database::open(&home.join("gitea.db"));
    seed(port, &database);
    Application { _server: server, site, database, folder }
}

/// What Git says about the repository.
pub fn git(apps: &Path, application: &Application, arguments: &str) -> String {
    let arguments = format!("--git-dir repositories/marit/tides.git {arguments}");
    output_of(&mut command(apps, application.folder.path(), "git", &arguments))
}

fn command(apps: &Path, home: &Path, program: &str, arguments: &str) -> Command {
    let programs = apps.join("gitea-1.25/bin");
    let mut command = Command::new(programs.join(program));
    command.args(arguments.split(' ')).current_dir(home).env_clear().env("HOME", home);
    command.env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    if is_root() {
        command.uid(NOBODY).gid(NOBODY).env("USER", "nobody");
    }
    command
}

/// Gitea refuses to run as root.
fn is_root() -> bool {
    tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0
}

fn settings(home: &Path, port: u16) -> String {
    let home = home.display();
    format!(
        "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true\nDISABLE_SSH = true
[database]\nDB_TYPE = sqlite3\nPATH = {home}/gitea.db\nSQLITE_JOURNAL_MODE = WAL\nSQLITE_TIMEOUT = 10000
[repository]\nROOT = {home}/repositories
[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2_v1
[picture]\nDISABLE_GRAVATAR = true\nENABLE_FEDERATED_AVATAR = false
[actions]\nENABLED = false
[cron.update_checker]\nENABLED = false\n"
    )
}

fn seed(port: u16, database: &Database) {
    let login = format!("Basic {}", BASE64_STANDARD.encode(format!("marit:{PASSWORD}")));
    let call = |person: &str, method: &str, path: &str, body: Value| {
        let headers =
            [("Authorization", &*login), ("Sudo", person), ("Content-Type", "application/json")];
        let reply = request(port, &format!("{method} /api/v1{path}"), &headers, &body.to_string());
        assert!(reply.status < 300, "{path}: {reply:?}");
        reply.json()
    };
    for name in &PEOPLE[1..] {
        let email = format!("{name}@example.test");
        let person = json!({ "username": name, "email": email, "password": PASSWORD, "must_change_password": false });
        call("marit", "POST", "/admin/users", person);
    }
    let profile = json!({
        "full_name": "Marit Solheim", "description": "Keeps the tide gauges running.", "location": "Bergen",
        "website": "https://gauges.example.test", "hide_email": true, "hide_activity": false,
    });
    call("marit", "PATCH", "/user/settings", profile);
    call("marit", "POST", "/user/repos", json!({ "name": "tides", "default_branch": "main" }));

    for name in ["bug", "survey", "urgent"] {
        call(
            "marit",
            "POST",
            "/repos/marit/tides/labels",
            json!({ "name": name, "color": "#207de5" }),
        );
    }

    let code = source_code();
    let changed = code
        .replace("* 7 - 1", "* 7 + 2")
        .replace("    return -60\n", "    log(level)\n    return 60\n");
    let file = "/repos/marit/tides/contents/tides.py";
    let added = call("marit", "POST", file, json!({ "content": BASE64_STANDARD.encode(code) }));
    let change = json!({ "content": BASE64_STANDARD.encode(changed), "sha": added["content"]["sha"], "message": "Correct two gauges" });
    call("marit", "PUT", file, change);

    let issues = "/repos/marit/tides/issues";
    for (n, person) in (1..=45).zip(PEOPLE.iter().cycle()) {
        let issue = json!({ "title": format!("Gauge {n} reads too high"), "body": "It has been ten centimetres out since the storm." });
        call(person, "POST", issues, issue);
    }
    let replies = [
        "The float may be stuck. I can look at it on the next low tide.",
        "Same here.",
        "I cleaned the well, and the reading fell by four centimetres.",
        "That leaves six. Has the datum been surveyed since the quay was repaired?",
        "It has not, so I have booked the surveyor.",
        "Thanks!",
    ];
    for (reply, person) in replies.iter().zip(PEOPLE.iter().cycle().skip(1)) {
        call(person, "POST", &format!("{issues}/1/comments"), json!({ "body": reply }));
    }
    // From noon on 1 March 2025, a day apart.
    database.execute(
        "UPDATE issue SET created_unix = 1740830400 + (id - 1) * 86400;
        UPDATE comment SET created_unix = 1740830400 + id * 86400, updated_unix = 1740830400 + id * 86400",
    );
}
