//! The debugger as a tab's [`Inspector`].

use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::connection::Session;
use super::debugger::Debugger;
use crate::inspector::{Evaluation, Inspector, LONGEST_VALUE, Log, LoggedRequest, Recollection};
use crate::{Error, lock};

/// A page that has hung still has a log.
const RECALL_WITHIN: Duration = Duration::from_secs(3);
const MOST_FRAMES: usize = 30;

/// Runs in an isolated world. A request that failed is listed with the status 0, and so is another site's.
const TIMINGS: &str = "({
    origin,
    began: performance.timeOrigin,
    requests: performance.getEntries()
        .filter((it) => it.initiatorType && /^http/.test(it.name) && !it.name.endsWith('/favicon.ico'))
        .filter((it) => !/^i?frame$/.test(it.initiatorType))
        .slice(-1000)
        .map((it) => ({
            url: it.name.slice(0, 2000),
            method: /^(fetch|xmlhttprequest|beacon|navigation)$/.test(it.initiatorType) ? null : 'GET',
            status: it.responseStatus || null,
            type: { navigation: 'document', xmlhttprequest: 'xhr', img: 'image' }[it.initiatorType] ?? it.initiatorType,
            ms: Math.round(it.duration),
            page: origin == 'null' ? null : origin,
            time: performance.timeOrigin + it.startTime,
        })),
})";

/// Gives the JSON of an [`Evaluation`]. The debugger lifts the page's ban on `eval` only until the first `await`.
const EVALUATE: &str = r#"async (code, expected, most) => {
    if (origin !== expected) throw new Error('the page was replaced');
    const AsyncFunction = (async () => {}).constructor;
    const start = () => {
        let expression;
        try { expression = AsyncFunction(`return (${code.replace(/;\s*$/, '')}\n)`); } catch {}
        if (expression) return expression();
        try { return (0, eval)(code); } catch (error) {
            if (!/^SyntaxError: (Illegal return|await is only)/.test(error)) throw error;
            return AsyncFunction(code)();
        }
    };
    const full = {}, above = [];
    let size = 0;
    function plain(name, it) {
        if (it instanceof Node) it = it.outerHTML ?? it.documentElement?.outerHTML ?? it.textContent;
        else if (it instanceof Error || /bigint|function|symbol/.test(typeof it)) it = String(it);
        if (typeof it == 'string') it = it.toWellFormed();
        size += 1 + (typeof it == 'string' ? it.length : 0);
        if (size > most) throw full;
        if (typeof it != 'object' || !it) return it;
        while (above.length > 0 && above.at(-1).made !== this) above.pop();
        if (above.some(({ was }) => was === it)) return '[circular]';
        if (above.length > 100) return '[too deep]';
        const made = !Array.isArray(it) && it[Symbol.iterator] ? [...it] : it;
        above.push({ was: it, made });
        return made;
    }
    try {
        const given = await start();
        const json = JSON.stringify(typeof given == 'function' ? await given() : given, plain) ?? 'null';
        if (json.length > most) throw full;
        return `{"value":${json}}`;
    } catch (error) {
        return JSON.stringify(error === full ? 'too_large' : { thrown: String(error).slice(0, most).toWellFormed() });
    }
}"#;

#[derive(Deserialize)]
struct Timings {
    origin: String,
    began: f64,
    requests: Vec<LoggedRequest>,
}

#[async_trait]
impl Inspector for Debugger {
    fn requests_so_far(&self) -> u64 {
        lock(&self.monitor.state).log.requests_so_far()
    }

    fn requests_after(&self, count: u64) -> Vec<LoggedRequest> {
        self.monitor.catch_up();
        lock(&self.monitor.state).log.requests_after(count)
    }

    fn heard(&self) -> Log {
        self.monitor.catch_up();
        lock(&self.monitor.state).log.to_log()
    }

