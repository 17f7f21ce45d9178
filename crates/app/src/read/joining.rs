//! An article or a thread that goes on over several pages.

use std::collections::HashSet;

use tabreel_extract::{Format, Mode, Options, join_pages, narrow_whole};
use url::Url;

use super::{Extracted, Reading, Request, Source, read_page};
use crate::{Context, Error, Progress, Via, Warning, WarningKind};

const MOST_PAGES: usize = 1000;

struct Part {
    reading: Reading,
    whole: Option<Extracted>,
}

/// A page after the first that cannot be read ends the text there, with a warning.
pub(super) async fn read(
    context: &Context,
    source: Source,
    request: Request,
) -> Result<(Reading, Option<Extracted>), Error> {
    if request.pages > MOST_PAGES {
        return Err(Error::usage(
            "those are too many pages",
            format!("Give at most {MOST_PAGES}."),
        ));
    }
    let asked = request.options.clone();
    let (mode, format) = match asked.mode {
        Mode::Outline => (Mode::Article, Format::Markdown),
        mode => (mode, asked.format),
    };
    let options = Options {
        mode,
        format,
        without_links: asked.without_links,
        is_joined: true,
        ..Options::default()
    };
    let each = Request { options, ..request };
    let (reading, whole, ()) = read_page(context, source, &each, |_| ()).await?;
    let (mut parts, mut seen) = (vec![Part { reading, whole }], HashSet::new());
    let mut fault = None;
    while let Some(last) =
        parts.last().map(|part| &part.reading).filter(|_| parts.len() < each.pages)
    {
        seen.extend(last.url.clone());
        let next = last.next_page.as_ref().filter(|next| seen.insert((*next).clone()));
        let Some(next) = next.and_then(|next| Url::parse(next).ok()) else { break };
        let own = last.url.as_deref().and_then(|url| Url::parse(url).ok());
        if last.via == Via::File || own.is_none_or(|own| own.origin() != next.origin()) {
            break;
        }
        context.report(Progress::Note(format!("Reading page {}...", parts.len() + 1)));
        match read_page(&context.quietly(), Source::Url(next, Some(last.via)), &each, |_| ()).await
        {
            Ok((reading, ..)) if reading.warnings.iter().any(is_wall) => {
                fault = reading.warnings.into_iter().find(is_wall).map(|wall| wall.message);
            }
            Ok((reading, ..))
                if parts.iter().any(|part| part.reading.content == reading.content) =>
            {
                fault = Some("It is the same as an earlier one.".to_owned());
            }
            Ok((reading, whole, ())) => parts.push(Part { reading, whole }),
            Err(error) => fault = Some(format!("It failed: {error}.")),
        }
        if fault.is_some() {
            break;
        }
    }
    join(parts, fault, &asked)
}

fn is_wall(warning: &Warning) -> bool {
    use WarningKind::{BotCheck, HttpError, LoginWall, NoContent};
    matches!(warning.kind, HttpError | LoginWall | BotCheck | NoContent)
}

fn join(
    parts: Vec<Part>,
    fault: Option<String>,
    asked: &Options,
) -> Result<(Reading, Option<Extracted>), Error> {
    let (count, mut texts, mut wholes) = (parts.len(), Vec::new(), Vec::new());
    let mut joined: Option<(Reading, Option<Extracted>)> = None;
    let (mut warnings, mut has_later) = (Vec::<Warning>::new(), false);
    for Part { mut reading, whole } in parts {
        texts.push(std::mem::take(&mut reading.content));
        wholes.extend(whole.as_ref().map(|whole| whole.document.content.clone()));
        // One of its pagers is the one that is followed. Another table's own stays a gap.
        let pager = reading.warnings.iter().position(|it| it.kind == WarningKind::MorePages);
        let position = reading.position;
        has_later = reading.next_page.is_some()
            || position.has_later
            || pager.is_some() && !position.has_earlier;
        pager.into_iter().for_each(|at| drop(reading.warnings.remove(at)));
        for warning in std::mem::take(&mut reading.warnings) {
            if warnings.iter().all(|known| known.message != warning.message) {
                warnings.push(warning);
            }
        }
        match &mut joined {
            Some((first, kept)) => {
                if let (Some(kept), Some(whole)) = (kept, whole) {
                    kept.embedded.extend(whole.embedded);
                }
                first.next_page = reading.next_page;
                first.extraction_time_ms += reading.extraction_time_ms;
            }
            None => joined = Some((reading, whole)),
        }
    }
    let (mut reading, mut whole) = joined.ok_or_else(|| Error::internal("no page was read"))?;
    let (mut content, mut kept) = (join_pages(&texts), join_pages(&wholes));
    let read = if count == 1 {
        "One page was read".to_owned()
    } else {
        format!("{count} pages were read")
    };
    if has_later {
        let why = match (fault, &reading.next_page) {
            (Some(fault), _) => format!("and the next was not. {fault}"),
            (None, Some(_)) => {
                "and there are more. Read the address in `next_page` to go on.".to_owned()
            }
            (None, None) => {
                "and the pager has no address for the next. `tabreel records` can press it."
                    .to_owned()
            }
        };
        warnings.push(Warning::missing(WarningKind::MorePages, format!("{read}, {why}")));
        [&mut content, &mut kept]
            .into_iter()
            .for_each(|text| text.push_str("\n\n[Missing: further pages]"));
    }
    if reading.position.has_earlier {
        warnings.push(Warning::missing(
            WarningKind::MorePages,
            format!("{read}, and there are earlier ones."),
        ));
    }
    whole.iter_mut().for_each(|whole| whole.document.content = std::mem::take(&mut kept));
    reading.content = narrow_whole(&content, asked)?;
    reading.complete = warnings.iter().all(|warning| !warning.incomplete);
    Ok((Reading { warnings, pages: (count > 1).then_some(count), ..reading }, whole))
}
