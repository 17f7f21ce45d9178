//! What every request has to show: our own `Host`, no foreign `Origin`, and the token or the Studio's key.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;
use tabreel_app::{Error, ErrorKind};

use super::{Failure, Server};

pub async fn admit(State(server): State<Server>, request: Request, next: Next) -> Response {
    let mut response = match check(&server, request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) if error.kind == ErrorKind::Unauthorized => {
            ([(header::WWW_AUTHENTICATE, "Bearer")], Failure(error)).into_response()
        }
        Err(error) => Failure(error).into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn check(server: &Server, path: &str, headers: &HeaderMap) -> Result<(), Error> {
    let all = |name| headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
    let is_ours = |authority: &str| {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
            && port.parse() == Ok(server.port)
    };
    // Another name that leads here is how a web page gets round the same-origin rule.
    if !headers.contains_key(header::HOST) || !all(header::HOST).all(is_ours) {
        let hint = format!("Use http://127.0.0.1:{}.", server.port);
        return Err(Error::new(ErrorKind::NotAllowed, "the request names another host", hint));
    }
    if !all(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_ours)) {
        return Err(Error::new(
            ErrorKind::NotAllowed,
            "web pages may not use this API",
            "Call it from a program, with no Origin header.",
        ));
    }
    if let Some(verdict) = server.auth.as_ref().and_then(|auth| auth.admits(path, headers)) {
        return verdict;
    }
    let token = tabreel_home::token(&server.app.home)?;
    let given = all(header::AUTHORIZATION).next().and_then(|value| value.split_once(' '));
    match given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, given)) if bool::from(given.trim().as_bytes().ct_eq(token.as_bytes())) => Ok(()),
        _ => Err(Error::new(
            ErrorKind::Unauthorized,
            "the token is missing or wrong",
            "Send the header `Authorization: Bearer TOKEN`. `tabreel token` prints it.",
        )),
    }
}
