use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::Warning;
use tabreel_app::setup::{self, Check};
use tabreel_home::{Setting, SettingKind, Settings, Sites};
use tabreel_model::Model;

/// With no name, it only lists them.
#[derive(Deserialize, JsonSchema)]
pub struct ChangeSettings {
    name: Option<String>,
    #[serde(default)]
    value: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownSetting {
    name: &'static str,
    kind: SettingKind,
    about: &'static str,
    /// A key's is only ever `(set)`.
    value: Option<String>,
    /// The variable or the flag that the value comes from, whatever is stored.
    overridden_by: Option<&'static str>,
}

operation!("settings", ChangeSettings -> Vec<ShownSetting>, |self, context| {
    if let Some(name) = self.name {
        Setting::named(&name)?.set(&context.app.home, &self.value)?;
    }
    let flags = &context.app.flags;
    let shown = |(setting @ Setting { name, kind, about, .. }, value): (Setting, _)| {
        let flag = match name {
            "model" => flags.model.clone().map(|value| ("--model", value)),
            "cdp" => flags.cdp.clone().map(|value| ("--cdp", value)),
            _ => None,
        };
        let (flag, given) = flag.unzip();
        ShownSetting { name, kind, about, value: given.or(value), overridden_by: setting.overridden_by().or(flag) }
    };
    Ok(Settings::shown(&context.app.home)?.into_iter().map(shown).collect())
});

#[derive(Deserialize, JsonSchema)]
pub struct ListModels {
    provider: String,
}

operation!("list_models", ListModels -> Vec<String>, |self, context| {
    Ok(Model::offered_by(&self.provider, &context.app.settings()?.model_config()).await?)
});

/// Returns the name of the model that answered.
#[derive(Deserialize, JsonSchema)]
pub struct TestModel {}

operation!("test_model", TestModel -> String, |self, context| {
    Ok(Model::test(&context.app.settings()?.model_config()).await?)
});

#[derive(Deserialize, JsonSchema)]
pub struct ChangeSites {
    change: Option<Change>,
    #[serde(default)]
    site: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Change {
    Allow,
    Block,
    Forget,
}

operation!("sites", ChangeSites -> Sites, |self, context| {
    let home = &context.app.home;
    match self.change {
        None => Sites::load(home),
        Some(Change::Allow) => Sites::allow(home, &self.site),
        Some(Change::Block) => Sites::block(home, &self.site),
        Some(Change::Forget) => Sites::forget(home, &self.site),
    }
});

#[derive(Deserialize, JsonSchema)]
pub struct Doctor {}

operation!("doctor", Doctor -> Vec<Check>, |self, context| { Ok(setup::check_all(&context.app).await) });

#[derive(Deserialize, JsonSchema)]
pub struct SetUp {}

#[derive(Serialize, JsonSchema)]
pub struct Prepared {
    extension_dir: PathBuf,
    /// Only where there is a Firefox.
    firefox_extension: Option<PathBuf>,
    warnings: Vec<Warning>,
}

operation!("set_up", SetUp -> Prepared, |self, context| {
    let installed = setup::install(&context.app.home, None, None).await?;
    Ok(Prepared { extension_dir: installed.extension_dir, firefox_extension: installed.firefox_extension, warnings: installed.warnings })
});
