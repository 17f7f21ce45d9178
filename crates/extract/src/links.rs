//! A page's links, and which of them do something when they are opened.

use tabreel_page::{NodeId, Page, without_password};
use url::Url;

use crate::markdown::address;
use crate::visible;

const LEAVING: &str = "logout logoff signout signoff abmelden ausloggen deconnexion déconnexion deconnecter cerrarsesion cerrarsesión salir uitloggen wyloguj выйти выход ログアウト 退出 注销 로그아웃 disconnect endsession sessionend";
const VERBS: &str = "delete del remove destroy trash purge erase clear reset revoke cancel unsubscribe subscribe follow unfollow watch unwatch vote upvote downvote like unlike star unstar approve reject accept decline confirm archive unarchive restore revert rollback undo toggle enable disable activate deactivate block unblock ban lock unlock mark flag publish unpublish send resend pay buy checkout add join leave close reopen dismiss empty switch impersonate restart stop run trigger execute duplicate clone move assign claim exit quit done complete put löschen entfernen supprimer eliminar borrar";
/// Verbs that no page is likely to be called after alone.
const HARSH: &str = "delete del remove destroy trash purge erase revoke unsubscribe unfollow unwatch upvote downvote deactivate impersonate löschen entfernen supprimer eliminar borrar";
/// Verbs that also name a part of a site, as in `/archive/2024`.
const NOUNS: &str = "archive watch run block flag star mark lock vote checkout";
/// Under one of these, a verb is the title of a page.
const MANUALS: &str = "docs doc documentation guide guides manual help reference tutorial tutorials handbook howto kb learn man";
/// In the classes of an icon that is all that a link shows.
const ICONS: &str = "trash bin times close cross xmark minus power heart thumbs check";
const SIGNS: [char; 12] = ['×', '✕', '✖', '❌', '🗑', '♥', '♡', '❤', '★', '☆', '👍', '✓'];
const TOKENS: [&str; 7] = ["token", "nonce", "csrf", "xsrf", "sesskey", "formkey", "form_key"];
const COMMANDS: [&str; 7] = ["action", "do", "op", "cmd", "command", "act", "task"];
const LOOKING: [&str; 10] =
    ["view", "show", "display", "list", "index", "read", "page", "browse", "search", "detail"];
/// With one of these, a script sends a request in the link's place, or asks first.
const SCRIPTED: [&str; 11] = [
    "data-method",
    "data-turbo-method",
    "data-confirm",
    "data-turbo-confirm",
    "data-remote",
    "data-post",
    "data-modal-confirm",
    "hx-post",
    "hx-delete",
    "hx-put",
    "hx-confirm",
];

pub struct Link {
    pub url: Url,
    /// Its words, its markup or its address say that opening it changes something.
    pub acts: bool,
}

pub fn find(page: &Page) -> Vec<Link> {
    let base = address::base(page);
    let link = |node: NodeId| {
        let address = page.attr(node, "href").filter(|_| matches!(page.tag(node), "a" | "area"))?;
        let url =
            without_password(Url::options().base_url(base.as_ref()).parse(address.trim()).ok()?);
        let has_handler = |name: &&str| {
            page.attr(node, name).is_some_and(|value| !value.eq_ignore_ascii_case("get"))
        };
        let asks_first =
            page.attr(node, "onclick").is_some_and(|code| code.to_lowercase().contains("confirm"));
        let acts = SCRIPTED.iter().any(has_handler)
            || asks_first
            || acts(&url)
            || says_act(page, node, &url);
        matches!(url.scheme(), "http" | "https").then_some(Link { url, acts })
    };
    page.descendants(page.root()).filter_map(link).collect()
}

/// Without what differs between two links to one page.
pub fn bare(url: &Url) -> Url {
    let mut url = url.clone();
    if !url.fragment().is_some_and(|route| route.starts_with(['/', '!'])) {
        url.set_fragment(None);
    }
    let pairs = url.query().unwrap_or_default().split('&');
    let query: Vec<_> =
        pairs.filter(|pair| !pair.is_empty() && !pair.starts_with("utm_")).collect();
    url.set_query(Some(query.join("&")).filter(|query| !query.is_empty()).as_deref());
    url
}

/// Whether opening an address would end a login.
pub fn logs_out(url: &Url) -> bool {
    let last = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let is_document = last.ends_with(".html") || last.ends_with(".md");
    let mut places = url.path().split('/').chain(url.query().unwrap_or_default().split(['&', '=']));
    places.any(|place| is_leaving(place.split('.').next().unwrap_or_default()))
        && (!is_document || words(last).len() <= 3)
        || words(url.path()).concat().ends_with("sessionend")
}

