use tabreel_page::Page;

use crate::visible;

#[test]
fn text_that_nobody_could_see_is_hidden() {
    let styles = [
        "display:none",
        "visibility: hidden",
        "opacity:0",
        "font-size:0",
        "position:absolute;left:-9999px",
        "height:0;overflow:hidden",
        "color:transparent",
        "color:#fff",
        "color:#123;background:#123",
        "clip:rect(0,0,0,0)",
    ];
    for style in styles {
        for html in [
            format!("<p>seen<p style='{style}'>secret"),
            format!("<style>body .x{{{style}}}</style><p>seen<p class=x>secret"),
        ] {
            assert_eq!(visible(&Page::parse(&html, None)), "seen", "{html}");
        }
    }
    assert_eq!(
        visible(&Page::parse("<p>seen<p hidden>secret</p><dialog>secret</dialog>", None)),
        "seen"
    );
}

#[test]
fn text_that_a_person_could_get_to_is_not() {
    let pages = [
        "<div role=tabpanel hidden>seen</div>",
        "<button aria-controls=a></button><div id=a style=display:none>seen</div>",
        "<style>.a{display:none}.open .a{display:block}</style><p class=a>seen",
        "<style>@media print{p{display:none}}@media (max-width:600px){p{display:none}}</style><p>seen",
        "<div style=background:#000><p style=color:#fff>seen",
        "<div style='width:300%;left:-100%'>seen</div>",
        "<main style=opacity:0>seen</main>",
        "<style>.box{visibility:hidden}</style><div class=box><div class=box><h1>seen</h1></div></div>",
    ];
    for html in pages {
        assert_eq!(visible(&Page::parse(html, None)), "seen", "{html}");
    }
}

#[test]
fn a_long_hidden_notice_does_not_pass_for_a_cloaked_page() {
    let html = format!(
        "<h1>seen</h1><div style=display:none><h1>Privacy</h1>{}</div>",
        "<p>We value it.".repeat(200)
    );
    assert_eq!(visible(&Page::parse(&html, None)), "seen");
}

#[test]
fn a_cloak_is_known_by_the_pages_title_among_large_menus() {
    let shows = |headline: &str| {
        let (menu, text) = ("<li>A long entry of the menu".repeat(200), "<p>Crisp.".repeat(40));
        let html = format!(
            "<title>Almond thins, 150 g</title><ul>{menu}</ul><div style=display:none><h1>{headline}</h1>{text}</div>"
        );
        visible(&Page::parse(&html, None)).contains("Crisp")
    };
    assert_eq!(["Almond thins", "Your privacy matters"].map(shows), [true, false]);
}
