//! The system's own timer, which calls `tabreel tick` each minute for as long as there are jobs.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tabreel_home::Home;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::store::folder;
use crate::{App, Error, ErrorKind};

const WITHIN: Duration = Duration::from_secs(20);
/// A timer starts with next to no variables, and a tick needs these if the user has set them.
const PASSED_ON: [&str; 5] = [
    "TABREEL_BROWSER",
    "TABREEL_BROWSER_ARGS",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "PATH",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum System {
    Systemd,
    Cron,
    Launchd,
    Scheduler,
}

/// One home's timer.
struct Timer {
    /// Each home has its own.
    name: String,
    /// The script that it runs, which names every folder.
    script: PathBuf,
    /// The user's own folder.
    user: PathBuf,
}

/// Returns a sentence on what will run the jobs. A timer that cannot be installed is no error.
pub(super) async fn install(app: &App) -> String {
    const BY_HAND: &str = "Jobs run while your browser is connected or a Tabreel server is up. For other times, have your system run `tabreel tick` each minute.";
    let (timer, earlier) = (Timer::of(&app.home), installed(&app.home));
    let systems = match systems(app) {
        Ok(systems) if systems.is_empty() => {
            return format!("No timer was installed, since `timer` is off. {BY_HAND}");
        }
        Ok(systems) => earlier.into_iter().chain(systems),
        Err(error) => return format!("No timer was installed: {error}. {BY_HAND}"),
    };
    let mut reasons = Vec::new();
    for system in systems {
        let noted =
            || Home::write(&note(&app.home), serde_json::json!(system).to_string().as_bytes());
        match async {
            timer.write_script(&app.home)?;
            timer.install(system).await
        }
        .await
        .and_then(|()| noted())
        {
            Ok(()) if earlier == Some(system) => {
                return format!("{} runs it.", timer.describe(system));
            }
            Ok(()) => {
                return format!(
                    "{} was installed, and runs `tabreel tick` each minute.",
                    timer.describe(system)
                );
            }
            Err(error) => reasons.push(error.message),
        }
    }
    reasons.dedup();
    format!("No timer could be installed: {}. {BY_HAND}", reasons.join("; "))
}

/// Returns a sentence, if there was one to remove.
pub(super) async fn remove(app: &App) -> Result<Option<String>, Error> {
    let is_allowed = !systems(app)?.is_empty();
    let Some(system) = installed(&app.home).filter(|_| is_allowed) else { return Ok(None) };
    let timer = Timer::of(&app.home);
    Ok(Some(match timer.remove(system).await {
        Ok(()) => {
            let _ = (std::fs::remove_file(note(&app.home)), std::fs::remove_file(&timer.script));
            format!("{} was removed too.", timer.describe(system))
        }
        Err(error) => format!(
            "{} could not be removed: {error}. It has nothing left to do.",
            timer.describe(system)
        ),
    }))
}

/// In the order in which they are tried.
fn systems(app: &App) -> Result<Vec<System>, Error> {
    Ok(match app.settings()?.timer.map(|it| it.to_lowercase()).as_deref() {
        Some("off") => Vec::new(),
        Some("systemd") => vec![System::Systemd],
        Some("cron") => vec![System::Cron],
        Some(other) => {
            let message = format!("the setting `timer` is {other:?}, and not off, systemd or cron");
            return Err(Error::new(ErrorKind::InvalidSettings, message, "Correct it."));
        }
        None if cfg!(target_os = "macos") => vec![System::Launchd],
        None if cfg!(windows) => vec![System::Scheduler],
        None => vec![System::Systemd, System::Cron],
    })
}

fn note(home: &Home) -> PathBuf {
    folder(home).join("timer")
}

fn installed(home: &Home) -> Option<System> {
    serde_json::from_str(&Home::read(&note(home)).ok()?).ok()
}

impl Timer {
    fn of(home: &Home) -> Self {
        let digest = tabreel_library::digest([&home.data.display().to_string()]);
        Self {
            name: format!("tabreel-tick-{}", digest.get(digest.len() - 8..).unwrap_or_default()),
            script: folder(home).join(if cfg!(windows) { "tick.bat" } else { "tick" }),
            user: std::env::home_dir().unwrap_or_default(),
        }
    }

    fn describe(&self, system: System) -> String {
        let what = match system {
            System::Systemd => "The systemd user timer",
            System::Cron => "The crontab line",
            System::Launchd => "The launchd agent",
            System::Scheduler => "The scheduled task",
        };
        format!("{what} {}", self.name)
    }

    fn write_script(&self, home: &Home) -> Result<(), Error> {
        let program = std::env::current_exe().map_err(Error::internal)?;
        let variables =
            PASSED_ON.iter().filter_map(|name| Some((*name, std::env::var(name).ok()?)));
        crate::setup::write_launcher(
            &self.script,
            &program,
            &home.command("tick"),
            &variables.collect::<Vec<_>>(),
        )
    }

    async fn install(&self, system: System) -> Result<(), Error> {
        let (name, script) = (&self.name, self.script.display().to_string());
        match system {
            System::Systemd => {
                run("systemctl", &["--user", "show-environment"], None).await?;
                let command = script
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('%', "%%")
                    .replace('$', "$$");
                let service = format!(
                    "[Unit]\nDescription=Tabreel's watches and schedules\n\n[Service]\nType=oneshot\nExecStart=/bin/sh \"{command}\"\nSuccessExitStatus=1\n"
                );
                let timer = "[Unit]\nDescription=Tabreel's watches and schedules\n\n[Timer]\nOnCalendar=minutely\nAccuracySec=5s\n\n[Install]\nWantedBy=timers.target\n";
                Home::write(&self.unit("service"), service.as_bytes())?;
                Home::write(&self.unit("timer"), timer.as_bytes())?;
                run("systemctl", &["--user", "daemon-reload"], None).await?;
                let enabled = run(
                    "systemctl",
                    &["--user", "enable", "--now", &format!("{name}.timer")],
                    None,
                )
                .await;
                enabled.inspect_err(|_| self.remove_units()).map(drop)
            }
            System::Cron => {
                let command =
                    shlex::try_quote(&script).map_err(Error::internal)?.replace('%', "\\%");
                self.edit_crontab(&format!("* * * * * {command} >/dev/null 2>&1 # {name}\n")).await
            }
            System::Launchd => {
                let script = in_xml(&script);
                let plist = format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n<key>Label</key><string>{name}</string>\n<key>ProgramArguments</key><array><string>{script}</string></array>\n<key>StartInterval</key><integer>60</integer>\n</dict></plist>\n"
                );
                Home::write(&self.agent(), plist.as_bytes())?;
                if run("launchctl", &["list", name], None).await.is_err() {
                    run("launchctl", &["load", "-w", &self.agent().display().to_string()], None)
                        .await?;
                }
                run("launchctl", &["list", name], None).await.map(drop)
            }
            System::Scheduler => {
                let path = self.script.with_extension("xml");
                let units = [0xfeff]
                    .into_iter()
                    .chain(scheduled_task(&script).encode_utf16().collect::<Vec<_>>());
                Home::write(&path, &units.flat_map(u16::to_le_bytes).collect::<Vec<_>>())?;
                let file = path.display().to_string();
                let created =
                    run("schtasks", &["/Create", "/F", "/TN", name, "/XML", &file], None).await;
                let _ = std::fs::remove_file(path);
                created.map(drop)
            }
        }
    }

    async fn remove(&self, system: System) -> Result<(), Error> {
        let name = &self.name;
        match system {
            System::Systemd => {
                run("systemctl", &["--user", "disable", "--now", &format!("{name}.timer")], None)
                    .await?;
                self.remove_units();
                run("systemctl", &["--user", "daemon-reload"], None).await.map(drop)
            }
            System::Cron => self.edit_crontab("").await,
            System::Launchd => {
                let agent = self.agent();
                run("launchctl", &["unload", &agent.display().to_string()], None).await?;
                std::fs::remove_file(&agent).map_err(|error| Error::file(&agent, &error))
            }
            System::Scheduler => {
                run("schtasks", &["/Delete", "/F", "/TN", name], None).await.map(drop)
            }
        }
    }

    /// The user's other lines stay byte for byte. A table that cannot be read is not replaced.
    async fn edit_crontab(&self, line: &str) -> Result<(), Error> {
        let table = match run("crontab", &["-l"], None).await {
            Err(error)
                if ["no crontab", "No such file"].iter().any(|it| error.message.contains(it)) =>
            {
                Vec::new()
            }
            listed => listed?.stdout,
        };
        let is_ours =
            |line: &[u8]| line.trim_ascii_end().ends_with(format!("# {}", self.name).as_bytes());
        let mut kept = table
            .split_inclusive(|byte| *byte == b'\n')
            .filter(|line| !is_ours(line))
            .collect::<Vec<_>>()
            .concat();
        kept.extend(kept.last().filter(|last| **last != b'\n').map(|_| b'\n'));
        kept.extend(line.as_bytes());
        run("crontab", &["-"], Some(&kept)).await.map(drop)
    }

    fn unit(&self, ending: &str) -> PathBuf {
        let config =
            std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        config
            .unwrap_or(self.user.join(".config"))
            .join("systemd/user")
            .join(Path::new(&self.name).with_extension(ending))
    }

    fn remove_units(&self) {
        let _ = ["timer", "service"].map(|ending| std::fs::remove_file(self.unit(ending)));
    }

    fn agent(&self) -> PathBuf {
        self.user.join(format!("Library/LaunchAgents/{}.plist", self.name))
    }
}

