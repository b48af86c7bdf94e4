//! A deterministic, fixed-step simulation of units under fog of war: orders, formations and local avoidance.
//!
//! Nothing here reads a clock or calls a platform's `sin`, so the same commands give the same states everywhere.
//! Positions are on the ground of the map's [`Lattice`](fogline_map::map::Lattice), which is measured in cells.
//!
//! ```
//! use fogline::nav::{Corners, Costs};
//! use fogline::sim::{Command, Order, Shape, World};
//! use fogline_map::{Cell, Grid, glam::uvec2};
//!
//! let mut world = World::new(Costs::new(Grid::filled(uvec2(40, 20), 1), Corners::Keep), 4.0);
//! for y in 5..15 {
//!     world.add_unit(Cell::new(3, y).centre()).unwrap();
//! }
//! world.apply(&Command::Move(None, Order::to([30, 10]).shaped(Shape::Wedge))).unwrap();
//! while !world.formations().is_empty() {
//!     world.tick();
//! }
//! assert!(world.units().iter().all(|unit| unit.position().x > 28.0));
//! ```

mod army;
mod backlog;
mod body;
mod command;
mod companies;
mod crowd;
mod dispatch;
mod formation;
mod ground;
mod kind;
mod neighbours;
mod path_follower;
mod random;
mod saved;
pub mod steering;
mod unit;
mod wide;
mod world;

pub use body::Body;
pub use command::{Command, Order, Refused, Unreachable};
pub use crowd::Crowd;
pub use formation::{Formation, Member, Ranks, SPACING, Shape, Slot};
pub use ground::Ground;
#[cfg(feature = "program")]
pub(crate) use ground::SavedGround;
pub use kind::Kind;
pub use random::{Digest, Random};
pub use saved::{Misfit, SavedWorld};
pub use unit::{Activity, Steering, Unit};
pub use world::{OrderCounts, SIGHT, World};
