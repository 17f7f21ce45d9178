use tabreel_locate::{Dom, Features, Fingerprint, Purpose, agrees, heal};
use tabreel_page::Page;

use crate::{it, page, people};

const CHECKER: &str = "<h1>Broadband</h1><form><label>Postcode <input name=postcode></label><button id=check class=btn it>Check availability</button></form>\
    <h2>Orders</h2><form><label>Order number <input name=order></label><button id=status class=btn>Check status</button></form>";

/// Whether the marked element of `after` agrees, and whether healing picks it, picks another, or refuses.
fn verdict(before: &Page, after: &Page) -> (bool, Option<bool>) {
    let (before, after) = (Dom::new(before), Dom::new(after));
    let recorded = Fingerprint::of(&before, it(&before), Purpose::Click);
    let nodes = after.candidates(Purpose::Click);
    let candidates: Vec<_> =
        nodes.iter().map(|node| Features::of(&after, *node, Purpose::Click)).collect();
    let pick = heal(&recorded, &candidates, Purpose::Click).pick;
    (
        agrees(&recorded, &Features::of(&after, it(&after), Purpose::Click), Purpose::Click),
        pick.map(|pick| nodes[pick] == it(&after)),
    )
}

#[test]
fn a_redesigned_button_is_healed() {
    let after = "<main><h1>Get connected</h1><form><div><label>Your postcode <input name=postcode></label></div><div><button class=x9 it>CHECK availability!</button></div></form>\
        <h2>Your order</h2><form><label>Order no. <input name=order></label><button class=x9>Check status</button></form></main>";
    assert_eq!(verdict(&page(CHECKER), &page(after)), (true, Some(true)));
    assert_eq!(verdict(&page(CHECKER), &page(CHECKER)), (true, Some(true)));
}

#[test]
fn a_look_alike_does_not_stand_in_for_a_button_that_is_gone() {
    let after = CHECKER
        .replace("<button id=check class=btn it>Check availability</button>", "")
        .replace("id=status", "id=check it");
    assert_eq!(verdict(&page(CHECKER), &page(&after)), (false, None));
}

#[test]
fn another_record_is_never_a_heal() {
    let before = people(&["Alice", "Bob"], "Alice");
    assert_eq!(verdict(&before, &people(&["Bob"], "Bob")), (false, None));
    assert_eq!(verdict(&before, &people(&["Bob", "Alice"], "Alice")), (true, Some(true)));
}

/// The verdict on a control that takes another's place in a form.
fn in_place(was: &str, now: &str) -> (bool, Option<bool>) {
    let form = |control: &str| {
        let control = control.replacen('>', " id=go class=big it>", 1);
        let html = format!(
            "<h1>Account</h1><form><label>Town <input name=town></label><p>{control}</p></form>"
        );
        Page::parse(&html, "https://site.test/account".parse().ok())
    };
    verdict(&form(was), &form(now))
}

