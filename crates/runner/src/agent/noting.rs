//! Turning what an agent has done into the steps of a draft.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::Dom;
use tabreel_script::{Action, Draft, Drag, Recorded, RecordedStep};

use crate::attempt::Done;
use crate::drafting::{Choosing, Clicked, Part, Seen, Watch, destination};
use crate::pointer::Frame;

/// What has to be known of the steps so far, to note the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Noting {
    choosing: Choosing,
    watch: Watch,
}

impl Noting {
    /// For each look at the tab between two calls.
    pub fn see(&mut self, draft: &mut Draft, snapshots: &[FrameSnapshot]) {
        snapshots.first().into_iter().for_each(|top| self.watch.see(top, draft));
    }

    /// For a look that may be long after the last step, when the user may have gone on in the tab.
    pub fn see_late(&mut self, draft: &mut Draft, top: &FrameSnapshot) {
        if self.watch.is_at(top) {
            self.watch.see(top, draft);
        }
    }

    /// `done` is its element, if it had one. `is_seen`: nothing has been done since the last look.
    pub fn note(&mut self, draft: &mut Draft, what: Recorded, done: Option<&Done>, is_seen: bool) {
        let is_wait = what.written("wait").is_some();
        if let Some(done) = done.filter(|_| !is_seen) {
            self.see(draft, &done.snapshots);
        }
        if !is_wait {
            self.watch.begin_step();
        }
        let plain = || Clicked { step: RecordedStep::new(what.clone(), None), part: Part::Apart };
        let mut clicked = done.and_then(|done| self.read(&what, done)).unwrap_or_else(plain);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let last = draft.steps.last().map_or(0, |step| step.time);
        clicked.step.time = last.max(now.as_millis() as u64);
        self.choosing.add(draft, clicked);
    }

    fn read(&self, what: &Recorded, done: &Done) -> Option<Clicked> {
        let (snapshot, node) = (done.snapshot().ok()?, done.found.node);
        let (dom, frame) =
            (Dom::new(&snapshot.page), Frame::of(&done.snapshots, done.found.snapshot));
        let seen = Seen { dom: &dom, world: &snapshot.world, frame: &frame };
        let purpose = what.action().and_then(Action::purpose);
        let on = || Some(seen.pointer(node, purpose.unwrap_or(tabreel_locate::Purpose::Read)));
        let is_radio = dom.role(node).ends_with("radio");
        let step = match what {
            Recorded::Action(action) if *action == Action::click() && !is_radio => {
                return Some(self.choosing.click(seen, node, false));
            }
            Recorded::Action(action)
                if is_radio && [Action::click(), Action::check(true)].contains(action) =>
            {
                Choosing::tick(seen, node, true)
            }
            Recorded::Action(Action::Drag(drag)) if !drag.to.is_null() => {
                let to = Box::new(destination(seen, node, done.destination?.node));
                RecordedStep::new(
                    Recorded::Drop(Drag { to: Default::default(), ..drag.clone() }, to),
                    on(),
                )
            }
            _ => RecordedStep::new(what.clone(), on()),
        };
        Some(Clicked { step, part: self.choosing.part_of(seen, node) })
    }
}
