//! A recording made on one TodoMVC, replayed on others.

use std::path::Path;

use tabreel_testbed::User;

use crate::replay::{css, record, replay};
use crate::server::{free_port, listening, python};

const VARIANTS: [&str; 7] =
    ["react", "angularjs", "vue", "backbone", "vanillajs", "knockoutjs", "emberjs"];

pub fn run(user: &User, apps: &Path) -> bool {
    let port = free_port();
    let mut server = python();
    server
        .args(["-m", "http.server", "--bind", "127.0.0.1", &port.to_string()])
        .current_dir(apps.join("todomvc-0.1/node_modules/todomvc"));
    let _server = listening(server, port);
    let path = |variant: &str| format!("/examples/{variant}/");
    let [first, others @ ..] = VARIANTS;
    record(user, "todos", &format!("http://127.0.0.1:{port}{}", path(first)), |page| {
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
        // Both the start and the check of the last address name the variant.
        std::fs::write(&file, text.replace(&path(first), &path(variant))).unwrap();
        replay(user, [&format!("TodoMVC {first}"), variant], &inputs, |outputs| {
            outputs == ["Buy milk\nCall home"]
        })
        .is_some()
    };
    others.into_iter().filter(is_right).count() == others.len()
}
