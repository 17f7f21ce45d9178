use std::ops::ControlFlow;

use tabreel_library::{Draft, Gem, Library, Position, Query};

use crate::{chat, library, page, query, titles};

fn library_of(pages: &[(&str, &str)]) -> (Library, tempfile::TempDir) {
    let (library, folder) = library();
    library
        .save_all(pages.iter().map(|(title, text)| page("", title, text).into()).collect())
        .unwrap();
    (library, folder)
}

fn filler(count: usize) -> String {
    (0..count)
        .map(|n| format!("Item {n} of the list was looked at, and nothing came of it.\n\n"))
        .collect()
}

#[test]
fn a_question_finds_the_passage_that_answers_it_and_says_where_that_is() {
    let (library, _folder) = library_of(&[("Rockets", "A launch needs clear weather.")]);
    let (before, after) = (filler(60), filler(40));
    let said = [
        "Hello",
        &before,
        "Should the launch be moved?",
        "Yes: we chose 9 April.",
        "Thanks",
        &after,
    ];
    library.save(chat("", &said)).unwrap();
    let found = library.search(&query("When did we decide to move the launch?")).unwrap();
    let (hit, passage) = (&found.hits[0], &found.hits[0].passages[0]);
    assert_eq!((found.total, found.is_weak), (2, false));
    assert!(passage.text.contains("we chose 9 April") && passage.text.len() < 1500, "{passage:?}");
    assert!(
        hit.snippet.contains("launch be moved") && !hit.snippet.contains("---"),
        "{}",
        hit.snippet
    );
    let Position::Text { offset, turn: Some(2 | 3), .. } = passage.position else {
        panic!("{passage:?}")
    };
    assert!(hit.gem.draft.body.markdown()[offset..].starts_with(&passage.text));
}

#[test]
fn words_that_stand_together_outrank_words_that_are_far_apart() {
    let apart = format!("A heron.\n\n{}The weir.\n\n{}", filler(30), filler(30));
    let together = format!("## Birds\n\n{}A heron at the weir.\n\n{}", filler(40), filler(40));
    let (library, _folder) = library_of(&[("together", &together), ("apart", &apart)]);
    let hits = library.search(&query("heron weir")).unwrap().hits;
    assert_eq!(hits[0].gem.draft.title, "together");
    assert!(
        matches!(&hits[0].passages[0].position, Position::Text { heading: Some(it), .. } if it == "Birds")
    );
}

#[test]
fn gems_with_every_word_come_first_and_quotes_and_exclusions_are_strict() {
    let far = format!("An otter.\n\n{}A ferry.", filler(50));
    let (library, _folder) = library_of(&[
        ("both", &far),
        ("Otter", "Otter, otter, otter: a sea otter."),
        ("boats", "The ferry is late."),
        ("shell", "Run `rm -rf -name` twice."),
        ("radio", "The rm command by name, and an RF filter of 2024."),
    ]);
    for (typed, expected) in [
        ("otter ferry", &["both", "Otter", "boats"][..]),
        ("\"sea otter\" ferry", &["Otter"]),
        ("otter -ferry", &["Otter"]),
        ("-\"sea otter\" otter", &["both"]),
        ("ferry \"otter sea\"", &[]),
        ("rm -filter", &["shell"]),
        ("rm -rf", &["shell", "radio"]),
        ("rm -name", &["shell"]),
        ("rm -2024", &["shell"]),
        ("the ferry -otter", &["boats"]),
    ] {
        assert_eq!(titles(&library, &query(typed)), expected, "{typed}");
    }
}

#[test]
fn a_question_may_have_other_forms_of_its_answers_words() {
    let (library, _folder) = library_of(&[
        ("past", "Yesterday Mira bought a kayak."),
        ("chinese", "我们决定把发布推迟到四月。"),
        ("code", "Set max_retry_count in the file."),
        ("other", "What did they do, and when? It is a long story."),
    ]);
    for (typed, title) in [
        ("What did she buy?", "past"),
        ("what is Mira's boat", "past"),
        ("我们什么时候决定推迟发布？", "chinese"),
        ("where is retry_count_limit set?", "code"),
        ("what did they do", "other"),
    ] {
        assert_eq!(titles(&library, &query(typed)), [title], "{typed}");
    }
}

