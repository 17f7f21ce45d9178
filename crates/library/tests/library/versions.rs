use jiff::ToSpan;
use tabreel_library::Outcome::{self, Added, Kept, Unchanged, Updated};
use tabreel_library::{Draft, GemId, Library};

use crate::{chat, library, page, query, titles};

const URL: &str = "https://example.org/post";

pub fn texts(library: &Library, id: &GemId) -> Vec<String> {
    let history = library.history(id).unwrap();
    let text = |version| library.version(id, version).unwrap().draft.body.markdown().into_owned();
    history.iter().map(|line| text(line.version)).collect()
}

/// What becomes of a page with `new` in it, saved so many hours after one with `old`.
fn outcome(old: &str, new: &str, hours: i64) -> Outcome {
    let (library, _folder) = library();
    let [mut old, new] =
        [old, new].map(|line| page(URL, "Post", &format!("Before\n\n{line}\n\nAfter")));
    old.updated_at -= hours.hours();
    library.save(old).unwrap();
    let saved = library.save(new).unwrap();
    let versions = library.history(&saved.id).unwrap().len();
    assert_eq!(versions, if saved.outcome == Unchanged { 1 } else { 2 });
    saved.outcome
}

#[test]
fn every_version_is_kept_and_only_the_current_one_is_searched() {
    let (library, _folder) = library();
    let mut id = GemId(String::new());
    for text in ["walrus", "seal", "seal", "walrus", "narwhal"] {
        id = library.save(page(URL, "Post", text)).unwrap().id;
    }
    assert_eq!(texts(&library, &id), ["walrus", "seal", "walrus", "narwhal"]);
    assert!(titles(&library, &query("seal")).is_empty());
    for version in [0, 5] {
        let error = library.version(&id, version).unwrap_err().to_string();
        assert!(error.contains("the last is 4"), "{error}");
    }

    library.restore(&id, 2).unwrap();
    assert_eq!(titles(&library, &query("seal")), ["Post"]);
    library.save(page(URL, "Post", "otter")).unwrap();
    assert_eq!(texts(&library, &id), ["walrus", "seal", "walrus", "narwhal", "otter"]);
}

#[test]
fn a_save_that_does_not_become_current_is_still_stored_once() {
    let (library, _folder) = library();
    let long = "An open ticket.\n".repeat(40);
    let id = library.save(page(URL, "Queue", &long)).unwrap().id;
    let part = Draft { complete: false, ..page(URL, "Queue", "An open ticket.") };
    for draft in [page(URL, "Queue", "All done."), page(URL, "Queue", "All done."), part] {
        assert_eq!(library.save(draft).unwrap().outcome, Kept);
    }
    assert_eq!(texts(&library, &id), [&long, "All done."]);
    let marks = |line: &tabreel_library::Version| (line.current, line.set_aside);
    let history = library.history(&id).unwrap();
    assert_eq!(history.iter().map(marks).collect::<Vec<_>>(), [(true, false), (false, true)]);
}

#[test]
fn a_conversation_has_versions_too() {
    let (library, _folder) = library();
    library.save(chat(URL, &["Why?", "Because."])).unwrap();
    let id = library.save(chat(URL, &["Why?", "Because.", "And?", "So."])).unwrap().id;
    assert_eq!(library.history(&id).unwrap().len(), 2);
}

#[test]
fn versions_go_with_their_gem_and_come_back_with_it() {
    let (library, _folder) = library();
    library.save(page(URL, "Post", "one")).unwrap();
    let id = library.save(page(URL, "Post", "two")).unwrap().id;
    let deleted = library.take(&id).unwrap();
    let other = library.save(page("https://example.net/", "Next", "other")).unwrap();
    assert_eq!((other.outcome, texts(&library, &other.id)), (Added, vec!["other".to_owned()]));
    library.put_back(deleted).unwrap();
    assert_eq!(texts(&library, &id), ["one", "two"]);
}

