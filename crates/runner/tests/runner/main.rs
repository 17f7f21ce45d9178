//! Runs and an agent's steps, in a tab that has no browser behind it.
#![allow(clippy::unwrap_used)]

mod codes;
mod fake;
mod refusals;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use fake::{Fake, ORIGIN};
use serde_json::{Value, json};
use tabreel_browser::act::{Upload, look};
use tabreel_error::ErrorKind;
use tabreel_locate::Purpose;
use tabreel_runner::agent::{Memory, act};
use tabreel_runner::run::{Environment, Job, Outcome, Question, StepResult, run};
use tabreel_runner::{Error, Found, Secret, Secrets, pointer_to};
use tabreel_script::{Document, Lock, Syntax, Variables};

const FORM: &str = "<main><label for=name>Name</label><input id=name>
    <label for=size>Size</label><select id=size><option>Small<option>Large</select>
    <label for=photo>Photo</label><input id=photo type=file>
    <label for=gift>Gift</label><input id=gift type=checkbox checked>
    <button id=save>Save</button><p id=said>Your key is otter-77.</p></main>";

struct Nowhere;

#[async_trait]
#[rustfmt::skip]
impl Environment for Nowhere {
    fn report(&self, _: &StepResult) {}
    fn read_file(&self, name: &str) -> Result<Upload, Error> { Ok(Upload::new(name.into(), Vec::new())) }
    fn write_file(&self, _: Option<&str>, name: &str, _: &[u8]) -> Result<String, Error> { Ok(name.into()) }
    fn keep_downloads(&self) -> Result<(), Error> { Ok(()) }
    fn take_download(&self, _: Option<&str>, _: Option<&str>) -> Result<Option<String>, Error> { Ok(None) }
    async fn ask_model(&self, _: Question) -> Result<String, Error> { Ok(String::new()) }
    async fn await_person(&self, _: &str) {}
}

async fn replay(tab: &Fake, mut data: Value, variables: Variables, secrets: Secrets) -> Outcome {
    (data["name"], data["start_url"]) = ("it".into(), "about:blank".into());
    let script = Document::of(&data, Syntax::Json).unwrap().check().script.unwrap();
    let (lock, time_limit) = (&Lock::default(), Duration::from_secs(600));
    let job = Job {
        script: &script,
        data: &data,
        lock,
        variables,
        secrets,
        heal: true,
        time_limit,
        from: None,
        to: None,
        environment: &Nowhere,
    };
    run(Arc::new(tab.clone()), Arc::new(tab.clone()), Box::new(tab.clone()), job).await
}

async fn run_steps(tab: &Fake, steps: Value) -> Outcome {
    replay(tab, json!({ "steps": steps }), Variables::default(), Secrets::default()).await
}

