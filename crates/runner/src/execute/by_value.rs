//! Filling what may be a `<select>` with an option's `value`, which another option may have as its text.

use tabreel_locate::tidy;

use crate::attempt::{Attempt, Done};
use crate::{Error, Secrets};

pub async fn fill(attempt: Attempt<'_>, value: &str, secrets: &Secrets) -> Result<Done, Error> {
    let Attempt { tab, finder, patience, .. } = attempt;
    let seen = attempt.find().await?;
    let page = &seen.snapshot()?.page;
    let mut options = page.descendants(seen.found.node).filter(|node| page.tag(*node) == "option");
    let label = options.find(|option| page.attr(*option, "value") == Some(value)).map(|option| {
        tidy(&page.attr(option, "label").map_or_else(|| page.text(option), str::to_owned), 1000)
    });
    let again = Attempt::new(tab, finder, patience);
    super::fill::fill(again, label.as_deref().unwrap_or(value), secrets).await
}
