//! What a block of CSS declarations says about being seen, and about being struck out.

/// A set of ways in which declarations hide an element, or undo its hiding.
pub(super) type Ways = u8;
pub(super) const DISPLAY: Ways = 1;
pub(super) const VISIBILITY: Ways = 2;
pub(super) const OPACITY: Ways = 4;
/// Off screen, clipped away or without size.
pub(super) const BOX: Ways = 8;
/// Its text has no size or no colour. Descendants can set their own.
pub(super) const TEXT: Ways = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Colour {
    Rgb([u8; 3]),
    Transparent,
    /// An image, a variable or anything else that takes a browser to work out.
    Unknown,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Declarations {
    pub hides: Ways,
    pub shows: Ways,
    pub important: bool,
    pub strikes: Option<bool>,
    pub colour: Option<Colour>,
    pub background: Option<Colour>,
}

impl Declarations {
    pub fn parse(block: &str) -> Self {
        let mut found = Self::default();
        let (mut animated, mut clipped, mut tiny, mut padded) = (false, false, false, false);
        for (name, value) in block.split(';').filter_map(|line| line.split_once(':')) {
            let (value, important) =
                value.split_once('!').map_or((value, false), |(value, _)| (value, true));
            let value = value.trim_ascii();
            let is = |word: &str| value.eq_ignore_ascii_case(word);
            let below = |limit: f32| pixels(value).is_some_and(|size| size < limit);
            let mut buffer = [0; 24];
            let (way, hides) = match lower(name.trim_ascii(), &mut buffer) {
                b"display" => (DISPLAY, is("none")),
                b"visibility" | b"content-visibility" => {
                    (VISIBILITY, is("hidden") || is("collapse"))
                }
                b"opacity" => (OPACITY, below(0.05)),
                b"font-size" if below(2.0) => (TEXT, true),
                b"left" | b"top" | b"right" | b"margin-left" | b"margin-top" | b"text-indent"
                    if below(-900.0) =>
                {
                    (BOX, true)
                }
                b"clip" if is_empty_rect(value) => (BOX, true),
                b"clip-path" if is("inset(50%)") || is("inset(100%)") || is("circle(0)") => {
                    (BOX, true)
                }
                b"transform" if is("scale(0)") || value.contains("(-9999") => (BOX, true),
                name => {
                    match name {
                        b"height" | b"max-height" | b"width" | b"max-width" if below(1.5) => {
                            tiny = true
                        }
                        b"max-height" => found.shows |= BOX,
                        b"overflow" | b"overflow-y" => clipped = is("hidden") || is("clip"),
                        b"padding-bottom" | b"padding-top" => padded |= !below(1.0),
                        b"transition" | b"transform" | b"animation" | b"animation-name"
                        | b"will-change" => animated = true,
                        b"text-decoration" | b"text-decoration-line" => {
                            found.strikes = Some(value.contains("line-through"))
                        }
                        b"color" => found.colour = Some(colour(value)),
                        b"background" | b"background-color" => {
                            found.background = Some(colour(value))
                        }
                        b"background-image" | b"text-shadow" => {
                            found.background = Some(Colour::Unknown)
                        }
                        b"position" if is("absolute") || is("fixed") => {
                            found.background = found.background.or(Some(Colour::Unknown));
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            found.important |= important && hides;
            found.hides = if hides { found.hides | way } else { found.hides & !way };
            found.shows = if hides { found.shows & !way } else { found.shows | way };
        }
        if tiny && clipped && !padded {
            found.hides |= BOX;
        }
        // What fades or slides in is shown by scrolling or by a disclosure.
        if animated && (tiny || found.hides & OPACITY != 0) {
            found.hides &= DISPLAY;
        }
        let is_blank = match (found.colour, found.background) {
            (Some(Colour::Transparent), background) => background != Some(Colour::Unknown),
            (Some(Colour::Rgb(text)), Some(Colour::Rgb(background))) => alike(text, background),
            _ => false,
        };
        found.hides |= if is_blank { TEXT } else { 0 };
        found
    }
}

pub(super) fn alike(one: [u8; 3], other: [u8; 3]) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) < 8)
}

pub(super) fn colour(value: &str) -> Colour {
    let mut buffer = [0; 24];
    match lower(value, &mut buffer) {
        b"white" => Colour::Rgb([255; 3]),
        b"black" => Colour::Rgb([0; 3]),
        b"transparent" | b"none" => Colour::Transparent,
        [b'#', digits @ ..] => {
            let digit = |at: usize| Some(char::from(*digits.get(at)?).to_digit(16)? as u8);
            let channel = |at: usize| match digits.len() {
                3 => Some(digit(at)? * 17),
                6 => Some(digit(at * 2)? * 16 + digit(at * 2 + 1)?),
                _ => None,
            };
            rgb([0, 1, 2].map(channel))
        }
        _ => {
            let Some(("rgb" | "rgba", list)) = value.split_once('(') else {
                return Colour::Unknown;
            };
            let mut numbers = list.split([',', ' ', '/', ')']).filter(|part| !part.is_empty());
            let channels = [(); 3].map(|()| numbers.next()?.parse().ok());
            match numbers.next().map(str::parse::<f32>) {
                Some(Ok(0.0)) => Colour::Transparent,
                None | Some(Ok(1.0)) => rgb(channels),
                Some(_) => Colour::Unknown,
            }
        }
    }
}

fn rgb(channels: [Option<u8>; 3]) -> Colour {
    match channels {
        [Some(red), Some(green), Some(blue)] => Colour::Rgb([red, green, blue]),
        _ => Colour::Unknown,
    }
}

fn pixels(value: &str) -> Option<f32> {
    let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let scale = match value.get(number.len()..)? {
        "" | "px" | "pt" => 1.0,
        // A carousel moves its slides by whole widths, which is not far off screen.
        "%" if number.starts_with('-') => 0.5,
        _ => 16.0,
    };
    number.parse::<f32>().ok().map(|number| number * scale)
}

fn is_empty_rect(value: &str) -> bool {
    let sides = value.strip_prefix("rect(").map(|list| list.split([',', ' ', ')']));
    sides.is_some_and(|mut sides| sides.all(|side| matches!(side, "" | "0" | "0px" | "1px")))
}

/// Empty for a word that is longer than any we know.
fn lower<'a>(word: &str, buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(buffer) = buffer.get_mut(..word.len()) else { return &[] };
    buffer.copy_from_slice(word.as_bytes());
    buffer.make_ascii_lowercase();
    buffer
}
