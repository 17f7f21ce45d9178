use serde_json::json;
use tabreel_library::bookmarks;

const HTML: &str = r#"<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
    <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bookmarks bar</H3>
    <DL><p>
        <DT><H3>Sea &amp; shore</H3>
        <DD>What this folder is for
        <DL><p>
            <DT><H3>Empty</H3>
            <DL><p>
            </DL><p>
            <DT><H3>Cafés</H3>
            <DL><p>
                <DT><A HREF="https://example.org/a?x=1&amp;y=2" ADD_DATE="1700000000">Harbour café</A>
            </DL><p>
            <DT><A HREF="https://me:secret@example.org/b" TAGS="tides,maps">Tables</A>
            <DD>For the winter
        </DL><p>
        <DT><A HREF="javascript:void(0)">A bookmarklet</A>
        <DT><A HREF="https://example.org/c"></A>
    </DL><p>
</DL><p>
"#;

fn lines(bytes: &[u8]) -> Vec<String> {
    assert!(bookmarks::begins(bytes));
    let found = bookmarks::read(bytes).unwrap();
    assert_eq!(found.others, 1);
    assert_eq!(found.pages[0].added.unwrap().as_second(), 1_700_000_000);
    found.pages.iter().map(|it| format!("{} {} {:?}", it.url, it.title, it.tags)).collect()
}

#[test]
fn folders_become_tags_however_the_file_was_saved() {
    let expected = [
        r#"https://example.org/a?x=1&y=2 Harbour café ["Sea & shore", "Cafés"]"#,
        r#"https://example.org/b Tables ["Sea & shore", "tides", "maps"]"#,
        "https://example.org/c https://example.org/c []",
    ];
    let wide: Vec<u8> =
        format!("\u{feff}{HTML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (windows, closed) = (
        HTML.replace('\n', "\r\n"),
        HTML.replace("</A>", "</a></dt>").replace("</H3>", "</h3></dt>"),
    );
    for bytes in [HTML.as_bytes(), &wide, windows.as_bytes(), closed.as_bytes()] {
        assert_eq!(lines(bytes), expected);
    }
    let pages = bookmarks::read(HTML.as_bytes()).unwrap().pages;
    assert_eq!(
        [&pages[0].description, &pages[1].description],
        [&None, &Some("For the winter".into())]
    );
    assert!(!bookmarks::begins(b"<!doctype html><dl><dt>A term<dd>Its meaning</dl>"));
}

#[test]
fn chrome_and_firefox_have_json_of_their_own() {
    let page = json!({ "name": "Tables", "url": "https://example.org/", "date_added": "13344473600000000" });
    let bar = json!([{ "name": "Sea", "children": [page] }, { "name": "Flags", "url": "chrome://flags" }]);
    let chrome =
        json!({ "roots": { "bookmark_bar": { "name": "Bookmarks bar", "children": bar } } });
    let page = json!({ "title": "Tables", "uri": "https://example.org/", "dateAdded": 1_700_000_000_000_000_i64 });
    let menu = json!([{ "title": "Sea", "children": [page] }, { "title": "Recent", "uri": "place:sort=8" }]);
    let firefox = json!({ "type": "text/x-moz-place-container", "children": [{ "title": "menu", "children": menu }] });
    for file in [chrome, firefox] {
        assert_eq!(lines(file.to_string().as_bytes()), [r#"https://example.org/ Tables ["Sea"]"#]);
    }
}
