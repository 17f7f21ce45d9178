//! `extract`: from the page to a value.

use serde_json::{Map, Value};
use tabreel_browser::act::{FrameSnapshot, look, look_at_top};
use tabreel_browser::wait::{PROMPTLY, Poll};
use tabreel_browser::{Capture, Content, Plan, capture};
use tabreel_error::ErrorKind;
use tabreel_extract::{Format, Mode, Options};
use tabreel_locate::Dom;
use tabreel_page::NodeId;
use tabreel_script::{Method, Quoting, Step};

use super::answers::{departure, json_in};
use super::gathering::LONGEST_GATHERING;
use super::{Question, Run};
use crate::Error;
use crate::attempt::{Done, Finder, Found};

impl Run<'_> {
    pub(super) async fn extract(
        &mut self,
        step: &Step,
        method: &Method,
        all: bool,
    ) -> Result<Value, Error> {
        self.settle().await?;
        if let Method::Records(wanted) = method {
            return self.collect(step, wanted).await;
        }
        let Method::Model { prompt, schema, vision } = method else {
            return self.read(step, method, all).await;
        };
        let material = tabreel_script::text(&self.read(step, &Method::Markdown, all).await?);
        let png = if *vision {
            Some(tabreel_browser::act::screenshot(self.tab(), None).await?)
        } else {
            None
        };
        let prompt = self.fill(prompt, Quoting::Text)?;
        let answer = self
            .job
            .environment
            .ask_model(Question { prompt, material, png, schema: schema.clone() })
            .await?;
        match (json_in(&answer), schema) {
            (Some(value), Some(schema)) => match departure(&value, schema, "the answer") {
                Some(how) => Err(Error::new(
                    ErrorKind::ModelFailed,
                    format!("the model did not keep to the schema: {how}"),
                    "Try a larger model.",
                )),
                None => Ok(value),
            },
            (None, Some(_)) => Err(Error::new(
                ErrorKind::ModelFailed,
                "the model did not answer with JSON",
                "Try a larger model.",
            )),
            _ => Ok(serde_json::from_str(&answer).unwrap_or_else(|_| answer.trim().into())),
        }
    }

    async fn read(&mut self, step: &Step, method: &Method, all: bool) -> Result<Value, Error> {
        if step.target().is_none() {
            return self.read_page(step, method).await;
        }
        // An element often comes before its text does.
        let mut poll = Poll::within(PROMPTLY.min(step.escalation.timeout));
        loop {
            let drawn = match all {
                true => self.all_of(step).await?,
                false => self
                    .reach(step, None)
                    .await
                    .map(|Done { snapshots, found, .. }| (snapshots, vec![found]))?,
            };
            let (snapshots, found) = self.gathered(step, &self.finder(step)?, drawn, all).await?;
            let doms: Vec<_> = snapshots.iter().map(|snapshot| Dom::new(&snapshot.page)).collect();
            let values = found.iter().filter_map(|found| {
                Some(self.value_of(doms.get(found.snapshot)?, found.node, method))
            });
            let mut values = values.collect::<Result<Vec<_>, _>>()?;
            let is_there = |value: &Value| {
                *value != "" && value.as_array().is_none_or(|rows| !rows.is_empty())
            };
            if values.iter().any(is_there) || !poll.again().await {
                return Ok(if all { values.into() } else { values.pop().unwrap_or_default() });
            }
        }
    }

    /// Waits for a step's locators to match anything, and gives all that they do.
    pub(super) async fn all_of(
        &self,
        step: &Step,
    ) -> Result<(Vec<FrameSnapshot>, Vec<Found>), Error> {
        let (finder, mut poll) = (self.finder(step)?, Poll::within(step.escalation.timeout));
        loop {
            let snapshots = look(self.tab(), finder.queries(), finder.frames()).await?;
            let found = finder
                .hits(&finder.indexed_frames(&snapshots))?
                .into_iter()
                .find(|hits| !hits.is_empty());
            match found {
                Some(found) => return Ok((snapshots, found)),
                None if poll.again().await => {}
                None => {
                    let message = format!("{:?} was not found", finder.description);
                    return Err(Error::new(
                        ErrorKind::ElementNotFound,
                        message,
                        "Check the steps before it, or give it a longer `timeout`.",
                    ));
                }
            }
        }
    }

    async fn read_page(&mut self, step: &Step, method: &Method) -> Result<Value, Error> {
        let format = match method {
            Method::Markdown => Format::Markdown,
            Method::Text => Format::Text,
            _ => {
                let top = look_at_top(self.tab()).await?;
                return self.value_of(&Dom::new(&top.page), top.page.body(), method);
            }
        };
        let plan = Plan::within(LONGEST_GATHERING.max(step.escalation.timeout));
        let Capture { content, warnings, .. } = capture(self.tab(), &plan).await?;
        self.heed(warnings)?;
        let Content::Page(page) = content else {
            return Err(Error::new(
                ErrorKind::Unfit,
                "the tab shows a file, not a page",
                "Use a `download` step.",
            ));
        };
        let options = Options { mode: Mode::Full, format, ..Options::default() };
        let document = tabreel_extract::extract(&page, &options)
            .map_err(|error| Error::new(error.kind(), &error, error.hint()))?;
        Ok(document.content.into())
    }

    fn value_of(&self, dom: &Dom, node: NodeId, method: &Method) -> Result<Value, Error> {
        let lacks = |what: &str| {
            Error::new(
                ErrorKind::Unfit,
                format!("{} has no {what}", dom.describe(node)),
                "Check the step's locators and method.",
            )
        };
        Ok(match method {
            Method::Attribute(name) => {
                let name = self.fill(name, Quoting::Text)?.to_lowercase();
                let value = dom
                    .page
                    .attr(node, &name)
                    .ok_or_else(|| lacks(&format!("attribute {name:?}")))?;
                value.into()
            }
            Method::Table => records(dom.table(node).ok_or_else(|| lacks("table"))?),
            Method::Markdown => {
                let is_unseen = |inner| {
                    let holder =
                        dom.page.parent(inner).filter(|_| dom.page.as_text(inner).is_some());
                    !dom.is_shown(inner)
                        || holder
                            .is_some_and(|holder| dom.page.attr(holder, ":illegible").is_some())
                };
                tabreel_extract::render(dom.page, node, Format::Markdown, is_unseen).trim().into()
            }
            _ => dom.extracted(node).into(),
        })
    }
}

/// An object for each row, by the header's names. Without a header, a list for each.
fn records((header, rows): (Vec<String>, Vec<Vec<String>>)) -> Value {
    if header.is_empty() {
        return rows.into();
    }
    let record = |row: Vec<String>| {
        let mut record = Map::new();
        for (at, cell) in row.into_iter().enumerate() {
            let name =
                header.get(at).filter(|name| !name.is_empty()).map(|name| name.replace('\n', " "));
            let name = match name {
                Some(name) if !record.contains_key(&name) => name,
                name => format!("{} {}", name.as_deref().unwrap_or("column"), at + 1),
            };
            record.insert(name, cell.into());
        }
        Value::from(record)
    };
    rows.into_iter().map(record).collect()
}
