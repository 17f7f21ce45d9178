//! The command line's reference page, made from its definition.

use clap::{Arg, Command};
use tabreel_testbed::generated::{REGENERATE, check};

use super::manual::public_definition;

#[test]
fn the_command_line_reference_is_current() {
    let mut root = public_definition();
    root.build();
    let page = format!(
        "# Command line\n\n<!-- Generated. After changing a command, run: {REGENERATE} -->\n\n\
         Results go to standard output, and progress and warnings to standard error. The exit status is 0 when done, 1 when\n\
         the operation failed, 2 for wrong usage or an invalid input file, and 130 after Ctrl-C. Every command takes these:\n{}{}",
        table(root.get_arguments().filter(|argument| argument.is_global_set())),
        root.get_subcommands().map(|command| section(command, 2)).collect::<String>(),
    );
    check("docs/reference/cli.md", &page);
}

fn section(command: &Command, depth: usize) -> String {
    let name = command.get_bin_name().unwrap();
    let about = command.get_about().unwrap_or_else(|| panic!("`{name}` has no help text"));
    let own = || {
        command.get_arguments().filter(|argument| {
            !argument.is_global_set() && !argument.is_hide_set() && argument.get_id() != "help"
        })
    };
    let positionals: String =
        own().filter(|argument| argument.is_positional()).map(|it| format!(" {it}")).collect();
    format!(
        "\n{} `{name}{positionals}`\n\n{about}.\n{}{}",
        "#".repeat(depth),
        table(own()),
        command.get_subcommands().map(|inner| section(inner, depth + 1)).collect::<String>(),
    )
}

fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = arguments.map(row).collect();
    if rows.is_empty() { rows } else { format!("\n| Argument | |\n|---|---|\n{rows}") }
}

fn row(argument: &Arg) -> String {
    let help = argument.get_help().unwrap_or_else(|| panic!("`{argument}` has no help text"));
    let mut sentences = vec![help.to_string()];
    if argument.get_action().takes_values() {
        let words = argument.get_possible_values();
        let words: Vec<_> = words.iter().map(|word| format!("`{}`", word.get_name())).collect();
        sentences.extend((!words.is_empty()).then(|| format!("One of {}", words.join(", "))));
        let default = argument.get_default_values().first();
        sentences.extend(default.map(|value| format!("Default: `{}`", value.display())));
    }
    if argument.is_required_set() && !argument.is_positional() {
        sentences.push("Required".to_owned());
    }
    format!("| `{argument}` | {} |\n", sentences.join(". ").replace('|', "\\|"))
}
