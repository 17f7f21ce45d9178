//! Where browsers are installed.

use std::env;
use std::path::PathBuf;

/// The first Chrome, Chromium, Edge or Brave on this machine.
pub fn find_browser() -> Option<PathBuf> {
    const COMMANDS: [&str; 8] = [
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "microsoft-edge",
        "microsoft-edge-stable",
        "brave-browser",
        "brave",
    ];
    let on_path = || COMMANDS.iter().find_map(|command| which::which(command).ok());
    usual_places().into_iter().find(|place| place.is_file()).or_else(on_path)
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, Vec<String>) = if cfg!(target_os = "macos") {
        let personal = env::home_dir().map(|home| home.join("Applications"));
        // The first is an application of its own, which gets no link that is meant for the user's browser.
        let programs = &[
            "Google Chrome for Testing",
            "Google Chrome",
            "Chromium",
            "Microsoft Edge",
            "Brave Browser",
        ];
        (
            [PathBuf::from("/Applications")].into_iter().chain(personal).collect(),
            programs.iter().map(|name| format!("{name}.app/Contents/MacOS/{name}")).collect(),
        )
    } else if cfg!(windows) {
        let roots = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"];
        let programs = [
            r"Google\Chrome\Application\chrome.exe",
            r"Chromium\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
            r"BraveSoftware\Brave-Browser\Application\brave.exe",
        ];
        (
            roots.iter().filter_map(env::var_os).map(PathBuf::from).collect(),
            programs.map(String::from).into(),
        )
    } else {
        return Vec::new();
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
