//! Keeping what is selected in a tab, as a highlight of its page's gem.

use serde::{Deserialize, Serialize};
use tabreel_extract::Format;
use tabreel_library::{Anchors, Gem, GemId, Highlight, Saved};
use tabreel_page::{Builder, Page, without_password};
use url::Url;

use super::drafts;
use crate::{App, Context, Deadline, Error, ErrorKind, Success};

const MOST_BYTES: usize = 1 << 20;

#[derive(Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SaveSelection {
    /// Default: the active tab.
    pub tab: Option<String>,
    pub note: Option<String>,
    /// What the browser says is selected. It serves where the page cannot be asked, as in a PDF.
    pub text: Option<String>,
}

#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct SavedSelection {
    pub status: Success,
    pub saved: Saved,
    pub highlight: Highlight,
}

impl Context {
    /// A page that has no gem gets one with no text of its own, which a later save fills.
    pub async fn save_selection(&self, asked: SaveSelection) -> Result<SavedSelection, Error> {
        let select = async {
            let (tab, info, _) = self.take_tab(asked.tab.as_deref()).await?;
            let (selection, redactor) =
                (tabreel_browser::selection(tab.as_ref()).await, tab.redactor());
            let (mut text, is_routed) = match selection {
                Err(tabreel_browser::Error::Restricted(_)) if asked.text.is_some() => {
                    Default::default()
                }
                found => found.map(|found| (markdown(&found.page), found.is_routed))?,
            };
            if let Some(given) = asked.text.as_ref().filter(|_| text.is_empty()) {
                let mut builder = Builder::rendered(None);
                builder.text(&redactor.text(given));
                text = markdown(&builder.finish());
            }
            Ok((text, is_routed, redactor.address(&info.url), redactor.text(&info.title)))
        };
        let (text, is_routed, address, title) = self.within(Deadline::after(None)?, select).await?;
        if text.is_empty() {
            return Err(Error::new(
                ErrorKind::NoMatch,
                "nothing is selected",
                "Select some text in the page first.",
            ));
        }
        check_size(&text, "the selection")?;
        check_size(asked.note.as_deref().unwrap_or_default(), "the note")?;

        let mut url = without_password(Url::parse(&address).map_err(Error::internal)?);
        if url.path().to_lowercase().ends_with(".pdf") {
            url.set_fragment(None);
        }
        let anchors = if is_routed { Anchors::Named(Default::default()) } else { Anchors::Unknown };
        let new = Highlight::new(text, asked.note.as_deref());
        let page = drafts::of_address(url, title, &*self.app.markers()?);
        let gem = Gem { highlights: vec![new.clone()], ..page.into() };
        let save = self.app.library(move |library| {
            let saved = library.save_with(gem, &anchors)?;
            let stored = library.get(&saved.id)?.highlights.into_iter().find(|it| it.id == new.id);
            let highlight =
                stored.ok_or_else(|| Error::internal("the highlight was not stored"))?;
            Ok(SavedSelection { status: Success::Success, saved, highlight })
        });
        save.await
    }
}

impl App {
    /// Replaces a highlight's note. A blank one removes it.
    pub async fn set_note(&self, id: GemId, highlight: String, note: String) -> Result<Gem, Error> {
        check_size(&note, "the note")?;
        let id = self.gem(id).await?.id;
        self.library(move |library| Ok(library.set_note(&id, &highlight, &note)?)).await
    }

    pub async fn remove_highlight(&self, id: GemId, highlight: String) -> Result<Gem, Error> {
        let id = self.gem(id).await?.id;
        self.library(move |library| Ok(library.remove_highlight(&id, &highlight)?)).await
    }
}

fn markdown(page: &Page) -> String {
    tabreel_extract::render(page, page.root(), Format::Markdown, |_| false).trim().to_owned()
}

fn check_size(text: &str, what: &str) -> Result<(), Error> {
    if text.len() <= MOST_BYTES {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::TooLarge,
        format!("{what} is over 1 MB"),
        "Keep less, or save the whole page.",
    ))
}
