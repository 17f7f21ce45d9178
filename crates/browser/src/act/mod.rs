//! Looking at a tab's elements, giving them input, and hearing what a person does.
//!
//! [`look`] gives a [`FrameSnapshot`] of each frame. A [`Controller`] makes one attempt at an input, in two moves:
//! *aim* waits for nothing, and either finds the element ready or names the [`Obstacle`]; *commit*
//! sends the input, and gives its [`Effect`]. The caller decides which element is meant, and retries.

mod controller;
mod events;
mod gathered;
mod picture;
mod snapshot;
mod spot;

pub use controller::{Aimed, Controller, Effect};
pub use gathered::RowPlace;
pub use picture::screenshot;
pub use snapshot::{FrameSnapshot, look, look_at_top, prepare_listing};

pub use crate::messages::{
    Day, Direction, DragEnd, Held, Holder, Input, Obstacle, Query, Range, Spot, Upload, Way,
};
