//! Names for the columns that the page gives none.

use foldhash::HashMap;
use tabreel_page::{NodeId, Page};

use super::columns::{Column, Holds};
use super::sorts::Sort;
use crate::links::words;

/// These name a field for programs, and so name it better than a class.
pub(super) const ATTRIBUTES: [&str; 4] = ["itemprop", "data-field", "data-testid", "data-test"];

/// Each name, and then the other words for it.
const FIELDS: &str = "title headline heading|name|price cost|amount|total|author byline creator poster|date published posted pubdate datepublished|time|description desc excerpt summary snippet teaser dek abstract|subtitle|rating stars|reviews|comments|category categories cat|tags tag topics chip|label labels|badge|brand vendor manufacturer|status state|location city|address|company employer|sku|availability stock|score points|votes|views|replies|email|phone tel|salary|size|colour color|duration|discount|user username|role|type|year|id|number index rank|count|quantity qty|language|country|source|owner|department";
/// Words of layout and style.
const STYLES: &str = "col row flex grid item items card inner outer wrap wrapper container content body text font bg d p m px py mx my mt mb ml mr ms me pt pb pl pr w h is has js ui btn button link list cell block inline left right center top bottom small large bold muted light dark primary secondary css sc jsx style styles main info meta details detail box media header footer clearfix hidden visible relative absolute truncate value field active odd even first last sm md lg xl xs span div element widget module component section data green red blue gray grey yellow italic uppercase underline rounded border shadow group leading tight loose overflow stack chakra mui material icon icons desktop mobile smaller larger num base position holder slider reveal entry post product listing";

/// What an element's own markup calls it.
pub(super) fn of_markup(page: &Page, node: NodeId) -> Option<String> {
    let stated: Vec<_> = ATTRIBUTES.iter().filter_map(|name| page.attr(node, name)).collect();
    let classes: Vec<_> = page.classes(node).filter(|class| !class.contains([':', '['])).collect();
    let known = |name: &&str| {
        let words = words(name.split("--").next()?);
        let is_style = words.first().is_some_and(|it| {
            matches!(it.as_str(), "text" | "font" | "bg" | "has" | "is" | "views")
                && words.len() > 1
        });
        words.iter().rev().take(2).filter(|_| !is_style).find_map(|word| {
            let field = FIELDS.split('|').find(|field| field.split(' ').any(|it| it == word))?;
            let (name, whose) = (field.split(' ').next()?, words.iter().rev().nth(1));
            // `author-name` is an author.
            let whose =
                whose.filter(|it| matches!(name, "name" | "count" | "label") && *it != word);
            let owner = whose
                .and_then(|whose| FIELDS.split('|').find(|it| it.split(' ').any(|it| it == whose)));
            Some(owner.and_then(|it| it.split(' ').next()).unwrap_or(name).to_owned())
        })
    };
    let own = |name: &&str| {
        let last = name.split("--").next()?.rsplit("__").next()?;
        let mut words = words(last);
        words.retain(|word| !STYLES.split(' ').any(|style| style == word));
        let is_word =
            |word: &String| word.len() >= 3 && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_made_up = last.contains(char::is_numeric)
            || words.len() > 2
            || last.matches(char::is_uppercase).count() * 4 > last.len();
        (!is_made_up && !words.is_empty() && words.iter().all(is_word)).then(|| words.join(" "))
    };
    let plain = || classes.iter().filter(|_| classes.len() <= 2).find_map(own);
    stated
        .iter()
        .chain(&classes)
        .find_map(known)
        .or_else(|| stated.iter().find_map(own))
        .or_else(plain)
}

/// Gives each column a name, and each link the name of its text.
pub(super) fn name_all(columns: &mut [Column], rows: usize) {
    let is_title = |column: &Column| {
        column.holds == Holds::Text
            && column.values.len() * 2 > rows
            && column.constant().is_none()
            && column.sort() >= Sort::Measure
    };
    let is_called_title = |it: &Column| {
        matches!(it.hints.iter().flatten().next().map(String::as_str), Some("title" | "name"))
    };
    let merit = |it: &Column| {
        (it.is_heading, is_called_title(it), it.is_linked && it.sort() >= Sort::Words, it.is_linked)
    };
    let titles = columns.iter().enumerate().filter(|(_, it)| is_title(it));
    let title = titles.rev().max_by_key(|(_, it)| merit(it)).map(|(at, _)| at);
    let is_link = |at: &usize| columns.get(*at).is_some_and(|it| it.holds == Holds::Link);
    let fullest =
        || (0..columns.len()).filter(is_link).rev().max_by_key(|&at| columns[at].values.len());
    let main_link = title.map(|at| at + 1).filter(is_link).or_else(fullest);
    let has_main_price = columns.iter().any(|column| column.is_main_price);
    let mut before = None::<String>;
    for (at, column) in columns.iter_mut().enumerate() {
        let name = match (column.holds, before.take()) {
            (Holds::Text, _) => column.name.take().unwrap_or_else(|| {
                let name = guess(column, title == Some(at));
                if name == "price" && has_main_price && !column.is_main_price {
                    "other price".to_owned()
                } else {
                    name
                }
            }),
            (Holds::Picture, _) => "image".to_owned(),
            _ if main_link == Some(at) => "link".to_owned(),
            (holds, before) => format!("{} {}", before.as_deref().unwrap_or("other"), holds.word()),
        };
        before = matches!(column.holds, Holds::Text | Holds::Picture).then(|| name.clone());
        column.name = Some(name);
    }
}

fn guess(column: &Column, is_title: bool) -> String {
    let is_known =
        |hint: &&String| FIELDS.split('|').any(|field| field.split(' ').next() == Some(hint));
    let near = column.hints.iter().take(2).flatten().next();
    let hint = near.filter(is_known).or(column
        .hints
        .iter()
        .flatten()
        .find(is_known)
        .filter(|_| near.is_none()));
    let is_date =
        || {
            column.values.iter().take(20).all(|(_, it)| {
                it.len() < 40 && crate::metadata::calendar::parse(it, true).is_some()
            })
        };
    let name = match (column.sort(), hint.map(String::as_str)) {
        (Sort::Money, _) if column.is_struck => "old price",
        (Sort::Money, hint)
            if !matches!(hint, Some("total" | "amount" | "salary" | "discount")) =>
        {
            "price"
        }
        (_, None | Some("title")) if is_title && (column.is_heading || near.is_none()) => "title",
        (_, Some(hint)) if hint != "title" || is_title || near.is_some_and(|it| it == hint) => hint,
        _ if column.is_time || is_date() => "date",
        _ if let Some(own) =
            column.hints.iter().take(1 + usize::from(column.is_linked)).flatten().next() =>
        {
            own
        }
        (Sort::Sentences, _) => "description",
        (Sort::Number, _) => "number",
        _ => "text",
    };
    name.to_owned()
}

/// A second "price" is "price 2".
pub(super) fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::default();
    let next = |name: String| {
        let mut own = name.clone();
        while counts.contains_key(&own) {
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(2);
            own = format!("{name} {count}");
        }
        counts.insert(own.clone(), 1);
        own
    };
    names.map(next).collect()
}
