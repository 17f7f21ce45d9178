//! What is taken for a refusal, and what is not.

use tabreel_browser::inspect::{Body, LoggedRequest};
use tabreel_locate::Dom;
use tabreel_page::Page;
use tabreel_runner::refusal::{Evidence, Intent, Next, Sight, judge, plain_complaints};

const SITE: &str = "https://www.shop.example";
const FORM: &str = "<form><div><label>Title <input name=title value='Error log'></label></div>
    <div><label>Owner <input name=owner value=ann></label></div><button>Save</button></form>";

struct Case {
    before: String,
    after: String,
    path: &'static str,
    intent: Intent,
    next: Next,
    recorded: Option<Vec<String>>,
    requests: Vec<LoggedRequest>,
}

/// A form is submitted, and stays, with `html` above it.
fn shows(html: &str) -> Case {
    Case {
        before: FORM.into(),
        after: format!("{html}{FORM}"),
        path: "/new",
        intent: Intent::Submit,
        next: Next::Other,
        recorded: None,
        requests: Vec::new(),
    }
}

fn recorded(alerts: &[&str], case: Case) -> Case {
    Case { recorded: Some(alerts.iter().map(|alert| alert.to_string()).collect()), ..case }
}

fn leads_to(html: &str) -> Case {
    Case { after: format!("{html}<p>{}", "Much else. ".repeat(80)), path: "/list", ..shows("") }
}

fn posts(requests: &[(&str, &str, u16)], case: Case) -> Case {
    let request = |(url, body, status): &(&str, &str, u16)| LoggedRequest {
        url: if url.starts_with('/') { format!("{SITE}{url}") } else { url.to_string() },
        method: Some("POST".into()),
        status: Some(*status),
        r#type: "fetch".into(),
        body: Body::new(body),
        ..LoggedRequest::default()
    };
    Case { requests: requests.iter().map(request).collect(), ..case }
}

fn verdict(case: &Case) -> Option<String> {
    let sight = |path, html: &str| {
        Sight::of(&format!("{SITE}{path}"), path, &Dom::new(&Page::parse(html, None)))
    };
    let before = &sight("/new", &case.before);
    let evidence = Evidence {
        found: before,
        before,
        after: &sight(case.path, &case.after),
        intent: case.intent,
        next: case.next,
        requests: &case.requests,
        values: &["Error log".into(), "ann".into()],
        recorded: case.recorded.as_deref(),
        settled: &[],
    };
    judge(&evidence).map(|refusal| refusal.message())
}

#[test]
fn a_refusal_is_told_in_the_pages_words() {
    let marked = FORM.replace("name=owner", "name=owner aria-invalid=true aria-describedby=why");
    let inline =
        FORM.replace("ann></label>", "ann></label><ul class=errorlist><li>Pick another.</ul>");
    for (case, words) in [
        (shows("<p role=alert>This title is taken."), "This title is taken."),
        (shows("<p class=errornote>Look below."), "Look below."),
        (shows("<div class='ui negative message'><p>Kein Zugriff</div>"), "Kein Zugriff"),
        (shows("<div class='cdx-message cdx-message--error'>Hmm, no.</div>"), "Hmm, no."),
        (shows("<div class=MuiAlert-standardError><p role=alert>No room</div>"), "No room"),
        (shows("<p role=status>Nothing was saved."), "Nothing was saved."),
        (
            shows(
                "<ol aria-live=polite><li data-type=success>All is well<li data-type=error>Over quota</ol>",
            ),
            "Over quota",
        ),
        (recorded(&[], shows("<p role=alert>Dit kan niet.")), "Dit kan niet."),
        (
            Case { after: format!("{marked}<p id=why>Pick another."), ..shows("") },
            "Owner: Pick another.",
        ),
        (Case { after: inline.clone(), ..shows("") }, "Pick another."),
        (Case { after: inline.clone(), path: "/create", ..shows("") }, "Pick another."),
        (
            Case { after: inline, intent: Intent::Type, next: Next::Nothing, ..shows("") },
            "Pick another.",
        ),
        (
            leads_to("<div class='flash flash-error'>The branch already exists.</div>"),
            "already exists",
        ),
        (leads_to("<div class='alert alert-danger'>Dit kan niet.</div>"), "Dit kan niet."),
        (posts(&[("/api/notes", "{}", 422)], shows("")), "/api/notes was answered with HTTP 422"),
        (
            posts(
                &[
                    ("/drafts", "", 200),
                    ("https://api.other.example/events/new", "", 500),
                    ("https://api.other.example/v1", "title=Error+log", 409),
                ],
                shows(""),
            ),
            "HTTP 409",
        ),
        (posts(&[("/events", "owner=ann", 400)], shows("")), "HTTP 400"),
    ] {
        let said = verdict(&case).unwrap_or_default();
        assert!(said.contains(words), "{}: {said:?}", case.after);
    }
}

