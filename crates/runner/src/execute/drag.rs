//! Dragging, and telling from the page before and after whether the thing arrived.

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{DragEnd, FrameSnapshot, Input, Query, look};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_locate::{Dom, Identity};
use tabreel_page::{NodeId, Rect};
use tabreel_script::Drag;

use super::control::{Control, new_complaint, new_lines, new_message, unless_left};
use crate::Error;
use crate::attempt::{Attempt, Done, Finder, Found, Miss, handle_of};

/// Something that was refused slides back, and is on its way for a while.
const AT_REST: Duration = Duration::from_millis(80);
/// How many pixels are no move, and no distance.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Arrived,
    Stayed,
    /// It has stayed and something else has changed, so a second drag might do that twice.
    Unclear,
    Elsewhere,
}

/// A finder whose looks also take in the frame of the drag's end.
struct Framed<'a>(&'a dyn Finder, bool);

pub async fn drag(
    attempt: Attempt<'_>,
    drag: &Drag,
    to: Option<&dyn Finder>,
) -> Result<Done, Error> {
    let (tab, patience) = (attempt.tab, attempt.patience);
    let end = match to {
        Some(to) => Some(Attempt::new(tab, to, patience).find().await?),
        None => None,
    };
    let end_control = end.as_ref().map(|end| Control::of(tab, end)).transpose()?;
    let identity = |snapshots: &[FrameSnapshot], found: Found| {
        Ok::<_, Error>(Identity::of(&Dom::new(&found.snapshot_in(snapshots)?.page), found.node))
    };
    let end_in = |snapshots: &[FrameSnapshot]| -> Result<Option<Found>, Miss> {
        let Some((end, control)) = end.as_ref().zip(end_control.as_ref()) else { return Ok(None) };
        let found = control.find(snapshots, Duration::ZERO)?;
        match identity(snapshots, found)? == identity(&end.snapshots, end.found)? {
            true => Ok(Some(found)),
            false => control.find(&[], Duration::ZERO).map(Some),
        }
    };
    let finder = Framed(attempt.finder, end_control.as_ref().is_some_and(Finder::frames));
    let mut is_slow = false;
    loop {
        let seen = Attempt::new(tab, &finder, patience).find().await?;
        let picture = picture_of(&Control::of(tab, &seen)?, seen.found.node).await;
        let mut done = Attempt::new(tab, &finder, patience)
            .give_as(&|snapshots, found, _| {
                let end = match end_in(snapshots)? {
                    None => DragEnd::By(drag.by.unwrap_or_default().into()),
                    Some(end)
                        if (end.snapshot, end.node) == (found.snapshot, found.node)
                            && drag.to_at.is_none() =>
                    {
                        let error = Error::invalid(
                            "the drag ends where it begins",
                            "Name another element as `to`.",
                        );
                        return Err(Miss { is_final: true, ..error.into() });
                    }
                    Some(end) => {
                        let (snapshot, at) =
                            (end.snapshot_in(snapshots)?, drag.to_at.map(Into::into));
                        let source = Some(found.node).filter(|_| found.snapshot == end.snapshot);
                        let zone = zone_of(&Dom::new(&snapshot.page), end.node, source);
                        DragEnd::To(snapshot.destination(
                            handle_of(snapshot, if at.is_some() { end.node } else { zone }),
                            at,
                        ))
                    }
                };
                Ok(Some(Input::Drag { at: drag.at.map(Into::into), end, is_slow }))
            })
            .await?;
        done.destination = end_in(&done.snapshots).ok().flatten();
        let control = Control::of(tab, &done)?;
        let why = match verdict_on(&control, &done, picture).await? {
            (Verdict::Arrived, _) => return Ok(done),
            (Verdict::Stayed, None)
                if !done.effect.has_sent
                    && !done.effect.was_dropped
                    && !std::mem::replace(&mut is_slow, true) =>
            {
                continue;
            }
            (Verdict::Stayed | Verdict::Unclear, None) => {
                "was dragged, and is where it was".to_owned()
            }
            (Verdict::Stayed | Verdict::Unclear, Some(said)) => {
                format!("was dragged and is where it was, and the page says {said:?}")
            }
            (Verdict::Elsewhere, _) => "was dragged, and has ended somewhere else".to_owned(),
        };
        return Err(control
            .no_effect(&why, "Drag it by its handle if it has one, to a place that takes it."));
    }
}