    async fn recall(&self) -> Recollection {
        self.monitor.hear_console();
        let sessions = self.monitor.sessions();
        let asked = sessions.iter().map(|session| timeout(RECALL_WITHIN, self.timings_in(session)));
        let (cookies, answers) =
            tokio::join!(timeout(RECALL_WITHIN, self.cookies()), join_all(asked));
        let mut recollection =
            Recollection { cookies: cookies.unwrap_or_default(), ..Recollection::default() };
        for (frame, timings) in answers.into_iter().flatten().flatten().flatten() {
            if frame == self.monitor.main_frame {
                (recollection.origin, recollection.began) = (timings.origin, Some(timings.began));
            }
            recollection.requests.extend(timings.requests);
        }
        recollection
    }

    async fn run_expression(
        &self,
        expression: &str,
        origin: &str,
        limit: Duration,
    ) -> Result<Evaluation, Error> {
        let call =
            format!("({EVALUATE})({}, {}, {LONGEST_VALUE})", json!(expression), json!(origin));
        // The browser's own time-out ends a loop before the first `await`, and is reported as its failure.
        let params = json!({
            "expression": call,
            "awaitPromise": true,
            "returnByValue": true,
            "timeout": limit.as_secs_f64() * 1e3,
        });
        let started = Instant::now();
        let answer = timeout(limit, self.call::<Value>("Runtime.evaluate", params)).await.ok();
        let Some(answer) = answer.filter(|answer| answer.is_ok() || started.elapsed() < limit)
        else {
            // This ends a later loop, or else the next script. An extension may not ask for it.
            self.session().send("Runtime.terminateExecution", json!({}));
            let next = self.run("Runtime.evaluate", json!({ "expression": "0" }));
            let _ = timeout(RECALL_WITHIN, next).await;
            return Ok(Evaluation::TimedOut);
        };
        let answer = answer?;
        let evaluation = answer["result"]["value"].as_str().map(serde_json::from_str);
        evaluation.and_then(Result::ok).ok_or_else(|| {
            let thrown = answer["exceptionDetails"]["exception"]["description"].as_str();
            let thrown = thrown.unwrap_or("the page has changed how JSON is written");
            Error::thrown(&self.monitor.redactor().text(thrown))
        })
    }
}

impl Debugger {
    /// For each frame of a session. The answers come after all that the session has had to repeat.
    async fn timings_in(&self, session: &Session) -> Result<Vec<(String, Timings)>, Error> {
        let mut tree: Value = self.call_in(session, "Page.getFrameTree", json!({})).await?;
        let (mut branches, mut frames) = (vec![tree["frameTree"].take()], Vec::new());
        while let Some(mut branch) = branches.pop().filter(|_| frames.len() < MOST_FRAMES) {
            frames.extend(branch["frame"]["id"].as_str().map(str::to_owned));
            branches.extend(
                branch["childFrames"].as_array_mut().map(std::mem::take).unwrap_or_default(),
            );
        }
        let ask = async |frame: String| {
            let params = json!({ "frameId": frame, "worldName": "tabreel" });
            let world: Value =
                self.call_in(session, "Page.createIsolatedWorld", params).await.ok()?;
            let context = &world["executionContextId"];
            let params =
                json!({ "expression": TIMINGS, "contextId": context, "returnByValue": true });
            let mut answer: Value = self.call_in(session, "Runtime.evaluate", params).await.ok()?;
            Some((frame, serde_json::from_value(answer["result"]["value"].take()).ok()?))
        };
        let mut all = Vec::new();
        for frame in frames {
            all.extend(ask(frame).await);
        }
        Ok(all)
    }

    async fn cookies(&self) -> Vec<String> {
        #[derive(Deserialize)]
        struct Jar {
            cookies: Vec<Cookie>,
        }
        #[derive(Deserialize)]
        struct Cookie {
            value: String,
        }
        let jar = self.session().call::<Jar>("Network.getCookies", json!({})).await;
        jar.into_iter().flat_map(|jar| jar.cookies).map(|cookie| cookie.value).collect()
    }
}
