//! A conversation as it is shown and stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Spending;
use crate::history::History;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub entries: Vec<Entry>,
    pub spending: Spending,
    /// The question of a turn that has not ended. A stored conversation that has one was cut off.
    pub unanswered: Option<String>,
    /// What the person has started afresh from.
    pub earlier: Option<Box<Conversation>>,
    pub(crate) history: History,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    User {
        text: String,
    },
    /// Markdown.
    Assistant {
        text: String,
    },
    Tool {
        name: String,
        state: ToolState,
    },
    Card {
        card: Card,
        is_applied: bool,
        /// What it did when it was last applied.
        #[serde(default)]
        #[schemars(skip)]
        effect: Option<Box<Effect>>,
    },
    /// From Tabreel itself.
    Notice {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToolState {
    Running,
    Done,
    Failed,
}

/// A change that the person may apply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Card {
    pub title: String,
    pub edit: Value,
    /// The step that was at its place, which has to be there still.
    pub before: Value,
    /// Each list of steps on the way to its place, as it was when the card was made: a hash for each step.
    #[serde(default)]
    #[schemars(skip)]
    pub lists: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// The script's versions before and after.
    pub versions: [String; 2],
    /// The hash of the step that it wrote.
    pub step: String,
}

impl Conversation {
    pub fn notice(&mut self, text: impl Into<String>) {
        self.entries.push(Entry::Notice { text: text.into() });
    }

    /// After a turn was cut off. The model is told what the person saw of its answer.
    pub fn note_cut_off(&mut self, why: &str) {
        match self.entries.last_mut() {
            Some(Entry::Tool { state: state @ ToolState::Running, .. }) => {
                *state = ToolState::Failed
            }
            Some(Entry::Assistant { text }) => {
                self.history.add_answer(format!("{text} [stopped]"), Vec::new(), Vec::new())
            }
            _ => {}
        }
        self.notice(why);
    }

    /// The conversation so far is kept, for [`Self::go_back`].
    pub fn start_afresh(&mut self) {
        if !self.entries.is_empty() {
            let earlier = Self { earlier: None, ..std::mem::take(self) };
            self.earlier = Some(Box::new(earlier));
        }
    }

    /// Changes places with the earlier conversation, so that neither is lost.
    pub fn go_back(&mut self) {
        if let Some(earlier) = self.earlier.take() {
            let later = std::mem::replace(self, *earlier);
            self.earlier = (!later.entries.is_empty()).then(|| Box::new(later));
        }
    }

    /// Undo or redo has taken the script from one version to another, and so may have undone or redone a card.
    pub fn follow_script(&mut self, from: &str, to: &str) {
        for entry in &mut self.entries {
            if let Entry::Card { is_applied, effect: Some(effect), .. } = entry {
                let versions = &effect.versions;
                *is_applied = *versions == [from, to] || *is_applied && *versions != [to, from];
            }
        }
        self.earlier.iter_mut().for_each(|earlier| earlier.follow_script(from, to));
    }

    pub(crate) fn extend_answer(&mut self, more: &str) {
        match self.entries.last_mut() {
            Some(Entry::Assistant { text }) => *text += more,
            _ if more.trim().is_empty() => {}
            _ => self.entries.push(Entry::Assistant { text: more.to_owned() }),
        }
    }
}
