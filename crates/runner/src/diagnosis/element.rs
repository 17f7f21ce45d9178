//! What has become of a step's element.

use tabreel_browser::Tab;
use tabreel_browser::act::FrameSnapshot;
use tabreel_error::ErrorKind;
use tabreel_locate::{
    Dom, Fingerprint, Purpose, first_of, has_phrase, is_grave, is_same_name, may_be, plain,
};
use tabreel_page::NodeId;
use tabreel_script::{Action, Place, Pointer, Quoting, StepKind, Variables, nearest};

use super::fixes::{Fix, FixBuilder};
use super::{Case, Cause, Finding, WATCH_FOR};
use crate::attempt::{Finder, Found, handle_of, whole_cover};
use crate::finder::{StepFinder, follow_inputs};
use crate::indexed::{IndexedFrame, indexed_of};
use crate::{Error, frame_name, pointer_to};

/// What closes a dialog, the answers that agree to least first.
const CLOSERS: [&str; 16] = [
    "close",
    "dismiss",
    "×",
    "✕",
    "x",
    "no thanks",
    "not now",
    "later",
    "reject",
    "decline",
    "necessary",
    "got it",
    "ok",
    "accept",
    "agree",
    "continue",
];

pub(super) async fn examine(
    tab: &dyn Tab,
    snapshots: &[FrameSnapshot],
    finder: &StepFinder,
    builder: &FixBuilder<'_>,
    case: &Case<'_>,
) -> Result<Option<Finding>, Error> {
    let Ok(found) = finder.find(snapshots, WATCH_FOR) else {
        let finding = missing(snapshots, finder, builder, case.variables);
        return Ok(Some(behind_dialog(finding, snapshots, builder)));
    };
    let (mut at, mut handle) =
        (found.snapshot, handle_of(found.snapshot_in(snapshots)?, found.node));
    while let Some(snapshot) = snapshots.get(at).filter(|_| finder.purpose != Purpose::Read) {
        if let Some(cover) = snapshot.cover_of(tab, handle).await? {
            return Ok(covered(snapshots, at, cover, handle, builder));
        }
        (at, handle) = snapshot.parent.unwrap_or((usize::MAX, 0));
    }
    Ok(present(&Dom::new(&found.snapshot_in(snapshots)?.page), found.node, builder, case))
}

fn covered(
    snapshots: &[FrameSnapshot],
    at: usize,
    cover: u32,
    under: u32,
    builder: &FixBuilder,
) -> Option<Finding> {
    let dom = Dom::new(&snapshots.get(at)?.page);
    let cover = whole_cover(&dom, dom.by_handle(cover)?, dom.by_handle(under));
    Some(Finding {
        cause: Cause::Covered,
        said: format!("The element is there, but covered by {}.", dom.describe_cover(cover)),
        fixes: ways_to_close(snapshots, &dom, Found::new(at, cover), builder),
    })
}

