//! MediaWiki: an article with a folded table, its source in a text area, its history and a diff.

use std::path::Path;

use crate::PASSWORD;
use crate::expected::Expected;
use crate::reader::Reader;
use crate::server::{Application, Database, free_port, listening, output_of, php};

const REVISIONS: usize = 60;
const COASTS: [&str; 4] = ["North Cape", "East Sound", "South Bank", "West Reach"];

pub fn run(reader: &mut Reader, apps: &Path) {
    let application = start(apps);
    let Application { site, database, .. } = &application;
    let revisions = database.rows(
        "SELECT CAST(comment_text AS TEXT), CAST(actor_name AS TEXT), CAST(old_text AS TEXT) FROM revision
        JOIN page ON page_id = rev_page AND CAST(page_title AS TEXT) = 'Lighthouses'
        JOIN revision_comment_temp ON revcomment_rev = rev_id JOIN comment ON comment_id = revcomment_comment_id
        JOIN actor ON actor_id = rev_actor
        JOIN slots ON slot_revision_id = rev_id JOIN content ON content_id = slot_content_id
        JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT)
        ORDER BY rev_timestamp DESC",
    );
    let (now, before) = (&revisions[0][2], &revisions[1][2]);
    let page = |query: &str| format!("{site}/index.php?title=Lighthouses{query}");

    let login = format!("{site}/index.php?title=Special:UserLogin");
    reader.log_in(&login, &[("wpName", "Marit"), ("wpPassword", PASSWORD)]);
    let headings = now.lines().filter(|line| line.starts_with("=="));
    let headings = headings.map(|line| line.trim_matches(['=', ' ']).to_owned()).collect();
    reader.page(
        "article",
        &page(""),
        &[Expected::Headings(headings), Expected::Rows(rows_of(now))],
    );
    reader.page("source form", &page("&action=edit"), &[Expected::Lines(now.clone())]);
    let history = revisions.iter().map(|revision| revision[..2].to_vec()).collect();
    reader.list("history", &page("&action=history"), &Expected::Entries(history), 50);
    let only_in = |sign: char, text: &str, other: &str| -> Vec<String> {
        let lines = text.lines().filter(|line| !other.lines().any(|known| known == *line));
        lines.map(|line| format!("{sign}{line}")).collect()
    };
    let changes = [only_in('-', before, now), only_in('+', now, before)].concat();
    reader.page("diff", &page("&diff=cur&oldid=prev&diffonly=1"), &[Expected::Diff(changes)]);
}

pub fn start(apps: &Path) -> Application {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let (home, site) = (folder.path(), format!("http://127.0.0.1:{port}"));
    let (code, settings) =
        (apps.join("mediawiki-1.39/usr/share/mediawiki"), home.join("LocalSettings.php"));
    let command = || {
        let mut command = php(apps);
        command.current_dir(&code).env("MW_CONFIG_FILE", &settings);
        command
    };
    let install = format!(
        "maintenance/install.php --dbtype sqlite --dbname wiki --server {site} --scriptpath= --skins Vector --pass {PASSWORD}"
    );
    let places = ["--dbpath", home.to_str().unwrap(), "--confpath", home.to_str().unwrap()];
    output_of(command().args(install.split(' ')).args(places).args(["Harbours", "Marit"]));
    let more = format!(
        "\n$wgPingback = false;\n$wgJobRunRate = 0;\n$wgResourceLoaderValidateJS = false;\n$wgSpamRegex = ['/casino/'];\n$wgCacheDirectory = '{}';\n",
        home.display()
    );
    std::fs::write(&settings, std::fs::read_to_string(&settings).unwrap() + &more).unwrap();
    std::fs::write(home.join("dump.xml"), dump()).unwrap();
    output_of(
        command().args(["maintenance/importDump.php", "--no-updates"]).arg(home.join("dump.xml")),
    );
    let mut server = command();
    server.args([
        "-d",
        &format!("session.save_path={}", home.display()),
        "-S",
        &format!("127.0.0.1:{port}"),
    ]);
    let server = listening(server, port);
    let database = Database::open(&home.join("wiki.sqlite"));
    Application { _server: server, site, database, folder }
}

/// The rows of the tables that `article` writes, each with the cell that spans it.
fn rows_of(source: &str) -> Vec<Vec<String>> {
    let (mut rows, mut coast) = (Vec::new(), None);
    for line in source.lines() {
        if let Some(name) = line.strip_prefix("| rowspan=3 | ") {
            coast = Some(name);
        } else if let Some(cells) = line.strip_prefix("| ") {
            rows.push(coast.into_iter().chain(cells.split(" || ")).map(str::to_owned).collect());
        } else if line == "|}" {
            coast = None;
        }
    }
    rows
}

fn article(revision: usize) -> String {
    let lit = |n: usize| {
        let coast = if n.is_multiple_of(3) {
            format!("| rowspan=3 | {}\n", COASTS[n / 3])
        } else {
            String::new()
        };
        format!("|-\n{coast}| Light {} || {} m\n", n + 1, 20 + n)
    };
    let dark = |n| format!("|-\n| Old tower {n} || {}\n", 1900 + n);
    let (lit, dark): (String, String) = ((0..12).map(lit).collect(), (1..=25).map(dark).collect());
    format!(
        "The coast has twelve lighthouses that are lit, and many more towers that have gone dark. This list has been checked {revision} times.

== Lights in use ==
Each stretch of the coast has three lights, which one keeper visits in turn by boat.
{{| class=\"wikitable\"\n! Coast !! Name !! Height\n{lit}|}}

== Former lights ==
These were put out when the shipping lanes moved, and most of them are now homes.
{{| class=\"wikitable mw-collapsible mw-collapsed\"\n! Name !! Closed\n{dark}|}}

=== Signals ===
A light repeats its pattern all night, so that a ship can tell it from its neighbours.
 flash twice
   wait {revision} seconds"
    )
}

fn dump() -> String {
    let revision = |n: usize| {
        format!(
            "<revision><timestamp>2025-{:02}-{:02}T12:00:00Z</timestamp><contributor><username>{}</username></contributor>
            <comment>Survey number {n}</comment><model>wikitext</model><format>text/x-wiki</format>
            <text xml:space=\"preserve\">{}</text></revision>",
            1 + n / 20,
            1 + n % 20,
            ["Marit", "Osei", "Ilse"][n % 3],
            article(n)
        )
    };
    let revisions: String = (1..=REVISIONS).map(revision).collect();
    format!(
        "<mediawiki version=\"0.11\"><page><title>Lighthouses</title><ns>0</ns>{revisions}</page></mediawiki>"
    )
}
