//! Keys by name, as on a US keyboard.

use schemars::JsonSchema;
use serde::Serialize;

const NAMED: [(&str, u32); 14] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
];
/// What each key types without and with Shift, its `code` and its `keyCode`.
const SIGNS: [(&str, &str, u32); 11] = [
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
/// What the keys 0 to 9 type with Shift.
const ABOVE_DIGITS: &str = ")!@#$%^&*(";

/// The keys that are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Modifiers {
    pub alt_key: bool,
    pub ctrl_key: bool,
    pub meta_key: bool,
    pub shift_key: bool,
}

/// A key, with any that are held down for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    key: String,
    code: String,
    number: u32,
    modifiers: Modifiers,
}

/// A press, as a page's `KeyboardEvent` describes it.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeyEvent {
    pub key: String,
    pub code: String,
    pub key_code: u32,
    pub which: u32,
    #[serde(flatten)]
    pub modifiers: Modifiers,
}

impl Modifiers {
    /// Such as `Control+Shift`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut held = Self::default();
        for name in text.split('+').map(str::trim).filter(|name| !name.is_empty()) {
            *match name.to_lowercase().as_str() {
                "alt" | "option" => &mut held.alt_key,
                "control" | "ctrl" => &mut held.ctrl_key,
                "meta" | "cmd" | "command" => &mut held.meta_key,
                "controlormeta" if cfg!(target_os = "macos") => &mut held.meta_key,
                "controlormeta" => &mut held.ctrl_key,
                "shift" => &mut held.shift_key,
                _ => return None,
            } = true;
        }
        Some(held)
    }
}

impl Chord {
    /// Such as `Enter`, `a` or `Control+Shift+K`.
    pub fn parse(text: &str) -> Option<Self> {
        let (held, key) = match text.strip_suffix('+') {
            Some(held) => (held, "+"),
            None => text.rsplit_once('+').unwrap_or(("", text)),
        };
        let modifiers = Modifiers::parse(held)?;
        let key = if key == " " { key } else { key.trim() };
        let mut letters = key.chars();
        let chord = match (letters.next()?, letters.next()) {
            (letter, None) if modifiers.shift_key => Self::typing(letter.to_ascii_uppercase()),
            (letter, None) if modifiers != Modifiers::default() => {
                Self::typing(letter.to_ascii_lowercase())
            }
            (letter, None) => Self::typing(letter),
            _ => Self::named(&key.to_lowercase())?,
        };
        Some(Self { modifiers, ..chord })
    }

    pub(crate) fn typing(letter: char) -> Self {
        let capital = letter.to_ascii_uppercase();
        let (code, number) = match letter {
            '\n' => return Self::named("enter").unwrap_or_else(|| Self::typing(' ')),
            ' ' => ("Space".to_owned(), 32),
            _ if letter.is_ascii_digit() => (format!("Digit{letter}"), letter as u32),
            _ if letter.is_ascii_alphabetic() => (format!("Key{capital}"), capital as u32),
            _ => sign_key(letter).unwrap_or_default(),
        };
        Self { key: letter.to_string(), code, number, modifiers: Modifiers::default() }
    }

    fn named(name: &str) -> Option<Self> {
        let name = match name {
            "space" => return Some(Self::typing(' ')),
            "esc" => "escape".to_owned(),
            "return" => "enter".to_owned(),
            "up" | "down" | "left" | "right" => format!("arrow{name}"),
            _ => name.to_owned(),
        };
        let function = name
            .strip_prefix('f')
            .and_then(|number| number.parse().ok())
            .filter(|number| (1..=12).contains(number));
        let known = || {
            NAMED
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(&name))
                .map(|(key, number)| ((*key).to_owned(), *number))
        };
        let (key, number) =
            function.map(|number: u32| (format!("F{number}"), 111 + number)).or_else(known)?;
        Some(Self { code: key.clone(), key, number, modifiers: Modifiers::default() })
    }

    pub(crate) fn event(&self) -> KeyEvent {
        KeyEvent {
            key: self.key.clone(),
            code: self.code.clone(),
            key_code: self.number,
            which: self.number,
            modifiers: self.modifiers,
        }
    }
}

fn sign_key(sign: char) -> Option<(String, u32)> {
    if let Some(digit) = ABOVE_DIGITS.find(sign) {
        return Some((format!("Digit{digit}"), 48 + digit as u32));
    }
    let (_, code, number) = SIGNS.iter().find(|(signs, ..)| signs.contains(sign))?;
    Some(((*code).to_owned(), *number))
}
