//! Reading a page as a user would, in a background tab of their logged-in browser, and judging the result.

use std::path::PathBuf;

use serde_json::{Value, json};
use tabreel_testbed::{Chromium, User};

use crate::expected::{Expected, Finding};
use crate::markdown::render;

pub const HEADER: &str =
    "| Application | Page | Compared | Found | `complete` | Verdict |\n|---|---|---|---|---|---|";
/// More than any list here has.
const MOST_PAGES: usize = 10;

pub struct Reader {
    pub application: &'static str,
    browser: Chromium,
    pub user: User,
    /// The tab that stays in front.
    front: String,
    /// Where to keep each reading.
    folder: Option<PathBuf>,
    verdicts: Vec<Verdict>,
    /// What each page that was not whole lacked.
    notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Whole,
    Partial,
    Wrong(&'static str),
}

impl Reader {
    pub fn start(user: User) -> Self {
        let browser = user.start_browser("profile", &[]);
        let front = browser.targets("page")[0]["targetId"].as_str().unwrap().to_owned();
        let folder = std::env::var_os("TABREEL_READINGS").map(PathBuf::from);
        folder.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        let (verdicts, notes) = Default::default();
        Self { application: "", browser, user, front, folder, verdicts, notes }
    }

    /// Fills in the fields that have these names, and sends their form.
    pub fn log_in(&self, url: &str, fields: &[(&str, &str)]) {
        let page = self.browser.open(url);
        page.eval(&format!(
            "for (const [name, value] of {}) (window.field = document.getElementsByName(name)[0]).value = value;
            field.form.querySelector('[type=submit], button:not([type])').click()",
            json!(fields)
        ));
        page.wait_for("!window.field && document.readyState == 'complete'");
        assert_eq!(page.eval("document.querySelector('[type=password]') == null"), true, "{url}");
        page.close();
    }

    /// For a page that shows all that is expected.
    pub fn page(&mut self, name: &str, url: &str, expected: &[Expected]) {
        self.page_showing(name, url, "body", expected);
    }

    /// The user stays on the page until it has an element that the selector `shows` matches.
    pub fn page_showing(&mut self, name: &str, url: &str, shows: &str, expected: &[Expected]) {
        let reading = self.read(name, url, shows);
        let rendered = render(content(&reading));
        let findings: Vec<_> = expected.iter().flat_map(|part| part.look_in(&rendered)).collect();
        let verdict = match (are_found(&findings), reading["complete"] == true) {
            (true, true) => Verdict::Whole,
            (true, false) => Verdict::Wrong("a false alarm"),
            (false, true) => Verdict::Wrong("missing or misshapen"),
            (false, false) => Verdict::Partial,
        };
        let mut compared: Vec<_> = expected.iter().map(Expected::name).collect();
        compared.dedup();
        self.report(name, &compared.join(", "), &reading, &findings, verdict);
    }

    /// For the first page of a list that shows `per_page` of what is expected at a time.
    pub fn list(&mut self, name: &str, url: &str, expected: &Expected, per_page: usize) {
        let first = self.read(name, url, "body");
        let mut all = content(&first).to_owned();
        let on_first = expected.look_in(&render(&all));
        assert!(on_first.len() > per_page, "{name} has only one page");
        let mut next = first["next_page"].clone();
        for number in 2..=MOST_PAGES {
            let Some(url) = next.as_str() else { break };
            let mut reading = self.read(&format!("{name} {number}"), url, "body");
            all += &format!("\n\n{}", content(&reading));
            next = reading["next_page"].take();
        }
        let findings = expected.look_in(&render(&all));
        let verdict = match (are_found(&on_first), first["complete"] == true) {
            (true, true) => Verdict::Whole,
            (true, false) => Verdict::Wrong("a false alarm"),
            _ if !are_found(&on_first[..per_page]) => Verdict::Wrong("missing or misshapen"),
            (false, true) => Verdict::Wrong("other pages are not mentioned"),
            _ if !are_found(&findings) => Verdict::Wrong("`next_page` does not lead to all"),
            _ if !next.is_null() => Verdict::Wrong("`next_page` does not end"),
            _ => Verdict::Partial,
        };
        let compared = format!("{}, {per_page} to a page", expected.name());
        self.report(name, &compared, &first, &findings, verdict);
    }

    /// Returns whether no reading was wrong.
    pub fn finish(self) -> bool {
        let count = |wanted| self.verdicts.iter().filter(|verdict| **verdict == wanted).count();
        let (whole, partial) = (count(Verdict::Whole), count(Verdict::Partial));
        let wrong = self.verdicts.len() - whole - partial;
        println!("\n{whole} whole, {partial} partial and said so, {wrong} wrong.\n");
        self.notes.iter().for_each(|note| println!("- {note}"));
        println!();
        wrong == 0
    }

    fn read(&self, name: &str, url: &str, shows: &str) -> Value {
        let page = self.browser.open(url);
        let status = page.eval("performance.getEntriesByType('navigation')[0].responseStatus");
        assert_eq!(status, 200, "{url}");
        page.wait_for(&format!("document.querySelector({}) != null", json!(shows)));
        self.browser.call("Target.activateTarget", json!({ "targetId": self.front }));
        page.wait_for("document.hidden");
        let tab = self.user.tab_showing(page.eval("location.host").as_str().unwrap());
        let reading = self.user.json(&["read", "--tab", &tab]);
        if let Some(folder) = &self.folder {
            let html = page.eval("'<!doctype html>' + document.documentElement.outerHTML");
            let files = [
                ("md", content(&reading)),
                ("json", &format!("{reading:#}")),
                ("html", html.as_str().unwrap()),
            ];
            for (ending, text) in files {
                let file = format!("{}-{}.{ending}", self.application, name.replace(' ', "-"));
                std::fs::write(folder.join(file), text).unwrap();
            }
        }
        page.close();
        tabreel_testbed::until("the tab has closed", || {
            (self.browser.targets("page").len() == 1).then_some(())
        });
        reading
    }

    fn report(
        &mut self,
        name: &str,
        compared: &str,
        reading: &Value,
        findings: &[Finding],
        verdict: Verdict,
    ) {
        let (application, complete) = (self.application, &reading["complete"]);
        let missing: Vec<_> =
            findings.iter().filter(|it| !it.is_found).map(|it| it.what.as_str()).collect();
        let found = format!("{} of {}", findings.len() - missing.len(), findings.len());
        let said = match verdict {
            Verdict::Whole => "whole".to_owned(),
            Verdict::Partial => "partial and said so".to_owned(),
            Verdict::Wrong(why) => format!("WRONG: {why}"),
        };
        println!("| {application} | {name} | {compared} | {found} | {complete} | {said} |");
        if verdict != Verdict::Whole {
            let lacks = missing.iter().take(3).map(|what| format!(" It lacks {what}."));
            let warnings = reading["warnings"].as_array().into_iter().flatten();
            let warnings = warnings.map(|warning| format!(" It warns {}.", warning["message"]));
            let note: String = lacks.chain(warnings).collect();
            self.notes.push(format!("{application}, {name}:{note}"));
        }
        self.verdicts.push(verdict);
    }
}

fn content(reading: &Value) -> &str {
    reading["content"].as_str().unwrap()
}

fn are_found(findings: &[Finding]) -> bool {
    findings.iter().all(|finding| finding.is_found)
}