/// With what the page has said meanwhile. `picture` is of a drawing before the drag.
async fn verdict_on(
    control: &Control<'_>,
    done: &Done,
    picture: Option<Vec<u8>>,
) -> Result<(Verdict, Option<String>), Error> {
    let (before, source) = (Dom::new(&control.snapshot.page), done.found.node);
    let end =
        done.destination.filter(|end| end.snapshot == done.found.snapshot).map(|end| end.node);
    let (mut poll, mut last) = (Poll::within(PROMPTLY / 2), None);
    loop {
        let Some(now) = control.look().await? else { return Ok((Verdict::Arrived, None)) };
        let is_drawn = picture.is_some() && picture_of(control, source).await != picture;
        let is_beyond = end.is_none() && has_reached_frame(control.tab, done).await?;
        let after = Dom::new(&now.page);
        let verdict = if is_drawn || is_beyond {
            Verdict::Arrived
        } else {
            judge(&before, source, end, &after)
        };
        let verdict = match verdict {
            Verdict::Stayed if new_lines(&before, &after).is_empty() => verdict,
            // A basket may only show its new total.
            Verdict::Stayed
                if done.effect.was_dropped && new_complaint(&before, &after).is_none() =>
            {
                Verdict::Arrived
            }
            Verdict::Stayed => Verdict::Unclear,
            _ => verdict,
        };
        let place = again(&before, item_of(&before, source), &after).map(|item| rect(&after, item));
        let is_still = last.replace(place) == Some(place);
        if verdict == Verdict::Arrived && is_still || !poll.again().await {
            return Ok((verdict, new_message(&before, &after)));
        }
        tokio::time::sleep(AT_REST).await;
    }
}

/// Whether the end of a drag, in another frame, now holds or says something else.
async fn has_reached_frame(tab: &dyn Tab, done: &Done) -> Result<bool, Error> {
    let Some(end) = done.destination else { return Ok(false) };
    let (before, now) =
        (end.snapshot_in(&done.snapshots)?, unless_left(look(tab, &[], true).await)?);
    let Some(now) = now.iter().find(|frame| frame.world == before.world) else { return Ok(true) };
    let (before, now) = (Dom::new(&before.page), Dom::new(&now.page));
    let zone = zone_of(&before, end.node, None);
    let same = before.handle(zone).and_then(|handle| now.by_handle(handle));
    let is_said = !new_lines(&before, &now).is_empty() && new_complaint(&before, &now).is_none();
    Ok(is_said || same.is_none_or(|same| shape(&before, zone) != shape(&now, same)))
}

fn judge(before: &Dom, source: NodeId, end: Option<NodeId>, after: &Dom) -> Verdict {
    let item = item_of(before, source);
    let Some(moved) = again(before, item, after) else { return Verdict::Arrived };
    let own = |node| after.by_handle(before.handle(node)?);
    let (was, now) = (rect(before, item), rect(after, moved));
    let has_moved = (was.x - now.x).abs().max((was.y - now.y).abs()) > NEAR;
    // A map, a slider or a pane's edge stays, and changes within.
    let is_changed = |node| own(node).is_none_or(|now| shape(before, node) != shape(after, now));
    let Some(end) = end else {
        let is_done = has_moved || is_changed(source) || is_changed(item);
        return if is_done { Verdict::Arrived } else { Verdict::Stayed };
    };
    let zone = zone_of(before, end, Some(source));
    let zone_now = again(before, zone, after).or(own(zone));
    let touches = |other: Rect| {
        let apart = |a: f32, length: f32, b: f32, other: f32| (b - a - length).max(a - b - other);
        apart(now.x, now.width, other.x, other.width).max(apart(
            now.y,
            now.height,
            other.y,
            other.height,
        )) < -NEAR
    };
    let holds_it = zone_now.is_some_and(|zone| after.page.contains(zone, moved));
    let is_beside = zone_now.is_some_and(|zone| {
        let siblings: Vec<_> = after
            .page
            .parent(zone)
            .into_iter()
            .flat_map(|list| after.page.child_elements(list))
            .collect();
        siblings.windows(2).any(|pair| {
            pair.contains(&zone)
                && pair
                    .iter()
                    .any(|it| *it != zone && after.page.subtree(*it).any(|inner| inner == moved))
        })
    });
    // Something that stays may have left a copy, a mark or a line there.
    let count =
        |dom: &Dom, node| dom.page.descendants(node).filter(|inner| dom.is_shown(*inner)).count();
    let common = before.page.ancestors(item).find(|above| before.page.contains(*above, zone));
    let has_gained = |node| own(node).is_some_and(|now| count(after, now) > count(before, node));
    let says_more = own(zone).is_none_or(|now| after.content(now) != before.content(zone));
    match has_moved {
        _ if holds_it => Verdict::Arrived,
        true if is_beside || touches(rect(before, zone)) => Verdict::Arrived,
        true => Verdict::Elsewhere,
        false if says_more || has_gained(zone) || is_changed(source) && before.is_field(source) => {
            Verdict::Arrived
        }
        false
            if common
                .is_some_and(|common| before.page.tag(common) != "body" && has_gained(common)) =>
        {
            Verdict::Arrived
        }
        false => Verdict::Stayed,
    }
}

