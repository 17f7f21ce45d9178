//! A sample of the generated redesigns. The `heal` benchmark runs many.

use tabreel_testbed::redesigns::{Used, replay};

/// Not 3, whose translation renames the fields too, which leaves nothing to go by.
const SEEDS: [usize; 4] = [0, 1, 2, 7];

#[test]
fn one_redesign_of_each_kind_is_healed_or_offered_and_refused_when_its_element_is_gone() {
    let used = replay(&crate::user(), SEEDS.into_iter());
    let is_good = |uses: &[Used; 2]| matches!(uses, [Used::Right | Used::Offered, Used::Nothing]);
    assert!(used.iter().all(|(_, uses)| is_good(uses)), "{used:?}");
    assert!(used.iter().any(|(_, [there, _])| *there == Used::Right), "{used:?}");
}
