//! The strings that a PDF holds outside its pages' content, such as its title and a field's value.

/// What PDFDocEncoding has from the byte 0x80. It is otherwise Latin-1.
const HIGH: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub(super) fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let letter = |&byte: &u8| {
        byte.checked_sub(0x80).and_then(|at| HIGH.chars().nth(at.into())).unwrap_or(byte.into())
    };
    let text = match bytes {
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => bytes.iter().map(letter).collect(),
    };
    text.replace(|c: char| c.is_control() && !c.is_whitespace(), "")
}
