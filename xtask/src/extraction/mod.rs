//! Training and evaluating the extractor. `docs/benchmarks.md` gives the method.

mod data;
mod eval;
mod gaps;
mod growth;
mod live;
mod metric;
mod peers;
mod reading;
mod records;
mod report;
mod train;

pub use eval::Eval;
pub use growth::Growth;
pub use live::Live;
pub use records::Records;
pub use train::Train;
