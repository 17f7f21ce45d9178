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
    /// A button puts this very product in a cart.
    pub has_cart: bool,
    /// Some button has to do with buying.
    pub has_buy: bool,
    /// A button or a plain notice says that it is sold out.
    pub is_out: bool,
    /// An element named for the stock says that, and there is a picture.
    pub is_shown_out: bool,
    pub has_sku: bool,
    pub is_among_others: bool,
    pub has_peers: bool,
    pub is_reduced: bool,
    pub is_writing: bool,
    pub is_list: bool,
    /// Its heading is that of an order, an invoice or the like.
    pub is_account: bool,
    pub has_total: bool,
    /// It shows the cards of products, and declares the price of one of them.
    pub is_grid: bool,
}

impl Evidence {
    pub fn is_enough(&self) -> bool {
        const ENOUGH: f32 = 4.0;
        let is_offered = self.has_cart || self.is_out;
        if !(self.is_declared || is_offered || self.is_reduced) || self.is_grid && !is_offered {
            return false;
        }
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
            (is_offered || self.has_buy && self.is_declared, 2.0),
            (self.is_shown_out && self.merit <= 0.0, 2.0),
            (self.has_sku, 1.0),
            (self.merit > 4.5, 1.0),
            (self.is_reduced && self.merit > 2.5 && !self.has_peers, 2.0),
            (self.is_among_others && !self.is_borne_out && self.merit <= 4.5, -1.0),
            (self.has_peers && !self.is_borne_out, -3.5),
            (self.is_writing, -2.0),
            (self.is_list, -1.0),
            (self.is_account && !self.has_declared_price, -5.0),
            (self.has_total && !self.has_declared_price, if self.has_cart { -1.0 } else { -3.0 }),
        ];
        by_type + signs.iter().map(|&(holds, weight)| f32::from(holds) * weight).sum::<f32>()
            >= ENOUGH
    }
}
