//! Each script's conversation with the assistant, as it is stored.

use tabreel_app::Error;
use tabreel_app::scripts::ScriptFile;
use tabreel_assistant::{Conversation, Entry};
use tabreel_home::Home;

use crate::Studio;

const CUT_OFF: &str = "Tabreel was closed before this answer had ended.";

pub fn load(file: &ScriptFile) -> Conversation {
    let text = Home::read(&file.conversation_path()).unwrap_or_default();
    let mut conversation: Conversation = serde_json::from_str(&text).unwrap_or_default();
    let is_noted = matches!(conversation.entries.last(), Some(Entry::Notice { .. }));
    if conversation.unanswered.is_some() && !is_noted {
        conversation.note_cut_off(CUT_OFF);
    }
    conversation
}

pub fn store(studio: &Studio, file: &ScriptFile) {
    let text = serde_json::to_vec(&*studio.conversation.borrow()).map_err(Error::internal);
    if let Err(error) = text.and_then(|text| Home::write(&file.conversation_path(), &text)) {
        studio.change(|state| state.error = Some(error));
    }
}
