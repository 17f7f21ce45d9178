//! The one loop through which every input goes.

use std::time::Duration;

use tabreel_browser::act::{Hands, Input, Obstacle, Query, Spot, View, look};
use tabreel_browser::{Plan, Tab};
use tabreel_locate::Scene;
use tabreel_page::NodeId;
use tokio::time::{Instant, sleep};

use crate::{Error, Secrets};

/// The time for what an input sets off, such as a navigation.
pub const AFTERMATH: Duration = Duration::from_secs(30);

/// An element of one of a list of views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub view: usize,
    pub node: NodeId,
    /// None of its locators led to it.
    pub healed: bool,
}

pub trait Finder: Send + Sync {
    fn queries(&self) -> &[Query] {
        &[]
    }

    /// Whether it may be in a frame.
    fn frames(&self) -> bool;

    fn find(&self, views: &[View], waited: Duration) -> Result<Found, Miss>;
}

pub struct Miss {
    pub error: Error,
    /// Waiting will not help.
    pub is_final: bool,
    /// Something on which the pointer may bring the element out.
    pub hover: Option<Found>,
}

pub enum Deed {
    Input(Input),
    /// `secrets` are those in the text.
    Fill {
        text: String,
        secrets: Secrets,
    },
    /// A click, unless it is so already.
    Check(bool),
    /// Only finding it.
    Nothing,
}

/// The page as it was just before the input.
pub struct Done {
    pub views: Vec<View>,
    pub found: Found,
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self { error, is_final: false, hover: None }
    }
}

impl Found {
    pub fn new(view: usize, node: NodeId) -> Self {
        Self { view, node, healed: false }
    }

    pub fn at(views: &[View], spot: &Spot) -> Result<Self, Error> {
        let mut alike = views.iter().enumerate().filter(|(_, view)| view.document == spot.document);
        let found = alike.find_map(|(at, view)| {
            Some(Self::new(at, Scene::new(&view.page).by_handle(spot.element)?))
        });
        found.ok_or_else(|| {
            Error::new("element_not_found", "the page has changed there", "Try again.")
        })
    }

    pub fn handle_in(self, views: &[View]) -> u32 {
        views.get(self.view).map_or(0, |view| handle_of(view, self.node))
    }

    pub fn view_in(self, views: &[View]) -> Result<&View, Error> {
        views.get(self.view).ok_or(tabreel_browser::Error::Navigated.into())
    }
}

impl Done {
    pub fn view(&self) -> Result<&View, Error> {
        self.found.view_in(&self.views)
    }
}

pub fn patient_plan() -> Plan<'static> {
    let (deadline, pause) = (Instant::now() + AFTERMATH, Duration::ZERO);
    Plan { thorough: true, deadline, patient: false, pause, row_keys: &[], on_phase: &|_| {} }
}

/// Short at first, and longer as hope fades.
pub async fn pause_after(started: Instant) {
    sleep((started.elapsed() / 5).clamp(Duration::from_millis(15), Duration::from_millis(200)))
        .await;
}

pub async fn attempt(
    tab: &dyn Tab,
    finder: &dyn Finder,
    deed: &Deed,
    patience: Duration,
) -> Result<Done, Error> {
    attempt_from(None, tab, finder, deed, patience).await
}

/// `seen` is a look at every frame, just taken, which saves the first of its own.
pub async fn attempt_from(
    mut seen: Option<Vec<View>>,
    tab: &dyn Tab,
    finder: &dyn Finder,
    deed: &Deed,
    patience: Duration,
) -> Result<Done, Error> {
    let (started, mut hovered_at) = (Instant::now(), None);
    loop {
        // The last look begins after the time is up, so that a busy machine cannot use it all on one.
        let waited = started.elapsed();
        let views = match seen.take().filter(|_| finder.queries().is_empty()) {
            Some(views) => views,
            None => look(tab, finder.queries(), finder.frames()).await?,
        };
        let miss = match finder.find(&views, waited) {
            Ok(found) => match give(tab, finder, &views, found, deed, waited).await {
                Ok(Ok(())) => return confirm(tab, Done { views, found }, deed).await,
                Ok(Err(miss)) => miss,
                Err(error @ Error::Browser(tabreel_browser::Error::Navigated)) => error.into(),
                Err(error) => return Err(error),
            },
            Err(miss) => miss,
        };
        if miss.is_final || waited >= patience {
            return Err(miss.error);
        }
        let is_due = hovered_at.is_none_or(|at: Instant| at.elapsed() > Duration::from_secs(1));
        if let Some(holder) = miss.hover.filter(|_| is_due && !matches!(deed, Deed::Nothing)) {
            hovered_at = Some(Instant::now());
            let (hands, view) = (Hands::new(tab).await?, holder.view_in(&views)?);
            if let Ok(aimed) =
                hands.aim(view, handle_of(view, holder.node), None, &Input::Hover).await?
            {
                let _ = hands.commit(aimed, &Input::Hover, &patient_plan()).await?;
            }
        }
        pause_after(started).await;
    }
}

