//! Joining the lines that only a margin broke, and the words that were hyphenated there.

use foldhash::HashSet;

use super::lines::Line;
use super::text::Text;
use super::values::is_among;

/// Some programs hyphenate with these, where people type a hyphen-minus.
const MARKED: [char; 2] = ['\u{ad}', '\u{2010}'];
/// English words that take a hyphen after them, and that begin few single words.
const FIRST_PARTS: &str = "well self half ill non cross high low long short full third first second two three four \
    five six seven eight nine twelve twenty thirty forty fifty sixty seventy eighty ninety year month day real open \
    anti quasi best worst large small single double old hard user cost tax one top left right built so e x";
/// And those that take one before them.
const LAST_PARTS: &str = "known based term free party time scale level specific related friendly owned made driven \
    oriented like wide only up off on out year month day hour end bit class quality purpose source range type \
    bearing dependent defined facing looking standing run rate date proof old new saving making \
 focused centred centered led run held backed funded powered effective efficient intensive sensitive aware \
 ready safe rich neutral critical compatible compliant resistant minded term hand page step way size speed";
/// Single words that those lists would part.
const WHOLE_WORDS: &str = "selfish selfless illness illegal illustrate illustration crossing crossed highly higher \
    highest highlight highlights highlighted highway lower lowest lowered longer longest longitude shorter shortest \
    shortly shortage shortcut shortfall shorten shortened fully firstly secondly secondary fourteen sixteen sixty \
    seventeen seventy eighteen nineteen ninety yearly monthly daylight really reality realize realise opening opened \
    openly nonsense largely smaller smallest hardly harder hardware username costly costing taxable taxation taxes \
    taxpayer topic topics something someone social society solution sometime lifetime overtime meantime runtime \
    daytime anytime unknown unrelated correlated unlike alike dislike likewise worldwide nationwide setup backup \
    startup lookup markup makeup pickup payoff upon without throughout layout checkout payout timeout about today \
    monday tuesday wednesday thursday friday saturday sunday holiday yesterday birthday everyday weekend subclass \
    resource outsource arrange prototype independent undefined predefined understanding outstanding separate \
    accurate generate operate corporate moderate update candidate validate mandate renew inequality commonly \
    anticipate anticipated anticipation existing overlooking waterproof orbit exhibit handmade";
const CONJUNCTIONS: &str = "and or und oder bzw sowie en och og";

/// The words of the whole file, which show how it writes each of them in the middle of a line.
#[derive(Default)]
pub(super) struct Vocabulary {
    words: HashSet<String>,
    /// It has a character of its own for the hyphens that break words, so any other is a real one.
    marks_breaks: bool,
    /// So few of its lines end in a hyphen that its program probably breaks no words.
    seldom_breaks: bool,
}

impl Vocabulary {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let (mut all, mut was_broken) = (Self::default(), false);
        let (mut ends_marked, mut types_them) = (false, false);
        let (mut long, mut broken) = (0, 0);
        for line in lines {
            let mut is_broken = false;
            for phrase in &line.phrases {
                let text = &phrase.text.plain;
                ends_marked |= text.ends_with(MARKED);
                types_them |= text.trim_end_matches(MARKED).contains(MARKED);
                is_broken |= text.ends_with(is_hyphen);
                let whole = text
                    .split(' ')
                    .skip(usize::from(was_broken))
                    .filter(|it| !it.ends_with(is_hyphen));
                all.words.extend(whole.map(bare));
            }
            was_broken = is_broken;
            (long, broken) =
                (long + usize::from(line.words().count() > 6), broken + usize::from(is_broken));
        }
        all.seldom_breaks = broken * 40 < long;
        all.marks_breaks = ends_marked && !types_them;
        all
    }

    /// Adds the next line of a paragraph or a cell.
    pub fn join(&self, text: &mut Text, next: &Text) {
        let last = text.plain.rsplit([' ', '\n']).next().unwrap_or_default();
        let first = next.plain.split(' ').next().unwrap_or_default();
        let is_broken = is_broken(last);
        let is_address = last.contains("://")
            && last.ends_with(['/', '_', '=', '&', '?'])
            && first.contains(['/', '.', '=']);
        let is_dash = last
            .strip_suffix(['—', '–', '/'])
            .is_some_and(|it| it.ends_with(char::is_alphanumeric) && !it.contains("://"));
        let is_tight = is_broken && !is_among(first, CONJUNCTIONS)
            || last.ends_with(is_unspaced) && first.starts_with(is_unspaced);
        if is_broken && self.only_breaks(last, first) {
            text.pop();
        } else if !(last.is_empty() || is_address || is_dash || is_tight) {
            text.push(" ", None);
        }
        text.append(next);
    }

    /// Whether the hyphen that ends `last` is there only because the line ends.
    fn only_breaks(&self, last: &str, next: &str) -> bool {
        if self.marks_breaks {
            return !last.ends_with('-');
        }
        let (start, end) = (bare(last), bare(next));
        let whole = format!("{start}{end}");
        match (self.words.contains(&whole), self.words.contains(&format!("{start}-{end}"))) {
            (is_whole, is_parted) if is_whole != is_parted => return is_whole,
            _ => {}
        }
        let is_word = |part: &str| part.chars().all(|c| c.is_alphabetic() || "'’".contains(c));
        let is_capitals =
            |part: &str| !part.contains(char::is_lowercase) && part.chars().count() > 3;
        let goes_on = next.starts_with(char::is_lowercase)
            || is_capitals(last) && is_capitals(next) && !self.words.contains(&end);
        // A word that has a hyphen is seldom broken anywhere else.
        if !goes_on || !is_word(&start) || !is_word(&end) || is_among(next, CONJUNCTIONS) {
            return false;
        }
        let is_own = |part: &String| part.len() > 3 && self.words.contains(part);
        let is_ending = ["ing", "ed", "er", "ers", "est", "ly", "ness", "ings", "ies", "es"]
            .contains(&end.as_str());
        let is_participle =
            start.len() > 3 && end.len() > 5 && (end.ends_with("ed") || end.ends_with("ing"));
        let is_compound = is_among(&start, FIRST_PARTS)
            && !is_ending
            && (start.len() != 2 || end == "called")
            || is_among(&end, LAST_PARTS)
                && (start.len() > 4 || end.len() > 4 || self.words.contains(&start))
            || (is_own(&start) && is_own(&end)
                || is_participle && (is_own(&start) || self.seldom_breaks))
                && !is_among(
                    &start,
                    "with there some every over under where what when data work inter trans counter super fore",
                );
        !is_compound || is_among(&whole, WHOLE_WORDS)
    }
}

/// Whether it ends in a word's hyphen, and not in a dash or in the minus that follows an amount.
pub(super) fn is_broken(text: &str) -> bool {
    let word =
        text.rsplit(' ').next().and_then(|it| it.strip_suffix(is_hyphen)).unwrap_or_default();
    word.ends_with(char::is_alphabetic)
        || word.ends_with(char::is_numeric) && !word.contains(['.', ','])
}

fn is_hyphen(letter: char) -> bool {
    letter == '-' || MARKED.contains(&letter)
}

/// Chinese, Japanese and Thai have no spaces between words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().replace(is_hyphen, "-")
}
