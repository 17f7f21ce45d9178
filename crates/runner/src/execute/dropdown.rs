//! Choosing from a list: a `<select>`, a field that suggests as you type, or a button that opens options.

use std::time::Duration;

use tabreel_browser::act::{Controller, FrameSnapshot, Input, Spot};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_browser::{Chord, Tab};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, first_of, has_phrase, plain};
use tabreel_page::NodeId;
use tabreel_script::{Renamed, list_in, text};

use super::choice::{Choice, EXACT_FIRST, is_marked, is_open};
use super::control::{Control, new_message};
use crate::Error;
use crate::attempt::{Attempt, Done, Finder, Found, Miss};

/// How long a list gets to show an option by itself, before it is searched or scrolled.
const FIRST_LOOK: Duration = Duration::from_millis(400);
/// A list is scrolled a frame at a time, which is some thousands of options in this time.
const LONGEST_SEARCH: Duration = Duration::from_secs(15);
const MOST_CHOSEN: usize = 200;
const HINT: &str = "Check that the option can be chosen.";

/// `is_list`: nothing else is to stay chosen.
pub async fn select(
    attempt: Attempt<'_>,
    options: &[String],
    is_list: bool,
    renamed: &Renamed,
) -> Result<Done, Error> {
    let Attempt { tab, finder, patience, .. } = attempt;
    let seen = attempt.find().await?;
    let (control, node) = (Control::of(tab, &seen)?, seen.found.node);
    let dom = Dom::new(&control.snapshot.page);
    // One input may hold the whole list.
    let is_option = |wanted: &str| dom.options(node).any(|(own, _)| plain(&own) == plain(wanted));
    let options = match options {
        [all] if is_list && !is_option(all) => list_in(all).iter().map(text).collect(),
        _ => options.to_vec(),
    };
    let options: Vec<_> =
        options.iter().map(|option| renamed.option_for(option).to_owned()).collect();
    let again = Attempt::new(tab, finder, patience);
    if dom.page.tag(node) == "select" {
        let done = again.give(Input::Select { options: options.clone(), only: is_list }).await?;
        return check_native(&Control::of(tab, &done)?, &done, &options, is_list)
            .await
            .map(|()| done);
    }
    let list =
        List { control: &control, finder, patience, is_list, is_typed: takes_typing(&dom, node) };
    if is_list {
        list.clear_except(&options).await?;
    }
    for option in &options {
        list.choose(option).await?;
    }
    if is_list {
        list.close().await?;
    }
    Ok(seen)
}

async fn check_native(
    control: &Control<'_>,
    done: &Done,
    wanted: &[String],
    is_list: bool,
) -> Result<(), Error> {
    let Some(held) = &done.effect.held else { return Ok(()) };
    let before = Dom::new(&control.snapshot.page);
    let page = before.page;
    let is_chosen = |wanted: &String| {
        let by_value = page
            .descendants(done.found.node)
            .find(|option| page.attr(*option, "value") == Some(wanted));
        let labels = by_value.into_iter().flat_map(|option| {
            [page.text(option), page.attr(option, "label").unwrap_or_default().into()]
        });
        labels
            .chain([wanted.clone()])
            .any(|label| held.items.iter().any(|item| plain(item) == plain(&label)))
    };
    if wanted.iter().all(is_chosen) && (!is_list || held.items.len() <= wanted.len()) {
        return Ok(());
    }
    // A list of commands does what was chosen, and goes back to its first line.
    let Some(now) = control.look().await? else { return Ok(()) };
    let was_idle = before.options(done.found.node).next().is_some_and(|(label, chosen)| {
        let first =
            page.find(done.found.node, "option").and_then(|first| page.attr(first, "value"));
        chosen && (first == Some("") || label.is_empty() || label.ends_with(['…', '.', '-', ':']))
    });
    let has_acted = done.effect.has_new_text || done.effect.has_sent;
    match held.idle
        && was_idle
        && has_acted
        && new_message(&before, &Dom::new(&now.page))
            .is_none_or(|said| wanted.iter().any(|option| has_phrase(&said, option)))
    {
        true => Ok(()),
        false => Err(control.holds_instead(held, false, HINT)),
    }
}

