//! The reference page and the TypeScript types, made from the operations' definitions.

use serde_json::Value;
use tabreel_app::operations::ALL;
use tabreel_app::{Definition, ErrorKind, WarningKind, output_schema};
use tabreel_testbed::generated::{REGENERATE, check};

#[test]
fn the_reference_page_is_current() {
    let mut page = format!(
        "# Operations\n\n<!-- Generated. After changing an operation, run: {REGENERATE} -->\n\n\
         Each operation is an MCP tool, `POST /api/v1/NAME` and `tabreel call NAME JSON`, with the same arguments.\n"
    );
    for operation in ALL {
        page += &format!(
            "\n## `{}`\n\n{} Group: `{}`.\n",
            operation.name,
            operation.description,
            operation.group.name()
        );
        page += &table("Argument", &(operation.input_schema)());
        page += &table("Result", &(operation.output_schema)());
    }
    check("docs/reference/operations.md", &page);
}

#[test]
fn the_page_of_errors_is_current() {
    let errors = ErrorKind::ALL.iter().map(|(kind, about)| {
        format!("| `{kind}` | {} | {} | {about} |\n", kind.http_status(), kind.exit() as u8)
    });
    let warnings = WarningKind::ALL.iter().map(|(kind, about)| format!("| `{kind}` | {about} |\n"));
    let page = format!(
        "# Errors and warnings\n\n<!-- Generated. After changing a kind, run: {REGENERATE} -->\n\n\
         ## Errors\n\n\
         An error has a `kind` for programs, a `message` and a `hint`. A failed run gives its kind as `error_type`.\n\
         When the fault lies in a file that you gave, the exit status is 2 in place of 1, and the HTTP status is 400 in\n\
         place of 500, except for `invalid_settings`.\n\n\
         | Kind | HTTP status | Exit status | Meaning |\n|---|---|---|---|\n{}\n\
         ## Warnings\n\n\
         A warning comes with a result, and has a `kind` and a `message`. An error that did not end the operation\n\
         is given as a warning too, under its own kind.\n\n\
         | Kind | Meaning |\n|---|---|\n{}",
        errors.collect::<String>(),
        warnings.collect::<String>()
    );
    check("docs/reference/errors.md", &page);
}

#[test]
fn the_typescript_types_are_current() {
    let mut source = format!(
        "// Generated. After changing an operation, run: {REGENERATE}\n\nexport interface Operations {{\n"
    );
    source.extend(ALL.iter().map(member).chain(tabreel_studio::operations::ALL.iter().map(member)));
    let (state, talk) = (
        typescript(&output_schema::<tabreel_studio::State>()),
        typescript(&output_schema::<tabreel_studio::Talk>()),
    );
    check(
        "web/operations.ts",
        &format!("{source}}}\n\nexport type State = {state};\n\nexport type Talk = {talk};\n"),
    );
}

#[test]
fn the_messages_of_the_page_script_are_current() {
    use tabreel_browser::messages::*;
    let settings = schemars::generate::SchemaSettings::default();
    let (mut sent, mut heard) =
        (settings.clone().for_serialize().into_generator(), settings.into_generator());
    sent.subschema_for::<Request>();
    heard.subschema_for::<(
        LoadState,
        Snapshot,
        Selected,
        Survey,
        Rows,
        Sample,
        Press,
        Spot,
        Obstacle,
        Delivery,
        Report,
        Held,
        Calendar,
    )>();
    let mut types = heard.take_definitions(true);
    types.extend(sent.take_definitions(true));
    let types = types.iter().map(|(name, schema)| {
        format!("\nexport type {name} = {};\n", typescript(schema).replace("} | {", "}\n  | {"))
    });
    let head = format!(
        "// Generated from `crates/browser/src/messages`. After changing one, run: {REGENERATE}\n"
    );
    check("web/page/messages.ts", &(head + &types.collect::<String>()));
}

#[test]
fn the_table_of_settings_is_current() {
    let rows = tabreel_home::Setting::ALL.iter().map(|setting| {
        let variable = setting.variable.map(|variable| format!("`{variable}`")).unwrap_or_default();
        format!("| `{}` | {variable} | {} |\n", setting.name, setting.about)
    });
    let page = include_str!("../../../../docs/reference/settings.md");
    let (before, after) = (
        page.split_once("<!-- settings -->").unwrap().0,
        page.split_once("<!-- /settings -->").unwrap().1,
    );
    let table = format!("| Setting | Variable | |\n|---|---|---|\n{}", rows.collect::<String>());
    check(
        "docs/reference/settings.md",
        &format!("{before}<!-- settings -->\n{table}<!-- /settings -->{after}"),
    );
}

