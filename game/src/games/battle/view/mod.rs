//! The view of a battle. All of it is drawn from one side's [`Knowledge`](super::rules::Knowledge).

mod board;
mod din;
mod effects;
mod figures;
pub mod marks;

pub use board::Board;
pub use din::Din;
pub use marks::colour_of;
