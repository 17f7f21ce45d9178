//! The manual's links lead somewhere, and its guides work as they are written.
//!
//! In a guide, an `sh` block is run, and the `text` block after it is all that it prints, with `…`
//! for anything. A block with a `title` is a file that the reader saves.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::{Value, json};
use tabreel_testbed::{Mcp, Output, Page, Site, User, until};

/// The commands of the guides that are not run here, and why.
const NOT_RUN: [(&str, &str); 3] = [
    ("cargo install --locked --path crates/tabreel", "a whole build: see `scripts/try-install`"),
    ("claude mcp add tabreel -- tabreel mcp", "it is another program's"),
    ("tabreel capture --save", "it needs a desktop with a side panel: see `keep::panel`"),
];

/// A tab, an element and a gem. Each stands for the id that is first printed in its place.
const EXAMPLE_IDS: [&str; 3] = ["892d2-fd6euo", "ws1", "b598cc6463c0"];

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let all = ["", "docs"].map(|folder| pages(&root().join(folder), folder == "docs")).concat();
    let (mut count, mut broken) = (0, Vec::new());
    for page in &all {
        for link in links(page) {
            count += 1;
            if !leads_somewhere(page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(count > 100, "only {count} links were found");
    assert!(broken.is_empty(), "{}", broken.join("\n"));

    let contents = root().join("docs/README.md");
    assert!(!leads_somewhere(&contents, "absent.md") && !leads_somewhere(&contents, "#absent"));
    let listed = links(&contents);
    for page in pages(&root().join("docs"), true).iter().filter(|page| **page != contents) {
        assert!(listed.iter().any(|link| page.ends_with(link)), "{page:?} is not in the contents");
    }
}

#[test]
fn no_guide_is_forgotten_and_no_excuse_is_stale() {
    let mut text = String::new();
    for guide in pages(&root().join("docs/guides"), false) {
        let name = format!("{:?}", guide.file_name().unwrap());
        assert!(include_str!("manual.rs").contains(&name), "no test follows {name}");
        text += &fs::read_to_string(guide).unwrap();
    }
    for (command, reason) in NOT_RUN {
        assert!(text.contains(command), "no guide has `{command}` ({reason})");
    }
}

#[test]
fn the_guide_to_installing() {
    let (site, user) = reader();
    fs::create_dir(user.path("examples")).unwrap();
    let example = "examples/tide-tables.html";
    fs::copy(root().join(example), user.path(example)).unwrap();
    let mut browser = None;
    follow("install.md", &site, &user, |line| {
        if line == "tabreel doctor" {
            browser = Some(user.start_browser("profile", &[]));
        }
        run(&user, line)
    });
    assert!(browser.is_some());
}

#[test]
fn the_guide_to_reading_a_tab() {
    let (site, user) = reader();
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/session"));
    follow("read-a-tab.md", &site, &user, |line| run(&user, line));
}

#[test]
fn the_guide_to_connecting_an_agent() {
    let (site, user) = reader();
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/order"));
    follow("connect-an-agent.md", &site, &user, |line| run(&user, line));
    assert_eq!([site.count("/ordered/A-100/"), site.count("/ordered/A-101/")], [1, 1]);

    let config: Value = serde_json::from_slice(&fs::read(user.path("mcp.json")).unwrap()).unwrap();
    let server = &config["mcpServers"]["tabreel"];
    assert_eq!(server["command"], "tabreel");
    let arguments: Vec<_> =
        server["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let mut agent = Mcp::start_command(user.command(&arguments));
    assert!(agent.text("read_page", json!({ "mode": "full" })).contains("A-100 is order 1"));
}

#[test]
fn the_guide_to_keeping_chats() {
    let (site, user) = reader();
    let mut export = zip::ZipWriter::new(File::create(user.path("chatgpt-export.zip")).unwrap());
    export.start_file("conversations.json", zip::write::SimpleFileOptions::default()).unwrap();
    export.write_all(include_bytes!("../../../chat/tests/fixtures/chatgpt.json")).unwrap();
    export.finish().unwrap();
    let browser = user.start_browser("profile", &[]);
    browser.open(&site.url("/chat"));
    follow("keep-chats.md", &site, &user, |line| run(&user, line));
}

#[test]
fn the_guide_to_recording() {
    let (site, user) = reader();
    let browser = user.start_browser("profile", &[]);
    let page = browser.open(&site.url("/checker"));
    follow("record-and-replay.md", &site, &user, |line| {
        if line.ends_with("# after the redesign") {
            site.redesign(1);
        }
        let mut child = user.shell(line).spawn().unwrap();
        let mut first = String::new();
        if line.starts_with("tabreel record") {
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
            look_up_the_speed(&page);
            child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        } else if line.starts_with("tabreel secret set") {
            child.stdin.as_mut().unwrap().write_all(b"otter-77\n").unwrap();
        }
        let mut output = Output::of(child);
        output.stdout.insert_str(0, &first);
        output
    });
}

#[test]
fn the_guide_to_running_a_spreadsheet() {
    let (site, user) = reader();
    follow("run-a-spreadsheet.md", &site, &user, |line| run(&user, line));
    let orders = ["A-100/l", "A-101/s", "A-102/"].map(|it| site.count(&format!("/ordered/{it}")));
    assert_eq!(orders, [1, 1, 1]);
}

/// It has no commands. The tests under `studio` do its tasks.
#[test]
fn the_guide_to_the_studio_names_only_buttons_that_there_are() {
    fn sources(folder: &Path) -> String {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| fs::read_to_string(&path).unwrap_or_else(|_| sources(&path))).collect()
    }
    let guide = fs::read_to_string(root().join("docs/guides").join("use-the-studio.md")).unwrap();
    let screens = sources(&root().join("web/studio"));
    let buttons: Vec<_> = guide.split("**").skip(1).step_by(2).collect();
    assert!(buttons.len() > 20);
    for button in buttons {
        assert!(screens.contains(button), "{button}");
    }
}

#[test]
fn the_guide_to_turning_a_list_into_a_spreadsheet() {
    let (site, user) = reader();
    let fleet = include_str!("../../../testbed/site/fleet.html");
    site.publish("/boats", fleet.replace(r#"?? "links""#, r#"?? "buttons""#).into());
    follow("list-to-spreadsheet.md", &site, &user, |line| run(&user, line));
}

#[test]
fn the_guide_to_watching_a_page() {
    let (site, user) = reader();
    let charge = |fee: u32| {
        let page = format!("<title>Fees</title><h1>Fees</h1><p>A night costs {fee} pounds.");
        site.publish("/members/fees", page.into());
    };
    charge(20);
    let browser = user.start_browser("profile", &[]);
    let (page, mut checks) = (browser.open(&site.url("/session")), 0);
    follow("watch-a-page.md", &site, &user, |line| {
        checks += usize::from(line.contains("watch check"));
        match checks {
            1 => until("the first check has ended", || {
                (user.run(&["watch", "check", "fees", "--json"]).json()["outcome"] == "same")
                    .then_some(())
            }),
            2 => charge(25),
            3 => drop(page.call("Network.clearBrowserCookies", json!({}))),
            _ => {}
        }
        run(&user, line)
    });
}

fn look_up_the_speed(page: &Page) {
    let fill = |name: &str, text: &str| {
        page.click(&format!("document.querySelector('[name={name}]')"));
        page.write(text);
    };
    fill("email", "ada@example.test");
    fill("password", "otter-77");
    page.click("document.querySelector('#sign-in')");
    page.wait_for("location.search && document.readyState == 'complete'");
    fill("postcode", "AB1 2CD");
    page.click("document.querySelector('#check')");
    page.wait_for("document.querySelectorAll('option').length == 3");
    page.eval("document.querySelector('select').focus()");
    page.press(json!({ "key": "ArrowDown", "windowsVirtualKeyCode": 40 }));
    page.wait_for("result.textContent != ''");
    page.copy("result");
}

/// The model's address is in the settings file, since the host sees no variables.
fn reader() -> (Site, User) {
    let (site, user) = (Site::start(), crate::user());
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    user.json(&["config", "set", "manual_enrichment", "true"]);
    (site, user)
}

fn run(user: &User, line: &str) -> Output {
    Output::of(user.shell(line).spawn().unwrap())
}

/// Does what a guide says, with the test site in place of each `https://NAME.example`.
fn follow(guide: &str, site: &Site, user: &User, mut run: impl FnMut(&str) -> Output) {
    let text = fs::read_to_string(root().join("docs/guides").join(guide)).unwrap();
    let example = Regex::new(r"https://\w+\.example").unwrap();
    let text = example.replace_all(&text, site.url("").as_str());
    let mut blocks = code_blocks(&text).into_iter().peekable();
    let (mut ids, mut count) = (Vec::new(), 0);
    while let Some((kind, block)) = blocks.next() {
        if let Some(name) = kind.split('"').nth(1) {
            user.save(name, block);
            continue;
        }
        assert_eq!(kind, "sh", "{guide}: nothing checks this block:\n{block}");
        let shown = blocks.next_if(|(kind, _)| kind == "text").unwrap_or_default().1;
        let status =
            i32::from(["error: ", " failed.", "failed: "].iter().any(|it| shown.contains(it)));
        let mut printed = String::new();
        for line in with_real_ids(&block, &ids).lines() {
            if NOT_RUN.iter().all(|(command, _)| *command != line) {
                let output = run(line);
                assert_eq!(output.code, Some(status), "{guide}: {line}\n{}", output.stdout);
                printed += &output.stdout;
                count += 1;
            }
        }
        let found = ids_if_alike(&with_real_ids(&shown, &ids), &printed);
        ids.extend(found.unwrap_or_else(|| panic!("{guide} shows:\n{shown}\nand not:\n{printed}")));
    }
    assert!(count > 0, "{guide} has no commands");
}

fn with_real_ids(text: &str, ids: &[(&str, String)]) -> String {
    ids.iter().fold(text.to_owned(), |text, (example, real)| text.replace(*example, real))
}

/// What each example id stands for, or none if the two differ in more than spacing and timings.
fn ids_if_alike(shown: &str, printed: &str) -> Option<Vec<(&'static str, String)>> {
    let timing = Regex::new(r"\(\d+ ms\)").unwrap();
    let tidy = |text: &str| {
        let text = timing.replace_all(text, "");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let gap = Regex::new(" ?… ?").unwrap();
    let mut pattern = gap.replace_all(&regex::escape(&tidy(shown)), ".*?").into_owned();
    for (index, id) in EXAMPLE_IDS.into_iter().enumerate() {
        pattern = pattern.replacen(&regex::escape(id), &format!("(?<id{index}>[a-z0-9-]+)"), 1);
    }
    let printed = tidy(printed);
    let found = Regex::new(&format!("^{pattern}$")).unwrap().captures(&printed)?;
    let real = |index: usize| Some(found.name(&format!("id{index}"))?.as_str().to_owned());
    Some(EXAMPLE_IDS.into_iter().enumerate().filter_map(|(at, id)| Some((id, real(at)?))).collect())
}

/// What follows each opening fence, and the block's text.
fn code_blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut open) = (Vec::new(), None::<(String, String)>);
    for event in Parser::new(page) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))), open) => {
                *open = Some((kind.to_string(), String::new()));
            }
            (Event::Text(text), Some((_, block))) => block.push_str(&text),
            (Event::End(TagEnd::CodeBlock), open) => blocks.push(open.take().expect("a fence")),
            _ => {}
        }
    }
    blocks
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages(folder: &Path, with_subfolders: bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if with_subfolders && path.is_dir() {
            found.extend(pages(&path, true));
        } else if path.extension().is_some_and(|ending| ending == "md") {
            found.push(path);
        }
    }
    found
}

/// The relative links and pictures of a page.
fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let all = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.to_string())
        }
        _ => None,
    });
    all.filter(|link| !link.contains(':')).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(part) | Event::Code(part) => heading.push_str(&part),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}
