//! From the columns that alignment leaves to those that a person would draw up.

use foldhash::HashSet;

use super::columns::{Column, Holds};
use super::sorts::Sort;
use crate::visible;

/// Two halves of one field that nothing names are no further apart than this.
const MAX_APART: usize = 6;
const BY: [&str; 7] = ["by", "posted by", "written by", "von", "par", "por", "door"];
const INVITATIONS: &str = "read view see learn shop add buy show hide toggle open edit delete remove more details continue quick compare save share download select choose apply get listen comment discuss reply mehr weiterlesen voir lire ver leer";

pub(super) fn tidy(mut columns: Vec<Column>) -> Vec<Column> {
    columns.retain(|column| !column.values.is_empty());
    columns.iter_mut().filter(|column| column.holds == Holds::Text).for_each(Column::take_prefix);
    for at in 0..columns.len() {
        take_label(&mut columns, at);
    }
    columns.retain(|column| !column.values.is_empty() && !is_furniture(column));
    let mut columns = join_halves(columns);
    gather_prices(&mut columns);
    drop_copies(&mut columns);
    columns.retain(|column| !column.values.is_empty());
    columns
}

/// Words that the template puts in every record name the value beside them, and are no column.
fn take_label(columns: &mut [Column], at: usize) {
    let column = &columns[at];
    let is_unnamed_text = column.holds == Holds::Text && column.name.is_none();
    let Some(words) = column.constant().filter(|it| is_unnamed_text && visible::is_name(it)) else {
        return;
    };
    let name = words.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let is_beside = |&other: &usize| {
        columns.get(other).is_some_and(|other| {
            other.holds == Holds::Text
                && other.parent == column.parent
                && other.has_rows_of(column)
                && other.constant().is_none()
        })
    };
    let is_by = BY.contains(&name.to_lowercase().as_str());
    // "In stock" in every row, beside a price, is still a value.
    let is_value = name.contains(char::is_numeric)
        || column.hint().is_some_and(|it| {
            ["status", "availability", "badge", "brand", "category", "type"].contains(&it)
        });
    let line = columns.iter().filter(|it| it.parent == column.parent && it.holds == Holds::Text);
    let is_pair = line.count() == 2
        && column.parent != 0
        && !is_value
        && !column.is_linked
        && !column.is_heading;
    let is_label = column.is_loose && !is_value || is_by || is_pair && is_beside(&(at + 1));
    let is_count = |other: &usize| {
        is_beside(other) && columns[*other].sort() == Sort::Number && columns[*other].name.is_none()
    };
    let before = columns[..at].iter().rposition(|it| it.holds == Holds::Text).filter(is_count);
    let is_unit = is_pair || name.starts_with(char::is_lowercase) && !is_beside(&(at + 1));
    let counted = before.filter(|_| is_unit && !is_value);
    let named = counted.or(Some(at + 1).filter(|next| is_label && (is_by || is_beside(next))));
    if let Some(other) = named.and_then(|at| columns.get_mut(at)).filter(|it| it.name.is_none()) {
        let is_telling = counted.is_some() || !name.starts_with(char::is_lowercase);
        other.name = match () {
            () if is_by => Some("author".to_owned()),
            () if name.is_empty() || other.is_heading => None,
            () => (is_telling || other.hint().is_none() && !other.is_time).then_some(name),
        };
    }
    if is_label || named.is_some() {
        columns[at].values.clear();
    }
}

/// Buttons, and the words of links that only invite a click. Where such a link leads stays.
fn is_furniture(column: &Column) -> bool {
    let invites = |(_, words): &(usize, String)| {
        let first = words.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        first.is_some_and(|first| {
            INVITATIONS.split(' ').any(|verb| verb.eq_ignore_ascii_case(first))
        })
    };
    let is_same = column.constant().is_some();
    let is_sign = |it: &str| it.chars().all(|c| c.is_ascii_punctuation() || "·•–—|›» ".contains(c));
    column.holds == Holds::Text
        && column.name.is_none()
        && (is_same && column.is_control && column.hint() != Some("rating")
            || column.constant().is_some_and(is_sign)
            || (is_same && column.is_linked || column.is_control)
                && column.values.iter().all(invites))
}

