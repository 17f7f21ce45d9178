//! Pressing keys, in whichever frame has the focus.

use tabreel_browser::act::{Controller, FrameSnapshot, look};
use tabreel_browser::{Chord, Tab};
use tabreel_error::ErrorKind;

use crate::Error;
use crate::attempt::handle_of;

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
        // Keys must not go on into a frame that could not be looked at, and so was not checked.
        let snapshot = innermost(&snapshots, 0).ok_or_else(|| {
            Error::new(
                ErrorKind::NotAllowed,
                "the focus is in a frame that cannot be read",
                "Name the element to press the key on.",
            )
        })?;
        Controller::new(tab).await?.press(snapshot, &chord).await?;
    }
    Ok(())
}

fn innermost(snapshots: &[FrameSnapshot], at: usize) -> Option<&FrameSnapshot> {
    let snapshot = snapshots.get(at)?;
    let Some(frame) = focused_frame(snapshot) else { return Some(snapshot) };
    innermost(snapshots, snapshots.iter().position(|inner| inner.parent == Some((at, frame)))?)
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
