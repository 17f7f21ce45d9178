use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Deadline;
use crate::{Context, Effect, Error, Group, Operation, Success, VERSION, Warning};

/// The status has to come promptly even if a browser does not answer.
const CONNECT_SECONDS: f64 = 5.0;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Report {
    pub status: Success,
    pub version: &'static str,
    /// The user's browsers that are connected, the one that last had the focus first.
    pub browsers: Vec<Connected>,
    /// The browser that Tabreel launches when it needs one.
    pub own_browser: Option<PathBuf>,
    pub own_browser_running: bool,
    /// Null stands for a model that Ollama has installed.
    pub model: Option<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Connected {
    /// How its tabs' ids begin.
    pub id: String,
    pub name: String,
    /// Null for a browser that is reached by its debugging address.
    pub extension_version: Option<String>,
}

impl Operation for Status {
    const NAME: &str = "status";
    const GROUP: Group = Group::Always;
    const DESCRIPTION: &str = "Which browsers are connected, and which model is set.";
    const EFFECT: Effect = Effect::None;
    const MEETS_PAGES: bool = false;
    type Output = Report;

    async fn run(self, context: &Context) -> Result<Report, Error> {
        let settings = context.app.settings()?;
        let found = context
            .within(Deadline::after(Some(CONNECT_SECONDS))?, context.app.user_browsers())
            .await;
        let problem = match &found {
            Ok(browsers) => browsers.is_empty().then(crate::browsers::not_connected),
            Err(error) => Some(error.clone()),
        };
        let browsers = found.unwrap_or_default().into_iter().map(|browser| Connected {
            id: browser.id().to_owned(),
            name: browser.name().to_owned(),
            extension_version: browser.extension_version().map(str::to_owned),
        });
        Ok(Report {
            status: Success::Success,
            version: VERSION,
            browsers: browsers.collect(),
            own_browser: crate::browsers::program(&settings),
            own_browser_running: context.app.running_own_browser().is_some(),
            model: settings.model,
            warnings: problem
                .map(|error| Warning::note(error.kind, format!("{error}. {}", error.hint)))
                .into_iter()
                .collect(),
        })
    }
}
