//! Typed requests to the page code. `web/page/main.ts` is the other end.

use base64::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::messages::*;
use crate::{Error, FrameId, Tab};

#[derive(Clone)]
pub struct PageScript<'a> {
    pub tab: &'a dyn Tab,
    pub frame: FrameId,
}

impl PageScript<'_> {
    pub async fn load_state(&self) -> Result<LoadState, Error> {
        Ok(self.ask_with_load_state::<IgnoredAny>(None).await?.1)
    }

    /// An answer, and the load state just after it, in one trip. The load state gains the requests that only the
    /// driver sees, such as those for scripts.
    pub async fn ask_with_load_state<T: DeserializeOwned>(
        &self,
        request: Option<Request>,
    ) -> Result<(T, LoadState), Error> {
        let watched = self.tab.attached().zip(self.tab.driver_frame(&self.frame));
        let seen =
            || watched.as_ref().map(|(driver, frame)| driver.requests(frame)).unwrap_or_default();
        // One that ends during the call may not have changed the page yet.
        let mut requests = seen();
        let (answer, mut load_state): (T, LoadState) =
            self.ask(Request::LoadState { after: request.map(Box::new) }).await?;
        load_state.probed = load_state.activity.is_some();
        requests.extend(seen());
        self.check(&load_state.address)?;
        for (url, age) in requests {
            let known = &mut load_state.activity.get_or_insert_default().requests;
            if known.iter().all(|request| request.url != url) {
                known.push(PendingRequest { url, age: age.as_secs_f64() * 1000.0 });
            }
        }
        Ok((answer, load_state))
    }

    /// Makes sure that the timers and requests of the document that gave `load_state` can be heard.
    pub async fn listen(&self, load_state: &LoadState) -> Result<(), Error> {
        if load_state.scripted && !load_state.probed {
            self.tab.probe(&self.frame).await
        } else {
            Ok(())
        }
    }

    /// Also returns whether there are shadow roots that the page script needs help to see.
    pub async fn snapshot(&self) -> Result<(Snapshot, bool), Error> {
        let (mut snapshot, has_any) = self.ask_exposed::<Snapshot>(Request::Snapshot).await?;
        self.check(&Address { url: snapshot.url.clone(), origin: snapshot.origin.clone() })?;
        let redactor = self.tab.redactor();
        redactor.items(&mut snapshot.items);
        snapshot.base = redactor.address(&snapshot.base);
        Ok((snapshot, has_any))
    }

    pub async fn greet(&self) -> Result<(), Error> {
        self.tell(Request::Place).await
    }

    pub async fn download(&self, url: Option<&url::Url>, most: usize) -> Result<Vec<u8>, Error> {
        let address = url.map(ToString::to_string);
        let encoded: String = self.ask(Request::Download { address, most }).await?;
        BASE64_STANDARD.decode(encoded).map_err(|error| Error::Script(error.to_string()))
    }

    pub async fn set_backdrop(&self, colour: Option<[f32; 4]>) -> Result<(), Error> {
        self.tell(Request::Backdrop { colour }).await
    }

    pub async fn survey(&self) -> Result<Survey, Error> {
        self.ask(Request::Survey).await
    }

    pub async fn track(&self, track: u32) -> Result<Track, Error> {
        self.ask(Request::State { track }).await
    }

    pub async fn go_to_edge(&self, track: u32, end: bool) -> Result<(), Error> {
        self.tell(Request::Edge { track, end }).await
    }

    pub async fn note_prepended(&self, track: u32, length: f64) -> Result<(), Error> {
        self.tell(Request::Prepended { track, length }).await
    }

    pub async fn rows(&self, track: u32, offset: Option<f64>) -> Result<Option<Rows>, Error> {
        self.ask_for_rows(Request::Rows { track, offset }).await
    }

    pub async fn whole_rows(&self, track: u32) -> Result<Option<Rows>, Error> {
        self.ask_for_rows(Request::WholeRows { track }).await
    }

    async fn ask_for_rows(&self, request: Request) -> Result<Option<Rows>, Error> {
        let (mut rows, redactor) = (self.ask::<Option<Rows>>(request).await?, self.tab.redactor());
        let parts =
            rows.iter_mut().flat_map(|rows| [&mut rows.head, &mut rows.items, &mut rows.foot]);
        parts.for_each(|items| redactor.items(items));
        Ok(rows)
    }

    pub async fn next_list(&self, track: u32) -> Result<Track, Error> {
        self.ask(Request::NextList { track }).await
    }

    pub async fn sample(&self, track: u32, share: f64) -> Result<Sample, Error> {
        let mut sample: Sample = self.ask(Request::Sample { track, share }).await?;
        let redactor = self.tab.redactor();
        sample.texts.iter_mut().for_each(|text| *text = redactor.text(text));
        Ok(sample)
    }

    pub async fn press(&self, allowed: bool, fruitful: bool) -> Result<Press, Error> {
        self.ask(Request::Press { allowed, fruitful }).await
    }

    pub async fn sweep(&self, milliseconds: u64) -> Result<bool, Error> {
        self.ask(Request::Sweep { milliseconds }).await
    }

    pub async fn show_frame(&self, element: u32) -> Result<(), Error> {
        self.tell(Request::ShowFrame { element }).await
    }

    pub async fn finish(&self) -> Result<(), Error> {
        self.tell(Request::Finish).await
    }

    pub fn check(&self, address: &Address) -> Result<(), Error> {
        Ok(address.owner().map_or(Ok(()), |url| self.tab.guard().may_read(&url))?)
    }

    pub async fn tell(&self, request: Request) -> Result<(), Error> {
        self.ask::<IgnoredAny>(request).await.map(drop)
    }

    pub async fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<T, Error> {
        parse(&self.tab.call(&self.frame, &request).await?)
    }

    /// For a copy of the whole document, closed shadow roots included.
    pub async fn ask_exposed<T: DeserializeOwned>(
        &self,
        request: Request,
    ) -> Result<(T, bool), Error> {
        let (answer, has_any) = self.tab.call_exposed(&self.frame, &request).await?;
        Ok((parse(&answer)?, has_any))
    }
}

fn parse<T: DeserializeOwned>(answer: &str) -> Result<T, Error> {
    serde_json::from_str(answer).map_err(|error| Error::Script(error.to_string()))
}
