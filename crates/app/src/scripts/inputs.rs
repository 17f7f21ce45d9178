//! From what a caller gave to a run's variables and secrets.

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabreel_home::{Home, StoredSecrets};
use tabreel_runner::{Secret, Secrets, Totp};
use tabreel_script::{Input, InputKind, Variables, did_you_mean, text};

use crate::{Caller, Cause, Context, Error, ErrorKind};

/// Someone at a terminal.
pub trait Person: Send + Sync {
    /// For an input that is required and was not given.
    fn give(&self, input: &Input) -> Option<String>;

    /// Ends when they say to go on.
    fn go_on(&self, message: &str) -> BoxFuture<'static, ()>;
}

/// Refuses what a run would refuse. Returns the values that it would have, without the secrets.
pub fn check_inputs(
    context: &Context,
    inputs: &[Input],
    given: &Map<String, Value>,
) -> Result<Map<String, Value>, Error> {
    Ok(resolve(context, inputs, given, None)?.0.0.into_iter().collect())
}

pub fn resolve(
    context: &Context,
    inputs: &[Input],
    given: &Map<String, Value>,
    person: Option<&dyn Person>,
) -> Result<(Variables, Secrets), Error> {
    let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
    if let Some(unknown) = given.keys().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::usage(
            format!("the script has no input `{unknown}`"),
            did_you_mean(unknown, &names, "Its inputs are"),
        ));
    }
    let (mut variables, mut secrets) = (Variables::default(), Secrets::default());
    for input in inputs {
        let (name, is_secret) = (input.name.clone(), input.kind == InputKind::Secret);
        let variable = format!("TABREEL_SECRET_{}", name.to_uppercase().replace(['-', ' '], "_"));
        let from_environment = || {
            std::env::var(&variable)
                .ok()
                .filter(|_| is_secret && context.caller == Caller::Terminal)
        };
        let value = given
            .get(&name)
            .filter(|value| !value.is_null())
            .cloned()
            .or_else(|| from_environment().map(Value::from));
        if is_secret && value.is_none() {
            match stored_secret(&context.app.home, &name) {
                Err(error) if error.kind == ErrorKind::NotFound => {}
                stored => {
                    secrets.0.insert(name, stored?);
                    continue;
                }
            }
        }
        let asked = || person.filter(|_| input.required)?.give(input).map(Value::from);
        let value = match value.or(input.default.clone()).or_else(asked) {
            Some(value) => input.accept(&value).map_err(|wanted| {
                Error::usage(format!("that is not a value for `{name}`"), format!("Give {wanted}."))
            })?,
            None if input.required => return Err(missing(context, input, &variable)),
            None if input.kind == InputKind::Boolean => false.into(),
            None => "".into(),
        };
        if is_secret && Totp::is_address(&text(&value)) {
            Totp::parse(&text(&value))?;
        }
        match is_secret {
            true => drop(secrets.0.insert(name, Secret { value: text(&value), origins: None })),
            false => drop(variables.0.insert(name, value)),
        }
    }
    Ok((variables, secrets))
}

pub(crate) fn stored_secret(home: &Home, name: &str) -> Result<Secret, Error> {
    StoredSecrets::get(home, name).map(|(value, origins)| Secret { value, origins: Some(origins) })
}

fn missing(context: &Context, Input { name, kind, .. }: &Input, variable: &str) -> Error {
    let store = format!("store it with `tabreel secret set {name} --origin ORIGIN`");
    let hint = match (*kind == InputKind::Secret, context.caller == Caller::Terminal) {
        (true, true) => format!("Set {variable}, or {store}."),
        (true, false) => format!("The user can {store}."),
        (false, true) => format!("Give --input {name}=VALUE."),
        _ if context.caller == Caller::Timer => {
            format!("Add the schedule with --input {name}=VALUE.")
        }
        (false, false) => "Give it in `inputs`.".to_owned(),
    };
    let error = Error::usage(format!("the input `{name}` is missing"), hint);
    Error { cause: Some(Cause::MissingInput), ..error }
}