#[tokio::test]
async fn a_script_that_an_agent_saved_gives_the_page_what_the_agent_gave() {
    let (tab, mut memory) = (Fake::showing(FORM), Memory::default());
    let snapshots = look(&tab, &[], true).await.unwrap();
    let listed = json!(memory.refs.list(&snapshots, None, 50).0);
    let named = |name: &str| {
        listed.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["ref"].clone()
    };
    let steps = [
        json!({ "do": "fill", "ref": named("Name"), "value": "Ada" }),
        json!({ "do": "select", "ref": named("Size"), "value": "Large" }),
        json!({ "do": "upload", "ref": named("Photo"), "value": "me.png" }),
        json!({ "do": "check", "ref": named("Gift") }),
        json!({ "do": "hover", "ref": named("Save") }),
        json!({ "do": "scroll", "ref": named("Save") }),
        json!({ "do": "scroll", "value": "Top" }),
        json!({ "do": "press", "ref": named("Name"), "value": ["a", "Enter"] }),
        json!({ "do": "double_click", "ref": named("Save") }),
    ];
    let photo = || vec![Nowhere.read_file("me.png").unwrap()];
    let steps = steps.map(|step| (serde_json::from_value(step).unwrap(), photo()));
    act(&tab, &mut memory, &steps, &Secrets::default()).await.unwrap();
    let given = tab.state().given.clone();
    assert_eq!(given.len(), 10, "{given:#?}");
    assert!(given[9].starts_with(r#"save {"do":"click","count":2,"#), "{}", given[9]);

    let (saved, again) = (memory.draft.finish("it", None).unwrap(), Fake::showing(FORM));
    let mut variables = Variables(saved.typed.into_iter().collect());
    variables.0.insert("size".into(), saved.data["inputs"]["size"]["default"].clone());
    let outcome = replay(&again, saved.data, variables, Secrets::default()).await;
    assert_eq!((json!(outcome.failure), again.state().given.clone()), (Value::Null, given));
}

#[tokio::test]
async fn an_input_is_tried_again_only_while_the_page_has_had_none_of_it() {
    for (obstacle, clicks) in [("moving", 1), ("interrupted", 0)] {
        let tab = Fake::showing(FORM);
        tab.state().obstacles = vec![json!({ "obstacle": obstacle }); 2];
        let outcome = run_steps(&tab, json!([{ "click": "Save" }])).await;
        assert_eq!((tab.state().given.len(), outcome.failure.is_none()), (clicks, clicks == 1));
    }
}

#[tokio::test]
async fn a_box_that_the_page_puts_back_fails_its_step() {
    let outcome = run_steps(&Fake::showing(FORM), json!([{ "uncheck": "Gift" }])).await;
    assert_eq!(outcome.failure.unwrap().error_type, ErrorKind::NoEffect);
}

#[tokio::test]
async fn a_wrong_text_is_tried_in_the_other_ways_and_then_fails_without_giving_a_secret_away() {
    let data = json!({ "inputs": { "key": { "type": "secret" } }, "steps": [{ "fill": "Name", "value": "{{key}}" }] });
    for (wrong, ways) in [(1, &["usual", "keys"][..]), (3, &["usual", "keys", "paste"])] {
        let tab = Fake::showing(FORM);
        tab.state().mangled = vec!["otter-7".into(); wrong];
        let secrets =
            Secrets([("key".into(), Secret { value: "otter-77".into(), origins: None })].into());
        let failure =
            json!(replay(&tab, data.clone(), Variables::default(), secrets).await.failure);
        let given = tab.state().given.clone();
        assert!(
            given.len() == ways.len()
                && given.iter().zip(ways).all(|(input, way)| input.contains(way)),
            "{given:?}"
        );
        assert_eq!(failure["error_type"] == "no_effect", wrong == 3);
        assert!(!failure.to_string().contains("otter"), "{failure}");
    }
}

#[tokio::test]
async fn a_secret_is_typed_only_at_its_origin_and_is_not_read_back() {
    let data = json!({ "inputs": { "key": { "type": "secret" } }, "steps": [
        { "fill": "Name", "value": "{{key}}" },
        { "extract": "It", "locators": [{ "id": "said" }], "store_as": "said" },
    ] });
    for (origin, said) in
        [(ORIGIN, json!({ "said": "Your key is [secret]." })), ("https://b.example", json!({}))]
    {
        let (tab, origins) = (Fake::showing(FORM), Some(vec![origin.to_owned()]));
        let secrets =
            Secrets([("key".into(), Secret { value: "otter-77".into(), origins })].into());
        let outcome = replay(&tab, data.clone(), Variables::default(), secrets).await;
        assert_eq!(
            (json!(outcome.outputs), tab.state().given.len()),
            (said, usize::from(origin == ORIGIN))
        );
    }
}

#[tokio::test]
async fn loops_branches_and_jumps_take_their_steps_in_order() {
    let (tab, press) = (Fake::showing(FORM), |key: &str| json!({ "press": key }));
    let steps = json!([
        { "for_each": ["a", "b"], "steps": [press("{{item}}")] },
        { "try": [{ "click": "Missing", "timeout": 1 }, press("x")], "catch": [press("c")] },
        { "if": { "text_contains": "Your key" }, "then": "goto end" },
        press("y"),
        { "sequence": "end", "steps": [press("d")] },
    ]);
    assert!(run_steps(&tab, steps).await.failure.is_none());
    assert_eq!(tab.state().given, ["a", "b", "c", "d"]);
}

#[tokio::test]
async fn an_input_chooses_its_own_item_in_a_menu_that_listens_for_them_all() {
    let tab = Fake::showing("<div id=menu onclick=pick()><p id=pear>Pear<p id=plum>Plum</div>");
    let steps = json!([{ "click": "{{fruit}}", "locators": [{ "text": "{{fruit}}" }] }]);
    let data = json!({ "inputs": { "fruit": { "type": "string" } }, "steps": steps });
    let variables = Variables([("fruit".into(), "Plum".into())].into());
    replay(&tab, data, variables, Secrets::default()).await;
    let given = tab.state().given.concat();
    assert!(given.starts_with("plum "), "{given}");
}

#[tokio::test]
async fn a_field_with_no_label_is_called_after_its_panel_or_its_key() {
    for (html, called) in [
        ("<textarea name='boat[owner]'></textarea>", "owner"),
        ("<textarea name='rows[120]'></textarea>", "text"),
        ("<section aria-label='Body*'><textarea></textarea></section>", "Body"),
        ("<section aria-label=Crew><input><textarea></textarea></section>", "text"),
    ] {
        let snapshots = look(&Fake::showing(html), &[], false).await.unwrap();
        let page = &snapshots[0].page;
        let found = Found::new(0, page.find(page.root(), "textarea").unwrap());
        assert_eq!(pointer_to(&snapshots, found, Purpose::Fill).unwrap().field, called, "{html}");
    }
}

#[tokio::test]
async fn a_check_outlasts_a_change_of_quotation_marks() {
    let tab = Fake::showing("<p>The group “Ann’s” was deleted.");
    let steps = json!([{ "assert": { "text_contains": "group \"Ann's\" was deleted" } }]);
    assert!(run_steps(&tab, steps).await.failure.is_none());
}
