//! A page, compressed for a model: what can be used on it, and then what it says.

use std::collections::HashSet;

use tabreel_app::Error;
use tabreel_app::operations::element::TabSnapshot;
use tabreel_app::tab_notes::TabNotes;
use tabreel_assistant::Page;
use tabreel_locate::{Dom, excerpt};
use tabreel_runner::agent::{FieldContent, Listed};

use crate::Context;

const MOST_CONTROLS: usize = 400;

pub async fn outline(context: &Context, tab: &str) -> Result<Page, Error> {
    let snapshot = TabSnapshot::take(context, Some(tab), None).await?;
    let (home, id, top) = (&context.app.home, snapshot.tab.id(), snapshot.top()?);
    let mut notes = TabNotes::load(home, &id);
    let (controls, total) = notes.memory.refs.list(&snapshot.frames, None, MOST_CONTROLS);
    notes.save(home, &id)?;
    let doms: Vec<_> = snapshot.frames.iter().map(|snapshot| Dom::new(&snapshot.page)).collect();
    let mut told: HashSet<_> = controls.iter().map(|control| control.name.clone()).collect();
    let prose =
        doms.iter().flat_map(|dom| dom.lines(dom.page.body())).map(|(_, line)| excerpt(&line, 200));
    let messages = doms
        .iter()
        .flat_map(Dom::messages)
        .map(|message| format!("message: {}", excerpt(&message, 300)));
    let lines = messages
        .chain(controls.iter().map(line))
        .chain(prose.filter(|line| told.insert(line.clone())));
    let summary = format!(
        "{:?} at {}, with {total} controls",
        excerpt(&top.title, 100),
        excerpt(&top.url, 300)
    );
    Ok(Page { url: top.url.clone(), summary, lines: lines.collect() })
}

fn line(
    Listed { r#ref: name_of, role, name, context, state, content, frame, .. }: &Listed,
) -> String {
    let FieldContent { value, options, cut, .. } = content;
    let states = state.iter().filter(|state| *state != "focused").cloned();
    let value = value.iter().map(|value| format!("= {value:?}"));
    let options = (!options.is_empty()).then(|| format!("options {options:?}"));
    let place = (!context.is_empty())
        .then(|| format!("in {context:?}"))
        .into_iter()
        .chain(frame.iter().map(|frame| format!("frame {frame:?}")));
    [format!("[{name_of}] {role} {name:?}")]
        .into_iter()
        .chain(states)
        .chain(value)
        .chain(options)
        .chain(cut.as_ref().map(|_| "(cut)".to_owned()))
        .chain(place)
        .collect::<Vec<_>>()
        .join(" ")
}
