//! Asking the library, and its pictures, bookmarks and backups.

use base64::prelude::*;
use tabreel_testbed::{Chromium, Line, Site, Studio};

use super::{enter, with_model};

const PIXEL: &str = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

#[test]
fn bookmarks_are_read_asked_about_and_backed_up_with_their_pictures() {
    let site = Site::start();
    let user = with_model(&site);
    let filler = "<p>The harbour board met as usual, and went through the accounts of the quarter line by line.</p>".repeat(40);
    let chart = site.publish("/chart.gif", BASE64_STANDARD.decode(PIXEL).unwrap());
    let minutes = format!(
        "<title>Minutes</title><article><p><img alt=Chart width=400 height=300 src=\"{chart}\">{filler}<p>We decided to move the regatta launch to the ninth of June.</article>"
    );
    let url = site.publish("/minutes", minutes.into());
    let bookmarks =
        format!("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF=\"{url}\">Minutes</A></DL>");
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Library");
    page.sees("Your library is empty");
    page.audit("library-new");
    page.gives_files("Import", &[user.save("bookmarks.html", bookmarks)]);
    page.uses("Read 1 bookmarked page");
    page.uses("Scripts");
    page.sees("Read 1 page.");

    page.uses("Library");
    page.fills("Search", "When did we decide to move the regatta launch?");
    site.model().lines.push_back(Line::Say("To the ninth of June [1].".into()));
    page.uses("Ask");
    page.sees("Sources");
    page.audit("library-answer");
    page.uses("Save the answer");
    page.sees("Saved: open");
    page.uses("[1] Minutes");
    page.expects("document.querySelector('.sought') && document.querySelector('.prose img[src^=data]')?.naturalWidth == 1");

    page.uses("Clear");
    page.uses("Export");
    let folder = user.path("got");
    page.call(
        "Page.setDownloadBehavior",
        serde_json::json!({ "behavior": "allow", "downloadPath": folder }),
    );
    page.uses("Download a backup");
    let backup = tabreel_testbed::until("it is downloaded", || {
        let mut files = std::fs::read_dir(&folder).ok()?.flatten().map(|file| file.path());
        files.find(|path| path.extension().is_some_and(|ending| ending == "db"))
    });
    page.uses("Delete");
    page.sees("1 gem\n");
    page.uses("Export");
    page.gives_files("Restore a backup", &[backup]);
    page.sees("2 gems\n");
}

#[test]
fn a_site_is_saved_up_to_a_limit_and_then_whole() {
    let site = Site::start();
    let user = with_model(&site);
    let chapters = ["Knots", "Tides", "Lights", "Drafts"];
    let links: String = chapters.map(|it| format!("<li><a href=/manual/{it}>{it}</a>")).concat();
    for chapter in chapters {
        let page =
            format!("<title>{chapter}</title><p>This chapter is about {chapter}, at length.");
        site.publish(&format!("/manual/{chapter}"), page.into());
    }
    let start =
        site.publish("/manual/", format!("<title>Manual</title><p>Read on.<ul>{links}").into());
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Library");
    page.uses("Save a site");
    page.fills("The first page", &site.url("/absent"));
    page.fills("Pages, at most", "2");
    page.fills("Leave out addresses", "Drafts");
    page.audit("site-new");
    page.uses("Save the pages");
    page.uses("Change it, and try again");
    page.fills("The first page", &start);
    page.uses("Save the pages");
    page.sees("Saved 2 pages. Some is missing.");
    page.expects("!document.body.innerText.includes('--limit')");
    page.audit("site-partial");
    page.reload();
    page.uses("Go on saving");
    page.sees("Saved 4 pages. That is all of them.");
    page.sees("4 gems");
    assert_eq!((site.count("/manual/Knots"), site.count("/manual/Drafts")), (1, 0));
}