/// By the address alone.
pub fn acts(url: &Url) -> bool {
    let in_query = url.query_pairs().any(|(name, value)| {
        let name = name.to_lowercase();
        let is_looking = LOOKING.iter().any(|word| value.to_lowercase().starts_with(word));
        TOKENS.iter().any(|token| name.contains(token) && !name.contains("page"))
            || COMMANDS.contains(&name.as_str()) && !is_looking
            || words(&name).first().is_some_and(|word| is_in(VERBS, word))
            || is_in(HARSH, &value.to_lowercase())
    });
    let segments: Vec<_> = url.path().split('/').filter(|it| !it.is_empty()).map(words).collect();
    let is_id = |it: &str| it.parse::<u64>().is_ok_and(|number| !(1990..2100).contains(&number));
    let has_object =
        url.query().is_some() || url.path().split('/').any(is_id) && !url.path().ends_with(".html");
    let is_verb = |(from_end, segment): (usize, &Vec<String>)| {
        let is_script = |word: &&String| {
            !matches!(word.as_str(), "php" | "asp" | "aspx" | "jsp" | "cgi" | "do" | "action")
        };
        let own: Vec<_> = segment.iter().filter(is_script).collect();
        match own[..] {
            [only] if is_in(HARSH, only) => true,
            [only] if is_in(NOUNS, only) && from_end > 0 => false,
            [only] if !is_manual(url) => is_in(VERBS, only),
            _ => has_object && own.len() <= 3 && own.iter().any(|word| is_in(VERBS, word)),
        }
    };
    logs_out(url) || in_query || segments.iter().rev().take(2).enumerate().any(is_verb)
}

fn is_manual(url: &Url) -> bool {
    let site = url.host_str().unwrap_or_default().split('.').take(1);
    url.query().is_none() && site.chain(url.path().split('/')).any(|part| is_in(MANUALS, part))
}

/// "Delete" acts, and so does "Delete account" where it looks like a button. "Delete a user" is the title of a page.
fn says_act(page: &Page, link: NodeId, url: &Url) -> bool {
    let is_small = page.descendants(link).nth(24).is_none();
    let text = if is_small { visible::text(page, link) } else { String::new() };
    let has_sign = is_small && !text.contains(char::is_alphabetic) && {
        let mut named = page.subtree(link).flat_map(|node| page.classes(node)).flat_map(words);
        text.contains(SIGNS)
            || named.any(|word| is_in(ICONS, &word) || is_in(HARSH, &word) || is_leaving(&word))
    };
    let named =
        || ["aria-label", "title"].iter().find_map(|name| page.attr(link, name)).map(str::to_owned);
    let said = Some(text)
        .filter(|text| text.contains(char::is_alphabetic))
        .or_else(named)
        .unwrap_or_default();
    let all = words(&said);
    let Some(first) = all.first() else { return has_sign };
    let is_button = page.attr(link, "role") == Some("button")
        || page.attr(link, "rel").is_some_and(|rel| rel.contains("nofollow"))
        || visible::is_named(page, link, &["btn", "button", "danger", "action"]);
    let is_title = url.path().ends_with(".html")
        || is_manual(url)
            && url.path().trim_end_matches('/').rsplit('/').next().map(words).as_ref()
                == Some(&all)
        || all.iter().any(|word| matches!(word.as_str(), "a" | "an" | "and" | "or"));
    let has_object =
        all.iter().any(|word| matches!(word.as_str(), "all" | "this" | "my" | "me" | "as"));
    let is_order = match all.len() {
        ..=4 => is_button || url.query().is_some() || (all.len() <= 2 || has_object) && !is_title,
        5..=7 => has_object && !is_title,
        _ => false,
    };
    has_sign
        || says_leaving(&said) && (all.len() <= 3 || !is_title)
        || is_in(VERBS, first) && is_order
}

/// Whether a page has a way to log out, even in a menu that is closed.
pub fn offers_logout(page: &Page) -> bool {
    page.descendants(page.root()).any(|node| {
        matches!(page.tag(node), "a" | "button")
            && page.descendants(node).nth(12).is_none()
            && says_leaving(&page.text(node))
    })
}

/// By how it begins, since the user's name may follow.
fn says_leaving(text: &str) -> bool {
    let own: Vec<_> = words(text)
        .into_iter()
        .filter(|word| !matches!(word.as_str(), "my" | "me" | "your"))
        .collect();
    is_leaving(text)
        || (1..=2).filter_map(|count| own.get(..count)).any(|start| is_in(LEAVING, &start.concat()))
}

/// Whether a page invites its reader to log in, as it would not if they were.
pub fn offers_login(page: &Page) -> bool {
    const ENTERING: [&str; 8] = [
        "login",
        "signin",
        "logon",
        "anmelden",
        "einloggen",
        "seconnecter",
        "connexion",
        "iniciarsesión",
    ];
    visible::nodes(page, page.root()).any(|node| match page.tag(node) {
        "input" => page.attr(node, "type") == Some("password"),
        "a" | "button" if page.descendants(node).nth(12).is_none() => {
            let said = words(&visible::text(page, node));
            said.len() <= 5
                && ENTERING.iter().any(|word| said.concat().starts_with(word))
                && !said.iter().any(|it| it == "history")
        }
        _ => false,
    })
}

fn is_leaving(text: &str) -> bool {
    let all = words(text);
    let joined = all.concat();
    all.len() <= 3
        && LEAVING.split(' ').any(|word| joined.starts_with(word) || joined.ends_with(word))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// In lower case: `deleteUser` and `delete-user` have the same two.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
