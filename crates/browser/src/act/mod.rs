//! Looking at a tab's elements, giving them input, and hearing what a person does.
//!
//! [`look`] gives a [`View`] of each frame. [`Hands`] make one attempt at an input, in two moves:
//! *aim* waits for nothing, and either finds the element ready or names the [`Obstacle`]; *commit*
//! sends the input. The caller decides which element is meant, and retries.

mod events;
mod hands;
mod picture;
mod spot;
mod view;

pub use hands::{Aimed, Hands};
pub use picture::screenshot;
pub use view::{View, look, look_at_top};

pub use crate::messages::{Direction, Input, Obstacle, Query, Spot, Upload};
