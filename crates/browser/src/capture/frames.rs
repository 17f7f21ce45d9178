//! Reading the frames that a document shows.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::reader::{LONGEST_SETTLE, Reader};
use super::{MOST_NAVIGATIONS, Warning};
use crate::Error;
use crate::messages::{FrameBox, Snapshot};
use crate::tree::{self, Element, Item, Tree};
use crate::wait::{PROMPTLY, Poll};

/// A small frame is mostly an advertisement, which may never come to rest.
const SMALL_FRAME_SETTLE: Duration = Duration::from_secs(3);
const DEEPEST: usize = 6;
const MOST_FRAMES: usize = 60;
/// A frame that takes less of the window than this is more likely an advertisement than content.
const LARGE: f32 = 0.15;

impl<'a> Reader<'a> {
    /// Frames settle together, and are then gathered one by one, since each has to be in view.
    pub async fn read_frames(&mut self, snapshot: &Snapshot) -> Result<HashMap<u32, Tree>, Error> {
        let room = if self.depth < DEEPEST { MOST_FRAMES } else { 0 };
        // A frame that has left the page with its row can no longer be asked.
        let is_gone = |element: &u32| snapshot.frames.iter().all(|place| place.element != *element);
        if snapshot.frames.len() > room || self.frames_in_rows.iter().any(is_gone) {
            self.warn(Warning::UnreadFrame);
        }
        // A frame that hangs must not take the rest of the page with it.
        let latest = self.until + (self.plan.deadline - self.until) / (2 + self.depth as u32);
        // Another extension's frame, such as a password manager's, is not the page's content.
        let is_page = |place: &&FrameBox| {
            source(snapshot, place.element).is_none_or(|url| !url.scheme().ends_with("-extension"))
        };
        let boxes = || snapshot.frames.iter().take(room).filter(is_page);
        let soon = latest.min(Instant::now() + LONGEST_SETTLE + PROMPTLY);
        let settled =
            join_all(boxes().map(|place| timeout_at(soon, self.settle_frame(*place)))).await;

        let mut trees = HashMap::new();
        for (place, reader) in boxes().zip(settled) {
            let read = match reader.unwrap_or(Err(Error::Unresponsive)) {
                Ok(None) => continue,
                Ok(Some(reader)) => {
                    timeout_at(latest, Box::pin(self.copy_frame(reader, *place))).await
                }
                Err(error) => Ok(Err(error)),
            };
            match read.unwrap_or(Err(Error::Unresponsive)) {
                Ok((tree, warnings)) => {
                    trees.insert(place.element, tree);
                    let matters = |warning: &Warning| {
                        place.share >= LARGE || !matches!(warning, Warning::Unsettled(_))
                    };
                    warnings.into_iter().filter(matters).for_each(|warning| self.warn(warning));
                }
                Err(error) if error.ends_tab() => return Err(error),
                Err(Error::Refused(_)) => self.warn(Warning::BlockedFrame),
                Err(_) if self.is_blocked(snapshot, place.element) => {
                    self.warn(Warning::BlockedFrame)
                }
                Err(Error::Network { .. } | Error::Restricted(_) | Error::Navigated)
                    if place.share < LARGE => {}
                Err(_) => {
                    self.warn(Warning::UnreadFrame);
                    let gaps = HashMap::from([(0, "the content of a frame".to_owned())]);
                    let mark = Element { tag: "div".to_owned(), ..Element::default() };
                    let items = vec![Item::Open(mark), Item::Close];
                    trees.insert(place.element, Tree { items, gaps, ..Tree::default() });
                }
            }
        }
        Ok(trees)
    }

    async fn settle_frame(&self, place: FrameBox) -> Result<Option<Reader<'a>>, Error> {
        let longest = if place.share >= LARGE { LONGEST_SETTLE } else { SMALL_FRAME_SETTLE };
        // A frame starts out blank, and may move to another process when its document arrives.
        let mut poll = Poll::within(longest);
        for _ in 0..MOST_NAVIGATIONS {
            let frame = self.script.tab.child_frame(&self.script.frame, place.element).await?;
            let mut reader = self.child(frame.ok_or(Error::Navigated)?, longest);
            match reader.settle().await {
                Err(Error::Navigated) => drop(poll.again().await),
                Err(error) => return Err(error),
                Ok(()) => {
                    let url = reader.load_state.address.url.clone();
                    return match url.split(':').next() {
                        Some("chrome-error") => Err(Error::Network { url, reason: String::new() }),
                        Some("chrome-extension" | "moz-extension") => Ok(None),
                        _ if reader.load_state.content_type == "application/pdf" => {
                            Err(Error::Restricted(url))
                        }
                        _ => Ok(Some(reader)),
                    };
                }
            }
        }
        Err(Error::Navigated)
    }

    async fn copy_frame(
        &self,
        mut reader: Reader<'a>,
        place: FrameBox,
    ) -> Result<(Tree, Vec<Warning>), Error> {
        reader.script.set_backdrop(place.backdrop).await?;
        if self.plan.thorough && reader.load_state.scripted {
            let survey = reader.script.survey().await?;
            if survey.more || survey.tracks.iter().any(|track| track.position.scrolls()) {
                self.script.show_frame(place.element).await?;
            } else {
                reader.load_state.scripted = false;
            }
        }
        let (tree, _) = reader.copy().await?;
        Ok((tree, reader.warnings))
    }

    /// In a tab of our own, a blocked frame never loads, and looks like one that failed.
    fn is_blocked(&self, snapshot: &Snapshot, element: u32) -> bool {
        let url = source(snapshot, element).filter(Url::has_host);
        url.is_some_and(|url| self.script.tab.guard().may_read(&url).is_err())
    }
}

fn source(snapshot: &Snapshot, element: u32) -> Option<Url> {
    let (frame, _) = tree::find(&snapshot.items, element)?;
    Url::parse(&snapshot.base).ok()?.join(frame.attr("src")?).ok()
}
