//! Which of an input's requests submitted something, and whether that was refused.

use tabreel_browser::inspect::LoggedRequest;
use url::{Host, Url};

use super::{Evidence, Intent, Next};

/// Words in the address of a request that only reports on the visitor.
const TRACKING: &str = "analytics collect track tracking tracker telemetry metrics beacon rum sentry \
    envelope pixel ping heartbeat stats matomo piwik vitals csp log logs logging event events";
/// A shorter value is in any request by chance.
const SHORTEST_VALUE: usize = 3;

/// The one that carried the run's values, or else the last that the page made of its own site.
pub(super) fn refused<'a>(
    evidence: &'a Evidence,
    has_good_news: bool,
) -> Option<&'a LoggedRequest> {
    // While a form is filled, a page may ask its server what is still wrong with it.
    let is_half_way = match evidence.intent {
        Intent::Type | Intent::Open => evidence.next != Next::Nothing,
        Intent::Choose => evidence.next == Next::Entry,
        _ => false,
    };
    let all: Vec<_> = submitting(evidence).filter(|_| !is_half_way).collect();
    let is_sure =
        |request: &LoggedRequest| request.r#type == "document" || carries(evidence, request);
    let has_sure = all.iter().any(|request| is_sure(request));
    let mut meant = all.iter().enumerate().filter(|(_, request)| is_sure(request) || !has_sure);
    let found = meant.find(|(at, request)| {
        // A page may renew its token after a 401, and send the same again.
        let is_mended = all.iter().skip(at + 1).any(|later| {
            let is_same = (&later.method, path(later)) == (&request.method, path(request));
            !later.has_failed() && is_same && carries(evidence, later) == carries(evidence, request)
        });
        let has_other_success =
            has_good_news && all.iter().any(|other| other.status.is_some() && !other.has_failed());
        request.has_failed() && !is_mended && !has_other_success && (has_sure || !has_good_news)
    });
    found.map(|(_, request)| *request)
}

pub(super) fn submitting<'a>(evidence: &'a Evidence) -> impl Iterator<Item = &'a LoggedRequest> {
    let page = Url::parse(&evidence.before.place).ok();
    let is_submit = matches!(evidence.intent, Intent::Submit | Intent::MaySubmit);
    evidence.requests.iter().filter(move |request| {
        let Ok(url) = Url::parse(&request.url) else { return false };
        let is_own = page.as_ref().is_some_and(|page| site(page) == site(&url));
        let is_tracking = || {
            let name =
                [url.host_str().filter(|_| !is_own).unwrap_or_default(), url.path()].join("/");
            let mut words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
            request.method.as_deref() == Some("POST")
                && words
                    .any(|word| TRACKING.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
        };
        match &*request.r#type {
            // A frame of the page that has come is not what was submitted.
            "document" => {
                let is_shown = Url::parse(&evidence.after.place).is_ok_and(|now| {
                    now.origin() == url.origin() && now.path() == url.path()
                        || !now.has_host()
                        || now.scheme() == "chrome-error"
                });
                request.is_write() && (is_own || is_shown) || is_submit && is_shown
            }
            // A calendar posts to `/events`, and so does a tracker. Only the first sends what was entered.
            "fetch" | "xhr" if request.is_write() => match carries(evidence, request) {
                true => {
                    !is_tracking()
                        || is_own
                            && (is_ambiguous(&url) || is_submit && is_only_write(evidence, request))
                }
                false => is_own && !is_tracking() && may_be_meant(evidence, request),
            },
            // To a look-up, "not found" is an answer like any other.
            "fetch" | "xhr" => {
                is_submit && is_own && request.status >= Some(500) && carries(evidence, request)
            }
            _ => false,
        }
    })
}

/// For a request that holds none of the run's values, such as one that deletes a row.
fn may_be_meant(evidence: &Evidence, request: &LoggedRequest) -> bool {
    // Nothing is listening at that address, which is the fate of beacons and not of a site's own forms.
    let is_unheard = request.method.as_deref() == Some("POST")
        && matches!(request.status, Some(404 | 405 | 501));
    let is_of_next_page = matches!(evidence.intent, Intent::Click | Intent::Open)
        && evidence.before.place != evidence.after.place;
    !(is_unheard || is_of_next_page || evidence.intent == Intent::Type)
}

/// Whatever its address, nothing else can have saved what was entered.
fn is_only_write(evidence: &Evidence, request: &LoggedRequest) -> bool {
    let mut sent =
        evidence.requests.iter().filter(|other| other.is_write() || other.r#type == "document");
    may_be_meant(evidence, request) && sent.all(|other| path(other) == path(request))
}

fn is_ambiguous(url: &Url) -> bool {
    let is_noun =
        |part: &str| matches!(part, "event" | "events" | "log" | "logs" | "tracking" | "metrics");
    url.path_segments().into_iter().flatten().any(is_noun)
}

fn carries(evidence: &Evidence, request: &LoggedRequest) -> bool {
    let in_query = |value: &str| {
        Url::parse(&request.url).is_ok_and(|url| url.query_pairs().any(|(_, given)| given == value))
    };
    let mut values = evidence.values.iter().filter(|value| value.chars().count() >= SHORTEST_VALUE);
    values.any(|value| request.body.contains(value) || in_query(value))
}

fn path(request: &LoggedRequest) -> Option<&str> {
    request.url.split('?').next()
}

/// The last two labels of a name, or three under such as `co.uk`.
fn site(url: &Url) -> String {
    let Some(Host::Domain(name)) = url.host() else {
        return url.host_str().unwrap_or_default().to_owned();
    };
    let labels: Vec<_> = name.rsplit('.').collect();
    let is_shared =
        matches!(labels.as_slice(), [country, kind, ..] if country.len() == 2 && kind.len() <= 3);
    labels.into_iter().take(2 + usize::from(is_shared)).collect::<Vec<_>>().join(".")
}
