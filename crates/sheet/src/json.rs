//! JSON Lines, or one JSON array of objects.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use crate::header::{column_of, missing};
use crate::{Column, Error, MOST_ROWS, Row, Sheet, Table};

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub fn is_json(text: &str) -> bool {
    text.trim_start().trim_start_matches('[').trim_start().starts_with('{')
}

pub fn table(text: &str) -> Result<Table, Error> {
    let hint = "Give one JSON object on each line.";
    let items: Result<Vec<Value>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => Deserializer::from_str(text).into_iter().collect(),
    };
    let items =
        items.map_err(|error| Error::new(format!("it is not valid JSON: {error}"), hint))?;
    Table::of_objects(&items).ok_or_else(|| Error::new("it is not a list of objects", hint))
}

pub fn keys(text: &str) -> Result<Vec<String>, Error> {
    Ok(rows(text, &[])?.unused)
}

pub fn read(text: &str, wanted: &[Column]) -> Result<Sheet, Error> {
    Some(rows(text, wanted)?).filter(|it| !it.columns.is_empty()).ok_or_else(|| missing(wanted))
}

fn rows(text: &str, wanted: &[Column]) -> Result<Sheet, Error> {
    let hint = "Give one JSON object on each line.";
    let invalid = |error| Error::new(format!("it is not valid JSON: {error}"), hint);
    let items: Vec<&RawValue> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => Deserializer::from_str(text).into_iter().take(MOST_ROWS + 1).collect(),
    }
    .map_err(invalid)?;
    if items.len() > MOST_ROWS {
        return Err(Error::too_many("a million rows"));
    }
    let (mut sheet, mut line, mut counted) = (Sheet::default(), 1, 0);
    for item in items {
        let at = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text.get(counted..at).unwrap_or_default().matches('\n').count() as u64;
        counted = at;
        let object: Object = serde_json::from_str(item.get())
            .map_err(|_| Error::new(format!("line {line} is not an object"), hint))?;
        let mut cells = Map::new();
        for (key, raw) in &object {
            let column = column_of(key, wanted);
            let (list, name) = match column {
                Some(column) => (&mut sheet.columns, &column.name),
                None => (&mut sheet.unused, key),
            };
            if !list.contains(name) && list.len() < 1000 {
                list.push(name.clone());
            }
            let value = match serde_json::from_str(raw.get()).map_err(invalid)? {
                Value::Null => continue,
                Value::String(text) if text.is_empty() => continue,
                // As it was written: 1.50 stays so, and a long number keeps its digits.
                Value::Number(_) => raw.get().into(),
                value => value,
            };
            if column.is_some() && cells.insert(name.clone(), value).is_some() {
                return Err(Error::new(
                    format!("line {line}: two keys are `{name}`"),
                    "Remove one.",
                ));
            }
        }
        sheet.rows.extend((!object.is_empty()).then_some(Row { line, cells }));
    }
    Ok(sheet)
}
