//! Wagtail: a list with icons for yes and no, a record, and its form with a rich text editor.

use std::path::Path;

use crate::PASSWORD;
use crate::expected::{Expected, Held};
use crate::reader::Reader;
use crate::server::{Application, Database, free_port, listening, python};

pub fn run(reader: &mut Reader, apps: &Path) {
    let application = start(apps);
    let Application { site, database, .. } = &application;
    let admin = format!("{site}/admin");
    log_in(reader, &application);
    let boats =
        database.rows("SELECT name, port, iif(insured, 'True', 'False') FROM boats ORDER BY id");
    reader.list("list", &format!("{admin}/boats/"), &Expected::Rows(boats), 20);

    let [name, port, tonnage, rig, insured, for_sale, log, history] = database.row(
        "SELECT name, port, '' || tonnage, rig, '' || insured, '' || for_sale, log, history FROM boats WHERE id = 7",
    );
    let texts = || {
        let texts = [("Name", &name), ("Port", &port), ("Tonnage", &tonnage)];
        Vec::from(texts.map(|(label, text)| (label, Held::Text(text.clone()))))
    };
    reader.page("record", &format!("{admin}/boats/inspect/7/"), &[Expected::Fields(texts())]);
    let mut fields = texts();
    fields.extend([
        ("Rig", Held::Choice(rig, "Sloop")),
        ("Insured", Held::Tick(insured == "1")),
        ("For sale", Held::Tick(for_sale == "1")),
    ]);
    let paragraphs = history.replace("<p>", "").replace("</p>", "\n");
    let expected = [Expected::Fields(fields), Expected::Lines(log), Expected::Lines(paragraphs)];
    reader.page("record form", &format!("{admin}/boats/edit/7/"), &expected);
}

pub fn log_in(reader: &Reader, Application { site, .. }: &Application) {
    reader
        .log_in(&format!("{site}/admin/login/"), &[("username", "marit"), ("password", PASSWORD)]);
}

pub fn start(apps: &Path) -> Application {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let mut server = python();
    server.args(["-c", include_str!("wagtail.py"), &port.to_string(), PASSWORD]);
    server.current_dir(folder.path()).env("PYTHONPATH", apps.join("wagtail-8.1"));
    let server = listening(server, port);
    let database = Database::open(&folder.path().join("site.db"));
    Application { _server: server, site: format!("http://127.0.0.1:{port}"), database, folder }
}
