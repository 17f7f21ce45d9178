//! The real Studio in a real browser.

mod assistant;
mod editing;
mod forms;
mod input;
mod keeping;
mod keyboard;
mod library;
mod lists;
mod passwords;
mod rows;
mod scripts;
mod settings;
mod uploads;
mod watches;

use serde_json::json;
use tabreel_testbed::{Chromium, Page, Site, Studio, User, request};

use crate::user;

fn with_model(site: &Site) -> User {
    user()
        .with("TABREEL_MODEL", "anthropic/claude-sonnet")
        .with("ANTHROPIC_API_KEY", "key")
        .with("ANTHROPIC_BASE_URL", &site.url(""))
}

fn enter<'a>(browser: &'a Chromium, studio: &Studio) -> Page<'a> {
    let page = browser.open(&studio.link);
    page.resize(1400, 900);
    page.sees("Library");
    page
}

/// Returns its file.
fn save_script(user: &User, name: &str, start: &str, rest: &str) -> String {
    std::fs::create_dir_all(user.path("home/scripts")).unwrap();
    user.save(
        &format!("home/scripts/{name}.nav.yaml"),
        format!("name: {name}\nstart_url: {start}\n{rest}"),
    )
}

/// Waits until the live view shows the script's start, which ends so.
fn open_script(page: &Page, name: &str, ending: &str) {
    page.eval(&format!("location.hash = 'scripts/{name}'"));
    page.expects(&format!(
        "document.querySelector('.window [name=url]')?.value.endsWith({ending:?})"
    ));
}

#[test]
fn only_its_own_key_opens_the_studio() {
    let user = user();
    let (studio, token) =
        (Studio::start(&user, &[]), format!("Bearer {}", user.run(&["token"]).stdout.trim()));
    let post = |path: &str, headers: &[(&str, &str)], body: &str| {
        request(studio.port, &format!("POST {path}"), headers, body)
    };
    let link = studio.link.split_once("#link=").unwrap().1;
    let key = post("/studio/enter", &[], link).json()["key"].as_str().unwrap().to_owned();
    assert_eq!(post("/studio/enter", &[], link).status, 401);

    let (grant, keyed) = (
        json!({ "change": "allow", "site": "example.test" }).to_string(),
        ("x-tabreel-key", key.as_str()),
    );
    for (path, headers, status) in [
        ("/studio/api/sites", vec![], 401),
        ("/studio/api/sites", vec![("Authorization", token.as_str())], 401),
        ("/studio/file?name=a", vec![("x-tabreel-key", link)], 401),
        ("/studio/socket", vec![], 401),
        ("/api/v1/sites", vec![("Authorization", token.as_str())], 404),
        ("/studio/api/sites", vec![keyed, ("Origin", "http://example.test")], 403),
        ("/studio/file?name=../a", vec![keyed], 400),
    ] {
        assert_eq!(post(path, &headers, &grant).status, status, "{path} {headers:?}");
    }
    assert_eq!(user.json(&["sites", "list"])["allowed"], json!([]));
    assert_eq!(
        post("/studio/api/sites", &[keyed], &grant).json()["allowed"],
        json!(["https://example.test"])
    );
}
