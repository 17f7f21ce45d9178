//! The operations that are for the user alone. No token, and so no agent, reaches them.

/// Defines an operation of this group.
macro_rules! operation {
    ($name:literal, $request:ident -> $output:ty, |$own:tt, $context:ident| $body:block) => {
        impl tabreel_app::Operation<crate::Context> for $request {
            const NAME: &str = $name;
            const GROUP: tabreel_app::Group = tabreel_app::Group::Studio;
            const DESCRIPTION: &str = "";
            type Output = $output;

            async fn run($own, $context: &crate::Context) -> Result<$output, tabreel_app::Error> $body
        }
    };
}

mod batches;
mod crawling;
mod downloads;
mod filing;
mod jobs;
mod library;
mod lists;
mod logins;
mod runs;
mod scripts;
mod settings;
mod tabs;
mod transfer;

use tabreel_app::{Definition, Progress};

use crate::Context;
pub(crate) use downloads::Download;
pub(crate) use lists::Listed;
pub(crate) use tabs::Card;

pub const ALL: &[Definition<Context>] = &[
    Definition::of::<tabs::UserTabs>(),
    Definition::of::<tabs::ShowPage>(),
    Definition::of::<tabs::ShowPanel>(),
    Definition::of::<tabs::SaveCard>(),
    Definition::of::<tabs::AskAboutCard>(),
    Definition::of::<lists::ShowTable>(),
    Definition::of::<lists::TableText>(),
    Definition::of::<lists::ShowLiveList>(),
    Definition::of::<jobs::ListJobs>(),
    Definition::of::<jobs::ShowJob>(),
    Definition::of::<jobs::AddWatch>(),
    Definition::of::<jobs::AddSchedule>(),
    Definition::of::<jobs::RunJob>(),
    Definition::of::<jobs::RetimeJob>(),
    Definition::of::<jobs::RemoveJob>(),
    Definition::of::<library::TagGem>(),
    Definition::of::<library::DeleteGem>(),
    Definition::of::<library::DeletedGems>(),
    Definition::of::<library::RestoreGem>(),
    Definition::of::<library::GemHistory>(),
    Definition::of::<library::GemVersion>(),
    Definition::of::<library::RestoreVersion>(),
    Definition::of::<library::SaveAnswer>(),
    Definition::of::<library::GemPictures>(),
    Definition::of::<library::ChangeHighlight>(),
    Definition::of::<library::AskLibrary>(),
    Definition::of::<transfer::ImportLibrary>(),
    Definition::of::<transfer::ExportLibrary>(),
    Definition::of::<transfer::UnreadBookmarks>(),
    Definition::of::<transfer::FetchBookmarks>(),
    Definition::of::<transfer::RestoreBackup>(),
    Definition::of::<crawling::SaveSite>(),
    Definition::of::<downloads::PrepareDownload>(),
    Definition::of::<downloads::DownloadPiece>(),
    Definition::of::<settings::ChangeSettings>(),
    Definition::of::<settings::ListModels>(),
    Definition::of::<settings::TestModel>(),
    Definition::of::<settings::ChangeSites>(),
    Definition::of::<settings::Doctor>(),
    Definition::of::<settings::SetUp>(),
    Definition::of::<logins::ListLogins>(),
    Definition::of::<logins::SetSecret>(),
    Definition::of::<logins::StorePassword>(),
    Definition::of::<logins::KeepLogin>(),
    Definition::of::<logins::LogIn>(),
    Definition::of::<filing::NewScript>(),
    Definition::of::<filing::OpenSample>(),
    Definition::of::<filing::RenameScript>(),
    Definition::of::<filing::DuplicateScript>(),
    Definition::of::<filing::DeleteScript>(),
    Definition::of::<filing::DeletedScripts>(),
    Definition::of::<filing::RestoreScript>(),
    Definition::of::<filing::ImportScript>(),
    Definition::of::<scripts::OpenScript>(),
    Definition::of::<scripts::EditScript>(),
    Definition::of::<scripts::Control>(),
    Definition::of::<scripts::AskAssistant>(),
    Definition::of::<runs::ListRuns>(),
    Definition::of::<runs::GetRun>(),
    Definition::of::<runs::RunPicture>(),
    Definition::of::<batches::ShowBatch>(),
    Definition::of::<batches::ChooseRows>(),
    Definition::of::<batches::StartBatch>(),
    Definition::of::<batches::StopBatch>(),
    Definition::of::<batches::ResetBatch>(),
];

/// Reports how far some work on the library has come.
fn percent(context: &Context) -> impl FnMut(u64, u64) + use<> {
    let context = context.clone();
    move |done, total| context.report(Progress::Note(format!("{}%", done * 100 / total.max(1))))
}