#[test]
fn a_changed_name_is_refused_in_any_language_without_evidence() {
    for (was, now) in [
        ("<button>Konto speichern", "<button>Konto löschen"),
        ("<button>保存", "<button>削除"),
        ("<button>Save", "<button>Save and close"),
        ("<button>Order 2", "<button>Order 3"),
        ("<button>Pay $1.50", "<button>Pay $150"),
        ("<button>Delete invoice (1041)", "<button>Delete invoice (2077)"),
        ("<button data-testid=x>Delete (1041)", "<button data-testid=x>Delete (2077)"),
        ("<button aria-label=Aktion>💾", "<button aria-label=Aktion>🗑"),
        ("<button name=op>Speichern", "<button name=op>Löschen"),
        ("<button name=op>Keep</button><button>Help", "<button name=op>Drop</button><button>Help"),
        ("<button>Zoom +", "<button>Zoom -"),
        ("<button aria-label=Action>Keep", "<button aria-label=Action>Drop"),
        ("<button><i class=disk></i>", "<button><i class=bin></i>"),
        ("<button><i class=disk></i>", "<button>Drop"),
        ("<button name=do value=keep>Keep", "<button name=do value=drop>Drop"),
        ("<button type=button name=do>Keep", "<button type=button name=do>Drop"),
        ("<button name=do formaction=/keep>Keep", "<button name=do formaction=/drop>Drop"),
        ("<input type=submit name=do value=Keep >", "<input type=submit name=do value=Drop >"),
        ("<a href=#>View", "<a href=#>Archive"),
        ("<a href=#!>View", "<a href=#!>Archive"),
        ("<a href=''>View", "<a href=''>Archive"),
        ("<a href=/account>View", "<a href=/account>Archive"),
        ("<a href=javascript:go()>View", "<a href=javascript:go()>Archive"),
        ("<a href='/p?do=view'>View", "<a href='/p?do=archive'>Archive"),
        ("<a href=/p/1>View", "<a href=/p/1 data-method=delete>Archive"),
        ("<input aria-label=Phone autocomplete=off>", "<input aria-label=Fax autocomplete=off>"),
        (
            "<input type=radio name=plan value=a aria-label=Free>",
            "<input type=radio name=plan value=b aria-label=Gold>",
        ),
        (
            "<button data-testid=b>Keep</button><button data-testid=b>Help",
            "<button data-testid=b>Drop</button><button data-testid=b>Help",
        ),
        ("<button data-testid=pay>Pay £10", "<button data-testid=pay>Pay £950"),
        ("<button data-testid=switch>Enable", "<button data-testid=switch>Disable"),
    ] {
        assert_eq!(in_place(was, now), (false, None), "{now}");
    }
}

#[test]
fn a_changed_name_is_healed_on_evidence() {
    for (was, now) in [
        ("<a href='/p?id=1'>View", "<a href='/p?id=1'>Öffnen"),
        ("<button data-testid=go>Show 12 results", "<button data-testid=go>Show 15 results"),
        ("<a href=#/orders>Orders", "<a href=#/orders>Purchases"),
        ("<button name=do value=keep>Keep", "<button name=do value=keep>Store"),
        (
            "<button name=_save>Save</button><button name=_continue>Go on",
            "<button name=_save>Sichern</button><button name=_continue>Weiter",
        ),
        ("<button data-testid=drop>Delete", "<button data-testid=drop>Throw away"),
        ("<input name=tel aria-label=Phone>", "<input name=tel aria-label=Telefon>"),
        (
            "<input name=a autocomplete=tel aria-label=Phone>",
            "<input name=b autocomplete=tel aria-label=Telefon>",
        ),
        (
            "<input type=radio name=plan value=a aria-label=Free>",
            "<input type=radio name=plan value=a aria-label=Gratis>",
        ),
    ] {
        assert_eq!(in_place(was, now), (false, Some(true)), "{now}");
    }
}

#[test]
fn case_spacing_punctuation_and_a_count_are_no_change() {
    for (was, now) in [
        ("Log in", "LOGIN"),
        ("E-mail us", "Email us!"),
        ("Next ›", "Next →"),
        ("Basket (2)", "Basket(13)"),
        ("Basket (998)", "Basket (1,041)"),
        ("Inbox", "Inbox 3"),
        ("Inbox <span class=badge>3</span>", "Inbox <span class=badge>12</span>"),
        ("<i class=disk></i>", "<i class='disk active'></i>"),
    ] {
        assert_eq!(
            in_place(&format!("<button>{was}"), &format!("<button>{now}")),
            (true, Some(true)),
            "{now}"
        );
    }
}

#[test]
fn a_twin_in_another_part_of_the_page_is_not_taken() {
    let parts = |first: &str, second: &str| {
        page(&format!(
            "<h1>Konto</h1><div><h2>Entwurf</h2><p>{first}</div><section><h2>Profil</h2>{second}</section>"
        ))
    };
    let (it, twin) = ("<button it>Leeren</button>", "<button>Leeren</button>");
    assert_eq!(verdict(&parts(it, ""), &parts("", it)), (false, None));
    assert_eq!(verdict(&parts(it, twin), &parts("", it)), (false, None));
    // Its whole part has gone, and the twin has been given its id.
    let marked = "<button id=go class=main it>Leeren</button>";
    let rest = page(&format!("<h1>Konto</h1><div><h2>Profil</h2><p>{marked}</div>"));
    assert_eq!(verdict(&parts(marked, twin), &rest), (false, None));
}

