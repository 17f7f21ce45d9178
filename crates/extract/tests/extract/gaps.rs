use tabreel_extract::{Format, Mode, Options, extract};

use crate::{full, in_site, kinds, missing, paragraphs, parse, read, read_live, repeat};

#[track_caller]
fn check(html: &str, expected: &[&str]) {
    let document = read(&in_site(&format!("<h1>Fleet</h1>{html}")));
    assert_eq!(missing(&document), expected, "{}", document.content);
    assert_eq!(kinds(&document).len(), expected.len());
}

fn grid(attrs: &str, indexes: impl IntoIterator<Item = usize>) -> String {
    let rows =
        indexes.into_iter().map(|at| format!("<tr aria-rowindex={at}><td>Boat {at}<td>Berth {at}"));
    format!(
        "<table role=grid {attrs}><tr aria-rowindex=1><th>Boat<th>Berth{}</table>",
        rows.collect::<String>()
    )
}

#[test]
fn rows_are_held_against_their_count() {
    let html = grid("aria-rowcount=91", 2..=13);
    check(&html, &["78 of 90 rows"]);
    assert!(read(&html).warnings[0].message.starts_with("Only 12 of 90 rows"));
    assert!(full(&html, Format::Text).ends_with("Berth 13\n\n[Missing: 78 of 90 rows]"));
    check(&grid("aria-rowcount=-1", [2, 3, 9]), &["5 of 8 rows"]);
    check(&grid("aria-colcount=30", 2..=13), &["28 of 30 columns"]);
}

#[test]
fn a_whole_grid_has_no_gap() {
    for attrs in ["aria-rowcount=13", "aria-rowcount=12", "aria-rowcount=-1", "aria-colcount=3"] {
        check(&grid(attrs, 2..=13), &[]);
    }
    check(
        &grid("aria-rowcount=40", [2, 3, 9]).replace("index=3", "index=3 aria-expanded=false"),
        &[],
    );
}

#[test]
fn items_are_held_against_the_size_of_their_set() {
    let list = |size: &dyn Fn(usize) -> i32| {
        format!(
            "<ul>{}</ul>",
            repeat(8, |at| format!(
                "<li aria-posinset={at} aria-setsize={}>A boat that lies at berth {at}",
                size(at)
            ))
        )
    };
    check(&list(&|_| 50), &["42 of 50 items"]);
    check(&list(&|at| if at < 5 { 4 } else { 8 }), &[]);
    check(&list(&|_| -1), &[]);
    check(&format!("{}<nav>{}</nav>", paragraphs(5), list(&|_| 50)), &[]);
}

#[test]
fn a_gap_that_the_browser_told_of_gets_only_its_mark() {
    let html = format!("<div :gap='7 lines'>{}</div><p>End", grid("aria-rowcount=91", 2..=13));
    let document = read_live(&html);
    assert!(
        document.content.ends_with("|\n\n[Missing: 7 lines]\n\nEnd") && kinds(&document).is_empty()
    );
    assert_eq!(missing(&read(&html)), ["78 of 90 rows"]);
}

#[test]
fn a_large_canvas_is_read_from_its_fallback_or_is_a_gap() {
    let canvas = |inside: &str| {
        format!("<p>Landings by month.</p><canvas width=640 height=300>{inside}</canvas>")
    };
    check(&canvas(""), &["a canvas of 640 by 300 pixels"]);
    check(&canvas("Your browser is too old."), &["a canvas of 640 by 300 pixels"]);
    check(&canvas(&grid("aria-rowcount=91", 2..=13)), &["78 of 90 rows"]);
    check(&canvas(&grid("", 2..=3)), &[]);
    assert!(read(&canvas(&grid("", 2..=3))).content.contains("| Boat 3 | Berth 3 |"));
    check("<p>Landings.</p><canvas width=80 height=20></canvas>", &[]);
}

#[test]
fn a_canvas_behind_text_is_decoration() {
    let page = |top| {
        format!("<canvas box='0 0 900 500'></canvas><h1 box='0 {top} 900 40'>Welcome aboard</h1>")
    };
    assert!(kinds(&read_live(&page(200))).is_empty());
    assert_eq!(kinds(&read_live(&page(520))), ["canvas_unread"]);
}

#[test]
fn a_large_region_that_is_loading_is_a_gap() {
    let gap = ["a region that was still loading"];
    check("<p>Boats at sea.</p><section aria-busy=true>Wait</section>", &gap);
    check(
        &format!("<p>Boats at sea.</p><div>{}</div>", "<div class=skeleton></div>".repeat(4)),
        &gap,
    );
    check("<p>Boats at sea.</p><button aria-busy=true>Save</button>", &[]);
    assert!(kinds(&read_live("<p>Boats</p><div aria-busy=true box='0 0 30 30'></div>")).is_empty());
}

#[test]
fn much_dropped_text_is_a_gap() {
    let offers = repeat(30, |number| {
        format!(
            "<div class=berth{}>Berth {number} north quay twelve metres water power</div>",
            "x".repeat(number)
        )
    });
    let page = |rest: &str| {
        in_site(&format!(
            "<article><h1>Reading the tides</h1>{}</article></main>{rest}<main>",
            paragraphs(4)
        ))
    };
    assert!(kinds(&read(&page(&format!("<footer>{offers}</footer>")))).is_empty());
    let html = page(&format!("<div>{offers}</div>"));
    let document = read(&html);
    assert_eq!(kinds(&document), ["content_dropped"], "{}", document.content);
    assert!(missing(&document)[0].ends_with(" words"));
    let everything =
        extract(&parse(&html), &Options { mode: Mode::Full, ..Options::default() }).unwrap();
    assert!(kinds(&everything).is_empty());
}

#[test]
fn a_small_canvas_s_fallback_is_not_read() {
    let saved = "<p>Landings</p><canvas width=1 height=1><p>Unseen</p></canvas>";
    assert_eq!(full(saved, Format::Text), "Landings");
    let drawn = "<p>Landings</p><canvas width=640 height=300 box='0 0 9 9'><p>Unseen</p></canvas>";
    assert_eq!(read_live(drawn).content, "Landings");
}

#[test]
fn one_column_that_is_absent_from_the_end_of_a_wide_grid_is_a_gap() {
    let without = |absent: usize| {
        let row = |tag: &str| {
            let columns = (1..=14).filter(|&at| at != absent);
            columns.map(|at| format!("<{tag} aria-colindex={at}>Tide {at}")).collect::<String>()
        };
        format!("<table role=grid aria-colcount=14><tr>{}<tr>{}</table>", row("th"), row("td"))
    };
    check(&without(14), &["1 of 14 columns"]);
    check(&without(1), &["1 of 14 columns"]);
    check(&without(5), &[]);
    check(&without(0).replace("colindex=14", "colindex=14 hidden"), &[]);
}
