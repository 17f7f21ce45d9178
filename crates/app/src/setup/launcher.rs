//! The script that starts the host. A browser passes on no useful environment, so it names every folder.

use std::path::{Path, PathBuf};

use tabreel_home::Home;

use crate::Error;

pub fn folder(home: &Home) -> PathBuf {
    home.data.join("host")
}

pub fn path(home: &Home) -> PathBuf {
    folder(home).join(if cfg!(windows) { "tabreel-host.bat" } else { "tabreel-host" })
}

pub fn write(home: &Home, program: &Path) -> Result<PathBuf, Error> {
    let path = path(home);
    write_launcher(&path, program, &home.command("host"), &[]).map(|()| path)
}

/// A script that runs `program` with these arguments and variables, and then with its own arguments.
pub(crate) fn write_launcher(
    path: &Path,
    program: &Path,
    arguments: &[String],
    variables: &[(&str, String)],
) -> Result<(), Error> {
    let is_plain =
        |word: &str| word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    let words =
        arguments.iter().map(|word| if is_plain(word) { word.clone() } else { quoted(word) });
    let command =
        [quoted(&program.to_string_lossy())].into_iter().chain(words).collect::<Vec<_>>().join(" ");
    let script = if cfg!(windows) {
        let set: String = variables
            .iter()
            .map(|(name, value)| format!("set {}\r\n", quoted(&format!("{name}={value}"))))
            .collect();
        // Left to itself, `chcp` reads standard input, and with it the browser's first message.
        format!("@echo off\r\nchcp 65001 >nul <nul\r\n{set}{command} %*\r\n")
    } else {
        let set: String = variables
            .iter()
            .map(|(name, value)| format!("export {name}={}\n", quoted(value)))
            .collect();
        format!("#!/bin/sh\n{set}exec {command} \"$@\"\n")
    };
    Home::write(path, script.as_bytes())?;
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .map_err(|error| Error::file(path, &error))?;
    Ok(())
}

fn quoted(text: &str) -> String {
    if cfg!(windows) {
        format!("\"{}\"", text.replace('%', "%%"))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
