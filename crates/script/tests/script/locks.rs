//! Lock files.

use tabreel_script::Lock;

#[test]
fn alerts_are_kept_without_their_numbers_and_an_older_lock_stays_as_it_is() {
    let older = "{\n  \"version\": 1,\n  \"steps\": {}\n}\n";
    let mut lock = Lock::parse(older).unwrap();
    assert_eq!((lock.alerts(), lock.to_text().as_str()), (None, older));
    lock.note_alerts(vec!["Order A-1042 for {{Name2}}: 1,200.50 on 3 May 2031".into()]);
    let kept = Lock::parse(&lock.to_text()).unwrap().alerts().cloned().unwrap();
    assert_eq!(Vec::from_iter(kept), ["order a-# for {{Name2}}: # on #"]);
}
