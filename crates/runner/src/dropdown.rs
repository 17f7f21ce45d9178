//! Choosing from a list: a `<select>`, a field that suggests as you type, or a button that opens options.

use std::collections::HashSet;
use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Input, Spot, View};
use tabreel_browser::wait::PROMPTLY;
use tabreel_error::ErrorKind;
use tabreel_locate::{Purpose, Scene, has_phrase, plain};
use tabreel_page::NodeId;

use crate::Error;
use crate::attempt::{Attempt, Done, Finder, Found, Miss, handle_of};

/// The whole text may be on its way while a longer one is already shown.
const EXACT_FIRST: Duration = Duration::from_millis(300);

struct Choice {
    wanted: String,
    world: String,
    frames: bool,
    /// What was on show before the list was opened.
    earlier: HashSet<u32>,
    /// The element that holds the options, where the control names one.
    list: Option<String>,
    control: u32,
}

pub async fn select(attempt: Attempt<'_>, option: &str) -> Result<Done, Error> {
    let Attempt { tab, finder, patience, .. } = attempt;
    let (seen, again) = (attempt.find().await?, Attempt::new(tab, finder, patience));
    let (view, node) = (seen.view()?, seen.found.node);
    let scene = Scene::new(&view.page);
    if view.page.tag(node) == "select" {
        return again.give(Input::Select { option: option.to_owned() }).await;
    }
    let shown = scene.elements().filter(|node| scene.is_shown(*node));
    let choice = Choice {
        wanted: tab.redactor().text(option),
        world: view.world.clone(),
        frames: seen.found.view > 0,
        earlier: shown.filter_map(|node| scene.handle(node)).collect(),
        list: ["aria-controls", "aria-owns"]
            .into_iter()
            .find_map(|name| view.page.attr(node, name))
            .map(str::to_owned),
        control: handle_of(view, node),
    };
    let states = scene.states(node);
    let is_typed = view.page.tag(node) == "input"
        && !states.contains(&"readonly")
        && view.page.attr(node, "aria-readonly") != Some("true");
    let is_open = states.contains(&"expanded") || scene.role(node) == "listbox";
    let is_offered = is_open && choice.find(&seen.views, EXACT_FIRST).is_ok();
    let done = match is_typed {
        true if !is_offered => {
            again.give(Input::Fill { text: option.to_owned(), secret: false }).await?
        }
        false if !is_open => again.give(Input::Click { count: 1 }).await?,
        _ => again.find().await?,
    };
    // The browser draws a datalist, and typing its option is choosing it.
    if view.page.attr(node, "list").is_none() {
        Attempt::new(tab, &choice, patience).give(Input::Click { count: 1 }).await?;
    }
    Ok(done)
}

impl Finder for Choice {
    fn frames(&self) -> bool {
        self.frames
    }

    fn find(&self, views: &[View], waited: Duration) -> Result<Found, Miss> {
        let Some((at, view)) = views.iter().enumerate().find(|(_, view)| view.world == self.world)
        else {
            return Err(Miss {
                is_final: true,
                ..Error::from(tabreel_browser::Error::Navigated).into()
            });
        };
        let scene = Scene::new(&view.page);
        let is_new = |node: &NodeId| {
            scene.handle(*node).is_some_and(|handle| !self.earlier.contains(&handle))
        };
        let control = scene.by_handle(self.control);
        let named = scene.elements().find(|node| {
            self.list.is_some() && view.page.attr(*node, "id") == self.list.as_deref()
        });
        let holder = named.or(control.filter(|control| scene.role(*control) == "listbox"));
        let is_option = |node: &NodeId| {
            let role = scene.role(*node);
            (matches!(role, "option" | "treeitem") || role.starts_with("menuitem"))
                && holder.is_none_or(|holder| view.page.contains(holder, *node))
        };
        let mut options: Vec<_> = scene.controls().filter(is_option).collect();
        if options.iter().any(is_new) && holder.is_none() {
            options.retain(is_new);
        } else if options.is_empty() {
            let shown = scene.showing(&self.wanted).into_iter().filter(is_new);
            options =
                scene.suited(shown.filter(|node| !scene.is_live(*node)).collect(), Purpose::Click);
            options.retain(|option| Some(*option) != control);
        }
        let names: Vec<_> = options.iter().map(|option| scene.name(*option)).collect();
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
            options
                .iter()
                .zip(&names)
                .filter(|(_, name)| fits(name))
                .map(|(option, _)| *option)
                .collect()
        };
        let mut fitting = those(&|name| plain(name) == plain(&self.wanted));
        if fitting.is_empty() && waited >= EXACT_FIRST {
            // "York" is "York, England", but not "New York".
            fitting = those(&|name| {
                plain(name).starts_with(&plain(&self.wanted)) && has_phrase(name, &self.wanted)
            });
        }
        let (wanted, listed) = (&self.wanted, names.iter().take(30).collect::<Vec<_>>());
        match fitting.as_slice() {
            [only] => Ok(Found::new(at, *only)),
            [] => Err(Error::new(
                ErrorKind::NoOption,
                format!("no option is {wanted:?}; the list has {listed:?}"),
                "Give one of those.",
            )
            .into()),
            _ => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("several options are like {wanted:?}: {listed:?}"),
                "Give the whole text.",
            )
            .into()),
        }
    }
}

/// Chooses in the `<select>` at a spot.
pub async fn choose_at(tab: &dyn Tab, spot: &Spot, option: &str) -> Result<(), Error> {
    Attempt::new(tab, spot, PROMPTLY)
        .give(Input::Select { option: option.to_owned() })
        .await
        .map(drop)
}

impl Finder for Spot {
    fn frames(&self) -> bool {
        true
    }

    fn find(&self, views: &[View], _: Duration) -> Result<Found, Miss> {
        Ok(Found::at(views, self)?)
    }
}
