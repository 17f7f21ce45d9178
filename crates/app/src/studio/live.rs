//! The live view: its tab, and what the person does in it.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tabreel_browser::act::Spot;
use tabreel_browser::mirror::{Gesture, Mirror, Sight};
use tabreel_browser::{Guard, Hop, TabId};
use tokio::time::timeout;

use super::bench::Bench;
use super::input::Receipt;
use super::state::{Choice, LiveTab, LiveView, Mode};
use crate::policy::Policy;
use crate::scripts::{Files, cookies_of};
use crate::{App, Context, Error, parse_address};

/// What a window sends over its socket, to be done in order.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Go {
        url: String,
    },
    Pick {
        x: f64,
        y: f64,
    },
    Unpick,
    /// Null closes the list.
    Choose {
        option: Option<String>,
    },
    /// By their paths in the uploads folder.
    Attach {
        files: Vec<String>,
    },
    DismissError,
    #[serde(untagged)]
    Gesture(Gesture),
}

impl Command {
    /// The mouse and the keys. A dialog or a list that is on show can be answered at any time.
    pub(super) fn is_input(&self) -> bool {
        matches!(self, Self::Gesture(gesture) if !matches!(gesture, Gesture::Answer { .. }))
    }

    pub(super) async fn obey(self, context: &Context, receipt: &Receipt) -> Result<(), Error> {
        let (studio, mut bench) = (&context.app.studio, context.bench().await?);
        let is_typing = matches!(self, Self::Gesture(Gesture::Key { .. } | Gesture::Paste { .. }));
        if self.is_input() && !receipt.holds(studio)? || is_typing && !receipt.may_type() {
            return Ok(());
        }
        let gesture = match self {
            Self::Go { url } => {
                let url = parse_address(&url)?;
                policy(context)
                    .may_open(Hop { url: &url, from: None, top: true, asked: true })
                    .await?;
                bench.open_view(context, false).await?;
                Gesture::Go(url)
            }
            Self::Pick { x, y } => return super::picking::pick(context, x, y).await,
            Self::Unpick | Self::DismissError => {
                studio.change(|state| {
                    if matches!(self, Self::Unpick) {
                        state.picked = None
                    } else {
                        state.error = None
                    }
                });
                return Ok(());
            }
            Self::Choose { option } => {
                studio.change(|state| state.view.choice = None);
                let Some((spot, option)) = bench.choosing.take().zip(option) else { return Ok(()) };
                let (tab, ..) = context.take_tab(Some(&shown_tab(&context.app)?)).await?;
                return Ok(tabreel_runner::choose_at(tab.as_ref(), &spot, &option).await?);
            }
            Self::Attach { files } => {
                studio.change(|state| state.view.wants_files = None);
                let uploads = Files::confined(context);
                let paths =
                    files.iter().map(|file| uploads.find(file)).collect::<Result<_, _>>()?;
                bench.desk.attached().extend(files);
                Gesture::Files(paths)
            }
            Self::Gesture(down @ Gesture::Down { x, y, .. }) => {
                match select_at(context, x, y).await {
                    Some(mut spot) => {
                        studio.change(|state| {
                            state.view.choice = spot
                                .options
                                .take()
                                .map(|options| Choice { options, area: spot.area })
                        });
                        bench.choosing = Some(spot);
                        return Ok(());
                    }
                    None => down,
                }
            }
            Self::Gesture(_) if bench.choosing.is_some() => return Ok(()),
            Self::Gesture(gesture) => gesture,
        };
        if is_typing {
            bench.listen_for_secrets(context).await?;
            if !receipt.holds(studio)? {
                return Ok(());
            }
        }
        if matches!(gesture, Gesture::Go(_) | Gesture::Back) {
            studio.change(|state| state.is_at_end &= state.mode == Mode::Recording);
        }
        bench.mirror.iter().zip([gesture]).for_each(|(mirror, gesture)| mirror.send(gesture));
        Ok(())
    }
}

