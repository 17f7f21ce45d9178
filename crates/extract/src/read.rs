//! One read of a page, from its tree to a document.

use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Page};

use crate::declared::Declared;
use crate::markdown::{self, Additions, Footnotes};
use crate::metadata;
use crate::scoring::{Model, Survey};
use crate::{
    Document, Error, Format, Mode, Options, PageType, Warning, Writing, embedded, fields, gaps,
    narrow, outline, product, selection, walls,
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
    let offer = product::find(page, &declared, &survey, scores.page_type);
    if offer.is_some() {
        scores.page_type = PageType::Product;
    }
    let mut kept = selection::choose(page, &survey, &scores);
    if let Some(price) = offer.as_ref().and_then(|offer| kept.get_mut(offer.price_block?)) {
        *price = true;
    }
    let mut fields = fields::find(page, page.root());
    let record = selection::keep_forms(page, &survey, &fields, &mut kept);
    let mut document = metadata::read(page, &declared, &survey, &kept, scores.page_type);
    document.product = offer.map(|offer| offer.product);
    document.warnings.extend(walls::check(page, &declared, &survey, &kept, !record.is_empty()));

    if let Some(recovered) =
        is_shell(page, &survey).then(|| embedded::recover(page, &declared)).flatten()
    {
        let message = "Scripts did not run, so this text is from the data that the page carries for them. Read its address with a browser to get all of it.";
        document.warnings = vec![Warning::missing(WarningKind::NeedsScripts, message)];
        document.content =
            finish(options, |writing| render(&recovered, recovered.root(), writing, |_| false))?;
        return Ok(document);
    }

    let falls_back =
        options.mode != Mode::Full && record.is_empty() && selection::is_too_little(&survey, &kept);
    if falls_back {
        let message = "Too little main content was found, so this is the full text.".into();
        document.warnings.push(Warning { kind: WarningKind::FullText, message, incomplete: false });
    }
    let is_selected = options.mode != Mode::Full && !falls_back;
    let found =
        gaps::check(page, &survey, &scores, is_selected.then_some(&kept), options.is_joined);
    found.totals.iter().for_each(|&total| kept[total] = true);
    document.warnings.extend(found.warnings);
    (document.next_page, document.position) = (found.next_page, found.position);

    if options.mode != Mode::Full {
        fields.retain(|field| {
            let is_chosen = || {
                record.binary_search(&field.node).is_ok()
                    || selection::is_written(page, &survey, &kept, field)
            };
            !field.is_of_site && (falls_back || is_chosen())
        });
    }
    let chosen = is_selected.then(|| selection::nodes(page, &survey, &kept, &fields));
    let skip = |node: NodeId| match page.tag(node) {
        "noscript" if !survey.cut.has_noscript => true,
        "br" => false,
        _ => chosen.as_ref().is_some_and(|chosen| chosen.get(node.index()) != Some(&true)),
    };
    let notes = Footnotes::find(page, page.root());
    let additions = Additions { notes: &notes, fields: &fields, missing: &found.marks };
    document.content =
        finish(options, |writing| markdown::write(page, page.root(), writing, &additions, &skip))?;
    Ok(document)
}

/// Whether a saved page shows next to nothing.
fn is_shell(page: &Page, survey: &Survey) -> bool {
    !page.is_rendered() && survey.prose.total() < 15.0 && survey.unlinked.total() < 40.0
}

/// Narrows what `write` gives, and makes the outline if that was asked for.
pub(crate) fn finish(
    options: &Options,
    write: impl FnOnce(Writing) -> String,
) -> Result<String, Error> {
    let write = |format| write(Writing { format, without_links: options.without_links });
    if options.mode != Mode::Outline {
        return narrow(&write(options.format), options);
    }
    Ok(outline::outline(&narrow(&write(Format::Markdown), options)?, options.format))
}

/// Why a page is a gate in front of the one that was asked for, if it is.
pub(crate) fn wall(page: &Page, survey: &Survey) -> Option<Warning> {
    walls::check(page, &Declared::of(page), survey, &[], false)
}

/// What [`extract`] gives as `product`, without the rest of a read.
pub(crate) fn product_of(
    page: &Page,
    declared: &Declared<'_>,
    survey: &Survey,
) -> Option<product::Found> {
    let guess = selection::settle_type(page, declared, survey, survey.page_type(Model::builtin()));
    product::find(page, declared, survey, guess)
}

/// Writes all that is visible in a subtree, less each node for which `skip` is true.
pub fn render(
    page: &Page,
    root: NodeId,
    writing: impl Into<Writing>,
    skip: impl Fn(NodeId) -> bool,
) -> String {
    let (notes, mut fields) = (Footnotes::find(page, root), fields::find(page, root));
    fields.retain(|field| !skip(field.node));
    let missing: Vec<_> = page.subtree(root).filter_map(|node| gaps::noted(page, node)).collect();
    let additions = Additions { notes: &notes, fields: &fields, missing: &missing };
    let skip = |node| page.tag(node) == "noscript" || skip(node);
    markdown::write(page, root, writing.into(), &additions, &skip)
}
