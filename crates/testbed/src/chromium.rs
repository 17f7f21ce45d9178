//! The user's own browser, and what the user does in it.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::stream::MaybeTlsStream;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::{BROWSER_FLAGS, Running, processes_naming, signal, until};

pub struct Chromium {
    pub port: u16,
    pub process: Running,
    profile: PathBuf,
    socket: Mutex<(WebSocket<MaybeTlsStream<TcpStream>>, u64)>,
}

pub struct Page<'a> {
    browser: &'a Chromium,
    pub target: String,
    session: String,
}

impl Chromium {
    pub fn start(profile: &Path, flags: &[&str]) -> Self {
        Self::start_on(crate::NO_DESKTOP, profile, flags)
    }

    /// `bus` is the session bus that the browser, and so its host, will find.
    pub(crate) fn start_on(bus: &str, profile: &Path, flags: &[&str]) -> Self {
        let program = std::env::var_os("TABREEL_BROWSER")
            .map(PathBuf::from)
            .or_else(tabreel_browser::find_browser);
        let mut command =
            Command::new(program.unwrap_or_else(|| panic!("Chromium is not installed")));
        command.args(BROWSER_FLAGS).args([
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--window-size=1200,900",
        ]);
        command.arg("--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton");
        command
            .arg("--remote-debugging-port=0")
            .arg(format!("--user-data-dir={}", profile.display()));
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            command.arg("--no-sandbox");
        }
        command.env("DBUS_SESSION_BUS_ADDRESS", bus).env_remove("AT_SPI_BUS_ADDRESS");
        let port_file = profile.join("DevToolsActivePort");
        let _ = std::fs::remove_file(&port_file);
        command.args(flags).arg("about:blank").stdout(Stdio::null()).stderr(Stdio::null());
        let process = Running(command.spawn().unwrap());
        let (port, path) = until("Chromium listens", || {
            let text = std::fs::read_to_string(&port_file).ok()?;
            let (port, path) = text.split_once('\n')?;
            Some((port.parse().ok()?, path.trim().to_owned()))
        });
        let (socket, _) = tungstenite::connect(format!("ws://127.0.0.1:{port}{path}")).unwrap();
        Self { port, process, profile: profile.to_owned(), socket: Mutex::new((socket, 0)) }
    }

    /// What to give as `--cdp`.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Opens a tab in front, and waits for it to load.
    pub fn open(&self, url: &str) -> Page<'_> {
        let page = self.open_with(json!({ "url": url }));
        page.wait_for("location.href != 'about:blank' && document.readyState == 'complete'");
        page
    }

    pub fn open_with(&self, params: Value) -> Page<'_> {
        self.attach(self.call("Target.createTarget", params)["targetId"].as_str().unwrap())
    }

    pub fn attach(&self, target: &str) -> Page<'_> {
        self.try_attach(target).unwrap()
    }

    /// None if it has closed.
    pub fn try_attach(&self, target: &str) -> Option<Page<'_>> {
        let attached =
            self.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        let session = attached["sessionId"].as_str()?.to_owned();
        Some(Page { browser: self, target: target.to_owned(), session })
    }

    /// Each target of this type, such as `page` or `service_worker`.
    pub fn targets(&self, kind: &str) -> Vec<Value> {
        let all = self.call("Target.getTargets", json!({}));
        all["targetInfos"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|target| target["type"] == kind)
            .cloned()
            .collect()
    }

    /// The worker of Tabreel's extension.
    pub fn worker(&self) -> Page<'_> {
        let is_ours =
            |target: &Value| target["url"].as_str().unwrap().contains(tabreel_web::EXTENSION_ID);
        let worker =
            until("the worker runs", || self.targets("service_worker").into_iter().find(is_ours));
        self.attach(worker["targetId"].as_str().unwrap())
    }

    /// Opens the popup or the options page in a tab.
    pub fn open_own(&self, name: &str) -> Page<'_> {
        self.open(&format!("chrome-extension://{}/{name}.html", tabreel_web::EXTENSION_ID))
    }

    pub fn call(&self, method: &str, params: Value) -> Value {
        self.exchange(json!({ "method": method, "params": params }))
    }

    fn send(&self, mut message: Value) -> u64 {
        let (socket, id) = &mut *self.socket.lock().unwrap();
        *id += 1;
        message["id"] = json!(id);
        socket.send(Message::text(message.to_string())).unwrap();
        *id
    }

    /// A failure gives null.
    fn exchange(&self, message: Value) -> Value {
        let id = self.send(message);
        let (socket, _) = &mut *self.socket.lock().unwrap();
        loop {
            let mut answer: Value =
                serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap();
            if answer["id"] == id {
                return answer["result"].take();
            }
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        signal("TERM", self.process.0.id());
        let _ = self.process.0.wait();
        // Its other processes go on writing to the profile for a moment.
        if !std::thread::panicking() {
            until("Chromium has ended", || {
                processes_naming(&self.profile).is_empty().then_some(())
            });
        }
    }
}

impl Page<'_> {
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.browser
            .exchange(json!({ "method": method, "params": params, "sessionId": self.session }))
    }

    /// For a request that will get no answer.
    pub fn send(&self, method: &str, params: Value) {
        self.browser.send(json!({ "method": method, "params": params, "sessionId": self.session }));
    }

    pub fn eval(&self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true, "userGesture": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        until(condition, || (self.eval(condition) == true).then_some(()));
    }

    pub fn bring_to_front(&self) {
        self.browser.call("Target.activateTarget", json!({ "targetId": self.target }));
    }

    pub fn detach(self) {
        self.browser.call("Target.detachFromTarget", json!({ "sessionId": self.session }));
    }

    pub fn close(self) {
        self.browser.call("Target.closeTarget", json!({ "targetId": self.target }));
    }
}