async fn give(
    tab: &dyn Tab,
    finder: &dyn Finder,
    views: &[View],
    found: Found,
    deed: &Deed,
    waited: Duration,
) -> Result<Result<(), Miss>, Error> {
    let view = found.view_in(views)?;
    let scene = Scene::new(&view.page);
    let input = match deed {
        Deed::Nothing => return Ok(Ok(())),
        Deed::Input(Input::Upload { files }) if !has_file_field(&scene, found.node) => {
            Input::Choose { files: files.clone() }
        }
        Deed::Input(input) => input.clone(),
        Deed::Check(_) if !scene.is_toggle(found.node) => {
            return Ok(Err(hindrance(views, found, Obstacle::Unfit)));
        }
        Deed::Check(wanted) if scene.is_checked(found.node) == *wanted => return Ok(Ok(())),
        Deed::Check(_) => Input::Click { count: 1 },
        Deed::Fill { text, secrets } => {
            secrets.may_go_to(view.owner.as_ref())?;
            Input::Fill { text: text.clone(), secret: !secrets.0.is_empty() }
        }
    };
    let (hands, handle) = (Hands::new(tab).await?, handle_of(view, found.node));
    let record = scene
        .setting(found.node)
        .record
        .map(|record| (handle_of(view, record), scene.key_of(record, found.node)));
    let aimed = match hands.aim(view, handle, record, &input).await? {
        Ok(aimed) => aimed,
        Err(obstacle) => return Ok(Err(hindrance(views, found, obstacle))),
    };
    if aimed.has_changed {
        let now = look(tab, finder.queries(), finder.frames()).await?;
        let is_same = |again: Found| {
            again.view_in(&now).is_ok_and(|later| {
                later.world == view.world && handle_of(later, again.node) == handle
            })
        };
        if !finder.find(&now, waited).is_ok_and(is_same) {
            return Ok(Err(hindrance(views, found, Obstacle::Changed)));
        }
    }
    let given = hands.commit(aimed, &input, &patient_plan()).await.or_else(|error| match error {
        // The input has landed, so it must not be given again.
        tabreel_browser::Error::Navigated => Ok(Ok(())),
        error => Err(error),
    });
    Ok(given?.map_err(|obstacle| hindrance(views, found, obstacle)))
}

/// It is a file field, a label, or holds just one field. Anything else has to be asked which field it means.
fn has_file_field(scene: &Scene, node: NodeId) -> bool {
    let fields = scene.page.subtree(node).filter(|inner| scene.input_type(*inner) == "file");
    fields.count() == 1 || scene.page.tag(node) == "label" && scene.page.attr(node, "for").is_some()
}

/// A page may refuse a tick, and put the box back.
async fn confirm(tab: &dyn Tab, done: Done, deed: &Deed) -> Result<Done, Error> {
    let Deed::Check(wanted) = *deed else { return Ok(done) };
    let (before, started) = (done.view()?, Instant::now());
    let (scene, node) = (Scene::new(&before.page), done.found.node);
    let was = tabreel_locate::Identity::of(&scene, node);
    loop {
        let waited = started.elapsed();
        let Ok(views) = look(tab, &[], done.found.view > 0).await else { break };
        let is_unchanged = views.iter().filter(|view| view.world == before.world).any(|view| {
            let now = Scene::new(&view.page);
            let same = now.by_handle(handle_of(before, node));
            same.is_some_and(|same| {
                now.is_checked(same) != wanted && tabreel_locate::Identity::of(&now, same) == was
            })
        });
        if !is_unchanged {
            break;
        } else if waited > Duration::from_secs(2) {
            let message = format!("{} was clicked, and did not change", scene.describe(node));
            return Err(Error::new(
                "not_changed",
                message,
                "To clear a radio button, check another one.",
            ));
        }
        pause_after(started).await;
    }
    Ok(done)
}

