//! Recording on one version of an app that we did not write, and replaying on others. `scripts/try-apps` runs it.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use serde_json::{Value, json};
use tabreel_testbed::{Chromium, Output, Page, Running, User, until};

const PASSWORD: &str = "heron-4417-reed";
const SAVE: &str =
    r#"<input type="submit" value="{% translate 'Save' %}" class="default" name="_save">"#;
const VARIANTS: [&str; 7] =
    ["react", "angularjs", "vue", "backbone", "vanillajs", "knockoutjs", "emberjs"];

fn main() -> ExitCode {
    let Some(apps) = std::env::var_os("TABREEL_APPS") else {
        println!("Run scripts/try-apps, which installs the apps.");
        return ExitCode::FAILURE;
    };
    let user = User::new(env!("CARGO_BIN_EXE_tabreel")).with("TABREEL_SECRET_PASSWORD", PASSWORD);
    println!("| Recorded on | Replayed on | Steps | Healed | Right |\n|---|---|---|---|---|");
    if django(&user, apps.as_ref()) & todos(&user, apps.as_ref()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn django(user: &User, apps: &Path) -> bool {
    let port = free_port();
    let old = serve_django(user, apps, ("2.2", "2.2"), None, port);
    record(user, "admin", &format!("http://127.0.0.1:{port}/admin/"), |page| {
        let go = |element: &str, arrives: &str| {
            page.click(element);
            page.wait_for(&format!(
                "document.title.startsWith('{arrives}') && document.readyState == 'complete'"
            ));
        };
        let fill = |field: &str, text: &str| {
            page.click(field);
            page.write(text);
        };
        fill("id_username", "admin");
        fill("id_password", PASSWORD);
        go(&css("[type=submit]"), "Site administration");
        go(&css(".model-group .addlink"), "Add group");
        fill("id_name", "Editors");
        go(&css("[name=_save]"), "Select group");
        page.copy(&css("li.success"));
        go(&css("#result_list tbody th a"), "Change group");
        go(&css(".deletelink"), "Are you sure");
        go(&css("[type=submit]"), "Select group");
        page.copy(&css("li.success"));
    });
    drop(old);
    let run = ["admin", "--input", "name=Authors"];
    let is_right = |outputs: &[&str]| {
        let mut said = outputs.iter().zip(["added", "deleted"]);
        outputs.len() == 2
            && said.all(|(said, verb)| said.contains("Authors") && said.contains(verb))
    };
    let reworded = r#"<button class="primary" name="_save" value="Save">Save group</button>"#;
    let designs = [("5.2", SAVE, false), ("5.2, with Save reworded", reworded, true)];
    let passes = designs.map(|(name, button, is_healed)| {
        let _new = serve_django(user, apps, ("5.2", name), Some(button), port);
        let healed = replay(user, ["Django admin 2.2", name], &run, is_right);
        healed.is_some_and(|healed| (healed > 0) == is_healed)
    });

    // "Save and add another" and "Save and continue editing" remain.
    let renamed = reworded.replace("_save", "_commit");
    let designs =
        [("5.2, with nothing of Save kept", renamed.as_str()), ("5.2, with Save gone", "")];
    let stops = designs.map(|(name, button)| {
        let _new = serve_django(user, apps, ("5.2", name), Some(button), port);
        let failure =
            user.run(&[&["run", "--json", "--frozen"][..], &run].concat()).json()["failure"].take();
        let saved = std::fs::read(user.path(name).join("db.sqlite3")).unwrap();
        let stops = failure["error_type"] == "element_not_found"
            && failure["url"].as_str().is_some_and(|url| url.ends_with("/group/add/"))
            && !String::from_utf8_lossy(&saved).contains("Authors");
        println!("| Django admin 2.2 | {name} | | | {} |", if stops { "stops" } else { "no" });
        stops
    });
    [passes, stops] == [[true; 2]; 2]
}

fn todos(user: &User, apps: &Path) -> bool {
    let port = free_port();
    let mut server = python();
    server
        .args(["-m", "http.server", "--bind", "127.0.0.1", &port.to_string()])
        .current_dir(apps.join("node_modules/todomvc"));
    let _server = listening(server, port);
    let address = |variant: &str| format!("http://127.0.0.1:{port}/examples/{variant}/");
    let [first, others @ ..] = VARIANTS;
    record(user, "todos", &address(first), |page| {
        for todo in ["Buy milk", "Walk the dog", "Pay rent"] {
            page.click(&css("#new-todo"));
            page.write(todo);
            page.enter();
        }
        page.click("document.querySelectorAll('.toggle')[1]");
        page.click(&css("[href$=active]"));
        page.wait_for("document.querySelectorAll('.toggle').length == 2");
        page.copy(&css("#todo-list"));
    });
    let file = user.path("home/scripts/todos.nav.yaml");
    let text = std::fs::read_to_string(&file).unwrap();
    let inputs = [
        "todos",
        "--input",
        "what_needs_to_be_2=Feed the cat",
        "--input",
        "what_needs_to_be_3=Call home",
    ];
    let is_right = |variant: &&str| {
        std::fs::write(&file, text.replace(&address(first), &address(variant))).unwrap();
        replay(user, [&format!("TodoMVC {first}"), variant], &inputs, |outputs| {
            outputs == ["Buy milk\nCall home"]
        })
        .is_some()
    };
    others.into_iter().filter(is_right).count() == others.len()
}

fn record(user: &User, name: &str, url: &str, work: impl FnOnce(&Page)) {
    let browser = Chromium::start(&user.path("profile"), &[]);
    let page = browser.open(url);
    let recording = user.start_recording(&[name, "--cdp", &browser.address()]);
    work(&page);
    assert_eq!(Output::after_enter(recording).code, Some(0));
}

/// Returns how many steps were healed, if the result is right.
fn replay(
    user: &User,
    [from, to]: [&str; 2],
    arguments: &[&str],
    is_right: impl Fn(&[&str]) -> bool,
) -> Option<usize> {
    let output = user.run(&[&["run", "--json", "--frozen"], arguments].concat());
    let run = output.json();
    let outputs: Vec<_> = run["outputs"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, said)| said.as_str())
        .collect();
    let (steps, is_right) = (
        run["steps"].as_array().cloned().unwrap_or_default(),
        run["status"] == "passed" && is_right(&outputs),
    );
    let healed = steps.iter().filter(|step: &&Value| step["healed"] == json!(true)).count();
    println!(
        "| {from} | {to} | {} | {healed} | {} |",
        steps.len(),
        if is_right { "yes" } else { "no" }
    );
    if !is_right {
        let script =
            std::fs::read_to_string(user.path(&format!("home/scripts/{}.nav.yaml", arguments[0])));
        println!("{outputs:?}\n{}\n{}", output.stderr, script.unwrap());
    }
    is_right.then_some(healed)
}

/// `button` takes the place of Save.
fn serve_django(
    user: &User,
    apps: &Path,
    (version, name): (&str, &str),
    button: Option<&str>,
    port: u16,
) -> Running {
    let folder = user.path(name);
    std::fs::create_dir(&folder).unwrap();
    let command = |arguments: &[&str]| {
        let mut command = python();
        command
            .args(arguments)
            .current_dir(&folder)
            .env("PYTHONPATH", apps.join(format!("django-{version}")));
        command
    };
    let admin = format!(
        "from django.contrib.auth.models import User; User.objects.create_superuser('admin', '', '{PASSWORD}')"
    );
    for arguments in [
        &["-m", "django", "startproject", "office", "."][..],
        &["manage.py", "migrate"],
        &["manage.py", "shell", "-c", &admin],
    ] {
        assert!(command(arguments).status().unwrap().success(), "Django {version}: {arguments:?}");
    }
    if let Some(button) = button {
        let stock = apps.join(format!(
            "django-{version}/django/contrib/admin/templates/admin/submit_line.html"
        ));
        let (stock, settings) =
            (std::fs::read_to_string(stock).unwrap(), folder.join("office/settings.py"));
        assert!(stock.contains(SAVE));
        std::fs::create_dir(folder.join("admin")).unwrap();
        std::fs::write(folder.join("admin/submit_line.html"), stock.replace(SAVE, button)).unwrap();
        let text =
            std::fs::read_to_string(&settings).unwrap() + "\nTEMPLATES[0]['DIRS'] = [BASE_DIR]\n";
        std::fs::write(settings, text).unwrap();
    }
    listening(
        command(&["manage.py", "runserver", "--noreload", &format!("127.0.0.1:{port}")]),
        port,
    )
}

fn python() -> Command {
    let mut command = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn listening(mut server: Command, port: u16) -> Running {
    let server = Running(server.spawn().unwrap());
    until("the app listens", || TcpStream::connect(("127.0.0.1", port)).ok());
    server
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn css(selector: &str) -> String {
    format!("document.querySelector('{selector}')")
}
