use tabreel_extract::{Document, Error, Options, extract_input, load};
use tabreel_page::MAX_PAGE_BYTES;

pub fn read(bytes: &[u8]) -> Result<Document, Error> {
    extract_input(&load(bytes, None, None)?, &Options::default())
}

#[test]
fn a_text_file_that_quotes_a_charset_is_not_decoded_by_it() {
    let text = "Écrivez <meta charset=koi8-r> en tête.";
    assert_eq!(read(text.as_bytes()).unwrap().content, text);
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
