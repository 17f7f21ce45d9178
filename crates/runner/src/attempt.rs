//! The one loop through which every input goes.

use std::time::Duration;

use tabreel_browser::Tab;
use tabreel_browser::act::{Controller, Effect, FrameSnapshot, Input, Obstacle, Query, Spot, look};
use tabreel_browser::wait::Poll;
use tabreel_error::ErrorKind;
use tabreel_locate::Dom;
use tabreel_page::NodeId;
use tokio::time::Instant;

use crate::Error;

/// A menu that is slow to open must not be closed again by the next hover.
const HOVER_EVERY: Duration = Duration::from_secs(1);

/// An element of one of a list of snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub snapshot: usize,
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

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss>;
}

pub struct Miss {
    pub error: Error,
    /// Waiting will not help.
    pub is_final: bool,
    /// Something on which the pointer may bring the element out.
    pub hover: Option<Found>,
}

/// The page as it was just before the input.
pub struct Done {
    pub snapshots: Vec<FrameSnapshot>,
    pub found: Found,
    /// Where a drag ended.
    pub destination: Option<Found>,
    pub effect: Effect,
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self { error, is_final: false, hover: None }
    }
}

impl Found {
    pub fn new(snapshot: usize, node: NodeId) -> Self {
        Self { snapshot, node, healed: false }
    }

    pub fn at(snapshots: &[FrameSnapshot], spot: &Spot) -> Result<Self, Error> {
        let mut alike =
            snapshots.iter().enumerate().filter(|(_, snapshot)| snapshot.document == spot.document);
        let found = alike.find_map(|(at, snapshot)| {
            Some(Self::new(at, Dom::new(&snapshot.page).by_handle(spot.element)?))
        });
        found.ok_or_else(|| {
            Error::new(ErrorKind::ElementNotFound, "the page has changed there", "Try again.")
        })
    }

    pub fn handle_in(self, snapshots: &[FrameSnapshot]) -> u32 {
        snapshots.get(self.snapshot).map_or(0, |snapshot| handle_of(snapshot, self.node))
    }

    pub fn snapshot_in(self, snapshots: &[FrameSnapshot]) -> Result<&FrameSnapshot, Error> {
        snapshots.get(self.snapshot).ok_or(tabreel_browser::Error::Navigated.into())
    }
}

impl Done {
    fn new(snapshots: Vec<FrameSnapshot>, found: Found, effect: Effect) -> Self {
        Self { snapshots, found, destination: None, effect }
    }

    pub fn handle(&self) -> u32 {
        self.found.handle_in(&self.snapshots)
    }

    /// Such as `button "Save"`.
    pub fn describe(&self) -> String {
        let described =
            |snapshot: &FrameSnapshot| Dom::new(&snapshot.page).describe(self.found.node);
        self.snapshot().map(described).unwrap_or_default()
    }

    pub fn snapshot(&self) -> Result<&FrameSnapshot, Error> {
        self.found.snapshot_in(&self.snapshots)
    }
}

/// Says which input an element needs, if it needs any.
type InputFor<'a> =
    dyn Fn(&[FrameSnapshot], Found, &Dom) -> Result<Option<Input>, Miss> + Sync + 'a;

/// The search for one element.
pub struct Attempt<'a> {
    pub tab: &'a dyn Tab,
    pub finder: &'a dyn Finder,
    pub patience: Duration,
    /// A look at every frame, just taken, which saves the first of its own.
    pub seen: Option<Vec<FrameSnapshot>>,
}

impl<'a> Attempt<'a> {
    pub fn new(tab: &'a dyn Tab, finder: &'a dyn Finder, patience: Duration) -> Self {
        Self { tab, finder, patience, seen: None }
    }

    pub async fn find(self) -> Result<Done, Error> {
        self.retry(None).await
    }

    pub async fn give(self, input: Input) -> Result<Done, Error> {
        self.give_as(&|_, _, _| Ok(Some(input.clone()))).await
    }

    pub async fn give_as(self, input_for: &InputFor<'_>) -> Result<Done, Error> {
        self.retry(Some(input_for)).await
    }

