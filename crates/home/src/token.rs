//! The HTTP API's token.

use tabreel_error::Error;

use crate::{Home, random_id};

/// Made on first use.
pub fn token(home: &Home) -> Result<String, Error> {
    if let Some(token) = stored(home)? {
        return Ok(token);
    }
    let _editing = home.lock()?;
    stored(home)?.map_or_else(|| replace_token(home), Ok)
}

pub fn replace_token(home: &Home) -> Result<String, Error> {
    let token = random_id(32)?;
    Home::write(&home.config.join("token"), format!("{token}\n").as_bytes())?;
    Ok(token)
}

fn stored(home: &Home) -> Result<Option<String>, Error> {
    Ok(Some(Home::read(&home.config.join("token"))?.trim().to_owned())
        .filter(|token| !token.is_empty()))
}
