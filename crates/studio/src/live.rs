//! The live view's tab, and what it shows.

use tabreel_app::Error;
use tabreel_app::browsers::{ChosenTab, Purpose, Wanted, cookies_of};
use tabreel_browser::TabId;
use tabreel_browser::screencast::{Screencast, ScreencastUpdate};
use tabreel_home::parse_address;

use crate::state::{LiveTab, LiveView};
use crate::workspace::Workspace;
use crate::{Context, Studio, fields};

impl Workspace {
    /// Returns whether the tab is new, and so blank. A `fresh` one has forgotten all that the last one did.
    pub async fn open_view(&mut self, context: &Context, fresh: bool) -> Result<bool, Error> {
        if !fresh && self.screencast.as_ref().is_some_and(Screencast::is_open) {
            return Ok(false);
        }
        let studio = &context.studio;
        (self.screencast, self.choosing) = (None, None);
        studio.change(|state| {
            (state.view, state.picked, state.is_at_end) =
                (LiveView { is_opening: true, ..LiveView::default() }, None, false)
        });
        let opening = async {
            let profile = self.editor.file.load().ok().and_then(|(_, script, _)| script.profile);
            let cookies = profile
                .map(|name| cookies_of(&context.app.home, &name))
                .transpose()?
                .unwrap_or_default();
            let ChosenTab { tab, policy, .. } =
                context.choose_tab(Wanted::default(), Purpose::LiveView).await?;
            let browser = context.app.own_browser().await?;
            tabreel_browser::act::Controller::new(tab.as_ref()).await?;
            let (id, shown_to) = (tab.id(), studio.clone());
            let blank = LiveTab { id: id.to_string(), title: String::new(), url: String::new() };
            studio.change(|state| state.view.tabs = vec![blank]);
            let screencast =
                Screencast::start(browser, &id.clone(), policy, &cookies, move |update| {
                    show(&shown_to, &id, update)
                })
                .await?;
            tab.keep().await?;
            Ok(screencast)
        };
        let opened = context.within(tabreel_app::Deadline::after(None)?, opening).await;
        studio.change(|state| state.view.is_opening = false);
        self.screencast = Some(opened?);
        Ok(true)
    }

    /// Opens the view at the script's start, unless it is open.
    pub async fn show_start(&mut self, context: &Context, fresh: bool) -> Result<(), Error> {
        if self.open_view(context, fresh).await?
            && let Ok(document) = self.editor.file.read()
            && let Some(mut script) = fields::declared(&context.app.home, document).check().script
        {
            self.editor.file.recall(&context.app.home, &script.name, &mut script.inputs)?;
            let start = tabreel_script::Variables::defaults_of(&script)
                .fill(&script.start_url, tabreel_script::Quoting::Url);
            let Some(url) = start.ok().filter(|address| address.starts_with("http")) else {
                return Ok(());
            };
            let (tab, ..) = context.take_tab(Some(&context.studio.shown_tab()?)).await?;
            let opening = async {
                Ok(tabreel_runner::agent::open(tab.as_ref(), &parse_address(&url)?).await?)
            };
            context.within(tabreel_app::Deadline::after(None)?, opening).await?;
        }
        Ok(())
    }
}

/// `first` is the screencast's first tab. One that has been replaced may still have something to say.
fn show(studio: &Studio, first: &TabId, update: ScreencastUpdate) {
    let first = first.to_string();
    if let ScreencastUpdate::Picture(picture) = update {
        return drop(studio.picture.send_replace(picture));
    }
    studio.state.send_if_modified(|state| {
        let (before, view) = (state.view.clone(), &mut state.view);
        match update {
            ScreencastUpdate::Tabs(tabs, shown) => {
                let tabs: Vec<_> = tabs
                    .into_iter()
                    .map(|(id, title, url)| LiveTab { id: id.to_string(), title, url })
                    .collect();
                if before
                    .tabs
                    .iter()
                    .any(|old| old.id == first || tabs.iter().any(|tab| tab.id == old.id))
                {
                    (view.tabs, view.shown) = (tabs, shown);
                }
            }
            ScreencastUpdate::Dialog(dialog) => {
                view.dialog = dialog.map(|dialog| [dialog.r#type, dialog.message])
            }
            ScreencastUpdate::WantsFiles { several } => view.wants_files = Some(several),
            ScreencastUpdate::Picture(_) => {}
        }
        *view != before
    });
}
