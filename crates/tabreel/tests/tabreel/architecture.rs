//! Holds each crate to its row in ARCHITECTURE.md, and its modules to the rule against circles.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::modules::Modules;

const FILES: &[&str] = &["fs::", "::fs", "tempfile", ".exists()", ".is_file()", ".is_dir()"];
const NETWORK: &[&str] = &["TcpStream", "TcpListener", "UdpSocket", "UnixStream", "socket_addrs"];
const PROCESSES: &[&str] = &["process::", "::process", "env::", "::env", "stdin()", "stdout()"];

/// What a phrase under "Must not know" rules out.
#[derive(Default)]
struct Rule {
    /// Packages that may not be reached at all.
    packages: &'static [&'static str],
    /// Packages that may be reached only through another.
    direct: &'static [&'static str],
    /// Text that may not be in the crate's code.
    code: Vec<&'static str>,
}

fn rule(phrase: &str) -> Rule {
    let packages: &[&str] = match phrase {
        "I/O" => {
            let packages = &["tokio", "mio", "socket2", "reqwest", "rusqlite", "tempfile"];
            return Rule { packages, direct: &[], code: [FILES, NETWORK, PROCESSES].concat() };
        }
        "the network" => {
            let packages = &["tokio", "mio", "socket2", "reqwest"];
            return Rule { packages, direct: &[], code: NETWORK.to_vec() };
        }
        "files" => return Rule { packages: &["rusqlite"], direct: &[], code: FILES.to_vec() },
        "how an operation works" => {
            let direct = &[
                "access",
                "assistant",
                "chat",
                "extract",
                "library",
                "locate",
                "model",
                "page",
                "runner",
                "script",
                "sheet",
                "reqwest",
                "rusqlite",
            ];
            return Rule { direct, ..Rule::default() };
        }
        "browsers" | "where a tree came from" => &["browser", "access", "web", "tungstenite"],
        "the library" => &["library", "rusqlite"],
        "scripts" => &["script", "runner"],
        "Markdown" => &["extract", "pulldown-cmark"],
        "the policy's rules" => &["app"],
        "how it is called" => &["app", "clap", "axum", "rmcp"],
        "chats" => &["chat"],
        "models" => &["model", "reqwest"],
        "pages" => &["page"],
        "tools" => &["app", "studio", "assistant", "rmcp"],
        "what its tools do" => &["app", "runner", "script", "library", "page"],
        "operations" => &["app"],
        "the Studio" => &["studio"],
        "clap" => &["clap"],
        "HTTP" => &["axum"],
        "MCP" => &["rmcp"],
        _ => panic!("say here what it means not to know {phrase:?}"),
    };
    Rule { packages, ..Rule::default() }
}

#[test]
fn the_table_lists_exactly_the_crates_that_exist() {
    let listed: BTreeSet<_> = table().into_iter().map(|(name, _)| name).collect();
    let folders = fs::read_dir(root().join("crates")).unwrap().map(Result::unwrap);
    let existing = folders
        .filter(|folder| folder.path().is_dir())
        .map(|folder| folder.file_name().into_string().unwrap());
    assert_eq!(listed, existing.collect());
}

