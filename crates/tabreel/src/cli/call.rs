//! `tabreel call`, for agents that have a shell and no MCP. It is held to an agent's rules.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tabreel_app::{App, Caller, Context, Error, Exit, operations};
use tabreel_home::decode;

use super::{Terminal, source};

#[derive(clap::Args)]
pub struct Arguments {
    /// The operation's name. None: list the operations with their arguments
    operation: Option<String>,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON")]
    arguments: Option<String>,
}

pub async fn run(arguments: Arguments, app: &Arc<App>, terminal: &Terminal) -> Result<Exit, Error> {
    let mut terminal = terminal.clone();
    terminal.json = true;
    match call(arguments, app, &terminal).await {
        Ok(output) => terminal.result(&output, String::new),
        Err(error) => Ok(terminal.fail(&error)),
    }
}

async fn call(
    Arguments { operation, arguments }: Arguments,
    app: &Arc<App>,
    terminal: &Terminal,
) -> Result<Value, Error> {
    let Some(name) = operation else {
        let described = operations::ALL.iter().map(|operation| {
            json!({ "name": operation.name, "description": operation.description, "arguments": (operation.input_schema)() })
        });
        return Ok(json!({ "operations": described.collect::<Vec<_>>() }));
    };
    let operation = operations::find(&name)?;
    let text = match arguments.as_deref() {
        Some("-") => decode(&source::load(Path::new("-")).await?).text.into_owned(),
        given => given.unwrap_or("{}").to_owned(),
    };
    let arguments = serde_json::from_str(&text).map_err(|error| {
        Error::usage(
            format!("the arguments are not JSON: {error}"),
            r#"Quote them, as in '{"url": "https://example.com"}'."#,
        )
    })?;
    let showing = terminal.clone();
    let context = Context::new(app.clone(), Caller::Http, move |progress| showing.show(progress));
    let outcome = (operation.call)(context, arguments).await;
    terminal.end_progress();
    Ok(outcome?.json)
}
