//! Bytes to text. `encoding_rs` decodes, and `chardetng` guesses where nothing names the encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

#[derive(Debug)]
pub struct Decoded<'a> {
    /// Without its byte-order mark.
    pub text: Cow<'a, str>,
    /// The encoding, if the bytes are not UTF-8 and nothing named it.
    pub guess: Option<&'static Encoding>,
    /// Whether bytes that do not fit the encoding were replaced.
    pub had_errors: bool,
}

/// The text of any file that a person may have saved.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    decode_as(bytes, None)
}

/// The text of a response or a MIME part, whose `Content-Type` may name its encoding.
pub fn decode_body<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    decode_as(bytes, content_type.and_then(charset)).text
}

/// A byte-order mark outranks `declared`, as the Encoding Standard says.
pub(crate) fn decode_as<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Decoded<'a> {
    let named = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(declared);
    // The detector would say UTF-8 too, but only after it had scored every other encoding.
    let guess = (named.is_none() && Encoding::utf8_valid_up_to(bytes) < bytes.len()).then(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    });
    let (text, _, had_errors) = named.or(guess).unwrap_or(UTF_8).decode(bytes);
    Decoded { text, guess, had_errors }
}

/// The encoding that a value such as `text/html; charset=koi8-r` names.
pub(crate) fn charset(content_type: &str) -> Option<&'static Encoding> {
    parameter(content_type, "charset")
}

pub(crate) fn parameter(text: &str, name: &str) -> Option<&'static Encoding> {
    let text = text.to_ascii_lowercase();
    let value = text.split(name).skip(1).find_map(|rest| rest.trim_start().strip_prefix('='))?;
    let label = value.split(['"', '\'', ';', ' ']).find(|word| !word.is_empty())?;
    Encoding::for_label(label.as_bytes())
}
