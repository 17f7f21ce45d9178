//! Whether what was collected is the whole list. This is a pure judgement of what its pages said.

use tabreel_error::WarningKind;
use tabreel_extract::Warning;
use tabreel_extract::records::{Finished, Pager, Rows};

use super::{MOST_PAGES, MOST_ROWS};
use crate::Error;

/// Why no further page was read.
#[derive(Debug)]
pub(super) enum Stop {
    /// Nothing leads on.
    End,
    Limit,
    OutOfTime,
    /// The next page has the list without rows, or says that there are none.
    Empty,
    NoList,
    /// In place of the list, the next page has these words of an error or a lapsed login.
    Troubled(String),
    /// The same rows were still there after the turn.
    Stuck,
    /// The turn led to a page that had been read.
    Circle,
    Failed(String),
}

#[derive(Default)]
pub(super) struct Tally {
    pub pages: usize,
    pub stop: Option<Stop>,
    began_later: bool,
    /// The first and the latest total that a range gave.
    totals: Option<(usize, usize)>,
    /// Other numbers that may be the total.
    counts: Vec<usize>,
    /// How many rows the first and the latest page had.
    sizes: (usize, usize),
    warnings: Vec<Warning>,
}

pub(super) struct Verdict {
    pub total: Option<usize>,
    pub is_as_asked: bool,
    pub warnings: Vec<Warning>,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(format!("{error}. {}", error.hint().trim_end_matches('.')))
    }
}

impl Tally {
    /// `has_turned`: the page after this one was read too.
    pub fn add(&mut self, rows: &Rows, noticed: &[tabreel_browser::Warning], has_turned: bool) {
        use tabreel_browser::Warning::{BlockedFrame, UnreadFrame, UnsafeButton};
        if self.pages == 0 {
            (self.began_later, self.sizes.0) = (rows.pager.position.has_earlier, rows.len());
        }
        (self.pages, self.sizes.1) = (self.pages + 1, rows.len());
        if let Some(total) = rows.pager.total.or(noticed.iter().find_map(|it| it.paged_total())) {
            self.totals.get_or_insert((total, total)).1 = total;
        }
        if self.pages == 1 || !rows.pager.counts.is_empty() {
            self.counts.clone_from(&rows.pager.counts);
        }
        for warning in noticed.iter().filter(|warning| warning.paged_total().is_none()) {
            // A "More" that leads to the next page is no loss, and an advertisement's frame holds no rows.
            let is_pager = *warning == UnsafeButton && has_turned;
            let incomplete =
                warning.means_incomplete() && !matches!(warning, BlockedFrame | UnreadFrame);
            if !is_pager {
                self.warn(Warning {
                    kind: warning.kind(),
                    message: warning.to_string(),
                    incomplete,
                });
            }
        }
        rows.warnings.iter().cloned().for_each(|warning| self.warn(warning));
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < 20 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn totals(&self) -> Vec<usize> {
        self.totals.map_or(self.counts.clone(), |(_, latest)| vec![latest])
    }

    /// `last` is the pager of the last page that was read, and `asked` how many pages were wanted.
    pub fn judge(&mut self, last: &Pager, found: &Finished, asked: Option<usize>) -> Verdict {
        let (rows, pages, totals) = (found.rows.len(), self.pages, self.totals());
        let is_counted = totals.contains(&rows);
        // A smaller number beside a list counts something else.
        let larger =
            totals.iter().copied().filter(|total| *total > rows || self.totals.is_some()).min();
        let total = if is_counted { Some(rows) } else { larger };
        let is_short = total.is_some_and(|total| total > rows);
        let goes_on = last.position.has_later && last.next.is_none() || is_short;
        let stop =
            self.stop.take().unwrap_or(if last.next.is_some() { Stop::Limit } else { Stop::End });
        let is_cut = |it: &Warning| it.kind == WarningKind::EndlessFeed && asked.is_some();
        let is_limited =
            asked.is_some() && (matches!(stop, Stop::Limit) || self.warnings.iter().any(is_cut));
        if is_counted {
            self.warnings.retain(|it| {
                !matches!(it.kind, WarningKind::MoreNotLoaded | WarningKind::EndlessFeed)
            });
        }
        let is_faulty = self.warnings.iter().any(|it| it.incomplete && !is_cut(it));

        let ended_short = self.sizes.1 < self.sizes.0;
        // Many a "Next" is never disabled, but a page that has a number is one that should be there.
        let names_later_page = last.numbered.iter().any(|(it, _)| *it > last.page.unwrap_or(pages));
        let why = match &stop {
            Stop::Limit if asked.is_some() && !is_counted => Some("No more pages were asked for.".to_owned()),
            _ if is_counted => None,
            Stop::Limit => Some(format!("A list is read up to {MOST_PAGES} pages or {MOST_ROWS} rows. Narrow it.")),
            Stop::OutOfTime => Some("Time ran out. Give a longer timeout.".to_owned()),
            Stop::Failed(reason) => Some(format!("The next page was not read: {reason}.")),
            Stop::Troubled(words) => Some(format!("The next page says {words:?}.")),
            Stop::NoList => Some("The next page does not have the list.".to_owned()),
            Stop::Stuck if is_short || !ended_short => Some("Turning to the next page changed nothing.".to_owned()),
            Stop::Circle if is_short => Some("The pager led to a page that had been read.".to_owned()),
            Stop::Empty if is_short || names_later_page => Some("The next page is empty.".to_owned()),
            _ if self.began_later => None,
            Stop::End if goes_on && !is_faulty => {
                Some("No way to the rest was found. Show more rows on a page, or use the site's own export.".to_owned())
            }
            _ if is_short => Some(String::new()),
            Stop::End | Stop::Empty | Stop::Stuck | Stop::Circle => None,
        };
        let of_total = total
            .filter(|_| is_short)
            .map(|total| format!(" of the {total} that the page states"))
            .unwrap_or_default();
        let plural = if pages == 1 { "" } else { "s" };
        let got = format!("{rows} rows{of_total} were read, from {pages} page{plural}.");
        let mut missing: Vec<_> =
            why.map(|why| format!("{got} {why}").trim_end().to_owned()).into_iter().collect();
        let is_as_asked = !is_faulty
            && (missing.is_empty() || is_limited)
            && (!self.began_later || asked.is_some());
        if self.began_later && !is_counted {
            missing.push(format!("{got} The list has earlier pages than the first of those."));
        }
        let changed = self.totals.filter(|(first, latest)| first != latest);
        missing.extend(changed.map(|(first, latest)| {
            format!("The list went from {first} rows to {latest} while it was read, so some may be missing. Read it again.")
        }));
        let more = total.filter(|total| *total < rows).map(|total| {
            format!("The page states {total} rows, and shows {rows}. Some may be pinned, or advertisements.")
        });
        let alike = (found.doubtful > 0).then(|| {
            format!(
                "Rows that read the same as one on an earlier page, and were kept: {}.",
                found.doubtful
            )
        });
        let missing = missing.into_iter().map(|message| Warning {
            kind: WarningKind::MorePages,
            message,
            incomplete: true,
        });
        let notes = more.into_iter().chain(alike).map(|message| Warning {
            kind: WarningKind::Rows,
            message,
            incomplete: false,
        });
        let warnings = missing.chain(std::mem::take(&mut self.warnings)).chain(notes).collect();
        Verdict { total, is_as_asked: is_as_asked && changed.is_none(), warnings }
    }
}
