use tabreel_page::{Page, Selector};

fn matching(selector: &str) -> Result<String, String> {
    let html =
        "<main class='wide page'><p data-key=turn-1>a</p><div id=box><p>b</p></div></main><p>c";
    let (page, selector) = (Page::parse(html, None), Selector::try_from(selector.to_owned())?);
    let all = page.descendants(page.root());
    let found: Vec<_> = all.filter(|&node| selector.matches(&page, node)).collect();
    assert!(found.is_empty() || selector.may_match_in(&page));
    Ok(found.into_iter().map(|node| page.text(node)).collect())
}

#[test]
fn a_selector_finds_its_elements() {
    for (selector, expected) in [
        ("P", "abc"),
        ("main.page\n\tp", "ab"),
        (".page > p", "a"),
        ("main>#box>p", "b"),
        ("[data-key^='turn-'], body > p", "ac"),
        (".wid p", ""),
        ("", ""),
    ] {
        assert_eq!(matching(selector).unwrap().trim(), expected, "{selector}");
    }
}

#[test]
fn what_is_not_understood_is_refused() {
    for selector in ["p:hover", "p + p", "> p", "main >", "main >, p", "[data-key"] {
        assert!(matching(selector).unwrap_err().contains(selector), "{selector}");
    }
}
