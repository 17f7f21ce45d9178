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
    let [program, config, data, state] =
        [program, &home.config, &home.data, &home.state].map(quoted);
    let command = format!("{program} host --config {config} --data {data} --state {state}");
    let script = if cfg!(windows) {
        format!("@echo off\r\nchcp 65001 >nul\r\n{command} %*\r\n")
    } else {
        format!("#!/bin/sh\nexec {command} \"$@\"\n")
    };
    let path = path(home);
    Home::write(&path, script.as_bytes())?;
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .map_err(|error| Error::file(&path, &error))?;
    Ok(path)
}

fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        format!("\"{}\"", text.replace('%', "%%"))
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