    async fn retry(self, input_for: Option<&InputFor<'_>>) -> Result<Done, Error> {
        let Self { tab, finder, patience, mut seen } = self;
        let (mut poll, mut hovered_at) = (Poll::within(patience), None);
        loop {
            let snapshots = match seen.take().filter(|_| finder.queries().is_empty()) {
                Some(snapshots) => snapshots,
                None => look(tab, finder.queries(), finder.frames()).await?,
            };
            let miss = match (finder.find(&snapshots, poll.waited()), input_for) {
                (Ok(found), None) => return Ok(Done::new(snapshots, found, Effect::default())),
                (Ok(found), Some(input_for)) => {
                    match give(tab, finder, &snapshots, found, input_for, poll.waited()).await {
                        Ok(Ok(effect)) => return Ok(Done::new(snapshots, found, effect)),
                        Ok(Err(miss)) => miss,
                        Err(error @ Error::Browser(tabreel_browser::Error::Navigated)) => {
                            error.into()
                        }
                        Err(error) => return Err(error),
                    }
                }
                (Err(miss), _) => miss,
            };
            if miss.is_final || poll.waited() >= patience {
                return Err(miss.error);
            }
            let is_due = hovered_at.is_none_or(|at: Instant| at.elapsed() > HOVER_EVERY);
            if let Some(holder) = miss.hover.filter(|_| is_due && input_for.is_some()) {
                hovered_at = Some(Instant::now());
                let (controller, snapshot) =
                    (Controller::new(tab).await?, holder.snapshot_in(&snapshots)?);
                if let Ok(aimed) = controller
                    .aim(snapshot, handle_of(snapshot, holder.node), None, &Input::Hover)
                    .await?
                {
                    let _ = controller.commit(aimed, &Input::Hover).await?;
                }
            }
            poll.again().await;
        }
    }
}

async fn give(
    tab: &dyn Tab,
    finder: &dyn Finder,
    snapshots: &[FrameSnapshot],
    found: Found,
    input_for: &InputFor<'_>,
    waited: Duration,
) -> Result<Result<Effect, Miss>, Error> {
    let snapshot = found.snapshot_in(snapshots)?;
    let dom = Dom::new(&snapshot.page);
    let input = match input_for(snapshots, found, &dom) {
        Ok(Some(input)) => input,
        nothing => return Ok(nothing.map(|_| Effect::default())),
    };
    let (controller, handle) = (Controller::new(tab).await?, handle_of(snapshot, found.node));
    let record = dom
        .setting(found.node)
        .record
        .map(|record| (handle_of(snapshot, record), dom.key_of(record, found.node)));
    let aimed = match controller.aim(snapshot, handle, record, &input).await? {
        Ok(aimed) => aimed,
        Err(obstacle) => return Ok(Err(hindrance(snapshots, found, obstacle))),
    };
    if aimed.has_changed {
        let now = look(tab, finder.queries(), finder.frames()).await?;
        let is_same = |again: Found| {
            again.snapshot_in(&now).is_ok_and(|later| {
                later.world == snapshot.world && handle_of(later, again.node) == handle
            })
        };
        if !finder.find(&now, waited).is_ok_and(is_same) {
            return Ok(Err(hindrance(snapshots, found, Obstacle::Changed)));
        }
    }
    let given = controller.commit(aimed, &input).await.or_else(|error| match error {
        // The input has landed, so it must not be given again.
        tabreel_browser::Error::Navigated => Ok(Ok(Effect::default())),
        error => Err(error),
    });
    Ok(given?.map_err(|obstacle| hindrance(snapshots, found, obstacle)))
}

pub fn handle_of(snapshot: &FrameSnapshot, node: NodeId) -> u32 {
    snapshot.page.attr(node, ":id").and_then(|handle| handle.parse().ok()).unwrap_or_default()
}

