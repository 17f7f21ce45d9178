//! What has become of a step's element.

use tabreel_browser::Tab;
use tabreel_browser::act::View;
use tabreel_error::ErrorKind;
use tabreel_locate::{
    Fingerprint, Purpose, Scene, has_phrase, is_grave, is_same_name, may_be, plain,
};
use tabreel_page::NodeId;
use tabreel_script::{Action, Place, Pointer, Quoting, StepKind, Variables};

use super::fixes::Mender;
use super::{Case, Cause, Finding, WATCH_FOR};
use crate::attempt::{Finder, Found, handle_of, whole_cover};
use crate::sought::{Sought, follow_inputs};
use crate::stage::{Stage, stage_of};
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
    views: &[View],
    sought: &Sought,
    mender: &Mender<'_>,
    case: &Case<'_>,
) -> Result<Option<Finding>, Error> {
    let Ok(found) = sought.find(views, WATCH_FOR) else {
        return Ok(Some(missing(views, sought, mender, case.variables)));
    };
    let (mut at, mut handle) = (found.view, handle_of(found.view_in(views)?, found.node));
    while let Some(view) = views.get(at).filter(|_| sought.purpose != Purpose::Read) {
        if let Some(cover) = view.cover_of(tab, handle).await? {
            return Ok(covered(views, at, cover, handle, mender));
        }
        (at, handle) = view.parent.unwrap_or((usize::MAX, 0));
    }
    Ok(present(&Scene::new(&found.view_in(views)?.page), found.node, mender, case))
}

fn covered(views: &[View], at: usize, cover: u32, under: u32, mender: &Mender) -> Option<Finding> {
    let scene = Scene::new(&views.get(at)?.page);
    let cover = whole_cover(&scene, scene.by_handle(cover)?, scene.by_handle(under));
    let buttons: Vec<_> = scene
        .controls()
        .filter(|node| scene.page.contains(cover, *node) && !scene.is_field(*node))
        .collect();
    let is_mild =
        |node: &&NodeId| !is_grave(&scene.name(**node).to_lowercase().replace("reject", ""));
    let closer = CLOSERS.iter().find_map(|word| {
        buttons.iter().filter(is_mild).find(|node| has_phrase(&scene.name(**node), word))
    });
    let closer = closer.and_then(|node| pointer_to(views, Found::new(at, *node), Purpose::Click));
    let fixes = closer
        .map(|closer| mender.close_first(&closer))
        .into_iter()
        .chain([mender.escape_first()])
        .collect();
    Some(Finding {
        cause: Cause::Covered,
        said: format!(
            "The element is there, but covered by a dialog or overlay: {}.",
            scene.describe(cover)
        ),
        fixes,
    })
}

fn present(scene: &Scene, node: NodeId, mender: &Mender, case: &Case) -> Option<Finding> {
    let (what, kind) = (scene.describe(node), case.error.as_ref().map(Error::kind));
    let options: Vec<_> = scene.options(node).map(|(text, _)| text).collect();
    let asked = match case.step.map(|step| &step.kind) {
        Some(StepKind::Act { action: Action::Select { option: value, renamed }, .. }) => {
            let value = case.variables.fill(value, Quoting::Text).ok();
            value.map(|value| (renamed.option_for(&value).to_owned(), value))
        }
        _ => None,
    };
    if scene.is_disabled(node) {
        let empty = scene.controls().filter(|field| {
            scene.is_field(*field)
                && scene.states(*field).contains(&"required")
                && scene.value(*field).is_none()
        });
        let empty: String = empty
            .take(3)
            .map(|field| format!(" The required {} is empty.", scene.describe(field)))
            .collect();
        return Some(Finding {
            cause: Cause::Disabled,
            said: format!("The {what} is disabled.{empty}"),
            fixes: vec![mender.wait_longer()],
        });
    }
    if let Some((wanted, value)) = asked.filter(|(wanted, _)| {
        scene.page.tag(node) == "select"
            && options.iter().all(|option| plain(option) != plain(wanted))
    }) {
        let like = options
            .iter()
            .filter(|option| has_phrase(option, &wanted) || has_phrase(&wanted, option));
        let fixes = like
            .take(3)
            .map(|option| mender.choose(&value, option))
            .chain([mender.wait_longer()])
            .collect();
        let said = format!(
            "The {what} has no option {wanted:?}. It has {:?}.",
            options.iter().take(30).collect::<Vec<_>>()
        );
        return Some(Finding { cause: Cause::NoOption, said, fixes });
    }
    matches!(kind, Some(ErrorKind::ElementNotFound | ErrorKind::Hidden | ErrorKind::Reported)).then(
        || Finding {
            cause: Cause::Late,
            said: format!("The {what} is on the page now, so it came late."),
            fixes: vec![mender.wait_first(), mender.wait_longer()],
        },
    )
}

