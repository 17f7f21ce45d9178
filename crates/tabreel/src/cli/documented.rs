//! Every command line in the manual is one that the program takes.

use std::fs;
use std::path::Path;

use clap::Parser;
use clap::error::ErrorKind;

use super::Arguments;

#[test]
fn every_command_line_in_the_manual_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = ["", "docs", "docs/guides", "docs/reference"]
        .map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let pages = entries.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| {
        // The reference is made from the definition, and its headings are not for typing.
        path.extension().is_some_and(|ending| ending == "md") && !path.ends_with("cli.md")
    });
    let (mut count, mut faults) = (0, Vec::new());
    for path in pages {
        for (words, is_whole) in command_lines(&fs::read_to_string(&path).unwrap()) {
            count += 1;
            let page = path.file_name().unwrap().display();
            faults.extend(fault(&words, is_whole).map(|it| format!("{page}: {words:?}: {it}")));
        }
    }
    assert!(count > 80, "only {count} command lines were found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_command_line_is_found_wherever_it_stands() {
    let faults = |page| {
        command_lines(page).iter().filter_map(|(words, is_whole)| fault(words, *is_whole)).count()
    };
    assert_eq!(faults("Use `tabreel record`.\n```sh\ntabreel tabs > a  # tabreel b\n```"), 0);
    for page in [
        "Use `tabreel read\n--fast`.",
        "```sh\ntabreel record\n```",
        "```sh\nscripts/run reed\n```",
        "```sh\ncat a | tabreel read - --mode brief\n```",
        "```sh\nclaude mcp add tabreel -- tabreel mpc\n```",
        "```sh\ncurl -H \"Key: $(tabreel key)\" URL\n```",
    ] {
        assert_eq!(faults(page), 1, "{page}");
    }
}

/// A command that a sentence only names may lack its arguments.
fn fault(words: &[String], is_whole: bool) -> Option<String> {
    let error = Arguments::try_parse_from(words).err()?;
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => None,
        ErrorKind::MissingRequiredArgument
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            if !is_whole =>
        {
            None
        }
        _ => Some(error.to_string()),
    }
}

/// Each one's words, and whether it stands in a block for the shell.
fn command_lines(page: &str) -> Vec<(Vec<String>, bool)> {
    let mut found = Vec::new();
    for (index, part) in page.split("```").enumerate() {
        if index % 2 == 0 {
            let spans = part.split('`').skip(1).step_by(2).filter(|span| span.contains("tabreel "));
            found.extend(spans.flat_map(invocations).map(|words| (words, false)));
        } else if let Some(block) = part.strip_prefix("sh\n") {
            let block = block.replace("\\\n", " ");
            found.extend(block.lines().flat_map(invocations).map(|words| (words, true)));
        }
    }
    found
}

fn invocations(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("a shell would refuse: {line}"));
    let substituted = line.split("$(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    words
        .split(|word| ["|", "&", "&&", "||", "<", ">", ">>", "--"].contains(&word.as_str()))
        .filter(|words| words.first().is_some_and(|it| it == "tabreel" || it == "scripts/run"))
        .map(<[String]>::to_vec)
        .chain(substituted.flat_map(invocations))
        .collect()
}
