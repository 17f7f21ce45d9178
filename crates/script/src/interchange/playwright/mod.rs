//! A script as a Playwright test, in JavaScript.

mod actions;
mod expressions;

use crate::interchange::LeftOut;
use crate::{Action, InputKind, Method, Over, Quoting, Script, Step, StepKind, Target, Wait};
use expressions::{condition, element, quoted, template};

/// The functions that a test may call, each under a comment, with an empty line between them.
const SUPPORT: &str = concat!(include_str!("support.js"), "\n", include_str!("controls.js"));

struct Writer<'a> {
    script: &'a Script,
    lines: Vec<String>,
    left_out: Vec<LeftOut>,
    /// The variables of the loops over elements that are open.
    items: Vec<&'a str>,
    loops: usize,
}

/// A step that has no equal throws, so that the test cannot pass without it.
pub fn to_playwright(script: &Script) -> (String, Vec<LeftOut>) {
    let (lines, left_out, items) = Default::default();
    let mut writer = Writer { script, lines, left_out, items, loops: 0 };
    writer.whole();
    let (mut body, mut depth) = (String::new(), 0usize);
    for line in &writer.lines {
        depth = depth.saturating_sub(usize::from(line.starts_with('}')));
        body += &format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{') && !line.starts_with("//"));
    }
    let support = support_for(&body);
    (
        format!("import {{ expect, test }} from \"@playwright/test\";\n\n{body}{support}"),
        writer.left_out,
    )
}

/// The functions that `body` calls, and those that they call.
fn support_for(body: &str) -> String {
    let (mut support, mut unused): (String, Vec<_>) =
        (String::new(), SUPPORT.split("\n\n").collect());
    let is_called = |function: &str, code: &str| {
        let name = function.split("function ").nth(1).and_then(|rest| rest.split('(').next());
        name.is_some_and(|name| code.contains(&format!("{name}(")))
    };
    while let Some(at) = unused.iter().position(|it| is_called(it, body) || is_called(it, &support))
    {
        support += &format!("\n{}\n", unused.remove(at).trim_end());
    }
    support
}

impl<'a> Writer<'a> {
    fn whole(&mut self) {
        let script = self.script;
        self.line(format!("test({}, async ({{ page, context }}) => {{", quoted(&script.name)));
        let limit = script.time_limit.map_or(600_000, |limit| limit.as_millis());
        self.line(format!("test.setTimeout({limit});"));
        self.line("const outputs = {};");
        self.line("const values = {");
        for input in &script.inputs {
            let kind = if input.kind == InputKind::Secret { "SECRET" } else { "INPUT" };
            let variable = quoted(&format!(
                "TABREEL_{kind}_{}",
                input.name.to_uppercase().replace(['-', ' '], "_")
            ));
            let otherwise = match (&input.default, input.required) {
                (Some(default), _) if input.kind != InputKind::Secret => format!(", {default}"),
                (None, false) => ", \"\"".to_owned(),
                _ => String::new(),
            };
            let given = format!("given({variable}{otherwise})");
            let typed =
                if input.kind == InputKind::Boolean { format!("isOn({given})") } else { given };
            self.line(format!("{}: {typed},", quoted(&input.name)));
        }
        self.line("};");
        if script.profile.is_some() {
            let why = "give Playwright a `storageState` that is logged in".to_owned();
            self.left_out.push(LeftOut { place: "session".into(), what: "profile".into(), why });
        }
        let steps = script.all_steps();
        if steps.iter().any(|step| matches!(step.kind, StepKind::SwitchTab(_))) {
            self.line("const visited = [page];");
        }
        self.line(format!("await page.goto({});", template(&script.start_url, Quoting::Url)));
        if steps.iter().any(|step| matches!(step.kind, StepKind::Goto(_))) {
            self.jumping();
        } else {
            self.list(&script.steps);
        }
        self.line("await test.info().attach(\"outputs\", { body: JSON.stringify(outputs), contentType: \"application/json\" });");
        self.line("});");
    }

    /// Each top-level sequence is a `case`, which falls through to the next.
    fn jumping(&mut self) {
        self.line("jump: for (let to = null, jumps = 0; ; jumps++) {");
        let gotos = self
            .script
            .all_steps()
            .into_iter()
            .filter(|step| matches!(step.kind, StepKind::Goto(_)));
        self.line(format!(
            "expect(jumps).toBeLessThanOrEqual({});",
            self.script.max_jumps.saturating_mul(gotos.count())
        ));
        self.line("switch (to) {");
        self.line("case null:");
        let is_sequence = |step: &Step| matches!(step.kind, StepKind::Sequence { .. });
        for part in self.script.steps.chunk_by(|_, next| !is_sequence(next)) {
            if let Some(StepKind::Sequence { name, .. }) = part.first().map(|step| &step.kind) {
                self.line(format!("case {}:", quoted(name)));
            }
            self.list(part);
        }
        ["}", "break;", "}"].into_iter().for_each(|line| self.line(line));
    }

    fn list(&mut self, steps: &'a [Step]) {
        for (at, step) in steps.iter().enumerate() {
            self.line(format!("// {}", tabreel_locate::tidy(&step.title, 100)));
            // Playwright has to know the answer before the dialog opens.
            if let Some(StepKind::Act {
                action: Action::Dialog { accept, answer: value }, ..
            }) = steps.get(at + 1).map(|next| &next.kind)
            {
                let value =
                    value.as_ref().map(|value| template(value, Quoting::Text)).unwrap_or_default();
                let answer =
                    if *accept { format!("accept({value})") } else { "dismiss()".to_owned() };
                self.line(format!("page.once(\"dialog\", (dialog) => dialog.{answer});"));
            }
            if let Err(why) = self.step(step, at == 0) {
                let (place, what) = (format!("step {}", step.path.label()), step.verb.to_owned());
                self.line(format!(
                    "throw new Error({});",
                    quoted(&format!("{place} was not exported: {why}"))
                ));
                self.left_out.push(LeftOut { place, what, why: why.to_owned() });
            }
        }
    }

    fn step(&mut self, step: &'a Step, is_first: bool) -> Result<(), &'static str> {
        let (timeout, items) = (step.escalation.timeout.as_millis(), self.items.clone());
        let one = |target: &Target| format!("(await one({timeout}, {}))", element(target, &items));
        let all =
            |target: &Target| format!("(await every({timeout}, {}))", element(target, &items));
        let text = |written: &str| template(written, Quoting::Text);
        let until = |what| {
            format!(
                "await expect.poll(async () => {}, {{ timeout: {timeout} }}).toBe(true);",
                condition(what)
            )
        };
        let place = |path: &Option<String>, name: &str| {
            path.as_ref().map_or(format!("test.info().outputPath({name})"), |path| {
                template(path, Quoting::FileName)
            })
        };
        let line = match &step.kind {
            StepKind::Download { target, path, .. } => {
                let saved =
                    format!("await download({}, (name) => {})", one(target), place(path, "name"));
                self.stored(step, saved)
            }
            StepKind::Act { action: Action::Dialog { .. }, .. } if is_first => {
                return Err("a dialog has to follow the step that opens it");
            }
            StepKind::Act { action, target } => {
                let element = target.as_ref().map(|target| element(target, &items));
                let destination = step.destination().map(|to| expressions::element(&to, &items));
                actions::lines(action, element, destination, timeout)
                    .into_iter()
                    .for_each(|line| self.line(line));
                return Ok(());
            }
            StepKind::SwitchTab(which) => {
                format!("page = await switchTab(context, visited, {});", text(which))
            }
            StepKind::Wait(Wait::Page { idle }) => format!(
                "await page.waitForLoadState({:?});",
                if *idle { "networkidle" } else { "load" }
            ),
            StepKind::Wait(Wait::Time(time)) => {
                format!("await page.waitForTimeout(Number({}));", text(time))
            }
            StepKind::Wait(Wait::Element(target)) => {
                format!("await every({timeout}, {});", element(target, &items))
            }
            StepKind::Wait(Wait::Until(what))
            | StepKind::Assert(what)
            | StepKind::Pause { until: Some(what), .. } => until(what),
            StepKind::Pause { .. } => "await page.pause();".to_owned(),
            StepKind::Screenshot { path, .. } => {
                let name = quoted(&format!(
                    "{}.png",
                    crate::slug(&format!("step {}", step.path.label()), "step")
                ));
                self.stored(step, format!("await screenshot(page, {})", place(path, &name)))
            }
            StepKind::Extract { target, method, all: is_all, .. } => {
                let read = |found: &str| match method {
                    Method::Text => Ok(format!("textOf({found})")),
                    Method::Attribute(name) => Ok(format!("attributeOf({found}, {})", text(name))),
                    Method::Table => Ok(format!("tableOf({found})")),
                    Method::Records(_) | Method::Markdown | Method::Model { .. } => {
                        Err("it needs Tabreel's reader or a model")
                    }
                };
                let read = match target {
                    Some(target) if *is_all => {
                        format!("Promise.all({}.map((found) => {}))", all(target), read("found")?)
                    }
                    Some(target) => read(&one(target))?,
                    None => read("page.locator(\"body\")")?,
                };
                self.stored(step, format!("await {read}"))
            }
            StepKind::Goto(name) => {
                let to = self.script.sequence(name).map(|sequence| &sequence.path);
                if !self.script.steps.iter().any(|step| Some(&step.path) == to) {
                    return Err("it jumps to a nested sequence");
                }
                format!("to = {}; continue jump;", quoted(name))
            }
            StepKind::Sequence { steps, .. } => return self.nested([("{".to_owned(), steps)]),
            StepKind::Try { steps, catch } => {
                return self.nested([("try {".to_owned(), steps), ("} catch {".to_owned(), catch)]);
            }
            StepKind::Choose { cases, otherwise } => {
                self.line("await page.waitForLoadState();");
                let heads = cases.iter().enumerate().map(|(at, (when, steps))| {
                    (
                        format!(
                            "{}if ({}) {{",
                            if at == 0 { "" } else { "} else " },
                            condition(when)
                        ),
                        steps,
                    )
                });
                let last = if cases.is_empty() { "{" } else { "} else {" };
                let last = (!otherwise.is_empty() || cases.is_empty())
                    .then(|| (last.to_owned(), otherwise));
                return self.nested(heads.chain(last));
            }
            StepKind::ForEach { over, name, steps } => {
                let (key, is_elements) = (quoted(name), matches!(over, Over::Elements(_)));
                let head = match over {
                    Over::Values(list) => {
                        format!("for (values[{key}] of {}) {{", expressions::list(list))
                    }
                    Over::Elements(target) => {
                        format!("for (values[{key}] of await records({})) {{", all(target))
                    }
                };
                self.items.extend(is_elements.then_some(name.as_str()));
                self.loops += 1;
                self.nested([(head, steps)])?;
                (self.loops, self.items) = (self.loops - 1, items);
                return Ok(());
            }
        };
        self.line(line);
        Ok(())
    }

    fn nested(
        &mut self,
        parts: impl IntoIterator<Item = (String, &'a Vec<Step>)>,
    ) -> Result<(), &'static str> {
        for (head, steps) in parts {
            self.line(head);
            self.list(steps);
        }
        self.line("}");
        Ok(())
    }

    /// What is stored in a loop becomes a list.
    fn stored(&self, step: &Step, value: String) -> String {
        match step.store_as().map(quoted) {
            None => format!("{value};"),
            Some(key) if self.loops > 0 => {
                format!("(outputs[{key}] ??= []).push((values[{key}] = {value}));")
            }
            Some(key) => format!("outputs[{key}] = values[{key}] = {value};"),
        }
    }

    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }
}
