//! `tabreel setup` and `tabreel doctor`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tabreel_testbed::{Chromium, Site, User, until};

use crate::{content, user, warnings};

fn failed_checks(user: &User) -> Vec<String> {
    let report = user.run(&["doctor", "--json"]).json();
    let failed =
        report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed");
    failed
        .inspect(|check| assert!(check["fix"].is_string()))
        .map(|check| check["name"].as_str().unwrap().to_owned())
        .collect()
}

/// As it is in a package.
fn zipped_size(path: &Path) -> usize {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.map(|entry| zipped_size(&entry.unwrap().path())).sum();
    }
    let file = fs::File::open(path).unwrap();
    let mut zipped = flate2::read::DeflateEncoder::new(file, flate2::Compression::default());
    std::io::copy(&mut zipped, &mut std::io::sink()).unwrap() as usize
}

#[test]
#[cfg(target_os = "linux")]
fn each_browser_found_is_registered_and_it_can_all_be_undone() {
    let user = user();
    for folder in [".config/microsoft-edge", ".config/BraveSoftware/Brave-Browser", "snap/chromium"]
    {
        fs::create_dir_all(user.path(folder)).unwrap();
    }
    let installed = user.json(&["setup"]);
    let manifest = user.path(".config/microsoft-edge/NativeMessagingHosts/dev.tabreel.host.json");
    let stored: Value = serde_json::from_slice(&fs::read(&manifest).unwrap()).unwrap();
    assert_eq!(
        stored["allowed_origins"],
        json!([format!("chrome-extension://{}/", installed["extension_id"].as_str().unwrap())])
    );
    assert!(
        installed["browsers"].to_string().contains("Brave")
            && warnings(&installed) == ["confined_browser"]
    );
    let size = zipped_size(&user.path("home/extension"));
    assert!(size < 100_000, "the extension has grown to {size} bytes");
    let printed = user.run(&["setup"]).stdout;
    assert!(
        printed.contains("Load unpacked") && printed.contains("claude mcp add tabreel"),
        "{printed}"
    );

    user.json(&["sites", "block", "example.com"]);
    user.json(&["setup", "--remove"]);
    assert!(!manifest.exists() && !user.path("home/extension").exists());
    assert_eq!(user.json(&["sites", "list"])["blocked"], json!(["example.com"]));
}

