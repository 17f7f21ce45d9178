//! A crawl's pages as Markdown files.

use std::path::{Path, PathBuf};

use serde_json::json;
use tabreel_home::Home;

use super::frontier::digest;
use crate::files::Files;
use crate::{Context, Error, Format, Reading};

/// A file that an earlier crawl wrote for this page is replaced. One that has been edited since is kept beside it.
pub(super) fn write(
    context: &Context,
    root: &Path,
    name: &Path,
    reading: &Reading,
) -> Result<PathBuf, Error> {
    let url = reading.url.as_deref().unwrap_or_default();
    let about = format!("---\nurl: {}\n", json!(url));
    let mut path = root.join(name).with_added_extension("md");
    let mut earlier = Home::read(&path)?;
    // Two addresses may come to one name, as `/a` and `/A` do on some disks.
    if earlier.starts_with("---\nurl: ") && !earlier.starts_with(&about) {
        path = root.join(name).with_added_extension(format!("{:.6}.md", digest(url)));
        earlier = Home::read(&path)?;
    }
    let body = format!(
        "title: {}\ncomplete: {}\n---\n\n{}\n",
        json!(reading.title),
        reading.complete,
        reading.titled(Format::Markdown, true).trim_end()
    );
    let text = format!("{about}digest: \"{:.12}\"\n{body}", digest(&body));
    let is_unedited = earlier
        .strip_prefix(&about)
        .and_then(|rest| rest.split_once('\n'))
        .is_some_and(|(stated, body)| stated == format!("digest: \"{:.12}\"", digest(body)));
    match is_unedited {
        true => Home::write(&path, text.as_bytes())?,
        false => drop(Files::new(context, None).write(
            Some(&path.to_string_lossy()),
            "",
            text.as_bytes(),
        )?),
    }
    Ok(path)
}
