//! Putting a run's variables into what its steps say.

use tabreel_script::{Action, Condition, Quoting, Variables, names_in};

use super::Run;
use crate::Error;
use crate::execute::Prepared;

impl Run<'_> {
    pub(super) fn fill(&self, template: &str, quoting: Quoting) -> Result<String, Error> {
        self.job.variables.fill(template, quoting).map_err(Error::unset)
    }

    /// Only what is typed may hold a secret.
    pub(super) async fn prepare(&self, action: &Action) -> Result<Prepared, Error> {
        let mut prepared = Prepared::from(action.clone());
        let quoting =
            if matches!(action, Action::Navigate(_)) { Quoting::Url } else { Quoting::Text };
        for text in prepared.action.texts_mut() {
            let secrets = self.job.secrets.among(names_in(text).filter(|_| action.is_typed()));
            let secrets = secrets.current(self.tab()).await?;
            let hidden =
                secrets.0.iter().map(|(name, secret)| (name.clone(), secret.value.clone().into()));
            let plain = names_in(text).filter_map(|name| {
                Some((name.to_owned(), self.job.variables.0.get(name)?.clone()))
            });
            let variables = Variables(hidden.chain(plain).collect());
            *text = variables.fill(text, quoting).map_err(Error::unset)?;
            prepared.secrets.0.extend(secrets.0);
        }
        if let Action::Amend { phrase: Some(phrase), .. } = &mut prepared.action {
            *phrase = self.fill(phrase, Quoting::Text)?;
        }
        if let Action::Upload(names) = &prepared.action {
            let files = names.iter().map(|name| self.job.environment.read_file(name));
            prepared.files = files.collect::<Result<_, _>>()?;
        }
        Ok(prepared)
    }

    /// It types a one-time code, which must not grow old while its field is awaited.
    pub(super) fn types_code(&self, action: &Action) -> bool {
        let mut action = action.clone();
        action.texts_mut().iter().any(|text| self.job.secrets.among(names_in(text)).has_seed())
    }

    pub(super) fn fill_path(&self, template: &str) -> Result<String, Error> {
        self.fill(template, Quoting::FileName)
    }

    pub(super) fn fill_condition(&self, condition: &Condition) -> Result<Condition, Error> {
        let locator = |locator| self.job.variables.fill_locator(locator).map_err(Error::unset);
        let each = |parts: &[Condition]| {
            parts.iter().map(|part| self.fill_condition(part)).collect::<Result<_, _>>()
        };
        Ok(match condition {
            Condition::Visible(what) => Condition::Visible(locator(what)?),
            Condition::Exists(what) => Condition::Exists(locator(what)?),
            Condition::UrlContains(part) => {
                let spellings = [Quoting::Text, Quoting::Url]
                    .map(|quoting| self.fill(part, quoting).map(Condition::UrlContains));
                Condition::Any(spellings.into_iter().collect::<Result<_, _>>()?)
            }
            Condition::UrlMatches(pattern) => {
                Condition::UrlMatches(self.fill(pattern, Quoting::Regex)?)
            }
            Condition::TextContains { within, text } => Condition::TextContains {
                within: within.as_ref().map(locator).transpose()?,
                text: self.fill(text, Quoting::Text)?,
            },
            Condition::JavaScript(code) => {
                Condition::JavaScript(self.fill(code, Quoting::JavaScript)?)
            }
            Condition::Any(parts) => Condition::Any(each(parts)?),
            Condition::All(parts) => Condition::All(each(parts)?),
            Condition::Not(inner) => Condition::Not(Box::new(self.fill_condition(inner)?)),
        })
    }
}
