//! A batch of orders on the test site, which counts each one that it is sent.

use std::process::Child;

use crate::{Site, User};

pub struct Orders {
    pub site: Site,
    pub user: User,
}

impl Orders {
    pub const COMMAND: [&str; 6] =
        ["run", "order.nav.yaml", "--rows", "rows.csv", "--out", "out.csv"];

    pub fn new(user: User, references: &[impl AsRef<str>]) -> Self {
        let site = Site::start();
        user.save(
            "order.nav.yaml",
            include_str!("order.nav.yaml").replace("ADDRESS", &site.url("/order")),
        );
        let rows: String =
            references.iter().map(|reference| format!("{}\n", reference.as_ref())).collect();
        user.save("rows.csv", format!("reference\n{rows}"));
        Self { site, user }
    }

    pub fn start(&self, flags: &[&str]) -> Child {
        self.user.command(&[&Self::COMMAND, flags, &["--json"]].concat()).spawn().unwrap()
    }

    /// How often the site has been sent this order.
    pub fn count(&self, reference: &str) -> usize {
        self.site.count(&format!("/ordered/{reference}/"))
    }

    pub fn await_order(&self, reference: &str) {
        crate::until(reference, || (self.count(reference) > 0).then_some(()));
    }

    pub fn results(&self) -> String {
        std::fs::read_to_string(self.user.path("out.csv")).unwrap_or_default()
    }

    /// Each result's reference and status, sorted.
    pub fn statuses(&self) -> Vec<String> {
        let start = |line: &str| line.split(',').take(2).collect::<Vec<_>>().join(" ");
        let mut all: Vec<_> = self.results().lines().skip(1).map(start).collect();
        all.sort();
        all
    }
}
