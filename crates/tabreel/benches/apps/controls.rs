//! Each kind of comparison has to pass a right reading and fail a wrong one, before it judges any other.

use crate::expected::{Expected, Held};
use crate::markdown::render;

pub fn check() {
    let texts = |line: &str| line.split(',').map(str::to_owned).collect::<Vec<_>>();
    let rows = |lines: &str| lines.lines().map(texts).collect();
    let field = |held| Expected::Fields(vec![("Rig", held)]);
    let controls: [(Expected, &[&str], &[&str]); 10] = [
        (
            Expected::Rows(rows("Tern 1,True")),
            &["|a|b|\n|-|-|\n|[Tern 1](/1)|![Yes](y.svg)|"],
            &["|a|b|\n|-|-|\n|Tern 12|True|", "Tern 1 True"],
        ),
        (
            Expected::Entries(rows("One,ann\nTwo,bo")),
            &["- ann: One\n- bo: Two", "One\n\nby ann\n\nTwo\n\nby bo"],
            &["- One bo\n- Two ann"],
        ),
        (
            Expected::Comments(rows("ann,2025-03-01,Hi\nbo,2025-03-02,Yes")),
            &["**ann** 2025-03-01T12:00Z\n\nHi\n\n### bo on Mar 2, 2025\n\nYes"],
            &["ann 2025-03-01\n\nHi\n\nbo last year\n\nYes"],
        ),
        (field(Held::Text("Ketch".into())), &["Rig: Ketch", "## Rig\n\n`Ketch`"], &["Ketch Rig"]),
        (
            field(Held::Choice("Ketch".into(), "Sloop")),
            &["Rig: Ketch", "Rig [ ] Sloop [x] Ketch"],
            &["Rig Sloop Ketch"],
        ),
        (
            field(Held::Tick(true)),
            &["[ ] Sold\n\n- [x] Rig", "## Rig\n\n\\[x\\]", "|a|b|\n|-|-|\n|Rig|[x]|"],
            &["[ ] Rig\n\n[x] Sold", "Rig"],
        ),
        (
            Expected::Code("a:\n  b".into()),
            &["```py\na:\n  b\n```"],
            &["```\na:\nb\n```", "```\n1\na:\n2\n  b\n```", "a:\n  b"],
        ),
        (
            Expected::Lines("a 1\n| b 2\nc 3".into()),
            &[
                "Log: a 1  \n\\| b 2  \nc 3",
                "```\na 1\n| b 2\nc 3\n```",
                "|a|b|\n|-|-|\n|Log|a 1<br>\\| b 2<br>c 3|",
            ],
            &["a 1 | b 2 c 3"],
        ),
        (Expected::Diff(texts("-  a,+  b")), &["```diff\n-  a\n+  b\n```"], &["```\n-a\n+b\n```"]),
        (Expected::Headings(texts("Tides")), &["## Tides"], &["## Tides\\[[edit](/e)\\]"]),
    ];
    for (expected, right, wrong) in controls {
        let passes =
            |markdown: &str| expected.look_in(&render(markdown)).iter().all(|it| it.is_found);
        right.iter().for_each(|markdown| assert!(passes(markdown), "{markdown:?} has to pass"));
        wrong.iter().for_each(|markdown| assert!(!passes(markdown), "{markdown:?} has to fail"));
    }
}
