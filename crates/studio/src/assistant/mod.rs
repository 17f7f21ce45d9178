//! The open script's conversation with the assistant.

mod tools;

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabreel_app::operations::Validation;
use tabreel_app::scripts::ScriptFile;
use tabreel_app::{Error, ErrorKind};
use tabreel_assistant::{Entry, Prices, Situation, Turn, answer};
use tabreel_browser::{Guard, TabId};
use tabreel_model::Model;
use tokio_util::task::AbortOnDropHandle;

use crate::conversation::store;
use crate::outline::outline;
use crate::state::Mode;
use crate::workspace::Workspace;
use crate::{Context, Studio};
use tools::ScriptTools;

const DEFAULT_BUDGET_CENTS: u32 = 100;
/// What an answer has said in this time is all that a crash can lose.
const STORE_EVERY: Duration = Duration::from_millis(250);

/// Something that the assistant remarks on unasked, if there is a model. One on another machine
/// is told nothing until the user has written to it in this conversation.
#[derive(Clone, Copy)]
pub enum Trigger {
    Failure,
    WeakStep,
}

impl Trigger {
    pub fn fire(self, studio: &Arc<Studio>) {
        let question = match self {
            Self::Failure => {
                "The run has just failed, and I can see its fix cards. Say briefly why it failed, and which fix you would choose."
            }
            Self::WeakStep => {
                "The step that I have just recorded has only weak locators. Say briefly what would be sturdier."
            }
        };
        let context = studio.detached();
        tokio::spawn(async move {
            if may_speak_up(&context.studio).await
                && let Ok(mut workspace) = context.workspace().await
                && !context.studio.state.borrow().is_answering
            {
                workspace.ask(&context, question.to_owned(), true);
            }
        });
    }
}

impl Workspace {
    pub fn ask(&mut self, context: &Context, question: String, is_unasked: bool) {
        let (context, file) = (context.studio.detached(), self.editor.file.clone());
        // A person may well repeat in a question what they have typed into the page.
        let tab = context.studio.shown_tab().ok().and_then(|tab| TabId::parse(&tab));
        let redactor = tab.map(|tab| context.anonymous_policy().redactor(&tab));
        let question = redactor.unwrap_or_default().text(&question);
        let studio = &context.studio;
        if !is_unasked {
            studio.conversation.send_modify(|talk| {
                talk.entries.push(Entry::User { text: question.clone() });
                talk.unanswered = Some(question.clone());
            });
            store(studio, &file);
        }
        studio.change(|state| state.is_answering = true);
        self.answering = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let ended = tokio::select! {
                ended = converse(&context, &file, &question) => ended,
                () = keep_storing(&context.studio, &file) => Ok(()),
            };
            match ended {
                Ok(()) => context.studio.conversation.send_modify(|talk| talk.unanswered = None),
                Err(error) if is_unasked && error.kind == ErrorKind::NoModel => {}
                Err(error) => {
                    let text = without_model(&error, &file);
                    context.studio.conversation.send_modify(|talk| talk.note_cut_off(&text));
                }
            }
            store(&context.studio, &file);
            context.studio.change(|state| state.is_answering = false);
        })));
    }

    pub async fn stop_answer(&mut self, studio: &Studio) {
        let Some(task) = self.answering.take() else { return };
        task.abort();
        if task.await.is_err() {
            studio.conversation.send_modify(|talk| talk.note_cut_off("Stopped."));
            studio.change(|state| state.is_answering = false);
            store(studio, &self.editor.file);
        }
    }
}

async fn keep_storing(studio: &Studio, file: &ScriptFile) {
    let mut conversation = studio.conversation.subscribe();
    while conversation.changed().await.is_ok() {
        store(studio, file);
        tokio::time::sleep(STORE_EVERY).await;
    }
}

async fn may_speak_up(studio: &Studio) -> bool {
    let is_users = |entry: &Entry| matches!(entry, Entry::User { .. });
    if studio.conversation.borrow().entries.iter().any(is_users) {
        return true;
    }
    let Ok(settings) = studio.app.settings() else { return false };
    matches!(Model::connect_local(&settings.model_config()).await, Ok(Some(_)))
}

async fn converse(context: &Context, file: &ScriptFile, question: &str) -> Result<(), Error> {
    let settings = context.app.settings()?;
    let model = Model::connect(&settings.model_config()).await?;
    let prices = settings
        .model_prices
        .as_deref()
        .and_then(Prices::parse)
        .unwrap_or(Prices::of(model.name()));
    let budget = f64::from(settings.assistant_budget_cents.unwrap_or(DEFAULT_BUDGET_CENTS)) / 100.0;
    let situation = situation(context, file).await?;
    let tools = ScriptTools::new(context, file.clone());
    Ok(answer(
        Turn {
            model: &model,
            tools: &tools,
            prices,
            budget,
            conversation: &context.studio.conversation,
        },
        question,
        situation,
    )
    .await?)
}

async fn situation(context: &Context, file: &ScriptFile) -> Result<Situation, Error> {
    let (studio, mut page) = (&context.studio, None);
    let is_free = studio.state.borrow().mode != Mode::Running;
    if let Some(tab) = studio.shown_tab().ok().filter(|_| is_free) {
        page = outline(context, &tab).await.ok();
    }
    let failures = context.app.runs(Some(file), 30).await?.into_iter().rev().filter_map(|run| {
        let failure = run.result.get("failure").filter(|failure| failure.is_object())?;
        let fixes: Vec<_> = failure["suggested_fixes"].as_array()?.iter().map(|fix| &fix["description"]).collect();
        let told = ["step_index", "message", "possible_causes", "page_state_hint"].map(|key| (key.to_owned(), failure[key].clone()));
        let told = json!({ "at": format!("{:.0}", run.started), "failure": serde_json::Map::from_iter(told), "fix_cards": fixes });
        Some(told.to_string())
    });
    let element = studio.state.borrow().picked.as_ref().map(|picked| picked.analysis.clone());
    Ok(Situation { script: file.text()?, page, element, failures: failures.collect() })
}

/// What the tools can say by themselves.
fn without_model(error: &Error, file: &ScriptFile) -> String {
    let problems = Validation::of(file).map(|validation| validation.problems).unwrap_or_default();
    let more = (problems.len() > 5).then(|| format!("\n- And {} more.", problems.len() - 5));
    let lines: String = problems
        .iter()
        .take(5)
        .map(|problem| format!("\n- {}. {}", problem.message, problem.suggestion))
        .chain(more)
        .collect();
    let own = if lines.is_empty() {
        "Checking the script finds nothing wrong.".to_owned()
    } else {
        format!("Checking the script finds:{lines}")
    };
    let trouble = match error.kind {
        ErrorKind::NoModel | ErrorKind::ModelKey | ErrorKind::ModelConfig => {
            "No model is ready. Choose one under Settings, and test it there.".to_owned()
        }
        _ => format!("The model could not answer: {error}. {}", error.hint),
    };
    format!("{trouble}\n\nLocator cards and fix cards work without it. {own}")
}
