use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use tabreel_extract::{
    Format, Mode, Options, estimate_tokens, extract, extract_input, load, split_point,
};

use crate::parse;

const TEXTS: &[&str] = &[
    "word",
    "é",
    "語",
    "“",
    " ",
    " ",
    "\n",
    "*",
    "**",
    "_",
    "`",
    "```",
    "~",
    "#",
    "-",
    "---",
    "+",
    "=",
    "1.",
    "2)",
    "&gt;",
    "&lt;",
    "&lt;b&gt;",
    "&amp;",
    "amp;",
    "[",
    "]",
    "(",
    ")",
    "[^1]",
    "[x]",
    "!",
    "\\",
    "|",
    ":",
    "$",
    ".",
    "\"",
    "&nbsp;",
    "http://a.b",
];
const TAGS: &[&str] = &[
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<i>",
    "</i>",
    "<s>",
    "</s>",
    "<code>",
    "</code>",
    "<sub>",
    "</sub>",
    "<a href='/a(b'>",
    "</a>",
    "<br>",
    "<hr>",
    "<h2>",
    "</h2>",
    "<ul><li>",
    "<ol start=7><li>",
    "<li>",
    "</ul>",
    "</ol>",
    "<blockquote>",
    "</blockquote>",
    "<pre>",
    "</pre>",
    "<table><tr><th>",
    "<td>",
    "<td colspan=2 rowspan=2>",
    "<tr><td>",
    "</table>",
    "<img src=a alt='*]'>",
    "<div>",
    "</div>",
];
/// What has no plain-text twin to compare with, and so is only checked for panics.
const RICH: &[&str] = &[
    "<math>",
    "<mfrac>",
    "<mi>",
    "<span class=katex>",
    "<mjx-container><mjx-math><mjx-msubsup>",
    "<sup>1</sup>",
    "<a href=#fn1>1</a>",
    "<li id=fn1>",
    "<span class=sidenote>",
    "</span>",
    "<div class='callout tip'>",
    "<figure>",
    "<nav>",
    "<main>",
    "<noscript>",
    "<iframe>",
    "<x-y>",
    "<div hidden>",
    "<title>",
    "</title>",
    "<h1>",
    "<time>",
    "By ",
    "3 May 2024",
    "<style>a{",
    "</style>",
    "<script type=application/ld+json>{\"@type\":\"Article\",\"author\":[",
    "</script>",
    "<td class=gutter>",
    "<svg>",
    "<template>",
    "<img srcset=', 1x,'>",
    "<div role=grid aria-rowcount=4294967295 aria-colcount=9>",
    "<div role=row aria-rowindex=0 aria-level=0>",
    "<div role=row aria-rowindex=7>",
    "<span role=columnheader aria-colindex=3>",
    "<span role=gridcell colspan=0 rowspan=0>",
    "<li aria-posinset=5 aria-setsize=2>",
    "<td data-sign=+>",
    "<label>",
    "<input value=a>",
    "<input type=checkbox>",
    "<canvas width=900 height=900>",
    "<div class='pager skeleton' aria-busy=true>",
    "<a href=?page=2>2</a>",
    "1-5 of 99999999999999999999999",
];

fn soup(kinds: &[&[&'static str]]) -> impl Strategy<Value = String> + use<> {
    prop::collection::vec(select(kinds.concat()), 0..40).prop_map(|pieces| pieces.concat())
}

/// The text of Markdown, as a CommonMark parser with GitHub's extensions reads it.
fn parsed_text(markdown: &str) -> String {
    use pulldown_cmark::Options as Flags;
    let flags = Flags::ENABLE_TABLES
        | Flags::ENABLE_STRIKETHROUGH
        | Flags::ENABLE_FOOTNOTES
        | Flags::ENABLE_TASKLISTS
        | Flags::ENABLE_MATH;
    let (mut text, mut in_image) = (String::new(), false);
    for event in Parser::new_ext(markdown, flags) {
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            Event::Text(part) | Event::Code(part) if !in_image => text.push_str(&part),
            Event::InlineHtml(tag) if tag.contains("sub>") => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. })
            | Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link,
            ) => {}
            _ if in_image => {}
            _ => text.push(' '),
        }
    }
    text
}

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn markdown_parses_back_to_the_same_text(html in soup(&[TEXTS, TAGS]), mode in select(&[Mode::Article, Mode::Full])) {
        // In a cell, the marker of a list item can only be text, and a picture's name is.
        let page = parse(&if html.contains("<table") { html.replace("<ol start=7>", "<ul>").replace(" alt='*]'", "") } else { html });
        let [markdown, text] = [Format::Markdown, Format::Text].map(|format| extract(&page, &Options { mode, format, ..Options::default() }).unwrap().content);
        let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '•', "");
        prop_assert_eq!(letters(&parsed_text(&markdown)), letters(&text), "{:?}", markdown);
    }

    #[test]
    fn no_page_panics(html in soup(&[TEXTS, TAGS, RICH, RICH]), mode in select(&[Mode::Article, Mode::Full, Mode::Outline])) {
        let document = extract(&parse(&html), &Options { mode, ..Options::default() });
        prop_assert!(document.is_ok());
    }

    #[test]
    fn any_bytes_give_a_document_or_an_error_with_a_hint(
        start in select(&["", "<", "%PDF-1.4\n", "\u{feff}", "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=a\n\n--a\n"]),
        bytes in prop::collection::vec(any::<u8>(), 0..200),
        marker in prop::option::of(soup(&[TEXTS])),
    ) {
        let options = Options { end: marker.clone(), query: marker, ..Options::default() };
        let read = load(&[start.as_bytes(), &bytes].concat(), None, None).and_then(|input| extract_input(&input, &options));
        prop_assert!(read.err().is_none_or(|error| !error.hint().is_empty()));
    }

    #[test]
    fn pages_fit_and_always_advance(text in soup(&[TEXTS]), max_tokens in 1..20_usize) {
        let end = split_point(&text, max_tokens);
        prop_assert!(end > 0 || text.is_empty());
        prop_assert!(estimate_tokens(&text[..end]) <= max_tokens);
    }
}
