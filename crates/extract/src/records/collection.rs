//! A list's records from all its pages: each once, while those that are truly alike all stay.

use foldhash::{HashMap, HashSet};

use super::{Body, Record, Rows, alignment, naming, tables, tidying};

/// Headings of columns in which no two rows are alike.
const KEYS: [&str; 10] =
    ["id", "#", "no", "no.", "number", "key", "sku", "ref", "reference", "code"];

#[derive(Default)]
pub struct Collection {
    header: Vec<String>,
    records: Vec<Record>,
    /// Where each page begins.
    starts: Vec<usize>,
}

pub struct Finished {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many rows read the same as one on an earlier page, and were kept since nothing shows them to be that one.
    pub doubtful: usize,
}

type Key = (u64, Option<u64>);

fn key(record: &Record) -> Key {
    (record.text, record.mark)
}

impl Collection {
    pub fn add(&mut self, Rows { mut records, header, .. }: Rows) {
        // A button that adds to the list shows the earlier rows again.
        let is_longer = records.len() > self.records.len() && !self.records.is_empty();
        if is_longer && self.records.iter().zip(&records).all(|(old, new)| old.text == new.text) {
            records.drain(..self.records.len());
        }
        let places = self.places_of(header);
        for record in &mut records {
            if let Body::Cells(cells) = &mut record.body {
                cells.iter_mut().for_each(|cell| {
                    cell.column = places.get(cell.column).copied().unwrap_or(cell.column)
                });
            }
        }
        self.starts.push(self.records.len());
        self.records.append(&mut records);
    }

    /// For each of a page's columns, which of the list's it is. A page may lack one, or have them in another order.
    fn places_of(&mut self, header: Vec<String>) -> Vec<usize> {
        let is_renamed = header.len() == self.header.len()
            && header.iter().zip(&self.header).all(|(new, old)| {
                new == old || !self.header.contains(new) && !header.contains(old)
            });
        let mut places = Vec::new();
        for (at, name) in header.into_iter().enumerate() {
            let is_free = |place: &usize| !places.contains(place);
            let named =
                (0..self.header.len()).filter(is_free).find(|&place| self.header[place] == name);
            // A heading may carry a count or a sign that changes, and a later page may have no headings.
            let in_place = Some(at).filter(|at| {
                *at < self.header.len() && is_free(at) && (is_renamed || name.is_empty())
            });
            places.push(if is_renamed { in_place } else { named.or(in_place) }.unwrap_or_else(
                || {
                    self.header.push(name);
                    self.header.len() - 1
                },
            ));
        }
        places
    }

    /// With those that may turn out to be repeats.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// `totals` are what the page says of how many rows there are. One that fits decides what is a repeat.
    pub fn finish(self, totals: &[usize]) -> Finished {
        let (seen_before, is_sure) = self.repeats();
        let count = |flags: &[bool]| flags.iter().filter(|flag| **flag).count();
        let all = self.records.len();
        let choices = [is_sure.clone(), vec![false; all], seen_before.clone()];
        let fitting = choices.into_iter().find(|dropped| totals.contains(&(all - count(dropped))));
        let (is_counted, dropped) = (fitting.is_some(), fitting.unwrap_or(is_sure));
        let doubtful = if is_counted { 0 } else { count(&seen_before) - count(&dropped) };
        let kept = self.records.iter().zip(dropped).filter(|(_, is_dropped)| !is_dropped);
        let (mut cells, mut parts) = (Vec::new(), Vec::new());
        for (record, _) in kept {
            match &record.body {
                Body::Cells(own) => cells.push(own.as_slice()),
                Body::Parts(own) => parts.push(own),
            }
        }
        let height = cells.len().max(parts.len());
        let mut columns = if parts.is_empty() {
            tables::columns(&self.header, cells.into_iter())
        } else {
            let mut columns = tidying::tidy(alignment::columns(parts.into_iter()));
            naming::name_all(&mut columns, height);
            columns
        };
        let names =
            naming::distinct(columns.iter_mut().map(|it| it.name.take().unwrap_or_default()));
        let mut rows = vec![vec![String::new(); names.len()]; height];
        for (at, column) in columns.into_iter().enumerate() {
            column.values.into_iter().for_each(|(row, value)| rows[row][at] = value);
        }
        Finished { columns: names, rows, doubtful }
    }

    /// For each record: whether an earlier page had the same, and whether it surely is that one.
    fn repeats(&self) -> (Vec<bool>, Vec<bool>) {
        let ends = self.starts.iter().skip(1).copied().chain([self.records.len()]);
        let pages: Vec<_> =
            self.starts.iter().zip(ends).map(|(&start, end)| &self.records[start..end]).collect();
        let distinct = |records: &[Record]| records.iter().map(key).collect::<HashSet<_>>().len();
        let has_twins = pages.iter().any(|page| distinct(page) < page.len());
        // A link or a key tells a record from all others, unless two that differ share one.
        let mut texts = HashMap::<u64, HashSet<u64>>::default();
        for record in &self.records {
            if let Some(mark) = record.mark {
                texts.entry(mark).or_default().insert(record.text);
            }
        }
        let marks_tell = texts.values().filter(|texts| texts.len() > 1).count() * 10 <= texts.len();
        let has_key = self.header.iter().any(|name| KEYS.contains(&name.to_lowercase().as_str()));

        let (mut seen, mut seen_before, mut is_sure) = (HashSet::default(), Vec::new(), Vec::new());
        for (at, page) in pages.iter().enumerate() {
            let earlier = at.checked_sub(1).map_or(&[][..], |before| pages[before]);
            let lead = page.iter().take_while(|record| seen.contains(&key(record))).count();
            let is_run = |length: usize| distinct(&page[..length]) > 1;
            let is_same =
                |one: &[Record], other: &[Record]| one.iter().map(key).eq(other.iter().map(key));
            // A list that has grown meanwhile pushes the end of a page on to the next. Pinned rows lead every page.
            let pushed = lead <= earlier.len()
                && is_same(&earlier[earlier.len() - lead.min(earlier.len())..], &page[..lead])
                && is_run(lead);
            let pinned = lead > 0
                && !has_twins
                && (pages.len() > 2 || is_run(lead))
                && pages
                    .iter()
                    .all(|other| other.get(..lead).is_some_and(|it| is_same(it, &page[..lead])));
            for (place, record) in page.iter().enumerate() {
                let is_seen = seen.contains(&key(record));
                let is_known = !has_twins && (has_key || marks_tell && record.mark.is_some());
                seen_before.push(is_seen);
                is_sure.push(is_seen && (is_known || place < lead && (pushed || pinned)));
            }
            seen.extend(page.iter().map(key));
        }
        (seen_before, is_sure)
    }
}
