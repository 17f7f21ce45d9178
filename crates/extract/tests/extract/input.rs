use tabreel_extract::{Document, Error, Options, PageType, extract_input, load};
use tabreel_page::MAX_PAGE_BYTES;

fn read(bytes: &[u8]) -> Result<Document, Error> {
    extract_input(&load(bytes, None, None)?, &Options::default())
}

/// A PDF with a page for each content stream.
fn pdf(streams: &[&str]) -> Vec<u8> {
    let kids: String = (0..streams.len()).map(|page| format!("{} 0 R ", 5 + page * 2)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", streams.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
        "<</Title(Tide tables)/Author(Ada Shore)/CreationDate(D:20240503120000Z)>>".into(),
    ];
    for stream in streams {
        let contents = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {contents} 0 R/Resources<</Font<</F 3 0 R>>>>>>"));
        objects.push(format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(&objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{index}trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{start}\n%%EOF").into()
}

const TEXT: &str = "BT /F 12 Tf 50 700 Td (The *tide* rises) Tj 0 -14 Td (twice a day.) Tj ET";

#[test]
fn a_text_file_that_quotes_a_charset_is_not_decoded_by_it() {
    let text = "Écrivez <meta charset=koi8-r> en tête.";
    assert_eq!(read(text.as_bytes()).unwrap().content, text);
}

#[test]
fn a_pdf_gives_its_text_and_metadata() {
    let document = read(&pdf(&[TEXT, "BT /F 12 Tf 50 700 Td (Page two.) Tj ET"])).unwrap();
    assert_eq!(document.content, "The \\*tide\\* rises twice a day.\n\nPage two.");
    assert_eq!(
        [document.title, document.author, document.published].map(Option::unwrap),
        ["Tide tables", "Ada Shore", "2024-05-03"]
    );
    assert_eq!((document.page_type, document.warnings), (PageType::Pdf, vec![]));
}

#[test]
fn unreadable_pages_of_a_pdf_are_reported_and_the_rest_is_kept() {
    let document = read(&pdf(&["", "BT /Missing 12 Tf (x) Tj ET", TEXT])).unwrap();
    assert!(document.content.contains("twice a day"));
    assert!(
        document.warnings[0].incomplete && document.warnings[0].message.contains("2 of 3 pages")
    );
    assert!(matches!(read(&pdf(&[TEXT])[..200]), Err(Error::BrokenPdf(_))));
}

#[test]
fn a_file_that_is_no_page_is_named() {
    let files: [(&[u8], &str); 4] = [
        (b"\x89PNG\r\n", "a PNG image"),
        (b"PK\x03\x04", "a ZIP archive"),
        (b" \n", "an empty file"),
        (b"\x01\x02\x03\x04\x05", "binary data"),
    ];
    for (bytes, name) in files {
        assert!(read(bytes).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    assert_eq!(read(&vec![b'a'; MAX_PAGE_BYTES + 1]).unwrap_err().kind().as_str(), "too_large");
}

#[test]
fn fragments_are_pages_and_text_files_stay_as_they_are() {
    assert_eq!(
        read(b"\xef\xbb\xbfIntro<BR>\r\n<B>caf\xc3\xa9</B>").unwrap().content,
        "Intro  \n**café**"
    );
    assert_eq!(read(b"# Notes\r\n\r\n  a < b\r\n").unwrap().content, "# Notes\n\n  a < b");
}

#[test]
fn a_pdf_that_leads_round_in_a_circle_loses_only_that_page() {
    // Each change keeps its length, and so the file's index.
    let sound = String::from_utf8(pdf(&[TEXT, "/X Do"])).unwrap();
    for (from, to) in [
        (
            "600 800]/Contents 8 0 R/Resources<</Font<</F 3",
            "6 80]/Contents 8 0 R/Resources<</XObject<</X 8",
        ),
        ("2 0 R/MediaBox[0 0 600 800]/Contents 8", "7 0 R/Mediabix[0 0 600 800]/Contents 8"),
    ] {
        let changed = sound.replace(from, to);
        assert!(changed != sound && changed.len() == sound.len());
        let document = read(changed.as_bytes()).unwrap();
        assert!(document.content.contains("twice a day"));
        assert!(document.warnings[0].message.contains("1 of 2 pages, first page 2"));
    }
}
