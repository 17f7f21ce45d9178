use tabreel_locate::{Dom, Purpose, address_of, is_generated};

use crate::{it, page, people};

fn written(dom: &Dom, purpose: Purpose) -> (String, Option<String>) {
    let address = address_of(dom, it(dom), purpose);
    (
        address
            .locators
            .iter()
            .map(|ranked| ranked.locator.to_string())
            .collect::<Vec<_>>()
            .join("; "),
        address.within,
    )
}

#[test]
fn locators_are_unique_ranked_and_free_of_generated_names() {
    let page = page(
        "<h1>Sign in</h1><button id=':r4:' class='css-1x2y3z primary' data-testid=enter it>Sign in</button><a href=/ class=primary>Help</a>",
    );
    let expected = r#"test_id "enter"; role "button" named "Sign in"; text "Sign in"; selector "button.primary""#;
    assert_eq!(written(&Dom::new(&page), Purpose::Click), (expected.to_owned(), None));
}

#[test]
fn a_button_in_a_row_is_named_by_its_record() {
    let page = people(&["Alice Smith", "Alice", "Bob"], "Alice");
    let expected = r#"role "button" named "Delete"; text "Delete""#;
    assert_eq!(
        written(&Dom::new(&page), Purpose::Click),
        (expected.to_owned(), Some("Alice".to_owned()))
    );
}

#[test]
fn what_is_read_is_not_named_by_its_text() {
    let page = page("<div id=result><span>Speed</span> <b it>900 Mb</b></div><b>Offer</b>");
    assert_eq!(written(&Dom::new(&page), Purpose::Read).0, r##"selector "#result b""##);
}

#[test]
fn a_description_finds_its_control_and_no_near_miss() {
    let page = page(
        "<input name=postcode placeholder='e.g. AB1'><button it>Check availability</button><button>Delete all</button>",
    );
    let dom = Dom::new(&page);
    for description in [
        "Check availability",
        "Click the check availability button",
        "Press \"Check availability\" to go on",
    ] {
        assert_eq!(dom.described(description, Purpose::Click), [it(&dom)], "{description}");
    }
    assert_eq!(dom.described("Enter postcode", Purpose::Fill).len(), 1);
    assert_eq!(dom.described("Delete", Purpose::Click), []);
}

#[test]
fn generated_names_are_told_from_chosen_ones() {
    for word in [
        "ember412",
        ":r1:",
        "css-1q2w3e",
        "sc-bdVaJa",
        "Button_root__3xK9z",
        "input-48213",
        "a8f3b2c1",
        "mat-input-0",
        "kXyzAb",
    ] {
        assert!(is_generated(word), "{word}");
    }
    for word in [
        "id_username",
        "new-todo",
        "address1",
        "firstName",
        "userID",
        "btn-primary",
        "line2",
        "submitOrderButton",
    ] {
        assert!(!is_generated(word), "{word}");
    }
}
