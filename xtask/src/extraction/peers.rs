//! Other extractors, installed from the registries under `target` and run as child processes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::data::Sample;
use super::reading::Reading;
use crate::workspace::in_workspace;

/// A bare parse, which extracts nothing and is the unit of time.
pub const PARSER: &str = "html5ever";
pub const ALL: [&str; 7] = [
    PARSER,
    "dom_smoothie",
    "resiliparse",
    "trafilatura",
    "rs-trafilatura",
    "trafilatura-rs",
    "readability.js",
];

pub struct Peer {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(name: &str) -> Result<Self> {
        let mut command = install(name).with_context(|| format!("cannot install {name}"))?;
        let mut child = command
            .arg(name)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self { child, replies })
    }

    pub fn read(&mut self, sample: &Sample) -> Result<Reading> {
        let request = json!({"url": sample.url(), "html": sample.html});
        self.child
            .stdin
            .as_mut()
            .context("no pipe")?
            .write_all(format!("{request}\n").as_bytes())?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        serde_json::from_str(&line)
            .with_context(|| format!("a peer died on {}/{}", sample.set, sample.id))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}

fn install(name: &str) -> Result<Command> {
    let (source, target) = (in_workspace("xtask/peers"), in_workspace("target/peers"));
    let run = |command: &mut Command| {
        ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
        Ok(())
    };
    fs::create_dir_all(&target)?;
    match name {
        "resiliparse" | "trafilatura" => {
            run(Command::new("python3").args(["-m", "venv"]).arg(target.join("venv")))?;
            let mut python = Command::new(target.join("venv/bin/python"));
            run(Command::new(python.get_program()).args([
                "-m",
                "pip",
                "install",
                "trafilatura==2.4.0",
                "resiliparse==2.1.0",
            ]))?;
            python.arg(source.join("peers.py"));
            Ok(python)
        }
        "readability.js" => {
            run(Command::new("npm")
                .args(["install", "--prefix"])
                .arg(&target)
                .args(["@mozilla/readability@0.6.0", "jsdom@26"]))?;
            fs::copy(source.join("readability.mjs"), target.join("readability.mjs"))?;
            let mut node = Command::new("node");
            node.arg(target.join("readability.mjs"));
            Ok(node)
        }
        _ => {
            run(Command::new("cargo")
                .args(["build", "--quiet", "--release", "--target-dir"])
                .arg(&target)
                .current_dir(source))?;
            Ok(Command::new(target.join("release/extraction-peers")))
        }
    }
}