#[test]
fn the_script_reference_is_current() {
    use tabreel_app::scripts::grammar::*;
    let named =
        |field: &Field| format!("`{}{}`", field.name, if field.required { "" } else { "?" });
    let section = |title: &str, fields: &[Field]| {
        let rows: String = fields
            .iter()
            .map(|field| format!("| {} | {} |\n", named(field), field.about))
            .collect();
        format!("\n## {title}\n\n| Key | |\n|---|---|\n{rows}")
    };
    let steps = forms().map(|form| {
        let own: Vec<_> =
            form.own.iter().map(|field| format!("{}: {}", named(field), field.about)).collect();
        format!(
            "| `{}` | {} | {} | {} |\n",
            form.action.name,
            form.action.about,
            if form.has_target { "yes" } else { "" },
            own.join("<br>")
        )
    });
    let keys = |title, fields| section(title, fields).replace("?`", "`");
    let page = [
        format!("# Script format\n\n<!-- Generated. After changing the grammar, run: {REGENERATE} -->\n\n"),
        "`?` marks what may be left out. [Scripts](scripts.md) has an example, and `tabreel script schema` prints this as a JSON Schema.\n".into(),
        section("A script", ROOT),
        section("An input", INPUT),
        section("`session`", SESSION),
        section("`settings`", SETTINGS),
        section("`escalation`", ESCALATION),
        format!("\n## Steps\n\n| Action | | Takes an element | Other keys |\n|---|---|---|---|\n{}", steps.collect::<String>()),
        section("On any step", ANY_STEP),
        section("On a step that takes an element", TARGET),
        keys("Locators, the most stable first", LOCATOR_KINDS),
        section("On any locator", LOCATOR_NOTES),
        keys("Conditions", CONDITIONS),
    ];
    check("docs/reference/script-format.md", &page.concat());
}

#[test]
fn all_tool_schemas_together_are_under_16_kb() {
    let listed = tabreel_testbed::Mcp::start(&crate::user(), &[])
        .request("tools/list", serde_json::json!({}));
    let size = listed["result"]["tools"].to_string().len();
    assert!((8_000..16_000).contains(&size), "{size}");
}

fn member<C>(operation: &Definition<C>) -> String {
    let (request, output) =
        (typescript(&(operation.input_schema)()), typescript(&(operation.output_schema)()));
    format!("  {}: {{\n    request: {request};\n    output: {output};\n  }};\n", operation.name)
}

/// Each field's name, with `?` if it may be left out, and its schema.
fn fields(schema: &Value) -> Vec<(String, &Value)> {
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.iter().any(|required| required == name))
    };
    let all = schema["properties"].as_object().into_iter().flatten();
    all.map(|(name, field)| (format!("{name}{}", if is_required(name) { "" } else { "?" }), field))
        .collect()
}

fn table(heading: &str, schema: &Value) -> String {
    let rows = fields(schema).into_iter().map(|(name, field)| {
        let about = field["description"].as_str().unwrap_or_default().replace('\n', " ");
        format!("| `{name}` | `{}` | {about} |\n", typescript(field).replace('|', "\\|"))
    });
    let rows: String = rows.collect();
    if rows.is_empty() { rows } else { format!("\n| {heading} | Type | |\n|---|---|---|\n{rows}") }
}

fn typescript(schema: &Value) -> String {
    let union = |parts: Vec<String>| parts.join(" | ");
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        return name.to_owned();
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return union(choices.iter().map(typescript).collect());
    }
    if let Some(words) =
        schema["enum"].as_array().cloned().or(schema.get("const").map(|word| vec![word.clone()]))
    {
        return union(words.iter().map(Value::to_string).collect());
    }
    let named = |kind: &Value| match kind.as_str() {
        Some("integer") => "number".to_owned(),
        Some("array") => format!("Array<{}>", typescript(&schema["items"])),
        Some("object") if fields(schema).is_empty() => {
            format!("Record<string, {}>", typescript(&schema["additionalProperties"]))
        }
        Some("object") => {
            let fields = fields(schema)
                .into_iter()
                .map(|(name, field)| format!("{name}: {}", typescript(field)));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join("; "))
        }
        Some(plain) => plain.to_owned(),
        None => "unknown".to_owned(),
    };
    schema["type"]
        .as_array()
        .map_or_else(|| named(&schema["type"]), |kinds| union(kinds.iter().map(named).collect()))
}
