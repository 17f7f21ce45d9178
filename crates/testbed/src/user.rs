//! Someone who runs the real binary, with folders of their own.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::{BROWSER_FLAGS, Chromium, NO_DESKTOP, processes_naming, until};

pub struct User {
    binary: PathBuf,
    folder: TempDir,
    /// Set for each command, on top of the few variables that it always gets.
    pub environment: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl User {
    pub fn new(binary: &str) -> Self {
        let user = Self {
            binary: binary.into(),
            folder: tempfile::tempdir().unwrap(),
            environment: Vec::new(),
        };
        std::fs::create_dir(user.path("tmp")).unwrap();
        user
    }

    pub fn with(mut self, variable: &str, value: &str) -> Self {
        self.environment.push((variable.to_owned(), value.to_owned()));
        self
    }

    /// A place in the user's folder. Tabreel's home is `home`, and temporary files go to `tmp`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name).display().to_string()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.prepare(Command::new(&self.binary), arguments)
    }

    /// Run by a shell, once that has run `line`.
    pub fn command_after(&self, line: &str, arguments: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{line} && exec "$0" "$@""#)]).arg(&self.binary);
        self.prepare(shell, arguments)
    }

    /// A line typed into a shell that has the binary on its path. Errors join its standard output.
    pub fn shell(&self, line: &str) -> Command {
        let line = format!(r#"PATH="${{0%/*}}:$PATH"; exec 2>&1; {line}"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).arg(&self.binary);
        self.prepare(shell, &[])
    }

    fn prepare(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments).current_dir(self.folder.path()).env_clear();
        command.envs(
            ["PATH", "TABREEL_BROWSER"]
                .iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
            .env("HOME", self.folder.path())
            .env("TMPDIR", self.path("tmp"))
            .env("TABREEL_HOME", self.path("home"));
        command.env("TABREEL_BROWSER_ARGS", shlex::try_join(BROWSER_FLAGS).unwrap());
        command.env("DBUS_SESSION_BUS_ADDRESS", NO_DESKTOP);
        command.env("TABREEL_TIMER", "off").env("TABREEL_NOTIFICATIONS", "off");
        command.env("TABREEL_MCP_WAIT", "0");
        command.envs(self.environment.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, b"")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        Output::of(child)
    }

    /// The JSON of a command that has to succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--json"]].concat());
        assert_eq!(output.code, Some(0), "{arguments:?}: {}", output.stderr);
        output.json()
    }

    /// The error of a command that has to fail with this exit status.
    #[track_caller]
    pub fn error(&self, code: i32, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--json"]].concat());
        assert_eq!(output.code, Some(code), "{arguments:?}: {output:?}");
        let error = output.json()["error"].take();
        assert!(error["hint"].as_str().is_some_and(|hint| !hint.is_empty()), "{error}");
        error
    }

    /// Runs `setup`, starts a browser with the extension, and waits until it is linked.
    pub fn start_browser(&self, profile: &str, flags: &[&str]) -> Chromium {
        let linked = || self.json(&["call", "status"])["browsers"].as_array().unwrap().len();
        let before = linked();
        let folder = self.path(profile);
        let installed = self.json(&["setup", "--user-data-dir", folder.to_str().unwrap()]);
        let load = format!("--load-extension={}", installed["extension_dir"].as_str().unwrap());
        let bus = self.environment.iter().find(|(name, _)| name == "DBUS_SESSION_BUS_ADDRESS");
        let browser = Chromium::start_on(
            bus.map_or(NO_DESKTOP, |(_, bus)| bus),
            &folder,
            &[&[load.as_str()], flags].concat(),
        );
        until("the extension is linked", || (linked() > before).then_some(()));
        browser
    }

    /// Returns once `tabreel record` says that it is recording.
    pub fn start_recording(&self, arguments: &[&str]) -> Child {
        let mut child = self.command(&[&["record"], arguments].concat()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("Recording"), "{line}");
        child
    }

    /// The id of the tab whose address contains `text`.
    pub fn tab_showing(&self, text: &str) -> String {
        until("the tab is listed", || {
            let listed = self.json(&["tabs"]);
            let tab = listed["tabs"]
                .as_array()?
                .iter()
                .find(|tab| tab["url"].as_str().unwrap().contains(text))?;
            tab["id"].as_str().map(str::to_owned)
        })
    }

    /// The hosts that browsers have started for this user.
    pub fn hosts(&self) -> Vec<u32> {
        let naming = processes_naming(&self.path("home")).into_iter();
        naming.filter(|(_, line)| line.contains(" host --config")).map(|(id, _)| id).collect()
    }

    /// The processes of the browsers that Tabreel launched for this user.
    pub fn browser_processes(&self) -> Vec<(u32, String)> {
        processes_naming(&self.path("tmp"))
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        until("the browser has ended", || self.browser_processes().is_empty().then_some(()));
        let left: Vec<_> = std::fs::read_dir(self.path("tmp"))
            .unwrap()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        assert!(left.is_empty(), "{left:?}");
    }

    /// The files in the user's folder that have `text` in them, browsers' own profiles aside.
    pub fn files_holding(&self, text: &str) -> String {
        let found = Command::new("grep")
            .args(["-rlaF", "--exclude-dir=profile", text])
            .arg(self.folder.path())
            .output();
        String::from_utf8(found.unwrap().stdout).unwrap()
    }
}

impl Output {
    pub fn after_enter(mut child: Child) -> Self {
        child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        Self::of(child)
    }

    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
