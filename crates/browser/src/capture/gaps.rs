//! Holding what was gathered against what the page shows, with no knowledge of how it draws it.

use std::fmt;

use crate::messages::{Position, Sample};
use crate::tree::{Item, split_content};

/// Fewer missing texts than this are a tooltip or a clock.
const FEWEST_MISSING: usize = 4;
/// A view with this many texts is part of a list, which would go on.
const FULL_VIEW: usize = 5;

/// A part of the page that was not had in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Rows {
        found: usize,
        total: Option<usize>,
    },
    /// Every row that scrolling reaches was had, and the list says that it has more.
    Paged {
        found: usize,
        total: usize,
    },
    Lines {
        found: usize,
        total: usize,
    },
    /// A scroller shows text that the read lacks. `screens` is its length.
    Extent {
        screens: usize,
    },
}

/// What was seen of one scroller: at its start, in its middle and in its far corner.
pub struct Seen {
    pub element: u32,
    pub samples: Vec<Sample>,
    /// A list in it has been gathered.
    pub is_walked: bool,
    /// It keeps room that nothing fills, and is not the window.
    pub is_hollow: bool,
}

/// Why a scroller was not covered, if it was not. `text` is all that was read, without white space.
pub fn in_scroller(seen: &Seen, text: &str) -> Option<Gap> {
    let (start, rest) = seen.samples.split_first()?;
    let Position { extent, view, .. } = start.position;
    let lacks = |sample: &Sample| {
        // In a list that was gathered, numbers may have changed since.
        let telling = |piece: &&String| !seen.is_walked || piece.chars().any(char::is_alphabetic);
        let pieces: Vec<_> = sample.texts.iter().filter(telling).collect();
        let missing = pieces.iter().filter(|piece| !text.contains(&squeezed(piece))).count();
        missing >= FEWEST_MISSING && missing * 10 > pieces.len()
    };
    let shows_nothing_new =
        |sample: &Sample| sample.texts.iter().all(|piece| start.texts.contains(piece));
    let is_stuck = seen.is_hollow
        && !seen.is_walked
        && start.texts.len() >= FULL_VIEW
        && rest.iter().all(shows_nothing_new);
    let screens = (extent / view.max(1.0)).ceil().max(2.0) as usize;
    (is_stuck || seen.samples.iter().any(lacks)).then_some(Gap::Extent { screens })
}

/// Each block of code whose line numbers skip some, as they do where it is folded.
pub fn in_line_numbers<'a>(
    items: &'a [Item],
    gathered: impl Fn(u32) -> Option<&'a [Item]>,
) -> Vec<(u32, Gap)> {
    let blocks =
        items.iter().enumerate().filter_map(|(at, item)| match (item, items.get(at + 1..)?) {
            (Item::Open(code), rest @ [Item::Open(line), ..]) if code.tag == "code" => {
                line.attr(":line")?;
                Some((code.id, gathered(code.id).unwrap_or_else(|| split_content(rest).0)))
            }
            _ => None,
        });
    let gap = |(id, lines): (u32, &[Item])| {
        // A line without a number may be a new one, or the rest of a wrapped one.
        let (mut last, mut unnumbered, mut found, mut missing) = (None, 0, 0, 0usize);
        for item in lines {
            let Item::Open(line) = item else { continue };
            let skipped = line.attr(":skips").and_then(|count| count.parse().ok());
            missing = missing.saturating_add(skipped.unwrap_or(0));
            let Ok(number) = line.attr(":line")?.parse::<usize>() else {
                unnumbered += 1;
                continue;
            };
            let between =
                last.map_or(0, |last: usize| number.saturating_sub(last).saturating_sub(1));
            found += 1 + between.min(unnumbered);
            missing = missing.saturating_add(between.saturating_sub(unnumbered));
            (last, unnumbered) = (Some(number), 0);
        }
        (missing > 0).then_some((id, Gap::Lines { found, total: found.saturating_add(missing) }))
    };
    blocks.filter_map(gap).collect()
}

pub fn squeezed(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).collect()
}

impl Gap {
    /// What is missing, for the mark in the content.
    pub fn missing(self) -> String {
        match self {
            Self::Rows { found, total: Some(total) } | Self::Paged { found, total } => {
                format!("{} of {total} rows", total.saturating_sub(found))
            }
            Self::Rows { found, total: None } => format!("rows besides these {found}"),
            Self::Lines { found, total } => format!("{} of {total} lines", total - found),
            Self::Extent { screens } => format!("part of a box that is {screens} screens long"),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paged { found, total } => write!(
                out,
                "A list gave {found} of {total} rows. Turn its pages, or show more rows on each, and read it again."
            ),
            Self::Rows { found, total: Some(total) } => write!(
                out,
                "A list gave {found} of {total} rows while it was scrolled. Narrow it with a filter, or use the page's own export."
            ),
            Self::Rows { found, total: None } => write!(
                out,
                "A list did not show all of its rows while it was scrolled; {found} were found. Narrow it with a filter, or use the page's own export."
            ),
            Self::Lines { found, total } => write!(
                out,
                "A block of code gave {found} of {total} lines. Unfold it, or open the raw file, and read it again."
            ),
            Self::Extent { screens } => write!(
                out,
                "A scrolling box is {screens} screens long, and not all of them could be gathered. Scroll to the part that you need and read it with the strategy simple, or use the page's own export."
            ),
        }
    }
}
