#![cfg(test)]

mod checking;
mod drafts;
mod editing;
mod exporting;
mod importing;
mod locks;
mod saving;
mod templates;

use tabreel_script::{Document, Syntax};

const HEAD: &str = "name: Test\nstart_url: http://127.0.0.1/\n";

fn yaml(rest: &str) -> Document {
    Document::parse(&format!("{HEAD}{rest}"), Syntax::Yaml).unwrap()
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases: 200,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
