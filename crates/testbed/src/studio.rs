//! The Studio, and a person who uses it by what they see.

use std::io::{BufRead, BufReader};
use std::path::Path;

use base64::prelude::*;
use serde_json::{Value, json};

use crate::{Page, Running, User, until};

const TOO_WIDE: &str = "[...document.querySelectorAll('html, main, .page, .side, .viewer, .panel, .card, dialog')]
    .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.tagName + '.' + it.className)";
/// The headings of a page that is shown are that page's own affair.
const FAULTS: &str = "axe.run({ preload: false, resultTypes: ['violations'] }).then(({ violations }) => violations
    .flatMap(({ id, nodes }) => nodes.map((node) => ({ id, ...node })))
    .filter(({ id, target }) => id != 'heading-order' || !document.querySelector(target[0]).closest('.prose, #output'))
    .map(({ id, html, failureSummary }) => `${id}: ${html} ${failureSummary}`))";

pub struct Studio {
    pub link: String,
    pub port: u16,
    pub process: Running,
}

impl Studio {
    pub fn start(user: &User, flags: &[&str]) -> Self {
        let mut child = user
            .command(&[&["studio", "--port", "0", "--no-open", "--json"], flags].concat())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let said: Value = serde_json::from_str(&line).unwrap();
        Self {
            link: said["url"].as_str().unwrap().to_owned(),
            port: said["port"].as_u64().unwrap() as u16,
            process: Running(child),
        }
    }
}

/// The enabled control that has this name, in the dialog if one is open.
fn control(name: &str) -> String {
    among("a,button,input,select,textarea", name)
}

fn among(kinds: &str, name: &str) -> String {
    format!(
        "[...(document.querySelector('dialog[open]') ?? document).querySelectorAll('{kinds}')].find((it) =>
            !it.matches(':disabled') && it.checkVisibility() && (it.ariaLabel ?? (it.labels?.[0] ?? it).textContent).trim().startsWith({name:?}))"
    )
}

impl Page<'_> {
    #[track_caller]
    pub fn sees(&self, text: &str) {
        self.expects(&format!("document.body.innerText.includes({text:?})"));
    }

    /// As `wait_for`, but a failure shows what was on the screen.
    #[track_caller]
    pub fn expects(&self, condition: &str) {
        let waited =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.wait_for(condition)));
        if let Some(folder) = std::env::var_os("TABREEL_PICTURES").filter(|_| waited.is_err()) {
            self.save_picture(&Path::new(&folder).join("failure.png"));
        }
        assert!(waited.is_ok(), "{}", self.eval("document.body.innerText"));
    }

    #[track_caller]
    pub fn uses(&self, name: &str) {
        self.expects(&format!(
            "(((it) => it && (it.focus(), it.click(), true))({}))",
            control(name)
        ));
    }

    #[track_caller]
    pub fn fills(&self, name: &str, text: &str) {
        self.expects(&format!(
            "(((it) => it && (it.focus(), it.select(), true))({}))",
            among("input,textarea", name)
        ));
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Chooses the option that begins so.
    #[track_caller]
    pub fn selects(&self, name: &str, option: &str) {
        self.expects(&format!(
            "((it) => {{
                const option = [...it?.options ?? []].find(({{ text }}) => text.startsWith({option:?}));
                if (!option) return false;
                it.value = option.value;
                return ['input', 'change'].every((type) => it.dispatchEvent(new Event(type, {{ bubbles: true }})));
            }})({})",
            control(name)
        ));
    }

    #[track_caller]
    pub fn shows_in(&self, name: &str, value: &str) {
        self.expects(&format!("{}?.value === {value:?}", control(name)));
    }

    #[track_caller]
    pub fn gives_files(&self, name: &str, files: &[impl AsRef<Path>]) {
        self.expects(&format!("Boolean({})", control(name)));
        let field = self.call("Runtime.evaluate", json!({ "expression": control(name) }));
        let files: Vec<_> = files.iter().map(AsRef::as_ref).collect();
        self.call(
            "DOM.setFileInputFiles",
            json!({ "files": files, "objectId": field["result"]["objectId"] }),
        );
    }

    /// Uses a control, and returns the file of this name that it downloads into `folder`.
    #[track_caller]
    pub fn downloads(&self, name: &str, folder: &Path, file: &str) -> Vec<u8> {
        self.call(
            "Page.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder }),
        );
        self.uses(name);
        until(file, || std::fs::read(folder.join(file)).ok().filter(|bytes| !bytes.is_empty()))
    }

    /// With the mouse. `between` is waited for after the first click, as a slow hand would.
    #[track_caller]
    pub fn double_clicks(&self, name: &str, between: &str) {
        self.expects(&format!("Boolean({})", control(name)));
        let place = self.eval(&format!(
            "(({{ x, y }}) => [x + 20, y + 10])({}.getBoundingClientRect())",
            control(name)
        ));
        for count in [1, 2] {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": count });
                self.call("Input.dispatchMouseEvent", event);
            }
            self.expects(between);
        }
    }

    pub fn reload(&self) {
        self.eval("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.expects("!window.isOld && !!document.querySelector('nav')");
    }

    /// Clicks a point of the page that the live view shows.
    pub fn clicks_in_view(&self, x: u32, y: u32) {
        let place = format!(
            "(({{ x, y, width }}) => [x + {x} * width / 1280, y + {y} * width / 1280])(document.querySelector('.screen img').getBoundingClientRect())"
        );
        let place = until("the view shows", || self.eval(&place).as_array().cloned());
        self.click_at(&place[0], &place[1]);
    }

    /// Waits until the live view's picture has stayed the same for thirty frames, as after an animation.
    pub fn sees_view_at_rest(&self) {
        self.eval(
            "new Promise((resolve) => (function look(last, count) {
                const { src } = document.querySelector('.screen img');
                count == 30 ? resolve() : requestAnimationFrame(() => look(src, src == last ? count + 1 : 0));
            })('', 0))",
        );
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
        );
    }

    pub fn prefer(&self, scheme: &str) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        );
    }

    pub fn save_picture(&self, path: &Path) {
        let shot = self.call("Page.captureScreenshot", json!({}));
        std::fs::write(path, BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap())
            .unwrap();
    }

    /// Nothing sticks out at 390, 720 or 1,400 px, and axe finds no fault in the narrow dark screen or the wide light one.
    /// With `TABREEL_PICTURES` set to a folder, it leaves screenshots of each width in each theme there.
    #[track_caller]
    pub fn audit(&self, name: &str) {
        let axe =
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/node_modules/axe-core/axe.min.js");
        if self.eval("'axe' in window") != true {
            self.eval(
                &std::fs::read_to_string(axe).unwrap_or_else(|_| panic!("run `npm ci` in web/")),
            );
        }
        let pictures = std::env::var_os("TABREEL_PICTURES");
        for (width, schemes) in
            [(390, ["light", "dark"]), (720, ["light", "dark"]), (1400, ["dark", "light"])]
        {
            self.resize(width, 900);
            for scheme in schemes {
                self.prefer(scheme);
                if let Some(folder) = &pictures {
                    self.save_picture(
                        &Path::new(folder).join(format!("{name}-{width}-{scheme}.png")),
                    );
                }
            }
            assert_eq!(self.eval(TOO_WIDE), json!([]), "{name}, {width} px");
            assert!(
                width == 720 || self.eval(FAULTS) == json!([]),
                "{name}, {width} px: {:#}",
                self.eval(FAULTS)
            );
        }
    }
}