#[test]
fn a_relative_time_that_has_moved_on_makes_no_version() {
    for (old, new) in [
        ("Posted 3 minutes ago by Ada", "Posted 2 hours ago by Ada"),
        ("Signed in 3 minutes ago", "Signed in an hour ago"),
        ("just now", "an hour ago"),
        ("Edited less than a minute ago.", "Edited about 3 days ago."),
        ("a few seconds ago", "yesterday"),
        ("| Build | 5m ago |", "| Build | 1h 20m ago |"),
        ("**1 hour, 5 minutes ago**", "**2 years ago**"),
        ("2 years ago", "3 years ago"),
        ("[3 min. ago](https://example.org/1)", "[4 hr. ago](https://example.org/1)"),
        ("Today at 10:32", "Yesterday at 10:32"),
        ("Ends in 3 minutes", "Ends in 2 minutes"),
        ("vor 3 Minuten", "vor einer Stunde"),
        ("gerade eben", "vor 5 Min."),
        ("il y a 3 minutes", "il y a un an"),
        ("à l’instant", "il y a 2 jours"),
        ("hace 3 minutos", "hace una hora"),
        ("há 3 minutos", "há 2 dias"),
        ("3 minuti fa", "un'ora fa"),
        ("3 minuten geleden", "2 uur geleden"),
        ("för 3 minuter sedan", "för en timme sedan"),
        ("3 minuty temu", "5 godzin temu"),
        ("3 минуты назад", "час назад"),
        ("3 dakika önce", "2 saat önce"),
        ("3 menit yang lalu", "2 jam yang lalu"),
        ("3 phút trước", "2 giờ trước"),
        ("منذ ٣ دقائق", "منذ ساعتين"),
        ("לפני 3 דקות", "לפני שעה"),
        ("3 मिनट पहले", "2 घंटे पहले"),
        ("3 นาทีที่แล้ว", "2 ชั่วโมงที่แล้ว"),
        ("发布于3分钟前", "发布于2小时前"),
        ("3分前に更新", "2時間前に更新"),
        ("3분 전", "2시간 전"),
    ] {
        assert_eq!(outcome(old, new, 0), Unchanged, "{old} → {new}");
    }
    assert_eq!(outcome("Ends in 5 days", "Ends in 3 days", 48), Unchanged);
}

#[test]
fn a_bare_figure_is_a_time_only_if_it_has_aged_with_the_clock() {
    for (old, new, hours, expected) in [
        ("@ada · 3m", "@ada · 2h", 2, Unchanged),
        ("@ada · 5h", "@ada · 1d", 30, Unchanged),
        ("Rope · 3m", "Rope · 5m", 0, Updated),
        ("Rope · 3m", "Rope · 4m", 0, Updated),
        ("Rope · 3m", "Rope · 5m", 24, Updated),
        ("Battery · 12h", "Battery · 10h", 1, Updated),
    ] {
        assert_eq!(outcome(old, new, hours), expected, "{old} → {new} after {hours} hours");
    }
}

#[test]
fn any_other_change_of_a_number_makes_a_version() {
    for (old, new) in [
        ("3 minutes ago · 4 replies", "5 minutes ago · 5 replies"),
        ("Seat 12, 3 minutes ago", "Seat 13, 3 minutes ago"),
        ("Version 1.3 minutes", "Version 1.4 minutes"),
        ("Seat 12, an hour ago", "Seat 13, an hour ago"),
        ("hace 3 días - 5 min", "hace 3 días - 7 min"),
        ("Boil for 3 minutes", "Boil for 5 minutes"),
        ("5 min read", "7 min read"),
        ("Ships in 3 days", "Ships in 5 days"),
        ("Ships in 3 days", "Ships in 2 days"),
        ("Arrives tomorrow", "Arrives today"),
        ("Built 40 years ago", "Built 50 years ago"),
        ("66 million years ago", "65 million years ago"),
        ("A 3m cable", "A 5m cable"),
        ("| Battery | 10h |", "| Battery | 12h |"),
        ("请在12月3日前付款", "请在12月5日前付款"),
        ("Paid", "Paid 3 minutes ago"),
    ] {
        assert_eq!(outcome(old, new, 0), Updated, "{old} → {new}");
    }
}
