//! A product with its price and its stock, apart from how they are found.

pub(crate) mod price;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use price::Price;

/// What a page offers. A field that is not known is left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Product {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The price to pay now, as a decimal such as "59.00".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
    /// ISO 4217.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub availability: Option<Availability>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Availability {
    InStock,
    OutOfStock,
}

impl Product {
    /// The fields that are known, each with its name.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, String)> {
        let fields = [
            ("name", self.name.clone()),
            ("price", self.price.map(String::from)),
            ("currency", self.currency.clone()),
            ("sku", self.sku.clone()),
            ("availability", self.availability.map(|it| it.to_string())),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

impl fmt::Display for Availability {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}
