//! Giving a page files.

use tabreel_browser::act::{Input, Upload};
use tabreel_locate::Dom;
use tabreel_page::NodeId;

use super::control::{Control, new_message};
use crate::Error;
use crate::attempt::{Attempt, Done};

/// Many pages take the files out of their field at once, and then show or send them.
pub async fn upload(attempt: Attempt<'_>, files: &[Upload]) -> Result<Done, Error> {
    let tab = attempt.tab;
    let done = attempt
        .give_as(&|_, found, dom| {
            let (files, is_direct) = (files.to_vec(), has_file_field(dom, found.node));
            Ok(Some(if is_direct { Input::Upload { files } } else { Input::Choose { files } }))
        })
        .await?;
    let (effect, names) = (&done.effect, || files.iter().map(Upload::name));
    let is_ruled_out = effect.held.as_ref().is_some_and(|held| held.idle);
    let is_held = effect.held.as_ref().is_some_and(|held| held.items.iter().eq(names()));
    if is_held && !is_ruled_out {
        return Ok(done);
    }
    let control = Control::of(tab, &done)?;
    let Some(now) = control.look().await? else { return Ok(done) };
    let (before, now) = (Dom::new(&control.snapshot.page), Dom::new(&now.page));
    let said = new_message(&before, &now);
    let is_named = names().all(|name| !now.showing(name).is_empty());
    let has_more = now.elements().count() != before.elements().count() || effect.has_new_text;
    if effect.has_sent
        || !is_ruled_out && (is_named || has_more && said.is_none())
        || is_named && said.is_none()
    {
        return Ok(done);
    }
    let why = match said {
        Some(said) => format!("did not take the file, and the page says {said:?}"),
        None if is_ruled_out => "does not accept files of that kind".into(),
        None => "did not take the file, and holds none".into(),
    };
    Err(control.no_effect(&why, "Check which kinds and sizes of file the page takes."))
}

/// It is a file field, a label, or holds just one field. Anything else has to be asked which field it means.
fn has_file_field(dom: &Dom, node: NodeId) -> bool {
    let fields = dom.page.subtree(node).filter(|inner| dom.input_type(*inner) == "file");
    fields.count() == 1 || dom.page.tag(node) == "label" && dom.page.attr(node, "for").is_some()
}
