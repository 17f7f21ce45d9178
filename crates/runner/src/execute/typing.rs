//! Adding to what a field holds: at the caret, at its end, or in place of a phrase.

use tabreel_browser::act::{FrameSnapshot, Held, Holder, Input, Way};
use tabreel_error::ErrorKind;
use tabreel_page::NodeId;

use super::control::{Control, may_type};
use super::fill::Filling;
use super::matching::{has_typed, squeezed};
use crate::attempt::{Attempt, Done, handle_of};
use crate::{Error, Secrets};

/// Each key is a trip to the browser, and a step has to end.
const MOST_KEYS: usize = 2000;

pub async fn type_keys(attempt: Attempt<'_>, text: &str, secrets: &Secrets) -> Result<Done, Error> {
    if text.chars().count() > MOST_KEYS {
        let message = format!("`type` takes at most {MOST_KEYS} characters");
        return Err(Error::new(
            ErrorKind::TooLarge,
            message,
            "Use `fill`, with `append` if need be.",
        ));
    }
    let (tab, finder, patience, secret) =
        (attempt.tab, attempt.finder, attempt.patience, !secrets.0.is_empty());
    let seen = attempt.find().await?;
    let control = Control::of(tab, &seen)?;
    let before = control.held().await?.unwrap_or_default();
    // What keys do to a drawing shows in no snapshot.
    let drawing = matches!(before.kind, Holder::List | Holder::Other)
        .then(|| largest_canvas(control.snapshot))
        .flatten();
    let picture = async || control.part(drawing?).picture().await;
    let first = picture().await;
    let done = Attempt::new(tab, finder, patience)
        .give_as(&|snapshots, found, _| {
            may_type(secrets, snapshots, found)?;
            Ok(Some(Input::Type { text: text.to_owned(), secret }))
        })
        .await?;
    let effect = &done.effect;
    let hint = "Click where the text belongs first, or use `fill`.";
    match &effect.held {
        Some(held) if matches!(held.kind, Holder::List | Holder::Other) => {
            let is_unseen = drawing.is_some() && first.is_none();
            match effect.is_nothing
                && held.text == before.text
                && !is_unseen
                && picture().await == first
            {
                true => Err(control.no_effect("was given the keys, and nothing happened", hint)),
                false => Ok(done),
            }
        }
        // A terminal sends its keys on, and need not show them.
        Some(held) if held.partial && effect.has_sent => Ok(done),
        Some(held) if !has_typed(&before, held, text) && !text.is_empty() => {
            Err(control.holds_instead(held, secret, hint))
        }
        _ => Ok(done),
    }
}

fn largest_canvas(snapshot: &FrameSnapshot) -> Option<u32> {
    let page = &snapshot.page;
    let area =
        |node: &NodeId| page.layout(*node).map_or(0, |it| (it.rect.width * it.rect.height) as u64);
    let canvases =
        page.descendants(page.root()).filter(|node| page.tag(*node) == "canvas" && area(node) > 0);
    canvases.max_by_key(area).map(|node| handle_of(snapshot, node))
}

/// Plain text is filled in again whole. Formatted text would lose its form that way, and is edited in place.
pub async fn amend(
    attempt: Attempt<'_>,
    (text, phrase): (&str, Option<&str>),
    secrets: &Secrets,
) -> Result<Done, Error> {
    let (tab, secret) = (attempt.tab, !secrets.0.is_empty());
    let done = attempt
        .give_as(&|snapshots, found, _| may_type(secrets, snapshots, found).map(|()| None))
        .await?;
    let control = Control::of(tab, &done)?;
    let before = match control.held().await? {
        Some(held) if held.partial => control.give(Input::Copy).await?,
        held => held,
    };
    let before = before
        .filter(|held| !matches!(held.kind, Holder::List | Holder::Other))
        .ok_or_else(|| {
            Error::new(
                ErrorKind::Unfit,
                format!("{} holds no text", control.what),
                "Name a field or an editor.",
            )
        })?;
    // To learn which phrases a secret has is to learn the secret.
    if phrase.is_some() && (before.secret || tab.redactor().text(&before.text) != before.text) {
        let message =
            format!("{} holds a secret, so no phrase of it can be replaced", control.what);
        return Err(Error::new(ErrorKind::NotAllowed, message, "Fill in its whole text."));
    }
    let whole = amended(&control, &before, text, phrase)?;
    if before.kind != Holder::Rich {
        let input = Input::Fill { text: whole.clone(), secret, way: Way::Usual };
        let effect = control.effect_of(input).await?;
        Filling { control, text: &whole, day: None, secret, may_leave: false }
            .ensure(effect)
            .await?;
        return Ok(done);
    }
    let input = Input::Amend { text: text.to_owned(), secret, phrase: phrase.map(str::to_owned) };
    match control.give(input).await? {
        Some(held) if squeezed(&held.text) != squeezed(&whole) => {
            Err(control.holds_instead(&held, secret, "Look at the text before you try again."))
        }
        _ => Ok(done),
    }
}

fn amended(
    control: &Control,
    before: &Held,
    text: &str,
    phrase: Option<&str>,
) -> Result<String, Error> {
    let whole = match before.kind {
        Holder::Rich => before.text.replace('\u{a0}', " "),
        _ => before.text.replace("\r\n", "\n"),
    };
    let Some(phrase) = phrase else { return Ok(whole + text) };
    let (kind, how, hint) = match whole.matches(phrase).count() {
        1 => return Ok(whole.replacen(phrase, text, 1)),
        0 => (
            ErrorKind::NoMatch,
            "does not have".to_owned(),
            "Give the phrase exactly as it stands.",
        ),
        count => (
            ErrorKind::Ambiguous,
            format!("has, {count} times,"),
            "Give more of the words around it.",
        ),
    };
    Err(Error::new(kind, format!("{} {how} the phrase {phrase:?}", control.what), hint))
}
