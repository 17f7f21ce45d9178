//! Recording into a script's file, which is whole after every step.

use serde::Serialize;
use tabreel_home::Home;
use tabreel_runner::record::Recorder;
use tabreel_script::{Draft, Transcribed};
use url::Url;

use super::ScriptFile;
use crate::browsers::{ChosenTab, Purpose, Wanted};
use crate::{Context, Deadline, Error, ErrorKind, Progress, Success, Via};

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
            let wanted = Wanted { tab, via, url: url.as_ref() };
            let ChosenTab { browser, policy, tab, via, url: mut here, .. } =
                context.choose_tab(wanted, Purpose::Recording).await?;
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
                ErrorKind::NothingRecorded,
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
