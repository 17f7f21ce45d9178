//! Clicking, and ticking a box.

use tabreel_browser::act::{FrameSnapshot, Input, Obstacle, look};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_browser::{Chord, Modifiers};
use tabreel_locate::{Dom, Identity};
use tabreel_script::{Click, switch};

use super::control::{Control, unless_left};
use crate::Error;
use crate::attempt::{Attempt, Done, hindrance};

/// The effect says whether nothing at all happened, in any frame.
pub async fn click(attempt: Attempt<'_>, click: &Click) -> Result<Done, Error> {
    let modifiers = Modifiers::parse(&click.modifiers.join("+")).ok_or_else(|| {
        let message = format!("{:?} are not all keys to hold down", click.modifiers);
        Error::invalid(message, "Give Alt, Control, Meta, Shift or ControlOrMeta.")
    })?;
    let (tab, at) = (attempt.tab, click.at.map(Into::into));
    let input =
        Input::Click { count: 1 + u8::from(click.double), right: click.right, modifiers, at };
    let mut done = attempt.give(input).await?;
    if done.effect.is_nothing && done.snapshots.iter().any(|snapshot| snapshot.inner_frames > 0) {
        let now = unless_left(look(tab, &[], true).await)?;
        let mut pairs = now.iter().zip(&done.snapshots);
        done.effect.is_nothing =
            now.len() == done.snapshots.len() && !pairs.any(|(now, was)| now.differs_from(was));
    }
    Ok(done)
}

/// A click, unless it is so already. A page may refuse a tick, and put the box back.
pub async fn check(attempt: Attempt<'_>, wanted: &str) -> Result<Done, Error> {
    let unfit = || Error::invalid(format!("a box cannot be {wanted:?}"), "Give true or false.");
    let (tab, wanted) = (attempt.tab, switch(&wanted.into()).ok_or_else(unfit)?);
    let done = attempt
        .give_as(&|snapshots, found, dom| match dom.is_toggle(found.node) {
            true => Ok((dom.is_checked(found.node) != wanted).then(Input::click)),
            false => Err(hindrance(snapshots, found, Obstacle::Unfit)),
        })
        .await?;
    let control = Control::of(tab, &done)?;
    let was = Identity::of(&Dom::new(&control.snapshot.page), done.found.node);
    let is_unchanged = |snapshot: FrameSnapshot| {
        let now = Dom::new(&snapshot.page);
        // A question such as "Are you sure?" is for the next step to answer.
        if now.dialogs().len() > Dom::new(&control.snapshot.page).dialogs().len() {
            return false;
        }
        // A page may answer by drawing the box afresh.
        let same = now.by_handle(control.handle).or_else(|| was.find(&now));
        same.is_some_and(|same| now.is_checked(same) != wanted && Identity::of(&now, same) == was)
    };
    // Where the click was not so much as noticed, the key cannot undo it.
    let mut key = Chord::parse("Space").filter(|_| done.effect.is_nothing);
    let mut poll = Poll::within(PROMPTLY);
    while control.look().await?.is_some_and(is_unchanged) {
        if poll.again().await {
            continue;
        }
        let Some(key) = key.take() else {
            let why = format!(
                "was clicked, and is still {}",
                if wanted { "not ticked" } else { "ticked" }
            );
            return Err(control.no_effect(&why, "To clear a radio button, check another one."));
        };
        let _ = control.give(Input::Keys { key, times: 1 }).await;
    }
    Ok(done)
}
