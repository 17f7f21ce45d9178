use tabreel_extract::scoring::Model;
use tabreel_extract::{Format, Mode, Options, PageType, extract};

use crate::{full, in_site, paragraphs, parse, read, repeat};

/// Reads `content` in a cluttered site, and checks that none of the clutter comes along.
#[track_caller]
fn read_in_site(content: &str) -> String {
    let content = read(&in_site(content)).content;
    assert!(!content.contains("CLUTTER"), "{content}");
    content
}

/// A site with so many kinds of element that its markup does not count as simple.
fn read_in_large_site(content: &str) -> String {
    let menu = repeat(40, |number| {
        format!(
            "<div class=m{}><a href=/{number}>Section of the admin</a></div>",
            "x".repeat(number)
        )
    });
    read_in_site(&format!("<nav>{menu}</nav>{content}"))
}

#[test]
fn the_built_in_model_is_whole() {
    assert_eq!(Model::builtin().forests.len(), 2);
    assert_eq!(Model::builtin().to_bytes(), include_bytes!("../../model.bin"));
}

#[test]
fn an_article_comes_without_the_site_around_it() {
    let html = format!(
        "<article><h1>Reading the tides</h1>{}<h2>Neaps</h2><p>Short.</p>{}</article>",
        paragraphs(4),
        paragraphs(2)
    );
    let content = read_in_site(&html);
    assert_eq!(content.matches("Paragraph").count(), 6);
    assert!(content.contains("## Neaps\n\nShort."));
    assert_eq!(read(&in_site(&html)).page_type, PageType::Article);
    assert!(full(&in_site(&html), Format::Text).contains("CLUTTER News"));
}

#[test]
fn one_large_block_of_code_is_not_taken_for_the_article() {
    let content = read_in_site(&format!(
        "{}<pre>{}</pre><p>That is all.</p>",
        paragraphs(1),
        "let tide = moon.pull(sea);\n".repeat(500)
    ));
    assert!(content.starts_with("Paragraph 1") && content.ends_with("```\n\nThat is all."));
}

#[test]
fn a_table_of_contents_does_not_stand_in_for_a_long_transcript() {
    let contents =
        repeat(40, |part| format!("<li><a href=#p{part}>Part {part} of the hearing</a>"));
    let parts = repeat(40, |part| {
        format!(
            "<section id=p{part}><h2>Part {part}</h2><div><p>Chair: Go on.</p><p>Witness: Yes.</p></div>{}</section>",
            paragraphs(1)
        )
    });
    let content = read_in_site(&format!("<ol>{contents}</ol>{parts}"));
    assert_eq!(
        ["Chair: Go on.", "Witness: Yes.", "Paragraph"].map(|text| content.matches(text).count()),
        [40; 3]
    );
}

#[test]
fn feeds_and_long_lists_keep_every_row_even_twins() {
    let rows = [
        "<div class=row>Row same</div>",
        "<article class=post><h2>Post</h2><p>Row same</p><button>Like</button></article>",
        "<li><a href=/item>Row same</a></li>",
        "<div class=card><a href=/u/ann>ann</a><span>Row same</span></div>",
    ];
    for row in rows {
        let list = format!("<h1>Feed</h1><div id=list>{}</div>", row.repeat(1000));
        for content in [read(&list).content, read_in_site(&list)] {
            assert_eq!(content.matches("Row same").count(), 1000, "{row}");
        }
    }
}

#[test]
fn a_thread_keeps_every_post_with_its_author() {
    let post = |number| {
        let text = if number % 3 == 0 { "<p>Thanks!</p>".into() } else { paragraphs(1) };
        format!(
            "<div class='post message'><div class=user-info><a class=username href=/members/{number}>sailor{number}x</a><div>Posts: 12</div></div><div class=message-body>{text}</div><a href=/reply>Reply</a></div>"
        )
    };
    let content = read_in_site(&format!(
        "<h1>Which anchor?</h1><div class='thread forum'>{}</div>",
        repeat(9, post)
    ));
    assert_eq!((content.matches("Paragraph").count(), content.matches("Thanks!").count()), (6, 3));
    assert!((1..=9).all(|number| content.contains(&format!("sailor{number}x"))), "{content}");
}

#[test]
fn a_question_keeps_all_its_answers() {
    let answers = repeat(4, |_| {
        format!(
            "<div class=answer><div class=votes>3</div><div class=post-text>{}</div></div>",
            paragraphs(1)
        )
    });
    let content = read_in_site(&format!(
        "<div class=question><h1>Why two tides?</h1>{}</div><div id=answers>{answers}</div>",
        paragraphs(1)
    ));
    assert_eq!(content.matches("Paragraph").count(), 5);
}

