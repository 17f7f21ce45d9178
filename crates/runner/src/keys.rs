//! Pressing keys, in whichever frame has the focus.

use std::time::Duration;

use tabreel_browser::act::{Controller, FrameSnapshot, look};
use tabreel_browser::{Chord, Tab};
use tabreel_error::ErrorKind;

use crate::Error;
use crate::attempt::{Finder, Found, Miss, handle_of};

/// Finds what has the focus, or else the body of the document that has it.
pub struct Focused;

pub async fn press(tab: &dyn Tab, keys: &[String]) -> Result<(), Error> {
    let chord = |key: &String| {
        let hint = "Name one such as Enter, Tab, Escape, ArrowDown, a or Control+k.";
        Chord::parse(key)
            .ok_or_else(|| Error::invalid(format!("there is no key called {key:?}"), hint))
    };
    for chord in keys.iter().map(chord).collect::<Result<Vec<_>, _>>()? {
        let mut snapshots = look(tab, &[], false).await?;
        if snapshots.first().and_then(focused_frame).is_some() {
            snapshots = look(tab, &[], true).await?;
        }
        let snapshot = innermost(&snapshots, 0)?.1;
        Controller::new(tab).await?.press(snapshot, &chord).await?;
    }
    Ok(())
}

impl Finder for Focused {
    fn frames(&self) -> bool {
        true
    }

    fn find(&self, snapshots: &[FrameSnapshot], _: Duration) -> Result<Found, Miss> {
        let (at, FrameSnapshot { page, .. }) = innermost(snapshots, 0)?;
        let focused =
            page.descendants(page.root()).find(|node| page.attr(*node, ":focused").is_some());
        Ok(Found::new(at, focused.unwrap_or(page.body())))
    }
}

/// Keys must not go on into a frame that could not be looked at, and so was not checked.
fn innermost(snapshots: &[FrameSnapshot], at: usize) -> Result<(usize, &FrameSnapshot), Error> {
    let unread = || {
        let hint = "Name the element that the keys are for.";
        Error::new(ErrorKind::NotAllowed, "the focus is in a frame that cannot be read", hint)
    };
    let snapshot = snapshots.get(at).ok_or_else(unread)?;
    let Some(frame) = focused_frame(snapshot) else { return Ok((at, snapshot)) };
    let inner = snapshots.iter().position(|inner| inner.parent == Some((at, frame)));
    innermost(snapshots, inner.ok_or_else(unread)?)
}

fn focused_frame(snapshot: &FrameSnapshot) -> Option<u32> {
    let has_focus = |node: &_| {
        snapshot.page.tag(*node).ends_with("frame")
            && snapshot.page.attr(*node, ":focused").is_some()
    };
    snapshot
        .page
        .descendants(snapshot.page.root())
        .find(has_focus)
        .map(|node| handle_of(snapshot, node))
}
