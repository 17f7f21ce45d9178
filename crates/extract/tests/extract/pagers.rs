use tabreel_extract::{Document, Options, extract};
use tabreel_page::Page;

use crate::{in_site, kinds, missing, paragraphs, read, repeat};

fn list(query: &str, pager: &str) -> Document {
    let rows = repeat(10, |number| format!("<tr><td>Boat {number}<td>Berth B"));
    let html = in_site(&format!("<h1>Fleet</h1><table><tr><th>Boat<th>Berth{rows}</table>{pager}"));
    let page = Page::parse(&html, format!("https://example.org/fleet{query}").parse().ok());
    extract(&page, &Options::default()).unwrap()
}

#[track_caller]
fn check(query: &str, pager: &str, what: &str, next: Option<&str>) {
    let document = list(query, pager);
    assert_eq!((missing(&document), kinds(&document)), (vec![what], vec!["more_pages"]), "{pager}");
    assert_eq!(document.next_page, next.map(|next| format!("https://example.org{next}")));
}

#[test]
fn a_row_of_numbers_gives_the_next_page_and_keeps_its_total() {
    let pager = "<nav><a href=?p=1>1</a> 2 <a href=?p=3>3</a> … <a href=?p=9>9</a> <span>88 boats</span></nav>";
    check("?p=2", pager, "8 or more other pages", Some("/fleet?p=3"));
    assert!(list("?p=2", pager).content.contains("88 boats"));
    check("", "<p><b>1</b> <a href=/fleet/2>2</a>", "1 or more other pages", Some("/fleet/2"));
    check(
        "",
        "<p>1 <a href=?page=1>2</a> <a href=?page=2>3</a>",
        "2 or more other pages",
        Some("/fleet?page=1"),
    );
    check("?page=2", "<p><a href=?page=1>1</a> <b>2</b>", "1 or more other pages", None);
}

#[test]
fn a_total_is_read_in_any_language() {
    for total in [
        "1–10 of 1,400",
        "Einträge 11 bis 20 von 1.400",
        "全 1400 件中 1～10 件",
        "<b>1</b>-<b>10</b> / 1400",
        "10 sur 1400",
    ] {
        let footer = format!("<footer><div>{total}</div></footer>");
        check("", &footer, "1390 of 1400 items", None);
        assert!(list("", &footer).content.contains("400"), "{total}");
    }
    check("", "<div class=pager>Sivu 1 / 4</div>", "3 of 4 pages", None);
}

#[test]
fn a_pager_may_have_no_addresses() {
    let items =
        "<li class=x-active tabindex=0><a>1</a><li tabindex=0><a>2</a><li tabindex=0><a>3</a>";
    check("", &format!("<ul class=x-pagination>{items}</ul>"), "2 or more other pages", None);
    check(
        "",
        "<div><button disabled>Previous</button><button>Next</button></div>",
        "further pages",
        None,
    );
    check(
        "",
        "<div><p>Page 5 of 5</p><button>‹</button><button disabled>›</button></div>",
        "4 of 5 pages",
        None,
    );
    check(
        "",
        "<div class=paginator><button disabled><svg/></button><button><svg/></button></div>",
        "further pages",
        None,
    );
}

#[test]
fn a_single_link_leads_to_the_next_page() {
    check("", "<a href=/fleet/page/2/>Vanhemmat</a>", "further pages", Some("/fleet/page/2/"));
    check(
        "?sort=a",
        "<a rel=next href='?sort=a&after=x9'>More</a>",
        "further pages",
        Some("/fleet?sort=a&after=x9"),
    );
    check("?offset=20", "<a href=?offset=10>Back</a>", "earlier pages", None);
}

#[test]
fn a_single_page_and_other_numbers_are_no_gap() {
    for html in [
        "<div class=pagination><p>1–10 of 10</p><button disabled>‹</button><button>1</button><button disabled>›</button></div>",
        "<ul class=pagination><li class=disabled><a href=#>Previous</a><li class=active><a href=#>1</a><li class=disabled><a href=#>Next</a></ul>",
        "<div class=carousel><ol class=pagination><li class=active><button>1</button><li><button>2</button></ol></div>",
        "<p>Open 1–30 June 2026</p><p>Rated 4 of 5</p><p>10 or 20 litres</p><p>Commit 1e10cf31</p><p>Takes 2-3 days for 40 boats</p>",
        "<p>Sizes <button>1</button><button>2</button><button>3</button>",
        "<p>Notes <a href=#n1>1</a> <a href=#n2>2</a>",
        "<a href='/other?page=2'>Another list</a>",
    ] {
        assert_eq!(kinds(&list("", html)), [""; 0], "{html}");
    }
}

#[test]
fn another_article_and_the_pages_of_dropped_comments_are_no_gap() {
    let comments = repeat(4, |_| {
        "<li class=comment><p>I have sailed there for years, and the tables are often wrong.</p>"
            .into()
    });
    for end in [
        "<nav class=pagination><a rel=prev href=/notes/moon>Previous</a><a rel=next href=/notes/wind>Next</a></nav>".into(),
        "<a rel=next href=?p=124>Next post</a>".into(),
        format!("<div id=comments><ol>{comments}</ol><p class=pager>1 <a href=?page=2>2</a></div>"),
    ] {
        let document = read(&in_site(&format!("<article>{}</article>{end}", paragraphs(6))));
        assert_eq!((kinds(&document), &document.next_page), (vec![], &None), "{end}");
    }
}

#[test]
fn a_page_s_number_beside_two_buttons_is_read_in_any_language() {
    for pager in [
        "<span>Seite 1 von 6</span><button disabled>Zurück</button><button>Weiter</button>",
        "<button>Edellinen</button><p>Sivu 2 / 6</p><button>Seuraava</button>",
        "<p>Strona 6 z 6</p><div><button><svg/></button><button disabled><svg/></button></div>",
        "<button>Previous</button> Page <input value=2> of 6 <button>Next</button>",
        "<button>Geri</button><div>Sayfa</div><div><input value=2></div><div>/ 6</div><button>İleri</button>",
    ] {
        check("", &format!("<div>{pager}</div>"), "5 of 6 pages", None);
    }
    let items = repeat(8, |at| format!("<li>Das Boot {at} liegt am Nordkai und wartet auf Wind"));
    let pager = "<div><button disabled>Zurück</button> 1 von 6 <button>Vor</button></div>";
    assert_eq!(missing(&read(&format!("<ul>{items}</ul>{pager}"))), ["5 of 6 pages"]);
}

#[test]
fn wizards_galleries_and_chosen_rows_are_no_pagers() {
    let bar = |text| format!("<div><p>{text}</p><button>Zurück</button><button>Vor</button></div>");
    for text in ["Schritt 2 von 3", "2 von 10 gewählt", "3 of 5 people found this helpful"] {
        assert_eq!(kinds(&list("", &bar(text))), [""; 0], "{text}");
    }
    for part in [
        "<div><label>Boat <input></label></div>",
        "<div><img src=a.png></div>",
        "<div>A fine harbour, say our guests</div>",
    ] {
        let html = format!("{}<div>{}</div>{}", paragraphs(2), part.repeat(5), bar("2 / 5"));
        assert_eq!(kinds(&read(&html)), [""; 0], "{part}");
    }
}
