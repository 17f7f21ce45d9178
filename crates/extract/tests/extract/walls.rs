use crate::{in_site, paragraphs, read};

fn gates(html: &str) -> Vec<&'static str> {
    read(html)
        .warnings
        .iter()
        .filter(|warning| warning.incomplete)
        .map(|warning| warning.kind.as_str())
        .collect()
}

#[test]
fn gates_make_a_read_incomplete() {
    assert_eq!(
        gates(&in_site("<h1>Welcome back</h1><form><input name=user><input type=password></form>")),
        ["login_wall"]
    );
    assert_eq!(
        gates(&in_site(&format!(
            "{}<p>Subscribe to continue reading this story.</p>",
            paragraphs(5)
        ))),
        ["login_wall"]
    );
    assert_eq!(gates("<title>Just a moment...</title><p>Verify you are human."), ["bot_check"]);
    assert_eq!(gates("<div id=root></div><script src=app.js></script>"), ["needs_scripts"]);
    let stripped =
        format!("<meta name=description content='{}'><div id=root></div>", "Tides. ".repeat(20));
    assert_eq!(gates(&stripped), ["needs_scripts"]);
}

#[test]
fn a_page_about_gates_or_with_a_login_box_is_complete() {
    let about = format!(
        "<p>Some sites ask whether you are human, or say: log in to continue.</p>{}",
        paragraphs(8)
    );
    assert!(gates(&in_site(&about)).is_empty());
    assert!(gates(&format!("<header><input type=password></header>{}", paragraphs(1))).is_empty());
}
