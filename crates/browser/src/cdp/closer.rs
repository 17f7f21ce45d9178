//! A tab that we opened, and that closes when it is dropped.

use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Session;
use crate::Error;

pub struct Closer {
    pub target: String,
    /// None once the tab is to stay.
    root: Option<Session>,
    pub context: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Behind,
    InFront,
    OwnWindow,
}

impl Closer {
    /// `downloads` is how the browser is to treat them, if that changes.
    pub async fn open(
        root: Session,
        place: Place,
        isolated: bool,
        mut downloads: Option<Value>,
    ) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Created {
            #[serde(alias = "targetId", alias = "browserContextId")]
            id: String,
        }
        let mut closer = Self { target: String::new(), root: Some(root.clone()), context: None };
        let mut params = json!({ "url": "about:blank", "background": place == Place::Behind });
        if place == Place::OwnWindow {
            params["newWindow"] = true.into();
        }
        if isolated {
            let Created { id } = root
                .call("Target.createBrowserContext", json!({ "disposeOnDetach": true }))
                .await?;
            for params in downloads.iter_mut().chain([&mut params]) {
                params["browserContextId"] = id.as_str().into();
            }
            closer.context = Some(id);
        }
        if let Some(behaviour) = downloads {
            root.run("Browser.setDownloadBehavior", behaviour).await?;
        }
        closer.target = root.call::<Created>("Target.createTarget", params).await?.id;
        Ok(closer)
    }

    pub fn disarm(mut self) {
        self.root = None;
    }
}

impl Drop for Closer {
    fn drop(&mut self) {
        match (&self.root, &self.context) {
            (Some(root), Some(context)) => {
                root.send("Target.disposeBrowserContext", json!({ "browserContextId": context }))
            }
            (Some(root), None) => {
                root.send("Target.closeTarget", json!({ "targetId": self.target }))
            }
            (None, _) => {}
        }
    }
}
