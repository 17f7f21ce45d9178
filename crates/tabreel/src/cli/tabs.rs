//! `tabreel tabs`.

use std::sync::Arc;

use tabreel_app::operations::{ListTabs, ListedTab};
use tabreel_app::{App, Error, Exit, Operation};

use super::Terminal;

const TITLE_WIDTH: usize = 48;

pub async fn run(app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let listed = ListTabs {}.run(&terminal.context(app)).await?;
    terminal.end_progress();
    terminal.result(&listed, || listed.tabs.iter().map(row).collect())
}

fn row(tab: &ListedTab) -> String {
    let mut title: String = tab.title.chars().take(TITLE_WIDTH).collect();
    if title.len() < tab.title.len() {
        title.pop();
        title.push('…');
    }
    let (mark, asleep) =
        (if tab.active { '*' } else { ' ' }, if tab.discarded { "  (asleep)" } else { "" });
    format!("{mark} {}  {title:TITLE_WIDTH$}  {}{asleep}\n", tab.id, tab.url)
}
