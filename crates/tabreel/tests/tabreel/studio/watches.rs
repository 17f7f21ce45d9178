//! Watching a page, and what its history shows.

use tabreel_testbed::{Chromium, Site, Studio};

use super::enter;
use crate::user;

#[test]
fn a_watch_shows_its_changes_and_its_failures() {
    let (site, user) = (Site::start(), user());
    let publish = |fee: &str, paragraphs: usize| {
        let rest: String = (1..=paragraphs)
            .map(|pier| format!("<p>Pier {pier} has water, power and a ladder for visiting boats."))
            .collect();
        site.publish(
            "/fees",
            format!("<title>Fees</title><h1>Fees</h1><p>A night costs {fee} euros.{rest}").into(),
        )
    };
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Watches");
    page.sees("Nothing is watched yet");
    page.audit("watches-new");
    page.uses("Watch a page");
    page.fills("Name", "Harbour fees");
    page.fills("The page", &publish("18", 8));
    page.selects("How often", "Something else...");
    page.fills("An interval", "soon");
    page.uses("Start watching");
    page.sees("is not an interval");
    page.audit("watch-refused");
    page.fills("An interval", "3h");
    page.uses("Start watching");
    page.sees("The first sight has");

    publish("21", 8);
    page.uses("Check now");
    page.expects("document.querySelector('.changes del')?.textContent == '18' && document.querySelector('.changes ins').textContent == '21'");
    publish("21", 1);
    page.uses("Check now");
    page.sees("The read came out short");
    page.expects("!document.body.innerText.includes('tabreel ')");
    page.audit("watch");
    page.uses("Accept the page as it is now");
    page.sees("7 lines removed");

    page.uses("More for Harbour fees");
    page.uses("Change how often...");
    page.selects("How often", "Every Monday");
    page.uses("Save");
    page.sees("Every Monday at 09:00. Next:");
    page.uses("More for Harbour fees");
    page.uses("Remove...");
    page.uses("Remove it");
    page.sees("Nothing is watched yet");
    page.uses("Library");
    page.uses("Harbour fees");
    page.sees("3 versions");
}

#[test]
fn a_watch_on_an_element_sees_only_that() {
    let (site, user) = (Site::start(), user());
    let publish = |tide: &str, wind: &str| {
        let page =
            format!("<title>Harbour</title><p id=tide>The tide is {tide}.<p>The wind is {wind}.");
        site.publish("/harbour", page.into())
    };
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Watches");
    page.uses("Watch a page");
    page.fills("Name", "Tide");
    page.fills("The page", &publish("low", "calm"));
    page.selects("What to watch", "An element");
    page.fills("The selector", "#tide");
    page.uses("Start watching");
    page.sees("The first sight has");
    publish("high", "strong");
    page.uses("Check now");
    page.expects("[...document.querySelectorAll('.changes ins')].map((it) => it.textContent).join().replace('.', '') == 'high'");
}
