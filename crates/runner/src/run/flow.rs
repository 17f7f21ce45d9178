//! The order of steps: lists, branches, loops and jumps.

use futures_util::future::BoxFuture;
use serde_json::Value;
use tabreel_browser::act::look;
use tabreel_error::ErrorKind;
use tabreel_locate::Purpose;
use tabreel_script::{Over, Path, Quoting, Step, StepKind, list_in, text};
use tokio::time::Instant;

use super::gathering::tell_apart;
use super::{Run, Status, StepResult};
use crate::Error;
use crate::attempt::{Finder, Found, handle_of};
use crate::conditions::holds;
use crate::execute::navigate;
use crate::finder::{Item, StepFinder};
use crate::indexed::{IndexedFrame, indexed_of};

const MOST_RESULTS: usize = 200_000;

enum Flow {
    Next,
    Jump(Path),
    End,
}

impl Run<'_> {
    pub(super) async fn whole(&mut self) -> Result<(), Error> {
        let (script, mut entry) = (self.job.script, self.job.from.clone());
        self.job.secrets.add_to(self.tab())?;
        if entry.is_none() && script.start_url != "about:blank" {
            navigate(self.tab(), &self.fill(&script.start_url, Quoting::Url)?).await?;
            self.is_settled = true;
        }
        while let Flow::Jump(to) = self.list(&script.steps, entry).await? {
            entry = Some(to);
        }
        self.await_work().await
    }

    /// `entry` is a step at which to begin, at any depth.
    fn list<'s>(
        &'s mut self,
        steps: &'s [Step],
        mut entry: Option<Path>,
    ) -> BoxFuture<'s, Result<Flow, Error>> {
        let place_of = |path: &Path| steps.iter().position(|step| step.path.holds(path));
        Box::pin(async move {
            let mut at = entry.as_ref().and_then(place_of).unwrap_or(0);
            while let Some(step) = steps.get(at) {
                match self.step(step, entry.take().filter(|entry| *entry != step.path)).await? {
                    Flow::Next => at += 1,
                    Flow::Jump(to) if place_of(&to).is_some() => {
                        (at, entry) = (place_of(&to).unwrap_or(0), Some(to))
                    }
                    out => return Ok(out),
                }
            }
            Ok(Flow::Next)
        })
    }

    async fn step(&mut self, step: &Step, entry: Option<Path>) -> Result<Flow, Error> {
        if self.job.to.as_ref() == Some(&step.path) {
            return Ok(Flow::End);
        }
        let (index, started) = (self.steps.len(), Instant::now());
        self.at = Some(step.path.clone());
        self.leave_jumps(step);
        if index == MOST_RESULTS {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("the run has taken {index} steps"),
                "Look for a loop that does not end.",
            ));
        }
        let title = self.fill(&step.title, Quoting::Text).unwrap_or_else(|_| step.title.clone());
        self.tab().announce(&title);
        let result = StepResult {
            path: step.path.clone(),
            action: step.verb.into(),
            title,
            status: Status::Running,
            ms: 0,
            healed: false,
            healed_to: None,
        };
        self.job.environment.report(&result);
        self.steps.push(result);
        // A loop of steps that never wait must still be able to time out.
        tokio::task::yield_now().await;
        let flow = self.dispatch(step, entry).await;
        if let Some(result) = self.steps.get_mut(index) {
            result.status = if flow.is_ok() { Status::Passed } else { Status::Failed };
            result.ms = started.elapsed().as_millis() as u64;
            self.job.environment.report(result);
        }
        flow
    }

    async fn dispatch(&mut self, step: &Step, entry: Option<Path>) -> Result<Flow, Error> {
        let holds_entry = |steps: &&[Step]| {
            entry.as_ref().is_some_and(|entry| steps.iter().any(|step| step.path.holds(entry)))
        };
        if let Some(branch) = step.branches().into_iter().find(holds_entry) {
            return self.list(branch, entry).await;
        }
        self.bring_item(step).await?;
        match &step.kind {
            StepKind::Sequence { steps, .. } => self.list(steps, None).await,
            StepKind::Goto(name) => self.jump(step, name),
            StepKind::Choose { cases, otherwise } => {
                self.settle().await?;
                for (condition, steps) in cases {
                    if holds(self.tab(), &self.fill_condition(condition)?).await? {
                        return self.list(steps, None).await;
                    }
                }
                self.list(otherwise, None).await
            }
            StepKind::Try { steps, catch } => {
                let (loops, items) = (self.loops, self.items.len());
                match self.list(steps, None).await {
                    // What the user or the policy has refused is not for a script to go around.
                    Err(error)
                        if !matches!(
                            error.kind(),
                            ErrorKind::Stopped
                                | ErrorKind::NotAllowed
                                | ErrorKind::Disconnected
                                | ErrorKind::TooLarge
                        ) =>
                    {
                        self.loops = loops;
                        self.items.truncate(items);
                        self.list(catch, None).await
                    }
                    flow => flow,
                }
            }
            StepKind::ForEach { over, name, steps } => self.for_each(step, over, name, steps).await,
            _ => self.act(step).await.map(|()| Flow::Next),
        }
    }

    fn jump(&mut self, step: &Step, name: &str) -> Result<Flow, Error> {
        let script = self.job.script;
        let to = script.sequence(name).map(|sequence| sequence.path.clone()).unwrap_or_default();
        let first =
            script.all_steps().into_iter().find(|one| one.path == to || one.path == step.path);
        let count = self.jumps.entry(step.path.clone()).or_default();
        *count += usize::from(first.is_some_and(|first| first.path == to));
        if *count > script.max_jumps {
            let message = format!("this has jumped back to {name:?} {} times", script.max_jumps);
            return Err(Error::new(
                ErrorKind::TooManyJumps,
                message,
                "Check the loop's condition, or raise `settings.max_jumps`.",
            ));
        }
        Ok(Flow::Jump(to))
    }

    async fn for_each(
        &mut self,
        step: &Step,
        over: &Over,
        name: &str,
        steps: &[Step],
    ) -> Result<Flow, Error> {
        let rounds: Vec<(Value, Option<Item>)> = match over {
            Over::Values(list) => {
                self.values(list)?.into_iter().map(|value| (value, None)).collect()
            }
            Over::Elements(target) => {
                self.settle().await?;
                let among =
                    StepFinder::new(target, Purpose::Read, &self.job.variables, &self.items)?;
                let items = self.elements(step, among.seen_in(self.tab())).await?;
                items.into_iter().map(|item| (item.text.clone().into(), Some(item))).collect()
            }
        };
        for inner in
            self.job.script.all_steps().into_iter().filter(|inner| step.path.holds(&inner.path))
        {
            let list = inner.store_as().map(|name| self.outputs.entry(name).or_insert(Value::Null));
            list.filter(|list| !list.is_array())
                .into_iter()
                .for_each(|list| *list = Value::Array(Vec::new()));
        }
        let (depth, mut flow) = (self.items.len(), Flow::Next);
        self.loops += 1;
        for (value, item) in rounds {
            self.job.variables.0.insert(name.to_owned(), value);
            self.items.extend(item.map(|item| (name.to_owned(), item)));
            flow = self.list(steps, None).await?;
            self.items.truncate(depth);
            if !matches!(flow, Flow::Next) {
                break;
            }
        }
        self.loops -= 1;
        Ok(flow)
    }

    fn values(&self, list: &Value) -> Result<Vec<Value>, Error> {
        let filled = |item: &Value| {
            item.as_str()
                .map_or(Ok(item.clone()), |text| self.fill(text, Quoting::Text).map(Value::from))
        };
        match (list, self.job.variables.sole(&text(list))) {
            (Value::Array(items), _) => items.iter().map(filled).collect(),
            (_, Some(Value::Array(items))) => Ok(items.clone()),
            _ => Ok(list_in(&text(&filled(list)?))),
        }
    }

    async fn elements(&mut self, step: &Step, among: StepFinder) -> Result<Vec<Item>, Error> {
        let snapshots = look(self.tab(), among.queries(), among.frames()).await?;
        let hits = among.hits(&among.indexed_frames(&snapshots))?;
        let found = hits.into_iter().find(|hits| !hits.is_empty()).unwrap_or_default();
        let (snapshots, found) = self.gathered(step, &among, (snapshots, found), true).await?;
        let indexed_frames = among.indexed_frames(&snapshots);
        let item = |found: Found| {
            let IndexedFrame { dom, snapshot, at } = indexed_of(&indexed_frames, found)?;
            Some(Item {
                among: among.clone(),
                text: dom.content(found.node),
                key: dom.key_of(found.node, dom.page.root()),
                handle: handle_of(snapshot, found.node),
                world: snapshot.world.clone(),
                place: snapshot.place_of(found.node),
                snapshot: *at,
                has_twin: false,
            })
        };
        let mut items: Vec<_> = found.into_iter().filter_map(item).collect();
        tell_apart(&mut items);
        Ok(items)
    }
}