/// What a handle moves.
fn item_of(dom: &Dom, node: NodeId) -> NodeId {
    let is_handle = !dom.is_field(node)
        && rect(dom, node).width < 60.0
        && !dom.text(node, 3).contains(char::is_alphanumeric);
    let worded = dom
        .page
        .ancestors(node)
        .take(3)
        .find(|above| dom.text(*above, 40).contains(char::is_alphanumeric));
    worded.filter(|_| is_handle).unwrap_or(node)
}

/// A heading stands for the column under it.
fn zone_of(dom: &Dom, node: NodeId, source: Option<NodeId>) -> NodeId {
    let is_apart = |above: &NodeId| source.is_none_or(|source| !dom.page.contains(*above, source));
    let mut around = dom.page.ancestors(node).take(3).take_while(is_apart);
    let column = around.find(|above| rect(dom, *above).height >= 2.0 * rect(dom, node).height);
    column.filter(|_| dom.role(node) == "heading").unwrap_or(node)
}

/// An element in a later look. A list may move its items, draw them afresh, or only swap their texts.
fn again(before: &Dom, node: NodeId, after: &Dom) -> Option<NodeId> {
    let (tag, text) = (before.page.tag(node), before.text(node, 200));
    let is_alike = |other: &NodeId| {
        after.page.tag(*other) == tag && after.is_shown(*other) && after.text(*other, 200) == text
    };
    let own = before
        .handle(node)
        .and_then(|handle| after.by_handle(handle))
        .filter(|own| after.is_usable(*own));
    let kind = |dom: &Dom, node| dom.page.classes(node).next().map(str::to_owned);
    let copy = || {
        after
            .elements()
            .filter(is_alike)
            .find(|other| !text.is_empty() && kind(after, *other) == kind(before, node))
    };
    own.filter(is_alike).or_else(copy).or(own)
}

/// What it says and holds, and where its parts lie within it.
fn shape(dom: &Dom, node: NodeId) -> (String, Option<String>, Vec<[i32; 4]>) {
    let origin = rect(dom, node);
    let place = |Rect { x, y, width, height }| {
        [x - origin.x, y - origin.y, width, height].map(|length| (length / NEAR) as i32)
    };
    let parts =
        dom.page.subtree(node).filter_map(|inner| Some(place(dom.page.layout(inner)?.rect)));
    (dom.content(node), dom.field(node).value, parts.collect())
}

fn rect(dom: &Dom, node: NodeId) -> Rect {
    dom.page.layout(node).map(|layout| layout.rect).unwrap_or_default()
}

/// Only for a large drawing, whose changes no snapshot shows.
async fn picture_of(control: &Control<'_>, node: NodeId) -> Option<Vec<u8>> {
    let dom = Dom::new(&control.snapshot.page);
    let is_drawing = |inner: NodeId| {
        matches!(dom.page.tag(inner), "canvas" | "svg") && rect(&dom, inner).width > 100.0
    };
    dom.page.subtree(node).any(is_drawing).then_some(control)?.picture().await
}

impl Finder for Framed<'_> {
    fn queries(&self) -> &[Query] {
        self.0.queries()
    }

    fn frames(&self) -> bool {
        self.1 || self.0.frames()
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        self.0.find(snapshots, waited)
    }
}