#[test]
fn small_pages_come_whole() {
    assert_eq!(
        read("<h1>Hi</h1><p>One.</p><a href=/x>Two</a>").content,
        "# Hi\n\nOne.\n\n[Two](https://example.org/x)"
    );
    assert_eq!(
        read_in_site("<p>潮が引いた。</p><p>舟は泥の上で眠った。</p>"),
        "潮が引いた。\n\n舟は泥の上で眠った。"
    );
}

#[test]
fn a_class_name_alone_does_not_drop_the_content() {
    for class in ["menu", "with-sidebar", "related-work"] {
        let content = read_in_site(&format!(
            "{}<section class={class}>{}</section>",
            paragraphs(2),
            paragraphs(2)
        ));
        assert_eq!(content.matches("Paragraph").count(), 4, "{class}");
    }
}

#[test]
fn an_invisible_notice_is_never_the_content() {
    let html = format!("<p>Closed today.</p><div style=display:none>{}</div>", paragraphs(20));
    assert_eq!(read(&html).content, "Closed today.");
}

#[test]
fn too_little_content_gives_the_full_text_and_says_so() {
    let document = read(&format!(
        "<nav>{}</nav>",
        repeat(3, |number| format!("<a href=/{number}>Port {number}</a> "))
    ));
    assert!(document.content.contains("Port 3"));
    assert_eq!(
        document
            .warnings
            .iter()
            .map(|warning| (warning.kind.as_str(), warning.incomplete))
            .collect::<Vec<_>>(),
        [("full_text", false)]
    );
}

