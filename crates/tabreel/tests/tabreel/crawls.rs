//! Reading a section of a site.

use serde_json::{Value, json};
use tabreel_testbed::{Site, User};

use crate::user;

fn publish(site: &Site, path: &str, links: &str) {
    let text = format!(
        "<p>This is what the keepers of the harbour have written down at {path}, for whoever comes after them.</p>"
    );
    site.publish(
        path,
        format!("<title>{path}</title><main><h1>Handbook</h1>{text}</main><nav>{links}</nav>")
            .into(),
    );
}

fn read(crawled: &Value, site: &Site) -> Vec<String> {
    let pages =
        crawled["pages"].as_array().unwrap().iter().filter(|page| page["outcome"] == "read");
    pages.map(|page| page["url"].as_str().unwrap().replace(&site.url(""), "")).collect()
}

fn handbook() -> (Site, User) {
    let site = Site::start();
    let links = "<a href=tides.html#top>Tides</a> <a href=locks/>Locks</a> <a href=drafts/one>Draft</a> <a href=/news>News</a> \
        <a href=index.html>Home</a> <a href=gone>Gone</a> <a href=chart.png>Chart</a>";
    publish(&site, "/docs/", links);
    publish(
        &site,
        "/docs/tides.html",
        "<a href=./>Home</a> <a href=delete-a-berth.html>Delete a berth</a>",
    );
    publish(&site, "/docs/locks/", "<a href=gates>Gates</a>");
    for path in [
        "/docs/locks/gates",
        "/docs/delete-a-berth.html",
        "/docs/orphan",
        "/docs/drafts/one",
        "/news",
    ] {
        publish(&site, path, "");
    }
    site.publish(
        "/robots.txt",
        format!("User-agent: *\nDisallow: /docs/drafts/\nSitemap: {}\n", site.url("/map.xml"))
            .into(),
    );
    let entries =
        ["/docs/orphan", "/news"].map(|path| format!("<url><loc>{}</loc></url>", site.url(path)));
    site.publish("/map.xml", format!("<urlset>{}</urlset>", entries.concat()).into());
    (site, user())
}

#[test]
fn a_section_is_read_by_links_and_sitemap_within_its_limits() {
    let (site, user) = handbook();
    let crawl = |flags: &[&str]| {
        user.json(&[&["crawl", &site.url("/docs/"), "--via", "http"], flags].concat())
    };
    let all = crawl(&["--save"]);
    let expected = [
        "/docs/",
        "/docs/tides.html",
        "/docs/locks/",
        "/docs/delete-a-berth.html",
        "/docs/locks/gates",
        "/docs/orphan",
    ];
    assert_eq!(read(&all, &site), expected, "{all}");
    assert_eq!(
        (&all["complete"], &all["skipped"][0]["reason"]),
        (&json!(true), &json!("robots")),
        "{all}"
    );
    assert!(["/drafts", "/news", "chart.png"].iter().all(|path| !site.saw(path)));
    assert_eq!(user.json(&["library", "list"])["gems"].as_array().unwrap().len(), 6);
    assert_eq!(
        read(&crawl(&["--depth", "1"]), &site),
        ["/docs/", "/docs/tides.html", "/docs/locks/", "/docs/orphan"]
    );
    assert_eq!(
        read(&crawl(&["--match", "locks/*"]), &site),
        ["/docs/", "/docs/locks/", "/docs/locks/gates"]
    );
}

#[test]
fn a_crawl_goes_on_where_it_stopped_and_keeps_a_file_that_was_edited() {
    let (site, user) = handbook();
    let crawl = |limit| {
        user.json(&[
            "crawl",
            &site.url("/docs/"),
            "--via",
            "http",
            "--out",
            "book",
            "--limit",
            limit,
        ])
    };
    assert_eq!(crawl("2")["complete"], false);
    let rest = crawl("50");
    assert_eq!(
        (&rest["resumed"], read(&rest, &site).len(), site.count("/docs/tides.html")),
        (&json!(2), 6, 1)
    );
    let text =
        |name: &str| std::fs::read_to_string(user.path("book").join(name)).unwrap_or_default();
    assert!(text("locks/gates.md").contains("written down at /docs/locks/gates"));

    user.save("book/tides.md", text("tides.md") + "My note.");
    publish(
        &site,
        "/docs/orphan",
        "<p>It has been rewritten since then, at some length, by another of the keepers.</p>",
    );
    assert_eq!(crawl("50")["resumed"], 0);
    assert!(text("tides.earlier.md").ends_with("My note.") && text("orphan.earlier.md").is_empty());
}

#[test]
fn a_profiles_session_cookie_outlasts_each_tab() {
    let (site, user) = (Site::start(), user());
    for page in 0..4 {
        site.publish(
            &format!("/members/{page}"),
            format!("<h1>Rule {page}</h1><a href={}>More rules</a>", (page + 1) % 4).into(),
        );
    }
    std::fs::create_dir_all(user.path("home/profiles/club")).unwrap();
    user.json(&["records", &site.url("/session?to=/fleet"), "--profile", "club"]);
    let crawled = user.json(&[
        "crawl",
        &site.url("/members/0"),
        "--under",
        "/members",
        "--profile",
        "club",
        "--rate",
        "120",
        "--out",
        "rules",
    ]);
    assert_eq!(
        (&crawled["complete"], crawled["pages"].as_array().unwrap().len()),
        (&true.into(), 4),
        "{crawled}"
    );
}

#[test]
fn a_crawl_in_the_users_login_opens_nothing_that_acts() {
    let (site, user) = (Site::start(), user());
    let acting = "<a href=leave>Sign out</a> <a href=items/3/delete>🗑</a> <a href='items?action=purge'>Tidy</a> \
        <a href=items/4 data-method=delete>Four</a> <a href='star?_token=abc'>Favourite</a>";
    let more =
        "<ul><li>One<li>Two<li>Three</ul><button onclick=\"fetch('/pressed')\">Load more</button>";
    publish(
        &site,
        "/members/",
        &format!("{acting} <a href=rota>Rota</a> <a href=bye>Farewell</a>"),
    );
    site.publish(
        "/members/rota",
        format!(
            "<main><h1>Rota</h1><p>These keep watch this week, each in their turn.</p>{more}</main>"
        )
        .into(),
    );
    site.publish("/members/bye", "<script>location = '/members/logout'</script>".into());
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/session"));
    user.json(&["sites", "allow", &site.url("")]);
    let crawled = user.json(&["crawl", &site.url("/members/")]);
    assert_eq!(read(&crawled, &site), ["/members/", "/members/rota"], "{crawled}");
    assert_eq!(crawled["skipped"].as_array().unwrap().len(), 5, "{crawled}");
    for path in ["/leave", "/items", "/star", "/logout", "/pressed"] {
        assert!(!site.saw(path), "{path}");
    }
    let stranger = user.error(1, &["crawl", &site.url("/members/"), "--via", "http"]);
    assert!(stranger["hint"].as_str().unwrap().contains("login"), "{stranger}");
}