#[test]
fn what_pages_usually_say_is_no_refusal() {
    let banner = "<p role=alert class=error>Your card has expired.</p>";
    let emptied = FORM.replace("value=ann", "aria-invalid=true");
    let half_filled = FORM.replace("value=ann", "");
    let question = "<div role=dialog><p role=alert class=alert-danger>This is for good.</p><button>Delete</button><button>Keep</button></div>";
    for case in [
        recorded(&[], shows("<p role=alert>Error log was added.")),
        recorded(&[], shows("<div role=alert class='alert alert-success'>Het is gelukt</div>")),
        recorded(
            &[],
            shows("<div role=alert class='alert alert-danger'>The note was deleted.</div>"),
        ),
        recorded(&[], shows("<p role=alert>Saved 12 rows, with no errors.")),
        recorded(&[], shows("<p role=alert id=__next-route-announcer__>Notes")),
        recorded(
            &["error log is note # of #"],
            shows("<p role=alert>Error log is note 12 of 1,200"),
        ),
        recorded(&["a licence is required"], shows("<p class=error>A licence is required")),
        recorded(&[], Case { intent: Intent::MaySubmit, ..shows(question) }),
        shows("<p role=alert>Het is gelukt"),
        shows("<button class='btn btn-danger'>Remove all</button><span class=text-danger>*</span>"),
        shows("<table><tr><td class=error>Build failed<td class=negative>-5.00</table>"),
        shows("<pre><span class=error>cannot find x</span></pre>"),
        shows("<p class='aria-invalid:text-red-500 no-error'>Fine print"),
        Case { before: format!("{banner}{FORM}"), ..shows(banner) },
        Case { after: emptied.clone(), ..shows("") },
        Case {
            before: half_filled.clone(),
            after: emptied.clone(),
            next: Next::Entry,
            ..shows("")
        },
        Case {
            before: half_filled,
            after: emptied,
            intent: Intent::Type,
            next: Next::Nothing,
            ..shows("")
        },
        leads_to(
            "<h4 class='ui error header'>Danger Zone</h4><p class=error>Two builds failed.</p>",
        ),
        Case { intent: Intent::Click, ..leads_to(banner) },
        posts(&[("https://ads.example/in", "", 403), ("/collect", "ann", 404)], shows("")),
        posts(&[("/seen", "", 404)], shows("")),
        posts(
            &[("/draft", "owner=ann", 400)],
            Case { intent: Intent::Open, ..shows("<p role=alert>Autosave has failed.") },
        ),
        posts(&[("/visits", "", 403)], Case { intent: Intent::Click, ..leads_to("") }),
        posts(&[("/t", "", 400), ("/api/notes", "owner=ann", 201)], shows("")),
        posts(
            &[("/api/notes", "ann", 401), ("/token", "", 200), ("/api/notes", "ann", 201)],
            shows(""),
        ),
        posts(
            &[("/check", "ann", 422)],
            Case { intent: Intent::Choose, next: Next::Entry, ..shows("") },
        ),
    ] {
        assert_eq!(verdict(&case), None, "{} {:?}", case.after, case.requests);
    }
}

#[test]
fn only_new_bad_news_in_the_pages_own_words_explains_a_failed_step() {
    let before = "<p>Names cannot be changed.";
    let after = format!("{before}<h1>Error log</h1><p>That link is forbidden.<p>Back to the list");
    let [before, after] = [before, &after].map(|html| Page::parse(html, None));
    let said = plain_complaints(&Dom::new(&before), &Dom::new(&after), &["Error log".into()]);
    assert_eq!(said, ["That link is forbidden."]);
}

#[test]
fn a_request_is_known_by_what_it_carries_and_a_value_by_its_start() {
    let (saving, listing) = (("/graphql", "title=Error log", 500), ("/graphql", "list", 200));
    let mut deleting = posts(&[("/api/events/5", "", 403)], shows(""));
    deleting.requests[0].method = Some("DELETE".into());
    let to_odd_address = posts(&[("/api/stats/goals", "Error log", 403)], shows(""));
    for case in [posts(&[saving, listing], shows("")), deleting, to_odd_address] {
        assert!(verdict(&case).is_some(), "{}", case.requests[0].url);
    }
    assert_eq!(verdict(&shows("<p role=alert>Note “Error l…” saved</p>")), None);
}
