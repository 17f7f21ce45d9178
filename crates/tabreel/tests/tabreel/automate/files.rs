//! A file goes where it was meant to, and replaces none.

use std::fs;

use serde_json::{Value, json};
use tabreel_testbed::Site;

use super::{Agent, script};
use crate::user;

fn contents(paths: &Value) -> Vec<String> {
    let paths = paths.as_array().unwrap().iter();
    paths.map(|path| fs::read_to_string(path.as_str().unwrap()).unwrap()).collect()
}

#[test]
fn a_download_replaces_no_earlier_file() {
    let (site, user) = (Site::start(), user());
    let mut agent = Agent::open(&user, &site.url("/papers"));
    let paths = ["East", "West"].map(|link| agent.does("click", link, ())["files"][0].clone());
    assert_eq!(contents(&json!(paths)), ["east", "west"]);

    let (kept, earlier) = (user.save("kept.txt", "mine"), user.path("kept.earlier.txt"));
    let steps = format!(
        "steps: [{{click: East log}}, {{download: West log, path: '{kept}'}}, {{click: East log}}]"
    );
    let run = user.json(&["run", &script(&user, &site, "logs", "/papers", &steps)]);
    assert_eq!(contents(&run["files"]), ["east", "west", "east"]);
    assert_eq!(
        contents(&json!([paths[0], paths[1], kept, earlier])),
        ["east", "west", "west", "mine"]
    );
}

#[test]
fn an_upload_on_a_button_answers_the_chooser_that_it_opens() {
    let (site, user) = (Site::start(), user());
    fs::create_dir_all(user.path("home/uploads")).unwrap();
    user.save("home/uploads/taxi.pdf", "fare");
    let browser = user.start_browser("profile", &[]);
    let _page = browser.open(&site.url("/article"));
    user.tab_showing("/article");
    user.run(&["sites", "allow", &site.url("")]);
    let mut agent = Agent::open(&user, &site.url("/papers"));
    assert_eq!(
        agent.does("upload", "Add a receipt", "taxi.pdf")["messages"],
        json!(["receipt: taxi.pdf, application/pdf"])
    );
    let other = agent.find("Hand in");
    assert_eq!(
        agent.fails(json!([{ "do": "upload", "ref": other, "value": "taxi.pdf" }]))["kind"],
        "unfit"
    );

    let steps = "steps: [{upload: Add a receipt, path: taxi.pdf}]";
    user.json(&["run", &script(&user, &site, "claim", "/papers", steps)]);
    let heard = ["/did/receipt/taxi.pdf/fare", "/did/portrait", "/did/submit"];
    assert_eq!(heard.map(|path| site.count(path)), [2, 0, 0]);
}
