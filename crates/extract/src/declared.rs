//! What a page says about itself, in meta tags and JSON-LD.

use serde_json::{Map, Value};
use tabreel_page::{NodeId, Page, unescape};

const MAX_NAMES: usize = 32;

pub(crate) type Entity = Map<String, Value>;

#[derive(Debug, Default)]
pub(crate) struct Declared<'a> {
    title: Option<String>,
    /// Names in lower case, and their content.
    metas: Vec<(String, &'a str)>,
    /// The top-level things of JSON-LD, those that describe a piece of writing first.
    entities: Vec<Entity>,
    pub times: Vec<NodeId>,
    /// The elements that microdata or RDFa call a product.
    pub products: Vec<NodeId>,
    /// Those that hold a property of a product or an offer, each after that property's name.
    pub offered: Vec<(&'static str, NodeId)>,
}

impl<'a> Declared<'a> {
    pub fn of(page: &'a Page) -> Self {
        let mut found = Self::default();
        let mut foreign = None;
        for node in page.descendants(page.root()) {
            page.attrs(node).for_each(|attr| found.add_offered(node, attr));
            match page.tag(node) {
                "" => {}
                _ if foreign.is_some_and(|foreign| page.contains(foreign, node)) => {}
                "svg" | "iframe" | "frame" => foreign = Some(node),
                "title" if found.title.is_none() => found.title = clean(&page.text(node)),
                "time" => found.times.push(node),
                "span" | "abbr"
                    if page.attrs(node).any(|attr| {
                        matches!(
                            attr,
                            ("itemprop", "datePublished") | ("class", "published" | "updated")
                        )
                    }) =>
                {
                    found.times.push(node)
                }
                "meta" => {
                    let content =
                        page.attr(node, "content").filter(|content| !content.trim().is_empty());
                    let names = ["property", "name", "itemprop", "http-equiv"]
                        .into_iter()
                        .filter_map(|key| page.attr(node, key));
                    found.metas.extend(
                        names.filter_map(|name| Some((name.to_ascii_lowercase(), content?))),
                    );
                }
                "script"
                    if page.attr(node, "type").is_some_and(|kind| kind.contains("ld+json")) =>
                {
                    found.add_json(&page.text(node))
                }
                _ => {}
            }
        }
        found.entities.sort_by_key(rank);
        found
    }

    fn add_offered(&mut self, node: NodeId, (name, value): (&str, &str)) {
        const PROPERTIES: [&str; 7] =
            ["price", "lowPrice", "priceCurrency", "availability", "sku", "productID", "mpn"];
        let terms = || value.split(' ').filter_map(|term| term.rsplit(['/', ':']).next());
        match name {
            "itemtype" | "typeof" if terms().any(|term| term.eq_ignore_ascii_case("product")) => {
                self.products.push(node)
            }
            "itemprop" | "property"
                if !value.starts_with("og:") && !value.starts_with("product:") =>
            {
                let known = PROPERTIES.into_iter();
                let named = known.filter(|own| terms().any(|term| term.eq_ignore_ascii_case(own)));
                self.offered.extend(named.map(|property| (property, node)));
            }
            _ => {}
        }
    }

    /// Publishers leave raw line breaks in strings, and wrap the whole in CDATA.
    fn add_json(&mut self, json: &str) {
        let json = json
            .trim_start_matches(|c| c != '{' && c != '[')
            .trim_start_matches("[CDATA[")
            .trim_start_matches(|c| c != '{' && c != '[');
        let parse =
            |json: &str| serde_json::Deserializer::from_str(json).into_iter::<Value>().next()?.ok();
        let mut pending: Vec<_> = parse(json)
            .or_else(|| parse(&json.replace(['\n', '\r', '\t'], " ")))
            .into_iter()
            .collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(values) => pending.extend(values.into_iter().rev()),
                Value::Object(mut entity) => {
                    pending.extend(entity.remove("@graph"));
                    pending.extend(entity.remove("mainEntity").filter(Value::is_object));
                    self.entities.push(entity);
                }
                _ => {}
            }
        }
    }

    pub fn meta(&self, name: &str) -> Option<&'a str> {
        self.metas.iter().find(|(key, _)| key == name).map(|&(_, content)| content)
    }

    /// The first of these meta tags that the page has.
    pub fn any_meta(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| clean(self.meta(name)?))
    }

    pub fn every_meta(&self, name: &str) -> Vec<String> {
        let named = self.metas.iter().filter(|(key, _)| key == name);
        named.take(MAX_NAMES).filter_map(|(_, content)| clean(content)).collect()
    }

    pub fn meta_names(&self) -> impl Iterator<Item = &str> {
        self.metas.iter().map(|(name, _)| name.as_str())
    }

    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter()
    }

    /// The thing of the same `@id`, if this is a mere reference.
    pub fn referred<'s>(&'s self, thing: &'s Entity) -> &'s Entity {
        let id = thing.get("@id").filter(|_| thing.len() <= 3);
        let whole = id.and_then(|id| self.entities.iter().find(|it| it.get("@id") == Some(id)));
        whole.unwrap_or(thing)
    }

    pub fn schema_types(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().flat_map(types)
    }

    /// A property of each thing that describes this page, the most telling first.
    pub fn property<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Value> {
        self.entities
            .iter()
            .filter(|entity| rank(entity) < OTHER)
            .filter_map(move |entity| entity.get(name))
    }

    pub fn text_property(&self, name: &str) -> Option<String> {
        self.property(name).find_map(|value| clean(value.as_str()?))
    }

    /// The names in a value that is a text, a thing, a reference to one, or a list of those.
    pub fn names(&self, value: &Value) -> Vec<String> {
        let name = |value: &Value| {
            let referred = || self.referred(value.as_object()?).get("name");
            let name = Some(value)
                .filter(|value| value.is_string())
                .or_else(|| value.get("name"))
                .or_else(referred)?;
            clean(each(name).first()?.as_str()?)
        };
        each(value).iter().take(MAX_NAMES).filter_map(name).collect()
    }

    pub fn site(&self) -> Option<String> {
        let website = || {
            self.entities
                .iter()
                .find(|entity| types(entity).any(|name| name == "WebSite"))?
                .get("name")
        };
        self.any_meta(&["og:site_name"])
            .or_else(|| self.names(self.property("publisher").next().or_else(website)?).pop())
            .or_else(|| self.any_meta(&["application-name"]))
    }

    pub fn titles(&self) -> impl Iterator<Item = String> {
        [
            self.any_meta(&["citation_title", "og:title", "twitter:title", "dc.title"]),
            self.text_property("headline"),
            self.title.clone(),
        ]
        .into_iter()
        .flatten()
    }

    /// What the page repeats of its own text, for search engines.
    pub fn summaries(&self) -> impl Iterator<Item = &str> {
        let in_json = ["description", "articleBody", "text"]
            .into_iter()
            .filter_map(|name| self.property(name).find_map(Value::as_str));
        in_json.chain(self.meta("og:description")).chain(self.meta("description"))
    }

    pub fn description(&self) -> Option<String> {
        self.any_meta(&["og:description", "description", "twitter:description"])
            .or_else(|| self.text_property("description"))
    }
}

const OTHER: u8 = 3;

fn rank(entity: &Entity) -> u8 {
    let rank = |name: &str| match name {
        _ if name.ends_with("Article") || name.ends_with("Posting") => 0,
        "Recipe" | "Question" | "Review" | "Report" | "HowTo" | "Product" | "ProductGroup"
        | "PodcastEpisode" => 1,
        _ if name.ends_with("Page") || name == "CreativeWork" => 2,
        _ => OTHER,
    };
    types(entity).map(rank).min().unwrap_or(OTHER)
}

pub(crate) fn types(entity: &Entity) -> impl Iterator<Item = &str> {
    entity.get("@type").into_iter().flat_map(each).filter_map(Value::as_str)
}

pub(crate) fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// With spaces collapsed and references decoded, which publishers often encode twice.
pub(crate) fn clean(text: &str) -> Option<String> {
    let text = unescape(text);
    let words: Vec<_> = text.split_whitespace().collect();
    Some(words.join(" ").replace(crate::markdown::is_invisible, "")).filter(|text| !text.is_empty())
}
