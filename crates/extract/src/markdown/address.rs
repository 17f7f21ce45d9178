//! Where links and images point.

use tabreel_page::{MAX_BASE_BYTES, NodeId, Page, without_password};
use url::Url;

/// The address that relative ones are resolved against: the page's, as its `<base>` changes it.
pub(crate) fn base(page: &Page) -> Option<Url> {
    let html = page.child_elements(page.root()).next().unwrap_or_default();
    let head = page.child_elements(html).next().filter(|&head| page.tag(head) == "head");
    let in_head = || head.into_iter().flat_map(|head| page.child_elements(head));
    let href =
        in_head().find(|&node| page.tag(node) == "base").and_then(|node| page.attr(node, "href"));
    // A saved page's own claim beats a path on this disk.
    let claimed = || {
        in_head().find_map(|node| {
            let address = match (page.attr(node, "rel"), page.attr(node, "property")) {
                (Some("canonical"), _) => page.attr(node, "href"),
                (_, Some("og:url")) => page.attr(node, "content"),
                _ => None,
            };
            Url::parse(address?).ok().filter(Url::has_host)
        })
    };
    let own = page
        .url()
        .filter(|url| url.has_host())
        .cloned()
        .or_else(claimed)
        .or_else(|| page.url().cloned());
    let changed = href.and_then(|href| Url::options().base_url(own.as_ref()).parse(href).ok());
    changed
        .into_iter()
        .chain(own)
        .map(without_password)
        .find(|base| base.as_str().len() <= MAX_BASE_BYTES)
}

/// An address made whole. `None` for scripts and embedded data.
pub(crate) fn resolved(address: &str, base: Option<&Url>) -> Option<String> {
    let address = address.trim();
    if address.is_empty() || address == "#" {
        return None;
    }
    Some(match Url::options().base_url(base).parse(address) {
        Ok(url)
            if matches!(
                url.scheme(),
                "javascript" | "vbscript" | "data" | "blob" | "about" | "cid"
            ) =>
        {
            return None;
        }
        Ok(url) if url.password().is_some() => without_password(url).into(),
        Ok(url) => String::from(url),
        Err(url::ParseError::RelativeUrlWithoutBase) => address.to_owned(),
        Err(_) => return None,
    })
}

/// The same, fit to stand in Markdown's parentheses.
pub(crate) fn target(address: &str, base: Option<&Url>) -> Option<String> {
    let resolved = resolved(address, base)?;
    let is_unsafe =
        |c: char| matches!(c, '\0'..=' ' | '(' | ')' | '<' | '>' | '\\' | '|' | '`' | '\x7f');
    if !resolved.contains(is_unsafe) {
        return Some(resolved);
    }
    let escaped = |c: char| if is_unsafe(c) { format!("%{:02X}", c as u8) } else { c.into() };
    Some(resolved.chars().map(escaped).collect())
}

/// The real source of an image, which lazy loading keeps out of `src`. `None` for a tracking pixel.
pub(crate) fn image_source(page: &Page, image: NodeId) -> Option<&str> {
    const LAZY: [&str; 8] = [
        "data-src",
        "data-lazy-src",
        "data-original",
        "data-lazy",
        "data-original-src",
        "data-actualsrc",
        "data-url",
        "data-hi-res-src",
    ];
    let attr = |node, name| {
        page.attr(node, name)
            .map(str::trim)
            .filter(|value| !value.is_empty() && !value.starts_with("data:"))
    };
    let from_set = |node| {
        ["data-srcset", "data-lazy-srcset", "srcset"]
            .iter()
            .find_map(|name| largest(attr(node, name)?))
    };
    let lazy = LAZY.iter().find_map(|name| attr(image, name));
    let is_pixel =
        ["width", "height"].iter().all(|side| matches!(page.attr(image, side), Some("0" | "1")));
    if is_pixel && lazy.is_none() {
        return None;
    }
    let is_placeholder = |src: &&str| {
        let name = src.rsplit('/').next().unwrap_or_default();
        ["placeholder", "blank.", "spacer.", "transparent.", "lazy", "1x1."]
            .iter()
            .any(|word| name.contains(word))
    };
    let src = attr(image, "src");
    lazy.or(src.filter(|src| !is_placeholder(src))).or_else(|| from_set(image)).or_else(|| {
        let picture = page.parent(image).filter(|&parent| page.tag(parent) == "picture");
        let source =
            picture.and_then(|picture| page.child_elements(picture).take(8).find_map(from_set));
        let mut following =
            std::iter::successors(page.next_sibling(image), |&node| page.next_sibling(node));
        let fallback = following
            .find(|&node| page.as_text(node).is_none())
            .filter(|&node| page.tag(node) == "noscript");
        let mut custom = page
            .attrs(image)
            .filter(|(name, value)| name.starts_with("data-") && value.starts_with("http"));
        source
            .or_else(|| attr(page.find(fallback?, "img")?, "src"))
            .or_else(|| Some(custom.next()?.1))
            .or(src)
    })
}

/// The address of a recording, or of a frame that plays one and whose content is not at hand.
pub(crate) fn media_source(page: &Page, node: NodeId) -> Option<&str> {
    match page.tag(node) {
        "video" | "audio" if page.attr(node, "controls").is_some() => {
            page.attr(node, "src").or_else(|| page.attr(page.find(node, "source")?, "src"))
        }
        "iframe" if page.child_elements(node).next().is_none() => {
            let source = page.attr(node, "data-src").or(page.attr(node, "src"));
            source.filter(|source| {
                ["/embed/", "//player.", "/video/"].iter().any(|part| source.contains(part))
            })
        }
        _ => None,
    }
}

/// Addresses in a `srcset` may hold commas, but no spaces.
fn largest(set: &str) -> Option<&str> {
    let mut candidates: Vec<(&str, f32)> = Vec::new();
    for word in set.split_ascii_whitespace() {
        let (head, tail) = word.split_once(',').unwrap_or((word, ""));
        let size = head.strip_suffix(['w', 'x']).and_then(|number| number.parse().ok());
        let address = match size.zip(candidates.last_mut()) {
            Some((size, last)) => {
                last.1 = size;
                tail
            }
            None => word,
        };
        candidates.extend(
            Some((address.trim_matches(','), 1.0)).filter(|(address, _)| !address.is_empty()),
        );
    }
    candidates
        .into_iter()
        .max_by(|one, other| one.1.total_cmp(&other.1))
        .map(|(address, _)| address)
}