/// The dialog or banner that a covering element is part of.
pub fn whole_cover(dom: &Dom, part: NodeId, covered: Option<NodeId>) -> NodeId {
    let dialogs = dom.dialogs();
    let apart = |node: &NodeId| {
        covered.is_none_or(|covered| !dom.page.contains(*node, covered))
            && dom.page.tag(*node) != "body"
    };
    let chain: Vec<_> =
        [part].into_iter().chain(dom.page.ancestors(part).take_while(apart)).collect();
    let worded =
        chain.iter().find(|node| dom.page.subtree(**node).any(|inner| dom.is_control(inner)));
    // A backdrop is often the dialog's sibling.
    let found = chain
        .iter()
        .find(|node| dialogs.contains(node))
        .or(dialogs.iter().rfind(|dialog| apart(dialog)));
    found
        .or(worded.filter(|node| dom.text(**node, 601).chars().count() <= 600))
        .copied()
        .unwrap_or(part)
}

pub fn hindrance(snapshots: &[FrameSnapshot], found: Found, obstacle: Obstacle) -> Miss {
    let what = snapshots
        .get(found.snapshot)
        .map(|snapshot| Dom::new(&snapshot.page).describe(found.node))
        .unwrap_or_default();
    let is_final = matches!(
        obstacle,
        Obstacle::Unfit
            | Obstacle::TooLong { .. }
            | Obstacle::Interrupted
            | Obstacle::Strayed
            | Obstacle::Beside { .. }
            | Obstacle::NoChooser
    );
    let again = "Wait for the page to come to rest, and try again.";
    let (kind, why, hint) = match obstacle {
        Obstacle::Covered { by, above } => {
            let outer =
                (0..above).try_fold(found.snapshot, |at, _| Some(snapshots.get(at)?.parent?.0));
            let cover = outer.and_then(|at| {
                let dom = Dom::new(&snapshots.get(at)?.page);
                Some(dom.describe_cover(whole_cover(
                    &dom,
                    dom.by_handle(by)?,
                    (above == 0).then_some(found.node),
                )))
            });
            (
                ErrorKind::Covered,
                format!("is covered by {}", cover.unwrap_or("something new".into())),
                "Close that first.",
            )
        }
        Obstacle::Hidden | Obstacle::Outside => {
            (ErrorKind::Hidden, "is not visible".into(), "Open whatever holds it first.")
        }
        Obstacle::Disabled => (
            ErrorKind::Disabled,
            "is disabled or read-only".into(),
            "Fill in what it depends on first.",
        ),
        Obstacle::Gone | Obstacle::Changed => (ErrorKind::Unstable, "keeps changing".into(), again),
        Obstacle::Interrupted => (
            ErrorKind::Unstable,
            "was pressed, but its row became another's, so the click was not finished".into(),
            "Look at the page before you try again.",
        ),
        Obstacle::Strayed => (
            ErrorKind::Unstable,
            "lost the focus to another frame, so the rest was not typed".into(),
            "Look at the page before you try again.",
        ),
        Obstacle::Beside { width, height } => (
            ErrorKind::InvalidArgument,
            format!("is only {width} by {height} pixels"),
            "Give `at` from its top left corner.",
        ),
        Obstacle::NoChooser => (
            ErrorKind::Unfit,
            "was clicked, and opened no file chooser".into(),
            "Name the file field, or the button that asks for a file.",
        ),
        Obstacle::Moving => (ErrorKind::Unstable, "keeps moving".into(), again),
        Obstacle::Unfocused => (ErrorKind::Unstable, "does not take the focus".into(), again),
        Obstacle::Unfit => (
            ErrorKind::Unfit,
            "does not take that input".into(),
            "Use the action that suits it. A date is written 2030-12-31.",
        ),
        Obstacle::TooLong { most } => {
            (ErrorKind::Unfit, format!("takes at most {most} characters"), "Give a shorter value.")
        }
        Obstacle::NoOption { options } => {
            let total = snapshots.get(found.snapshot).map_or(0, |snapshot| {
                let dom = Dom::new(&snapshot.page);
                let is_offered =
                    |node: &_| dom.page.tag(*node) == "option" && !dom.is_disabled(*node);
                dom.page.descendants(found.node).filter(is_offered).count()
            });
            let listed = tabreel_locate::first_of(&options, options.len(), total);
            (
                ErrorKind::NoOption,
                format!("has no such option; it has {listed}"),
                "Give one of those.",
            )
        }
    };
    Miss { error: Error::new(kind, format!("{what} {why}"), hint), is_final, hover: None }
}
