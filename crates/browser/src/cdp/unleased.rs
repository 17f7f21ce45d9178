//! A browser whose tabs are taken without waiting for anyone or keeping them out: for a recorder, which only listens.

use std::sync::{Arc, Weak};

use async_trait::async_trait;

use super::{CdpBrowser, CdpTab};
use crate::{Browser, Error, Guard, Tab, TabId, TabInfo, lock};

pub struct Unleased(pub Arc<CdpBrowser>);

#[async_trait]
impl Browser for Unleased {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn is_connected(&self) -> bool {
        self.0.is_connected()
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, Error> {
        self.0.tabs().await
    }

    async fn take(&self, tab: &TabId, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        let target = self.0.target_of(tab).await?.target_id;
        let is_held = lock(&self.0.slots).get(&target).is_some_and(|slot| slot.try_lock().is_err());
        let attachment = lock(&self.0.attachments).get(&target).and_then(Weak::upgrade);
        Ok(Box::new(match attachment.filter(|_| is_held) {
            Some(attachment) => CdpTab::shared(tab.clone(), attachment, guard),
            None => self.0.hold(&target, false, guard).await?.unleased(),
        }))
    }

    async fn open(&self, guard: Arc<dyn Guard>) -> Result<Box<dyn Tab>, Error> {
        self.0.open(guard).await
    }
}
