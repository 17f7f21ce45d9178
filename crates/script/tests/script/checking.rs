use tabreel_script::{Document, InputKind, Path, Severity, StepKind, Syntax};

use crate::{HEAD, yaml};

/// The first problem, as `LINE: MESSAGE | SUGGESTION`.
fn first_problem(text: &str, syntax: Syntax) -> String {
    let problem = Document::parse(text, syntax)
        .map_or_else(|problem| problem, |document| document.check().problems.remove(0));
    format!("{}: {} | {}", problem.line, problem.message, problem.suggestion)
}

#[test]
fn each_mistake_has_its_line_and_a_suggestion() {
    for (rest, expected) in [
        (
            "steps:\n  - wait: 1\n  - clik: Save",
            "5: there is no action `clik` | Did you mean `click`?",
        ),
        (
            "steps:\n  - fill: Name\n    vaule: x",
            "5: a `fill` step has no key `vaule` | Did you mean `value`?",
        ),
        ("steps:\n  - fill: Name", "4: a `fill` step lacks `value`"),
        ("stpes: []", "3: a script has no key `stpes` | Did you mean `steps`?"),
        (
            "steps:\n  - click: A\n    locators:\n      - testid: a",
            "6: a locator has no key `testid` | Did you mean `test_id`?",
        ),
        (
            "steps:\n  - click: A\n    locators:\n      - selector: #a",
            "6: `selector` has no value | Give it one. Text that begins with # needs quotes.",
        ),
        (
            "steps:\n  - click: A\n    locators: [{role: button, name: A}]",
            "5: a locator has two types | Did you mean `named`",
        ),
        ("steps:\n  - click: A\n    fill: B", "5: a step has two actions"),
        ("steps:\n  - click: A\n    click: B", "5: `click` is given twice"),
        ("steps:\n  - fill: A\n    value: {{a}}", "5: a variable has no quotes"),
        ("steps:\n\t- click: A", "4: this is not valid YAML"),
        (
            "steps:\n  - sequence: Login\n    steps: []\n  - goto: Logn",
            "6: Step 2 (goto) names no sequence: \"Logn\" | Did you mean `Login`?",
        ),
        (
            "steps:\n  - if: {visible: a}\n    then:\n      - assert: {url_matches: '('}",
            "6: Step 1.then.1 (assert) has \"(\"",
        ),
        (
            "inputs: {pin: {type: secret}}\nsteps:\n  - navigate: /?pin={{pin}}",
            "5: the secret `pin` can only be the `value` of a `fill`",
        ),
        (
            "inputs: {n: {type: number, default: many}}\nsteps: []",
            "3: the default of `n` does not fit | Give a number.",
        ),
        ("steps:\n  - wait: 1\0\n  - wait: 2", "4: there is a NUL character"),
        ("version: 3.0.0\nsteps: []", "3: this is version 3.0.0"),
        ("steps:\n  - wait: {visible: a, timeout: 5s}", "4: `timeout` has to be a number"),
    ] {
        let problem = first_problem(&format!("{HEAD}{rest}"), Syntax::Yaml);
        assert!(problem.starts_with(expected), "{rest}\n{problem}");
    }
    let json = "{\n\t\"name\": \"\\ud83d\\ude00\",\n\t\"start_url\": \"http://a/\",\n\t\"steps\": [\n\t\t{\"clik\": \"A\"}\n\t]\n}";
    assert!(first_problem(json, Syntax::Json).starts_with("5: there is no action `clik`"));
}

#[test]
fn an_undeclared_variable_is_a_secret_with_a_warning() {
    let checked =
        yaml("steps:\n  - fill: PIN\n    value: '{{ PIN }}'\n    locators: [{name: pin}]").check();
    assert_eq!(
        checked.problems.iter().map(|problem| problem.severity).collect::<Vec<_>>(),
        [Severity::Warning]
    );
    assert_eq!(checked.script.unwrap().inputs[0].kind, InputKind::Secret);
}

#[test]
fn a_value_stays_as_it_was_written() {
    for written in ["01234", "1.50", "no", "1e3", "0x1F", "12345678901234567890123", "2024-01-01"] {
        let script =
            yaml(&format!("steps:\n  - fill: A\n    value: {written}")).check().script.unwrap();
        assert!(
            matches!(&script.steps[0].kind, StepKind::Act { action: tabreel_script::Action::Fill(value), .. } if value == written),
            "{written}"
        );
    }
}

#[test]
fn nested_steps_have_paths() {
    let rest = "steps:\n  - switch:\n      cases:\n        - {when: {exists: a}, then: goto End}\n      default: [{wait: 1}]\n  - try: [{wait: 1}]\n    catch: [{wait: 2}]\n  - {sequence: End, steps: [{wait: 3}]}";
    let script = yaml(rest).check().script.unwrap();
    let paths: Vec<_> = script.all_steps().iter().map(|step| step.path.to_string()).collect();
    assert_eq!(
        paths,
        [
            "0",
            "0.switch.cases.0.then.0",
            "0.switch.default.0",
            "1",
            "1.try.0",
            "1.catch.0",
            "2",
            "2.steps.0"
        ]
    );
    assert_eq!(Path::parse("steps[2].steps[0]").label(), "3.1");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let many = format!("{HEAD}steps:\n{}", "  - wait: 1\n".repeat(10_001));
    assert!(first_problem(&many, Syntax::Yaml).contains("the limit is 10000"));
    let deep = format!("{HEAD}steps: {}", "[".repeat(100_000));
    assert!(Document::parse(&deep, Syntax::Yaml).is_err());
    let doubling = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    let bomb = format!("a0: &a0 [x]\n{}", doubling.collect::<String>());
    assert!(first_problem(&bomb, Syntax::Yaml).contains("aliases expand too far"));
}

#[test]
fn an_undeclared_variable_is_marked_as_one() {
    let document = crate::yaml("steps:\n  - dialog: accept\n    value: '{{word}}'\n");
    let problems = document.check().problems;
    assert_eq!(problems.iter().filter(|problem| problem.is_undeclared).count(), 1, "{problems:?}");
}
