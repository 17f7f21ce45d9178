//! What the Scripts screen shows.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tabreel_app::Error;
use tabreel_app::scripts::{PastRun, ScriptFile};
use tabreel_assistant::{Conversation, Entry, Spending};
use tabreel_home::Home;
use tabreel_locate::{Ranked, Stability};
use tabreel_runner::run::StepResult;
use tabreel_script::{Path, Pointer, Problem, Proposal};

use crate::fields::{self, Field};

/// Of a list. A download has all of it.
pub const MOST_SHOWN: usize = 200;

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct State {
    pub script: Option<Shown>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub mode: Mode,
    pub view: LiveView,
    /// The live view is where the last step leaves it, so steps recorded now would follow on.
    pub is_at_end: bool,
    pub picked: Option<Picked>,
    /// Each step's latest standing in this run, by its path.
    pub progress: BTreeMap<String, StepResult>,
    /// What a `pause` step asks.
    pub paused: Option<String>,
    pub run: Option<ShownRun>,
    /// The script's version when it ran, to which its fixes apply.
    pub run_version: String,
    /// From something that no request was waiting for.
    pub error: Option<Error>,
    pub is_answering: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Idle,
    Recording,
    Running,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Shown {
    pub name: String,
    /// The `name` inside it.
    pub title: String,
    pub profile: Option<String>,
    pub text: String,
    /// Changes with the text. An edit names the one that it was made to.
    pub version: String,
    pub start_url: String,
    pub inputs: Vec<Field>,
    /// Nested ones too, in order. Empty while the script has an error.
    pub steps: Vec<Row>,
    pub problems: Vec<Problem>,
    pub proposals: Vec<Proposal>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ShownRun {
    #[serde(flatten)]
    pub run: PastRun,
    /// How many items each list among the outputs has, of which only the first are here.
    pub lengths: BTreeMap<String, usize>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Row {
    pub path: Path,
    pub label: String,
    pub verb: &'static str,
    pub title: String,
    pub has_target: bool,
    /// As it is written.
    pub step: Value,
}

#[derive(Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct LiveView {
    pub tabs: Vec<LiveTab>,
    pub shown: usize,
    pub is_opening: bool,
    /// An alert, a confirm or a prompt: its type and its message.
    pub dialog: Option<[String; 2]>,
    /// A file field is waiting; true if it takes several.
    pub wants_files: Option<bool>,
    /// A `<select>`'s own list is not in the picture.
    pub choice: Option<Choice>,
}

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct LiveTab {
    pub id: String,
    pub title: String,
    pub url: String,
}

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct Choice {
    pub options: Vec<String>,
    pub area: [f64; 4],
}

/// An element that was picked, or just used in a recording.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Picked {
    pub name: String,
    /// The action that suits it.
    pub verb: &'static str,
    /// The step that was recorded for it.
    pub path: Option<Path>,
    pub area: Option<[f64; 4]>,
    pub within: Option<String>,
    pub cards: Vec<LocatorCard>,
    #[serde(skip)]
    pub pointer: Pointer,
    /// What the assistant is told of it.
    #[serde(skip)]
    pub analysis: String,
    #[serde(skip)]
    pub is_secret: bool,
    /// What finds the list that it is in.
    #[serde(skip)]
    pub around: Vec<u32>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct LocatorCard {
    pub locator: Value,
    pub stability: Stability,
    pub confidence: f64,
    pub reasoning: &'static str,
}

/// The conversation, less what only the model sees.
#[derive(Serialize, JsonSchema)]
pub struct Talk {
    pub entries: Vec<Entry>,
    pub spending: Spending,
    /// The question of an answer that was cut off, or is under way.
    pub unanswered: Option<String>,
    /// There is a conversation from before "Start afresh" to go back to.
    pub has_earlier: bool,
}

impl Talk {
    pub fn of(conversation: &Conversation) -> Self {
        let mut entries = conversation.entries.clone();
        for entry in &mut entries {
            if let Entry::Card { card, .. } = entry {
                card.lists.clear();
            }
        }
        let (unanswered, has_earlier) =
            (conversation.unanswered.clone(), conversation.earlier.is_some());
        Self { entries, spending: conversation.spending, unanswered, has_earlier }
    }
}

impl From<PastRun> for ShownRun {
    fn from(mut run: PastRun) -> Self {
        let mut lengths = BTreeMap::new();
        for (name, output) in &mut run.result.outputs {
            if let Value::Array(items) = output {
                *items = crate::tables::joined(std::mem::take(items));
                lengths.insert(name.clone(), items.len());
                items.truncate(MOST_SHOWN);
            }
        }
        Self { run, lengths }
    }
}

impl Shown {
    pub fn of(home: &Home, file: &ScriptFile) -> Result<Self, Error> {
        let (text, parsed) = (file.text()?, file.parse()?);
        let (name, title, version) = (file.name.clone(), file.title(), version_of(&text));
        let mut shown = Self { name, title, version, text, ..Self::default() };
        let document = match parsed {
            Ok(document) => fields::declared(home, document),
            Err(problem) => return Ok(Self { problems: vec![problem], ..shown }),
        };
        let checked = document.check();
        shown.problems = checked.problems;
        let Some(script) = checked.script else { return Ok(shown) };
        let inputs = fields::of(home, file, &script, &document.data, &checked.variables)?;
        let row = |step: &tabreel_script::Step| Row {
            path: step.path.clone(),
            label: step.path.label(),
            verb: step.verb,
            title: step.title.clone(),
            has_target: step.target().is_some(),
            step: document.data.pointer(&step.path.pointer()).cloned().unwrap_or_default(),
        };
        let (steps, proposals) = (
            script.all_steps().into_iter().map(row).collect(),
            file.lock()?.proposals(&script, &document.data),
        );
        Ok(Self {
            steps,
            proposals,
            start_url: script.start_url,
            profile: script.profile,
            inputs,
            ..shown
        })
    }
}

impl Picked {
    pub fn of(pointer: Pointer, verb: &'static str) -> Self {
        let card = |written: &Value| {
            let Ranked { stability, confidence, reasoning, .. } =
                Ranked::of(tabreel_script::locator(written)?);
            Some(LocatorCard { locator: written.clone(), stability, confidence, reasoning })
        };
        let (cards, analysis) = (
            pointer.locators.iter().filter_map(card).collect(),
            pointer.applied_to(&serde_json::json!({ verb: pointer.name })).to_string(),
        );
        Self {
            name: pointer.name.clone(),
            within: pointer.within.clone(),
            verb,
            path: None,
            area: None,
            cards,
            pointer,
            analysis,
            is_secret: false,
            around: Vec::new(),
        }
    }
}

pub fn version_of(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_is_not_utf8_is_shown_as_it_runs() {
        let folder = tempfile::tempdir().unwrap();
        let file = ScriptFile::named(&Home::at(folder.path()), "it").unwrap();
        let bytes = b"name: Caf\xe9\nstart_url: https://example.com\nsteps: []\n";
        Home::write(&file.path, bytes).unwrap();
        let text = Shown::of(&Home::at(folder.path()), &file).unwrap().text;
        assert!(!text.contains('\u{fffd}'), "{text}");
        assert_eq!(text, file.read().unwrap().text);
    }
}
