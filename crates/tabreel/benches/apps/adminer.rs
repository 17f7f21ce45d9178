//! Adminer: a table's rows and its structure, and a record's form.

use std::path::Path;

use crate::PASSWORD;
use crate::expected::{Expected, Held};
use crate::reader::Reader;
use crate::server::{Application, Database, free_port, listening, output_of, php};

/// SQLite has no passwords, so Adminer has to be given one. `head` turns its update check off.
const INDEX: &str = "<?php
function adminer_object() {
    class Local extends Adminer {
        function credentials() { return ['', '', '']; }
        function login($login, $password) { return $password === getenv('PASSWORD'); }
        function head() { echo script('verifyVersion = function () {};'); return true; }
    }
    return new Local;
}
include glob('adminer-*.php')[0];";

const SEED: &str = "
    CREATE TABLE boats (id integer PRIMARY KEY, name varchar(40) UNIQUE, owner varchar(40), length real, insured boolean, log text);
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 120)
    INSERT INTO boats SELECT n, 'Petrel ' || n, 'Skipper ' || (n * 7 % 31), 6.25 + n, n % 2, 'Moored.' FROM numbers;
    UPDATE boats SET log = (SELECT group_concat('Day ' || id || ': wind ' || (id % 9) || ', all well.', char(10))
        FROM boats WHERE id <= 40) WHERE id = 7;";

pub fn run(reader: &mut Reader, apps: &Path) {
    let application = start(apps);
    let Application { site, database, .. } = &application;
    let path = log_in(reader, &application);
    let page = |query: &str| format!("{site}{path}&{query}");
    let boats =
        database.rows("SELECT '' || id, name, owner, '' || length, '' || insured FROM boats");
    reader.list("rows", &page("select=boats"), &Expected::Rows(boats), 50);
    let columns = database.rows("SELECT name, lower(type) FROM pragma_table_info('boats')");
    reader.page("structure", &page("table=boats"), &[Expected::Rows(columns)]);
    let [name, owner, length, log] =
        database.row("SELECT name, owner, '' || length, log FROM boats WHERE id = 7");
    let fields = vec![
        ("name", Held::Text(name)),
        ("owner", Held::Text(owner)),
        ("length", Held::Text(length)),
    ];
    let form = page("edit=boats&where%5Bid%5D=7");
    reader.page("record form", &form, &[Expected::Fields(fields), Expected::Lines(log)]);
}

/// Returns the path of the database's page.
pub fn log_in(reader: &Reader, Application { site, folder, .. }: &Application) -> String {
    let file = folder.path().join("harbour.db").display().to_string();
    reader.log_in(
        site,
        &[("auth[driver]", "sqlite"), ("auth[db]", &file), ("auth[password]", PASSWORD)],
    );
    format!("/?sqlite=&username=&db={file}")
}

pub fn start(apps: &Path) -> Application {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let (home, file) = (folder.path(), folder.path().join("harbour.db"));
    let compiler = apps.join("adminer-4.8/usr/share/adminer/compile.php");
    output_of(php(apps).current_dir(home).arg(compiler).arg("en"));
    std::fs::write(home.join("index.php"), INDEX).unwrap();
    let database = Database::open(&file);
    database.execute(SEED);
    let mut server = php(apps);
    server.current_dir(home).env("PASSWORD", PASSWORD);
    server.args([
        "-d",
        &format!("session.save_path={}", home.display()),
        "-S",
        &format!("127.0.0.1:{port}"),
    ]);
    let server = listening(server, port);
    Application { _server: server, site: format!("http://127.0.0.1:{port}"), database, folder }
}
