//! Feeds, buttons and virtualised lists.

use tabreel_testbed::{Site, numbers_after};

use crate::{assert_has_all, content, read, user, warnings};

/// Long enough that a busy machine does not turn a feed with an end into one without.
const PATIENT: &[&str] = &["--timeout", "120"];

#[test]
fn a_feed_is_read_to_its_end() {
    for kind in ["by=observer", "by=scroll", "by=observer&inside", "by=button", "by=button&inside"]
    {
        assert_has_all(&read(&format!("/feed?{kind}"), PATIENT), "Post ", 100);
    }
}

#[test]
fn buttons_are_known_in_their_many_forms() {
    let site = Site::start();
    let reading =
        user().json(&[&["read", &site.url("/buttons"), "--mode", "full"], PATIENT].concat());
    assert_has_all(&reading, "Item ", 52);
    assert!(!site.saw("/trap-"));
}

#[test]
fn the_simple_strategy_takes_one_snapshot() {
    let reading = read("/feed", &["--strategy", "simple"]);
    assert_eq!(numbers_after("Post ", content(&reading)).len(), 10);
    assert_eq!(reading["strategy_used"], "simple");
    assert_eq!((warnings(&reading), &reading["complete"]), (vec!["not_gathered"], &false.into()));
}

#[test]
fn an_endless_feed_comes_back_incomplete() {
    let reading = read("/feed?total=1000000", &[]);
    let posts = numbers_after("Post ", content(&reading));
    assert!(posts.len() > 10 && posts.iter().copied().eq(1..=posts.len()), "{posts:?}");
    assert_eq!((warnings(&reading), &reading["complete"]), (vec!["endless_feed"], &false.into()));
}

#[test]
fn a_feed_whose_server_fails_is_incomplete() {
    let reading = read("/feed?fail=31", PATIENT);
    assert_eq!(numbers_after("Post ", content(&reading)).len(), 30);
    assert_eq!(warnings(&reading), ["feed_stalled"]);
}

#[test]
fn a_button_that_submits_buys_or_leaves_has_no_effect() {
    let site = Site::start();
    let reading = user().json(&["read", &site.url("/traps")]);
    assert!(!site.saw("/trap-"));
    assert!(content(&reading).contains("moorings that are free"));
    assert_eq!(warnings(&reading), ["more_not_loaded"]);
}

#[test]
fn older_messages_are_loaded_at_the_top() {
    assert_has_all(&read("/history", PATIENT), "Message ", 60);
}

#[test]
fn a_virtualised_list_gives_every_row_once() {
    assert_has_all(&read("/virtual", PATIENT), "Row ", 1000);
    for kind in ["by=padding&uneven", "by=recycled", "by=window", "by=sideways", "from=end", "late"]
    {
        assert_has_all(&read(&format!("/virtual?total=200&{kind}"), PATIENT), "Row ", 200);
    }
}

#[test]
fn a_list_that_never_draws_its_last_rows_is_incomplete() {
    let reading = read("/virtual?total=60&cut", PATIENT);
    assert_eq!(numbers_after("Row ", content(&reading)).len(), 56);
    assert_eq!(warnings(&reading), ["missing_rows"]);
}

#[test]
fn rows_with_the_same_text_are_all_kept() {
    for kind in ["by=absolute", "by=recycled", "by=padding&from=end"] {
        let reading = read(&format!("/virtual?total=300&same&{kind}"), PATIENT);
        let runs: Vec<_> = content(&reading)
            .split("Row ")
            .skip(1)
            .map(|run| run.matches("Vacant berth").count())
            .collect();
        assert_eq!(runs, [99, 99, 99], "{kind}");
    }
}

#[test]
fn a_frame_that_leaves_with_its_row_is_said_to_be_unread() {
    let reading = read("/virtual?total=200&frame", PATIENT);
    assert_eq!(numbers_after("Row ", content(&reading)).len(), 200);
    assert_eq!((warnings(&reading), &reading["complete"]), (vec!["frame_unread"], &false.into()));
}

#[test]
fn each_list_in_one_scroller_is_gathered() {
    let reading = read("/scrollers?by=two", &["--mode", "full", "--timeout", "120"]);
    assert_has_all(&reading, "High ", 200);
    assert_has_all(&reading, "Low ", 200);
}

#[test]
fn cells_without_roles_that_come_and_go_on_both_axes_make_a_table() {
    let reading = read("/scrollers?by=cells", PATIENT);
    assert_has_all(&reading, "Tide ", 3000);
    assert!(content(&reading).contains("| Tide 29 | Tide 30 |\n| Tide 31 |"));
}

#[test]
fn numbered_lines_become_code_without_their_numbers() {
    let reading = read("/scrollers?by=numbered", PATIENT);
    let lines: String =
        (1..=200).map(|at| format!("{}tide_{at} = 0\n", " ".repeat(at % 3))).collect();
    assert_eq!(content(&reading), format!("# Tide log\n\n```\n{lines}```"));
    assert_eq!(reading["complete"], true);
}

#[test]
fn what_could_not_be_gathered_is_counted_and_marked() {
    for (by, numbers) in
        [("folded", "180 of 200 lines"), ("deaf", "14 screens"), ("scattered", "14 screens")]
    {
        let reading = read(&format!("/scrollers?by={by}"), PATIENT);
        assert_eq!(
            (warnings(&reading), &reading["complete"]),
            (vec!["missing_rows"], &false.into()),
            "{by}"
        );
        assert!(reading["warnings"][0]["message"].as_str().unwrap().contains(numbers), "{reading}");
        assert!(content(&reading).contains("[Missing: "), "{reading}");
    }
}

#[test]
fn a_table_that_is_drawn_afresh_gives_each_row_once() {
    assert_has_all(&read("/scrollers?by=live", PATIENT), "High ", 200);
}

#[test]
fn rows_that_a_bare_scrollbar_moves_are_gathered() {
    assert_has_all(&read("/scrollers?by=bar", PATIENT), "High ", 200);
}

#[test]
fn what_only_looks_like_a_grid_an_editor_or_a_scrollbar_is_read_as_it_is() {
    let reading = read("/lookalikes", &["--mode", "full"]);
    assert_has_all(&reading, "Part ", 4);
    for part in
        ["| Tar | 3 | Keep dry |", "[the tides](", "Cleats: 5", "[x] Gift wrap", "hoist()\nbelay()"]
    {
        assert!(content(&reading).contains(part), "{part}: {}", content(&reading));
    }
    assert!(!content(&reading).contains("Unseen"), "{}", content(&reading));
}
