//! `tabreel completions` and `tabreel man-pages`.

use std::fs;
use std::process::Command;

use crate::user;

#[test]
fn bash_completes_commands_flags_and_values_but_nothing_hidden() {
    let user = user();
    let script = user.save("tabreel.bash", user.run(&["completions", "bash"]).stdout);
    let complete = |words: &[&str]| {
        let ask = r#". "$0"; COMP_WORDS=(tabreel "$@"); COMP_CWORD=$#
            _tabreel tabreel "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo -n "${COMPREPLY[@]}""#;
        let asked = Command::new("bash").args(["-c", ask, &script]).args(words).output();
        String::from_utf8(asked.unwrap().stdout).unwrap()
    };
    assert_eq!(complete(&["lib"]), "library");
    assert_eq!(complete(&["library", "search", "--js"]), "--json");
    assert_eq!(complete(&["read", "--mode", ""]), "article full outline");
    assert_eq!(complete(&["ho"]), "");
    for shell in ["zsh", "fish", "powershell"] {
        assert!(user.run(&["completions", shell]).stdout.contains("max-tokens"), "{shell}");
    }
}

#[test]
fn each_command_has_a_man_page() {
    let user = user();
    user.json(&["man-pages", "man/man1"]);
    let page = |name| fs::read_to_string(user.path(&format!("man/man1/{name}.1")));
    assert!(page("tabreel").unwrap().contains(r"tabreel\-library(1)"));
    assert!(page("tabreel-library-search").unwrap().contains("Only gems with this tag"));
    assert!(page("tabreel-host").is_err());
    let error = user.error(1, &["man-pages", "man/man1/tabreel.1"]);
    assert!(error["message"].as_str().unwrap().contains("tabreel.1"), "{error}");
}
