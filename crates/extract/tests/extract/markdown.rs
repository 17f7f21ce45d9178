use tabreel_extract::{Format, render};
use tabreel_page::{Builder, Layout};

use crate::{full, parse};

#[track_caller]
fn check(html: &str, markdown: &str) {
    assert_eq!(full(html, Format::Markdown), markdown);
}

#[test]
fn lists_nest_and_keep_their_numbers() {
    check(
        "<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>",
        "9. a\n   - b\n   - c\n10. d\n\n    e",
    );
    check(
        "<ul><li><input type=checkbox checked> done<li><input type=checkbox> open</ul>",
        "- [x] done\n- [ ] open",
    );
}

#[test]
fn emphasis_hugs_its_text() {
    check("<p>a<b> b <i>c</i> </b>d <s>e</s> x<sup>2</sup>", "a **b *c*** d ~~e~~ x<sup>2</sup>");
    check("<p><b>\"quoted\"</b>word", "\"quoted\"word");
}

#[test]
fn links_are_absolute_and_never_scripts() {
    check(
        "<a href='../a (b)'>one</a> <a href='javascript:go()'>two</a>",
        "[one](https://example.org/a%20%28b%29) two",
    );
    check(
        "<base href=//cdn.example.org/x/><a href=y><h2>Card</h2>text</a>",
        "## [Card](https://cdn.example.org/x/y)\n\n[text](https://cdn.example.org/x/y)",
    );
    check("<h2 id=a>Tides<a href=#a>¶</a></h2>", "## Tides");
}

#[test]
fn text_that_looks_like_markup_stays_text() {
    check(
        "<p># a<br>1. b<br>*c* [d](e) &lt;script&gt; &amp;lt;",
        "\\# a  \n1\\. b  \n\\*c\\* \\[d\\](e) \\<script> \\&lt;",
    );
    check("<p>snake_case costs $5 or $10, a < b & c", "snake_case costs $5 or $10, a < b & c");
}

#[test]
fn neighbours_that_only_css_holds_apart_get_a_space() {
    assert_eq!(
        full(
            "<a href=a>rust</a><a href=b>web</a> <span>Price</span><span>$5</span> <span>T</span><span>he</span>",
            Format::Text
        ),
        "rust web Price $5 The"
    );
}

#[test]
fn plain_text_has_no_markup() {
    let html = "<h1>A</h1><ul><li><a href=b>*B*</a><li><img src=c alt=C>D</ul><pre> e</pre><table><tr><th>f<th>g<tr><td>h<td>i</table>";
    assert_eq!(full(html, Format::Text), "A\n\n*B*\nD\n\n e\n\nf\tg\nh\ti");
}

#[test]
fn a_subtree_is_written_less_what_is_skipped() {
    let page = parse("<p>no</p><section>one<div>skipped</div>two</section>");
    let section = page.find(page.root(), "section").unwrap();
    assert_eq!(
        render(&page, section, Format::Markdown, |node| page.tag(node) == "div"),
        "one\n\ntwo"
    );
}

#[test]
fn a_live_page_breaks_lines_as_the_browser_did() {
    let mut builder = Builder::rendered(None);
    for text in ["one\ntwo", "three"] {
        builder.open("span");
        builder.attr("hidden", "");
        builder.layout(Layout { block: true, preformatted: true, ..Layout::default() });
        builder.text(text);
        builder.close();
    }
    let page = builder.finish();
    assert_eq!(render(&page, page.root(), Format::Text, |_| false), "one\ntwo\n\nthree");
}

#[test]
fn indented_text_that_keeps_its_spaces_is_fenced() {
    check(
        "<div style='white-space: pre-wrap'>def f():\n    return 1</div>",
        "```\ndef f():\n    return 1\n```",
    );
    check("<div style='white-space: pre-line'>\n  One\n  Two\n</div>", "One  \nTwo");
}

#[test]
fn text_that_a_style_strikes_out_is_struck() {
    check(
        "<style>.old{text-decoration:line-through}</style><span class=old>£12</span><b>£9</b>",
        "~~£12~~ **£9**",
    );
    check("<p style='text-decoration-line: line-through'>sold", "~~sold~~");
    check(
        "<style>i{text-decoration:line-through}i{text-decoration:none}</style><i>a</i> <u :struck>b</u>",
        "*a* b",
    );
    assert_eq!(crate::read_live("<span :struck>sold</span>").content, "~~sold~~");
}

#[test]
fn plain_text_marks_powers() {
    let html =
        "3 m<sup>2</sup>, 2<sup>n+1</sup>, 10<sup>-3</sup>, the 4<sup>th</sup> Buoy<sup>®</sup>";
    assert_eq!(full(html, Format::Text), "3 m^2, 2^(n+1), 10^-3, the 4th Buoy®");
}

#[test]
fn edit_links_stay_out_of_headings() {
    let link = "<span><span>[</span><a href='/w?action=edit&section=1'>Bearbeiten</a><span>]</span></span>";
    check(&format!("<h2>Ebbe{link}</h2><div><h2>Flut</h2>{link}</div>"), "## Ebbe\n\n## Flut");
    check("<h2>Ebb <a href='/edit?s=1'>edit</a></h2>", "## Ebb");
    check("<h2>Ebbe <a href=/teile/7/edit>Ändern</a></h2>", "## Ebbe");
    check("<h2>Boat <a href=/7/edit>Tern</a></h2>", "## Boat [Tern](https://example.org/7/edit)");
    check("<h2>How to <a href=/edit>edit</a></h2>", "## How to [edit](https://example.org/edit)");
}

#[test]
fn addresses_can_be_left_out() {
    let page = parse(
        "<h1><a href=/a>Tides</a></h1><p><b>See</b> <a href=/b>this</a><img src=c.png alt=chart>",
    );
    let options = tabreel_extract::Options { without_links: true, ..Default::default() };
    assert_eq!(
        tabreel_extract::extract(&page, &options).unwrap().content,
        "# Tides\n\n**See** this chart"
    );
}

#[test]
fn a_date_without_a_year_gets_its_day() {
    let line = |said: &str| {
        full(&format!("<p>Ann wrote <time datetime=2025-03-01T12:00Z>{said}</time>"), Format::Text)
    };
    assert_eq!(line("last year"), "Ann wrote last year (2025-03-01)");
    assert_eq!(line("1 March 2025"), "Ann wrote 1 March 2025");
}
