use schemars::JsonSchema;
use serde::Deserialize;
use tabreel_access::Snapshot;
use tabreel_browser::TabInfo;

use super::ReadPage;
use super::for_models::quoted;
use crate::panel::{self, PageGist};
use crate::{Context, Error, Group, Operation, Part, Warning, WarningKind};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CaptureClaudeConversation {
    /// Keep it in the library.
    pub save: bool,
    /// Also read the page under discussion.
    pub with_page: bool,
    /// A dump to read in place of the browser. Only the command line offers this.
    #[serde(skip)]
    pub replay: Option<Snapshot>,
}

impl Operation for CaptureClaudeConversation {
    const NAME: &str = "capture_claude_conversation";
    const GROUP: Group = Group::Library;
    const DESCRIPTION: &str =
        "Capture the conversation in Chrome's Claude side panel, with the page that it is about.";
    type Output = PageGist;

    async fn run(mut self, context: &Context) -> Result<PageGist, Error> {
        let captured = match self.replay.take() {
            Some(snapshot) => {
                panel::PanelCapture { snapshot, tabs: Vec::new(), warnings: Vec::new() }
            }
            None => panel::look(context).await?,
        };
        let (app, tabs) = (context.app.clone(), captured.tabs.clone());
        let mut gist = tokio::task::spawn_blocking(move || panel::gist(captured, &app))
            .await
            .map_err(Error::internal)??;
        if self.save {
            gist.saved = Some(context.save(gist.draft()).await?);
        }
        if self.with_page {
            self.add_page(&mut gist, &tabs, context).await;
        }
        Ok(gist)
    }

    fn present(gist: &PageGist) -> Option<Vec<Part>> {
        quoted(gist)
    }
}

impl CaptureClaudeConversation {
    /// The browser's tree as it was read, less the sites that are off limits.
    pub async fn dump(context: &Context) -> Result<Snapshot, Error> {
        panel::redacted(panel::look(context).await?, &context.app)
    }

    /// The conversation is worth having even if its page cannot be read.
    async fn add_page(&self, gist: &mut PageGist, tabs: &[TabInfo], context: &Context) {
        let tab = tabs.iter().find(|tab| tab.url == gist.url).map(|tab| tab.id.to_string());
        let url = tab.is_none().then(|| gist.url.clone());
        let is_reopened = url.is_some();
        match (ReadPage { tab, url, save: self.save, ..ReadPage::default() }).run(context).await {
            Ok(page) => {
                let message = "The page's tab is out of reach without the extension, so its address was opened afresh, logged out.";
                gist.warnings
                    .extend(is_reopened.then(|| Warning::note(WarningKind::PageReopened, message)));
                gist.page = Some(page);
            }
            Err(error) => gist.warnings.push(Warning::note(
                WarningKind::PageUnread,
                format!("The page could not be read: {error}"),
            )),
        }
    }
}
