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

mod library;
mod scripts;
mod settings;
mod tabs;

use tabreel_app::Definition;

use crate::Context;
pub(crate) use tabs::Card;

pub const ALL: &[Definition<Context>] = &[
    Definition::of::<tabs::ShowPage>(),
    Definition::of::<tabs::ShowPanel>(),
    Definition::of::<tabs::SaveCard>(),
    Definition::of::<tabs::AskAboutCard>(),
    Definition::of::<library::TagGem>(),
    Definition::of::<library::DeleteGem>(),
    Definition::of::<library::RestoreGem>(),
    Definition::of::<library::ImportLibrary>(),
    Definition::of::<library::ExportLibrary>(),
    Definition::of::<settings::ChangeSettings>(),
    Definition::of::<settings::ChangeSites>(),
    Definition::of::<settings::Doctor>(),
    Definition::of::<settings::SetUp>(),
    Definition::of::<scripts::OpenScript>(),
    Definition::of::<scripts::OpenSample>(),
    Definition::of::<scripts::EditScript>(),
    Definition::of::<scripts::Control>(),
    Definition::of::<scripts::AskAssistant>(),
    Definition::of::<scripts::ListRuns>(),
    Definition::of::<scripts::RunPicture>(),
];
