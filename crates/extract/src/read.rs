//! One read of a page, from its tree to a document.

use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Page};

use crate::declared::Declared;
use crate::markdown::{self, Footnotes};
use crate::metadata;
use crate::scoring::{Model, Survey};
use crate::{
    Document, Error, Format, Mode, Options, Warning, embedded, narrow, outline, selection, walls,
};

/// Reads a page. Fails only when `start`, `end` or `query` cannot be applied.
pub fn extract(page: &Page, options: &Options) -> Result<Document, Error> {
    extract_with(page, options, Model::builtin())
}

/// As [`extract`], with another model.
pub fn extract_with(page: &Page, options: &Options, model: &Model) -> Result<Document, Error> {
    let declared = Declared::of(page);
    let survey = Survey::new(page, &declared);
    let mut scores = survey.score(model);
    scores.page_type = selection::settle_type(page, &declared, &survey, scores.page_type);
    let kept = selection::choose(page, &survey, &scores);
    let mut document = metadata::read(page, &declared, &survey, &kept, scores.page_type);
    document.warnings.extend(walls::check(page, &declared, &survey, &kept));

    if let Some(recovered) =
        is_shell(page, &survey).then(|| embedded::recover(page, &declared)).flatten()
    {
        let message = "Scripts did not run, so this text is from the data that the page carries for them. Read its address with a browser to get all of it.";
        document.warnings = vec![Warning::missing(WarningKind::NeedsScripts, message)];
        document.content =
            finish(options, |format| render(&recovered, recovered.root(), format, |_| false))?;
        return Ok(document);
    }

    let falls_back = options.mode != Mode::Full && selection::is_too_little(&survey, &kept);
    if falls_back {
        let message = "Too little main content was found, so this is the full text.".into();
        document.warnings.push(Warning { kind: WarningKind::FullText, message, incomplete: false });
    }
    let marks =
        (options.mode != Mode::Full && !falls_back).then(|| selection::nodes(page, &survey, &kept));
    let skip = |node: NodeId| match page.tag(node) {
        "noscript" if !survey.cut.has_noscript => true,
        "br" | "input" => false,
        _ => marks.as_ref().is_some_and(|marks| marks.get(node.index()) != Some(&true)),
    };
    let notes = Footnotes::find(page, page.root());
    document.content =
        finish(options, |format| markdown::write(page, page.root(), format, &notes, &skip))?;
    Ok(document)
}

/// Whether a saved page shows next to nothing.
fn is_shell(page: &Page, survey: &Survey) -> bool {
    !page.is_rendered() && survey.prose.total() < 15.0 && survey.unlinked.total() < 40.0
}

/// Narrows what `write` gives, and makes the outline if that was asked for.
fn finish(options: &Options, write: impl FnOnce(Format) -> String) -> Result<String, Error> {
    if options.mode != Mode::Outline {
        return narrow(&write(options.format), options);
    }
    Ok(outline::outline(&narrow(&write(Format::Markdown), options)?, options.format))
}

/// Writes all that is visible in a subtree, less each node for which `skip` is true.
pub fn render(page: &Page, root: NodeId, format: Format, skip: impl Fn(NodeId) -> bool) -> String {
    let notes = Footnotes::find(page, root);
    let skip = |node| page.tag(node) == "noscript" || skip(node);
    markdown::write(page, root, format, &notes, &skip)
}
