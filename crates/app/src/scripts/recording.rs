//! Recording into a script's file, which is whole after every step.

use tabreel_home::Home;
use tabreel_runner::Session;
use tabreel_runner::record::Recorder;
use tabreel_script::Draft;
use url::Url;

use super::saving::missed_in;
use super::{Recorded, Saving, ScriptFile};
use crate::browsers::{ChosenTab, Purpose, Wanted};
use crate::{Context, Deadline, Error, ErrorKind, Progress, Via, Warning};

pub struct Recording {
    home: Home,
    file: ScriptFile,
    recorder: Recorder,
    /// None in a tab that began with no cookies.
    session: Option<Session>,
    pub via: Via,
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
        context.app.free_name(&file).await?;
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
            let session = match via == Via::Own && url.is_some() {
                true => None,
                false => Some(Session::of(tab.as_ref()).await),
            };
            Ok((Recorder::start(browser, policy, tab, start_url, &here).await?, session, via))
        };
        let (recorder, session, via) = context.within(Deadline::after(None)?, starting).await?;
        Ok(Self { home: context.app.home.clone(), file, recorder, session, via })
    }

    /// `on_change` gets each step's title so far, and a warning for each gesture that could not be recorded.
    pub async fn finish(
        self,
        stop: impl Future<Output = ()>,
        mut on_change: impl FnMut(&[String], &[Warning]),
    ) -> Result<Recorded, Error> {
        let (Self { home, file, recorder, session, via }, mut last) = (self, None);
        let session = session.map(|session| (session, via));
        let saving = Saving { file: &file, home: &home, chosen: None, session };
        let keep = |draft: &Draft| {
            if !draft.steps.is_empty() {
                last = Some(saving.write(draft)?);
            }
            on_change(last.as_ref().map_or(&[], |last: &Recorded| &last.steps), &missed_in(draft));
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
