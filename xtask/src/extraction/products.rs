//! How often a read's `product` is right, and how often a page that offers none is given one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use tabreel_extract::product::{Price, Product};
use tabreel_extract::scoring::PAGE_TYPES;
use tabreel_extract::{Options, extract};
use tabreel_page::Page;

use super::data::{self, BENCHMARKS, Sample};
use super::metric::Tally;
use super::report::table;

const SET: &str = "products";
const FIELDS: [&str; 3] = ["price", "sku", "availability"];

#[derive(clap::Args)]
pub struct Products {
    /// The folder of labelled sets
    data: PathBuf,
    /// Only the sites that the rules were designed on, or only the others
    #[arg(long, value_parser = ["design", "other"])]
    sites: Option<String>,
    /// Only these sets: `products` has the labels, and the others have pages of every type
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,
    /// Print each product, and the labels that it misses
    #[arg(long)]
    show: bool,
}

type Found = (Sample, Option<Product>);

impl Products {
    pub fn run(self) -> Result<()> {
        let mut sets = [&BENCHMARKS[..], &[SET]].concat();
        sets.retain(|set| self.sets.is_empty() || self.sets.iter().any(|it| it == set));
        let mut samples = data::load_sets(&self.data, &sets, |_, _| true)?;
        let is_wanted = |it: &str, sample: &Sample| (it == "design") == is_design(sample);
        samples.retain(|sample| self.sites.as_deref().is_none_or(|it| is_wanted(it, sample)));
        let read = |sample: Sample| {
            let document = extract(&Page::parse(&sample.html, sample.url()), &Options::default())?;
            Ok((sample, document.product))
        };
        let found: Vec<Found> = samples.into_par_iter().map(read).collect::<Result<_>>()?;
        found.iter().filter(|_| self.show).for_each(show);

        let parts = [("Sites that it was designed on", true), ("Other sites", false)];
        let of = |part: bool| found.iter().filter(move |(sample, _)| is_design(sample) == part);
        let scores = parts.map(|(name, part)| {
            let pages = || of(part).filter(|(sample, _)| sample.set == SET);
            let f1 = |field| {
                let sum =
                    pages().map(|page| tally(page, field)).fold(Tally::default(), Tally::plus);
                format!("{:.3}", sum.score().f1)
            };
            (name, [pages().count().to_string()].into_iter().chain(FIELDS.map(f1)).collect())
        });
        table(["F1", "Pages"].into_iter().chain(FIELDS), scores.into_iter());

        let types = PAGE_TYPES.map(|page_type| page_type.as_str());
        let counts = parts.map(|(name, part)| {
            let count = |page_type| {
                let pages = || of(part).filter(|(sample, _)| type_of(sample) == Some(page_type));
                format!("{} of {}", pages().filter(|it| it.1.is_some()).count(), pages().count())
            };
            (name, types.map(count).into())
        });
        table(["Pages with a product"].into_iter().chain(types), counts.into_iter());
        Ok(())
    }
}

/// A third of the sites were set aside before any page was looked at.
fn is_design(sample: &Sample) -> bool {
    !sample.site().is_multiple_of(3)
}

fn type_of(sample: &Sample) -> Option<&str> {
    sample.truth.page_type.as_deref().filter(|_| sample.set != "trafilatura")
}

fn labels<'a>(sample: &'a Sample, field: &str) -> &'a [String] {
    let truth = &sample.truth;
    match field {
        "price" => &truth.price,
        "sku" => &truth.sku,
        _ => &truth.availability,
    }
}

/// Any of a field's labels is right. Prices are compared as numbers.
fn tally((sample, product): &Found, field: &str) -> Tally {
    let fields: BTreeMap<_, _> = product.iter().flat_map(Product::fields).collect();
    let (given, labels) = (fields.get(field), labels(sample, field));
    let is_right = |label: &String| match field {
        "price" => {
            Price::try_from(label.trim().to_owned()).ok().map(String::from).as_ref() == given
        }
        _ => Some(label) == given,
    };
    Tally {
        shared: usize::from(given.is_some() && labels.iter().any(is_right)),
        given: usize::from(given.is_some()),
        wanted: usize::from(!labels.is_empty()),
    }
}

fn show(found: &Found) {
    let (sample, product) = found;
    let kind = sample.truth.page_type.as_deref().unwrap_or(sample.set);
    if product.is_some() || kind.starts_with("product") {
        let is_missed = |field: &&str| {
            let Tally { shared, given, wanted } = tally(found, field);
            sample.set == SET && shared < given.max(wanted)
        };
        let missed: Vec<_> =
            FIELDS.into_iter().filter(is_missed).map(|it| labels(sample, it)).collect();
        let fields: Vec<_> = product.iter().flat_map(Product::fields).map(|it| it.1).collect();
        println!("{kind} {}: {} {missed:?}", sample.id, fields.join(" | "));
    }
}
