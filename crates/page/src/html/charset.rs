//! A page's encoding, by the HTML Standard's "encoding sniffing algorithm".

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252, X_USER_DEFINED};

use super::names::attribute;
use super::tokenizer::{Token, Tokenizer};
use crate::encoding::{charset, decode_as, parameter};

/// The standard looks at 1 KB first, and has the parser start again at a `<meta>` that comes later.
const PRESCAN_BYTES: usize = 64 * 1024;

/// The order of trust is a byte-order mark, `content_type`, the page's own declaration, and detection.
pub fn decode_html<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    decode_as(bytes, content_type.and_then(charset).or_else(|| declared(bytes))).text
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(bytes.get(..PRESCAN_BYTES).unwrap_or(bytes));
    let in_xml = || parameter(head.strip_prefix("<?xml")?.split_once('>')?.0, "encoding");
    let encoding = in_meta(&head).or_else(in_xml)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() })
}

fn in_meta(head: &str) -> Option<&'static Encoding> {
    let mut tokens = Tokenizer::new(head);
    loop {
        let Token::Start { name, .. } = tokens.next(|| false)? else { continue };
        let attr = |name| attribute(&tokens.attrs, name);
        match name.to_ascii_lowercase().as_str() {
            "meta" => {
                let is_pragma =
                    attr("http-equiv").is_some_and(|it| it.eq_ignore_ascii_case("content-type"));
                let named = attr("charset").and_then(|it| Encoding::for_label(it.as_bytes()));
                let found = named.or_else(|| charset(&attr("content").filter(|_| is_pragma)?));
                if found.is_some() {
                    return found;
                }
            }
            name @ ("script" | "style" | "textarea" | "title") => _ = tokens.raw_text(name),
            _ => {}
        }
    }
}
