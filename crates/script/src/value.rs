//! A value as text, a number or a switch, however it was written.

use serde_json::Value;

pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite())
}

pub fn switch(value: &Value) -> Option<bool> {
    match text(value).trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// One thing stands for a list of it.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

pub fn texts(value: &Value) -> Vec<String> {
    items(value).iter().map(text).collect()
}

pub fn given(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| text(value))
}

pub fn pair(value: &Value) -> Option<[f64; 2]> {
    let [x, y] = value.as_array()?.as_slice() else { return None };
    Some([number(x)?, number(y)?])
}

/// An input is text, so a list in one is JSON, or lines, or words between commas.
pub fn list_in(words: &str) -> Vec<Value> {
    let parts = words.split(if words.contains('\n') { '\n' } else { ',' }).map(str::trim);
    serde_json::from_str(words)
        .unwrap_or_else(|_| parts.filter(|part| !part.is_empty()).map(Value::from).collect())
}