#[test]
fn no_crate_knows_what_it_must_not() {
    let mut faults = Vec::new();
    for (name, phrases) in table() {
        let (dependencies, code) = (dependencies(&name), code(&name));
        for phrase in phrases {
            let rule = rule(&phrase);
            let packages = dependencies.iter().filter(|(is_direct, package)| {
                rule.packages.contains(&package.as_str())
                    || *is_direct && rule.direct.contains(&package.as_str())
            });
            let lines = code.iter().filter(|line| rule.code.iter().any(|it| mentions(line, it)));
            let found = packages.map(|(_, package)| package).chain(lines);
            faults.extend(found.map(|found| format!("`{name}` must not know {phrase}: {found}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_one_module_speaks_the_devtools_protocol() {
    let domains =
        "Browser DOM Emulation Fetch IO Input Inspector Network Page Runtime Storage Target";
    let names_a_method = |line: &&String| {
        let mut after =
            domains.split(' ').filter_map(|domain| line.split_once(&format!("\"{domain}.")));
        after.any(|(_, method)| method.starts_with(char::is_lowercase))
    };
    let crates = table().into_iter().filter(|(name, _)| name != "testbed");
    let lines: Vec<_> = crates.flat_map(|(name, _)| code(&name)).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = lines
        .iter()
        .filter(|line| !line.contains("/tests.rs: "))
        .filter(names_a_method)
        .partition(|line| line.contains("browser/src/cdp/"));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:#?}");
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let crates = table().into_iter().map(|(name, _)| format!("crates/{name}"));
    let mut faults = Vec::new();
    for folder in crates.chain(["xtask".to_owned()]) {
        let files = sources(&root().join(&folder));
        let modules = Modules::parse(files.iter().map(|(file, text)| (&**file, &**text)));
        faults.extend(modules.circles().into_iter().map(|fault| format!("{folder}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_spelt() {
    let circles = |code: &str| {
        Modules::parse([
            ("lib.rs", "pub use a::{A, inner::{self, Inner as Alias}}; pub use c::*; struct Root;"),
            ("a/mod.rs", "use crate::b::B; pub struct A;"),
            ("a/inner.rs", "pub struct Inner;"),
            ("b.rs", code),
            ("c.rs", "use crate::A; pub struct C;"),
        ])
        .circles()
    };
    assert_eq!(circles("use crate::{Root, A};"), [r#"a -> b: {"B"}"#, r#"b -> a: {"A"}"#]);
    for code in [
        "use super::Alias;",
        "use crate::inner::Inner;",
        "fn f() { crate::a::g() }",
        "use crate::*; fn f(_: A) {}",
        "use crate::C;",
    ] {
        assert!(!circles(code).is_empty(), "{code}");
    }
    for code in ["use crate::Root;", "use other::A; // crate::A", "use crate::*; fn f(_: Root) {}"]
    {
        assert_eq!(circles(code), [""; 0], "{code}");
    }
}

/// The compiler refuses `unsafe` wherever the workspace's lint is taken on and not lifted.
#[test]
fn only_calls_of_the_system_may_be_unsafe() {
    assert!(read(&root().join("Cargo.toml")).contains("\nunsafe_code = \"deny\""));
    for (name, _) in table() {
        let manifest = read(&root().join("crates").join(&name).join("Cargo.toml"));
        assert!(manifest.contains("[lints]\nworkspace = true"), "{name}");
        let lifts = code(&name).iter().filter(|line| line.contains("unsafe_code")).count();
        assert!(name == "access" || lifts == usize::from(name == "browser"), "{name}");
    }
}

/// Each crate's name, and what it must not know.
fn table() -> Vec<(String, Vec<String>)> {
    let page = read(&root().join("ARCHITECTURE.md"));
    let rows = page.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    let row = |line: &str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let phrases = cells[3].split_terminator(", ").map(str::to_owned);
        (cells[1].trim_matches('`').to_owned(), phrases.collect())
    };
    rows.take_while(|line| line.starts_with('|')).map(row).collect()
}

/// Each package that is linked into a crate, ours by their short names, and whether it is direct.
fn dependencies(name: &str) -> BTreeSet<(bool, String)> {
    let listed = Command::new(env!("CARGO"))
        .args(["tree", "--frozen", "--edges=normal,no-proc-macro", "--prefix=depth"])
        .args(["--format= {p}", "--color=never"])
        .current_dir(root().join("crates").join(name))
        .output()
        .unwrap();
    assert!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    let package = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        (words[0] == "1", words[1].trim_start_matches("tabreel-").to_owned())
    };
    String::from_utf8(listed.stdout).unwrap().lines().skip(1).map(package).collect()
}

/// The lines of a crate's `src` that are not comments, each after its file's name.
fn code(name: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (file, text) in sources(&root().join("crates").join(name)) {
        let code = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        lines.extend(code.map(|line| format!("{name}/src/{file}: {line}")));
    }
    lines
}

/// Each file of a crate, by its path below `src`.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let src = folder.join("src");
    let (mut files, mut paths) = (Vec::new(), vec![src.clone()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let file = path.strip_prefix(&src).unwrap().display().to_string().replace('\\', "/");
            files.push((file, read(&path)));
        }
    }
    files
}

/// Whether `text` is in `line`, other than as a part of a longer name.
fn mentions(line: &str, text: &str) -> bool {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let joins = |left: &str, right: &str| left.ends_with(is_name) && right.starts_with(is_name);
    line.match_indices(text)
        .any(|(at, _)| !joins(&line[..at], text) && !joins(text, &line[at + text.len()..]))
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}
