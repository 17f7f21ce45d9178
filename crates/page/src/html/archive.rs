//! What a page's frames and style sheets are taken from, when it came with them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use url::Url;

type Resource = (String, Option<Url>);

/// The frames and style sheets of an archive, by content id and by address.
#[derive(Default)]
pub(crate) struct Archive {
    pub parts: RefCell<HashMap<String, Rc<RefCell<Option<Resource>>>>>,
}

impl Archive {
    /// A part's text and address. Each is handed out once, so frames cannot multiply a page.
    pub fn take(&self, address: &str) -> Option<Resource> {
        self.parts.borrow().get(address)?.take()
    }
}
