//! Moving a slider: by its own field if it has one, else by the arrow keys and the pointer.

use tabreel_browser::Chord;
use tabreel_browser::act::{DragEnd, Held, Input, Range};
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, plain};

use super::control::Control;
use super::matching::number;
use crate::Error;

/// Each press may send a request, so a longer way is dragged first.
const MOST_PRESSES: f64 = 40.0;
const MOST_MOVES: usize = 8;
/// For a slider whose stops are words.
const MOST_STOPS: usize = 100;

pub async fn slide(control: &Control<'_>, wanted: &str) -> Result<(), Error> {
    let Some(first) = control.held().await? else { return Ok(()) };
    let Some(Range { least, most, .. }) = first.range else { return Ok(()) };
    let hint = format!("Give a value from {least} to {most} at which it stops.");
    let is_said = |held: &Held| plain(&held.text) == plain(wanted);
    // Where its numbers only count its stops, its text says what they mean.
    let is_counted =
        number(&first.text).is_some_and(|said| Some(said) != first.range.map(|range| range.now));
    let target = number(wanted.trim_end_matches('%')).filter(|_| !is_counted);
    let last = match target {
        _ if is_said(&first) => return Ok(()),
        Some(target) if !(least..=most).contains(&target) => Some(first),
        Some(target) => to_number(control, first, target).await?,
        None => to_words(control, &is_said).await?,
    };
    let is_there =
        |held: &Held| is_said(held) || target.is_some_and(|target| gap(held, target) == 0.0);
    last.filter(|held| !is_there(held))
        .map_or(Ok(()), |held| Err(control.holds_instead(&held, false, &hint)))
}

async fn to_number(
    control: &Control<'_>,
    mut held: Held,
    target: f64,
) -> Result<Option<Held>, Error> {
    let dom = Dom::new(&control.snapshot.page);
    if dom.by_handle(control.handle).is_some_and(|node| dom.input_type(node) == "range") {
        held = match control.give(Input::fill(&target.to_string())).await {
            Ok(Some(held)) => held,
            // It does not stop there.
            Err(error) if error.kind() == ErrorKind::Unfit => return Ok(Some(held)),
            ended => return ended,
        };
    }
    let (mut keys, mut step) =
        (vec![["ArrowDown", "ArrowUp"], ["ArrowLeft", "ArrowRight"]], None::<f64>);
    for _ in 0..MOST_MOVES {
        let (before, Some(Range { least, most, across, down, .. })) =
            (gap(&held, target), held.range)
        else {
            break;
        };
        let presses = step.map_or(1.0, |step| (before / step).round());
        let share = before / (most - least);
        let is_far = presses.abs() > MOST_PRESSES && (share * across.hypot(down)).abs() > 4.0;
        let now = match keys.last().filter(|_| !is_far) {
            _ if before == 0.0 || presses == 0.0 => break,
            Some([less, more]) => {
                let is_more = if step.is_some() { presses > 0.0 } else { before > 0.0 };
                press(
                    control,
                    if is_more { more } else { less },
                    presses.abs().min(1000.0) as usize,
                )
                .await?
            }
            None => {
                let end = DragEnd::By([share * across, share * down].into());
                control.give(Input::Drag { at: None, end, is_slow: false }).await?;
                control.held().await?
            }
        };
        let Some(now) = now else { return Ok(None) };
        if step.is_none() && !keys.is_empty() {
            // What the key for "more" adds, which is negative on a slider that runs the other way.
            step = Some((before - gap(&now, target)) * before.signum()).filter(|step| *step != 0.0);
            keys.truncate(keys.len() - usize::from(step.is_none()));
        }
        held = now;
    }
    Ok(Some(held))
}

async fn to_words(
    control: &Control<'_>,
    is_said: &(dyn Fn(&Held) -> bool + Sync),
) -> Result<Option<Held>, Error> {
    let now =
        |held: &Option<Held>| held.as_ref().and_then(|held| held.range).map(|range| range.now);
    let mut held = control.held().await?;
    for key in ["ArrowRight", "ArrowLeft"] {
        for _ in 0..MOST_STOPS {
            let before = now(&held);
            held = press(control, key, 1).await?;
            if held.as_ref().is_none_or(is_said) {
                return Ok(held);
            } else if now(&held) == before {
                break;
            }
        }
    }
    Ok(held)
}

async fn press(control: &Control<'_>, key: &str, times: usize) -> Result<Option<Held>, Error> {
    let Some(key) = Chord::parse(key) else { return control.held().await };
    match control.give(Input::Keys { key, times }).await {
        // It takes no keys.
        Err(error) if error.kind() == ErrorKind::Unstable => control.held().await,
        held => held,
    }
}

/// How far it is from `target`. Sums of steps are not exact.
fn gap(held: &Held, target: f64) -> f64 {
    let gap = held.range.map_or(0.0, |range| target - range.now);
    if gap.abs() < 1e-9 { 0.0 } else { gap }
}
