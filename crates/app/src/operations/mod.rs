//! The operations, one to a file.

mod act;
mod analyze_element;
mod analyze_page;
mod ask_library;
mod capture_claude_conversation;
mod check_accessibility_permission;
mod close_tab;
mod create_script;
mod diagnose_failure;
pub mod element;
mod evaluate;
mod extract_records;
mod find_elements;
mod for_models;
mod generate_locators;
mod get_gem;
mod get_script;
mod inspect_tab;
mod list_changes;
mod list_scripts;
mod list_tabs;
mod modify_script;
mod open_tab;
mod process_chrome_tab;
mod read_page;
mod run_script;
mod save_actions;
mod screenshot;
mod search_library;
mod status;
mod suggest_step;
mod validate_script;

pub use act::Act;
pub use analyze_element::AnalyzeElement;
pub use analyze_page::AnalyzePage;
pub use ask_library::{AnswerSource, LibraryAnswer};
pub use capture_claude_conversation::CaptureClaudeConversation;
pub use check_accessibility_permission::{CheckAccessibilityPermission, Permission};
pub use close_tab::CloseTab;
pub use create_script::CreateScript;
pub use diagnose_failure::DiagnoseFailure;
pub use evaluate::Evaluate;
pub use extract_records::ExtractRecords;
pub use find_elements::FindElements;
pub use generate_locators::GenerateLocators;
pub use get_gem::{GetGem, ShownGem};
pub use get_script::GetScript;
pub use inspect_tab::InspectTab;
pub use list_changes::ListChanges;
pub use list_scripts::{ListScripts, Scripts};
pub use list_tabs::{ListTabs, ListedTab, Tabs};
pub use modify_script::ModifyScript;
pub use open_tab::OpenTab;
pub use process_chrome_tab::{Analysis, ProcessChromeTab};
pub use process_chrome_tab::{Material, answer, draft_of};
pub use read_page::{ReadPage, Route};
pub use run_script::RunScript;
pub use save_actions::SaveActions;
pub use screenshot::{Picture, Screenshot};
pub use search_library::{FoundPassage, GemHeading, Gems, ListedGem, SearchLibrary};
pub use status::{Report, Status};
pub use suggest_step::SuggestStep;
pub use validate_script::{ValidateScript, Validation};

use crate::{Definition, Error, ErrorKind};

pub const ALL: &[Definition] = &[
    Definition::of::<Status>(),
    Definition::of::<ListTabs>(),
    Definition::of::<ReadPage>(),
    Definition::of::<ExtractRecords>(),
    Definition::of::<ProcessChromeTab>(),
    Definition::of::<Screenshot>(),
    Definition::of::<OpenTab>(),
    Definition::of::<CloseTab>(),
    Definition::of::<FindElements>(),
    Definition::of::<Act>(),
    Definition::of::<InspectTab>(),
    Definition::of::<Evaluate>(),
    Definition::of::<CaptureClaudeConversation>(),
    Definition::of::<CheckAccessibilityPermission>(),
    Definition::of::<SearchLibrary>(),
    Definition::of::<GetGem>(),
    Definition::of::<ListChanges>(),
    Definition::of::<AnalyzePage>(),
    Definition::of::<AnalyzeElement>(),
    Definition::of::<GenerateLocators>(),
    Definition::of::<SuggestStep>(),
    Definition::of::<ValidateScript>(),
    Definition::of::<DiagnoseFailure>(),
    Definition::of::<GetScript>(),
    Definition::of::<ModifyScript>(),
    Definition::of::<ListScripts>(),
    Definition::of::<CreateScript>(),
    Definition::of::<RunScript>(),
    Definition::of::<SaveActions>(),
];

pub fn find(name: &str) -> Result<&'static Definition, Error> {
    ALL.iter().find(|definition| definition.name == name).ok_or_else(|| {
        let names: Vec<_> = ALL.iter().map(|definition| definition.name).collect();
        let hint = format!("The operations are {}.", names.join(", "));
        Error::new(
            ErrorKind::UnknownOperation,
            format!("there is no operation called {name:?}"),
            hint,
        )
    })
}