/// A field that is marked up in one way for some records, and in another for the rest.
fn join_halves(columns: Vec<Column>) -> Vec<Column> {
    let mut joined: Vec<(Sort, Column)> = Vec::new();
    for column in columns {
        let (sort, count) = (column.sort(), joined.len());
        let merit = |(at, (other_sort, other)): (usize, &(Sort, Column))| {
            let kind = |it: &Column| (it.holds, it.is_struck, it.is_heading);
            let is_same_sort = *other_sort == sort || column.holds != Holds::Text;
            let has_same_hint = column.hint().is_some() && column.hint() == other.hint();
            let is_unhinted = column.hint().is_none() || other.hint().is_none();
            let merit = match () {
                () if kind(other) != kind(&column) || other.name != column.name => return None,
                () if column.name.is_some()
                    || column.shape.is_some() && column.shape == other.shape =>
                {
                    4
                }
                () if column.is_heading || has_same_hint || column.is_time && other.is_time => 3,
                () if is_same_sort
                    && (matches!(sort, Sort::Money | Sort::Sentences)
                        || column.holds == Holds::Picture) =>
                {
                    2
                }
                () if is_same_sort
                    && count - at <= MAX_APART
                    && (column.holds != Holds::Text
                        || is_unhinted && column.parent == other.parent) =>
                {
                    1
                }
                () => return None,
            };
            column.values.iter().all(|(row, _)| !other.has_row(*row)).then_some((
                merit,
                other.values.len(),
                at,
            ))
        };
        match joined.iter().enumerate().filter_map(merit).max() {
            Some((.., at)) => {
                let other = &mut joined[at].1;
                other.values.extend(column.values);
                other.values.sort_by_key(|(row, _)| *row);
            }
            None => joined.push((sort, column)),
        }
    }
    joined.into_iter().map(|(_, column)| column).collect()
}

/// A reduced price and a usual one often have places of their own. Unless one column has every price, the first gets them.
fn gather_prices(columns: &mut [Column]) {
    let is_amount = |value: &str| {
        (!value.contains(char::is_alphabetic) || crate::product::is_amount(value))
            && !value.starts_with(['-', '–', '+', '('])
    };
    let is_price = |it: &&mut Column| {
        it.holds == Holds::Text && it.name.is_none() && !it.is_struck && it.sort() == Sort::Money
    };
    let mut prices: Vec<_> = columns.iter_mut().filter(is_price).collect();
    let rows = |column: &Column| {
        column
            .values
            .iter()
            .filter(|(_, it)| is_amount(it))
            .map(|(row, _)| *row)
            .collect::<Vec<_>>()
    };
    let priced: HashSet<_> = prices.iter().flat_map(|column| rows(column)).collect();
    if let Some(whole) =
        prices.iter_mut().find(|column| !priced.is_empty() && rows(column).len() == priced.len())
    {
        return whole.is_main_price = true;
    }
    let Some((first, others)) = prices.split_first_mut() else { return };
    for other in others {
        let moved: Vec<_> = other
            .values
            .extract_if(.., |(row, it)| is_amount(it) && !first.has_row(*row))
            .collect();
        first.values.extend(moved);
        first.values.sort_by_key(|(row, _)| *row);
    }
}

/// Of a link on the picture and the same on the title, the title's stays.
fn drop_copies(columns: &mut [Column]) {
    let mut order: Vec<_> = columns.iter_mut().collect();
    order.sort_by_key(|column| (!column.is_heading, std::cmp::Reverse(column.values.len())));
    for at in 0..order.len() {
        let (kept, [column, ..]) = order.split_at_mut(at) else { continue };
        let is_telling =
            column.holds != Holds::Text || column.name.is_none() && column.sort() >= Sort::Words;
        let has_all = |other: &&mut Column| {
            let place = |row: &usize| other.values.binary_search_by_key(row, |(row, _)| *row);
            column
                .values
                .iter()
                .all(|(row, value)| place(row).is_ok_and(|at| other.values[at].1 == *value))
        };
        if is_telling
            && (column.values.len() > 2 || column.holds != Holds::Text)
            && kept.iter().any(has_all)
        {
            column.values.clear();
        }
    }
}
