//! The grammar as a JSON Schema, for editors.

use serde_json::{Map, Value, json};

use super::*;

pub fn json_schema() -> Value {
    let steps: Vec<_> = forms().map(|form| object(&form.fields())).collect();
    let mut locator = object(&[LOCATOR_KINDS, LOCATOR_NOTES].concat());
    locator["oneOf"] =
        LOCATOR_KINDS.iter().map(|kind| json!({ "required": [kind.name] })).collect();
    let mut condition = object(&[CONDITIONS, &[may("timeout", Number, "Milliseconds.")]].concat());
    condition["minProperties"] = 1.into();
    let mut root = object(ROOT);
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "Tabreel script".into();
    root["definitions"] =
        json!({ "step": { "oneOf": steps }, "locator": locator, "condition": condition });
    root
}

fn object(fields: &[Field]) -> Value {
    let property = |field: &Field| {
        let mut schema = of(field.shape);
        schema["description"] = field.about.into();
        (field.name.to_owned(), schema)
    };
    let required = fields.iter().filter(|field| field.required).map(|field| field.name);
    json!({
        "type": "object",
        "properties": fields.iter().map(property).collect::<Map<_, _>>(),
        "required": required.collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}

fn of(shape: Shape) -> Value {
    let defined = |name| json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] });
    match shape {
        Text => json!({ "type": ["string", "number", "boolean"] }),
        Number => json!({ "type": "number", "minimum": 0 }),
        Switch => json!({ "type": "boolean" }),
        Pair => {
            json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
        }
        Anything => json!({}),
        Words(words) => json!({ "enum": words }),
        List(item) => json!({ "type": "array", "items": of(*item) }),
        Named(value) => json!({ "type": "object", "additionalProperties": of(*value) }),
        Object(fields) => object(fields),
        Either(shapes) => json!({ "anyOf": shapes.iter().copied().map(of).collect::<Vec<_>>() }),
        Step => defined("step"),
        Locator => defined("locator"),
        Condition => defined("condition"),
    }
}
