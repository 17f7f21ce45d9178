use serde_json::json;

use super::*;

#[test]
fn a_secret_is_found_however_a_page_writes_it() {
    for (secret, said, told) in [
        ("otter 77", "is otter\n  77.", "is [secret]."),
        ("otter 77", "?a=otter+77&b=otter%2077", "?a=[secret]&b=[secret]"),
        ("4111111111111111", "Card 4111 1111 1111 1111, thanks", "Card [secret], thanks"),
        ("correct-horse-battery", "CORRECT-HORSE-B…", "[secret]…"),
        ("otter 77", "Basic b3R0ZXIgNzc=", "Basic [secret]="),
        ("4111 1111 1111 1111", "4111-1111-1111-1111", "[secret]"),
        ("482913", "482 913, not 1482913", "[secret], not 1482913"),
        ("2026", "PIN 2026, order 120265", "PIN [secret], order 120265"),
        ("secret", "secret and [secret]", "[secret] and [secret]"),
        ("", "anything", "anything"),
    ] {
        assert_eq!(Redactor::new([secret]).text(said), told);
    }
}

#[test]
fn an_address_keeps_its_site_and_one_to_be_opened_keeps_plain_words_of_its_path() {
    let (redactor, address) = (Redactor::new(["admin"]), "http://admin/admin/?word=admin");
    assert_eq!(redactor.address(address), "http://admin/[secret]/?word=[secret]");
    assert_eq!(redactor.destination(address), "http://admin/admin/?word=[secret]");
    assert_eq!(Redactor::new(["k3y-77"]).destination("http://a/k3y-77"), "http://a/[secret]");
}

#[test]
fn a_document_loses_a_secret_that_lies_across_elements_and_keeps_its_markup() {
    let items = |texts: [&str; 3], title: &str| -> Vec<Item> {
        let [before, inside, after] = texts;
        let bold = json!([2, "b", 0, [], ["name", "password", "title", title]]);
        serde_json::from_value(json!([[1, "p", 1, [], []], before, bold, inside, 0, after, 0]))
            .unwrap()
    };
    let mut said = items(["It is pa", "ssw", "ord."], "password");
    Redactor::new(["password"]).items(&mut said);
    assert_eq!(said, items(["It is [secret]", "", "."], "[secret]"));
}
