use schemars::JsonSchema;
use serde::Deserialize;
use tabreel_browser::act::look;
use tabreel_runner::records::handles_around;

use super::for_models::{MCP_TOKENS, given};
use super::read_page::{ReadPage, Route};
use crate::files::Files;
use crate::records::{Choice, Found, Records, Request, paging};
use crate::tab_notes::TabNotes;
use crate::{Caller, Context, Effect, Error, Group, Operation, Source};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ExtractRecords {
    /// Default: the active tab.
    pub tab: Option<String>,
    pub url: Option<String>,
    /// A downloaded PDF, CSV or xlsx file, instead.
    pub file: Option<String>,
    /// One of the result's lists, or an element in a list. Default: the main list.
    pub r#ref: Option<String>,
    /// Default: all.
    pub pages: Option<usize>,
    /// The next_cursor of an earlier call.
    pub cursor: Option<String>,
    pub via: Option<Route>,
    /// Seconds (120).
    pub timeout: Option<f64>,
    /// The handles of an element that a person has pointed at, and of its ancestors.
    #[serde(skip)]
    pub around: Vec<u32>,
}

impl Operation for ExtractRecords {
    const NAME: &str = "extract_records";
    const GROUP: Group = Group::Read;
    const DESCRIPTION: &str = "Get a page's table, cards or results as rows, from all its pages. Says so when rows are missing.";
    const EFFECT: Effect = Effect::Adds;
    type Output = Records;

    async fn run(self, context: &Context) -> Result<Records, Error> {
        if let Some(cursor) = given(&self.cursor) {
            return paging::next_part(context, cursor, MCP_TOKENS);
        }
        let source = match (given(&self.file), self.source()?) {
            (Some(name), Source::Tab(None)) => {
                Source::Saved { bytes: Files::new(context, None).downloaded(name)?, url: None }
            }
            (Some(_), _) => {
                return Err(Error::usage("both a file and a page were given", "Give one of them."));
            }
            (None, source) => source,
        };
        let found = self.collect(context, source).await?;
        match context.caller {
            Caller::Mcp => paging::first_part(context, found, MCP_TOKENS),
            _ => Ok(found.into_records()),
        }
    }
}

impl ExtractRecords {
    pub fn source(&self) -> Result<Source, Error> {
        ReadPage {
            tab: self.tab.clone(),
            url: self.url.clone(),
            via: self.via,
            ..ReadPage::default()
        }
        .source()
    }

    pub async fn collect(self, context: &Context, source: Source) -> Result<Found, Error> {
        let name = given(&self.r#ref).map(str::trim);
        let around = match (name, &source) {
            // A list's name has a hyphen, and an element's ref has none.
            (Some(name), Source::Tab(tab)) if !name.contains('-') => {
                handles(context, tab.as_deref(), name).await?
            }
            _ => self.around.clone(),
        };
        let choice = match name {
            _ if !around.is_empty() => Choice::Around(&around),
            Some(name) => Choice::Named(name),
            None => Choice::Main,
        };
        context.records(source, Request { choice, pages: self.pages, timeout: self.timeout }).await
    }
}

async fn handles(context: &Context, tab: Option<&str>, name: &str) -> Result<Vec<u32>, Error> {
    let looking = async {
        let (tab, info, _) = context.take_tab(tab).await?;
        let snapshots = look(tab.as_ref(), &[], true).await?;
        let found =
            TabNotes::load(&context.app.home, &info.id).memory.refs.find(name, &snapshots)?;
        Ok(handles_around(found.snapshot_in(&snapshots)?, found.node))
    };
    context.within(crate::Deadline::after(None)?, looking).await
}