fn missing(views: &[View], sought: &Sought, mender: &Mender, variables: &Variables) -> Finding {
    let stages = sought.stages(views);
    let described = |found: Found| {
        let scene = &stage_of(&stages, found)?.scene;
        let setting =
            Some(scene.setting(found.node).summary()).filter(|setting| !setting.is_empty());
        Some(
            scene.describe(found.node)
                + &setting.map(|setting| format!(" in {setting:?}")).unwrap_or_default(),
        )
    };
    let redirect = |found: &Found| {
        let (mut pointer, mut what) =
            (sought.pointer_at(views, *found, variables)?, described(*found)?);
        if let Some(heading) =
            sought.fingerprint.as_ref().and_then(|was| lost_heading(was, &mut pointer))
        {
            what += &format!(", but only if that is what was called {heading:?}");
        }
        Some(mender.point_at(pointer, &what))
    };

    let elsewhere = [vec![Place::Text("any".into())], Vec::new()]
        .into_iter()
        .find_map(|frame| Sought::in_frame(sought, frame).find(views, WATCH_FOR).ok());
    if let Some(found) = elsewhere {
        let frame = frame_name(views, found.view);
        let said = frame
            .as_ref()
            .map_or("The element is in the page itself, not in a frame.".into(), |frame| {
                format!("The element is inside a frame: {frame:?}.")
            });
        return Finding { cause: Cause::InFrame, said, fixes: vec![mender.enter(frame)] };
    }
    let hits = sought.hits(&stages).unwrap_or_default();
    let could_be = |found: &Found| {
        let features = sought.features(&stages, *found);
        sought
            .fingerprint
            .as_ref()
            .zip(features)
            .is_none_or(|(recorded, features)| may_be(recorded, &features))
    };
    if let Some(several) = hits.iter().find(|hits| hits.len() > 1 && hits.iter().any(could_be)) {
        let mut first: Vec<_> = several.iter().copied().filter(could_be).take(50).collect();
        let (_, likely) = likeliest(sought, &stages);
        let rank =
            |found: &Found| likely.iter().position(|one| one == found).unwrap_or(likely.len());
        if sought.fingerprint.is_some() {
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
    if let Some(hidden) = sought.hidden(&stages) {
        let opener = stage_of(&stages, hidden).and_then(|stage| opener_of(stage, hidden.node));
        let opener = opener.and_then(|node| {
            let mut opener = pointer_to(views, Found { node, ..hidden }, Purpose::Click)?;
            let inputs = variables
                .0
                .iter()
                .map(|(name, value)| (name.as_str(), tabreel_script::text(value)));
            opener.fingerprint.as_mut()?.follow(inputs, true);
            Some(follow_inputs(opener, variables, true))
        });
        let fixes = opener
            .map(|opener| mender.open_first(&opener))
            .into_iter()
            .chain([mender.wait_longer()])
            .collect();
        return Finding {
            cause: Cause::Hidden,
            said: "The element is in the page, but hidden.".into(),
            fixes,
        };
    }

    let (is_likely, mut best) = likeliest(sought, &stages);
    let strangers = hits.iter().filter(|hits| hits.len() == 1).flatten().copied();
    best.extend(strangers.filter(|stranger| !best.contains(stranger)).take(1).collect::<Vec<_>>());
    best.retain(could_be);
    let fixes = best.iter().filter_map(redirect);
    let has_old_name = |found: &&Found| {
        let names = sought.fingerprint.as_ref().zip(sought.features(&stages, **found));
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
            let nearest = best
                .first()
                .and_then(|found| described(*found))
                .map(|nearest| format!(" The nearest thing is {nearest}."));
            let said = format!(
                "The element is gone: nothing on the page or in its frames is surely it.{}",
                nearest.unwrap_or_default()
            );
            Finding {
                cause: Cause::Gone,
                said,
                fixes: [mender.remove()].into_iter().chain(fixes).collect(),
            }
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
fn likeliest(sought: &Sought, stages: &[Stage]) -> (bool, Vec<Found>) {
    if let Some((healing, found)) = sought.healing(stages) {
        let offers = healing.offers.iter().filter_map(|index| found.get(*index));
        return (healing.is_likely, offers.copied().collect());
    }
    let worded = sought
        .locators
        .iter()
        .map(|(locator, _)| locator.named.as_deref().unwrap_or(&locator.value));
    let texts: Vec<_> = worded.chain([sought.description.as_str()]).collect();
    let above = |least: f64| {
        let alike = |stage: &Stage| {
            let all = stage
                .scene
                .resembling(&texts, sought.purpose)
                .into_iter()
                .filter(|(_, share)| *share >= least);
            Ok(all
                .map(|(node, _)| node)
                .filter(|node| sought.has_values(&stage.scene, *node))
                .collect())
        };
        sought.each(stages, alike).unwrap_or_default()
    };
    (!above(0.4).is_empty(), above(0.25).into_iter().take(3).collect())
}

/// The control that would show a hidden element: its `<summary>`, or whatever says that it controls it.
fn opener_of(Stage { scene, .. }: &Stage, node: NodeId) -> Option<NodeId> {
    let page = scene.page;
    page.ancestors(node).find_map(|above| match (page.tag(above), page.attr(above, "id")) {
        ("details", _) => page.find(above, "summary"),
        (_, id) => scene
            .controls()
            .find(|control| id.is_some() && page.attr(*control, "aria-controls") == id),
    })
}