#[test]
fn a_fingerprint_of_format_1_is_held_to_the_evidence_that_it_has() {
    let pick = |was: &str, now: &str| {
        let [before, after] = [was, now].map(|control| page(&format!("<form>{control}</form>")));
        let (before, after) = (Dom::new(&before), Dom::new(&after));
        let mut recorded = Fingerprint::of(&before, it(&before), Purpose::Click);
        let Features { effect, autocomplete, icon, .. } = &mut recorded.element;
        [effect, autocomplete, icon].into_iter().for_each(String::clear);
        heal(&recorded, &[Features::of(&after, it(&after), Purpose::Click)], Purpose::Click)
            .pick
            .is_some()
    };
    assert!(pick("<a href=/p it>View</a>", "<a href=/p it>Open</a>"));
    assert!(pick(
        "<button name=do value=a it>Keep</button>",
        "<button name=do value=a it>Keep</button>"
    ));
    assert!(pick(
        "<button it><i class=disk></i></button>",
        "<button it><i class=disk></i></button>"
    ));
    assert!(!pick("<a href='/p?a' it>View</a>", "<a href='/p?b' it>Drop</a>"));
    assert!(!pick("<button name=do value=a it>Keep</button>", "<button name=do it>Drop</button>"));
}

#[test]
fn another_meaning_is_never_a_heal() {
    let under = |heading: &str, name: &str| {
        page(&format!(
            "<h1>{heading}</h1><p>Your settings.</p><button id=go class=big it>{name}</button>"
        ))
    };
    for (was, now) in [
        ("Delete this draft", "Delete this account"),
        ("Pay £10 now", "Pay £950 now"),
        ("Accept invitation", "Decline invitation"),
        ("Enable two-factor", "Disable two-factor"),
        ("Follow Ada", "Unfollow Ada"),
        ("Save draft", "Submit application"),
        ("Open invoice 1041", "Open invoice 2077"),
        ("Log in", "Log out"),
    ] {
        assert_eq!(verdict(&under("Account", was), &under("Account", now)), (false, None), "{now}");
    }
    assert_eq!(
        verdict(&under("Staging database", "Delete"), &under("Production database", "Delete")),
        (false, None)
    );
    assert_eq!(
        verdict(&under("Testdaten", "Löschen"), &under("Kundendaten", "Löschen")),
        (false, None)
    );
}

#[test]
fn a_name_in_another_column_or_in_a_longer_name_is_another_record() {
    let staff = |name: &str, manager: &str| {
        page(&format!(
            "<table><tr><th>Name<th>Manager<th><tr><td>{name}<td>{manager}<td><button it>Edit</button><tr><td>Cy Oh<td>Zed<td><button>Edit</button></table>"
        ))
    };
    for (name, manager) in [("Bob Ray", "Alice Ng"), ("Alice Ng Smith", "Yan")] {
        assert_eq!(verdict(&staff("Alice Ng", "Yan"), &staff(name, manager)), (false, None));
    }
    assert!(
        !tabreel_locate::has_phrase("mary.ann@x.com", "ann@x.com")
            && tabreel_locate::has_phrase("To ann@x.com.", "ann@x.com")
    );
}

#[test]
fn an_identity_changes_with_whatever_says_whose_it_is() {
    for html in [
        "<table><tr><td><button>WHO</button><td>Active<td><button it>Edit</button><tr><td><button>Cy</button><td>Idle<td><button>Edit</button></table>",
        "<table><tr><td>1<td><input value=WHO><td><button it>Edit</button><tr><td>2<td><input value=Cy><td><button>Edit</button></table>",
        "<div role=dialog><p>Remove WHO?</p><label>Reason <input></label><button it>Delete</button></div>",
        "<main><div><div><div><div><button it>Delete</button></div></div></div><p>From WHO</p></div></main>",
    ] {
        let [alice, bob] = ["Alice", "Bob"].map(|who| {
            let page = page(&html.replace("WHO", who));
            let dom = Dom::new(&page);
            tabreel_locate::Identity::of(&dom, it(&dom))
        });
        assert_ne!(alice, bob, "{html}");
    }
}

