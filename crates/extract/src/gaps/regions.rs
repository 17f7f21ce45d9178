//! Large regions that show something and hold no text: canvases, and what is still loading.

use tabreel_error::WarningKind;
use tabreel_page::{NodeId, Rect};

use super::{Candidates, Coverage, Gap};
use crate::kind::Kind;
use crate::size::{canvas_size, is_large};
use crate::visible;

/// No more regions of one kind than this are looked at.
const MAX_REGIONS: usize = 64;
/// A region with more words than this has loaded, whatever it says of itself.
const MAX_LOADING_WORDS: f32 = 12.0;

pub(super) fn check(coverage: &Coverage<'_>, candidates: &Candidates) -> Vec<Gap> {
    let mut gaps = canvases(coverage, &candidates.canvases);
    gaps.extend(loading(coverage, candidates));
    gaps
}

pub(super) fn is_skeleton(class: &str) -> bool {
    class.contains("keleton") || class.contains("shimmer")
}

fn canvases(coverage: &Coverage<'_>, canvases: &[NodeId]) -> Vec<Gap> {
    let page = coverage.page;
    let large = canvases.iter().filter_map(|&canvas| {
        Some((canvas, canvas_size(page, canvas).filter(|&rect| is_large(rect))?))
    });
    let large: Vec<_> = large.take(MAX_REGIONS).collect();
    let mut gaps = Vec::new();
    for &(canvas, rect) in &large {
        // One drawing is often made of layers.
        let mut layers = large.iter().filter(|&&(other, other_rect)| {
            other != canvas
                && other_rect == rect
                && (page.is_rendered() || page.parent(other) == page.parent(canvas))
        });
        let has_text = |node| Kind::of(page, node) != Kind::Mute;
        if has_text(canvas)
            || layers.any(|&(other, _)| other < canvas || has_text(other))
            || coverage.is_noted(canvas)
            || !coverage.has(canvas)
            || is_backdrop(coverage, canvas, rect)
        {
            continue;
        }
        let size = format!("{} by {} pixels", rect.width, rect.height);
        gaps.push(Gap {
            node: canvas,
            kind: WarningKind::CanvasUnread,
            what: format!("a canvas of {size}"),
            message: format!("A canvas of {size} has no text in its place. Take a screenshot to see what it shows."),
        });
    }
    gaps
}

/// Whether a canvas is decoration: it says so, or the page's text lies over it.
fn is_backdrop(coverage: &Coverage<'_>, canvas: NodeId, rect: Rect) -> bool {
    const NAMES: [&str; 5] = ["background", "backdrop", "particle", "confetti", "decor"];
    const MIN_WORDS_OVER: u32 = 12;
    let page = coverage.page;
    if matches!(page.attr(canvas, "role"), Some("presentation" | "none")) {
        return true;
    }
    let style = page.attr(canvas, "style").unwrap_or_default().replace(' ', "");
    let is_named = visible::is_named(page, canvas, &NAMES)
        || page.parent(canvas).is_some_and(|up| visible::is_named(page, up, &NAMES[2..]))
        || page.attr(canvas, "id") == Some("bg")
        || page.has_class(canvas, "bg");
    if is_named || style.contains("z-index:-") || style.contains("position:fixed") {
        return true;
    }
    if page.layout(canvas).is_none() {
        return page.attr(canvas, "aria-hidden") == Some("true");
    }
    let is_over = |other: Rect| {
        let (x, y) = (other.x + other.width / 2.0, other.y + other.height / 2.0);
        other.height <= rect.height
            && (rect.x..rect.x + rect.width).contains(&x)
            && (rect.y..rect.y + rect.height).contains(&y)
    };
    let mut over = coverage.cut.blocks.iter().filter(|block| {
        let holder = page.parent(block.last).and_then(|up| page.layout(up));
        holder.is_some_and(|layout| layout.rect.width > 0.0 && is_over(layout.rect))
    });
    over.any(|block| {
        block.form.is_heading() || block.counts.words - block.link_words >= MIN_WORDS_OVER
    })
}

fn loading(coverage: &Coverage<'_>, candidates: &Candidates) -> Vec<Gap> {
    const MIN_BONES: usize = 3;
    let page = coverage.page;
    let words = |node| coverage.survey.words.over(&coverage.cut.within(page, node));
    let is_sized = |node| page.layout(node).map(|layout| is_large(layout.rect));
    let busy = candidates.busy.iter().copied().filter(|&node| {
        Kind::of(page, node).is_block()
            && words(node) <= MAX_LOADING_WORDS
            && is_sized(node) != Some(false)
    });
    let mut regions: Vec<_> = busy.take(MAX_REGIONS).collect();

    // A skeleton's region is the largest element around it that has next to no text.
    let mut rest = candidates.skeletons.as_slice();
    while let Some(&bone) = rest.first().filter(|_| regions.len() < MAX_REGIONS) {
        let is_bare = |&up: &NodeId| !matches!(page.tag(up), "body" | "main") && words(up) <= 2.0;
        let table = page
            .ancestors(bone)
            .take(5)
            .find(|&up| page.tag(up) == "tbody" && !visible::has_text(page, up));
        let region = table.or(page.ancestors(bone).take_while(is_bare).last()).unwrap_or(bone);
        let (bones, later) =
            rest.split_at(rest.partition_point(|&other| other <= page.last(region)));
        rest = later;
        // A picture that loads late has a skeleton too.
        if is_sized(region).unwrap_or(bones.len() >= MIN_BONES)
            && page.find(region, "img").is_none()
        {
            regions.push(region);
        }
    }
    regions.sort_unstable();
    regions.dedup_by(|inner, outer| page.contains(*outer, *inner));
    regions.retain(|&region| {
        !coverage.is_noted(region) && coverage.has(region) && !follows_text(coverage, region)
    });

    let advice = if page.is_rendered() {
        "Read it again in a moment."
    } else {
        "Read its address with a browser."
    };
    let count = match regions.len() {
        1 => "1 region of the page was".into(),
        count => format!("{count} regions of the page were"),
    };
    let gap = |node| Gap {
        node,
        kind: WarningKind::NotSettled,
        what: "a region that was still loading".into(),
        message: format!("{count} still loading. {advice}"),
    };
    regions.into_iter().map(gap).collect()
}

/// What loads late in or under a long text is an advert, or more to read.
fn follows_text(coverage: &Coverage<'_>, region: NodeId) -> bool {
    const MIN_PROSE: f32 = 250.0;
    let is_small = coverage.page.layout(region).is_none_or(|layout| layout.rect.height < 400.0);
    is_small && coverage.survey.prose.total() > MIN_PROSE
}