impl Bench {
    /// Returns whether the tab is new, and so blank. A `fresh` one has forgotten all that the last one did.
    pub async fn open_view(&mut self, context: &Context, fresh: bool) -> Result<bool, Error> {
        if !fresh && self.mirror.as_ref().is_some_and(Mirror::is_open) {
            return Ok(false);
        }
        let (app, guard) = (context.app.clone(), policy(context));
        (self.mirror, self.choosing) = (None, None);
        app.studio.change(|state| {
            (state.view, state.picked, state.is_at_end) =
                (LiveView { is_opening: true, ..LiveView::default() }, None, false)
        });
        let opening = async {
            let profile = self.desk.file.load().ok().and_then(|(_, script, _)| script.profile);
            let cookies =
                profile.map(|name| cookies_of(&app.home, &name)).transpose()?.unwrap_or_default();
            let browser = app.own_browser().await?;
            let tab = browser
                .open_with(guard.clone(), true, Some(&Files::new(context, None).downloads()))
                .await?;
            tabreel_browser::act::Hands::new(tab.as_ref()).await?;
            let (id, shown_to) = (tab.id(), app.clone());
            let blank = LiveTab { id: id.to_string(), title: String::new(), url: String::new() };
            app.studio.change(|state| state.view.tabs = vec![blank]);
            let mirror = Mirror::start(browser, &id.clone(), guard, &cookies, move |sight| {
                show(&shown_to, &id, sight)
            })
            .await?;
            tab.keep().await?;
            Ok(mirror)
        };
        let opened = context.within(crate::Deadline::after(None)?, opening).await;
        app.studio.change(|state| state.view.is_opening = false);
        self.mirror = Some(opened?);
        Ok(true)
    }

    /// Opens the view at the script's start, unless it is open.
    pub async fn show_start(&mut self, context: &Context, fresh: bool) -> Result<(), Error> {
        if self.open_view(context, fresh).await?
            && let Ok((_, mut script, _)) = self.desk.file.load()
        {
            self.desk.file.recall(&context.app.home, &script.name, &mut script.inputs)?;
            let start = tabreel_script::Variables::defaults_of(&script)
                .fill(&script.start_url, tabreel_script::Quoting::Url);
            let Some(url) = start.ok().filter(|address| address.starts_with("http")) else {
                return Ok(());
            };
            let (tab, ..) = context.take_tab(Some(&shown_tab(&context.app)?)).await?;
            let opening = async {
                Ok(tabreel_runner::agent::open(tab.as_ref(), &parse_address(&url)?).await?)
            };
            context.within(crate::Deadline::after(None)?, opening).await?;
        }
        Ok(())
    }
}

pub fn shown_tab(app: &App) -> Result<String, Error> {
    let view = &app.studio.state.borrow().view;
    view.tabs
        .get(view.shown)
        .map(|tab| tab.id.clone())
        .ok_or_else(|| Error::new("no_tab", "the live view is closed", "Press Start over."))
}

pub fn policy(context: &Context) -> Arc<Policy> {
    Arc::new(Policy::anonymous(&context.app.home, context.caller))
}

/// A run has the tab to itself, and a page may be too busy to ask.
async fn select_at(context: &Context, x: f64, y: f64) -> Option<Spot> {
    let is_free = context.app.studio.state.borrow().mode != Mode::Running;
    let asking = async {
        let (tab, ..) = context
            .take_tab(Some(&shown_tab(&context.app).ok().filter(|_| is_free)?))
            .await
            .ok()?;
        Spot::at(tab.as_ref(), x, y).await.ok()?
    };
    timeout(Duration::from_secs(2), asking).await.ok()?.filter(|spot| spot.options.is_some())
}

/// `first` is the mirror's first tab. One that has been replaced may still have something to say.
fn show(app: &App, first: &TabId, sight: Sight) {
    let (studio, first) = (&app.studio, first.to_string());
    if let Sight::Picture(picture) = sight {
        return drop(studio.picture.send_replace(picture));
    }
    studio.state.send_if_modified(|state| {
        let (before, view) = (state.view.clone(), &mut state.view);
        match sight {
            Sight::Tabs(tabs, shown) => {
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
            Sight::Dialog(dialog) => {
                view.dialog = dialog.map(|dialog| [dialog.r#type, dialog.message])
            }
            Sight::WantsFiles { several } => view.wants_files = Some(several),
            Sight::Picture(_) => {}
        }
        *view != before
    });
}
