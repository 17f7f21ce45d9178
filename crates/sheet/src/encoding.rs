//! From a text file's bytes to its text.

use tabreel_page::Decoded;

use crate::Error;

/// With `\n` for every line's end, and a note if the encoding was guessed.
pub fn decode(bytes: &[u8]) -> Result<(String, Option<String>), Error> {
    let Decoded { text, guess, had_errors } = tabreel_page::decode(bytes);
    let resave = "Save it again as \"CSV UTF-8\" or as .xlsx.";
    if had_errors || text.contains('\0') {
        return Err(Error::new("it is not text in any one encoding", resave));
    }
    let is_utf8 = |line: &[u8]| !line.is_ascii() && std::str::from_utf8(line).is_ok();
    if guess.is_some_and(|guess| guess.is_single_byte())
        && let Some(line) = bytes.split(|byte| *byte == b'\n').position(is_utf8)
    {
        return Err(Error::new(format!("line {} is UTF-8, and others are not", line + 1), resave));
    }
    let note = guess.map(|guess| format!("it is not UTF-8, and was read as {}", guess.name()));
    Ok((text.replace("\r\n", "\n").replace('\r', "\n"), note))
}
