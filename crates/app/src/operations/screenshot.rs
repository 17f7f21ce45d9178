use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_browser::Tab;
use tabreel_home::parse_address;

use super::for_models::given;
use crate::browsers::{Opened, TabLifetime};
use crate::context::Deadline;
use crate::read;
use crate::tab_notes::TabNotes;
use crate::{Context, Effect, Error, Group, Operation, Part, Progress, Success, Via, Warning};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Screenshot {
    /// A tab id. Default: the active tab.
    pub tab: Option<String>,
    /// An address to open instead.
    pub url: Option<String>,
    /// Show only this element.
    pub r#ref: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Picture {
    pub status: Success,
    pub mime_type: &'static str,
    /// In Base64.
    pub data: String,
    pub via: Via,
    pub warnings: Vec<Warning>,
}

impl Operation for Screenshot {
    const NAME: &str = "screenshot";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "A picture of what a tab or URL shows. Prefer read_page for text.";
    const EFFECT: Effect = Effect::Adds;
    type Output = Picture;

    async fn run(self, context: &Context) -> Result<Picture, Error> {
        let deadline = Deadline::after(None)?;
        let Opened { result, via, warnings } =
            context.within(deadline, self.take(context, deadline)).await?;
        let data = BASE64_STANDARD.encode(result);
        Ok(Picture { status: Success::Success, mime_type: "image/png", data, via, warnings })
    }

    fn present(picture: &Picture) -> Option<Vec<Part>> {
        let warnings = picture
            .warnings
            .iter()
            .map(|warning| Part::Text(format!("warning: {}", warning.message)));
        Some([Part::Png(picture.data.clone())].into_iter().chain(warnings).collect())
    }
}

impl Screenshot {
    async fn take(&self, context: &Context, deadline: Deadline) -> Result<Opened<Vec<u8>>, Error> {
        match (given(&self.tab), given(&self.url)) {
            (Some(_), Some(_)) => {
                Err(Error::usage("both a tab and a URL were given", "Give one of them."))
            }
            (None, Some(_)) if given(&self.r#ref).is_some() => {
                Err(Error::usage("a ref belongs to a tab", "Give the tab in place of the URL."))
            }
            (None, Some(url)) => {
                let on_phase = read::phase_reporter(context);
                let (url, plan) = (&parse_address(url)?, &read::plan(deadline, &on_phase));
                let visit = |tab: Box<dyn Tab>| async move {
                    tabreel_browser::arrive(tab.as_ref(), url, plan).await?;
                    tabreel_browser::act::screenshot(tab.as_ref(), None).await
                };
                context.visit(url, None, TabLifetime::Brief, visit).await
            }
            (tab, None) => {
                let (tab, _, via) = context.take_tab(tab).await?;
                context.report(Progress::Settling);
                let mut area = None;
                if let Some(name) = given(&self.r#ref) {
                    let snapshots = tabreel_browser::act::look(tab.as_ref(), &[], true).await?;
                    let found = TabNotes::load(&context.app.home, &tab.id())
                        .memory
                        .refs
                        .find(name, &snapshots)?;
                    area = Some(
                        found
                            .snapshot_in(&snapshots)?
                            .area_of(tab.as_ref(), found.handle_in(&snapshots))
                            .await?,
                    );
                }
                Ok(Opened {
                    result: tabreel_browser::act::screenshot(tab.as_ref(), area).await?,
                    via,
                    warnings: Vec::new(),
                })
            }
        }
    }
}
