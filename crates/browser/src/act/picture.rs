//! A picture of a tab, without the secrets that its page shows.

use tabreel_page::{NodeId, Page};

use super::{FrameSnapshot, look};
use crate::messages::Request;
use crate::page_script::PageScript;
use crate::{Error, REDACTED, Tab};

/// A PNG of the tab's window, or of `area`: x, y, width and height, from the start of the document.
pub async fn screenshot(tab: &dyn Tab, area: Option<[f64; 4]>) -> Result<Vec<u8>, Error> {
    let driver = tab.driver().await?;
    let snapshots =
        if tab.redactor().is_empty() { Vec::new() } else { look(tab, &[], true).await? };
    let blank = async |snapshot: &FrameSnapshot, elements: Vec<u32>| {
        let script = PageScript { tab, frame: snapshot.frame.clone() };
        script.tell(Request::Blank { elements }).await
    };
    for snapshot in &snapshots {
        blank(snapshot, showing_secrets(&snapshot.page)).await?;
    }
    let png = driver.screenshot(area).await;
    for snapshot in &snapshots {
        let _ = blank(snapshot, Vec::new()).await;
    }
    png
}

/// The handle of each field that holds one, and of each block whose text has one.
fn showing_secrets(page: &Page) -> Vec<u32> {
    let block_of = |text: NodeId| {
        let mut above = page.ancestors(text).take_while(|node| page.tag(*node) != "body");
        let block = above.find(|node| page.layout(*node).is_some_and(|layout| layout.block));
        block.or(page.parent(text))
    };
    let holders = page.subtree(page.root()).filter_map(|node| match page.as_text(node) {
        Some(text) => block_of(node).filter(|_| text.contains(REDACTED)),
        None => page.attr(node, "value").filter(|value| value.contains(REDACTED)).map(|_| node),
    });
    holders.filter_map(|node| page.attr(node, ":id")?.parse().ok()).collect()
}