#[test]
fn the_doctor_follows_the_chain_and_the_link_comes_up_by_itself() {
    let site = Site::start();
    // A long home with a space and a quote tries the launcher and the socket's path.
    let user = user();
    let home = user.path(&format!("it's a {}", "long ".repeat(20))).display().to_string();
    let user = user.with("TABREEL_HOME", &home);
    user.json(&["config", "set", "ollama_host", &site.url("")]);
    let failed = failed_checks(&user);
    assert!(
        ["extension", "host launcher", "link"]
            .iter()
            .all(|name| failed.contains(&name.to_string())),
        "{failed:?}"
    );

    // The extension is loaded, and a tab is open, before this browser knows of any host.
    user.json(&["setup", "--user-data-dir", "elsewhere"]);
    assert_eq!(failed_checks(&user), ["link"]);
    let browser =
        Chromium::start(&user.path("profile"), &[&format!("--load-extension={home}/extension")]);
    let page = browser.open(&site.url("/article"));
    let popup = browser.open_own("popup");
    popup.wait_for(
        "problem.textContent.includes('not set up') && fix.textContent.includes('tabreel setup')",
    );
    user.json(&["setup", "--user-data-dir", "profile"]);
    popup.wait_for("connection.textContent == 'Connected'");
    assert_eq!(user.error(1, &["read"])["kind"], "restricted_page");
    page.bring_to_front();
    assert!(content(&user.json(&["read"])).contains("chart datum"));
    let report = user.json(&["doctor"]);
    let hosts_model =
        report["checks"].as_array().unwrap().iter().find(|check| check["name"] == "host's model");
    assert!(hosts_model.unwrap()["detail"].as_str().unwrap().contains("ollama/parrot"));
    drop(browser);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_an_upgrade_has_replaced_registers_nothing() {
    let user = tabreel_testbed::User::new("sh");
    let replaced = r#"cp "$0" old && exec 3<old && rm old && /dev/fd/3 setup --json"#;
    let output = user.run(&["-c", replaced, env!("CARGO_BIN_EXE_tabreel")]);
    assert_eq!(output.json()["error"]["kind"], "version_mismatch", "{output:?}");
    assert!(!user.path("home/host").exists());
}

#[test]
fn the_extension_keeps_to_the_web_stores_rules() {
    let file = |name: &str| {
        let found = tabreel_web::EXTENSION.iter().find(|(known, _)| *known == name);
        found.unwrap_or_else(|| panic!("the extension has no {name}")).1
    };
    let manifest: Value = serde_json::from_slice(file("manifest.json")).unwrap();
    let text = |key: &str| manifest[key].as_str().unwrap();
    assert!(text("name").chars().count() <= 75 && text("description").chars().count() <= 132);
    assert!(text("version").split('.').all(|part| part.parse::<u16>().is_ok()), "{manifest}");
    for size in [16_u32, 48, 128] {
        let png = file(manifest["icons"][size.to_string()].as_str().unwrap());
        assert_eq!(png[16..24], [size.to_be_bytes(); 2].concat(), "the icon of {size} px");
    }
    let code = [file("worker.js"), file("popup.js")].map(String::from_utf8_lossy).concat();
    for permission in manifest["permissions"].as_array().unwrap() {
        let name = permission.as_str().unwrap();
        let call = match name {
            "nativeMessaging" => "connectNative".to_owned(),
            "clipboardWrite" => "clipboard.write".to_owned(),
            _ => format!("chrome.{name}."),
        };
        assert!(code.contains(&call), "nothing uses the permission {name}");
        let reasons = include_str!("../../../../docs/releasing.md");
        assert!(reasons.contains(&format!("`{name}` |")), "releasing.md has no reason for {name}");
    }
}

#[test]
fn a_copy_from_a_store_is_let_in_by_its_id() {
    let (site, user) = (Site::start(), user());
    user.json(&["setup", "--user-data-dir", "profile"]);
    // Without its key the extension gets another id, as it does in a store.
    let path = user.path("home/extension/manifest.json");
    let mut manifest: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    manifest.as_object_mut().unwrap().remove("key").unwrap();
    fs::write(path, manifest.to_string()).unwrap();
    fs::rename(user.path("home/extension"), user.path("copy")).unwrap();
    let load = format!("--load-extension={}", user.path("copy").display());
    let browser = Chromium::start(&user.path("profile"), &[&load]);
    let id = until("the worker runs", || {
        browser.targets("service_worker").iter().find_map(|worker| {
            let origin = worker["url"].as_str()?.strip_suffix("/worker.js")?;
            origin.strip_prefix("chrome-extension://").map(str::to_owned)
        })
    });
    let popup_address = format!("chrome-extension://{id}/popup.html");
    let popup = browser.open(&popup_address);
    popup.wait_for(&format!("fix.textContent.includes('tabreel setup --extension-id {id}')"));

    assert_eq!(user.error(2, &["setup", "--extension-id", "*"])["kind"], "invalid_argument");
    user.json(&["setup", "--user-data-dir", "elsewhere", "--extension-id", &id]);
    popup.wait_for("connection.textContent == 'Connected'");
    let again = user.json(&["setup", "--user-data-dir", "profile"]);
    assert_eq!(again["other_extension_ids"], json!([id]));
    assert_eq!(failed_checks(&user), [""; 0]);
    let own_page = user.error(1, &["read", "--tab", &user.tab_showing(&popup_address)]);
    assert_eq!(own_page["kind"], "restricted_page");
    browser.open(&site.url("/article"));
    assert!(content(&user.json(&["read"])).contains("chart datum"));
}

#[test]
fn an_extension_of_another_version_says_what_to_do() {
    let (site, user) = (Site::start(), user());
    user.json(&["setup", "--user-data-dir", "profile"]);
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(user.path("home/extension/manifest.json")).unwrap())
            .unwrap();
    manifest["version_name"] = json!("0.0.1+old");
    user.save("home/extension/manifest.json", manifest.to_string());
    let _browser = Chromium::start(
        &user.path("profile"),
        &[&format!("--load-extension={}", user.path("home/extension").display())],
    );
    let error = until("the extension is linked", || {
        Some(user.error(1, &["tabs"])).filter(|error| error["kind"] != "no_browser")
    });
    assert!(
        error["kind"] == "version_mismatch"
            && error["message"].as_str().unwrap().contains("0.0.1+old"),
        "{error}"
    );
    assert_eq!(warnings(&user.json(&["read", &site.url("/article")])), ["version_mismatch"]);
}

