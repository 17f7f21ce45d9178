//! A recording made on Django admin 2.2, replayed on 5.2.

use std::path::Path;

use tabreel_testbed::{Running, User};

use crate::PASSWORD;
use crate::replay::{css, record, replay};
use crate::server::{Application, Database, free_port, listening, python};

const SAVE: &str =
    r#"<input type="submit" value="{% translate 'Save' %}" class="default" name="_save">"#;

pub fn run(user: &User, apps: &Path) -> bool {
    let port = free_port();
    let old = serve(apps, "2.2", &user.path("2.2"), None, port);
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
        let _new = serve(apps, "5.2", &user.path(name), Some(button), port);
        let healed = replay(user, ["Django admin 2.2", name], &run, is_right);
        healed.is_some_and(|healed| (healed > 0) == is_healed)
    });

    // "Save and add another" and "Save and continue editing" remain.
    let renamed = reworded.replace("_save", "_commit");
    let designs =
        [("5.2, with nothing of Save kept", renamed.as_str()), ("5.2, with Save gone", "")];
    let stops = designs.map(|(name, button)| {
        let _new = serve(apps, "5.2", &user.path(name), Some(button), port);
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

pub fn start(apps: &Path) -> Application {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let server = serve(apps, "5.2", folder.path(), None, port);
    let database = Database::open(&folder.path().join("db.sqlite3"));
    Application { _server: server, site: format!("http://127.0.0.1:{port}"), database, folder }
}

/// `button` takes the place of Save.
fn serve(apps: &Path, version: &str, folder: &Path, button: Option<&str>, port: u16) -> Running {
    std::fs::create_dir_all(folder).unwrap();
    let command = |arguments: &[&str]| {
        let mut command = python();
        command
            .args(arguments)
            .current_dir(folder)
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
