//! Each script's conversation with the assistant, as it is stored.

use std::path::PathBuf;

use tabreel_app::Error;
use tabreel_app::scripts::ScriptFile;
use tabreel_assistant::Conversation;
use tabreel_home::Home;

use crate::Studio;

pub fn load(home: &Home, file: &ScriptFile) -> Conversation {
    Home::read(&place(home, file))
        .ok()
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default()
}

pub fn store(studio: &Studio, file: &ScriptFile) {
    let text = serde_json::to_vec(&*studio.conversation.borrow()).map_err(Error::internal);
    if let Err(error) = text.and_then(|text| Home::write(&place(&studio.app.home, file), &text)) {
        studio.change(|state| state.error = Some(error));
    }
}

fn place(home: &Home, file: &ScriptFile) -> PathBuf {
    home.data.join("conversations").join(format!("{}.json", file.name))
}
