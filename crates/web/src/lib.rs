//! The TypeScript under `web/`, bundled at build time.

macro_rules! bundle {
    ($path:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/bundles/", $path))
    };
}

/// Runs in a frame's isolated world, and answers requests about the page.
pub const PAGE_SCRIPT: &str = bundle!("extension/page.js");

/// Runs in the page's own world, and reports its pending timers and requests.
pub const PROBE: &str = bundle!("extension/probe.js");

/// Defines `listeners.offer`, which tells the page script of the elements that listen for the pointer.
pub const LISTENERS: &str = bundle!("listeners.js");

/// The version, and a hash of the web code. An extension works with the binary of the same build.
pub const BUILD: &str = bundle!("build");

/// The extension's files, by their paths in its folder.
pub const EXTENSION: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/extension.rs"));

/// Follows from the `key` in the extension's manifest.
pub const EXTENSION_ID: &str = "jjcddjdmeocoodohlejcjpcbfkbpmpoi";

/// For Firefox, this takes the place of the extension's `manifest.json`.
pub const FIREFOX_MANIFEST: &str = bundle!("manifest.firefox.json");

/// As that manifest states it.
pub const FIREFOX_ID: &str = "{6f0c2b7e-41d3-4a58-9c1e-7b52d8a3e904}";

/// The Studio's files, by their names.
pub const STUDIO: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/studio.rs"));

/// The site that a new user practises on, and a script for it.
pub const PRACTICE: &str = bundle!("practice/index.html");
pub const SAMPLE: &str = bundle!("practice/practice.nav.yaml");
