//! A page's list as a table.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::Error;
use tabreel_app::operations::ExtractRecords;
use tabreel_app::records::{Found, Records, Table};

use crate::Context;
use crate::state::MOST_SHOWN;

#[derive(Clone)]
pub struct Listed {
    /// What its file is called.
    pub name: String,
    pub table: Arc<Table>,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownTable {
    /// What it is downloaded by.
    id: String,
    /// It has all the pages that were asked for, and the list has more.
    goes_on: bool,
    /// With only the first rows.
    #[serde(flatten)]
    records: Records,
}

#[derive(Deserialize, JsonSchema)]
pub struct ShowTable {
    list: ExtractRecords,
}

operation!("show_table", ShowTable -> ShownTable, |self, context| {
    let Found { table, about: mut records, is_as_asked, .. } = collect(context, self.list).await?;
    let goes_on = is_as_asked && !records.complete;
    records.warnings.retain(|warning| !(goes_on && warning.incomplete));
    records.rows = table.objects().take(MOST_SHOWN).collect();
    let address = records.url.as_deref().and_then(|url| tabreel_home::parse_address(url).ok());
    let name = address.as_ref().and_then(|url| url.host_str()).unwrap_or("page");
    let listed = Listed { name: format!("List from {name}"), table: Arc::new(table) };
    Ok(ShownTable { id: context.studio.tables.add(listed)?, goes_on, records })
});

/// All of it, as Markdown.
#[derive(Deserialize, JsonSchema)]
pub struct TableText {
    id: String,
}

operation!("table_text", TableText -> String, |self, context| {
    Ok(context.studio.tables.get(&self.id, "table")?.table.markdown())
});

/// One page of a list in the live view: the one of this name, or else the one around the picked element, or else the main one.
#[derive(Deserialize, JsonSchema)]
pub struct ShowLiveList {
    list: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct LiveList {
    table: ShownTable,
    /// A step need not name the main list, and so finds it after a redesign too.
    is_main: bool,
}

operation!("live_list", ShowLiveList -> LiveList, |self, context| {
    let main = ExtractRecords { tab: Some(context.studio.shown_tab()?), pages: Some(1), ..Default::default() };
    let picked = context.studio.state.borrow().picked.as_ref().map(|picked| picked.around.clone());
    let around = picked.filter(|_| self.list.is_none()).unwrap_or_default();
    let is_unchosen = around.is_empty() && self.list.is_none();
    let table = ShowTable { list: ExtractRecords { r#ref: self.list, around, ..main.clone() } }.run(context).await?;
    let is_main = is_unchosen || collect(context, main).await.is_ok_and(|main| main.about.list == table.records.list);
    Ok(LiveList { table, is_main })
});

async fn collect(context: &Context, list: ExtractRecords) -> Result<Found, Error> {
    let source = list.source()?;
    list.collect(context, source).await
}
