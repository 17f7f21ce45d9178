//! Training and evaluating the extractor. `docs/benchmarks.md` gives the method.

mod data;
mod eval;
mod gaps;
mod growth;
mod live;
mod metric;
mod peers;
mod products;
mod reading;
mod records;
mod report;
mod speed;
mod train;

pub use eval::Eval;
pub use growth::Growth;
pub use live::Live;
pub use products::Products;
pub use records::Records;
pub use speed::Speed;
pub use train::Train;
