use encoding_rs::{GBK, KOI8_R, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use tabreel_page::{decode, decode_html};

#[test]
fn text_survives_a_right_unknown_or_missing_charset() {
    let cases = [
        (WINDOWS_1252, "Les élèves préfèrent “l’été” à la mer, où ça coûte 5 €."),
        (WINDOWS_1251, "Прилив поднимает воду в заливе два раза в сутки."),
        (KOI8_R, "Прилив поднимает воду в заливе два раза в сутки."),
        (SHIFT_JIS, "潮は一日に二回、港の水を高くします。"),
        (GBK, "潮水每天两次涨落，港口里的船只也随着上下起伏。"),
    ];
    for (encoding, text) in cases {
        assert_eq!(decode(&encoding.encode(text).0).text, text);
        for label in [encoding.name(), "nonsense"] {
            let html = format!("{}<meta charset={label}><p>{text}", "<link rel=x>".repeat(500));
            assert_eq!(decode_html(&encoding.encode(&html).0, None), html, "{label}");
        }
    }
}

#[test]
fn a_page_is_decoded_in_the_order_of_the_html_standard() {
    // These bytes are "é" in UTF-8, and other letters in each of the other encodings.
    let cases = [
        ("", None, "é"),
        ("<META CHARSET='KOI8-R'>", None, "ц╘"),
        ("<meta content='text/html; charset = koi8-r' http-equiv=Content-Type>", None, "ц╘"),
        ("<?xml version='1.0' encoding='koi8-r'?>", None, "ц╘"),
        ("<meta charset=nonsense><meta charset=koi8-r>", None, "ц╘"),
        ("<meta charset=koi8-r>", Some("text/html"), "ц╘"),
        ("<meta charset=koi8-r>", Some("text/html; Charset=\"windows-1251\""), "Г©"),
        ("\u{feff}<meta charset=koi8-r>", Some("text/html; charset=windows-1251"), "é"),
        ("<meta charset=utf-16>", None, "é"),
        ("<meta charset=x-user-defined>", None, "Ã©"),
        ("<meta name=about content='charset=koi8-r'>", None, "é"),
        ("<!-- <meta charset=koi8-r> --><script>'<meta charset=koi8-r>'</script>", None, "é"),
    ];
    for (head, content_type, expected) in cases {
        let html = format!("{head}<p>é");
        let text = decode_html(html.as_bytes(), content_type);
        assert_eq!(text.rsplit('>').next(), Some(expected), "{head} {content_type:?}");
    }
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_is_dropped() {
    let marked = "\u{feff}Größe";
    for bytes in [
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        let decoded = decode(&bytes);
        assert_eq!((&*decoded.text, decoded.guess), ("Größe", None));
    }
}