#[test]
fn a_question_about_something_else_has_weak_matches() {
    let (library, _folder) =
        library_of(&[("Tea", "The point is to use boiling water."), ("Tax", "Due in May.")]);
    for (typed, is_weak) in [
        ("What is the melting point of tungsten carbide?", true),
        ("zebra", true),
        ("Should the water be boiling?", false),
        ("tax", false),
        ("", false),
    ] {
        assert_eq!(library.search(&query(typed)).unwrap().is_weak, is_weak, "{typed}");
    }
}

#[test]
fn a_month_in_the_question_prefers_the_gems_of_that_time() {
    let (library, _folder) = library();
    for day in ["2024-03-12", "2025-03-12", "2025-06-20"] {
        let time = format!("{day}T12:00Z").parse().unwrap();
        library
            .save(Draft {
                created_at: time,
                updated_at: time,
                ..page("", day, "We set the budget.")
            })
            .unwrap();
    }
    for (typed, title) in [
        ("What budget did we set in March 2025?", "2025-03-12"),
        ("the budget of 10 March, 2024", "2024-03-12"),
    ] {
        assert_eq!(titles(&library, &query(typed))[0], title, "{typed}");
    }
}

#[test]
fn paging_through_many_matches_gives_each_once() {
    let (library, _folder) = library();
    let text = |n: usize| {
        format!("{} {}", ["otter", "ferry", "otter ferry"][n % 3], "and so on ".repeat(n % 7))
    };
    library
        .save_all((0..900).map(|n| Gem::from(page("", &n.to_string(), &text(n)))).collect())
        .unwrap();
    let pages = (0..6).flat_map(|at| {
        titles(&library, &Query { offset: at * 150, limit: 150, ..query("otter ferry") })
    });
    let found: Vec<usize> = pages.map(|title| title.parse().unwrap()).collect();
    assert!(found[..300].iter().all(|n| n % 3 == 2));
    assert_eq!(found.iter().collect::<std::collections::HashSet<_>>().len(), 900);
}

#[test]
fn an_index_of_passages_that_was_stopped_halfway_is_finished_later() {
    let (library, folder) = library();
    let long = format!("{}The heron stood in the weir.", filler(20));
    let pages = (0..1100).map(|n| {
        Gem::from(page("", &n.to_string(), if n % 550 == 549 { &long } else { "Short." }))
    });
    let ids = library.save_all(pages.collect()).unwrap();
    let path = folder.path().join("library.db");
    let db = rusqlite::Connection::open(&path).unwrap();
    let count = |sql| db.query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap();
    let whole = count("SELECT count(*) FROM passages");
    for table in
        "versions passages passage_count unindexed unread pictures picture_addresses".split(' ')
    {
        db.execute_batch(&format!("DROP TABLE {table}; PRAGMA user_version = 2")).unwrap();
    }

    let library = Library::open(&path).unwrap();
    let finds_both = || {
        let hits = library.search(&query("Where was the heron?")).unwrap().hits;
        hits.len() == 2 && hits.iter().all(|hit| hit.passages[0].text.contains("heron"))
    };
    assert!(finds_both());
    library
        .finish_index(&mut |done, _| {
            if done == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .unwrap();
    assert!(finds_both() && count("SELECT count(*) FROM unindexed") == 100);
    library.tag(&ids[1099].id, &["bird".into()], &[]).unwrap();
    library.delete(&[ids[0].id.clone(), ids[1050].id.clone()]).unwrap();
    library.finish_index(&mut |_, _| ControlFlow::Continue(())).unwrap();
    assert!(finds_both());
    assert_eq!(
        [count("SELECT count(*) FROM passages"), count("SELECT count FROM passage_count")],
        [whole - 2; 2]
    );
}