/// A page may hide or take away what lies behind its dialog.
fn behind_dialog(
    mut finding: Finding,
    snapshots: &[FrameSnapshot],
    builder: &FixBuilder,
) -> Finding {
    let is_out_of_sight = matches!(finding.cause, Cause::Hidden | Cause::Gone);
    let Some(top) = snapshots.first().filter(|_| is_out_of_sight) else { return finding };
    let dom = Dom::new(&top.page);
    if let Some(dialog) = dom.dialogs().pop() {
        finding.said +=
            &format!(" It may be behind {}, which is open.", dom.describe_cover(dialog));
        let ways = ways_to_close(snapshots, &dom, Found::new(0, dialog), builder);
        let is_surer = |fix: &&Fix| matches!(&*fix.r#type, "change_locator" | "add_step");
        let at = finding.fixes.iter().take_while(is_surer).count();
        finding.fixes.splice(at..at, ways);
    }
    finding
}

fn ways_to_close(
    snapshots: &[FrameSnapshot],
    dom: &Dom,
    found: Found,
    builder: &FixBuilder,
) -> Vec<Fix> {
    let (at, cover) = (found.snapshot, found.node);
    let buttons: Vec<_> = dom
        .controls()
        .filter(|node| dom.page.contains(cover, *node) && !dom.is_field(*node))
        .collect();
    let is_mild =
        |node: &&NodeId| !is_grave(&dom.name(**node).to_lowercase().replace("reject", ""));
    let closer = CLOSERS.iter().find_map(|word| {
        buttons.iter().filter(is_mild).find(|node| has_phrase(&dom.name(**node), word))
    });
    let closer =
        closer.and_then(|node| pointer_to(snapshots, Found::new(at, *node), Purpose::Click));
    closer.map(|it| builder.close_first(&it)).into_iter().chain([builder.escape_first()]).collect()
}

fn present(dom: &Dom, node: NodeId, builder: &FixBuilder, case: &Case) -> Option<Finding> {
    let (what, kind) = (dom.describe(node), case.error.as_ref().map(Error::kind));
    let is_native = dom.page.tag(node) == "select";
    let options: Vec<_> = match is_native {
        true => dom.options(node).map(|(text, _)| text).collect(),
        false => {
            let is_option = |it: &NodeId| dom.role(*it) == "option" && dom.is_visible(*it);
            dom.elements().filter(is_option).map(|option| dom.name(option)).collect()
        }
    };
    let asked = match case.step.map(|step| &step.kind) {
        Some(StepKind::Act {
            action: Action::Select { options, is_list: false, renamed }, ..
        }) => {
            let value = case.variables.fill(&options.concat(), Quoting::Text).ok();
            value.map(|value| (renamed.option_for(&value).to_owned(), value))
        }
        _ => None,
    };
    if dom.is_disabled(node) {
        let empty = dom.controls().filter(|field| {
            dom.is_field(*field)
                && dom.states(*field).contains(&"required")
                && dom.value(*field).is_none()
        });
        let mut fields =
            empty.map(|field| format!(" The required {} is empty.", dom.describe(field)));
        let mut empty: String = fields.by_ref().take(3).collect();
        let more = fields.count();
        empty.extend((more > 0).then(|| format!(" So are {more} more.")));
        return Some(Finding {
            cause: Cause::Disabled,
            said: format!("The {what} is disabled.{empty}"),
            fixes: vec![builder.wait_longer()],
        });
    }
    if let Some((wanted, value)) = asked.filter(|(wanted, _)| {
        (is_native || kind == Some(ErrorKind::NoOption) && !options.is_empty())
            && options.iter().all(|option| plain(option) != plain(wanted))
    }) {
        let meant = nearest(&wanted, options.iter().map(String::as_str));
        let like = options.iter().map(String::as_str).filter(|option| {
            Some(*option) != meant && (has_phrase(option, &wanted) || has_phrase(&wanted, option))
        });
        let fixes = meant
            .into_iter()
            .chain(like)
            .take(3)
            .map(|option| builder.choose(&value, option))
            .chain([builder.wait_longer()])
            .collect();
        let instead = match meant {
            Some(meant) => format!("The nearest is {meant:?}"),
            None => format!("It has {}", first_of(&options, 30, options.len())),
        };
        let said = format!("The {what} has no option {wanted:?}. {instead}.");
        return Some(Finding { cause: Cause::NoOption, said, fixes });
    }
    matches!(kind, Some(ErrorKind::ElementNotFound | ErrorKind::Hidden | ErrorKind::Reported)).then(
        || Finding {
            cause: Cause::Late,
            said: format!("The {what} is on the page now, so it came late."),
            fixes: vec![builder.wait_first(), builder.wait_longer()],
        },
    )
}

fn missing(
    snapshots: &[FrameSnapshot],
    finder: &StepFinder,
    builder: &FixBuilder,
    variables: &Variables,
) -> Finding {
    let indexed_frames = finder.indexed_frames(snapshots);
    let described = |found: Found| {
        let dom = &indexed_of(&indexed_frames, found)?.dom;
        let setting = Some(dom.context_excerpt(found.node)).filter(|setting| !setting.is_empty());
        Some(
            dom.describe(found.node)
                + &setting.map(|setting| format!(" in {setting:?}")).unwrap_or_default(),
        )
    };
    let redirect = |found: &Found| {
        let (mut pointer, mut what) =
            (finder.pointer_at(snapshots, *found, variables)?, described(*found)?);
        if let Some(heading) =
            finder.fingerprint.as_ref().and_then(|was| lost_heading(was, &mut pointer))
        {
            what += &format!(", but only if that is what was called {heading:?}");
        }
        Some(builder.point_at(pointer, &what))
    };

    let elsewhere = [vec![Place::Text("any".into())], Vec::new()]
        .into_iter()
        .find_map(|frame| StepFinder::in_frame(finder, frame).find(snapshots, WATCH_FOR).ok());
    if let Some(found) = elsewhere {
        let frame = frame_name(snapshots, found.snapshot);
        let said = frame
            .as_ref()
            .map_or("The element is in the page itself, not in a frame.".into(), |frame| {
                format!("The element is inside a frame: {frame:?}.")
            });
        return Finding { cause: Cause::InFrame, said, fixes: vec![builder.enter(frame)] };
    }
    let hits = finder.hits(&indexed_frames).unwrap_or_default();
    let could_be = |found: &Found| {
        let features = finder.features(&indexed_frames, *found);
        finder
            .fingerprint
            .as_ref()
            .zip(features)
            .is_none_or(|(recorded, features)| may_be(recorded, &features))
    };
    if let Some(several) = hits.iter().find(|hits| hits.len() > 1 && hits.iter().any(could_be)) {
        let mut first: Vec<_> = several.iter().copied().filter(could_be).take(50).collect();
        let (_, likely) = likeliest(finder, &indexed_frames);
        let rank =
            |found: &Found| likely.iter().position(|one| one == found).unwrap_or(likely.len());
        if finder.fingerprint.is_some() {
            first.sort_by_key(rank);
        }
        first.truncate(5);
        let names: Vec<_> = first.iter().filter_map(|found| described(*found)).collect();
        let said = format!(
            "The locator is ambiguous: it matches {} elements, among them {}.",
            several.len(),
            names.join("; ")
        );
        return Finding {
            cause: Cause::Ambiguous,
            said,
            fixes: first.iter().filter_map(redirect).collect(),
        };
    }
    if let Some(hidden) = finder.hidden(&indexed_frames) {
        let opener =
            indexed_of(&indexed_frames, hidden).and_then(|indexed| opener_of(indexed, hidden.node));
        let opener = opener.and_then(|node| {
            let mut opener = pointer_to(snapshots, Found { node, ..hidden }, Purpose::Click)?;
            let inputs = variables
                .0
                .iter()
                .map(|(name, value)| (name.as_str(), tabreel_script::text(value)));
            opener.fingerprint.as_mut()?.follow(inputs, true);
            Some(follow_inputs(opener, variables, true))
        });
        let fixes = opener
            .map(|opener| builder.open_first(&opener))
            .into_iter()
            .chain([builder.wait_longer()])
            .collect();
        return Finding {
            cause: Cause::Hidden,
            said: "The element is in the page, but hidden.".into(),
            fixes,
        };
    }

    let (is_likely, mut best) = likeliest(finder, &indexed_frames);
    let strangers = hits.iter().filter(|hits| hits.len() == 1).flatten().copied();
    best.extend(strangers.filter(|stranger| !best.contains(stranger)).take(1).collect::<Vec<_>>());
    best.retain(could_be);
    let fixes = best.iter().filter_map(redirect);
    let has_old_name = |found: &&Found| {
        let names = finder.fingerprint.as_ref().zip(finder.features(&indexed_frames, **found));
        names.is_some_and(|(was, now)| was.element.name == now.name)
    };
    let renamed = best.first().filter(|first| is_likely && !has_old_name(first));
    match renamed.and_then(|found| described(*found)) {
        Some(now) => Finding {
            cause: Cause::Renamed,
            said: format!(
                "The element may have been renamed: the likeliest is now {now}. Use it only if it does the same thing."
            ),
            fixes: fixes.collect(),
        },
        None => {
            let closest = best
                .first()
                .and_then(|found| described(*found))
                .map(|nearest| format!(" The nearest thing is {nearest}."));
            let said = format!(
                "The element is gone: nothing on the page or in its frames is surely it.{}",
                closest.unwrap_or_default()
            );
            Finding { cause: Cause::Gone, said, fixes: fixes.chain([builder.remove()]).collect() }
        }
    }
}

/// The heading that a namesake no longer stands under. One whose figures change is not held to again.
fn lost_heading<'a>(
    Fingerprint { element: was, .. }: &'a Fingerprint,
    pointer: &mut Pointer,
) -> Option<&'a str> {
    let now = &mut pointer.fingerprint.as_mut()?.element;
    let is_namesake = was.record.is_empty() && is_same_name(&was.name, &now.name);
    let pairs = [(&was.section, &mut now.section), (&was.beyond, &mut now.beyond)];
    let (was, now) = pairs.into_iter().find(|(was, now)| {
        is_namesake && !was.is_empty() && was != now && !now.starts_with("{{")
    })?;
    if was.replace(char::is_numeric, "") == now.replace(char::is_numeric, "") {
        now.clear();
    }
    Some(was)
}

