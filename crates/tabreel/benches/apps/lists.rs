//! Lists on all their pages, each held against the application's database.

use std::path::Path;

use serde_json::Value;

use crate::reader::Reader;
use crate::server::Application;
use crate::{adminer, django, gitea, mediawiki, wagtail};

pub const HEADER: &str = "| Application | List | Rows | Pages | Fields with a column of their own | `complete` |\n|---|---|---|---|---|---|";

/// A list's name, its address, and the query that gives its fields in its order.
type List<'a> = (&'a str, &'a str, &'a str);

pub fn run(reader: &Reader, apps: &Path) -> bool {
    let numbers = |last: usize| {
        format!(
            "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < {last})"
        )
    };
    let mut is_right = true;

    let application = gitea::start(apps);
    gitea::log_in(reader, &application);
    let issues = "SELECT issue.name, '#' || `index`, user.name FROM issue JOIN user ON user.id = poster_id ORDER BY `index` DESC";
    is_right &= compare(
        reader,
        "gitea",
        &application,
        &[
            ("issues", "/marit/tides/issues", issues),
            ("labels", "/marit/tides/labels", "SELECT name FROM label ORDER BY name"),
            ("users", "/-/admin/users", "SELECT '' || id, email FROM user ORDER BY name"),
        ],
    );

    let application = mediawiki::start(apps);
    let history = "SELECT CAST(comment_text AS TEXT), CAST(actor_name AS TEXT) FROM revision
        JOIN page ON page_id = rev_page AND CAST(page_title AS TEXT) = 'Lighthouses' JOIN actor ON actor_id = rev_actor
        JOIN revision_comment_temp ON revcomment_rev = rev_id JOIN comment ON comment_id = revcomment_comment_id
        ORDER BY rev_timestamp DESC";
    is_right &= compare(
        reader,
        "mediawiki",
        &application,
        &[("history", "/index.php?title=Lighthouses&action=history", history)],
    );

    let application = adminer::start(apps);
    let rows = adminer::log_in(reader, &application) + "&select=boats";
    let boats = "SELECT '' || id, name, owner, '' || length, '' || insured FROM boats";
    is_right &= compare(reader, "adminer", &application, &[("rows", &rows, boats)]);

    let application = wagtail::start(apps);
    wagtail::log_in(reader, &application);
    let boats = "SELECT name, port, iif(insured, 'True', 'False') FROM boats ORDER BY id";
    is_right &= compare(reader, "wagtail", &application, &[("snippets", "/admin/boats/", boats)]);

    let application = django::start(apps);
    application.database.execute(&format!(
        "{} INSERT INTO auth_user (username, email, first_name, last_name, password, is_superuser, is_staff, is_active, date_joined)
        SELECT printf('%03d', n), 'crew' || n || '@example.test', iif(n % 7, 'Deckhand', '=1+1'), 'Zoë ' || n, '', 0, n % 2, 1, '2025-01-01' FROM numbers",
        numbers(244)
    ));
    reader.log_in(
        &format!("{}/admin/", application.site),
        &[("username", "admin"), ("password", crate::PASSWORD)],
    );
    let users = "SELECT username, iif(email = '', '-', email), iif(last_name = '', '-', last_name), iif(is_staff, 'True', 'False') FROM auth_user ORDER BY username";
    is_right & compare(reader, "django", &application, &[("users", "/admin/auth/user/", users)])
}

fn compare(reader: &Reader, name: &str, application: &Application, lists: &[List<'_>]) -> bool {
    let verdicts = lists.iter().map(|(list, path, query)| {
        let expected = application.database.rows(query);
        let found =
            reader.user.run(&["records", &format!("{}{path}", application.site), "--json"]).json();
        let rows = found["rows"].as_array().cloned().unwrap_or_default();
        let is_in = |field: usize, column: &Value| {
            let values = rows.iter().map(|row| row[column.as_str().unwrap()].as_str().unwrap());
            values.eq(expected.iter().map(|row| &row[field]))
        };
        let has_column = |field: &usize| {
            found["columns"].as_array().into_iter().flatten().any(|column| is_in(*field, column))
        };
        let (fields, whole) =
            (expected[0].len(), (0..expected[0].len()).filter(has_column).count());
        let (count, pages, complete) = (rows.len(), &found["pages"], &found["complete"]);
        println!(
            "| {name} | {list} | {count} of {} | {pages} | {whole} of {fields} | {complete} |",
            expected.len()
        );
        let is_right = whole == fields && complete == true;
        if !is_right {
            println!("\n{} {} {:?}\n", found["error"], found["warnings"], rows.first());
        }
        is_right
    });
    verdicts.filter(|is_right| !is_right).count() == 0
}
