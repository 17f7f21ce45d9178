//! Answering a question from the library's best passages. An agent has a model of its own, and
//! searches, so this is only for the command line and the Studio.

use schemars::JsonSchema;
use serde::Serialize;
use tabreel_model::{Event, Model, Source, estimate_tokens};

use super::for_models::given;
use super::search_library::{FoundPassage, GemHeading, SearchLibrary};
use crate::{Context, Error, Progress, Success, Warning, WarningKind};

const NO_ANSWER: &str = "The library has no answer to that.";
const GEMS: usize = 8;
const PASSAGES_OF_EACH: usize = 3;

#[derive(Debug, Serialize, JsonSchema)]
pub struct LibraryAnswer {
    pub status: Success,
    pub question: String,
    /// False if nothing matches well, or the model found no answer in what does.
    pub answered: bool,
    /// It cites its sources by their numbers, as in `[1]`.
    pub answer: String,
    /// As `provider/name`. None if no model was asked.
    pub model: Option<String>,
    /// The gems that match best, whether they are cited or not.
    pub sources: Vec<AnswerSource>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct AnswerSource {
    pub number: usize,
    pub cited: bool,
    #[serde(flatten)]
    pub gem: GemHeading,
    pub passages: Vec<FoundPassage>,
}

impl SearchLibrary {
    /// The query is the question. The answer is also reported as it is written.
    pub async fn answer(mut self, context: &Context) -> Result<LibraryAnswer, Error> {
        let question = given(&self.query).map(str::to_owned);
        let question = question.ok_or_else(|| Error::usage("no question was given", "Ask one."))?;
        self.limit = self.limit.or(Some(GEMS));
        let found = self.find(context, PASSAGES_OF_EACH - 1).await?;
        let sources = (1..).zip(found.hits.hits).map(|(number, hit)| AnswerSource {
            number,
            cited: false,
            gem: GemHeading::of(&hit.gem),
            passages: hit.passages.into_iter().map(FoundPassage::from).collect(),
        });
        let mut answer = LibraryAnswer {
            status: Success::Success,
            question,
            answered: false,
            answer: NO_ANSWER.to_owned(),
            model: None,
            sources: sources.collect(),
            warnings: found.warnings,
        };
        // Weak matches too, since a question may have other words than its answer.
        if !answer.sources.is_empty() {
            answer.ask_model(context).await?;
        }
        Ok(answer)
    }
}

impl LibraryAnswer {
    async fn ask_model(&mut self, context: &Context) -> Result<(), Error> {
        context.report(Progress::Asking);
        let model = Model::connect(&context.app.settings()?.model_config()).await?;
        fit(&mut self.sources, model.context_tokens() / 2);
        let prompt = format!(
            "The sources above are passages from the user's library, each with its number and its date. \
            Answer the question below from them alone. After each claim, cite the number of its source in square brackets. \
            If they do not hold the answer, reply with only this sentence: {NO_ANSWER}\n\nQuestion: {}",
            self.question
        );
        let on_event = |event| {
            if let Event::Text(text) = event {
                context.report(Progress::Text(text));
            }
        };
        let quoted: Vec<Source> = self.sources.iter().map(AnswerSource::quoted).collect();
        let reply = model.answer(&prompt, &quoted, &on_event).await?;
        let cited = citations(&reply.text);
        self.sources.iter_mut().for_each(|source| source.cited = cited.contains(&source.number));
        let has_citation = self.sources.iter().any(|source| source.cited);
        self.answered = has_citation || !reply.text.to_lowercase().contains("has no answer");
        let mut doubts = reply.warnings;
        if self.answered && !has_citation {
            doubts.push("The answer cites no gem, so check it against the sources.".to_owned());
        }
        self.warnings
            .extend(doubts.into_iter().map(|doubt| Warning::note(WarningKind::Model, doubt)));
        (self.answer, self.model) = (reply.text, Some(model.name().to_owned()));
        Ok(())
    }
}

impl AnswerSource {
    fn quoted(&self) -> Source {
        let day = self.gem.updated_at.split('T').next().unwrap_or_default();
        let texts: Vec<&str> = self.passages.iter().map(|passage| passage.text.as_str()).collect();
        Source {
            label: format!("[{}] {} ({day})", self.number, self.gem.title),
            text: texts.join("\n\n…\n\n"),
        }
    }
}

/// Further passages go first, and then the last gems.
fn fit(sources: &mut Vec<AnswerSource>, tokens: usize) {
    let size = |sources: &[AnswerSource]| -> usize {
        sources.iter().map(|source| estimate_tokens(&source.quoted().text) + 50).sum()
    };
    while size(sources) > tokens {
        let count = sources.len();
        match sources.iter_mut().rfind(|source| source.passages.len() > 1) {
            Some(source) => drop(source.passages.pop()),
            None if count > 1 => drop(sources.pop()),
            None => break,
        }
    }
}

/// The numbers in `[1]`, `[1, 2]` and `[source 3]`.
fn citations(answer: &str) -> Vec<usize> {
    let brackets =
        answer.split(['[', '【']).skip(1).filter_map(|rest| rest.split_once([']', '】']));
    let short = brackets.map(|(inside, _)| inside).filter(|inside| inside.len() <= 30);
    short
        .flat_map(|inside| inside.split(|c: char| !c.is_ascii_digit()))
        .filter_map(|it| it.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn citations_are_read_as_models_write_them() {
        assert_eq!(
            super::citations("In 2024 [1][3]. So [2, 5], [Source 4] and [a link](x) [6"),
            [1, 3, 2, 5, 4]
        );
    }
}
