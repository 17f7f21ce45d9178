//! Looking at a tab's elements, giving them input, and hearing what a person does.
//!
//! [`look`] gives a [`View`] of each frame. [`Hands`] make one attempt at an input, in two moves:
//! *aim* waits for nothing, and either finds the element ready or names the [`Obstacle`]; *commit*
//! sends the input. The caller decides which element is meant, and retries.

mod chooser;
mod events;
mod hands;
mod input;
mod keys;
mod picture;
pub mod recording;
mod spot;
mod view;

pub use hands::{Aimed, Hands};
pub use input::{Direction, Input, Obstacle, Upload};
pub use keys::Chord;
pub use picture::screenshot;
pub use spot::Spot;
pub use view::{Query, View, look, look_at_top};