#[test]
fn a_page_that_scripts_would_fill_is_read_from_what_it_carries() {
    let text = paragraphs(4);
    let pages = [
        format!("<div id=app></div><noscript>{text}</noscript>"),
        format!(
            r#"<script type=application/ld+json>{{"@type":"Article","articleBody":"{text}"}}</script>"#
        ),
        format!(r#"<div data-state='{{"posts":[{{"username":"ann","body":"{text}"}}]}}'></div>"#),
    ];
    for html in pages {
        assert_eq!(read(&html).content.matches("Paragraph").count(), 4, "{html}");
    }
    assert!(
        !read(&format!("{text}<noscript>Turn scripts on</noscript>")).content.contains("scripts")
    );
}

#[test]
fn an_outline_gives_headings_and_sizes() {
    let page = parse(
        "<h1>Tides</h1><p>Twelve chars</p><h2><a href=/n>Neap *s*</a></h2><pre># not one</pre>",
    );
    let outline = |format| {
        extract(&page, &Options { mode: Mode::Outline, format, ..Options::default() })
            .unwrap()
            .content
    };
    assert_eq!(outline(Format::Text), "Tides (3 tokens)\nNeap *s* (5 tokens)");
    assert!(outline(Format::Markdown).starts_with("# Tides (3 tokens)\n## [Neap"));
}

#[test]
fn a_hundred_thousand_nested_elements_are_read() {
    for tag in ["<div>", "<blockquote>", "<mrow>"] {
        assert!(
            read(&format!("<math>{}deep", tag.repeat(100_000))).content.contains("deep"),
            "{tag}"
        );
    }
}

#[test]
fn an_article_loses_its_comments() {
    let comments = repeat(3, |_| {
        "<li class=comment><p>CLUTTER I have sailed there for years, and the tables are often wrong by an hour.</p></li>".into()
    });
    let content = read_in_site(&format!(
        "<article><h1>Reading the tides</h1>{}</article><ol class=comments>{comments}</ol>",
        paragraphs(5)
    ));
    assert_eq!(content.matches("Paragraph").count(), 5);
}

fn read_declared(schema: &str, content: &str) -> tabreel_extract::Document {
    read(&in_site(&format!("<script type=application/ld+json>{schema}</script>{content}")))
}

#[test]
fn a_thread_keeps_replies_that_are_marked_up_as_comments() {
    let replies = repeat(5, |number| {
        format!(
            "<li class=comment><div class=meta><a href=/profile/{number}>sailor{number}x</a></div><div class=userContent><p>Reply {number} says that a plough holds well in mud, but drags in weed.</p>{}</div></li>",
            paragraphs(1)
        )
    });
    let document = read_declared(
        r#"{"@type":"DiscussionForumPosting"}"#,
        &format!(
            "<article><h1>Which anchor?</h1>{}</article><ul class=comments>{replies}</ul>",
            paragraphs(5)
        ),
    );
    assert_eq!(document.page_type, PageType::Forum);
    for number in 1..=5 {
        let (content, name) = (&document.content, format!("sailor{number}x"));
        assert!(
            content.contains(&name) && content.contains(&format!("Reply {number}")),
            "{content}"
        );
    }
}

#[test]
fn a_collection_keeps_the_name_and_price_of_each_item() {
    let cards = repeat(8, |number| {
        format!(
            "<li class=product-card><img src=/{number}.jpg><div class=badge>Sale</div><div><a href=/products/{number}>Plough anchor {number} kg</a></div><div class=price>€{number}9.00</div><div><button>Add to cart</button></div></li>"
        )
    });
    let html = in_site(&format!(
        "<h1>Anchors</h1>{}<div class=collection-filters><ul class=product-grid>{cards}</ul></div>",
        paragraphs(3)
    ));
    let page =
        tabreel_page::Page::parse(&html, "https://example.org/collections/anchors".parse().ok());
    let content = extract(&page, &Options::default()).unwrap().content;
    assert_eq!(
        ["Plough anchor", "9.00", "CLUTTER"].map(|text| content.matches(text).count()),
        [8, 8, 0],
        "{content}"
    );
}

#[test]
fn a_heading_goes_with_its_section() {
    let content = read_in_site(&format!(
        "<article>{}<h2>Where next?</h2><nav><a href=/a>Neaps</a> <a href=/b>Springs</a></nav><h2>Heights</h2>{}</article>",
        paragraphs(4),
        paragraphs(2)
    ));
    assert!(!content.contains("Where next?") && content.contains("## Heights"), "{content}");
}

#[test]
fn a_manual_has_no_holes() {
    let sections = repeat(12, |number| {
        format!(
            "<section><h2>Option {number}</h2>{}<pre>tide --port {number}</pre><p><a href=/ref/{number}>Related articles on port {number}</a></p>{}</section>",
            paragraphs(1),
            paragraphs(1)
        )
    });
    let html = in_site(&format!(
        "<div class='docs-content rst-content'><h1>API reference</h1>{sections}</div>"
    ));
    let page = tabreel_page::Page::parse(
        &html,
        "https://docs.example.org/docs/reference/api".parse().ok(),
    );
    let document = extract(&page, &Options::default()).unwrap();
    assert_eq!(document.page_type, PageType::Documentation);
    assert_eq!(document.content.matches("Related articles").count(), 12);
}

#[test]
fn a_ticket_keeps_each_comment_with_its_author_and_time() {
    let comment = |number| {
        let text = match number {
            1 => paragraphs(3),
            3 => "<ul><li>Same on boat 3</ul>".into(),
            _ => format!("<p>Same on boat {number}</p>"),
        };
        format!(
            "<div class='timeline-item comment'><div class=head><span><a href=/crew{number}>crew{number}x</a> wrote <relative-time datetime=2026-03-0{number}>March {number}</relative-time></span><div><button>React</button></div></div><div class=markup>{text}</div></div>"
        )
    };
    let html = in_site(&format!(
        "<h1>The pump leaks</h1><div class=timeline>{}</div>",
        repeat(4, comment)
    ));
    for address in ["https://example.org/boat/issues/7", "https://example.org/t/7"] {
        let page = tabreel_page::Page::parse(&html, address.parse().ok());
        let content = extract(&page, &Options { format: Format::Text, ..Options::default() })
            .unwrap()
            .content;
        for number in 2..=4 {
            let post = format!(
                "crew{number}x wrote March {number} (2026-03-0{number})\n\nSame on boat {number}"
            );
            assert!(content.contains(&post), "{content}");
        }
    }
}

#[test]
fn a_thread_keeps_the_date_of_a_post_and_not_that_of_its_author() {
    let post = |number| {
        format!(
            "<div class='post message'><div class=user-info><a class=username href=/members/1>ann</a><div class=since>Joined 2 May 2019</div></div><ul class=permalink><li><a href=/posts/{number}>{number} June 2026</a></ul><div class=message-body>{}</div></div>",
            paragraphs(1)
        )
    };
    let menu =
        repeat(40, |number| format!("<a class=m{} href=/{number}>Board</a>", "x".repeat(number)));
    let content = read_declared(
        r#"{"@type":"DiscussionForumPosting"}"#,
        &format!("<nav>{menu}</nav><h1>Which anchor?</h1>{}", repeat(5, post)),
    )
    .content;
    assert_eq!(
        ["June 2026", "Joined"].map(|text| content.matches(text).count()),
        [5, 0],
        "{content}"
    );
}

#[test]
fn an_application_keeps_its_table_of_links_and_its_code() {
    let rows = repeat(6, |number| {
        format!("<tr><td><a href=/b/{number}>Boat {number}</a><td><a href=/o/{number}>Owner</a>")
    });
    let content = read_in_large_site(&format!(
        "<h1>Fleet</h1>{}<div class=card-menu><table><tr><th>Boat<th>Owner{rows}</table></div><div class=share-editor><pre><code class=language-sql>select 1</code></pre></div>",
        paragraphs(2)
    ));
    assert!(content.contains("Boat 6") && content.contains("```sql\nselect 1"), "{content}");
}

#[test]
fn a_carousels_copies_and_a_copy_for_small_screens_are_read_once() {
    let slide = |number| {
        format!(
            "<div class=slide><h3>Berth {number}</h3><p>Berth {number} has water, power and room for a boat of twelve metres.</p></div>"
        )
    };
    let promise = "We haul out, wash and store your boat through the whole of the winter.";
    let content = read_in_large_site(&format!(
        "<h1>Our yard</h1>{}<div class=wide><p>{promise}</p></div><div class=narrow><p>{promise}</p></div><div class=track>{}</div>{}",
        paragraphs(3),
        repeat(3, slide) + &repeat(3, slide).replace("<div", "<div aria-hidden=true"),
        paragraphs(2).replace("Paragraph", "Note")
    ));
    assert_eq!(
        [promise, "Berth 1 has", "Berth 3 has"].map(|it| content.matches(it).count()),
        [1; 3],
        "{content}"
    );
}

#[test]
fn what_a_statement_or_a_timetable_says_twice_is_read_twice() {
    let payment = |payee: &str, sum: &str| {
        format!("<div class=entry><div class=payee>{payee}</div><div class=sum>{sum}</div></div>")
    };
    let day = |number| {
        let sign = if number == 2 { '+' } else { '-' };
        let entries =
            payment("Harbour dues", "-£2.80") + &payment("Chandlery", &format!("{sign}£500.00"));
        format!("<section class=day><h2>{number} May</h2>{entries}</section>")
    };
    let hours = "Open from nine until five on weekdays, and closed on Sundays.";
    let content = read_in_large_site(&format!(
        "<h1>Your account</h1>{}{}<div class=north><h2>North</h2><p>{hours}</p></div><div class=south><h2>South</h2><p>{hours}</p></div>\
        <p class=summer>Keep the flares at a temperature of about +20 °C.</p><p class=winter>Keep the flares at a temperature of about -20 °C.</p>{}",
        paragraphs(3),
        repeat(3, day),
        paragraphs(2).replace("Paragraph", "Note")
    ));
    let counts = ["Harbour dues", "+£500.00", "-£500.00", hours, "20 °C"];
    assert_eq!(counts.map(|it| content.matches(it).count()), [3, 1, 2, 2, 2], "{content}");
}

#[test]
fn a_refrain_and_a_quotation_are_read_each_time() {
    let refrain = "Leave her, Johnny, leave her, for the voyage is long and the winds do not blow.";
    let verse = |number| {
        format!(
            "<p>Verse {number} tells how the work was hard, and the wages were low.</p><p>{refrain}</p>"
        )
    };
    let content = read_in_large_site(&format!(
        "<h1>A shanty</h1>{}{}<blockquote>{refrain}</blockquote>{}",
        paragraphs(2),
        repeat(3, verse),
        paragraphs(2)
    ));
    assert_eq!(content.matches(refrain).count(), 4, "{content}");
}

#[test]
fn a_shops_grid_stays_above_a_long_text() {
    let card = |number| {
        format!(
            "<article class=product-card><img src=/{number}.jpg><a href=/p/{number}>Deck shoe number {number}</a><p>${number}9</p></article>"
        )
    };
    let page = format!(
        "<h1>Deck shoes</h1><div class=grid>{}</div><article><h2>About deck shoes</h2>{}</article>",
        repeat(24, card),
        paragraphs(30)
    );
    let content = read_declared(r#"{"@type":"Article"}"#, &page).content;
    assert_eq!(
        (content.matches("Deck shoe number").count(), content.matches('$').count()),
        (24, 24),
        "{content}"
    );
}
