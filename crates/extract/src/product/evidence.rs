//! What speaks for and against a page's being that of one product.

use crate::PageType;

pub(super) struct Evidence {
    pub guess: PageType,
    /// It declares a product, which is that of its title.
    pub is_declared: bool,
    pub has_declared_price: bool,
    /// It shows the price that it declares.
    pub is_borne_out: bool,
    /// Of the price that it shows.
    pub merit: f32,
    pub has_cart: bool,
    pub is_out: bool,
    pub has_sku: bool,
    pub is_among_others: bool,
    pub has_peers: bool,
    pub is_reduced: bool,
    pub is_writing: bool,
    pub is_list: bool,
}

impl Evidence {
    pub fn is_enough(&self) -> bool {
        const ENOUGH: f32 = 4.0;
        let by_type = match self.guess {
            PageType::Product => 2.0,
            PageType::Forum | PageType::Documentation => -1.0,
            _ => 0.0,
        };
        let signs = [
            (self.is_declared, 1.5),
            (self.has_declared_price, 1.5),
            (self.is_borne_out, 0.5),
            (self.merit > 0.0, 1.0),
            (self.merit > 2.5, 1.0),
            (self.has_cart || self.is_out, 2.0),
            (self.has_sku, 1.0),
            (self.merit > 4.5, 1.0),
            (self.is_reduced && self.merit > 2.5 && !self.has_peers, 2.0),
            (self.is_among_others && !self.is_borne_out && self.merit <= 4.5, -1.0),
            (self.has_peers && !self.is_borne_out, -3.5),
            (self.is_writing, -2.0),
            (self.is_list, -1.0),
        ];
        by_type + signs.iter().map(|&(holds, weight)| f32::from(holds) * weight).sum::<f32>()
            >= ENOUGH
    }
}