#[test]
fn a_pane_or_a_subtitle_does_not_make_a_button_anothers() {
    let form = |head: &str, panes: &str| {
        page(&format!(
            "<main>{head}<form><fieldset>{panes}</fieldset><div><button type=button it>Delete</button></div></form></main>"
        ))
    };
    let headed =
        "<div><h2>Available</h2><select></select></div><div><h2>Chosen</h2><select></select></div>";
    let labelled = headed.replace("h2", "label");
    let before = form("<h1>Change group</h1>", headed);
    assert!(verdict(&before, &form("<h1>Change group</h1><h2>Authors</h2>", &labelled)).0);
    assert!(!verdict(&before, &form("<h1>Change user</h1><h2>Ada</h2>", &labelled)).0);
    let named = |name: &str| form(&format!("<h1>Change group</h1><h2>{name}</h2>"), headed);
    assert_eq!(verdict(&named("Authors"), &named("Editors")), (false, None));
    let card = |name: &str| {
        page(&format!(
            "<h1>Databases</h1><div><div><h2>{name}</h2><input></div><div><button it>Delete</button></div></div>"
        ))
    };
    assert_eq!(verdict(&card("Staging"), &card("Production")), (false, None));
    let console = |name: &str| {
        page(&format!(
            "<h1>Console</h1><div><aside><h2>Databases</h2></aside><div><h2>{name}</h2></div></div><div><button it>Delete</button></div>"
        ))
    };
    assert_eq!(verdict(&console("Staging"), &console("Production")), (false, None));
    let (ada, bob) = ("<h1>Users</h1><h2>Ada</h2>", "<h1>Team of Ada</h1><h2>Bob</h2>");
    assert_eq!(verdict(&form(ada, ""), &form(bob, "")), (false, None));
}

const TAKEN: (bool, Option<bool>) = (true, Some(true));
const REFUSED: (bool, Option<bool>) = (false, None);

fn between(before: &str, after: &str) -> (bool, Option<bool>) {
    verdict(&page(before), &page(after))
}

fn headed(heading: &str, body: &str) -> String {
    format!("<section><h2>{heading}</h2>{body}</section>")
}

#[test]
fn a_button_under_another_heading_needs_evidence_whatever_else_has_changed() {
    let delete =
        |heading, marks: &str| headed(heading, &format!("<button {marks} it>Delete</button>"));
    let wrapped = |html: String| format!("<div>{html}</div>");
    for (before, after, expected) in [
        (delete("Staging", "class=btn"), delete("Production", "class='btn danger'"), REFUSED),
        (delete("Draft", "class=x"), wrapped(delete("Account", "class=y")), REFUSED),
        (
            delete("Staging", "data-testid=d"),
            delete("Production", "data-testid=d class=y"),
            REFUSED,
        ),
        (delete("Draft", "data-testid=d"), wrapped(delete("Your text", "data-testid=d")), TAKEN),
        (delete("Draft", "class=x"), wrapped(delete("Your draft", "class=y")), TAKEN),
    ] {
        assert_eq!(between(&before, &after), expected, "{after}");
    }
    let within = |tag| format!("<{tag}><button id=out it>Log out</button></{tag}>");
    assert_eq!(between(&within("header"), &within("nav")), TAKEN);
}

#[test]
fn a_form_speaks_for_its_button_only_while_it_has_its_fields() {
    let form = |heading, field: &str| {
        headed(heading, &format!("<form><input {field}><button it>Absenden</button></form>"))
    };
    let (name, reason) = ("name=a aria-label=Name", "name=why aria-label=Grund");
    assert_eq!(between(&form("Profil", name), &form("Konto löschen", reason)), REFUSED);
    assert_eq!(between(&form("Profil", name), &form("Über dich", name)), TAKEN);
}

#[test]
fn an_anchor_is_evidence_only_for_a_plain_link_that_is_named_after_its_part() {
    let link = |marks: &str, name: &str, heading: &str| {
        format!("<a href=#top {marks} it>{name}</a><h1 id=top>{heading}</h1>")
    };
    for (marks, heading, pick) in [
        ("onclick=go()", "T", None),
        ("", "Project", None),
        ("onclick=go()", "Archive project", None),
        ("data-toggle=modal", "Archive project", None),
        ("", "Project archive", Some(true)),
    ] {
        let [before, after] =
            ["View project", "Archive project"].map(|name| link(marks, name, heading));
        assert_eq!(between(&before, &after), (false, pick), "{after}");
    }
}