/// Left to its defaults, a task does not run on battery, nor while an earlier tick is busy with a long job. A console
/// program would flash a window each minute.
fn scheduled_task(script: &str) -> String {
    let script = in_xml(script);
    format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>Parallel</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
  </Settings>
  <Actions>
    <Exec>
      <Command>conhost.exe</Command>
      <Arguments>--headless cmd /c "{script}"</Arguments>
    </Exec>
  </Actions>
</Task>
"#
    )
}

fn in_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

async fn run(program: &str, arguments: &[&str], input: Option<&[u8]>) -> Result<Output, Error> {
    let failed = |why: String| Error::new(ErrorKind::Setup, format!("`{program}` {why}"), "");
    let mut command = Command::new(program);
    command.args(arguments).env("LC_ALL", "C").kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|_| failed("is not installed".to_owned()))?;
    let running = async {
        if let Some((mut stdin, input)) = child.stdin.take().zip(input) {
            stdin.write_all(input).await?;
        }
        child.wait_with_output().await
    };
    let output = tokio::time::timeout(WITHIN, running)
        .await
        .map_err(|_| failed("did not answer".to_owned()))?;
    let output = output.map_err(|error| failed(format!("failed: {error}")))?;
    let said =
        String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
    output.status.success().then_some(output).ok_or_else(|| failed(format!("said {said:?}")))
}