/// A list that the page draws itself.
struct List<'a> {
    control: &'a Control<'a>,
    finder: &'a dyn Finder,
    patience: Duration,
    is_list: bool,
    is_typed: bool,
}

impl List<'_> {
    async fn choose(&self, wanted: &str) -> Result<(), Error> {
        let (control, choice) = (self.control, Choice::new(self.control, wanted));
        let Some(closed) = control.look().await? else {
            return Err(tabreel_browser::Error::Navigated.into());
        };
        let before = choice.shown(&Dom::new(&closed.page), None);
        let is_offered = choice.find(std::slice::from_ref(&closed), EXACT_FIRST).is_ok();
        match (self.is_typed, self.is_open_in(&closed)) {
            (_, true) if is_offered => {}
            (true, _) => self.give(Input::fill(wanted)).await?,
            (false, false) => self.give(Input::click()).await?,
            (false, true) => {}
        }
        let dom = Dom::new(&closed.page);
        // The browser draws a datalist, and typing its option is choosing it.
        if dom.by_handle(control.handle).is_some_and(|own| dom.page.attr(own, "list").is_some()) {
            let held = control.held().await?.filter(|held| held.text != wanted);
            return held.map_or(Ok(()), |held| Err(control.holds_instead(&held, false, HINT)));
        }
        let was_chosen = before.contains(&plain(wanted));
        match self.bring_out(&choice).await {
            // Some lists leave out what is chosen already.
            Err(error) if error.kind() == ErrorKind::NoOption && was_chosen && self.is_typed => {
                return self.give(Input::fill("")).await;
            }
            brought => brought?,
        }
        // In a list that takes several, a second click would take it back.
        let picked = Attempt::new(control.tab, &choice, self.patience)
            .give_as(&|_, found, dom| {
                let takes_several = dom
                    .page
                    .ancestors(found.node)
                    .any(|above| dom.page.attr(above, "aria-multiselectable") == Some("true"));
                let is_done =
                    takes_several && is_marked(dom, found.node) && (was_chosen || !self.is_typed);
                Ok((!is_done).then(Input::click))
            })
            .await?;
        match self.await_shown(&choice, &picked, &before).await {
            Err(error) if error.kind() == ErrorKind::NoEffect && was_chosen => {
                Box::pin(self.choose(wanted)).await
            }
            Ok(()) if self.waits_to_be_closed(&choice, &picked).await? => {
                self.close().await?;
                self.await_shown(&choice, &picked, &before).await
            }
            checked => checked,
        }
    }

    /// Some lists tick an option at once, but take it only when they close. One that has a button for that, or that
    /// has gone on to further options, is left open.
    async fn waits_to_be_closed(&self, choice: &Choice<'_>, picked: &Done) -> Result<bool, Error> {
        if self.is_list || self.is_typed {
            return Ok(false);
        }
        let Some(now) = self.control.look().await? else { return Ok(false) };
        let (dom, open) = (Dom::new(&now.page), Dom::new(&picked.snapshot()?.page));
        let is_expanded =
            |own| dom.role(own) == "combobox" && dom.states(own).contains(&"expanded");
        let is_own_button = |node| dom.role(node) == "button" && choice.is_new(&dom, node);
        Ok(dom.by_handle(self.control.handle).is_some_and(is_expanded)
            && !choice.shown(&dom, Some(picked.handle())).contains(&plain(&choice.wanted))
            && choice.options(&dom).len() <= choice.options(&open).len()
            && !dom.controls().any(is_own_button))
    }

    /// Searches or scrolls the open list until it shows the option.
    async fn bring_out(&self, choice: &Choice<'_>) -> Result<(), Error> {
        let Control { tab, .. } = *self.control;
        let find = async |patience| Attempt::new(tab, choice, patience).find().await.map(drop);
        let (mut poll, mut may_search, mut may_scroll) = (Poll::within(self.patience), true, true);
        loop {
            let missing = match find(FIRST_LOOK).await {
                Err(error) if error.kind() == ErrorKind::NoOption => error,
                found => return found,
            };
            let Some(now) = self.control.look().await? else { return Err(missing) };
            let dom = Dom::new(&now.page);
            let is_search = |node: &NodeId| choice.is_new(&dom, *node) && takes_typing(&dom, *node);
            let is_worded = |node: &NodeId| {
                choice.is_new(&dom, *node) && !dom.is_live(*node) && dom.has_own_text(*node)
            };
            let search = dom.controls().find(is_search).filter(|_| may_search && !self.is_typed);
            let drawn =
                choice.options(&dom).pop().or_else(|| dom.elements().filter(is_worded).last());
            if let Some(search) = search.and_then(|search| dom.handle(search)) {
                may_search = false;
                self.control.part(search).give(Input::fill(&choice.wanted)).await?;
            } else if let Some(drawn) =
                drawn.and_then(|drawn| dom.handle(drawn)).filter(|_| may_scroll)
            {
                may_scroll = false;
                Controller::new(tab)
                    .await?
                    .seek(&now, drawn, &choice.wanted, LONGEST_SEARCH)
                    .await?;
            } else if !poll.again().await {
                return Err(missing);
            }
        }
    }

    /// `before` is what the control showed with its list closed.
    async fn await_shown(
        &self,
        choice: &Choice<'_>,
        picked: &Done,
        before: &[String],
    ) -> Result<(), Error> {
        let (control, open) = (self.control, Dom::new(&picked.snapshot()?.page));
        let names = [plain(&open.name(picked.found.node)), plain(&choice.wanted)];
        let others: Vec<_> =
            choice.options(&open).into_iter().map(|option| plain(&open.name(option))).collect();
        let mut poll = Poll::within(PROMPTLY / 2);
        loop {
            let Some(now) = control.look().await? else { return Ok(()) };
            let dom = Dom::new(&now.page);
            let Some(own) = dom.by_handle(control.handle).filter(|own| dom.is_usable(*own)) else {
                return Ok(());
            };
            let shown = choice.shown(&dom, Some(picked.handle()));
            let is_named = |text: &String| {
                names.iter().any(|name| text == name || text.split(", ").any(|part| part == name))
            };
            let option = dom
                .by_handle(picked.handle())
                .filter(|option| dom.is_shown(*option) && plain(&dom.name(*option)) == names[0]);
            let new: Vec<_> = shown.iter().filter(|text| !before.contains(text)).collect();
            // It may show a short form, such as "US" or "3 chosen", or put the choice elsewhere in the page.
            let is_other = |text: &&String| others.contains(text) && !is_named(text);
            let is_lost = before.iter().any(is_named) && !shown.iter().any(is_named);
            let mentions = |dom: &Dom| {
                dom.lines(dom.page.body())
                    .iter()
                    .filter(|(_, line)| has_phrase(line, &choice.wanted))
                    .count()
            };
            let is_command = open.role(picked.found.node) == "menuitem"
                || dom.role(own) != "combobox"
                    && dom.page.attr(own, "aria-haspopup") != Some("listbox");
            let has_acted = !new.is_empty()
                || option.is_some_and(|option| is_marked(&dom, option))
                || option.is_none() && is_command
                || !shown.iter().any(|text| is_other(&text))
                    && (option.is_none()
                        && mentions(&dom) > mentions(&Dom::new(&control.snapshot.page))
                        || picked.effect.has_sent && new_message(&open, &dom).is_none());
            let is_taken =
                shown.iter().any(is_named) || has_acted && !is_lost && !new.iter().any(is_other);
            if is_taken && (!picked.effect.is_nothing || before.iter().any(is_named)) {
                return Ok(());
            } else if !poll.again().await {
                let why = format!(
                    "did not take {:?}, and shows {}",
                    choice.wanted,
                    first_of(&shown, 10, shown.len())
                );
                return Err(control.no_effect(&why, HINT));
            }
        }
    }

    /// Takes back each option that is not `kept`: by the key that deletes a tag, and then by a click in the list.
    async fn clear_except(&self, kept: &[String]) -> Result<(), Error> {
        let (control, choice) = (self.control, Choice::new(self.control, ""));
        let mut shown = choice.shown(&Dom::new(&control.snapshot.page), None);
        while let Some(key) = Chord::parse("Backspace").filter(|_| self.is_typed) {
            self.give(Input::Keys { key, times: 2 }).await?;
            let Some(now) = control.look().await? else { return Ok(()) };
            let left = choice.shown(&Dom::new(&now.page), None);
            if std::mem::replace(&mut shown, left.clone()) == left {
                return Ok(());
            }
        }
        if !self.is_open_in(control.snapshot) {
            self.give(Input::click()).await?;
        }
        let mut last = None;
        for _ in 0..MOST_CHOSEN {
            let Some(now) = control.look().await? else { break };
            let dom = Dom::new(&now.page);
            let is_kept = |name: &str| kept.iter().any(|kept| plain(kept) == plain(name));
            let is_unwanted =
                |option: &NodeId| is_marked(&dom, *option) && !is_kept(&dom.name(*option));
            let Some(option) = choice.options(&dom).into_iter().find(is_unwanted) else { break };
            // In a list that takes one, the next choice will replace it.
            if last.replace(dom.name(option)) == Some(dom.name(option)) {
                break;
            }
            control.part(dom.handle(option).unwrap_or_default()).give(Input::click()).await?;
        }
        Ok(())
    }

    /// A list that takes several stays open, over whatever comes next.
    async fn close(&self) -> Result<(), Error> {
        let Some(now) = self.control.look().await? else { return Ok(()) };
        let dom = Dom::new(&now.page);
        let own = dom.by_handle(self.control.handle);
        if !own.is_some_and(|own| dom.states(own).contains(&"expanded")) {
            return Ok(());
        }
        // A click on an option may leave the focus nowhere, and then the list would not hear the key.
        let has_focus = |node| node != dom.page.body() && dom.page.attr(node, ":focused").is_some();
        match Chord::parse("Escape").filter(|_| !dom.elements().any(has_focus)) {
            Some(key) => self.give(Input::Keys { key, times: 1 }).await,
            None => crate::keys::press(self.control.tab, &["Escape".into()]).await,
        }
    }

    fn is_open_in(&self, snapshot: &FrameSnapshot) -> bool {
        let dom = Dom::new(&snapshot.page);
        dom.by_handle(self.control.handle).is_some_and(|own| is_open(&dom, own))
    }

    /// By the step's own finder if the page has drawn the control afresh.
    async fn give(&self, input: Input) -> Result<(), Error> {
        let is_there = self.control.held().await?.is_some();
        let finder = if is_there { self.control } else { self.finder };
        Attempt::new(self.control.tab, finder, self.patience).give(input).await.map(drop)
    }
}

fn takes_typing(dom: &Dom, node: NodeId) -> bool {
    dom.page.tag(node) == "input"
        && dom.is_field(node)
        && !dom.states(node).contains(&"readonly")
        && dom.page.attr(node, "aria-readonly") != Some("true")
}

/// Chooses in the `<select>` at a spot.
pub async fn choose_at(tab: &dyn Tab, spot: &Spot, option: &str) -> Result<(), Error> {
    Attempt::new(tab, spot, PROMPTLY)
        .give(Input::Select { options: vec![option.to_owned()], only: false })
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
