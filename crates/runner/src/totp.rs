//! Time-based one-time codes (RFC 6238), and the ways in which people are given their seeds.

use std::time::Duration;

use data_encoding::BASE32_NOPAD;
use ring::hmac;
use url::Url;

use crate::Error;

/// A code has to last through the steps that send it.
const LEAST_LIFE: Duration = Duration::from_secs(5);
/// Services use 10 bytes or more. Anything much shorter is a code or a password, given by mistake.
const SHORTEST_SEED: usize = 8;
static ALGORITHMS: [(&str, &hmac::Algorithm); 3] = [
    ("SHA1", &hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY),
    ("SHA256", &hmac::HMAC_SHA256),
    ("SHA512", &hmac::HMAC_SHA512),
];

pub struct Totp {
    seed: Vec<u8>,
    digits: u32,
    /// In seconds.
    period: u64,
    algorithm: (&'static str, &'static hmac::Algorithm),
}

impl Totp {
    pub fn is_address(value: &str) -> bool {
        value.trim_start().get(..10).is_some_and(|start| start.eq_ignore_ascii_case("otpauth://"))
    }

    /// From an `otpauth://` address, or from base32 in any case and grouping. No error repeats the value.
    pub fn parse(value: &str) -> Result<Self, Error> {
        let fault = |what: &str| {
            let hint = "Give the key that the site shows beside its QR code, or the otpauth://totp/ address in that code.";
            Error::invalid(format!("that is no TOTP seed: {what}"), hint)
        };
        let url = Url::parse(value.trim()).ok().filter(|_| Self::is_address(value));
        if url.as_ref().is_some_and(|url| !url.authority().eq_ignore_ascii_case("totp")) {
            return Err(fault("only time-based codes can be made"));
        }
        let given = |name: &str, usual: &str| {
            let mut pairs = url.iter().flat_map(Url::query_pairs);
            let found = pairs.find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map_or(usual.to_owned(), |(_, value)| value.into_owned())
        };
        let seed = decoded(&given("secret", if url.is_some() { "" } else { value }));
        let name = given("algorithm", "SHA1").replace('-', "");
        let algorithm = ALGORITHMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        let digits = given("digits", "6").parse().ok().filter(|digits| (6..=10).contains(digits));
        let period =
            given("period", "30").parse().ok().filter(|period| (1..=3600).contains(period));
        Ok(Self {
            seed: seed.ok_or_else(|| {
                fault("it needs 13 or more of the letters A to Z and the digits 2 to 7")
            })?,
            digits: digits.ok_or_else(|| fault("`digits` has to be from 6 to 10"))?,
            period: period.ok_or_else(|| fault("`period` has to be from 1 to 3600"))?,
            algorithm: *algorithm
                .ok_or_else(|| fault("`algorithm` has to be SHA1, SHA256 or SHA512"))?,
        })
    }

    /// As it is stored.
    pub fn address(&self) -> String {
        let (Self { digits, period, algorithm: (algorithm, _), .. }, seed) = (self, self.seed());
        format!(
            "otpauth://totp/?secret={seed}&digits={digits}&period={period}&algorithm={algorithm}"
        )
    }

    /// `time` is counted from 1970.
    pub fn code_at(&self, time: Duration) -> String {
        let counter = (time.as_secs() / self.period).to_be_bytes();
        let tag = hmac::sign(&hmac::Key::new(*self.algorithm.1, &self.seed), &counter);
        let offset = tag.as_ref().last().map_or(0, |last| usize::from(last & 0xf));
        let bytes = tag.as_ref().iter().skip(offset).take(4);
        let number = bytes.fold(0, |number, byte| number << 8 | u64::from(*byte)) & 0x7fff_ffff;
        format!("{:01$}", number % 10u64.pow(self.digits), self.digits as usize)
    }

    /// How long to wait for a code that is not about to expire.
    pub fn wait_at(&self, time: Duration) -> Duration {
        let left = Duration::from_secs((time.as_secs() / self.period + 1) * self.period) - time;
        if left < LEAST_LIFE.min(Duration::from_secs(self.period) / 2) {
            left
        } else {
            Duration::ZERO
        }
    }

    pub(crate) fn seed(&self) -> String {
        BASE32_NOPAD.encode(&self.seed)
    }
}

/// Some services make a seed from random letters, so that its last ones need not fill a byte.
fn decoded(base32: &str) -> Option<Vec<u8>> {
    let mut letters = base32.replace(|it: char| it.is_whitespace() || "-=".contains(it), "");
    letters.make_ascii_uppercase();
    let length = letters.len() * 5 / 8;
    letters += &"A".repeat(letters.len().next_multiple_of(8) - letters.len());
    let mut seed = BASE32_NOPAD.decode(letters.as_bytes()).ok()?;
    seed.truncate(length);
    (length >= SHORTEST_SEED).then_some(seed)
}