#[test]
fn other_figures_under_one_label_are_no_change() {
    for (was, now) in [("3", "99+"), ("🔔", "🔔 2"), ("♥ 999", "♥ 1,000")] {
        let [was, now] = [was, now].map(|text| format!("<button aria-label=News>{text}"));
        assert_eq!(in_place(&was, &now), TAKEN, "{now}");
    }
}

#[test]
fn a_bare_number_may_change_only_where_it_is_a_count() {
    let button = |name: &str| format!("<button id=b it>{name}</button>");
    for (was, now, expected) in [
        ("Inbox 3", "Inbox 5", TAKEN),
        ("Show 12 results", "Show 14 results", TAKEN),
        ("Delete order 12", "Delete order 13", REFUSED),
        ("Bestellung 12 löschen", "Bestellung 13 löschen", REFUSED),
        ("删除订单 12", "删除订单 13", REFUSED),
        ("Order #12", "Order #13", REFUSED),
        ("Order 1041", "Order 2077", REFUSED),
        ("Pay € 10", "Pay € 950", REFUSED),
        ("Pay 10 EUR", "Pay 950 EUR", REFUSED),
        ("Pay 10 euros", "Pay 950 euros", REFUSED),
        ("Add 5 kg", "Add 50 kg", REFUSED),
    ] {
        assert_eq!(between(&button(was), &button(now)), expected, "{now}");
    }
    let (two, three, nine) = (button("Page 2"), button("Page 3"), "<button>Page 9</button>");
    assert_eq!(between(&format!("{two}{nine}"), &three), REFUSED);
    assert_eq!(between(&two, &format!("{three}{nine}")), REFUSED);
    let order =
        |id| format!("<div><p>Order {id} is open.</p>{}</div>", button(&format!("Delete {id}")));
    assert_eq!(between(&order(12), &order(13)), REFUSED);
}

#[test]
fn another_date_is_not_another_heading() {
    for (was, now, expected) in [
        ("Report for Monday 3 March", "Report for Tuesday 4 March", TAKEN),
        ("Sales, Wed, Dec 31st, 2025", "Sales, Thu, Jan 1st, 2026", TAKEN),
        ("Bericht vom 31. März 2026", "Bericht vom 1. April 2026", TAKEN),
        ("Report 2026-03-03 09:15", "Report 2026-03-04 10:20", TAKEN),
        ("2026年3月3日の報告", "2026年3月4日の報告", TAKEN),
        ("Staging on 3 March", "Production on 4 March", REFUSED),
        ("Account of April", "Account of June", REFUSED),
        ("Order 3", "Order 4", REFUSED),
        ("Invoice (1041)", "Invoice (2077)", REFUSED),
        ("Release 1.2.3", "Release 1.2.4", REFUSED),
    ] {
        let [before, after] =
            [was, now].map(|heading| headed(heading, "<button it>Export</button>"));
        assert_eq!(between(&before, &after), expected, "{now}");
    }
}

#[test]
fn a_heading_that_was_accepted_once_may_go_on_changing() {
    // Whether the last page is taken, when each before it was accepted.
    let is_taken = |pages: &[String]| {
        let (mut stored, mut is_taken) = (None::<Fingerprint>, false);
        for html in pages {
            let page = page(html);
            let dom = Dom::new(&page);
            let found = Features::of(&dom, it(&dom), Purpose::Click);
            let mut new = Fingerprint::of(&dom, it(&dom), Purpose::Click);
            if let Some(old) = &stored {
                is_taken = agrees(old, &found, Purpose::Click);
                new.succeed(old, &found);
            }
            stored = Some(new);
        }
        is_taken
    };
    let under = |heading| headed(heading, "<button it>Refresh</button>");
    let greetings = ["Good morning, Ada", "Good evening, Ada", "Hello", "Welcome back"].map(under);
    assert_eq!([2, 3, 4].map(|days| is_taken(&greetings[..days])), [false, true, true]);
    let redesigned = |heading| format!("<main>{}</main>", under(heading));
    assert!(!is_taken(&[under("Test"), redesigned("Staging"), redesigned("Production")]));
}
