//! A list's pages without a browser.

use std::sync::Arc;

use async_trait::async_trait;
use tabreel_browser::Capture;
use tabreel_extract::records::Turn;
use tabreel_runner::Error;
use tabreel_runner::records::Pages;

use crate::policy::Policy;
use crate::{ErrorKind, fetch};

pub(super) struct Fetched(pub Arc<Policy>);

#[async_trait]
impl Pages for Fetched {
    async fn turn(&mut self, turn: &Turn) -> Result<Capture, Error> {
        let url = turn.url.clone().ok_or_else(|| {
            Error::new(ErrorKind::NoBrowser, "it has no address", "Read the list with a browser.")
        })?;
        Ok(fetch::fetch(url, self.0.as_ref()).await?)
    }

    async fn look_again(&mut self) -> Result<Option<Capture>, Error> {
        Ok(None)
    }
}