pub fn handle_of(view: &View, node: NodeId) -> u32 {
    view.page.attr(node, ":id").and_then(|handle| handle.parse().ok()).unwrap_or_default()
}

/// The dialog or banner that a covering element is part of.
pub fn whole_cover(scene: &Scene, part: NodeId, covered: Option<NodeId>) -> NodeId {
    let dialogs = scene.dialogs();
    let apart = |node: &NodeId| {
        covered.is_none_or(|covered| !scene.page.contains(*node, covered))
            && scene.page.tag(*node) != "body"
    };
    let chain: Vec<_> =
        [part].into_iter().chain(scene.page.ancestors(part).take_while(apart)).collect();
    let worded =
        chain.iter().find(|node| scene.page.subtree(**node).any(|inner| scene.is_control(inner)));
    // A backdrop is often the dialog's sibling.
    let found = chain
        .iter()
        .find(|node| dialogs.contains(node))
        .or(dialogs.iter().rfind(|dialog| apart(dialog)));
    found
        .or(worded.filter(|node| scene.text(**node, 601).chars().count() <= 600))
        .copied()
        .unwrap_or(part)
}

fn hindrance(views: &[View], found: Found, obstacle: Obstacle) -> Miss {
    let what = views
        .get(found.view)
        .map(|view| Scene::new(&view.page).describe(found.node))
        .unwrap_or_default();
    let is_final = matches!(
        obstacle,
        Obstacle::Unfit
            | Obstacle::TooLong { .. }
            | Obstacle::Interrupted
            | Obstacle::NotKept
            | Obstacle::NoChooser
    );
    let again = "Wait for the page to come to rest, and try again.";
    let (kind, why, hint) = match obstacle {
        Obstacle::Covered { by, above } => {
            let outer = (0..above).try_fold(found.view, |at, _| Some(views.get(at)?.parent?.0));
            let cover = outer.and_then(|at| {
                let scene = Scene::new(&views.get(at)?.page);
                Some(scene.describe(whole_cover(
                    &scene,
                    scene.by_handle(by)?,
                    (above == 0).then_some(found.node),
                )))
            });
            (
                "covered",
                format!("is covered by {}", cover.unwrap_or("something new".into())),
                "Close that first.",
            )
        }
        Obstacle::Hidden | Obstacle::Outside => {
            ("hidden", "is not visible".into(), "Open whatever holds it first.")
        }
        Obstacle::Disabled => {
            ("disabled", "is disabled or read-only".into(), "Fill in what it depends on first.")
        }
        Obstacle::Gone | Obstacle::Changed => ("unstable", "keeps changing".into(), again),
        Obstacle::Interrupted => (
            "unstable",
            "was pressed, but its row became another's, so the click was not finished".into(),
            "Look at the page before you try again.",
        ),
        Obstacle::NotKept => {
            ("unfit", "did not keep the value".into(), "Check what the field accepts.")
        }
        Obstacle::NoChooser => (
            "unfit",
            "was clicked, and opened no file chooser".into(),
            "Name the file field, or the button that asks for a file.",
        ),
        Obstacle::Moving => ("unstable", "keeps moving".into(), again),
        Obstacle::Unfocused => ("unstable", "does not take the focus".into(), again),
        Obstacle::Unfit => (
            "unfit",
            "does not take that input".into(),
            "Use the action that suits it. A date is written 2030-12-31.",
        ),
        Obstacle::TooLong { most } => {
            ("unfit", format!("takes at most {most} characters"), "Give a shorter value.")
        }
        Obstacle::NoOption { options } => {
            ("no_option", format!("has no such option; it has {options:?}"), "Give one of those.")
        }
    };
    Miss { error: Error::new(kind, format!("{what} {why}"), hint), is_final, hover: None }
}
