use super::*;

/// When settling ends and how, for a page whose load state at each time is made by `page`.
fn settle(page: impl Fn(f64, &mut LoadState, &mut Activity)) -> (f64, Verdict) {
    let mut settling = Settling::default();
    for now in (0..10_000).step_by(20).map(f64::from) {
        let mut load_state =
            LoadState { age: now, scripted: true, text: 5000, ..LoadState::default() };
        load_state.address.url = "https://www.example.com/".to_owned();
        let mut activity = Activity { whole: true, ..Activity::default() };
        page(now, &mut load_state, &mut activity);
        load_state.activity = Some(activity);
        match settling.observe(now, &load_state) {
            Verdict::Wait(_) if now < 9980.0 => {}
            verdict => return (now, verdict),
        }
    }
    unreachable!()
}

fn request(url: &str, age: f64) -> Vec<PendingRequest> {
    vec![PendingRequest { url: format!("https://example.com/{url}"), age }]
}

#[test]
fn a_still_page_settles_at_once() {
    assert_eq!(settle(|_, _, _| {}), (40.0, Verdict::Done));
}

#[test]
fn a_clock_is_not_content() {
    let (at, verdict) = settle(|now, load_state, activity| {
        load_state.changes = now as u64;
        load_state.text += now as usize % 7;
        activity.timer = Some(50.0);
    });
    assert_eq!((at, verdict), (1100.0, Verdict::Done));
}

#[test]
fn a_slow_request_is_awaited_and_a_long_poll_is_not() {
    let slow = settle(|now, load_state, activity| match now < 2500.0 {
        true => activity.requests = request("comments", now),
        false => load_state.text += 900,
    });
    assert_eq!(slow, (2580.0, Verdict::Done));
    assert_eq!(settle(|now, _, activity| activity.requests = request("poll?since=4", now)).0, 40.0);
    assert_eq!(settle(|now, _, activity| activity.requests = request("wait", now)).0, 3040.0);
}

#[test]
fn a_request_is_awaited_longer_if_there_is_room_for_its_answer_and_doubted_if_none_comes() {
    let pending = |url: &str, vacancy: bool| {
        settle(|now, load_state, activity| {
            (load_state.changes, load_state.vacancy) = (now as u64, vacancy);
            activity.requests = request(url, now);
        })
    };
    let doubt = Verdict::Doubt(Awaited::Request);
    assert_eq!(pending("api/report", true), (8040.0, doubt));
    assert_eq!(pending("api/report", false), (1800.0, doubt));
    assert_eq!(pending("api/collect/items", false), (1800.0, doubt));
    assert_eq!(pending("api/poll/results", false), (1800.0, Verdict::Done));
    assert_eq!(pending("api/poll", true), (1800.0, Verdict::Done));
    assert_eq!(pending("sockjs/1/xhr", true), (40.0, Verdict::Done));
}

#[test]
fn a_late_load_state_does_not_make_a_request_a_repeat() {
    let (at, _) = settle(|now, _, activity| {
        if now < 2500.0 {
            activity.requests = request("comments", now.min(500.0).max(now - 300.0));
        }
    });
    assert_eq!(at, 2540.0);
}

#[test]
fn a_thin_page_whose_request_failed_leaves_doubt() {
    let (_, verdict) =
        settle(|_, load_state, activity| (load_state.text, activity.failed) = (90, true));
    assert_eq!(verdict, Verdict::Doubt(Awaited::Recovery));
}

#[test]
fn a_main_area_that_stays_empty_leaves_doubt() {
    let (_, verdict) =
        settle(|_, load_state, _| (load_state.empty, load_state.vacancy) = (true, true));
    assert_eq!(verdict, Verdict::Doubt(Awaited::MainContent));
}

#[test]
fn a_request_that_repeats_is_awaited_once() {
    let (at, _) = settle(|now, _, activity| {
        let stamp = 1_700_000_000_000.0 + now - now % 500.0;
        activity.requests = request(&format!("price?t={stamp}"), now % 500.0);
    });
    assert_eq!(at, 540.0);
}

#[test]
fn text_that_keeps_coming_never_settles() {
    let (_, verdict) = settle(|now, load_state, _| load_state.text += now as usize);
    assert_eq!(verdict, Verdict::Wait(Awaited::Growth));
}

#[test]
fn a_loading_notice_that_stays_leaves_doubt() {
    let stuck = settle(|_, load_state, _| load_state.indicator = Indicator::Stated);
    assert_eq!(stuck, (3000.0, Verdict::Doubt(Awaited::Indicator)));
}

#[test]
fn an_empty_page_is_awaited_only_while_something_is_under_way() {
    assert_eq!(settle(|_, load_state, _| load_state.empty = true).0, 200.0);
    let (at, _) = settle(|now, load_state, activity| match now < 4000.0 {
        true => (load_state.empty, load_state.text, activity.timer) = (true, 0, Some(4000.0)),
        false => load_state.text = 5000,
    });
    assert_eq!(at, 4080.0);
}
