//! Signs that what was read is a gate in front of the page, and not the page.

use tabreel_error::WarningKind;
use tabreel_page::Page;

use crate::Warning;
use crate::blocks::zone;
use crate::declared::Declared;
use crate::scoring::Survey;

/// A page with more prose than this is taken at its word: it may well be about logging in.
const MAX_GATE_PROSE: f32 = 120.0;
const MAX_GATE_WORDS: f32 = 400.0;
const MIN_DESCRIPTION_BYTES: usize = 100;

const BOT_CHECK: [&str; 19] = [
    "you were a bot",
    "pardon our interruption",
    "you are human",
    "you are a human",
    "you're human",
    "not a robot",
    "are you a robot",
    "not a bot",
    "checking your browser",
    "checking if the site connection",
    "just a moment...",
    "unusual traffic",
    "complete the security check",
    "complete the captcha",
    "solve the captcha",
    "press & hold",
    "enable javascript and cookies to continue",
    "you have been blocked",
    "kein roboter",
];
const ENTER: [&str; 10] = [
    "log in",
    "login",
    "sign in",
    "signin",
    "sign up",
    "subscribe",
    "register",
    "create an account",
    "create a free account",
    "become a member",
];
const PURPOSE: [&str; 9] = [
    "to continue",
    "to keep reading",
    "to read the",
    "to read this",
    "to view this",
    "to see this",
    "to access this",
    "to unlock",
    "required",
];
const RESERVED: [&str; 7] = [
    "must be logged in to view",
    "must be signed in to view",
    "for subscribers only",
    "for paid subscribers",
    "only available to subscribers",
    "for members only",
    "jetzt weiterlesen mit",
];

/// With `has_record`, a form of values is the page's content, and a password may be one of them.
pub(crate) fn check(
    page: &Page,
    declared: &Declared<'_>,
    survey: &Survey,
    kept: &[bool],
    has_record: bool,
) -> Option<Warning> {
    let blocks = &survey.cut.blocks;
    let is_thin =
        survey.prose.total() <= MAX_GATE_PROSE && survey.unlinked.total() <= MAX_GATE_WORDS;
    let says = |text: &str, phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let asks = |text: &str| says(text, &RESERVED) || (says(text, &ENTER) && says(text, &PURPOSE));
    let login_wall = || {
        Warning::missing(
            WarningKind::LoginWall,
            "The page asks for a login or a subscription. Log in with your browser, and read it from there.",
        )
    };

    if !is_thin {
        // A paywall cuts the text off, and says so just there.
        let last = kept.iter().rposition(|&kept| kept)?;
        let ending = blocks.iter().skip(last.saturating_sub(1)).take(5);
        let notices = ending.filter(|block| {
            (4..=25).contains(&block.counts.words)
                && survey.cut.zones(block) & (zone::COMMENTS | zone::FOOTER) == 0
        });
        let mut notices = notices.map(|block| block.text(page).to_lowercase());
        return notices.any(|text| asks(&text) && !text.contains("required")).then(login_wall);
    }
    let texts: Vec<String> = blocks
        .iter()
        .map(|block| block.text(page))
        .chain(declared.titles())
        .map(|text| text.to_lowercase().replace('’', "'"))
        .collect();
    if texts.iter().any(|text| says(text, &BOT_CHECK)) {
        let message = "The page is a check for robots. Pass it in your browser, and read the page from there.";
        return Some(Warning::missing(WarningKind::BotCheck, message));
    }
    let is_seen = |node| {
        !page.is_hidden(node)
            && !page.ancestors(node).any(|up| {
                page.is_hidden(up) || matches!(page.tag(up), "nav" | "header" | "aside" | "footer")
            })
    };
    let has_password = page.descendants(page.root()).any(|node| {
        page.attr(node, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("password"))
            && is_seen(node)
    });
    if (has_password && !has_record && survey.prose.total() <= MAX_GATE_PROSE / 2.0)
        || texts.iter().any(|text| asks(text))
    {
        return Some(login_wall());
    }
    // Some tools strip the scripts as they save. The description still tells of the missing text.
    let is_hollow = survey.words.total() < 10.0
        && survey.cut.pictures.is_empty()
        && declared.description().is_some_and(|text| text.len() > MIN_DESCRIPTION_BYTES);
    let is_shell = survey.words.total() < 30.0 && page.find(page.root(), "script").is_some();
    let wants_scripts = || {
        survey.words.total() < 3.0
            || page.text(page.body()).to_lowercase().contains("enable javascript")
    };
    (!page.is_rendered() && (is_hollow || (is_shell && wants_scripts()))).then(|| {
        Warning::missing(
            WarningKind::NeedsScripts,
            "The page is drawn by scripts, which did not run. Read its address with a browser.",
        )
    })
}
