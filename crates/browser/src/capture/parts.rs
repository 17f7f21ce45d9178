//! Parts of what a tab shows: its selection, and its pictures.

use tabreel_page::Page;
use tokio::time::timeout;
use url::Url;

use crate::messages::{Address, Request, Selected};
use crate::page_script::PageScript;
use crate::tree::Tree;
use crate::wait::FIRST_CONTACT;
use crate::{Error, Tab};

const DEEPEST_FRAME: usize = 6;

pub struct Selection {
    /// What can be seen of it. It is empty if nothing is selected.
    pub page: Page,
    /// The tab's address ends in a fragment that names no place in the page.
    pub is_routed: bool,
}

/// That of the frame with the focus, or else of the nearest frame around it that has one.
pub async fn selection(tab: &dyn Tab) -> Result<Selection, Error> {
    let mut script = PageScript { tab, frame: tab.main_frame() };
    timeout(FIRST_CONTACT, script.greet()).await.map_err(|_| Error::Unresponsive)??;
    let (mut page, mut is_routed) = (Tree::default().into_page(None), false);
    for depth in 0..=DEEPEST_FRAME {
        let Selected { mut items, url, origin, base, frame, routed } =
            script.ask(Request::Selected).await?;
        script.check(&Address { url, origin })?;
        is_routed |= routed && depth == 0;
        if !items.is_empty() {
            tab.redactor().items(&mut items);
            let base = Url::parse(&tab.redactor().address(&base)).ok();
            page = Tree { items, ..Tree::default() }.into_page(base);
        }
        let Some(element) = frame else { break };
        let Some(child) = tab.child_frame(&script.frame, element).await? else { break };
        script.frame = child;
    }
    Ok(Selection { page, is_routed })
}

/// A file of the tab's own origin, with the tab's cookies and as a rule from its cache. It fails
/// if that is over `most` bytes, or redirects to another origin.
pub async fn download(tab: &dyn Tab, url: &Url, most: usize) -> Result<Vec<u8>, Error> {
    tab.guard().may_read(url)?;
    PageScript { tab, frame: tab.main_frame() }.download(Some(url), most).await
}
