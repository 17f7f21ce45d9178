use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tabreel_home::parse_address;
use tabreel_script::drop_passwords;

use crate::scripts::ScriptFile;
use crate::{Context, Effect, Error, Group, Operation, Success};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateScript {
    /// A new name.
    pub script: String,
    pub start_url: String,
    /// {name: {type: string|number|boolean|select|secret, default?}}, used as {{name}}.
    pub inputs: Option<Map<String, Value>>,
    /// Such as {fill: "City", value: "{{city}}", locators: [{label: "City"}]}.
    #[serde(default)]
    pub steps: Vec<Map<String, Value>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Created {
    pub status: Success,
    pub script: String,
    pub file: String,
    pub step_count: usize,
    pub warnings: Vec<String>,
}

impl Operation for CreateScript {
    const NAME: &str = "create_script";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "Write a new script.";
    const EFFECT: Effect = Effect::Adds;
    const MEETS_PAGES: bool = false;
    type Output = Created;

    async fn run(self, context: &Context) -> Result<Created, Error> {
        let file = ScriptFile::named(&context.app.home, &self.script)?;
        context.may_change_script(&file)?;
        let mut data = json!({ "name": file.name, "version": "2.0.0", "start_url": with_scheme(&self.start_url) });
        self.inputs
            .into_iter()
            .filter(|inputs| !inputs.is_empty())
            .for_each(|inputs| data["inputs"] = inputs.into());
        data["steps"] = json!(self.steps);
        let had_password = drop_passwords(&mut data);
        context.may_use_javascript(&data)?;
        let document = file.document_of(&data)?;
        let checked = document.check();
        if let (None, Some(problem)) = (&checked.script, checked.problems.first()) {
            return Err(Error::usage(
                format!("the script was not written: {}", problem.message),
                &problem.suggestion,
            ));
        }
        context.app.free_name(&file).await?;
        let _editing = context.app.home.lock()?;
        file.must_be_new().and_then(|()| file.write(&document))?;
        file.write_lock(&Default::default())?;
        file.remember(&context.app.home, &tabreel_script::text(&data["name"]), Default::default())?;
        let dropped = had_password
            .then(|| "the user name and password in an address were left out".to_owned());
        let warnings =
            checked.problems.into_iter().map(|problem| problem.message).chain(dropped).collect();
        Ok(Created {
            status: Success::Success,
            file: file.path.display().to_string(),
            script: file.name,
            step_count: self.steps.len(),
            warnings,
        })
    }
}

/// Only the scheme is taken from the parsed address, in which `{{variables}}` are escaped.
fn with_scheme(address: &str) -> String {
    let address = address.trim();
    let lacks = |scheme: &str| {
        matches!(scheme, "http" | "https")
            && !address.starts_with("{{")
            && !address.to_lowercase().starts_with(&format!("{scheme}:"))
    };
    match parse_address(address) {
        Ok(url) if lacks(url.scheme()) => format!("{}://{address}", url.scheme()),
        _ => address.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::with_scheme;

    #[test]
    fn a_start_gets_the_scheme_that_any_address_would() {
        assert_eq!(with_scheme("localhost:3000"), "http://localhost:3000");
        assert_eq!(with_scheme(" example.com/{{id}}"), "https://example.com/{{id}}");
        for whole in ["HTTP://example.com", "{{site}}/a", "about:blank", "two words"] {
            assert_eq!(with_scheme(whole), whole);
        }
    }
}
