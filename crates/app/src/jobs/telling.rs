//! Telling the user of a change or a failure: on the desktop, and by their webhook.

use std::process::Stdio;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tabreel_page::excerpt;
use tokio::process::Command;

use super::store::JobFile;
use super::{Event, Job, Outcome, Task, Watch};
use crate::{App, Error, Warning, WarningKind, fetch};

const WITHIN: Duration = Duration::from_secs(10);
/// A webhook that refuses is tried again for this long.
const RETRIED_FOR: SignedDuration = SignedDuration::from_hours(24);
const DESKTOP_LETTERS: usize = 240;
const WEBHOOK_LETTERS: usize = 2000;

/// The page's words go as arguments or variables, and never as part of a script.
pub(super) async fn on_desktop(app: &App, job: &Job, event: &Event) -> Option<Warning> {
    if app.settings().ok()?.notifications.is_some_and(|it| it.eq_ignore_ascii_case("off")) {
        return None;
    }
    let (title, body) = (title(job, event), body(event, DESKTOP_LETTERS));
    let mut command;
    if cfg!(target_os = "macos") {
        command = Command::new("osascript");
        let script = [
            "on run argv",
            "display notification (item 2 of argv) with title (item 1 of argv)",
            "end run",
        ];
        command.args(script.into_iter().flat_map(|line| ["-e", line])).args([title, body]);
    } else if cfg!(windows) {
        command = Command::new("powershell");
        command.args(["-NoProfile", "-NonInteractive", "-Command", TOAST]);
        command.env("TABREEL_TITLE", title).env("TABREEL_BODY", body);
    } else {
        command = Command::new("notify-send");
        command.args([
            "--app-name=Tabreel",
            "--",
            &title,
            &without_markup(&body).replace('\\', "\\\\"),
        ]);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    let is_shown = matches!(tokio::time::timeout(WITHIN, command.status()).await, Ok(Ok(status)) if status.success());
    let program = command.as_std().get_program().display();
    let message =
        format!("No notification could be shown with `{program}`. Install that, or set `webhook`.");
    (!is_shown).then(|| Warning::note(WarningKind::NotTold, message))
}

/// Windows shows a toast only for an application that it knows, so this one is PowerShell's.
const TOAST: &str = "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; \
    $toast = $manager::GetTemplateContent('ToastText02'); $lines = $toast.GetElementsByTagName('text'); \
    $lines.Item(0).InnerText = $env:TABREEL_TITLE; $lines.Item(1).InnerText = $env:TABREEL_BODY; \
    $manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe').Show($toast)";

/// Sends what the webhook has not taken yet, in order.
pub(super) async fn catch_up(app: &App, file: &JobFile) -> Result<Option<Warning>, Error> {
    let Ok(job) = file.load() else { return Ok(None) };
    for event in &job.untold {
        let is_stale = Timestamp::now().duration_since(event.at) > RETRIED_FOR;
        if let Err(reason) = if is_stale { Ok(()) } else { post(app, &job, event).await } {
            let message =
                format!("The webhook was not told, since {reason}. The next tick tries again.");
            return Ok(Some(Warning::note(WarningKind::NotTold, message)));
        }
        file.update(&app.home, |job| job.untold.retain(|other| other.at != event.at))?;
    }
    Ok(None)
}

/// The error never has the address, which is a secret.
async fn post(app: &App, job: &Job, event: &Event) -> Result<(), String> {
    let settings = app.settings().map_err(|error| error.message)?;
    let Some(address) = settings.webhook else { return Ok(()) };
    let url = tabreel_home::parse_address(&address).map_err(|_| "its setting is no address")?;
    let (host, title, body) =
        (url.host_str().unwrap_or_default(), title(job, event), body(event, WEBHOOK_LETTERS));
    let by_host = ["slack", "ntfy"].into_iter().find(|name| host.contains(name));
    let page = if let Task::Watch(watch) = &job.task { Some(watch.url.as_str()) } else { None };
    let request = fetch::client(&url).map_err(|_| "no connection could be made")?;
    let request = match settings.webhook_format.map(|it| it.to_lowercase()).as_deref().or(by_host).unwrap_or("json") {
        "slack" => {
            let text = format!("{}\n```\n{}\n```", without_markup(&title), without_markup(&body).replace('`', "'"));
            request.post(url).json(&json!({ "text": text, "unfurl_links": false }))
        }
        "ntfy" => {
            let mut url = url;
            url.query_pairs_mut().append_pair("title", &title).extend_pairs(page.map(|page| ("click", page)));
            request.post(url).body(body)
        }
        "json" => request.post(url).json(&json!({
            "name": job.name, "kind": job.task.kind(), "url": page, "outcome": event.outcome, "at": event.at,
            "title": title, "message": event.message, "diff": excerpt(&event.diff, WEBHOOK_LETTERS),
            "gem": event.gem, "version": event.version, "run_id": event.run_id,
        })),
        other => return Err(format!("webhook_format is {other:?}, and not slack, ntfy or json")),
    };
    let answer = request.timeout(WITHIN).send().await.map_err(|error| fetch::cause(&error))?;
    answer.status().is_success().then_some(()).ok_or(format!("it answered {}", answer.status()))
}

fn title(job: &Job, event: &Event) -> String {
    let news = match &job.task {
        _ if event.outcome == Outcome::Failed => "has failed".to_owned(),
        Task::Watch(Watch { below: Some(limit), .. }) => format!("is below {limit}"),
        _ => "has changed".to_owned(),
    };
    format!("Tabreel: {} {news}", job.name)
}

fn body(event: &Event, most: usize) -> String {
    let more = event.hint.as_deref().unwrap_or(&event.diff);
    excerpt(format!("{}\n{more}", event.message).trim_end(), most).replace('\0', "")
}

/// For Slack and for the desktop, which both take these three as markup.
fn without_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
