//! Pressing keys, in whichever frame has the focus.

use tabreel_browser::act::{Hands, View, look};
use tabreel_browser::{Chord, Tab};
use tabreel_error::ErrorKind;

use crate::attempt::handle_of;
use crate::{Error, patient_plan};

pub async fn press(tab: &dyn Tab, keys: &[String]) -> Result<(), Error> {
    let chord = |key: &String| {
        let hint = "Name one such as Enter, Tab, Escape, ArrowDown, a or Control+k.";
        Chord::parse(key)
            .ok_or_else(|| Error::invalid(format!("there is no key called {key:?}"), hint))
    };
    for chord in keys.iter().map(chord).collect::<Result<Vec<_>, _>>()? {
        let mut views = look(tab, &[], false).await?;
        if views.first().and_then(focused_frame).is_some() {
            views = look(tab, &[], true).await?;
        }
        // Keys must not go on into a frame that could not be looked at, and so was not checked.
        let view = innermost(&views, 0).ok_or_else(|| {
            Error::new(
                ErrorKind::NotAllowed,
                "the focus is in a frame that cannot be read",
                "Name the element to press the key on.",
            )
        })?;
        Hands::new(tab).await?.press(view, &chord, &patient_plan()).await?;
    }
    Ok(())
}

fn innermost(views: &[View], at: usize) -> Option<&View> {
    let view = views.get(at)?;
    let Some(frame) = focused_frame(view) else { return Some(view) };
    innermost(views, views.iter().position(|inner| inner.parent == Some((at, frame)))?)
}

fn focused_frame(view: &View) -> Option<u32> {
    let has_focus = |node: &_| {
        view.page.tag(*node).ends_with("frame") && view.page.attr(*node, ":focused").is_some()
    };
    view.page.descendants(view.page.root()).find(has_focus).map(|node| handle_of(view, node))
}
