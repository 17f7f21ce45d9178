//! The Settings screen.

use tabreel_testbed::{Chromium, Line, Site, Studio};

use super::enter;
use crate::user;

#[test]
fn a_model_is_chosen_and_tested_and_no_setting_misleads() {
    let site = Site::start();
    let user = user().with("OLLAMA_HOST", &site.url(""));
    let (studio, browser) =
        (Studio::start(&user, &[]), Chromium::start(&user.path("profile"), &[]));
    let page = enter(&browser, &studio);
    page.uses("Settings");
    page.sees("Tabreel was started with OLLAMA_HOST, which overrides");
    page.selects("Which model", "parrot");
    page.uses("Use it, and test it");
    page.sees("ollama/parrot:latest answered.");
    page.fills("Ollama's address", "127.0.0.1:1");
    page.enter();
    page.audit("settings-model");
    assert_eq!(page.eval("document.body.innerText.includes('Saved')"), false);

    page.uses("Anthropic");
    page.fills("Anthropic address", &site.url(""));
    page.enter();
    page.sees("Saved");
    page.fills("Anthropic API key", "sk-heron");
    page.fills("Which model", "claude-sonnet");
    page.expects(
        "anthropic_api_key.value == '' && anthropic_api_key.placeholder.startsWith('Stored')",
    );
    assert!(std::fs::read_to_string(user.path("home/keys.toml")).unwrap().contains("sk-heron"));
    page.uses("Use it, and test it");
    page.sees("Anthropic refused the request: Not now.");
    page.audit("settings-model-failing");

    let health = "[...document.querySelectorAll('.check strong')].map((it) => it.textContent)";
    page.uses("Health");
    page.expects(&format!("{health}.includes('Model: warning')"));
    assert_eq!(page.eval("document.body.innerText.includes('tabreel setup')"), false);
    page.audit("settings-health");
    site.model().lines.push_back(Line::Say("OK".into()));
    page.uses("Check again");
    page.expects(&format!("{health}.includes('Model: ok')"));

    page.uses("Sites and safety");
    page.fills("Site", "bank");
    page.uses("Block");
    page.sees("would block no site");
    page.fills("Site", "bank.test");
    page.uses("Block");
    page.sees("Blocked");
    page.audit("settings-sites");

    page.uses("Passwords and logins");
    page.uses("Store a password");
    for (name, text) in [("Name of", "pin"), ("Sites", "shop.test"), ("Password", "otter-77")] {
        page.fills(name, text);
    }
    page.uses("Store it");
    page.sees("https://shop.test");
    page.audit("settings-logins");
    assert_eq!(user.json(&["secret", "list"])["secrets"][0]["name"], "pin");

    page.uses("Browsers");
    page.audit("settings-browsers");
}
