//! From a point of the live view to an element's locator cards.

use serde_json::json;
use tabreel_app::Error;
use tabreel_app::operations::element::TabSnapshot;
use tabreel_app::tab_notes::TabNotes;
use tabreel_browser::act::Spot;
use tabreel_locate::analysis::{Element, parent_context};
use tabreel_locate::{Dom, Purpose};
use tabreel_runner::records::handles_around;
use tabreel_runner::{Found, pointer_to};

use crate::Context;
use crate::state::Picked;

pub async fn pick(context: &Context, x: f64, y: f64) -> Result<(), Error> {
    let snapshot = TabSnapshot::take(context, Some(&context.studio.shown_tab()?), None).await?;
    let Some(spot) = Spot::at(snapshot.tab.as_ref(), x, y).await? else { return Ok(()) };
    let found = Found::at(&snapshot.frames, &spot)?;
    let dom = Dom::new(&found.snapshot_in(&snapshot.frames)?.page);
    let found @ Found { node, .. } = Found { node: dom.control_at(found.node), ..found };
    let (verb, purpose) = match dom.role(node) {
        "file" => ("upload", Purpose::Upload),
        _ if dom.page.tag(node) == "select" => ("select", Purpose::Select),
        _ if dom.is_field(node) => ("fill", Purpose::Fill),
        _ if dom.is_toggle(node) => ("check", Purpose::Check),
        _ if dom.is_control(node) => ("click", Purpose::Click),
        _ => ("extract", Purpose::Read),
    };
    let (home, id) = (&context.app.home, snapshot.tab.id());
    let mut notes = TabNotes::load(home, &id);
    let name = notes.memory.refs.one(&snapshot.frames, found).map(|listed| listed.r#ref);
    notes.save(home, &id)?;
    let analysis = json!({
        "ref": name,
        "element": Element::of(&dom, node),
        "parent_context": parent_context(&dom, node),
        "nearby": dom.context_excerpt(node),
        "located": snapshot.locate(found)?,
    });
    let picked = Picked::of(pointer_to(&snapshot.frames, found, purpose).unwrap_or_default(), verb);
    let picked = Picked {
        area: Some(spot.area),
        analysis: analysis.to_string(),
        is_secret: dom.is_secret(node),
        around: handles_around(found.snapshot_in(&snapshot.frames)?, node),
        ..picked
    };
    context.studio.change(|state| state.picked = Some(picked));
    Ok(())
}