#[test]
fn a_clients_settings_get_tabreel_and_keep_all_else() {
    let user = user();
    let add =
        |client| user.json(&["setup", "--client", client])["file"].as_str().unwrap().to_owned();
    let read = |file: &str| std::fs::read_to_string(file).unwrap();
    for (client, key) in
        [("claude-desktop", "mcpServers"), ("cursor", "mcpServers"), ("vscode", "servers")]
    {
        let file = add(client);
        assert!(file.starts_with(user.path("").to_str().unwrap()), "{file}");
        let written: serde_json::Value = serde_json::from_str(&read(&file)).unwrap();
        assert_eq!(written[key]["tabreel"]["args"], json!(["mcp"]));

        let theirs = format!(
            "{{\n  // Mine\n  \"{key}\": {{\n    \"notes\": {{ \"command\": \"notes\" }},\n  }},\n}}\n"
        );
        std::fs::write(&file, &theirs).unwrap();
        let [once, twice] = [0, 1].map(|_| read(&add(client)));
        assert!(
            once == twice && once.contains("// Mine") && once.contains("TABREEL_HOME"),
            "{twice}"
        );
        user.json(&["setup", "--client", client, "--remove"]);
        assert_eq!(read(&file), theirs);

        let own = json!({ "command": "/old/tabreel-x64", "args": ["--headed", "mcp", "--tools", "read"] });
        let served = json!({ "type": "http", "url": "http://127.0.0.1:1/mcp", "headers": {} });
        for (was, args) in [
            (
                json!({ "command": "npx", "args": ["-y", "tabreel", "mcp", "--tools=read"] }),
                json!(["mcp", "--tools=read"]),
            ),
            (served, json!(["mcp"])),
            (own.clone(), own["args"].clone()),
        ] {
            std::fs::write(&file, json!({ key: { "tabreel": was } }).to_string()).unwrap();
            let now =
                serde_json::from_str::<Value>(&read(&add(client))).unwrap()[key]["tabreel"].take();
            assert!(now["args"] == args && now["url"].is_null() && now["type"] != "http", "{now}");
        }

        for broken in ["{ \"half\": ", "[]", "{ \"a\": 1 \"b\": 2 }", "{ 'a': 1 }"] {
            std::fs::write(&file, broken).unwrap();
            assert_ne!(user.run(&["setup", "--client", client]).code, Some(0));
            assert_eq!(read(&file), broken);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn firefox_gets_a_manifest_and_an_extension_of_its_own() {
    let user = user();
    std::fs::create_dir_all(user.path(".var/app/org.mozilla.firefox")).unwrap();
    let installed = user.json(&["setup"]);
    assert!(installed["warnings"].to_string().contains("xdg-native-messaging-proxy"));
    assert!(installed["steps"].to_string().contains("about:debugging"), "{installed}");
    let read = |name| {
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(user.path(name)).unwrap())
            .unwrap()
    };
    let host = ".mozilla/native-messaging-hosts/dev.tabreel.host.json";
    let file = fs::File::open(installed["firefox_extension"].as_str().unwrap()).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    let extension: Value =
        serde_json::from_reader(archive.by_name("manifest.json").unwrap()).unwrap();
    assert_eq!(
        read(host)["allowed_extensions"],
        json!([extension["browser_specific_settings"]["gecko"]["id"]])
    );
    assert!(!extension["permissions"].to_string().contains("debugger"));
    user.json(&["setup", "--remove"]);
    assert!(!user.path(host).exists() && !user.path("home/extension-firefox.zip").exists());
}
