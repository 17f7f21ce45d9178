//! A file on a browser's own machine. The protocol cannot read one, but it can put one into a blank page's field.

use std::io::{self, Write};

use base64::prelude::*;
use serde_json::{Value, json};

use super::closer::{Closer, Place};
use super::connection::Session;

/// Some grids pass on no larger message.
const PIECE: usize = 512 << 10;
const FIELD: &str = "Object.assign(document.createElement('input'), { type: 'file' })";
const READ: &str = "async function (start, end) {
    const reader = new FileReader();
    await new Promise((resolve, reject) =>
        Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(this.files[0].slice(start, end)));
    return reader.result.split(',')[1] ?? '';
}";

pub async fn copy(root: &Session, path: &str, to: &mut (impl Write + Send)) -> io::Result<()> {
    let tab =
        Closer::open(root.clone(), Place::Behind, true, None).await.map_err(io::Error::other)?;
    let attached =
        call(root, "Target.attachToTarget", json!({ "targetId": tab.target, "flatten": true }))
            .await?;
    let page = root.sibling(attached["sessionId"].as_str().unwrap_or_default());
    let field = call(&page, "Runtime.evaluate", json!({ "expression": FIELD })).await?["result"]["objectId"].take();
    call(&page, "DOM.setFileInputFiles", json!({ "objectId": field, "files": [path] })).await?;
    for start in (0..).step_by(PIECE) {
        let asked = json!({
            "objectId": field, "functionDeclaration": READ, "awaitPromise": true,
            "arguments": [{ "value": start }, { "value": start + PIECE }],
        });
        let answer = call(&page, "Runtime.callFunctionOn", asked).await?;
        let piece = answer["result"]["value"].as_str().ok_or(io::ErrorKind::NotFound)?;
        let piece = BASE64_STANDARD.decode(piece).map_err(io::Error::other)?;
        to.write_all(&piece)?;
        if piece.len() < PIECE {
            break;
        }
    }
    Ok(())
}

async fn call(session: &Session, method: &str, params: Value) -> io::Result<Value> {
    session.call(method, params).await.map_err(io::Error::other)
}
