//! The Windows program, out of its package and under Wine. Its browsers are Linux's Chromium.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tabreel_testbed::{
    BROWSER_FLAGS, Chromium, Mcp, Orders, Output, Running, Site, Studio, User, request, signal,
    until,
};

use crate::{installed, step};

const HOST_KEY: &str = r"HKCU\Software\Google\Chrome\NativeMessagingHosts\dev.tabreel.host";

/// Has `tabreel`, which runs the program under Wine, and `browser.exe`.
fn folder() -> PathBuf {
    installed("TABREEL_WINDOWS")
}

fn user(site: &Site) -> User {
    let user =
        User::new(folder().join("tabreel").to_str().unwrap()).with("OLLAMA_HOST", &site.url(""));
    // Debian's Wine finds its server by the temporary folder.
    let user = user.with("TMPDIR", std::env::temp_dir().to_str().unwrap());
    user.with("LANG", "C.UTF-8")
        .with("WINEPREFIX", folder().join("prefix").to_str().unwrap())
        .with("WINEDEBUG", "-all")
}

fn wine(user: &User, line: &str) -> Output {
    Output::of(user.shell(&format!("wine {line}")).spawn().unwrap())
}

pub fn run() {
    let site = Site::start();
    step("a file and an address are read, kept and found", || {
        let user = user(&site);
        user.save(
            "Zoë's page.html",
            "<title>Tides</title><h1>Tides</h1><p>High water at Skerry is at noon.",
        );
        assert!(
            user.json(&["read", "Zoë's page.html", "--save"])["content"]
                .as_str()
                .unwrap()
                .contains("Skerry")
        );
        assert_eq!(
            user.json(&["read", &site.url("/article"), "--via", "http", "--save"])["complete"],
            true
        );
        assert!(user.json(&["library", "search", "skerry"]).to_string().contains("Tides"));
        user.json(&["library", "export", "notes"]);
        assert!(user.files_holding("High water at Skerry").contains("notes/"));
    });
    step("settings, and a secret in the credential store", || {
        let user = user(&site);
        user.json(&["config", "set", "default_prompt", "Résumé?"]);
        assert!(user.run(&["config", "get", "default_prompt"]).stdout.contains("Résumé?"));
        let set = user
            .run_with_input(&["secret", "set", "pin", "--origin", &site.url("")], b"otter-77\n");
        assert_eq!((set.code, user.files_holding("otter-77")), (Some(0), String::new()), "{set:?}");
        assert!(user.json(&["secret", "list"]).to_string().contains("pin"));
        user.json(&["secret", "delete", "pin"]);
    });
    step("the home is outside AppData, unless an earlier release has made one there", || {
        let user = user(&site).with("TABREEL_HOME", "");
        let home = || {
            user.json(&["setup", "--user-data-dir", "profile"])["host"].as_str().unwrap().to_owned()
        };
        assert!(home().contains(r"\.tabreel\"), "{}", home());
        wine(&user, r"cmd /c move '%USERPROFILE%\.tabreel' '%APPDATA%\tabreel'");
        assert!(home().contains(r"\AppData\Roaming\tabreel\"), "{}", home());
        let checks = user.run(&["doctor"]).stdout;
        wine(&user, r"cmd /c rmdir /s /q '%APPDATA%\tabreel'");
        assert!(checks.contains("knows the host") && !checks.contains("not know"), "{checks}");
    });
    step("a home leaves alone the key that another has taken, and a browser the others'", || {
        let (first, second) = (user(&site), user(&site));
        for (user, profile) in [(&first, "a"), (&second, "a"), (&second, "b")] {
            user.json(&["setup", "--user-data-dir", profile]);
        }
        assert!(first.run(&["doctor"]).stdout.contains("does not know the host"));
        first.json(&["setup", "--remove"]);
        let removed = second.json(&["setup", "--remove", "--user-data-dir", "a"])["removed"].take();
        let checks = second.run(&["doctor"]).stdout;
        assert!(
            removed.as_array().unwrap().len() == 1 && checks.contains(r"\b knows the host"),
            "{checks}"
        );
        second.json(&["setup", "--remove"]);
    });
    step("Claude Desktop's package gets its settings in its own folder", || {
        let user = user(&site);
        let package = r"%LOCALAPPDATA%\Packages\Claude_test";
        wine(&user, &format!(r"cmd /c mkdir '{package}\LocalCache\Roaming\Claude'"));
        let file = user.json(&["setup", "--client", "claude-desktop"])["file"].take();
        wine(&user, &format!("cmd /c rmdir /s /q '{package}'"));
        assert!(file.as_str().unwrap().contains(r"\Claude_test\LocalCache\"), "{file}");
    });
    step("the first job makes a task that runs on battery, and the last removes it", || {
        let user = user(&site).with("TABREEL_TIMER", "");
        let script =
            json!({ "name": "a", "start_url": site.url("/tides"), "steps": [{ "press": "Tab" }] });
        user.save("a.nav.json", script.to_string());
        let added = user.json(&["schedule", "add", "a.nav.json", "--every", "1d"])["timer"].take();
        let name = added.as_str().unwrap().split(' ').find(|it| it.starts_with("tabreel-tick"));
        let task = folder()
            .join("prefix/drive_c/windows/system32/tasks")
            .join(name.unwrap_or_else(|| panic!("{added}")));
        // Wine keeps a task's settings, and neither its trigger nor its action.
        let text = String::from_utf8_lossy(&std::fs::read(&task).unwrap()).replace('\0', "");
        assert!(text.contains("<DisallowStartIfOnBatteries>false"), "{text}");
        user.json(&["schedule", "remove", "a"]);
        assert!(!task.exists());
    });
    step("set-up, its registry key, and a tab by the host's launcher and named pipe", || {
        link(&site)
    });
    step("its own browser speaks by pipes for MCP, and ends when the program is killed", || {
        own_browser(&site)
    });
    step("the Studio takes an upload, and the same name again", || {
        let user = user(&site);
        let studio = Studio::start(&user, &[]);
        let entered = request(
            studio.port,
            "POST /studio/enter",
            &[],
            studio.link.split_once("#link=").unwrap().1,
        )
        .json();
        for content in ["a long first text", "short"] {
            let key = [("x-tabreel-key", entered["key"].as_str().unwrap())];
            assert_eq!(
                request(studio.port, "POST /studio/file?name=a.txt&upload=b1", &key, content)
                    .status,
                200
            );
            assert_eq!(
                std::fs::read_to_string(user.path("home/incoming/b1/a.txt")).unwrap(),
                content
            );
        }
    });
    step("a batch that is killed resumes, and sends no row twice", || {
        let orders = Orders::new(user(&site), &["a", "stuck", "z"]);
        let browser = Chromium::start(&orders.user.path("profile"), &[]);
        let start = || orders.start(&["--grid", &browser.address()]);
        let mut killed = start();
        orders.await_order("stuck");
        assert!(Output::of(start()).stdout.contains("another command"));
        killed.kill().and_then(|()| killed.wait()).unwrap();
        let output = until("the journal is free", || {
            Some(Output::of(start())).filter(|it| !it.stdout.contains("another command"))
        });
        assert_eq!(orders.statuses(), ["a passed", "stuck interrupted", "z passed"], "{output:?}");
        assert_eq!(["a", "stuck", "z"].map(|reference| orders.count(reference)), [1; 3]);
    });
}

fn link(site: &Site) {
    let user = user(site);
    let installed = user.json(&["setup", "--user-data-dir", "profile"]);
    let registered = || {
        wine(&user, &format!("reg query '{HOST_KEY}' /ve")).stdout.contains("dev.tabreel.host.json")
    };
    assert!(registered());
    // Wine's `chcp` does not read its input, as the real one does.
    assert!(user.files_holding("chcp 65001 >nul <nul").contains("tabreel-host.bat"));

    // Chromium is given the manifest that the key names, with a script that runs the launcher as Chrome does.
    let mut manifest: Value = serde_json::from_slice(
        &std::fs::read(user.path("home/host/dev.tabreel.host.json")).unwrap(),
    )
    .unwrap();
    let (prefix, launcher) = (folder().join("prefix"), manifest["path"].as_str().unwrap());
    let script = format!(
        "#!/bin/sh\nWINEPREFIX='{}' WINEDEBUG=-all exec wine cmd /d /c '{launcher}' \"$@\"\n",
        prefix.display()
    );
    manifest["path"] = user.save("host.sh", script).into();
    std::fs::set_permissions(user.path("host.sh"), PermissionsExt::from_mode(0o700)).unwrap();
    std::fs::create_dir_all(user.path("profile/NativeMessagingHosts")).unwrap();
    user.save("profile/NativeMessagingHosts/dev.tabreel.host.json", manifest.to_string());
    assert!(installed["extension_dir"].as_str().unwrap().ends_with("extension"));
    let load = format!("--load-extension={}", user.path("home/extension").display());
    let browser = Chromium::start(&user.path("profile"), &[&load]);
    browser.open(&site.url("/large?megabytes=2"));
    until("the extension is linked", || {
        user.run(&["tabs"]).stdout.contains("/large").then_some(())
    });
    let read = user.json(&["read", "--tab", &user.tab_showing("/large")]);
    assert!(read["content"].as_str().unwrap().contains("Entry 2000."), "{}", read["warnings"]);

    drop(browser);
    until("set-up can be undone", || {
        (user.run(&["setup", "--remove"]).code == Some(0)).then_some(())
    });
    assert!(!registered());
}

fn own_browser(site: &Site) {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let user = user(site)
        .with("TABREEL_BROWSER", folder().join("browser.exe").to_str().unwrap())
        .with("RELAY_PORT", &relay.local_addr().unwrap().port().to_string());
    let profile = format!("--user-data-dir={}", user.path("profile").display());
    let starting = std::thread::spawn(move || {
        let pipe = OwnedFd::from(relay.accept().unwrap().0);
        let mut shell = Command::new("sh");
        shell
            .args(["-c", r#"exec "${TABREEL_BROWSER:-chromium}" "$@" 3<&0 4>&0"#, "sh"])
            .args(BROWSER_FLAGS);
        shell.args([
            "--headless",
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--remote-debugging-pipe",
            &profile,
        ]);
        Running(shell.stdin(pipe).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    });
    let mut agent = Mcp::start(&user, &[]);
    let found = agent.json("extract_records", json!({ "url": site.url("/fleet?by=buttons") }));
    assert_eq!((&found["count"], &found["via"]), (&json!(23), &json!("own")), "{found}");
    let mut chromium = starting.join().unwrap();
    signal("KILL", agent.process.0.id());
    until("the browser has ended", || chromium.0.try_wait().unwrap());
}
