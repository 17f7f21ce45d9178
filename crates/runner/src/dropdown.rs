//! Choosing from a list: a `<select>`, a field that suggests as you type, or a button that opens options.

use std::collections::HashSet;
use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{FrameSnapshot, Input, Spot};
use tabreel_browser::wait::PROMPTLY;
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Purpose, first_of, has_phrase, plain};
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
    let (snapshot, node) = (seen.snapshot()?, seen.found.node);
    let dom = Dom::new(&snapshot.page);
    if snapshot.page.tag(node) == "select" {
        return again.give(Input::Select { option: option.to_owned() }).await;
    }
    let shown = dom.elements().filter(|node| dom.is_shown(*node));
    let choice = Choice {
        wanted: tab.redactor().text(option),
        world: snapshot.world.clone(),
        frames: seen.found.snapshot > 0,
        earlier: shown.filter_map(|node| dom.handle(node)).collect(),
        list: ["aria-controls", "aria-owns"]
            .into_iter()
            .find_map(|name| snapshot.page.attr(node, name))
            .map(str::to_owned),
        control: handle_of(snapshot, node),
    };
    let states = dom.states(node);
    let is_typed = snapshot.page.tag(node) == "input"
        && !states.contains(&"readonly")
        && snapshot.page.attr(node, "aria-readonly") != Some("true");
    let is_open = states.contains(&"expanded") || dom.role(node) == "listbox";
    let is_offered = is_open && choice.find(&seen.snapshots, EXACT_FIRST).is_ok();
    let done = match is_typed {
        true if !is_offered => {
            again.give(Input::Fill { text: option.to_owned(), secret: false }).await?
        }
        false if !is_open => again.give(Input::Click { count: 1 }).await?,
        _ => again.find().await?,
    };
    // The browser draws a datalist, and typing its option is choosing it.
    if snapshot.page.attr(node, "list").is_none() {
        Attempt::new(tab, &choice, patience).give(Input::Click { count: 1 }).await?;
    }
    Ok(done)
}

impl Finder for Choice {
    fn frames(&self) -> bool {
        self.frames
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        let Some((at, snapshot)) =
            snapshots.iter().enumerate().find(|(_, snapshot)| snapshot.world == self.world)
        else {
            return Err(Miss {
                is_final: true,
                ..Error::from(tabreel_browser::Error::Navigated).into()
            });
        };
        let dom = Dom::new(&snapshot.page);
        let is_new =
            |node: &NodeId| dom.handle(*node).is_some_and(|handle| !self.earlier.contains(&handle));
        let control = dom.by_handle(self.control);
        let named = dom.elements().find(|node| {
            self.list.is_some() && snapshot.page.attr(*node, "id") == self.list.as_deref()
        });
        let holder = named.or(control.filter(|control| dom.role(*control) == "listbox"));
        let is_option = |node: &NodeId| {
            let role = dom.role(*node);
            (matches!(role, "option" | "treeitem") || role.starts_with("menuitem"))
                && holder.is_none_or(|holder| snapshot.page.contains(holder, *node))
        };
        let mut options: Vec<_> = dom.controls().filter(is_option).collect();
        if options.iter().any(is_new) && holder.is_none() {
            options.retain(is_new);
        } else if options.is_empty() {
            let shown = dom.showing(&self.wanted).into_iter().filter(is_new);
            options =
                dom.suited(shown.filter(|node| !dom.is_live(*node)).collect(), Purpose::Click);
            options.retain(|option| Some(*option) != control);
        }
        let names: Vec<_> = options.iter().map(|option| dom.name(*option)).collect();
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
        let (wanted, listed) = (&self.wanted, first_of(&names, 30, names.len()));
        match fitting.as_slice() {
            [only] => Ok(Found::new(at, *only)),
            [] => Err(Error::new(
                ErrorKind::NoOption,
                format!("no option is {wanted:?}; the list has {listed}"),
                "Give one of those.",
            )
            .into()),
            _ => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("several options are like {wanted:?}: {listed}"),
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

    fn find(&self, snapshots: &[FrameSnapshot], _: Duration) -> Result<Found, Miss> {
        Ok(Found::at(snapshots, self)?)
    }
}
