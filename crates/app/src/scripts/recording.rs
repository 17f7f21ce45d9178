//! Recording into a script's file, which is whole after every step.

use std::sync::Arc;

use serde::Serialize;
use tabreel_browser::Browser;
use tabreel_runner::record::Recorder;
use tabreel_script::{Draft, Transcribed};
use url::Url;

use super::{Files, ScriptFile};
use crate::{Context, Deadline, Error, Home, Progress, Success, Via, read};

pub struct Recording {
    home: Home,
    file: ScriptFile,
    recorder: Recorder,
    pub via: Via,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Recorded {
    pub status: Success,
    pub script: String,
    pub file: String,
    /// Each step's title.
    pub steps: Vec<String>,
    /// A `default` that was typed is remembered on this machine, and is not in the file.
    pub inputs: Vec<tabreel_script::Input>,
}

impl Recording {
    /// In `tab`; or else at `url`, in a new tab; or else in the user's active tab.
    pub async fn start(
        context: &Context,
        file: ScriptFile,
        url: Option<Url>,
        via: Option<Via>,
        tab: Option<&str>,
    ) -> Result<Self, Error> {
        let starting = async {
            context.report(Progress::Connecting);
            let (browser, info, via): (Arc<dyn Browser>, _, _) = match (via, &url) {
                _ if tab.is_some() => context
                    .find_tab(tab)
                    .await
                    .map(|found| (found.browser, Some(found.info), found.via))?,
                (Some(Via::User), Some(_)) => {
                    (read::user_browser_for(context, url.as_ref()).await?, None, Via::User)
                }
                (Some(Via::Own), _) | (_, Some(_)) => {
                    (context.app.own_browser().await?, None, Via::Own)
                }
                _ => context
                    .find_tab(None)
                    .await
                    .map(|found| (found.browser, Some(found.info), found.via))?,
            };
            let policy = context.policy_in(browser.as_ref(), via).await?;
            let tab = match (&info, via) {
                (Some(info), _) => {
                    policy
                        .may_list(&info.url)
                        .map(|()| browser.take(&info.id, policy.clone()))?
                        .await?
                }
                (None, Via::Own) => {
                    context
                        .app
                        .own_browser()
                        .await?
                        .open_with(
                            policy.clone(),
                            false,
                            Some(&Files::new(context, None).downloads()),
                        )
                        .await?
                }
                (None, _) => browser.open(policy.clone()).await?,
            };
            let mut here = info.map(|info| info.url).unwrap_or_default();
            if let Some(url) = &url {
                context.report(Progress::Loading);
                here = tabreel_runner::agent::open(tab.as_ref(), url).await?.url;
                if via == Via::Own {
                    tab.driver().await?.focus().await?;
                }
            }
            tab.keep().await?;
            let start_url = url.as_ref().map_or(here.as_str(), Url::as_str);
            Ok((Recorder::start(browser, policy, tab, start_url, &here).await?, via))
        };
        let (recorder, via) = context.within(Deadline::after(None)?, starting).await?;
        Ok(Self { home: context.app.home.clone(), file, recorder, via })
    }

    pub async fn finish(
        self,
        stop: impl Future<Output = ()>,
        mut on_change: impl FnMut(&Recorded),
    ) -> Result<Recorded, Error> {
        let (Self { home, file, recorder, .. }, mut last) = (self, None);
        let keep = |draft: &Draft| {
            if !draft.steps.is_empty() {
                on_change(last.insert(file.write_draft(&home, draft, None)?));
            }
            Ok::<_, Error>(())
        };
        recorder.run(stop, keep).await?;
        last.ok_or_else(|| {
            Error::new(
                "nothing_recorded",
                "nothing was done, so no script was written",
                "Use the page before you stop the recording.",
            )
        })
    }
}

impl ScriptFile {
    /// `chosen` names the values that become inputs.
    pub(crate) fn write_draft(
        &self,
        home: &Home,
        draft: &Draft,
        chosen: Option<&[(String, String)]>,
    ) -> Result<Recorded, Error> {
        let Transcribed { data, lock, typed } =
            draft.finish(&self.name, chosen).map_err(|name| {
                Error::usage(
                    format!("the value of the input `{name}` was never entered"),
                    "Give each input as {name: the value that was typed or chosen}.",
                )
            })?;
        let document = self.document_of(&data)?;
        self.write(&document).and_then(|()| self.write_lock(&lock))?;
        self.remember(home, &self.name, typed)?;
        let (steps, mut inputs) =
            document.check().script.map(|script| (script.steps, script.inputs)).unwrap_or_default();
        self.recall(home, &self.name, &mut inputs)?;
        let (script, file) = (self.name.clone(), self.path.display().to_string());
        Ok(Recorded {
            status: Success::Success,
            script,
            file,
            steps: steps.into_iter().map(|step| step.title).collect(),
            inputs,
        })
    }
}
