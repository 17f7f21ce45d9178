//! One-time codes.

use std::time::Duration;

use data_encoding::BASE32;
use tabreel_runner::Totp;

#[test]
fn totp_codes_are_those_of_rfc_6238() {
    for (time, codes) in [
        (59, ["94287082", "46119246", "90693936"]),
        (1_111_111_109, ["07081804", "68084774", "25091201"]),
        (1_111_111_111, ["14050471", "67062674", "99943326"]),
        (1_234_567_890, ["89005924", "91819424", "93441116"]),
        (2_000_000_000, ["69279037", "90698825", "38618901"]),
        (20_000_000_000, ["65353130", "77737706", "47863826"]),
    ] {
        for ((algorithm, length), code) in
            [("SHA1", 20), ("sha256", 32), ("SHA512", 64)].into_iter().zip(codes)
        {
            let seed = BASE32.encode(&"1234567890".repeat(7).as_bytes()[..length]);
            let given =
                format!("otpauth://totp/Shop:ann?secret={seed}&digits=8&algorithm={algorithm}");
            let stored = Totp::parse(&given).unwrap().address();
            assert_eq!(Totp::parse(&stored).unwrap().code_at(Duration::from_secs(time)), code);
        }
    }
}

#[test]
fn a_totp_seed_is_taken_as_people_paste_it_and_nothing_else_is() {
    let pasted = Totp::parse(" gezd gnbv gy3t qojq-GEZD GNBV GY3T QOJQ\n").unwrap();
    assert_eq!(pasted.code_at(Duration::from_secs(59)), "287082");
    assert!(Totp::parse("GEZDGNBVGY3TQOJQGEZDGNBVGZ").is_ok());
    for wrong in [
        "234567",
        "my p4ssword is long 1!",
        "otpauth://hotp/x?secret=GEZDGNBVGY3TQOJQ",
        "otpauth://totp/x?issuer=GEZDGNBVGY3TQOJQ",
        "otpauth://totp/x?secret=GEZDGNBVGY3TQOJQ&period=0",
        "otpauth://totp/x?secret=GEZDGNBVGY3TQOJQ&digits=30",
        "otpauth://totp/x?secret=GEZDGNBVGY3TQOJQ&algorithm=MD5",
    ] {
        let message = Totp::parse(wrong).err().unwrap().to_string();
        assert!(!message.contains("GEZD") && !message.contains(wrong), "{message}");
    }
}

#[test]
fn a_totp_code_that_is_about_to_expire_is_not_used() {
    let totp = Totp::parse("otpauth://totp/x?secret=GEZDGNBVGY3TQOJQ&period=60").unwrap();
    let waits = [0, 28, 55, 57].map(|time| totp.wait_at(Duration::from_secs(time)).as_secs());
    assert_eq!(waits, [0, 0, 0, 3]);
}