/// Up to three candidates, and whether the first is probably the element.
fn likeliest(finder: &StepFinder, indexed_frames: &[IndexedFrame]) -> (bool, Vec<Found>) {
    if let Some((healing, found)) = finder.healing(indexed_frames) {
        let offers = healing.offers.iter().filter_map(|index| found.get(*index));
        return (healing.is_likely, offers.copied().collect());
    }
    let worded = finder
        .locators
        .iter()
        .map(|(locator, _)| locator.named.as_deref().unwrap_or(&locator.value));
    let texts: Vec<_> = worded.chain([finder.description.as_str()]).collect();
    let above = |least: f64| {
        let alike = |indexed: &IndexedFrame| {
            let all = indexed
                .dom
                .resembling(&texts, finder.purpose)
                .into_iter()
                .filter(|(_, share)| *share >= least);
            Ok(all
                .map(|(node, _)| node)
                .filter(|node| finder.has_values(&indexed.dom, *node))
                .collect())
        };
        finder.each(indexed_frames, alike).unwrap_or_default()
    };
    (!above(0.4).is_empty(), above(0.25).into_iter().take(3).collect())
}

/// The control that would show a hidden element: its `<summary>`, or whatever says that it controls it.
fn opener_of(IndexedFrame { dom, .. }: &IndexedFrame, node: NodeId) -> Option<NodeId> {
    let page = dom.page;
    page.ancestors(node).find_map(|above| match (page.tag(above), page.attr(above, "id")) {
        ("details", _) => page.find(above, "summary"),
        (_, id) => dom
            .controls()
            .find(|control| id.is_some() && page.attr(*control, "aria-controls") == id),
    })
}
