use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabreel_extract::{Format, Mode, Options};
use tabreel_home::parse_address;
use url::Url;

use super::for_models::{MCP_TOKENS, given};
use crate::files::Files;
use crate::read::{Request, Source, paging};
use crate::{Caller, Context, Error, Group, Operation, Part, Reading, Strategy, Via};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadPage {
    /// A tab id. Default: the active tab.
    pub tab: Option<String>,
    /// An address to open instead.
    pub url: Option<String>,
    /// A file that was downloaded, instead.
    pub file: Option<String>,
    /// Follow next_page, and join up to this many pages.
    pub pages: Option<usize>,
    /// article (default): the main content. full: all visible text. outline: headings.
    pub mode: Option<Mode>,
    pub format: Option<Format>,
    /// false leaves out addresses.
    pub links: Option<bool>,
    /// three-phase (default) waits and scrolls; simple takes one snapshot.
    pub strategy: Option<Strategy>,
    /// Keep only the sections that best match these words, or a /regex/.
    pub query: Option<String>,
    /// Keep what follows this text.
    pub start: Option<String>,
    /// Keep what precedes this text.
    pub end: Option<String>,
    /// 8000 over MCP.
    pub max_tokens: Option<usize>,
    /// The next_cursor of an earlier read.
    pub cursor: Option<String>,
    /// For url. user: the user's browser. own: a private one. http: none.
    pub via: Option<Route>,
    /// Seconds (30). Give more to follow a long feed.
    pub timeout: Option<f64>,
    /// Keep the whole page in the library.
    pub save: bool,
    /// A pause after the page has loaded.
    #[serde(skip)]
    pub pause: Duration,
    /// Where a saved page is.
    #[serde(skip)]
    pub folder: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    User,
    Own,
    Http,
}

impl Operation for ReadPage {
    const NAME: &str = "read_page";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "Read a browser tab or URL as Markdown, feeds, virtual lists, frames and PDFs included. \
        Says so when content is missing.";
    type Output = Reading;

    async fn run(self, context: &Context) -> Result<Reading, Error> {
        self.check()?;
        if let Some(cursor) = given(&self.cursor) {
            return paging::next_part(context, cursor, self.max_tokens);
        }
        let source = match given(&self.file) {
            Some(name) => {
                Source::Saved { bytes: Files::new(context, None).downloaded(name)?, url: None }
            }
            None => self.source()?,
        };
        self.read(context, source).await
    }

    fn present(reading: &Reading) -> Option<Vec<Part>> {
        Some(vec![Part::Text(reading.for_model())])
    }
}

impl ReadPage {
    /// Reads a saved page, whose address was `url`. Only the command line offers this.
    pub async fn run_on_saved(
        self,
        context: &Context,
        bytes: Vec<u8>,
        url: Option<Url>,
    ) -> Result<Reading, Error> {
        self.check()?;
        self.read(context, Source::Saved { bytes, url }).await
    }

    async fn read(self, context: &Context, source: Source) -> Result<Reading, Error> {
        let max_tokens = self.max_tokens.or((context.caller == Caller::Mcp).then_some(MCP_TOKENS));
        let reading = context.read(source, self.request()).await?;
        paging::first_part(context, reading, max_tokens)
    }

    pub fn source(&self) -> Result<Source, Error> {
        Ok(match (given(&self.tab), given(&self.url)) {
            (Some(_), Some(_)) => {
                return Err(Error::usage("both a tab and a URL were given", "Give one of them."));
            }
            (None, Some(url)) => Source::Url(parse_address(url)?, self.via.map(Via::from)),
            (None, None) if matches!(self.via, Some(Route::Own | Route::Http)) => {
                return Err(Error::usage(
                    "via says how to open a URL, but none was given",
                    "Give a URL.",
                ));
            }
            (tab, None) => Source::Tab(tab.map(str::to_owned)),
        })
    }

    pub fn request(&self) -> Request {
        let text = |value| given(value).map(str::to_owned);
        let options = Options {
            mode: self.mode.unwrap_or_default(),
            format: self.format.unwrap_or_default(),
            without_links: self.links == Some(false),
            start: text(&self.start),
            end: text(&self.end),
            query: text(&self.query),
            is_joined: false,
        };
        Request {
            options,
            strategy: self.strategy.unwrap_or_default(),
            timeout: self.timeout,
            pause: self.pause,
            save: self.save,
            folder: self.folder.clone(),
            pages: self.pages.unwrap_or(1),
        }
    }

    fn check(&self) -> Result<(), Error> {
        if self.max_tokens == Some(0) {
            return Err(Error::usage("max_tokens is 0", "Give a larger number, or leave it out."));
        }
        if self.pages == Some(0) {
            return Err(Error::usage("pages is 0", "Give 1 or more, or leave it out."));
        }
        if given(&self.file).is_some() && given(&self.tab).or(given(&self.url)).is_some() {
            return Err(Error::usage("both a file and a page were given", "Give one of them."));
        }
        Ok(())
    }
}

impl From<Route> for Via {
    fn from(route: Route) -> Self {
        match route {
            Route::User => Self::User,
            Route::Own => Self::Own,
            Route::Http => Self::Http,
        }
    }
}
