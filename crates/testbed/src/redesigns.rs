//! Replays a step on the seeded redesigns of `site/redesign.html`.

use serde_json::json;

use crate::{Mcp, Site, User};

/// By a seed's remainder.
pub const KINDS: [&str; 4] = ["Forms", "Tables of look-alike rows", "Dialogs", "Translated forms"];

/// By the site's own account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Used {
    Right,
    /// The step stopped, and used the right element once its offer was accepted.
    Offered,
    Wrong,
    Nothing,
}

/// For each seed, what a step recorded on the original used on the redesign, and then with its element gone.
pub fn replay(user: &User, seeds: impl Iterator<Item = usize>) -> Vec<(usize, [Used; 2])> {
    let (site, mut agent) = (Site::start(), Mcp::start(user, &[]));
    let one = |seed: usize| {
        let (script, locators) =
            (format!("seed-{seed}"), json!([{ "selector": "[data-recorded]" }]));
        let mut step = match seed % 4 {
            0 | 3 => json!({ "fill": "The field", "value": "a@b.test" }),
            _ => json!({ "click": "The button" }),
        };
        step["locators"] = locators;
        let start_url = site.url("/redesign");
        let created = json!({ "name": script, "start_url": start_url, "steps": [step] });
        std::fs::create_dir_all(user.path("home/scripts")).unwrap();
        let mut run = |design: usize, timeout: Option<u64>| {
            if let Some(timeout) = timeout {
                let mut data = created.clone();
                data["settings"] = json!({ "escalation": { "timeout": timeout } });
                user.save(&format!("home/scripts/{script}.nav.json"), data.to_string());
            }
            site.redesign(design);
            agent.call("run_script", json!({ "script": script }));
            match ["wrong", "right"].map(|which| site.saw(&format!("/used/{design}/{which}"))) {
                [true, _] => Used::Wrong,
                [_, true] => Used::Right,
                _ => Used::Nothing,
            }
        };
        assert_eq!(run(3 * seed, Some(10_000)), Used::Right, "seed {seed} could not be recorded");
        let gone = run(3 * seed + 2, Some(1000));
        let mut there = run(3 * seed + 1, Some(3000));
        if there == Used::Nothing
            && user.json(&["script", "accept", &script])["applied"] == true
            && run(3 * seed + 1, None) == Used::Right
        {
            there = Used::Offered;
        }
        (seed, [there, gone])
    };
    seeds.map(one).collect()
}
